"""Tell a grid's rows of headings and its titles from its data, and find the headings of its rows."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from raq2sql.reading.marks import COLONS, could_be_label
from raq2sql.reading.structure import Cell, RowKind
from raq2sql.reading.tables import settings
from raq2sql.reading.tables.cells import (
    Row,
    filled,
    holds_amount,
    holds_figure,
    holds_year,
    is_bold,
    is_marked,
    labelling,
    share,
    text_of,
)
from raq2sql.reading.tree import Tree

_NUMBER = re.compile(r"[-−(+$€£ ]*\.?\d(?:[\d., ]*\d)?\)?")


class _Look(NamedTuple):
    bold: bool
    font_size: float
    background: str | None
    color: str | None  # none for a link, whose colour says only that it is one


class _Column(NamedTuple):
    """What a column holds under some row."""

    looks: set[_Look]  # those that are not rare in it
    marked: bool
    shapes: list[str]  # of its figures, if it is mostly figures
    years: bool


def kinds_of_rows(tree: Tree, rows: list[Row]) -> list[RowKind]:
    kinds = [RowKind.TITLE if _is_title(row, index) else RowKind.DATA for index, row in enumerate(rows)]
    headings = _headings_from(tree, rows, kinds, 0)
    if headings:
        for index in headings + _later_headings(tree, rows, kinds, headings):
            kinds[index] = RowKind.HEADING
        for index, row in enumerate(rows):
            if kinds[index] is RowKind.DATA and _is_group_title(row):
                kinds[index] = RowKind.TITLE
    return kinds


def _is_title(row: Row, index: int) -> bool:
    """Whether its only text starts in the first column and crosses most of the others."""
    first = row[0]
    is_wide = first.column_span > max(1, len(row) / 2) and first.row == index and first.row_span == 1
    return is_wide and filled(row) == [first]


def _is_group_title(row: Row) -> bool:
    """Whether it is like "Operating expenses:" in a statement, with no value in any of several columns."""
    first = row[0]
    if len(row) < 3 or row[-1].phrases or filled(row) != [first] or first.row_span > 1:
        return False
    return first.phrases[0].style.bold or text_of(first).endswith(COLONS)


def _headings_from(tree: Tree, rows: list[Row], kinds: list[RowKind], start: int) -> list[int]:
    """The rows of headings that stand one over another from `start` on."""
    window = range(start, min(start + settings.SAMPLE, len(rows)))
    indexes = [index for index in window if kinds[index] is not RowKind.TITLE]
    count, above = 0, None
    for place, index in enumerate(indexes[: settings.MOST_HEADING_ROWS]):
        row = rows[index]
        features = _features(tree, row, index, above, [rows[each] for each in indexes[place + 1 :]])
        if settings.score(features, settings.HEADING_ROW) > 0:
            count = place + 1
        elif features["amounts"] or (row[0].phrases and len(set(row)) == len(row)):
            break  # otherwise it may be an upper heading, which the row under it will show
        above = row
    return indexes[:count]


def _later_headings(tree: Tree, rows: list[Row], kinds: list[RowKind], first: list[int]) -> list[int]:
    """Rows that repeat the first headings, or are set like them and head what follows."""
    texts = {tuple(map(text_of, rows[index])) for index in first if len(filled(rows[index])) > 1}
    model = _look(tree, filled(rows[first[-1]])[-1])

    def is_alike(index: int) -> bool:
        cell = next((cell for cell in reversed(rows[index]) if cell.phrases), rows[index][0])
        return cell.column > 0 and cell.phrases[0].style.bold and not holds_amount(cell)

    starts = {each[0] for each in texts}
    rest = range(first[-1] + 1, len(rows))
    found = [
        index
        for index in rest
        if text_of(rows[index][0]) in starts and tuple(map(text_of, rows[index])) in texts
    ]
    for alike, group in groupby(rest, is_alike) if model.bold else ():
        indexes = list(group) if alike else []
        is_set_apart = 0 < len(indexes) <= settings.MOST_HEADING_ROWS and indexes[-1] + 1 < len(rows)
        if is_set_apart and _look(tree, filled(rows[indexes[-1]])[-1]) == model:
            found += _headings_from(tree, rows, kinds, indexes[0])
    return found


def _features(tree: Tree, row: Row, index: int, above: Row | None, below: list[Row]) -> settings.Features:
    cells = [cell for cell in filled(row) if cell.row == index]
    later = [cell for cell in cells if cell.column]  # the first column may stand out all the way down
    columns = {cell: _profile(tree, cell, below) for cell in cells}
    over_figures = [cell for cell in cells if columns[cell].shapes]
    words = [
        cell for cell in over_figures if not holds_figure(cell) or holds_year(cell) > columns[cell].years
    ]
    values = [cell for cell in over_figures if cell not in words and _shape(cell) in columns[cell].shapes]

    def is_clear(cell: Cell) -> bool:
        """In pairs, too, a figure may stand under a word, as the value of the label on its left."""
        shapes, left = columns[cell].shapes, below[0][cell.column - 1]
        is_uniform = len(set(shapes)) <= len(shapes) / 2
        return (
            is_uniform or cell.column % 2 == 0 or len(row) % 2 == 1 or not left.phrases or holds_figure(left)
        )

    def is_numbering(cell: Cell) -> bool:
        """Whether a figure may yet be a heading, as the number of a round or of a week is."""
        is_louder = is_bold(cell) and not any(look.bold for look in columns[cell].looks)
        return is_marked(tree, cell) or (is_louder and len(values) > 2 and cell.phrases[0].text.isdigit())

    divides = above is not None and any(above[cell.column].column_span > cell.column_span for cell in later)
    is_pair = (
        bool(row[1].phrases and below)
        and min(labelling(tree, row), labelling(tree, below[0])) > settings.PLAIN_LABEL
    )
    return {
        "marked": share(is_marked(tree, cell) > columns[cell].marked for cell in later),
        "stands_out": bool(below)
        and share(_stands_out(_look(tree, cell), columns[cell].looks) for cell in later),
        "words_over_figures": bool(later)
        and any(map(is_clear, words))
        and len(words) / (len(words) + len(values)),
        "empty_corner": bool(later and below and not row[0].phrases and below[0][0].phrases),
        "divides_a_heading": divides,
        "follows_whole_headings": above is not None
        and not divides
        and all(cell.phrases for cell in above[1:]),
        "amounts": sum(not is_numbering(cell) for cell in values) / max(len(over_figures), 1),
        "label_and_value": is_pair,
        "prose": share(
            len(text_of(cell)) > 2 * settings.PROSE or len(cell.phrases) > settings.CROWD for cell in cells
        ),
    }


def _profile(tree: Tree, top: Cell, below: list[Row]) -> _Column:
    column = filled(row[top.column] for row in below)
    cells = [cell for cell in column if cell.row > top.row and cell.column == top.column]
    looks = Counter(_look(tree, cell) for cell in cells)
    figures = list(filter(holds_figure, cells))
    return _Column(
        looks={look for look, count in looks.items() if 4 * count > len(cells)} or set(looks),
        marked=share(is_marked(tree, cell) for cell in cells) > 0.5,
        shapes=list(map(_shape, figures)) if len(figures) > len(cells) / 2 else [],
        years=share(map(holds_year, figures)) > 0.5,
    )


def _shape(cell: Cell) -> str:
    """Its text less its number, which "3 kg" shares with "12.5 kg"."""
    return _NUMBER.sub("0", cell.phrases[-1].text)


def _look(tree: Tree, cell: Cell) -> _Look:
    phrase, background = cell.phrases[0], tree.elements.background
    element = phrase.holders[0] if cell.element is None else cell.element
    row = tree.parent[element]
    behind = background[element] or background[row] or background[tree.parent[row]]
    return _Look(
        phrase.style.bold, phrase.style.font_size, behind, None if phrase.href else phrase.style.color
    )


def _stands_out(look: _Look, others: set[_Look]) -> bool:
    if not others:
        return look.bold
    return not any(
        look[:3] == other[:3] and (look.color == other.color or None in (look.color, other.color))
        for other in others
    )


def count_heading_columns(tree: Tree, rows: list[Row], kinds: list[RowKind]) -> int:
    """The first column names the rows if it is marked so or holds words. So does a second that divides it."""
    data = [row for row, kind in zip(rows, kinds, strict=True) if kind is RowKind.DATA][: settings.SAMPLE]
    width, marked = len(rows[0]), 0
    while marked < width - 1 and share(is_marked(tree, row[marked]) for row in data) > 0.5:
        marked += 1
    names, seconds = filled(row[0] for row in data), filled(row[1] for row in data)
    is_named = (
        share(
            could_be_label(cell.phrases[0].text[:20]) > holds_amount(cell) or holds_year(cell)
            for cell in names
        )
        > 0.5
    )
    is_divided = (
        width > 2 and any(cell.row_span > 1 for cell in names) and share(map(holds_figure, seconds)) < 0.5
    )
    return marked if 0 < marked < width - 1 or marked == 1 else is_named * (1 + is_divided)
