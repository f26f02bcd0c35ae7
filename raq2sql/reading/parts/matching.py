"""Find the boxes that hold a list's rows in every part. They are where the parts' texts differ."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from raq2sql.model.seen import Seen
from raq2sql.reading.tree import CONTROLS, INLINE, Tree

_LIKE_SHAPE = 0.5  # the share of their kinds of text that two rows have in common
_ROWS_SHARE = 0.6  # of a box's new text, for it to be a list
_MOST_PAGER_LETTERS = 40
_DEEPEST = 200

Shape = frozenset[tuple[str, float, bool]]


@dataclass(eq=False)
class Part:
    seen: Seen
    tree: Tree
    is_new: list[bool]  # for each run, whether most other parts lack its text
    is_usual: list[bool]  # whether all parts have it, perhaps with other digits, as in "Page 2 of 3"

    @classmethod
    def each_of(cls, parts: list[Seen]) -> list["Part"]:
        texts = Counter(text for part in parts for text in {*part.runs.text})
        forms = Counter(form for part in parts for form in {*map(_form, part.runs.text)})
        return [
            cls(
                part,
                Tree(part),
                [2 * texts[text] <= len(parts) for text in part.runs.text],
                [forms[_form(text)] == len(parts) for text in part.runs.text],
            )
            for part in parts
        ]

    @cached_property
    def new_letters(self) -> list[int]:
        """How many come before each run."""
        return [
            0,
            *accumulate(len(text) * new for text, new in zip(self.seen.runs.text, self.is_new, strict=True)),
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
    def shape(self) -> Shape:
        """The kinds of text that it has."""
        elements, box_id = self.part.seen.elements, self.part.seen.runs.box_id
        boxes = {box_id[run] for run in self.runs}
        return frozenset((elements.tag[box], elements.font_size[box], elements.bold[box]) for box in boxes)

    def likeness(self, other: "Box") -> float:
        return len(self.shape & other.shape) / (len(self.shape | other.shape) or 1) * (self.tag == other.tag)

    @cached_property
    def rows(self) -> list["Box"]:
        """Its children that have a like sibling, and are of a kind that has new text."""
        kinds = Counter((child.tag, child.shape) for child in self.children if child.runs)
        models = {(child.tag, child.shape): child for child in self.children if child.new_letters}
        others = [*{(child.tag, child.shape): child for child in self.children if child.runs}.values()][:50]
        repeated = [
            model
            for kind, model in [*models.items()][:50]
            if kinds[kind] > 1 or any(each.shape != model.shape and each.is_like(model) for each in others)
        ]
        return [child for child in self.children if any(map(child.is_like, repeated))]

    def is_like(self, other: "Box") -> bool:
        sizes = sorted((len(self.runs), len(other.runs)))
        return self.likeness(other) >= _LIKE_SHAPE and sizes[1] <= 3 * sizes[0] + 1

    @cached_property
    def is_list(self) -> bool:
        """Whether most of its new text is in rows, or in lines of its own."""
        if self.is_one_line or self.is_pager or not self.new_letters:
            return False
        in_children = sum(child.new_letters for child in self.children)
        in_rows = [row.new_letters for row in self.rows if row.new_letters and not row.is_pager]
        if self.tag == "tr" or max(in_rows, default=0) > 0.8 * self.new_letters:
            return False
        return sum(in_rows) + self.new_letters - in_children >= _ROWS_SHARE * self.new_letters

    def has_list(self, depth: int = 0) -> bool:
        deeper = (child.has_list(depth + 1) for child in self.children if child.new_letters)
        return self.is_list or (depth < _DEEPEST and any(deeper))

    @property
    def is_one_line(self) -> bool:
        runs = self.part.seen.runs
        return not self.runs or max(runs.last_y1[run] for run in self.runs) < min(
            runs.y2[run] for run in self.runs
        )

    @property
    def is_pager(self) -> bool:
        texts = [self.part.seen.runs.text[run] for run in self.runs[:40]]
        counts = any(
            one.isdecimal() and other == str(int(one) + 1) for one, other in pairwise(texts) if len(one) < 7
        )
        return (
            counts
            and sum(len(text) for text in texts if not text.isdecimal()) <= _MOST_PAGER_LETTERS
            and self._has_control
        )

    @property
    def _has_control(self) -> bool:
        tags = self.part.seen.elements.tag[self.element : self.part.tree.last_id[self.element] + 1]
        return any(tag == "a" or tag in CONTROLS for tag in tags)

    @property
    def is_furniture(self) -> bool:
        """Whether it says only what every part says, or which part this is."""
        part, elements = self.part, self.part.seen.elements
        if self.tag == "h1" or self.is_pager:
            return True
        new = [run for run in self.runs if part.is_new[run]]
        if self.is_heading:
            return all(part.is_usual[run] and not part.seen.runs.text[run].isdecimal() for run in new)
        boxes = [part.seen.runs.box_id[run] for run in new if not part.is_usual[run]]
        is_inline = all(elements.display[box] in INLINE or elements.tag[box] in CONTROLS for box in boxes)
        is_brief = self.new_letters <= _MOST_PAGER_LETTERS and self.is_one_line
        return not boxes or (is_brief and is_inline and self._has_control)

    @property
    def is_heading(self) -> bool:
        return self.tag in ("h2", "h3", "h4", "h5", "h6")


def find_holders(parts: list[Part]) -> list[list[Box]]:
    """For each list, its holder in each part that has one, the first part's first."""
    found: list[list[Box]] = []
    waiting = [[Box(part, 0) for part in parts]]
    while waiting:
        boxes = waiting.pop()
        if inner := _inner_holders(boxes):
            waiting += inner
        else:
            found.append(boxes)
    return found


def _inner_holders(boxes: list[Box]) -> list[list[Box]]:
    """The children to look into instead. Where that would leave out new text that matters, there are none."""
    if any(box.is_list for box in boxes):
        return []
    new = [child for child in boxes[0].children if child.new_letters]
    lists = [child for child in new if child.has_list()]
    chosen = lists or sorted(new, key=lambda child: (child.is_furniture, -child.new_letters))[:1]
    inner = [[child] for child in chosen]
    for box in boxes[1:]:
        left = [child for child in box.children if child.new_letters]
        for group in inner:
            if (match := _counterpart(group[0], left)) is not None:
                group.append(match)
                left.remove(match)
        others = [child for child in left if child.has_list() or not child.is_furniture]
        own = box.new_letters - sum(child.new_letters for child in box.children)
        is_much = own + sum(child.new_letters for child in others) > box.new_letters * (0.3 if lists else 0)
        if is_much or any(child.is_heading or child.has_list() for child in others):
            return []
    # A lone row is no holder.
    is_row = not lists and any(group[0].is_one_line or group[0].tag in ("tr", "li") for group in inner)
    return [] if is_row else inner


def _counterpart(model: Box, others: list[Box]) -> Box | None:
    def resemblance(other: Box) -> tuple[object, ...]:
        one, two = model.part.seen.elements, other.part.seen.elements
        has_id = one.attrs[model.element].get("id", "") == two.attrs[other.element].get("id", "")
        is_in_line = one.x1[model.element] == two.x1[other.element]
        return (
            has_id,
            is_in_line,
            model.likeness(other),
            not other.is_pager,
            other.has_list(),
            other.new_letters,
        )

    return max((other for other in others if model.likeness(other)), key=resemblance, default=None)
