"""A statement as a chain of named stages, each with only the columns that later ones ask for."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql
from raq2sql.language.plan import Variable
from raq2sql.language.sources import TABLES, Source

# A column of a variable's box, or one that belongs to the whole row, such as layout_id.
Key: TypeAlias = tuple[Variable | None, str]
Columns: TypeAlias = Callable[[Key], Sql]

LAYOUT: Key = (None, "layout_id")

_OWN_SLOT = {f"slot_{edge}": edge for edge in ("x1", "y1", "x2", "y2")}
# Only a phrase can wrap so that the edges which face its neighbours are not those of its box.
_OWN_EDGES = {
    **{f"{side}_{edge}": edge for side in ("left", "right") for edge in ("y1", "y2")},
    "left_x": "x1",
    "right_x": "x2",
}


@dataclass
class Box:
    """The columns of a box, as attributes."""

    source: Source
    column: Callable[[str], Sql]

    @property
    def identity(self) -> Sql:
        return self.column(self.source.id_column)

    def __getattr__(self, name: str) -> Sql:
        if not self.source.has_slot:
            name = _OWN_SLOT.get(name, name)
        return self.column(name if self.source is Source.TEXT else _OWN_EDGES.get(name, name))


def box_of(columns: Columns, variable: Variable) -> Box:
    return Box(variable.source, lambda name: columns((variable, name)))


def identity(variable: Variable) -> Key:
    return variable, variable.source.id_column


def same_boxes(left: Columns, right: Columns, variables: list[Variable]) -> list[Sql]:
    return [build.equal(left(key), right(key)) for key in (LAYOUT, *map(identity, variables))]


class Names:
    """Plain identifiers that differ even where letter case is ignored."""

    def __init__(self, *taken: str) -> None:
        self._taken = set(taken)

    def new(self, wanted: str) -> str:
        name = stem = re.sub(r"[^A-Za-z0-9]+", "_", wanted)[:60]
        copies = 1
        while name.lower() in self._taken:
            copies += 1
            name = f"{stem}_{copies}"
        self._taken.add(name.lower())
        return name


class Stage:
    """A common table expression. Call it with a key to get that column, which it then selects."""

    def __init__(self, name: str, branches: list[tuple[exp.Select, Columns]], prefixed: bool) -> None:
        self.name = name
        self.branches = branches
        self._prefixed = prefixed
        self._names = Names()
        self._columns: dict[Key, str] = {}
        self(LAYOUT)

    def __call__(self, key: Key, alias: str | None = None) -> Sql:
        if key not in self._columns:
            variable, wanted = key[0], key[1].replace("@", "attr_")
            name = self._names.new(f"{variable.name}_{wanted}" if variable and self._prefixed else wanted)
            self._columns[key] = name
            for select, columns in self.branches:
                select.append("expressions", build.named(columns(key), name))
        return build.column(self._columns[key], alias or self.name)

    def table(self, alias: str | None = None) -> Sql:
        return build.table(self.name, alias)


class Statement:
    def __init__(self) -> None:
        self.names = Names("snapshots", "wanted", *TABLES)
        self._stages: list[Stage] = []

    def add(self, name: str, select: exp.Select, columns: Columns, prefixed: bool = True) -> Stage:
        return self.union(name, [(select, columns)], prefixed)

    def union(self, name: str, branches: list[tuple[exp.Select, Columns]], prefixed: bool = True) -> Stage:
        self._stages.append(Stage(self.names.new(name), branches, prefixed))
        return self._stages[-1]

    def continued(self, stage: Stage) -> tuple[exp.Select, Columns]:
        """A select of a stage's rows, with no columns yet. A last stage that only joins is reused."""
        (select, columns), *others = stage.branches
        if others or stage is not self._stages[-1] or select.args.keys() & {"qualify", "distinct", "group"}:
            return build.select(stage.table()), stage
        self._stages.pop()
        select.set("expressions", [])
        return select, columns

    def ending_in(self, select: exp.Select) -> exp.Select:
        ctes = [
            exp.CTE(
                this=_union([each for each, _ in stage.branches]),
                alias=exp.TableAlias(this=build.name(stage.name)),
            )
            for stage in self._stages
        ]
        select.set("with_", exp.With(expressions=ctes))
        return select


def _union(selects: list[Sql]) -> Sql:
    return reduce(lambda one, other: exp.Union(this=one, expression=other, distinct=False), selects)
