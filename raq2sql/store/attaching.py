"""Reading stores through one DuckDB that stays in memory, since starting one takes longer than most queries.

A file is attached only while it is being read, so no lock and no cached block outlasts a call.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from raq2sql.store import connections
from raq2sql.store.connections import Connection, literal

_readers: Counter[tuple[Connection, Path]] = Counter()
_lock = threading.RLock()  # the garbage collector may end a reader in the thread that holds it


@cache
def _engine(process: int, memory: str | None) -> Connection:
    """A forked process needs its own, as it has none of its parent's threads."""
    return connections.connect()


def _key(path: Path) -> tuple[Connection, Path]:
    return _engine(os.getpid(), os.environ.get("RAQ2SQL_MEMORY")), path


def is_attached(path: Path) -> bool:
    with _lock:
        return any(its == path for _, its in _readers)


def can_attach(path: Path) -> bool:
    """Not if something else in this process has the file open, since detaching would drop its lock."""
    if is_attached(path):
        return True
    if not os.path.isdir("/dev/fd"):
        return False
    ours = path.stat()
    for descriptor in os.listdir("/dev/fd"):
        with suppress(OSError):
            if os.path.samestat(ours, os.fstat(int(descriptor))):
                return False
    return True


@contextmanager
def attached(path: Path) -> Iterator[Connection]:
    """A session that has the file in use, read-only."""
    key, name = _key(path), f"store_{blake2b(os.fsencode(path), digest_size=6).hexdigest()}"
    with _lock:
        session = key[0].cursor()
        if not _readers[key]:
            session.execute(f"ATTACH {literal(path)} AS {name} (TYPE duckdb, READ_ONLY)")
        _readers[key] += 1
    try:
        yield session.execute(f"SET enable_progress_bar = false; USE {name}")
    finally:
        session.close()
        with _lock:
            _readers[key] -= 1
            if not _readers[key]:
                del _readers[key]
                with key[0].cursor() as last:
                    last.execute(f"DETACH {name}")
