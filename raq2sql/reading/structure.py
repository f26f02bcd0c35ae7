"""The units that a reader finds on a page. Each is plain data, made of the page's phrases."""

from dataclasses import dataclass, field
from enum import Enum
from math import inf

from raq2sql.model.geometry import Rect
from raq2sql.reading.page import Page, Phrase


class RowKind(Enum):
    HEADING = "the headings of the columns, or a repeat of them"
    DATA = "a record"
    TITLE = "a title across the table, for the rows that follow"


@dataclass(slots=True, eq=False)
class Cell:
    row: int  # from 0, as is the column
    column: int
    row_span: int
    column_span: int
    rect: Rect
    phrases: list[Phrase]  # in reading order; none if it is empty
    element: int | None = None  # where one element is the cell


@dataclass(slots=True, eq=False)
class Table:
    """A grid with no spacer rows or columns. Each of its places is in exactly one cell, empty ones too."""

    cells: list[Cell]  # by row, then by column; on a right-to-left page, columns count from the right
    rows: list[RowKind]
    column_count: int
    rect: Rect
    heading_columns: int = 0  # how many of the first columns hold the headings of the rows
    title: list[Phrase] = field(default_factory=list)
    notes: list[Phrase] = field(default_factory=list)

    def phrases(self) -> list[Phrase]:
        return [phrase for cell in self.cells for phrase in cell.phrases]

    def text_columns(self) -> list[int]:
        """Those with text under their heading. The others hold only pictures, or nothing."""
        filled = (cell for cell in self.cells if cell.phrases and self.rows[cell.row] is RowKind.DATA)
        return sorted({cell.column + offset for cell in filled for offset in range(cell.column_span)})

    def places(self) -> list[list[Cell]]:
        """The cell at each place, by row and then by column."""
        rows: list[dict[int, Cell]] = [{} for _ in self.rows]
        for cell in self.cells:
            for row in rows[cell.row : cell.row + cell.row_span]:
                row.update(dict.fromkeys(range(cell.column, cell.column + cell.column_span), cell))
        return [[row[column] for column in range(self.column_count)] for row in rows]


def outermost_first(tables: list[Table]) -> list[Table]:
    return sorted(tables, key=lambda table: -len(table.phrases()))


@dataclass(slots=True, eq=False)
class Part:
    """A text, a link or a picture of a record. Like parts of a list's records have the same column."""

    column: int  # from 0
    phrases: list[Phrase]  # none for a picture, or a link without text
    element: int | None = None  # the picture, or the link that it is or has


@dataclass(slots=True, eq=False)
class Record:
    phrases: list[Phrase]  # in reading order
    rect: Rect  # holds the ink of all its phrases
    elements: list[int]  # the outermost elements that make it up, if any do
    href: str | None = None  # its main link
    table: Table | None = None  # of which it is a row
    row: int | None = None  # in that table
    spans_rows: bool = False  # it takes several rows of a table, of which `row` is the first
    parts: list[Part] = field(default_factory=list)  # by column; a single row of a table has cells instead


@dataclass(slots=True, eq=False)
class RecordList:
    records: list[Record]  # in reading order
    table: Table | None = None  # whose data rows they are, or the first of several like tables
    main: bool = False
    labels: dict[str, None] = field(default_factory=dict)  # that its records have, in order


@dataclass(slots=True, eq=False)
class Section:
    heading: Phrase
    phrases: list[Phrase]  # what it governs, in the order that it flows; none if it is empty or closed
    rect: Rect  # without the heading
    rank: int  # 1 for the page's highest headings


class Position(Enum):
    """Where a value stands."""

    BESIDE = "after its label, on the same line"
    UNDER = "under its label"
    OVER = "over its label"
    COLUMN = "in a column of a table, whose headings are its labels"


@dataclass(slots=True, eq=False)
class Field:
    labels: list[str]  # the first is the one to show; the others find it too
    label_phrases: list[Phrase]
    phrases: list[Phrase]  # the value; none if it is missing
    position: Position
    cell: Cell | None = None  # where the value is all of one
    row: int | None = None  # in its table
    row_heading: str | None = None
    element: int | None = None  # where the value is a picture, or a link without text
    replaced: list[Phrase] = field(default_factory=list)  # struck out, and so no part of the value
    score: float = inf  # how plainly a pair is one
    records: list[Record] = field(default_factory=list)  # those that it belongs to, innermost first
    bound: bool = False  # it belongs to the last of those records, and to nothing around that
    own: bool = False  # it is the page's own


class Region(Enum):
    """What part of the page a phrase is in."""

    CONTENT = "what the page is about"
    PANEL = "a box beside that, with facts or text: it counts where the content does not differ"
    SIDEBAR = "a column of links beside that"
    MENU = "links that lead elsewhere: a menu, a trail, tabs or page numbers"
    MARGIN = "the site's header or footer, or an overlay"


@dataclass
class Reading:
    """All that was found on a page."""

    page: Page
    tables: list[Table]
    sections: list[Section]
    lists: list[RecordList]
    fields: list[Field]
