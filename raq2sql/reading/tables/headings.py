"""Tell a grid's rows of headings and its titles from its data, and find the headings of its rows."""

from collections import Counter
from dataclasses import dataclass

from raq2sql.reading.marks import COLONS, could_be_label
from raq2sql.reading.structure import RowKind
from raq2sql.reading.tables import settings
from raq2sql.reading.tables.cells import (
    Row,
    filled,
    holds_figure,
    holds_year,
    is_label,
    is_marked,
    look_of,
    shape_of,
    share,
    text_of,
)
from raq2sql.reading.tables.settings import Features, score
from raq2sql.reading.tree import Tree

_MOST_HEADING_ROWS = 5


@dataclass(slots=True)
class _Column:
    """What a column holds under some row."""

    looks: set[tuple[object, ...]]  # those that are not rare in it
    marked: bool
    figures: bool
    years: bool
    uniform: bool  # several of its figures have one shape


def kinds_of_rows(tree: Tree, rows: list[Row]) -> list[RowKind]:
    kinds = [RowKind.TITLE if _is_title(row, index) else RowKind.DATA for index, row in enumerate(rows)]
    count = _count_headings(tree, rows, kinds, 0)
    if not count:
        return kinds
    seen = {_texts(row) for row in rows[:count] if len(filled(row)) > 1}
    first = next(row for row in reversed(rows[:count]) if filled(row))
    look = look_of(tree, filled(first)[-1])
    index = 0
    while index < len(rows):
        row = rows[index]
        if index:
            last = next((cell for cell in reversed(row) if cell.phrases), None)
            is_alike = (
                last is not None and last.phrases[0].style.bold == look[0] and look_of(tree, last) == look
            )
            count = 0
            if is_alike and _texts(row) in seen:
                count = 1
            if is_alike and kinds[index] is RowKind.DATA and look[0]:
                count = max(count, _count_headings(tree, rows, kinds, index, again=True))
        for each in range(index, index + count):
            if kinds[each] is RowKind.DATA:
                kinds[each] = RowKind.HEADING
        index += count or 1
    for index, row in enumerate(rows):
        if kinds[index] is RowKind.DATA and _is_group_title(row):
            kinds[index] = RowKind.TITLE
    return kinds


def _texts(row: Row) -> tuple[str, ...]:
    return tuple(map(text_of, row))


def _is_title(row: Row, index: int) -> bool:
    """Whether its only text starts in the first column and crosses most of the others."""
    first = row[0]
    is_wide = first.column_span > max(1, len(row) / 2) and first.row == index and first.row_span == 1
    return is_wide and filled(row) == [first]


def _is_group_title(row: Row) -> bool:
    """Whether it is like "Operating expenses:" in a statement, with no value in any of several columns."""
    if len(row) < 3 or not row[0].phrases or any(cell.phrases for cell in row[row[0].column_span :]):
        return False
    return row[0].row_span == 1 and (row[0].phrases[0].style.bold or text_of(row[0]).endswith(COLONS))


def _count_headings(
    tree: Tree, rows: list[Row], kinds: list[RowKind], start: int, again: bool = False
) -> int:
    """How many rows from `start` on are headings, with the titles among them."""
    count, above = 0, None
    for index in range(start, min(start + _MOST_HEADING_ROWS, len(rows))):
        if kinds[index] is RowKind.TITLE:
            continue
        end = index + 1 + settings.SAMPLE
        below = [
            row
            for row, kind in zip(rows[index + 1 : end], kinds[index + 1 : end], strict=True)
            if kind is RowKind.DATA
        ]
        features = _features(tree, rows[index], index, above, below)
        if again and not features["words_over_figures"]:
            break
        if score(features, settings.HEADING_ROW) > 0:
            count = index + 1 - start
        elif count or len(filled(rows[index])) == len(rows[index]) or features["figures_like_those_below"]:
            break  # otherwise it may be an upper heading, which those under it will show
        elif rows[index][0].phrases and all(cell.column_span == 1 for cell in rows[index]):
            break
        above = rows[index]
    return count


def _features(tree: Tree, row: Row, index: int, above: Row | None, below: list[Row]) -> Features:
    cells = [cell for cell in filled(row) if cell.row == index]
    columns = {cell: _profile(tree, [each[cell.column] for each in below], index) for cell in cells}
    later = [cell for cell in cells if cell.column]  # the first column may stand out all the way down
    words = {
        cell for cell in cells if not holds_figure(cell) or (holds_year(cell) and not columns[cell].years)
    }
    over_figures = [cell for cell in cells if columns[cell].figures]

    def is_clear(cell_column: int, column: _Column) -> bool:
        """One figure under a word may be the value of a label on its left, as in a list of pairs."""
        left = below[0][cell_column - 1]
        return (
            column.uniform or not cell_column or not left.phrases or holds_figure(left) or len(row) % 2 == 1
        )

    divides = above is not None and any(above[cell.column].column_span > cell.column_span for cell in cells)
    return {
        "marked": share(is_marked(tree, cell) and not columns[cell].marked for cell in later),
        "stands_out": share(_stands_out(look_of(tree, cell), columns[cell].looks) for cell in later),
        "words_over_figures": bool(later)
        and any(cell in words and is_clear(cell.column, columns[cell]) for cell in over_figures),
        "empty_corner": bool(later and below and not row[0].phrases and below[0][0].phrases),
        "divides_a_heading": divides and bool(later),
        "figures_like_those_below": share(
            cell not in words and not is_marked(tree, cell) for cell in over_figures
        ),
        "label_and_value": is_label(tree, row[0], row[1])
        and bool(below)
        and is_label(tree, below[0][0], below[0][1])
        and bool(row[1].phrases),
        "prose": share(
            len(text_of(cell)) > 2 * settings.PROSE or len(cell.phrases) > settings.CROWD for cell in cells
        ),
        "follows_whole_headings": above is not None and not divides,
    }


def _profile(tree: Tree, column: Row, index: int) -> _Column:
    cells = [cell for cell in filled(column) if cell.row > index]
    looks = Counter(look_of(tree, cell) for cell in cells)
    figures = list(filter(holds_figure, cells))
    return _Column(
        looks={look for look, count in looks.items() if 3 * count > len(cells)} or set(looks),
        marked=share(is_marked(tree, cell) for cell in cells) > 0.5,
        figures=len(figures) > 0.6 * len(cells),
        years=share(map(holds_year, figures)) > 0.5,
        uniform=len(figures) > 1 and len(set(map(shape_of, figures))) <= max(1, len(figures) / 2),
    )


def _stands_out(look: tuple[object, ...], others: set[tuple[object, ...]]) -> bool:
    if not others:
        return bool(look[0])
    return all(
        any(one != other for one, other in zip(look, each, strict=True) if "link" not in (one, other))
        for each in others
    )


def count_heading_columns(tree: Tree, rows: list[Row], kinds: list[RowKind]) -> int:
    """The first columns name the rows if they are set as labels, or are words before figures."""
    data = [row for row, kind in zip(rows, kinds, strict=True) if kind is RowKind.DATA][: settings.SAMPLE]
    width = len(rows[0])
    marked = 0
    while marked < width - 1 and share(is_marked(tree, row[marked]) for row in data) > 0.5:
        marked += 1
    names = filled(row[0] for row in data)
    is_named = share(could_be_label(cell.phrases[0].text[:20]) or holds_year(cell) for cell in names) > 0.5
    if RowKind.HEADING not in kinds and width > 2:
        is_named = (
            is_named
            and share(
                is_label(tree, row[0], row[1]) or (row[1].phrases and holds_figure(row[1])) for row in data
            )
            >= 0.5
        )
    grouped = (
        width > 2
        and any(cell.row_span > 1 for cell in names)
        and share(not holds_figure(cell) for cell in filled(row[1] for row in data)) > 0.5
    )
    return marked or is_named * (1 + grouped)
