"""Snapshots as Arrow tables, which load in bulk. This is where the store calls the reading rules."""

import gc
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from typing import Any

import pyarrow as pa

from raq2sql.model.seen import Seen
from raq2sql.model.snapshot import Columns, Snapshot
from raq2sql.reading import read
from raq2sql.store import connections, schema

TableRows = dict[str, pa.RecordBatch]  # by table

_PART_BYTES = 4000  # DuckDB keeps longer values apart from their rows


@cache
def arrow_schemas() -> dict[str, pa.Schema]:
    """With NOT NULL, so that rows which DuckDB would refuse fail on their own page, not in a merge."""
    with connections.connect() as connection:
        schema.create_tables(connection)
        found = {}
        for table in schema.TABLES:
            fields = connection.table(table).to_arrow_table().schema
            nullable = [row[2] == "YES" for row in connection.execute(f"DESCRIBE {table}").fetchall()]
            found[table] = pa.schema(map(pa.Field.with_nullable, fields, nullable))
        return found


def _repaired(value: Any) -> Any:
    """Without lone surrogates, which scripts and file names can hold and UTF-8 can't."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, dict):
        return {_repaired(key): _repaired(item) for key, item in value.items()}
    return [_repaired(item) for item in value] if isinstance(value, list) else value


def _record_batch(fields: pa.Schema, columns: Columns, **shared: object) -> pa.RecordBatch:
    count = len(next(iter(columns.values())))
    columns = columns | {name: [value] * count for name, value in shared.items()}
    try:
        rows = pa.RecordBatch.from_pydict(columns, fields)
    except UnicodeEncodeError:
        rows = pa.RecordBatch.from_pydict(_repaired(columns), fields)
    for field, column in zip(fields, rows.columns, strict=True):
        if column.null_count and not field.nullable:
            raise ValueError(f"{field.name} is null")
    return rows


def _parts(table: str, whole: bytes, **shared: object) -> pa.RecordBatch:
    parts = [whole[start : start + _PART_BYTES] for start in range(0, len(whole) or 1, _PART_BYTES)]
    return _record_batch(arrow_schemas()[table], {"part": [*range(len(parts))], "bytes": parts}, **shared)


def seen_rows(layout_id: int, digest: str, document: bytes) -> pa.RecordBatch:
    """The rows of `layout_seen` for what `Seen.to_json` gave."""
    compressed = pa.Codec("zstd", 6).compress(document, asbytes=True)
    return _parts("layout_seen", compressed, layout_id=layout_id, digest=digest)


def decompressed(stored: bytes) -> Seen:
    return Seen.from_json(pa.CompressedInputStream(pa.BufferReader(stored), "zstd").read())


def derived_rows(schemas: dict[str, pa.Schema], layout_id: int, digest: str, seen: Seen | bytes) -> TableRows:
    """Read a layout. If a rule fails, the only row is the outcome that says so."""
    # Reading makes many objects and frees few, so looking for garbage would take a fifth of its time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        tables = read(decompressed(seen) if isinstance(seen, bytes) else seen)
        rows = {
            table: _record_batch(schemas[table], columns, layout_id=layout_id)
            for table, columns in tables.items()
            if any(columns.values())
        }
        error = None
    except Exception as fault:  # one odd page must not end a batch, nor lock its owner out of a store
        rows, error = (
            {},
            f"the page was kept, but a fault in raq2sql keeps it from being read: {fault!r:.200}",
        )
    finally:
        if was_collecting:
            gc.enable()
    outcome = _record_batch(
        schemas["layout_outcomes"], {"error": [error]}, layout_id=layout_id, digest=digest
    )
    return rows | {"layout_outcomes": outcome}


def arrow_tables(parts: list[TableRows]) -> dict[str, pa.Table]:
    return {
        table: pa.Table.from_batches([rows[table] for rows in parts if table in rows], fields)
        for table, fields in arrow_schemas().items()
    }


class BatchBuilder:
    """Gathers snapshots, with each layout once, numbered from `base` + 1.

    The layouts whose digests are `already_read` are kept but not read again.
    """

    def __init__(self, base: int, already_read: Mapping[str, str | None] | None = None) -> None:
        self._base = base
        self._already_read = already_read or {}
        self._parts: list[TableRows] = []
        self._layout_ids: dict[str, int] = {}
        self._errors: dict[str, str | None] = {}
        self.snapshot_count = 0
        self.size = 0

    def add(self, snapshot: Snapshot) -> str | None:
        """Gives the reason why the page was not captured or not read, if there is one."""
        fields = {**vars(snapshot), "layout_id": None, "digest": None}
        if snapshot.seen is not None:
            digest = fields["digest"] = self._add_layout(snapshot.seen)
            fields["error"] = self._errors[digest]
            fields["layout_id"] = None if fields["error"] else self._layout_ids[digest]
        columns = arrow_schemas()["snapshots"]
        rows = {"snapshots": _record_batch(columns, {name: [fields[name]] for name in columns.names})}
        if (image := snapshot.screenshot) is not None:
            rows["screenshot_parts"] = _parts("screenshot_parts", image, snapshot_id=snapshot.snapshot_id)
        self._keep(rows)
        self.snapshot_count += 1
        error: str | None = fields["error"]
        return error

    def tables(self) -> dict[str, pa.Table]:
        return arrow_tables(self._parts)

    def _add_layout(self, seen: Seen) -> str:
        document = seen.to_json()
        digest = blake2b(document, digest_size=16).hexdigest()
        if digest not in self._layout_ids:
            layout_id = self._base + len(self._layout_ids) + 1
            rows = {"layout_seen": seen_rows(layout_id, digest, document)}
            if digest in self._already_read:
                error = self._already_read[digest]
            else:
                rows |= derived_rows(arrow_schemas(), layout_id, digest, seen)
                error = rows["layout_outcomes"]["error"][0].as_py()
            self._keep(rows)
            self._layout_ids[digest], self._errors[digest] = layout_id, error
        return digest

    def _keep(self, rows: TableRows) -> None:
        self._parts.append(rows)
        self.size += sum(each.get_total_buffer_size() for each in rows.values())
