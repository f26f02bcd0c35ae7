"""Boxes and blocks: what the first steps make of a page, before anything is known to be a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from raq2sql.model.geometry import Rect, union
from raq2sql.reading.page import Phrase
from raq2sql.reading.tables.settings import LINE_OVERLAP, OVERLAP

Span = tuple[float, float]


@dataclass(slots=True, eq=False)
class Box:
    """What may become a cell: an element, or text with no element of its own."""

    x1: int
    y1: int
    x2: int
    y2: int
    phrases: list[Phrase]
    element: int | None = None
    stack: "list[Block] | None" = None  # its own content, if that is more than one box

    @property
    def rect(self) -> Rect:
        return self.x1, self.y1, self.x2, self.y2

    @property
    def ink(self) -> Rect:
        phrases = self.phrases
        return phrases[0].ink if len(phrases) == 1 else union(phrase.ink for phrase in phrases)

    @property
    def across(self) -> Span:
        """Its left and right, less the margin by which neighbours may overlap."""
        margin = OVERLAP if self.x2 - self.x1 > 2 * OVERLAP else 0
        return self.x1 + margin, self.x2 - margin

    @property
    def down(self) -> Span:
        margin = LINE_OVERLAP if self.y2 - self.y1 > 3 * LINE_OVERLAP else (self.y2 - self.y1) / 3
        return self.y1 + margin, self.y2 - margin


@dataclass(slots=True, eq=False)
class Block:
    """Boxes that belong together: a row, all the cells of a grid, a lone box, or loose text."""

    boxes: list[Box]  # those with text
    empty: list[Box] = field(default_factory=list)
    loose: bool = False  # its boxes are only the ink of its text, and say nothing of where cells end
    grid: int | None = None  # the table or CSS grid whose cells they are
    group: int | None = None  # the innermost element that holds it and other rows


def bands(boxes: Iterable[Box]) -> list[list[Box]]:
    """Cut boxes apart wherever a level line passes between them. Each band is sorted from the left."""
    found: list[list[Box]] = []
    floor = float("-inf")
    for box in sorted(boxes, key=lambda box: box.y1):
        top, bottom = box.down
        if top >= floor:
            found.append([box])
        else:
            found[-1].append(box)
        if bottom > floor:
            floor = bottom
    for band in found:
        if len(band) > 1:
            band.sort(key=lambda box: box.x1)
    return found


def bounds(boxes: Iterable[Box]) -> Rect:
    return union(box.rect for box in boxes)


def merged(boxes: list[Box]) -> Box:
    return Box(*bounds(boxes), [phrase for box in boxes for phrase in box.phrases])
