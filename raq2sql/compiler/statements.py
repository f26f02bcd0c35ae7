"""SQL for DuckDB about the snapshots in a scope, and about a compiled query's rows."""

from collections.abc import Iterable
from dataclasses import replace

from raq2sql.compiler import build
from raq2sql.compiler.compiler import duckdb_sql
from raq2sql.compiler.scope import select_snapshots
from raq2sql.language.sources import LABELS_TABLE, TABLES
from raq2sql.model.scope import Scope

_RANGE = "count(layout_id), count(DISTINCT layout_id), min(layout_id), max(layout_id)"
_TROUBLED = "error IS NOT NULL OR redirected"


def snapshots_sql(scope: Scope, *columns: str, failed_too: bool = False) -> str:
    """These columns of the snapshots in scope, in no order."""
    return duckdb_sql(select_snapshots(scope, *columns, failed_too=failed_too))


def ordered_snapshots(scope: Scope, *columns: str, failed_too: bool = False) -> str:
    """These columns of the snapshots in scope, in the order of a query's rows."""
    every = snapshots_sql(scope, "*", failed_too=failed_too)
    return f"SELECT {', '.join(columns)} FROM ({every}) ORDER BY page, captured_at, snapshot_id"


def layout_range(scope: Scope) -> str:
    """One row: the number of good snapshots in scope, of their layouts, and the lowest and highest id."""
    return f"SELECT {_RANGE} FROM ({snapshots_sql(scope, 'layout_id')})"


def attempt_totals(scope: Scope) -> str:
    """One row about every attempt to capture, latest or not.

    It has their number, whether any failed or was redirected, whether a page may have several good ones,
    and then what `layout_range` gives for the good ones.
    """
    attempts = snapshots_sql(
        replace(scope, all=True), "page", "layout_id", "error", "redirected", failed_too=True
    )
    repeats = "true" if scope.all else "count(DISTINCT hash(page)) < count(*)"
    return f"SELECT count(*), bool_or({_TROUBLED}), {repeats}, {_RANGE} FROM ({attempts})"


def latest_attempts(scope: Scope, troubled_only: bool) -> str:
    """Each page, its latest attempt's error, redirect and warnings, and its last good snapshot's time."""
    latest = snapshots_sql(replace(scope, all=False), "*", failed_too=True)
    good = snapshots_sql(replace(scope, all=False), "page", "captured_at")
    return (
        "SELECT page, error, CASE WHEN redirected THEN final_url END, warnings, good.captured_at"
        f" FROM ({latest}) LEFT JOIN ({good}) AS good USING (page)"
        f" WHERE {_TROUBLED if troubled_only else 'true'} ORDER BY page"
    )


def any_doubt(stems: Iterable[str], low: int, high: int) -> str:
    """A row if two values claim one of these labels in that range of layouts. It is quick to ask."""
    has_stem = duckdb_sql(build.one_of(build.column("stem"), sorted(stems)))
    doubted = f"value_count > 1 AND layout_id BETWEEN {low:d} AND {high:d}"
    return f"SELECT 1 FROM {LABELS_TABLE} WHERE {doubted} AND {has_stem} LIMIT 1"


def latest_doubts(doubts: str) -> str:
    """Of the rows of `compile_doubts`, each page's last for each lookup, without the snapshot's id."""
    return (
        "SELECT DISTINCT ON (page, lookup) page, lookup, one, other"
        f" FROM ({doubts}) AS doubts(page, snapshot_id, lookup, one, other)"
        " ORDER BY page, lookup, snapshot_id DESC"
    )


def layout_rows(table: str, layout_id: int) -> str:
    return f"SELECT * FROM {table} WHERE layout_id = {layout_id:d}"


def rows_in_scope(scope: Scope) -> dict[str, str]:
    """For each table that a query can read, the rows that this scope needs."""
    layouts = snapshots_sql(scope, "layout_id")
    tables = {name: f"FROM {name} WHERE layout_id IN ({layouts})" for name in TABLES}
    return tables | {"snapshots": f"FROM ({snapshots_sql(scope, '*')})"}


def element_count(scope: Scope) -> str:
    return f"SELECT count(*) FROM layout_boxes JOIN ({snapshots_sql(scope, 'layout_id')}) USING (layout_id)"


def counts_by_snapshot(rows: str, fields: list[str]) -> str:
    """Each snapshot's id, its number of rows, and for each field the number in which it is not null."""
    counts = "".join(f", count({name})" for name in fields)
    return f"SELECT _snapshot, count(*){counts} FROM ({rows}) GROUP BY _snapshot"


def distinct_values(rows: str, field: str) -> str:
    return f"SELECT DISTINCT {field} FROM ({rows})"


def first_rows(rows: str, most: int, not_null: str | None = None) -> str:
    return f"FROM ({rows}) WHERE {f'{not_null} IS NOT NULL' if not_null else 'true'} LIMIT {most:d}"
