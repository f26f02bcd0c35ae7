"""meta() and embedded() give the page's own value, or null."""

import json
from datetime import date

import pytest
from conftest import fields

from raq2sql import QueryError


def block(*documents):
    texts = (each if isinstance(each, str) else json.dumps(each) for each in documents)
    return "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)


def product(name="Kettle", price="1299.500", **more):
    return {"@type": "Product", "name": name, "offers": {"@type": "Offer", "price": price}, **more}


def microdata(name, price):
    return (
        f"<div itemscope itemtype=http://schema.org/Product><p itemprop=name>{name}"
        f"<p itemprop=offers itemscope itemtype=http://schema.org/Offer><span itemprop=price>{price}</div>"
    )


MUG = product("Mug", "3")
OWN = {
    "plain": block(product()),
    "a-number": block('{"@type": "Product", "offers": [{"price": 1299.500}]}'),
    "reference": block(
        {"@graph": [{"@type": "Product", "offers": {"@id": "#o"}}]}, {"@id": "#o", "price": "1299.5"}
    ),
    "types": block([product() | {"@type": ["https://schema.org/Product", "schema:Car"]}]),
    "sloppy": block(
        '//<![CDATA[\n{"@type": "WebSite"};{"@type": "product", /* ours */ "name": "It\\\'s\na // kettle",'
        ' "offers": {"price": "1299.5",},}\n//]]>'
    ),
    "after-a-broken-block": block('{"@type": ', "[" * 5000, product(note="\0\ud800")),
    "like-offers": block(product(offers=[{"price": "1299.5"}, {"price": "1299.50"}])),
    "with-related": block(product(isRelatedTo=[MUG])),
    "with-a-list": block({"@type": "ItemList", "itemListElement": [{"item": MUG}]}, product()),
    "named-by-the-page": block(MUG, product()) + "<h1>Kettle</h1>",
    "main-entity": block(MUG, {"@type": "WebPage", "mainEntity": product()}),
    "two-blocks": block(product(), {"@type": "Product", "name": "Kettle", "sku": "1"}),
    "a-circle": block(product(**{"@id": "#p", "brand": {"makesOffer": {"itemOffered": {"@id": "#p"}}}})),
    "microdata": "<h1>Kettle</h1>" + microdata("Kettle", "1.299,50 €") + microdata("Mug", "3 €"),
    "both": block(product()) + microdata("Kettle", "$1,299.50"),
}
NOT_OWN = {
    "nothing": "",
    "two-offers": block(product(offers=[{"price": 1}, {"price": 2}])),
    "two-products": block(product(), MUG),
    "only-the-other-has-one": block({"@type": "Product", "name": "Kettle"}, MUG),
    "only-a-related-one": block({"@type": "Service", "isRelatedTo": MUG}),
    "own-has-none": block({"@type": "Product", "name": "Kettle"}, MUG) + "<h1>Kettle</h1>",
}
ARTICLE = (
    '<meta property="OG:Type" content=article><meta name=tag content=a><meta name=tag content=b>'
    + block({"@type": "Article", "datePublished": "2026-03-04T23:30-08:00", "author": {"name": "A &amp; B"}})
    + "<p><b>Filed:</b> 5.3.2026<ul><li>1. Mai 2026<li>bald<li>2. Mai 2026</ul>"
)
engines = pytest.mark.parametrize("engine", ["duckdb", "native"])


@pytest.fixture(scope="module")
def store(store_of):
    pages = {**OWN, **NOT_OWN, "article": ARTICLE}
    return store_of({name: f"<html lang=de>{html}<p>Shop" for name, html in pages.items()})


@engines
def test_the_pages_own_price(store, engine):
    rows = store.run('return {price: number(embedded("Product", "offers.price"))}', engine=engine)
    found = {row["_page"].rpartition("/")[2].removesuffix(".html"): row["price"] for row in rows}
    assert found == dict.fromkeys(OWN, 1299.5) | dict.fromkeys([*NOT_OWN, "article"])


@engines
def test_meta_and_dates(store, engine):
    query = """
        let items := all Text(tag="li")
        where meta("og:type") = "article"
        where date(field("Filed")) > date(embedded("Article", "datePublished"))
        where date(field("Filed")) <= $last and "2026-03-05" = date(field("Filed"))
        return {
            tag: meta("tag"), by: embedded("article", "AUTHOR"), days: date(items),
            day: date(embedded("Article", "datePublished")), never: coalesce(date(meta("x")), "9999-12-31")
        }"""
    rows = store.run(query, params={"last": "2026-12-31"}, engine=engine)
    days = [date(2026, 5, 1), None, date(2026, 5, 2)]
    expected = [{"tag": None, "by": "A & B", "days": days, "day": date(2026, 3, 4), "never": date.max}]
    assert fields(rows) == fields(rows.to_arrow().to_pylist()) == expected


@pytest.mark.parametrize(
    ("form", "shown"), [("json", '"2026-03-05"'), ("csv", "2026-03-05,"), ("table", "03-05")]
)
def test_a_date_is_written_as_iso_text(store, raq2sql, tmp_path, form, shown):
    (tmp_path / "q.raq").write_text('return {day: date(field("Filed"))}')
    assert (
        shown in raq2sql("run", "q.raq", "--db", store.path, "--page", "*article*", "--format", form).stdout
    )


def test_the_view_has_every_value(store):
    rows = store.sql("SELECT text FROM metadata WHERE type IS NULL AND path = 'tag' ORDER BY text")
    assert list(rows) == [{"text": "a"}, {"text": "b"}]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ('where date(field("A")) < "03/04/2026" return {a: 1}', "is not a date"),
        ('where date(field("A")) < 2026 return {a: 1}', "can't compare a date with a number"),
        ('for a in Text(@id = meta("x")) return a', "a filter sees only"),
        ('let a := all Text(*) return {a: coalesce(a, meta("x"))}', "maps over the list"),
    ],
)
def test_errors(store, query, reason):
    with pytest.raises(QueryError, match=reason):
        store.run(query)


def test_diff_compares_dates(raq2sql, tmp_path):
    for name, day in {"old": "March 4, 2026", "same": "2026-03-04", "new": "5 March 2026"}.items():
        (tmp_path / f"{name}.html").write_text(f"<p><b>Filed:</b> {day}")
    (tmp_path / "q.raq").write_text('return {day: date(field("Filed"))}')
    assert raq2sql("diff", "q.raq", "old.html", "same.html").returncode == 0
    changed = raq2sql("diff", "q.raq", "old.html", "new.html")
    assert changed.returncode == 1 and "2026-03-04" in changed.stdout and "2026-03-05" in changed.stdout
