"""Making, opening and locking a store's file.

Nothing here opens that file but DuckDB: closing any descriptor of a file drops the process's lock on it.
"""

import glob
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.model.progress import log
from raq2sql.store import attaching, connections, schema
from raq2sql.store.connections import Connection, StrPath, explained, literal

WAIT_SECONDS = 30.0
POLL_SECONDS = 0.02
BLOCK_SIZE = 65536
OLDEST_CLIENT = "v1.3.0"  # a file for older ones would be a fifth larger

_opening = threading.Lock()


class BusyError(InputError):
    """Another connection holds the store's lock."""


def locate(path: StrPath) -> Path:
    """One name for each store, so that every link to it finds the same spool."""
    return Path(os.path.realpath(local_path(path)))


def spool_of(store: Path) -> Path:
    return store.with_name(f"{store.name}.spool")


def is_writable(store: Path) -> bool:
    return os.access(store, os.W_OK) and os.access(store.parent, os.W_OK)


def require(path: Path) -> None:
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder, not a store", "name a file, such as pages.duckdb")
    if not os.path.isfile(path):
        raise InputError(f"there is no store at {path}", "`raq2sql capture PAGE --db FILE` makes one")
    if not os.path.getsize(path):
        raise InputError(f"{path} is an empty file, not a store", "remove it, and a capture will make one")


def sync(path: Path) -> None:
    """Put a file, or the names in a folder, on the disk."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A name under which to build a store, so that `path` is never half made."""
    draft = path.with_name(f".{path.name}.{connections.unique_name()}.draft")
    try:
        yield draft
    finally:
        for leftover in (draft, Path(f"{draft}.wal")):
            with suppress(OSError):
                leftover.unlink()


def _remove_drafts(path: Path) -> None:
    """Those of a process that was killed. Whoever holds the store knows that no other can still need one."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 20}.draft*"):
        with suppress(OSError):
            draft.unlink()


def attach(connection: Connection, path: Path, name: str, option: str) -> None:
    connection.execute(f"ATTACH {literal(path)} AS {name} (TYPE duckdb, {option})")


def attach_new(connection: Connection, path: Path, name: str, version: str = OLDEST_CLIENT) -> None:
    attach(connection, path, name, f"BLOCK_SIZE {BLOCK_SIZE}, STORAGE_VERSION {literal(version)}")


def _set_spool_aside(path: Path) -> None:
    """It holds snapshots of a store that was deleted or moved, which are not the new store's."""
    aside = path.with_name(f"{path.name}.spool-{connections.unique_name()[:8]}")
    with suppress(FileNotFoundError):
        if any(spool_of(path).glob("*/snapshots.parquet")):
            spool_of(path).rename(aside)
            log.warning(
                "snapshots that waited for an earlier %s are now in %s: import or delete it", path, aside
            )


def create_if_missing(path: Path, macros: schema.Macros | None) -> None:
    if os.path.exists(path):
        return
    with explained(f"can't create {path}"), draft_of(path) as draft:
        path.parent.mkdir(parents=True, exist_ok=True)
        with connections.connect() as connection:
            attach_new(connection, draft, "store")
            schema.create_tables(connection.execute("USE store"))
            schema.renew_views(connection, macros)
            connection.execute("CHECKPOINT store")
        if not path.exists():  # the log of a store that was deleted must not be replayed into this one
            Path(f"{path}.wal").unlink(missing_ok=True)
            _set_spool_aside(path)
        try:
            os.link(draft, path)  # unlike a rename, it can't replace a store made meanwhile
        except OSError:
            if not path.exists():  # a file system without links
                draft.rename(path)
        sync(path.parent)


def _when_free(
    path: Path, wait: float, attempt: Callable[[Path], AbstractContextManager[Connection]], held: ExitStack
) -> Connection:
    """The connection lasts until `held` closes."""
    deadline = time.monotonic() + wait
    while True:
        try:
            with _opening:
                inode = path.stat().st_ino
                connection = held.enter_context(attempt(path))
            if path.stat().st_ino == inode:
                return connection
            held.close()  # a prune replaced the file as we opened it
        except duckdb.Error as error:
            cause = str(error)
            if "not a valid DuckDB database" in cause or "sqlite_scanner" in cause:
                raise InputError(f"{path} is not a raq2sql store") from error
            is_held = isinstance(error, duckdb.ResourceInUseException | duckdb.ConnectionException)
            if not is_held and "Could not set lock" not in cause and "already open in" not in cause:
                raise InputError(f"can't open {path}: {cause}") from error
            if time.monotonic() >= deadline:
                holder = cause.partition("lock is held in ")[2].partition(". ")[0] or "another connection"
                raise BusyError(f"{path} is held open by {holder}", "close it there and try again") from error
        time.sleep(POLL_SECONDS)


def _share(path: Path) -> AbstractContextManager[Connection]:
    """Join the instance that this process has on the file, if any: two would drop each other's lock."""
    if attaching.can_attach(path):
        return attaching.attached(path)
    try:
        return connections.connect(path, read_only=True)
    except duckdb.ConnectionException:  # it has other settings, so it may be the user's own
        with suppress(duckdb.ConnectionException):
            return duckdb.connect(path, read_only=True)
        return duckdb.connect(path)


def _take(path: Path) -> Connection:
    if attaching.is_attached(
        path
    ):  # DuckDB would refuse too, but only after it had dropped the reader's lock
        raise duckdb.ResourceInUseException(f"this process is reading {path}")
    return connections.connect(path)


@contextmanager
def open_to_read(path: Path, wait: float) -> Iterator[Connection]:
    require(path)
    with ExitStack() as held:
        connection = _when_free(path, wait, _share, held)
        with explained(f"can't read {path}"):
            schema.stored_format(connection, path)
        yield connection


def require_store(path: Path, wait: float) -> None:
    with open_to_read(path, wait):
        pass


@contextmanager
def open_to_write(path: Path, wait: float) -> Iterator[Connection]:
    """Hold the store alone."""
    # Opening a file to write can change it, so what is not ours must be refused before that.
    require_store(path, wait)
    with ExitStack() as held:
        connection = _when_free(path, wait, _take, held)
        _remove_drafts(path)
        yield connection
