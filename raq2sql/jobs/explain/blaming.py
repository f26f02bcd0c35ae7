"""The steps, tests and fields at which a snapshot first lacks something."""

from raq2sql.jobs.explain.hints import Hint, Reason, one_line
from raq2sql.jobs.explain.tracing import Point, Trace
from raq2sql.language.plan import Variable, free_variables, with_anchors

Culprit = Point | str  # A field goes by its name.


def culprits(trace: Trace, snapshot_id: str) -> list[Culprit]:
    blamed: list[Point] = []
    null: set[Variable] = set()
    for point in trace.points:
        step = point.step
        if snapshot_id not in point.rows:
            # Only the `let`s that this test rests on have a part in it.
            needed = with_anchors(point.steps, free_variables(point.test))
            return [*(each for each in blamed if each.step.variable in needed), point]
        if step.pick and not point.test and snapshot_id not in point.boxes:
            places = [[each.anchor for each in side] or step.anchors for side in step.sides]
            if any(map(null.isdisjoint, places)):
                blamed.append(point)
            null.add(step.variable)
    fields = trace.plan.fields
    empty = [name for name in fields if snapshot_id not in trace.filled[name]]
    return [*blamed, *(name for name in empty if null.isdisjoint(free_variables(fields[name])))]


def reason_for(culprit: Culprit, *hints: Hint) -> Reason:
    if isinstance(culprit, str):
        return Reason("field", one_line(culprit), "has no value", hints)
    if culprit.test:
        return Reason("where", one_line(culprit.wording), "removed the last candidate", hints)
    kind, outcome = ("let", "found nothing") if culprit.step.pick else ("for", "matched nothing")
    return Reason(kind, one_line(culprit.wording), outcome, hints)
