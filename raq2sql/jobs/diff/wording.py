"""Outcomes in words, for the terminal and the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from raq2sql.jobs.diff.outcomes import Change, Outcome, Version
from raq2sql.model.wording import counted
from raq2sql.output.results import Row
from raq2sql.output.values import as_text

SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LABELS = ("new break", "changed", "continuing break", "recovered", "first", "unchanged")
_NOUNS = {"new break": "new break", "continuing break": "continuing break", "first": "first snapshot"}


def when(version: Version) -> str:
    return f"{version.captured_at:%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")


def value_text(value: Any) -> str:
    """Text is in quotes, so that "12", 12 and null can be told apart."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""').replace("\n", r"\n") + '"'
    return "null" if value is None else as_text(value)


def row_text(row: Row, names: Sequence[str] | None = None) -> str:
    return ", ".join(f"{name}={value_text(row[name])}" for name in (row if names is None else names))


def compared_text(outcome: Outcome) -> str:
    """Say which versions were compared."""
    old, new = outcome.old, outcome.new
    if old is None or old == new:
        return when(new)
    if old.page != new.page:
        return f"against {old.page}"
    if outcome.status == "broken":
        return f"{when(new)}, last good {when(old)}"
    return f"{when(old)} -> {when(new)}"


def redirect_text(outcome: Outcome) -> str | None:
    """Name the new address of a version that was taken for content."""
    address = outcome.new.redirected_to
    is_new = outcome.status == "changed" and outcome.old and outcome.old.redirected_to != address
    return f"redirected to {address}" if address and is_new else None


def outcome_lines(outcome: Outcome, key: Sequence[str]) -> Iterator[str]:
    yield f"{outcome.label}: {outcome.page} ({compared_text(outcome)})"
    yield from (f"  ! {cause.message}" for cause in outcome.causes)
    if redirect := redirect_text(outcome):
        yield f"  ! {redirect}"
    for change in outcome.changes:
        yield f"  {SIGNS[change.kind]} {_change_text(change, key)}"


def _change_text(change: Change, key: Sequence[str]) -> str:
    old, new = change
    if old is None or new is None:
        return row_text(change.row)
    moves = ", ".join(f"{name} {value_text(old[name])} -> {value_text(new[name])}" for name in change.fields)
    return f"{row_text(new, key)}: {moves}" if key else moves


def summary(counts: Counter[str]) -> str:
    def part(label: str) -> str:
        return counted(counts[label], _NOUNS[label]) if label in _NOUNS else f"{counts[label]:,} {label}"

    return ", ".join(part(label) for label in _LABELS if counts[label]) or "nothing to compare"
