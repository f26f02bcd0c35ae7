"""Saving snapshots as a capture makes them."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import batches, files, spool, updating
from raq2sql.store.connections import StrPath, explained
from raq2sql.store.files import BusyError
from raq2sql.store.schema import Macros

if TYPE_CHECKING:
    from raq2sql.store.building import BatchBuilder

SAVE_SECONDS = 2.0
SAVE_BYTES = 32 * 2**20
# A merge compresses the store's last rows again, so it is done far less often than a save.
MERGE_SECONDS = 60.0
MERGE_BYTES = 128 * 2**20
CLOSING_WAIT_SECONDS = 3.0

# A page that has not changed since its latest snapshot need not be read again.
_LATEST_OUTCOMES = """
    SELECT digest, error FROM layout_outcomes
    WHERE digest IN (SELECT arg_max(digest, captured_at) FROM snapshots GROUP BY page)
"""


class Writer:
    """Adds snapshots to a store, which it makes if there is none. Use it in a `with` block.

    After the block, `spooled` tells whether the store was busy, so that snapshots still wait beside it.
    `opened` sees those too, but other DuckDB clients don't until the next merge.
    """

    def __init__(self, path: StrPath, macros: Macros | None = None) -> None:
        self.path = files.locate(path)
        self.spooled = False
        self._macros = macros
        self._already_read: dict[str, str | None] = {}
        self._has_saved = False
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._failure: Exception | None = None
        self._unmerged_bytes = 0
        self._saver = threading.Thread(target=self._keep_saving, name="raq2sql-saver", daemon=True)

    def __enter__(self) -> Self:
        files.create_if_missing(self.path, self._macros)
        with suppress(BusyError):
            files.require_store(self.path, wait=0)  # what is no store is refused as that
        if not files.is_writable(self.path):
            raise InputError(f"can't write to {self.path}: it or its folder is read-only")
        # Here, and not in the saver's thread, Ctrl-C can stop the reading of old pages under new rules.
        with (
            explained(f"can't write to {self.path}"),
            suppress(BusyError),
            updating.updated(self.path, self._macros, wait=0) as connection,
        ):
            self._already_read = dict(connection.execute(_LATEST_OUTCOMES).fetchall())
        self._unsaved = self._new_batch()
        self._saver.start()
        return self

    def add(self, snapshot: Snapshot) -> str | None:
        """The snapshot is on the disk within a few seconds, whatever the caller does next.

        Gives the reason why the page was not captured or not read, if there is one.
        """
        with self._lock:
            error = self._unsaved.add(snapshot)
        if self._failure:
            raise self._failure
        if self._unsaved.size > SAVE_BYTES:
            self._save()
        if self._unmerged_bytes > 2 * MERGE_BYTES:  # snapshots come faster than they are merged
            self._merge(wait=0)
        return error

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
                spool.save(self.path, self._unsaved.tables())
                self._unmerged_bytes += self._unsaved.size
                self._unsaved = self._new_batch()
                self.spooled = self._has_saved = True

    def _merge(self, wait: float) -> None:
        self._unmerged_bytes = 0
        with suppress(BusyError):
            updating.update(self.path, self._macros, wait, tidy=self._closing.is_set())
        self.spooled = bool(spool.waiting(self.path))

    def _new_batch(self) -> "BatchBuilder":
        from raq2sql.store.building import (
            BatchBuilder,  # pyarrow is slow to import, and queries don't need it
        )

        return BatchBuilder(batches.random_base(), self._already_read)
