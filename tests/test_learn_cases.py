"""Small pages that once misled the learner, each with its examples and the right values (model-labelled)."""

import tomllib
from pathlib import Path

import pytest

from raq2sql import Store
from raq2sql.cli import cli

FOLDER = Path(__file__).parents[1] / "fixtures/learning"
CASES = tomllib.loads((FOLDER / "expected.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("learning") / "pages.db")
    store.capture(sorted(FOLDER.glob("*.html")))
    return store


@pytest.mark.parametrize("name", CASES)
def test_the_query_gives_the_values(store, capsys, name):
    case, page = CASES[name], str(FOLDER / f"{name}.html")
    assert cli(["learn", page, *case["examples"], "--db", str(store.path)], standalone_mode=False) == 0
    query = capsys.readouterr().out
    assert [row[case["field"]] or "NULL" for row in store.run(query, page=page)] == case["values"], query
