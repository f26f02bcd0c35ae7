"""Score a grid: is it a table, or only a way to lay out a page?"""

import re

from raq2sql.reading.marks import could_be_label
from raq2sql.reading.structure import Cell, RowKind
from raq2sql.reading.tables import settings
from raq2sql.reading.tables.cells import Row, filled, holds_figure, is_label, share, text_of
from raq2sql.reading.tables.grid import Grid
from raq2sql.reading.tables.settings import Features
from raq2sql.reading.tree import Tree

_LIST_MARKER = re.compile(r"[(\[]?(?:\d{1,2}[.)\]]|[a-zA-Z][.)\]]|[ivx]+[.)])|[^\w\s]{1,3}|[a-z⁰¹²³⁴-⁹⁽⁾]{1}")
_TABLE_ROLES = frozenset({"table", "grid", "treegrid"})


def features_of(
    tree: Tree, grid: Grid, kinds: list[RowKind], element: int | None, taken: set[int]
) -> Features:
    """`element` is the table or CSS grid that it is, if any. `taken` has the phrases of the tables so far."""
    data = [row for row, kind in zip(grid.rows, kinds, strict=True) if kind is RowKind.DATA][
        : settings.SAMPLE
    ]
    cells = filled(cell for row in data for cell in row)
    columns = [filled(column) for column in zip(*data, strict=True)]
    phrases = [phrase for cell in cells for phrase in cell.phrases]
    full = [row for row in data if len(filled(row)) > 1]
    role = None if element is None else tree.elements.attrs[element].get("role")
    is_table = element is not None and tree.elements.display[element].endswith("table")
    headed = RowKind.HEADING in kinds
    labels = share(is_label(tree, row[0], row[1]) for row in data)
    return {
        "headings": headed,
        "labels": labels,
        "figures": max((share(map(holds_figure, column)) for column in columns[1:]), default=0)
        * share(could_be_label(text_of(row[0])[:20]) or len(full) > 1 for row in data),
        "rows": min(max(len(full) - 1, 0), 3) / 3,
        "plain_cells": share(
            len(cell.phrases) == 1 and len(text_of(cell)) < settings.PROSE for cell in cells
        ),
        "ruled": share(cell.element is not None and tree.elements.border[cell.element] for cell in cells),
        "table_markup": is_table or role in _TABLE_ROLES,
        "one_row": len(data) < 2 and not headed,
        "presentation_role": role in ("presentation", "none"),
        "crowded": sum(len(cell.phrases) for cell in cells if len(cell.phrases) > settings.CROWD)
        / max(len(phrases), 1),
        "holds_tables": share(phrase.index in taken for phrase in phrases),
        "cards": share(map(_are_alike, data)),
        "links": share(all(cell.phrases[0].href for cell in filled(row)) for row in data) * (not headed),
        "prose": min(
            (share(len(text_of(cell)) > settings.PROSE / 2 for cell in column) for column in columns),
            default=0,
        )
        * (not headed),
        "list_markers": len(columns) == 2
        and share(_LIST_MARKER.fullmatch(text_of(cell)) for cell in columns[0]),
        "sparse": share(not cell.phrases for row in data for cell in row) * (not headed) * (1 - labels),
        "overlaps": min(grid.overlaps / max(len(cells), 1), 1),
    }


def _are_alike(row: Row) -> bool:
    """Whether its cells each have several parts, and begin alike."""
    cells = filled(row)
    return (
        len(cells) > 1
        and len(set(map(_opening, cells))) == 1
        and all(len(cell.phrases) > 1 for cell in cells)
    )


def _opening(cell: Cell) -> tuple[object, ...]:
    phrase = cell.phrases[0]
    return phrase.style, phrase.href is None, holds_figure(cell)
