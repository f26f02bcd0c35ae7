"""Find a page's tables from where its boxes stand, whatever they are made of.

stacks    elements         -> stacks of blocks: rows, grids and loose text, one over another
          (parallel opens boxes that are whole columns)
joining   a stack          -> runs of blocks whose columns agree
placed    loose text       -> stretches of lines that share their gutters (with prose and gutters)
wrapping  such a stretch   -> a box for each cell (with cutting)
grid      boxes            -> rows and columns
headings  a grid           -> the kind of each row, and the columns that head the rows
judging   a grid           -> the features that say whether it is a table
printed   placed tables    -> those side by side apart, and those that a page break cuts together
captions  tables           -> their titles and notes

Every tolerance and weight is in weights.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby

from raq2sql.model.geometry import union
from raq2sql.reading.page import Page
from raq2sql.reading.scoring import score
from raq2sql.reading.structure import RowKind, Table
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Block, Stack
from raq2sql.reading.tables.captions import add_captions
from raq2sql.reading.tables.cells import Row, filled, text_of
from raq2sql.reading.tables.grid import boxes_to_grid
from raq2sql.reading.tables.headings import count_heading_columns, kinds_of_rows
from raq2sql.reading.tables.joining import runs_of_rows
from raq2sql.reading.tables.judging import table_features
from raq2sql.reading.tables.placed import stretches_in_columns
from raq2sql.reading.tables.printed import joined_over_breaks, lefts_of_other_tables
from raq2sql.reading.tables.stacks import find_stacks
from raq2sql.reading.tables.wrapping import cells_of
from raq2sql.reading.tree import Tree


def find_tables(page: Page) -> list[Table]:
    """The page's tables in reading order. One in a cell of another comes after that."""
    tables: list[Table] = []
    taken: set[int] = set()
    for stack in reversed(find_stacks(page)):
        for table in [*_tables_of_boxes(page.tree, stack, taken), *_tables_of_text(page.tree, stack)]:
            tables.append(table)
            if len(table.rows) > 1:
                taken.update(phrase.index for phrase in table.phrases())
    tables.sort(key=lambda table: (table.rect[1], table.rect[0], -table.rect[3]))
    tables = joined_over_breaks(page, tables)
    if tables:
        add_captions(page, tables)
    return tables


def _tables_of_boxes(tree: Tree, stack: Stack, taken: set[int]) -> Iterator[Table]:
    for run in runs_of_rows(stack):
        tables = _read(tree, run, taken)
        if len(run) > 1 and not any(RowKind.HEADING in table.rows for table in tables):
            # Without headings to hold them together, rows in different groups are different tables.
            parts = list(runs_of_rows(run, strict=True))
            if parts != [run]:
                tables = [table for part in parts for table in _read(tree, part, taken)]
        yield from tables


def _tables_of_text(tree: Tree, stack: Stack) -> Iterator[Table]:
    for (is_loose, _), blocks in groupby(stack, key=lambda block: (block.loose, block.group)):
        boxes = [box for block in blocks for box in block.boxes] if is_loose else []
        for lines in stretches_in_columns(boxes) if len(boxes) > 2 else ():
            if cells := cells_of(tree.runs, lines):
                yield from _read(tree, [Block(cells)], set())


def _read(tree: Tree, blocks: Stack, taken: set[int]) -> list[Table]:
    boxes = [box for block in blocks for box in block.boxes]
    holder = tree.parent[boxes[0].element or boxes[0].phrases[0].holders[-1]]
    grid = boxes_to_grid(boxes, [box for block in blocks for box in block.empty], tree.elements.rtl[holder])
    if len(grid[0]) < 2:
        return []
    kinds = kinds_of_rows(tree, grid)
    is_placed = all(box.element is None for box in boxes)
    lefts = lefts_of_other_tables(grid, kinds) if is_placed else []
    if parts := _split(blocks, list(_tops_of_new_headings(grid, kinds)), lefts):
        return [table for part in parts for table in _read(tree, [part], taken)]
    if RowKind.DATA not in kinds:
        return []
    features = table_features(tree, grid, kinds, blocks[0].holder, taken)
    return [_table(tree, grid, kinds)] if score(weights.TABLE, features) > 0 else []


def _tops_of_new_headings(rows: list[Row], kinds: list[RowKind]) -> Iterator[int]:
    """Where another table starts: at headings that are no repeat of those above, or at their title."""
    known: set[tuple[str, ...]] = set()
    for is_data, group in groupby(range(len(rows)), key=lambda index: kinds[index] is RowKind.DATA):
        indexes = [] if is_data else list(group)
        texts = {tuple(map(text_of, rows[each])) for each in indexes if kinds[each] is RowKind.HEADING}
        if not texts <= known:
            first = rows[indexes[0]]
            if known and indexes[-1] + 1 < len(rows) and all(cell.row == indexes[0] for cell in first):
                yield min(cell.rect[1] for cell in first)
            known = texts


def _split(blocks: Stack, tops: list[int], lefts: list[int]) -> Stack:
    """The boxes from each top, or else each left, to the next; none for one table."""
    parts = [Block([], holder=blocks[0].holder) for _ in range(len(tops or lefts) + 1)]
    for block in blocks if tops or lefts else ():
        for box in block.boxes + block.empty:
            part = parts[bisect(tops, box.down[0]) if tops else bisect(lefts, (box.x1 + box.x2) / 2)]
            (part.boxes if box.phrases else part.empty).append(box)
    return parts if all(part.boxes for part in parts) else []


def _table(tree: Tree, rows: list[Row], kinds: list[RowKind]) -> Table:
    """Titles across the top and the foot of a grid are the table's title and its notes."""
    inner = [index for index, kind in enumerate(kinds) if kind is not RowKind.TITLE]
    start, stop = inner[0], inner[-1] + 1
    title = [phrase for row in rows[:start] for cell in filled(row) for phrase in cell.phrases]
    notes = [phrase for row in rows[stop:] for cell in filled(row) for phrase in cell.phrases]
    rows, kinds = rows[start:stop], kinds[start:stop]
    heading_columns = count_heading_columns(tree, rows, kinds)
    cells = list(dict.fromkeys(cell for row in rows for cell in row))
    for cell in cells if start or notes else ():
        top, bottom = max(cell.row, start), min(cell.row + cell.row_span, stop)
        cell.row, cell.row_span = top - start, bottom - top
    rect = union(cell.rect for cell in cells)
    return Table(cells, kinds, len(rows[0]), rect, heading_columns, title, notes)
