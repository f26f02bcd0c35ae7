"""A query's rows on each snapshot, with their boxes and what is missing, as data for the viewer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from typing import Any

from raq2sql.engine.survey import Survey
from raq2sql.jobs.explain.explaining import reasons
from raq2sql.jobs.explain.hints import Reason
from raq2sql.jobs.explain.labels import label_groups
from raq2sql.jobs.explain.tracing import Point, Probe, Trace, presence, trace
from raq2sql.jobs.show.locating import BoundBox, LocatedRow, located_rows
from raq2sql.language.plan import Call, Plan, Property, Step, Value, Variable, free_variables
from raq2sql.model.wording import printable, shortened
from raq2sql.output.values import as_text
from raq2sql.store import Database

_MOST_EXAMINED = 10
_MOST_ANCHORS = 200
_LONGEST_VALUE = 1000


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


def fill(plan: Plan, survey: Survey, sheets: list[Sheet], most_rows: int) -> None:
    """Give each its rows, or else its anchors and the reasons. Past `most_rows`, each gets an equal share."""
    database, by_id = survey.database, {sheet.snapshot_id: sheet for sheet in sheets}
    traces = trace(plan, Probe(survey))
    readers = {snapshot_id: each for each in traces for snapshot_id in each.reads}
    counts = {snapshot_id: each.rows.get(snapshot_id, 0) for snapshot_id, each in readers.items()}
    share = most_rows // len(sheets) if sum(counts.values()) > most_rows else most_rows
    rows = located_rows(plan, database, [each for each, count in counts.items() if 0 < count <= share])
    for crowded in (each for each, count in counts.items() if count > share):
        rows += located_rows(plan, database, [crowded], share)
    for row in rows:
        by_id[row.snapshot_id].rows.append(row)
    examined = 0
    for sheet in sheets:
        sheet.row_count = counts[sheet.snapshot_id]
        sheet.has_values = readers[sheet.snapshot_id].has_value(sheet.snapshot_id)
        sheet.reasons = reasons(traces, database, sheet.snapshot_id, with_hints=examined < _MOST_EXAMINED)
        examined += bool(sheet.reasons)
    for each in traces:
        for row in _anchors(each, database, [sheet.snapshot_id for sheet in sheets if not sheet.rows]):
            by_id[row.snapshot_id].anchors.append(row)


def _anchors(traced: Trace, database: Database, snapshot_ids: list[str]) -> Iterator[LocatedRow]:
    """Locate what was bound at the last point with few rows, and what each later step finds by itself."""
    reached: dict[Point | None, list[str]] = {}
    for snapshot_id in snapshot_ids:
        few = [point for point in traced.points if 0 < point.rows.get(snapshot_id, 0) <= _MOST_ANCHORS]
        reached.setdefault(few[-1] if few else None, []).append(snapshot_id)
    for last, ids in reached.items():
        parts = [(last.steps, last.keys)] if last else []
        for step in (traced.points[-1].steps if traced.points else [])[len(last.steps) if last else 0 :]:
            if step.pick and not step.anchors:
                parts.append(([replace(step, tests=[])], []))
            elif step.variable.filters and (label_groups(step.variable) or not step.pick):
                parts.append(([Step(step.variable)], [step.variable]))
        for steps, keys in parts:
            fields = {each.name: presence(each) for each in keys}
            yield from located_rows(Plan(steps, fields, keys), database, ids, _MOST_ANCHORS * len(ids))


def captions(sheets: list[Sheet]) -> list[dict[str, str]]:
    """Each one's name leaves out the start that all the pages share."""
    parts = zip(*(sheet.page.rstrip("/").split("/")[:-1] for sheet in sheets), strict=False)
    folder = "/".join(each[0] for each in takewhile(lambda each: len({*each}) == 1, parts))
    return [
        {
            "id": sheet.snapshot_id,
            "page": printable(sheet.page),
            "name": printable(sheet.page.removeprefix(folder and f"{folder}/")),
            "time": f"{sheet.captured_at:%Y-%m-%d %H:%M} UTC",
        }
        for sheet in sheets
    ]


def shown_value(value: Any) -> str | None:
    return None if value is None else printable(shortened(as_text(value), _LONGEST_VALUE))


def result_data(plan: Plan, sheets: list[Sheet]) -> dict[str, Any]:
    """A variable is given by its number, and so is a mark of a sheet."""
    variables = [step.variable for branch in plan.branches for step in branch.steps]
    numbers = {variable: number for number, variable in enumerate(variables)}
    return {
        "query": plan.text,
        "is_list": any(branch.keys for branch in plan.branches),
        "variables": [
            {
                "name": each.name,
                "span": [each.span.start, each.span.end] if each.is_inline and each.span else None,
            }
            for each in variables
        ],
        "fields": [
            {
                "name": name,
                "type": plan.types[name].split()[0],
                "reads": _reading(value),
                "variable": next(map(numbers.get, free_variables(value)), None),
            }
            for name, value in plan.fields.items()
        ],
        "sheets": [
            caption | _sheet_data(plan, sheet, numbers)
            for caption, sheet in zip(captions(sheets), sheets, strict=True)
        ],
    }


def _reading(value: Value) -> str:
    """Tell what is read of the box: its text, a number, a date or an address."""
    name = value.name if isinstance(value, Call | Property) else ""
    return name if name in ("number", "date", "href", "src") else "text"


def _sheet_data(plan: Plan, sheet: Sheet, numbers: dict[Variable, int]) -> dict[str, Any]:
    marks: dict[tuple[Variable, BoundBox], int] = {}

    def marked(row: LocatedRow, variables: list[Variable]) -> list[int]:
        return [marks.setdefault((each, box), len(marks)) for each in variables for box in row.places[each]]

    rows = [
        {
            "texts": [*map(shown_value, row.values)],
            "bound": marked(row, [*row.places]),
            "own": marked(row, [each for each in row.branch.keys[-1:] if each in row.places]),
            "behind": [marked(row, row.behind(name)) for name in plan.fields],
        }
        for row in sheet.rows
    ]
    for row in sheet.anchors:
        marked(row, [*row.places])
    return {
        "rows": rows,
        "row_count": sheet.row_count,
        "marks": [[numbers[each], f"{each.source.word}{box.number}", *box.place] for each, box in marks],
        "reasons": [
            {
                "wording": printable(reason.wording),
                "outcome": printable(reason.outcome),
                "hints": [
                    {"message": printable(hint.message), "edited": hint.edit and hint.edit.apply(plan.text)}
                    for hint in reason.hints
                ],
            }
            for reason in sheet.reasons
        ],
    }
