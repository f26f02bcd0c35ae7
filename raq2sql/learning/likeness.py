"""Which boxes are of a kind with the examples. Markup tells this today; the query need not depend on it."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from raq2sql.learning.view import View
from raq2sql.native.boxes import Box


class _Level(NamedTuple):
    tag: str
    classes: frozenset[str]
    place: int  # among the siblings that have the same tag and classes


class Likeness:
    def __init__(self, view: View) -> None:
        self.view = view
        self.level = cache(self._level)
        self.blocks = cache(self._blocks)
        self._places = cache(self._places_among)

    def parting(self, boxes: list[Box]) -> int:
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

    def kin(self, examples: list[Box], row_depth: int) -> frozenset[Box]:
        """The boxes that hold the same place in other rows. The first `row_depth` blocks hold the list."""
        paths = [[self.level(block) for block in self.blocks(box)] for box in examples]
        fixed = {
            depth
            for depth, levels in enumerate(zip(*paths, strict=False))
            if depth > row_depth and len({level.place for level in levels}) == 1
        }
        looks = {_look(box) for box in examples}
        kinds = {_file_kind(box) for box in examples}
        holder = self.blocks(examples[0])[max(row_depth - 1, 0)]

        def follows(box: Box, path: list[_Level]) -> bool:
            blocks = self.blocks(box)
            if len(blocks) != len(path):
                return False
            for depth, (block, wanted) in enumerate(zip(blocks, path, strict=True)):
                level = self.level(block)
                # Rows differ in classes such as "odd" and "sale"; what they hold shows what they are.
                is_free = depth == row_depth and len(path) > depth + 1
                is_named_alike = level.classes & wanted.classes or level.classes == wanted.classes
                if level.tag != wanted.tag or not (
                    is_free
                    or is_named_alike
                    or (
                        depth >= row_depth
                        and not wanted.classes
                        and len(level.classes) < 2
                        and depth == row_depth
                    )
                ):
                    return False
                if depth in fixed and level.place != wanted.place:
                    return False
            return True

        def is_kin(box: Box) -> bool:
            if not box.is_text and box.tag not in {each.tag for each in examples}:
                return False
            # Lists of documents are often pasted in by hand, each row in other markup.
            is_document = len(kinds) == 1 and None not in kinds and _file_kind(box) in kinds
            if is_document and holder.box_id <= box.box_id <= holder.last_id and not fixed and box.text:
                return True
            return _look(box) in looks and any(follows(box, path) for path in paths)

        boxes = self.view.phrases if examples[0].is_text else self.view.elements
        return frozenset([*examples, *filter(is_kin, boxes)])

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


def _file_kind(box: Box) -> str | None:
    found = re.search(r"\.(pdf|docx?|xlsx?|pptx?|odt|rtf|csv|zip)\b", box.href or "", re.IGNORECASE)
    return "document" if found else None
