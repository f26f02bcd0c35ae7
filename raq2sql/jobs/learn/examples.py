"""Example rows, as a user or another job gives them."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.text_files import read_text

MOST_FIELDS = 40
Rows = Mapping[str, Any] | Iterable[Mapping[str, Any]]
Value = str | float | date | list[Any] | None  # None says that the field is absent


@dataclass(frozen=True)
class Pointer:
    """A value that is given by its box, as a click gives it."""

    source: Source
    id: int
    read: str = "text"  # or href, src, an @attribute, number or date


@dataclass
class Example:
    """One row, in which a field that is left out is unknown. If it is `wrong`, no row may have its values."""

    snapshot_id: str
    values: Mapping[str, Value | Pointer]
    wrong: bool = False


class GivenRow(NamedTuple):
    """An example whose page is not yet at hand."""

    page: Any
    snapshot: str | None
    values: dict[str, Value]


def given_rows(rows: Rows | str | os.PathLike[str], page: Any = None) -> list[GivenRow]:
    """`page` stands in where a row has no `_page`."""
    if isinstance(rows, str | os.PathLike):
        examples = [_example(row, page, place) for place, row in _lines(rows)]
    else:
        listed = [rows] if isinstance(rows, Mapping) else rows
        examples = [_example(row, page, f"example {number}") for number, row in enumerate(listed, 1)]
    _check_fields(examples)
    return examples


def field_names(rows: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def entries_of(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [value]


def as_date(value: object) -> Value:
    """The date or the list of dates that a value spells as 2026-03-01 does, or else None."""
    if isinstance(value, list):
        return dates if all(dates := [as_date(each) for each in value]) else None
    with suppress(ValueError):
        if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return date.fromisoformat(value)
    return None


def _lines(path: str | os.PathLike[str]) -> Iterator[tuple[str, object]]:
    text = read_text(path)
    is_array = text.lstrip().startswith("[")  # as `--format json` writes
    for number, line in enumerate([text] if is_array else text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            parsed = json.loads(line)
        except (ValueError, RecursionError) as error:
            fault = (
                f"line {number + error.lineno - 1}: {error.msg}"
                if isinstance(error, json.JSONDecodeError)
                else f"line {number}"
            )
            hint = 'write one object a line: {"_page": "kettle.html", "price": "$12.50"}'
            raise InputError(f"{path} is not JSON at {fault}", hint) from None
        for count, row in enumerate(parsed if is_array else [parsed], 1):
            if isinstance(row, dict) and isinstance(page := row.get("_page"), str):
                beside = os.path.join(os.path.dirname(path), page)
                row["_page"] = beside if not os.path.exists(page) and os.path.isfile(beside) else page
            yield f"{path}, row {count}" if is_array else f"{path}, line {number}", row


def _example(row: object, page: Any, place: str) -> GivenRow:
    if not isinstance(row, Mapping):
        raise InputError(
            f"{place} is not a row of fields and values", 'write one such as {"price": "$12.50"}'
        )
    page, snapshot = row.get("_page") or page, row.get("_snapshot")
    if not page and not snapshot:
        raise InputError(f"{place} names no page", 'give it a "_page": a URL or a file')
    if not isinstance(snapshot, str | None):
        raise InputError(f"{place}: _snapshot must be text")
    values = {}
    for name, value in row.items():
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise InputError(f"{place}: {name!r} can't be a field's name")
        if not name.startswith("_"):
            values[name] = _value(value, f"{place}: {name}")
    return GivenRow(page, snapshot, values)


def _value(value: object, place: str) -> Value:
    if value is None or isinstance(value, str):
        if value and ("\0" in value or value.encode(errors="replace").decode() != value):
            raise InputError(f"{place} is not plain text")
        return (value or "").strip() or None
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        if value != value:  # how pandas says null
            return None
        if -1e15 < value < 1e15:
            return float(value)
        raise InputError(f"{place} is too large to be read as a number", "give it as text")
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if isinstance(value, list | tuple) and not any(isinstance(each, list | tuple) for each in value):
        entries = [_value(each, place) for each in value]
        if None in entries[:1] or len({*map(type, entries)} - {type(None)}) > 1:
            raise InputError(f"{place} must be a list of one kind of value, which starts with no null")
        return entries or None
    raise InputError(f"{place} must be text, a number or null, a date, or a list of those")


def _check_fields(examples: list[GivenRow]) -> None:
    names = field_names(example.values for example in examples)
    if not any(value is not None for example in examples for value in example.values.values()):
        raise InputError("there are no values to learn from", "give some, as in: price='$12.50'")
    if len(names) > MOST_FIELDS:
        raise InputError(f"there are {len(names)} fields; the limit is {MOST_FIELDS}")
    for index, name in enumerate(names):
        if twins := [other for other in names[:index] if other.lower() == name.lower()]:
            raise InputError(
                f'"{twins[0]}" and "{name}" differ only in letter case', "spell the field one way"
            )
        kinds = [
            *dict.fromkeys(_kind(value) for each in examples if (value := each.values.get(name)) is not None)
        ]
        if kinds[1:]:
            raise InputError(
                f"{name} is {kinds[0]} in one example and {kinds[1]} in another", "give it one way"
            )


def _kind(value: Value) -> str:
    if isinstance(value, list):
        return f"a list that starts with {_kind(value[0])}"
    return "text" if isinstance(value, str) else "a date" if isinstance(value, date) else "a number"
