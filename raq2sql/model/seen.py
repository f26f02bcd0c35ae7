"""What the browser saw, in columns: the only input to the phrase rules.

Coordinates are whole CSS pixels of the top page. Each edge is rounded alone, and x2 > x1, y2 > y1.
"""

from dataclasses import dataclass
from enum import IntEnum


class Gap(IntEnum):
    """What stands between a run and the one before it. The strongest applies."""

    NONE = 0
    SPACE = 1
    LINE = 2  # one <br> or preserved newline
    BLANK_LINE = 3  # two or more
    BLOCK = 4  # the edge of a block, cell, flex or grid item, form control, frame or SVG text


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


@dataclass
class Seen:
    elements: Elements
    runs: Runs
