"""Copying snapshots between stores and batches, without doubles.

Layouts get new ids on the way, which rise in the order that their rows are written. So each block of rows
covers a narrow range of ids, and a query about a few pages skips the rest.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from raq2sql.store import connections, format1, schema
from raq2sql.store.batches import ParquetBatch, scan
from raq2sql.store.connections import Connection

STORED = {table: table for table in schema.TABLES}


def scans(batches: Sequence[ParquetBatch]) -> dict[str, str]:
    return {table: scan(batches, table) for table in schema.TABLES}


class Transfer:
    """What a target lacks of a source, with the layout ids that it will have there.

    Each side maps table names to SQL. New layouts are numbered from `base` + 1, by `order`.
    """

    def __init__(
        self, connection: Connection, source: dict[str, str], target: dict[str, str], base: int, order: str
    ) -> None:
        self._connection = connection
        connection.execute(f"""
            CREATE OR REPLACE TEMP TABLE raq2sql_fresh AS
            SELECT DISTINCT ON (snapshot_id) *
            FROM {source["snapshots"]} ANTI JOIN {target["snapshots"]} AS known USING (snapshot_id);

            CREATE OR REPLACE TEMP TABLE raq2sql_moves AS
            WITH wanted AS (
                -- Of several copies of a layout, the first that has been read is taken.
                SELECT DISTINCT ON (digest) layout_id, digest, place
                FROM (SELECT layout_id, digest, part, [{order}] AS place FROM {source["layout_seen"]})
                SEMI JOIN raq2sql_fresh USING (digest) WHERE part = 0
                ORDER BY layout_id NOT IN (SELECT layout_id FROM {source["layout_outcomes"]}), place
            ), known AS (
                SELECT digest, min(layout_id) AS known_id
                FROM {target["layout_seen"]} SEMI JOIN wanted USING (digest) WHERE part = 0 GROUP BY digest
            )
            SELECT
                layout_id AS old_id, digest, known_id IS NULL AS copied,
                coalesce(known_id, {base} + row_number() OVER (PARTITION BY known_id ORDER BY place))
                    AS new_id
            FROM wanted LEFT JOIN known USING (digest)
        """)
        self.snapshot_count = connections.value(connection, "SELECT count(*) FROM raq2sql_fresh")
        self.pruned_labels = f"FROM {source['pruned_labels']} EXCEPT FROM {target['pruned_labels']}"

    def snapshots(self, outcomes: str) -> str:
        """`outcomes` are those of the target, once it has the new layouts."""
        return f"{schema.with_outcomes('raq2sql_fresh', outcomes)} ORDER BY captured_at, snapshot_id"

    def screenshots(self, source: str) -> str:
        return f"SELECT * FROM {source} SEMI JOIN raq2sql_fresh USING (snapshot_id)"

    def layout_rows(self, source: dict[str, str]) -> dict[str, str]:
        """For each table of layouts, a query of the rows to copy from `source`.

        It finds each new id in a list. A join would lose the order of the rows, by which scans skip,
        and sorting them again would take many times as long.
        """
        present = f"raq2sql_moves SEMI JOIN {source['layout_seen']} ON layout_id = old_id"
        copied = f"SELECT old_id, new_id FROM {present} WHERE copied"
        moves: dict[int, int] = dict(self._connection.execute(copied).fetchall())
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


def merge(connection: Connection, batches: Sequence[ParquetBatch], sort: bool = False) -> int:
    """Add to the store in use the snapshots that it lacks, all or none, and count them.

    Those that other rules read come as unread. A spool's rows need `sort`; an export's are in order.
    """
    if not batches:
        return 0
    with TemporaryDirectory(prefix="raq2sql-") as scratch:
        batches = format1.upgraded(batches, Path(scratch))
        connection.begin()
        last_id = connections.value(connection, "SELECT coalesce(max(layout_id), 0) FROM layout_seen")
        transfer = Transfer(connection, scans(batches), STORED, last_id, order="file_index, layout_id")
        batches = batches if transfer.snapshot_count else []
        copies = [(batch, transfer.layout_rows(scans([batch]))) for batch in batches]
        for table in schema.LAYOUT_TABLES:
            parts = [rows[table] for batch, rows in copies if table in batch.files]
            for rows in [schema.in_order(table, " UNION ALL ".join(parts))] if sort and parts else parts:
                connection.execute(f"INSERT INTO {table} BY NAME {rows}")
        for batch in batches:
            images = transfer.screenshots(scan([batch], "screenshot_parts"))
            connection.execute(
                f"INSERT INTO screenshot_parts FROM ({images}) ANTI JOIN screenshot_parts USING (snapshot_id)"
            )
        connection.execute(f"INSERT INTO pruned_labels {transfer.pruned_labels}")
        connection.execute(f"INSERT INTO snapshots BY NAME {transfer.snapshots('layout_outcomes')}")
        connection.commit()
    connection.execute("CHECKPOINT")
    return transfer.snapshot_count
