"""What the stored pages say about a query: its rows, and which of its anchors match."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby, repeat
from operator import itemgetter

from raq2sql.compiler import diffing
from raq2sql.jobs.diff.anchors import Anchors, Matched
from raq2sql.jobs.diff.changes import Values
from raq2sql.jobs.explain.tracing import only_with_values, presence
from raq2sql.language.plan import Constant, Plan, Property, Value, Variable
from raq2sql.model.folding import stem
from raq2sql.model.geometry import Rect
from raq2sql.output.values import hashable
from raq2sql.store import Database, contents


def rows_in_turn(database: Database, plan: Plan, layouts: Sequence[int]) -> Iterator[list[Values]]:
    """The rows of each layout, as tuples that can be hashed. Only one layout's rows are in memory."""
    turns = [(layout, len([*repeats])) for layout, repeats in groupby(layouts)]
    stream = database.stream(diffing.rows_in_turn(plan, [layout for layout, _ in turns]))
    rows: Iterator[Values] = chain.from_iterable(stream.batches())
    if any(kind.startswith("list") for kind in plan.types.values()):
        rows = map(hashable, rows)
    groups = groupby(rows, itemgetter(0))
    group = next(groups, None)
    for turn, (_, times) in enumerate(turns):
        found = []
        if group and group[0] == turn:
            found, group = [row[1:] for row in group[1]], next(groups, None)
        yield from repeat(found, times)


class Evidence:
    """Knows, for the layouts that it has examined, which variables match and which alternative reads them."""

    def __init__(self, database: Database, plan: Plan, alternatives: list[Anchors]) -> None:
        self.database = database
        self.plan = plan
        self.alternatives = alternatives
        self.matched: dict[int, Matched] = {}
        self.readers: dict[int, Anchors] = {}  # only under `otherwise`, and only where one gives a value
        self.phrases = lru_cache(4)(partial(contents.phrases, database))
        self.boxes = lru_cache(16)(self._boxes)

    def examine(self, layouts: Collection[int]) -> None:
        if not (new := set(layouts) - self.matched.keys()):
            return
        found = {each: where for anchors in self.alternatives for each, where in self._matches(anchors, new)}
        shared: dict[Matched, Matched] = {}  # A long history has many layouts, and few different sets.
        for layout in new:
            matched = frozenset(each for each, where in found.items() if layout in where)
            self.matched[layout] = shared.setdefault(matched, matched)
        if self.plan.otherwise:
            for anchors in reversed(self.alternatives):
                self.readers |= dict.fromkeys(self._with_a_value(anchors.query, new), anchors)

    def reader_of(self, layout: int) -> Anchors:
        """The alternative that gives a layout its rows."""
        return self.readers.get(layout, self.alternatives[-1])

    def pruned_labels(self, keys: Collection[int]) -> dict[str, list[int]]:
        return dict(self.database.rows(diffing.pruned_labels(keys))) if keys else {}

    def _matches(self, anchors: Anchors, layouts: set[int]) -> Iterator[tuple[Variable, set[int]]]:
        """Each variable that is watched, with the layouts in which it matches."""
        plain = []
        for variable in anchors.watched:
            if variable.lookup and variable.lookup.labels:  # Its label counts, even with no value.
                owner = variable.lookup.owner
                owners = anchors.plan_for([owner], {"id": diffing.owner_id(owner)}) if owner else None
                sql = diffing.with_label([*map(stem, variable.lookup.labels)], owners, layouts)
                yield variable, {layout for (layout,) in self.database.rows(sql)}
            else:
                plain.append(variable)
        for group in anchors.probes(plain):
            fields = {f"found{index}": presence(each) for index, each in enumerate(group)}
            rows = self.database.rows(diffing.filled_fields(anchors.plan_for(group, fields), layouts))
            for index, variable in enumerate(group, 1):
                yield variable, {row[0] for row in rows if row[index]}

    def _with_a_value(self, query: Plan, layouts: set[int]) -> Collection[int]:
        if not query.steps:
            return []
        tested = replace(only_with_values(query), fields={"found": Constant(True)}, keys=[])
        return [row[0] for row in self.database.rows(diffing.filled_fields(tested, layouts))]

    def _boxes(self, anchors: Anchors, variable: Variable, layout: int) -> list[tuple[str, Rect]]:
        """The text and place of each box that an anchor matches."""
        fields: dict[str, Value] = {
            name: Property(variable, name) for name in ("text", "x1", "y1", "x2", "y2")
        }
        [rows] = rows_in_turn(self.database, anchors.plan_for([variable], fields), [layout])
        return [(row[0], row[1:]) for row in rows if row[1] is not None]
