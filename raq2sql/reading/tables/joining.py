"""From a stack of blocks to runs of them whose columns agree, such as flex rows under their headings."""

from collections.abc import Iterator

from raq2sql.model.geometry import SLACK
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Block, Line, Stack, bands


def runs_of_rows(stack: Stack, strict: bool = False) -> Iterator[Stack]:
    """A strict run stays in one group, and has no titles across it."""
    start = floor = 0
    while start < len(stack):
        if stack[start].loose or len(stack[start].boxes) + len(stack[start].empty) < 2:
            start += 1
            continue
        end, columns = start + 1, _widest_row(stack[start])
        for index in range(start + 1, len(stack)):
            block, last = stack[index], stack[end - 1]
            if not _is_close(stack[index - 1], block) or (strict and block.group != last.group):
                break
            if block.is_headed and last.holder is None:
                break  # What stands over its headings only happens to line up.
            row = _widest_row(block)
            is_whole = block.is_grid or last.is_grid
            if _continues(columns, row, is_whole) and (len(row) > 1 or block.group == last.group):
                if len(row) == len(columns) and not is_whole:
                    for box, column in zip(row, columns, strict=True):
                        box.column = column.across
                columns, end = max(columns, row, key=len), index + 1
            elif strict or index > end or len(row) > 1 or last.is_grid:
                break  # otherwise it is a title, if another row follows
        while start > floor and _is_short_row(stack[start - 1], stack[start], columns):
            start -= 1
        yield stack[start:end]
        start = floor = end


def _widest_row(block: Block) -> Line:
    boxes = block.boxes + block.empty if block.holder is not None else block.boxes
    rows = bands(boxes)[: weights.SAMPLE]
    return max((list({box.x1: box for box in row}.values()) for row in rows), key=len)


def _is_close(upper: Block, lower: Block) -> bool:
    gap = min(box.y1 for box in lower.boxes + lower.empty) - max(box.y2 for box in upper.boxes + upper.empty)
    widest = weights.WIDEST_GRID_GAP if upper.is_grid or lower.is_grid else weights.WIDEST_ROW_GAP
    return -2 * SLACK <= gap <= widest * lower.boxes[0].line_height


def _is_short_row(block: Block, below: Block, columns: Line) -> bool:
    """Whether a lone box is a row whose other cells are empty."""
    is_lone = len(block.boxes) == 1 and block.group == below.group
    return is_lone and _is_close(block, below) and _continues(columns, block.boxes, False)


def _continues(columns: Line, row: Line, is_whole: bool) -> bool:
    """Whether a row's cells stand in these columns. A grid shows all its columns, so none may span."""
    if len(columns) == len(row):
        matching = sum(
            one.drift(other) <= weights.EDGE_DRIFT for one, other in zip(columns, row, strict=True)
        )
        return matching >= weights.MATCHING_CELLS * len(row)
    fewer, more = sorted((columns, row), key=len)
    matched = set()
    for box in fewer:
        under = [other for other in more if box.x1 < other.x2 - SLACK and other.x1 < box.x2 - SLACK]
        if len(under) == 1:
            drift = box.drift(under[0])
        elif under and not is_whole and len(row) > 1:
            drift = max(abs(box.x1 - under[0].x1), abs(box.x2 - under[-1].x2))
        else:
            continue
        if drift <= weights.EDGE_DRIFT:
            matched.add(under[0])
    return len(matched) >= weights.MATCHING_CELLS * (
        max(len(fewer), len(more) - 1) if is_whole else len(fewer)
    )
