"""A reading as rows of the tables in store/derived.sql."""

from raq2sql.model.snapshot import Columns
from raq2sql.reading.rows.boxes import Boxes, Row
from raq2sql.reading.rows.elements import element_columns
from raq2sql.reading.rows.metadata import metadata_rows
from raq2sql.reading.rows.neighbours import neighbour_columns
from raq2sql.reading.rows.phrases import phrase_rows
from raq2sql.reading.rows.units import unit_rows
from raq2sql.reading.structure import Reading


def as_columns(reading: Reading) -> dict[str, Columns]:
    """Each table's rows, less their layout_id. A table with no rows is left out."""
    boxes = Boxes(reading)
    text, elements = element_columns(boxes)
    tables = {"layout_phrases": list(phrase_rows(boxes)), **unit_rows(boxes)}
    tables["layout_metadata"] = list(metadata_rows(reading.page))
    columns = {name: _transposed(rows) for name, rows in tables.items() if rows}
    if phrases := columns.get("layout_phrases"):
        phrases |= neighbour_columns(phrases)
    attributes = boxes.attribute_columns()
    return {"layouts": {"text": [text]}, "layout_boxes": elements, "layout_attributes": attributes, **columns}


def _transposed(rows: list[Row]) -> Columns:
    """The rows of one table have their keys in the same order."""
    columns = zip(*(row.values() for row in rows), strict=True)
    return dict(zip(rows[0], map(list, columns), strict=True))
