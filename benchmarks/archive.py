"""Bytes and processor time for each snapshot: in a store, in Parquet, and on Spark.

usage: python -m benchmarks.archive STORE    (a store with one snapshot of each page)
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb

from benchmarks.speed_pages import multiplied
from raq2sql import Store, spark

SNAPSHOTS = 10_000
QUERY = """
let label := first Text(text ~ "(?i)^(list )?price")
let price := next Text(*) right_of label
return {price: number(price)}
"""


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def with_java() -> float:
    """Processor time, with that of Spark's process. Linux only."""
    gateway: Any = spark.session().sparkContext._gateway
    user, system = Path(f"/proc/{gateway.proc.pid}/stat").read_text().split()[13:15]
    return time.process_time() + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def query_seconds(path: Path, engine: str) -> float:
    """The best of three, so that Java has warmed up."""
    clock = with_java if engine == "spark" else time.process_time
    return min(
        seconds(lambda: len(Store(path, warn=False).run(QUERY, engine=engine)), clock) for _ in range(3)
    )


def main(source: Store, scratch: Path) -> None:
    count = len(source.snapshots())
    folder, small = scratch / "few", Store(scratch / "few.db")
    print(f"export: {seconds(lambda: source.export(folder)) / count * 1e3:.2f} ms")
    print(f"import: {seconds(lambda: small.import_(folder)) / count * 1e3:.2f} ms")
    print(f"store: {small.path.stat().st_size / count / 1e3:.0f} kB")
    print(f"Parquet: {sum(file.stat().st_size for file in folder.rglob('*.parquet')) / count / 1e3:.0f} kB")
    with duckdb.connect(again := shutil.copy(small.path, scratch / "again.db")) as database:
        database.execute("UPDATE raq2sql_state SET rules = 'older'")
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"  # so that all the time is this process's
    print(f"reading again: {seconds(lambda: len(Store(again).snapshots())) / count * 1e3:.0f} ms")

    keyed = ("layout_seen", "layout_outcomes")
    large = multiplied(
        small, scratch / "many.db", SNAPSHOTS, dict.fromkeys(("layouts", "layout_phrases", *keyed))
    )
    with duckdb.connect(large.path) as database:  # or an export would see that the copies are alike
        for table in (*keyed, "snapshots"):
            database.execute(f"UPDATE {table} SET digest = digest || layout_id")
    added = large.export(scratch / "many") - count
    for name, suffix, engine in (
        ("store", ".db", "duckdb"),
        ("Parquet", "", "duckdb"),
        ("Parquet", "", "spark"),
    ):
        many, few = (query_seconds(scratch / f"{size}{suffix}", engine) for size in ("many", "few"))
        each = (many - few) / added * 1e3
        print(f"query, {engine} on {name}: {each:.3f} ms more for each snapshot, {few:.2f} s for {count}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Store(sys.argv[1]), Path(temporary))
