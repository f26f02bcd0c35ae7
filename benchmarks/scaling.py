"""How time and memory grow: with the rows of one page, with the snapshots of a store, and from a cold start.

usage: python -m benchmarks.scaling [FOLDER]    (one site's HTML files; by default, generated pages)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import speed_pages
from benchmarks.speed import best_seconds, by_place_query, columns_read, fields_query, prepare
from raq2sql import Store

_NAMES = 'for head in Text("Name"), name in Text(*) where name in_column head'
LOOKUPS = {
    "nearest right_of": f"{_NAMES} let v := nearest Text(*) right_of name return name, v",
    "next right_of": f"{_NAMES} let v := next Text(*) right_of name return name, v",
    "nearest below": f"{_NAMES} let v := nearest Text(*) below name return name, v",
    "nearest bold above": f"{_NAMES} let v := nearest Text(bold) above name return name, v",
    "right_of and below": f'{_NAMES} let age := first Text("Age")'
    " let v := nearest Text(*) below age and right_of name return name, v",
    "for right_of": f"{_NAMES} for v in Text(*) where v right_of name return name, v",
    "not exists": f"{_NAMES} where not exists(for v in Text(bold) where v right_of name) return name",
}
_PEAK = """
import sys, time
from raq2sql import Store
store = Store(sys.argv[1])
started = time.perf_counter()
rows = sum(map(len, store.run(sys.argv[2]).batches(keep=False)))
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024
print(f"{time.perf_counter() - started:.2f} s, {peak} MB")
"""


def seconds(store: Store, query: str, repeats: int = 3, **scope: str) -> float:
    return best_seconds(lambda: list(store.run(query, **scope)), repeats)


def peak(store: Store, query: str) -> str:
    """Its time and its peak memory, in a new process."""
    return subprocess.check_output([sys.executable, "-c", _PEAK, store.path, query], text=True).strip()


def wide_page_and_query(folder: Path) -> None:
    cells = "".join(f"<td>w{n}" for n in range(4000))
    (folder / "line.html").write_text(f"<!doctype html><table><tr>{cells}</table>")
    store = Store(folder / "line.db")
    store.capture(folder / "line.html", timeout=300)
    for pick in ("next", "nearest"):
        query = f"for t in Text(*) let v := {pick} Text(*) right_of t return t, v"
        print(f"{pick} for each of 4,000 phrases on one line: {peak(store, query)}")
    labels = [f"w{n}" for n in range(60)]
    for title, query in (("by field", fields_query(labels)), ("by place", by_place_query(labels))):
        print(f"60 fields {title}: {seconds(store, query):.2f} s")


def long_tables(folder: Path) -> None:
    stores = {}
    for count in (5_000, 20_000):
        rows = "".join(
            f"<tr><td>{'<b>' * (n % 50 == 0)}Person {n}<td>{n % 90}<td>Town {n}" for n in range(count)
        )
        (folder / "table.html").write_text(f"<!doctype html><table><tr><th>Name<th>Age<th>Town{rows}</table>")
        stores[count] = Store(folder / f"table{count}.db")
        stores[count].capture(folder / "table.html", timeout=300)
    print("a lookup for every row of one table")
    for title, query in LOOKUPS.items():
        print(
            f"  {title:20}",
            "  ".join(f"{count:,} rows {seconds(each, query):.3f} s" for count, each in stores.items()),
        )


def many_snapshots(source: Path | None, folder: Path) -> None:
    site = prepare(source, folder)
    page, record = next(iter(site.html)), site.shapes["fields"].query
    alone = Store(folder / "alone.db")
    alone.capture(page)
    for count in (10_000, 100_000):
        store = speed_pages.multiplied(
            site.store, folder / "large.db", count, columns_read(site.shapes.values())
        )
        print(f"{count:,} snapshots, each shape in a new process")
        for title, shape in site.shapes.items():
            one_page = seconds(store, shape.query, 9, page=page) / seconds(alone, shape.query, 9)
            print(f"  {title:20} {peak(store, shape.query)}; one page, {one_page:.2f}x a store of one")

    def process(*arguments: object) -> float:
        command = [sys.executable, *map(str, arguments)]
        return best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 9)

    imports, run = (
        process("-c", "import duckdb, sqlglot, lark"),
        process("-m", "raq2sql", "run", record, "--db", alone.path),
    )
    print(f"run on one stored page: {run:.3f} s, {run / imports:.2f}x importing duckdb, sqlglot and lark")


def main(source: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as name:
        wide_page_and_query(Path(name))
        long_tables(Path(name))
        many_snapshots(source, Path(name))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
