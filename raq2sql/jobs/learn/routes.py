"""The ways in which a query can reach a box, cheapest first."""

import re
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice, product
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed, reach
from raq2sql.jobs.learn.cases import Case, holds, is_h1, overlap
from raq2sql.jobs.learn.patterns import contexts, escaped
from raq2sql.jobs.learn.traits import Trait, Vocabulary, features_of, trait_sets, traits_of, words
from raq2sql.jobs.learn.weights import Features, cost_of
from raq2sql.language.divided import choose_readings
from raq2sql.language.plan import Direction, Lookup, Pick, Placed, Step, Variable
from raq2sql.language.printer import looked_up
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import LEAD, REST

_SIDES: dict[Direction, str] = {
    "right_of": "beside",
    "below": "under",
    "left_of": "before",
    "above": "before",
}
_OPPOSITE: dict[Direction, Direction] = {
    "right_of": "left_of",
    "left_of": "right_of",
    "below": "above",
    "above": "below",
}
_TITLE = Trait("tag", "=", "h1")
_MOST_ANCHORS = 3  # on each side
_SCREEN = 600  # pixels
_MOST_SCREENS = 6


class Route(NamedTuple):
    features: Features
    steps: tuple[Step, ...]
    box: Variable
    is_local: bool = False  # it stays in its record

    @property
    def cost(self) -> float:
        return cost_of(self.features)


class Place(NamedTuple):
    """Where a box is sought, with the steps that bind its anchors."""

    features: Features
    steps: tuple[Step, ...]
    sides: list[list[Placed]]  # each `Placed` still has its anchor for its box
    picks: tuple[Pick, ...] = ("first", "largest")


def section_routes(names: Vocabulary, case: Case, section: Box, field: str = "") -> Iterator[Route]:
    """By its heading, or by the words that it starts with where the rest may be data."""
    heading = section.heading.strip(":： ")
    opening = re.split(r"[\d(:]", heading)[0].strip() if re.search(r"[\d(:]", heading) else ""
    for text, trait in (
        (heading, Trait("", "=", heading)),
        (opening, Trait("heading", "~", f"^{escaped(opening)}")),
    ):
        if (features := names.as_label(text, field)) is not None:
            title = case.page.title
            features += ("subject",) * bool(title and set(words(text)) <= set(words(title.text)))
            features += ("heading_start",) * (text is opening)
            variable = names.variable(names.name(trait, text, "section"), Source.SECTION, [trait])
            yield Route(("section", *features), (Step(variable, "first"),), variable)


class Routes:
    """The routes to the boxes where one field's examples stand. `record` is the variable of a list's rows."""

    def __init__(
        self, names: Vocabulary, field: str, cases: Sequence[Case], others: Sequence[Case], record: Variable
    ) -> None:
        self.names, self.field, self.record = names, field, record
        self.cases = [case for case in cases if case.sightings.get(field) and not case.wrong]
        self.pages = {case.page for case in (*cases, *others)}

    def to(self, case: Case, box: Box, many: bool) -> Iterator[Route]:
        """With `many`, the routes take a list of boxes that starts with this one."""
        record = case.record
        is_local = bool(record and record.source is Source.RECORD and holds(record, box))
        title = case.page.title
        screens = 0 if is_local or not title else min(abs(box.y1 - title.y1) // _SCREEN, _MOST_SCREENS)
        shared: Features = ("far",) * screens + (
            "link_element" if box.tag == "a" and not record else "element",
        ) * (box.source is Source.MATCH and box is not record)
        shared += ("page_title",) * bool(title and not is_local and overlap(title, box))
        streams = [iter(sorted(self._named(case, box, is_local), key=lambda route: route.cost))] * (not many)
        if many or box.source in (Source.TEXT, Source.MATCH):
            sets = trait_sets(self._traits(case, box))
            streams += [
                self._picked(box, place, pick, sets)
                for place in self._places(case, box, is_local)
                for pick in (("all",) if many else place.picks)
                if pick != "largest" or box.is_text
            ]
        for route in merge(*streams, key=lambda route: route.cost):
            yield route._replace(features=route.features + shared, is_local=is_local)

    def _named(self, case: Case, box: Box, is_local: bool) -> Iterator[Route]:
        """The routes that need no search: a label, a column, a heading, or the record itself."""
        outside: Features = ("outside_record",) * bool(case.record and not is_local)
        if box is case.record:
            yield Route(("whole_record",), (), self.record)
        elif box.source is Source.SECTION and not is_local:
            yield from section_routes(self.names, case, box, self.field)
        elif box.source is Source.FIELD:
            if is_local:
                yield from self._lookups(case, box, case.record, Route((), (), self.record))
            else:
                yield from self._lookups(case, box, None, Route(outside, (), self.record))
                for section in case.page.around(box, Source.SECTION):
                    for route in section_routes(self.names, case, section, self.field):
                        yield from self._lookups(case, box, section, route)
            for label in () if is_local else self._labels(case, box):
                yield from self._first_field(label, box.row_heading, outside)

    def _labels(self, case: Case, box: Box) -> list[str]:
        """As the page spells them."""
        return [
            box.label if each == fold(box.label) else case.page.spellings.get(each, each)
            for each in box.labels
        ]

    def _lookups(self, case: Case, box: Box, owner: Box | None, to_owner: Route) -> Iterator[Route]:
        def route(features: Features, labels: Sequence[str] = (), position: int | None = None) -> Route:
            variable = looked_up(Lookup(tuple(labels), to_owner.box if owner else None, position))
            return Route(to_owner.features + features, (*to_owner.steps, Step(variable, "lookup")), variable)

        for entry in case.page.entries(owner):
            if entry["field_id"] != box.field_id or entry["label"] is entry["position"] is None:
                continue
            if owner and entry["label"] is None:
                yield route(
                    ("table_column" if owner.table_id else "card_column",), position=entry["position"]
                )
                continue
            label = box.label if fold(box.label or "") == entry["label"] else None
            label = label or case.page.spellings.get(entry["label"], entry["label"])
            if (features := self.names.as_label(label, self.field)) is not None:
                claims = sum(
                    (each.own or not each.record_id) and entry["label"] in each.labels
                    for each in case.page.page.fields.values()
                    if not owner
                )
                features += ("repeated_label",) * (claims > 1)
                features += ("subject",) * bool(
                    case.page.title and fold(case.page.title.text) == entry["label"]
                )
                sections = case.page.around(box, Source.SECTION)
                features += ("heading_as_label",) * any(
                    entry["label"] in each.labels
                    and each.text_key == box.text_key
                    and each.y2 - each.y1 > 2 * each.font_size
                    for each in sections
                )
                yield route(("label", *features), [label])
                for labels in islice(self._rewordings(case, label), 4):
                    yield route(("label", *features, *["another_label"] * (len(labels) - 1)), labels)

    def _rewordings(self, case: Case, label: str) -> Iterator[list[str]]:
        """The label, with those that the value has on the other pages."""
        options = [
            [box.label for box in other.sightings[self.field] if box.source is Source.FIELD and box.label]
            for other in self.cases
            if other.page is not case.page
        ]
        options = [each for each in options if fold(label) not in map(fold, each)]
        for labels in product(*options) if options else ():
            if all(self.names.as_label(each) == () for each in (label, *labels)):
                yield list(dict.fromkeys([label, *labels]))

    def _first_field(self, label: str, row: str | None, outside: Features) -> Iterator[Route]:
        for heading in {None: None, row: None}:
            found = [self.names.as_label(each, self.field) for each in (label, heading) if each]
            if None not in found:
                traits = [Trait("", "=", label), *[Trait("row", "=", heading or "")] * bool(heading)]
                name = self.names.name((label, heading), label, "field")
                variable = self.names.variable(name, Source.FIELD, traits)
                features = (name for each in found for name in each or ())
                kind = "cell" if heading else "first_field"
                yield Route((kind, *outside, *features), (Step(variable, "first"),), variable)

    def _traits(self, case: Case, box: Box) -> list[Trait]:
        """Those that every example could have."""
        traits = list(traits_of(box))
        if not case.record and box.href and case.sightings[self.field][box][0].source == "text":
            traits = [
                each._replace(features=("link_of_text",)) if each.name == "href" else each for each in traits
            ]
        for seen in case.sightings[self.field][box]:
            if seen.source == "text":
                traits += [Trait("text", "~", *pattern) for pattern in contexts(seen)]
            elif seen.source.startswith("@"):
                traits.append(Trait(seen.source, "is", True, ("link",)))
            elif box.text and (features := self.names.as_label(box.text, self.field)) is not None:
                traits.append(Trait("text", "=", box.text, ("wording", *features)))
        if box.source is Source.FIELD and box.label:
            traits.append(Trait("", "=", box.label, ("label",)))
        return [
            trait
            for trait in traits
            if not self.names.spells_data(trait)
            and all(
                any(
                    each.source is box.source and trait.fits(other.page, each)
                    for each in other.sightings[self.field]
                )
                for other in self.cases
            )
        ]

    def _picked(self, box: Box, place: Place, pick: Pick, sets: list[tuple[Trait, ...]]) -> Iterator[Route]:
        own: Features = ("largest",) * (pick == "largest") + ("past_others",) * (pick == "nearest")
        for traits in sets:
            variable = self.names.variable(self.names.fields[self.field], box.source, traits)
            sides = [
                [Placed(variable, each.direction, each.anchor, None) for each in side] for side in place.sides
            ]
            steps = choose_readings([*place.steps, Step(variable, pick, sides)], [variable])
            bare: Features = ("unfiltered",) * (not traits and pick in ("first", "nearest", "all"))
            yield Route(place.features + own + bare + features_of(traits), tuple(steps), variable)

    def _places(self, case: Case, box: Box, is_local: bool) -> Iterator[Place]:
        record, outside = case.record, ("outside_record",) * bool(case.record and not is_local)
        within = [_at("inside", self.record)] * is_local
        if not (box.is_text and box.kind == REST):
            yield Place(("anywhere", *outside) * (not is_local), (), [within])
            if not is_local and (title := case.page.title) and title is not box and holds(title, box):
                variable = self.names.variable(
                    self.names.name((_TITLE, False), "page title"), Source.TEXT, [_TITLE]
                )
                yield Place(
                    ("in_part", "title_anchor"), (Step(variable, "first"),), [[_at("inside", variable)]]
                )
            for source in (Source.FIELD, Source.SECTION):
                for part in case.page.around(box, source):
                    for route in self._named(case, part, is_local) if part is not box else ():
                        yield Place(("in_part", *route.features), route.steps, [[_at("inside", route.box)]])
        if box.source not in (Source.TEXT, Source.MATCH):
            return
        for direction, side in _SIDES.items():
            if record and not is_local and is_placed(box, direction, record, None):
                kind = "group_heading" if record.source is Source.RECORD else side
                yield Place((kind,), (), [[_at(direction, self.record)]], ("next", "nearest"))
            for features, step in self._anchors(case, box, direction, is_local):
                sides = [[_at(direction, step.variable), *within]]
                yield Place((side, *features, *outside), (step,), sides, ("next", "nearest"))

    def _anchors(
        self, case: Case, box: Box, direction: Direction, is_local: bool
    ) -> Iterator[tuple[Features, Step]]:
        """The closest texts on one side of a box that every page has."""
        screen = Box({"y1": box.y1 - _SCREEN, "y2": box.y2 + _SCREEN})
        near = case.excerpt.page.readings if is_local else case.page.level_with(screen, Source.TEXT)
        around = [each for each in near if is_placed(box, direction, each, None)]
        around.sort(key=lambda each: (reach(each, _OPPOSITE[direction])[0], each.kind != LEAD))
        found = 0
        for anchor in around[: 4 * _MOST_ANCHORS]:
            text = anchor.text.strip(":： ")
            features, traits = self.names.as_label(text, self.field), [Trait("text", "=", text)]
            is_title = case.page.title and overlap(case.page.title, anchor)
            if (
                features is None
                or is_title
                or any(fold(text) not in each.page.spellings for each in self.cases)
            ):
                if not is_h1(anchor) or is_local:
                    continue
                text, features, traits = "page title", ("title_anchor",), [_TITLE]
            elif not anchor.label and anchor.kind != LEAD:
                is_confirmed = is_local or len(self.pages) > 1
                features += ("plain_anchor",) + ("unconfirmed_anchor",) * (not is_confirmed)
                features += ("odd_anchor",) * (len(words(text)) > 3)
            is_item = not is_local and anchor.label < 2 and case.page.around(anchor, Source.RECORD)
            features += ("anchor_in_list",) * bool(is_item)
            features += ("odd_anchor",) * (len(text) < 4 and direction != "right_of")
            name = self.names.name((*traits, is_local), text, "label" if traits[0].name == "text" else "")
            variable = self.names.variable(name, Source.TEXT, traits)
            yield (
                features,
                Step(variable, "first", [[Placed(variable, "inside", self.record, None)] * is_local]),
            )
            if (found := found + 1) == _MOST_ANCHORS:
                return


def _at(direction: Direction, anchor: Variable) -> Placed:
    return Placed(anchor, direction, anchor, None)
