"""Saving snapshots as a capture makes them."""

import os
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import batches, files, spool
from raq2sql.store.engine import StrPath, explained
from raq2sql.store.files import BusyError
from raq2sql.store.schema import Setup

if TYPE_CHECKING:
    from raq2sql.store.tables import Tables

SAVE_SECONDS = 2.0
SAVE_BYTES = 32 * 2**20
# A merge compresses the store's last rows again, so it is done far less often than a save.
MERGE_SECONDS = 60.0
MERGE_BYTES = 128 * 2**20
CLOSING_WAIT_SECONDS = 3.0


class Writer:
    """Adds snapshots to a store, which it makes if there is none. Use it in a `with` block.

    After the block, `spooled` tells whether the store was busy, so that snapshots still wait beside it.
    `reading` sees those too, but other DuckDB clients don't until the next merge.
    """

    def __init__(self, path: StrPath, setup: Setup = tuple) -> None:
        self.path = files.locate(path)
        self.spooled = False
        self._setup = setup
        self._has_saved = False
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._failure: Exception | None = None
        self._unmerged_bytes = 0
        self._saver = threading.Thread(target=self._keep_saving, name="raq2sql-saver", daemon=True)

    def __enter__(self) -> Self:
        files.create_if_missing(self.path, self._setup)
        with suppress(BusyError):
            files.open_to_read(self.path, wait=0)[0].close()
        for needed in (self.path, self.path.parent):
            if not os.access(needed, os.W_OK):
                raise InputError(f"can't write to {needed}: it is read-only")
        self._unsaved = _empty_tables()
        self._saver.start()
        return self

    def add(self, snapshot: Snapshot) -> None:
        """The snapshot is on the disk within a few seconds, whatever the caller does next."""
        with self._lock:
            self._unsaved.add(snapshot)
        if self._failure:
            raise self._failure
        if self._unsaved.size > SAVE_BYTES:
            self._save()
        if self._unmerged_bytes > 2 * MERGE_BYTES:  # snapshots come faster than they are merged
            self._merge(wait=0)

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._saver.join()
        self._save()
        if self._has_saved or spool.waiting(self.path):
            self._merge(CLOSING_WAIT_SECONDS)
            spool.mark_idle(self.path)

    def _keep_saving(self) -> None:
        merged_at = time.monotonic()
        try:
            while not self._closing.wait(SAVE_SECONDS):
                self._save()
                due = time.monotonic() - merged_at > MERGE_SECONDS or self._unmerged_bytes > MERGE_BYTES
                if self.spooled and due:
                    self._merge(wait=0)
                    merged_at = time.monotonic()
        except Exception as failure:
            self._failure = failure

    def _save(self) -> None:
        with self._lock, explained(f"can't save snapshots beside {self.path}"):
            if self._unsaved.snapshot_count:
                spool.save(self.path, self._unsaved.arrow())
                self._unmerged_bytes += self._unsaved.size
                self._unsaved = _empty_tables()
                self.spooled = self._has_saved = True

    def _merge(self, wait: float) -> None:
        self._unmerged_bytes = 0
        with suppress(BusyError):
            spool.merge(self.path, self._setup, wait, is_last=self._closing.is_set())
        self.spooled = bool(spool.waiting(self.path))


def _empty_tables() -> "Tables":
    from raq2sql.store.tables import Tables  # pyarrow is slow to import, and queries don't need it

    return Tables(batches.random_base())
