"""What the browser saw, in columns: the only input to the reading rules.

Coordinates are whole CSS pixels of the top page. Each edge is rounded alone, and x2 > x1, y2 > y1.
A column that was not recorded, as in a format 1 store, is filled with its default.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from itertools import accumulate
from typing import Any, NamedTuple

import orjson


class Gap(IntEnum):
    """What stands between a run and the one before it. The strongest applies."""

    NONE = 0
    SPACE = 1
    LINE = 2  # one <br> or preserved newline
    BLANK_LINE = 3  # two or more
    BLOCK = 4  # the edge of a block, cell, flex or grid item, form control, frame or SVG text


class Side(IntFlag):
    """The bits of `Elements.border`."""

    TOP = 1
    RIGHT = 2
    BOTTOM = 4
    LEFT = 8


@dataclass
class Elements:
    """Rendered elements in document order, through shadow roots and frames. The index is the box id."""

    parent: list[int]  # the nearest ancestor in this list; -1 for the root
    tag: list[str]
    display: list[str]  # the computed value, such as "inline", "flex" or "table-cell"
    x1: list[int]
    y1: list[int]
    x2: list[int]
    y2: list[int]
    bold: list[bool]
    struck: list[bool]
    font_size: list[float]
    color: list[str]
    rtl: list[bool]
    lang: list[str | None]  # the nearest lang or xml:lang, in lower case
    layer: list[int]  # 0 for the page, else the box id of the overlay that holds it
    pane: list[int]  # 0, or the box id of the nearest ancestor panel or frame that has content to scroll to
    scrolled_out: list[bool]  # its centre lies outside what its panes show now
    href: list[str | None]  # its own, absolute
    src: list[str | None]
    attrs: list[dict[str, str]]  # as written, with id and class
    # The sides that are visibly drawn. An outline or a shadow draws all four.
    border: list[int] = field(default_factory=list)
    # Its own colour as "#rrggbb", blended with what is behind it; "image" for a picture or a gradient.
    background: list[str | None] = field(default_factory=list)
    marker: list[str | None] = field(default_factory=list)  # a list item's bullet or number: "•", "3."
    italic: list[bool] = field(default_factory=list)
    underlined: list[bool] = field(default_factory=list)
    font_family: list[str] = field(default_factory=list)  # the first that its style names
    # Those that hold now of "checked indeterminate selected open disabled", with spaces between.
    states: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        count = len(self.tag)
        self.border = self.border or [0] * count
        self.background = self.background or [None] * count
        self.marker = self.marker or [None] * count
        self.italic = self.italic or [False] * count
        self.underlined = self.underlined or [False] * count
        self.font_family = self.font_family or [""] * count
        self.states = self.states or [""] * count


class Word(NamedTuple):
    """The stretch `text[start:end]` of a run, and its rectangle."""

    start: int
    end: int
    x1: int
    y1: int
    x2: int
    y2: int


@dataclass
class Runs:
    """Visible text in document order: a run is a text node, or a piece of one.

    A node is cut at each preserved newline and wherever a label may end or begin: after a colon, around
    a separator, and at a wide stretch of spaces. Text is trimmed and never empty, with single plain spaces
    inside. The rectangle is that of the ink, without the space at either end.
    """

    box_id: list[int]  # the element whose text it is
    text: list[str]
    gap: list[int]  # a Gap
    x1: list[int]
    y1: list[int]
    x2: list[int]
    y2: list[int]
    # The first line is (first_x1, y1, first_x2, first_y2); the last is (last_x1, last_y1, last_x2, y2).
    first_x1: list[int]
    first_x2: list[int]
    first_y2: list[int]
    last_x1: list[int]
    last_x2: list[int]
    last_y1: list[int]
    baseline: list[int] = field(default_factory=list)  # the y on which its first line stands
    # How far it is raised above the largest text of its line; negative if it is lowered. Text in a block
    # of its own, such as a flex item, has its own line: compare `baseline` there.
    shift: list[int] = field(default_factory=list)
    bolder: list[bool] = field(default_factory=list)  # bold unlike its element, as a ::before may be
    # Read this through `words`. Each line is [top, bottom, space, width, space, width, ...], from the
    # run's top left corner. It is empty for a single word.
    word_lines: list[Sequence[Sequence[int]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        # Most fonts have about a fifth of their height under the baseline.
        self.baseline = self.baseline or [
            bottom - (bottom - top) // 5 for top, bottom in zip(self.y1, self.first_y2, strict=True)
        ]
        self.shift = self.shift or [0] * len(self.text)
        self.bolder = self.bolder or [False] * len(self.text)
        self.word_lines = self.word_lines or [()] * len(self.text)

    def words(self, run: int) -> Iterator[Word]:
        """What stands between the run's spaces. Words that were not measured share its width by length."""
        text, left, top = self.text[run], self.x1[run], self.y1[run]
        measured = (
            (left + x1, top + y1, left + x2, top + y2)
            for y1, y2, *steps in self.word_lines[run]
            for x1, x2 in zip(*[accumulate(steps)] * 2, strict=True)
        )
        start, letter = 0, (self.x2[run] - left) / len(text)
        for word in text.split(" "):
            end = start + len(word)
            x1, x2 = left + round(start * letter), left + round(end * letter)
            yield Word(start, end, *next(measured, (x1, top, max(x2, x1 + 1), self.y2[run])))
            start = end + 1


@dataclass
class Lines:
    """Drawn lines that are no element's border: thin boxes, SVG lines and the stripes of gradients.

    A slanted line has the rectangle that it crosses from corner to corner.
    """

    box_id: list[int] = field(default_factory=list)  # the element that draws it
    x1: list[int] = field(default_factory=list)
    y1: list[int] = field(default_factory=list)
    x2: list[int] = field(default_factory=list)
    y2: list[int] = field(default_factory=list)
    color: list[str] = field(default_factory=list)


@dataclass
class Metadata:
    """What the top document says of itself to programs, in document order and without its secrets."""

    # The contents of <meta> elements, under each one's name, property or itemprop in lower case.
    meta: dict[str, list[str]] = field(default_factory=dict)
    json_ld: list[str] = field(default_factory=list)  # each block as written, which may not be valid JSON
    # The outermost items, shaped like JSON-LD: {"@type": "Product", "offers": {"price": "12.50"}}.
    # A property that is given several times is a list.
    microdata: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Seen:
    elements: Elements
    runs: Runs
    lines: Lines = field(default_factory=Lines)
    metadata: Metadata = field(default_factory=Metadata)
    later_parts: list["Seen"] = field(default_factory=list)  # of a list that goes on, each as it was seen

    def to_json(self) -> bytes:
        """Equal for two captures that saw the same."""
        return orjson.dumps(self)

    @classmethod
    def from_json(cls, document: bytes | str) -> "Seen":
        return cls.from_dict(orjson.loads(document))

    @classmethod
    def from_dict(cls, parts: dict[str, Any]) -> "Seen":
        return cls(
            Elements(**parts["elements"]),
            Runs(**parts["runs"]),
            Lines(**parts.get("lines", {})),
            Metadata(**parts.get("metadata", {})),
            [cls.from_dict(part) for part in parts.get("later_parts", ())],
        )
