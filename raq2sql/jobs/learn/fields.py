"""Search for the rule that reads one field of every example."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from itertools import chain
from math import exp, log2

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.filters import combinations, describing, quotes_a_value
from raq2sql.jobs.learn.finding import Sightings, loose, read, same
from raq2sql.jobs.learn.links import Routes, Way, cheapest
from raq2sql.jobs.learn.patterns import cuts
from raq2sql.jobs.learn.risk import Scene
from raq2sql.jobs.learn.rules import Cut, Filters, Link, Place, Rule, Value, label
from raq2sql.jobs.learn.site import style
from raq2sql.language.plan import Direction
from raq2sql.model.folding import fold

# Rules that cost this little need no search for anchors of anchors.
_GOOD = 2.2
_MISSED = 8.0  # for a rule that gives null for every example but one
_MOST_TARGETS = 12
_MOST_TRIALS = 150
_MOST_SEEDS = 3


@dataclass
class Case:
    """One example of a field. A value of None says that the field is absent."""

    scene: Scene
    value: Value
    seen: Sightings


def search(cases: list[Case], margin: float) -> list[Rule]:
    """The rules that get no example wrong and cost at most `margin` more than the best, cheapest first."""
    return _Search(cases, margin).run()


class _Search:
    def __init__(self, cases: list[Case], margin: float) -> None:
        self.cases = cases
        self.present = [case for case in cases if case.value is not None]
        self.site = cases[0].scene.site
        for case in cases:
            case.scene.is_unvaried = len(self.present) > 1 and len({each.value for each in self.present}) == 1
        self.margin = margin
        self.rules: dict[Link, Rule | None] = {}
        self.best = 100.0
        self.cut = cache(self._cut)
        self.choices = cache(self._choices)

    def run(self) -> list[Rule]:
        first = self.present[0]
        self._explore(first, deep=False)
        if self.best > _GOOD and len(self.present) > 1:
            self._try(self._merged())
        if self.best > _GOOD or first.scene.bound:
            self._explore(first, deep=True)
        for case in self.present[1:_MOST_SEEDS]:
            if self.best > 2 * _GOOD:
                self._explore(case, deep=True)
        found = [rule for rule in self.rules.values() if rule and rule.cost <= self.best + self.margin]
        return sorted(found, key=lambda rule: rule.cost)

    def _explore(self, case: Case, deep: bool) -> None:
        routes = Routes(case.scene, deep)
        for cost, box in self._targets(case):
            # Long routes are tried only to beat the best, not to stand beside it.
            budget = self.best + (0 if deep and not case.scene.bound else self.margin) - cost
            if budget > -0.2:
                own = [Way(0.0, link) for link, each in case.scene.bound.items() if each is box]
                ways = routes.ways(box, self.choices(self.cases.index(case), box), budget)
                self._try(Way(cost + way.cost, way.link) for way in chain(own, ways))

    def _try(self, ways: Iterator[Way]) -> None:
        for way in cheapest(_MOST_TRIALS, (way for way in ways if way.link not in self.rules)):
            if way.cost > self.best + self.margin:
                break
            if way.link not in self.rules:
                rule = self.rules[way.link] = self._rule(way.link)
                self.best = min(self.best, rule.cost if rule else self.best)

    def _targets(self, case: Case) -> list[tuple[float, Box]]:
        """Where the value stands, with the least that it costs to read it there."""
        view = case.scene.view
        home = next(reversed(case.scene.bound.values()), view.title or view.elements[0])
        near = nsmallest(3 * _MOST_TARGETS, case.seen, key=lambda box: abs(box.box_id - home.box_id))
        wholes = [box for box, seen in case.seen.items() if seen[0].is_whole and not case.scene.bound]
        priced = [
            (min(cut.cost for cut in self._cuts(case, box)) + _aside(case, box), box)
            for box in dict.fromkeys([*near[: 6 if case.scene.bound else None], *wholes[: 5 * _MOST_TARGETS]])
            if next(self._cuts(case, box), None)
        ]

        def promise(target: tuple[float, Box]) -> float:
            cost, box = target
            return cost + (not box.is_text) - bool(self.site.label_of(view, box))

        return nsmallest(_MOST_TARGETS, priced, key=promise)

    def _choices(self, index: int, box: Box) -> list[Filters]:
        """The filters that it shares with the value in most other examples."""
        case = self.cases[index]
        others = [each for each in self.present if each is not case]

        def is_common(filters: Filters) -> bool:
            lacking = sum(
                each.scene.view.passing(box.is_text, filters).isdisjoint(each.seen) for each in others
            )
            return lacking <= len(others) // 4

        found = describing(self.site, box, case.seen[box])
        choices = combinations(case.scene.view, box.is_text, found, is_common)
        is_link = box.is_text and case.seen[box][0].source == "href"
        if is_link and self.site.label_cost(case.scene.view, box) is not None:
            choices.insert(0, (label(box.text),))  # "Download" is the link's label, not its value
        return choices

    def _merged(self) -> Iterator[Way]:
        """One link for pages that word the label differently, or put the value on another side of it."""
        texts: list[str] = []
        directions: set[Direction] = set()
        for case in self.present:
            routes = Routes(case.scene)
            ways = [
                Way(cost + way.cost, way.link)
                for cost, box in self._targets(case)[:6]
                if box.is_text
                for way in routes.ways(box, [()], _GOOD)
                if way.link.pick == "next" and way.link.places[0].anchor.labels
                if way.link.places[0].direction in ("right_of", "below")
            ]
            if ways:
                [place] = min(ways, key=lambda way: way.cost).link.places
                texts += place.anchor.labels
                directions.add(place.direction)
        if texts and len(spellings := {fold(text): text for text in texts}) <= 4:
            anchor = Link("first", (label(*spellings.values()),))
            places = tuple(Place(direction, anchor) for direction in sorted(directions, reverse=True))
            yield Way(0.0, Link("next", (), places, either=len(places) > 1))

    def _rule(self, link: Link) -> Rule | None:
        boxes = []
        for case in self.cases:
            boxes.append(box := case.scene.pick(link))
            if box is not None and case.value is not None and box not in case.seen:
                return None
        found = self.cut(tuple(boxes))
        if found is None:
            return None
        cut, missed = found
        hits = [(case, box) for case, box in zip(self.cases, boxes, strict=True) if box in case.seen and box]
        costs = [case.scene.cost(link) for case, _ in hits]
        cost = (max(costs) + sum(costs) / len(costs)) / 2 + cut.cost + _unlikeness([box for _, box in hits])
        if missed:
            cost += _MISSED * (0.5 + missed / len(self.present))
        return Rule(cost + sum(_aside(case, box) for case, box in hits) / len(hits), link, cut)

    def _cuts(self, case: Case, box: Box) -> Iterator[Cut]:
        is_lone = len(self.present) == 1 and not case.scene.bound
        for seen in case.seen.get(box, ()):
            for cut in cuts(seen, isinstance(case.value, float)):
                # One example can't show whether a name beside the value is always there.
                has_name = is_lone and re.search(r"(?<!\\p)[A-Z]\w(?!.*:[^(]*\()", cut.pattern or "")
                cut = cut._replace(cost=cut.cost + 1.2 * bool(has_name))
                # A long text that happens to hold the value is a poor place to look for it.
                yield cut._replace(cost=cut.cost + min((len(seen.text) - seen.end + seen.start) / 150, 2.0))

    def _cut(self, boxes: tuple[Box | None, ...]) -> tuple[Cut, int] | None:
        """The cheapest cut that reads no box wrongly, and how many values it misses."""
        pairs = list(zip(self.cases, boxes, strict=True))
        options = {cut[1:]: cut for case, box in pairs[::-1] if box for cut in self._cuts(case, box)}
        unreached = sum(box is None and case.value is not None for case, box in pairs)
        best = None
        for cut in sorted(options.values(), key=lambda cut: cut.cost):
            missed = 0
            for case, box in pairs:
                value = read(box, cut)
                if not same(value, case.value):
                    if value is not None:
                        break
                    missed += 1
            else:
                if cut.pattern and quotes_a_value(self.site, cut.pattern):
                    continue
                if missed < (best[1] if best else len(self.present)):
                    best = cut, missed
                if missed == unreached:
                    break
        return best


def _aside(case: Case, box: Box) -> float:
    """Of the places that show a value, the one by the title is the page's own; the others mention it."""
    view = case.scene.view
    title = view.title
    if case.scene.bound or title is None:
        return 0.0

    def remoteness(each: Box) -> float:
        after = view.phrases_after(title, each)
        return min(0.25 * log2(1 + (after if after >= 0 else 4 - 2 * after) / 8), 1.2)

    is_title = any(
        2 * (seen.end - seen.start) > len(seen.text) / 2
        for seen in case.seen.get(title, ())
        if not seen.start
    )
    return remoteness(box) - min(map(remoteness, case.seen)) + 0.8 * (is_title and remoteness(box) > 0.05)


def _unlikeness(boxes: list[Box]) -> float:
    """Boxes of one field look alike; where they don't, a rule has met the values by chance."""
    styles = {style(box)[:2] for box in boxes}
    markup = {(box.tags, getattr(box, "class")) for box in boxes}
    return 0.8 * (len(styles) > 1) + 0.3 * (len(markup) > 1)


def rerank(rules: list[Rule], loss: Callable[[Rule], float]) -> list[Rule]:
    return sorted((rule._replace(cost=rule.cost + loss(rule)) for rule in rules), key=lambda rule: rule.cost)


def with_unlabelled(rules: list[Rule], cases: list[Case], others: Sequence[Scene]) -> list[Rule]:
    """Prefer the rules that, on pages with no examples, agree with the others and find what looks right."""
    site = cases[0].scene.site
    by_anchor = {(rule.link.pick, rule.link.places or rule.link.filters): rule for rule in reversed(rules)}
    rules = [_respelt(rule, others) for rule in sorted(by_anchor.values(), key=lambda rule: rule.cost)[:25]]

    def traits(scene: Scene, box: Box) -> tuple[object, ...]:
        named = site.label_of(scene.view, box)
        return style(box)[:2], box.tags, named and fold(named.text)[:4]

    known = {traits(case.scene, box) for case in cases for box in case.seen}

    def answer(scene: Scene, rule: Rule) -> tuple[Value, bool]:
        box = scene.pick(rule.link)
        value = read(box, rule.cut)
        is_likely = value is not None and box is not None and traits(scene, box) in known
        return loose(value) if isinstance(value, str) else value, is_likely

    # Rules that always answer alike are one witness.
    witnesses = {tuple(answer(scene, rule) for scene in others): rule for rule in reversed(rules)}
    losses = dict.fromkeys(witnesses.values(), 0.0)
    for answers in zip(*witnesses, strict=True):
        votes: dict[Value, float] = defaultdict(float)
        for rule, (value, is_likely) in zip(losses, answers, strict=True):
            votes[value] += exp(rules[0].cost - rule.cost) * (1 if is_likely else 0.1)
        for rule, (value, _) in zip(losses, answers, strict=True):
            dissent = 1 - votes[value] / sum(votes.values())
            losses[rule] += dissent * (4 if value is None else 8) / len(others)
    return rerank(list(losses), losses.__getitem__)


def _respelt(rule: Rule, others: Sequence[Scene]) -> Rule:
    """Add the plural or singular of a label, where a page has that in its place."""
    if len(rule.link.places) != 1 or not (anchor := rule.link.places[0].anchor).labels:
        return rule
    known = fold(anchor.labels[0])
    found = [
        boxes[0].text
        for scene in others
        if not scene.pick(anchor, "anchor")
        for text, boxes in scene.view.index(True, "text").items()
        if boxes[0].label and boxes[0].text.isprintable() and len(min(text, known, key=len)) > 3
        if text in (known + "s", known + "es", known + "(s)") or known in (text + "s", text + "es")
    ]
    anchor = anchor._replace(filters=(label(*anchor.labels, *found), *anchor.filters[1:]))
    return rule._replace(link=rule.link._replace(places=(rule.link.places[0]._replace(anchor=anchor),)))
