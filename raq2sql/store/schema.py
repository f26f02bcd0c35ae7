"""The tables of a store, and the way from each version of them to the next."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import duckdb

from raq2sql.model.errors import InputError
from raq2sql.store import packing
from raq2sql.store.engine import Connection, StrPath, value

# Gives the statements that define the macros. They come from the compiler, which storage does not import.
Setup: TypeAlias = Callable[[], Sequence[str]]

LAYOUT_TABLES = ("layouts", "elements", "runs", "readings")
TABLES = (*LAYOUT_TABLES, "screenshot_parts", "snapshots")
CACHE_TABLES = ("label_values", "cached_layouts")  # never spooled or exported

_FOLDER = Path(__file__).parent


@cache
def migrations() -> list[Path]:
    return sorted(_FOLDER.glob("migrations/[0-9]*.sql"))


def current_version() -> int:
    return len(migrations())


def refuse_newer(version: int, path: StrPath) -> None:
    if version > current_version():
        raise InputError(
            f"{path} was written by a newer raq2sql (schema {version}; this one knows {current_version()})",
            "upgrade raq2sql",
        )


def stored_version(connection: Connection, path: Path) -> int:
    """The version of the store in use. Any other database is refused."""
    try:
        version = value(connection, "SELECT coalesce(max(version), 0) FROM raq2sql_version")
    except (duckdb.CatalogException, duckdb.BinderException):
        version = 0
    if version < 1:
        raise InputError(f"{path} is a DuckDB database, but not a raq2sql store")
    refuse_newer(version, path)
    return version


def create_views(connection: Connection, setup: Setup) -> None:
    connection.execute(";\n".join([(_FOLDER / "views.sql").read_text("utf-8"), *setup()]))


def apply_steps(connection: Connection, start: int, end: int) -> None:
    """Change the tables in use from version `start` (0 if there are none) to version `end`."""
    for step in migrations()[start:end]:
        connection.execute(step.read_text("utf-8"))


def migrate(connection: Connection, version: int, setup: Setup) -> None:
    """Bring the store in use from `version` (0 if it is empty) to the current one, all or nothing."""
    if version == current_version():
        return
    steps = " ".join(step.read_text("utf-8") for step in migrations()[version:])
    named = [table for table in packing.PACKED if re.search(rf"\b{table}\b", steps, re.I)]
    connection.begin()
    for table in named if version else ():
        packing.unpack(connection, table)
    apply_steps(connection, version, current_version())
    for table in named:
        packing.pack(connection, table)
    create_views(connection, setup)
    connection.execute(
        f"DELETE FROM raq2sql_version; INSERT INTO raq2sql_version VALUES ({current_version()})"
    )
    connection.commit()
