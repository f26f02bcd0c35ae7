"""Why one snapshot gave no value: the step to blame, and what the page has instead."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

from raq2sql.compiler.bands import find_overlap
from raq2sql.jobs.explain.tracing import Point, Probe, Trace, presence
from raq2sql.language import plan
from raq2sql.language.plan import (
    RA,
    Condition,
    Direction,
    LineReading,
    Placed,
    Property,
    Step,
    Test,
    Value,
    Variable,
    free_variables,
    sought_texts,
    walk,
    with_anchors,
)
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.likeness import closest_texts, has_words
from raq2sql.output.values import as_text
from raq2sql.store import Database, contents

_LONGEST_QUOTE = 60
_TOLERANCES = (1, 2, 4, 8)
# A variant of a test that has no key to join on is tried only on this many pairs of boxes.
_MOST_PAIRS = 5_000_000
_SIDES: tuple[Direction, ...] = ("right_of", "below", "left_of", "above")  # the likeliest for a value first


@dataclass(frozen=True)
class Reason:
    cause: str
    hints: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "; ".join([self.cause, *self.hints])


def quoted(text: str, cut: bool = True) -> str:
    """As a query would write it, and cut short if it is long."""
    shown = text[: _LONGEST_QUOTE - 1] + "…" if cut and len(text) > _LONGEST_QUOTE else text
    return '"' + one_line(shown).replace('"', '""') + '"'


def literal_of(value: object, cut: bool = True) -> str:
    return "null" if value is None else quoted(value, cut) if isinstance(value, str) else as_text(value)


def one_line(wording: str) -> str:
    return re.sub(r"\s*[\r\n]\s*|\t", " ", wording)


def closest_phrases(database: Database, snapshot_id: str, variable: Variable, most: int = 3) -> list[str]:
    """The page's phrases and parts that are most like a text that the variable seeks, best first."""
    phrases = contents.phrases(database, contents.layout_of(database, snapshot_id))
    return closest_texts(sought_texts(variable)[:8], (each.text for each in phrases), most)


def culprits(trace: Trace, snapshot_id: str) -> list[Point | str]:
    """The points, and the fields by name, at which a snapshot first lacks something."""
    blamed: list[Point] = []
    null: set[Variable] = set()
    for point in trace.points:
        if snapshot_id not in point.rows:
            # Only the `let`s that this test rests on have a part in it.
            needed = with_anchors(point.steps, free_variables(point.test))
            return [*(each for each in blamed if each.step.variable in needed), point]
        if point.step.pick and not point.test and snapshot_id not in point.boxes:
            if any(null.isdisjoint(each.anchor for each in side) for side in point.step.sides):
                blamed.append(point)
            null.add(point.step.variable)
    fields = trace.plan.fields
    empty = [name for name in fields if snapshot_id not in trace.filled[name]]
    return [*blamed, *(name for name in empty if null.isdisjoint(free_variables(fields[name])))]


def cause(culprit: Point | str) -> str:
    if isinstance(culprit, str):
        return f"field {one_line(culprit)} has no value"
    outcome = "found nothing" if culprit.step.pick else "matched nothing"
    return f"`{one_line(culprit.wording)}` {'removed the last candidate' if culprit.test else outcome}"


class Examiner:
    """Tries small changes to a step on one snapshot, to see what stands in its way."""

    def __init__(self, trace: Trace, database: Database, snapshot_id: str) -> None:
        self.plan = trace.plan
        self.snapshot_id = snapshot_id
        self.probe = Probe.of(database, [snapshot_id])

    def reason(self, culprit: Point | str) -> Reason:
        return Reason(cause(culprit), (*self._hints(culprit),))

    def _hints(self, culprit: Point | str) -> Iterator[str]:
        if isinstance(culprit, str):
            return self._field_hints(self.plan.fields[culprit])
        if culprit.test:
            return self._test_hints(culprit)
        variable, is_placed = culprit.step.variable, any(culprit.step.sides)
        if not is_placed or (sought_texts(variable) and not self.probe.matches(variable)):
            return self._pattern_hints(variable)
        return self._place_hints(culprit)

    def _text(self, variable: Variable, *more: Value) -> tuple[str, ...] | None:
        return self.probe.first([Step(variable)], [variable], [Property(variable, "text"), *more])

    def _pattern_hints(self, variable: Variable) -> Iterator[str]:
        if len(variable.filters) > 1 and (failing := self._failing_filter(variable)):
            yield failing
            return
        searches = [each for each in variable.filters if isinstance(each, plan.Search)]
        lax = [replace(each, pattern=f"(?i){each.pattern}") for each in searches]
        others = [each for each in variable.filters if each not in searches]
        if searches and not self._text(_like(variable, variable.filters)):
            if found := self._text(_like(variable, [*lax, *others])):
                yield f"~ minds letter case: start the expression with (?i) to find {quoted(found[0])}"
            if found or variable.is_text:  # as an element, the whole page would pass many a search
                return
        other_kind = self._text(_like(variable, variable.filters, is_text=not variable.is_text))
        if other_kind and variable.filters:
            fix = "an element: write Match for Text" if variable.is_text else "a phrase: write Text for Match"
            yield f"{quoted(other_kind[0])} is on the page, but only as {fix}"
        sought = [fold(text) for text in sought_texts(variable)]
        closest = closest_phrases(self.probe.database, self.snapshot_id, variable)
        best = fold(closest[0]) if closest else ""
        if part := next((each for each in sought if each != best and has_words(best, each)), None):
            pattern = "(?i)" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", part)
            fix = f"write all of that, or text ~ {quoted(pattern, cut=False)}"
            yield f"it is only part of {quoted(closest[0])}: {fix}"
        elif other_kind or not sought:
            return
        elif not closest:
            yield "no text on the page is close to it"
        elif best not in sought:
            yield f"the closest text{'s are' if closest[1:] else ' is'} {', '.join(map(quoted, closest))}"
        elif len(variable.filters) == 1:
            yield f"{quoted(closest[0])} is on the page, but only as the later part of a divided line"
        else:
            yield f"{quoted(closest[0])} is on the page, but fails the other filters"

    def _failing_filter(self, variable: Variable) -> str | None:
        """Name a box that fails only one filter. The text is the last suspect, as it says most."""
        for suspect in variable.filters[:8]:
            if isinstance(suspect, plan.SameText) and suspect.equal:
                continue
            relaxed = _like(variable, [each for each in variable.filters if each is not suspect])
            tested = _tested(_renamed(suspect, variable, relaxed))
            if sought_texts(relaxed) and tested and (found := self._text(relaxed, *tested.values())):
                facts = (
                    f"{name} is {literal_of(value)}" for name, value in zip(tested, found[1:], strict=True)
                )
                return f"{quoted(found[0])} is on the page, but its {' and '.join(facts)}"
        return None

    def _picked(self, point: Point, step: Step, anchor: Variable) -> tuple[str, str, bool] | None:
        """The texts of what a variant of a `let` finds and of its anchor, and whether that is a label."""
        box = step.variable
        values = [Property(box, "text"), Property(anchor, "text")]
        if box.is_text:
            values += [
                Property(box, "label"),
                Property(box, "look"),
                Property(anchor if anchor.is_text else box, "look"),
            ]
        found = self.probe.first([*point.steps[:-1], step], point.keys, values)
        return found and (found[0], found[1], box.is_text and found[2] + (found[3] == found[4]) > 1)

    def _place_hints(self, point: Point) -> Iterator[str]:
        step, variable = point.step, point.step.variable
        if point.rows[self.snapshot_id] > 1000:
            return
        side = step.sides[0]
        direction, anchor = side[0].direction, side[0].anchor
        anything = Variable("anything", Source.TEXT)

        def attempt(pick: plan.Pick, box: Variable, places: list[Placed]) -> tuple[str, str, bool] | None:
            return self._picked(point, Step(box, pick, [[replace(each, box=box) for each in places]]), anchor)

        assert step.pick
        unlimited = [replace(each, within=None) for each in side]
        if unlimited != side and (found := attempt(step.pick, variable, unlimited)):
            yield f"{quoted(found[0])} is there, but too far away for `within`"
        elif variable.filters and (found := attempt(step.pick, anything, side)):
            yield f"{quoted(found[0])} is {direction} {quoted(found[1])}, but fails the filters"
        elif step.pick == "next" and (found := attempt("nearest", anything, side)):
            text, beside = quoted(found[0]), f"{direction} {quoted(found[1])}"
            if found[2]:
                yield f"the first text {beside} is {text}, which looks like another label"
            else:
                yield f"the place {beside} is empty; `nearest` would go on to {text}"
        elif side[1:] and (found := attempt("nearest", anything, side[:1])):
            yield f"{quoted(found[0])} is {direction} {quoted(found[1])}, but not in the rest of the place"
        elif not attempt("nearest", anything, unlimited[:1]):
            for other in (each for each in _SIDES if each != direction):
                if found := attempt("next", anything, [Placed(anything, other, anchor, None)]):
                    yield f"nothing is {direction} {quoted(found[1])}, but {quoted(found[0])} is {other} it"
                    break
        if any(
            each.variable is anchor and each.pick == "first" and sought_texts(anchor) for each in point.steps
        ):
            count = self.probe.matches(anchor).get(self.snapshot_id, 0)
            if count > 1:
                yield f"{anchor.name} is only one of {count:,} boxes that match {one_line(anchor.wording)}"

    def _test_hints(self, point: Point) -> Iterator[str]:
        assert point.test
        is_small = point.pairs.get(self.snapshot_id, 0) <= _MOST_PAIRS
        *earlier, step = point.steps

        def ending_in(*tests: Test) -> list[Step]:
            return [*earlier, replace(step, tests=[*step.tests[:-1], *tests])]

        for variant, change in _variants(point.test.condition):
            is_cheap = is_small or find_overlap(step.variable, [variant])
            if is_cheap and self.probe.first(ending_in(Test(variant)), [], [presence(step.variable)]):
                yield f"it would hold {change}"
                return
        mentioned = free_variables(point.test)
        if is_small and len(mentioned) == 1 and (tested := _tested(point.test.condition)):
            [box] = mentioned
            if found := self.probe.first(ending_in(), point.keys, [presence(box), *tested.values()]):
                facts = (
                    f"{box.name}.{name} is {literal_of(each)}"
                    for name, each in zip(tested, found[1:], strict=True)
                )
                yield f"in the first of them, {' and '.join(facts)}"

    def _field_hints(self, value: Value) -> Iterator[str]:
        while isinstance(value, plan.Call) and value.name in ("number", "extract"):
            if found := self.probe.first(self.plan.steps, self.plan.keys, value.arguments[:1]):
                is_number = value.name == "number"
                lack = "number() reads no single number" if is_number else "extract() finds no match"
                yield f"{lack} in {quoted(as_text(found[0]))}"
                return
            value = value.arguments[0]
        yield from (f"its box has no {each}" for each in _tested(value))


def _variants(condition: Condition) -> Iterator[tuple[Condition, str]]:
    """What the author may have meant, the smallest change first."""
    match condition:
        case RA(a, b, _, _, tolerance):
            for pixels in (each for each in _TOLERANCES if each > tolerance):
                yield replace(condition, tolerance=pixels), f"with tolerance={pixels}"
            order = f"as RA({b.name}, {a.name}, …): RA says where its second box lies relative to its first"
            yield replace(condition, a=b, b=a), order
        case Placed(_, direction, _, within):
            if within is not None:
                yield replace(condition, within=None), "without `within`"
            for other in ("below",) if direction == "in_column" else _SIDES if direction in _SIDES else ():
                if other != direction:
                    yield replace(condition, direction=other), f"with {other} in place of {direction}"


def _tested(node: Condition | Value) -> dict[str, Value]:
    """The properties that it reads, by the names that a query gives them."""
    tested: dict[str, Value] = {}
    for each in walk(node):
        match each:
            case plan.Exists():
                return {}
            case Property(box, name) | plan.HasWord(box, name):
                tested[name] = Property(box, name)
            case plan.SameText(box):
                tested["text"] = Property(box, "text")
            case plan.Attribute(_, name):
                tested[f"@{name}"] = each
    return tested


def _like(variable: Variable, filters: list[Condition], is_text: bool | None = None) -> Variable:
    """Another variable, with some of its filters."""
    source = variable.source if is_text is None else Source.TEXT if is_text else Source.MATCH
    other = Variable(variable.name, source, reading=LineReading.EITHER)
    other.filters = [_renamed(each, variable, other) for each in filters]
    return other


def _renamed(condition: Condition, old: Variable, new: Variable) -> Condition:
    return deepcopy(condition, {id(old): new})
