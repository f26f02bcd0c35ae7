"""The page as nested blocks of phrases: the element tree, less wrappers and elements without text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from raq2sql.model.geometry import SLACK, Rect, union
from raq2sql.model.seen import Gap
from raq2sql.reading.marks import is_bulleted
from raq2sql.reading.tree import Tree

if TYPE_CHECKING:
    from raq2sql.reading.page import Page, Phrase

_MOST_BITS = 1024  # Past this many traits, some share a bit, so that a set of them stays small.


@dataclass(slots=True, eq=False)
class Block:
    """The phrases `page.phrases[start:end]`, which an element holds or which follow each other."""

    start: int
    end: int
    ink: Rect
    looks: int  # a bit for each way in which its text is drawn
    letters: int
    linked_letters: int
    tags: int = 0  # a bit for each tag in it
    children: list["Block"] = field(default_factory=list, repr=False)  # none, or at least two
    elements: list[int] = field(default_factory=list)  # those that hold just this, innermost first
    parent: "Block | None" = field(default=None, repr=False)
    rect: Rect = (0, 0, 0, 0)  # of its outermost element, and its ink
    tag: str = ""  # of its outermost element
    own_tags: tuple[str, ...] = ()  # of all its elements
    marked: str = ""  # "bullet" or "number" if it is shown as an item, "item" if only its markup says so
    boxed: bool = False  # a border or a background sets it off

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def width(self) -> int:
        return self.rect[2] - self.rect[0]

    @property
    def link_share(self) -> float:
        return self.linked_letters / max(self.letters, 1)

    def holds(self, phrase: "Phrase") -> bool:
        return self.start <= phrase.index < self.end

    def has_tag_of(self, other: "Block") -> bool:
        """Wrappers do not count, as a card that is alone in its row has the row for its outermost element."""
        return self.tag == other.tag or self.tag in other.own_tags or other.tag in self.own_tags

    def is_beside(self, other: "Block") -> bool:
        one, two = self.ink, other.ink
        return one[1] < two[3] and two[1] < one[3] and (one[2] <= two[0] + SLACK or two[2] <= one[0] + SLACK)


@dataclass
class Blocks:
    leaves: list[Block]  # one for each phrase
    branches: list[Block]  # each before those that it holds, so the first is the whole page

    def neighbours(self, block: Block) -> Iterator[Block]:
        """The siblings just before and after it."""
        for index in (block.start - 1, block.end):
            if block.parent and block.parent.start <= index < block.parent.end:
                siblings = block.parent.children
                yield siblings[bisect_right(siblings, index, key=attrgetter("start")) - 1]


class Bits(dict[Hashable, int]):
    """Gives each trait a bit, so that a set of traits is a number, which is quick to join and compare."""

    def __missing__(self, trait: Hashable) -> int:
        bit = self[trait] = 1 << len(self) % _MOST_BITS
        return bit


def overlap(one: int, other: int) -> float:
    """The share of the traits in either set that are in both."""
    return (one & other).bit_count() / (one | other).bit_count() if one != other else 1.0


def find_blocks(page: "Page") -> Blocks:
    tree, bits, tag_bits = page.tree, Bits(), Bits()
    leaves = [_leaf(page, phrase, bits) for phrase in page.phrases]
    held: dict[int, list[Block]] = defaultdict(list)
    for phrase, leaf in zip(page.phrases, leaves, strict=True):
        held[phrase.holders[0]].append(leaf)
    branches = []
    for element in range(tree.size - 1, -1, -1):
        if blocks := held.pop(element, None):
            block = blocks[0]
            if len(blocks) > 1:
                block = joined(sorted(blocks, key=attrgetter("start")))
                branches.append(block)
                for child in blocks:
                    child.parent = block
            _wrap(tree, block, element)
            block.tags |= tag_bits[block.tag]
            held[tree.parent[element]].append(block)
    return Blocks(leaves, branches[::-1])


def joined(blocks: list[Block]) -> Block:
    """One block of several that follow each other."""
    ink = union([block.ink for block in blocks])
    whole = Block(blocks[0].start, blocks[-1].end, ink, 0, 0, 0, children=blocks, rect=ink)
    for block in blocks:
        whole.looks |= block.looks
        whole.tags |= block.tags
        whole.letters += block.letters
        whole.linked_letters += block.linked_letters
    return whole


def _leaf(page: "Page", phrase: "Phrase", bits: Bits) -> Block:
    """Text of one size and weight looks partly alike, whatever its colour and whether it is a link."""
    bold, _, size, color = phrase.style
    linked, letters = phrase.href is not None, len(phrase.text)
    looks = bits[size, bold] | bits[size, bold, linked] | bits[size, bold, color]
    leaf = Block(
        phrase.index, phrase.index + 1, phrase.ink, looks, letters, letters * linked, rect=phrase.ink
    )
    before = page.before(phrase)
    has_mark = (before.last + 1 if before else 0) < phrase.first and page.gaps[phrase.first - 1] >= Gap.LINE
    leaf.marked = "bullet" if is_bulleted(page.texts[phrase.first - 1] if has_mark else phrase.text) else ""
    return leaf


def _wrap(tree: Tree, block: Block, element: int) -> None:
    elements, (x1, y1, x2, y2) = tree.elements, block.ink
    block.elements.append(element)
    block.tag = elements.tag[element]
    if block.tag not in block.own_tags:
        block.own_tags += (block.tag,)
    left, top, right, bottom = tree.rect(element)
    block.rect = min(x1, left), min(y1, top), max(x2, right), max(y2, bottom)
    if elements.border[element] or elements.background[element]:
        block.boxed = True
    if marker := elements.marker[element]:
        block.marked = "number" if marker[0].isalnum() else "bullet"
    elif block.tag in ("li", "article") or elements.attrs[element].get("role") in ("listitem", "article"):
        block.marked = block.marked or "item"
