"""The folder beside a store where snapshots wait until it is free.

A batch is a folder in it that gets its name once it is whole. Batches are removed only under the store's
write lock, so they stay for as long as a reader has the store open.
"""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from raq2sql.model.progress import log
from raq2sql.store import batches, schema, transfer
from raq2sql.store.batches import ParquetBatch
from raq2sql.store.connections import Connection
from raq2sql.store.files import spool_of, sync
from raq2sql.store.versions import rules_version

_ABANDONED_SECONDS = 24 * 3600
_ACTIVE_SECONDS = 10


def waiting(store: Path) -> list[ParquetBatch]:
    return batches_in(spool_of(store))


def batches_in(spool: Path) -> list[ParquetBatch]:
    """Those that can be read. A damaged one stays where it is."""
    return [each for each in _contents(spool) if isinstance(each, ParquetBatch)]


def warn_of_damage(spool: Path) -> None:
    for each in _contents(spool):
        if isinstance(each, str):
            log.warning("%s, so the snapshots in that folder are left out; restore or delete it", each)


def _contents(spool: Path) -> Iterator[ParquetBatch | str]:
    for folder, format in batches.named_in(spool):
        with suppress(FileNotFoundError):  # merged just now
            yield _checked(folder, format, rules_version(), _changed_at(folder))


def _changed_at(folder: Path) -> int:
    return max(each.stat().st_ctime_ns for each in (folder, *folder.iterdir()))


@lru_cache(4096)
def _checked(folder: Path, format: int, *cache_key: object) -> ParquetBatch | str:
    """The batch, or what is wrong with it. Damaged derived files are only dropped, to be made again."""
    import pyarrow
    from pyarrow import parquet

    batch = ParquetBatch.of(format, folder / "rules.txt", lambda table: folder / f"{table}.parquet")
    for table, file in reversed(batch.files.items()):  # the raw ones first
        try:
            with file.open("rb") as source:
                parquet.ParquetFile(source, page_checksum_verification=True).read()
        except (OSError, ValueError, pyarrow.ArrowException) as error:
            folder.stat()  # raises if the whole batch has gone
            if batch.is_current and table in schema.DERIVED_TABLES:
                return replace(batch, files={name: batch.files[name] for name in schema.RAW_TABLES})
            cause = str(error).partition("\n")[0]
            return f"{file} is damaged ({cause})"
    return batch


def is_active(store: Path) -> bool:
    """Whether a capture seems to be saving there still."""
    try:
        return time.time() - spool_of(store).stat().st_mtime < _ACTIVE_SECONDS
    except FileNotFoundError:
        return False


def mark_idle(store: Path) -> None:
    """Let the next reader merge at once."""
    with suppress(OSError):
        os.utime(spool_of(store), (time.time() - _ACTIVE_SECONDS,) * 2)


def save(store: Path, tables: dict[str, Any]) -> None:
    """Write Arrow tables as a batch."""
    from pyarrow import parquet

    whole = spool_of(store) / batches.new_name()
    draft = whole.with_suffix(".draft")
    try:
        with suppress(OSError):  # a merge may remove the empty spool just then
            draft.mkdir(parents=True)
        draft.mkdir(parents=True, exist_ok=True)
        # Whoever can't read the store can't read what waits for it.
        mode = store.stat().st_mode & 0o666
        draft.chmod(0o700 | mode | (mode & 0o044) >> 2)
        (draft / "rules.txt").write_text(rules_version())
        for table, rows in tables.items():
            with (draft / f"{table}.parquet").open("wb") as sink:
                parquet.write_table(
                    rows, sink, use_dictionary=False, write_statistics=False, write_page_checksum=True
                )
        for written in (*draft.iterdir(), draft):
            sync(written)
        draft.rename(whole)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    with suppress(FileNotFoundError):  # merged already
        sync(whole.parent)


def drain(connection: Connection, store: Path, merged: Sequence[ParquetBatch]) -> None:
    """Move batches into the store, which `connection` holds. A batch merged twice adds nothing."""
    transfer.merge(connection, merged, sort=True)
    for batch in merged:
        folder = batch.files["snapshots"].parent
        shutil.rmtree(folder.rename(folder.with_suffix(".merged")))
    with suppress(OSError):  # a capture is writing there
        for left in (*spool_of(store).glob("*.merged"), *spool_of(store).glob("*.draft")):
            if left.suffix == ".merged" or time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(left)
        spool_of(store).rmdir()
