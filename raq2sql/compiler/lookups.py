"""`field("X")`, `r["X"]` and `r[2]`, from the stored answers. All the lookups of one owner share a scan."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, constant, equal
from raq2sql.compiler.pivots import Pivot
from raq2sql.compiler.sources import Sources
from raq2sql.compiler.stages import LAYOUT, WHOLE, Columns, Key, Stage, Statement
from raq2sql.language.plan import Lookup, Variable
from raq2sql.language.printer import source_wording
from raq2sql.language.sources import LABELS_TABLE, OWNER_KINDS, Source
from raq2sql.model.folding import fold, stem

# The columns that an answer has itself. For any other, its field is joined.
_ANSWER = ("layout_id", "field_id", "text", "lang", "parts_figures", "rivals")
_LOOSE = 10_000  # more than a query can have sides of an "or"


def by_owner(variables: list[Variable]) -> list[dict[Variable, Lookup]]:
    """The variables that are looked up, in groups that can share a scan."""
    groups: dict[Variable | None, dict[Variable, Lookup]] = {}
    for variable in variables:
        if lookup := variable.lookup:
            groups.setdefault(lookup.owner, {})[variable] = lookup
    return list(groups.values())


def label_rank(stored: Callable[[str], Sql], label: Callable[[], Sql], its_stem: Sql) -> Sql:
    """0 for the answer that has this very label, more for the one that resembles it, and otherwise null."""
    is_other_spelling = build.every(
        build.is_null(stored("label")), build.negated(build.contains(stored("spellings"), label()))
    )
    resembles = build.either(build.is_null(stored("spellings")), is_other_spelling)
    ranks = [(equal(stored("label"), label()), constant(0)), (resembles, constant(_LOOSE))]
    return build.case([(equal(stored("stem"), its_stem), build.case(ranks))])


class Lookups:
    """One group from `by_owner`."""

    def __init__(self, statement: Statement, sources: Sources, group: dict[Variable, Lookup]) -> None:
        owner = next(iter(group.values())).owner
        select, stored = sources.scan(LABELS_TABLE, True)
        self._stored, self._by_macro = stored, statement.whole_boxes
        has_sides = any(len(each.labels) > 1 for each in group.values())
        sought: dict[str, Sequence[str | int]] = {
            "stem": sorted({stem(label) for lookup in group.values() for label in lookup.labels}),
            "position": sorted({each.position for each in group.values() if each.position is not None}),
        }
        build.restrict(
            select,
            equal(stored("owner_kind"), OWNER_KINDS[owner.source if owner else None]),
            build.either(
                *(
                    sources.in_the_scan(build.one_of(stored(name), each))
                    for name, each in sought.items()
                    if each
                )
            ),
            *([stored("value_count") > 0] if has_sides else []),
        )

        def row(key: Key) -> Sql:
            if owner and key[0] is owner:
                return stored("owner_id")
            if key[1] in _ANSWER:
                return stored(key[1])
            return sources.joined(select, stored, Source.FIELD.table, "field_id", "LEFT")(key[1])

        ranks: dict[Variable, Callable[[], Sql]] = {each: partial(self._rank, group[each]) for each in group}
        name = f"{owner.name if owner else 'page'}_fields"
        self.pivot = Pivot.of(
            statement, name, select, row, [owner] if owner else [], ranks, is_unique=not has_sides
        )

    def doubts(self, rows: Stage) -> Iterator[tuple[exp.Select, Columns]]:
        """The lookups of these rows that have two values, as the columns `lookup`, `one` and `other`."""
        found = self.pivot.stage

        def columns(variable: Variable, key: Key) -> Sql:
            if key[1] in ("one", "other"):
                return build.call(
                    "LIST_EXTRACT", found((variable, "rivals")), constant(1 + (key[1] == "other"))
                )
            return found(key) if key == LAYOUT else constant(source_wording(variable))

        for variable in self.pivot.ranks:
            owned = build.join(rows.table(), self.pivot.belongs_to(rows), "SEMI")
            in_doubt = build.not_null(found((variable, "rivals")))
            yield build.select(found.table(), owned, where=[in_doubt]), partial(columns, variable)

    def _rank(self, lookup: Lookup) -> Sql:
        """Of the sides of an "or", an exact match wins, and then the earlier side."""
        if lookup.position is not None:
            return build.case([(equal(self._stored("position"), lookup.position), constant(0))])
        first, *others = (
            build.call("label_rank", self._stored(WHOLE), constant(fold(label)), constant(stem(label)))
            if self._by_macro
            else label_rank(self._stored, partial(constant, fold(label)), constant(stem(label)))
            for label in lookup.labels
        )
        return (
            build.least(first, *(each + place for place, each in enumerate(others, 1))) if others else first
        )
