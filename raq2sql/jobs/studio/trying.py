"""A query on trial: its rows on one snapshot, what it lacks on the others, and its mend."""

from typing import Any
from urllib.parse import urlsplit

from rapidfuzz.distance import Prefix

from raq2sql.engine.survey import Survey, snapshots_in
from raq2sql.jobs.explain.tracing import Probe, trace
from raq2sql.jobs.mend import mend_on
from raq2sql.jobs.show.locating import located_rows
from raq2sql.jobs.show.sheets import Sheet, captions, fill, result_data
from raq2sql.language.checker import check
from raq2sql.language.plan import Plan
from raq2sql.language.queries import Parameters
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.model.wording import printable
from raq2sql.store import Database

MOST_ROWS = 500
_MOST_ALIKE = 6
_MOST_EARLIER = 100


def sheet_of(database: Database, snapshot_id: str) -> Sheet:
    for found in snapshots_in(database, Scope(all=True, snapshots=(snapshot_id,))):
        return Sheet(*found)
    raise InputError("that snapshot is no longer in the store", "load this page again")


def alike(sheet: Sheet, sheets: list[Sheet]) -> list[str]:
    """A few other snapshots of the same site, those with the most alike addresses first."""

    def site(page: str) -> str:
        return urlsplit(page).netloc if page.startswith(("http://", "https://")) else ""

    others = [
        each
        for each in sheets
        if each.snapshot_id != sheet.snapshot_id and site(each.page) == site(sheet.page)
    ]
    others.sort(key=lambda each: -Prefix.similarity(each.page, sheet.page))
    return [each.snapshot_id for each in others[:_MOST_ALIKE]]


def rows(plan: Plan, database: Database, snapshot_ids: list[str]) -> dict[str, Any]:
    sheets, notices = [sheet_of(database, each) for each in snapshot_ids], []
    for sheet in sheets:
        survey = Survey(database, Scope(all=True, snapshots=(sheet.snapshot_id,)))
        found = located_rows(plan, database, [sheet.snapshot_id], MOST_ROWS + 1)
        columns = [*zip(*(row.values for row in found), strict=True)]
        # Tracing each step is slower, and is needed only to count many rows or to say why something lacks.
        if 0 < len(found) <= MOST_ROWS and all(
            any(each not in (None, []) for each in column) for column in columns
        ):
            sheet.rows, sheet.row_count = found, len(found)
        else:
            fill(plan, survey, [sheet], MOST_ROWS)
        if any(None in column for column in columns):
            notices += [printable(each.message) for each in survey.doubts(plan)]
    return result_data(plan, sheets) | {"notices": notices}


def pages(plan: Plan, database: Database, sheets: list[Sheet], current: str) -> dict[str, Any]:
    """If the current snapshot lacks something, `good` is one to mend it from."""
    outcomes = _outcomes(plan, database, [*{current, *(each.snapshot_id for each in sheets)}])
    good = None
    if outcomes[current]["lacks"]:
        sheet = sheet_of(database, current)
        history = [each[2] for each in snapshots_in(database, Scope(all=True, pages=(sheet.page,)))]
        earlier = history[: history.index(current)][-_MOST_EARLIER:]
        outcomes |= _outcomes(plan, database, earlier) if earlier else {}
        # Any page of the site will do where this one has no past.
        for each in earlier[::-1] or alike(sheet, sheets):
            if {*outcomes[each]["lacks"]} < {*outcomes[current]["lacks"]}:
                good = captions([sheet_of(database, each), sheet])[0] | {"is_earlier": bool(earlier)}
                break
    return {"outcomes": outcomes, "good": good}


def _outcomes(plan: Plan, database: Database, snapshot_ids: list[str]) -> dict[str, dict[str, Any]]:
    return {
        each: {
            "rows": traced.rows.get(each, 0),
            "lacks": [name for name, filled in traced.filled.items() if each not in filled],
        }
        for traced in trace(plan, Probe.of(database, snapshot_ids))
        for each in traced.reads
    }


def mend(query: str, params: Parameters, database: Database, old: str, new: str) -> dict[str, Any]:
    """The rows are those of the mended query, if there is one."""
    mended = mend_on(database, query, pair=(old, new), params=params)
    return {
        "status": mended.status,
        "causes": [printable(cause.message) for page in mended.pages for cause in page.causes],
        "edits": [
            {"was": each.was, "now": each.now, "evidence": [*map(printable, each.evidence)]}
            for each in mended.edits
        ],
        "doubts": [*map(printable, mended.doubts)],
        "result": rows(check(mended.query or query, params), database, [old, new]),
    }
