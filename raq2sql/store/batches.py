"""Snapshots as Parquet: a file for each table, and one that holds the version of the rules.

A spool and an export are both made of such batches. The layouts of a batch are numbered upward from a
random base, so batches made apart can be read together.
"""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import new_snapshot_id
from raq2sql.store import connections, schema
from raq2sql.store.connections import Connection, StrPath, literal
from raq2sql.store.versions import rules_version

FORMAT1_TABLES = ("layouts", "elements", "runs", "screenshot_parts", "snapshots")

_HOW_TO_EXPORT = "`raq2sql export FOLDER --db FILE` writes one"
_NAME = re.compile(r"v(\d+)-[0-9a-f]{20}(?:\.parquet)?")


@dataclass(frozen=True)
class ParquetBatch:
    format: int
    files: dict[str, Path]  # by table; the derived ones only if today's rules made them

    @classmethod
    def of(cls, format: int, rules: Path, file_of: Callable[[str], Path]) -> "ParquetBatch":
        tables = FORMAT1_TABLES if format < schema.FORMAT else schema.RAW_TABLES
        is_current = rules.is_file() and rules.read_bytes() == rules_version().encode()
        return cls(format, {table: file_of(table) for table in (schema.TABLES if is_current else tables)})

    @property
    def is_current(self) -> bool:
        return "layout_outcomes" in self.files


def new_name() -> str:
    """Names sort by format, then by time."""
    return f"v{schema.FORMAT:03}-{new_snapshot_id()}"


def named_in(folder: Path) -> Iterator[tuple[Path, int]]:
    """What has a batch's name in a folder, oldest first, with its format."""
    try:
        entries = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if match := _NAME.fullmatch(entry.name):
            schema.refuse_newer(int(match[1]), entry)
            yield entry, int(match[1])


def _exported_batch(last: Path, format: int) -> ParquetBatch:
    folder = last.parent.parent
    return ParquetBatch.of(
        format, folder / "rules" / f"{last.stem}.txt", lambda table: folder / table / last.name
    )


def exported(folder: Path) -> list[ParquetBatch]:
    """The batches whose file of snapshots, which an export writes last, is there."""
    found = [_exported_batch(*each) for each in named_in(folder / "snapshots")]
    for batch in found:
        for file in batch.files.values():
            if not file.is_file():
                raise InputError(f"the export in {folder} is not whole: {file} is missing", "copy it again")
    return found


def require_exported(connection: Connection, folder: Path) -> list[ParquetBatch]:
    if not os.path.isdir(folder):
        raise InputError(f"there is no folder {folder}", _HOW_TO_EXPORT)
    found = exported(folder)
    if not found:
        raise InputError(f"{folder} holds no finished export", _HOW_TO_EXPORT)
    # An unchanged page points to a layout in an earlier batch, which a partial copy may have left behind.
    for layouts in ("layouts", "layout_seen"):
        if alike := [batch for batch in found if (batch.format == 1) == (layouts == "layouts")]:
            orphans = (
                f"{scan(alike, 'snapshots')} AS s ANTI JOIN {scan(alike, layouts)} AS l USING (layout_id)"
            )
            if count := connections.value(connection, f"SELECT count(layout_id) FROM {orphans}"):
                raise InputError(
                    f"the export in {folder} is not whole: {count} snapshots point to a missing batch",
                    "copy the whole folder again",
                )
    return found


def is_current_export(path: Path) -> bool:
    """Whether this is a folder that can be queried in place."""
    return path.is_dir() and all(batch.is_current for batch in exported(path))


def how_to_renew(folder: StrPath) -> str:
    return f"`raq2sql export NEW_FOLDER --db {folder}` writes it under today's rules"


def require_current(names: Iterable[str], folder: StrPath, rules: Callable[[], Sequence[str]]) -> None:
    """Refuse to query in place unless today's rules made the batches. `rules` reads the folder `rules`."""
    formats = []
    for name in names:
        if not (match := _NAME.fullmatch(name)):
            raise InputError(f"{folder} holds {name}, which no export wrote", "remove it")
        schema.refuse_newer(int(match[1]), folder)
        formats.append(int(match[1]))
    if (
        set(formats) != {schema.FORMAT}
        or len(found := rules()) < len(formats)
        or {*found} != {rules_version()}
    ):
        reason = f"{folder} was exported by another version of raq2sql, so Spark can't query it in place"
        raise InputError(reason, how_to_renew("LOCAL_COPY" if "://" in str(folder) else folder))


def repeat_snapshots(connection: Connection, found: Sequence[ParquetBatch]) -> bool:
    """Folders that were exported apart and then copied together may."""
    repeats = f"SELECT count(*) - count(DISTINCT snapshot_id) FROM {scan(found, 'snapshots')}"
    return connections.value(connection, repeats) > 0


def random_base() -> int:
    """Above any id in a store, with room to count on."""
    return 2**48 + (int.from_bytes(os.urandom(8)) >> 2)


def scan(batches: Sequence[ParquetBatch], table: str) -> str:
    """The table's rows in those batches that have it. If none has, the store in use lends its columns."""
    files = [literal(glob.escape(str(batch.files[table]))) for batch in batches if table in batch.files]
    if not files:
        return f"(FROM {table} LIMIT 0)"
    return f"read_parquet([{', '.join(files)}], hive_partitioning = false)"
