"""The ways to reach a box: by itself, from a label, from its row and column, or from what holds it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from heapq import nsmallest
from itertools import islice, product
from math import ceil, inf
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed
from raq2sql.jobs.learn.filters import combinations, describing, markup_filters, style_filters
from raq2sql.jobs.learn.risk import Scene, comes_before, is_rest, is_title
from raq2sql.jobs.learn.rules import Filter, Filters, Link, Place, label
from raq2sql.jobs.learn.site import is_heading
from raq2sql.jobs.learn.view import gap
from raq2sql.language.plan import Direction
from raq2sql.model.snapshot import LEAD, PHRASE, REST
from raq2sql.reading.limits import Label

# The least that a link costs in each direction, which lets a search stop early.
_LEAST: dict[Direction, float] = {"right_of": 1.0, "below": 1.2, "left_of": 1.8, "above": 1.8}
_BEST_LABEL = -1.2
_ANCHOR_BUDGET = 3.0
_FILTERS_A_PLACE = 5


class Way(NamedTuple):
    cost: float
    link: Link


def cheapest(count: int, ways: Iterable[Way]) -> list[Way]:
    return nsmallest(count, ways, key=lambda way: way.cost)


class Routes:
    """With `deep`, an anchor may have an anchor of its own."""

    def __init__(self, scene: Scene, deep: bool = False) -> None:
        self.scene = scene
        self.site = scene.site
        self.view = scene.view
        self.shallow = Routes(scene) if deep else None
        self.anchoring = cache(self._anchoring)

    def ways(self, box: Box, choices: list[Filters], budget: float = inf) -> Iterator[Way]:
        """Links with these filters that may pick the box. Some that cost more than `budget` are left out."""
        if not is_rest(box):
            yield from self._unanchored(box, choices)
            yield from self._cells(box)
            for way, outer in self._containers(box, budget):
                yield from self._from(way, outer, "inside", box, choices)
        for direction, least in _LEAST.items():
            for anchor in self._anchors(box, direction) if least + _BEST_LABEL <= budget else ():
                for way in self.anchoring(anchor):
                    if way.cost + least <= budget:
                        yield from self._from(way, anchor, direction, box, choices)

    def headings(self, box: Box) -> list[Box]:
        """What may head its column: text that is set apart, and the topmost."""
        above = [each for each in self.view.anchors(box, "in_column") if each.kind == PHRASE]
        apart = [each for each in above if self.scene.heads_a_column(each, box)]
        found = dict.fromkeys([*apart[:1], *apart[-1:], *above[-1:]])
        return [each for each in found if self.site.label_cost(self.view, each) is not None]

    def _anchors(self, box: Box, direction: Direction) -> list[Box]:
        """Its neighbours, the nearest labels and the page's title; in a list, the row's own box."""
        around = self.view.anchors(box, direction)
        whole = box.whole_id if box.is_text else None
        if is_rest(box):
            return [each for each in around if each.whole_id == whole and each.kind == LEAD][:1]
        around = [each for each in around if each.kind != REST and each.whole_id != whole]
        fixed = [each for each in around[:40] if self.site.is_fixed(each) or is_heading(each)]
        fixed = fixed[: 4 if direction in ("right_of", "below") else 2]
        titles = [each for each in around if each is self.view.title]
        own = [each for each in self.scene.bound.values() if is_placed(box, direction, each, None)]
        return list(dict.fromkeys([*own, *around[:2], *fixed, *around[-1:], *titles]))

    def _anchoring(self, anchor: Box) -> list[Way]:
        if own := [Way(0.0, link) for link, box in self.scene.bound.items() if box is anchor]:
            return own
        ways = cheapest(12, [*self._as_label(anchor), *self._as_landmark(anchor)])
        return list(
            islice(
                (way for way in ways if self.scene.pick(way.link, "anchor") is anchor),
                5 if self.scene.bound else 3,
            )
        )

    def _as_label(self, anchor: Box) -> Iterator[Way]:
        if self.site.label_cost(self.view, anchor) is None:
            return
        text = label(anchor.text)
        choices: list[Filters] = [(text,)]
        if self.site.twins((text,)):
            choices += [(text, each) for each in style_filters(anchor)]
            if anchor.label == Label.ALWAYS and anchor.text.endswith(":"):
                choices.append((text, Filter("text", "~", ":$", 0.3)))
            if self.shallow:
                yield from self.shallow.ways(anchor, choices[:1], _ANCHOR_BUDGET)
        for link in (Link("first", filters) for filters in choices):
            yield Way(self.scene.own_cost(link, anchor, self.scene.risk(link, anchor, [])), link)

    def _as_landmark(self, anchor: Box) -> Iterator[Way]:
        """Data can be an anchor too, if it is reached by something other than its text."""
        if anchor.kind != PHRASE:
            return
        if is_title(anchor):
            choices: list[Filters] = [(each,) for each in markup_filters(anchor) if each.value == "h1"]
            choices += [(*choices[0], each) for each in style_filters(anchor)]
            yield from self._unanchored(anchor, choices)
        elif anchor is self.view.title:
            yield from self._unanchored(anchor, [()])
        elif self.shallow and not self.site.is_fixed(anchor):
            yield from self.shallow.ways(anchor, self._plain_choices(anchor), _ANCHOR_BUDGET)

    def _plain_choices(self, box: Box) -> list[Filters]:
        plain = [each for each in describing(self.site, box, ()) if each.cost < 1]
        return combinations(self.view, True, plain, lambda chosen: len(chosen) < 3)

    def _containers(self, box: Box, budget: float) -> Iterator[tuple[Way, Box]]:
        for link, outer in self.scene.bound.items():
            if is_placed(box, "inside", outer, None):
                yield Way(0.0, link), outer
        if not box.is_text and box.text:
            holders = (
                each for each in self.view.texts if each.box_id <= box.box_id and box.text in each.text
            )
            for phrase in islice((each for each in holders if is_placed(box, "inside", each, None)), 2):
                ways = (self.shallow or self).ways(phrase, self._plain_choices(phrase), budget - 0.5)
                yield from ((way, phrase) for way in cheapest(3, ways))
        if self.shallow and not self.scene.bound and budget > _ANCHOR_BUDGET:
            for outer in self.view.ancestors(box)[:6]:
                named: list[Filters] = [(each,) for each in markup_filters(outer)]
                yield from ((way, outer) for way in cheapest(1, self._unanchored(outer, named)))

    def _unanchored(self, box: Box, choices: list[Filters]) -> Iterator[Way]:
        def is_earlier(rival: Box) -> bool:
            return bool(
                rival.reading_order < box.reading_order and (not rival.is_text or rival.kind == PHRASE)
            )

        def is_larger(rival: Box) -> bool:
            if not box.is_text:
                return bool(
                    (rival.x2 - rival.x1) * (rival.y2 - rival.y1) > (box.x2 - box.x1) * (box.y2 - box.y1)
                )
            is_tied = rival.font_size == box.font_size and is_earlier(rival)
            return bool(is_tied or (rival.font_size > box.font_size and rival.kind == PHRASE))

        yield from self._best(Link("first"), box, [], self._winning(box, choices, is_earlier))
        if box.is_text or box.tag == "img":
            yield from self._best(Link("largest"), box, [], self._winning(box, choices, is_larger))

    def _from(
        self, way: Way, anchor: Box, direction: Direction, box: Box, choices: list[Filters]
    ) -> Iterator[Way]:
        passed = self.scene.passed_over(box, direction, anchor)
        if box.is_text:
            winning = [each for each in choices if self.view.passing(True, each).isdisjoint(passed)]
        else:
            winning = self._winning(
                box,
                choices,
                lambda rival: (
                    comes_before(rival, box, direction) and is_placed(rival, direction, anchor, None)
                ),
            )
        place = Place(direction, way.link)
        options = []
        if direction == "inside":
            options.append((Link("first", (), (place,)), winning))
        elif not passed:
            options.append((Link("next", (), (place,)), choices if box.is_text else [(), *winning]))
        if direction != "inside" and not is_rest(box):
            limits = self._limits(box, direction, anchor)
            options += [(Link("nearest", (), (place._replace(within=each),)), winning) for each in limits]
        for link, filters in options:
            yield from (
                Way(way.cost + each.cost, each.link) for each in self._best(link, box, [anchor], filters)
            )

    def _limits(self, box: Box, direction: Direction, anchor: Box) -> list[int | None]:
        """How far to look, so that a missing value is not made up for by a far one."""
        distance = max(gap(box, direction, anchor), 0)
        if self.scene.bound:
            return [None, *(10 * ceil((distance + more) / 10) for more in (70, 40, 20, 5))]
        return [None] if direction in ("right_of", "left_of") else [100 * ceil(distance / 50 + 1), None]

    def _cells(self, box: Box) -> Iterator[Way]:
        """A table's cell, by its row and its column."""
        sides: tuple[Direction, ...] = ("right_of", "left_of") if box.is_text else ()
        for direction in sides:
            rows = [row for row in self._anchors(box, direction) if not row.is_text or row.kind == PHRASE]
            for row, heading in product(rows, self.headings(box) if rows else ()):
                for across, down in product(self.anchoring(row)[:2], self.anchoring(heading)[:2]):
                    link = Link("nearest", (), (Place(direction, across.link), Place("below", down.link)))
                    yield Way(across.cost + down.cost + self.scene.risk(link, box, [row, heading])[0], link)

    def _winning(self, box: Box, choices: list[Filters], beats: Callable[[Box], bool]) -> list[Filters]:
        """The choices that shut out every box that would be picked before this one."""
        winning = []
        beaten_by: list[Box] = []
        for filters in choices:
            passing = self.view.passing(box.is_text, filters)
            if passing.isdisjoint(beaten_by):
                if rival := next(filter(beats, passing), None):
                    beaten_by.append(rival)
                else:
                    winning.append(filters)
        return winning

    def _best(self, bare: Link, box: Box, anchors: list[Box], choices: list[Filters]) -> list[Way]:
        """The cheapest few of the link with each choice of filters, and the cheapest that goes by markup."""
        links = [Link(bare.pick, each, bare.places, box.is_text) for each in choices]
        if not links:
            return []
        plain = self.scene.risk(links[-1], box, anchors)
        ways = [
            Way(
                self.scene.own_cost(link, box, self.scene.risk(link, box, anchors) if link.labels else plain),
                link,
            )
            for link in links
        ]
        named = (way for way in ways if any(each.name in ("class", "id") for each in way.link.filters))
        return cheapest(_FILTERS_A_PLACE, ways) + cheapest(1, named)
