"""Reading order: lines from the top, each in its script's direction, and overlays last."""

from itertools import pairwise

from raq2sql.page.readings import Kind, Reading
from raq2sql.page.tree import SLACK, Tree


def lines_in_reading_order(tree: Tree, readings: list[Reading]) -> list[list[Reading]]:
    layer, rtl = tree.elements.layer, tree.elements.rtl
    lines: list[list[Reading]] = []
    limit, current_layer = 0.0, -1
    for reading in sorted(readings, key=lambda each: (layer[each.holders[0]], each.slot[1])):
        top = reading.slot[1]
        if top >= limit or layer[reading.holders[0]] != current_layer:
            lines.append([])
            limit, current_layer = top + 0.6 * reading.line_height, layer[reading.holders[0]]
        limit = max(limit, top + SLACK)
        lines[-1].append(reading)
    for line in lines:
        if len(line) > 1:
            line.sort(key=lambda each: each.left[0])
            _share_out_slots([reading for reading in line if reading.kind != Kind.EMPTY])
            if 2 * sum(rtl[reading.holders[-1]] for reading in line) > len(line):
                line.sort(key=lambda each: -each.right[0])
    return lines


def _share_out_slots(line: list[Reading]) -> None:
    """A block runs on under a float beside it; its slot stops short."""
    for one, other in pairwise(line):
        if one.slot[2] > other.slot[0] + SLACK and one.ink[2] <= other.left[0] + SLACK:
            start = other.slot[0] if other.slot[0] >= one.ink[2] else min(one.slot[2], other.left[0])
            other.slot = (start, *other.slot[1:])
            one.slot = (one.slot[0], one.slot[1], max(start, one.ink[2]), one.slot[3])
