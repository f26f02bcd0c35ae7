"""Tell a grid's rows of headings and its titles from its data, and find the headings of its rows."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from raq2sql.reading.marks import COLONS, DIGIT, is_sign
from raq2sql.reading.page import PARAGRAPH
from raq2sql.reading.scoring import Features, mostly, score, share
from raq2sql.reading.structure import Cell, RowKind
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.cells import (
    Row,
    filled,
    holds_amount,
    holds_figure,
    holds_year,
    is_action,
    is_bold,
    is_marked,
    labelling,
    sample_of_data,
    text_of,
)
from raq2sql.reading.tree import Tree
from raq2sql.reading.words import is_usual_label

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
    units: list[tuple[str, bool]]  # the same, and whether each has a currency sign
    years: bool
    links: bool  # several rows have links in it, or no text as icons have none


def kinds_of_rows(tree: Tree, rows: list[Row]) -> list[RowKind]:
    kinds = [RowKind.TITLE if _is_title(row) else RowKind.DATA for row in rows]
    headings = _headings_from(tree, rows, 0)
    if not headings:
        return kinds
    for index, row in enumerate(rows):
        if index < headings[-1] or _is_group_title(row):
            kinds[index] = RowKind.TITLE
    for index in headings + _later_headings(tree, rows, headings):
        kinds[index] = RowKind.HEADING
    body = slice(headings[-1] + 1, None)
    pairs = len(kinds[body]) // 2
    if pairs > 1 and kinds[body] == [RowKind.DATA, RowKind.TITLE] * pairs:
        kinds[body] = [RowKind.DATA] * 2 * pairs  # each row has its details under it
    return kinds


def _is_lone(row: Row) -> bool:
    return filled(row) == row[:1] and row[0].row_span == 1


def _is_title(row: Row) -> bool:
    """Whether its only text starts in the first column and crosses most of the others."""
    return row[0].column_span > max(1, len(row) / 2) and _is_lone(row)


def _is_group_title(row: Row) -> bool:
    """Whether it is like "Operating expenses:" in a statement, with no value in any of several columns."""
    if len(row) < 3 or row[-1].phrases or not _is_lone(row):
        return False
    return is_bold(row[0]) or text_of(row[0]).endswith(COLONS)


def _headings_from(tree: Tree, rows: list[Row], start: int) -> list[int]:
    """The rows of headings that stand one over another from `start` on, past any titles."""
    indexes = [
        index for index in range(start, min(start + weights.SAMPLE, len(rows))) if not _is_lone(rows[index])
    ]
    count, above = 0, None
    for place, index in enumerate(indexes[: weights.MOST_HEADING_ROWS]):
        row = rows[index]
        below = [rows[each] for each in indexes[place + 1 :] if not _is_repeat(rows[each], row)]
        features = _features(tree, row, index, above, below or rows[index + 1 : index + 2])
        if score(weights.HEADING_ROW, features) > 0:
            count = place + 1
        elif features["amounts"] or (row[0].phrases and len(set(row)) == len(row)):
            break  # otherwise it may be an upper heading, which the row under it will show
        above = row
    return indexes[:count]


def _is_repeat(row: Row, other: Row) -> bool:
    return all(text_of(cell) == text_of(each) for cell, each in zip(row, other, strict=True))


def _later_headings(tree: Tree, rows: list[Row], first: list[int]) -> list[int]:
    """Rows that repeat the first headings, or are set like them and head what follows."""
    rest = range(first[-1] + 1, len(rows))
    found = [index for index in rest if any(_is_repeat(rows[index], rows[each]) for each in first)]
    for is_alike, group in groupby(rest, lambda index: _is_bold_words(rows[index])):
        indexes = list(group)
        below = rows[indexes[-1] + 1 : indexes[-1] + 3]
        if is_alike and below and len(indexes) <= weights.MOST_HEADING_ROWS:
            # Bold alone is not enough, as rows of data are made bold too.
            cell = filled(rows[indexes[-1]])[-1]
            under = [each for row in below for each in filled(row)]
            if not all(map(is_bold, under)) and (is_marked(tree, cell) or any(map(holds_amount, under))):
                found += _headings_from(tree, rows, indexes[0])
    return found


def _is_bold_words(row: Row) -> bool:
    last = next((cell for cell in reversed(row) if cell.phrases), row[0])
    return last.column > 0 and is_bold(last) and not any(map(holds_amount, filled(row)))


def _features(tree: Tree, row: Row, index: int, above: Row | None, below: list[Row]) -> Features:
    cells = [cell for cell in filled(row) if cell.row == index]
    later = [cell for cell in cells if cell.column]  # the first column may stand out all the way down
    columns = {cell: _profile(tree, cell, below) for cell in cells}
    over_figures = [cell for cell in cells if columns[cell].shapes]
    words = [
        cell for cell in over_figures if not holds_figure(cell) or holds_year(cell) > columns[cell].years
    ]
    values = [cell for cell in over_figures if cell not in words and _shape(cell) in columns[cell].shapes]
    if len(row) == 2:  # the values of pairs need not be alike
        values = [cell for cell in later if cell in values or holds_amount(cell)]

    def is_clear(cell: Cell) -> bool:
        """In pairs, too, a figure may stand under a word, as the value of the label on its left."""
        shapes, left = columns[cell].shapes, below[0][cell.column - 1]
        is_uniform = len(set(columns[cell].units)) <= len(shapes) / 2
        return (
            is_uniform or cell.column % 2 == 0 or len(row) % 2 == 1 or not left.phrases or holds_figure(left)
        )

    def is_numbering(cell: Cell) -> bool:
        """Whether a figure may yet be a heading, as the number of a round or of a week is."""
        is_louder = is_bold(cell) and not any(look.bold for look in columns[cell].looks)
        return is_marked(tree, cell) or (is_louder and len(values) > 2 and cell.phrases[0].text.isdigit())

    divides = above is not None and any(above[cell.column].column_span > cell.column_span for cell in later)
    is_headed = above is not None and all(cell.phrases for cell in above[1:])
    labels = min(labelling(tree, each) for each in (row, below[0])) if below and row[1].phrases else 0
    standing_out = share(_stands_out(_look(tree, cell), columns[cell].looks) for cell in later)
    if (
        above
        and is_headed
        and later
        and _look(tree, above[-1]).background != _look(tree, later[-1]).background
    ):
        standing_out /= 2  # it may be the first of striped rows
    is_even = len({cell.phrases[0].style for cell in cells}) == 1
    is_plain = is_even and not any(is_action(tree, cell) or DIGIT.search(text_of(cell)) for cell in cells)
    worded = len(words) / (len(words) + len(values)) if later and any(map(is_clear, words)) else 0
    return {
        "marked": share(is_marked(tree, cell) > columns[cell].marked for cell in later),
        "stands_out": standing_out if below else 0,
        "words_over_figures": worded,
        "usual_labels": share(is_usual_label(text_of(cell)) for cell in later if cell.column % 2)
        * (not above),
        "empty_corner": bool(later and below and not row[0].phrases and below[0][0].phrases),
        "follows_marked_headings": above is not None
        and bool(later)
        and not divides
        and is_marked(tree, above[-1]) > is_marked(tree, later[-1]),
        "follows_whole_headings": is_headed and not divides,
        "amounts": sum(not is_numbering(cell) for cell in values) / max(len(over_figures), len(values), 1),
        "label_and_value": labels > weights.PLAIN_LABEL,
        "prose": (any if is_headed else share)(map(_is_bulky, cells)),
        "label_recurs": len(row) == 2
        and bool(row[0].phrases)
        and any(text_of(each[0]) == text_of(row[0]) for each in below if each[0] is not row[0]),
        "words_over_links": len(later) > 1 and is_plain and any(columns[cell].links for cell in cells),
    }


def _is_bulky(cell: Cell) -> bool:
    return len(text_of(cell)) > PARAGRAPH or len(cell.phrases) > weights.CROWD


def _profile(tree: Tree, top: Cell, below: list[Row]) -> _Column:
    column = filled(row[top.column] for row in below)
    cells = [cell for cell in column if cell.row > top.row and cell.column == top.column]
    looks = Counter(_look(tree, cell) for cell in cells)
    figures = list(filter(holds_figure, cells))
    return _Column(
        looks={look for look, count in looks.items() if 4 * count > len(cells)} or set(looks),
        marked=mostly(is_marked(tree, cell) for cell in cells),
        shapes=list(map(_shape, figures)) if len(figures) > len(cells) / 2 else [],
        units=[(_shape(cell), is_sign(cell.phrases[0].text[0])) for cell in figures],
        years=mostly(map(holds_year, figures)),
        links=len(below) > 2 and all(cell.phrases[0].href for cell in column),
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
    data = sample_of_data(rows, kinds)
    width, marked = len(rows[0]), 0
    while marked < width and mostly(is_marked(tree, row[marked]) for row in data):
        marked += 1
    if 0 < marked < width:
        return marked
    names, seconds = filled(row[0] for row in data), filled(row[1] for row in data)
    if not mostly(map(_could_be_name, names)):
        return 0
    is_grouped = width > 2 and any(cell.row_span > 1 for cell in names)
    return 2 if is_grouped and not mostly(map(holds_figure, seconds)) else 1


def _could_be_name(cell: Cell) -> bool:
    return holds_year(cell) or (any(map(str.isalpha, text_of(cell))) and not holds_figure(cell))
