"""The folder beside a store where snapshots wait until it is free.

A batch is a folder in it that gets its name once it is whole. Batches are removed only under the store's
write lock, so they stay for as long as a reader has the store open.
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from raq2sql.storage import batches, schema
from raq2sql.storage.batches import Batch
from raq2sql.storage.engine import Connection, explained
from raq2sql.storage.files import open_to_write, sync
from raq2sql.storage.schema import Setup

ABANDONED_SECONDS = 24 * 3600


def folder_of(store: Path) -> Path:
    return store.with_name(f"{store.name}.spool")


def _batch(folder: Path) -> Batch:
    return {table: folder / f"{table}.parquet" for table in schema.TABLES}


def _entries(store: Path, pattern: str) -> list[Path]:
    try:
        return [entry for entry in folder_of(store).iterdir() if entry.match(pattern)]
    except FileNotFoundError:
        return []


def waiting(store: Path) -> list[Batch]:
    found = _entries(store, "v[0-9]*-*[0-9a-f]")
    for folder in found:
        batches.check_version(folder.name, folder)
    return [_batch(folder) for folder in found]


def save(store: Path, tables: dict[str, Any]) -> None:
    """Write Arrow tables as a batch."""
    from pyarrow import parquet

    whole = folder_of(store) / batches.new_name()
    draft = whole.with_suffix(".draft")
    try:
        try:
            draft.mkdir(parents=True)
        except FileNotFoundError:  # a merge removed the empty spool just then
            draft.mkdir(parents=True)
        # Whoever can't read the store can't read what waits for it.
        mode = store.stat().st_mode & 0o666
        draft.chmod(0o700 | mode | (mode & 0o044) >> 2)
        for table, file in _batch(draft).items():
            with file.open("wb") as sink:
                parquet.write_table(tables[table], sink, use_dictionary=False, write_statistics=False)
            sync(file)
        sync(draft)
        draft.rename(whole)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    with suppress(FileNotFoundError):  # merged already
        sync(whole.parent)


def drain(connection: Connection, store: Path) -> None:
    """Move what waits into the store, which `connection` holds. A batch merged twice adds nothing."""
    merged = waiting(store)
    batches.merge(connection, merged)
    for batch in merged:
        folder = batch["snapshots"].parent
        shutil.rmtree(folder.rename(folder.with_suffix(".draft")))
    with suppress(OSError):  # a capture is writing there
        for draft in _entries(store, "*.draft"):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft)
        folder_of(store).rmdir()


def merge(store: Path, setup: Setup, wait: float) -> None:
    kept = f"no snapshot is lost: they wait in {folder_of(store)}"
    with explained(f"can't write to {store}", kept), open_to_write(store, setup, wait) as connection:
        drain(connection, store)
