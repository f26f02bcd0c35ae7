"""The parts of a list, and what each of their elements holds that the other parts lack."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, pairwise

from raq2sql.model.seen import Runs, Seen
from raq2sql.reading.tree import CONTROLS, INLINE, Tree

_LIKE_SHAPE = 0.5  # the share of their kinds of text that two rows have in common
_ROWS_SHARE = 0.6  # of a box's new text, for it to be a list
_LARGEST_ROW = 0.8  # of that text too
_MOST_PAGER_LETTERS = 40
_MOST_KINDS = 50
_DEEPEST = 200


@dataclass(eq=False)
class Part:
    seen: Seen
    tree: Tree
    new_letters: list[int]  # before each run, of the texts that most other parts lack
    is_shared: list[bool]  # for each run, whether all parts have its text
    is_usual: list[bool]  # or have it with other digits, as in "Page 2 of 3"

    @classmethod
    def each_of(cls, parts: list[Seen]) -> list["Part"]:
        texts = Counter(text for part in parts for text in {*part.runs.text})
        forms = Counter(form for part in parts for form in {*map(_form, part.runs.text)})
        return [
            cls(
                part,
                Tree(part),
                _new_letters(part.runs, [2 * texts[text] <= len(parts) for text in part.runs.text]),
                [texts[text] == len(parts) for text in part.runs.text],
                [forms[_form(text)] == len(parts) for text in part.runs.text],
            )
            for part in parts
        ]


def _new_letters(runs: Runs, is_rare: list[bool]) -> list[int]:
    """A value that many rows have, such as "Yes", is new where it stands in line with a rare text."""
    tops, counts = {*compress(runs.y1, is_rare)}, Counter(runs.text)
    each = zip(runs.text, runs.y1, is_rare, strict=True)
    return [
        0,
        *accumulate(len(text) * (rare or (top in tops and counts[text] > 2)) for text, top, rare in each),
    ]


def _form(text: str) -> str:
    return re.sub(r"\d+", "0", text)


@dataclass(eq=False)
class Box:
    """An element of one part."""

    part: Part
    element: int

    @property
    def tag(self) -> str:
        return self.part.seen.elements.tag[self.element]

    @property
    def runs(self) -> range:
        return range(self.part.tree.first_run[self.element], self.part.tree.last_run[self.element] + 1)

    @property
    def new_letters(self) -> int:
        return self.part.new_letters[self.runs.stop] - self.part.new_letters[self.runs.start]

    @cached_property
    def children(self) -> list["Box"]:
        return [Box(self.part, child) for child in self.part.tree.children[self.element]]

    @cached_property
    def shape(self) -> frozenset[tuple[str, float, bool]]:
        """The kinds of text that it has."""
        elements, box_id = self.part.seen.elements, self.part.seen.runs.box_id
        boxes = {box_id[run] for run in self.runs}
        return frozenset((elements.tag[box], elements.font_size[box], elements.bold[box]) for box in boxes)

    def likeness(self, other: "Box") -> float:
        return len(self.shape & other.shape) / (len(self.shape | other.shape) or 1)

    def is_like(self, other: "Box") -> bool:
        """Whether the two may be rows of one list."""
        if self.tag != other.tag or not (self.runs and other.runs):
            return False
        if self.tag == "li" or (self.tag == "tr" and len(self.children) == len(other.children) > 1):
            return True
        fewer, more = sorted((len(self.runs), len(other.runs)))
        return self.likeness(other) >= _LIKE_SHAPE and more <= 3 * fewer + 1

    @cached_property
    def row_models(self) -> list["Box"]:
        """One child of each kind that has new text and a like sibling."""
        new = {(child.tag, child.shape): child for child in self.children if child.new_letters}
        return [
            model
            for model in [*new.values()][:_MOST_KINDS]
            if any(child is not model and child.is_like(model) for child in self.children)
        ]

    @cached_property
    def is_list(self) -> bool:
        """Whether most of its new text is in like children, or in lines of its own."""
        if not self.new_letters or self.tag == "tr" or self.is_one_line or self.is_pager:
            return False
        own = self.new_letters - sum(child.new_letters for child in self.children)
        rows = [child.new_letters for child in self.children if any(map(child.is_like, self.row_models))]
        is_spread = max(rows, default=0) <= _LARGEST_ROW * self.new_letters
        return is_spread and own + sum(rows) >= _ROWS_SHARE * self.new_letters

    def has_list(self, depth: int = 0) -> bool:
        deeper = (child.has_list(depth + 1) for child in self.children if child.new_letters)
        return self.is_list or (depth < _DEEPEST and any(deeper))

    @property
    def is_one_line(self) -> bool:
        runs, span = self.part.seen.runs, slice(self.runs.start, self.runs.stop)
        return not self.runs or max(runs.last_y1[span]) < min(runs.first_y2[span])

    @property
    def is_pager(self) -> bool:
        """Whether it is little but page numbers, with a link or a button."""
        texts = [self.part.seen.runs.text[run] for run in self.runs[:_MOST_PAGER_LETTERS]]
        numbers = [int(text) if text.isdecimal() and len(text) < 7 else None for text in texts]
        counts = sum(one is not None and other == one + 1 for one, other in pairwise(numbers))
        words = [text for text in texts if not text.isdecimal()]
        is_brief = sum(map(len, words)) <= _MOST_PAGER_LETTERS and len(texts) - len(words) <= 2 * counts + 2
        return counts > 0 and is_brief and self._has_control

    @property
    def is_heading(self) -> bool:
        return self.tag in ("h2", "h3", "h4", "h5", "h6")

    @property
    def is_furniture(self) -> bool:
        """Whether it says only what every part says, which part this is, or where the others are."""
        part, elements, runs = self.part, self.part.seen.elements, self.part.seen.runs
        if self.tag == "h1" or self.is_pager:
            return True
        own = [run for run in self.runs if not part.is_shared[run]]
        if self.is_heading:  # a year heads rows of its own
            return all(part.is_usual[run] and not runs.text[run].isdecimal() for run in own)
        unusual = [run for run in own if not part.is_usual[run]]
        boxes = [runs.box_id[run] for run in unusual]
        is_inline = all(elements.display[box] in INLINE or elements.tag[box] in CONTROLS for box in boxes)
        is_brief = sum(len(runs.text[run]) for run in unusual) <= _MOST_PAGER_LETTERS and self.is_one_line
        return not unusual or (is_brief and is_inline and self._has_control)

    @property
    def _has_control(self) -> bool:
        tags = self.part.seen.elements.tag[self.element : self.part.tree.last_id[self.element] + 1]
        return any(tag == "a" or tag in CONTROLS for tag in tags)
