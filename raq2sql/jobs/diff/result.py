"""A diff, and the ways to write it."""

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

from raq2sql import output
from raq2sql.engine.survey import Survey
from raq2sql.engine.targets import Target
from raq2sql.jobs.diff.outcomes import Change, Outcome, Version
from raq2sql.jobs.diff.passes import Terms
from raq2sql.jobs.diff.wording import outcome_lines, row_text, summary
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.model.wording import printable
from raq2sql.output import Batch
from raq2sql.output.results import Notice, Result
from raq2sql.output.values import as_text
from raq2sql.store import Database

_LINES_IN_PREVIEW = 60
_BATCH = 2048
_FLAT = {
    **dict.fromkeys(
        ("status", "change", "key", "field", "old", "new", "cause", "_page", "_snapshot"), "VARCHAR"
    ),
    "_captured_at": "TIMESTAMP",
    "_old_snapshot": "VARCHAR",
    "_old_captured_at": "TIMESTAMP",
}
_NESTED = {
    "status": "VARCHAR",
    "continuing": "BOOLEAN",
    "recovered": "BOOLEAN",
    **dict.fromkeys(("added", "removed", "changed", "causes", "_old"), "JSON"),
    "_page": "VARCHAR",
    "_snapshot": "VARCHAR",
    "_captured_at": "TIMESTAMP",
    "_redirected_to": "VARCHAR",
}


def choose_format(path: str | os.PathLike[str] | None, format: str | None) -> str:
    """Choose one of the formats for rows, or html."""
    if format is None and path is not None and Path(path).suffix.lower() in (".html", ".htm"):
        return "html"
    if format == "html" and path is None:
        raise InputError("an HTML report needs a file", "name one, such as report.html")
    return "html" if format == "html" else output.choose_format(path, format)


class Diff:
    """An `Outcome` for each version that was asked about, in order of page and time."""

    def __init__(self, terms: Terms, target: Target, database: Database, outcomes: Iterable[Outcome]) -> None:
        self.terms = terms
        self.target = target
        self.counts = Counter[str]()
        self.notices: list[Notice] = []
        self._kept = Result((), (), lambda: self._counted(database, outcomes))
        len(self._kept)  # now, while the database is open

    def _counted(self, database: Database, outcomes: Iterable[Outcome]) -> Iterator[list[Any]]:
        """An outcome comes with its changes, since a `Result` goes to disk by the number of items."""
        notices: dict[Notice, None] = {}
        with_nulls: dict[str, str] = {}
        for outcome in outcomes:
            if any(new and None in new.values() for _, new in outcome.changes):
                with_nulls[outcome.page] = outcome.new.snapshot
            # A page that was rendered just now has had no other chance to give its warnings.
            if outcome.is_news or self.target.path is None:
                notices |= dict.fromkeys(_notices(outcome, self.target.path))
            self.counts[outcome.label if outcome.status == "broken" else outcome.status] += 1
            self.counts["recovered"] += outcome.recovered
            yield [outcome, *outcome.changes]
        self.notices += notices
        if with_nulls:
            scope = Scope(all=True, snapshots=tuple(with_nulls.values()))
            self.notices += Survey(database, scope).doubts(self.terms.new_plan)

    @property
    def exit_status(self) -> int:
        """3 for a new break, else 1 for a change, else 0."""
        return 3 if self.counts["new break"] else 1 if self.counts["changed"] else 0

    def __iter__(self) -> Iterator[Outcome]:
        return (cast(Outcome, batch[0]) for batch in self._kept.batches())

    def __len__(self) -> int:
        return self.counts.total() - self.counts["recovered"]

    def __bool__(self) -> bool:
        """Whether there is a change or a new break."""
        return bool(self.exit_status)

    @property
    def rows(self) -> Result:
        """A row for each field that differs, each cause of a break, and each version with neither."""
        return self._result(_FLAT, lambda: chain.from_iterable(map(self._flat, self)))

    def write(self, path: str | os.PathLike[str] | None = None, format: str | None = None) -> None:
        """Write to a file, whole or not at all, or to standard output: as `Result.write` does, or as html."""
        format = choose_format(path, format)
        if format == "html" and path is not None:
            from raq2sql.jobs.diff.report import write_report

            write_report(self, path)
        elif format == "table":
            output.write_texts((f"{line}\n" for line in self._lines()), path)
        elif format in ("json", "jsonl"):
            self._result(_NESTED, lambda: map(self._nested, self), size=16).write(path, format)
        else:
            self.rows.write(path, format)

    def __repr__(self) -> str:
        lines = list(islice(self._lines(), _LINES_IN_PREVIEW + 2))
        if len(lines) > _LINES_IN_PREVIEW + 1:
            lines[_LINES_IN_PREVIEW:] = ["...", summary(self.counts)]
        return "\n".join(lines)

    def _lines(self) -> Iterator[str]:
        """Of a break that goes on for many versions, only the first and the latest are told."""
        held: Outcome | None = None
        for outcome in self:
            if held and not (outcome.continuing and outcome.page == held.page):
                yield from self._told(held)
            held = outcome if outcome.continuing else None
            if outcome.is_news and not held:
                yield from self._told(outcome)
        if held:
            yield from self._told(held)
        yield summary(self.counts)

    def _told(self, outcome: Outcome) -> Iterator[str]:
        for line in outcome_lines(outcome, self.terms.key):
            yield printable(line).replace("\n", r"\n")
        yield ""

    @staticmethod
    def _result(types: dict[str, str], rows: Callable[[], Iterator[Any]], size: int = _BATCH) -> Result:
        def batches() -> Iterator[Batch]:
            remaining = rows()
            return iter(lambda: list(islice(remaining, size)), [])

        return Result(list(types), list(types.values()), batches)

    def _flat(self, outcome: Outcome) -> Iterator[tuple[Any, ...]]:
        old, new, label = outcome.old, outcome.new, outcome.label
        source = (new.page, new.snapshot, new.captured_at, old and old.snapshot, old and old.captured_at)
        for cause in outcome.causes:
            yield label, None, None, cause.anchor, cause.was, cause.now, cause.message, *source
        for number, change in enumerate(outcome.changes, 1):
            key = row_text(change.row, self.terms.key) or f"row {number}"
            for name in change.fields:
                values = (None if row is None or row[name] is None else as_text(row[name]) for row in change)
                yield label, change.kind, key, name, *values, None, *source
        if not outcome.causes and not outcome.changes:
            yield label, *[None] * 6, *source

    def _nested(self, outcome: Outcome) -> tuple[Any, ...]:
        def changed(change: Change) -> dict[str, Any]:
            key = {name: change.row[name] for name in self.terms.key}
            return {"key": key, "fields": change.fields, "old": change.old, "new": change.new}

        told = ("kind", "message", "anchor", "was", "now")
        return (
            *(outcome.status, outcome.continuing, outcome.recovered),
            [change.new for change in outcome.changes if change.old is None],
            [change.old for change in outcome.changes if change.new is None],
            [changed(change) for change in outcome.changes if change.kind == "changed"],
            [{name: getattr(cause, name) for name in told} for cause in outcome.causes],
            outcome.old and _source(outcome.old),
            *_source(outcome.new).values(),
            outcome.new.redirected_to,
        )


def _notices(outcome: Outcome, store: Path | None) -> Iterator[Notice]:
    """Tell what may have made a change or a break, other than the page itself."""
    for version in (outcome.old, outcome.new):
        if version and version.warnings and not outcome.continuing:
            yield Notice(version.page, version.warnings, always_named=False)
    if any(cause.kind in ("anchor", "values") for cause in outcome.causes):
        pages = "OLD NEW" if store is None else f"--db {shlex.quote(str(store))}"
        yield Notice(None, f"hint: to find where the values went, run: raq2sql mend QUERY {pages}")
    for cause in outcome.causes:
        if cause.anchor and outcome.continuing:
            fix = f"if it may come and go, add --optional {cause.anchor}"
            yield Notice(None, f"hint: no change is reported on a page while it lacks {cause.anchor}: {fix}")


def _source(version: Version) -> dict[str, Any]:
    return {"_page": version.page, "_snapshot": version.snapshot, "_captured_at": version.captured_at}
