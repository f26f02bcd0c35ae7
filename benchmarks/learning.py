"""How well queries learned from two examples do on the other pages of their site.

python -m benchmarks.learning FOLDER [WORK]

FOLDER holds swde, styled or both. WORK keeps the captures and redesigns for another run.
"""

import json
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from playwright.sync_api import Page

import raq2sql
from benchmarks import swde
from benchmarks.redesigns import MARKUP_CHANGES, offline_tab, redesign
from benchmarks.robustness_peers import PEERS
from benchmarks.robustness_tasks import Field
from benchmarks.scoring import Outcome, table, tally
from raq2sql.model.folding import fold

UNCHANGED, CHANGED, OVERHAULED, EVERY = (
    "Unchanged",
    "One markup change",
    "Overhauled",
    "Unchanged, every page",
)
_TESTED = slice(2, 10)  # most sites have ten pages
_PEERS = ("Recorded XPath", "Scrapling adaptive")

Trial = tuple[str, Path, Path]  # a condition, the file to read, and the page whose answers it has


def trials(tab: Page, site: swde.Site, work: Path) -> list[Trial]:
    """Each test page as it is, overhauled, and after the next markup change that applies to it."""
    singles = [change for change in MARKUP_CHANGES if change != "overhaul"]
    found = []
    for seed, page in enumerate(site.pages[_TESTED]):
        folder = work / site.name / page.stem
        if not folder.exists():
            redesign(tab, page, folder, ["overhaul"], seed)
            turn = seed % len(singles)
            next(
                each
                for each in singles[turn:] + singles[:turn]
                if each in redesign(tab, page, folder, [each], seed)
            )
        [changed] = [file for file in folder.iterdir() if file.stem in singles]
        found += [
            (UNCHANGED, page, page),
            (CHANGED, changed, page),
            (OVERHAULED, folder / "overhaul.html", page),
        ]
    return found


def captured(path: Path, files: list[Path]) -> raq2sql.Store:
    store = raq2sql.Store(path)
    if not path.exists():
        store.capture(files)
    return store


def examples(site: swde.Site) -> list[dict[str, str]]:
    return [
        {"_page": str(page), **{name: texts[0] for name, texts in site.truth[page].items() if texts}}
        for page in site.pages[:2]
    ]


def judged(site: swde.Site, trial: Trial, values: dict[str, str | None]) -> Iterator[Outcome]:
    """A value where the page has none is wrong."""
    condition, file, page = trial
    for name, truth in site.truth[page].items():
        is_taught = any(name in example for example in examples(site))
        if is_taught and (truth or values.get(name)):
            yield Outcome(condition, f"{file} {name}", truth, values.get(name))


def learned(site: swde.Site, store: raq2sql.Store, tried: list[Trial]) -> Iterator[Outcome]:
    query = raq2sql.learn(examples=examples(site), db=store)
    rows = {Path(row["_page"]): row for row in store.run(query, page=f"*/{site.name}/*")}
    for trial in [*tried, *((EVERY, page, page) for page in site.pages[2:])]:
        yield from judged(site, trial, rows[trial[1]])


def peers(tab: Page, site: swde.Site, tried: list[Trial]) -> Iterator[tuple[str, Outcome]]:
    """A peer records on either example, and keeps a way that is right on most of the two."""
    ways = defaultdict(list)
    for page in site.pages[:2]:
        tab.goto(page.as_uri())
        for name, truth in site.truth[page].items():
            for peer in _PEERS if truth else ():
                ways[peer, name] += list(PEERS[peer](tab, Field(site.labels.get(name, name), tuple(truth))))[
                    :4
                ]

    def value(read, name: str) -> str:
        """A peer is forgiven for bringing the label along."""
        return (read(tab) or "").strip().removeprefix(f"{site.labels.get(name, name)}:")

    scores: dict[object, int] = defaultdict(int)
    for page in site.pages[:2]:
        tab.goto(page.as_uri())
        for (_, name), readers in ways.items():
            for read in readers:
                scores[read] += Outcome("", "", site.truth[page][name], value(read, name)).verdict == "right"
    kept = {key: max(readers, key=scores.__getitem__) for key, readers in ways.items() if readers}
    for trial in tried:
        tab.goto(trial[1].as_uri())
        for peer in _PEERS:
            values = {name: value(read, name) for (owner, name), read in kept.items() if owner == peer}
            yield from ((peer, outcome) for outcome in judged(site, trial, values))


def speed(tab: Page, site: swde.Site, store: raq2sql.Store) -> float:
    """The time to learn from two stored pages, in loads of those pages."""

    def load_ten() -> None:
        for page in site.pages[:2] * 5:
            tab.goto(page.as_uri())
            tab.evaluate("document.documentElement.offsetHeight")

    times = [time.perf_counter()]
    for task in (load_ten, lambda: raq2sql.learn(examples=examples(site), db=store)):
        task()
        times.append(time.perf_counter())
    return 10 * (times[2] - times[1]) / (times[1] - times[0])


def report_sites(sites: list[swde.Site], work: Path) -> None:
    results: dict[tuple[str, str], list[Outcome]] = defaultdict(list)
    loads = {}
    with offline_tab() as tab:
        tried = {site.name: trials(tab, site, work) for site in sites}
    files = [file for site in sites for file in (*site.pages, *(each for _, each, _ in tried[site.name]))]
    store = captured(work / "swde.db", list(dict.fromkeys(files)))
    with offline_tab() as tab:
        for site in sites:
            print(site.name, file=sys.stderr)
            results["raq2sql learn", site.name] += learned(site, store, tried[site.name])
            for peer, outcome in peers(tab, site, tried[site.name]):
                results[peer, site.name].append(outcome)
            loads[site.name] = speed(tab, site, store)

    def shares(tool: str, names: list[str], condition: str) -> str:
        counts = [tally(each for each in results[tool, name] if each.group == condition) for name in names]
        parts = [[100 * part / sum(count) for part in count] for count in counts if sum(count)]
        return " / ".join(f"{mean(column):.1f}" for column in zip(*parts, strict=True)) or "-"

    conditions = [UNCHANGED, CHANGED, OVERHAULED, EVERY]
    means = [
        [tool, *(shares(tool, list(loads), each) for each in conditions)]
        for tool in ("raq2sql learn", *_PEERS)
    ]
    print(table(["Right / wrong / missing, mean % over sites", *conditions], means), end="\n\n")
    each_site = [
        [name, *(shares("raq2sql learn", [name], each) for each in conditions), f"{loads[name]:.1f}"]
        for name in loads
    ]
    print(table(["Site", *conditions, "Time to learn, in page loads"], each_site), end="\n\n")
    print(
        f"Time to learn, in page loads: median {median(loads.values()):.1f}, most {max(loads.values()):.1f}\n"
    )


def report_lists(folder: Path, work: Path) -> None:
    """A list is learned if the query gives each of its documents, by name and address, and no other row."""
    answers = json.loads((folder / "truth.json").read_bytes())
    truths = {folder / name: rows for name, rows in answers.items() if isinstance(rows, list)}
    store = captured(work / "styled.db", list(truths))

    def documents(rows) -> set[tuple[str, str]]:
        return {(fold(row.get("name") or "").replace(" ", ""), unquote(row.get("url") or "")) for row in rows}

    lines = []
    for page, truth in sorted(truths.items()):
        try:
            found = documents(store.run(raq2sql.learn(page, truth[:2], db=store), page=str(page)))
        except raq2sql.InputError:
            found = set()
        wanted = documents(truth)
        lines.append([page.stem, len(wanted), len(found & wanted), len(found - wanted)])
    print(table(["List", "Documents", "Found", "Other rows"], lines), end="\n\n")
    exact = sum(wanted == found and not other for _, wanted, found, other in lines)
    print(f"Lists learned exactly: {exact} of {len(lines)}")


def main(folder: str, work: str | None = None) -> None:
    warnings.simplefilter("ignore", raq2sql.PageWarning)
    corpora = Path(folder).absolute()
    sites, styled = swde.sites(corpora), corpora / "styled"
    if not sites and not styled.is_dir():
        sys.exit(f"found no corpus in {folder}\n{__doc__}")
    with TemporaryDirectory() as scratch:
        kept = Path(work or scratch).resolve()
        kept.mkdir(parents=True, exist_ok=True)
        if sites:
            report_sites(sites, kept)
        if styled.is_dir():
            report_lists(styled, kept)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
