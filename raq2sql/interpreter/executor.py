"""Run a plan on stored pages, one page at a time."""

from collections import defaultdict
from typing import Any

from raq2sql.interpreter.boxes import Page
from raq2sql.interpreter.evaluate import Row, evaluate
from raq2sql.interpreter.operators import Context, Tally, build
from raq2sql.language.plan import Plan, Step, Variable, walk
from raq2sql.store import Database


class Executor:
    def __init__(self, plan: Plan, database: Database) -> None:
        self.plan = plan
        self.database = database
        self.tallies: dict[Variable, Tally] = defaultdict(Tally)
        self.with_elements = any(
            isinstance(node, Step) and not node.variable.is_text for node in walk(plan.steps)
        )

    def load(self, layout_id: int) -> Page:
        return Page(self.database, layout_id, self.with_elements)

    def bindings(self, page: Page) -> list[Row]:
        """One row for each combination of the key boxes, in order. Of twins, the innermost stays."""
        kept: dict[tuple[Any, ...], tuple[list[int], Row]] = {}
        for row in iter(build(Context(page, self.tallies), self.plan.steps, {}).get_next, None):
            boxes = [box for variable in self.plan.keys if (box := row[variable])]
            order, depth = tuple(box.row_order for box in boxes), [box.box_id for box in boxes]
            if order not in kept or depth > kept[order][0]:
                kept[order] = depth, row
        return [kept[order][1] for order in sorted(kept)]

    def rows(self, page: Page) -> list[tuple[Any, ...]]:
        values = self.plan.fields.values()
        return [tuple(evaluate(value, row) for value in values) for row in self.bindings(page)]
