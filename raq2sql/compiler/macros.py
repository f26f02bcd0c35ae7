"""SQL macros for the relations and directions, made from the compiler's own definitions.

Each takes rows of the views `boxes` and `phrases`, and says where the first lies relative to the second:
`FROM phrases a, phrases b WHERE right_of(b, a)`.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from typing import get_args

from sqlglot import exp

from raq2sql.compiler import build, geometry
from raq2sql.compiler.build import Sql, column, equal
from raq2sql.compiler.compiler import duckdb_sql
from raq2sql.compiler.notation import notation_statements
from raq2sql.compiler.row_macros import row_macros
from raq2sql.compiler.stages import Box
from raq2sql.language.plan import RELATIONS, Direction
from raq2sql.language.sources import Source


@cache
def macro_statements() -> list[str]:
    return [f"CREATE OR REPLACE MACRO {definition}" for definition in _definitions()] + notation_statements()


def _definitions() -> Iterator[str]:
    yield from row_macros()
    for relation, axis in product(RELATIONS, "xy"):
        yield _of_two_rows(f"{axis}_{relation}", "tolerance", partial(_related, axis, relation))
    for direction in get_args(Direction):
        yield _of_two_rows(direction, "pixels", partial(_placed, direction))


def _of_two_rows(name: str, option: str, test: Callable[[Sql | None], Sql]) -> str:
    """With a third argument and without. Rows of different snapshots never pass."""
    together = equal(_row("box").snapshot_id, _row("anchor").snapshot_id)
    plain, longer = (duckdb_sql(build.every(together, test(each))) for each in (None, column(option)))
    return f"{name}(box, anchor) AS {plain}, (box, anchor, {option}) AS {longer}"


def _row(name: str, is_phrase: bool = True) -> Box:
    return Box(Source.TEXT if is_phrase else Source.MATCH, lambda field: column(field, name))


def _related(axis: str, relation: str, tolerance: Sql | None) -> Sql:
    anchor, box = ((column(f"{axis}1", name), column(f"{axis}2", name)) for name in ("anchor", "box"))
    return geometry.on_axis(anchor, box, frozenset([relation]), tolerance)


def _placed(direction: Direction, within: Sql | None) -> Sql:
    if direction != "inside":
        return geometry.placed(_row("box"), direction, _row("anchor"), within)
    # Only `inside` treats phrases and elements apart; an element's row has no phrase_id.
    branches = [
        (
            build.every(_is_phrase("box", inner), _is_phrase("anchor", outer)),
            geometry.placed(_row("box", inner), direction, _row("anchor", outer), within),
        )
        for inner, outer in product((True, False), repeat=2)
    ]
    return build.case(branches, exp.false())


def _is_phrase(name: str, expected: bool) -> Sql:
    return (build.not_null if expected else build.is_null)(column("phrase_id", name))
