"""Snapshots as Parquet, one file for each table, and copying them without doubles.

A spool and an export are both made of such batches. The layouts of a batch are numbered upward from a
random base, so batches made apart can be read together.
"""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from raq2sql.errors import InputError
from raq2sql.storage import engine, schema
from raq2sql.storage.engine import Connection, literal

Batch = dict[str, Path]

STORED = {table: table for table in schema.TABLES}


def new_name() -> str:
    return f"v{schema.current_version()}-{engine.unique_name()}"


def check_version(name: str, folder: Path) -> None:
    schema.refuse_newer(int(name[1:].partition("-")[0]), folder)


def in_folder(folder: Path, name: str) -> Batch:
    return {table: folder / table / name for table in schema.TABLES}


def exported(folder: Path) -> list[Batch]:
    """The batches whose file of snapshots, which an export writes last, is there."""
    found = []
    for marker in sorted((folder / "snapshots").glob("v[0-9]*-*.parquet")):
        check_version(marker.name, folder)
        found.append(batch := in_folder(folder, marker.name))
        for file in batch.values():
            if not file.is_file():
                raise InputError(f"the export in {folder} is not whole: {file} is missing", "copy it again")
    return found


def require_exported(folder: Path) -> list[Batch]:
    if found := exported(folder):
        return found
    raise InputError(f"{folder} holds no finished export", "`raq2sql export FOLDER --db FILE` writes one")


def random_base() -> int:
    """Above any id in a store, with room to count on."""
    return 2**48 + (int.from_bytes(os.urandom(8)) >> 2)


def scan(batches: Sequence[Batch], table: str) -> str:
    files = ", ".join(literal(glob.escape(str(batch[table]))) for batch in batches)
    return f"read_parquet([{files}], hive_partitioning = false)"


def scans(batches: Sequence[Batch]) -> dict[str, str]:
    return {table: scan(batches, table) for table in schema.TABLES}


@dataclass
class Transfer:
    """What a target lacks of a source, with the layout ids that it will have there."""

    connection: Connection
    snapshot_count: int

    @classmethod
    def plan(
        cls, connection: Connection, source: dict[str, str], target: dict[str, str], base: int
    ) -> "Transfer":
        """Each side maps table names to SQL. New layouts are numbered from `base` + 1."""
        connection.execute(f"""
            CREATE OR REPLACE TEMP TABLE fresh AS
            SELECT DISTINCT ON (snapshot_id) *
            FROM {source["snapshots"]} ANTI JOIN {target["snapshots"]} AS known USING (snapshot_id);

            CREATE OR REPLACE TEMP TABLE moves AS
            WITH wanted AS (
                SELECT layout_id, digest, min(layout_id) OVER (PARTITION BY digest) AS first_id
                FROM {source["layouts"]} SEMI JOIN fresh USING (layout_id)
            ), known AS (
                SELECT digest, min(layout_id) AS known_id
                FROM {target["layouts"]} SEMI JOIN wanted USING (digest) GROUP BY digest
            )
            SELECT
                layout_id AS old_id,
                coalesce(known_id, {base} + dense_rank() OVER (PARTITION BY known_id ORDER BY first_id)) AS new_id,
                known_id IS NULL AND layout_id = first_id AS copied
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
        copied = f"SELECT old_id, new_id FROM moves SEMI JOIN {source['layouts']} ON layout_id = old_id WHERE copied"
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
            parts.append(
                f"SELECT * REPLACE ({new_id} AS layout_id) FROM {{0}} WHERE layout_id BETWEEN {low} AND {high}"
            )
        query = f"FROM ({' UNION ALL '.join(parts)}) WHERE layout_id > 0"
        return {table: query.format(source[table]) for table in schema.LAYOUT_TABLES}


def merge(connection: Connection, batches: Sequence[Batch]) -> int:
    """Add to the store in use the snapshots that it lacks, all or none, and count them."""
    if not batches:
        return 0
    connection.begin()
    transfer = Transfer.plan(
        connection,
        source=scans(batches),
        target=STORED,
        base=engine.value(connection, "SELECT coalesce(max(layout_id), 0) FROM layouts"),
    )

    def first_id(batch: Batch) -> int:
        return engine.value(connection, f"SELECT coalesce(min(layout_id), 0) FROM {scan([batch], 'layouts')}")

    for batch in sorted(batches, key=first_id):
        for table, rows in transfer.layout_rows(scans([batch])).items():
            connection.execute(f"INSERT INTO {table} BY NAME {rows}")
        images = transfer.screenshots(scan([batch], "screenshots"))
        connection.execute(
            f"INSERT INTO screenshots FROM ({images}) ANTI JOIN screenshots USING (snapshot_id)"
        )
    connection.execute(f"INSERT INTO snapshots BY NAME {transfer.snapshots()}")
    connection.commit()
    connection.execute("CHECKPOINT store")
    return transfer.snapshot_count
