"""How likely a link is to fail on pages not yet seen, as a cost.

A value beside its label costs 1. Style and shape add less than 1 each, and markup about 4.
"""

import re
from functools import cache
from math import log2

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed, reach
from raq2sql.jobs.learn.rules import Link, Role
from raq2sql.jobs.learn.site import Site
from raq2sql.jobs.learn.view import Bound, View
from raq2sql.language.plan import Direction
from raq2sql.model.geometry import SLACK
from raq2sql.model.snapshot import PHRASE, REST
from raq2sql.reading.limits import Label

Risk = tuple[float, float]  # a cost apart from filters, and the cost of having none


def words(text: str) -> set[str]:
    """The stems of a label's or a field's words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return {word[:5] for word in re.findall(r"[^\W\d_]{2,}|\d+", spaced)}


def is_title(box: Box) -> bool:
    return "h1" in box.tags.split()


def is_rest(box: Box) -> bool:
    return bool(box.is_text and box.kind == REST)


def comes_before(rival: Box, box: Box, direction: Direction) -> bool:
    """Whether a pick that goes this way would take the rival first."""
    lead = reach(box, direction)[0] - reach(rival, direction)[0]
    if direction == "inside" or abs(lead) <= SLACK:
        is_alike = rival.is_text == box.is_text
        return bool(
            rival.reading_order < box.reading_order if is_alike else (rival.y1, rival.x2) < (box.y1, box.x1)
        )
    return lead > 0


class Scene:
    """A page, or one row of its list, in which a field is sought."""

    def __init__(self, site: Site, view: View, field: str = "", bound: Bound | None = None) -> None:
        self.site = site
        self.view = view
        self.bound = bound or {}
        self.field_words = words(field)
        # Pages that agree on the field are about one thing, so they share data that passes for labels.
        self.is_unvaried = False
        self.passed_over = cache(self._passed_over)

    def pick(self, link: Link, role: Role = "value") -> Box | None:
        return self.view.pick(link, self.bound, role)

    def cost(self, link: Link, role: Role = "value") -> float:
        """The cost of a link and its anchors, by what they pick here."""
        box = self.pick(link, role)
        if box is None or link.pick is None:
            return 0.0
        anchors = {place: anchor for place in link.places if (anchor := self.pick(place.anchor, "anchor"))}
        if link.either:
            side = next(each for each in anchors if is_placed(box, each.direction, anchors[each], None))
            return 1.0 + self.cost(link._replace(places=(side,), either=False), role)
        own = self.own_cost(link, box, self.risk(link, box, list(anchors.values())))
        total = own + sum(self.cost(place.anchor, "anchor") for place in anchors)
        # However apt its labels, a longer way is never better than having the box already.
        return max(total, 0.3 + total / 10) if anchors and self.bound else total

    def own_cost(self, link: Link, box: Box, risk: Risk) -> float:
        """Filters can fail where the value is there; without them, a neighbour can pass for it."""
        cost = risk[0] + sum(each.cost for each in link.filters)
        if link.labels:
            twins = 0 if link.places else self.site.twins(link.filters)
            return cost + (0.4 + 0.3 * log2(twins) if twins else 0.0)
        if link.pick == "largest" and box.is_text:
            as_large = self.view.index(True, "font_size")[box.font_size]
            ties = self.view.passing(True, link.filters).intersection(as_large)
            if (count := sum(each.kind == PHRASE for each in ties)) > 1:
                cost += 1.5 + 0.6 * log2(count - 1)
            cost += 1.5 * any(each.name != "text" for each in link.filters)
        return cost + risk[1] * self.site.looseness(self.view, box.is_text, link.filters)

    def risk(self, link: Link, box: Box, anchors: list[Box]) -> Risk:
        if link.labels:
            doubt = self.site.label_cost(self.view, box)
            beside = 0.0 if not link.places else 0.9
            if link.places and self.bound:
                beside = 0.3 if link.places[0].within is None else 0.2
            cost = (3.0 if doubt is None else doubt) + beside + 0.3 * (len(link.labels) - 1)
            cost += 0.8 * (self.is_unvaried and box.label != Label.ALWAYS)
            return cost - self._fit(box.text), 0.0
        if len(anchors) > 1:
            is_wide = self.bound or len(self.view.lines[box.line]) > 2
            is_backwards = link.places[0].direction == "left_of"
            return (
                -0.3 if is_wide and self.heads_a_column(anchors[1], box) else 1.8
            ) + 0.5 * is_backwards, 0.0
        if anchors and link.places[0].direction == "inside" and anchors[0].is_text:
            return 0.3, 0.3
        cost, weight = self._placed_risk(link, box, anchors[0]) if anchors else self._free_risk(link, box)
        return cost + 0.6 * (not box.is_text), weight

    def heads_a_column(self, heading: Box, box: Box) -> bool:
        peers = [each for each in self.view.lines[heading.line] if each.table_last == heading.table_last]
        if len(peers) < 2 or len({(each.bold, each.font_size) for each in peers}) > 1:
            return False
        if (heading.bold and not box.bold) or "th" in heading.tags.split():
            return True
        # Plain headings show only as a first row of words over rows with figures.
        row = self.view.lines[box.line] if box.is_text else [box]
        figures = [any(re.search(r"\d", each.text) for each in line) for line in (peers, row)]
        is_apart = box.is_text and heading.look != box.look
        return figures == [False, True] and (is_apart or not self.view.anchors(heading, "in_column"))

    def _fit(self, text: str) -> float:
        """How much it counts that a label says what the field is called."""
        shared = words(text) & self.field_words
        return 0.2 + (len(shared) / len(words(text) | self.field_words)) ** 2 if shared else 0.0

    def _free_risk(self, link: Link, box: Box) -> Risk:
        if link.pick == "largest":
            is_top = not box.is_text or box.font_size == max(self.view.index(True, "font_size"))
            return 0.3 if is_top else 2.2, 0.7
        return (0.1, 1.0) if is_title(box) else (1.6, 5.0)

    def _placed_risk(self, link: Link, box: Box, anchor: Box) -> Risk:
        [place] = link.places
        if place.direction == "inside":
            return 0.5, 2.5
        backwards = place.direction in ("left_of", "above")
        if link.pick == "nearest":
            passed = self.passed_over(box, place.direction, anchor)
            between = sum(0.3 if self.site.is_fixed(each) else 1 for each in passed)
            unbounded = place.within is None and (place.direction in ("below", "above") or bool(self.bound))
            return 1.5 + 0.5 * backwards + 0.25 * log2(1 + between) + 0.3 * unbounded, 2.5
        # Texts from far apart in the source stand side by side by chance.
        chance = min(0.3 * log2(max(abs(self.view.phrases_after(anchor, box)), 1)), 1.5)
        if backwards:
            return chance + 1.8, 1.5
        if not place.anchor.labels:
            return (chance + 1.0, 1.0) if place.direction == "right_of" else (chance + 1.2, 1.5)
        if place.direction == "right_of":
            return chance + 1.0, 0.0
        if self.site.has_its_value(self.view, anchor) and not is_rest(box):
            return chance + 1.8, 2.0
        return chance + 1.2, {Label.ALWAYS: 0.0, Label.IF_ALIKE: 0.7, Label.NO: 1.5}[anchor.label]

    def _passed_over(self, box: Box, direction: Direction, anchor: Box) -> list[Box]:
        """The text between an anchor and a box."""
        divided = anchor.whole_id if anchor.is_text and anchor.kind != PHRASE else None
        return [
            each
            for each in self.view.placed(True, direction, anchor)
            if (each.kind == PHRASE) != (each.whole_id == divided)
            and comes_before(each, box, direction)
            and (box.is_text or not is_placed(box, "inside", each, None))
        ]
