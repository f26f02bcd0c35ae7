"""The folder beside a store where snapshots wait until it is free.

A batch is a folder in it that gets its name once it is whole. Batches are removed only under the store's
write lock, so they stay for as long as a reader has the store open.
"""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from raq2sql.store import batches, schema, transfer
from raq2sql.store.batches import Batch
from raq2sql.store.compaction import compact_if_worthwhile
from raq2sql.store.engine import Connection, explained
from raq2sql.store.files import POLL_SECONDS, open_to_write, sync
from raq2sql.store.schema import Setup

_ABANDONED_SECONDS = 24 * 3600
_ACTIVE_SECONDS = 10
_BATCHES_A_TURN = 40


def folder_of(store: Path) -> Path:
    return store.with_name(f"{store.name}.spool")


def _files(folder: Path) -> dict[str, Path]:
    return {table: folder / f"{table}.parquet" for table in schema.TABLES}


def waiting(store: Path) -> list[Batch]:
    return [Batch(version, _files(folder)) for folder, version in batches.named_in(folder_of(store))]


def is_active(store: Path) -> bool:
    """Whether a capture seems to be saving there still."""
    try:
        return time.time() - folder_of(store).stat().st_mtime < _ACTIVE_SECONDS
    except FileNotFoundError:
        return False


def mark_idle(store: Path) -> None:
    """Let the next reader merge at once."""
    with suppress(OSError):
        os.utime(folder_of(store), (time.time() - _ACTIVE_SECONDS,) * 2)


def save(store: Path, tables: dict[str, Any]) -> None:
    """Write Arrow tables as a batch."""
    from pyarrow import parquet

    whole = folder_of(store) / batches.new_name()
    draft = whole.with_suffix(".draft")
    try:
        with suppress(OSError):  # a merge may remove the empty spool just then
            draft.mkdir(parents=True)
        draft.mkdir(parents=True, exist_ok=True)
        # Whoever can't read the store can't read what waits for it.
        mode = store.stat().st_mode & 0o666
        draft.chmod(0o700 | mode | (mode & 0o044) >> 2)
        for table, file in _files(draft).items():
            with file.open("wb") as sink:
                parquet.write_table(tables[table], sink, use_dictionary=False, write_statistics=False)
            sync(file)
        sync(draft)
        draft.rename(whole)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    with suppress(FileNotFoundError):  # merged already
        sync(whole.parent)


def drain(connection: Connection, store: Path, most: int | None = None) -> None:
    """Move what waits into the store, which `connection` holds. A batch merged twice adds nothing."""
    merged = waiting(store)[:most]
    transfer.merge(connection, merged)
    for batch in merged:
        folder = batch.files["snapshots"].parent
        shutil.rmtree(folder.rename(folder.with_suffix(".draft")))
    with suppress(OSError):  # a capture is writing there
        for draft in folder_of(store).glob("*.draft"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(draft)
        folder_of(store).rmdir()


def merge(store: Path, setup: Setup, wait: float, is_last: bool = False) -> None:
    """Migrate the store and move into it what waits now, in turns short enough for readers to wait out."""
    with explained(f"can't write to {store}", f"no snapshot is lost: they wait in {folder_of(store)}"):
        for turn in range(0, max(1, len(waiting(store))), _BATCHES_A_TURN):
            if turn:
                time.sleep(5 * POLL_SECONDS)
            with open_to_write(store, setup, wait) as connection:
                drain(connection, store, _BATCHES_A_TURN)
                if is_last and not waiting(store):
                    compact_if_worthwhile(connection, store)
