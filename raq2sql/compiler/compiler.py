"""A plan as one SQL statement over all the snapshots in scope.

Each `for` joins one more table of boxes to the rows so far, and each `let` joins a lookup. Rows are
worked out once for each layout, and only at the end given to the snapshots that share it.
"""

from collections.abc import Hashable, Iterable, Iterator

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.bands import find_overlap
from raq2sql.compiler.build import Sql, ascending, equal
from raq2sql.compiler.expressions import condition, value
from raq2sql.compiler.lookups import Lookup, Side, anchors_of, shape, takes_whatever_is_next
from raq2sql.compiler.optimiser import RULES, Rule, Strategy, optimise
from raq2sql.compiler.scope import select_snapshots
from raq2sql.compiler.sources import Sources, element_text, join_text
from raq2sql.compiler.stages import LAYOUT, Columns, Key, Stage, Statement, box_of, identity
from raq2sql.language import plan
from raq2sql.language.plan import Condition, Plan, Step, Variable
from raq2sql.model.scope import Scope

SNAPSHOT_FIELDS = {"_page": "page", "_snapshot": "snapshot_id", "_captured_at": "captured_at"}


def compile_plan(
    plan: Plan, scope: Scope, rules: Iterable[Rule] = RULES, layouts: tuple[int, int] | None = None
) -> exp.Select:
    """`layouts` is the lowest and highest layout_id in scope, if known: scans then skip the others."""
    return Compiler(optimise(plan, rules), select_snapshots(scope), layouts).select()


def duckdb_sql(tree: Sql) -> str:
    return tree.sql("duckdb", comments=False, copy=False)


class Compiler:
    def __init__(self, strategy: Strategy, scope: exp.Select, layouts: tuple[int, int] | None) -> None:
        self.strategy = strategy
        self.statement = Statement()
        self.scope = self.statement.add("in_scope", scope, lambda key: build.column(key[1]))
        self.sources = Sources(self.statement, self.scope, layouts, strategy)

    def rows(self) -> Stage:
        """Each layout's rows, in no order."""
        return self._each_once(self._run(self.strategy.steps, None))

    def select(self) -> exp.Select:
        query, scope = self.strategy.plan, self.scope
        rows = self.rows()
        order = [scope((None, name)) for name in ("page", "captured_at", "snapshot_id")]
        for key in query.keys:
            order += [
                rows((key, name))
                for name in (("line", "x1", "phrase_id") if key.is_text else ("y1", "x1", "twin_id"))
            ]
        select = build.select(
            rows.table(),
            build.join(scope.table(), [equal(scope(LAYOUT), rows(LAYOUT))]),
            order=[*map(ascending, order)],
        )

        def row(key: Key) -> Sql:
            variable, name = key
            if self.strategy.text_last and name == "text" and variable and not variable.is_text:
                join_text(select, rows(LAYOUT))
                return element_text(rows((variable, "text_start")), rows((variable, "text_length")))
            return rows(key)

        for name, field in query.fields.items():
            sql = value(field, row)
            is_bare_number = isinstance(field, plan.Constant) and plan.type_of(field) == "number"
            select.append(
                "expressions", build.named(build.as_double(sql) if is_bare_number else sql, name, quoted=True)
            )
        for name, stored in SNAPSHOT_FIELDS.items():
            select.append("expressions", build.named(scope((None, stored)), name))
        return self.statement.ending_in(select)

    def _each_once(self, rows: Stage) -> Stage:
        """One row for each combination of the key boxes. Of twins, the innermost stays."""
        keys = self.strategy.plan.keys
        joined = {step.variable for step in self.strategy.steps if not step.pick} - self.strategy.semi_joined
        if all(variable.is_text and variable in keys for variable in joined):
            return rows
        partition = [rows(LAYOUT), *(rows((key, "phrase_id" if key.is_text else "twin_id")) for key in keys)]
        order = [build.descending(rows(identity(key))) for key in keys if not key.is_text]
        first = build.is_first(partition, order or [ascending(rows(LAYOUT))])
        return self.statement.add("each_once", build.select(rows.table(), qualify=first), rows)

    def _run(self, steps: list[Step], rows: Stage | None) -> Stage:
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
                rows = rows or self.statement.add(
                    "pages", build.select(self.scope.table(), distinct=True), self.scope
                )
                rows = self._lets(group, plain, rows)
            for test in tests:
                if any(_each_exists(test)):
                    rows = self._where_exists(test, rows)
        assert rows is not None
        return rows

    def _for(self, variable: Variable, tests: list[Condition], rows: Stage | None) -> Stage:
        source = self.sources.matches(variable, variable.takes_parts, in_scope=rows is None)
        name = f"with_{variable.name}"
        if rows is None:
            where = [condition(test, source) for test in tests]
            return self.statement.add(name, build.select(source.table(), where=where), source)
        overlap = find_overlap(variable, tests) if self.strategy.on_bands else None
        if overlap:  # a row could match in several bands
            self.strategy.semi_joined.discard(variable)
        semi = variable in self.strategy.semi_joined
        outer = overlap.spread(self.statement, rows) if overlap else rows

        def row(key: Key) -> Sql:
            return source(key) if key[0] is variable else outer(key)

        on = [equal(source(LAYOUT), outer(LAYOUT))]
        on += [overlap.meets(outer, box_of(row, variable))] if overlap else []
        on += [condition(test, row) for test in tests]
        select = build.select(outer.table(), build.join(source.table(), on, "SEMI" if semi else None))
        return self.statement.add(name, select, row)

    def _lets(self, steps: list[Step], tests: list[Condition], rows: Stage) -> Stage:
        alike: dict[Hashable, tuple[Step, list[Side]]] = {}
        for step in steps:
            for side in step.sides if step.variable not in self.strategy.cached else ():
                alike.setdefault(shape(step, side), (step, []))[1].append(side)
        lookups = {
            key: Lookup(self.statement, self.sources, self.strategy, rows, *each)
            for key, each in alike.items()
        }
        joins: list[Sql] = []
        choices: dict[Variable | None, list[Columns]] = {}
        for step in steps:
            for side in step.sides:
                if step.variable in self.strategy.cached:
                    join, choice = self._join_cached(rows, step)
                else:
                    join, choice = self._join_lookup(rows, step, side, lookups[shape(step, side)])
                joins.append(join)
                choices.setdefault(step.variable, []).append(choice)

        def row(key: Key) -> Sql:
            if key[0] is None or key[0] not in choices:
                return rows(key)
            *earlier, last = choices[key[0]]
            found = [(build.not_null(each(identity(key[0]))), each(key)) for each in earlier]
            return build.case(found, last(key)) if found else last(key)

        select = build.select(rows.table(), *joins, where=[condition(test, row) for test in tests])
        return self.statement.add(f"with_{steps[0].variable.name}", select, row)

    def _join_lookup(self, rows: Stage, step: Step, side: Side, lookup: Lookup) -> tuple[Sql, Columns]:
        alias = self.statement.names.new(f"the_{step.variable.name}")

        def picked(key: Key) -> Sql:
            return lookup.picked(key, alias)

        def choice(key: Key) -> Sql:
            return picked((lookup.variable, key[1]))

        on = [equal(picked(LAYOUT), rows(LAYOUT))]
        for theirs, ours in zip(lookup.anchors, anchors_of(side), strict=True):
            on.append(equal(picked(identity(theirs)), rows(identity(ours))))
        on += lookup.usable(picked)
        if takes_whatever_is_next(step):
            on += [condition(each, choice) for each in step.variable.filters]
        return build.join(lookup.picked.table(alias), on, "LEFT"), choice

    def _join_cached(self, rows: Stage, step: Step) -> tuple[Sql, Columns]:
        found = self.sources.cached(step)
        return build.join(found.table(), [equal(found(LAYOUT), rows(LAYOUT))], "LEFT"), found

    def _where_exists(self, test: Condition, rows: Stage) -> Stage:
        """Each `exists` runs once for each combination of the outer boxes that it mentions."""
        joins, outcomes = [], {}
        for exists in _each_exists(test):
            name, keys = exists.steps[0].variable.name, [*map(identity, plan.free_variables(exists))]
            asked = self.statement.add(f"{name}_asked", build.select(rows.table(), distinct=True), rows)
            inner = self._run(exists.steps, asked)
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
