"""From boxes to a grid of cells, by where the boxes stand and nothing else."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from raq2sql.model.geometry import union
from raq2sql.reading.marks import is_sign
from raq2sql.reading.structure import Cell
from raq2sql.reading.tables.boxes import Box, Span, bands, merged
from raq2sql.reading.tables.cells import Row, holds_figure, text_of
from raq2sql.reading.tables.weights import OVERLAP

_CLOSERS = frozenset({")", "%", ")%", "%)"})


def boxes_to_grid(boxes: list[Box], empty: list[Box], right_to_left: bool) -> list[Row]:
    """The cell at each place. Only `boxes` make rows and columns, and the `empty` ones fill what is left."""
    boxes = _join_signs(boxes)
    boxes = boxes + _empty_values(boxes, empty)
    across, down = [box.across for box in boxes], [box.down for box in boxes]
    xs, ys = _without_slivers(tracks(across), across), tracks(down)
    columns, rows = _covered(xs, across), _covered(ys, down)
    column_of = _join_columns(len(xs), columns, rows)
    count = column_of[-1] + 1
    if right_to_left:
        column_of = [count - 1 - column for column in column_of]
    places: list[list[Cell | None]] = [[None] * count for _ in ys]

    def place(box: Box, rows: range, columns: range) -> Cell | None:
        """Put a box on the grid, or return the cell that is in its way."""
        left, right = column_of[columns[0]], column_of[columns[-1]]
        if left > right:
            left, right = right, left
        for row in rows:
            for other in places[row][left : right + 1]:
                if other:
                    return other
        cell = Cell(rows[0], left, len(rows), right + 1 - left, box.rect, box.phrases, box.element)
        for row in rows:
            places[row][left : right + 1] = [cell] * cell.column_span
        return None

    for box, its_rows, its_columns in zip(boxes, rows, columns, strict=True):
        if other := place(box, its_rows, its_columns):
            other.phrases, other.rect = other.phrases + box.phrases, union([other.rect, box.rect])
    rows, columns = _covered(ys, [box.down for box in empty]), _covered(xs, [box.across for box in empty])
    for box, its_rows, its_columns in zip(empty, rows, columns, strict=True):
        if its_rows and its_columns:
            place(box, its_rows, its_columns)
    return _filled(places)


def _join_signs(boxes: list[Box]) -> list[Box]:
    """A currency sign, a bracket or "%" goes with its amount, unless its column has other text too."""
    signs = {box for box in boxes if len(box.phrases) == 1 and _is_sign(box.phrases[0].text)}
    if not signs:
        return boxes
    worded = {box.across for box in boxes if box not in signs and not holds_figure(box)}
    joined = boxes[:1]
    for box in boxes[1:]:
        last = joined[-1]
        sign, amount = (box, last) if text_of(box) in _CLOSERS else (last, box)
        is_pair = sign in signs and (sign is box or text_of(sign) not in _CLOSERS) and holds_figure(amount)
        if is_pair and last.down == box.down and sign.across not in worded:
            joined[-1] = replace(merged([last, box]), element=amount.element)
        else:
            joined.append(box)
    return joined


def _is_sign(text: str) -> bool:
    return len(text) < 5 and (text in _CLOSERS or is_sign(text))


def _empty_values(boxes: list[Box], empty: list[Box]) -> list[Box]:
    """The empty boxes that are a label's value, where no other row has a value to show that column."""
    if not empty or (len({box.y1 for box in boxes}) > 1 and len({box.x1 for box in boxes}) > 1):
        return []
    kept = []
    for row in bands(boxes + empty):
        rest = [box for box in row[2:] if box.phrases]
        if len(row) > 1 and row[0].phrases and not row[1].phrases and len(rest) % 2 == 0:
            kept += row[1:2] * (row[1].x1 >= row[0].x2 - OVERLAP and not any(map(holds_figure, rest[:1])))
    return kept


def _without_slivers(points: list[float], spans: list[Span]) -> list[float]:
    """Where rows divide at slightly different places, the stretch between those is no column."""
    covered = sorted(_covered(points, list(set(spans))), key=lambda each: (len(each), each.start))
    kept: set[int] = set()
    for each in covered:
        if kept.isdisjoint(each):
            kept.add(each[len(each) // 2])
    return [points[index] for index in sorted(kept)]


def tracks(spans: Iterable[Span]) -> list[float]:
    """A point in each row or column: wherever a span ends and another has begun since the last did."""
    edges = sorted({edge for start, end in set(spans) for edge in ((start, True), (end, False))})
    return [(start + end) / 2 for (start, opens), (end, goes_on) in pairwise(edges) if opens > goes_on]


def _covered(points: list[float], spans: list[Span]) -> list[range]:
    ranges = {span: range(bisect_left(points, span[0]), bisect_left(points, span[1])) for span in set(spans)}
    return [ranges[span] for span in spans]


def _join_columns(count: int, columns: list[range], rows: list[range]) -> list[int]:
    """The column of each track. Two are one if a cell spans them and no row has a cell in each.

    That is so of indented row headings, and of amounts that take one cell or two, as they have a sign or not.
    """
    starting: list[set[int]] = [set() for _ in range(count)]
    ending: list[set[int]] = [set() for _ in range(count)]
    for its_columns, its_rows in zip(columns, rows, strict=True):
        starting[its_columns[0]].update(its_rows)
        ending[its_columns[-1]].update(its_rows)
    spanned = {track for each in set(columns) if len(each) < count for track in each[1:]}
    column_of, ended = [0], ending[0]
    for track in range(1, count):
        is_same = track in spanned and ended.isdisjoint(starting[track])
        column_of.append(column_of[-1] + (not is_same))
        ended = ended | ending[track] if is_same else ending[track]
    return column_of


def _filled(places: list[list[Cell | None]]) -> list[list[Cell]]:
    """Give each free place an empty cell, as wide as its column and as tall as its row."""
    sides: dict[int, tuple[int, int]] = {}
    for row in places if any(None in row for row in places) else ():
        for column, cell in enumerate(row):
            if cell and (cell.column_span == 1 or column not in sides):
                sides[column] = cell.rect[0], cell.rect[2]
    rows: list[list[Cell]] = []
    for index, row in enumerate(places):
        cells = [cell for cell in row if cell]
        if len(cells) < len(row):
            _, y1, _, y2 = min(cells, key=lambda cell: cell.row_span).rect if cells else rows[-1][0].rect
            x1, _, x2, _ = cells[0].rect if cells else rows[-1][0].rect
            cells = [
                cell or Cell(index, column, 1, 1, (left, y1, right, y2), [])
                for column, cell in enumerate(row)
                for left, right in [sides.get(column, (x1, x2))]
            ]
        rows.append(cells)
    return rows
