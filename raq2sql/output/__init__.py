"""Rows out, as a table, CSV, JSON, JSON Lines or Parquet."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING

from raq2sql.model.errors import InputError
from raq2sql.model.paths import local_path
from raq2sql.output.files import replacing
from raq2sql.output.values import Batch

if TYPE_CHECKING:
    import pyarrow

__all__ = ["FORMATS", "Batch", "Rows", "choose_format", "write", "write_texts"]

FORMATS = ("table", "csv", "json", "jsonl", "parquet")
_BY_SUFFIX = {".txt": "table", ".ndjson": "jsonl", **{f".{name}": name for name in FORMATS[1:]}}


@dataclass(frozen=True)
class Rows:
    """What a writer needs. It calls one of the two readers, once."""

    columns: Sequence[str]
    types: Sequence[str]
    batches: Callable[[], Iterator[Batch]]
    arrow: "Callable[[], pyarrow.RecordBatchReader]"


def choose_format(path: str | PathLike[str] | None, format: str | None) -> str:
    """The format asked for, else the one that the file's name says."""
    if format is None and path is not None:
        format = _BY_SUFFIX.get(local_path(path).suffix.lower())
        if format is None:
            raise InputError(
                f"can't tell the format from the name {path}",
                hint=f"end it in one of {' '.join(sorted(_BY_SUFFIX))}, or name the format",
            )
    if format not in (None, *FORMATS):
        raise InputError(f"unknown format {format!r}", hint=f"the formats are {', '.join(FORMATS)}")
    if format == "parquet" and path is None and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal", hint="add -o rows.parquet")
    return format or "table"


def write(rows: Rows, path: str | PathLike[str] | None = None, format: str | None = None) -> None:
    """Write to a file, whole or not at all, or to standard output."""
    format = choose_format(path, format)
    if format == "parquet":
        from raq2sql.output.arrow import write_parquet

        with nullcontext(sys.stdout.buffer) if path is None else replacing(path) as file:
            write_parquet(rows.arrow(), file)
        return
    width = shutil.get_terminal_size().columns if path is None and sys.stdout.isatty() else None
    # Without this mark, Excel reads UTF-8 as a local code page.
    mark = ["\ufeff"] if format == "csv" and path is not None else []
    write_texts(chain(mark, _texts(rows, format, width)), path)


def write_texts(texts: Iterable[str], path: str | PathLike[str] | None = None) -> None:
    if path is None:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    else:
        with replacing(path) as file:
            file.writelines(text.encode() for text in texts)


def _texts(rows: Rows, format: str, width: int | None) -> Iterator[str]:
    from raq2sql.output import records, table

    if format == "table":
        return (f"{line}\n" for line in table.table_lines(rows.columns, rows.batches(), width))
    writer = {"csv": records.csv_texts, "json": records.json_texts, "jsonl": records.jsonl_texts}[format]
    return writer(rows.columns, rows.types, rows.batches())
