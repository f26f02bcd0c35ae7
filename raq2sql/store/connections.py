"""DuckDB's settings, quoting and errors."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import blake2b
from typing import Any, TypeAlias, TypeVar

import duckdb

from raq2sql.model.errors import InputError

T = TypeVar("T")
Connection: TypeAlias = duckdb.DuckDBPyConnection
StrPath: TypeAlias = str | os.PathLike[str]

# DuckDB spills to disk past this, which leaves room within 2 GB for what it does not count.
# Each thread needs some memory that can't spill, so many cores get more.
_MEMORY_LIMIT = "greatest(1400, 175 * current_setting('threads')) || 'MB'"


def literal(value: object) -> str:
    """A string in SQL. Binding a parameter instead would import pandas."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unique_name() -> str:
    return os.urandom(10).hex()


@cache
def _spill_folder() -> tempfile.TemporaryDirectory[str]:
    """Private, and not beside the store, whose folder may be read-only."""
    return tempfile.TemporaryDirectory(prefix="raq2sql-", ignore_cleanup_errors=True)


def cursor(connection: Connection, search_path: str) -> Connection:
    """Another session on the same database, which draws nothing and can't see Python's variables."""
    return connection.cursor().execute(
        "SET enable_progress_bar = false; SET python_enable_replacements = false; SET TimeZone = 'UTC';"
        f" SET search_path = {literal(search_path)}"
    )


def connect(path: StrPath = ":memory:", read_only: bool = False) -> Connection:
    """Open a file, or an empty database in memory.

    Within a process, DuckDB gives connections to a file one instance if their settings are equal, and refuses
    them otherwise. So readers of a file have the same folder to spill to, and each writer has its own.
    """
    name = blake2b(os.fsencode(path), digest_size=10).hexdigest() if read_only else unique_name()
    settings: dict[str, Any] = {
        "temp_directory": os.path.join(_spill_folder().name, name),
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    connection = duckdb.connect(os.fspath(path), read_only=read_only, config=settings)
    limit = literal(chosen) if (chosen := os.environ.get("RAQ2SQL_MEMORY")) else _MEMORY_LIMIT
    with explained("can't use RAQ2SQL_MEMORY"):
        return connection.execute(f"SET memory_limit = {limit}; SET enable_progress_bar = false")


def catalog(connection: Connection) -> str:
    """The name of the database in use, quoted."""
    return identifier(connection.execute("SELECT current_database()").fetchall()[0][0])


def value(connection: Connection, sql: str) -> int:
    """The one number that a statement gives."""
    return int(connection.execute(sql).fetchall()[0][0])


def interruptible(connection: Connection, work: Callable[[], T]) -> T:
    """Do work on a connection so that Ctrl-C stops it.

    DuckDB may keep the calling thread busy for a whole scan, and Python hears signals only in its main
    thread. So that one just waits.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    # Bare locks, because Ctrl-C can come at any line, and an executor that it stops in mid-submit hangs.
    claimed, working = threading.Lock(), threading.Lock()
    results: list[T] = []
    errors: list[BaseException] = []

    def helper() -> None:
        if claimed.acquire(blocking=False):
            try:
                results.append(work())
            except BaseException as error:
                errors.append(error)
            working.release()

    working.acquire()
    try:
        threading.Thread(target=helper).start()
        while not working.acquire(timeout=0.1):
            pass
    finally:
        has_started = not claimed.acquire(blocking=False)
        while has_started and not (results or errors):  # again and again: a new statement clears an interrupt
            connection.interrupt()
            time.sleep(0.01)
    if errors:
        raise errors.pop()
    return results[0]


@contextmanager
def explained(failure: str = "", hint: str | None = None) -> Iterator[None]:
    """Raise the errors of DuckDB and of the file system as ours, after the words `failure`."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB's way to pass on Ctrl-C
            raise KeyboardInterrupt from None
        raise
    except (duckdb.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        if isinstance(error, duckdb.OutOfMemoryException):
            cause, hint = cause.splitlines()[0], "allow more memory, as with RAQ2SQL_MEMORY=8GB"
        raise InputError(f"{failure}: {cause}" if failure else cause, hint) from error
