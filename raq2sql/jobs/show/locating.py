"""A plan's rows, with the place on the page of each variable's box."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from raq2sql.compiler import statements
from raq2sql.compiler.optimiser import optimise
from raq2sql.jobs.explain.tracing import Probe
from raq2sql.language.plan import Each, Plan, Property, Step, Value, Variable
from raq2sql.store import Database

# A variable that need match only once is drawn if it matches at most this many boxes of a page.
_MOST_WITNESSES = 2000


class BoundBox(NamedTuple):
    x1: int
    y1: int
    x2: int
    y2: int
    number: int  # its id among the boxes of its source


@dataclass(frozen=True)
class LocatedRow:
    snapshot_id: str
    values: tuple[Any, ...]  # of the plan's fields
    places: dict[Variable, list[BoundBox]]  # A list has several, and a variable that is null is left out.
    branch: Plan  # the alternative that gave it


def located_rows(
    plan: Plan, database: Database, snapshot_ids: Iterable[str], most: int | None = None
) -> list[LocatedRow]:
    """Each snapshot's rows as `run` gives them. A `for` that tells no rows apart has one of its boxes."""
    return [
        row
        for branch, _, reads in Probe.of(database, snapshot_ids).alternatives(plan)
        if reads
        for row in _rows(
            branch, [branch.fields[name] for name in plan.fields], Probe.of(database, reads), most
        )
    ]


def _rows(branch: Plan, fields: list[Value], probe: Probe, most: int | None) -> Iterator[LocatedRow]:
    steps, size = _affordable(branch, probe), len(BoundBox._fields)
    values = [*fields, *(value for step in steps for value in _place_values(step))]
    sql = probe.sql(branch.steps, branch.keys, values)
    for row in probe.database.rows(sql if most is None else statements.first_rows(sql, most)):
        places = {}
        for step, start in zip(steps, range(len(fields), len(values), size), strict=True):
            found = row[start : start + size]
            if found[0] not in (None, []):
                places[step.variable] = [*map(BoundBox, *found)] if step.pick == "all" else [BoundBox(*found)]
        yield LocatedRow(row[-2], row[: len(fields)], places, branch)


def _place_values(step: Step) -> list[Value]:
    box = step.variable
    values = [Property(box, name) for name in (*BoundBox._fields[:4], box.source.id_column)]
    return [Each(box, value) if step.pick == "all" else value for value in values]


def _affordable(plan: Plan, probe: Probe) -> list[Step]:
    """Asking where a semi-joined box lies makes the join list every pair."""
    semi_joined = optimise(plan).semi_joined
    left_out = {
        each for each in semi_joined if max(probe.matches(each).values(), default=0) > _MOST_WITNESSES
    }
    for step in plan.steps:
        if not left_out.isdisjoint(step.anchors):
            left_out.add(step.variable)
    return [step for step in plan.steps if step.variable not in left_out]
