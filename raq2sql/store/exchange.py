"""A store as a folder of Parquet: FOLDER/TABLE/BATCH.parquet, one batch for each export."""

import os
import shutil
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.store import batches, engine, files, schema, spool
from raq2sql.store.compaction import compact_if_worthwhile
from raq2sql.store.database import Database
from raq2sql.store.engine import Connection, StrPath, explained, interruptible, literal
from raq2sql.store.reader import reading
from raq2sql.store.schema import Setup
from raq2sql.store.transfer import STORED, Transfer, merge

# Rows in a row group, for the tables whose rows are large.
_ROW_GROUPS = {"layouts": 2048, "screenshot_parts": 8192}


def export(path: StrPath, folder: StrPath, setup: Setup = tuple) -> int:
    """Add to a folder the store's snapshots that it lacks, all or none, and count them."""
    from filelock import FileLock

    path, folder = files.locate(path), files.locate(folder)
    files.require(path)
    if os.path.isfile(folder):
        raise InputError(f"{folder} is a file, but an export is a folder")
    with reading(path, setup) as database, explained(f"can't export to {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        # Spark passes over names that start with _.
        with FileLock(folder / "_lock"), database.scratch() as session:
            draft = folder / "_draft" / engine.unique_name()
            shutil.rmtree(draft.parent, ignore_errors=True)  # of an export that was killed
            draft.mkdir(parents=True)
            try:
                return _write_batch(session, folder, draft)
            finally:
                shutil.rmtree(draft.parent, ignore_errors=True)


def _write_batch(session: Connection, folder: Path, draft: Path) -> int:
    known = batches.exported(folder)
    transfer = Transfer.plan(
        session,
        source=STORED,
        target={t: batches.scan(known, t) if known else f"(FROM {t} LIMIT 0)" for t in schema.TABLES},
        base=batches.random_base(),
        order="layout_id",
    )
    if known and not transfer.snapshot_count:
        return 0
    queries = transfer.layout_rows(STORED)
    queries |= {
        "screenshot_parts": transfer.screenshots("screenshot_parts"),
        "snapshots": transfer.snapshots(),
    }
    for table, query in queries.items():
        _copy(session, table, query, draft / table)
        files.sync(draft / table)
    for table, file in batches.export_files(folder, f"{batches.new_name()}.parquet").items():
        file.parent.mkdir(exist_ok=True)
        (draft / table).rename(file)
        files.sync(file.parent)
    return transfer.snapshot_count


def _copy(session: Connection, table: str, query: str, file: Path) -> None:
    options = f"FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {_ROW_GROUPS.get(table, 122880)}"
    interruptible(session, lambda: session.execute(f"COPY ({query}) TO {literal(file)} ({options})"))


def write_parquet(database: Database, folder: Path, queries: dict[str, str]) -> None:
    """Fill a scratch folder like an export, with a query's rows for each of some tables."""
    name = f"{batches.new_name()}.parquet"
    with explained(f"can't write to {folder}"), database.scratch() as session:
        for table, query in queries.items():
            (folder / table).mkdir()
            _copy(session, table, query, folder / table / name)


def import_(path: StrPath, folder: StrPath, setup: Setup = tuple) -> int:
    """Add to a store, made if there is none, the folder's snapshots that it lacks, and count them."""
    path, folder = files.locate(path), files.locate(folder)
    with explained(f"can't import {folder} into {path}"):
        with engine.connect() as connection:
            exported = batches.require_exported(connection, folder)
        files.create_if_missing(path, setup)
        with files.open_to_write(path, setup, files.WAIT_SECONDS) as connection:
            spool.drain(connection, path)
            count = interruptible(connection, lambda: merge(connection, exported))
            compact_if_worthwhile(connection, path)
            return count
