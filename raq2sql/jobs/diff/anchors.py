"""Which of a query's variables must go on matching, and the plans that test them alone."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache

from raq2sql.jobs.explain.labels import label_groups
from raq2sql.language import plan
from raq2sql.language.functions import OF_THE_PAGE
from raq2sql.language.plan import Condition, Plan, Step, Test, Variable, free_variables, sought_texts, walk
from raq2sql.model.errors import InputError

Matched = frozenset[Variable]
# What a variable is placed against: any one of these sets will do.
Alternatives = list[Matched]


def anchors_of(query: Plan, optional: Collection[str]) -> list["Anchors"]:
    """Find each alternative's anchors. `optional` names fields or variables that may come and go."""
    variables = [step.variable for branch in query.branches for step in _flattened(branch.steps)]
    if unknown := set(optional) - {*query.fields, *(each.name for each in variables)}:
        names = dict.fromkeys([*query.fields, *(each.name for each in variables if not each.is_inline)])
        raise InputError(f"the query has no field or variable {min(unknown)!r}", f"it has {', '.join(names)}")
    return [Anchors(branch, optional) for branch in query.branches]


class Anchors:
    """Labels, and what other variables are placed against. Values and the items of a list may come and go."""

    def __init__(self, query: Plan, optional: Collection[str]) -> None:
        self.query = query
        self._steps = {step.variable: step for step in _flattened(query.steps)}
        self._tests = [test for step in self._steps.values() for test in step.tests]
        self._returned = set(free_variables(list(query.fields.values())))
        self._places = self._find_places()
        self._holding = {each for variable in self._steps for each in self._against(variable)}
        found = [each for each in self._steps if self._is_anchor(each)]
        # A text that is only returned, such as "Sold out", is a value if anything else vouches for the page.
        found = [each for each in found if not self._is_only_returned(each)] or found
        excused = self._named_by(optional)
        self.all = [each for each in found if each not in excused]
        self.labels = frozenset(filter(self._is_label, self.all))
        self.watched = self._support(self.all)
        self.missed = cache(self._missed)

    def name_of(self, anchor: Variable) -> str:
        """A lookup that is written in place goes by the name of its field."""
        fields = [name for name, value in self.query.fields.items() if anchor in free_variables(value)]
        return fields[0] if anchor.is_inline and fields else anchor.name

    def _missed(self, matched: Matched) -> list[Variable]:
        """The anchors that had a place to be sought in, were not there, and have no stand-in."""
        return [
            anchor
            for anchor in self.all
            if anchor not in matched
            and all(_is_met(place, matched) for place in self._places[anchor])
            and not self._has_stand_in(anchor, matched)
        ]

    def _is_bound_by_for(self, variable: Variable) -> bool:
        return not self._steps[variable].pick

    def _is_only_returned(self, variable: Variable) -> bool:
        return not variable.source.has_labels and variable in self._returned and variable not in self._holding

    def _named_by(self, names: Collection[str]) -> set[Variable]:
        """The variables of these names, and for the name of a field, those that no other field needs."""
        own, others = (
            free_variables(
                [value for name, value in self.query.fields.items() if (name in names) == is_named]
            )
            for is_named in (True, False)
        )
        only_theirs = set(self._support(own)) - set(self._support(others))
        return {
            each for each in self._steps if each.name in names or (each.lookup and each in own)
        } | only_theirs

    def probes(self, variables: Iterable[Variable]) -> list[list[Variable]]:
        """The variables, in groups that one plan can test without one's absence hiding another."""
        groups: dict[frozenset[object], list[Variable]] = {}
        for variable in variables:
            support = self._support([variable])
            limits = [*filter(self._is_bound_by_for, support), *map(id, self._tests_among(support))]
            groups.setdefault(frozenset(limits), []).append(variable)
        return list(groups.values())

    def plan_for(self, variables: list[Variable], fields: dict[str, plan.Value]) -> Plan:
        """The query, cut down to what finding these variables takes."""
        support = self._support(variables)
        tests = {id(test): test for each in variables for test in self._tests_among(self._support([each]))}
        steps = plan.with_tests([self._steps[each] for each in support], tests.values())
        needed = plan.with_anchors(steps, variables)
        keys = [each for each in support if each in needed and self._is_bound_by_for(each)]
        return replace(self.query, steps=steps, fields=fields, keys=keys)

    def _find_places(self) -> dict[Variable, list[Alternatives]]:
        places: dict[Variable, list[Alternatives]] = {
            variable: [[frozenset(each.anchor for each in side) for side in step.sides]]
            if any(step.sides)
            else [[frozenset(step.anchors)]] * bool(step.anchors)
            for variable, step in self._steps.items()
        }
        for test in self._tests:
            pairs = [list(_placements(option)) for option in plan.alternatives(test.condition)]
            for box in dict.fromkeys(box for option in pairs for box, _ in option):
                places[box].append([frozenset(a for b, a in option if b is box) for option in pairs])
        # "label left_of value" means what "value right_of label" does.
        for label, step in self._steps.items():
            for place in places[label][bool(step.anchors) :]:  # those from `where`
                other, *more = frozenset().union(*place)
                is_label = self._seeks_text(label) or (self._searches(label) and other in self._returned)
                is_loose = self._is_bound_by_for(other) and not (places[other] or self._seeks_text(other))
                if is_label and is_loose and not more:
                    places[label].remove(place)
                    places[other].append([frozenset([label])])
        return places

    def _against(self, variable: Variable) -> set[Variable]:
        return {each for place in self._places[variable] for option in place for each in option}

    def _support(self, variables: Iterable[Variable]) -> list[Variable]:
        """These variables and all that they are placed against, in the query's order."""
        found, waiting = set[Variable](), set(variables)
        while waiting:
            found |= waiting
            waiting = set().union(*map(self._against, waiting)) - found
        return [each for each in self._steps if each in found]

    def _tests_among(self, variables: list[Variable]) -> list[Test]:
        """The tests that say where a box is or which it is, but none that picks rows by their values."""

        def finds(test: Test) -> bool:
            mentioned, nodes = set(free_variables(test)), list(walk(test))
            if not mentioned <= set(variables) or any(
                isinstance(node, plan.Not | plan.Exists | plan.IsNull) or _reads_a_value(node)
                for node in nodes
            ):
                return False
            is_place = any(isinstance(node, plan.Placed | plan.RA | plan.Reads) for node in nodes)
            return is_place or mentioned.isdisjoint(self._returned)

        return list(filter(finds, self._tests))

    def _is_anchor(self, variable: Variable) -> bool:
        if any(plan.IsNull(variable) in plan.alternatives(test.condition) for test in self._tests):
            return False
        if self._is_label(variable):
            return True
        is_item_or_value = self._is_bound_by_for(variable) or variable in self._returned
        return variable in self._holding and not (self._places[variable] and is_item_or_value)

    def _is_label(self, variable: Variable) -> bool:
        if self._seeks_text(variable):
            return True
        is_listed = any(
            isinstance(test.condition, plan.Placed)
            and test.condition.box is variable
            and test.condition.direction not in ("right_of", "left_of")
            for test in self._tests
        )
        return self._searches(variable) and variable in self._holding and not is_listed

    def _searches(self, variable: Variable) -> bool:
        """Whether it seeks something other than a value by a regular expression."""
        return variable not in self._returned and any(
            isinstance(node, plan.Search) for node in walk(variable.filters)
        )

    def _seeks_text(self, variable: Variable) -> bool:
        if variable.source.has_labels:
            return bool(label_groups(variable))
        own = [test.condition for test in self._tests if free_variables(test) == [variable]]
        stated = [] if variable in self._returned else own
        return bool(sought_texts(replace(variable, filters=variable.filters + stated)))

    def _has_stand_in(self, anchor: Variable, matched: Matched) -> bool:
        """Another anchor stands in for it, as in `next Text(*) right_of cost or right_of charge`."""
        uses = [
            place
            for places in self._places.values()
            for place in places
            if any(anchor in option for option in place)
        ]
        return bool(uses) and not self._is_bound_by_for(anchor) and all(_is_met(use, matched) for use in uses)


def _reads_a_value(node: object) -> bool:
    return isinstance(node, plan.Call) and node.name in ("number", "date", "currency", *OF_THE_PAGE)


def _is_met(place: Alternatives, matched: Matched) -> bool:
    return any(option <= matched for option in place)


def _placements(condition: Condition) -> Iterator[tuple[Variable, Variable]]:
    """Each box, with what it is placed against."""
    match condition:
        case plan.Placed(box=box, anchor=anchor) | plan.RA(b=box, a=anchor):
            yield box, anchor
        case plan.And(conditions) | plan.Or(conditions):
            for each in conditions:
                yield from _placements(each)


def _flattened(steps: list[Step]) -> list[Step]:
    """Add the steps of each `exists` that places an outer box, as they too must match for it to."""
    flat = list(steps)
    for condition in (test.condition for step in steps for test in step.tests):
        if isinstance(condition, plan.Exists):
            outer = free_variables(condition)
            inner = [test.condition for step in condition.steps for test in step.tests]
            if any(box in outer for box, _ in _placements(plan.And(inner))):
                flat += _flattened(condition.steps)
    return flat
