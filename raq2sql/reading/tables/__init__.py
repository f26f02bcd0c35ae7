"""Find a page's tables from where its boxes stand, whatever they are made of.

stacks    elements      -> stacks of blocks: rows, grids and loose text, one over another
joining   a stack       -> runs of blocks whose columns agree
placed    loose text    -> the boxes of each table's cells
grid      boxes         -> rows and columns
headings  a grid        -> the kind of each row, and the columns that head the rows
judging   a grid        -> the features that say whether it is a table
"""

from collections.abc import Iterator
from itertools import groupby

from raq2sql.model.geometry import union
from raq2sql.reading.page import Page
from raq2sql.reading.structure import RowKind, Table
from raq2sql.reading.tables import settings
from raq2sql.reading.tables.boxes import Block
from raq2sql.reading.tables.cells import Row, filled
from raq2sql.reading.tables.grid import boxes_to_grid
from raq2sql.reading.tables.headings import count_heading_columns, kinds_of_rows
from raq2sql.reading.tables.joining import runs_of_rows
from raq2sql.reading.tables.judging import features_of
from raq2sql.reading.tables.placed import tables_in_text
from raq2sql.reading.tables.stacks import Stack, find_stacks
from raq2sql.reading.tree import Tree


def find_tables(page: Page) -> list[Table]:
    """The page's tables in reading order. One in a cell of another comes after that."""
    tables: list[Table] = []
    taken: set[int] = set()
    for stack in reversed(find_stacks(page)):
        for table in _tables_in(page.tree, stack, taken):
            tables.append(table)
            if len(table.rows) > 1:
                taken.update(phrase.index for cell in table.cells for phrase in cell.phrases)
    return sorted(tables, key=lambda table: (table.rect[1], table.rect[0], -table.rect[3]))


def _tables_in(tree: Tree, stack: Stack, taken: set[int]) -> Iterator[Table]:
    for run in runs_of_rows(stack):
        blocks = stack[run.start : run.stop]
        tables = _read(tree, blocks, taken)
        if len(blocks) > 1 and not any(RowKind.HEADING in table.rows for table in tables):
            # Without headings to hold them together, rows in different groups are different tables.
            parts = [blocks[part.start : part.stop] for part in runs_of_rows(blocks, strict=True)]
            if parts != [blocks]:
                tables = [table for part in parts for table in _read(tree, part, taken)]
        yield from tables
    for is_loose, group in groupby(stack, key=lambda block: block.loose):
        if is_loose:
            for boxes in tables_in_text([box for block in group for box in block.boxes]):
                yield from _read(tree, [Block(boxes)], taken)


def _read(tree: Tree, blocks: list[Block], taken: set[int]) -> list[Table]:
    boxes = [box for block in blocks for box in block.boxes]
    empty = [box for block in blocks for box in block.empty]
    first = boxes[0]
    right_to_left = tree.elements.rtl[
        tree.parent[first.element] if first.element else first.phrases[0].holders[-1]
    ]
    grid = boxes_to_grid(boxes, empty, right_to_left)
    if len(grid.rows[0]) < 2:
        return []
    kinds = kinds_of_rows(tree, grid.rows)
    if RowKind.DATA not in kinds:
        return []
    if settings.score(features_of(tree, grid, kinds, blocks[0].grid, taken), settings.TABLE) <= 0:
        return []
    return [_table(tree, grid.rows, kinds)]


def _table(tree: Tree, rows: list[Row], kinds: list[RowKind]) -> Table:
    """Titles across the top and the foot of a grid are the table's title and its notes."""
    inner = [index for index, kind in enumerate(kinds) if kind is not RowKind.TITLE]
    start, end = inner[0], inner[-1] + 1
    title = [phrase for row in rows[:start] for cell in filled(row) for phrase in cell.phrases]
    notes = [phrase for row in rows[end:] for cell in filled(row) for phrase in cell.phrases]
    rows, kinds = rows[start:end], kinds[start:end]
    heading_columns = count_heading_columns(tree, rows, kinds)
    cells = list(dict.fromkeys(cell for row in rows for cell in row))
    for cell in cells:
        top, bottom = max(cell.row, start), min(cell.row + cell.row_span, end)
        cell.row, cell.row_span = top - start, bottom - top
    return Table(
        cells, kinds, len(rows[0]), union(cell.rect for cell in cells), heading_columns, title, notes
    )
