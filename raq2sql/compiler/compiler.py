"""A plan as one SQL statement over all the snapshots in scope.

Rows are worked out once for each layout, and only at the end given to the snapshots that share it.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, ascending, constant, equal
from raq2sql.compiler.expressions import condition, value
from raq2sql.compiler.lookups import Lookups, by_owner
from raq2sql.compiler.optimiser import RULES, Optimisation, optimise, sort_snapshots_first
from raq2sql.compiler.scope import select_snapshots
from raq2sql.compiler.sources import Layouts
from raq2sql.compiler.stages import LAYOUT, Columns, Key, Stage, Statement
from raq2sql.compiler.steps import StepCompiler
from raq2sql.language.answers import gives_value
from raq2sql.language.plan import Constant, Plan, Variable, is_whole, metadata_sought, with_anchors
from raq2sql.language.sources import Source
from raq2sql.model.scope import Scope

SNAPSHOT_FIELDS = {"_page": "page", "_snapshot": "snapshot_id", "_captured_at": "captured_at"}

_SQL_TYPES = {"text": "VARCHAR", "number": "DOUBLE", "boolean": "BOOLEAN", "date": "DATE"}
_ROW_ORDER = {Source.TEXT: ("line", "x1", "phrase_id"), Source.MATCH: ("y1", "x1", "twin_id")}
_SNAPSHOT_ORDER: list[Key] = [(None, "page"), (None, "captured_at"), (None, "snapshot_id")]
_NUMBER: Key = (None, "number")
_POSITION: Key = (None, "position")
_BRANCH: Key = (None, "branch")
_ANSWERS: Key = (None, "answers")


def compile_plan(
    plan: Plan,
    scope: Scope,
    rules: Iterable[Optimisation] = RULES,
    layouts: Layouts | None = None,
    whole_boxes: bool = False,
) -> exp.Select:
    """The fields and then SNAPSHOT_FIELDS, in the order of a query's rows.

    With `whole_boxes` it is the short form to read, which calls the store's macros.
    """
    statement, rules = Statement(whole_boxes), tuple(rules)
    by_view = whole_boxes and scope == Scope()
    snapshots = (
        statement.view("latest_snapshots") if by_view else _in_scope(statement, select_snapshots(scope))
    )
    # Lookups cost nothing more for each snapshot of a layout, so they can start from the snapshots.
    is_direct = _only_looks_up(plan)
    select, row, order = _rows(plan, statement, snapshots, rules, layouts, snapshots if is_direct else None)
    first: list[Key] = _SNAPSHOT_ORDER
    if not whole_boxes and optimise(plan, {sort_snapshots_first} & {*rules}).numbers_snapshots:
        snapshots, first = _numbered(statement, snapshots), [_NUMBER]
    about = row if is_direct else _give_to(snapshots, select, row)
    select.set("order", exp.Order(expressions=[*map(ascending, [*map(about, first), *order])]))
    columns = [build.named(row(_field(name)), name, quoted=True) for name in plan.fields]
    columns += [build.named(about((None, stored)), name) for name, stored in SNAPSHOT_FIELDS.items()]
    select.set("expressions", columns)
    return statement.ending_in(select)


def rows_by_layout(
    plan: Plan, layouts: Collection[int] | Scope, rules: Iterable[Optimisation] = RULES
) -> exp.Select:
    """The rows of these layouts or of a scope's, once for each layout and in no order.

    After the fields come `_layout`, `_position` in that layout (from 1), and `_branch` (from 0).
    """
    statement = Statement()
    if isinstance(layouts, Scope):
        listed, bounds = _in_scope(statement, select_snapshots(layouts)), None
    else:
        listed = _in_scope(statement, _listed(layouts))
        bounds = Layouts(min(layouts), max(layouts)) if layouts else None
    select, row, _ = _rows(plan, statement, listed, tuple(rules), bounds)
    columns = [build.named(row(_field(name)), name, quoted=True) for name in plan.fields]
    extra = {"_layout": LAYOUT, "_position": _POSITION, "_branch": _BRANCH}
    select.set("expressions", columns + [build.named(row(key), name) for name, key in extra.items()])
    return statement.ending_in(select)


def compile_doubts(plan: Plan, scope: Scope, layouts: Layouts | None = None) -> exp.Select | None:
    """The lookups that are null because two values differ, or None if the plan looks up no label.

    A row is a page, a snapshot_id, the lookup as a query writes it, and the two values.
    """
    statement = Statement()
    snapshots = _in_scope(statement, select_snapshots(scope))
    found: list[tuple[exp.Select, Columns]] = []
    for branch in plan.branches:
        strategy = optimise(replace(branch, fields={}), ())
        compiler, steps = StepCompiler(statement, snapshots, layouts, strategy), strategy.every_step
        labelled = [step.variable for step in steps if step.variable.lookup and step.variable.lookup.labels]
        for group in by_owner(labelled):
            lookups = Lookups(statement, compiler.sources, group)
            # The tests are left out, since a null may be just why a row fails one.
            needed = with_anchors(steps, lookups.pivot.owners)
            owners = compiler.run(
                [replace(step, tests=[]) for step in steps if step.variable in needed], None
            )
            found += lookups.doubts(owners)
    if not found:
        return None
    doubts = statement.union("doubts", found)
    keys: list[Key] = [(None, "lookup"), (None, "one"), (None, "other")]
    select = build.select(
        doubts.table(),
        columns=[snapshots((None, "page")), snapshots((None, "snapshot_id")), *map(doubts, keys)],
        qualify=build.is_first(
            [snapshots((None, "snapshot_id")), doubts(keys[0])], [ascending(doubts(key)) for key in keys[1:]]
        ),
    )
    _give_to(snapshots, select, doubts)
    order = [*map(snapshots, _SNAPSHOT_ORDER), doubts(keys[0])]
    select.set("order", exp.Order(expressions=[*map(ascending, order)]))
    return statement.ending_in(select)


def column_types(plan: Plan) -> dict[str, str]:
    """The SQL type of each field."""
    return {
        name: ("INTEGER" if plan.is_whole(name) else _SQL_TYPES[kind.removeprefix("list of ")])
        + "[]" * kind.startswith("list")
        for name, kind in plan.types.items()
    }


def duckdb_sql(tree: Sql) -> str:
    return tree.sql("duckdb", comments=False, copy=False)


def _only_looks_up(plan: Plan) -> bool:
    has_more = plan.otherwise or metadata_sought([plan.steps, [*plan.fields.values()]])
    return not has_more and bool(plan.steps) and all(step.variable.lookup for step in plan.steps)


def _in_scope(statement: Statement, snapshots: exp.Select) -> Stage:
    return statement.add("in_scope", snapshots, lambda key: build.column(key[1]))


def _numbered(statement: Statement, snapshots: Stage) -> Stage:
    number = build.over(exp.RowNumber(), [], [ascending(snapshots(key)) for key in _SNAPSHOT_ORDER])
    return statement.add(
        "in_order", build.select(snapshots.table()), lambda key: number if key == _NUMBER else snapshots(key)
    )


def _listed(layouts: Collection[int]) -> exp.Select:
    """The ids go in one string, which is read far faster than as many constants."""
    ids = exp.Split(this=constant(",".join(map(str, layouts))), expression=constant(","))
    number = exp.TryCast(this=exp.Explode(this=ids), to=exp.DataType(this=exp.DataType.Type.BIGINT))
    listed = exp.In(this=build.column("layout_id"), query=exp.Subquery(this=exp.Select(expressions=[number])))
    return build.select(build.table("layouts"), where=[listed])


def _give_to(snapshots: Stage, select: exp.Select, row: Columns) -> Stage:
    """Repeat each layout's rows for its snapshots."""
    select.append("joins", build.join(snapshots.table(), [equal(snapshots(LAYOUT), row(LAYOUT))]))
    return snapshots


def _field(name: str) -> Key:
    return None, f"the {name}"


def _rows(
    plan: Plan,
    statement: Statement,
    scope: Stage,
    rules: tuple[Optimisation, ...],
    layouts: Layouts | None,
    start: Stage | None = None,
) -> tuple[exp.Select, Columns, list[Sql]]:
    """A select with no columns yet, the columns that it can have, and the order of a layout's rows."""
    branches = [
        _branch(plan, index, StepCompiler(statement, scope, layouts, optimise(branch, rules), start))
        for index, branch in enumerate(plan.branches)
    ]
    if not plan.otherwise:
        return branches[0]
    every = statement.union("branches", [(select, row) for select, row, _ in branches])
    first = build.over(exp.Min(this=build.case([(every(_ANSWERS), every(_BRANCH))])), [every(LAYOUT)])
    chosen = statement.add("chosen", build.select(every.table(), qualify=equal(every(_BRANCH), first)), every)
    return build.select(chosen.table()), chosen, [chosen(_POSITION)]


def _branch(whole: Plan, index: int, compiler: StepCompiler) -> tuple[exp.Select, Columns, list[Sql]]:
    plan = compiler.strategy.plan
    finished = compiler.rows()
    late = compiler.strategy.text_last
    select, rows = (
        (build.select(finished.table()), finished) if late else compiler.statement.continued(finished)
    )
    texts: dict[Variable | None, Sql] = {
        each: compiler.sources.late_text(select, finished, each) for each in late
    }
    names, types = {_field(name): name for name in plan.fields}, column_types(whole)

    def order() -> list[Sql]:
        return [
            rows((key, name))
            for key in plan.keys
            for name in _ROW_ORDER.get(key.source, [key.source.id_column])
        ]

    def box(key: Key) -> Sql:
        variable, name = key
        return texts[variable].copy() if variable in texts and name == "text" else rows(key)

    def row(key: Key) -> Sql:
        if key == _BRANCH:
            return constant(index)
        if key == _ANSWERS:  # the last branch reads whatever the others leave
            return exp.true() if index == len(whole.otherwise) else condition(gives_value(plan), box)
        if key == _POSITION:
            numbered = build.over(exp.RowNumber(), [rows(LAYOUT)], [*map(ascending, order())])
            return numbered if plan.keys else constant(1)
        if key not in names:
            return rows(key)
        field, kind = plan.fields[names[key]], types[names[key]]
        if kind.startswith("DOUBLE") and (isinstance(field, Constant) or is_whole(field)):
            return exp.Cast(this=value(field, box), to=exp.DataType.build(kind, "duckdb"))
        return value(field, box)

    return select, row, order()
