"""Queries over stored snapshots against parsing the HTML again, and capture against the usual script.

usage: python -m benchmarks.speed [FOLDER]    (one site's HTML files; by default, generated pages)
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from benchmarks import capture, extractors, speed_pages
from benchmarks.extractors import Extractor, Field
from raq2sql import Store
from raq2sql.engine import running
from raq2sql.language.queries import load_plan

SNAPSHOTS = 10_000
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
COMMON_TEXTS = """
SELECT words FROM (SELECT rtrim(text, ': ') AS words, layout_id FROM readings)
WHERE regexp_full_match(words, '[A-Za-z][A-Za-z0-9 .#/-]{1,30}')
GROUP BY words HAVING count(DISTINCT layout_id) >= 0.95 * (SELECT count(*) FROM layouts)
"""

Values = dict[str, list[str | None]]  # by page

# Forked workers inherit these, so that nothing is pickled on the way in.
_work: Callable[[int], object]


@dataclass
class Shape:
    query: str
    peers: dict[str, Extractor]


def record_query(labels: list[str]) -> str:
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
    """Five labels that nearly every page has, whose values vary and are the same for every contender."""
    ranked = []
    for row in store.sql(COMMON_TEXTS):
        label = row["words"]
        found = {
            page: value for page, [value] in values_by_page(store.run(record_query([label]))).items() if value
        }
        if len(found) < 0.95 * len(html) or label in ("Tissue", *(each[:-1] for each in speed_pages.TISSUES)):
            continue
        page = next(iter(found))
        if field := extractors.find_field(html[page], label, found[page]):
            odd = disagreeing(store, Shape(record_query([label]), extractors.labelled([field])), html)
            ranked.append((len(odd) > 0.05 * len(html), len({*found.values()}) == 1, len(odd), label, field))
    if len(ranked) < 5 or sorted(ranked)[4][0]:
        raise SystemExit("these pages do not have five labelled values that every contender reads alike")
    return [field for *_, field in sorted(ranked)[:5]]


def shapes_for(fields: list[Field]) -> dict[str, Shape]:
    label = fields[0].label
    pattern = "^" + label.replace(".", r"\.") + " ?:?$"
    return {
        "five fields": Shape(record_query([field.label for field in fields]), extractors.labelled(fields)),
        "table column": Shape(
            'for head in Text("Tissue"), cell in Text(*) where cell in_column head return cell',
            extractors.table_column(),
        ),
        "four-way join": Shape(PAPER_QUERY, extractors.table_cell()),
        "regex anchor": Shape(
            record_query([label]).replace(f'"{label}"', f'text ~ "{pattern}"'),
            extractors.labelled(fields[:1], by_pattern=True),
        ),
    }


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


def peer_rate(peer: Extractor, pages: list[bytes]) -> float:
    """Pages a second, on a sample that takes each core about a second."""
    rounds = max(1, round(1 / best_seconds(lambda: [peer(page) for page in pages], 1)))
    return (
        CORES * rounds * len(pages) / seconds_on_all_cores(lambda _: [peer(page) for page in pages * rounds])
    )


def query_rates(store: Store, small: Store, shape: Shape, pages: list[bytes]) -> dict[str, float]:
    count = len(store.snapshots())

    def literal(on: Store) -> list[object]:
        return list(running.run(load_plan(shape.query), on.target(), rules=()))

    native = partial(small.run, shape.query, engine="native")
    if not (list(small.run(shape.query)) == literal(small) == list(native())):
        raise SystemExit(f"the engines disagree on:\n{shape.query}")
    return {
        "raq2sql": count / best_seconds(lambda: list(Store(store.path).run(shape.query)), 7),
        "literal_sql": count / best_seconds(partial(literal, store), 2),
        "native": CORES * len(pages) / seconds_on_all_cores(lambda _: list(native()), 1),
        **{name: peer_rate(peer, pages) for name, peer in shape.peers.items()},
    }


def ratios(rates: dict[str, float]) -> dict[str, float]:
    others = {"fastest_html_extractor": max(rates["frostwork"], rates["selectolax"])}
    others |= {name: rates[name] for name in ("lxml", "literal_sql", "native")}
    return {name: round(rates["raq2sql"] / rate, 1) for name, rate in others.items()}


def prepare(source: Path | None, folder: Path) -> tuple[Store, dict[str, Shape], dict[str, bytes]]:
    """A store of the pages on which all contenders give the same values, for every shape."""
    files = speed_pages.write_pages(source, folder / "pages")
    html = {str(file): file.read_bytes() for file in files}
    store = Store(folder / "small.db")
    store.capture(files)
    fields = pick_fields(store, html)
    shapes = shapes_for(fields)
    odd = set().union(*(disagreeing(store, shape, html) for shape in shapes.values()))
    if len(odd) > len(html) / 4:
        raise SystemExit(f"the contenders disagree on {len(odd)} of {len(html)} pages")
    for page in odd:
        store.prune(page=page)
        del html[page]
    print(f"labels: {', '.join(field.label for field in fields)}")
    print(f"all contenders give the same values on {len(html)} pages; {len(odd)} others are left out")
    return store, shapes, html


def main(source: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as name:
        small, shapes, html = prepare(source, Path(name))
        store = speed_pages.multiplied(small, Path(name) / "large.db", SNAPSHOTS)
        print(f"pages a second on {CORES} cores, over {len(store.snapshots()):,} snapshots")
        rates = {}
        for title, shape in shapes.items():
            rates[title] = query_rates(store, small, shape, [*html.values()])
            print(f"{title:14}", "  ".join(f"{who} {rate:,.0f}" for who, rate in rates[title].items()))
            print(" " * 14, "  ".join(f"{ratio}x {who}" for who, ratio in ratios(rates[title]).items()))
        captures = capture.compare([Path(page).as_uri() for page in html])
    print(f"{'capture':14}", "  ".join(f"{name} {figure}" for name, figure in captures.items()))
    record = rates["five fields"]
    for peer in ("frostwork", "selectolax", "lxml"):
        saved = 1 / record[peer] - 1 / record["raq2sql"]
        queries = 1 / captures["pages_a_second"] / saved
        print(f"against {peer}, capture pays for itself after {queries:,.0f} queries")
    script = round(captures["ratio"], 1)
    print(json.dumps({**ratios(record), "playwright_script": script}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:2]))
