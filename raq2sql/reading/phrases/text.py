"""The page's text as a reader sees it, where the markup alone would mislead."""

import re
from collections import defaultdict
from functools import cached_property
from unicodedata import category

from raq2sql.model.seen import Gap
from raq2sql.reading.marks import TRENDS
from raq2sql.reading.tree import Tree, is_among

_SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
_MARK = re.compile(r"[(\[]?[0-9][0-9(),\[\] ]{0,9}")
_AMOUNT = re.compile(r"[(−–-]? ?[.,]?\d[\d\s.,'’]*\)?|[—–-]")
_FRACTION = re.compile(r"[.,]?\d\d|[.,]")
_LETTER = re.compile(r"[^\W\d_]{2}")
_NOTE = re.compile(r"[(\[]?(?:[\d⁰¹²³⁴-⁹⁽⁾, ]{1,7}|[a-z*†‡®™])[)\]]?")
_MINUS = frozenset("-−")
_CLOSERS = frozenset({")", "%", ")%", "%)", ") %"})


def is_sign(text: str) -> bool:
    """Whether this is a bare currency sign or bracket, which means nothing without its amount."""
    if len(text) > 4:
        return False
    bare = text.strip("( ")
    return not bare or (category(bare[-1]) == "Sc" and (len(bare) == 1 or bare[:-1].isupper()))


class Text:
    """Each run's text, and the gap before it, after amounts are mended and raised digits marked."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.texts = list(tree.runs.text)
        self.gaps = list(tree.runs.gap)
        for run in range(1, len(self.texts)):
            gap = self.gaps[run]
            if gap == Gap.BLOCK:
                self.gaps[run] = self._across_blocks(run)
            elif gap == Gap.NONE and self._spaced_by_margin(run):
                self.gaps[run] = Gap.SPACE
        for run, text in enumerate(self.texts):
            if len(text) <= 11 and _MARK.fullmatch(text) and self._is_raised(run):
                self.texts[run] = text.translate(_SUPERSCRIPTS)

    def join(self, first: int, last: int) -> str:
        texts, gaps = self.texts, self.gaps
        if first == last:
            return texts[first]
        return texts[first] + "".join(
            f" {texts[run]}" if gaps[run] else texts[run] for run in range(first + 1, last + 1)
        )

    def is_annotation(self, run: int) -> bool:
        """Whether this is a footnote mark or ruby on the run before it."""
        box_id = self.tree.runs.box_id
        if box_id[run] == box_id[run - 1]:
            return False
        is_ruby = self.tree.elements.tag[box_id[run]] == "rt"
        is_cents = len(self.texts[run]) == 2 and self.texts[run - 1][-1] in "0123456789.,"
        return is_ruby or (
            not is_cents and bool(_NOTE.fullmatch(self.texts[run])) and self._above(run, run - 1)
        )

    def _spaced_by_margin(self, run: int) -> bool:
        if self.tree.runs.box_id[run] == self.tree.runs.box_id[run - 1]:
            return False
        before, text = self.texts[run - 1], self.texts[run]
        if is_sign(before) or text[0] in ".,;:!?)]%’'" or before[-1] in "([“" or self._is_cents(run):
            return False
        distance = self.tree.distance(run - 1, run)
        right_to_left = self.tree.elements.rtl[self.tree.runs.box_id[run]]
        return distance is not None and not right_to_left and distance > max(3, self.tree.font_size(run) / 4)

    def _is_cents(self, run: int) -> bool:
        before, text = self.texts[run - 1], self.texts[run]
        if not _FRACTION.fullmatch(text):
            return False
        if text[0] in ".,":
            return before[-1].isdigit()
        smaller = self.tree.font_size(run) < 0.9 * self.tree.font_size(run - 1)
        return before in ".," or (smaller and (before[-1].isdigit() or before[-1] in ".,"))

    def _across_blocks(self, run: int) -> int:
        """Shops and ledgers cut one amount into several boxes; a float cuts a sentence."""
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        one, other = tree.box[tree.runs.box_id[run - 1]], tree.box[tree.runs.box_id[run]]
        if len(before) > 4 and len(text) > 4 and one != other:
            return Gap.BLOCK
        if len(before) == 1 and self._goes_on_from_a_character(run, one):
            return Gap.SPACE if before in TRENDS else Gap.NONE
        opens = is_sign(before) and _AMOUNT.fullmatch(text) is not None
        closes = (text in _CLOSERS or is_sign(text)) and (before[-1].isdigit() or before == ")")
        if not (one == other or opens or closes or (len(text) <= 3 and self._is_cents(run))):
            return Gap.BLOCK
        distance = tree.distance(run - 1, run)
        if distance is None:
            return Gap.BLOCK
        em = max(tree.font_size(run - 1), tree.font_size(run))
        if one == other:
            return Gap.SPACE if distance < em and tree.elements.tag[one] != "svg" else Gap.BLOCK
        row = tree.common_ancestor(one, other)
        if tree.elements.display[row] != "table-row":
            if distance < em / 2 and not (closes and self._opens_next(run)):
                return Gap.NONE if distance < em / 5 or self._is_cents(run) else Gap.SPACE
            if opens and (tree.first_run[row], tree.last_run[row]) == (run - 1, run):
                return Gap.SPACE
            if not tree.elements.display[row].endswith(("flex", "grid")):
                return Gap.BLOCK
        if opens and self.gaps[run - 1] == Gap.BLOCK and not self._has_own_heading(one):
            return Gap.SPACE
        if not closes or self._has_own_heading(other):
            return Gap.BLOCK
        if text in _CLOSERS:
            return Gap.NONE if distance < 2 * em else Gap.BLOCK
        # A row that ends in a currency sign puts each one after its amount.
        return Gap.SPACE if self.texts[tree.last_run[row]] == text != "(" else Gap.BLOCK

    def _goes_on_from_a_character(self, run: int, box: int) -> bool:
        """A sign, a drop capital or a single digit may have a box of its own that touches the rest."""
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        if tree.elements.display[box] == "table-cell" or (distance := tree.distance(run - 1, run)) is None:
            return False
        em = tree.font_size(run - 1)
        if distance > em / 2 or tree.elements.x2[box] - tree.elements.x1[box] > 1.2 * em:
            return False
        if before in _MINUS or before in TRENDS:
            return text[0].isdigit() or is_sign(text[0])
        if before.isupper():
            return text[0].islower() and em > 1.5 * tree.font_size(run)
        return distance < em / 6 and len(text) == 1 and (before + text).strip(".,").isdigit()

    def _opens_next(self, run: int) -> bool:
        if run + 1 == len(self.texts) or not is_sign(self.texts[run]):
            return False
        return bool(_AMOUNT.fullmatch(self.texts[run + 1])) and self.tree.distance(run, run + 1) is not None

    def _has_own_heading(self, element: int) -> bool:
        """A column of signs under a heading such as "Currency" is data of its own."""
        tree = self.tree
        while tree.first_run[tree.parent[element]] == tree.last_run[tree.parent[element]]:
            element = tree.parent[element]
        x1, _, x2, _ = tree.rect(element)
        return is_among(x1, x2, self._worded_columns[tree.table[element]])

    @cached_property
    def _worded_columns(self) -> dict[int, set[tuple[int, int]]]:
        tree, elements = self.tree, self.tree.elements
        columns: dict[int, set[tuple[int, int]]] = defaultdict(set)
        for cell, display in enumerate(elements.display):
            is_item = elements.display[tree.parent[cell]].endswith(("flex", "grid"))
            if (display == "table-cell" or is_item) and tree.has_text(cell):
                text = self.texts[tree.first_run[cell]]
                if _LETTER.search(text) and not is_sign(text):
                    columns[tree.table[cell]].add((elements.x1[cell], elements.x2[cell]))
        return columns

    def _is_raised(self, run: int) -> bool:
        """Whether these digits stand above a number that they would otherwise run into."""
        texts, gaps = self.texts, self.gaps
        if run and gaps[run] <= Gap.SPACE:
            before = texts[run - 1]
            if run > 1 and gaps[run - 1] <= Gap.SPACE:
                before = texts[run - 2] + before
            if re.search(r"\d[.,]$", before) and len(texts[run]) == 2:
                return False
            if any(map(str.isdigit, before[-10:])):
                return self._above(run, run - 1) or (gaps[run] == Gap.NONE and self._is_cents(run))
        follower = run + 1
        if follower < len(texts) and gaps[follower] <= Gap.SPACE and texts[follower][0].isdigit():
            return self._above(run, follower)
        return False

    def _above(self, run: int, base: int) -> bool:
        runs, size = self.tree.runs, self.tree.font_size(base)
        lift = (runs.y2[base] if base < run else runs.first_y2[base]) - runs.y2[run]
        return self.tree.font_size(run) <= size and size / 5 < lift < size
