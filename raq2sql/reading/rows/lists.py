"""The rows that describe lists and tables: their titles, their columns and their cells."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator

from raq2sql.model.folding import fold, stem
from raq2sql.reading.columns import Lookups, Positions
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.rows.boxes import Row, edges
from raq2sql.reading.structure import Field, Reading, RecordList, RowKind, Table

_NEAR = 12  # phrases from a heading to a table that it may name
_PREVIEW = 6  # phrases of a list's first record


def _headings(reading: Reading) -> dict[int, Phrase]:
    """The heading of the innermost section that each phrase is in."""
    sections = sorted(reading.sections, key=lambda each: -len(each.phrases))
    return {phrase.index: section.heading for section in sections for phrase in section.phrases}


def list_rows(reading: Reading) -> Iterator[Row]:
    headings = _headings(reading)
    for list_id, each in enumerate(reading.lists, 1):
        first = next((record for record in each.records if record.phrases), None)
        # A card's own heading governs the rest of the card, and not the list.
        heading = first and headings.get(min(phrase.index for phrase in first.phrases))
        yield {
            "list_id": list_id,
            "main": each.main,
            "size": len(each.records),
            "links": sum(record.href is not None for record in each.records),
            "more_links": any(
                _has_several_links(reading.page, table)
                for table in {record.table for record in each.records}
                if table
            ),
            "stems": list({stem(label): None for label in each.labels}),
            "heading": heading and heading.text,
            "first_text": first and reading.page.join(first.phrases[:_PREVIEW]),
        }


def _has_several_links(page: Page, table: Table) -> bool:
    """Whether a cell has more links than the one that its field gives."""
    tree = page.tree
    elements = (cell.element for cell in table.cells if table.rows[cell.row] is RowKind.DATA)
    return any(len({*tree.href[each : tree.last_id[each] + 1]} - {None}) > 1 for each in elements if each)


def table_rows(reading: Reading) -> Iterator[Row]:
    page, headings = reading.page, _headings(reading)
    list_ids = {
        record.table: number for number, each in enumerate(reading.lists, 1) for record in each.records
    }
    for table_id, table in enumerate(reading.tables, 1):
        first = next((phrase.index for phrase in table.phrases()), -1)
        heading = headings.get(first)
        top = [
            cell
            for cell in table.cells
            if table.rows[cell.row] is RowKind.HEADING and cell.row == table.rows.index(RowKind.HEADING)
        ]
        yield {
            "table_id": table_id,
            "list_id": list_ids.get(table),
            "row_count": table.rows.count(RowKind.DATA),
            "column_count": len(table.text_columns()),
            "title": page.join(table.title)
            or (heading.text if heading and first - heading.index <= _NEAR else None),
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
        for position, column in sorted(columns.items()):
            names = [field.labels[0] for field in column if field.labels]
            name = names[0] if 2 * len(names) > len(column) else None
            by_label = name is not None and _finds_just(fold(name), position, each, lookups, positions)
            yield {"list_id": list_id, "position": position, **_column(name, by_label, column, fields)}
        # Several pairs on one line are one part, and still a column each.
        shown = {field for column in columns.values() for field in column}
        for label in _other_labels(each, lookups, shown):
            column = [field for record in each.records for field in lookups[record].get(fold(label), [])]
            yield {"list_id": list_id, "position": None, **_column(label, True, column, fields)}


def _finds_just(label: str, position: int, rows: RecordList, lookups: Lookups, positions: Positions) -> bool:
    """Whether in each record the label finds the part at that position, and no other."""
    return all(
        {field for field in lookups[record].get(label, []) if field.phrases or field.cell}
        == {positions[record].get(position)} - {None}
        for record in rows.records
    )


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


def _column(name: str | None, by_label: bool, column: list[Field], fields: dict[Field, Row]) -> Row:
    rows = [(fields[field], field.records[0].href) for field in column if field in fields]
    looks = Counter(f"{row['tag']} {row['bold']} {row['font_size']} {row['color']}" for row, _ in rows)
    return {
        "name": name and name.rstrip(":： "),
        "by_label": by_label,
        "look": max(looks, key=looks.__getitem__, default=""),
        "texts": sum(row["text"] is not None for row, _ in rows),
        "main_links": sum(row["href"] is not None and row["href"] == main for row, main in rows),
        "other_links": sum(row["href"] not in (None, main) for row, main in rows),
        "pictures": sum(row["src"] is not None for row, _ in rows),
    }


def cell_rows(reading: Reading) -> Iterator[Row]:
    """Each table as a grid of text. A column of pictures is left to the fields."""
    for table_id, table in enumerate(reading.tables, 1):
        columns = table.text_columns()
        for cell_id, cell in enumerate(table.cells, 1):
            start, end = (
                bisect_left(columns, each) for each in (cell.column, cell.column + cell.column_span)
            )
            if start < end:
                yield {
                    "table_id": table_id,
                    "cell_id": cell_id,
                    "row_index": cell.row,
                    "column_index": start,
                    "row_span": cell.row_span,
                    "column_span": end - start,
                    "is_heading": table.rows[cell.row] is RowKind.HEADING,
                    "text": reading.page.join(cell.phrases) or None,
                    "href": reading.page.first_link(cell.phrases, cell.element),
                    **edges(cell.rect),
                }
