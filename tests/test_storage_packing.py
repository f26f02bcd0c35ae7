"""Packed tables give back exactly the rows that went in."""

import hashlib
import random
from dataclasses import replace

import duckdb
import pytest
from storage_samples import START, TYPES, contents, layout, numbered, stored, write

from raq2sql.model.folding import text_key
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import export, import_, in_memory, prune, reading, schema

PIECES = [
    "",
    "a",
    "/b",
    "é",
    "😀",
    " ",
    "NULL",
    "true",
    "\0",
    "\x10",
    "\x11",
    "\x14",
    "\x1f",
    "'",
    "\\",
    "\n",
]
NULLABLE = {"lang", "id", "class", "href", "src", "first_x1", "first_y2", "last_x2", "last_y1"}


def awkward(seed, count):
    """A page of values that no browser would give, where the columns often agree and often don't."""
    draw = random.Random(seed)

    def text():
        return "".join(draw.choices(PIECES, k=draw.randrange(3)))

    makers = {
        "VARCHAR": text,
        "BOOLEAN": lambda: draw.random() < 0.5,
        "TINYINT": lambda: draw.randrange(4),
        "INTEGER": lambda: draw.choice([0, 1, -1, 2**31 - 1, -(2**31), draw.randrange(50_000)]),
        "BIGINT": lambda: draw.choice([text_key(""), text_key(text()), 0]),
        "DOUBLE": lambda: draw.choice([13.33, 0.1 + 0.2, 1e300, 5e-324, draw.random()]),
        "MAP(VARCHAR, VARCHAR)": lambda: {key: text() for key in draw.sample(["href", "src", "alt"], 2)},
    }
    tables = {
        table: {
            name: [None if name in NULLABLE and draw.random() < 0.3 else makers[kind]() for _ in range(count)]
            for name, kind in types.items()
        }
        for table, types in TYPES.items()
    }
    tables["runs"]["text_start"] = draw.sample(range(100_000), count)
    return Snapshot(f"page {seed}", START, replace(layout(str(seed)), **tables))


def test_any_rows_come_back_the_same(tmp_path):
    snapshots = [awkward(seed, count) for seed, count in enumerate([1500, 0, 1, 2500])]
    with in_memory(snapshots) as plain:
        expected = contents(plain)
    store = tmp_path / "store"
    write(store, [snapshots[0], numbered(1)])
    write(store, snapshots[1:])
    prune(store, page="1/50")
    export(store, tmp_path / "out")
    import_(tmp_path / "copy", tmp_path / "out")
    for path in (store, tmp_path / "out", tmp_path / "copy"):
        with reading(path) as database:
            assert contents(database) == expected
            for table, types in TYPES.items():
                assert [row[:2] for row in database.rows(f"DESCRIBE {table}")][1:] == [*types.items()]


def scans(operator):
    return [operator] if not operator.children else [s for child in operator.children for s in scans(child)]


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("runs WHERE layout_id = 2", 1),
        ("elements WHERE layout_id = 2", 50),
        ("readings WHERE layout_id = 2", 50),
        ("elements WHERE text_key = 5", 0),
        ("readings WHERE text_key = 5", 0),
    ],
)
def test_filters_reach_the_scan(tmp_path, query, count):
    with reading(stored(tmp_path / "store", [1, 2, 3])) as database:
        assert [scan.rows for scan in scans(database.profile(f"SELECT y1 FROM {query}"))] == [count]


def test_the_packing_changes_only_with_the_version(tmp_path):
    """Or new rows would be packed one way, and unpacked by an older store's views in another."""
    write(tmp_path / "store", [awkward(0, 50)])
    with duckdb.connect(tmp_path / "store") as client:
        packed = [client.sql(f"FROM packed_{table}") for table in TYPES]
        recipe = repr([(table.columns, table.fetchall()) for table in packed])
    assert (schema.current_version(), hashlib.sha256(recipe.encode()).hexdigest()[:8]) == (1, "2e493c3e")
