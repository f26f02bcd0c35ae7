"""Example rows, as a user gives them."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from raq2sql.jobs.learn.rules import Value
from raq2sql.model.errors import InputError
from raq2sql.model.text_files import read_text

if TYPE_CHECKING:
    from raq2sql.jobs.learn.finding import Sightings
    from raq2sql.jobs.learn.view import View

MOST_FIELDS = 40
Rows = Mapping[str, Any] | Iterable[Mapping[str, Any]]


@dataclass
class Example:
    page: Any
    snapshot: str | None
    values: dict[str, Value]  # a field left out is unknown; None says that it is absent


@dataclass
class Sample:
    """An example, found on its page."""

    view: "View"
    values: dict[str, Value]
    seen: dict[str, "Sightings"] = field(default_factory=dict)


def examples_of(rows: Rows | str | os.PathLike[str], page: Any = None) -> list[Example]:
    """`page` stands in where a row has no `_page`."""
    if isinstance(rows, str | os.PathLike):
        examples = [_example(row, page, place) for place, row in _lines(rows)]
    else:
        listed = [rows] if isinstance(rows, Mapping) else rows
        examples = [_example(row, page, f"example {number}") for number, row in enumerate(listed, 1)]
    _check_fields(examples)
    return examples


def field_names(examples: Iterable[Example]) -> list[str]:
    return list(dict.fromkeys(name for example in examples for name in example.values))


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


def _example(row: object, page: Any, place: str) -> Example:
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
    return Example(page, snapshot, values)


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
    raise InputError(f"{place} must be text, a number or null", "for a list, give each of two entries a row")


def _check_fields(examples: list[Example]) -> None:
    names = field_names(examples)
    if not any(value is not None for example in examples for value in example.values.values()):
        raise InputError("there are no values to learn from", "give some, as in: price='$12.50'")
    if len(names) > MOST_FIELDS:
        raise InputError(f"there are {len(names)} fields; the limit is {MOST_FIELDS}")
    for index, name in enumerate(names):
        if twins := [other for other in names[:index] if other.lower() == name.lower()]:
            raise InputError(
                f'"{twins[0]}" and "{name}" differ only in letter case', "spell the field one way"
            )
        kinds = {type(example.values.get(name)) for example in examples}
        if {str, float} <= kinds:
            raise InputError(f"{name} is text in one example and a number in another", "give it one way")
