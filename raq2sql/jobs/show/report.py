"""The HTML of `show`: the pages on one side, and the query and its rows on the other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, takewhile
from typing import Any

from raq2sql.jobs.explain.hints import Reason
from raq2sql.jobs.show.document import asset, document, escape
from raq2sql.jobs.show.locating import BoundBox, LocatedRow
from raq2sql.jobs.show.pages import Mark, draw_page
from raq2sql.jobs.show.properties import boxes_json
from raq2sql.language.plan import Plan, Variable, free_variables
from raq2sql.model.wording import counted, shortened
from raq2sql.output.results import Notice
from raq2sql.output.values import as_text
from raq2sql.store import Database

_COLOURS = 10
# A string, a comment, or a word. A word after one of . @ $ or before a colon is not a variable.
_TOKEN = re.compile(r"""("[^"]*"|'[^']*')|(#.*)|([.@$]?\w+(?:\s*:(?!=))?)|.""")


@dataclass
class Sheet:
    """One snapshot, and what to draw on it."""

    layout_id: int
    page: str
    snapshot_id: str
    captured_at: datetime
    rows: list[LocatedRow] = field(default_factory=list)
    row_count: int = 0  # with those that are not drawn
    has_values: bool = False
    anchors: list[LocatedRow] = field(default_factory=list)  # of rows that did not survive
    reasons: list[Reason] = field(default_factory=list)

    @property
    def time(self) -> str:
        return f"{self.captured_at:%Y-%m-%d %H:%M} UTC"


def report(plan: Plan, database: Database, sheets: list[Sheet], notices: list[Notice]) -> str:
    writer = _Markup(plan, sheets)
    figures = "".join(writer.figure(database, index) for index in range(len(sheets)))
    total = counted(sum(sheet.row_count for sheet in sheets), "row")
    source = f" from {len(sheets)} snapshots" if sheets[1:] else ""
    warnings = "".join(f'<p class="notice">{escape(str(notice))}</p>' for notice in notices)
    body = (
        f"<main>{figures}</main><aside><details open><summary>Query</summary><pre>{writer.query()}</pre>"
        f'</details><ul class="legend">{writer.legend()}</ul><h2>{total}{source}</h2>'
        f'<div class="rows">{warnings}{writer.table()}</div></aside>'
        '<div id="tip" role="tooltip" hidden></div>'
    )
    title = writer.name(sheets[0])[-120:] if not sheets[1:] else f"{len(sheets)} snapshots"
    return document(title, body, asset("show.css"), asset("show.js"))


class _Markup:
    def __init__(self, plan: Plan, sheets: list[Sheet]) -> None:
        self.plan = plan
        self.sheets = sheets
        self.variables = [step.variable for branch in plan.branches for step in branch.steps]
        self.numbers = {variable: number for number, variable in enumerate(self.variables)}
        # The boxes behind the values come first, so that they are the ones brought into view.
        self.returned = free_variables([[*branch.fields.values()] for branch in plan.branches])
        self.kinds = [kind.split()[0] for kind in plan.types.values()]
        self.marks = [self._marks(index) for index in range(len(sheets))]
        parts = zip(*(sheet.page.rstrip("/").split("/")[:-1] for sheet in sheets), strict=False)
        self.folder = "/".join(each[0] for each in takewhile(lambda each: len({*each}) == 1, parts))

    def name(self, sheet: Sheet) -> str:
        """Leave out the start that all the pages share."""
        return sheet.page.removeprefix(f"{self.folder}/")

    def _colour(self, variable: Variable) -> str:
        return f"c{self.numbers[variable] % _COLOURS}"

    def _id(self, index: int, variable: Variable, place: BoundBox) -> str:
        return f"m{index}-{self.numbers[variable]}-{variable.source.word}{place.number}"

    def _marks(self, index: int) -> list[Mark]:
        sheet = self.sheets[index]
        bound = {each for row in chain(sheet.rows, sheet.anchors) for each in _bound(row)}
        return [
            Mark(place, self._colour(variable), self._id(index, variable, place), variable.name)
            for variable, place in sorted(bound, key=lambda each: (self.numbers[each[0]], each[1].number))
        ]

    def figure(self, database: Database, index: int) -> str:
        sheet = self.sheets[index]
        boxes = boxes_json(database, sheet.layout_id, {each.source for each in self.variables})
        caption = sheet.page if "://" in sheet.page else self.name(sheet)
        return (
            f"<figure{' hidden' if index else ''}><figcaption>"
            f'<bdi title="{escape(sheet.page)}">{escape(caption)}</bdi>'
            f'<time>{sheet.time}</time><label><input type="checkbox"> Actual size</label></figcaption>'
            f'<div class="viewer">{draw_page(database, sheet.snapshot_id, self.marks[index])}</div>'
            f'<script type="application/json">{boxes}</script></figure>'
        )

    def query(self) -> str:
        colours = {variable.name: self._colour(variable) for variable in self.variables}
        # A lookup that is written in place has no name, so all of it takes the colour.
        inline = [(each.span, self._colour(each)) for each in self.variables if each.is_inline and each.span]

        def token(found: re.Match[str]) -> str:
            kind = "string" if found[1] else "comment" if found[2] else colours.get(found[0])
            kind = next((colour for span, colour in inline if span.start <= found.start() < span.end), kind)
            shown = escape(found[0].replace("\r", ""))
            return f'<span class="{kind}">{shown}</span>' if kind else shown

        return _TOKEN.sub(token, self.plan.text).strip()

    def legend(self) -> str:
        return "".join(
            f'<li class="{self._colour(variable)}" data-variable="{number}" tabindex="0">'
            f"{escape(variable.name)} <b></b></li>"
            for variable, number in self.numbers.items()
        )

    def table(self) -> str:
        heads = []
        for (name, value), kind in zip(self.plan.fields.items(), self.kinds, strict=True):
            colours = [self._colour(variable) for variable in free_variables(value)]
            heads.append(f'<th class="{" ".join([kind, *colours[:1]])}">{escape(name)}</th>')
        groups = (
            f'<tbody data-sheet="{index}">{"".join(self._lines(index))}</tbody>'
            for index in range(len(self.sheets))
        )
        return f"<table><thead><tr>{''.join(heads)}</tr></thead>{''.join(groups)}</table>"

    def _lines(self, index: int) -> Iterator[str]:
        sheet = self.sheets[index]

        def across(kind: str, content: str, lights: Iterable[str] = ()) -> str:
            return _row(lights, f'<td class="{kind}" colspan="{len(self.plan.fields)}">{content}</td>')

        if self.sheets[1:]:
            is_repeated = sum(other.page == sheet.page for other in self.sheets) > 1
            time = f" <time>{sheet.time}</time>" if is_repeated else ""
            yield across("source", f"<bdi>{escape(self.name(sheet))}</bdi>{time}")
        for row in sheet.rows:
            bound = sorted(_bound(row), key=lambda each: each[0] not in self.returned)
            yield _row(
                (self._id(index, *each) for each in bound), "".join(map(_cell, row.values, self.kinds))
            )
        if len(sheet.rows) < sheet.row_count:
            yield across("null", f"and {counted(sheet.row_count - len(sheet.rows), 'more row')}, not drawn")
        for reason in sheet.reasons:
            hints = "".join(f"<p>{escape(hint.message)}</p>" for hint in reason.hints)
            cause = f"<code>{escape(reason.wording)}</code> {reason.outcome}"
            yield across("reason", cause + hints, (mark.id for mark in self.marks[index][:200]))


def _bound(row: LocatedRow) -> Iterator[tuple[Variable, BoundBox]]:
    return ((variable, place) for variable, places in row.places.items() for place in places)


def _row(lights: Iterable[str], cells: str) -> str:
    return f'<tr tabindex="0" data-lights="{" ".join(lights)}">{cells}</tr>'


def _cell(value: Any, kind: str) -> str:
    if value is None:
        return f'<td class="{kind} null">null</td>'
    return f'<td class="{kind}">{escape(shortened(as_text(value), 1000))}</td>'
