"""What a scope holds, and which of its pages a reader of the rows should not trust."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from raq2sql.compiler import statements
from raq2sql.compiler.compiler import compile_doubts, compile_plan, duckdb_sql
from raq2sql.compiler.optimiser import RULES, Optimisation
from raq2sql.compiler.sources import Layouts
from raq2sql.engine.targets import Target
from raq2sql.language.plan import Lookup, Plan, walk
from raq2sql.language.printer import quoted
from raq2sql.model.folding import stem
from raq2sql.model.scope import Scope
from raq2sql.model.wording import shortened
from raq2sql.output.results import Notice
from raq2sql.store import Database

_LONGEST_VALUE = 60


def snapshots_in(database: Database, scope: Scope) -> list[tuple[Any, ...]]:
    """Each one's layout_id, page, snapshot_id and time, in the order of a query's rows."""
    return database.rows(
        statements.ordered_snapshots(scope, "layout_id", "page", "snapshot_id", "captured_at")
    )


def capture_notices(
    page: str, error: str | None, redirected_to: str | None, warnings: list[str]
) -> Iterator[Notice]:
    if error is not None:
        yield Notice(page, f"capture failed: {error}", failed=True)
    elif redirected_to:
        yield Notice(page, f"was redirected to {redirected_to}")
    yield from (Notice(page, warning, always_named=False) for warning in warnings)


@contextmanager
def surveyed(target: Target) -> Iterator["Survey"]:
    """Open a target for as long as the block runs."""
    with target.open() as database:
        yield Survey(database, target.scope, just_captured=target.path is None)


class Survey:
    def __init__(self, database: Database, scope: Scope, just_captured: bool = False) -> None:
        self.database = database
        self.scope = scope
        self._just_captured = just_captured
        [(self._attempts, self._is_troubled, repeats, *found)] = database.rows(
            statements.attempt_totals(scope)
        )
        # Where no page has two snapshots, none need be chosen as the latest.
        self._chosen = scope if repeats else replace(scope, all=True)
        count, different, low, high = (
            found if self._chosen.all else database.rows(statements.layout_range(scope))[0]
        )
        self.count: int = count
        self.layouts = Layouts(low, high, is_dense=different > 0.8 * (high - low)) if count else None

    def compile(self, plan: Plan, rules: tuple[Optimisation, ...] = RULES) -> str:
        return duckdb_sql(compile_plan(plan, self._chosen, rules, self.layouts))

    def troubles(self) -> Iterator[Notice]:
        """Tell what went wrong in each page's latest capture. Warnings are given only for a new capture."""
        if not self._attempts:
            narrowed = self.scope != Scope(all=self.scope.all)
            yield Notice(
                None, "no snapshot matches that page and time" if narrowed else "the store has no snapshots"
            )
        if not (self._is_troubled or self._just_captured):
            return
        latest = statements.latest_attempts(self.scope, troubled_only=not self._just_captured)
        for page, error, redirected_to, warnings, last_good in self.database.rows(latest):
            if error is not None and last_good:
                error += f"; its latest rows are from {last_good:%Y-%m-%d %H:%M} UTC"
            yield from capture_notices(page, error, redirected_to, warnings if self._just_captured else [])

    def doubts(self, plan: Plan) -> Iterator[Notice]:
        """Name each value that is null because two different ones claim its label, once for each page."""
        lookups = (each for each in walk(plan) if isinstance(each, Lookup))
        stems = {stem(label) for lookup in lookups for label in lookup.labels}
        if not (
            stems and self.layouts and self.database.rows(statements.any_doubt(stems, *self.layouts[:2]))
        ):
            return
        if select := compile_doubts(plan, self._chosen, self.layouts):
            rows = self.database.rows(statements.latest_doubts(duckdb_sql(select)))
            for page, lookup, *values in rows:
                both = " and ".join(quoted(shortened(each, _LONGEST_VALUE)) for each in values)
                yield Notice(
                    page, f"{lookup} is null, as two values claim its label: {both}", always_named=False
                )

    def unanswered(self, answered: set[str], plan: Plan) -> Iterator[Notice]:
        """Name the pages whose latest good snapshot is not among those that gave a value."""
        has_keys = all(branch.keys for branch in plan.branches)
        if len(answered) < self.count:
            for _, page, snapshot_id, _ in snapshots_in(self.database, replace(self.scope, all=False)):
                if snapshot_id not in answered:
                    yield Notice(page, "gave no rows" if has_keys else "gave no rows with a value")
