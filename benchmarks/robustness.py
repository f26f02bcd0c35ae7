"""How often a query, fixed on the first version of a page, is still right after a redesign.

python -m benchmarks.robustness [FOLDER [PAGES_PER_SITE]]

FOLDER holds swde, coverage-history or both. Without it, a few generated pages are used.
`robustness_mending` measures what `mend` makes of the changes that break a query.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks import redesigns
from benchmarks.redesigns import CHANGES, ORIGINAL, offline_tab, redesign
from benchmarks.robustness_peers import PEERS
from benchmarks.robustness_tasks import Field, Tasks, from_corpora, samples, wordings
from benchmarks.scoring import Outcome, table, tally
from raq2sql import Store

Versions = dict[str, Path]
Results = dict[str, list[Outcome]]  # by contender; an outcome's group is its change

_SAME_LOOK = [*redesigns.MARKUP_CHANGES, *redesigns.STYLE_CHANGES, *redesigns.SOURCE_CHANGES]
_TOTALS = {
    "Markup and style": [*redesigns.MARKUP_CHANGES, *redesigns.STYLE_CHANGES],
    "All that keep what a reader sees": _SAME_LOOK,
    "All changes": list(CHANGES),
}


def measure(tasks: Tasks, scratch: Path) -> Results:
    """A peer is scored only on the fields that it can read on the first version; raq2sql on all."""
    results: Results = defaultdict(list, {"raq2sql": []})
    pages = []
    with offline_tab() as tab:
        for seed, (page, fields) in enumerate(tasks.items()):
            print(f"{seed + 1} of {len(tasks)}: {page}", file=sys.stderr)
            versions = redesign(tab, page, scratch / f"page-{seed}", seed=seed, wordings=wordings(fields))
            pages.append((page, versions, fields))
            for peer, outcome in _peers(tab, versions, fields):
                results[peer].append(outcome)
    store = Store(scratch / "versions.db")
    store.capture([file for _, versions, _ in pages for file in versions.values()])
    for page, versions, fields in pages:
        for field in fields:
            for row in store.run(field.query, page=f"{versions[ORIGINAL].parent}/*"):
                change = Path(row["_page"]).stem
                results["raq2sql"].append(Outcome(change, f"{page} {field.label}", field.truth, row["value"]))
    return results


def _peers(tab: Page, versions: Versions, fields: list[Field]) -> Iterator[tuple[str, Outcome]]:
    def outcome(change: str, field: Field, found: str | None) -> Outcome:
        """A peer is forgiven for bringing the label along."""
        value = found and found.strip().removeprefix(f"{field.label}:")
        return Outcome(change, field.label, field.truth, value)

    tab.goto(versions[ORIGINAL].as_uri())
    kept = {}
    for field in fields:
        for peer, ways in PEERS.items():
            right = (
                read for read in ways(tab, field) if outcome(ORIGINAL, field, read(tab)).verdict == "right"
            )
            if read := next(right, None):
                kept[peer, field] = read
    for change, file in versions.items():
        tab.goto(file.as_uri())
        yield from ((peer, outcome(change, field, read(tab))) for (peer, field), read in kept.items())


def report(results: Results) -> str:
    def counts(changes: list[str]) -> list[tuple[int, int, int]]:
        return [tally(each for each in outcomes if each.group in changes) for outcomes in results.values()]

    def shares(count: tuple[int, int, int]) -> str:
        return " / ".join(f"{100 * part / max(sum(count), 1):.1f}" for part in count)

    totals = [["Fields read on the first version", *(right for right, _, _ in counts([ORIGINAL]))]]
    totals += [[name, *map(shares, counts(changes))] for name, changes in _TOTALS.items()]
    each = [
        [
            description[0].upper() + description[1:],
            *(" / ".join(map(str, count)) for count in counts([change])),
        ]
        for change, description in CHANGES.items()
    ]
    found = {(outcome.group, outcome.place): outcome.found for outcome in results["raq2sql"]}
    moved = sum(
        value != found[ORIGINAL, place] for (change, place), value in found.items() if change == "jitter"
    )
    return "\n\n".join(
        (
            table(["Right / wrong / missing, %", *results], totals),
            table(["Right / wrong / missing, values", *results], each),
            f"Results of raq2sql that jitter changed: {moved}",
        )
    )


def main(folder: str | None = None, pages_per_site: str = "1") -> None:
    with TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        tasks = from_corpora(Path(folder), int(pages_per_site)) if folder else samples(scratch)
        if not tasks:
            sys.exit(f"found no corpus in {folder}\n{__doc__}")
        results = measure(tasks, scratch)
    for each in results["raq2sql"]:
        if each.verdict != "right" and each.group != "reworded":
            print(f"{each.verdict}: {each.group}: {each.place}: {each.found!r}", file=sys.stderr)
    print(report(results))


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(count.isdecimal() and int(count) for count in sys.argv[2:]):
        sys.exit(__doc__)
    main(*sys.argv[1:])
