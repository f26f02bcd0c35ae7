"""A page as phrases: what the steps that find its structure start from."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from raq2sql.model.geometry import Rect, in_line
from raq2sql.model.snapshot import Kind
from raq2sql.reading.blocks import Blocks, find_blocks
from raq2sql.reading.tree import Tree

Side = tuple[int, int, int]  # an edge's x, top and bottom


class Style(NamedTuple):
    """How most of a phrase is drawn. It is bold only if all its words are."""

    bold: bool
    struck: bool
    font_size: float
    color: str


@dataclass(slots=True, eq=False)
class Phrase:
    """A piece of text that a reader takes as one thing, or one part of a line such as "Stock: 7"."""

    kind: Kind
    text: str
    first: int  # its first and last run
    last: int
    holders: list[int]  # elements, innermost first; all but perhaps the first hold nothing else
    ink: Rect  # the text itself
    slot: Rect  # the cell or block that holds only it
    left: Side
    right: Side
    line_height: int
    slot_box: int  # the element whose rectangle the slot is, or else the innermost holder
    style: Style
    href: str | None  # of the one link that it is in or that it has
    index: int = -1  # its place in Page.phrases, or that of the phrase that it is part of
    parts: list["Phrase"] = field(default_factory=list, repr=False)  # lead-ins, and what follows each
    label: int = 0
    look: int = 0
    beside: "Phrase | None" = field(default=None, repr=False)  # the next phrase on its line
    under: "Phrase | None" = field(default=None, repr=False)

    def is_under(self, upper: "Phrase") -> bool:
        return 2 * self.ink[1] > upper.ink[1] + upper.ink[3] and in_line(*self.slot[::2], *upper.slot[::2])


@dataclass
class Page:
    tree: Tree
    phrases: list[Phrase]  # in document order
    lines: list[list[Phrase]]  # the same in reading order: each line has those that start side by side

    def __post_init__(self) -> None:
        self._starts = [phrase.first for phrase in self.phrases]

    @cached_property
    def blocks(self) -> Blocks:
        return find_blocks(self)

    def phrases_in(self, element: int) -> list[Phrase]:
        """The phrases that start in an element, in document order."""
        first, last = self.tree.first_run[element], self.tree.last_run[element]
        return self.phrases[bisect_left(self._starts, first) : bisect_right(self._starts, last)]
