"""Which boxes are of a kind with the examples. Markup tells this today; the query need not depend on it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.site import is_heading
from raq2sql.jobs.learn.view import View


class _Level(NamedTuple):
    tag: str
    classes: frozenset[str]
    place: int  # among the siblings that have the same tag and classes


class Likeness:
    def __init__(self, view: View) -> None:
        self.view = view
        self.level = cache(self._level)
        self.blocks = cache(self._blocks)
        self._headings = [box for box in view.phrases if is_heading(box)]
        self._places = cache(self._places_among)

    def parting(self, boxes: Sequence[Box]) -> int:
        """How many blocks hold them all."""
        shared = 0
        for blocks in zip(*map(self.blocks, boxes), strict=False):
            if len(set(blocks)) > 1:
                break
            shared += 1
        return shared

    def distance(self, one: Box, other: Box) -> float:
        paths = [[self.level(block)[:2] for block in self.blocks(box)] for box in (one, other)]
        differing = sum(a != b for a, b in zip(*paths, strict=False)) + 2 * abs(len(paths[0]) - len(paths[1]))
        return float(differing + (_look(one) != _look(other)) + 9 * (one.is_text != other.is_text))

    def kin(self, examples: Sequence[Box], row_depth: int) -> frozenset[Box]:
        """The boxes that hold the same place in other rows. The first `row_depth` blocks hold the list."""
        first = examples[0]
        paths = [[self.level(block) for block in self.blocks(box)] for box in examples]
        fixed = {
            depth
            for depth, levels in enumerate(zip(*paths, strict=False))
            if depth > row_depth and len({level.place for level in levels}) == 1
        }
        looks = {_look(box) for box in examples}
        are_documents = all(map(_is_document, examples))
        holder = self.blocks(first)[:row_depth][-1:]

        is_table = any(each.display in ("table", "table-row-group") for each in holder)

        def is_kin(box: Box) -> bool:
            if not box.is_text and all(box.tag != each.tag for each in examples):
                return False
            is_held = all(each.box_id <= box.box_id <= each.last_id for each in holder)
            # Lists of documents are often pasted in by hand, each row in other markup.
            if are_documents and _is_document(box) and box.text and is_held and not fixed:
                return True
            if is_table and not is_held and not are_documents:
                return False
            if _look(box) not in looks or not any(
                self._follows(box, each, row_depth, fixed) for each in paths
            ):
                return False
            # Markup with no names can't tell the list's next part from another list under its own heading.
            is_named = any(level.classes for level in paths[0][max(row_depth - 1, 0) :])
            return (
                is_held
                or is_named
                or (are_documents and _is_document(box))
                or not self._is_parted(first, box)
            )

        kin = frozenset(
            [*examples, *filter(is_kin, self.view.phrases if first.is_text else self.view.elements)]
        )
        column = (
            {first}
            | self.view.placed(first.is_text, "below", first)
            | self.view.placed(first.is_text, "above", first)
        )
        is_flat = first.is_text and column.issuperset(examples) and len(paths[0]) == row_depth + 1
        # Cells laid out flat are all alike in markup, so only the column tells them apart.
        return kin & column if is_flat and len(kin.intersection(self.view.lines[first.line])) > 1 else kin

    def cells_like(self, example: Box) -> frozenset[Box]:
        """The phrases that fill a cell of such a table, whatever classes and links they have."""

        def shape(box: Box) -> tuple[object, ...] | None:
            *outer, cell = self.blocks(box) or [box]
            is_cell = outer and cell.display == "table-cell" and cell.text == box.text
            return (box.bold, cell.tag, *(each.tag for each in outer)) if is_cell else None

        wanted = example.is_text and shape(example)
        return frozenset(box for box in self.view.phrases if wanted and shape(box) == wanted)

    def _follows(self, box: Box, path: list[_Level], row_depth: int, fixed: set[int]) -> bool:
        blocks = self.blocks(box)
        if len(blocks) != len(path):
            return False
        for depth, (level, wanted) in enumerate(zip(map(self.level, blocks), path, strict=True)):
            # Rows differ in classes such as "odd" and "sale"; what they hold shows what they are.
            is_free = depth == row_depth and (len(path) > depth + 1 or not (wanted.classes and level.classes))
            is_named_alike = level.classes & wanted.classes or level.classes == wanted.classes
            if level.tag != wanted.tag or not (is_free or is_named_alike):
                return False
            if depth in fixed and level.place != wanted.place:
                return False
        return True

    def _is_parted(self, one: Box, other: Box) -> bool:
        low, high = sorted((one.box_id, other.box_id))
        return any(low < heading.box_id < high and _look(heading) != _look(one) for heading in self._headings)

    def _blocks(self, box: Box) -> list[Box]:
        """The blocks that hold it, outermost first."""
        holders = [*([] if box.is_text else [box]), *self.view.ancestors(box)]
        return [each for each in reversed(holders) if each.display not in ("inline", "contents")]

    def _level(self, block: Box) -> _Level:
        return _Level(block.tag, _classes(block), self._places(block.parent)[block])

    def _places_among(self, parent: int) -> dict[Box, int]:
        counts: dict[object, int] = defaultdict(int)
        places = {}
        for child in self.view.page.children[parent]:
            kind = "cell" if child.display == "table-cell" else (child.tag, _classes(child))
            places[child] = counts[kind]
            counts[kind] += 1
        return places


def _classes(box: Box) -> frozenset[str]:
    return frozenset(re.sub(r"\d+", "", getattr(box, "class") or "").split())


def _look(box: Box) -> tuple[object, ...]:
    return box.bold, box.font_size, box.struck, bool(box.href), bool(box.text)


def _is_document(box: Box) -> bool:
    return bool(re.search(r"(?i)\.(pdf|docx?|xlsx?|pptx?|odt|rtf|csv|zip)\b", box.href or ""))
