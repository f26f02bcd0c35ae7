"""Removing snapshots, and giving their space back."""

from collections.abc import Sequence
from dataclasses import dataclass

from raq2sql.store import connections, files, schema, spool, updating
from raq2sql.store.compaction import compact
from raq2sql.store.connections import Connection, StrPath, explained, literal

# For diff, which must still miss a label after the last snapshot that had it is gone. Text with a digit,
# or of some length, is rather a value than a label, and not even its hash is kept.
_REMEMBER_LABELS = r"""
    INSERT INTO pruned_labels
    WITH labels AS (
        SELECT DISTINCT layout_id, text_key FROM layout_phrases SEMI JOIN raq2sql_pruned USING (layout_id)
        WHERE length(text) <= 60 AND NOT regexp_matches(text, '\pN|@')
    ), removed AS (
        SELECT page, text_key, max(captured_at) AS captured_at
        FROM raq2sql_pruned SEMI JOIN snapshots USING (page) JOIN labels USING (layout_id) GROUP BY ALL
    ), oldest_left AS (
        SELECT page, arg_min(layout_id, captured_at) AS layout_id
        FROM snapshots SEMI JOIN raq2sql_pruned USING (page) GROUP BY page
    )
    FROM removed ANTI JOIN (FROM oldest_left JOIN layout_phrases USING (layout_id)) USING (page, text_key);
    DELETE FROM pruned_labels WHERE page NOT IN (SELECT page FROM snapshots)
"""


@dataclass(frozen=True)
class Pruned:
    snapshots: int
    bytes_before: int
    bytes_after: int


def prune(path: StrPath, chosen: str, names: Sequence[str] = ()) -> Pruned:
    """Remove the snapshots whose ids the query `chosen` gives. `names` are as in `Scope.pages`."""
    path = files.locate(path)
    with explained(f"can't prune {path}"), updating.updated(path, None, files.WAIT_SECONDS) as connection:
        spool.warn_of_damage(files.spool_of(path))
        size = path.stat().st_size
        count = 0 if _is_gone(connection, names) else _remove(connection, chosen)
        if schema.state(connection).has_remnants:
            failure = f"removed the snapshots, but their text is still in {path}"
            with explained(failure, "make room, and run prune again"):
                compact(connection, path)
        return Pruned(count, size, path.stat().st_size)


def _is_gone(connection: Connection, names: Sequence[str]) -> bool:
    """Whether a name such as /s?q=* was pruned before. It must not turn into a glob on the second run."""
    return any(
        connection.execute(
            f"FROM raq2sql_state WHERE md5({name}) IN pruned_names"
            f" AND {name} NOT IN (SELECT page FROM snapshots)"
        ).fetchall()
        for name in map(literal, names)
    )


def _remove(connection: Connection, chosen: str) -> int:
    connection.begin()
    connection.execute(f"CREATE TEMP TABLE raq2sql_pruned AS FROM snapshots WHERE snapshot_id IN ({chosen})")
    is_pruned = "snapshot_id IN (SELECT snapshot_id FROM raq2sql_pruned)"
    count = connections.value(connection, f"DELETE FROM snapshots WHERE {is_pruned}")
    if count:
        connection.execute(f"""
            {_REMEMBER_LABELS};
            DELETE FROM screenshot_parts WHERE {is_pruned};
            UPDATE raq2sql_state SET has_remnants = true, pruned_names = list_distinct(pruned_names || (
                SELECT coalesce(list(DISTINCT md5(page)), [])
                FROM raq2sql_pruned WHERE regexp_matches(page, '[*?[]')
            ));
            CREATE TEMP TABLE raq2sql_unused AS
            SELECT DISTINCT layout_id FROM layout_seen ANTI JOIN snapshots USING (digest)
        """)
        for table in schema.LAYOUT_TABLES:
            connection.execute(f"DELETE FROM {table} WHERE layout_id IN (FROM raq2sql_unused)")
    connection.commit()
    return count
