"""Queries over stored snapshots against parsing the HTML again. docs/benchmarks.md gives the method.

usage: python -m benchmarks.speed [FOLDER]    (one site's HTML files; by default, generated pages)
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import duckdb
from sqlglot import exp

from benchmarks import extractors, speed_pages
from benchmarks.extractors import Extractor, Field
from raq2sql import Store
from raq2sql.compiler.compiler import compile_doubts, compile_plan
from raq2sql.language.queries import load_plan
from raq2sql.language.sources import TABLES
from raq2sql.model.scope import Scope
from raq2sql.reading import read

SNAPSHOTS = int(os.environ.get("RAQ2SQL_SNAPSHOTS", "10000"))
DAYS = 10
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
PAPER_QUERY = """
for e0 in Match(text="Tissue"), e1 in Match(text="Normalized Expression (%)"),
    e2 in Match(text="mouth:"), e3 in Match(*)
where RA(e0, e1, [x:meets_inverse or before_inverse, y:equal])
  and RA(e0, e2, [x:equal, y:meets_inverse or before_inverse])
  and RA(e1, e3, [x:equal, y:meets_inverse or before_inverse])
  and RA(e2, e3, [x:meets_inverse or before_inverse, y:equal])
return e3
"""
# The labels of the page's own that most pages have, with those whose values vary most first.
COMMON_LABELS = """
SELECT label, first(page) AS page, first(text) AS text FROM fields
WHERE own AND text IS NOT NULL AND regexp_full_match(label, '[A-Za-z][A-Za-z0-9 .#/-]{1,30}')
GROUP BY label HAVING count(DISTINCT page) >= 0.8 * (SELECT count(*) FROM snapshots)
    AND count(DISTINCT text) > 1
ORDER BY count(DISTINCT text) DESC, label
"""

Values = dict[str, list[str | None]]  # by page

# Forked workers inherit these, so that nothing is pickled on the way in.
_work: Callable[[int], object]


@dataclass
class Shape:
    query: str
    peers: dict[str, Extractor]


def fields_query(labels: list[str]) -> str:
    return "return {" + ", ".join(f'value{n}: field("{label}")' for n, label in enumerate(labels)) + "}"


def by_place_query(labels: list[str]) -> str:
    lets = (
        f'let label{n} := first Text("{label}")\nlet value{n} := next Text(*) right_of label{n}\n'
        for n, label in enumerate(labels)
    )
    return "".join(lets) + "return " + ", ".join(f"value{n}" for n in range(len(labels)))


def values_by_page(rows: object) -> Values:
    values: Values = {}
    for row in rows:
        values.setdefault(row["_page"], []).extend(row[name] for name in row if not name.startswith("_"))
    return values


def disagreeing(store: Store, shape: Shape, html: dict[str, bytes]) -> set[str]:
    ours = values_by_page(store.run(shape.query))
    return {
        page for page in html for peer in shape.peers.values() if list(peer(html[page])) != ours.get(page)
    }


def pick_fields(store: Store, html: dict[str, bytes]) -> list[Field]:
    """Five of the site's own labels, on whose values every contender and both kinds of query agree most."""
    ranked = []
    for row in store.sql(COMMON_LABELS):
        label = row["label"]
        if f"{label}:" in speed_pages.TISSUES or sum(not odd for odd, _ in ranked) == 5:
            continue
        if field := extractors.find_field(html[row["page"]], label, row["text"]):
            shapes = (
                Shape(each([label]), extractors.labelled([field])) for each in (fields_query, by_place_query)
            )
            ranked.append((len(set().union(*(disagreeing(store, shape, html) for shape in shapes))), field))
    if len(ranked) < 5:
        raise SystemExit("these pages do not have five labelled values in common")
    return [field for _, field in sorted(ranked, key=lambda each: each[0])[:5]]


def shapes_for(fields: list[Field]) -> dict[str, Shape]:
    labels = [field.label for field in fields]
    pattern = "^" + labels[0].replace(".", r"\.") + " ?:?$"
    return {
        "fields": Shape(fields_query(labels), extractors.labelled(fields)),
        "table": Shape(
            'for r in Record("Tissue", "Clones")'
            ' return {tissue: r["Tissue"], share: r["Normalized Expression (%)"], clones: r["Clones"]}',
            extractors.whole_table(),
        ),
        "records": Shape(
            'for r in Record("Ships from") return {name: r[1], link: r.href}', extractors.names_and_links()
        ),
        "labels_by_place": Shape(by_place_query(labels), extractors.labelled(fields)),
        "column": Shape(
            'for head in Text("Tissue"), cell in Text(*) where cell in_column head return cell',
            extractors.table_column(),
        ),
        "four_way_join": Shape(PAPER_QUERY, extractors.table_cell()),
        # Neither peer has regular expressions, so they are given the label itself.
        "regex_anchor": Shape(
            by_place_query(labels[:1]).replace(f'"{labels[0]}"', f'text ~ "{pattern}"'),
            extractors.labelled(fields[:1]),
        ),
    }


def columns_read(shapes: Iterable[Shape]) -> dict[str, set[str]]:
    found = defaultdict(set, layout_labels={"value_count"})
    for shape in shapes:
        plan = load_plan(shape.query)
        for tree in filter(None, (compile_plan(plan, Scope()), compile_doubts(plan, Scope()))):
            tables = {
                each.alias_or_name: each.name for each in tree.find_all(exp.Table) if each.name in TABLES
            }
            for column in (each for each in tree.find_all(exp.Column) if each.table in tables):
                found[tables[column.table]].add(column.name)
    return found


def best_seconds(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def _do(share: int) -> object:
    return _work(share)


def seconds_on_all_cores(work: Callable[[int], object], repeats: int = 3) -> float:
    """Each core does one share. Starting the processes is not counted."""
    global _work
    _work = work
    with get_context("fork").Pool(CORES) as pool:
        return best_seconds(lambda: pool.map(_do, range(CORES), chunksize=1), repeats)


def peer_seconds(peer: Extractor, pages: list[bytes], count: int) -> float:
    """For `count` pages, from a sample that takes each core about a tenth of a second."""
    rounds = max(1, round(0.1 / best_seconds(lambda: [peer(page) for page in pages], 1)))
    seconds = seconds_on_all_cores(lambda _: [peer(page) for page in pages * rounds])
    return seconds * count / (CORES * rounds * len(pages))


def our_seconds(at_once: Store, daily: Store, query: str) -> dict[str, float]:
    """Each run starts from the query's text and a closed file."""
    command = [sys.executable, "-m", "raq2sql", "run", query, "--db", at_once.path]
    command += ["-o", at_once.path.with_suffix(".parquet")]
    return {
        "To Arrow": best_seconds(lambda: at_once.run(query).to_arrow(), 5),
        "Daily store": best_seconds(lambda: daily.run(query, all=True).to_arrow(), 3),
        "To dicts": best_seconds(lambda: list(at_once.run(query)), 2),
        "Command": best_seconds(partial(subprocess.run, command, check=True, capture_output=True), 2),
    }


@dataclass
class Site:
    """The pages on which all contenders give the same values, for every shape."""

    store: Store
    shapes: dict[str, Shape]
    html: dict[str, bytes]
    capture_seconds: float  # for each page


def prepare(source: Path | None, folder: Path) -> Site:
    files = speed_pages.write_pages(source, folder / "pages")
    html = {str(file): file.read_bytes() for file in files}
    store = Store(folder / "small.db")
    capture_seconds = best_seconds(lambda: store.capture(files), 1) / len(files)
    fields = pick_fields(store, html)
    shapes = shapes_for(fields)
    odd = {name: disagreeing(store, shape, html) for name, shape in shapes.items()}
    if len(left_out := set().union(*odd.values())) > len(html) / 2:
        raise SystemExit(
            f"the contenders disagree on so many pages: { ({k: len(v) for k, v in odd.items()}) }"
        )
    with duckdb.connect(store.path) as database:
        for table in (*TABLES, "snapshots"):
            theirs = "SELECT layout_id FROM snapshots WHERE list_contains(?, page)"
            database.execute(f"DELETE FROM {table} WHERE layout_id IN ({theirs})", [[*left_out]])
    html = {page: each for page, each in html.items() if page not in left_out}
    print(f"Labels: {', '.join(field.label for field in fields)}.")
    print(f"All give the same values on {len(html)} pages; {len(left_out)} are left out.")
    return Site(store, shapes, html, capture_seconds)


def reading_seconds(store: Store) -> float:
    """The processor time in which a page's phrases, structure and neighbours are worked out."""
    with store.target().open() as database:
        pages = [database.seen(row[0]) for row in database.rows("SELECT layout_id FROM snapshots LIMIT 10")]
    started = time.process_time()
    for page in pages:
        read(page)
    return (time.process_time() - started) / len(pages)


def main(source: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as name:
        site = prepare(source, Path(name))
        pages, columns = [*site.html.values()], columns_read(site.shapes.values())
        at_once = speed_pages.multiplied(site.store, Path(name, "at-once.db"), SNAPSHOTS, columns)
        daily = speed_pages.multiplied(site.store, Path(name, "daily.db"), SNAPSHOTS, columns, DAYS)
        count, daily_count = (len(each.snapshots()) for each in (at_once, daily))
        print(f"A page has {sum(map(len, pages)) / len(pages) / 1e3:.0f} kB of HTML.", end=" ")
        print(f"Capture takes {site.capture_seconds * 1e3:.0f} ms a page on {CORES} cores.", end=" ")
        print(f"Reading takes {reading_seconds(site.store) * 1e3:.0f} ms of one core.\n")
        print(
            f"| {count:,} snapshots | Best peer | To Arrow | Daily store | To dicts | Command | Pays after |"
        )
        print("| --- |" + " ---: |" * 6)
        ratios = {}
        for title, shape in site.shapes.items():
            theirs, peer = min((peer_seconds(each, pages, count), peer) for peer, each in shape.peers.items())
            ours = our_seconds(at_once, daily, shape.query)
            ours["Daily store"] *= count / daily_count
            saved = theirs - ours["To Arrow"]
            queries = f"{site.capture_seconds * count / saved:,.0f} queries" if saved > 0 else "never"
            cells = " | ".join(
                f"{seconds * 1e3:.0f} ms, {theirs / seconds:.1f}x" for seconds in ours.values()
            )
            print(f"| `{title}` | {peer}, {theirs * 1e3:.0f} ms | {cells} | {queries} |", flush=True)
            ratios[title] = round(theirs / ours["To Arrow"], 1)
    print(f"\n{json.dumps(ratios)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
