"""A plan's rows, with the place on the page of each variable's box."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from raq2sql.compiler import statements
from raq2sql.compiler.optimiser import optimise
from raq2sql.jobs.explain.tracing import Probe
from raq2sql.language.plan import Plan, Property, Value, Variable, free_variables
from raq2sql.store import Database

# A variable that need match only once is drawn if it matches at most this many boxes of a page.
_MOST_WITNESSES = 2000


class Place(NamedTuple):
    x1: int
    y1: int
    x2: int
    y2: int
    number: int  # its phrase_id, or its box_id if the variable ranges over elements


@dataclass(frozen=True)
class LocatedRow:
    snapshot_id: str
    values: tuple[Any, ...]  # of the plan's fields
    places: dict[Variable, Place]  # a variable that is null has none


def place_values(variable: Variable) -> list[Value]:
    names = (*Place._fields[:4], "phrase_id" if variable.is_text else "box_id")
    return [Property(variable, name) for name in names]


def located_rows(
    plan: Plan, database: Database, snapshot_ids: Iterable[str], most: int | None = None
) -> list[LocatedRow]:
    """The rows that `run` gives, in its order. A `for` that does not tell rows apart has one of its boxes."""
    probe = Probe.of(database, snapshot_ids)
    variables, width, size = _affordable(plan, probe), len(plan.fields), len(Place._fields)
    values = [*plan.fields.values(), *(value for each in variables for value in place_values(each))]
    sql = probe.sql(plan.steps, plan.keys, values)
    starts = list(zip(variables, range(width, len(values), size), strict=True))
    return [
        LocatedRow(
            row[-2],
            row[:width],
            {variable: Place(*row[at : at + size]) for variable, at in starts if row[at] is not None},
        )
        for row in database.rows(sql if most is None else statements.first_rows(sql, most))
    ]


def _affordable(plan: Plan, probe: Probe) -> list[Variable]:
    """Asking where a semi-joined box lies makes the join list every pair."""
    semi_joined = optimise(plan).semi_joined
    left_out = {
        each for each in semi_joined if max(probe.matches(each).values(), default=0) > _MOST_WITNESSES
    }
    for step in plan.steps:
        if not left_out.isdisjoint(free_variables(step.sides)):
            left_out.add(step.variable)
    return [step.variable for step in plan.steps if step.variable not in left_out]
