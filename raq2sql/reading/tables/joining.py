"""From a stack of blocks to runs of them whose columns agree, such as flex rows under their headings."""

from collections.abc import Iterator

from raq2sql.model.geometry import SLACK, Rect
from raq2sql.reading.tables import settings
from raq2sql.reading.tables.boxes import Block, Box, bands, bounds


def runs_of_rows(stack: list[Block], strict: bool = False) -> Iterator[range]:
    """The places in the stack of each run. A strict run stays in one group, and has no titles across it."""
    start = floor = 0
    while start < len(stack):
        if len(stack[start].boxes) + len(stack[start].empty) < 2 or stack[start].loose:
            start += 1
            continue
        first, end = start, start + 1
        columns = _widest_row(stack[start])
        above = bounds(stack[start].boxes + stack[start].empty)
        for index in range(start + 1, len(stack)):
            block = stack[index]
            rect = bounds(block.boxes + block.empty)
            if not _is_close(above, rect, block) or (strict and block.group != stack[start].group):
                break
            row = _widest_row(block)
            if _continues(columns, row) and (len(row) > 1 or block.group == stack[end - 1].group):
                columns, end = max(columns, row, key=len), index + 1
            elif strict or index > end or len(block.boxes) > 1:  # one lone box between rows is a title
                break
            above = rect
        while first > floor and _is_short_row(stack[first - 1], stack[first], columns):
            first -= 1
        yield range(first, end)
        start = floor = end


def _widest_row(block: Block) -> list[Box]:
    if block.grid is None and len(block.boxes) == 1:
        return block.boxes
    rows = bands(block.boxes + block.empty * (block.grid is not None))
    return max(rows[: settings.SAMPLE], key=lambda row: len({box.x1 for box in row}))


def _is_close(above: Rect, rect: Rect, block: Block) -> bool:
    gap = rect[1] - above[3]
    return -2 * SLACK <= gap <= settings.WIDEST_ROW_GAP * block.boxes[0].phrases[0].line_height


def _is_short_row(block: Block, below: Block, columns: list[Box]) -> bool:
    """Whether a lone box is a row whose other cells are empty."""
    is_lone = len(block.boxes) == 1 and block.group == below.group
    return (
        is_lone
        and _is_close(block.boxes[0].rect, bounds(below.boxes), below)
        and _continues(columns, block.boxes)
    )


def _continues(columns: list[Box], row: list[Box]) -> bool:
    """Whether a row's cells stand in these columns, or span several of them."""
    fewer, more = sorted((columns, row), key=len)
    if len(row) == 1:
        box = row[0]
        fits = any(_shares_edges(box, column) for column in columns)
        return (
            fits and sum(column.x1 < box.x2 - SLACK and box.x1 < column.x2 - SLACK for column in columns) == 1
        )
    matching = sum(any(_shares_edges(box, other) for other in more) for box in fewer)
    return matching >= settings.MATCHING_CELLS * len(fewer)


def _shares_edges(one: Box, other: Box) -> bool:
    left, right = one.x1 - other.x1, one.x2 - other.x2
    return min(abs(left), abs(right), abs(left + right) / 2) <= settings.EDGE_DRIFT
