"""Run a plan on one page at a time."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from raq2sql.interpreter.boxes import Page
from raq2sql.interpreter.evaluate import Row
from raq2sql.interpreter.operators import Context, Tally, build
from raq2sql.language.answers import gives_value
from raq2sql.language.plan import Plan, Step, Variable, metadata_sought, walk
from raq2sql.language.sources import ATTRIBUTES_TABLE, LABELS_TABLE, METADATA_TABLE, Source


class Executor:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.tallies: dict[Variable, Tally] = defaultdict(Tally)
        self.tables = {Source.TEXT.table, ATTRIBUTES_TABLE, *_tables(plan)}  # those that its pages need
        kinds = plan.types.items()
        self._doubles = {name for name, kind in kinds if kind.endswith("number") and not plan.is_whole(name)}

    def rows(self, page: Page) -> list[tuple[Any, ...]]:
        context = Context(page, self.tallies)
        for branch in self.plan.branches:
            rows, has_value = _bindings(branch, context), gives_value(branch)
            if self.plan.otherwise and any(context.judge.holds(has_value, row) for row in rows):
                break
        return [
            tuple(
                _as_double(found) if name in self._doubles else found
                for name, value in branch.fields.items()
                for found in [context.judge.evaluate(value, row)]
            )
            for row in rows
        ]


def _tables(plan: Plan) -> Iterator[str]:
    if metadata_sought([[branch.steps, [*branch.fields.values()]] for branch in plan.branches]):
        yield METADATA_TABLE
    for variable in (node.variable for node in walk(plan) if isinstance(node, Step)):
        yield variable.source.table
        if variable.source is Source.MATCH:
            yield "layouts"
        if variable.lookup:
            yield LABELS_TABLE


def _bindings(plan: Plan, context: Context) -> list[Row]:
    """One row for each combination of the key boxes, in order. Of twins, the innermost stays."""
    kept: dict[tuple[Any, ...], tuple[list[int], Row]] = {}
    for row in iter(build(context, plan.steps, {}).get_next, None):
        boxes = [box for variable in plan.keys if (box := row[variable])]
        order, depth = tuple(box.row_order for box in boxes), [box.box_id for box in boxes]
        if order not in kept or depth > kept[order][0]:
            kept[order] = depth, row
    return [kept[order][1] for order in sorted(kept)]


def _as_double(found: Any) -> Any:
    return [*map(_as_double, found)] if isinstance(found, list) else None if found is None else float(found)
