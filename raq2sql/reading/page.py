"""A page as phrases: what the steps that find its structure start from."""

from bisect import bisect_left, bisect_right
from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from raq2sql.model.geometry import Rect, in_line, union
from raq2sql.model.seen import Gap
from raq2sql.model.snapshot import Kind
from raq2sql.reading.blocks import Blocks, find_blocks
from raq2sql.reading.marks import COLONS
from raq2sql.reading.tree import Tree

Side = tuple[int, int, int]  # an edge's x, top and bottom

LARGER = 1.12  # Type is larger than other type from this ratio on.
SENTENCE = 60  # in letters: a longer text is a sentence rather than a value
PARAGRAPH = 120
SHORT_LINK = 24  # the usual length of a menu's entries, at most


class Style(NamedTuple):
    """How most of a phrase is drawn. It is bold only if all its words are."""

    bold: bool
    struck: bool
    font_size: float
    color: str

    @property
    def prominence(self) -> tuple[int, bool]:
        """Greater for type that stands out more."""
        return round(self.font_size), self.bold

    def is_larger(self, other: "Style") -> bool:
        return self.font_size >= LARGER * other.font_size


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
    beside: "Phrase | None" = field(default=None, repr=False)  # the next phrase on its line
    under: "Phrase | None" = field(default=None, repr=False)

    @property
    def is_divided(self) -> bool:
        """Whether it also reads as labels and values. A single part is only its text without marks."""
        return len(self.parts) > 1

    @property
    def ends_in_colon(self) -> bool:
        return self.text.endswith(COLONS)

    @property
    def label(self) -> str | None:
        """The words with a colon that it is or starts with. A colon in a linked title ends no label."""
        lead = self.parts[0] if len(self.parts) > 1 else self
        return lead.text if lead.text.endswith(COLONS) and not lead.href else None

    @property
    def is_short_link(self) -> bool:
        return self.href is not None and len(self.text) <= SHORT_LINK

    def is_under(self, upper: "Phrase") -> bool:
        return 2 * self.ink[1] > upper.ink[1] + upper.ink[3] and in_line(*self.slot[::2], *upper.slot[::2])


@dataclass
class Page:
    tree: Tree
    texts: list[str]  # of each run, once mended
    gaps: list[int]  # before each run
    phrases: list[Phrase]  # in document order
    lines: list[list[Phrase]]  # the same in reading order: each line has those that start side by side

    def __post_init__(self) -> None:
        self._starts = [phrase.first for phrase in self.phrases]

    @cached_property
    def blocks(self) -> Blocks:
        return find_blocks(self)

    @cached_property
    def places(self) -> dict[int, int]:
        """The place in reading order of each phrase, by its index."""
        return {phrase.index: place for place, phrase in enumerate(chain.from_iterable(self.lines))}

    @cached_property
    def over(self) -> dict[int, Phrase]:
        """The phrase that each stands under, by its index."""
        return {phrase.under.index: phrase for phrase in self.phrases if phrase.under}

    def phrases_in(self, element: int) -> list[Phrase]:
        """The phrases that start in an element, in document order."""
        return self.phrases[slice(*self._range_in(element))]

    def count_in(self, element: int) -> int:
        start, end = self._range_in(element)
        return max(end - start, 0)

    def _range_in(self, element: int) -> tuple[int, int]:
        first, last = self.tree.first_run[element], self.tree.last_run[element]
        return bisect_left(self._starts, first), bisect_right(self._starts, last)

    def before(self, phrase: Phrase) -> Phrase | None:
        """The phrase before it in the document."""
        return self.phrases[phrase.index - 1] if phrase.index else None

    def after(self, phrase: Phrase) -> Phrase | None:
        return self.phrases[phrase.index + 1] if phrase.index + 1 < len(self.phrases) else None

    def join(self, phrases: list[Phrase]) -> str:
        """The text of several phrases, with the bars and dots that stand between them on a line."""
        if len(phrases) == 1:
            return phrases[0].text
        pieces = [phrase.text for phrase in phrases[:1]]
        for previous, phrase in pairwise(phrases):
            pieces += [*self.marks_between(previous, phrase), phrase.text]
        return " ".join(pieces)

    def marks_between(self, previous: Phrase, phrase: Phrase) -> list[str]:
        runs = slice(previous.last + 1, phrase.first)
        if phrase.index != previous.index + 1 or max(self.gaps[runs.start : runs.stop + 1]) > Gap.SPACE:
            return []
        return [text for text in self.texts[runs] if not previous.text.endswith(text)]

    def lines_of(self, phrase: Phrase) -> list[Phrase]:
        """A phrase cut at its line breaks."""
        runs = self.tree.runs
        starts = [run for run in range(phrase.first + 1, phrase.last + 1) if runs.gap[run] == Gap.LINE]
        lines = []
        for first, end in pairwise([phrase.first, *starts, phrase.last + 1]) if starts else ():
            line = range(first, end)
            text = "".join(" " * bool(self.gaps[run]) + self.texts[run] for run in line).lstrip()
            ink = x1, y1, x2, y2 = union(
                (runs.x1[run], runs.y1[run], runs.x2[run], runs.y2[run]) for run in line
            )
            href = next(filter(None, (self.tree.href[runs.box_id[run]] for run in line)), None)
            placed = replace(phrase, ink=ink, slot=ink, left=(x1, y1, y2), right=(x2, y1, y2), parts=[])
            lines.append(replace(placed, kind=Kind.REST, text=text, first=first, last=end - 1, href=href))
        return lines or [phrase]

    def has_tag(self, phrase: Phrase, tags: Set[str]) -> bool:
        return self.tree.has_tag(phrase.holders, tags)

    def is_link(self, phrase: Phrase) -> bool:
        """Whether all of it is in one link."""
        return self.tree.href[phrase.holders[0]] is not None

    def first_link(self, phrases: list[Phrase], element: int | None) -> str | None:
        """That of the phrases' text, or else any in the element, such as one on an icon."""
        href, box_id = self.tree.href, self.tree.runs.box_id
        of_text = (box_id[run] for phrase in phrases for run in range(phrase.first, phrase.last + 1))
        inside = range(element, self.tree.last_id[element] + 1) if element else ()
        return next(filter(None, (href[each] for each in chain(of_text, inside))), None)
