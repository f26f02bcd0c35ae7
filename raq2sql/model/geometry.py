"""Rectangles, and the two tolerances that reading and every engine share."""

from collections.abc import Iterable

Rect = tuple[int, int, int, int]  # x1, y1, x2, y2

# Edges this many pixels apart count as one, so that no rule hinges on a single pixel.
SLACK = 4
# Two stretches are in line when they share more than this part of the shorter: two fifths.
IN_LINE_SHARE = (2, 5)


def in_line(start: int, end: int, other_start: int, other_end: int) -> bool:
    # This runs very often, and min and max take twice as long.
    shared = (end if end < other_end else other_end) - (start if start > other_start else other_start)
    part, whole = IN_LINE_SHARE
    return whole * shared > part * (end - start) or whole * shared > part * (other_end - other_start)


def union(rects: Iterable[Rect]) -> Rect:
    rects = list(rects)
    if len(rects) == 1:  # by far the most common case
        return rects[0]
    x1, y1, x2, y2 = zip(*rects, strict=True)
    return min(x1), min(y1), max(x2), max(y2)
