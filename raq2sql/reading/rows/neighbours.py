"""What `next Text(*)` finds on each side of every phrase, so that a query need not search for it.

The differential test holds this equal to the search that both engines can also do.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from raq2sql.model.geometry import SLACK, in_line
from raq2sql.model.snapshot import PHRASE, Columns
from raq2sql.reading.limits import Label

_BAND_SHIFT = 7  # phrases are filed in bands of 128 pixels, which run along the direction of the search


class _Side(NamedTuple):
    """One direction, with a list for each property of the phrases. Numbers grow along that direction."""

    edge: list[int]  # where its slot starts
    stop: list[int | None]
    # A neighbour's `place` is past the anchor's `bound`, in both numbers.
    place: list[tuple[int, int]]
    bound: list[tuple[int, int]]
    # A neighbour's `front` is in line with the anchor's `back`.
    front: list[tuple[int, int]]
    back: list[tuple[int, int]]


def neighbour_columns(phrases: Columns) -> Columns:
    def each(make: Callable[..., tuple[int, int]], *names: str) -> list[tuple[int, int]]:
        return list(map(make, *(phrases[name] for name in names)))

    def pairs(one: str, other: str) -> list[tuple[int, int]]:
        return list(zip(phrases[one], phrases[other], strict=True))

    def negated(name: str) -> list[int]:
        return [value and -value for value in phrases[name]]

    left, right = pairs("left_y1", "left_y2"), pairs("right_y1", "right_y2")
    across = pairs("slot_x1", "slot_x2")
    sides = {
        "next_right_of": _Side(
            phrases["slot_x1"],
            phrases["stop_right"],
            pairs("left_x", "left_x"),
            each(lambda right_x, x1: (right_x - SLACK - 1, x1), "right_x", "x1"),
            left,
            right,
        ),
        "next_left_of": _Side(
            negated("slot_x2"),
            [*negated("stop_left")],
            each(lambda right_x, x1: (-right_x, -x1), "right_x", "x1"),
            each(lambda left_x: (-left_x - SLACK - 1, -left_x), "left_x"),
            right,
            left,
        ),
        "next_below": _Side(
            phrases["slot_y1"],
            phrases["stop_below"],
            each(lambda y1, y2: (2 * y1, y1 + y2), "y1", "y2"),
            each(lambda y1, y2: (y1 + y2, 2 * y2), "y1", "y2"),
            across,
            across,
        ),
        "next_above": _Side(
            negated("slot_y2"),
            [*negated("stop_above")],
            each(lambda y1, y2: (-2 * y2, -y1 - y2), "y1", "y2"),
            each(lambda y1, y2: (-y1 - y2, -2 * y1), "y1", "y2"),
            across,
            across,
        ),
    }
    return {name: _neighbours(phrases, side) for name, side in sides.items()}


def _neighbours(phrases: Columns, side: _Side) -> list[int | None]:
    edge, place, front = side.edge, side.place, side.front
    kind, whole_id, label, look = (phrases[name] for name in ("kind", "whole_id", "label", "look"))
    layer, scrolled_out = phrases["layer"], phrases["scrolled_out"]
    bands: dict[int, list[int]] = defaultdict(list)
    for box in sorted(range(len(edge)), key=edge.__getitem__):
        if not phrases["replaced"][box]:
            for band in _bands(*front[box]):
                bands[band].append(box)
    farthest = {band: [*accumulate((place[box][0] for box in boxes), max)] for band, boxes in bands.items()}

    def neighbour(anchor: int) -> int | None:
        (first, second), (start, end), stop = side.bound[anchor], side.back[anchor], side.stop[anchor]
        divided = whole_id[anchor] if kind[anchor] != PHRASE else None
        limit = float("inf") if stop is None else stop - SLACK - 1
        found = []
        # The middle band most likely has the neighbour, which then cuts the search of the others short.
        for band in dict.fromkeys([(start + end) // 2 >> _BAND_SHIFT, *_bands(start, end)]):
            boxes = bands.get(band, ())
            for index in range(bisect_right(farthest.get(band, ()), first), len(boxes)):
                box = boxes[index]
                if edge[box] > limit:
                    break
                if (
                    (kind[box] != PHRASE) == (whole_id[box] == divided)
                    and place[box][0] > first
                    and place[box][1] > second
                    and layer[box] == layer[anchor]
                    and in_line(start, end, *front[box])
                    and (
                        not (scrolled_out[box] or scrolled_out[anchor])
                        or _scroll_together(phrases, box, anchor)
                    )
                ):
                    found.append(box)
                    limit = min(limit, edge[box] + SLACK)
        if not found:
            return None
        box = min(each for each in found if edge[each] <= limit)
        is_label = label[box] == Label.ALWAYS or (label[box] == Label.IF_ALIKE and look[box] == look[anchor])
        return None if is_label else box

    return [*map(neighbour, range(len(edge)))]


def _bands(start: int, end: int) -> range:
    return range(start >> _BAND_SHIFT, (end >> _BAND_SHIFT) + 1)


def _scroll_together(phrases: Columns, one: int, other: int) -> bool:
    return bool(phrases["pane"][one] == phrases["pane"][other]) or any(
        phrases["table_first"][heading] <= phrases["box_id"][box] <= phrases["table_last"][heading]
        for heading, box in ((one, other), (other, one))
    )
