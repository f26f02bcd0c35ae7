"""A plan's steps as stages of a statement.

Each `for` joins one more table of boxes to the rows so far, and each `let` joins what it picks or looks up.
"""

from collections.abc import Hashable, Iterator

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.bands import find_overlap, join_boxes
from raq2sql.compiler.build import Sql, ascending, equal
from raq2sql.compiler.expressions import condition
from raq2sql.compiler.lookups import Lookups, by_owner
from raq2sql.compiler.metadata import with_metadata
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.picks import Picker, Side, anchors_of, shape, takes_whatever_is_next
from raq2sql.compiler.pivots import firsts, neighbours
from raq2sql.compiler.sources import Layouts, Sources
from raq2sql.compiler.stages import LAYOUT, Columns, Key, Stage, Statement, identity
from raq2sql.language import plan
from raq2sql.language.plan import Condition, Step, Variable
from raq2sql.language.sources import Source


class StepCompiler:
    def __init__(
        self,
        statement: Statement,
        scope: Stage,
        layouts: Layouts | None,
        strategy: Strategy,
        start: Stage | None = None,
    ) -> None:
        self._start = start
        self.statement = statement
        self.scope = scope
        self.strategy = strategy
        self.sources = Sources(statement, scope, layouts, strategy)

    def rows(self) -> Stage:
        """Each layout's rows, in no order."""
        return self._each_once(self.run(self.strategy.steps, None))

    def _each_once(self, rows: Stage) -> Stage:
        """One row for each combination of the key boxes. Of twins, the innermost stays."""
        keys = self.strategy.plan.keys
        joined = {step.variable for step in self.strategy.steps if not step.pick} - self.strategy.semi_joined
        elements = [key for key in keys if key.source is Source.MATCH]
        if not elements and joined <= {*keys}:
            return rows
        partition = [
            rows(LAYOUT),
            *(rows((key, "twin_id") if key in elements else identity(key)) for key in keys),
        ]
        order = [build.descending(rows(identity(key))) for key in elements]
        first = build.is_first(partition, order or [ascending(rows(LAYOUT))])
        return self.statement.add("each_once", build.select(rows.table(), qualify=first), rows)

    def run(self, steps: list[Step], rows: Stage | None) -> Stage:
        if rows is None and (keys := plan.metadata_sought([steps, [*self.strategy.plan.fields.values()]])):
            rows = with_metadata(self.statement, self._pages(), keys)
        groups: list[list[Step]] = []
        for step in steps:
            if step.variable in self.strategy.shared_stage:
                groups[-1].append(step)
            else:
                groups.append([step])
        for group in groups:
            tests = [test.condition for step in group for test in step.tests]
            plain = [test for test in tests if not any(_each_exists(test))]
            if not group[0].pick:
                rows = self._for(group[0].variable, plain, rows)
            else:
                rows = self._lets(group, plain, rows or self._pages())
            for test in tests:
                if any(_each_exists(test)):
                    rows = self._where_exists(test, rows)
        return rows or self._pages()

    def _pages(self) -> Stage:
        """The one empty row of each layout, from which a plan starts."""
        return self._start or self.statement.add(
            "pages", build.select(self.scope.table(), distinct=True), self.scope
        )

    def _for(self, variable: Variable, tests: list[Condition], rows: Stage | None) -> Stage:
        source = self.sources.matches(variable, variable.takes_parts, in_scope=rows is None)
        name = f"with_{variable.name}"
        if rows is None and not tests:
            return source
        if rows is None:
            where = [condition(test, source) for test in tests]
            return self.statement.add(name, build.select(source.table(), where=where), source)
        overlap = find_overlap(variable, tests) if self.strategy.on_bands else None
        if overlap:  # a row could match in several bands
            self.strategy.semi_joined.discard(variable)
        how = "SEMI" if variable in self.strategy.semi_joined else None
        if variable in self.strategy.filtered_by_earlier and not (overlap and overlap.panes):
            how = "RIGHT SEMI"
            loops = [step.variable for step in self.strategy.steps]
            self.strategy.semi_joined.update(loops[: loops.index(variable)])
        select, row = join_boxes(
            self.statement,
            rows,
            source,
            variable,
            overlap,
            lambda row: [condition(each, row) for each in tests],
            how,
        )
        return self.statement.add(name, select, row)

    def _lets(self, steps: list[Step], tests: list[Condition], rows: Stage) -> Stage:
        together, beside = self.strategy.picked_together, self.strategy.by_neighbour
        picks = [
            (step, side, shape(step, side, self.sources))
            for step in steps
            if not (step.variable.lookup or step.variable in together or step.variable in beside)
            for side in step.sides
        ]
        alike: dict[Hashable, tuple[Step, list[Side]]] = {}
        for step, side, key in picks:
            alike.setdefault(key, (step, []))[1].append(side)
        pickers = {
            key: Picker(self.statement, self.sources, self.strategy, rows, *each)
            for key, each in alike.items()
        }
        joins: list[Sql] = []
        choices: dict[Variable | None, list[Columns]] = {}
        for step, side, key in picks:
            join, choice = self._join_picked(rows, step, side, pickers[key])
            joins.append(join)
            choices.setdefault(step.variable, []).append(choice)
        pivots = [
            Lookups(self.statement, self.sources, group).pivot
            for group in by_owner([step.variable for step in steps])
        ]
        if anchors := [step.variable for step in steps if step.variable in together]:
            pivots.append(firsts(self.statement, self.sources, anchors))
        if following := [step for step in steps if step.variable in beside]:
            pivots.append(neighbours(self.statement, self.sources, self.strategy, rows, following))
        for pivot in pivots:
            joins.append(build.join(pivot.stage.table(), pivot.belongs_to(rows), "LEFT"))
            choices |= {variable: [pivot.stage] for variable in pivot.ranks}

        def row(key: Key) -> Sql:
            if key[0] is None or key[0] not in choices:
                return rows(key)
            *earlier, last = choices[key[0]]
            found = [(build.not_null(each(identity(key[0]))), each(key)) for each in earlier]
            return build.case(found, last(key)) if found else last(key)

        select = build.select(rows.table(), *joins, where=[condition(test, row) for test in tests])
        return self.statement.add(
            f"with_{'fields' if steps[0].variable.is_inline else steps[0].variable.name}", select, row
        )

    def _join_picked(self, rows: Stage, step: Step, side: Side, picker: Picker) -> tuple[Sql, Columns]:
        alias = self.statement.names.new(f"the_{step.variable.name}")

        def picked(key: Key) -> Sql:
            return picker.picked(key, alias)

        def choice(key: Key) -> Sql:
            return picked((picker.variable, key[1]))

        on = [equal(picked(LAYOUT), rows(LAYOUT))]
        for theirs, ours in zip(picker.anchors, anchors_of(side), strict=True):
            on.append(equal(picked(identity(theirs)), rows(identity(ours))))
        on += picker.usable(picked)
        if takes_whatever_is_next(step):
            on += [condition(each, choice) for each in step.variable.filters]
        return build.join(picker.picked.table(alias), on, "LEFT"), choice

    def _where_exists(self, test: Condition, rows: Stage) -> Stage:
        """Each `exists` runs once for each combination of the outer boxes that it mentions."""
        joins, outcomes = [], {}
        for exists in _each_exists(test):
            name, mentioned = exists.steps[0].variable.name, plan.free_variables(exists)
            # Two lists may start with the same box, so it is their anchors that tell them apart.
            lists = [
                step for step in self.strategy.every_step if step.pick == "all" and step.variable in mentioned
            ]
            keys = [*map(identity, mentioned), *(identity(each) for step in lists for each in step.anchors)]
            asked = self.statement.add(f"{name}_asked", build.select(rows.table(), distinct=True), rows)
            inner = self.run(exists.steps, asked)
            found = self.statement.add(f"{name}_found", build.select(inner.table(), distinct=True), inner)
            on = [exp.NullSafeEQ(this=found(key), expression=rows(key)) for key in keys]
            joins.append(build.join(found.table(), [equal(found(LAYOUT), rows(LAYOUT)), *on], "LEFT"))
            outcomes[id(exists)] = build.not_null(found(LAYOUT))
        select = build.select(rows.table(), *joins, where=[condition(test, rows, outcomes)])
        return self.statement.add(f"{name}_tested", select, rows)


def _each_exists(test: Condition) -> Iterator[plan.Exists]:
    """Those that are not inside another."""
    match test:
        case plan.Exists():
            yield test
        case plan.Not(inner):
            yield from _each_exists(inner)
        case plan.And(conditions) | plan.Or(conditions):
            for each in conditions:
                yield from _each_exists(each)
