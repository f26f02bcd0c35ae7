"""Take the running text out of loose text, as a table may stand beside it on a page with two columns."""

from bisect import bisect_left

from raq2sql.reading.scoring import score, share
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box
from raq2sql.reading.tables.cells import text_of


def without_running_text(boxes: list[Box]) -> list[Box]:
    boxes = sorted(boxes, key=lambda box: box.y1)
    tops = [box.y1 for box in boxes]
    running: set[Box] = set()
    for column in _columns_of_sentences(boxes):
        count = sum(map(_count_lines, column))
        if count < weights.LEAST_RUNNING_LINES:
            continue
        first = column[0]
        level = boxes[bisect_left(tops, first.y1 - weights.OVERLAP) : bisect_left(tops, column[-1].y2)]
        beside = [box for box in level if not box.overlaps(first)]
        starts = [box for box in column if not text_of(box)[0].islower()]
        ends = [*(box.y1 for box in starts[1:]), column[-1].y2]
        # The other cells of a row are level with the top or the middle of its description.
        middles = [(box.y1 + end - box.line_height) // 2 for box, end in zip(starts, ends, strict=False)]
        shifts = range(-weights.OVERLAP, weights.OVERLAP + 1)
        near_starts = {top + shift for top in [box.y1 for box in starts] + middles for shift in shifts}
        overhang = max(beside[0].y1 - first.y1, column[-1].y2 - beside[-1].y2) if beside else 0
        features = {
            "runs_on": 1 - len(starts) / count,
            "short_lines": sum(not _is_long(box) for box in column) / count,
            "starts_rows": share(box.y1 in near_starts for box in beside),
            "overhangs": min(overhang / (weights.OVERHANG * first.line_height), 1),
        }
        if score(weights.RUNNING_TEXT, features) > 0:
            running.update(column)
    return [box for box in boxes if box not in running]


def _columns_of_sentences(boxes: list[Box]) -> list[list[Box]]:
    """Long lines that follow closely one under another, with the short ones that end their paragraphs."""
    columns: list[list[Box]] = []
    growing: list[list[Box]] = []
    for box in boxes:
        growing = [each for each in growing if box.y1 - each[-1].y2 < 1.5 * box.line_height]
        column = next((each for each in growing if abs(box.x1 - each[0].x1) < 2 * box.line_height), None)
        if column and (_is_long(box) or (_is_long(column[-1]) and text_of(box)[0].islower())):
            column.append(box)
        elif column:
            growing.remove(column)
        elif _is_long(box):
            columns.append([box])
            growing.append(columns[-1])
    return columns


def _count_lines(box: Box) -> int:
    return max((box.y2 - box.y1) // box.line_height, 1)


def _is_long(box: Box) -> bool:
    return len(text_of(box)) > weights.WORDY * _count_lines(box)
