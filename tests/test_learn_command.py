import json

import pytest
from conftest import fields, write_pages
from playwright.sync_api import sync_playwright

from raq2sql import InputError, Store, extract, learn
from raq2sql.capture import launch_options
from raq2sql.cli import cli

PAGES = {
    name: f"<h1>{name}</h1><table><tr><td>Price:<td>{price}<tr><td>Note:<td>{note}</table>"
    for name, price, note in (
        ("Kettle", "$12.50", "a=b"),
        ("Toaster", "$30.00", "Café"),
        ("Whisk", "", "New"),
    )
}
PAGES["staff"] = "<table><tr><th>Name<th>Age<tr><td>Ada<td>36<tr><td>Bo<td><tr><td>Cy<td>29</table>"


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


def test_only_the_query_goes_to_standard_output(raq2sql, tmp_path, store):
    write_pages(tmp_path, PAGES)
    done = raq2sql(
        "learn",
        "Kettle.html",
        "--like",
        "Toaster.html",
        "Whisk.html",
        "price:=12.5",
        "note=a=b",
        "name=Ketle",
    )
    assert done.returncode == 3
    assert 'name: "Ketle" is not on the page; the closest are "Kettle"' in done.stderr
    assert fields(store.run(done.stdout, page="*/Toaster.html")) == [{"price": 30, "note": "Café"}]


def test_a_field_given_twice_makes_a_list(raq2sql, store):
    done = raq2sql("learn", "*/staff.html", "name=Ada", "age:=36", "name=Bo", "age:=null", "--db", store.path)
    assert done.returncode == 0
    count, _, _, first, *_ = done.stderr.splitlines()
    assert (count, first.split()) == ("The query gives 3 rows; 1 with no age.", ["Ada", "36"])
    assert fields(store.run(done.stdout))[-1] == {"name": "Cy", "age": 29}


@pytest.mark.parametrize(("encoding", "end"), [("utf-8-sig", "\n"), ("utf-16", " \r\n\r\n")])
def test_examples_as_run_writes_them(tmp_path, store, encoding, end):
    query = 'let label := first Text("Note") let note := next Text(*) right_of label return note'
    store.run(query).write(tmp_path / "rows.jsonl")
    text = (tmp_path / "rows.jsonl").read_text(encoding="utf-8")
    (tmp_path / "rows.jsonl").write_bytes(text.replace("\n", end).encode(encoding))
    assert list(store.run(learn(examples=tmp_path / "rows.jsonl", db=store))) == list(store.run(query))


def test_pages_are_found_beside_their_examples(raq2sql, tmp_path, store):
    write_pages(tmp_path / "shop", PAGES)
    rows = [{"_page": "Kettle.html", "price": "$12.50"}, {"_page": "Whisk.html", "price": None}]
    (tmp_path / "shop/rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = raq2sql("learn", "--examples", "shop/rows.jsonl")
    assert done.returncode == 0
    assert fields(store.run(done.stdout, page="*/Toaster.html")) == [{"price": "$30.00"}]


def test_old_snapshots_are_examples_of_their_own(tmp_path):
    store = Store(tmp_path / "history.db")
    for name in ("Kettle", "Toaster"):
        store.capture(write_pages(tmp_path, {"page": PAGES[name]}) / "page.html")
    rows = list(store.run('let name := first Text(tag="h1") return name', all=True))
    assert list(store.run(learn(examples=rows, db=store), all=True)) == rows


def test_a_live_page():
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        page = browser.new_page()
        page.set_content(PAGES["Kettle"])
        query = learn(page, {"price": 12.5})
        page.set_content(PAGES["Toaster"])
        assert fields(extract(query, page)) == [{"price": 30}]


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["a.html"], "no values"),
        (["price=3"], "name the page before its values"),
        (["a.html", "price="], "single quotes"),
        (["a.html", "price:=$3"], "takes a number"),
        (["a.html", "_page=b"], "can't start with _"),
        (["a.html", "a=1", "a=2", "b=3"], "2 of a, 1 of b"),
        (["a.html", "a=1"], "no such file"),
        (["--examples", "bad.jsonl"], "not JSON at line 2"),
        (["--examples", "pageless.jsonl"], "line 1 names no page"),
    ],
)
def test_bad_input(monkeypatch, tmp_path, arguments, reason):
    (tmp_path / "bad.jsonl").write_text('{"_page": "a.html", "a": 1}\n{"a": \n')
    (tmp_path / "pageless.jsonl").write_text('{"a": 1}')
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=reason):
        cli(["learn", *arguments], standalone_mode=False)
