"""diff as a user runs it: on files, on a site that changes, and its report in a browser."""

import csv
import io
import json
from pathlib import Path

import pyarrow.parquet
import pytest
from conftest import write_pages
from web_server import reply, serve

from raq2sql import Store, diff

EXAMPLES = Path(__file__).parents[1] / "examples"
DELIVERY, PRODUCT = EXAMPLES / "delivery.raq", EXAMPLES / "product.raq"
HOSTILE = "=1+1 </td><img src=x onerror=alert(1)>"
OLD = (EXAMPLES / "kettle.html").read_text("utf-8")
NEW = (
    OLD.replace("$3.90", "$4.10")
    .replace("Courier", HOSTILE.replace("<", "&lt;"))
    .replace("<h2>", "<div style='height:1500px'></div><h2>")
)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = write_pages(tmp_path_factory.mktemp("versions"), {"old": OLD, "new": NEW})
    return folder / "old.html", folder / "new.html"


@pytest.fixture(scope="module")
def changed(pages):
    return diff(DELIVERY, *pages, key="carrier")


def test_two_pages_on_the_command_line(raq2sql, pages):
    ran = raq2sql("diff", DELIVERY, *pages, "--key", "carrier")
    assert ran.returncode == 1
    assert ran.stdout.splitlines() == [
        f"changed: {pages[1]} (against {pages[0]})",
        '  ~ carrier="Post": cost 3.9 -> 4.1',
        f'  + carrier="{HOSTILE}", cost=8',
        '  - carrier="Courier", cost=8',
        "",
        "1 changed",
    ]


def test_a_page_is_the_same_as_itself(pages):
    assert [outcome.status for outcome in diff(PRODUCT, pages[0], pages[0])] == ["unchanged"]


def test_json_keeps_types_and_nulls(changed, tmp_path):
    changed.write(tmp_path / "diff.json")
    [outcome] = json.loads((tmp_path / "diff.json").read_bytes())
    assert (outcome["status"], outcome["continuing"], outcome["causes"]) == ("changed", False, [])
    assert outcome["added"] == [{"carrier": HOSTILE, "cost": 8}]
    assert outcome["removed"] == [{"carrier": "Courier", "cost": 8}]
    old, new = ({"carrier": "Post", "cost": cost} for cost in (3.9, 4.1))
    assert outcome["changed"] == [{"key": {"carrier": "Post"}, "fields": ["cost"], "old": old, "new": new}]
    assert (Path(outcome["_old"]["_page"]).name, Path(outcome["_page"]).name) == ("old.html", "new.html")


def test_flat_formats_have_a_row_for_each_field(changed, tmp_path):
    changed.write(tmp_path / "diff.csv")
    changed.write(tmp_path / "diff.parquet")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "diff.csv").read_text("utf-8-sig"))))
    assert [*rows[0].values()][:6] == ["changed", "changed", 'carrier="Post"', "cost", "3.9", "4.1"]
    assert rows[1]["new"].startswith("'=1+1")
    assert pyarrow.parquet.read_table(tmp_path / "diff.parquet").to_pylist() == list(changed.rows)
    assert len(rows) == len(changed.rows) == 5


def test_a_nightly_job_on_a_site(raq2sql, tmp_path):
    store = Store(tmp_path / "shop.db", warn=False)
    with serve({f"/{name}": OLD for name in "abcd"} | {"/login": "<h1>Sign in</h1>"}) as site:
        urls = [f"{site.url}/{name}" for name in "abcd"]

        def night():
            store.capture(urls, retries=0)
            ran = raq2sql("diff", PRODUCT, "--db", "shop.db", "--format", "jsonl")
            return ran.returncode, [
                [cause["kind"] for cause in row["causes"]] or row["status"] for row in ran.rows
            ]

        assert night() == (0, ["first"] * 4)
        site.routes["/a"] = reply("Net price: $0", 503)
        site.routes["/b"] = reply("", 302, Location="/login")
        site.routes["/c"] = OLD.replace("Net price", "Charge")
        broken = [["capture"], ["redirect"], ["anchor"]]
        assert night() == (3, [*broken, "unchanged"])
        site.routes["/d"] = OLD.replace("12.50", "13")
        assert night() == (1, [*broken, "changed"])
    told = raq2sql("diff", PRODUCT, "--db", "shop.db")
    assert '"Net price" became "Charge"' in told.stdout
    assert told.stdout.endswith("1 changed, 3 continuing breaks\n")
    assert "--optional price_label" in told.stderr


def test_a_placeholder_for_data_that_failed_is_a_break_and_no_report_holds_the_key(tmp_path):
    page = """<p>Price: <span id=price>$0.00</span></p><script src=/tracker.js></script><script>
        fetch("/price").then(async (got) => got.ok && (price.textContent = await got.text()))</script>"""
    query, store = 'return {price: field("Price")}', Store(tmp_path / "shop.db", warn=False)
    with serve({"/kettle": page, "/tracker.js": reply("", 500)}) as site:
        for price in ("$12.50", reply("", 500), "$13.00"):
            site.routes["/price"] = price
            store.capture(f"{site.url}/kettle?api_key=hunter2", retries=0)
    found = store.diff(query, all=True)
    _, broken, recovered = found
    assert [(cause.kind, cause.anchor) for cause in broken.causes] == [("request", f"{site.url}/price")]
    assert recovered.changes == [({"price": "$12.50"}, {"price": "$13.00"})]
    found.write(tmp_path / "diff.html")
    found.write(tmp_path / "diff.json")
    store.show(query, tmp_path / "look.html")
    for name in ("diff.html", "diff.json", "look.html"):
        assert "api_key=masked" in (text := (tmp_path / name).read_text("utf-8")) and "hunter2" not in text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "give two pages"),
        (["a.html", "b.html"], "no such file: a.html"),
        ([".", "."], "holds 2 pages"),
        (["x.html", "y.html", "--against", PRODUCT], "needs --db"),
        (["x.html", "y.html", "--all"], "needs --db"),
        (["x.html", "y.html", "-o", "missing/diff.html"], "no folder"),
        (["--db", "none.db"], "no store"),
    ],
)
def test_bad_usage_is_explained(arguments, reason, raq2sql, tmp_path):
    write_pages(tmp_path, {"x": "x", "y": "y"})
    ran = raq2sql("diff", PRODUCT, *arguments)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert reason in ran.stderr
