"""Dates, lists and metadata as values, and examples that are boxes or are marked as wrong."""

from contextlib import contextmanager
from datetime import date

import pytest
from conftest import fields

from raq2sql import InputError, learn
from raq2sql.engine.native import load_page
from raq2sql.engine.survey import snapshots_in
from raq2sql.jobs.learn import Example, Pointer, learn_on
from raq2sql.language.sources import Source
from raq2sql.model.scope import Scope


def recipe(name, day, tags, items, sku):
    links = ", ".join(f"<a href=https://example.com/tag/{each}>{each}</a>" for each in tags)
    return f"""<html lang=en-GB><meta name=sku content={sku}><h1>{name}</h1>
    <p>Posted on {day} by the cook<p><b>Tags:</b> {links}
    <h2>Ingredients</h2><ul>{"".join(f"<li>{each}" for each in items)}</ul>
    <h2>Method</h2><p>Put it all in a large pot, and leave it on a low heat for an hour or so."""


def bill(rows):
    cells = "".join(f"<tr><td>{name}<td>{net}<td>{gross}" for name, net, gross in rows)
    return f"<table><tr><th>Item<th>Net<th>Gross{cells}</table>"


def shop(groups):
    card = "<div style=margin:12px><h3>{}</h3><div>{}</div></div>"
    return "".join(f"<h2>{name}</h2>" + "".join(card.format(*each) for each in own) for name, own in groups)


PAGES = {
    "soup": recipe("Soup", "3 March 2026", ["warm", "quick"], ["2 leeks", "1 potato", "Salt"], "S-1"),
    "stew": recipe("Stew", "14 July 2025", ["slow"], ["1 kg beef", "3 carrots", "Thyme", "Wine"], "S-2"),
    "bill": bill([("Tea", "$3", "$3"), ("Jam", "$4", "$4"), ("Gin", "$20", "$24"), ("Total", "$27", "$31")]),
    "parcel": "<table><tr><td>Width:<td>10 cm<tr><td>Height:<td>10 cm</table>",
    "shop": shop([("Tea", [("Assam", "$3"), ("Sencha", "$5")]), ("Jam", [("Plum", "$2"), ("Fig", "$6")])]),
    "prose": "<p>Read <a href=https://example.com/a.pdf>the rules</a> first.<div>We also have a long note on "
    "<i>fees</i>, <a href=https://example.com/b.pdf>here</a>, <a href=https://example.com/>a home</a> and "
    "<a href=https://example.com/c.pdf>a form</a>.</div>",
}


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


def run(store, query, name):
    return fields(store.run(query, page=f"*/{name}.html"))


@contextmanager
def opened(store, name):
    """The database, the page's snapshot, and a way to point at the last phrase with a text."""
    with store.target().open() as database:
        [(layout_id, _, snapshot_id, _)] = snapshots_in(database, Scope.of(page=f"*/{name}.html"))
        ids = {box.text: box.phrase_id for box in load_page(database, layout_id).readings}
        yield database, snapshot_id, lambda text, read="text": Pointer(Source.TEXT, ids[text], read)


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("2026-03-03", date(2025, 7, 14)),
        (date(2026, 3, 3), date(2025, 7, 14)),
        ("3 March 2026", "14 July 2025"),
        (["warm", "quick"], ["slow"]),
        (["2 leeks", "1 potato", "Salt"], ["1 kg beef", "3 carrots", "Thyme", "Wine"]),
        ("S-1", "S-2"),
    ],
)
def test_kinds_of_value(store, given, wanted):
    query = learn("*/soup.html", {"value": given}, db=store)
    assert run(store, query, "stew") == [{"value": wanted}], query
    assert "March" not in query


def test_a_list_goes_by_its_section(store):
    query = learn("*/soup.html", [{"item": "2 leeks"}, {"item": "1 potato"}], db=store)
    assert 'Section("Ingredients")' in query
    assert [row["item"] for row in run(store, query, "stew")] == ["1 kg beef", "3 carrots", "Thyme", "Wine"]


def test_a_row_takes_the_heading_of_its_group(store):
    query = learn(
        "*/shop.html", [{"kind": "Tea", "name": "Sencha"}, {"kind": "Jam", "name": "Plum"}], db=store
    )
    assert [row["kind"] for row in query.rows] == ["Tea", "Tea", "Jam", "Jam"], query


def test_rows_that_are_in_no_list(store):
    rows = [{"url": f"https://example.com/{each}.pdf"} for each in "abc"]
    assert learn("*/prose.html", rows[:2], db=store).rows == rows


def test_a_box_says_which_of_equal_texts_is_meant(store):
    with opened(store, "parcel") as (database, snapshot, pointer):
        learned = learn_on(database, [Example(snapshot, {"size": pointer("10 cm", "number")})])
        with pytest.raises(InputError, match="has no Text 999"):
            learn_on(database, [Example(snapshot, {"size": Pointer(Source.TEXT, 999)})])
    assert (learned.query, learned.notices) == ('return {size: number(field("Height"))}\n', [])


def test_one_row_can_teach_a_list(store):
    with opened(store, "shop") as (database, snapshot, pointer):
        learned = learn_on(database, [Example(snapshot, {"price": pointer("$5")})], is_list=True)
    assert [row["price"] for row in learned.rows[snapshot]] == ["$3", "$5", "$2", "$6"]
    assert learned.runners_up
    for plan in learned.runners_up:
        assert plan.text != learned.plan.text and {"price": "$5"} in run(store, plan.text, "shop")


def test_a_wrong_value_changes_the_rule_and_a_wrong_row_is_left_out(store):
    with opened(store, "bill") as (database, snapshot, _):
        right = [
            Example(snapshot, {"item": "Tea", "cost": "$3"}),
            Example(snapshot, {"item": "Jam", "cost": "$4"}),
        ]
        total = Example(snapshot, {"item": "Total", "cost": "$31"}, wrong=True)
        for wrong, costs in (("$20", ["$3", "$4", "$24"]), ("$24", ["$3", "$4", "$20"])):
            learned = learn_on(database, [*right, Example(snapshot, {"cost": wrong}, wrong=True), total])
            assert [row["cost"] for row in learned.rows[snapshot]] == costs, learned.query
            assert not any(notice.failed for notice in learned.notices)
