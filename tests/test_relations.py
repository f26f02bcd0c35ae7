"""The compiled comparisons, for every set of relations, against the relations' definitions."""

from itertools import combinations, product

import duckdb
import pytest
from conftest import fields

import raq2sql
from raq2sql.compiler.build import column, constant
from raq2sql.compiler.compiler import duckdb_sql
from raq2sql.compiler.geometry import on_axis, related
from raq2sql.compiler.stages import Box
from raq2sql.interpreter.geometry import relation
from raq2sql.language.plan import RELATIONS
from raq2sql.language.sources import Source

A, B = (column("a1"), column("a2")), (column("b1"), column("b2"))


def table_of(rows, names):
    values = ", ".join(str(tuple(row)) for row in rows)
    return duckdb.connect().execute(f"CREATE TABLE t AS FROM (VALUES {values}) v({names})")


@pytest.mark.parametrize("tolerance", [0, 2])
def test_all_8191_sets_on_an_axis(tolerance):
    intervals = list(combinations(range(13 if tolerance else 5), 2))
    rows = [
        (*a, *b, 1 << RELATIONS.index(relation(*a, *b, tolerance))) for a, b in product(intervals, intervals)
    ]
    rows = [row for row in rows if row[:2] in ((1, 3), (3, 9), (4, 8), (5, 6))]
    assert len({row[-1] for row in rows}) == 13 or not tolerance
    if not tolerance:
        rows = [(2, 5, *b, 1 << RELATIONS.index(relation(2, 5, *b))) for b in combinations(range(8), 2)]
    database = table_of(rows, "a1, a2, b1, b2, bit")
    pixels = constant(tolerance) if tolerance else None
    for start in range(1, 8192, 64):
        checks = []
        for bits in range(start, min(start + 64, 8192)):
            relations = frozenset(name for place, name in enumerate(RELATIONS) if bits >> place & 1)
            checks.append(f"({duckdb_sql(on_axis(A, B, relations, pixels))}) = (bit & {bits} > 0)")
        assert database.execute(f"SELECT DISTINCT {', '.join(checks)} FROM t").fetchall() == [
            (True,) * len(checks)
        ]


def test_all_169_pairs():
    spans = list(combinations(range(8), 2))
    rows = [(*x, *y, relation(2, 5, *x), relation(2, 5, *y)) for x, y in product(spans, spans)]
    database = table_of(rows, "x1, x2, y1, y2, x, y")
    a, b = Box(Source.MATCH, lambda name: constant(2 if name.endswith("1") else 5)), Box(Source.MATCH, column)
    for x, y in product(RELATIONS, RELATIONS):
        sql = duckdb_sql(related(a, b, frozenset([x]), frozenset([y]), None))
        assert database.execute(f"SELECT DISTINCT x, y FROM t WHERE {sql}").fetchall() == [(x, y)]
        assert database.execute(f"FROM t WHERE x = '{x}' AND y = '{y}' AND NOT ({sql})").fetchall() == []


@pytest.fixture(scope="module")
def bars(store_of):
    edges = [0, 1, 8, 19, 20, 22, 30, 38, 40, 41, 50, 60]
    boxes = "".join(
        f"<i style='position:absolute;left:{x1}px;width:{x2 - x1}px;top:{5 * row}px;height:3px'"
        f" id={x1}-{x2}></i>"
        for row, (x1, x2) in enumerate(combinations(edges, 2))
    )
    return store_of({"bars": boxes})


@pytest.mark.parametrize("engine", ["duckdb", "native"])
@pytest.mark.parametrize("tolerance", [0, 2, 50])
def test_the_13_relations_split_any_result(bars, engine, tolerance):
    def pairs(where=""):
        query = f'for a in Match(tag="i"), b in Match(tag="i") {where} return {{a: a.id, b: b.id}}'
        return [(row["a"], row["b"]) for row in bars.run(query, engine=engine)]

    parts = [pairs(f"where RA(a, b, [x:{name}], tolerance={tolerance})") for name in RELATIONS]
    assert all(parts)
    assert sorted(pair for part in parts for pair in part) == sorted(pairs())


def test_the_second_box_is_placed_relative_to_the_first(bars):
    query = 'for a in Match(id="20-40"), b in Match(width=8, x1=22) where RA(a, b, [x:during]) return b.id'
    assert fields(bars.run(query)) == [{"id": "22-30"}]


def test_a_set_becomes_few_comparisons():
    sql = raq2sql.compile(
        "for t in Match(*), c in Match(*)"
        " where RA(t, c, [x:equal, y:meets_inverse or before_inverse]) return c"
    )
    assert "AND a.x1 = b.t.x1\n    AND a.x2 = b.t.x2\n    AND a.y1 >= b.t.y2\n)" in sql
