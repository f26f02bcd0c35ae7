"""The commands that need no query, and the SQL views of the same structure."""

import pytest
from conftest import fields

import raq2sql as library
from raq2sql import InputError

CARD = "<div style='border:1px solid;width:200px'>{}<h3><a href=https://shop.test/{}>{}</a></h3><p>{}</div>"
BADGE = "<small style='color:red'>New</small>"


def cards(*rows):
    items = "".join(CARD.format(badge, name.lower(), name, price) for badge, name, price in rows)
    return f"<h1>Shop</h1><div style='display:flex;gap:9px'>{items}</div>"


PAGES = {
    "report": """<h1>Report</h1><p><b>Filed by:</b> <a href=https://shop.test/acme>Acme</a><p><b>Pages:</b> 12
        <h2>Results</h2><table><tr><td><th colspan=4>Year<tr><td><th colspan=2>2026<th colspan=2>2025
        <tr><td>Sales<td>$<td align=right>3,700<td>$<td align=right>3,100
        <tr><td>Net loss<td>$<td align=right>(1,250)<td><td align=right>—</table>
        <h2>Offices</h2><p>We have three.<table border=1><tr><th>Town<th>_Hall<th>town
        <tr><td rowspan=2><a href=https://shop.test/leeds>Leeds</a><td>North<td>a<tr><td>South<td>b
        <tr><td>York<td>Mill<td>c</table>""",
    "shop1": cards(("", "Stool", "$10"), ("", "Shelf", "$20"), ("", "Desk", "$30")),
    "shop2": cards((BADGE, "Lamp", "$40"), ("", "Rug", "$50"), (BADGE, "Bed", "$60")),
    "flags": """<table><tr><th>Flag<th>Port<th>Notes<th>Berths
        <tr><td><img src=https://shop.test/a.png width=20 height=20><td>Hull<td><td>40
        <tr><td><img src=https://shop.test/b.png width=20 height=20><td>Oban<td><td>12</table>""",
    "prose": "<p>Nothing repeats here.",
}


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


def test_fields_gives_the_pages_own_values(store):
    assert fields(store.fields(page="*report*")) == [
        {"label": "Filed by", "value": "Acme", "url": "https://shop.test/acme"},
        {"label": "Pages", "value": "12", "url": None},
    ]


def test_a_statement_is_a_clean_data_frame(store):
    [table] = store.tables(page="*report*", match="net LOSS", numbers=True)
    assert (table.number, table.title) == (1, "Results")
    assert table.to_pandas().fillna(0).to_dict("list") == {
        "column_1": ["Sales", "Net loss"],
        "Year 2026": [3700, -1250],
        "Year 2025": [3100, 0],
    }


def test_a_table_keeps_spans_links_and_headings_that_clash(store):
    table = store.tables(page="*report*", links=True)[1]
    assert table.columns == ["Town", "Town_url", "Hall", "town_2"]
    assert [tuple(row.values()) for row in table] == [
        ("Leeds", "https://shop.test/leeds", "North", "a"),
        ("Leeds", "https://shop.test/leeds", "South", "b"),
        ("York", None, "Mill", "c"),
    ]


def test_a_column_without_text_comes_with_the_links(store):
    assert store.tables(page="*flags*")[0].columns == ["Port", "Berths"]
    assert store.tables(page="*flags*", links=True)[0][0] == {
        "Flag": "https://shop.test/a.png",
        "Port": "Hull",
        "Notes": None,
        "Berths": "40",
    }
    query = 'for r in Record("Flag", "Notes") return {notes: r["Notes"], berths: r[4]}'
    assert fields(store.run(query, page="*flags*"))[1] == {"notes": None, "berths": "12"}


def test_like_parts_share_a_column_across_pages(store):
    found = store.records(page="*shop*")
    assert [(row["title"], row["text_1"], row["text_2"]) for row in found] == [
        *[("Stool", "$10", None), ("Shelf", "$20", None), ("Desk", "$30", None)],
        *[("Lamp", "$40", "New"), ("Rug", "$50", None), ("Bed", "$60", "New")],
    ]
    assert found[0]["url"] == "https://shop.test/stool"
    with pytest.raises(InputError, match="different columns"):
        _ = found.query


@pytest.mark.parametrize(
    ("page", "command"),
    [
        ("report", ["fields"]),
        ("report", ["tables", "--table", "1", "--numbers"]),
        ("report", ["tables", "--match", "offices", "--links"]),
        ("shop2", ["records"]),
    ],
)
def test_the_printed_query_gives_the_same_rows(store, raq2sql, page, command):
    where = ["--db", store.path, "--page", f"*{page}*"]
    rows = raq2sql(*command, *where, "--format", "jsonl").rows
    query = raq2sql(*command, *where, "--query").stdout
    assert rows and fields(store.run(query, page=f"*{page}*", engine="native")) == fields(rows)


def test_tables_and_lists_are_listed(store, raq2sql):
    listed = raq2sql("tables", "--db", store.path, "--page", "*report*", "--format", "jsonl").rows
    assert [(row["table"], row["title"], row["rows"], row["columns"]) for row in listed] == [
        (1, "Results", 2, 3),
        (2, "Offices", 3, 3),
    ]
    assert [(row["main"], row["records"]) for row in store.records(lists=True, page="*shop1*")] == [(True, 3)]


def test_what_a_page_lacks_is_named(store, raq2sql):
    missing = raq2sql("tables", "--db", store.path, "--page", "*report*", "--table", "3")
    assert missing.returncode == 2 and "has no table 3; it has 2 tables" in missing.stderr
    found = store.records(page="*prose*")
    assert (len(found), [notice.message for notice in found.notices]) == (0, ["has no main list"])


def test_a_page_is_rendered_once_for_all_its_tables(tmp_path):
    (page := tmp_path / "report.html").write_text(PAGES["report"], encoding="utf-8")
    tables = library.tables(page)
    page.unlink()
    assert [len(table) for table in tables] == [2, 3]


def test_the_views_have_the_same_structure(store):
    def rows(sql):
        return [tuple(row.values()) for row in store.sql(sql)]

    grid = "SELECT row_index, column_index, cell_id, is_heading, text FROM cells WHERE table_id = 2"
    assert rows(f"{grid} AND column_index = 0 ORDER BY row_index") == [
        *[(0, 0, 1, True, "Town"), (1, 0, 4, False, "Leeds")],
        *[(2, 0, 4, False, "Leeds"), (3, 0, 9, False, "York")],
    ]
    assert rows("""SELECT label, text FROM fields WHERE "row" = 'Net loss' ORDER BY x1 LIMIT 1""") == [
        ("Year 2026", "$ (1,250)")
    ]
    assert rows("SELECT count(*) FROM records WHERE main AND page LIKE '%shop%'") == [(6,)]
    assert rows("SELECT text FROM sections WHERE heading = 'Offices'")[0][0].startswith("We have three. Town")
