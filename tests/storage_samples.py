"""Made-up snapshots for the tests of storage, which need no browser."""

import hashlib
from datetime import datetime, timedelta
from itertools import accumulate

from raq2sql.model.snapshot import Layout, Snapshot
from raq2sql.store import Writer, in_memory, reading

START = datetime(2024, 1, 1)
BLANKS = {"VARCHAR": "", "BOOLEAN": False, "DOUBLE": 16.0, "MAP(VARCHAR, VARCHAR)": {}}

with in_memory([]) as _database:
    TYPES = {
        table: {name: kind for name, kind, *_ in _database.rows(f"DESCRIBE {table}") if name != "layout_id"}
        for table in ("elements", "runs", "readings")
    }


def layout(*words):
    """A page with one word on each line."""
    count = len(words)
    lengths = [len(word.encode()) for word in words]
    starts = [0, *accumulate(lengths)][:count]
    given = {
        "box_id": list(range(count)),
        "twin_id": list(range(count)),
        "phrase_id": list(range(count)),
        "whole_id": list(range(count)),
        "text": list(words),
        "text_start": starts,
        "text_length": lengths,
        "y1": [20 * index for index in range(count)],
        "attrs": [{"title": word} for word in words],
    }
    tables = {
        table: {name: given.get(name, [BLANKS.get(kind, 0)] * count) for name, kind in types.items()}
        for table, types in TYPES.items()
    }
    return Layout(hashlib.sha256(repr(words).encode()).hexdigest(), "".join(words).encode(), **tables)


def snapshot(page, *words, day=0, **fields):
    return Snapshot(page, START + timedelta(days=day), layout(*(words or [page])), **fields)


def numbered(number, size=50):
    """A page whose name tells what it must hold."""
    return snapshot(f"{number}/{size}", *(f"word {index} of {number}" for index in range(size)))


def write(path, snapshots):
    with Writer(path) as writer:
        for each in snapshots:
            writer.add(each)
    return writer


def stored(path, numbers, size=50):
    write(path, (numbered(number, size) for number in numbers))
    return path


def rows(path, sql):
    with reading(path) as database:
        return database.rows(sql)


def whole_pages(path):
    """The numbers of the `numbered` pages in a store, after checking that none lacks or repeats a row."""
    with reading(path) as database:
        pages = sorted(page for (page,) in database.rows("SELECT page FROM snapshots"))
        for table in TYPES:
            counts = (
                f"SELECT page, count(*) FROM snapshots JOIN {table} USING (layout_id) GROUP BY 1 ORDER BY 1"
            )
            assert database.rows(counts) == [(page, int(page.split("/")[1])) for page in pages]
        astray = "FROM boxes WHERE text != 'word ' || box_id || ' of ' || split_part(page, '/', 1)"
        assert database.rows(astray) == []
    return sorted(int(page.split("/")[0]) for page in pages)


def contents(database):
    """Everything about each snapshot but the id of its layout."""
    joined = "SELECT snapshot_id, t.* EXCLUDE (layout_id) FROM snapshots JOIN {} t USING (layout_id)"
    return {table: database.rows(f"{joined.format(table)} ORDER BY ALL") for table in ("layouts", *TYPES)} | {
        "snapshots": database.rows("SELECT * EXCLUDE (layout_id) FROM snapshots ORDER BY ALL"),
        "screenshots": database.rows("FROM screenshots ORDER BY ALL"),
    }
