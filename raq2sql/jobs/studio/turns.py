"""Requests take turns at the snapshots, and a store is open only during a turn."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from raq2sql.engine.targets import Target
from raq2sql.model.errors import Error
from raq2sql.store import Database

_POLL_SECONDS = 0.05


class Superseded(Error):
    def __init__(self) -> None:
        super().__init__("the query has changed since this was asked")


class Turns:
    """A half-typed query can take minutes, so work on one query gives way to work on the next."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._lock = Lock()
        self._newest = object()  # stands for the query that is wanted now
        self._yielding: tuple[object, Database] | None = None

    @contextmanager
    def take(self, supersedes: bool = False, gives_way: bool = False) -> Iterator[Database]:
        if supersedes:
            self._newest = object()
        wanted = self._newest
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            if (running := self._yielding) and running[0] is not self._newest:
                running[1].interrupt()
        try:
            if gives_way and wanted is not self._newest:
                raise Superseded
            with self._target.open() as database:
                self._yielding = (wanted, database) if gives_way else None
                yield database
        except Error:
            if gives_way and wanted is not self._newest:
                raise Superseded from None
            raise
        finally:
            self._yielding = None
            self._lock.release()
