"""Queries give the same rows on Spark as on DuckDB."""

import os
import shutil
from datetime import datetime

import generate
import pytest
import structure_samples
from cases import CASES, PAGES
from storage_samples import snapshot, write

import raq2sql
from raq2sql import InputError, Store, spark

SEEDS = range(int(os.environ.get("RAQ2SQL_QUERIES", "20")))
STRUCTURE = {name: query for page in structure_samples.MEANINGS.values() for name, (query, _) in page.items()}
EVERY_TEXT = "for t in Text(*) return t"
ODD = ["it's", "a\\b", "${spark.master}", "\a\f\v\n", "100%_\\%", "😀", "\uffff", "/* -- ;", '"`']
NAMES = ["a", "B", "é", "😀", "\uffff", "a*", "a[1]", "-", "]", "a\\", "a\nb", "^"]


pytestmark = pytest.mark.usefixtures("session")


def exported(store):
    store.export(folder := store.path.with_name("out [1] {a,b}"))
    return Store(folder)


@pytest.fixture(scope="module")
def cases(store_of):
    return exported(store_of(PAGES))


@pytest.fixture(scope="module")
def generated(store_of):
    return exported(store_of({f"page{seed}": generate.page(seed) for seed in range(10)}))


@pytest.fixture(scope="module")
def structured(store_of):
    return exported(store_of(structure_samples.PAGES))


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "pages.db"
    write(
        path,
        [snapshot("odd", *ODD), *(snapshot(name, str(day), day=day) for name in NAMES for day in (0, 1))],
    )
    return Store(path)


def same_rows(store, query, **options):
    """Compared as text, so that 1 is not 1.0, nor 0.0 -0.0."""
    rows = list(store.run(query, engine="spark", **options))
    assert [*map(repr, rows)] == [*map(repr, store.run(query, **options))]
    return rows


@pytest.mark.parametrize("key", CASES)
def test_case(cases, key):
    same_rows(cases, CASES[key]["query"], page=f"*/{key}--*")


@pytest.mark.parametrize("name", STRUCTURE)
def test_structure(structured, name):
    same_rows(structured, STRUCTURE[name])


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_query(generated, seed):
    same_rows(generated, generate.query(seed), params=generate.PARAMETERS)


def test_a_long_chain_of_lets(generated):
    links = (f"let v{link + 1} := nearest Text(*) below v{link}" for link in range(9))
    assert same_rows(generated, f"let v0 := first Text(*) {' '.join(links)} return v3, v9")


def test_text_stays_text(history):
    params = {f"p{number}": text for number, text in enumerate(ODD)}
    fields = ", ".join(f"{name}: ${name}" for name in params)
    rows = same_rows(history, f"for b in Match(*) return {{b: b, {fields}}}", params=params, page="odd")
    assert [row["b"] for row in rows] == [" ".join(ODD), *ODD]
    assert [rows[0][name] for name in params] == ODD


def test_pages_and_times_are_chosen_and_ordered_alike(history):
    assert len(same_rows(history, EVERY_TEXT)) == len(NAMES) + len(ODD)
    assert len(same_rows(history, EVERY_TEXT, all=True, since="2024-01-02")) == len(NAMES)
    assert same_rows(history, EVERY_TEXT, page="nowhere") == []
    for page, count in (("a*", 1), ("a[1]", 1), ("a**", 5)):  # an exact name is no glob
        assert len(same_rows(history, EVERY_TEXT, page=page)) == count


def test_an_export_from_other_rules_is_read_again_locally_and_refused_elsewhere(session, history, tmp_path):
    history.export(tmp_path)
    next(tmp_path.glob("rules/*")).write_text("older")
    assert len(same_rows(Store(tmp_path), EVERY_TEXT, page="B")) == 1
    with pytest.raises(InputError, match="export NEW_FOLDER"):
        spark.dataframe(session, EVERY_TEXT, tmp_path.as_uri())


def test_on_a_users_session_the_result_is_a_dataframe(session, history, tmp_path):
    session.conf.set("spark.sql.session.timeZone", "Asia/Tokyo")
    for folder in ("one", "other"):  # exported apart, then copied together
        history.export(tmp_path / folder)
        shutil.copytree(tmp_path / folder, tmp_path / "both", dirs_exist_ok=True)
    for source in (history.path, (tmp_path / "both").as_uri()):
        frame = spark.dataframe(session, EVERY_TEXT, source, all=True, page="?", until="2024-01-01")
        found = frame.where("_page = 'é'").select("t", "_captured_at").collect()
        assert [*map(tuple, found)] == [("0", datetime(2024, 1, 1))]
    assert session.catalog.listTables() == []

    min((tmp_path / "both" / "layout_phrases").iterdir()).unlink()
    with pytest.raises(raq2sql.InputError, match="is not whole"):
        spark.dataframe(session, EVERY_TEXT, (tmp_path / "both").as_uri())


def test_the_printed_sql_runs_as_it_is(session, history, tmp_path):
    history.export(tmp_path)
    for table in ("snapshots", "layout_phrases"):
        session.read.parquet(str(tmp_path / table)).createTempView(table)
    found = session.sql(raq2sql.compile(EVERY_TEXT, dialect="spark")).collect()
    for table in ("snapshots", "layout_phrases"):
        session.catalog.dropTempView(table)
    assert [row.asDict() for row in found] == list(history.run(EVERY_TEXT))
