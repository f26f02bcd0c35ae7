"""Judge extracted values as right, wrong or missing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmarks.swde import plain


@dataclass
class Outcome:
    group: str
    place: str
    truth: Sequence[str | float]  # any of these is right, and so is a list of them all
    found: str | float | None

    @property
    def verdict(self) -> str:
        found = plain(self.found) if isinstance(self.found, str) else self.found
        if found is None or found == "":
            return "missing"
        lists = [mark.join(map(str, self.truth)) for mark in (", ", " | ")]
        return "right" if found in [*self.truth, *lists] else "wrong"


def tally(outcomes: Iterable[Outcome]) -> tuple[int, int, int]:
    counts = Counter(each.verdict for each in outcomes)
    return counts["right"], counts["wrong"], counts["missing"]


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---", *["---:"] * (len(headings) - 1)], *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
