"""A diff as one HTML file: each change, with both versions side by side."""

import os
from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from raq2sql.jobs.diff.marking import Marker, cause_marks
from raq2sql.jobs.diff.outcomes import Change, Outcome, Version
from raq2sql.jobs.diff.wording import compared_text, redirect_text, summary, when
from raq2sql.jobs.show.sheets import shown_value
from raq2sql.jobs.viewer import page_data
from raq2sql.jobs.viewer.document import as_block, document, write_document
from raq2sql.model.wording import printable
from raq2sql.store import Database

if TYPE_CHECKING:
    from raq2sql.jobs.diff.result import Diff

# So that the file stays small enough to open.
_MOST_DRAWN = 40
_MOST_DRAWN_BYTES = 40_000_000
_MOST_COMPARISONS = 1000
_MOST_ROWS = 500
_MOST_ROWS_IN_ALL = 20_000
_NOT_DRAWN = "Not drawn, to keep this file small. Narrow the diff with --page or --since."


def write_report(diff: "Diff", path: str | os.PathLike[str]) -> None:
    terms, comparisons, left_out = diff.terms, list[dict[str, Any]](), 0
    with diff.target.open() as database:
        writer = _Writer(diff, database)
        for outcome, notes in _in_order(diff):
            if len(comparisons) < _MOST_COMPARISONS:
                comparisons.append(writer.comparison(outcome, notes))
            else:
                left_out += 1
    notes = [f"{left_out:,} more comparisons are left out here. The other formats list them."] * bool(
        left_out
    )
    if size := terms.threshold.size:
        notes.append(
            f"A number counts as changed once it is more than {size.normalize():f}"
            f"{'%' * terms.threshold.is_percent} from the value that was last reported,"
            " which may be older than the version before."
        )
    is_trial = terms.old_plan is not terms.new_plan
    report = {
        "summary": summary(diff.counts),
        "notes": notes,
        "queries": [*dict.fromkeys(plan.text.strip() for plan in (terms.old_plan, terms.new_plan))],
        "fields": terms.fields,
        "sides": ["The query", "The other query"] if is_trial else ["Before", "After"],
        "comparisons": comparisons,
    }
    blocks = {"report": as_block(report)} | writer.pages
    write_document(path, document(f"Diff: {summary(diff.counts)}", "raq2sql.jobs.diff", blocks))


def _in_order(diff: "Diff") -> Iterator[tuple[Outcome, list[str]]]:
    """New breaks come first, then changes, and then the rest. A break that goes on is told by its latest."""
    for statuses in (["broken"], ["changed"], ["first", "unchanged"]):
        for outcome in diff:
            if outcome.is_news and not outcome.continuing and outcome.status in statuses:
                yield outcome, []
    for (_, is_continuing), group in groupby(diff, lambda each: (each.page, each.continuing)):
        if is_continuing:
            first, *later = group
            more = f"This stands for {len(later) + 1:,} continuing breaks, from {when(first.new)} on."
            yield (later[-1], [more]) if later else (first, [])


class _Writer:
    def __init__(self, diff: "Diff", database: Database) -> None:
        self.terms = diff.terms
        self.database = database
        self.pages: dict[str, str] = {}  # by snapshot id
        self.drawn = self.rows = 0

    def comparison(self, outcome: Outcome, notes: list[str]) -> dict[str, Any]:
        is_drawn = self.drawn < _MOST_DRAWN and sum(map(len, self.pages.values())) < _MOST_DRAWN_BYTES
        self.drawn += is_drawn
        changes = outcome.changes[: max(10, min(_MOST_ROWS, _MOST_ROWS_IN_ALL - self.rows))]
        self.rows += len(changes)
        if more := len(outcome.changes) - len(changes):
            notes.append(f"And {more:,} more rows, which the other formats list.")
        marker = Marker(self.terms, self.database, outcome) if is_drawn and changes else None
        causes = [{"message": printable(each.message), "marks": cause_marks(each)} for each in outcome.causes]
        if redirect := redirect_text(outcome):
            causes.append({"message": printable(redirect), "marks": [[], []]})
        return {
            "label": outcome.label,
            "colour": {"broken": "removed", "changed": "changed"}.get(outcome.status, "added"),
            "page": printable(outcome.page),
            "times": printable(compared_text(outcome).replace(" -> ", " → ")),
            "causes": causes,
            "changes": [_change(change, marker) for change in changes],
            "notes": notes,
            "versions": [self._version(each, is_drawn) for each in (outcome.old, outcome.new)],
        }

    def _version(self, version: Version | None, is_drawn: bool) -> dict[str, str]:
        if version is None:
            return {"note": "There is no good version before it."}
        note = "The capture failed." if version.layout is None else "" if is_drawn else _NOT_DRAWN
        if not note and version.snapshot not in self.pages:
            self.pages[version.snapshot] = as_block(page_data(self.database, version.snapshot))
        page, time = printable(version.page), f"{when(version)} UTC"
        return {"id": version.snapshot, "page": page, "time": time, "note": note}


def _change(change: Change, marker: Marker | None) -> dict[str, Any]:
    marks, on_old_page = marker.marks(change) if marker else ([[], []], {})
    cells = {name: {"now": shown_value(value)} for name, value in change.row.items()}
    for name in change.fields if change.old else ():
        assert change.old
        if change.new:
            cells[name]["was"] = shown_value(change.old[name])
        if on_old_page.get(name, change.old[name]) != change.old[name]:
            cells[name]["shown"] = shown_value(on_old_page[name])
    return {"kind": change.kind, "cells": [*cells.values()], "marks": marks}
