"""The lists that tables give: a record for each data row, or for each few rows that repeat together."""

from collections import defaultdict
from itertools import pairwise

from raq2sql.model.geometry import union
from raq2sql.reading import settings
from raq2sql.reading.page import Page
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


def _look(cells: list[Cell]) -> tuple[object, ...]:
    """How a row starts: the column and span of its first text, and the type of its largest."""
    filled = [cell for cell in cells if cell.phrases]
    largest = max((phrase.style.font_size, phrase.style.bold) for cell in filled for phrase in cell.phrases)
    return filled[0].column, filled[0].column_span, largest, len(filled) > 1


def _starts_of_records(looks: list[tuple[object, ...]]) -> list[int]:
    """Rows like the first start the records if they take turns with lesser ones. Otherwise every row does."""
    starts = [row for row, look in enumerate(looks) if look == looks[0]]
    lengths = [end - start for start, end in pairwise([*starts, len(looks)])]
    usual = max(set(lengths), key=lengths.count, default=1)
    is_regular = lengths.count(usual) >= settings.REGULAR_ROWS * len(lengths)
    has_details = all(look[3] is False or look[2] != looks[0][2] for look in looks if look != looks[0])
    if len(starts) > 1 and 1 < usual <= settings.MOST_ROWS and is_regular and has_details:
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
    start = min(phrase.index for cell in table.cells for phrase in cell.phrases)
    between = start - max(phrase.index for phrase in earlier.records[-1].phrases) - 1
    is_pairs = (
        table.column_count == 2 and not _headings(table) and not any(each.href for each in records[0].phrases)
    )
    return 0 <= between <= settings.LONGEST_CUT and _headings(before) == _headings(table) and not is_pairs


def _headings(table: Table) -> set[tuple[int, str]]:
    return {
        (cell.column, phrase.text)
        for cell in table.cells
        if table.rows[cell.row] is RowKind.HEADING
        for phrase in cell.phrases
    }
