"""The fields of tables: each cell under its column's headings."""

from collections.abc import Iterator

from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Cell, Field, Position, RowKind, Table, outermost_first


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

    def heads_a_column(self, phrase: Phrase) -> bool:
        cell = self.cell_of(phrase)
        return cell is not None and self._tables[cell].rows[cell.row] is RowKind.HEADING

    def holds_values(self, cell: Cell) -> bool:
        """Whether it is the second, fourth and so on of its row, counted from the row's end."""
        later = set(self._places[self._tables[cell]][cell.row][cell.column + cell.column_span :])
        return cell.column > 0 and len(later) % 2 == 0

    def may_pair(self, label: Phrase, value: Phrase | None) -> bool:
        """Under headings, a cell is no label for the cells around it."""
        cells = self.cell_of(label), value and self.cell_of(value)
        return cells[0] is cells[1] or not any(cell and self._tables[cell] in self._headed for cell in cells)


def names_of(phrase: Phrase) -> list[str]:
    """A label as it is shown, and as one would type it: without its marks, or its unit in brackets."""
    return [phrase.text, *(part.text for part in phrase.parts[:1])]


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


def _row_heading(page: Page, cell: Cell) -> str:
    only = cell.phrases[0]
    return names_of(only)[-1] if len(cell.phrases) == 1 and not only.is_divided else page.join(cell.phrases)


def _stacked(page: Page, headings: list[Cell]) -> tuple[list[str], list[Phrase]]:
    """All of a column's headings together are a label, and so is each alone."""
    texts = [_row_heading(page, cell) for cell in headings]
    phrases = [phrase for cell in headings for phrase in cell.phrases]
    names = [" ".join(texts), *texts, *(name for phrase in phrases for name in names_of(phrase))]
    return list(dict.fromkeys(filter(None, names))), phrases
