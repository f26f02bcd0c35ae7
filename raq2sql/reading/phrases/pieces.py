"""Cut a line of text where its pieces stand apart, and drop the decoration between them."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from raq2sql.model.geometry import SLACK
from raq2sql.model.seen import Gap
from raq2sql.reading.marks import (
    BARS,
    COLONS,
    DASHES,
    DECORATION,
    ONWARDS,
    TRENDS,
    is_figure,
    is_sign,
    takes_arrow,
)
from raq2sql.reading.phrases.leads import Stretch
from raq2sql.reading.phrases.settings import APART, JUSTIFIED, MOST_NEARBY_RUNS
from raq2sql.reading.phrases.text import Text
from raq2sql.reading.tree import PICTURES

_WITHIN_A_FIGURE = re.compile(r"\d\|[.,]\d|\d[.,]\|\d")
_HELP = frozenset({"?", "(?)", "[?]", "i", "(i)"})


class Pieces:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.texts = text.texts
        self.tree = text.tree
        self.runs = text.tree.runs
        self.elements = text.tree.elements
        self.colon_after: set[int] = set()  # runs whose colon stands in the next box

    def cut(self, first: int, last: int) -> list[Stretch]:
        if first == last and len(self.texts[first]) > 1 and self.texts[first][0].isalnum():
            return [(first, last)]
        cuts = [first]
        if first < last:
            menu = self._is_menu(first, last)
            cuts += [run for run in range(first + 1, last + 1) if self._stands_apart(run, first, last, menu)]
        pieces = []
        for start, end in pairwise([*cuts, last + 1]):
            if start and self.texts[start] in COLONS:
                self.colon_after.add(start - 1)
                start += 1
            while start < end and self.is_decoration(start):
                start += 1
            while start < end and self.is_decoration(end - 1):
                end -= 1
            if start < end:
                pieces.append((start, end - 1))
        return pieces

    def is_decoration(self, run: int) -> bool:
        text = self.texts[run]
        if text in _HELP:
            return self.link(run) >= 0 or self.elements.tag[self.tree.box[self.runs.box_id[run]]] == "button"
        return DECORATION.fullmatch(text) is not None and not (text in TRENDS and self._is_a_sign(run))

    def _is_a_sign(self, arrow: int) -> bool:
        texts, gaps = self.texts, self.text.gaps
        after = texts[arrow + 1] if arrow + 1 < len(gaps) and gaps[arrow + 1] <= Gap.SPACE else None
        before = texts[arrow - 1] if arrow and gaps[arrow] <= Gap.SPACE else ""
        opens = after is not None and (is_figure(after) or is_sign(after) or after in DASHES)
        return opens or takes_arrow(before, texts[arrow])

    def link(self, run: int) -> int:
        element = self.runs.box_id[run]
        block = self.tree.box[element]
        while element != block and self.elements.tag[element] != "a":
            element = self.tree.parent[element]
        return element if self.elements.tag[element] == "a" else -1

    def _is_menu(self, first: int, last: int) -> bool:
        return all(
            self.link(run) >= 0 or DECORATION.fullmatch(self.texts[run]) for run in range(first, last + 1)
        )

    def _stands_apart(self, run: int, first: int, last: int, menu: bool) -> bool:
        tree, runs, elements = self.tree, self.runs, self.elements
        before, element = runs.box_id[run - 1], runs.box_id[run]
        if elements.struck[before] != elements.struck[element]:
            return True
        if menu and self.text.gaps[run] and self.link(run) != self.link(run - 1):
            return True
        if len(self.texts[run]) > 3 and run < last and DECORATION.fullmatch(self.texts[run]):
            return not self.texts[run + 1][0].islower()  # a leader, unless a sentence goes on
        if (
            self.texts[run] in BARS
            and self.link(run - 1) < 0
            and last - run <= MOST_NEARBY_RUNS
            and self._is_menu(run, last)
        ):
            return True
        if (
            run + 1 == last
            and self.texts[last] in ONWARDS
            and self.texts[run][0].isupper()
            and self.link(run) >= 0
        ):
            return self.link(run) != self.link(run - 1)  # as in "See more »"
        if self.runs.gap[run] > Gap.SPACE or is_sign(self.texts[run - 1]):
            return False
        if not self.text.gaps[run] and _WITHIN_A_FIGURE.search(
            self.texts[run - 1][-2:] + "|" + self.texts[run][:2]
        ):
            return False
        em = max(elements.font_size[before], elements.font_size[element])
        if tree.box[before] != tree.box[element]:
            around = tree.common_ancestor(before, element)
            if any(box > around and self._is_roomy(box, em) for box in (tree.box[before], tree.box[element])):
                return True
        distance = tree.distance(run - 1, run)
        if distance is None or distance <= APART * em:
            return False
        # Justified lines and inline pictures open gaps inside a sentence; mixed directions fill them.
        if distance < JUSTIFIED * em and (
            runs.first_y2[run] < runs.y2[run] or runs.y1[run - 1] < runs.last_y1[run - 1]
        ):
            return False
        left = min(runs.last_x2[run - 1], runs.first_x2[run])
        nearby = range(max(first, run - MOST_NEARBY_RUNS), min(last, run + MOST_NEARBY_RUNS) + 1)
        if any(
            left - SLACK < runs.x1[other] < runs.x2[other] < left + distance + SLACK
            and tree.distance(run - 1, other) is not None
            for other in nearby
        ):
            return False
        pictured = any(elements.tag[box] in PICTURES for box in range(before, before + 3) if box < tree.size)
        return not (pictured and distance < JUSTIFIED * em and self.texts[run][0].islower())

    def _is_roomy(self, box: int, em: float) -> bool:
        """Whether an inline block is a cell of its own, rather than a word in a box."""
        runs, first, last = self.runs, self.tree.first_run[box], self.tree.last_run[box]
        if runs.last_y1[last] >= runs.first_y2[first]:
            return True
        ink = max(runs.x2[first], runs.x2[last]) - min(runs.x1[first], runs.x1[last])
        edges = self.elements.x1[box], self.elements.x2[box]
        return edges[1] - edges[0] - ink > em or edges in self._columns_of_inline_blocks

    @cached_property
    def _columns_of_inline_blocks(self) -> set[tuple[int, int]]:
        """Inline blocks that line up, though their texts differ in width, were given that width."""
        elements, runs, tree = self.elements, self.runs, self.tree
        shapes = {
            (
                elements.x1[box],
                elements.x2[box],
                (runs.x2[tree.last_run[box]] - runs.x1[tree.first_run[box]]) // SLACK,
            )
            for box, display in enumerate(elements.display)
            if display == "inline-block" and tree.has_text(box)
        }
        return {edges for edges, count in Counter(shape[:2] for shape in shapes).items() if count > 1}
