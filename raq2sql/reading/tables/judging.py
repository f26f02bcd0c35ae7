"""Score a grid: is it a table, or only a way to lay out a page?"""

import re
from itertools import pairwise
from statistics import median_low

from raq2sql.reading.page import SENTENCE
from raq2sql.reading.scoring import Features, share
from raq2sql.reading.structure import Cell, RowKind
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box
from raq2sql.reading.tables.cells import (
    Row,
    filled,
    holds_figure,
    holds_year,
    is_action,
    labelling,
    sample_of_data,
    text_of,
)
from raq2sql.reading.tree import HEADINGS, Tree

_LIST_MARKER = re.compile(r"[(\[]?(?:\d{1,2}|[a-zA-Z]|[ivx]+)[.)\]]|[^\w\s]{1,3}|[a-z⁰¹²³⁴-⁹⁽⁾]")
_NUMBER = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]+)?")
_TABLE_ROLES = frozenset({"table", "grid", "treegrid"})


def table_features(
    tree: Tree, grid: list[Row], kinds: list[RowKind], holder: int | None, taken: set[int]
) -> Features:
    """`holder` is the element whose cells they are, if any. `taken` has the phrases of the tables so far."""
    data = sample_of_data(grid, kinds)
    rows = [filled(row) for row in data]
    columns = [filled(column) for column in zip(*data, strict=True)]
    cells = filled(cell for row in rows for cell in row)
    boxes = [cell.element for cell in cells if cell.element is not None]
    phrases = [phrase for cell in cells for phrase in cell.phrases]
    elements = tree.elements
    role = None if holder is None else elements.attrs[holder].get("role")
    is_table = role in _TABLE_ROLES or (holder is not None and elements.display[holder].endswith("table"))
    is_headed = RowKind.HEADING in kinds
    is_doubtful = not is_headed or len(data) < 2
    labels = sum(labelling(tree, row) for row in data) / len(data)
    ruled = share(elements.border[box] for box in boxes)
    gaps = max(2 * share(not cell.phrases for row in data for cell in row) - 0.5, 0)
    links = share(all(is_action(tree, cell) for cell in row) for row in rows)
    items = share(len(row) > 2 and _are_alike(row) for row in rows)
    features = {
        "headings": is_headed,
        "labels": labels,
        "figures": max(share(map(holds_figure, column)) for column in columns[1:]),
        "rows": min(max(sum(len(row) > 1 for row in rows) - 1, 0), 3) / 3,
        "plain_cells": share(map(_is_plain, cells)),
        "ruled": ruled,
        "table_markup": is_table,
        "one_row": len(data) < 2 and not is_headed,
        "crowded": share(len(cell.phrases) > weights.CROWD for cell in cells for _ in cell.phrases),
        "holds_tables": share(phrase.index in taken for phrase in phrases),
        "cards": share(_are_alike(row) and all(map(_has_parts, row)) for row in rows),
        "titled_cells": share(_is_titled(tree, cell) for cell in cells),
        "items": 0 if is_headed or is_table else items * (1 - ruled),
        "list_items": not is_headed and share(elements.display[box] == "list-item" for box in boxes),
        "links": is_doubtful * links * (1 - ruled / 2),
        "prose": is_doubtful and min(share(map(_is_wordy, column)) for column in columns),
        "list_markers": len(columns) == 2 and share(map(_LIST_MARKER.fullmatch, map(text_of, columns[0]))),
        "sparse": gaps * (1 - labels) / (1 + is_headed),
    }
    if not boxes:
        features |= {
            "no_boxes": 1,
            "scattered": gaps if not is_headed or len(columns) == 2 else 0,
            "ragged": share(not _are_aligned(*pair) for column in columns for pair in pairwise(column)),
            "axis": _is_axis(columns[0]),
            "only_figures": not is_headed and all(map(holds_figure, cells)),
        }
    return features


def _is_plain(cell: Cell) -> bool:
    return len(cell.phrases) == 1 and len(text_of(cell)) < SENTENCE


def _is_wordy(cell: Cell) -> bool:
    return len(text_of(cell)) > weights.WORDY


def _are_alike(row: Row) -> bool:
    openings = {(cell.phrases[0].style, cell.phrases[0].href is None, holds_figure(cell)) for cell in row}
    return len(row) > 1 and len(openings) == 1


def _are_aligned(upper: Cell, lower: Cell) -> bool:
    one, other = (Box(*cell.phrases[0].ink, cell.phrases) for cell in (upper, lower))
    return one.drift(other) <= one.line_height


def _is_axis(column: Row) -> bool:
    """Whether its numbers fall in equal steps, as they do beside a chart."""
    texts = [text_of(cell).replace(",", "").rstrip("%") for cell in column if not holds_year(cell)]
    numbers = [float(text) for text in texts if _NUMBER.fullmatch(text)]
    steps = [round(upper - lower, 6) for upper, lower in pairwise(numbers)]
    return len(steps) > 2 and median_low(steps) > 0 and 2 * steps.count(median_low(steps)) > len(steps)


def _is_titled(tree: Tree, cell: Cell) -> bool:
    """Whether it has a title of its own, as a card or a section does."""
    first, last = cell.phrases[0], cell.phrases[-1]
    is_tagged = first is not last and any(tree.has_tag(each.holders, HEADINGS) for each in (first, last))
    return is_tagged or first.style.font_size > weights.TITLE_SIZE * last.style.font_size


def _has_parts(cell: Cell) -> bool:
    return len(cell.phrases) > 1 or cell.phrases[0].is_divided
