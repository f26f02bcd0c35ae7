"""Find where a broken query's fields went, and edit it to read both the old pages and the new.

`trials` judges a query on a history, as diff does. `relabelling` adds a label's new wording, and where that
is not enough, `rebuilding` adds a branch for the values that `finding` finds. Both choose among a page's
`offers` by `scoring`, and every edit is put on trial again.
"""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from typing import Any

from raq2sql import store
from raq2sql.engine import targets
from raq2sql.jobs.diff import rendered_pair
from raq2sql.jobs.diff.causes import Causes
from raq2sql.jobs.diff.history import Verdict, pair_of, versions
from raq2sql.jobs.mend.offers import Offers
from raq2sql.jobs.mend.rebuilding import Rebuilder
from raq2sql.jobs.mend.relabelling import relabelled
from raq2sql.jobs.mend.result import Broken, Edit, Mended
from raq2sql.jobs.mend.scoring import Unsure
from raq2sql.jobs.mend.trials import Break, Trial
from raq2sql.language.queries import Parameters, Query, load_plan
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.scope import Scope
from raq2sql.output.results import Row

__all__ = ["Broken", "Edit", "Mended", "mend", "mend_on"]

_MOST_ROUNDS = 12
_MOST_PAGES = 20  # whose evidence is weighed in one round
_MOST_EXPLAINED = 10


def mend(
    query: Query,
    old_page: Any,
    new_page: Any,
    *,
    optional: str | Collection[str] = (),
    params: Parameters = None,
    **options: Any,
) -> Mended:
    """Render a page that the query reads and one on which it broke, and give a query that reads both.

    `optional` names fields that may be gone. `options` are those of capture.
    """
    text = load_plan(query, params).text
    old, new = pair = rendered_pair(old_page, new_page, options)
    if failed := next((each for each in pair if each.error), None):
        raise PageError(f"{failed.page}: capture failed: {failed.error}")
    with store.in_memory(pair, targets.macros) as database:
        return mend_on(
            database, text, pair=(old.snapshot_id, new.snapshot_id), optional=optional, params=params
        )


def mend_on(
    database: store.Database,
    query: str,
    scope: Scope | None = None,
    *,
    pair: tuple[str, str] | None = None,
    optional: str | Collection[str] = (),
    params: Parameters = None,
) -> Mended:
    """Mend from two snapshots' ids, or else from each page in scope whose latest snapshot is broken."""
    if pair:
        histories = [pair_of(database, *pair)]
    else:
        histories = [
            [*group] for _, group in groupby(versions(database, scope or Scope()), attrgetter("page"))
        ]
    if not histories:
        raise InputError("there is no snapshot to mend from", "list them with: raq2sql snapshots --db FILE")
    first = trial = Trial(
        database, histories, query, params, [optional] if isinstance(optional, str) else optional
    )
    if not first.runs:
        is_blank = not any(map(first.filled, first.verdicts.values()))
        return Mended(
            "unbroken", query, doubts=["the query gives no value on the old pages either"] * is_blank
        )
    offers = lru_cache(2 * _MOST_PAGES)(partial(Offers, database))
    edits, doubts, tried = list[Edit](), list[str](), set[str]()
    for _ in range(_MOST_ROUNDS):
        if not (breaks := _next_breaks(trial, tried)):
            break
        doubts.clear()
        try:
            trial, made = _mend_once(trial, breaks, offers, doubts)
            edits += made
        except Unsure as doubt:
            doubts.append(str(doubt))
            tried.update(each.new.version.snapshot for each in breaks)
    return _result(first, trial, edits, doubts)


def _next_breaks(trial: Trial, tried: set[str]) -> list[Break]:
    """A page's first broken version is the most like its last good one, so it is tried before its latest."""
    found = []
    for old, run in trial.runs:
        loaded = [each for each in run if not each.is_misloaded]
        untried = [each for each in (*loaded[:1], *loaded[-1:]) if each.version.snapshot not in tried]
        found += [Break(old, untried[0])] if old and untried else []
    return found[:_MOST_PAGES]


def _mend_once(
    trial: Trial, breaks: list[Break], offers: Callable[[int], Offers], doubts: list[str]
) -> tuple[Trial, list[Edit]]:
    query, edits = relabelled(trial, breaks, offers, doubts)
    if edits:
        try:
            edited = trial.edited(query, breaks)
            if any(map(edited.mends, breaks)):
                return edited, edits
            # A page's fields are mended one by one, but a list is read anew as a whole.
            if not any(branch.keys for branch in trial.plan.branches):
                breaks = [Break(each.old, edited.verdicts[each.new.version.snapshot]) for each in breaks]
                rebuilt, edit = Rebuilder(edited, breaks, offers).rebuilt()
                return rebuilt, [*edits, edit]
        except Unsure as doubt:
            doubts.append(str(doubt))
    rebuilt, edit = Rebuilder(trial, breaks, offers).rebuilt()
    return rebuilt, [edit]


def _result(first: Trial, last: Trial, edits: list[Edit], doubts: list[str]) -> Mended:
    """A mend stands if it reads most of the pages that loaded. One odd page must not hold up the rest."""
    causes = Causes(first.evidence)
    left = {run[-1].version.snapshot for _, run in last.runs}
    loaded = [run[-1].version.snapshot for _, run in first.runs if not all(each.is_misloaded for each in run)]
    still = [run for _, run in last.runs if not all(each.is_misloaded for each in run)]
    is_mended = bool(edits) and 2 * len(still) < len(loaded)

    def rows(verdict: Verdict | None) -> list[Row]:
        named = (zip(first.plan.fields, row, strict=True) for row in (verdict.rows if verdict else []))
        return [
            {name: [*value] if isinstance(value, tuple) else value for name, value in row} for row in named
        ]

    pages: list[Broken] = []
    for old, run in first.runs:
        new = run[-1].version
        is_read = is_mended and new.snapshot not in left
        why = causes.of(run[-1], afresh=True) if len(pages) < _MOST_EXPLAINED else []
        pages.append(
            Broken(
                old and old.version,
                new,
                why,
                rows(old),
                rows(last.verdicts[new.snapshot] if is_read else None),
            )
        )
        if run[-1].is_misloaded:
            doubts.append(f"{new.page} did not load as it should, which no query can mend")
        elif old is None:
            doubts.append(f"{new.page} has no good snapshot left to mend from")
        elif is_mended and not is_read:
            doubts.append(f"{new.page} is still broken")
    doubts = [*dict.fromkeys(doubts if left else [])]
    for old, run in first.runs if is_mended else ():
        known = old.version.lost_requests if old else None
        if known is not None and (lost := {*(run[-1].version.lost_requests or ())} - {*known}):
            doubts.append(f"{min(lost)} fails to load in the new design, so diff may need it as --optional")
    checked = sum(not each.is_broken for each in first.verdicts.values())
    if is_mended:
        return Mended("mended", last.query, edits, [*dict.fromkeys(doubts)], pages, checked)
    if edits:
        doubts.append(
            f"an edit mends only {len(loaded) - len(still)} of {len(loaded)} pages; pick those with --page"
        )
    return Mended("unsure", None, [], doubts, pages)
