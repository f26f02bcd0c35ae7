"""Try small changes to a step on one snapshot, to see what stands in its way."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

from raq2sql.compiler.bands import find_overlap
from raq2sql.jobs.explain.blaming import Culprit, reason_for
from raq2sql.jobs.explain.hints import Hint, Reason, closest_wording, edit_to, literal_of, one_line, quoted
from raq2sql.jobs.explain.labels import PageLabels, label_groups
from raq2sql.jobs.explain.tracing import Point, Probe, presence
from raq2sql.language import plan
from raq2sql.language.plan import (
    RA,
    Condition,
    Direction,
    LineReading,
    Placed,
    Plan,
    Property,
    Step,
    Test,
    Value,
    Variable,
)
from raq2sql.language.printer import source_wording
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.likeness import closest_texts, has_words
from raq2sql.output.values import as_text
from raq2sql.store import Database, contents

_TOLERANCES = (1, 2, 4, 8)
# A variant of a test that has no key to join on is tried only on this many pairs of boxes.
_MOST_PAIRS = 5_000_000
_SIDES: tuple[Direction, ...] = ("right_of", "below", "left_of", "above")  # the likeliest for a value first
_LACKS = {
    "number": "number() reads no single number",
    "date": "date() reads no single date",
    "currency": "currency() is sure of no currency",
    "extract": "extract() finds no match",
}


class Examiner:
    def __init__(self, query: Plan, database: Database, snapshot_id: str) -> None:
        self.plan = query
        self.snapshot_id = snapshot_id
        self.probe = Probe.of(database, [snapshot_id])
        self.layout = contents.layout_of(database, snapshot_id)

    @cached_property
    def labels(self) -> PageLabels:
        return PageLabels(self.plan, self.probe, self.layout)

    def reason(self, culprit: Culprit) -> Reason:
        return reason_for(culprit, *dict.fromkeys(self._hints(culprit)))

    def _hints(self, culprit: Culprit) -> Iterator[Hint]:
        if isinstance(culprit, str):
            return self._field_hints(self.plan.fields[culprit])
        if culprit.test:
            return self._test_hints(culprit)
        variable = culprit.step.variable
        if variable.lookup:
            return self.labels.of_lookup(culprit)
        if culprit.step.anchors and (not label_groups(variable) or self.probe.matches(variable)):
            return self._place_hints(culprit)
        return (
            self._structure_hints(variable) if variable.source.has_labels else self._pattern_hints(variable)
        )

    def _fix(self, message: str, variant: Variable | Step | Test) -> Hint:
        return Hint(message, edit_to(self.plan, variant))

    def _text(self, variable: Variable, *more: Value) -> tuple[str, ...] | None:
        return self.probe.first([Step(variable)], [variable], [Property(variable, "text"), *more])

    def _structure_hints(self, variable: Variable) -> Iterator[Hint]:
        if unknown := list(self.labels.of_source(variable)):
            yield from unknown
        elif not self._text(_like(variable, [])):
            yield Hint(f"the page has no {variable.source.word.lower()}")
        elif failing := self._failing_filter(variable):
            yield failing
        elif label_groups(variable)[1:]:
            yield Hint("each of these labels is on the page, but not all in one place")

    def _pattern_hints(self, variable: Variable) -> Iterator[Hint]:
        if len(variable.filters) > 1 and (failing := self._failing_filter(variable)):
            yield failing
            return
        is_text = variable.source is Source.TEXT
        lax = [
            replace(each, pattern=f"(?i){each.pattern}") if isinstance(each, plan.Search) else each
            for each in variable.filters
        ]
        if lax != variable.filters and not self._text(_like(variable, variable.filters)):
            if found := self._text(variant := _like(variable, lax)):
                message = f"~ minds letter case: start the expression with (?i) to find {quoted(found[0])}"
                yield self._fix(message, variant)
            if found or is_text:  # As an element, the whole page would pass many a search.
                return
        variant = _like(variable, variable.filters, Source.MATCH if is_text else Source.TEXT)
        if (other_kind := self._text(variant)) and variable.filters:
            fix = "an element: write Match for Text" if is_text else "a phrase: write Text for Match"
            yield self._fix(f"{quoted(other_kind[0])} is on the page, but only as {fix}", variant)
        yield from self._text_hints(variable, is_explained=bool(other_kind))

    def _text_hints(self, variable: Variable, is_explained: bool) -> Iterator[Hint]:
        sought = [fold(text) for text in plan.sought_texts(variable)[:8]]
        closest = closest_texts(
            sought, (each.text for each in contents.phrases(self.probe.database, self.layout))
        )
        best = fold(closest[0]) if closest else ""

        def seeking_closest(message: str) -> Hint:
            kept = [
                each for each in variable.filters if not plan.sought_texts(replace(variable, filters=[each]))
            ]
            return self._fix(message, _like(variable, [plan.SameText(variable, closest[0], True), *kept]))

        if part := next((each for each in sought if each != best and has_words(best, each)), None):
            pattern = "(?i)" + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", part)
            fix = f"write all of that, or text ~ {quoted(pattern, cut=False)}"
            yield seeking_closest(f"it is only part of {quoted(closest[0])}: {fix}")
        elif is_explained or not sought:
            return
        elif not closest:
            yield Hint("no text on the page is close to it")
        elif best not in sought:
            yield seeking_closest(closest_wording("text", closest))
        elif len(variable.filters) == 1:
            yield Hint(f"{quoted(closest[0])} is on the page, but only as the later part of a divided line")
        else:
            yield Hint(f"{quoted(closest[0])} is on the page, but fails the other filters")

    def _failing_filter(self, variable: Variable) -> Hint | None:
        """Name a box that fails only one filter. The text is the last suspect, as it says most."""
        for suspect in variable.filters[:8]:
            if isinstance(suspect, plan.SameText) and suspect.equal:
                continue
            relaxed = _like(variable, [each for each in variable.filters if each is not suspect])
            tested = _tested(_renamed(suspect, variable, relaxed))
            is_telling = variable.source.has_labels or plan.sought_texts(relaxed)
            if is_telling and tested and (found := self._text(relaxed, *tested.values())):
                if [*tested] == ["text"]:
                    return Hint(f"{quoted(found[0])} is on the page, but fails the filter on its text")
                facts = (
                    f"{name} is {literal_of(value)}" for name, value in zip(tested, found[1:], strict=True)
                )
                return self._fix(f"{quoted(found[0])} is on the page, but its {' and '.join(facts)}", relaxed)
        return None

    def _picked(self, point: Point, step: Step, anchor: Variable) -> tuple[str, str, bool] | None:
        """The texts of what a variant of a `let` finds and of its anchor, and whether that is a label."""
        box = step.variable
        values = [Property(box, "text"), Property(anchor, "text")]
        if is_text := box.source is Source.TEXT:
            looks = (box, anchor if anchor.source is Source.TEXT else box)
            values += [Property(box, "label"), *(Property(each, "look") for each in looks)]
        found = self.probe.first([*point.steps[:-1], step], point.keys, values)
        return found and (found[0], found[1], is_text and found[2] + (found[3] == found[4]) > 1)

    def _place_hints(self, point: Point) -> Iterator[Hint]:
        step, variable = point.step, point.step.variable
        if point.rows[self.snapshot_id] > 1000:
            return
        side, *other_sides = step.sides
        direction, anchor = side[0].direction, side[0].anchor
        anything = Variable("anything", Source.TEXT)

        def attempt(pick: plan.Pick, box: Variable, places: list[Placed]) -> tuple[str, str, bool] | None:
            return self._picked(point, Step(box, pick, [[replace(each, box=box) for each in places]]), anchor)

        assert step.pick and step.pick != "lookup"
        unlimited = [replace(each, within=None) for each in side]
        if unlimited != side and (found := attempt(step.pick, variable, unlimited)):
            message = f"{quoted(found[0])} is there, but too far away for `within`"
            yield self._fix(message, replace(step, sides=[unlimited, *other_sides]))
        elif variable.source.has_labels and (found := attempt("first", anything, side)):
            what = f"no {variable.source.word.lower()}{' that passes the filters' * bool(variable.filters)}"
            yield Hint(f"{quoted(found[0])} is there, but {what} is")
        elif variable.filters and (found := attempt(step.pick, anything, side)):
            yield Hint(f"{quoted(found[0])} is {direction} {quoted(found[1])}, but fails the filters")
        elif step.pick == "next" and (found := attempt("nearest", anything, side)):
            text, beside = quoted(found[0]), f"{direction} {quoted(found[1])}"
            if found[2]:
                yield Hint(f"the first text {beside} is {text}, which looks like another label")
            else:
                message = f"the place {beside} is empty; `nearest` would go on to {text}"
                yield self._fix(message, replace(step, pick="nearest"))
        elif side[1:] and (found := attempt("nearest", anything, side[:1])):
            yield Hint(
                f"{quoted(found[0])} is {direction} {quoted(found[1])}, but not in the rest of the place"
            )
        elif not attempt("nearest", anything, unlimited[:1]):
            for other in (each for each in _SIDES if each != direction):
                turned = [Placed(variable, other, anchor, None)]
                if found := attempt("next", anything, turned):
                    message = (
                        f"nothing is {direction} {quoted(found[1])}, but {quoted(found[0])} is {other} it"
                    )
                    yield self._fix(message, replace(step, sides=[turned, *other_sides]))
                    break
        if label_groups(anchor) and any(
            each.variable is anchor and each.pick == "first" for each in point.steps
        ):
            count = self.probe.matches(anchor).get(self.snapshot_id, 0)
            if count > 1:
                source = one_line(source_wording(anchor))
                yield Hint(f"{anchor.name} is only one of {count:,} boxes that match {source}")

    def _test_hints(self, point: Point) -> Iterator[Hint]:
        assert point.test
        is_small = point.pairs.get(self.snapshot_id, 0) <= _MOST_PAIRS
        *earlier, step = point.steps

        def ending_in(*tests: Test) -> list[Step]:
            return [*earlier, replace(step, tests=[*step.tests[:-1], *tests])]

        for variant, change in _variants(point.test.condition):
            is_cheap = is_small or find_overlap(step.variable, [variant])
            if is_cheap and self.probe.first(ending_in(Test(variant)), [], [presence(step.variable)]):
                yield self._fix(f"it would hold {change}", point.test._replace(condition=variant))
                return
        mentioned = plan.free_variables(point.test)
        if is_small and len(mentioned) == 1 and (tested := _tested(point.test.condition)):
            [box] = mentioned
            if found := self.probe.first(ending_in(), point.keys, [presence(box), *tested.values()]):
                facts = (
                    f"{box.name}.{name} is {literal_of(each)}"
                    for name, each in zip(tested, found[1:], strict=True)
                )
                yield Hint(f"in the first of them, {' and '.join(facts)}")

    def _field_hints(self, value: Value) -> Iterator[Hint]:
        while isinstance(value, plan.Call) and value.name in _LACKS:
            if found := self.probe.first(self.plan.steps, self.plan.keys, value.arguments[:1]):
                yield Hint(f"{_LACKS[value.name]} in {quoted(as_text(found[0]))}")
                return
            value = value.arguments[0]
        yield from (Hint(f"its box has no {each}") for each in _tested(value))


def _variants(condition: Condition) -> Iterator[tuple[Condition, str]]:
    """List what the author may have meant, with the smallest change first."""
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
    for each in plan.walk(node):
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


def _like(variable: Variable, filters: list[Condition], source: Source | None = None) -> Variable:
    """Make another variable, with these filters of the given one."""
    other = Variable(variable.name, source or variable.source, reading=LineReading.EITHER, span=variable.span)
    other.filters = [_renamed(each, variable, other) for each in filters]
    return other


def _renamed(condition: Condition, old: Variable, new: Variable) -> Condition:
    return deepcopy(condition, {id(old): new})
