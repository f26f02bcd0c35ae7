"""What the user should know about a learned query, as notices and as comments in it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.cases import Case, LoadedPage, overlap
from raq2sql.jobs.learn.examples import Value
from raq2sql.jobs.learn.finding import closest, same
from raq2sql.jobs.learn.rules import Rule
from raq2sql.jobs.learn.weights import LAST_RESORTS, TIE, Features
from raq2sql.language.plan import sought_labels, sought_texts
from raq2sql.model.wording import shortened
from raq2sql.output.results import Notice

_MOST_NAMED = 3


class Doubts:
    def __init__(self) -> None:
        self.notices: list[Notice] = []
        self.comments: dict[str, str] = {}
        self._unfound: set[tuple[str, str, str]] = set()
        self._misses: dict[str, int] = defaultdict(int)

    def add(self, subject: str, doubt: str, page: str | None = None, failed: bool = False) -> None:
        self.comments.setdefault(subject, f"Check {subject}: {doubt}.")
        self.notices.append(Notice(page, f"{subject}: {doubt}", failed=failed))

    def not_found(self, page: LoadedPage, field: str, value: Value) -> None:
        near = ", ".join(map(_shown, closest(page.page, value)))
        hint = f"; the closest are {near}" if near else ""
        self.notices.append(Notice(page.name, f"{field}: {_shown(value)} is not on the page{hint}", True))
        self._unfound.add((page.name, field, repr(value)))

    def not_learned(self, field: str, cases: Sequence[Case]) -> None:
        self.comments[field] = f"{field} was not learned."
        places = [
            f"in {_shown(next(iter(case.sightings[field].values()))[0].text)} on {case.page.name}"
            for case in cases
        ]
        reason = f"no one rule fits its examples, which are {'; '.join(places[:_MOST_NAMED])}"
        if places or not any(name == field for _, name, _ in self._unfound):
            self.notices.append(
                Notice(None, f"{field}: {reason if places else 'no example gives it a value'}", True)
            )

    def last_resorts(self, subject: str, features: Features) -> None:
        if means := [LAST_RESORTS[each] for each in dict.fromkeys(features) if each in LAST_RESORTS]:
            self.add(subject, f"found by {' and '.join(means)}, which may differ on other pages")

    def ambiguity(self, field: str, cases: Sequence[Case], rules: Sequence[Rule]) -> None:
        """Say so if the value stands in several places, and nothing tells which was meant."""
        if len({repr(case.values[field]) for case in cases}) > 1 or "named_alike" in rules[0].route.features:
            return
        places: dict[Box, str] = {}
        for rule in (each for each in rules if each.cost <= rules[0].cost + TIE):
            variables = [step.variable for step in rule.route.steps]
            labels = [text for each in variables for text in sought_labels(each) + sought_texts(each)]
            place = f"by {' and '.join(map(_shown, labels))}" if labels else f"in {_shown(rule.box.text)}"
            if not any(place == known or overlap(rule.box, other) for other, known in places.items()):
                places[rule.box] = place
        taken, *others = places.values()
        if others:
            doubt = f"{_shown(cases[0].values[field])} is ambiguous; took the one {taken}, but it is also "
            advice = "; add an example from a page where they differ"
            self.add(field, doubt + " and ".join(others[:_MOST_NAMED]) + advice, cases[0].page.name)

    def check(
        self, page: str, rows: list[dict[str, Any]], examples: Iterable[tuple[dict[str, Value], bool]]
    ) -> None:
        """Name each right example that a page's rows lack, and each wrong one that they have."""
        ahead = deque(rows)
        for values, is_wrong in examples:
            wanted = {
                name: value
                for name, value in values.items()
                if (page, name, repr(value)) not in self._unfound
            }
            row = _likest(ahead, wanted)
            missed = [name for name, value in wanted.items() if not same(row.get(name), value)]
            if not is_wrong:
                for name in missed:
                    self._miss(
                        page,
                        name,
                        f"gives {_shown(row.get(name))} where the example has {_shown(wanted[name])}",
                    )
            elif wanted and not missed:
                name, value = next(iter(wanted.items()))
                self._miss(page, name, f"still gives {_shown(value)}, which is wrong")

    def _miss(self, page: str, field: str, fault: str) -> None:
        self._misses[field] += 1
        if self._misses[field] <= _MOST_NAMED:
            self.add(field, f"the query {fault}", page, failed=True)
        elif self._misses[field] == _MOST_NAMED + 1:
            self.add(field, "more examples differ", failed=True)


def _likest(rows: deque[dict[str, Any]], wanted: dict[str, Value]) -> dict[str, Any]:
    """The search goes on from the last row found, since examples mostly come in the order of the rows."""
    best, most = {}, -1
    for _ in range(len(rows)):
        row = rows[0]
        rows.rotate(-1)
        if (count := sum(same(row[name], value) for name, value in wanted.items())) > most:
            best, most = row, count
        if most == len(wanted):
            break
    return best


def _shown(value: object) -> str:
    if isinstance(value, list):
        return shortened(f"[{', '.join(map(_shown, value))}]", 100)
    if isinstance(value, str):
        return '"' + shortened("".join(each if each.isprintable() else " " for each in value), 70) + '"'
    return "null" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
