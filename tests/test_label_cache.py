"""Queries that the cache answers give the reference executor's rows."""

import shutil
from random import Random

import duckdb
import generate
import pytest
from cases import PAGES
from conftest import fields, write_pages

from raq2sql import Store
from raq2sql import store as storage
from raq2sql.engine.survey import Survey
from raq2sql.language.queries import load_plan
from raq2sql.model.scope import Scope

PRICE = 'let l := first Text("Price") let v := next Text(*) right_of l return v'


def is_cached(store, query):
    with storage.reading(store.path) as database:
        return "label_values" in Survey(database, Scope()).compile(load_plan(query))


@pytest.fixture(scope="module")
def store(store_of):
    cases = dict(
        Random(0).sample(sorted((key, html) for key, html in PAGES.items() if "Net price" in html), 25)
    )
    return store_of(cases | {f"page{seed}": generate.page(seed) for seed in range(25)})


@pytest.mark.parametrize("label", [*generate.LABELS, "Net price", "Ann", "a"])
def test_the_cache_agrees_with_the_reference(store, label):
    query = rf"""
        let l := first Text("{label}")
        let a := next Text(*) right_of l
        let b := nearest Text(*) right_of l
        let c := next Text(text ~ "\d") right_of l
        where b is not null or l.bold
        return {{a: a, b: b, n: number(b), c: c}}"""
    rows = list(store.run(query))
    assert is_cached(store, query)
    assert rows
    assert rows == list(store.run(query, engine="native"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return v", "return v.href"),
        ("return v", 'where v.text = "7" return v'),
        ("return v", "let w := next Text(*) below v return w"),
        ("right_of l", "right_of l within 9"),
        ("right_of l", "right_of l or below l"),
        ('"Price"', '"Price", bold'),
        ('"Price"', '"Price" or "Age"'),
        ("first", "largest"),
        ("next Text(*)", "nearest Text(text ~ '7')"),
        ("next Text(*)", "next Text(bold)"),
    ],
)
def test_what_it_cannot_answer_runs_in_the_general_way(store, old, new):
    assert is_cached(store, PRICE)
    assert not is_cached(store, PRICE.replace(old, new))


def test_no_snapshot_gets_the_values_of_a_pruned_one(store_of, tmp_path):
    store = store_of({"old": "Price: 1"})
    store.prune(page="*")
    store.capture(write_pages(tmp_path, {"new": "Price: 2"}))
    assert is_cached(store, PRICE)
    assert fields(store.run(PRICE)) == [{"v": "2"}]


def test_layouts_that_it_does_not_cover_are_still_answered(store_of, tmp_path):
    one = store_of({"a": "Price: 1"})
    wide, busy = (Store(shutil.copy(one.path, tmp_path / name)) for name in ("wide.db", "busy.db"))
    wide.capture(write_pages(tmp_path / "wide", {"b": f"<table><tr><td>Price<td>2{'<td>x' * 300}</table>"}))
    with duckdb.connect(busy.path, read_only=True):
        busy.capture(write_pages(tmp_path / "busy", {"b": "Price: 2"}))
    for store in (wide, busy):
        assert not is_cached(store, PRICE)
        assert sorted(row["v"] for row in store.run(PRICE)) == ["1", "2"]
    one.export(tmp_path / "folder")
    assert fields(Store(tmp_path / "folder").run(PRICE)) == [{"v": "1"}]
