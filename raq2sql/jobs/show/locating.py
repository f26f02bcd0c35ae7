"""A plan's rows, with the place on the page of each variable's box."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from raq2sql.compiler import statements
from raq2sql.compiler.optimiser import optimise
from raq2sql.jobs.explain.tracing import Probe
from raq2sql.language.plan import Each, Plan, Property, Step, Value, Variable, free_variables
from raq2sql.store import Database

# A variable that need match only once is drawn if it matches at most this many boxes of a page.
_MOST_WITNESSES = 2000


class BoundBox(NamedTuple):
    x1: int
    y1: int
    x2: int
    y2: int
    number: int  # its id among the boxes of its source
    layer: int
    pane: int

    @property
    def place(self) -> list[int]:
        """Give it as the viewer takes it: its edges, and the overlay or the panel that it is on."""
        return [self.x1, self.y1, self.x2, self.y2, max(self.layer, self.pane)]


@dataclass(frozen=True)
class LocatedRow:
    snapshot_id: str
    values: tuple[Any, ...]  # of the plan's fields
    places: dict[Variable, list[BoundBox]]  # A list has several, and a variable that is null is left out.
    branch: Plan  # the alternative that gave it

    def behind(self, field: str) -> list[Variable]:
        """The variables that give a field its value, or else the anchors that it was sought from."""
        boxes = free_variables(self.branch.fields[field])
        anchors = [anchor for step in self.branch.steps if step.variable in boxes for anchor in step.anchors]
        return [each for each in boxes if each in self.places] or [
            each for each in anchors if each in self.places
        ][:1]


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
    values = [Property(box, name) for name in (*BoundBox._fields[:4], box.source.id_column, "layer", "pane")]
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
