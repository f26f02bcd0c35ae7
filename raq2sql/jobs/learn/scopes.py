"""The `for` that gives one box for each row of a list: its filters, and what it stands under or in."""

from collections.abc import Iterable, Iterator
from functools import partial
from heapq import nsmallest
from itertools import product

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.filters import combinations, describing, markup_filters
from raq2sql.jobs.learn.finding import Sighting
from raq2sql.jobs.learn.likeness import Likeness
from raq2sql.jobs.learn.links import Routes, Way
from raq2sql.jobs.learn.risk import Scene
from raq2sql.jobs.learn.rules import Filters, Link, Place, Role
from raq2sql.jobs.learn.site import Site, is_heading
from raq2sql.jobs.learn.view import Bound, View
from raq2sql.model.snapshot import PHRASE, REST

Region = tuple[Way, frozenset[Box]]  # a `for` with no filters yet, and the boxes that it takes

_MISMATCH = 40.0  # the cost of rows that have nothing in common with the examples' kin
_INEXACT = 1.5  # and of any stray or missing row at all
_MOST_CONTAINERS = 30


def rows_of(view: View, key: Link, role: Role = "value") -> list[Bound]:
    """The boxes that a `for` and its column's heading bind, row by row."""
    own = view.owned(key, role)
    anchors = [
        view.owned(each.anchor, "anchor")
        if each.anchor.pick is None
        else {view.pick(each.anchor, {}, "anchor")}
        for each in key.places
    ]
    rows: dict[tuple[Box, ...], Bound] = {}
    for chosen in product(*anchors):
        boxes, bound = own, {}
        for place, anchor in zip(key.places, chosen, strict=True):
            boxes &= view.placed(key.is_text, place.direction, anchor) if anchor else frozenset()
            if anchor and place.anchor.pick is None and place.direction == "in_column":
                bound[place.anchor] = anchor
        rows.update({(*bound.values(), box): {**bound, key: box} for box in boxes})
    return sorted(rows.values(), key=lambda row: row[key].reading_order)


class Scopes:
    def __init__(self, site: Site, likeness: Likeness, examples: list[Box], kin: frozenset[Box]) -> None:
        self.site = site
        self.view = likeness.view
        self.likeness = likeness
        self.routes = Routes(Scene(site, self.view))
        self.examples = sorted(examples, key=lambda box: box.reading_order)
        self.first = self.examples[0]
        self.is_text = self.first.is_text
        self.kin = kin

    def ways(self, seen: Iterable[Sighting], role: Role) -> Iterator[Way]:
        """Each `for` that takes in the examples, priced by how well it matches their kin."""
        view, is_text = self.view, self.is_text
        choices = combinations(
            view,
            is_text,
            describing(self.site, self.first, seen),
            lambda filters: view.passing(is_text, filters).issuperset(self.examples),
        )
        owned = {filters: view.owned(Link(None, filters, (), is_text), role) for filters in choices}
        starts = [*self._under_headings(), *self._in_containers()]
        wanted = self._column(starts) or self.kin

        def price(region: frozenset[Box], filters: Filters) -> float:
            rows = owned[filters] & region
            agreement = 2 * len(rows & wanted) / (len(rows) + len(wanted))
            return (
                sum(each.cost for each in filters) + (agreement < 1) * _INEXACT + _MISMATCH * (1 - agreement)
            )

        anywhere = Way(1.5, Link(None, is_text=is_text)), view.passing(is_text, ())
        for way, region in [anywhere, *starts, *self._bounded(starts)]:
            if region.issuperset(self.examples):
                filters = min(choices, key=partial(price, region))
                is_open = not filters and all(place.direction != "in_column" for place in way.link.places)
                yield Way(way.cost + price(region, filters) + is_open, way.link._replace(filters=filters))

    def _column(self, starts: list[Region]) -> frozenset[Box] | None:
        """Under a column's heading, the heading says what the rows are better than markup does."""
        scene = self.routes.scene
        for way, region in starts:
            [place] = way.link.places
            if place.direction == "in_column":
                heading = scene.pick(place.anchor._replace(pick=place.anchor.pick or "first"), "anchor")
                if heading and scene.heads_a_column(heading, self.first):
                    alike = self.kin | self.likeness.cells_like(self.first)
                    return alike & region
        return None

    def _region(self, cost: float, *places: Place) -> Iterator[Region]:
        link = Link(None, (), places, self.is_text)
        boxes = [row[link] for row in rows_of(self.view, link)]
        if len(boxes) == len({*boxes}) and {*boxes}.issuperset(self.examples):
            leads = (
                self.view.page.readings[box.phrase_id + 1 : box.phrase_id + 2] for box in boxes if box.is_text
            )
            parts = (part for following in leads for part in following if part.whole_id != part.phrase_id)
            yield Way(cost, link), frozenset([*boxes, *parts])

    def _under_headings(self) -> Iterator[Region]:
        tops = self.first, min(self.kin, key=lambda box: box.reading_order)
        headings = [each for top in tops for each in self.routes.headings(top)]
        headings += [each for top in tops for each in self._landmarks(self.view.anchors(top, "below"))]
        for heading in dict.fromkeys(headings):
            is_column = heading.kind == PHRASE and self.routes.scene.heads_a_column(heading, self.first)
            for way in self.routes.anchoring(heading)[:2] if heading not in self.kin else ():
                cost, link = way.cost - 1.5 * is_column, way.link
                if link.labels and len(self.view.passing(True, link.filters[:1])) > 1:
                    yield from self._region(cost, Place("in_column", Link(None, link.filters[:1])))
                yield from self._region(cost, Place("in_column", link))
                yield from self._region(way.cost + 0.8, Place("below", link))

    def _in_containers(self) -> Iterator[Region]:
        view, last = self.view, max(box.box_id for box in self.examples)
        for holder in [each for each in view.ancestors(self.first) if last <= each.last_id][:6]:
            for each in nsmallest(
                2, markup_filters(holder), key=lambda each: len(view.passing(False, (each,)))
            ):
                if len(view.passing(False, (each,))) <= _MOST_CONTAINERS:
                    yield from self._region(0.5 + each.cost, Place("inside", Link(None, (each,), (), False)))

    def _bounded(self, starts: list[Region]) -> Iterator[Region]:
        """From a heading down to the one that follows the list."""
        last = max(self.kin, key=lambda box: box.reading_order)
        for end in self._landmarks(self.view.anchors(last, "above")):
            above = self.view.placed(self.is_text, "above", end)
            for limit, (way, region) in product(self.routes.anchoring(end)[:1], starts):
                if way.link.places[0].direction == "below":
                    link = way.link._replace(places=(*way.link.places, Place("above", limit.link)))
                    yield Way(way.cost + limit.cost + 0.5, link), region & above

    def _landmarks(self, around: list[Box]) -> list[Box]:
        outside = [box for box in around if box.kind != REST and box not in self.kin and not box.href]
        return [
            *[box for box in outside if is_heading(box)][:3],
            *[box for box in outside if box.label][:1],
            *outside[:1],
        ]
