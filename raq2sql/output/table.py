"""Rows as aligned text. A value that is too wide wraps or sticks out, and is never cut."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import Any

from raq2sql.model.wording import printable
from raq2sql.output.values import Batch, as_text

_SAMPLE_ROWS = 1000  # these decide the widths, so that the rest can stream
_GAP = "  "
_NARROWEST_WRAP = 20
_WIDEST_PADDING = 100
_PROVENANCE = ("_page", "_snapshot", "_captured_at")


def table_lines(columns: Sequence[str], batches: Iterable[Batch], width: int | None = None) -> Iterator[str]:
    """The table's lines, no wider than `width` if that is given."""
    rest = chain.from_iterable(batches)
    sample = list(islice(rest, _SAMPLE_ROWS))
    shared = _shared_provenance(columns, sample) if len(sample) < _SAMPLE_ROWS else []
    shown = [index for index in range(len(columns)) if index not in shared]

    def cells(row: Sequence[Any]) -> list[str]:
        return [_cell(row[index]) for index in shown]

    heading, first_rows = cells(columns), [cells(row) for row in sample]
    rows = chain(first_rows, map(cells, rest))
    natural = [max(map(_width, column)) for column in zip(heading, *first_rows, strict=True)]
    widths = _fitted(natural, width) if width else [min(each, _WIDEST_PADDING) for each in natural]
    if widths is None:
        yield from _records(heading, rows)
    else:
        numeric = [any(_is_number(row[index]) for row in sample) for index in shown]
        for row in chain([heading, ["-" * each for each in widths]], rows):
            yield from _row_lines(row, widths, numeric, wrap=width is not None)
    if shared:
        yield ""
        yield from _records([columns[i] for i in shared], [[_cell(sample[0][i]) for i in shared]])


def _shared_provenance(columns: Sequence[str], rows: Batch) -> list[int]:
    """Columns that say the same of every row's source. They are shown once, under the table."""
    if not rows or set(columns) <= set(_PROVENANCE):
        return []
    sources = (index for index, name in enumerate(columns) if name in _PROVENANCE)
    return [index for index in sources if all(row[index] == rows[0][index] for row in rows)]


def _fitted(natural: list[int], width: int) -> list[int] | None:
    """Narrow the widest columns until all fit, or give None if they would be too narrow to read."""
    room = width - len(_GAP) * (len(natural) - 1)
    caps = range(max(width, _NARROWEST_WRAP), _NARROWEST_WRAP - 1, -1)
    choices = ([min(each, cap) for each in natural] for cap in caps)
    return next((widths for widths in choices if sum(widths) <= room), None)


def _row_lines(row: list[str], widths: list[int], numeric: list[bool], wrap: bool) -> Iterator[str]:
    pieces = [
        _wrapped(cell, width) if wrap and not is_number else [cell]
        for cell, width, is_number in zip(row, widths, numeric, strict=True)
    ]
    for line in zip_longest(*pieces, fillvalue=""):
        yield _GAP.join(map(_padded, line, widths, numeric)).rstrip(" ")


def _records(names: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    """One line for each field."""
    margin = max(map(_width, names))
    for index, row in enumerate(rows):
        if index:
            yield ""
        for name, cell in zip(names, row, strict=True):
            yield f"{_padded(name, margin, False)}{_GAP}{cell}"


def _cell(value: Any) -> str:
    return "NULL" if value is None else printable(as_text(value)).replace("\n", r"\n").replace("\t", r"\t")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Decimal)


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _width(text))
    return padding + text if to_right else text + padding


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    if _width(text) <= len(text):
        import textwrap

        return textwrap.wrap(text, width)
    from rich.cells import chop_cells

    return chop_cells(text, width)
