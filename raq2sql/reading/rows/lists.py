"""The rows that describe lists and tables: their titles, their columns and their cells."""

from collections import defaultdict
from collections.abc import Iterator

from raq2sql.model.folding import fold
from raq2sql.reading.columns import Lookups, Positions
from raq2sql.reading.rows.boxes import Row, edges
from raq2sql.reading.structure import Field, Reading, RecordList, RowKind

_PREVIEW = 6  # phrases of a list's first record


def _headings(reading: Reading) -> dict[int, str]:
    """The heading of the innermost section that each phrase is in."""
    sections = sorted(reading.sections, key=lambda each: -len(each.phrases))
    return {phrase.index: section.heading.text for section in sections for phrase in section.phrases}


def list_rows(reading: Reading) -> Iterator[Row]:
    headings = _headings(reading)
    for list_id, each in enumerate(reading.lists, 1):
        first = next((record for record in each.records if record.phrases), None)
        # A card's own heading governs the rest of the card, and not the list.
        yield {
            "list_id": list_id,
            "main": each.main,
            "size": len(each.records),
            "heading": first and headings.get(min(phrase.index for phrase in first.phrases)),
            "first_text": first and reading.page.join(first.phrases[:_PREVIEW]),
        }


def table_rows(reading: Reading) -> Iterator[Row]:
    page, headings = reading.page, _headings(reading)
    list_ids = {
        record.table: number for number, each in enumerate(reading.lists, 1) for record in each.records
    }
    for table_id, table in enumerate(reading.tables, 1):
        first = next((phrase.index for cell in table.cells for phrase in cell.phrases), -1)
        top = [
            cell
            for cell in table.cells
            if table.rows[cell.row] is RowKind.HEADING and cell.row == table.rows.index(RowKind.HEADING)
        ]
        yield {
            "table_id": table_id,
            "list_id": list_ids.get(table),
            "row_count": table.rows.count(RowKind.DATA),
            "column_count": table.column_count,
            "title": page.join(table.title) or headings.get(first),
            "notes": page.join(table.notes) or None,
            "headings": [page.join(cell.phrases) for cell in top if cell.phrases],
        }


def column_rows(
    reading: Reading, lookups: Lookups, positions: Positions, fields: dict[Field, Row]
) -> Iterator[Row]:
    for list_id, each in enumerate(reading.lists, 1):
        columns: dict[int, list[Field]] = defaultdict(list)
        for record in each.records:
            for position, field in positions[record].items():
                columns[position].append(field)
        shown = {field for column in columns.values() for field in column}
        for position, column in sorted(columns.items()):
            name = next((field.labels[0] for field in column if field.labels), None)
            is_enough = name and all(
                lookups[record].get(fold(name), [])
                == [field for field in [positions[record].get(position)] if field]
                for record in each.records
            )
            yield _column(list_id, position, name, bool(is_enough), column, fields)
        # Several pairs on one line are one part, and still a column each.
        for label in _other_labels(each, lookups, shown):
            column = [field for record in each.records for field in lookups[record].get(fold(label), [])]
            yield _column(list_id, None, label, True, column, fields)


def _other_labels(cards: RecordList, lookups: Lookups, shown: set[Field]) -> list[str]:
    labels: dict[str, str] = {}
    covered = set()
    for record in cards.records:
        for label, claims in lookups[record].items():
            for field in claims:
                if field in shown:
                    covered.add(label)
                elif field.labels[0] in cards.labels and label == fold(field.labels[0]):
                    labels.setdefault(label, field.labels[0])
    return [shown_as for label, shown_as in labels.items() if label not in covered]


def _column(
    list_id: int,
    position: int | None,
    name: str | None,
    by_label: bool,
    column: list[Field],
    fields: dict[Field, Row],
) -> Row:
    rows = [fields[field] for field in column if field in fields]
    return {
        "list_id": list_id,
        "position": position,
        "name": name and name.rstrip(":： "),
        "by_label": by_label,
        "texts": sum(row["text"] is not None for row in rows),
        "links": sum(row["href"] is not None for row in rows),
        "pictures": sum(row["src"] is not None for row in rows),
    }


def cell_rows(reading: Reading) -> Iterator[Row]:
    for table_id, table in enumerate(reading.tables, 1):
        for cell_id, cell in enumerate(table.cells, 1):
            yield {
                "table_id": table_id,
                "cell_id": cell_id,
                "row_index": cell.row,
                "column_index": cell.column,
                "row_span": cell.row_span,
                "column_span": cell.column_span,
                "is_heading": table.rows[cell.row] is RowKind.HEADING,
                "text": reading.page.join(cell.phrases) or None,
                "href": reading.page.first_link(cell.phrases, cell.element),
                **edges(cell.rect),
            }
