"""Decide how each Text variable reads a line that a colon or a bold lead-in divides.

The rule: the parts when the query anchors on the lead-in, and the whole otherwise.
"""

from raq2sql.language import plan
from raq2sql.language.plan import LineReading, Placed, Step, Test, Variable, walk
from raq2sql.language.sources import Source


def choose_readings(steps: list[Step], returned: list[Variable]) -> list[Step]:
    nodes = list(walk(steps))
    placements = [node for node in nodes if isinstance(node, Placed)]
    anchors = {placed.anchor for placed in placements}
    placed_boxes = {placed.box for placed in placements}
    for step in (node for node in nodes if isinstance(node, Step) and node.variable.source is Source.TEXT):
        variable = step.variable
        if variable in anchors and not step.pick:
            _filter_by_own_text(step)
        searched = any(
            isinstance(each, plan.Search) and each.text == plan.Property(variable, "text")
            for condition in variable.filters
            for each in plan.alternatives(condition)
        )
        is_value = variable in placed_boxes and variable in returned
        if step.pick == "next":
            variable.reading = LineReading.WHOLE
        elif plan.sought_texts(variable):
            variable.reading = LineReading.EITHER
        elif searched and not is_value and (variable in anchors or variable in placed_boxes):
            variable.reading = LineReading.LEAD_FIRST
        elif variable.filters and variable in anchors and not (searched and is_value):
            variable.reading = LineReading.WHOLE_FIRST
    for exists in (node for node in nodes if isinstance(node, plan.Exists)):
        exists.steps = _with_parts(exists.steps, set())
    return _with_parts(steps, set())


def _filter_by_own_text(step: Step) -> None:
    """`where label = "Price"` anchors on a lead-in just as `Text("Price")` does."""
    variable, own_text = step.variable, plan.Property(step.variable, "text")
    for test in list(step.tests):
        if plan.free_variables(test) == [variable] and all(
            (isinstance(each, plan.SameText) and each.equal and isinstance(each.other, str))
            or (isinstance(each, plan.Search) and each.text == own_text)
            for each in plan.alternatives(test.condition)
        ):
            step.tests.remove(test)
            variable.filters.append(test.condition)


def _with_parts(steps: list[Step], lets: set[Variable]) -> list[Step]:
    """Let each `for` variable see the parts of the lines that its neighbours in `where` divide."""
    tests = [test for step in steps for test in step.tests]
    placements = [
        node for test in tests for node in _outside_exists(test.condition) if isinstance(node, Placed)
    ]
    for step in steps:
        box = step.variable
        if step.pick:
            lets.add(box)
            continue
        pairs = [(placed.box, placed.anchor) for placed in placements if box in (placed.box, placed.anchor)]
        partners = dict.fromkeys(
            each for pair in pairs for each in pair if each is not box and each.source is Source.TEXT
        )
        earlier_lets = [each for each in partners if each in lets]
        others = [each for each in partners if each not in lets and each.reading != LineReading.WHOLE]
        if box.source is Source.TEXT and (earlier_lets or others):
            box.takes_parts = True
            tests.append(Test(plan.Reads(box, earlier_lets, others), implied=True))
    return plan.with_tests(steps, tests)


def _outside_exists(condition: plan.Condition) -> list[plan.Condition]:
    match condition:
        case plan.And(conditions) | plan.Or(conditions):
            return [each for inner in conditions for each in _outside_exists(inner)]
        case plan.Not(inner):
            return _outside_exists(inner)
    return [condition]
