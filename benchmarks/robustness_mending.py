"""How often `mend` restores a broken query, and how often it is wrong.

python -m benchmarks.robustness_mending FOLDER [PAGES_PER_SITE]

FOLDER holds any of redesigns, swde and coverage-history.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import raq2sql
from benchmarks import coverage_history
from benchmarks.redesigns import ORIGINAL, offline_tab, redesign
from benchmarks.robustness_tasks import Tasks, from_corpora, wordings
from benchmarks.scoring import Outcome, table
from raq2sql import Store

# The name of a row of the report, a place, and "right", "wrong" or "missing".
Verdicts = Iterator[tuple[str, str, str]]

_REPORT = 'for r in Record("Module") return {{file: r["Module"], value: number(r["{}"])}}'
# In the real history, these columns gave way to others with the same shape, in the same place.
_REPLACED = ("run", "br exec")


class Pages:
    """Saved pages, each rendered once."""

    def __init__(self, path: Path, files: list[Path]) -> None:
        self.store = Store(path, warn=False)
        self._ids = {Path(row["page"]): row["snapshot_id"] for row in self.store.capture(files)}

    def rows(self, query: str | None, page: Path) -> list[dict]:
        return list(self.store.run(query, page=str(page))) if query else []

    def mended(self, query: str, old: Path, new: Path) -> str | None:
        return self.store.mend(query, self._ids[old], self._ids[new]).query


def real(folder: Path, scratch: Path) -> Verdicts:
    """A list is learned from two values of the old page, and is then read from the new one."""
    truth = {folder / name: texts for name, texts in json.loads((folder / "truth.json").read_bytes()).items()}
    pages = Pages(scratch / "real.db", [*truth])
    for old in sorted(folder.glob("*.old.html")):
        new = old.with_name(old.name.replace(".old.", ".new."))
        try:
            query = raq2sql.learn(old, [{"value": text} for text in truth[old][:2]], db=pages.store)
        except raq2sql.InputError:
            query = None
        for name, each, page in (
            ("the old page", query, old),
            ("the new page, as learned", query, new),
            ("the new page, mended", query and pages.mended(query, old, new), new),
        ):
            texts = [row["value"] for row in pages.rows(each, page) if row["value"]]
            yield f"Real redesigns: {name}", old.name, _list_verdict(texts, truth[page])


def _list_verdict(found: list[str], truth: list[str]) -> str:
    """Nine in ten of each side must be on the other. The answers were tidied, so a near text counts."""
    ours, theirs = ({"".join(text.casefold().split()) for text in side} for side in (found, truth))
    pairs = [
        (a, b)
        for a in ours
        for b in theirs
        if (a in b and len(b) <= 2 * len(a)) or (b in a and len(a) <= 10 + 2 * len(b))
    ]
    if not ours:
        return "missing"
    shares = len({a for a, _ in pairs}) / len(ours), len({b for _, b in pairs}) / len(theirs)
    return "right" if min(shares) >= 0.9 else "wrong"


def scripted(tasks: Tasks, scratch: Path) -> Verdicts:
    """Only the values that the query reads before the change count."""
    versions, removed = {}, {}
    with offline_tab() as tab:
        for seed, (page, fields) in enumerate(tasks.items()):
            if fields:
                field = removed[page] = fields[seed % len(fields)]
                gone = {"label": field.column or field.label, "values": field.truth}
                folder = scratch / f"page-{seed}"
                versions[page] = redesign(
                    tab, page, folder, ("reworded", "removed"), seed, wordings(fields), gone
                )
    pages = Pages(scratch / "scripted.db", [file for each in versions.values() for file in each.values()])

    def verdict(query: str | None, file: Path, truth: tuple[str, ...]) -> str:
        return Outcome("", "", truth, next((row["value"] for row in pages.rows(query, file)), None)).verdict

    read = {
        page: [each for each in tasks[page] if verdict(each.query, files[ORIGINAL], each.truth) == "right"]
        for page, files in versions.items()
    }
    earlier = {new: old for old, new in pairwise(versions) if old.parent == new.parent}
    for page, files in versions.items():
        for field in read[page]:
            trials = {"Labels reworded": (page, "reworded")}
            if page in earlier and field.label in (each.label for each in read[earlier[page]]):
                trials["Labels reworded, and every value another"] = earlier[page], "reworded"
            if field is removed[page]:
                trials["The field removed"] = page, "removed"
            for name, (old, change) in trials.items():
                if change in files:
                    query = pages.mended(field.query, versions[old][ORIGINAL], files[change])
                    yield name, f"{page} {field.label}", verdict(query, files[change], field.truth)


def history(reports: list[Path], scratch: Path) -> Verdicts:
    """Each report is mended from the one before. A column that stays needs no edit, and others get none."""
    pages = Pages(scratch / "history.db", reports)
    for old, new in pairwise(reports):
        query = _REPORT.format("statements")
        verdict = "right" if pages.mended(query, old, new) == query else "wrong"
        yield "A real history: the query is left as it is", str(new), verdict
        before, after = (each.read_text("utf-8") for each in (old, new))
        for column in _REPLACED:
            if f">{column}<" in before and f">{column}<" not in after:
                verdict = "wrong" if pages.mended(_REPORT.format(column), old, new) else "missing"
                yield "A real history: a column removed for another", f"{new} {column}", verdict


def measure(folder: Path, pages_per_site: int, scratch: Path) -> Verdicts:
    if (folder / "redesigns").is_dir():
        yield from real(folder / "redesigns", scratch)
    if tasks := from_corpora(folder, pages_per_site):
        yield from scripted(tasks, scratch)
    if reports := coverage_history.versions(folder):
        yield from history(reports, scratch)


def main(folder: str, pages_per_site: str = "2") -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with TemporaryDirectory() as scratch:
        for name, place, verdict in measure(
            Path(folder).resolve(), int(pages_per_site), Path(scratch).resolve()
        ):
            counts[name][verdict] += 1
            if verdict != ("missing" if "removed" in name else "right"):
                print(f"{verdict}: {name}: {place}", file=sys.stderr)
    if not counts:
        sys.exit(f"found no corpus in {folder}\n{__doc__}")
    verdicts = ("right", "wrong", "missing")
    print(
        table(
            ["Task", *map(str.title, verdicts)],
            ([name, *(each[at] for at in verdicts)] for name, each in counts.items()),
        )
    )


if __name__ == "__main__":
    if not 1 < len(sys.argv) < 4 or not all(count.isdecimal() and int(count) for count in sys.argv[2:]):
        sys.exit(__doc__)
    main(*sys.argv[1:])
