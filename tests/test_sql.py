"""Ad-hoc SQL: the macros against compiled queries, and the `sql` command."""

import csv
import io
import json
import subprocess
import sys
from random import Random
from typing import get_args

import pytest

from raq2sql import InputError, compile
from raq2sql.language.plan import RELATIONS, Direction

VIEWS = {"Match": "boxes", "Text": "phrases"}
PRICE = 'let l := first Text("Price") let p := next Text(*) right_of l return {price: number(p)}'
PLAIN_CLIENT = """
import duckdb, json, sys
database = duckdb.connect(sys.argv[1], read_only=True)
print(json.dumps([database.execute(sql).fetchall() for sql in json.load(sys.stdin)]))
assert "raq2sql" not in sys.modules
"""


def scattered(seed):
    """Boxes whose edges often meet or nearly meet, a table, a pane that scrolls and an overlay."""
    chance = Random(seed)

    def box(number):
        x, y, width, height = (chance.randint(1, 4) * 30 + chance.choice([0, 0, 0, 1, 2]) for _ in range(4))
        place = f"position:absolute;left:{x}px;top:{y}px;width:{width}px;height:{height}px"
        return f"<div id=b{number} style='{place}'>w{number}</div>"

    return (
        f"<div style='height:300px'></div>{''.join(map(box, range(22)))}"
        "<table id=t><tr><th id=t1>A<th id=t2>B<tr><td id=t3>1.234<td id=t4 lang=de>1.234</table>"
        "<p id=f>(1,200)<div id=p style='height:30px;overflow:auto'><p id=p1>in<p id=p2>far<p id=p3>1-2</div>"
        "<div id=o style='position:fixed;top:40px;left:0;width:99%;height:90px;background:#fff'>Cookies</div>"
    )


@pytest.fixture(scope="module")
def store(store_of):
    prices = {"cheap": "<p>Price: -3<p>=cmd()<p title='&#27;[2Jred'>.", "dear": "<p><b>Price</b> $1,200.50"}
    return store_of({"one": scattered(1), "two": scattered(2), **prices})


def in_a_plain_client(store, statements):
    command = [sys.executable, "-I", "-c", PLAIN_CLIENT, store.path]
    done = subprocess.run(command, input=json.dumps(statements), capture_output=True, text=True, check=True)
    return [sorted(map(tuple, rows)) for rows in json.loads(done.stdout)]


def relations():
    for relation in RELATIONS:
        for axis in "xy":
            yield "Match", "Match", f"{axis}_{relation}(b, a)", f"RA(a, b, [{axis}:{relation}])"
            yield (
                "Match",
                "Match",
                f"{axis}_{relation}(b, a, 2)",
                f"RA(a, b, [{axis}:{relation}], tolerance=2)",
            )


def directions():
    for direction in get_args(Direction):
        for kinds in ((first, second) for first in VIEWS for second in VIEWS):
            yield *kinds, f"{direction}(b, a)", f"b {direction} a"
        yield "Match", "Text", f"{direction}(b, a, 20)", f"b {direction} a within 20"


@pytest.mark.parametrize("cases", [relations, directions])
def test_every_macro_agrees_with_the_compiled_query(cases, store):
    by_macro = in_a_plain_client(
        store,
        [
            f"SELECT a.page, a.id, b.id FROM {VIEWS[a]} a JOIN {VIEWS[b]} b ON {macro}"
            " WHERE a.id IS NOT NULL AND b.id IS NOT NULL"
            for a, b, macro, _ in cases()
        ],
    )
    empty = []
    for (a, b, macro, condition), expected in zip(cases(), by_macro, strict=True):
        query = f'for a in {a}(id ~ "."), b in {b}(id ~ ".") where {condition} return {{a: a.id, b: b.id}}'
        assert sorted((row["_page"], row["a"], row["b"]) for row in store.run(query)) == expected, macro
        empty += [] if expected else [(a, b, macro)]
    assert empty in ([], [("Text", "Text", "inside(b, a)")])


def test_to_number_agrees_with_number(store):
    compiled = store.run("for t in Text(*) where number(t) is not null return {t: t, n: number(t)}")
    macro = "SELECT text, to_number(text, lang) AS n FROM phrases WHERE n IS NOT NULL"
    read, defaults = in_a_plain_client(store, [macro, "SELECT to_number('1,234'), to_number('1,234', 'de')"])
    assert read == sorted((row["t"], row["n"]) for row in compiled)
    assert {number for _, number in read} >= {1.234, 1234, -1200}
    assert defaults == [(1234, 1.234)]


@pytest.mark.parametrize(
    ("query", "most"),
    [
        ('return {price: number(field("Net price" or "Price")), weight: field("Weight")}', 1200),
        ('for r in Record("Carrier", "Cost") return {carrier: r["Carrier"], cost: number(r["Cost"])}', 1500),
        (
            'for carrier_head in Text("Carrier"), cost_head in Text("Cost"), carrier in Text(*)'
            " where carrier in_column carrier_head"
            " let cost := nearest Text(*) right_of carrier and below cost_head"
            " return {carrier: carrier, cost: number(cost)}",
            4000,
        ),
    ],
)
def test_compiled_sql_is_short(query, most):
    assert len(compile(query)) <= most


def test_both_forms_of_compiled_sql_run_in_a_plain_client(store):
    query = 'for t in Text("A") let v := nearest Text(*) below t return {v: v, price: field("Price")}'
    forms = [f"SELECT v, _page FROM ({compile(query, expanded=each)})" for each in (False, True)]
    expected = [(row["v"], row["_page"]) for row in store.run(query)]
    assert in_a_plain_client(store, forms) == [expected] * 2 != [[]] * 2


def test_an_exported_folder_has_the_macros_too(store, raq2sql, tmp_path):
    store.export(tmp_path / "folder")
    sql = "SELECT count(*) AS n FROM phrases a, phrases b WHERE below(b, a)"
    assert raq2sql("sql", sql, "--db", "folder", "--format", "jsonl").rows == list(store.sql(sql))


def test_with_offers_rows_to_join_and_aggregate(store, raq2sql, tmp_path):
    (tmp_path / "price.raq").write_text(PRICE.replace('"Price"', "$label"))
    (tmp_path / "sum.sql").write_text(
        "-- all of them\r\nSELECT sum(price) AS total, count(*) AS pages\r\n"
        "FROM prices JOIN snapshots ON _snapshot = snapshot_id;\r\n",
        encoding="utf-8-sig",
    )
    given = ["--with", "prices=price.raq", "--param", "label=Price", "--format", "jsonl"]
    assert raq2sql("sql", "sum.sql", "--db", store.path, *given).rows == [{"total": 1197.5, "pages": 4}]
    with pytest.raises(InputError, match="store's own"):
        store.sql("FROM phrases", with_={"phrases": PRICE})


@pytest.mark.parametrize(
    "sql", ["DELETE FROM snapshots", "COPY phrases TO 'out.csv'", "SELECT 1; DROP VIEW boxes"]
)
def test_sql_changes_nothing(sql, store, raq2sql, tmp_path):
    before = store.path.read_bytes()
    ran = raq2sql("sql", sql, "--db", store.path)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert (store.path.read_bytes(), list(tmp_path.iterdir())) == (before, [])


def test_page_text_stays_text_in_a_spreadsheet_and_a_terminal(store, raq2sql):
    sql = (
        "SELECT coalesce(attrs['title'], text) AS text, to_number(value) AS n FROM phrases"
        " WHERE page LIKE '%cheap.html' ORDER BY phrase_id"
    )
    written = raq2sql("sql", sql, "--db", store.path, "--format", "csv").stdout
    assert list(csv.reader(io.StringIO(written)))[1:3] == [["Price: -3", "-3"], ["'=cmd()", ""]]
    shown = raq2sql("sql", sql, "--db", store.path).stdout
    assert r"\u001b[2Jred" in shown
    assert "\x1b" not in shown + written
