"""What fields, records, sections, lists and `otherwise` mean, on both engines."""

import pytest
from conftest import fields
from structure_samples import MEANINGS, PAGES

from raq2sql import store as storage
from raq2sql.compiler.compiler import compile_doubts, duckdb_sql, rows_by_layout
from raq2sql.language.checker import check
from raq2sql.model.scope import Scope


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


@pytest.mark.parametrize("engine", ["duckdb", "native"])
@pytest.mark.parametrize(("page", "name"), [(page, name) for page in MEANINGS for name in MEANINGS[page]])
def test_meaning(store, page, name, engine):
    query, expected = MEANINGS[page][name]
    rows = fields(store.run(query, engine=engine, page=f"*/{page}.html"))
    assert [value for row in rows for value in row.values()] == expected


def test_a_doubt_has_both_values_even_where_it_drops_the_row(store):
    plan = check('where field("Room") = "4" return {clerk: field("Clerk"), fee: field("Fee")}')
    with storage.opened(store.path) as database:
        doubts = database.rows(duckdb_sql(compile_doubts(plan, Scope())))
    assert [row[2:] for row in doubts] == [('field("Room")', "4", "7")]


def test_rows_by_layout_have_their_position_and_branch(store):
    plan = check('return {v: field("Judge")} otherwise for r in Record("Carriers") return {v: r[1]}')
    layouts = [row["layout_id"] for row in store.sql("FROM snapshots WHERE page NOT LIKE '%/pane.html'")]
    with storage.opened(store.path) as database:
        rows = database.rows(duckdb_sql(rows_by_layout(plan, layouts)))
    assert sorted((value, *place) for value, _, *place in rows) == [
        ("Rail", 2, 1),
        ("Reed", 1, 0),
        ("Ship", 1, 1),
    ]


def test_many_lookups_share_one_scan():
    columns = ", ".join(f'c{number}: r["Column {number}"]' for number in range(200))
    sql = duckdb_sql(rows_by_layout(check(f"for r in Record(main) return {{{columns}}}"), [1]))
    assert (sql.count("FROM layout_labels"), sql.count("layout_fields")) == (1, 0)
