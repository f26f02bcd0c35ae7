"""Count the rows that survive each step of a plan, by compiling ever longer beginnings of it.

Steps are taken in the optimiser's order, and a `for` is multiplied out by arithmetic until a test joins it
to the rest. So counting builds no cross product that the query itself avoids.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from raq2sql.compiler import statements
from raq2sql.compiler.bands import find_overlap
from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.compiler.optimiser import has_equal_edge, optimise
from raq2sql.engine.survey import Survey, snapshots_in
from raq2sql.language.answers import gives_value
from raq2sql.language.plan import (
    RA,
    Compare,
    Each,
    Exists,
    Plan,
    Property,
    Reads,
    SameText,
    Step,
    Test,
    Value,
    Variable,
    free_variables,
    walk,
    with_tests,
)
from raq2sql.language.printer import wording
from raq2sql.model.scope import Scope
from raq2sql.store import Database

# By snapshot id. A snapshot with none is left out.
Counts = dict[str, int]


class Probe:
    """Runs pieces of a plan on some snapshots."""

    def __init__(self, survey: Survey) -> None:
        self.database, self.scope, self._layouts = survey.database, survey.scope, survey.layouts

    @classmethod
    def of(cls, database: Database, snapshot_ids: Iterable[str]) -> "Probe":
        return cls(Survey(database, Scope(all=True, snapshots=tuple(snapshot_ids))))

    def sql(self, steps: list[Step], keys: list[Variable], values: Sequence[Value]) -> str:
        """The columns start with the values, as v0 and so on, and end as those of `run` do."""
        values = [*values, *map(presence, keys)]  # the optimiser takes a key to be mentioned by a field
        plan = Plan(steps, {f"v{index}": value for index, value in enumerate(values)}, keys)
        return duckdb_sql(compile_plan(plan, self.scope, layouts=self._layouts))

    def count(self, steps: list[Step], keys: list[Variable], values: Sequence[Value] = ()) -> list[Counts]:
        """The rows, and then for each value those in which it is not null."""
        names = [f"v{index}" for index in range(len(values))]
        rows = self.database.rows(statements.counts_by_snapshot(self.sql(steps, keys, values), names))
        return [{row[0]: row[at] for row in rows if row[at]} for at in range(1, len(values) + 2)]

    def matches(self, variable: Variable, tests: Iterable[Test] = ()) -> Counts:
        return self.count([Step(variable, tests=[*tests])], [variable])[0]

    def first(
        self, steps: list[Step], keys: list[Variable], values: Sequence[Value]
    ) -> tuple[Any, ...] | None:
        """The values of the first row that has the first of them."""
        rows = self.database.rows(statements.first_rows(self.sql(steps, keys, values), 1, not_null="v0"))
        return rows[0][: len(values)] if rows else None

    def distinct(self, steps: list[Step], keys: list[Variable], value: Value) -> set[Any]:
        rows = self.database.rows(statements.distinct_values(self.sql(steps, keys, [value]), "v0"))
        return {each for (each,) in rows}

    def snapshot_ids(self) -> list[str]:
        return [each for _, _, each, _ in snapshots_in(self.database, self.scope)]

    def answered(self, plan: Plan) -> Counts:
        """Count the rows in which a plan without `otherwise` gives a value."""
        return self.count(only_with_values(plan).steps, [])[0] if plan.steps else {}

    def alternatives(self, plan: Plan) -> Iterator[tuple[Plan, "Probe", list[str]]]:
        """Give each alternative, with a probe of the snapshots that reach it, and those that it reads."""
        probe, remaining = self, self.snapshot_ids()
        *earlier, last = plan.branches
        for branch in earlier:
            answered = probe.answered(branch)
            yield branch, probe, [each for each in remaining if each in answered]
            remaining = [each for each in remaining if each not in answered]
            probe = Probe.of(self.database, remaining) if answered else probe
        yield last, probe, remaining


def only_with_values(plan: Plan) -> Plan:
    """Keep only the rows in which a field has a value from the page. The plan must have a step."""
    tests = [*(test for step in plan.steps for test in step.tests), Test(gives_value(plan))]
    return replace(plan, steps=with_tests(plan.steps, tests))


def presence(variable: Variable) -> Value:
    """A cheap value that is null only where the variable is."""
    return Property(variable, "x1")


@dataclass(eq=False)
class Point:
    """A place in the plan: just after a step has bound its variable, or after one of its tests."""

    steps: list[Step]  # the plan up to here
    keys: list[Variable]  # its rows are the combinations of these
    test: Test | None
    rows: Counts
    boxes: Counts = field(default_factory=dict)  # that a `for` matches, or rows in which a `let` found one
    pairs: Counts = field(default_factory=dict)  # that the step would compare, with no key to join on

    @property
    def step(self) -> Step:
        return self.steps[-1]

    @property
    def wording(self) -> str:
        if self.test is None:
            return wording(self.step)
        if not self.test.implied:
            return f"where {wording(self.test)}"
        names = " and ".join(each.name for each in free_variables(self.test))
        return f"where {names} share an edge (implied)"


@dataclass
class Trace:
    """One alternative of a query, on the snapshots that no earlier one reads."""

    plan: Plan
    points: list[Point]
    rows: Counts
    filled: dict[str, Counts]  # for each field, the rows in which it has a value
    reads: set[str]  # the snapshots whose rows it gives

    def has_value(self, snapshot_id: str) -> bool:
        return any(snapshot_id in each for each in self.filled.values())


def trace(plan: Plan, probe: Probe) -> list[Trace]:
    return [_trace(branch, reached, set(reads)) for branch, reached, reads in probe.alternatives(plan)]


def _trace(plan: Plan, probe: Probe, reads: set[str]) -> Trace:
    points = list(_Tracer(plan, probe).points())
    filled: dict[str, Counts] = {name: {} for name in plan.fields}
    if points and not points[-1].rows:
        return Trace(plan, points, {}, filled, reads)
    # A list is never null, so it counts where it has an item.
    values = [presence(each.box) if isinstance(each, Each) else each for each in plan.fields.values()]
    rows, *counts = probe.count(plan.steps, plan.keys, values)
    return Trace(plan, points, rows, dict(zip(plan.fields, counts, strict=True)), reads)


class _Tracer:
    def __init__(self, plan: Plan, probe: Probe) -> None:
        self.probe = probe
        self.strategy = optimise(plan)
        self.done: list[Step] = []
        self.keys: list[Variable] = []
        self.rows: Counts = dict.fromkeys(probe.snapshot_ids(), 1)
        self.found: dict[Variable, Counts] = {}

    def points(self) -> Iterator[Point]:
        for step in self.strategy.steps:
            unspoken = [test for test in step.tests if isinstance(test.condition, Reads)]
            tests = sorted((test for test in step.tests if test not in unspoken), key=_ranker(step))
            step = replace(step, tests=[*unspoken, *tests])
            yield from (self._let if step.pick else self._for)(step, len(unspoken))
            self.done.append(step)

    def _for(self, step: Step, start: int) -> Iterator[Point]:
        variable, before = step.variable, self.rows
        once = variable in self.strategy.semi_joined
        if not once:
            self.keys = [*self.keys, variable]
        pairs: Counts = {}
        for end in range(start, len(step.tests) + 1):
            steps, tests = [*self.done, replace(step, tests=step.tests[:end])], step.tests[start:end]
            boxes: Counts = {}
            if set(free_variables(tests)) <= {variable}:
                boxes = self.probe.matches(variable, tests) if self.rows or not tests else {}
                pairs = {each: before[each] * count for each, count in boxes.items() if each in before}
                self.rows = {each: before[each] for each in pairs} if once else pairs
            elif self.rows:
                [self.rows] = self.probe.count(steps, self.keys)
            yield Point(steps, self.keys, tests[-1] if tests else None, self.rows, boxes, pairs)

    def _let(self, step: Step, start: int) -> Iterator[Point]:
        if self.rows and step.variable not in self.found:
            self._count_lets()
        steps, before = [*self.done, replace(step, tests=[])], self.rows
        yield Point(steps, self.keys, None, before, self.found.get(step.variable, {}), before)
        for end in range(start + 1, len(step.tests) + 1):
            steps = [*self.done, replace(step, tests=step.tests[:end])]
            if self.rows:
                [self.rows] = self.probe.count(steps, self.keys)
            yield Point(steps, self.keys, step.tests[end - 1], self.rows, pairs=before)

    def _count_lets(self) -> None:
        """A `let` changes no row, so one statement counts all of them up to the next test or `for`."""
        lets: list[Step] = []
        for step in self.strategy.steps[len(self.done) :]:
            if step.pick:
                lets.append(replace(step, tests=[]))
            if step.tests or not step.pick:
                break
        variables = [step.variable for step in lets]
        self.rows, *found = self.probe.count([*self.done, *lets], self.keys, [*map(presence, variables)])
        self.found.update(zip(variables, found, strict=True))


def _ranker(step: Step) -> Callable[[Test], int]:
    """Tests of the new box alone come first, and then those that give the best key to join on."""

    def rank(test: Test) -> int:
        condition = test.condition
        if step.pick or set(free_variables(test)) <= {step.variable}:
            return 0
        if any(isinstance(node, Exists) for node in walk(condition)):
            return 5
        match condition:
            case _ if find_overlap(step.variable, [condition]):
                return 1
            case RA(y=y, tolerance=0) if has_equal_edge(y):
                return 1
            case SameText(equal=True):
                return 2
            case RA(x=x, tolerance=0) if has_equal_edge(x):
                return 3
            case Compare("="):
                return 3
        return 4

    return rank
