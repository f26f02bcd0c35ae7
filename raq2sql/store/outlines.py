"""What lists and tables some pages have, without their rows."""

from collections import defaultdict
from typing import NamedTuple, TypeVar

from raq2sql.store.database import Database


class ListOutline(NamedTuple):
    list_id: int
    main: bool
    size: int
    links: int
    more_links: bool
    stems: list[str]
    heading: str | None
    first_text: str | None


class TableOutline(NamedTuple):
    table_id: int
    list_id: int | None
    row_count: int
    column_count: int
    title: str | None
    notes: str | None
    headings: list[str]


class ColumnOutline(NamedTuple):
    list_id: int
    position: int | None
    name: str | None
    by_label: bool
    look: str
    texts: int
    main_links: int
    other_links: int
    pictures: int


class CellText(NamedTuple):
    table_id: int
    is_heading: bool
    text: str | None


Outline = TypeVar("Outline", ListOutline, TableOutline, ColumnOutline, CellText)

_TABLES = {
    ListOutline: "layout_lists",
    TableOutline: "layout_tables",
    ColumnOutline: "layout_columns",
    CellText: "layout_cells",
}


def outlines(database: Database, kind: type[Outline], snapshots: str) -> dict[int, list[Outline]]:
    """By layout_id, in the order of their first columns. `snapshots` is SQL for the layout_ids to cover."""
    columns = ", ".join(f'"{name}"' for name in kind._fields)
    found = defaultdict(list)
    for layout_id, *row in database.rows(
        f"SELECT layout_id, {columns} FROM {_TABLES[kind]} WHERE layout_id IN ({snapshots}) ORDER BY ALL"
    ):
        found[layout_id].append(kind(*row))
    return found
