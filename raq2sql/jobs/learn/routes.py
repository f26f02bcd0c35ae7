"""The ways in which a query can reach a box, cheapest first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import islice, product
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed, reach
from raq2sql.jobs.learn.cases import Case, holds, is_h1, overlap
from raq2sql.jobs.learn.patterns import contexts, escaped
from raq2sql.jobs.learn.traits import Trait, Vocabulary, features_of, trait_sets, traits_of, words
from raq2sql.jobs.learn.weights import Features, cost_of, present
from raq2sql.language.divided import choose_readings
from raq2sql.language.plan import Direction, Lookup, Pick, Placed, Step, Variable
from raq2sql.language.printer import looked_up
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import LEAD, REST

# The way back to the anchor, and the feature, for each direction.
_SIDES: dict[Direction, tuple[Direction, str]] = {
    "right_of": ("left_of", "beside"),
    "below": ("above", "under"),
    "left_of": ("right_of", "before"),
    "above": ("below", "before"),
}
_TITLE = Trait("tag", "=", "h1")
_BESIDE: tuple[Pick, ...] = ("next", "nearest")
_MOST_REWORDINGS = 8
_MOST_ANCHORS = 3  # on each side
_SCREEN = 600  # pixels
_MOST_SCREENS = 6


class Route(NamedTuple):
    features: Features
    steps: tuple[Step, ...]
    box: Variable
    is_local: bool = False  # it stays in its record


class Place(NamedTuple):
    """Where a box is sought, with the steps that bind its anchors."""

    features: Features
    steps: tuple[Step, ...]
    directions: list[tuple[Direction, Variable]]
    picks: tuple[Pick, ...] = ("first", "largest")


def section_routes(names: Vocabulary, case: Case, section: Box, field: str = "") -> Iterator[Route]:
    """By its heading, or by the words that it starts with where the rest may be data."""
    heading, title = section.heading.strip(":： "), case.page.title
    start = re.split(r"[\d(:]", heading)[0].strip()
    traits = {start: Trait("heading", "~", f"^{escaped(start)}"), heading: Trait("", "=", heading)}
    for text, trait in traits.items():
        if (features := names.as_label(text, field)) is not None:
            is_subject = title and set(words(text)) <= set(words(title.text))
            features += present(section=True, subject=is_subject, heading_start=text != heading)
            variable = names.variable(names.name(trait, text, "section"), Source.SECTION, [trait])
            yield Route(features, (Step(variable, "first"),), variable)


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
        title = None if is_local else case.page.title
        is_element, is_link = box.source is Source.MATCH and box is not record, box.tag == "a" and not record
        shared = present(
            element=is_element and not is_link,
            link_element=is_element and is_link,
            page_title=title and overlap(title, box),
        )
        shared += ("far",) * (min(abs(box.y1 - title.y1) // _SCREEN, _MOST_SCREENS) if title else 0)
        streams: list[Iterable[Route]] = [] if many else [sorted(self._named(case, box, is_local), key=_cost)]
        if many or box.source in (Source.TEXT, Source.MATCH):
            sets = trait_sets(self._traits(case, box))
            streams += [
                self._picked(box, place, pick, sets)
                for place in self._places(case, box, is_local)
                for pick in (("all",) if many else place.picks)
                if pick != "largest" or box.is_text
            ]
        for route in merge(*streams, key=_cost):
            yield route._replace(features=route.features + shared, is_local=is_local)

    def _named(self, case: Case, box: Box, is_local: bool) -> Iterator[Route]:
        """The routes that need no search: a label, a column, a heading, or the record itself."""
        outside = present(outside_record=case.record)
        if box is case.record:
            yield Route(("whole_record",), (), self.record)
        elif box.source is Source.FIELD and is_local:
            yield from self._lookups(case, box, case.record, Route((), (), self.record))
        elif box.source is Source.FIELD:
            yield from self._lookups(case, box, None, Route(outside, (), self.record))
            for section in case.page.around(box, Source.SECTION):
                for route in section_routes(self.names, case, section, self.field):
                    yield from self._lookups(case, box, section, route)
            for label, row in product(box.labels, {None: None, box.row_heading: None}):
                yield from self._first_field(_spelt(case, box, label), row, outside)
        elif box.source is Source.SECTION and not is_local:
            yield from section_routes(self.names, case, box, self.field)

    def _lookups(self, case: Case, box: Box, owner: Box | None, to_owner: Route) -> Iterator[Route]:
        def route(features: Features, labels: Sequence[str] = (), position: int | None = None) -> Route:
            variable = looked_up(Lookup(tuple(labels), to_owner.box if owner else None, position))
            return Route(to_owner.features + features, (*to_owner.steps, Step(variable, "lookup")), variable)

        for entry in (each for each in case.page.entries(owner) if each["field_id"] == box.field_id):
            if owner and entry["position"] is not None:
                yield route(("table_column" if owner.table_id else "card_column",), (), entry["position"])
            label = _spelt(case, box, entry["label"] or "")
            if (features := self.names.as_label(label, self.field)) is not None:
                features += ("label", *_risks_of_label(case, box, entry["label"], owner))
                for labels in ([label], *self._rewordings(case, label)):
                    yield route(features + ("another_label",) * (len(labels) - 1), labels)

    def _rewordings(self, case: Case, label: str) -> Iterator[list[str]]:
        """The label, with those that the value has on the other pages. One with a figure is data."""
        found = (
            tuple(
                {
                    box.label: None
                    for box in each.sightings[self.field]
                    if box.source is Source.FIELD and box.label
                }
            )
            for each in self.cases
            if each.page is not case.page
        )
        options = [each for each in dict.fromkeys(found) if fold(label) not in map(fold, each)]
        for labels in islice(product([label], *options), _MOST_REWORDINGS if options else 0):
            if all(self.names.as_label(each) == () for each in labels):
                yield list(dict.fromkeys(labels))

    def _first_field(self, label: str, row: str | None, outside: Features) -> Iterator[Route]:
        of_label = self.names.as_label(label, self.field)
        of_row = self.names.as_label(row, self.field) if row else ()
        if of_label is not None and of_row is not None:
            traits = [Trait("", "=", label), *([Trait("row", "=", row)] if row else [])]
            variable = self.names.variable(
                self.names.name((label, row), label, "field"), Source.FIELD, traits
            )
            features = "cell" if row else "first_field", *outside, *of_label, *of_row
            yield Route(features, (Step(variable, "first"),), variable)

    def _traits(self, case: Case, box: Box) -> list[Trait]:
        """Those that every example could have."""

        def is_shared(trait: Trait, other: Case) -> bool:
            boxes = other.sightings[self.field]
            return any(each.source is box.source and trait.fits(other.page, each) for each in boxes)

        sightings = case.sightings[self.field][box]
        is_link_optional = not case.record and box.href and sightings[0].source == "text"
        traits = [
            each._replace(features=("link_of_text",)) if is_link_optional and each.name == "href" else each
            for each in traits_of(box)
        ]
        for seen in sightings:
            if seen.source == "text":
                traits += [Trait("text", "~", *pattern) for pattern in contexts(seen)]
            elif seen.source.startswith("@"):
                traits.append(Trait(seen.source, "is", True, ("link",)))
            elif box.text and (features := self.names.as_label(box.text, self.field)) is not None:
                traits.append(Trait("text", "=", box.text, ("wording", *features)))
        if box.source is Source.FIELD and box.label:
            traits.append(Trait("", "=", box.label, ("label",)))
        usable = (trait for trait in traits if not self.names.spells_data(trait))
        return [trait for trait in usable if all(is_shared(trait, other) for other in self.cases)]

    def _picked(self, box: Box, place: Place, pick: Pick, sets: list[tuple[Trait, ...]]) -> Iterator[Route]:
        for traits in sets:
            variable = self.names.variable(self.names.fields[self.field], box.source, traits)
            side = [Placed(variable, direction, anchor, None) for direction, anchor in place.directions]
            steps = choose_readings([*place.steps, Step(variable, pick, [side])], [variable])
            is_bare = not traits and pick not in ("next", "largest")
            own = present(largest=pick == "largest", past_others=pick == "nearest", unfiltered=is_bare)
            yield Route(place.features + own + features_of(traits), tuple(steps), variable)

    def _places(self, case: Case, box: Box, is_local: bool) -> Iterator[Place]:
        record, title = case.record, case.page.title
        outside = present(outside_record=record and not is_local)
        within: list[tuple[Direction, Variable]] = [("inside", self.record)] if is_local else []
        if not (box.is_text and box.kind == REST):
            yield Place(present(anywhere=not is_local) + outside, (), within)
            if not is_local and title and title is not box and holds(title, box):
                step = self._anchor(_TITLE, is_local)
                yield Place(("in_part", "title_anchor"), (step,), [("inside", step.variable)])
            for part in (*case.page.around(box, Source.FIELD), *case.page.around(box, Source.SECTION)):
                for route in self._named(case, part, is_local) if part is not box else ():
                    yield Place(("in_part", *route.features), route.steps, [("inside", route.box)])
        for direction, (_, side) in _SIDES.items() if box.source in (Source.TEXT, Source.MATCH) else ():
            if record and not is_local and is_placed(box, direction, record, None):
                kind = "group_heading" if record.source is Source.RECORD else side
                yield Place((kind,), (), [(direction, self.record)], _BESIDE)
            for features, trait in islice(self._anchors(case, box, direction, is_local), _MOST_ANCHORS):
                step = self._anchor(trait, is_local)
                yield Place(
                    (side, *features, *outside), (step,), [(direction, step.variable), *within], _BESIDE
                )

    def _anchor(self, trait: Trait, is_local: bool) -> Step:
        wanted = ("page", "title") if trait is _TITLE else (str(trait.value), "label")
        variable = self.names.variable(self.names.name((trait, is_local), *wanted), Source.TEXT, [trait])
        return Step(variable, "first", [[Placed(variable, "inside", self.record, None)] if is_local else []])

    def _anchors(
        self, case: Case, box: Box, direction: Direction, is_local: bool
    ) -> Iterator[tuple[Features, Trait]]:
        """The closest texts on one side of a box that every page has. The title's words are data."""
        page, screen = case.page, Box({"y1": box.y1 - _SCREEN, "y2": box.y2 + _SCREEN})
        near = case.excerpt.page.readings if is_local else page.level_with(screen, Source.TEXT)
        around = [each for each in near if is_placed(box, direction, each, None)]
        around.sort(key=lambda each: (reach(each, _SIDES[direction][0])[0], each.kind != LEAD))
        for anchor in around[: 4 * _MOST_ANCHORS]:
            text, is_plain = anchor.text.strip(":： "), not anchor.label and anchor.kind != LEAD
            features = self.names.as_label(text, self.field)
            is_constant = all(fold(text) in each.page.spellings for each in self.cases)
            if features is not None and is_constant and not (page.title and overlap(page.title, anchor)):
                features += present(
                    plain_anchor=is_plain,
                    unconfirmed_anchor=is_plain and not is_local and len(self.pages) == 1,
                    long_anchor=is_plain and len(words(text)) > 3,
                    short_anchor=len(text) < 4 and direction != "right_of",
                    anchor_in_list=not is_local and anchor.label < 2 and page.around(anchor, Source.RECORD),
                )
                yield features, Trait("text", "=", text)
            elif is_h1(anchor) and not is_local:
                yield ("title_anchor",), _TITLE


def _cost(route: Route) -> float:
    return cost_of(route.features)


def _spelt(case: Case, field: Box, label: str) -> str:
    """A folded label, as the page prints it."""
    is_own = field.label and fold(field.label) == label
    return str(field.label) if is_own else case.page.spellings.get(label, label)


def _risks_of_label(case: Case, field: Box, label: str, owner: Box | None) -> Features:
    page = case.page
    rivals = () if owner else page.page.fields.values()
    sections = (each for each in page.around(field, Source.SECTION) if each.text_key == field.text_key)
    return present(
        repeated_label=sum((each.own or not each.record_id) and label in each.labels for each in rivals) > 1,
        subject=page.title and fold(page.title.text) == label,
        heading_as_label=any(
            label in each.labels and each.y2 - each.y1 > 2 * each.font_size for each in sections
        ),
    )
