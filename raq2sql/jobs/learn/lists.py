"""Learn a list: what each of its rows starts from, and how the other fields are reached from there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from itertools import pairwise

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed
from raq2sql.jobs.learn.examples import Sample
from raq2sql.jobs.learn.fields import Case, rerank, search
from raq2sql.jobs.learn.finding import read
from raq2sql.jobs.learn.likeness import Likeness
from raq2sql.jobs.learn.links import Way, cheapest
from raq2sql.jobs.learn.risk import Scene
from raq2sql.jobs.learn.rules import Link, Role, Rule
from raq2sql.jobs.learn.scopes import Scopes, rows_of
from raq2sql.jobs.learn.site import Site
from raq2sql.jobs.learn.view import Bound

_LOST_FIELD = 30.0
_MOST_KEYS = 6
_MOST_ROWS_TRIED = 24
_MOST_RULES_TRIED = 60


@dataclass
class Listing:
    cost: float
    rules: dict[str, Rule]


def learn_list(site: Site, samples: list[Sample], fields: list[str]) -> list[Listing]:
    """Readings of the examples as a list, cheapest first."""
    return sorted(_Lists(site, samples, fields).listings(), key=lambda listing: listing.cost)


def _spread_of(sample: Sample, box: Box) -> int:
    """How far a row's values are from a box, in the page's source."""
    return sum(
        min((abs(each.box_id - box.box_id) for each in seen), default=0) for seen in sample.seen.values()
    )


class _Lists:
    def __init__(self, site: Site, samples: list[Sample], fields: list[str]) -> None:
        self.site = site
        [(self.view, _)] = Counter(sample.view for sample in samples).most_common(1)
        self.fields = fields
        self.samples = [sample for sample in samples if sample.view is self.view]
        self.elsewhere = [sample for sample in samples if sample.view is not self.view]
        self.likeness = Likeness(self.view)
        self.kin = cache(self.likeness.kin)

    def listings(self) -> Iterator[Listing]:
        keys = [(boxes, self.kin(boxes, self.likeness.parting(boxes))) for boxes in self._keys()]
        most = max((len(kin) for _, kin in keys), default=0)
        best = _LOST_FIELD * len(self.fields)
        for order, (boxes, kin) in enumerate(keys):
            # Rows that start from a field that some lack would be dropped.
            handicap = 0.1 * order + 8 * (1 - len(kin) / most) + 0.6 * (not boxes[0].is_text)
            top, first = min(zip(boxes, self.samples, strict=True), key=lambda pair: pair[0].reading_order)
            seen = [each for field in first.seen.values() for each in field.get(top, ())]
            is_all = all(top in field for field in first.seen.values())
            ways = Scopes(self.site, self.likeness, list(boxes), kin).ways(
                seen, "value" if is_all else "both"
            )
            for way in cheapest(2, ways) if handicap < best else ():
                if way.cost + handicap < best and (listing := self._listing(way, boxes, best - handicap)):
                    listing.cost += handicap
                    best = min(best, listing.cost)
                    yield listing

    def _keys(self) -> list[tuple[Box, ...]]:
        """For each field that could start a row, its box in each example; then the cards that hold them."""
        everywhere = [field for field in self.fields if all(each.seen.get(field) for each in self.samples)]
        found = list(dict.fromkeys(boxes for field in everywhere for boxes in self._alike(field)))
        # A row is read from its first field on.
        found = nsmallest(_MOST_KEYS, found, key=lambda boxes: (not boxes[0].is_text, boxes[0].box_id))
        if found and len(self.fields) > 1:
            depth = self.likeness.parting(found[0])
            cards = tuple(block for box in found[0] for block in self.likeness.blocks(box)[depth : depth + 1])
            found += [cards] * (len(set(cards)) == len(self.samples))
        return found

    def _alike(self, field: str) -> list[tuple[Box, ...]]:
        """The boxes that show a field in each example and are most like one another."""

        def doubts(sample: Sample) -> dict[Box, float]:
            """Least for a box that holds the value alone, with the row's other values close by."""
            return {
                self._whole(box): (box is not self._whole(box) or not seen[0].is_whole)
                + 0.5 * (not box.is_text)
                + min(_spread_of(sample, box) / 50, 3)
                for box, seen in sample.seen[field].items()
            }

        firsts, *others = map(doubts, self.samples)
        choices = {}
        for first in nsmallest(8, firsts, key=firsts.__getitem__):
            boxes, total = [first], firsts[first] * len(self.samples)
            for options in others:
                priced = {
                    box: self.likeness.distance(first, box) + doubt + abs(box.box_id - first.box_id) / 1e6
                    for box, doubt in options.items()
                    if box not in boxes and box.is_text == first.is_text
                }
                if priced:
                    boxes.append(min(priced, key=priced.__getitem__))
                    total += priced[boxes[-1]]
            if len(boxes) == len(self.samples):
                choices[tuple(boxes)] = total
        return nsmallest(2, choices, key=choices.__getitem__)

    def _whole(self, box: Box) -> Box:
        return self.view.page.readings[box.whole_id] if box.is_text else box

    def _listing(self, way: Way, boxes: tuple[Box, ...], budget: float) -> Listing | None:
        key, listing = way.link, Listing(way.cost, {})
        rows = rows_of(self.view, key)
        by_box = {row[key]: row for row in rows}
        placed = [(sample, by_box[box]) for sample, box in zip(self.samples, boxes, strict=True)]
        for sample in self.elsewhere:
            if there := {row[key]: row for row in rows_of(sample.view, key)}:
                placed.append(
                    (
                        sample,
                        there[min((_spread_of(sample, box), at, box) for at, box in enumerate(there))[2]],
                    )
                )
            else:
                listing.cost += _LOST_FIELD / 2
        # Rows are tried with their neighbours, so that one that borrows from the next is seen.
        stride = max(3 * len(rows) // _MOST_ROWS_TRIED, 3)
        tried = [row for at, row in enumerate(rows) if at % stride < 3]
        for field in self.fields:
            cases = [
                Case(Scene(self.site, sample.view, field, row), sample.values[field], sample.seen[field])
                for sample, row in placed
                if field in sample.values
            ]
            if rules := search(cases, margin=5.0) if any(case.seen for case in cases) else []:
                listing.rules[field] = self._best_for_all(rules, cases, tried, self.likeness.parting(boxes))
            listing.cost += listing.rules[field].cost if rules else _LOST_FIELD
            if listing.cost > budget:
                return None
        is_anchor = any(key in rule.link.anchors() for rule in listing.rules.values())
        is_read = any(rule.link == key for rule in listing.rules.values())
        role: Role = "value" if not is_anchor else "both" if is_read else "anchor"
        return listing if (is_anchor or is_read) and rows_of(self.view, key, role) == rows else None

    def _best_for_all(self, rules: list[Rule], cases: list[Case], rows: list[Bound], depth: int) -> Rule:
        """The rule that in the other rows, too, takes a box of the examples' kind, and no other row's."""
        key = next(reversed(rows[0]))

        def loss(rule: Rule) -> float:
            picks = (case.scene.pick(rule.link) for case in cases if case.scene.view is self.view)
            shown = tuple(self._whole(box) for box in picks if box)
            picked = (self.view.pick(rule.link, row) for row in rows)
            found = [self._whole(box) for box in picked if box and read(box, rule.cut) is not None]
            is_shared = len({*shown}) < len(shown)  # as a heading over several rows is
            repeats = 0 if is_shared else len(found) - len({*found})
            is_labelled = any(link.labels for link in {*rule.link.anchors()} - {*key.anchors()})
            kin = self.kin(shown, depth) if shown else frozenset(found)
            strangers = sum(box not in kin for box in found) * (0.1 if is_labelled else 1)
            shares = (20 * repeats + 10 * strangers + 8 * (len(rows) - len(found))) / len(rows)
            could_borrow = not is_shared and self._could_borrow(rule.link, rows)
            return shares + 4 * bool(repeats) + (strangers >= 1) + 2 * could_borrow

        best = rules[0]._replace(cost=rules[0].cost + loss(rules[0]))
        rivals = [rule for rule in rules[1:_MOST_RULES_TRIED] if rule.cost < best.cost]
        return min([best, *rerank(rivals, loss)], key=lambda rule: rule.cost)

    def _could_borrow(self, value: Link, rows: list[Bound]) -> bool:
        """Whether, in a row that lacked the field, some link would reach into the next row."""
        view, key = self.view, next(reversed(rows[0]))
        for link in (each for each in value.chain() if each.pick and key in each.anchors()):
            for one, other in (pair for rows_ in pairwise(rows[:6]) for pair in (rows_, rows_[::-1])):
                # `next` stops at the first text, which is the next row's start at the latest.
                target = other[key] if link.pick == "next" else view.pick(link, other, "anchor")
                anchors = [view.pick(place.anchor, one, "anchor") for place in link.places]
                if target in view.passing(link.is_text, link.filters) and all(
                    target and anchor and is_placed(target, place.direction, anchor, place.within)
                    for place, anchor in zip(link.places, anchors, strict=True)
                ):
                    return not link.places[0].anchor.labels
        return False
