"""A statement as a chain of named stages, each with only the columns that later ones ask for.

A statement has two forms with the same stages. The one that runs writes out every column and test.
The one to read carries each box whole, as a struct, and hands it to the store's macros.
"""

import re
from collections.abc import Callable, Iterable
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
WHOLE = "*"  # the name in a key for all of a box's stored row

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


def by_macro(name: str, boxes: list[Box], used: str) -> Sql | None:
    """A macro's call, if all these boxes are carried whole. `used` is a column that it needs of each."""
    columns = [box.column(used) for box in boxes]
    if all(isinstance(each, exp.Dot) for each in columns):
        return build.call(name, *(each.this for each in columns))
    return None


def _is_stored(variable: Variable, name: str) -> bool:
    """Whether the source's table has that column. Any other is worked out."""
    # An element has its text's length and place, and any other box has its text.
    worked_out = "text" if variable.source is Source.MATCH else "text_length"
    is_reading = name == "own" and variable.source is Source.TEXT
    return not (name in (WHOLE, "markdown", worked_out) or is_reading or name.startswith(("@", "each ")))


def _name_of(variable: Variable) -> str:
    labels = variable.lookup.labels if variable.lookup and variable.is_inline else ()
    return labels[0].lower() if labels else variable.name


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
        name = stem = re.sub(r"^(?![A-Za-z])", "box_", "_".join(re.findall("[A-Za-z0-9]+", wanted)))[:60]
        copies = 1
        while name.lower() in self._taken:
            copies += 1
            name = f"{stem}_{copies}"
        self._taken.add(name.lower())
        return name


class Stage:
    """A common table expression. Call it with a key to get that column, which it then selects."""

    def __init__(
        self,
        name: str,
        branches: list[tuple[exp.Select, Columns]],
        prefixed: bool,
        whole_boxes: bool,
        tables: Iterable[str],
    ) -> None:
        self.name = name
        self.branches = branches
        self._prefixed = prefixed or whole_boxes
        self._whole_boxes = whole_boxes
        self._names = Names(*tables)  # a box must not have the name of a table beside it
        self._columns: dict[Key, str] = {}
        self(LAYOUT)

    def __call__(self, key: Key, alias: str | None = None) -> Sql:
        variable, wanted = key
        if self._whole_boxes and variable and _is_stored(variable, wanted) and not self._groups_by(key):
            return build.field(self((variable, WHOLE), alias), wanted)
        if key not in self._columns:
            wanted = wanted.replace("@", "attr_")
            name = self._names.new(
                f"{_name_of(variable)}_{wanted}" if variable and self._prefixed else wanted
            )
            self._columns[key] = name
            for select, columns in self.branches:
                select.append("expressions", build.named(columns(key), name))
        return build.column(self._columns[key], alias or self.name)

    def _groups_by(self, key: Key) -> bool:
        """Where rows are grouped, the id that tells them apart is a column of its own."""
        clauses = self.branches[0][0].args
        return (
            key[0] is not None and key == identity(key[0]) and ("group" in clauses or "distinct" in clauses)
        )

    def table(self, alias: str | None = None) -> Sql:
        return build.table(self.name, alias)


class Statement:
    def __init__(self, whole_boxes: bool = False) -> None:
        self.whole_boxes = whole_boxes
        self.names = Names("snapshots", *TABLES)
        self._stages: list[Stage] = []

    def add(self, name: str, select: exp.Select, columns: Columns, prefixed: bool = True) -> Stage:
        return self.union(name, [(select, columns)], prefixed)

    def union(self, name: str, branches: list[tuple[exp.Select, Columns]], prefixed: bool = True) -> Stage:
        tables = [stage.name.lower() for stage in self._stages] if self.whole_boxes else []
        self._stages.append(Stage(self.names.new(name), branches, prefixed, self.whole_boxes, tables))
        return self._stages[-1]

    def view(self, name: str) -> Stage:
        """One of the store's views, to be read as if it were a stage."""
        return Stage(
            self.names.new(name),
            [(build.select(build.table(name)), lambda key: build.column(key[1]))],
            False,
            False,
            (),
        )

    def continued(self, stage: Stage) -> tuple[exp.Select, Columns]:
        """A select of a stage's rows, with no columns yet. A last stage that only joins is reused."""
        (select, columns), *others = stage.branches
        if others or [stage] != self._stages[-1:] or select.args.keys() & {"qualify", "distinct", "group"}:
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
