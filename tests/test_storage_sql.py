"""SQL that a user wrote can read anything and change nothing."""

import subprocess
import sys

import pytest
from storage_samples import numbered, stored, whole_pages

from raq2sql.model.errors import InputError
from raq2sql.store import export, in_memory, opened


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("sql") / "pages.duckdb", [1])


def answer(database, sql):
    return [row for batch in database.user_sql(sql).batches() for row in batch]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM snapshots",
        "WITH gone AS (DELETE FROM snapshots RETURNING *) FROM gone",
        "EXPLAIN ANALYZE DELETE FROM snapshots",
        "COPY snapshots TO 'out.csv'",
        "WITH copied AS (COPY snapshots TO 'out.csv') SELECT 1",
        "EXPLAIN ANALYZE WITH copied AS (COPY snapshots TO 'out.csv') SELECT 1",
        "FROM query('WITH copied AS (COPY snapshots TO ''out.csv'') SELECT 1')",
        "SELECT 1; COPY snapshots TO 'out.csv'",
        "EXPORT DATABASE 'out'",
        "ATTACH 'out.db'",
        "SET threads = 1",
        "FROM Enable_Logging(storage_path = 'out')",
        "SELECT (FROM enable_profiling(save_location = 'out.json'))",
        "FROM checkpoint()",
        "",
    ],
)
def test_sql_that_writes_is_refused(store, sql, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with opened(store) as database, pytest.raises(InputError, match=r"read-only|expected one SQL query"):
        answer(database, sql)
    assert list(tmp_path.iterdir()) == []
    assert whole_pages(store) == [1]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 'copy' AS copy FROM snapshots; -- DELETE",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3) FROM n, range(2)",
        "DESCRIBE boxes",
        "SHOW TABLES",
        "SUMMARIZE snapshots",
        "explain SELECT * FROM phrases",
        "PIVOT (SELECT page, y1 FROM boxes) ON page IN ('1/50') USING max(y1)",
        "FROM histogram(boxes, y1)",
        "FROM 'codes.csv'",
        "FROM read_csv('codes.csv')",
    ],
)
def test_sql_that_reads_runs(store, sql, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "codes.csv").write_text("code\n1\n")
    with opened(store) as database:
        assert answer(database, sql)


@pytest.mark.parametrize(
    ("sql", "message"),
    [("SELEC 1", "syntax error"), ("SELECT pge FROM boxes", "page"), ("PIVOT boxes ON page", "IN")],
)
def test_a_mistake_is_explained(store, sql, message):
    with opened(store) as database, pytest.raises(InputError, match=message):
        answer(database, sql)


def test_a_named_query_joins_the_tables_and_is_not_kept(store):
    with opened(store) as on_disk, in_memory([numbered(1)]) as in_core:
        for database in (on_disk, in_core):
            database.create_view("top", "SELECT snapshot_id, text FROM phrases WHERE y1 = 0")
            found = answer(database, "SELECT page, text FROM top JOIN snapshots USING (snapshot_id)")
            assert found == [("1/50", "word 0 of 1")]
            with pytest.raises(InputError, match="store's own tables"):
                database.create_table("Boxes", "SELECT 1")
    with opened(store) as database, pytest.raises(InputError, match="top"):
        answer(database, "FROM top")


def test_a_named_query_may_hide_a_view_of_structure(store, tmp_path):
    export(store, tmp_path / "out")
    for path in (store, tmp_path / "out"):
        with opened(path) as database:
            database.create_table("records", "SELECT 'mine'")
            assert answer(database, "FROM records") == [("mine",)]


def test_rows_come_as_arrow_and_plans_as_operators(store):
    with opened(store) as database:
        assert database.stream("SELECT text FROM phrases").arrow().read_all().num_rows == 50
        assert database.profile("SELECT text FROM layout_phrases WHERE y1 < 60").rows == 3
        assert database.profile("SELECT count(*) FROM layout_phrases").rows == 1


def test_a_query_that_needs_more_memory_says_how_to_allow_it(store, monkeypatch):
    monkeypatch.setenv("RAQ2SQL_MEMORY", "20MB")
    with opened(store) as database, pytest.raises(InputError, match="RAQ2SQL_MEMORY"):
        answer(database, "SELECT list(range) FROM range(10000000)")


def test_a_query_loads_nothing_heavy(store):
    script = (
        "import sys; from raq2sql.store import opened\n"
        "with opened(sys.argv[1]) as database: list(database.user_sql('FROM boxes').batches())\n"
        "sys.exit(' '.join({'pandas', 'pyarrow', 'playwright'} & set(sys.modules)) or 0)"
    )
    assert subprocess.run([sys.executable, "-c", script, store], check=False).returncode == 0


FORKING = """
import os, sys
from raq2sql import Store

assert len(Store(sys.argv[1]).snapshots())
if not os.fork():
    sys.exit(not len(Store(sys.argv[1]).snapshots()))
sys.exit(os.wait()[1] != 0)
"""


def test_a_process_that_has_queried_can_fork(tmp_path):
    subprocess.run([sys.executable, "-c", FORKING, stored(tmp_path / "pages.db", [1])], check=True)
