"""A list as a table: which field of each record stands in which column, and what each label looks up."""

from collections import defaultdict
from collections.abc import Iterator

from raq2sql.model.folding import fold
from raq2sql.reading.fields.owners import records_around
from raq2sql.reading.fields.weights import MOST_ROWS_OF_PAIRS
from raq2sql.reading.page import Phrase
from raq2sql.reading.structure import Field, Position, Reading, Record, RecordList, RowKind, Section, Table

TITLE_POSITION = 0  # the title that a table's row stands under comes before its first column

Owner = Record | Section | None  # None stands for the page
Lookups = dict[Owner, dict[str, list[Field]]]  # by folded label
Positions = dict[Record, dict[int, Field]]  # by column, from 1


def fields_by_label(reading: Reading) -> Lookups:
    """What `field("X")` and `r["X"]` choose from."""
    page = reading.page
    records = records_around(page, reading.lists)
    sections: list[list[Section]] = [[] for _ in page.phrases]
    for section in reading.sections:
        for phrase in section.phrases:
            sections[phrase.index].append(section)
    by_row = {record for each in reading.lists if _is_pairs_with_headings(each) for record in each.records}
    lookups: Lookups = defaultdict(lambda: defaultdict(list))
    folded = {label: fold(label) for field in reading.fields for label in field.labels}
    for field in (each for each in reading.fields if each.labels):
        around = sections[field.label_phrases[0].index]
        owners: list[Owner] = [*field.records, *[None] * field.own]
        owners += [
            each for each in around if not field.bound or field.records[-1] in records[each.heading.index]
        ]
        for owner in owners:
            for label in {folded[label]: None for label in field.labels}:
                lookups[owner][label].append(field)
        if field.row_heading and field.cell and field.cell.column and field.records[0] in by_row:
            for owner in (None, *around):
                lookups[owner][fold(field.row_heading)].append(field)
    return lookups


def _is_pairs_with_headings(rows: RecordList) -> bool:
    """Under "Feature | Value", each row's heading labels its one value."""
    return bool(rows.table and rows.table.column_count == 2 and len(rows.records) <= MOST_ROWS_OF_PAIRS)


def fields_by_position(reading: Reading) -> Positions:
    """What `r[2]` gives. A part that is no labelled value gets a field of its own, with no label."""
    positions: Positions = defaultdict(dict)
    pairs: dict[int, list[Field]] = defaultdict(list)
    for field in reading.fields:
        is_cell = field.position is Position.COLUMN
        if is_cell and field.cell and not field.records[0].parts:
            columns = range(field.cell.column + 1, field.cell.column + field.cell.column_span + 1)
            positions[field.records[0]].update(dict.fromkeys(columns, field))
        else:
            for index in {phrase.index for phrase in (*field.label_phrases[: not is_cell], *field.phrases)}:
                pairs[index].append(field)
    titles = dict(_titles(reading))
    for each in filter(_has_columns, reading.lists):
        for record in each.records:
            if title := titles.get((record.table, record.row)):
                positions[record][TITLE_POSITION] = _unlabelled(record, title)
            for part in record.parts:
                found = {tuple(pairs[phrase.index]) for phrase in part.phrases}
                pair = only[0] if len(found) == 1 and len(only := found.pop()) == 1 else None
                if not (pair and pair.labels and pair.labels[0] in each.labels):
                    positions[record][part.column + 1] = _unlabelled(record, part.phrases, part.element)
                elif pair.phrases and any(phrase.index == pair.phrases[0].index for phrase in part.phrases):
                    positions[record][part.column + 1] = pair
    return positions


def _has_columns(rows: RecordList) -> bool:
    """The one part of a menu's item, or of a plain line, is the record itself."""
    return bool(rows.table or rows.labels) or any(part.column for each in rows.records for part in each.parts)


def _titles(reading: Reading) -> Iterator[tuple[tuple[Table | None, int | None], list[Phrase]]]:
    """For each row of a table, the title across the table that it stands under."""
    for table in (each for each in reading.tables if RowKind.TITLE in each.rows):
        title: list[Phrase] = []
        for row, cells in enumerate(table.places()):
            if table.rows[row] is RowKind.TITLE:
                title = [phrase for cell in dict.fromkeys(cells) for phrase in cell.phrases]
            yield (table, row), title


def _unlabelled(record: Record, phrases: list[Phrase], element: int | None = None) -> Field:
    return Field([], [], phrases, Position.COLUMN, element=element, records=[record])
