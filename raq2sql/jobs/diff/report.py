"""A diff as one HTML file: each change, with both versions side by side."""

import os
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import count
from typing import TYPE_CHECKING, Any

from raq2sql.jobs.diff.outcomes import Change, Outcome, Version
from raq2sql.jobs.diff.wording import SIGNS, compared_text, redirect_text, summary, when
from raq2sql.jobs.show.document import document, escape, write_document
from raq2sql.jobs.show.locating import BoundBox, LocatedRow, located_rows
from raq2sql.jobs.show.pages import Mark, draw_page
from raq2sql.language.plan import Plan, free_variables
from raq2sql.output.results import Row
from raq2sql.output.values import as_text
from raq2sql.store import Database

if TYPE_CHECKING:
    from raq2sql.jobs.diff.result import Diff

# So that the file stays small enough to open.
_MOST_DRAWN = 40
_MOST_DRAWN_BYTES = 40_000_000
_MOST_SECTIONS = 1000
_MOST_ROWS = 500
_MOST_ROWS_IN_ALL = 20_000


def write_report(diff: "Diff", path: str | os.PathLike[str]) -> None:
    terms = diff.terms
    queries = dict.fromkeys((terms.old_plan.text, terms.new_plan.text))
    listed = "".join(f"<pre>{escape(text.strip().replace(chr(13), ''))}</pre>" for text in queries)
    with diff.target.open() as database:
        sections = "\n".join(_Report(diff, database).sections())
    body = (
        f"<header><h1>{escape(summary(diff.counts))}</h1>"
        f"<details><summary>The quer{'ies' if len(queries) > 1 else 'y'}</summary>{listed}</details></header>"
        f"<main>{sections}</main>"
    )
    css, script = (
        files("raq2sql.jobs.diff").joinpath(f"report.{end}").read_text("utf-8") for end in ("css", "js")
    )
    write_document(path, document(f"Diff: {summary(diff.counts)}", body, css, script))


class _Report:
    def __init__(self, diff: "Diff", database: Database) -> None:
        self.diff = diff
        self.terms = diff.terms
        self.database = database
        self.ids = (f"m{number}" for number in count())
        self.drawn = self.drawn_bytes = self.rows = 0

    def sections(self) -> Iterator[str]:
        """New breaks first, then changes, and then the rest. A break that goes on is told once more."""
        told = 0
        going_on: dict[str, Outcome] = {}
        for label in ("new break", "changed", "recovered"):
            for outcome in self.diff:
                if outcome.continuing:
                    going_on[outcome.page] = outcome
                    continue
                going_on.pop(outcome.page, None)
                is_next = outcome.is_news and _rank(outcome) == label
                if is_next and (told := told + 1) <= _MOST_SECTIONS:
                    yield self._section(outcome)
        for outcome in going_on.values():
            if (told := told + 1) <= _MOST_SECTIONS:
                yield self._section(outcome)
        if told > _MOST_SECTIONS:
            yield _note(f"And {told - _MOST_SECTIONS:,} more, which the other formats list.")
        elif not told:
            yield _note("Nothing changed.")

    def _section(self, outcome: Outcome) -> str:
        is_drawn = self.drawn < _MOST_DRAWN and self.drawn_bytes < _MOST_DRAWN_BYTES
        against = self.terms.old_plan is not self.terms.new_plan
        old = _Figure("The query" if against else "Before", outcome.old, self.terms.old_plan, self.ids)
        new = _Figure("The other query" if against else "After", outcome.new, self.terms.new_plan, self.ids)
        changes = outcome.changes[: max(10, min(_MOST_ROWS, _MOST_ROWS_IN_ALL - self.rows))]
        self.rows += len(changes)
        if is_drawn and changes:
            old.locate(self.database)
            new.locate(self.database)
        parts = []
        for cause in outcome.causes:
            name = cause.anchor or ""
            lights = [*old.mark(cause.old_box, "removed", name), *new.mark(cause.new_box, "changed", "now")]
            parts.append(f'<p class="cause"{_lighting(lights)}>{escape(cause.message)}</p>')
        if redirect := redirect_text(outcome):
            parts.append(f'<p class="cause">{escape(redirect)}</p>')
        if changes:
            head = "".join(f"<th>{escape(name)}</th>" for name in self.terms.fields)
            rows = "".join(self._row(change, old, new) for change in changes)
            parts.append(f'<div class="changes"><table><thead><tr><th>{head}<tbody>{rows}</table></div>')
        if more := len(outcome.changes) - len(changes):
            parts.append(_note(f"And {more:,} more rows, which the other formats list."))
        if is_drawn and (changes or outcome.causes):
            parts.append(f'<div class="sides">{old.html(self.database)}{new.html(self.database)}</div>')
            self.drawn += 1
            self.drawn_bytes += len(parts[-1])
        elif not is_drawn:
            parts.append(_note("Not drawn, to keep this file small. Narrow the diff with --page or --since."))
        colour = {"broken": "removed", "changed": "changed"}.get(outcome.status, "added")
        times = escape(compared_text(outcome).replace(" -> ", " → "))
        return (
            f'<section><h2><span class="status {colour}">{outcome.label}</span>'
            f" <bdi>{escape(outcome.page)}</bdi> <small>{times}</small></h2>{''.join(parts)}</section>"
        )

    def _row(self, change: Change, old: "_Figure", new: "_Figure") -> str:
        differing = change.fields
        lights = [
            each
            for side, row in ((old, change.old), (new, change.new))
            if row is not None
            for each in side.mark_row(row, differing, change.kind, self.terms.key)
        ]
        cells = [
            f"<del>{_value(change.old[name])}</del> → <ins>{_value(change.new[name])}</ins>"
            if change.old and change.new and name in differing
            else _value(value)
            for name, value in change.row.items()
        ]
        sign = f'<th title="{change.kind}">{SIGNS[change.kind]}'
        return (
            f'<tr class="{change.kind}"{_lighting(lights)}>{sign}{"".join(f"<td>{cell}" for cell in cells)}'
        )


class _Figure:
    """One version, and the marks that gather on it."""

    def __init__(self, title: str, version: Version | None, plan: Plan, ids: Iterator[str]) -> None:
        self.title = title
        self.version = version
        self.plan = plan
        self.ids = ids
        self.marks: list[Mark] = []
        self.rows: list[LocatedRow] = []

    def locate(self, database: Database) -> None:
        assert self.version
        self.rows = located_rows(self.plan, database, [self.version.snapshot])

    def mark(self, edges: Sequence[int] | None, colour: str, label: str) -> list[str]:
        if edges is None:
            return []
        around = [edge + step for edge, step in zip(edges, (-3, -1, 3, 1), strict=False)]  # clear of the text
        self.marks.append(Mark(around, colour, next(self.ids), label))
        return [self.marks[-1].id]

    def mark_row(self, row: Row, names: list[str], colour: str, key: tuple[str, ...]) -> list[str]:
        """Of rows that are alike, the last is taken for the one that came or went."""
        fields = list(self.plan.fields)
        # Under a threshold a number may be an earlier version's, so the key alone finds its row.
        columns = [(fields.index(name), row[name]) for name in key or (fields if self.rows[1:] else ())]
        for index in reversed(range(len(self.rows))):
            if all(self.rows[index].values[column] == value for column, value in columns):
                located = self.rows.pop(index)
                break
        else:
            return []
        named, branch = dict[BoundBox, str](), located.branch
        for name in (each for each in names if each in fields):
            boxes = free_variables(branch.fields[name])
            # A value that is missing is shown at the anchor that it was sought from.
            steps = [step for step in branch.steps if step.variable in boxes and colour == "changed"]
            anchors = [anchor for step in steps for anchor in step.anchors]
            if box := next((each for each in [*boxes, *anchors] if each in located.places), None):
                named |= dict.fromkeys(located.places[box], name if box in boxes else f"no {name}")
        return [each for place, name in named.items() for each in self.mark(place, colour, name)]

    def html(self, database: Database) -> str:
        version = self.version
        if version is None:
            detail, page = "", _note("There is no good version before it.")
        else:
            detail = f"{when(version)} UTC · {version.page}"
            is_failed = version.layout is None
            page = (
                _note("The capture failed.")
                if is_failed
                else draw_page(database, version.snapshot, self.marks)
            )
        caption = f"<figcaption><b>{self.title}</b> {escape(detail)}</figcaption>"
        return f'<figure>{caption}<div class="viewer" tabindex="0">{page}</div></figure>'


def _rank(outcome: Outcome) -> str:
    return {"broken": "new break", "changed": "changed"}.get(outcome.status, "recovered")


def _lighting(ids: list[str]) -> str:
    return f' tabindex="0" data-lights="{" ".join(ids)}"' if ids else ""


def _note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def _value(value: Any) -> str:
    return '<span class="null">null</span>' if value is None else f"<bdi>{escape(as_text(value))}</bdi>"
