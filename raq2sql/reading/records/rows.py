"""The lists that tables give: a record for each data row, or for each few rows that repeat together."""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from raq2sql.model.geometry import union
from raq2sql.reading.page import Page
from raq2sql.reading.records import weights
from raq2sql.reading.records.candidates import Candidate, repeats
from raq2sql.reading.structure import Cell, Record, RecordList, RowKind, Table


def table_lists(page: Page, tables: list[Table]) -> list[RecordList]:
    """Tables that follow each other with the same headings, as one for each year, give one list."""
    lists: list[RecordList] = []
    for table in tables:
        records = _records(page, table)
        if records and lists and _continues(lists[-1], table, records):
            lists[-1].records += records
        elif records:
            lists.append(RecordList(records, records[0].table))
    return lists


def without_pieces(page: Page, tables: list[Table], candidates: list[Candidate]) -> list[Table]:
    """Leave out tables with no headings whose rows are only some of the like blocks of a longer list.

    Where headings cut a list, a row that is alone under its heading is in no table, and would be lost.
    """
    row_of: dict[tuple[int, int], Table] = {}
    for table in (each for each in tables if RowKind.HEADING not in each.rows):
        for record in _records(page, table):
            indexes = [phrase.index for phrase in record.phrases]
            row_of[min(indexes), max(indexes) + 1] = table
    sizes, pieces = Counter(row_of.values()), set[Table]()
    for blocks in candidates if row_of else []:
        found = Counter(row_of.get((block.start, block.end)) for block in blocks if block.children)
        whole = [table for table, count in found.items() if table and count == sizes[table]]
        are_rows = all(block.linked_letters or block.size > 2 for block in blocks)  # and not pairs
        if whole and are_rows and found[None] and len({block.size for block in blocks}) == 1:
            pieces.update(whole)
    return [table for table in tables if table not in pieces]


def _records(page: Page, table: Table) -> list[Record]:
    cells: dict[int, list[Cell]] = defaultdict(list)
    for cell in table.cells:
        cells[cell.row].append(cell)
    rows = [
        row
        for row, kind in enumerate(table.rows)
        if kind is RowKind.DATA and any(cell.phrases for cell in cells[row])
    ]
    starts = _starts_of_records([_look(cells[row]) for row in rows])
    if table.column_count == 2 and RowKind.HEADING not in table.rows:
        starts = repeats([page.join(cells[row][0].phrases) for row in rows]) or starts
    records = []
    for start, end in pairwise([*starts, len(rows)]):
        own = [cell for row in rows[start:end] for cell in cells[row]]
        # A cell that spans rows would stretch the record over the next ones.
        rects = [cell.rect for cell in own if cell.row_span <= end - start] or [cell.rect for cell in own]
        record = Record(
            [phrase for cell in own for phrase in cell.phrases], union(rects), _elements(page, own)
        )
        if len(starts) == len(rows) or RowKind.HEADING in table.rows:
            record.table, record.row = table, rows[start]
        record.spans_rows = len(starts) < len(rows)
        records.append(record)
    return records


class _Look(NamedTuple):
    column: int  # of the row's first text
    is_wide: bool  # that is its only text, and spans columns
    font_size: float  # of its largest text
    bold: bool


def _look(cells: list[Cell]) -> _Look:
    filled = [cell for cell in cells if cell.phrases]
    largest = max((phrase.style.font_size, phrase.style.bold) for cell in filled for phrase in cell.phrases)
    return _Look(filled[0].column, len(filled) == 1 and filled[0].column_span > 1, *largest)


def _starts_of_records(looks: list[_Look]) -> list[int]:
    """Rows like the first start the records if they take turns with lesser ones. Otherwise every row does."""
    starts = [row for row, look in enumerate(looks) if look == looks[0]]
    lengths = [end - start for start, end in pairwise([*starts, len(looks)])]
    usual = max(set(lengths), key=lengths.count, default=1)
    is_regular = lengths.count(usual) >= weights.REGULAR_ROWS * len(lengths)
    has_details = all(
        each.is_wide or each.font_size < looks[0].font_size for each in set(looks) - {*looks[:1]}
    )
    if len(starts) > 1 and 1 < usual <= weights.MOST_ROWS and is_regular and has_details:
        return starts
    return list(range(len(looks)))


def _elements(page: Page, cells: list[Cell]) -> list[int]:
    """The rows that hold these cells, or else the cells themselves."""
    tree = page.tree
    elements = [cell.element for cell in cells if cell.element is not None]
    rows = (
        tree.parent[each] if tree.elements.display[tree.parent[each]] == "table-row" else each
        for each in elements
    )
    return list(dict.fromkeys(rows))


def _continues(earlier: RecordList, table: Table, records: list[Record]) -> bool:
    before = earlier.records[-1].table
    if before is None or records[0].table is None or before.column_count != table.column_count:
        return False
    start = min(phrase.index for phrase in table.phrases())
    between = start - max(phrase.index for phrase in earlier.records[-1].phrases) - 1
    is_pairs = (
        table.column_count == 2 and not _headings(table) and not any(each.href for each in records[0].phrases)
    )
    return 0 <= between <= weights.LONGEST_CUT and _headings(before) == _headings(table) and not is_pairs


def _headings(table: Table) -> set[tuple[int, str]]:
    return {
        (cell.column, phrase.text)
        for cell in table.cells
        if table.rows[cell.row] is RowKind.HEADING
        for phrase in cell.phrases
    }
