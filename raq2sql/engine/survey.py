"""What a scope holds, and which of its pages a reader of the rows should not trust."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.compiler.optimiser import RULES, Rule
from raq2sql.compiler.scope import select_snapshots
from raq2sql.engine.label_cache import rules_for
from raq2sql.language.plan import Plan
from raq2sql.model.scope import Scope
from raq2sql.output.results import Notice
from raq2sql.store import Database

_TROUBLED = "error IS NOT NULL OR redirected"


def snapshots_sql(scope: Scope, *columns: str, failed_too: bool = False) -> str:
    return duckdb_sql(select_snapshots(scope, *columns, failed_too=failed_too))


def snapshots_in(database: Database, scope: Scope) -> list[tuple[Any, ...]]:
    """Each one's layout_id, page, snapshot_id and time, in the order of a query's rows."""
    sql = snapshots_sql(scope, "layout_id", "page", "snapshot_id", "captured_at")
    return database.rows(f"FROM ({sql}) ORDER BY page, captured_at, snapshot_id")


def capture_notices(
    page: str, error: str | None, redirected_to: str | None, warnings: list[str]
) -> Iterator[Notice]:
    if error is not None:
        yield Notice(page, f"capture failed: {error}", failed=True)
    elif redirected_to:
        yield Notice(page, f"was redirected to {redirected_to}")
    yield from (Notice(page, warning, always_named=False) for warning in warnings)


class Survey:
    def __init__(self, database: Database, scope: Scope) -> None:
        self.database = database
        self.scope = scope
        attempts = snapshots_sql(replace(scope, all=True), "*", failed_too=True)
        [(low, high, good, pages, self._attempts, self._troubled)] = database.rows(
            "SELECT min(layout_id), max(layout_id), count(layout_id),"
            f" count(DISTINCT page) FILTER (layout_id IS NOT NULL), count(*), bool_or({_TROUBLED})"
            f" FROM ({attempts})"
        )
        self.count: int = good if scope.all else pages
        if self.count < good:
            latest = snapshots_sql(scope, "layout_id")
            [(low, high)] = database.rows(f"SELECT min(layout_id), max(layout_id) FROM ({latest})")
        self.layouts: tuple[int, int] | None = (low, high) if good else None

    def compile(self, plan: Plan, rules: tuple[Rule, ...] = RULES) -> str:
        if rules == RULES and self.layouts:
            rules = rules_for(
                plan, self.database, lambda: snapshots_sql(replace(self.scope, all=True), "layout_id")
            )
        return duckdb_sql(compile_plan(plan, self.scope, rules, self.layouts))

    def troubles(self, just_captured: bool = False) -> Iterator[Notice]:
        """Those of each page's latest capture. A capture's warnings are given only when it is new."""
        if not self._attempts:
            narrowed = self.scope != Scope(all=self.scope.all)
            yield Notice(
                None, "no snapshot matches that page and time" if narrowed else "the store has no snapshots"
            )
        if not (self._troubled or just_captured):
            return
        latest = snapshots_sql(replace(self.scope, all=False), "*", failed_too=True)
        good = snapshots_sql(replace(self.scope, all=False), "page", "captured_at")
        for page, error, redirected_to, warnings, last_good in self.database.rows(
            "SELECT page, error, CASE WHEN redirected THEN final_url END, warnings, good.captured_at"
            f" FROM ({latest}) LEFT JOIN ({good}) AS good USING (page)"
            f" WHERE {_TROUBLED} OR {just_captured} ORDER BY page"
        ):
            if error is not None and last_good:
                error += f"; its latest rows are from {last_good:%Y-%m-%d %H:%M} UTC"
            yield from capture_notices(page, error, redirected_to, warnings if just_captured else [])

    def unanswered(self, answered: set[str], has_keys: bool) -> Iterator[Notice]:
        """The pages whose latest good snapshot is not among those that gave a value."""
        if len(answered) < self.count:
            for _, page, snapshot_id, _ in snapshots_in(self.database, replace(self.scope, all=False)):
                if snapshot_id not in answered:
                    yield Notice(page, "gave no rows" if has_keys else "gave no rows with a value")
