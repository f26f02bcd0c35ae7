"""SQL macros for the relations and directions, made from the compiler's own definitions.

Each takes rows of the views `boxes` and `phrases`, as in `FROM phrases a, phrases b WHERE right_of(b, a)`.
"""

from collections.abc import Iterator
from functools import cache
from typing import get_args

from sqlglot import exp

from raq2sql.language.plan import RELATIONS, Direction
from raq2sql.sql import build, geometry
from raq2sql.sql.build import Sql, column, equal
from raq2sql.sql.compiler import duckdb_sql
from raq2sql.sql.numbers import number
from raq2sql.sql.stages import Box


@cache
def macro_statements() -> list[str]:
    return [f"CREATE OR REPLACE MACRO {head} AS {duckdb_sql(body)}" for head, body in _macros()]


def _row(name: str, is_text: bool = True) -> Box:
    return Box(is_text, lambda field: column(field, name))


def _macros() -> Iterator[tuple[str, Sql]]:
    a, b = _row("a"), _row("b")
    together = equal(a.snapshot_id, b.snapshot_id)
    for relation in RELATIONS:
        for axis in "xy":
            spans = [(getattr(box, f"{axis}1"), getattr(box, f"{axis}2")) for box in (a, b)]
            exact, tolerant = (
                geometry.on_axis(spans[0], spans[1], frozenset([relation]), each)
                for each in (None, column("tolerance"))
            )
            yield f"{axis}_{relation}(a, b)", _overloaded(together, exact, "(a, b, tolerance)", tolerant)
    for direction in get_args(Direction):
        anywhere, near = (_placed(direction, each) for each in (None, column("pixels")))
        yield f"{direction}(b, a)", _overloaded(together, anywhere, "(b, a, pixels)", near)
    yield "to_number(given, language := 'en')", number(column("given"), column("language"))


def _overloaded(together: Sql, plain: Sql, signature: str, longer: Sql) -> Sql:
    first, second = (duckdb_sql(build.every(together, body)) for body in (plain, longer))
    return exp.Var(this=f"{first}, {signature} AS {second}")


def _placed(direction: Direction, within: Sql | None) -> Sql:
    if direction != "inside":
        return geometry.placed(_row("b"), direction, _row("a"), within)
    # Only `inside` treats phrases and elements apart; an element's row has no phrase_id.
    kinds = [(inner, outer) for inner in (True, False) for outer in (True, False)]
    branches = [
        (
            build.every(_is_phrase("b", inner), _is_phrase("a", outer)),
            geometry.placed(_row("b", inner), direction, _row("a", outer), within),
        )
        for inner, outer in kinds
    ]
    return build.case(branches, exp.false())


def _is_phrase(name: str, expected: bool) -> Sql:
    return (build.not_null if expected else build.is_null)(column("phrase_id", name))
