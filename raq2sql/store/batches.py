"""Snapshots as Parquet, one file for each table.

A spool and an export are both made of such batches. The layouts of a batch are numbered upward from a
random base, so batches made apart can be read together.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import new_snapshot_id
from raq2sql.store import engine, schema
from raq2sql.store.engine import Connection, StrPath, literal

_HOW_TO_EXPORT = "`raq2sql export FOLDER --db FILE` writes one"
_NAME = re.compile(r"v(\d+)-[0-9a-f]{20}(?:\.parquet)?")


@dataclass(frozen=True)
class Batch:
    version: int  # of the schema
    files: dict[str, Path]  # by table

    @property
    def is_old(self) -> bool:
        return self.version < schema.current_version()


def new_name() -> str:
    """Names sort by version, then by time."""
    return f"v{schema.current_version():03}-{new_snapshot_id()}"


def named_in(folder: Path) -> Iterator[tuple[Path, int]]:
    """What has a batch's name in a folder, oldest first, with its version."""
    try:
        entries = sorted(folder.iterdir())
    except FileNotFoundError:
        return
    for entry in entries:
        if match := _NAME.fullmatch(entry.name):
            schema.refuse_newer(int(match[1]), entry)
            yield entry, int(match[1])


def export_files(folder: Path, name: str) -> dict[str, Path]:
    return {table: folder / table / name for table in schema.TABLES}


def exported(folder: Path) -> list[Batch]:
    """The batches whose file of snapshots, which an export writes last, is there."""
    found = [
        Batch(version, export_files(folder, last.name)) for last, version in named_in(folder / "snapshots")
    ]
    for batch in found:
        for file in batch.files.values():
            if not file.is_file():
                raise InputError(f"the export in {folder} is not whole: {file} is missing", "copy it again")
    return found


def require_exported(connection: Connection, folder: Path) -> list[Batch]:
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder {folder}", _HOW_TO_EXPORT)
    found = exported(folder)
    if not found:
        raise InputError(f"{folder} holds no finished export", _HOW_TO_EXPORT)
    # An unchanged page points to a layout in an earlier batch, which a partial copy may have left behind.
    orphans = f"{scan(found, 'snapshots')} AS s ANTI JOIN {scan(found, 'layouts')} AS l USING (layout_id)"
    if count := engine.value(connection, f"SELECT count(layout_id) FROM {orphans}"):
        raise InputError(
            f"the export in {folder} is not whole: {count} snapshots have their boxes in a missing batch",
            "copy the whole folder again",
        )
    return found


def require_current(names: Iterable[str], folder: StrPath) -> None:
    """Refuse to query in place unless the files with these names all have today's schema."""
    for name in names:
        if not (match := _NAME.fullmatch(name)):
            raise InputError(f"{folder} holds {name}, which no export wrote", "remove it")
        schema.refuse_newer(int(match[1]), folder)
        if int(match[1]) < schema.current_version():
            raise InputError(
                f"{folder} was written by an older raq2sql, so it can't be queried in place",
                "import it into a store, and export that to a new folder",
            )


def repeat_snapshots(connection: Connection, found: Sequence[Batch]) -> bool:
    """Folders that were exported apart and then copied together may."""
    repeats = f"SELECT count(*) - count(DISTINCT snapshot_id) FROM {scan(found, 'snapshots')}"
    return engine.value(connection, repeats) > 0


def random_base() -> int:
    """Above any id in a store, with room to count on."""
    return 2**48 + (int.from_bytes(os.urandom(8)) >> 2)


def scan(batches: Sequence[Batch], table: str) -> str:
    files = ", ".join(literal(glob.escape(str(batch.files[table]))) for batch in batches)
    return f"read_parquet([{files}], hive_partitioning = false)"


def scans(batches: Sequence[Batch]) -> dict[str, str]:
    return {table: scan(batches, table) for table in schema.TABLES}


def upgraded(batch: Batch, scratch: Path) -> Batch:
    """The batch at the current version. An old one goes through a store's migrations, into `scratch`."""
    if not batch.is_old:
        return batch
    name = engine.unique_name()
    files = {table: scratch / f"{name}-{table}.parquet" for table in schema.TABLES}
    with engine.connect() as connection:
        schema.apply_steps(connection, 0, batch.version)
        for table in schema.TABLES:
            connection.execute(f"INSERT INTO {table} BY NAME FROM {scan([batch], table)}")
        schema.apply_steps(connection, batch.version, schema.current_version())
        for table, file in files.items():
            connection.execute(f"COPY {table} TO {literal(file)}")
    return Batch(schema.current_version(), files)
