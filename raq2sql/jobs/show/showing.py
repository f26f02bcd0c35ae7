"""What `show` draws: each snapshot's rows and boxes, or else its anchors and the reason it has none."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike

from raq2sql.compiler import statements
from raq2sql.engine.survey import Survey, snapshots_in, surveyed
from raq2sql.engine.targets import Target
from raq2sql.jobs.explain.explaining import reasons
from raq2sql.jobs.explain.labels import label_groups
from raq2sql.jobs.explain.tracing import Point, Probe, Trace, presence, trace
from raq2sql.jobs.show.document import check_path, write_document
from raq2sql.jobs.show.locating import LocatedRow, located_rows
from raq2sql.jobs.show.report import Sheet, report
from raq2sql.language.plan import Plan, Step
from raq2sql.model.errors import InputError, PageError
from raq2sql.output.results import Notice
from raq2sql.store import Database

MOST_SNAPSHOTS = 100
MOST_ELEMENTS = 500_000
MOST_ROWS = 5000
_MOST_EXAMINED = 10
_MOST_ANCHORS = 200
_FEWER = "name fewer pages, or narrow a store with --page, --since or --until"


def _check_count(snapshots: int) -> None:
    if snapshots > MOST_SNAPSHOTS:
        raise InputError(f"show draws at most {MOST_SNAPSHOTS} snapshots, and this is {snapshots:,}", _FEWER)


def show(plan: Plan, target: Target, path: str | PathLike[str]) -> list[Notice]:
    check_path(path)
    if named := [page for page in target.pages if isinstance(page, str | PathLike)]:
        from raq2sql.capture import sources

        _check_count(len(sources(named)))
    with surveyed(target) as survey:
        database = survey.database
        notices = [*survey.troubles()]
        if not survey.count:
            failed = [notice for notice in notices if notice.failed]
            raise PageError(str(failed[0])) if failed else InputError(f"nothing to show: {notices[0]}")
        _check_size(survey)
        sheets = [Sheet(*snapshot) for snapshot in snapshots_in(database, target.scope)]
        _fill(plan, survey, sheets)
        cut = [sheet for sheet in sheets if len(sheet.rows) < sheet.row_count]
        write_document(path, report(plan, database, sheets, notices))
        answered = {sheet.snapshot_id for sheet in sheets if sheet.has_values}
        notices += survey.unanswered(answered, plan)
        notices += [
            Notice(each.page, f"only the first {len(each.rows):,} rows are drawn", always_named=False)
            for each in cut
        ]
        if not answered:
            notices += [
                Notice(sheets[0].page if sheets[1:] else None, str(each)) for each in sheets[0].reasons
            ]
    return notices


def _check_size(survey: Survey) -> None:
    _check_count(survey.count)
    [(count,)] = survey.database.rows(statements.element_count(survey.scope))
    if count > MOST_ELEMENTS:
        raise InputError(
            f"show draws at most {MOST_ELEMENTS:,} elements, and these pages have {count:,}", _FEWER
        )


def _fill(plan: Plan, survey: Survey, sheets: list[Sheet]) -> None:
    database, by_id = survey.database, {sheet.snapshot_id: sheet for sheet in sheets}
    traces = trace(plan, Probe(survey))
    readers = {snapshot_id: each for each in traces for snapshot_id in each.reads}
    counts = {snapshot_id: each.rows.get(snapshot_id, 0) for snapshot_id, each in readers.items()}
    share = MOST_ROWS // len(sheets) if sum(counts.values()) > MOST_ROWS else MOST_ROWS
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
