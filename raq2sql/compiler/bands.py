"""Hash keys for joining boxes that overlap vertically, so that not every pair is compared.

A candidate has one key: the band of its top edge, on the finest scale at which it is at most a band tall.
An anchor has a row for each band, on each scale, where such a box could start. So a pair meets once.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, constant, greatest, least
from raq2sql.compiler.geometry import Interval
from raq2sql.compiler.optimiser import has_equal_edge
from raq2sql.compiler.stages import Box, Key, Stage, Statement, box_of
from raq2sql.language.plan import RA, Condition, Placed, Variable

# Bands of 64 and of 1,024 pixels, as a shift and the number of the band at the top of the page.
_SCALES = ((6, 0), (10, 100_000_000))
_ANYWHERE = 200_000_000
_BAND: Key = (None, "band")

Extent = Callable[[Box], Interval]


@dataclass
class Overlap:
    """A condition holds only where these extents of an anchor and of a candidate touch."""

    anchor: Variable
    of_anchor: Extent
    of_candidate: Extent
    scrolls: bool = False  # or where the candidate is scrolled out of sight

    def spread(self, statement: Statement, rows: Stage) -> Stage:
        top, bottom = self.of_anchor(box_of(rows, self.anchor))
        bands = [
            exp.GenerateSeries(start=_band(top - 2**shift, shift, first), end=_band(bottom, shift, first))
            for shift, first in _SCALES
        ]
        listed = exp.ArrayConcat(
            this=bands[0], expressions=[*bands[1:], exp.Array(expressions=[constant(_ANYWHERE)])]
        )
        return statement.add(
            f"{self.anchor.name}_bands",
            build.select(rows.table()),
            lambda key: exp.Explode(this=listed) if key == _BAND else rows(key),
        )

    def meets(self, spread: Stage, candidate: Box) -> Sql:
        top, bottom = self.of_candidate(candidate)
        scales = [(bottom - top <= 2**shift, _band(top, shift, first)) for shift, first in _SCALES]
        hidden = [(candidate.scrolled_out, constant(_ANYWHERE))] if self.scrolls else []
        return build.equal(spread(_BAND), build.case(hidden + scales, constant(_ANYWHERE)))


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
    return (least(box.y1, box.slot_y1), greatest(box.y2, box.slot_y2)) if box.is_text else _ink(box)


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
                return Overlap(other, _slot, _ink, scrolls=not anchor.is_text) if box is candidate else None
            if within is not None and within <= _FARTHEST:
                return Overlap(other, _widened(within, within), _ink)
    return None
