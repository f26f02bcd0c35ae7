"""The 13 relations and the directions, each stated from its definition."""

from typing import assert_never

from raq2sql.interpreter.boxes import Box
from raq2sql.language.plan import Direction
from raq2sql.language.sources import Source
from raq2sql.model.geometry import SLACK, in_line


def relation(a1: int, a2: int, b1: int, b2: int, tolerance: int = 0) -> str:
    """The one relation R for which `b R a` holds."""
    tolerance = min(tolerance, (min(a2 - a1, b2 - b1) - 1) // 2)

    def same(one: int, other: int) -> bool:
        return abs(one - other) <= tolerance

    def less(one: int, other: int) -> bool:
        return one < other and not same(one, other)

    def holding(x1: int, x2: int, y1: int, y2: int) -> list[str]:
        definitions = {
            "before": less(x2, y1),
            "meets": same(x2, y1),
            "overlaps": less(x1, y1) and less(y1, x2) and less(x2, y2),
            "starts": same(x1, y1) and less(x2, y2),
            "during": less(y1, x1) and less(x2, y2),
            "finishes": less(y1, x1) and same(x2, y2),
        }
        return [name for name, holds in definitions.items() if holds]

    equal = ["equal"] if same(a1, b1) and same(a2, b2) else []
    [only] = equal + holding(b1, b2, a1, a2) + [f"{name}_inverse" for name in holding(a1, a2, b1, b2)]
    return only


def _in_table_of(heading: Box, box: Box) -> bool:
    return bool(heading.table_first <= box.box_id <= heading.table_last)


def _seen_together(a: Box, b: Box) -> bool:
    """Text scrolled out of a panel has coordinates, but other text is drawn there."""
    if a.layer != b.layer:
        return False
    hidden = a.scrolled_out or b.scrolled_out
    return not hidden or a.pane == b.pane or _in_table_of(a, b) or _in_table_of(b, a)


def _follows(left: Box, right: Box) -> bool:
    return (
        right.left_x >= left.right_x - SLACK
        and right.left_x > left.x1
        and in_line(left.right_y1, left.right_y2, right.left_y1, right.left_y2)
    )


def _under(upper: Box, lower: Box) -> bool:
    return (
        lower.y1 > (upper.y1 + upper.y2) / 2
        and (lower.y1 + lower.y2) / 2 > upper.y2
        and in_line(upper.slot_x1, upper.slot_x2, lower.slot_x1, lower.slot_x2)
    )


def _inside(box: Box, outer: Box) -> bool:
    if box.source is outer.source and box.identity == outer.identity:
        return False
    if box.scrolled_out and not outer.source.has_slot and outer.box_id <= box.pane <= outer.last_id:
        return bool(box.layer == outer.layer)
    centred = roughly = enclosed = overlaps = True
    for start, end, low, high in (
        (box.x1, box.x2, outer.slot_x1, outer.slot_x2),
        (box.y1, box.y2, outer.slot_y1, outer.slot_y2),
    ):
        centred &= low <= (start + end) / 2 <= high
        overlaps &= min(end, high) - max(start, low) > SLACK
        roughly &= end - start <= 2 * (high - low)
        enclosed &= start >= low - SLACK and end <= high + SLACK
    # Ink often spills out of a tight line, while an element's edges mean what they say.
    fits = centred and (roughly if box.source.has_slot else enclosed)
    if box.source in (Source.RECORD, Source.SECTION) and box.text_length <= outer.text_length:
        fits = fits or (overlaps if outer.source is Source.SECTION else centred and roughly)
    return fits and _seen_together(outer, box)


def is_placed(box: Box, direction: Direction, anchor: Box, within: float | None) -> bool:
    match direction:
        case "right_of":
            placed, gap = _follows(anchor, box), box.left_x - anchor.right_x
        case "left_of":
            placed, gap = _follows(box, anchor), anchor.left_x - box.right_x
        case "below":
            placed, gap = _under(anchor, box), box.y1 - anchor.y2
        case "in_column":
            placed, gap = _under(anchor, box) and _in_table_of(anchor, box), box.y1 - anchor.y2
        case "above":
            placed, gap = _under(box, anchor), anchor.y1 - box.y2
        case "inside":
            return _inside(box, anchor) and (within is None or box.y1 - anchor.slot_y1 <= within)
        case _:
            assert_never(direction)
    return placed and _seen_together(anchor, box) and (within is None or gap <= within)


def reach(box: Box, direction: Direction) -> tuple[int, int]:
    """Where a box's slot starts and ends, counted along a direction of travel."""
    match direction:
        case "right_of":
            return box.slot_x1, box.slot_x2
        case "left_of":
            return -box.slot_x2, -box.slot_x1
        case "above":
            return -box.slot_y2, -box.slot_y1
    return box.slot_y1, box.slot_y2


def is_before_stop(box: Box, direction: Direction, anchor: Box) -> bool:
    """`next` takes nothing past an anchor's stop, such as the far edge of an empty cell."""
    match direction:
        case "right_of":
            stop = anchor.stop_right
        case "left_of":
            stop = anchor.stop_left and -anchor.stop_left
        case "above":
            stop = anchor.stop_above and -anchor.stop_above
        case "below" | "in_column":
            stop = anchor.stop_below
        case "inside":
            stop = None
    return stop is None or reach(box, direction)[0] + SLACK < stop
