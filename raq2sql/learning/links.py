"""The ways to reach a box, and how risky each is."""

import re
from collections.abc import Callable, Iterable, Iterator
from heapq import nsmallest
from math import ceil, log2
from typing import NamedTuple

from raq2sql.language.plan import SLACK, Direction
from raq2sql.learning.filters import combinations, describing, markup_filters, style_filters
from raq2sql.learning.rules import Filters, Link, Place, Role, label
from raq2sql.learning.site import Site, is_heading
from raq2sql.learning.view import Bound, View, gap
from raq2sql.native.boxes import LEAD, PHRASE, REST, Box
from raq2sql.native.geometry import is_placed, reach
from raq2sql.page.labels import Label

DIRECTIONS: tuple[Direction, ...] = ("right_of", "below", "left_of", "above")
_ANCHORS_A_SIDE = 4
_FILTERS_A_PLACE = 5


class Way(NamedTuple):
    cost: float
    link: Link


def cheapest(count: int, ways: Iterable[Way]) -> list[Way]:
    return nsmallest(count, ways, key=lambda way: way.cost)


def words(text: str) -> set[str]:
    return {
        word[:5]
        for word in re.findall(r"[^\W\d_]{2,}|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    }


class Scene:
    """A page, or one row of its list, in which a field is sought."""

    def __init__(self, site: Site, view: View, field: str, bound: Bound | None = None) -> None:
        self.site = site
        self.view = view
        self.bound = bound or {}
        self.field_words = words(field)
        self._anchorings: dict[tuple[Box, bool], list[Way]] = {}
        self._passed: dict[tuple[Box, Direction, Box], frozenset[Box]] = {}

    def pick(self, link: Link, role: Role = "value") -> Box | None:
        return self.view.pick(link, self.bound, role)

    def cost(self, link: Link, role: Role = "value") -> float:
        """The cost of a link and its anchors, by what they pick here."""
        box = self.pick(link, role)
        if box is None or link.pick is None:
            return 0.0
        places = [place for place in link.places if self.pick(place.anchor, "anchor")]
        anchors = [anchor for place in places if (anchor := self.pick(place.anchor, "anchor"))]
        if link.either:
            side = next(
                at for at, each in enumerate(places) if is_placed(box, each.direction, anchors[at], None)
            )
            return 1.0 + self.cost(link._replace(places=(places[side],), either=False), role)
        return self._own_cost(link, box, anchors) + sum(self.cost(place.anchor, "anchor") for place in places)

    def ways(self, box: Box, choices: list[Filters], deep: bool) -> Iterator[Way]:
        """Links that may pick the box. `deep` lets an anchor have an anchor of its own."""
        if not box.is_text or box.kind != REST:
            yield from self._unanchored(box, choices)
            yield from self._cells(box, deep)
            for way, outer in self._containers(box, deep):
                yield from self._from(way, outer, "inside", box, choices)
        for direction in DIRECTIONS:
            for anchor in self._anchors(box, direction):
                for way in self.anchoring(anchor, deep):
                    yield from self._from(way, anchor, direction, box, choices)

    def headings(self, box: Box) -> list[Box]:
        """What may head its column: the nearest text that is set apart, and the topmost."""
        above = [each for each in self.view.anchors(box, "in_column") if each.kind == PHRASE]
        apart = [each for each in above if self.heads_a_column(each, box)]
        found = dict.fromkeys([*apart[:1], *apart[-1:], *above[-1:]])
        return [each for each in found if self.site.label_cost(self.view, each) is not None]

    def heads_a_column(self, heading: Box, box: Box) -> bool:
        peers = [each for each in self.view.lines[heading.line] if each.table_last == heading.table_last]
        stands_out = (heading.bold and not box.bold) or "th" in heading.tags.split()
        is_first = not self.view.anchors(heading, "in_column") or box.is_text and heading.look != box.look
        in_words = not any(re.search(r"\d", each.text) for each in peers) and re.search(r"\d", box.text)
        alike = len({(each.bold, each.font_size) for each in peers}) == 1
        return len(peers) > 1 and alike and bool(stands_out or (is_first and in_words))

    def _anchors(self, box: Box, direction: Direction) -> list[Box]:
        """Its neighbour, the nearest labels and the page's title; in a list, the row's own box."""
        around = self.view.anchors(box, direction)
        if box.is_text and box.kind == REST:
            return [each for each in around if each.whole_id == box.whole_id and each.kind == LEAD][:1]
        around = [
            each
            for each in around
            if each.kind != REST and not (box.is_text and each.whole_id == box.whole_id)
        ]
        fixed = [each for each in around[:40] if self.site.is_fixed(each) or is_heading(each)]
        count = _ANCHORS_A_SIDE if direction in ("right_of", "below") else 2
        titles = [each for each in around if "h1" in each.tags.split()][:1]
        own = [each for each in self.bound.values() if is_placed(box, direction, each, None)]
        return list(dict.fromkeys([*own, *around[:2], *fixed[:count], *around[-1:], *titles]))

    def anchoring(self, anchor: Box, deep: bool) -> list[Way]:
        if (anchor, deep) not in self._anchorings:
            ways = cheapest(6, self._ways_to_anchor(anchor, deep))
            good = [way for way in ways if self.pick(way.link, "anchor") is anchor]
            self._anchorings[anchor, deep] = good[:3]
        return self._anchorings[anchor, deep]

    def _ways_to_anchor(self, anchor: Box, deep: bool) -> Iterator[Way]:
        view = self.view
        yield from (Way(0.0, link) for link, box in self.bound.items() if box is anchor)
        if not anchor.is_text or anchor in self.bound.values():
            return
        if self.site.label_cost(view, anchor) is not None:
            text = label(anchor.text)
            choices: list[Filters] = [(text,)]
            if len(view.passing(True, (text,))) > 1:
                choices += [(text, each) for each in style_filters(anchor)]
                if anchor.label == Label.ALWAYS:
                    choices.append((text, text._replace(operator="~", value=":$", cost=0.3)))
                if deep:
                    yield from self.ways(anchor, choices[:1], deep=False)
            links = [Link("first", filters) for filters in choices]
            yield from (Way(self._own_cost(link, anchor, []), link) for link in links)
        if anchor.kind == PHRASE and "h1" in anchor.tags.split():
            yield from self._unanchored(
                anchor, [(each,) for each in markup_filters(anchor) if each.value == "h1"]
            )
        elif anchor.kind == PHRASE and anchor.font_size == max(view.index(True, "font_size")):
            yield from self._unanchored(anchor, [()])
        elif deep and anchor.kind == PHRASE and not self.site.is_fixed(anchor):
            plain = [each for each in describing(self.site, anchor, ()) if each.cost < 1]
            hops = self.ways(
                anchor, combinations(view, True, plain, lambda chosen: len(chosen) < 3), deep=False
            )
            yield from hops

    def _containers(self, box: Box, deep: bool) -> Iterator[tuple[Way, Box]]:
        for link, outer in self.bound.items():
            if is_placed(box, "inside", outer, None):
                yield Way(0.0, link), outer
        if not box.is_text:
            holders = (
                each for each in self.view.texts if each.box_id <= box.box_id and box.text in each.text
            )
            for phrase in [each for each in holders if box.text and is_placed(box, "inside", each, None)][:2]:
                plain = [each for each in describing(self.site, phrase, ()) if each.cost < 1]
                choices = combinations(self.view, True, plain, lambda chosen: len(chosen) < 3)
                yield from ((way, phrase) for way in cheapest(3, self.ways(phrase, choices, deep=False)))
        for outer in self.view.ancestors(box)[:6] if deep and not self.bound else ():
            named = [(each,) for each in markup_filters(outer)]
            yield from ((way, outer) for way in cheapest(1, self._unanchored(outer, named)))

    def _unanchored(self, box: Box, choices: list[Filters]) -> list[Way]:
        def size(each: Box) -> float:
            return float(each.font_size if each.is_text else (each.x2 - each.x1) * (each.y2 - each.y1))

        rivals = self.view.phrases if box.is_text else self.view.elements
        earlier = frozenset(each for each in rivals if each.reading_order < box.reading_order)
        own = size(box)
        larger = frozenset(
            each for each in rivals if size(each) > own or (size(each) == own and each in earlier)
        )
        ways = self._best(box, [], choices, earlier, lambda filters: Link("first", filters, (), box.is_text))
        if box.is_text or box.tag == "img":
            ways += self._best(box, [], choices, larger, lambda each: Link("largest", each, (), box.is_text))
        return ways

    def _from(
        self, way: Way, anchor: Box, direction: Direction, box: Box, choices: list[Filters]
    ) -> Iterator[Way]:
        passed = self._passed_over(box, direction, anchor)
        place = Place(direction, way.link)
        found = []
        if direction == "inside":
            found += self._best(
                box, [anchor], choices, passed, lambda each: Link("first", each, (place,), box.is_text)
            )
        else:
            if not any(each.text for each in passed) or (box.is_text and all(each.kind for each in passed)):
                found += self._best(
                    box,
                    [anchor],
                    choices,
                    frozenset(),
                    lambda each: Link("next", each, (place,), box.is_text),
                )
            if not box.is_text or box.kind != REST:
                for within in self._limits(box, direction, anchor):
                    near = (place._replace(within=within),)
                    found += self._best(
                        box, [anchor], choices, passed, lambda each: Link("nearest", each, near, box.is_text)
                    )  # noqa: B023
        return (Way(way.cost + each.cost, each.link) for each in found)

    def _limits(self, box: Box, direction: Direction, anchor: Box) -> list[int | None]:
        """How far to look, so that a missing value is not made up for by a far one."""
        distance = max(gap(box, direction, anchor), 0)
        if direction in ("right_of", "left_of") and not self.bound:
            return [None]
        if not self.bound:
            return [100 * ceil(2 * distance / 100 + 1), None]
        return [None, *(10 * ceil((distance + more) / 10) for more in (70, 40, 20, 5))]

    def _cells(self, box: Box, deep: bool) -> Iterator[Way]:
        """A table's cell, by its row and its column."""
        sides: list[tuple[Direction, Box]] = [
            (direction, row) for direction in ("right_of", "left_of") for row in self._anchors(box, direction)
        ]
        for heading in self.headings(box) if sides and box.is_text else ():
            columns = self.anchoring(heading, deep)[:2]
            for direction, row in sides:
                if row.kind == PHRASE if row.is_text else False:
                    for way, column in (
                        (way, each) for way in self.anchoring(row, deep)[:2] for each in columns
                    ):
                        link = Link("nearest", (), (Place(direction, way.link), Place("below", column.link)))
                        yield Way(way.cost + column.cost + self._own_cost(link, box, [row, heading]), link)

    def _best(
        self,
        box: Box,
        anchors: list[Box],
        choices: list[Filters],
        rivals: frozenset[Box],
        link: Callable[[Filters], Link],
    ) -> list[Way]:
        """The cheapest links whose filters shut out the rivals, and the cheapest that goes by markup."""
        passing = self.view.passing
        links = [link(each) for each in choices if rivals.isdisjoint(passing(box.is_text, each))]
        if not links:
            return []
        base, weight = self._risk(links[0], box, anchors)
        ways = [Way(base + self._filter_cost(each, box, weight), each) for each in links]
        named = (way for way in ways if any(each.name in ("class", "id") for each in way.link.filters))
        return cheapest(_FILTERS_A_PLACE, ways) + cheapest(1, named)

    def _passed_over(self, box: Box, direction: Direction, anchor: Box) -> frozenset[Box]:
        """The boxes that a pick would take before this one."""
        key = box, direction, anchor
        if key not in self._passed:
            placed = self.view.placed(box.is_text, direction, anchor)
            if box.is_text:
                divided = anchor.whole_id if anchor.is_text and anchor.kind != PHRASE else None
                placed = frozenset(
                    each for each in placed if (each.kind == PHRASE) != (each.whole_id == divided)
                )
            start = reach(box, direction)[0]
            self._passed[key] = frozenset(
                each
                for each in placed
                if (
                    each.reading_order < box.reading_order
                    if direction == "inside" or abs(reach(each, direction)[0] - start) <= SLACK
                    else reach(each, direction)[0] < start
                )
            )
        return self._passed[key]

    def _own_cost(self, link: Link, box: Box, anchors: list[Box]) -> float:
        base, weight = self._risk(link, box, anchors)
        return base + self._filter_cost(link, box, weight)

    def _filter_cost(self, link: Link, box: Box, weight: float) -> float:
        """Filters can fail where the value is there; without them, a neighbour can pass for it."""
        cost = sum(each.cost for each in link.filters)
        if link.labels:
            twins = len(self.view.passing(True, link.filters)) - 1
            return cost + (0.0 if link.places or not twins else 0.4 + 0.3 * log2(twins))
        if link.pick == "largest" and box.is_text:
            peers = self.view.passing(True, link.filters).intersection(
                self.view.index(True, "font_size")[box.font_size]
            )
            ties = sum(each.kind == PHRASE for each in peers) - 1
            cost += (1.5 + 0.6 * log2(ties) if ties > 0 else 0) + 1.5 * bool(
                link.filters and link.filters[0].name != "text"
            )
        return cost + weight * self.site.looseness(self.view, box.is_text, link.filters)

    def _risk(self, link: Link, box: Box, anchors: list[Box]) -> tuple[float, float]:
        """A link's cost apart from its filters, and how much it needs them."""
        site, view = self.site, self.view
        if link.labels:
            doubt = site.label_cost(view, box)
            named = words(box.text) & self.field_words
            fit = 0.0 if not named else 0.4 + 0.3 * len(named) / len(words(box.text) | self.field_words)
            beside = 0.0 if not link.places else 0.2 if self.bound else 0.6
            return (3.0 if doubt is None else doubt) - fit + beside + 0.3 * (len(link.labels) - 1), 0.0
        base = 0.0 if box.is_text else 0.6
        if not link.places:
            if link.pick == "largest":
                is_top = not box.is_text or box.font_size == max(view.index(True, "font_size"))
                return base + (0.3 if is_top else 2.2), 0.7
            is_title = "h1" in box.tags.split()
            return base + (0.1 if is_title else 1.6), 2.0 if is_title else 5.0
        direction, anchor = link.places[0].direction, anchors[0]
        if len(anchors) > 1:
            is_table = self.heads_a_column(anchors[1], box) and (self.bound or len(view.lines[box.line]) > 2)
            return (-0.3 if is_table else 1.8) + 0.5 * (direction == "left_of" and not self.bound), 0.0
        if direction == "inside":
            return base + 0.5, 1.0 if anchor.is_text else 2.5
        is_label = bool(link.places[0].anchor.labels)
        strength = Label(anchor.label) if is_label else Label.NO
        backwards = direction in ("left_of", "above")
        if link.pick == "next":
            if backwards:
                return base + 1.8, 1.5
            if direction == "right_of":
                return base + 1.0, 0.0 if is_label else 1.0
            return base + 1.2, {Label.ALWAYS: 0.0, Label.IF_ALIKE: 0.7, Label.NO: 1.5}[strength]
        passed = sum(
            0.3 if site.is_fixed(each) else 1
            for each in self._passed_over(box, direction, anchor)
            if each.text
        )
        unbounded = link.places[0].within is None and (direction in ("below", "above") or bool(self.bound))
        return base + 1.5 + 0.5 * backwards + 0.25 * log2(1 + passed) + 0.3 * unbounded, 2.5
