"""Snapshots as Arrow tables, which load in bulk."""

from functools import cache
from typing import Any

import pyarrow as pa

from raq2sql.model.snapshot import Columns, Snapshot
from raq2sql.store import engine, schema

_PART_BYTES = 4000  # DuckDB keeps longer values apart from their rows


@cache
def _arrow_schemas() -> dict[str, pa.Schema]:
    with engine.connect() as connection:
        schema.apply_steps(connection, 0, schema.current_version())
        return {table: connection.table(table).to_arrow_table().schema for table in schema.TABLES}


def _repaired(value: Any) -> Any:
    """Without lone surrogates, which scripts and file names can hold and UTF-8 can't."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, dict):
        return {_repaired(key): _repaired(item) for key, item in value.items()}
    return [_repaired(item) for item in value] if isinstance(value, list) else value


def _record_batch(table: str, columns: Columns) -> pa.RecordBatch:
    try:
        return pa.RecordBatch.from_pydict(columns, _arrow_schemas()[table])
    except UnicodeEncodeError:
        return pa.RecordBatch.from_pydict(_repaired(columns), _arrow_schemas()[table])


def _parts(snapshot_id: str, image: bytes) -> Columns:
    parts = [image[start : start + _PART_BYTES] for start in range(0, len(image) or 1, _PART_BYTES)]
    return {"snapshot_id": [snapshot_id] * len(parts), "part": list(range(len(parts))), "bytes": parts}


class Tables:
    """Gathers snapshots, with each layout once, numbered from `base` + 1."""

    def __init__(self, base: int) -> None:
        self._base = base
        self._layout_ids: dict[str, int] = {}
        self._parts: dict[str, list[pa.RecordBatch]] = {table: [] for table in _arrow_schemas()}
        self.snapshot_count = 0
        self.size = 0

    def add(self, snapshot: Snapshot) -> None:
        rows: dict[str, Columns] = {}
        layout, layout_id = snapshot.layout, None
        if layout:
            layout_id = self._layout_ids.get(layout.digest)
        if layout and layout_id is None:
            layout_id = self._base + len(self._layout_ids) + 1
            rows["layouts"] = {"layout_id": [layout_id], "digest": [layout.digest], "text": [layout.text]}
            for table in ("elements", "runs", "readings"):
                columns = getattr(layout, table)
                if count := len(columns.get("box_id", ())):
                    rows[table] = {**columns, "layout_id": [layout_id] * count}
        if snapshot.screenshot is not None:
            rows["screenshot_parts"] = _parts(snapshot.snapshot_id, snapshot.screenshot)
        fields = {**vars(snapshot), "layout_id": layout_id}
        rows["snapshots"] = {name: [fields[name]] for name in _arrow_schemas()["snapshots"].names}

        # Convert everything before keeping anything, so that a failure leaves no part of a snapshot.
        converted = {table: _record_batch(table, columns) for table, columns in rows.items()}
        for table, part in converted.items():
            self._parts[table].append(part)
            self.size += part.get_total_buffer_size()
        if layout and layout_id:
            self._layout_ids[layout.digest] = layout_id
        self.snapshot_count += 1

    def arrow(self) -> dict[str, pa.Table]:
        return {
            table: pa.Table.from_batches(parts, _arrow_schemas()[table])
            for table, parts in self._parts.items()
        }
