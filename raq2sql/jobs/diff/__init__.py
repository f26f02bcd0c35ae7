"""What changed in a query's rows, told apart from an extraction that broke.

`history` judges each version of a page by the `evidence` on its `anchors` and by its `contents`, and pairs it
with the last good one. `changes` matches their rows up. `passes` joins these, `causes` explains a break, and
`result` and `report` write it all out.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from raq2sql import store
from raq2sql.engine import targets
from raq2sql.engine.survey import Survey
from raq2sql.engine.targets import Target, macros
from raq2sql.jobs.diff import passes
from raq2sql.jobs.diff.outcomes import Cause, Change, Outcome, Version
from raq2sql.jobs.diff.passes import Terms
from raq2sql.jobs.diff.result import Diff
from raq2sql.language.plan import Plan
from raq2sql.language.queries import Parameters, Query, load_plan
from raq2sql.model.errors import InputError
from raq2sql.model.scope import Scope
from raq2sql.model.snapshot import Snapshot

__all__ = ["Cause", "Change", "Diff", "Outcome", "Version", "diff", "diff_stored"]


def diff(
    query: Query,
    old_page: Any,
    new_page: Any,
    *,
    key: str | Sequence[str] = (),
    threshold: float | str = 0,
    optional: str | Collection[str] = (),
    params: Parameters = None,
    **options: Any,
) -> Diff:
    """Render two pages and compare a query's rows. `options` are those of capture.

    Rows are matched by the fields in `key`. A number must move by more than `threshold`, such as 0.5 or
    "2%". `optional` names the fields or variables whose absence is no break.
    """
    terms = Terms.of(load_plan(query, params), None, key, threshold, optional)
    old, new = pair = rendered_pair(old_page, new_page, options)
    target = Target(lambda: store.in_memory(pair, macros), Scope(all=True))
    with target.open() as database:
        return Diff(
            terms, target, database, passes.between(terms, database, old.snapshot_id, new.snapshot_id)
        )


def diff_stored(
    plan: Plan,
    target: Target,
    old: str | None = None,
    new: str | None = None,
    *,
    against: Plan | None = None,
    key: str | Sequence[str] = (),
    threshold: float | str = 0,
    optional: str | Collection[str] = (),
) -> Diff:
    terms, scope = Terms.of(plan, against, key, threshold, optional), target.scope
    pair = chosen_pair(old, new, bool(against) or scope != Scope())
    with target.open() as database:
        if pair:
            return Diff(terms, target, database, passes.between(terms, database, *pair))
        each = passes.across_queries if against else passes.through_history
        found = Diff(terms, target, database, each(terms, database, scope))
        if not len(found):
            found.notices += Survey(database, replace(scope, all=True)).troubles()
        return found


def chosen_pair(old: str | None, new: str | None, has_options: bool) -> tuple[str, str] | None:
    """The ids of two snapshots, if they were given."""
    if old is None and new is None:
        return None
    if old is None or new is None:
        raise InputError("give two snapshots, the old and the new, or none")
    if has_options:
        hint = "give either them, or the other options"
        raise InputError("two snapshots leave nothing else to choose", hint)
    return old.strip(), new.strip()


def rendered_pair(old: Any, new: Any, options: dict[str, Any]) -> list[Snapshot]:
    from raq2sql.capture import sources

    named = {}
    for side, page in enumerate((old, new)):
        if isinstance(page, str | PathLike):
            if len(found := sources([page])) > 1:
                raise InputError(
                    f"{page} holds {len(found)} pages, where one is needed",
                    "capture them into a store, and give that with --db",
                )
            named[found[0].page] = side
    # One browser serves both, but ends in any order, and renders a page that is named twice only once.
    if len(named) == 2:
        with targets.captured([old, new], **options) as captured:
            return sorted(captured, key=lambda each: named[each.page])
    snapshots: list[Snapshot] = []
    for page in (old, new):
        with targets.captured([page], **options) as captured:
            snapshots += captured
    return snapshots
