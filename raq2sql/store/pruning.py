"""Removing snapshots, and giving their space back."""

from dataclasses import dataclass
from datetime import datetime

from raq2sql.model.errors import InputError
from raq2sql.model.scope import moment
from raq2sql.store import engine, files, packing, schema, spool
from raq2sql.store.compaction import compact
from raq2sql.store.engine import StrPath, explained, literal
from raq2sql.store.schema import Setup


@dataclass(frozen=True)
class Pruned:
    snapshots: int
    bytes_before: int
    bytes_after: int


def prune(
    path: StrPath, before: datetime | None = None, page: str | None = None, setup: Setup = tuple
) -> Pruned:
    """Remove the snapshots that are older than `before` and of `page`: a page, or else a glob."""
    conditions = []
    if before is not None:
        conditions.append(f"captured_at < TIMESTAMP {literal(moment(before))}")
    if page is not None:
        # An address can hold ? or [, and then must not take other pages with it.
        is_page = f"EXISTS (FROM snapshots WHERE page = {literal(page)})"
        conditions.append(f"if({is_page}, page = {literal(page)}, page GLOB {literal(page)})")
    if not conditions:
        raise InputError("prune needs a time or a page, to tell which snapshots to remove")

    path = files.locate(path)
    with explained(f"can't prune {path}"), files.open_to_write(path, setup, files.WAIT_SECONDS) as connection:
        spool.drain(connection, path)
        size = path.stat().st_size
        connection.begin()
        count = engine.value(connection, f"DELETE FROM snapshots WHERE {' AND '.join(conditions)}")
        connection.execute(
            "DELETE FROM screenshot_parts WHERE snapshot_id NOT IN (SELECT snapshot_id FROM snapshots)"
        )
        for name in (*schema.LAYOUT_TABLES, *schema.CACHE_TABLES):
            table = packing.PACKED.get(name, name)
            connection.execute(
                f"DELETE FROM {table} WHERE NOT EXISTS (FROM snapshots WHERE layout_id = {table}.layout_id)"
            )
        connection.commit()
        if count:
            with explained(f"removed {count} snapshots, but can't shrink {path}"):
                compact(connection, path)
        return Pruned(count, size, path.stat().st_size)
