"""Pages in memory, and the places on them where a rule is tried by the reference executor."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest
from typing import TYPE_CHECKING

from raq2sql.interpreter.boxes import Box, Page, Rows
from raq2sql.interpreter.evaluate import Row
from raq2sql.interpreter.geometry import is_placed
from raq2sql.interpreter.operators import Context, Tally, build
from raq2sql.jobs.learn.examples import Value
from raq2sql.language.plan import Step
from raq2sql.language.sources import OWNER_KINDS, Source
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import PHRASE

if TYPE_CHECKING:
    from raq2sql.jobs.learn.finding import Sightings

_BAND = 100  # pixels


def holds(outer: Box, box: Box) -> bool:
    return outer is box or is_placed(box, "inside", outer, None)


def overlap(one: Box, other: Box) -> bool:
    return holds(one, other) or holds(other, one)


class LoadedPage:
    def __init__(self, name: str, page: Page) -> None:
        self.name = name
        self.page = page
        self.context = Context(page, defaultdict(Tally))
        self.spellings = {fold(box.text): box.text.strip(":： ") for box in reversed(page.readings)}
        self.lists: dict[int, list[Box]] = defaultdict(list)
        for record in page.boxes[Source.RECORD]:
            self.lists[record.list_id].append(record)
        self._bands: dict[tuple[Source, int], list[Box]] = defaultdict(list)
        for source, boxes in page.boxes.items():
            for box in boxes:
                for band in _bands_of(box):
                    self._bands[source, band].append(box)

    @cached_property
    def title(self) -> Box | None:
        """The first h1 that is no link to the site, or else a phrase in larger type than any other."""
        phrases = (box for box in self.page.readings if box.kind == PHRASE)
        best = nlargest(2, phrases, key=lambda box: (is_h1(box), box.font_size, not box.href))
        return best[0] if best and (is_h1(best[0]) or best[0].font_size > best[-1].font_size) else None

    def level_with(self, box: Box, source: Source) -> list[Box]:
        """The boxes at about the same height, which spares a pass over the page."""
        found = {each for band in _bands_of(box) for each in self._bands.get((source, band), ())}
        return sorted(found, key=lambda each: each.identity)

    def around(self, box: Box, source: Source) -> list[Box]:
        return [each for each in self.level_with(box, source) if holds(each, box)]

    def entries(self, owner: Box | None) -> Rows:
        """What can be looked up in a record, a section or the page."""
        return self.page.labels.get((OWNER_KINDS[owner.source], owner.identity) if owner else (0, 0), [])

    def parts(self, record: Box) -> dict[int, Box]:
        entries = self.entries(record)
        return {each["position"]: self.page.fields[each["field_id"]] for each in entries if each["position"]}

    def excerpt(self, record: Box) -> Context:
        """The page cut down to one record, so that trying a rule there takes no longer on a long list."""
        page = copy(self.page)
        page.boxes = {
            source: [box for box in self.level_with(record, source) if holds(record, box)]
            for source in Source
        }
        page.readings, page.children = page.boxes[Source.TEXT], {-1: page.boxes[Source.MATCH]}
        return Context(page, self.context.tallies)


def is_h1(box: Box) -> bool:
    return "h1" in box.tags.split()


def _bands_of(box: Box) -> range:
    return range(box.y1 // _BAND, min(box.y2, box.y1 + 10**6) // _BAND + 1)


@dataclass(eq=False)
class Case:
    """A page, or one row of its list, with the values that are known there."""

    page: LoadedPage
    values: dict[str, Value] = field(default_factory=dict)
    sightings: dict[str, "Sightings"] = field(default_factory=dict)
    wrong: bool = False
    record: Box | None = None  # or the phrase that a row starts from, where the page has no list

    @cached_property
    def excerpt(self) -> Context:
        is_record = self.record and self.record.source is Source.RECORD
        return self.page.excerpt(self.record) if self.record and is_record else self.page.context


def rows_of(context: Context, steps: Sequence[Step], start: Row) -> Iterator[Row]:
    return iter(build(context, list(steps), start).get_next, None)
