"""What is said about Spark before it starts. The tests that run it are in spark/."""

import sys

import pytest
from storage_samples import stored

import raq2sql
from raq2sql import InputError, QueryError, Store
from raq2sql.engine import spark

QUERY = "for t in Text(*) return t"


@pytest.fixture
def store(tmp_path):
    return Store(stored(tmp_path / "pages.db", [1]))


def test_a_missing_pyspark_is_named(store, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "SELECT" in raq2sql.compile(QUERY, dialect="spark")
    with pytest.raises(InputError, match=r"raq2sql\[spark\]"):
        list(store.run(QUERY, engine="spark"))


def test_a_missing_java_is_named(store, monkeypatch, tmp_path):
    monkeypatch.setattr(spark, "find_spec", lambda name: True)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(InputError, match="needs Java"):
        list(store.run(QUERY, engine="spark"))


def test_a_cluster_needs_an_export(store):
    with pytest.raises(InputError, match="export to a folder"):
        list(store.run(QUERY, engine="spark", master="spark://127.0.0.1:1"))
    with pytest.raises(InputError, match="needs the engine spark"):
        store.run(QUERY, master="local")


@pytest.mark.parametrize("pattern", [r"\B", "(a*)+"])
def test_what_spark_would_read_otherwise_is_refused(pattern):
    with pytest.raises(QueryError, match="Spark"):
        raq2sql.compile(f'for t in Text(*) return {{x: extract(t, "{pattern}")}}', dialect="spark")
