"""The box or the list that a `let` picks, as a table with one row for each combination of anchors."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.bands import Overlap, find_overlap, join_boxes, whole_height
from raq2sql.compiler.build import Sql, ascending, descending, equal
from raq2sql.compiler.expressions import condition, divides, is_own, list_key, reads_as, value
from raq2sql.compiler.geometry import before_stop, slot_edge
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.sources import Sources
from raq2sql.compiler.stages import LAYOUT, Box, Columns, Key, Stage, Statement, box_of, identity, same_boxes
from raq2sql.language.plan import Each, Placed, Step, Variable, seeks_struck
from raq2sql.language.printer import source_wording
from raq2sql.language.sources import Source
from raq2sql.model.geometry import SLACK

Side = list[Placed]

# How far up or down to look, in turn, before looking at the whole page.
_DISTANCES = (256, 4096)
_CLOSEST: Key = (None, "closest")
_WALL: Key = (None, "wall")


def anchors_of(side: Side) -> list[Variable]:
    return list(dict.fromkeys(placed.anchor for placed in side))


def takes_whatever_is_next(step: Step) -> bool:
    """Its filters judge the box after it is picked, and play no part in picking it."""
    return step.pick == "next" and step.variable.source is Source.TEXT


def shape(step: Step, side: Side, sources: Sources) -> Hashable:
    """Equal for sides that differ only in their anchors, and so can share one picker."""
    variable, anchors = step.variable, anchors_of(side)
    if step.pick == "all" or variable in sources.needing_markdown:
        return id(side), variable
    source = (
        seeks_struck(variable)
        if takes_whatever_is_next(step)
        else (source_wording(variable), variable.reading)
    )
    places = [(each.direction, each.within, anchors.index(each.anchor), each.anchor.source) for each in side]
    return step.pick, source, *places


class Picker:
    """Serves every side of one shape. Its columns are named after the first of them."""

    def __init__(
        self,
        statement: Statement,
        sources: Sources,
        strategy: Strategy,
        rows: Stage,
        step: Step,
        sides: list[Side],
    ) -> None:
        self.statement = statement
        self.sources = sources
        self.strategy = strategy
        self.step = step
        self.variable = variable = step.variable
        self.side = sides[0]
        self.anchors = anchors_of(self.side)
        self.overlap = find_overlap(variable, [*self.side]) if strategy.on_bands else None
        if not self.side:
            self.picked = self._pick(sources.matches(variable, with_parts=False, in_scope=True))
            return
        loops = {each.variable for each in strategy.every_step if not each.pick}
        asked = self._anchor_rows(rows, sides, any(loops - {*anchors_of(side)} for side in sides))
        if takes_whatever_is_next(step):
            source = sources.places(seeks_struck(variable))
        else:
            source = sources.matches(
                variable, with_parts=any(each.source is Source.TEXT for each in self.anchors), in_scope=False
            )
        if step.pick == "next" and variable.source is not Source.TEXT:
            self.picked = self._pick(
                self._before_walls(asked, self._pairs(asked, source, variable, self.overlap))
            )
        elif variable in strategy.near_first and not self.overlap and self.side[0].direction != "inside":
            self.picked = self._pick_near_first(asked, source)
        else:
            self.picked = self._pick(self._pairs(asked, source, variable, self.overlap))

    def usable(self, row: Columns) -> list[Sql]:
        """What `next` asks of the place beside its anchor."""
        if not takes_whatever_is_next(self.step):
            return []
        box = box_of(row, self.variable)
        return [build.negated(_is_label(box, box_of(row, self.anchors[0])))]

    def _anchor_rows(self, rows: Stage, sides: list[Side], repeats: bool) -> Stage:
        def renamed(anchors: list[Variable]) -> tuple[exp.Select, Columns]:
            theirs: dict[Variable | None, Variable] = dict(zip(self.anchors, anchors, strict=True))
            select = build.select(
                rows.table(), where=[build.not_null(rows(identity(each))) for each in anchors]
            )
            return select, lambda key: rows((theirs.get(key[0]), key[1]))

        # One anchor that comes twice only repeats its pairs, of which one is picked.
        branches = [renamed([*each]) for each in dict.fromkeys(tuple(anchors_of(side)) for side in sides)]
        for select, _ in branches if repeats or self.step.pick == "all" else ():
            select.set("distinct", exp.Distinct())
        return self.statement.union(f"{self.variable.name}_anchors", branches)

    def _pairs(
        self, asked: Stage, source: Stage, variable: Variable, overlap: Overlap | None, distance: int = 0
    ) -> Stage:
        def conditions(row: Columns) -> list[Sql]:
            box = box_of(row, variable)
            found = [condition(replace(each, box=variable), row) for each in self.side]
            phrases = [each for each in self.anchors if each.source is box.source is Source.TEXT]
            if phrases or variable is not self.variable or takes_whatever_is_next(self.step):
                divided = [divides(box_of(row, each), box) for each in phrases]
                found.append(reads_as(box, divided, is_own(variable, row)))
            if self.step.pick == "next":
                found += before_stop(box, self.side[0].direction, box_of(row, self.anchors[0]))
            if distance:
                found.append(slot_edge(box, self.side[0].direction) <= self._limit(row, distance))
            return found

        select, row = join_boxes(self.statement, asked, source, variable, overlap, conditions)
        return self.statement.add(f"{variable.name}_candidates", select, row)

    def _limit(self, row: Columns, distance: int) -> Sql:
        return slot_edge(box_of(row, self.anchors[0]), self.side[0].direction, far=True) + distance

    def _pick_near_first(self, asked: Stage, source: Stage) -> Stage:
        rounds = []
        for distance in _DISTANCES:
            near = Overlap(self.anchors[0], partial(_stretched, self.side[0], distance), whole_height)
            rounds.append(self._pick(self._pairs(asked, source, self.variable, near, distance), distance))
            unanswered = build.join(rounds[-1].table(), same_boxes(asked, rounds[-1], self.anchors), "ANTI")
            asked = self.statement.add(
                f"{self.variable.name}_farther", build.select(asked.table(), unanswered), asked
            )
        rounds.append(self._pick(self._pairs(asked, source, self.variable, None)))
        branches: list[tuple[exp.Select, Columns]] = [(build.select(each.table()), each) for each in rounds]
        return self.statement.union(f"{self.variable.name}_picked", branches)

    def _before_walls(self, asked: Stage, pairs: Stage) -> Stage:
        """An element must start before the adjacent text ends, and before any label starts."""
        direction, place = self.side[0].direction, Variable("place", Source.TEXT)
        overlap = self.overlap and find_overlap(place, [replace(each, box=place) for each in self.side])
        around = self._pairs(asked, self.sources.places(seeks_struck(self.variable)), place, overlap)
        text = box_of(around, place)
        edge = build.case(
            [(_is_label(text, box_of(around, self.anchors[0])), slot_edge(text, direction))],
            slot_edge(text, direction, far=True),
        )
        walls = self.statement.add(
            f"{self.variable.name}_walls",
            build.select(around.table(), group=self._partition(around)),
            lambda key: exp.Min(this=edge) if key == _WALL else around(key),
        )
        box = box_of(pairs, self.variable)
        where = [build.either(build.is_null(walls(_WALL)), slot_edge(box, direction) + SLACK < walls(_WALL))]
        where += [] if self.variable.filters else [box.text_length > 0]
        joined = build.join(walls.table(), same_boxes(pairs, walls, self.anchors), "LEFT")
        return self.statement.add(
            f"{self.variable.name}_adjacent", build.select(pairs.table(), joined, where=where), pairs
        )

    def _partition(self, rows: Columns) -> list[Sql]:
        return [rows(key) for key in (LAYOUT, *map(identity, self.anchors))]

    def _pick(self, pairs: Stage, distance: int = 0) -> Stage:
        if self.step.pick == "all":
            return self._gather(pairs)
        name, where = self.variable.name, list[Sql]()
        if self.step.pick in ("nearest", "next"):
            pairs = self._measured(pairs)
            where.append(
                slot_edge(box_of(pairs, self.variable), self.side[0].direction) <= pairs(_CLOSEST) + SLACK
            )
            if distance:  # otherwise a box that ties may lie past the limit
                where.append(pairs(_CLOSEST) + SLACK <= self._limit(pairs, distance))
        box = box_of(pairs, self.variable)
        order = [*map(ascending, _reading_order(box))]
        if self.step.pick == "largest":
            size = (
                box.font_size if box.source.has_slot else build.as_double(box.x2 - box.x1) * (box.y2 - box.y1)
            )
            order.insert(0, descending(size))
        select = build.select(
            pairs.table(), where=where, qualify=build.is_first(self._partition(pairs), order)
        )
        return self.statement.add(f"{name}_picked", select, pairs)

    def _gather(self, pairs: Stage) -> Stage:
        """It has a column for each list that the query uses. Any other column is that of the first box."""
        variable = self.variable
        if variable.source is Source.MATCH:  # of twins, the innermost stays
            box = box_of(pairs, variable)
            innermost = build.is_first([*self._partition(pairs), box.twin_id], [descending(box.box_id)])
            select = build.select(pairs.table(), qualify=innermost)
            pairs = self.statement.add(f"{variable.name}_once", select, pairs)
        items = {list_key(node): node.item for node in self.strategy.nodes if isinstance(node, Each)}

        def columns(key: Key) -> Sql:
            if key[0] is not variable:
                return pairs(key)
            order = _reading_order(box_of(pairs, variable))
            if key in items:
                return build.gathered(value(items[key], pairs), order)
            return exp.Bracket(this=build.gathered(pairs(key), order), expressions=[build.constant(1)])

        select = build.select(pairs.table(), group=self._partition(pairs))
        return self.statement.add(f"{variable.name}_gathered", select, columns)

    def _measured(self, pairs: Stage) -> Stage:
        edge = slot_edge(box_of(pairs, self.variable), self.side[0].direction)
        closest = build.over(exp.Min(this=edge), self._partition(pairs))
        return self.statement.add(
            f"{self.variable.name}_measured",
            build.select(pairs.table()),
            lambda key: closest if key == _CLOSEST else pairs(key),
        )


def _stretched(placed: Placed, distance: int, box: Box) -> tuple[Sql, Sql]:
    top, bottom = whole_height(box)
    return (top - distance, bottom) if placed.direction == "above" else (top, bottom + distance)


def _reading_order(box: Box) -> list[Sql]:
    if box.source is not Source.MATCH:
        return [box.identity]
    return [box.layer, box.y1, build.case([(box.rtl, -box.x2)], box.x1), box.twin_id, -box.box_id]


def _is_label(box: Box, anchor: Box) -> Sql:
    if anchor.source is not Source.TEXT:
        return box.label > 0
    return build.either(equal(box.label, 2), build.every(equal(box.label, 1), equal(box.look, anchor.look)))
