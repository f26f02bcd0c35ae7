"""Hash keys for joining boxes that overlap vertically, so that not every pair is compared.

A candidate has one key: the band of its top edge, on the finest scale at which it is at most a band tall.
An anchor has a row for each band, on each scale, where such a box could start. So a pair meets once.
A box that is scrolled out of a pane is inside whatever holds that pane, so such a pair meets at the pane.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, array, constant, greatest, least
from raq2sql.compiler.geometry import Interval, in_pane_of
from raq2sql.compiler.optimiser import has_equal_edge
from raq2sql.compiler.stages import LAYOUT, Box, Columns, Key, Stage, Statement, box_of
from raq2sql.language.plan import RA, Condition, Placed, Variable

# Bands of 64 and of 1,024 pixels, as a shift and the number of the band at the top of the page.
_SCALES = ((6, 0), (10, 100_000_000))
_ANYWHERE = 200_000_000
# Panes have keys past that, one for every 256 elements, so that a large box has few to list.
_PANES = (8, 300_000_000)
_BAND: Key = (None, "band")

Extent = Callable[[Box], Interval]


@dataclass
class Overlap:
    """A condition holds only where these extents of an anchor and of a candidate touch."""

    anchor: Variable
    of_anchor: Extent
    of_candidate: Extent
    panes: Placed | None = None  # an `inside` that also holds through a pane


def join_boxes(
    statement: Statement,
    rows: Stage,
    boxes: Stage,
    variable: Variable,
    overlap: Overlap | None,
    conditions: Callable[[Columns], list[Sql]],
    how: str | None = None,
) -> tuple[exp.Select, Columns]:
    """Each row with each of a variable's boxes that meets the conditions, and the columns of both.

    `how` is SEMI for each row that meets a box, and RIGHT SEMI for each box that meets a row.
    """

    def row(key: Key) -> Sql:
        return boxes(key) if key[0] is variable else rows(key)

    on: list[Sql] = []
    if overlap:
        anchor, panes = overlap.anchor, overlap.panes
        near, band_of = (
            (partial(build.call, "bands_near"), partial(build.call, "band_of"))
            if statement.whole_boxes
            else (bands_near, band_of_extent)
        )
        rows = _with_keys(statement, rows, anchor, near(*overlap.of_anchor(box_of(rows, anchor))), panes)
        band = band_of(*overlap.of_candidate(box_of(boxes, variable)))
        if panes:
            boxes = _with_keys(statement, boxes, variable, array(band), panes)
            by_pane = in_pane_of(box_of(row, panes.box), box_of(row, panes.anchor))
            on.append(build.equal(exp.Paren(this=rows(_BAND) > _ANYWHERE), exp.Paren(this=by_pane)))
        on.insert(0, build.equal(rows(_BAND), boxes(_BAND) if panes else band))
    on = [build.equal(boxes(LAYOUT), rows(LAYOUT)), *on, *conditions(row)]
    if how == "RIGHT SEMI":
        return build.select(boxes.table(), build.join(rows.table(), on, "SEMI")), boxes
    return build.select(rows.table(), build.join(boxes.table(), on, how)), row


def band_of_extent(top: Sql, bottom: Sql) -> Sql:
    scales = [(bottom - top <= 2 ** scale[0], _band(top, *scale)) for scale in _SCALES]
    return build.case(scales, constant(_ANYWHERE))


def bands_near(top: Sql, bottom: Sql) -> Sql:
    """The list of every band that a box which touches this extent can have."""
    return _joined(
        *(_bands(top - 2 ** scale[0], bottom, scale) for scale in _SCALES), array(constant(_ANYWHERE))
    )


def _joined(first: Sql, *others: Sql) -> Sql:
    return exp.ArrayConcat(this=first, expressions=list(others))


def _with_keys(
    statement: Statement, rows: Stage, variable: Variable, keys: Sql, panes: Placed | None
) -> Stage:
    """A row for each key in this list, and for each pane that the variable's box holds or is in."""
    box = box_of(rows, variable)
    if panes and variable is panes.anchor:
        keys = _joined(keys, _bands(box.box_id, box.last_id, _PANES))
    elif panes:
        keys = _joined(keys, build.case([(box.scrolled_out, array(_band(box.pane, *_PANES)))], array()))
    return statement.add(
        f"{variable.name}_bands",
        build.select(rows.table()),
        lambda key: exp.Explode(this=keys) if key == _BAND else rows(key),
    )


def _bands(start: Sql, end: Sql, scale: tuple[int, int]) -> Sql:
    return exp.GenerateSeries(start=_band(start, *scale), end=_band(end, *scale))


def _band(y: Sql, shift: int, first: int) -> Sql:
    y = y.copy()
    band = exp.BitwiseRightShift(
        this=exp.Paren(this=y) if isinstance(y, exp.Binary) else y, expression=constant(shift)
    )
    return band + first if first else band


def _left(box: Box) -> Interval:
    return box.left_y1, box.left_y2


def _right(box: Box) -> Interval:
    return box.right_y1, box.right_y2


def _ink(box: Box) -> Interval:
    return box.y1, box.y2


def _slot(box: Box) -> Interval:
    return box.slot_y1, box.slot_y2


def whole_height(box: Box) -> Interval:
    return (least(box.y1, box.slot_y1), greatest(box.y2, box.slot_y2)) if box.source.has_slot else _ink(box)


def _widened(above: float, below: float) -> Extent:
    return lambda box: (box.y1 - int(above), box.y2 + int(below))


# Past this, a distance spans too many bands to be worth listing them.
_FARTHEST = 4096


def find_overlap(candidate: Variable, conditions: list[Condition]) -> Overlap | None:
    """The first overlap that the conditions imply, unless an equal edge gives a better key."""
    if any(
        isinstance(each, RA)
        and not each.tolerance
        and (each.a is candidate) != (each.b is candidate)
        and has_equal_edge(each.y)
        for each in conditions
    ):
        return None
    return next(filter(None, (_implied(candidate, each) for each in conditions)), None)


def _implied(candidate: Variable, condition: Condition) -> Overlap | None:
    match condition:
        case RA(a, b, _, y, tolerance) if (a is candidate) != (b is candidate):
            if y.isdisjoint(("before", "before_inverse")) and tolerance <= _FARTHEST:
                return Overlap(b if a is candidate else a, _widened(tolerance, tolerance), _ink)
        case Placed(box, direction, anchor, within) if (box is candidate) != (anchor is candidate):
            other = anchor if box is candidate else box
            if direction in ("right_of", "left_of"):
                on_the_right = (direction == "right_of") == (box is candidate)
                return Overlap(other, *((_right, _left) if on_the_right else (_left, _right)))
            if direction == "inside":
                extents = (_slot, _ink) if box is candidate else (_ink, _slot)
                return Overlap(other, *extents, panes=None if anchor.source.has_slot else condition)
            if within is not None and within <= _FARTHEST:
                return Overlap(other, _widened(within, within), _ink)
    return None
