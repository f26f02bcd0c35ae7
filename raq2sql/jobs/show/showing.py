"""`show`: a query's rows and their boxes, in one HTML file."""

from os import PathLike

from raq2sql.compiler import statements
from raq2sql.engine.survey import Survey, snapshots_in, surveyed
from raq2sql.engine.targets import Target
from raq2sql.jobs.show.sheets import Sheet, captions, fill, result_data
from raq2sql.jobs.viewer import page_data
from raq2sql.jobs.viewer.boxes import boxes_data
from raq2sql.jobs.viewer.document import as_block, check_path, document, write_document
from raq2sql.language.plan import Plan
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.wording import printable
from raq2sql.output.results import Notice
from raq2sql.store import Database

MOST_SNAPSHOTS = 100
MOST_ELEMENTS = 500_000
MOST_ROWS = 5000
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
        fill(plan, survey, sheets, MOST_ROWS)
        cut = [sheet for sheet in sheets if len(sheet.rows) < sheet.row_count]
        write_document(path, _report(plan, database, sheets, notices))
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


def _report(plan: Plan, database: Database, sheets: list[Sheet], notices: list[Notice]) -> str:
    result = result_data(plan, sheets) | {"notices": [printable(str(each)) for each in notices]}
    sources = {Source.MATCH, *(step.variable.source for branch in plan.branches for step in branch.steps)}
    blocks = {"result": as_block(result)}
    for sheet in sheets:
        boxes = boxes_data(database, sheet.layout_id, sources)
        blocks[sheet.snapshot_id] = as_block(page_data(database, sheet.snapshot_id) | {"boxes": boxes})
    title = f"{len(sheets)} snapshots" if sheets[1:] else captions(sheets)[0]["name"][-120:]
    return document(title, "raq2sql.jobs.show", blocks)
