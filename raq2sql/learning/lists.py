"""Learn a list: what each of its rows starts from, and how the other fields are reached from there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest
from itertools import product

from raq2sql.learning.examples import Sample
from raq2sql.learning.fields import Case, rerank, search
from raq2sql.learning.filters import combinations, describing, markup_filters
from raq2sql.learning.finding import read
from raq2sql.learning.likeness import Likeness
from raq2sql.learning.links import Routes, Way, cheapest
from raq2sql.learning.risk import Scene
from raq2sql.learning.rules import Filters, Link, Place, Role, Rule
from raq2sql.learning.site import Site, is_heading
from raq2sql.learning.view import Bound, View
from raq2sql.native.boxes import PHRASE, REST, Box
from raq2sql.native.geometry import is_placed

_MISMATCH = 40.0  # the cost of rows that have nothing in common with the examples' kin
_INEXACT = 1.5  # and of any stray or missing row at all
_LOST_FIELD = 30.0
_MOST_KEYS = 3
_MOST_ROWS_TRIED = 40


@dataclass
class Listing:
    cost: float
    key: Link  # the `for` that gives one box a row
    rules: dict[str, Rule]


def learn_list(site: Site, samples: list[Sample], fields: list[str]) -> list[Listing]:
    """Readings of the examples as a list, cheapest first."""
    view = Counter(sample.view for sample in samples).most_common(1)[0][0]
    return sorted(_Lists(site, view, samples, fields).listings(), key=lambda listing: listing.cost)


class _Lists:
    def __init__(self, site: Site, view: View, samples: list[Sample], fields: list[str]) -> None:
        self.site = site
        self.view = view
        self.fields = fields
        self.samples = [sample for sample in samples if sample.view is view]
        self.elsewhere = [sample for sample in samples if sample.view is not view]
        self.likeness = Likeness(view)
        self.routes = Routes(Scene(site, view))

    def listings(self) -> Iterator[Listing]:
        keys = list(self._keys())
        most = max((len(kin) for _, kin in keys), default=0)
        best = _LOST_FIELD * len(self.fields)
        for order, (boxes, kin) in enumerate(keys):
            # A field that some rows lack would drop those rows.
            handicap = 0.1 * order + 8 * (1 - len(kin) / most)
            for way in cheapest(2, self._scopes(boxes, kin)):
                if way.cost + handicap < best and (listing := self._listing(way, boxes)):
                    listing.cost += handicap
                    best = min(best, listing.cost)
                    yield listing

    def _keys(self) -> Iterator[tuple[list[Box], frozenset[Box]]]:
        """For each field that could start a row, its box in each example; then the cards that hold them."""
        found: list[list[Box]] = []
        for field in self.fields:
            if all(field in sample.seen and sample.seen[field] for sample in self.samples):
                found += [boxes for boxes in self._alike(field) if boxes not in found]
        found = found[: 2 * _MOST_KEYS]
        for boxes in found:
            yield boxes, self._kin(boxes, self.likeness.parting(boxes))
        if found and len(self.fields) > 1:
            depth = self.likeness.parting(found[0])
            cards = [block for box in found[0] for block in self.likeness.blocks(box)[depth : depth + 1]]
            if len(set(cards)) == len(self.samples):
                yield cards, self.likeness.kin(cards, depth)

    def _kin(self, boxes: list[Box], depth: int) -> frozenset[Box]:
        kin = self.likeness.kin(boxes, depth)
        others = {box for sample in self.samples for seen in sample.seen.values() for box in seen}
        in_line = all(
            is_placed(box, "below", boxes[0], None) or is_placed(box, "above", boxes[0], None)
            for box in boxes[1:]
        )
        siblings = [box for box in kin if box.is_text and box.line == boxes[0].line]
        if (
            in_line
            and len(siblings) > 1
            and (others.intersection(siblings) - {*boxes} or len(kin) > 2 * len(siblings))
        ):
            # Cells laid out flat are all alike in markup, so only the column tells them apart.
            column = self.view.placed(True, "below", boxes[0]) | self.view.placed(True, "above", boxes[0])
            return kin & (column | {*boxes})
        return kin

    def _alike(self, field: str) -> Iterator[list[Box]]:
        """The boxes that show a field in each example and are most like one another."""
        options = [self._boxes(sample, field) for sample in self.samples]

        def doubt(sample: Sample, box: Box) -> float:
            """Less for a box that holds the value alone, with the row's other values close by."""
            seen = sample.seen[field].get(box)
            apart = sum(
                min(abs(each.box_id - box.box_id) for each in others)
                for others in sample.seen.values()
                if others
            )
            return (not (seen and seen[0].is_whole)) + 0.5 * (not box.is_text) + min(apart / 50, 3)

        choices = []
        for first in nsmallest(8, options[0], key=lambda box: doubt(self.samples[0], box)):
            boxes, total = [first], doubt(self.samples[0], first) * len(options)
            for sample, others in zip(self.samples[1:], options[1:], strict=True):
                priced = [
                    (
                        self.likeness.distance(first, box) + doubt(sample, box),
                        abs(box.box_id - first.box_id),
                        at,
                    )
                    for at, box in enumerate(others)
                    if box not in boxes and box.is_text == first.is_text
                ]
                if priced:
                    cost, _, at = min(priced)
                    boxes.append(others[at])
                    total += cost
            if len(boxes) == len(options):
                choices.append((total, boxes))
        return (boxes for _, boxes in nsmallest(2, choices, key=lambda each: each[0]))

    def _boxes(self, sample: Sample, field: str) -> list[Box]:
        readings = sample.view.page.readings
        whole = (readings[box.whole_id] if box.is_text else box for box in sample.seen[field])
        return list(dict.fromkeys(whole))

    def _scopes(self, boxes: list[Box], kin: frozenset[Box]) -> Iterator[Way]:
        """Each `for` that takes in the examples, priced by how well it matches their kin."""
        view, first = self.view, boxes[0]
        seen = [each for field in self.samples[0].seen.values() for each in field.get(first, ())]
        choices = combinations(
            view,
            first.is_text,
            describing(self.site, first, seen),
            lambda filters: view.passing(first.is_text, filters).issuperset(boxes),
        )
        everything = frozenset(view.phrases if first.is_text else view.elements)
        starts = list(self._starts(boxes, kin))
        # Under a column's heading, the heading says what the rows are better than markup does.
        for way, region in starts:
            if way.cost < 0 or way.link.places[0].direction == "in_column" and self._is_table(way, first):
                kin = (kin & region) | {*boxes}
                kin |= {
                    box
                    for box in region & everything
                    if box.bold == first.bold and self._is_in_row(box, first)
                }
                break
        for way, region in [(Way(1.5, Link(None)), everything), *starts, *self._bounded(starts, kin)]:
            region &= everything

            def priced(filters: Filters, region: frozenset[Box] = region) -> float:
                rows = view.passing(first.is_text, filters) & region
                agreement = 2 * len(rows & kin) / (len(rows) + len(kin))
                return (
                    sum(each.cost for each in filters)
                    + (agreement < 1) * _INEXACT
                    + _MISMATCH * (1 - agreement)
                )

            if region.issuperset(boxes):
                filters = min(choices, key=priced)
                is_column = any(place.direction == "in_column" for place in way.link.places)
                link = way.link._replace(filters=filters, is_text=first.is_text)
                yield Way(way.cost + priced(filters) + 1.0 * (not filters and not is_column), link)

    def _is_table(self, way: Way, box: Box) -> bool:
        scene = self.routes.scene
        heading = scene.pick(way.link.places[0].anchor._replace(pick="first"), "anchor")
        return bool(heading and scene.heads_a_column(heading, box))

    def _is_in_row(self, box: Box, example: Box) -> bool:
        """Whether it is another entry of the example's column: in the same table, and alone in its cell."""
        cells = [self.likeness.blocks(each)[-1] for each in (box, example)]
        return (
            all(
                cell.display == "table-cell" and cell.text == each.text
                for cell, each in zip(cells, (box, example), strict=True)
            )
            and self.likeness.blocks(box)[:-2] == self.likeness.blocks(example)[:-2]
        )

    def _starts(self, boxes: list[Box], kin: frozenset[Box]) -> Iterator[tuple[Way, frozenset[Box]]]:
        """What the list may stand under or in, and the boxes that do."""
        view, top = self.view, min(kin, key=lambda box: box.reading_order)
        example = min(boxes, key=lambda box: box.reading_order)
        above = [each for box in (example, top) for each in self._landmarks(view.anchors(box, "below"), kin)]
        for heading in dict.fromkeys([*self.routes.headings(example), *self.routes.headings(top), *above]):
            for way in self.routes.anchoring(heading)[:2] if heading not in kin else ():
                places = [(0.0, Place("in_column", way.link)), (0.8, Place("below", way.link))]
                if way.link.labels and len(view.passing(True, way.link.filters[:1])) > 1:
                    places.insert(0, (0.0, Place("in_column", Link(None, way.link.filters[:1]))))
                for cost, place in places:
                    link = Link(None, (), (place,), example.is_text)
                    rows = [row[link] for row in self._rows(view, link)]
                    if len(rows) == len({*rows}) and {*rows}.issuperset(boxes):
                        yield Way(way.cost + cost, link), frozenset(rows)
        holders = [
            each
            for each in view.ancestors(example)
            if all(each.box_id <= box.box_id <= each.last_id for box in boxes)
        ]
        for holder in holders[:8]:
            for each in nsmallest(
                3, markup_filters(holder), key=lambda each: len(view.passing(False, (each,)))
            ):
                outers = view.passing(False, (each,))
                if len(outers) <= 30:
                    link = Link(None, (), (Place("inside", Link(None, (each,), (), False)),), example.is_text)
                    region = frozenset().union(
                        *(view.placed(example.is_text, "inside", outer) for outer in outers)
                    )
                    yield Way(0.5 + each.cost, link), region

    def _bounded(
        self, starts: list[tuple[Way, frozenset[Box]]], kin: frozenset[Box]
    ) -> Iterator[tuple[Way, frozenset[Box]]]:
        """The same, down to the heading that follows the list."""
        view = self.view
        last = max(kin, key=lambda box: box.reading_order)
        for end in self._landmarks(view.anchors(last, "above"), kin):
            for limit in self.routes.anchoring(end)[:1]:
                beyond = view.placed(last.is_text, "below", end)
                for way, region in starts:
                    if way.link.places[0].direction == "below" and end not in region - beyond - {end}:
                        places = (*way.link.places, Place("above", limit.link))
                        inside = region & view.placed(last.is_text, "above", end)
                        yield Way(way.cost + limit.cost + 0.5, way.link._replace(places=places)), inside

    def _landmarks(self, around: list[Box], kin: frozenset[Box]) -> list[Box]:
        outside = [box for box in around if box.kind != REST and box not in kin and not box.href]
        return [
            *[box for box in outside if is_heading(box)][:3],
            *[box for box in outside if box.label][:1],
            *outside[:1],
        ]

    def _rows(self, view: View, key: Link, role: Role = "value") -> list[Bound]:
        """The boxes that its `for`s bind, row by row."""
        own = view.owned(key, role)
        anchors = [
            view.owned(place.anchor, "anchor")
            if place.anchor.pick is None
            else {view.pick(place.anchor, {}, "anchor")}
            for place in key.places
        ]
        rows = []
        for chosen in product(*anchors):
            boxes, bound = own, {}
            for place, anchor in zip(key.places, chosen, strict=True):
                boxes &= view.placed(key.is_text, place.direction, anchor) if anchor else frozenset()
                if anchor and place.anchor.pick is None and place.direction == "in_column":
                    bound[place.anchor] = anchor
            rows += [{**bound, key: box} for box in boxes]
        return sorted(
            {tuple(row.values()): row for row in rows}.values(), key=lambda row: row[key].reading_order
        )

    def _listing(self, way: Way, boxes: list[Box]) -> Listing | None:
        key = way.link
        rows = self._rows(self.view, key)
        by_box = {row[key]: row for row in rows}
        if not all(box in by_box for box in boxes):
            return None
        placed = [(sample, by_box[box]) for sample, box in zip(self.samples, boxes, strict=True)]
        listing = Listing(way.cost, key, {})
        for sample in self.elsewhere:
            shown = [box for seen in sample.seen.values() for box in seen]
            there = [row for row in self._rows(sample.view, key) if shown]
            if row := min(
                there,
                key=lambda row: sum(
                    min((abs(box.box_id - row[key].box_id) for box in seen), default=0)
                    for seen in sample.seen.values()
                ),
                default=None,
            ):
                placed.append((sample, row))
            else:
                listing.cost += _LOST_FIELD / 2
        step = max(len(rows) // _MOST_ROWS_TRIED, 1)
        # Rows are tried in pairs, so that one that borrows from the next is seen.
        tried = [row for at, row in enumerate(rows) if step < 3 or at % (2 * step) < 2]
        depth = self.likeness.parting(boxes)
        for field in self.fields:
            cases = [
                Case(
                    Scene(self.site, sample.view, field, row),
                    sample.values[field],
                    sample.seen.get(field, {}),
                )
                for sample, row in placed
                if field in sample.values
            ]
            rules = search(cases, margin=5.0) if any(case.seen for case in cases) else []
            if rules:
                rule = listing.rules[field] = self._best_for_all_rows(
                    rules, cases, tried, depth, len(tried) / len(rows)
                )
                listing.cost += rule.cost
            else:
                listing.cost += _LOST_FIELD
        is_anchor = any(key in list(rule.link.chain())[:-1] for rule in listing.rules.values())
        is_read = any(rule.link == key for rule in listing.rules.values())
        if not (is_anchor or is_read) or (
            is_anchor and self._rows(self.view, key, "both" if is_read else "anchor") != rows
        ):
            return None
        return listing

    def _best_for_all_rows(
        self, rules: list[Rule], cases: list[Case], rows: list[Bound], depth: int, share: float
    ) -> Rule:
        """The rule that in the other rows, too, takes a box of the examples' kind, and no other row's."""
        view = self.view
        known: dict[tuple[Box, ...], frozenset[Box]] = {}

        def whole(box: Box) -> Box:
            return view.page.readings[box.whole_id] if box.is_text and box.kind != PHRASE else box

        def loss(rule: Rule) -> float:
            shown = tuple(
                whole(box)
                for case in cases
                if case.scene.view is view and (box := case.scene.pick(rule.link))
            )
            if not shown:
                return 0.0
            if shown not in known:
                known[shown] = self._kin([*shown], depth)
            picked = [box for row in rows if (box := view.pick(rule.link, row))]
            found = [whole(box) for box in picked if read(box, rule.cut) is not None]
            repeats = len(found) - len({*found}) if len({*shown}) == len(shown) else 0
            labelled = any(
                link.labels
                for link in list(rule.link.chain())[:-1]
                if link not in list(next(reversed(rows[0])).chain())
            )
            strangers = sum(box not in known[shown] for box in found) * (0.1 if labelled else 1)
            nulls = len(rows) - len(found)
            return (
                4 * bool(repeats)
                + 1.0 * (strangers >= 1)
                + (20 * repeats + 10 * strangers + 8 * nulls) / len(rows)
            )

        return rerank(rules[:60], loss)[0]
