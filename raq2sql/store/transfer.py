"""Copying snapshots between stores and batches, without doubles.

Layouts get new ids on the way, which rise in the order that their rows are written. So each block of rows
covers a narrow range of ids, and a query about a few pages skips the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from raq2sql.store import engine, packing, schema
from raq2sql.store.batches import Batch, scan, scans, upgraded
from raq2sql.store.engine import Connection

STORED = {table: table for table in schema.TABLES}


@dataclass
class Transfer:
    """What a target lacks of a source, with the layout ids that it will have there."""

    connection: Connection
    snapshot_count: int

    @classmethod
    def plan(
        cls, connection: Connection, source: dict[str, str], target: dict[str, str], base: int, order: str
    ) -> "Transfer":
        """Each side maps table names to SQL. New layouts are numbered from `base` + 1, by `order`."""
        connection.execute(f"""
            CREATE OR REPLACE TEMP TABLE fresh AS
            SELECT DISTINCT ON (snapshot_id) *
            FROM {source["snapshots"]} ANTI JOIN {target["snapshots"]} AS known USING (snapshot_id);

            CREATE OR REPLACE TEMP TABLE moves AS
            WITH wanted AS (
                SELECT layout_id, digest, place, min(place) OVER (PARTITION BY digest) AS first_place
                FROM (SELECT layout_id, digest, [{order}] AS place FROM {source["layouts"]})
                SEMI JOIN fresh USING (layout_id)
            ), known AS (
                SELECT digest, min(layout_id) AS known_id
                FROM {target["layouts"]} SEMI JOIN wanted USING (digest) GROUP BY digest
            )
            SELECT
                layout_id AS old_id,
                coalesce(known_id, {base} + dense_rank() OVER (PARTITION BY known_id ORDER BY first_place))
                    AS new_id,
                known_id IS NULL AND place = first_place AS copied
            FROM wanted LEFT JOIN known USING (digest)
        """)
        return cls(connection, engine.value(connection, "SELECT count(*) FROM fresh"))

    def snapshots(self) -> str:
        return """
            SELECT fresh.* REPLACE (new_id AS layout_id) FROM fresh LEFT JOIN moves ON layout_id = old_id
            ORDER BY captured_at, snapshot_id
        """

    def screenshots(self, source: str) -> str:
        return f"SELECT * FROM {source} SEMI JOIN fresh USING (snapshot_id)"

    def layout_rows(self, source: dict[str, str]) -> dict[str, str]:
        """For each table of layouts, a query of the rows to copy from `source`.

        It finds each new id in a list. A join would lose the order of the rows, by which scans skip,
        and sorting them again would take many times as long.
        """
        present = f"moves SEMI JOIN {source['layouts']} ON layout_id = old_id"
        copied = f"SELECT old_id, new_id FROM {present} WHERE copied"
        moves: dict[int, int] = dict(self.connection.execute(copied).fetchall())
        spans: list[list[int]] = []  # the store's ids lie close together, and so do those of each batch
        for old in sorted(moves):
            if spans and old - spans[-1][1] < 2**20:
                spans[-1][1] = old
            else:
                spans.append([old, old])
        parts = []
        for low, high in spans or [[1, 0]]:
            ids = ",".join(str(moves.get(old, 0)) for old in range(low, high + 1))
            new_id = f"('[{ids}]'::BIGINT[])[layout_id - {low - 1}]"
            in_span = f"layout_id BETWEEN {low} AND {high}"
            parts.append(f"SELECT * REPLACE ({new_id} AS layout_id) FROM {{0}} WHERE {in_span}")
        query = f"FROM ({' UNION ALL '.join(parts)}) WHERE layout_id > 0"
        return {table: query.format(source[table]) for table in schema.LAYOUT_TABLES}


def merge(connection: Connection, batches: Sequence[Batch]) -> int:
    """Add to the store in use the snapshots that it lacks, all or none, and count them."""
    if not batches:
        return 0
    with TemporaryDirectory(prefix="raq2sql-") as scratch:
        batches = [upgraded(batch, Path(scratch)) for batch in batches]
        connection.begin()
        last_id = engine.value(connection, "SELECT coalesce(max(layout_id), 0) FROM layouts")
        transfer = Transfer.plan(connection, scans(batches), STORED, last_id, order="file_index, layout_id")
        batches = batches if transfer.snapshot_count else []
        queries = [transfer.layout_rows(scans([batch])) for batch in batches]
        for table in schema.LAYOUT_TABLES:
            packing.insert(connection, table, [each[table] for each in queries])
        for batch in batches:
            images = transfer.screenshots(scan([batch], "screenshot_parts"))
            connection.execute(
                f"INSERT INTO screenshot_parts FROM ({images}) ANTI JOIN screenshot_parts USING (snapshot_id)"
            )
        connection.execute(f"INSERT INTO snapshots BY NAME {transfer.snapshots()}")
        connection.commit()
    connection.execute("CHECKPOINT")
    return transfer.snapshot_count
