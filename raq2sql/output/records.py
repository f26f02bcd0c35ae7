"""CSV, JSON and JSON Lines, a batch of rows at a time."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from raq2sql.model.wording import printable
from raq2sql.output.values import Batch, as_json, as_text

_Convert = Callable[[Any], Any] | None

_INTEGERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT")
# What a spreadsheet would run. Without a letter or a |, text can name no function, cell or program, so a
# phone number or a negative amount stays as it is.
_FORMULA = re.compile(r"\s*[=＝]|(?:\s*[-+@＋＠－]|\t).*?(?:[^\W\d]|\|)", re.DOTALL)


def csv_texts(columns: Sequence[str], types: Sequence[str], batches: Iterable[Batch]) -> Iterator[str]:
    def lines(rows: Iterable[Iterable[Any]]) -> str:
        buffer = io.StringIO()
        csv.writer(buffer, lineterminator="\n").writerows(rows)
        return printable(buffer.getvalue())

    # The heading waits for the first rows, so that a query that fails prints nothing.
    heading = lines([map(_csv_cell, columns)])
    for rows in _converted(batches, [_converter(kind, _INTEGERS, _csv_cell) for kind in types]):
        yield heading + lines(rows)
        heading = ""
    yield heading


def jsonl_texts(columns: Sequence[str], types: Sequence[str], batches: Iterable[Batch]) -> Iterator[str]:
    for objects in _json_objects(columns, types, batches):
        yield printable(b"\n".join(objects).decode()) + "\n"


def json_texts(columns: Sequence[str], types: Sequence[str], batches: Iterable[Batch]) -> Iterator[str]:
    is_first = True
    for objects in _json_objects(columns, types, batches):
        yield ("[\n" if is_first else ",\n") + printable(b",\n".join(objects).decode())
        is_first = False
    yield "[]\n" if is_first else "\n]\n"


def _json_objects(
    columns: Sequence[str], types: Sequence[str], batches: Iterable[Batch]
) -> Iterator[list[bytes]]:
    from orjson import dumps

    ready = (*_INTEGERS, "BOOLEAN", "VARCHAR")
    for rows in _converted(batches, [_converter(kind, ready, as_json) for kind in types]):
        yield [dumps(dict(zip(columns, row, strict=True))) for row in rows]


def _csv_cell(value: Any) -> str:
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not isinstance(value, int | float | Decimal) else text


def _converter(kind: str, ready: Sequence[str], convert: Callable[[Any], Any]) -> _Convert:
    if kind == "TIMESTAMP":  # slow to format, and the same for all of a snapshot's rows
        return lru_cache(convert)
    return None if kind in ready else convert


def _converted(batches: Iterable[Batch], converters: Sequence[_Convert]) -> Iterator[Iterable[Sequence[Any]]]:
    """Convert a column at a time, which leaves the loops to C and skips the columns that are ready."""
    for batch in filter(None, batches):
        columns = zip(converters, zip(*batch, strict=True), strict=True)
        yield zip(*(map(convert, values) if convert else values for convert, values in columns), strict=True)
