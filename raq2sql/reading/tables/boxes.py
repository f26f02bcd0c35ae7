"""Boxes and blocks: what the first steps make of a page, before anything is known to be a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from raq2sql.model.geometry import Rect, union
from raq2sql.reading.page import Phrase
from raq2sql.reading.tables.weights import LINE_OVERLAP, OVERLAP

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
    stack: "Stack | None" = None  # its own content, if that is more than one box
    column: Span | None = None  # the sides of the column that it is in, where its own are a little off

    @property
    def rect(self) -> Rect:
        return self.x1, self.y1, self.x2, self.y2

    @property
    def ink(self) -> Rect:
        phrases = self.phrases
        return phrases[0].ink if len(phrases) == 1 else union(phrase.ink for phrase in phrases)

    @property
    def line_height(self) -> int:
        return max(self.phrases[0].line_height, 1)

    def overlaps(self, other: "Box") -> bool:
        """Whether one is over the other, at least in part."""
        return self.x1 < other.x2 and other.x1 < self.x2

    def drift(self, other: "Box") -> float:
        """How far they are from sharing a left edge, a right edge or a centre."""
        left, right = self.x1 - other.x1, self.x2 - other.x2
        return min(abs(left), abs(right), abs(left + right) / 2)

    @property
    def across(self) -> Span:
        """Its left and right, less the margin by which neighbours may overlap."""
        margin = OVERLAP if self.x2 - self.x1 > 2 * OVERLAP else 0
        return self.column or (self.x1 + margin, self.x2 - margin)

    @property
    def down(self) -> Span:
        margin = LINE_OVERLAP if self.y2 - self.y1 > 3 * LINE_OVERLAP else (self.y2 - self.y1) / 3
        return self.y1 + margin, self.y2 - margin


Line = list[Box]  # side by side, from the left


@dataclass(slots=True, eq=False)
class Block:
    """Boxes that belong together: a row, all the cells of a grid, a lone box, or loose text."""

    boxes: list[Box]  # those with text
    empty: list[Box] = field(default_factory=list)
    loose: bool = False  # its boxes are only the ink of its text, and say nothing of where cells end
    holder: int | None = None  # the table or CSS grid whose cells they are
    group: int | None = None  # the innermost element that holds it and other rows
    is_headed: bool = False  # it is a grid whose markup calls its first row headings

    @property
    def is_grid(self) -> bool:
        """Whether it is a table or a CSS grid with several rows."""
        return self.holder is not None and self.holder == self.group


Stack = list[Block]  # one over another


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


def merged(boxes: list[Box]) -> Box:
    return Box(*union(box.rect for box in boxes), [phrase for box in boxes for phrase in box.phrases])
