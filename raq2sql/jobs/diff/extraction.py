"""A query's rows for many layouts, kept and compared in the database."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.compiler.optimiser import RULES, Optimisation
from raq2sql.jobs.diff.anchors import Anchors, Matched
from raq2sql.jobs.diff.changes import Values
from raq2sql.jobs.explain.tracing import presence
from raq2sql.language.plan import Plan, Value, Variable
from raq2sql.model.scope import Scope
from raq2sql.store import Database


def numbers_sql(numbers: Iterable[int]) -> str:
    """As one string, which is read far faster than a list of as many constants."""
    return f"unnest(string_split('{','.join(map(str, numbers))}', ','))::BIGINT"


def on_layouts(
    plan: Plan, layouts: Collection[int], ordered: bool = False, rules: Sequence[Optimisation] = RULES
) -> str:
    """The plan's rows, once for each layout, with the layout's id in `_page`."""
    listed = (
        "SELECT layout_id, layout_id AS page, 0 AS snapshot_id, 0 AS captured_at"
        f" FROM layouts WHERE layout_id IN (SELECT {numbers_sql(layouts)})"
    )
    return _over(plan, listed, (min(layouts), max(layouts)), ordered, rules)


def _over(
    plan: Plan,
    snapshots: str,
    layouts: tuple[int, int] | None,
    ordered: bool,
    rules: Sequence[Optimisation] = RULES,
) -> str:
    tree = compile_plan(plan, Scope(all=True), rules, layouts)
    if not ordered:
        tree.set("order", None)
    return f"(WITH snapshots AS ({snapshots}) FROM ({duckdb_sql(tree)}))"


def _witnesses(variables: Sequence[Variable]) -> dict[str, Value]:
    """Fields that are null just where their variable is."""
    return {f"found{index}": presence(variable) for index, variable in enumerate(variables)}


class Extraction:
    """Knows, for each layout that it was given, the rows and which of the anchors matched.

    `columns` gives each field's column, so that two queries' rows can line up.
    """

    def __init__(
        self, database: Database, plan: Plan, anchors: Anchors | None, columns: Mapping[str, str], name: str
    ) -> None:
        self.database = database
        self.columns = columns
        self.row_counts: dict[int, int] = {}
        self.matched: dict[int, Matched] = {}
        self._plan = plan
        self._anchors = anchors
        self._name = name
        self._tables: list[str] = []
        self._sets: dict[Matched, Matched] = {}

    @property
    def rows_sql(self) -> str:
        parts = [f"SELECT *, rowid AS position FROM {table}" for table in self._tables]
        return f"({' UNION ALL '.join(parts)})"

    def extract(self, layouts: Iterable[int]) -> None:
        """Run the query. Its rows mostly show which anchors matched, so that only the rest need a probe."""
        if not (layouts := set(layouts) - self.row_counts.keys()):
            return
        watched = self._anchors.watched if self._anchors else []
        lets = [step.variable for step in self._plan.steps if step.pick and step.variable in watched]
        witnesses = _witnesses(lets)
        fields = {self.columns[name]: value for name, value in self._plan.fields.items()} | witnesses
        table = f"raq2sql_{self._name}_{len(self._tables)}"
        rows = on_layouts(replace(self._plan, fields=fields), layouts, bool(self._plan.keys))
        self.database.create_table(table, f"SELECT _page AS layout_id, {', '.join(fields)} FROM {rows}")
        self._tables.append(table)

        self.row_counts |= dict.fromkeys(layouts, 0)
        by_marks: dict[tuple[bool, ...], list[int]] = {}
        marks = "".join(f", count({name}) > 0" for name in witnesses)
        for row in self.database.rows(f"SELECT layout_id, count(*){marks} FROM {table} GROUP BY 1"):
            self.row_counts[row[0]] = row[1]
            by_marks.setdefault(row[2:], []).append(row[0])
        if not self._anchors:
            return
        bound = [each for each in watched if self._anchors.is_bound_by_for(each)]
        unsure: dict[Variable, list[int]] = {}
        for found, alike in by_marks.items():
            matched = frozenset([*bound, *(each for each, mark in zip(lets, found, strict=True) if mark)])
            self.matched |= dict.fromkeys(alike, matched)
            for each in set(watched) - matched:
                if each not in lets or not self._anchors.is_same_in_every_row(each):
                    unsure.setdefault(each, []).extend(alike)
        self._probe(unsure)
        self.probe(layouts)

    def probe(self, layouts: Iterable[int]) -> None:
        """Learn which anchors match, without running the whole query."""
        assert self._anchors
        if unknown := list(set(layouts) - self.matched.keys()):
            self.matched |= dict.fromkeys(unknown, frozenset())
            self._probe(dict.fromkeys(self._anchors.watched, unknown))

    def _probe(self, unsure: Mapping[Variable, list[int]]) -> None:
        assert self._anchors
        for group in self._anchors.probes(unsure):
            layouts = set(chain.from_iterable(unsure[each] for each in group))
            rows = on_layouts(self._anchors.plan_for(group, _witnesses(group)), layouts)
            for layout, found in self._found(group, rows):
                matched = self.matched[layout] | found
                self.matched[layout] = self._sets.setdefault(matched, matched)  # shared, to save memory

    def ever_matched(self, anchors: Iterable[Variable], snapshots: str) -> Iterator[tuple[str, Matched]]:
        """Pages, with anchors that matched in any of these snapshots of theirs."""
        assert self._anchors
        for group in self._anchors.probes(anchors):
            yield from self._found(
                group, _over(self._anchors.plan_for(group, _witnesses(group)), snapshots, None, False)
            )

    def _found(self, group: list[Variable], rows: str) -> Iterator[tuple[Any, Matched]]:
        names = _witnesses(group)
        any_found = " OR ".join(f"{name} IS NOT NULL" for name in names)
        counts = ", ".join(f"count({name})" for name in names)
        for page, *found in self.database.rows(
            f"SELECT _page, {counts} FROM {rows} WHERE {any_found} GROUP BY 1"
        ):
            yield page, frozenset(each for each, count in zip(group, found, strict=True) if count)

    def sharing_a_key(
        self, key: Sequence[str], layouts: Collection[int], most: int
    ) -> tuple[int, list[Values]]:
        """One of the layouts where rows share a key, and the first few of them; no rows if there is none."""
        columns = ", ".join(self.columns[name] for name in key)
        repeated = self.database.rows(
            f"SELECT layout_id FROM {self.rows_sql} WHERE layout_id IN (SELECT {numbers_sql(layouts)})"
            f" GROUP BY layout_id, {columns} HAVING count(*) > 1 ORDER BY 1 LIMIT 1"
        )
        if not repeated:
            return 0, []
        [(layout,)] = repeated
        return layout, self.database.rows(
            f"SELECT {', '.join(self.columns.values())} FROM {self.rows_sql} WHERE layout_id = {layout}"
            f" QUALIFY count(*) OVER (PARTITION BY {columns}) > 1 ORDER BY {columns}, position LIMIT {most}"
        )


def differences(
    old: Extraction, new: Extraction, fields: Sequence[str], pairs: Sequence[tuple[int, int]]
) -> Iterator[tuple[list[Values], list[Values]]]:
    """For each pair of layouts, the rows that only the old one has, and those that only the new one has."""
    if not pairs:
        return
    columns = list(dict.fromkeys([*old.columns.values(), *new.columns.values()]))
    olds, news = zip(*pairs, strict=True)
    sides = [
        f"SELECT pair, {sign} AS sign, position, {', '.join(side.columns.values())} FROM {side.rows_sql}"
        f" JOIN (SELECT unnest(range({len(pairs)})) AS pair, {numbers_sql(layouts)} AS layout_id)"
        " USING (layout_id)"
        for side, layouts, sign in ((old, olds, -1), (new, news, 1))
    ]
    listed = ", ".join(columns)
    stream = old.database.stream(
        f"SELECT pair, sum(sign)::INTEGER AS surplus, {listed} FROM ({' UNION ALL BY NAME '.join(sides)})"
        f" GROUP BY pair, {listed} HAVING surplus != 0 ORDER BY pair, min(position)"
    )
    # Where a query lacks a field, any column that it lacks will do for a null.
    places = [
        [2 + columns.index(side.columns.get(name) or other.columns[name]) for name in fields]
        for side, other in ((old, new), (new, old))
    ]
    done = 0
    for pair, rows in groupby(chain.from_iterable(stream.batches()), itemgetter(0)):
        yield from (([], []) for _ in range(pair - done))
        found: tuple[list[Values], list[Values]] = [], []
        for row in rows:
            found[row[1] > 0].extend([tuple(map(row.__getitem__, places[row[1] > 0]))] * abs(row[1]))
        yield found
        done = pair + 1
    yield from (([], []) for _ in range(len(pairs) - done))
