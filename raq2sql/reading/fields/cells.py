"""The fields of tables: each cell under its column's headings."""

import re
from collections.abc import Iterator

from raq2sql.reading.marks import DIGIT, could_be_label, is_figure
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Cell, Field, Position, RowKind, Table, outermost_first

_SERIES_SAMPLE = 32  # places; judging the whole of a very wide row for each cell would take minutes
_NUMBERING = re.compile(r"^\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)]) (?=[A-Z])")


class Grid:
    """Which cell of which table each phrase is in. The innermost table counts."""

    def __init__(self, tables: list[Table]) -> None:
        self._cells: dict[int, Cell] = {}
        self._tables: dict[Cell, Table] = {}
        self._places = {table: table.places() for table in tables}
        self._headed = {table for table in tables if RowKind.HEADING in table.rows}
        for table in outermost_first(tables):
            for cell in table.cells:
                self._tables[cell] = table
                self._cells.update((phrase.index, cell) for phrase in cell.phrases)

    def cell_of(self, phrase: Phrase) -> Cell | None:
        return self._cells.get(phrase.index)

    def places(self, table: Table) -> list[list[Cell]]:
        return self._places[table]

    def after(self, cell: Cell) -> Cell | None:
        """The next cell in its row."""
        row = self._places[self._tables[cell]][cell.row]
        return row[cell.column + cell.column_span] if cell.column + cell.column_span < len(row) else None

    def is_heading_or_value(self, phrase: Phrase) -> bool:
        """Whether it heads a column, or is just a value under a heading."""
        cell = self.cell_of(phrase)
        if cell is None or self._tables[cell] not in self._headed:
            return False
        is_value = len(cell.phrases) == 1 and not (phrase.parts or phrase.ends_in_colon)
        return is_value or self._tables[cell].rows[cell.row] is RowKind.HEADING

    def holds_values(self, cell: Cell) -> bool:
        """Whether it is the second, fourth and so on of its row, counted from the row's end."""
        later = set(self._places[self._tables[cell]][cell.row][cell.column + cell.column_span :])
        return cell.column > 0 and len(later) % 2 == 0

    def starts_a_series(self, cell: Cell, label: Phrase) -> bool:
        """Whether the rest of its row holds more values like its own, so that none is the label's."""
        row = self._places[self._tables[cell]][cell.row][cell.column : cell.column + _SERIES_SAMPLE]
        rest = [each.phrases[0] for each in dict.fromkeys(row) if each.phrases]
        if len(rest) < 2 or not cell.phrases or any(each.ends_in_colon for each in rest):
            return False
        kinds = {(each.style, each.href is None, is_figure(each.text)) for each in rest}
        return len(kinds) == 1 and (is_figure(rest[0].text) or rest[0].style != label.style)

    def unit_after(self, cell: Cell) -> list[Phrase]:
        """The "kg" of `Weight | 3 | kg`."""
        after = self.after(cell)
        if not (cell.phrases and after and len(after.phrases) == 1) or self.after(after):
            return []
        amount, unit = cell.phrases[-1], after.phrases[0]
        is_unit = (
            amount.text[0].isdigit()
            and amount.text[-1].isdigit()
            and not (unit.href or DIGIT.search(unit.text) or unit.ends_in_colon)
        )
        return (
            [unit]
            if is_unit and unit.style == amount.style and is_figure(f"{amount.text} {unit.text}")
            else []
        )

    def may_pair(self, label: Phrase, value: Phrase | None) -> bool:
        """Under headings, a cell is no label for the cells around it."""
        cells = self.cell_of(label), value and self.cell_of(value)
        return cells[0] is cells[1] or not any(cell and self._tables[cell] in self._headed for cell in cells)


def names_of(phrase: Phrase) -> list[str]:
    """A label as it is shown, and as one would type it: without its number, its marks or its unit."""
    names = [phrase.text, _NUMBERING.sub("", phrase.text), *(part.text for part in phrase.parts[:1])]
    return list(dict.fromkeys(names))


def cell_fields(page: Page, table: Table, places: list[list[Cell]]) -> Iterator[Field]:
    """One for each cell of each data row. Where its column has no heading, it has no label."""
    heading_rows: list[int] = []
    labels: dict[tuple[int, int], tuple[list[str], list[Phrase]]] = {}
    for row, kind in enumerate(table.rows):
        if kind is RowKind.HEADING:
            heading_rows, labels = [*heading_rows, row] if row - 1 in heading_rows else [row], {}
        if kind is not RowKind.DATA:
            continue
        headings = [cell for cell in places[row][: max(table.heading_columns, 1)] if cell.phrases]
        row_heading = _row_heading(page, headings[-1]) if headings else None
        for cell in dict.fromkeys(places[row]):
            span = cell.column, cell.column + cell.column_span
            if span not in labels:
                over = [each for line in heading_rows for each in places[line][slice(*span)] if each.phrases]
                labels[span] = _stacked(page, list(dict.fromkeys(over)))
            yield Field(*labels[span], cell.phrases, Position.COLUMN, cell, row, row_heading)


def totals(table: Table, places: list[list[Cell]]) -> Iterator[Field]:
    """The last rows of a wider table with headings, where each has only a name and an amount."""
    for row in reversed(places) if table.column_count > 2 and RowKind.HEADING in table.rows else ():
        cells = [cell for cell in dict.fromkeys(row) if cell.phrases]
        if len(cells) != 2 or cells[1] is not row[-1] or not is_figure(cells[1].phrases[0].text):
            return
        label = cells[0].phrases[0]
        is_set_apart = label.style.bold or cells[0].column + cells[0].column_span > 1
        if is_set_apart and could_be_label(label.text) and not (label.ends_in_colon or label.href):
            yield Field(names_of(label), [label], cells[1].phrases, Position.BESIDE, cells[1])


def _row_heading(page: Page, cell: Cell) -> str:
    only = cell.phrases[0]
    return only.parts[0].text if len(cell.phrases) == len(only.parts) == 1 else page.join(cell.phrases)


def _stacked(page: Page, headings: list[Cell]) -> tuple[list[str], list[Phrase]]:
    """All of a column's headings together are a label, and so is each alone."""
    texts = [_row_heading(page, cell) for cell in headings]
    phrases = [phrase for cell in headings for phrase in cell.phrases]
    # "Full year" over "2026" is two headings, even in one cell.
    dated = [line for lines in map(page.lines_of, phrases) if is_figure(lines[-1].text) for line in lines]
    names = [" ".join(texts), *texts, *(name for phrase in phrases + dated for name in names_of(phrase))]
    return list(dict.fromkeys(filter(None, names))), phrases
