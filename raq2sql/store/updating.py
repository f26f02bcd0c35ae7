"""Bringing a store up to date: its format, its rules, its views, and what waits in its spool.

The work is done in small steps, each a transaction, and the next is told from the store alone. So it goes on
after a kill, and two processes can take turns at it.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.model.progress import ProgressBar
from raq2sql.store import files, format1, rereading, schema, spool
from raq2sql.store.compaction import compact_if_worthwhile
from raq2sql.store.connections import Connection, explained
from raq2sql.store.schema import Macros
from raq2sql.store.versions import rules_version

_TURN_SECONDS = 4.0  # then others get the store for a moment, so that their wait does not run out
_BATCHES_A_STEP = 40


def is_current(connection: Connection, path: Path) -> bool:
    """Whether the store in use has been read whole under today's rules."""
    return (
        schema.stored_format(connection, path) == schema.FORMAT
        and schema.state(connection).rules == rules_version()
        and not schema.has_unread(connection)
    )


@contextmanager
def updated(path: Path, macros: Macros | None, wait: float) -> Iterator[Connection]:
    """Hold the store alone, once it is up to date."""
    with closing(ProgressBar()) as bar:
        steps = _Steps(path, macros, bar)
        while True:
            with files.open_to_write(path, wait) as connection:
                deadline = time.monotonic() + _TURN_SECONDS
                while steps.take_next(connection):
                    if time.monotonic() > deadline:
                        break
                else:
                    bar.close()
                    yield connection
                    return
            time.sleep(10 * files.POLL_SECONDS)


def update(path: Path, macros: Macros | None, wait: float, tidy: bool = True) -> None:
    """With `tidy`, the file is also made smaller if that pays."""
    hint = f"no snapshot is lost: new ones wait in {files.spool_of(path)}"
    with explained(f"can't write to {path}", hint), updated(path, macros, wait) as connection:
        if tidy:
            compact_if_worthwhile(connection, path)


class _Steps:
    def __init__(self, path: Path, macros: Macros | None, bar: ProgressBar) -> None:
        self._path = path
        self._macros = macros
        self._bar = bar
        self._has_reset = False
        self._batches_left: int | None = None

    def take_next(self, connection: Connection) -> bool:
        """False if nothing was left to do."""
        if schema.stored_format(connection, self._path) < schema.FORMAT:
            format1.upgrade_some(connection, self._bar)
        elif (state := schema.state(connection)).rules != rules_version():
            if self._has_reset:
                raise InputError(f"another version of raq2sql is using {self._path}", "use one at a time")
            schema.reset_derived_tables(connection)
            self._has_reset = True
        elif state.has_old_views(self._macros):
            schema.renew_views(connection, self._macros)
        elif schema.has_unread(connection):
            rereading.read_some(connection, self._bar)
        else:
            return self._merge_some(connection)
        return True

    def _merge_some(self, connection: Connection) -> bool:
        """No more than waited at first, since a capture may add batches for ever."""
        waiting = spool.waiting(self._path)
        if self._batches_left is None:
            self._batches_left = len(waiting)
        merged = waiting[: min(self._batches_left, _BATCHES_A_STEP)]
        spool.drain(connection, self._path, merged)
        self._batches_left -= len(merged)
        return bool(merged)
