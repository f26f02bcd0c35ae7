"""Rules that make a plan's SQL faster. None changes its rows, whichever others run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import combinations

from raq2sql.language.algebra import ANY, closure, cover
from raq2sql.language.plan import (
    RA,
    Plan,
    Property,
    Step,
    Test,
    Variable,
    free_variables,
    metadata_sought,
    seeks_struck,
    sought_labels,
    sought_texts,
    walk,
    with_anchors,
    with_tests,
)
from raq2sql.language.sources import Source


@dataclass
class Strategy:
    """The steps in the order to run them, and how the compiler is to join each."""

    plan: Plan
    steps: list[Step]
    shared_scan: list[Variable] = field(default_factory=list)
    picked_together: set[Variable] = field(default_factory=set)  # `first`s that one aggregate finds
    by_neighbour: set[Variable] = field(default_factory=set)
    shared_stage: set[Variable] = field(default_factory=set)  # `let`s that go with the `let` before
    on_bands: bool = False
    near_first: set[Variable] = field(default_factory=set)
    semi_joined: set[Variable] = field(default_factory=set)
    filtered_by_earlier: set[Variable] = field(default_factory=set)  # nothing bound before them is used again
    text_last: list[Variable] = field(default_factory=list)
    numbers_snapshots: bool = False

    @property
    def tests(self) -> list[Test]:
        return [test for step in self.steps for test in step.tests]

    @property
    def nodes(self) -> list[object]:
        """Everything in the steps and in the fields."""
        return list(walk([self.steps, [*self.plan.fields.values()]]))

    @property
    def every_step(self) -> list[Step]:
        """With those inside `exists`."""
        return [node for node in walk(self.steps) if isinstance(node, Step)]


def drop_unused_lets(strategy: Strategy) -> None:
    steps, tests = strategy.steps, strategy.tests
    used = with_anchors(steps, free_variables([tests, list(strategy.plan.fields.values())]))
    strategy.steps = with_tests(
        [step for step in steps if not step.pick or step.variable in used] or steps, tests
    )


def imply_equal_edges(strategy: Strategy) -> None:
    """If b shares a's left edge and c shares b's, then c can be joined to a by a hash key."""
    tests = strategy.tests
    for axis in "xy":
        network = closure(tests, axis) or {}
        related = {a for a, _ in network}
        for a, b in combinations((step.variable for step in strategy.steps if step.variable in related), 2):
            stated = any({a, b} == set(free_variables(test)) for test in strategy.tests)
            relations = network.get((a, b), ANY)
            if not stated and has_equal_edge(relations):
                tests.append(
                    Test(RA(a, b, *((relations, ANY) if axis == "x" else (ANY, relations))), implied=True)
                )
    strategy.steps = with_tests(strategy.steps, tests)


def has_equal_edge(relations: frozenset[str]) -> bool:
    block, *others = cover(relations)
    return not others and any(low == high and low % 2 for low, high in (block[:2], block[2:]))


def selective_first(strategy: Strategy) -> None:
    """Start from the rarest boxes, follow the conditions, and leave for last what only `return` needs."""
    tests = strategy.tests
    mentions = [set(free_variables(test)) for test in tests]
    tested = with_anchors(strategy.steps, set().union(*mentions))
    anchors = {step.variable: set(step.anchors) for step in strategy.steps}
    depth: dict[Variable, int] = {}
    for step in strategy.steps:
        depth[step.variable] = 1 + max((depth[each] for each in anchors[step.variable]), default=0)
    ordered: dict[Variable, Step] = {}

    def rank(step: Step) -> tuple[int, ...]:
        variable = step.variable
        if step.pick:
            return 0 if variable in tested else 2, depth[variable]
        joined = any(
            variable in each and len(each) > 1 and each - {variable} <= ordered.keys() for each in mentions
        )
        return 1, not joined, not (sought_texts(variable) or sought_labels(variable)), not variable.filters

    while waiting := [step for step in strategy.steps if step.variable not in ordered]:
        best = min((step for step in waiting if anchors[step.variable] <= ordered.keys()), key=rank)
        ordered[best.variable] = best
    strategy.steps = with_tests(ordered.values(), tests)


def one_scan_for_anchors(strategy: Strategy) -> None:
    sought = [step for step in strategy.every_step if step.pick != "next" and sought_texts(step.variable)]
    strategy.picked_together = {
        step.variable
        for step in sought
        if step.pick == "first" and step.variable.source is Source.TEXT and not step.anchors
    }
    others = [step.variable for step in sought if step.variable not in strategy.picked_together]
    for source in Source:
        if len(alike := [variable for variable in others if variable.source is source]) > 1:
            strategy.shared_scan += alike


def one_scan_for_fields(strategy: Strategy) -> None:
    """`let`s that do not anchor each other form one stage, where those of one shape share a join."""
    stage: set[Variable] = set()
    for step in strategy.steps:
        if not step.pick:
            stage = set()
        elif stage and stage.isdisjoint(step.anchors):
            strategy.shared_stage.add(step.variable)
            stage.add(step.variable)
        else:
            stage = {step.variable}


def follow_neighbours(strategy: Strategy) -> None:
    """What is next to each phrase was stored with it, so `next` from a phrase need not search."""
    for step in strategy.every_step:
        places = [placed for side in step.sides for placed in side]
        if (
            step.pick == "next"
            and step.variable.source is Source.TEXT
            and not seeks_struck(step.variable)
            and len(places) == len(step.sides)
            and all(each.anchor.source is Source.TEXT and each.within is None for each in places)
            and all(each.direction not in ("inside", "in_column") for each in places)
        ):
            strategy.by_neighbour.add(step.variable)


def join_on_bands(strategy: Strategy) -> None:
    """Boxes in line share a horizontal band of the page, which a hash join can use as a key."""
    strategy.on_bands = True


def search_near_first(strategy: Strategy) -> None:
    """Up and down there is no band to share. So where anchors are many, look close by before looking far."""
    many: set[Variable] = set()
    for step in strategy.every_step:
        if not step.pick:
            many.add(step.variable)
        elif not many.isdisjoint(step.anchors):
            many.add(step.variable)
            if step.pick in ("nearest", "next"):
                strategy.near_first.add(step.variable)


def semi_join_unreturned(strategy: Strategy) -> None:
    """A variable that nothing later mentions needs to match only once."""
    for index, step in enumerate(strategy.steps):
        later = [strategy.steps[index + 1 :], list(strategy.plan.fields.values())]
        simple = not any(isinstance(node, Step) for node in walk(step.tests))
        if index and simple and not step.pick:
            used = free_variables(later)
            if step.variable not in used:
                strategy.semi_joined.add(step.variable)
            elif not metadata_sought(later) and all(
                each.variable not in used for each in strategy.steps[:index]
            ):
                strategy.filtered_by_earlier.add(step.variable)


def fetch_text_last(strategy: Strategy) -> None:
    """An element's text is cut from the page's only for the rows that are returned."""
    returned = [each for each in walk([*strategy.plan.fields.values()]) if isinstance(each, Property)]
    strategy.text_last = [
        step.variable
        for step in strategy.steps
        if step.variable.source is Source.MATCH
        and step.pick != "all"
        and Property(step.variable, "text") in returned
    ]


def sort_snapshots_first(strategy: Strategy) -> None:
    """Where a snapshot has many rows, they are sorted by its number, not by its page's long name."""
    strategy.numbers_snapshots = bool(strategy.plan.keys)


Optimisation = Callable[[Strategy], None]

RULES: tuple[Optimisation, ...] = (
    drop_unused_lets,
    imply_equal_edges,
    selective_first,
    one_scan_for_anchors,
    one_scan_for_fields,
    follow_neighbours,
    join_on_bands,
    search_near_first,
    semi_join_unreturned,
    fetch_text_last,
    sort_snapshots_first,
)


def optimise(plan: Plan, rules: Iterable[Optimisation] = RULES) -> Strategy:
    strategy = Strategy(plan, plan.steps)
    for rule in rules:
        rule(strategy)
    return strategy
