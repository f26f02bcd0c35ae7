"""Several `let`s from one scan: each row is ranked for each of them, and an aggregate keeps the best.

The result has one row for each owner, and columns for every variable. So sixty fields cost one join.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, constant, equal
from raq2sql.compiler.expressions import condition, is_own
from raq2sql.compiler.optimiser import Strategy
from raq2sql.compiler.sources import Sources
from raq2sql.compiler.stages import LAYOUT, Columns, Key, Stage, Statement, identity, same_boxes
from raq2sql.language.plan import Step, Variable, with_anchors
from raq2sql.language.sources import Source

_WANTED: Key = (None, "wanted")


@dataclass
class Pivot:
    stage: Stage
    owners: list[Variable]  # it has a row for each combination of these, in each layout
    ranks: dict[Variable, Callable[[], Sql]]  # a rank is null in a row that is none of the variable's

    @classmethod
    def of(
        cls,
        statement: Statement,
        name: str,
        select: exp.Select,
        row: Columns,
        owners: list[Variable],
        ranks: dict[Variable, Callable[[], Sql]],
        is_unique: bool = False,
    ) -> "Pivot":
        """With `is_unique`, no variable has a rank in two rows of an owner."""
        if is_unique and len(ranks) == 1 and not statement.whole_boxes:
            [rank] = ranks.values()
            build.restrict(select, build.not_null(rank()))
            return cls(statement.add(name, select, row), owners, ranks)

        def columns(key: Key) -> Sql:
            return build.of_lowest(row(key), ranks[key[0]]()) if key[0] and key[0] in ranks else row(key)

        select.set("group", exp.Group(expressions=[row(key) for key in (LAYOUT, *map(identity, owners))]))
        return cls(statement.add(name, select, columns), owners, ranks)

    def belongs_to(self, rows: Stage) -> list[Sql]:
        return same_boxes(self.stage, rows, self.owners)


def firsts(statement: Statement, sources: Sources, variables: list[Variable]) -> Pivot:
    """`first Text("…")` for each of these."""
    select, stored = sources.scan(Source.TEXT.table, True)
    build.restrict(select, sources.has_text_among(stored, variables))

    def row(key: Key) -> Sql:
        return stored(key[1])

    def rank(variable: Variable) -> Sql:
        passes = [*(condition(each, row) for each in variable.filters), is_own(variable, row)]
        return build.case([(build.every(*passes), stored("phrase_id"))])

    return Pivot.of(statement, "anchors", select, row, [], {each: partial(rank, each) for each in variables})


def neighbours(
    statement: Statement, sources: Sources, strategy: Strategy, rows: Stage, steps: list[Step]
) -> Pivot:
    """`next Text(…)` for each of these, by the ids that their anchors hold."""
    needed = with_anchors(strategy.every_step, [step.variable for step in steps])
    loops = [step.variable for step in strategy.every_step if not step.pick and step.variable in needed]
    places = [(step.variable, placed) for step in steps for [placed] in step.sides]
    listed = build.array(
        *(
            build.struct(place=constant(number), id=rows((placed.anchor, f"next_{placed.direction}")))
            for number, (_, placed) in enumerate(places)
        )
    )
    wanted = statement.add(
        "neighbour_ids",
        build.select(rows.table()),
        lambda key: exp.Explode(this=listed) if key == _WANTED else rows(key),
    )
    select, stored = sources.scan(Source.TEXT.table, False)
    on = [
        equal(stored("layout_id"), wanted(LAYOUT)),
        equal(stored("phrase_id"), build.field(wanted(_WANTED), "id")),
    ]
    select.append("joins", build.join(wanted.table(), on))

    def row(key: Key) -> Sql:
        return wanted(key) if key[0] in loops else stored(key[1])

    def rank(variable: Variable) -> Sql:
        numbers = [number for number, (its, _) in enumerate(places) if its is variable]
        passes = [build.one_of(build.field(wanted(_WANTED), "place"), numbers)]
        passes += [condition(each, row) for each in variable.filters]
        return build.case([(build.every(*passes), build.field(wanted(_WANTED), "place"))])

    ranks: dict[Variable, Callable[[], Sql]] = {step.variable: partial(rank, step.variable) for step in steps}
    return Pivot.of(statement, "neighbours", select, row, loops, ranks)
