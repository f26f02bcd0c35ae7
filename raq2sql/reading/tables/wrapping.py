"""From the lines of a table in loose text to its cells: join the lines of each, and fit it to its columns."""

from itertools import pairwise
from statistics import median

from raq2sql.model.seen import Runs
from raq2sql.reading.marks import COLONS
from raq2sql.reading.scoring import Features, mostly, score, share
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box, Line, Span, merged
from raq2sql.reading.tables.cells import holds_figure, is_bold, text_of
from raq2sql.reading.tables.cutting import (
    Placed,
    add_boxes,
    nearest_column,
    place_line,
    place_lines,
    with_columns_of_figures,
)
from raq2sql.reading.tables.gutters import columns_under, find_columns
from raq2sql.reading.tables.placed import has_amounts, room_over

_FIRST, _SECOND = range(1), range(1, 2)


def cells_of(runs: Runs, lines: list[Line]) -> list[Box]:
    count = _count_heading_lines(lines)
    headings, body = lines[:count], lines[count:]
    lowest = _lowest_headings(headings)
    columns = with_columns_of_figures(find_columns([lowest, *body]), body, max(line[-1].x2 for line in lines))
    if len(columns) < 2:
        return []
    rows = _join_lines(body, place_lines(runs, columns, body))
    placed = [_widened(columns, line, lowest) for line in headings[:-1]]
    placed += [place_line(runs, columns, line) for line in headings[-1:]]
    return _heading_cells(columns, placed, min(box.y1 for box in body[0])) + _row_cells(columns, rows)


def _count_heading_lines(lines: list[Line]) -> int:
    """The lines over the first that is clearly data. They wrap in ways of their own."""
    widest = max(map(len, lines))
    full = [line for line in lines if len(line) == widest]
    gutter = min(max(line[0].x2 for line in full), *(line[1].x1 for line in full))
    named: Line = []  # the latest line with a box in the first column and one beside it
    for index, line in enumerate(lines[: 3 * weights.MOST_HEADING_ROWS]):
        is_named = line[0].x1 < gutter and len(line) > 1
        is_apart = bool(named) and room_over(lines, index) > weights.WRAP_GAP
        is_another = len(named) == len(line) == widest and not any(map(_runs_on, named, line))
        is_plainer = is_bold(lines[0][-1]) > is_bold(line[-1])
        # Figures over every column but the first, such as "18-24", may be headings.
        is_data = has_amounts(line) and (is_named or not index or len(line) < widest - 1)
        if is_data or (is_named and (is_apart or is_another or is_plainer)):
            while index and len(lines[index - 1]) == 1 and lines[index - 1][0].x1 < gutter:
                index -= 1  # the first row's heading, or a title, starts on an earlier line
            return index
        named = line if is_named else named
    return 0


def _lowest_headings(lines: list[Line]) -> Line:
    """Those on the lines that reach the data, with none under them. Higher ones may span columns."""
    lines = [line for line in lines if len(line) > 1]
    floor = max((box.y2 - box.line_height / 2 for line in lines for box in line), default=0)
    lowest: Line = []
    for line in reversed(lines):
        if any(box.y2 > floor for box in line):
            lowest += [box for box in line if not any(map(box.overlaps, lowest))]
    return lowest


def _join_lines(lines: list[Line], placed: list[Placed]) -> list[Placed]:
    rooms = [room_over(lines, index) for index in range(1, len(lines))]
    with_amounts = [index for index, line in enumerate(lines) if has_amounts(line)]
    between_rows = [max(rooms[upper:lower]) for upper, lower in pairwise(with_amounts)]
    usual = median(between_rows or sorted(rooms)[len(rooms) // 2 :] or [0])
    rows = placed[:1]
    for line, room in zip(placed[1:], rooms, strict=True):
        if score(weights.WRAPPED_LINE, _wrap_features(rows[-1], line, room, usual)) > 0:
            for span, boxes in line.items():
                add_boxes(rows[-1], span, boxes)
        else:
            rows.append(line)
    return rows


def _wrap_features(row: Placed, line: Placed, room: float, usual: float) -> Features:
    above = {span.start: boxes[-1] for span, boxes in row.items()}
    pairs = [(above[span.start], boxes[0]) for span, boxes in line.items() if span.start in above]
    return {
        "overlaps_the_row": room < -weights.ALIGNED,
        "closer_than_rows": room < usual - weights.ROW_SPACING,
        "runs_on": share(_runs_on(upper, lower) for upper, lower in pairs),
        "only_later_words": all(span.start and not holds_figure(boxes[0]) for span, boxes in line.items()),
        "figure_under_figure": any(holds_figure(upper) and holds_figure(lower) for upper, lower in pairs),
        "joins_cells": any(
            sum(other.start in span for other in others) > 1
            for spans, others in ((line, row), (row, line))
            for span in spans
            if len(span) > 1
        ),
        "apart": room > 2 * weights.WRAP_GAP,
    }


def _runs_on(upper: Box, lower: Box) -> bool:
    end, start = text_of(upper), text_of(lower)[0]
    is_sentence = (" " in end or end[0].isupper()) and not end.endswith(COLONS)
    return (len(end) > 1 and end[-1] in ",-&/") or (is_sentence and (start.islower() or start == "("))


def _row_cells(columns: list[Span], rows: list[Placed]) -> list[Box]:
    extents = [merged([box for boxes in row.values() for box in boxes]) for row in rows]
    for upper, lower in pairwise(extents):
        upper.y2 = min(upper.y2, lower.y1)
    cells: list[Box] = []
    name = None
    for row, extent in zip(rows, extents, strict=True):
        fitted = {span: _cell(columns, span, boxes, extent.y1, extent.y2) for span, boxes in row.items()}
        cells += fitted.values()
        if _FIRST in row or _SECOND not in row or len(row) < 3 or holds_figure(fitted[_SECOND]):
            name = fitted.get(_FIRST) if _SECOND in row else None
        elif name:
            name.y2 = extent.y2  # it names a group of rows, which the second column tells apart
    return cells


def _heading_cells(columns: list[Span], lines: list[Placed], floor: int) -> list[Box]:
    """A heading's lines are those over the same columns. It reaches down to the next heading, or the data."""
    headings: list[tuple[range, list[Box], int]] = []  # with the level of each, from the top
    latest: dict[int, int] = {}  # the lowest heading so far over each column
    for span, boxes in (each for line in lines for each in line.items()):
        over = [headings[latest[column]] for column in span if column in latest]
        if over and over[0][0] == span:
            over[0][1].extend(boxes)
        else:
            latest |= dict.fromkeys(span, len(headings))
            headings.append((span, boxes, max((level + 1 for _, _, level in over), default=0)))
    top, levels = (
        min((boxes[0].y1 for _, boxes, _ in headings), default=0),
        1 + max((level for _, _, level in headings), default=0),
    )
    edges = [top + (floor - top) * level // levels for level in range(levels + 1)]
    return [
        _cell(
            columns,
            span,
            boxes,
            edges[level],
            edges[level + 1] if any(latest[each] != index for each in span) else floor,
        )
        for index, (span, boxes, level) in enumerate(headings)
    ]


def _widened(columns: list[Span], line: Line, lowest: Line) -> Placed:
    """A heading of several columns is centred over them, and often narrower than they are."""
    # Lower headings that repeat, or are years, come in groups.
    is_grouped = len(set(map(text_of, lowest))) < len(lowest) or mostly(map(holds_figure, lowest))
    are_groups = is_grouped and len(line) <= len(lowest) / 2 + 1
    centres = [(box.x1 + box.x2) / 2 for box in line]
    limits = [*(one + other for one, other in pairwise(centres)), float("inf")]
    placed: Placed = {}
    for box, centre, limit in zip(line, centres, limits, strict=True):
        span = columns_under(columns, box)
        is_aligned = any(box.drift(other) <= weights.ALIGNED * box.line_height for other in lowest)
        if span.start and box not in lowest and (len(span) != 1 or are_groups or not is_aligned):
            start = max([1, *(each.stop for each in placed)])
            stop = max(span.stop, sum(left + right < limit for left, right in columns))
            centred = [
                range(first, last + 1)
                for first in range(start, span.start + 1)
                for last in range(max(first, span.stop - 1), stop)
                if abs((columns[first][0] + columns[last][1]) / 2 - centre)
                < weights.CENTRED * box.line_height
            ]
            span = max(centred, key=len, default=span)
        add_boxes(placed, span or nearest_column(columns, box), [box])
    return placed


def _cell(columns: list[Span], span: range, boxes: list[Box], top: int, bottom: int) -> Box:
    sides = columns[span[0]][0], columns[span[-1]][1]
    whole = merged(boxes)
    x1, x2 = min(whole.x1, round(sides[0])), max(whole.x2, round(sides[1]))
    return Box(x1, top, x2, max(bottom, top + 1), whole.phrases, column=sides)
