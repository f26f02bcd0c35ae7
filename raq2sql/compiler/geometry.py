"""Relations and directions as comparisons of coordinates. The macros are made from these too."""

from collections.abc import Iterator
from typing import assert_never

from sqlglot import exp

from raq2sql.compiler.build import (
    Sql,
    between,
    case,
    constant,
    either,
    equal,
    every,
    greatest,
    is_null,
    least,
    negated,
    not_null,
)
from raq2sql.compiler.stages import Box, by_macro
from raq2sql.language.algebra import ANY, cover
from raq2sql.language.plan import Direction
from raq2sql.language.sources import Source
from raq2sql.model.geometry import IN_LINE_SHARE, SLACK

Interval = tuple[Sql, Sql]

_STOPS = {
    "right_of": "stop_right",
    "left_of": "stop_left",
    "above": "stop_above",
    "below": "stop_below",
    "in_column": "stop_below",
}


def related(a: Box, b: Box, x: frozenset[str], y: frozenset[str], tolerance: Sql | None) -> Sql:
    axes = [
        on_axis(
            (getattr(a, f"{axis}1"), getattr(a, f"{axis}2")),
            (getattr(b, f"{axis}1"), getattr(b, f"{axis}2")),
            relations,
            tolerance,
        )
        for axis, relations in (("x", x), ("y", y))
        if relations != ANY
    ]
    return every(*axes or (not_null(a.x1), not_null(b.x1)))


def on_axis(a: Interval, b: Interval, relations: frozenset[str], tolerance: Sql | None) -> Sql:
    if tolerance is not None:
        shorter = least(a[1] - a[0], b[1] - b[0])
        tolerance = least(tolerance, exp.IntDiv(this=exp.Paren(this=shorter - 1), expression=constant(2)))
    return either(
        *(
            every(*_in_zones(b[0], *block[:2], a, tolerance), *_in_zones(b[1], *block[2:], a, tolerance))
            for block in cover(relations)
        )
    )


def _in_zones(edge: Sql, low: int, high: int, a: Interval, tolerance: Sql | None) -> Iterator[Sql]:
    def before(point: Sql) -> Sql:
        return point if tolerance is None else point - tolerance

    def past(point: Sql) -> Sql:
        return point if tolerance is None else point + tolerance

    if low == high and low % 2 and tolerance is None:
        yield equal(edge.copy(), a[low // 2].copy())
        return
    if low > 0:
        yield edge >= before(a[low // 2]) if low % 2 else edge > past(a[low // 2 - 1])
    if high < 4:
        yield edge <= past(a[high // 2]) if high % 2 else edge < before(a[high // 2])


def _in_line(a: Interval, b: Interval) -> Sql:
    shared = least(a[1], b[1]) - greatest(a[0], b[0])
    enough = shared * IN_LINE_SHARE[1] > least(a[1] - a[0], b[1] - b[0]) * IN_LINE_SHARE[0]
    # The first two follow from the last, but DuckDB can hand their bounds to a scan.
    return every(b[0] < a[1], b[1] > a[0], enough)


def _in_table_of(heading: Box, box: Box) -> Sql:
    return between(box.box_id, heading.table_first, heading.table_last)


def seen_together(a: Box, b: Box) -> Sql:
    if call := by_macro("seen_together", [a, b], "layer"):
        return call
    in_view = negated(either(a.scrolled_out, b.scrolled_out))
    return every(
        equal(a.layer, b.layer),
        either(in_view, equal(a.pane, b.pane), _in_table_of(a, b), _in_table_of(b, a)),
    )


def _follows(left: Box, right: Box) -> Sql:
    return every(
        right.left_x >= left.right_x - SLACK,
        right.left_x > left.x1,
        _in_line((left.right_y1, left.right_y2), (right.left_y1, right.left_y2)),
    )


def _under(upper: Box, lower: Box) -> Sql:
    return every(
        lower.y1 > upper.y1,  # implied, as in `_in_line`
        lower.y1 * 2 > upper.y1 + upper.y2,
        lower.y1 + lower.y2 > upper.y2 * 2,
        _in_line((upper.slot_x1, upper.slot_x2), (lower.slot_x1, lower.slot_x2)),
    )


def in_pane_of(box: Box, outer: Box) -> Sql:
    """The box is scrolled out of a pane that the outer one holds."""
    return every(box.scrolled_out, between(box.pane, outer.box_id, outer.last_id))


def _inside(box: Box, outer: Box) -> Sql:
    axes = (
        (box.x1, box.x2, outer.slot_x1, outer.slot_x2),
        (box.y1, box.y2, outer.slot_y1, outer.slot_y2),
    )
    centred = [between(start + end, low * 2, high * 2) for start, end, low, high in axes]
    roughly = [end - start <= (high - low) * 2 for start, end, low, high in axes]
    enclosed = [every(start >= low - SLACK, end <= high + SLACK) for start, end, low, high in axes]
    fits = every(*centred, *(roughly if box.source.has_slot else enclosed))
    if box.source in (Source.RECORD, Source.SECTION):
        # Its padding and pictures may stick out, but what has more text is the holder and not the held.
        overlaps = [least(end, high) - greatest(start, low) > SLACK for start, end, low, high in axes]
        near = overlaps if outer.source is Source.SECTION else [*centred, *roughly]
        fits = either(fits, every(*near, box.text_length <= outer.text_length))
    inside = every(fits, seen_together(outer, box))
    if not outer.source.has_slot:
        inside = case([(in_pane_of(box, outer), equal(box.layer, outer.layer))], inside)
    return every(box.identity.neq(outer.identity), inside) if box.source is outer.source else inside


def placed(box: Box, direction: Direction, anchor: Box, within: Sql | None) -> Sql:
    name = macro_for(box.source, direction, anchor.source)
    test = (name and by_macro(name, [box, anchor], "layer")) or _placed(box, direction, anchor)
    return test if within is None else every(test, gap(box, direction, anchor) <= within)


def macro_for(source: Source, direction: Direction, anchor: Source) -> str | None:
    """The macro that tests stored rows of these sources. Only the usual pairs have one."""
    if direction == "inside":
        return "lies_inside" if source.has_slot and not anchor.has_slot else None
    return f"lies_{direction}" if source is anchor is Source.TEXT else None


def _placed(box: Box, direction: Direction, anchor: Box) -> Sql:
    match direction:
        case "right_of":
            parts = [_follows(anchor, box)]
        case "left_of":
            parts = [_follows(box, anchor)]
        case "below":
            parts = [_under(anchor, box)]
        case "in_column":
            parts = [_under(anchor, box), _in_table_of(anchor, box)]
        case "above":
            parts = [_under(box, anchor)]
        case "inside":
            return _inside(box, anchor)
        case _:
            assert_never(direction)
    return every(*parts, seen_together(anchor, box))


def gap(box: Box, direction: Direction, anchor: Box) -> Sql:
    """The pixels between them, which `within` limits."""
    match direction:
        case "right_of":
            return box.left_x - anchor.right_x
        case "left_of":
            return anchor.left_x - box.right_x
        case "above":
            return anchor.y1 - box.y2
        case "inside":
            return box.y1 - anchor.slot_y1
    return box.y1 - anchor.y2


def slot_edge(box: Box, direction: Direction, far: bool = False) -> Sql:
    """Where a box's slot starts, or ends, counted along a direction of travel."""
    backwards = direction in ("left_of", "above")
    axis = "x" if direction in ("left_of", "right_of") else "y"
    edge: Sql = getattr(box, f"slot_{axis}{1 if far == backwards else 2}")
    return -edge if backwards else edge


def before_stop(box: Box, direction: Direction, anchor: Box) -> list[Sql]:
    """`next` takes nothing past an anchor's stop, such as the far edge of an empty cell."""
    if direction == "inside":
        return []
    stop: Sql = getattr(anchor, _STOPS[direction])
    edge = -stop if direction in ("left_of", "above") else stop
    return [either(is_null(stop), slot_edge(box, direction) + SLACK < edge.copy())]
