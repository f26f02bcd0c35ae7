"""How often plain queries give the right value on real pages.

python -m benchmarks.accuracy FOLDER

FOLDER holds any of swde, coverage-history and filings.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lxml import html

from benchmarks import coverage_history, swde
from benchmarks.redesigns import offline_tab
from benchmarks.scoring import Outcome, table, tally
from raq2sql import Store

BY_LABEL = {
    "by `field`": "return {value: field($label)}",
    "by `first` and `next`": """
        let label := first Text($label)
        let value := next Text(*) right_of label or below label
        return value""",
}
EACH_FILE = 'for r in Record("Module") return {name: r["Module"], count: number(r["statements"])}'
TOTAL = 'let total := first Field("statements", row="Total") return {total: number(total)}'
FIRST_FIGURE = r"""
for label in Text(*)
let figure := nearest Text(text ~ "\d") right_of label
return {x: label.x1, y: label.y1, figure: number(figure)}
"""
# Each table row whose first text is a label and whose first figure the filer tagged.
_TAGGED_ROWS = r"""() => [...document.querySelectorAll("tr")].flatMap(row => {
    const [label, ...rest] = [...row.cells].filter(cell => cell.checkVisibility() && cell.innerText.trim());
    const cell = rest.find(cell => /\d/.test(cell.innerText));
    const tag = cell?.getElementsByTagName("ix:nonfraction")[0];
    if (!tag || !/\p{L}{2}/u.test(label.innerText)) return [];
    const {left, top, right, bottom} = label.getBoundingClientRect();
    const before = cell.textContent.slice(0, cell.textContent.indexOf(tag.textContent));
    const figure = parseFloat(tag.textContent.replaceAll(",", "")) * (/[(−-]\W*$/.test(before) ? -1 : 1);
    return isNaN(figure) || /\d/.test(before) ? [] : [[label.innerText, figure, left, top, right, bottom]];
})"""

Capture = Callable[[list[Path]], Store]


def labelled_values(folder: Path, capture: Capture) -> Iterator[Outcome]:
    for site in swde.sites(folder / "swde"):
        if not site.labels:
            continue
        store = capture(site.pages)
        for field, label in site.labels.items():
            for way, query in BY_LABEL.items():
                for row in store.run(query, params={"label": label}):
                    page = Path(row["_page"])
                    if field in site.labelled_on(page):
                        truth = site.truth[page][field]
                        yield Outcome(f"swde: {way}", f"{page} {label}", truth, row["value"])


def coverage_reports(folder: Path, capture: Capture) -> Iterator[Outcome]:
    if not (pages := coverage_history.versions(folder / "coverage-history")):
        return
    store = capture(pages)
    counts, totals = _by_page(store.run(EACH_FILE)), _by_page(store.run(TOTAL))
    for page in pages:
        found = {row["name"]: row["count"] for row in counts[page]}
        for name, count in coverage_history.statements(page).items():
            yield Outcome(
                "coverage-history: statements of each file", f"{page} {name}", [count], found.get(name)
            )
        # Statements are the second column in every version, so the source tells their sum.
        cells = html.parse(page).xpath("//tr[td/a]/td[2]/text()")
        yield Outcome("coverage-history: total", str(page), [sum(map(int, cells))], totals[page][0]["total"])


def filings(folder: Path, capture: Capture) -> Iterator[Outcome]:
    if not (pages := sorted(folder.glob("filings/*.htm*"))):
        return
    found = _by_page(capture(pages).run(FIRST_FIGURE))
    with offline_tab() as tab:
        for page in pages:
            tab.goto(page.as_uri())
            for label, figure, left, top, right, bottom in tab.evaluate(_TAGGED_ROWS):
                in_cell = (
                    row["figure"]
                    for row in found[page]
                    if top - 3 <= row["y"] < bottom - 3 and left - 3 <= row["x"] < right - 3
                )
                place = f"{page}@{top:.0f} " + re.sub(r"\s+", " ", label)[:60]
                yield Outcome("filings: first figure of a row", place, [figure], next(in_cell, None))


def _by_page(rows: Iterable[dict[str, Any]]) -> dict[Path, list[dict[str, Any]]]:
    pages = defaultdict(list)
    for row in rows:
        pages[Path(row["_page"])].append(row)
    return pages


def report(outcomes: list[Outcome]) -> None:
    if not outcomes:
        sys.exit(__doc__)
    for each in outcomes:
        if each.verdict != "right":
            print(f"{each.verdict}: {each.place}: {each.found!r} for {each.truth}", file=sys.stderr)
    names = dict.fromkeys(each.group for each in outcomes)
    groups = {name: tally(each for each in outcomes if each.group == name) for name in names}
    rows = [[name, sum(counts), *counts, f"{counts[0] / sum(counts):.2%}"] for name, counts in groups.items()]
    print(table(["Task", "Values", "Right", "Wrong", "Missing", "Share right"], rows))


def main(folder: Path) -> None:
    with TemporaryDirectory() as scratch:

        def capture(pages: list[Path]) -> Store:
            store = Store(Path(scratch, f"{pages[0].parent.name}.db"))
            store.capture(pages)
            return store

        tasks = (labelled_values, coverage_reports, filings)
        report([outcome for task in tasks for outcome in task(folder, capture)])


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute()) if len(sys.argv) == 2 else sys.exit(__doc__)
