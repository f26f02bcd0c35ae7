"""What a scope holds, and which of its pages a reader of the rows should not trust."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from raq2sql.results import Notice
from raq2sql.scope import Scope
from raq2sql.sql.compiler import duckdb_sql
from raq2sql.sql.scope import select_snapshots
from raq2sql.storage import Database

_TROUBLED = "error IS NOT NULL OR redirected OR len(warnings) > 0"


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
        every_good = snapshots_sql(scope, "layout_id")
        attempts = snapshots_sql(replace(scope, all=True), "*", failed_too=True)
        [(low, high, self.count, self._attempts, self._troubled)] = database.rows(
            f"FROM (SELECT min(layout_id), max(layout_id), count(*) FROM ({every_good})),"
            f" (SELECT count(*), bool_or({_TROUBLED}) FROM ({attempts}))"
        )
        self.layouts: tuple[int, int] | None = (low, high) if self.count else None

    def troubles(self) -> Iterator[Notice]:
        """Those of each page's latest capture."""
        if not self._attempts:
            narrowed = self.scope != Scope(all=self.scope.all)
            yield Notice(
                None, "no snapshot matches that page and time" if narrowed else "the store has no snapshots"
            )
        if not self._troubled:
            return
        latest = snapshots_sql(replace(self.scope, all=False), "*", failed_too=True)
        good = snapshots_sql(replace(self.scope, all=False), "page", "captured_at")
        for page, error, redirected_to, warnings, last_good in self.database.rows(
            "SELECT page, error, CASE WHEN redirected THEN final_url END, warnings, good.captured_at"
            f" FROM ({latest}) LEFT JOIN ({good}) AS good USING (page) WHERE {_TROUBLED} ORDER BY page"
        ):
            if error is not None and last_good:
                error += f"; its latest rows are from {last_good:%Y-%m-%d %H:%M} UTC"
            yield from capture_notices(page, error, redirected_to, warnings)

    def unanswered(self, answered: set[str], has_keys: bool) -> Iterator[Notice]:
        """The pages whose latest good snapshot is not among those that gave a value."""
        if len(answered) < self.count:
            for _, page, snapshot_id, _ in snapshots_in(self.database, replace(self.scope, all=False)):
                if snapshot_id not in answered:
                    yield Notice(page, "gave no rows" if has_keys else "gave no rows with a value")
