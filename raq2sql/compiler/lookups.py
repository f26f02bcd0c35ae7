"""`field("X")`, `r["X"]` and `r[2]`, as joins on the stored labels.

All the lookups of one owner share a scan, and end as one row for each owner with columns for each lookup.
"""

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, ascending, column, constant, equal
from raq2sql.compiler.sources import Sources
from raq2sql.compiler.stages import LAYOUT, Columns, Key, Stage, Statement, identity
from raq2sql.language.plan import Lookup, Variable
from raq2sql.language.printer import source_wording
from raq2sql.language.sources import LABELS_TABLE, OWNER_KINDS, Source
from raq2sql.model.folding import fold, stem

_OWNER: Key = (None, "owner_id")
_NUMBER: Key = (None, "n")  # tells the lookups apart
_FIELD: Key = (None, "field_id")
_LOOSE: Key = (None, "loose")
_OPTION: Key = (None, "option")  # which side of an "or"
_HAS_VALUE: Key = (None, "has_value")
# The fields with the lowest and the highest text_key, which differ only where the value is in doubt.
_RIVALS: tuple[Key, Key] = ((None, "one_id"), (None, "other_id"))


def by_owner(variables: list[Variable]) -> list[dict[Variable, Lookup]]:
    """The variables that are looked up, in groups that can share a scan."""
    groups: dict[object, dict[Variable, Lookup]] = {}
    for variable in variables:
        if lookup := variable.lookup:
            groups.setdefault((lookup.owner, bool(lookup.labels)), {})[variable] = lookup
    return list(groups.values())


class Lookups:
    """One group from `by_owner`."""

    def __init__(self, statement: Statement, sources: Sources, group: dict[Variable, Lookup]) -> None:
        self._statement = statement
        self._sources = sources
        self._numbers = {
            variable: number if lookup.position is None else lookup.position
            for number, (variable, lookup) in enumerate(group.items(), 1)
        }
        first = next(iter(group.values()))
        self.owner = first.owner
        self._name = self.owner.name if self.owner else "page"
        self._found = self._by_label(group) if first.labels else self._by_position()

    def join(self, rows: Stage) -> tuple[Sql, Columns]:
        """The join that gives these rows the boxes, and the columns of the boxes."""
        found = self._found
        select, stored = self._sources.scan(Source.FIELD.table, False)
        on = [equal(found(key), stored(key[1])) for key in (LAYOUT, _FIELD)]
        select.append("joins", build.join(found.table(), on))
        select.set("group", exp.Group(expressions=self._owners(found)))

        def columns(key: Key) -> Sql:
            if not key[0]:
                return found(key)
            return exp.Max(this=build.case([(equal(found(_NUMBER), self._numbers[key[0]]), stored(key[1]))]))

        values = self._statement.add(f"{self._name}_fields", select, columns)
        return build.join(values.table(), self._owned_by(values, rows), "LEFT"), values

    def doubts(self, rows: Stage) -> tuple[exp.Select, Columns]:
        """The lookups of these rows that have two values, as the columns `lookup`, `one` and `other`."""
        found = self._found
        texts = {}
        joins = [build.join(rows.table(), self._owned_by(found, rows), "SEMI")]
        for name, end in (("one", build.least), ("other", build.greatest)):
            on = [equal(column("layout_id", name), found(LAYOUT))]
            on.append(equal(column("field_id", name), end(*map(found, _RIVALS))))
            joins.append(build.join(build.table(Source.FIELD.table, name), on))
            texts[name] = column("text", name)
        texts["lookup"] = build.case(
            [(equal(found(_NUMBER), n), constant(source_wording(each))) for each, n in self._numbers.items()]
        )
        select = build.select(found.table(), *joins, where=[build.is_null(found(_FIELD))])
        return select, lambda key: found(key) if key == LAYOUT else texts[key[1]]

    def _owners(self, rows: Columns) -> list[Sql]:
        return [rows(LAYOUT), rows(_OWNER)] if self.owner else [rows(LAYOUT)]

    def _owned_by(self, found: Stage, rows: Stage) -> list[Sql]:
        on = [equal(found(LAYOUT), rows(LAYOUT))]
        return [*on, equal(found(_OWNER), rows(identity(self.owner)))] if self.owner else on

    def _labels(self) -> tuple[exp.Select, Columns]:
        select, stored = self._sources.scan(LABELS_TABLE, True)
        build.restrict(
            select, equal(stored("owner_kind"), OWNER_KINDS[self.owner.source if self.owner else None])
        )
        return select, lambda key: stored(key[1])

    def _by_position(self) -> Stage:
        select, stored = self._labels()
        position: Key = (None, "position")
        build.restrict(select, build.one_of(stored(position), sorted({*self._numbers.values()})))
        return self._statement.add(
            f"{self._name}_parts", select, lambda key: stored(position if key == _NUMBER else key)
        )

    def _by_label(self, group: dict[Variable, Lookup]) -> Stage:
        """For each owner and lookup, the field that wins. Its id is null if it has two values."""
        has_options = any(len(lookup.labels) > 1 for lookup in group.values())
        choice = [_NUMBER, _OPTION] if has_options else [_NUMBER]
        wanted: list[tuple[str | int, ...]] = [
            (self._numbers[variable], *([option] if has_options else []), fold(label), stem(label))
            for variable, lookup in group.items()
            for option, label in enumerate(lookup.labels, 1)
        ]
        select, stored = self._labels()
        table = build.values(wanted, "wanted", [*(name for _, name in choice), "label", "stem"])
        select.append("joins", build.join(table, [equal(stored((None, "stem")), column("stem", "wanted"))]))

        def columns(key: Key) -> Sql:
            text, field = stored((None, "text_key")), stored(_FIELD)
            if key in choice:
                return column(key[1], "wanted")
            if key == _LOOSE:
                return stored((None, "label")).neq(column("label", "wanted"))
            if key == _FIELD:
                return build.case(
                    [(equal(exp.Min(this=text), exp.Max(this=text.copy())), exp.Min(this=field))]
                )
            if key == _HAS_VALUE:
                return exp.Count(this=field) > 0
            if key in _RIVALS:
                return (exp.ArgMin if key == _RIVALS[0] else exp.ArgMax)(this=field, expression=text)
            return stored(key)

        def each_option() -> list[Sql]:
            return [*self._owners(columns), *map(columns, choice)]

        # An exact label hides those that resemble it, even where it has no value.
        select.set("group", exp.Group(expressions=[*each_option(), columns(_LOOSE)]))
        select.set("qualify", exp.Qualify(this=build.is_first(each_option(), [ascending(columns(_LOOSE))])))
        found = self._statement.add(f"{self._name}_labels", select, columns)
        if not has_options:
            return found
        order = [ascending(found(_LOOSE)), ascending(found(_OPTION))]
        best = build.is_first([*self._owners(found), found(_NUMBER)], order)
        select = build.select(found.table(), where=[found(_HAS_VALUE)], qualify=best)
        return self._statement.add(f"{self._name}_best", select, found)
