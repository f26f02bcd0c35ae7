"""The rows that survive each step, and the reasons given when there are none."""

import csv
import json
from pathlib import Path

import generate
import pytest
from conftest import fields, write_pages
from pyarrow import parquet

import raq2sql as library
from raq2sql import Store
from raq2sql.jobs.show.locating import located_rows
from raq2sql.language.queries import load_plan

EXAMPLES = Path(__file__).parent.parent / "examples"
DELIVERY = (EXAMPLES / "delivery.raq").read_text()
FORM = """
<table cellpadding=6>
<tr><td>Colour:<td width=80><td>in stock
<tr><td>Size:<td>Brand:<td>Acme
<tr><td>Note:<td>first<tr><td>Note:<td>second
</table>
<p>Shipping weight (kg)<p>配送重量です<p>Origin: Norway<p title="\x1b[31m">alert
<div><p>two</p><p>lines</p></div>
<div style="position:absolute;top:600px;left:10px;width:50px;height:20px">left</div>
<div style="position:absolute;top:601px;left:60px;width:50px;height:20px">right</div>
"""
SHOP = """<h1>Kettle</h1><p>Net price: $12.50<p>Size: S<p>Weight: 3 kg<p>Size: L
<h2>You need</h2><ul><li>Water<li><a href=/t>Tea</a><li>A cup</ul>
<p>Boil it first, and then pour it out slowly.
<h2>Delivery</h2><table border=1><tr><th>Carrier<th>Cost
<tr><td>Post<td>$3.90<tr><td>Drone<td><tr><td>Van<td>$8</table>"""


@pytest.fixture(scope="module")
def store(store_of):
    return store_of({"kettle": (EXAMPLES / "kettle.html").read_text(), "form": FORM})


@pytest.fixture(scope="module")
def shop(store_of):
    return store_of({"shop": SHOP})


def counts(explanation):
    return [(line.wording.strip(), line.found, line.rows) for line in explanation.lines]


def test_each_step_and_test_has_its_count(store):
    explanation = store.explain(DELIVERY, page="*kettle*")
    assert counts(explanation) == [
        ('for carrier_head in Text("Carrier")', 1, 1),
        ("for carrier in Text(*)", 21, 21),
        ("where carrier in_column carrier_head", None, 3),
        ('for cost_head in Text("Cost")', 1, 3),
        ("let cost := nearest Text(*) right_of carrier and below cost_head", 3, 3),
        ("return", None, 3),
        ("carrier", 3, None),
        ("cost", 2, None),
    ]
    assert (explanation.rows, explanation.gaps) == (3, [])
    assert explanation.text(100) in (EXAMPLES.parent / "docs/inspecting.md").read_text()
    assert max(map(len, explanation.text(50).split("\n"))) <= 50


def test_pages_that_lack_a_value_are_counted_and_one_is_examined(store):
    query = 'let a := first Text("Weight") let b := next Text(*) right_of a let c := first Text(*) return b'
    explanation = store.explain(query)
    assert [line.snapshots for line in explanation.lines[:2]] == [1, 1]
    assert explanation.lines[2].wording == "let c := first Text(*) (never used)"
    [gap] = explanation.gaps
    assert (Path(gap.page).name, gap.snapshots) == ("form.html", 1)
    assert "Shipping weight (kg)" in gap.reason.hints[0].message


def test_a_cross_product_is_counted_without_being_made(store_of):
    rows = "".join(f"<tr><td>item {number}<td>{number}" for number in range(1000))
    query = """for a in Text(*), b in Text(*), c in Text(*), d in Text(*)
        where b.bold = a.bold and b right_of a and c left_of b and d right_of c return a, b, c, d"""
    lines = counts(store_of({"long": f"<table>{rows}</table>"}).explain(query))
    assert lines[1:4] == [
        ("for b in Text(*)", 2000, 4_000_000),
        ("where b right_of a", None, 1000),
        ("where b.bold = a.bold", None, 1000),
    ]
    assert lines[-1] == ("d", 1000, None)


def beside(label, source="next Text(*) right_of a"):
    return f'let a := first Text("{label}") let b := {source} return b'


def pair(test):
    return f'for a in Match(text="left"), b in Match(text="right") where {test} return b'


@pytest.mark.parametrize(
    ("page", "query", "said"),
    [
        ("kettle", beside("Net prize"), '("Net prize")` found nothing; the closest text is "Net price"'),
        ("kettle", 'for a in Text("zebra") return a', "matched nothing; no text on the page is close"),
        ("form", beside("weight (kg)"), r'"Shipping weight (kg)": write all of that, or text ~'),
        ("form", beside("weight (kg)"), r'"(?i)weight \(kg\)"'),
        ("form", beside("重量"), 'only part of "配送重量です"'),
        ("form", 'for a in Text("two lines") return a', "write Match for Text"),
        ("form", 'for a in Match(text="Origin") return a', "write Text for Match"),
        ("form", 'for a in Text("Norway") return a', 'only as the later part of a divided line'),
        ("kettle", 'for a in Text(text ~ "weight") return a', '(?i) to find "Weight"'),
        ("kettle", 'for a in Text("Stock", font_size > 20) return a', "but its font_size is 16"),
        ("form", beside("Colour"), 'right_of "Colour:" is empty; `nearest` would go on to "in stock"'),
        ("form", beside("Size"), '"Brand:", which looks like another label'),
        ("kettle", beside("Weight", 'next Text(text ~ "lb") right_of a'), '"Weight", but fails'),
        ("kettle", beside("Weight", "next Text(*) right_of a within 5"), '"3 kg" is there, but too far'),
        ("kettle", beside("Weight", "next Text(*) left_of a"), 'but "3 kg" is right_of it'),
        ("form", beside("Note", 'next Text("second") right_of a'), "a is only one of 2 boxes"),
        ("form", pair("RA(a, b, [x:meets_inverse, y:equal])"), "it would hold with tolerance=1"),
        ("form", pair("RA(b, a, [x:meets_inverse])"), "it would hold as RA(a, b, …)"),
        ("form", pair("b below a"), "with right_of in place of below"),
        ("form", pair("b.width > 70"), "b.width is 50"),
        ("form", 'for a in Text("left"), b in Text(*) return {n: number(a), h: b.id}', "has no id"),
        ("kettle", 'for a in Text("Free") return {n: number(a)}', 'no single number in "Free"'),
        ("kettle", 'for a in Text("Free") return a.href', "its box has no href"),
    ],
)  # fmt: skip
def test_run_says_why_it_found_nothing(store, page, query, said):
    result = store.run(query, page=f"*{page}*")
    list(result)
    assert said in result.notices[-1].message


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ('return {a: field("Net prize")}', 'the closest label is "Net price"'),
        ('return {a: field("Zebra")}', 'own labels are "Net price", "Weight", "Post"'),
        ('return {a: field("Size")}', 'two different values claim that label: "S" and "L"'),
        ('return {a: field("Cost")}', """a label of a list's records: write for r in Record("Cost")"""),
        ('return {a: field("Kettle")}', 'is a heading: write first Section("Kettle")'),
        ('for r in Record("Carrier") return {a: r["Weight"]}', 'write field("Weight")'),
        ('for r in Record("Carrier") return {a: r[7]}', "its list has 2 columns"),
        ('for r in Record("Carier", "Cost") return r', 'the closest label is "Carrier"'),
        ('let s := first Section("You ned") return s', 'the closest heading is "You need"'),
        ('let v := first Field("Cost", row="Drones!") return v', 'the closest label is "Drone"'),
        ('return {a: field("Zebra")} otherwise return {a: field("Wight")}', 'the closest label is "Weight"'),
    ],
)
def test_run_says_what_the_page_has_in_place_of_a_label(shop, query, said):
    result = shop.run(query)
    list(result)
    assert said in result.notices[-1].message


@pytest.mark.parametrize(
    ("page", "query", "old", "new"),
    [
        ("kettle", "# Mine\n" + beside("Net prize"), "prize", "price"),
        ("kettle", beside("Weight", "next Text(*) left_of a"), "left_of", "right_of"),
        ("kettle", 'for a in Text(text ~ "weight") return a', '"weight', '"(?i)weight'),
        ("form", beside("Colour"), "next", "nearest"),
        ("form", pair("b below a"), "below", "right_of"),
        ("shop", 'return {a: number(field("Net prize" or "Fee"))}', "prize", "price"),
        ("shop", 'for r in Record("Carrier") return {a: r["Coast"]}', "Coast", "Cost"),
        ("shop", 'let s := first Section("You ned") return s', "ned", "need"),
    ],
)
def test_a_hint_carries_the_edit_that_mends_the_query(store, shop, page, query, old, new):
    pages = shop if page == "shop" else store
    edited = pages.explain(query, page=f"*{page}*").gaps[0].reason.hints[0].edit.apply(query)
    assert edited == query.replace(old, new)
    assert pages.explain(edited, page=f"*{page}*").gaps == []


def test_no_edit_fixes_the_value_of_a_parameter(shop):
    [gap] = shop.explain("return {a: field($label)}", params={"label": "Net prize"}).gaps
    assert [(hint.message, hint.edit) for hint in gap.reason.hints] == [
        ('the closest label is "Net price"', None)
    ]


def test_each_alternative_is_counted_on_the_pages_that_reach_it(store):
    explanation = store.explain(
        'return {a: field("Origin")} otherwise let v := first Text("Stock") return {a: v}'
    )
    assert counts(explanation) == [
        ('field("Origin")', 1, 2),
        ("return", None, 2),
        ("a", 1, None),
        ("otherwise", None, None),
        ('let v := first Text("Stock")', 1, 1),
        ("return", None, 1),
        ("a", 1, None),
    ]
    assert (explanation.rows, explanation.gaps) == (2, [])


@pytest.mark.parametrize("read", [list, lambda result: result.to_arrow()])
@pytest.mark.parametrize(
    "query",
    [
        'return {a: field("Weight"), b: field("Size")}',
        'return {a: coalesce(field("Size"), field("Weight"))}',
        'return {a: field("Size")} otherwise return {a: field("Weight")}',
    ],
)
def test_a_value_in_doubt_gives_a_notice_with_both_claims(shop, query, read):
    read(result := shop.run(query))
    assert [each.message for each in result.notices] == [
        'field("Size") is null, as two values claim its label: "S" and "L"'
    ]


def test_a_run_without_a_null_does_not_look_for_doubts(shop, monkeypatch):
    monkeypatch.delattr("raq2sql.engine.survey.Survey.doubts")
    assert [row["a"] for row in shop.run('return {a: field("Weight")}')] == ["3 kg"]


def test_lists_keep_their_types_in_every_format(shop, tmp_path):
    query = """let costs := all Field("Cost") let none := all Text("Zebra")
        return {costs: costs, amounts: number(costs), bold: costs.bold, none: none}"""
    row = {"costs": ["$3.90", "$8"], "amounts": [3.9, 8], "bold": [False, False], "none": []}
    for engine in ("duckdb", "native"):
        result = shop.run(query, engine=engine)
        assert fields(result.to_arrow().to_pylist()) == fields(result) == [row]
        assert list(result.to_pandas()["amounts"][0]) == row["amounts"]
        for suffix in ("parquet", "json", "csv", "txt"):
            result.write(tmp_path / f"rows.{suffix}")
        assert fields(parquet.read_table(tmp_path / "rows.parquet").to_pylist()) == [row]
        assert fields(json.loads((tmp_path / "rows.json").read_text())) == [row]
        [cells] = fields(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
        assert {name: json.loads(cell) for name, cell in cells.items()} == row
        assert '["$3.90","$8"]  [3.9,8' in (tmp_path / "rows.txt").read_text()


def test_a_test_is_blamed_together_with_the_let_that_it_rests_on(store):
    query = """let other := first Text("absent") let a := first Text("Stok") let b := next Text(*) right_of a
        where other is null where b is not null return b"""
    result = store.run(query, page="*kettle*")
    assert len(result) == 0
    assert [notice.message for notice in result.notices[1:]] == [
        '`let a := first Text("Stok")` found nothing; the closest text is "Stock"',
        "`where b is not null` removed the last candidate",
    ]


def test_the_page_that_gets_furthest_is_the_one_examined(store):
    result = store.run(beside("Weight", "next Text(*) left_of a"))
    list(result)
    assert result.notices[-1].page.endswith("kettle.html")


def test_counts_and_places_agree_with_run_on_generated_queries(store_of):
    store = store_of({f"page{seed}": generate.page(seed) for seed in range(2)})
    ids = [row["snapshot_id"] for row in store.snapshots()]
    for seed in range(15):
        query, params = generate.query(seed), generate.PARAMETERS
        rows = [tuple(row.values())[:-3] for row in store.run(query, params=params)]
        explanation = store.explain(query, params=params)
        assert explanation.rows == len(rows), query
        *steps, returned = (line for line in explanation.lines if line.rows is not None)
        if steps and "otherwise" not in query:
            assert returned.rows == len(rows) <= steps[-1].rows, query
        with store.target().open() as database:
            located = located_rows(load_plan(query, params), database, ids)
        located.sort(key=lambda row: ids.index(row.snapshot_id))
        assert [row.values for row in located] == rows, query


def test_page_text_is_inert_in_the_terminal(store, raq2sql):
    ran = raq2sql(
        "explain", 'for a in Text("alert", @title = "x") return a', "--db", store.path, "--page", "*form*"
    )
    assert ran.returncode == 0
    assert r'its @title is "\u001b[31m"' in ran.stdout


def test_a_failed_page_is_reported(tmp_path, raq2sql):
    folder = write_pages(tmp_path / "pages", {"good": "<p>Stock: 7", "slow": "<p>Stock: 8"})
    store = Store(tmp_path / "pages.db", warn=False)
    store.capture(folder)
    store.capture(folder / "slow.html", wait_for="#never", timeout=1, retries=0)
    assert "slow.html: capture failed" in repr(store.explain(beside("Stock")))
    for command in (["explain"], ["compare"], ["show", "-o", "look.html"]):
        ran = raq2sql(*command, beside("Stock"), "--db", store.path)
        assert ran.returncode == 3
        assert "slow.html: capture failed" in ran.stderr


def test_every_job_gives_the_warnings_of_a_new_capture(tmp_path):
    page = write_pages(tmp_path, {"bare": "<link rel=stylesheet href=gone.css><p>Stock: 7"}) / "bare.html"
    warnings = library.extract(beside("Stock"), page).notices
    assert "stylesheet" in str(warnings)
    assert library.explain(beside("Stock"), page).notices == warnings
    assert library.diff(beside("Stock"), page, page).notices == warnings
    assert library.compare(beside("Stock"), page).notices == warnings
    assert library.show(beside("Stock"), page, tmp_path / "look.html") == warnings
