"""Reading stores through one DuckDB that stays in memory, since starting one takes longer than most queries.

A file is attached only while it is being read, so no lock and no cached block outlasts a call.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

from raq2sql.store import connections
from raq2sql.store.connections import Connection, literal

_engines: dict[tuple[int, str | None], Connection] = {}
_readers: Counter[tuple[Connection, Path]] = Counter()
_lock = threading.RLock()  # the garbage collector may end a reader in the thread that holds it


def _key(path: Path) -> tuple[Connection, Path]:
    """A forked process needs a DuckDB of its own, as it has none of its parent's threads."""
    setting = os.getpid(), os.environ.get("RAQ2SQL_MEMORY")
    if setting not in _engines:
        _engines[setting] = connections.connect()
    return _engines[setting], path


def _close_if_idle() -> None:
    """A forked process would crash as it ends, when it closes the DuckDB that it inherited."""
    with _lock:
        while _engines and not _readers:
            _engines.popitem()[1].close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_if_idle)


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
    name = f"store_{blake2b(os.fsencode(path), digest_size=6).hexdigest()}"
    with _lock:
        key = _key(path)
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
