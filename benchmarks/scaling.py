"""How time and memory grow: with the rows of one page, with the snapshots of a store, and from a cold start.

usage: python -m benchmarks.scaling [FOLDER]    (one site's HTML files; by default, generated pages)
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import speed_pages
from benchmarks.speed import best_seconds, prepare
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
    small, shapes, html = prepare(source, folder)
    page, record = next(iter(html)), shapes["five fields"].query
    alone = Store(folder / "alone.db")
    alone.capture(page)
    for count in (10_000, 100_000):
        store = speed_pages.multiplied(small, folder / "large.db", count)
        print(f"{count:,} snapshots, each shape in a new process")
        for title, shape in shapes.items():
            peak = subprocess.check_output([sys.executable, "-c", _PEAK, store.path, shape.query], text=True)
            one_page = seconds(store, shape.query, 9, page=page) / seconds(alone, shape.query, 9)
            print(
                f"  {title:20} {peak.strip()}; one page costs {one_page:.2f}x what it does in a store of one"
            )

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
        long_tables(Path(name))
        many_snapshots(source, Path(name))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
