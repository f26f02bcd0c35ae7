"""The cost of a nightly diff against running its query on both versions, and the memory of `diff --all`.

usage: python -m benchmarks.diff [DAYS]    (of history behind each of 500 pages; by default 365)
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import duckdb

from benchmarks.speed import record_query
from raq2sql import Store
from raq2sql import store as storage
from raq2sql.engine.label_cache import filling_sql
from raq2sql.engine.targets import macros
from raq2sql.store import packing

PAGES = 500
START = datetime(2025, 1, 1)
_LABELS = ["Maker", "Model", "Weight", "Price", "Colour"]
_ROUNDS = 9

QUERIES = {
    "five labelled fields": (record_query(_LABELS), ()),
    "a table of 30 rows, by key": (
        'for part_head in Text("Part"), cost_head in Text("Cost"), part in Text(*)'
        " where part in_column part_head let cost := nearest Text(*) right_of part and below cost_head"
        " return {part: part, cost: number(cost)}",
        ("part",),
    ),
    "with a label that no page ever had": (record_query([*_LABELS, "Discount"]), ()),
}


def history(folder: Path, days: int) -> Store:
    """One rendered page, copied for every page and day. Each copy has its own rows, and 2% of values move."""
    facts = "".join(f"<tr><th>{label}<td class=value>1" for label in _LABELS)
    parts = "".join(f"<tr><td>part {n}<td class=value>1" for n in range(30))
    menu = "".join(f"<li>Department {n}" for n in range(80))
    page = folder / "page.html"
    page.write_text(f"<table>{facts}</table><table><tr><th>Part<th>Cost{parts}</table><ul>{menu}</ul>")
    store = Store(folder / "history.db")
    store.capture(page)
    copy = f"day * {PAGES} + n AS layout_id"
    moving = "((day + hash(n, phrase_id) % 50) // 50)::VARCHAR"
    changes = {
        "snapshots": f"{copy}, 'page ' || n AS page, printf('%010d', day * {PAGES} + n) AS snapshot_id,"
        f" TIMESTAMP '{START}' + INTERVAL (day) DAY AS captured_at",
        "layouts": copy,
        "readings": f"{copy}, if(class = 'value', {moving}, text) AS text",
    }
    with duckdb.connect(store.path) as database:
        database.execute("SET enable_progress_bar = false")
        for table, changed in changes.items():
            database.execute(f"CREATE OR REPLACE TEMP TABLE original AS FROM {table}")
            database.execute(f"DELETE FROM {packing.PACKED.get(table, table)}")
            copies = [
                f"SELECT original.* REPLACE ({changed}) FROM original,"
                f" range({first}, {min(first + 10, days)}) AS days(day), range({PAGES}) AS pages(n)"
                " ORDER BY day, n"
                for first in range(0, days, 10)
            ]
            packing.insert(database, table, copies)
        database.execute("DELETE FROM label_values; DELETE FROM cached_layouts")
    storage.fill_caches(store.path, macros, filling_sql)  # as capture does
    return store


def seconds(work: Callable[[], object]) -> float:
    """Of processor time, in all threads."""
    start = time.process_time()
    work()
    return time.process_time() - start


def nightly(store: Store, days: int, query: str, key: tuple[str, ...]) -> str:
    """The two take turns, so that a busy machine slows both."""
    yesterday = START + timedelta(days - 2)
    rounds = [
        (
            seconds(lambda: list(store.run(query, all=True, since=yesterday))),
            seconds(lambda: list(store.diff(query, key=key))),
        )
        for _ in range(_ROUNDS)
    ]
    run, diff = map(statistics.median, zip(*rounds, strict=True))
    return f"run {run * 1000:.0f} ms, diff {diff * 1000:.0f} ms, ratio {diff / run:.2f}"


def whole_history(store: Store, query: str, key: tuple[str, ...]) -> str:
    command = [sys.executable, "-m", "raq2sql", "diff", query, "--db", str(store.path), "--all"]
    start = time.perf_counter()
    child = subprocess.Popen([*command, *(f"--key={name}" for name in key)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:.0f} MB at most"


def main(days: int = 365) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as builder:  # a child's peak memory starts from its parent's
            store = builder.submit(history, Path(folder), days).result()
        print(f"{PAGES} pages, {days} snapshots of each")
        for name, (query, key) in QUERIES.items():
            print(f"{name}: {nightly(store, days, query, key)}; --all {whole_history(store, query, key)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
