"""A page on which many candidate links are tried. The reference executor picks; this remembers."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from raq2sql.interpreter.boxes import Box, Page
from raq2sql.interpreter.geometry import is_placed, reach
from raq2sql.interpreter.operators import Context, Pick, Start, Tally
from raq2sql.interpreter.regexes import regex
from raq2sql.jobs.learn.rules import Filters, Link, Role
from raq2sql.language import plan
from raq2sql.language.checker import check
from raq2sql.language.plan import Direction, LineReading, Placed, Step, Variable
from raq2sql.language.sources import Source
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import PHRASE

Bound = dict[Link, Box]  # the boxes of the `for` variables in one row
OPPOSITE: dict[Direction, Direction] = {
    "right_of": "left_of",
    "left_of": "right_of",
    "below": "above",
    "above": "below",
    "in_column": "above",
}


def property_of(box: Box, name: str) -> Any:
    return box.attrs.get(name[1:]) if name.startswith("@") else getattr(box, name)


def gap(box: Box, direction: Direction, anchor: Box) -> int:
    """The distance that `within` limits."""
    if direction in ("right_of", "left_of"):
        return int(box.left_x - anchor.right_x if direction == "right_of" else anchor.left_x - box.right_x)
    return int(anchor.y1 - box.y2 if direction == "above" else box.y1 - anchor.y2)


@dataclass(eq=False)
class _Source(Variable):
    chosen: Filters = ()


class View(Context):
    def __init__(self, page: Page, name: str) -> None:
        super().__init__(page, defaultdict(Tally))
        self.name = name
        self.texts = page.readings
        self.phrases = [box for box in self.texts if box.kind == PHRASE]
        self.elements = sorted(page.elements, key=lambda box: box.box_id)
        self._holders = sorted(box.box_id for box in self.phrases)
        self.passing = cache(self._passing)
        self.placed = cache(self._placed)
        self.anchors = cache(self._anchors)
        self.index = cache(self._index)
        self._variable = cache(
            lambda is_text, filters, leads: _Source(
                "", Source.TEXT if is_text else Source.MATCH, [], leads, chosen=filters
            )
        )
        self._picks: dict[tuple[object, ...], Box | None] = {}

    @cached_property
    def lines(self) -> dict[int, list[Box]]:
        lines = defaultdict(list)
        for box in self.phrases:
            lines[box.line].append(box)
        return lines

    @cached_property
    def title(self) -> Box | None:
        """The phrase that names the page's subject: its main heading, or else its largest text."""
        headings = [box for box in self.phrases if "h1" in box.tags.split() and not box.href]
        return max(headings or self.phrases, key=lambda box: box.font_size, default=None)

    def phrases_after(self, one: Box, other: Box) -> int:
        """How far the second follows the first in the page's source, in phrases."""
        return bisect_left(self._holders, other.box_id) - bisect_left(self._holders, one.box_id)

    def ancestors(self, box: Box) -> list[Box]:
        """The elements that hold it, innermost first."""
        found, box_id = [], box.box_id if box.is_text else box.parent
        while box_id >= 0:
            found.append(self.elements[box_id])
            box_id = found[-1].parent
        return found

    def pick(self, link: Link, bound: Bound, role: Role = "value") -> Box | None:
        if link.pick is None:
            return bound.get(link)
        anchors = [self.pick(place.anchor, bound, "anchor") for place in link.places]
        key = (link, role, *anchors)
        if key not in self._picks:
            variable = self.variable(link, role)
            row = {Variable("", Source.TEXT): anchor for anchor in anchors}
            places = [
                Placed(variable, place.direction, anchor, place.within)
                for place, anchor in zip(link.places, row, strict=True)
            ]
            step = Step(variable, link.pick, [[each] for each in places] if link.either else [places])
            self._picks[key] = next(Pick(self, Start(row), step).extend(row))[variable]
        return self._picks[key]

    def variable(self, link: Link, role: Role) -> Variable:
        kinds = frozenset(
            ('"x"' if each.is_label else 'text ~ "x"') if each.name == "text" else "bold"
            for each in link.filters
        )
        leads = _leads(link.pick or "first", kinds, bool(link.places), role)
        return self._variable(link.is_text, link.filters, leads)

    def owned(self, link: Link, role: Role) -> frozenset[Box]:
        """The boxes that its source ranges over."""
        variable = self.variable(link, role)
        return frozenset(box for box in self.matches(variable) if self.owns(variable, box))

    def matches(self, variable: Variable) -> list[Box]:
        assert isinstance(variable, _Source)
        return list(self.passing(variable.source is Source.TEXT, variable.chosen))

    def passes(self, variable: Variable, box: Box) -> bool:
        assert isinstance(variable, _Source)
        return box in self.passing(variable.source is Source.TEXT, variable.chosen)

    def _passing(self, is_text: bool, filters: Filters) -> frozenset[Box]:
        if not filters:
            return frozenset(self.texts if is_text else self.elements)
        if len(filters) > 1:
            return self.passing(is_text, filters[:-1]) & self.passing(is_text, filters[-1:])
        [(name, operator, value, _)] = filters
        if operator == "~":
            search = regex(value).search
            boxes = self.texts if is_text else self.elements
            # Long elements are wrappers, and searching each would read the page once for every level.
            texts = ((box, property_of(box, name)) for box in boxes if is_text or box.text_length < 2000)
            return frozenset(box for box, text in texts if text and search(text))
        index = self.index(is_text, name)
        if operator == "has":
            missing = frozenset(index.get(None, ()))
            return self.passing(is_text, ()) - missing if value else missing
        keys = map(fold, value) if name == "text" else [value]
        return frozenset(box for key in keys for box in index.get(key, ()))

    def _index(self, is_text: bool, name: str) -> dict[Any, list[Box]]:
        index = defaultdict(list)
        for box in self.texts if is_text else self.elements:
            value = property_of(box, "tags" if name == "tag" else name)
            if name in ("tag", "class"):
                for word in (value or "").split():
                    index[word].append(box)
            else:
                index[fold(value) if name == "text" else value].append(box)
        return dict(index)

    def _placed(self, is_text: bool, direction: Direction, anchor: Box) -> frozenset[Box]:
        boxes = self.texts if is_text else self.elements
        return frozenset(box for box in boxes if is_placed(box, direction, anchor, None))

    def _anchors(self, box: Box, direction: Direction) -> list[Box]:
        """The readings that it is in that direction of, nearest first."""
        found = [each for each in self.texts if is_placed(box, direction, each, None)]
        return sorted(found, key=lambda each: (reach(each, OPPOSITE[direction])[0], -each.phrase_id))


@cache
def _leads(pick: plan.Pick, kinds: frozenset[str], placed: bool, role: Role) -> LineReading:
    """Ask the checker which reading such a variable takes."""
    query = f"let a := first Text(*) let v := {pick} Text({', '.join(kinds) or '*'}) {'below a' * placed}"
    if role != "value":
        query += " let b := next Text(*) below v"
    return check(f"{query} return {'b' if role == 'anchor' else 'v'}").steps[1].variable.reading
