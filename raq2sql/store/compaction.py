"""Giving a store's free blocks back to the disk."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from raq2sql.model.errors import InputError
from raq2sql.model.progress import log
from raq2sql.store import connections, files, schema
from raq2sql.store.connections import Connection, explained

_QUICK_BYTES = 128 * 2**20


def compact_if_worthwhile(connection: Connection, path: Path) -> None:
    """A merge rewrites the last rows, which frees much of a small store. A large one soon uses that again."""
    [(used, free)] = connection.execute(
        "SELECT used_blocks * block_size, free_blocks * block_size FROM pragma_database_size()"
        " WHERE database_name = current_database()"
    ).fetchall()
    has_remnants = schema.state(connection).has_remnants
    if has_remnants or (used < _QUICK_BYTES and free > max(used / 10, 2**20)):
        try:
            with explained():
                compact(connection, path)
        except InputError as error:  # the store works as well without it
            if has_remnants:
                log.warning("what was removed from %s is still in the file: %s", path, error.reason)


def compact(connection: Connection, path: Path) -> None:
    """Replace the store with a copy, since DuckDB keeps free blocks. The user's tables come too.

    This closes the connection.
    """
    connection.execute("CHECKPOINT")
    try:
        _replace_with_copy(connection, path, files.OLDEST_CLIENT)
    except duckdb.InvalidInputException:  # a table of the user's has a type that older clients lack
        _replace_with_copy(connection, path, "v2.0.0")


def _replace_with_copy(connection: Connection, path: Path, version: str) -> None:
    name = f"copy_{connections.unique_name()}"
    with files.draft_of(path) as draft, connections.connect() as guard:
        files.attach_new(connection, draft, name, version)
        shutil.copymode(path, draft)
        with suppress(OSError, AttributeError):  # only root may, and not on Windows
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        connection.execute(f"COPY FROM DATABASE {connections.catalog(connection)} TO {name}")
        connection.execute(f"UPDATE {name}.raq2sql_state SET has_remnants = false")
        connection.execute(f"CHECKPOINT {name}; DETACH {name}")
        if os.name == "nt":  # an open file can't be replaced there
            connection.close()
        else:  # keep writers off the new file until we let go of the old one: they share their log's name
            files.attach(guard, draft, name, "READ_ONLY")
        draft.replace(path)
        connection.close()
        files.sync(path.parent)
