"""Draw the rows of later parts under those of the first, and move down what follows them."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

from raq2sql.model.geometry import SLACK, Rect, union
from raq2sql.model.seen import Elements, Gap, Lines, Runs, Seen
from raq2sql.model.snapshot import Columns
from raq2sql.reading.parts.boxes import Box
from raq2sql.reading.parts.selecting import Item
from raq2sql.reading.tree import Tree

_XS = ("x1", "x2", "first_x1", "first_x2", "last_x1", "last_x2")
_YS = ("y1", "y2", "first_y2", "last_y1", "baseline")

Mover = Callable[[int], int]


def with_rows(page: Seen, holders: list[Box], chosen: list[list[Item]]) -> Seen:
    """`page` is the first part, perhaps with rows added further down."""
    tree, holder, first = Tree(page), holders[0].element, chosen[0]
    cut = first[-1].elements.stop if first else tree.last_id[holder] + 1
    run_cut = first[-1].runs.stop if first else holders[0].runs.stop
    rects = [_rect(item) for item in first] or [holders[0].part.tree.rect(holder)]
    end = max(rect[3] for rect in rects)
    gap = min((lower[1] - upper[3] for upper, lower in pairwise(rects) if lower[1] >= upper[3]), default=0)
    # An earlier splice may have moved this list down.
    end += page.elements.y1[holder] - holders[0].part.seen.elements.y1[holder]
    bottom, model = end, first[-1].elements.start if first and first[-1].elements else holder
    added: list[Columns] = [{name: [] for name in vars(table)} for table in _tables(page)]
    for box, items in zip(holders[1:], chosen[1:], strict=True):
        if not items:
            continue
        _, top, _, low = union(map(_rect, items))
        inner = range(items[0].elements.start, items[-1].elements.stop)
        pieces = _cut_out(box.part.seen, inner, range(items[0].runs.start, items[-1].runs.stop))
        _renumber(pieces, inner, cut + len(added[0]["tag"]), holder, page.elements, model)
        _move(pieces, _column_mover(box, holders[0], items, first), bottom + gap - top)
        bottom += gap + low - top
        for table, piece in zip(added, pieces, strict=True):
            for name, column in piece.items():
                table[name] += column
    tables = _make_room(page, tree, holder, cut, len(added[0]["tag"]), end, bottom - end, run_cut)
    for table, new, place in zip(tables, added, (cut, run_cut, len(page.lines.box_id)), strict=True):
        for name, column in table.items():
            column[place:place] = new[name]
    return Seen(Elements(**tables[0]), Runs(**tables[1]), Lines(**tables[2]), page.metadata)


def _tables(seen: Seen) -> tuple[Elements, Runs, Lines]:
    return seen.elements, seen.runs, seen.lines


def _rect(item: Item) -> Rect:
    runs, at = item.part.seen.runs, item.runs.start
    return (
        item.part.tree.rect(item.elements.start)
        if item.elements
        else (runs.x1[at], runs.y1[at], runs.x2[at], runs.y2[at])
    )


def _cut_out(seen: Seen, elements: range, runs: range) -> list[Columns]:
    lines = [line for line, box in enumerate(seen.lines.box_id) if box in elements]
    pieces = [
        {name: [column[at] for at in places] for name, column in vars(table).items()}
        for table, places in zip(_tables(seen), (elements, runs, lines), strict=True)
    ]
    pieces[1]["gap"][:1] = [max(gap, Gap.LINE.value) for gap in pieces[1]["gap"][:1]]
    return pieces


def _renumber(pieces: list[Columns], old: range, start: int, holder: int, page: Elements, model: int) -> None:
    """What pointed outside the piece now points where the first part's rows do."""
    elements, runs, lines = pieces
    for table, name, outside in (
        (elements, "parent", holder),
        (elements, "layer", page.layer[model]),
        (elements, "pane", page.pane[model]),
        (runs, "box_id", holder),
        (lines, "box_id", holder),
    ):
        table[name] = [box - old.start + start if box in old else outside for box in table[name]]


def _move(pieces: list[Columns], across: Mover, down: int) -> None:
    runs = pieces[1]
    scales = [(across(x2) - across(x1)) / (x2 - x1) for x1, x2 in zip(runs["x1"], runs["x2"], strict=True)]
    runs["word_lines"] = [
        lines if scale == 1 else [[*line[:2], *_scaled(line[2:], scale)] for line in lines]
        for lines, scale in zip(runs["word_lines"], scales, strict=True)
    ]
    for table in pieces:
        for name in table.keys() & {*_XS}:
            table[name] = [*map(across, table[name])]
        for name in table.keys() & {*_YS}:
            table[name] = [y + down for y in table[name]]
        table["x2"] = [max(x2, x1 + 1) for x1, x2 in zip(table["x1"], table["x2"], strict=True)]


def _scaled(steps: Any, scale: float) -> list[int]:
    return [end - start for start, end in pairwise([0, *(round(x * scale) for x in accumulate(steps))])]


def _column_mover(box: Box, first_box: Box, items: list[Item], first: list[Item]) -> Mover:
    """A table's columns are as wide as each part's texts need, so they are stretched to the first part's."""
    old, new = _cell_edges(items), _cell_edges(first)
    if len(old) != len(new) or not old:
        old, new = ([each.part.seen.elements.x1[each.element]] for each in (box, first_box))

    def across(x: int) -> int:
        at = bisect_right(old, x)
        if at in (0, len(old)):
            return x + new[at - 1 if at else 0] - old[at - 1 if at else 0]
        return new[at - 1] + round((x - old[at - 1]) * (new[at] - new[at - 1]) / (old[at] - old[at - 1]))

    return across


def _cell_edges(items: list[Item]) -> list[int]:
    """The left and right edge of each cell, in the first row of those that have most."""
    if not items:
        return []
    tree = items[0].part.tree
    rows = [each for item in items for each in item.elements if tree.elements.display[each] == "table-row"]
    cells = max((tree.children[row] for row in rows), key=len, default=[])
    return sorted(edge for cell in cells for edge in (tree.elements.x1[cell], tree.elements.x2[cell]))


def _make_room(
    page: Seen, tree: Tree, holder: int, cut: int, count: int, end: int, height: int, run_cut: int
) -> list[Columns]:
    """A copy of the page's columns, in which the holder has grown. A box beside the list stays put."""
    elements, runs, lines = (
        {name: [*column] for name, column in vars(table).items()} for table in _tables(page)
    )
    shifts = [0] * tree.size
    inner, outer = -1, holder
    while outer >= 0:
        limit = min(end, page.elements.y2[inner]) if inner >= 0 else end
        for child in tree.children[outer]:
            if child != inner and page.elements.y1[child] >= limit - SLACK and (inner >= 0 or child >= cut):
                shifts[child : tree.last_id[child] + 1] = [height] * (tree.last_id[child] + 1 - child)
        elements["y2"][outer] += height
        inner, outer = outer, tree.parent[outer]
    run_shifts = [
        height * (run >= run_cut and top >= end - SLACK) if tree.holds(box, holder) else shifts[box]
        for run, (box, top) in enumerate(zip(runs["box_id"], runs["y1"], strict=True))
    ]
    for table, each in (
        (elements, shifts),
        (runs, run_shifts),
        (lines, [shifts[box] for box in lines["box_id"]]),
    ):
        for name in table.keys() & {*_YS}:
            table[name] = [y + shift for y, shift in zip(table[name], each, strict=True)]
        for name in table.keys() & {"parent", "layer", "pane", "box_id"}:
            table[name] = [box + count * (box >= cut) for box in table[name]]
    return [elements, runs, lines]
