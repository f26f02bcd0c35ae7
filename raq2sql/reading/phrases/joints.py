"""What stands between each run and the one before it, to a reader.

Shops and ledgers cut one amount into several boxes, a float cuts a sentence, and a margin stands for a space.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from raq2sql.model.geometry import SLACK, in_line
from raq2sql.model.seen import Gap
from raq2sql.reading.marks import TRENDS, is_currency, is_figure, is_sign, is_year, takes_arrow
from raq2sql.reading.phrases import settings
from raq2sql.reading.phrases.settings import APART, CLOSE, HANGING, TOUCHING
from raq2sql.reading.tree import Tree, is_among

_AMOUNT = re.compile(r"[(−–-]? ?[.,]?\d[\d\s.,'’]*\)?|[—–-]")
_LARGE_FIGURE = re.compile(r"(?:^|[^\d.,])(?:\d+(?:[.,]\d{3})*[.,]?|\d[.,]\d\d)$")
_CENTS = re.compile(r"(?P<before>\D{0,3}?)(?:\d\d|(?<=[.,])[-–]) ?(?P<after>\D*)")
_FUEL = re.compile(r"[.,]\d\d$")
_LAST_DECIMAL = re.compile(r"(?P<before>)9 ?(?P<after>\D*)")
_UNIT = re.compile(r"\**|(?:/|per |each|ea\b)\D*")
_LETTER = re.compile(r"[^\W\d_]{2}")
_LONGEST_SIGN = 4
_FIGURE_ENDS = frozenset("0123456789.,")
_MINUS = frozenset("-−")
_CLOSERS = frozenset({")", "%", ")%", "%)", ") %"})


def mended_gaps(tree: Tree) -> list[int]:
    return _Joints(tree).gaps


def early_cents(tree: Tree) -> Iterator[int]:
    """Cents that come before their figure in the source and after it on the page, as when they float."""
    runs = tree.runs
    for run, (text, whole) in enumerate(pairwise(runs.text)):
        if whole[-1] in _FIGURE_ENDS and abs(runs.x1[run] - runs.x2[run + 1]) <= SLACK:
            is_piece = _LARGE_FIGURE.search(whole) and _is_piece(_CENTS.fullmatch(text))
            if is_piece and tree.is_smaller(run, run + 1) and tree.distance(run + 1, run) is not None:
                yield run


class _Joints:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.texts = tree.runs.text
        self.gaps = gaps = list(tree.runs.gap)
        box_id = tree.runs.box_id
        joints = [
            run for run in range(1, len(gaps)) if box_id[run] != box_id[run - 1] or gaps[run] == Gap.BLOCK
        ]
        for run in joints:
            is_open = gaps[run] == Gap.NONE or (gaps[run] == Gap.BLOCK and self._may_join(run))
            if is_open and (distance := tree.distance(run - 1, run)) is not None:
                mend = self._across_blocks if gaps[run] else self._across_a_margin
                gaps[run] = mend(run, distance / max(tree.font_size(run - 1), tree.font_size(run), 1))
        for run in joints:
            if self.texts[run - 1][-1] in _FIGURE_ENDS and self._is_small(run, run - 1):
                self._gather_price(run - 1)

    def _may_join(self, run: int) -> bool:
        """A quick test that most cells fail."""
        before, text = self.texts[run - 1], self.texts[run]
        is_piece = min(len(before), len(text)) <= _LONGEST_SIGN or text[0] in ".," or before[-1] in ".,"
        return is_piece or self._box(run - 1) == self._box(run)

    def _across_a_margin(self, run: int, distance: float) -> Gap:
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        clings = is_sign(before) or text[0] in ".,;:!?)]%’'" or before[-1] in "([“"
        if clings or tree.elements.rtl[tree.runs.box_id[run]] or self._splits_a_figure(run, distance):
            return Gap.NONE
        widest = max(settings.WORD_SPACE_PIXELS, settings.WORD_SPACE * tree.font_size(run))
        return Gap.SPACE if (tree.distance(run - 1, run) or 0) > widest else Gap.NONE

    def _across_blocks(self, run: int, distance: float) -> Gap:
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        one, other = self._box(run - 1), self._box(run)
        if self._splits_a_figure(run, distance) or self._goes_on_from_a_character(run, distance):
            return Gap.NONE
        if one == other:
            if distance >= APART or tree.elements.tag[one] == "svg":
                return Gap.BLOCK
            return Gap.NONE if distance < TOUCHING and not (before[-1] + text[0]).isascii() else Gap.SPACE
        if (before in TRENDS or text in TRENDS) and self._has_an_arrow(run):
            return Gap.SPACE
        return self._beside_a_sign(run, distance)

    def _box(self, run: int) -> int:
        return self.tree.box[self.tree.runs.box_id[run]]

    def _are_cells(self, one: int, other: int) -> bool:
        return self.tree.cell[self._box(one)] != self.tree.cell[self._box(other)]

    def _splits_a_figure(self, run: int, distance: float) -> bool:
        """At its decimal mark, as where two cells align a column on the point."""
        before, text = self.texts[run - 1], self.texts[run]
        if text[0] in ".,":
            splits = (len(text) == 1 or text[1].isdigit()) and before[-1].isdigit()
        else:
            is_joined = before[-2:-1].isdigit() or (len(before) == 1 and self.gaps[run - 1] == Gap.NONE)
            is_tight = distance < TOUCHING or len(before) == 1
            splits = before[-1] in ".," and is_joined and text[0].isdigit() and is_tight
        if splits and self._are_cells(run - 1, run):
            return (self.tree.distance(run - 1, run) or 0) <= SLACK and not self._has_own_heading(
                self._box(run)
            )
        return splits and distance < CLOSE

    def _goes_on_from_a_character(self, run: int, distance: float) -> bool:
        """A minus, a drop capital or a single digit may have a box of its own that touches the rest."""
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        if len(before) > 1 or distance > CLOSE:
            return False
        box, em = self._box(run - 1), tree.font_size(run - 1)
        is_wide = tree.elements.x2[box] - tree.elements.x1[box] > settings.CHARACTER_BOX * em
        if is_wide or tree.elements.display[box] == "table-cell":
            return False
        if before in _MINUS:
            return text[0].isdigit() or is_sign(text[0])
        if before.isupper():
            return text[0].islower() and em > settings.DROP_CAPITAL * tree.font_size(run)
        return distance < TOUCHING and len(text) == 1 and (before + text).isdigit()

    def _has_an_arrow(self, run: int) -> bool:
        """An arrow is the sign of the figure after it, or else of the one before it."""
        before, text = self.texts[run - 1], self.texts[run]
        distance = self.tree.distance(run - 1, run)
        if distance is None:
            return False
        is_near = distance < HANGING * self.tree.font_size(run)
        if before in TRENDS:
            are_cells = self._are_cells(run - 1, run)
            if text.isdigit():  # perhaps the next heading, after a sort arrow
                return is_near and not are_cells and not is_year(text)
            return (is_figure(text) or is_sign(text)) and (is_near or are_cells)
        if text not in TRENDS or (run + 1 < len(self.texts) and self._has_an_arrow(run + 1)):
            return False
        return takes_arrow(before, text) and (
            is_near or (before[-1] == "%" and self._are_cells(run - 1, run))
        )

    def _beside_a_sign(self, run: int, distance: float) -> Gap:
        """A currency sign, a bracket or a % goes with its figure, even from another column."""
        tree, before, text = self.tree, self.texts[run - 1], self.texts[run]
        opens = is_sign(before) and _AMOUNT.fullmatch(text) is not None
        closes = (text in _CLOSERS or is_sign(text)) and (before[-1].isdigit() or before == ")")
        if not (opens or closes):
            return Gap.BLOCK
        one, other = self._box(run - 1), self._box(run)
        row = tree.common_ancestor(one, other)
        if tree.elements.display[row] != "table-row":
            if distance < CLOSE and not (closes and self._opens_next(run)):
                return Gap.NONE if distance < TOUCHING else Gap.SPACE
            if opens and (tree.first_run[row], tree.last_run[row]) == (run - 1, run):
                return Gap.SPACE
            if not tree.elements.display[row].endswith(("flex", "grid")):
                return Gap.BLOCK
        if opens and self.gaps[run - 1] == Gap.BLOCK and not self._has_own_heading(one):
            return Gap.SPACE
        if not closes or self._has_own_heading(other):
            return Gap.BLOCK
        if text in _CLOSERS:
            return Gap.NONE if distance < HANGING else Gap.BLOCK
        # A row that ends in a currency sign puts each one after its amount.
        return Gap.SPACE if self.texts[tree.last_run[row]] == text != "(" else Gap.BLOCK

    def _opens_next(self, run: int) -> bool:
        if run + 1 == len(self.texts) or not is_sign(self.texts[run]):
            return False
        return bool(_AMOUNT.fullmatch(self.texts[run + 1])) and self.tree.distance(run, run + 1) is not None

    def _gather_price(self, whole: int) -> None:
        """Small cents, a currency and a unit stand by a large figure, side by side or stacked."""
        texts, gaps = self.texts, self.gaps
        pieces = self._pieces_beside(whole) if _LARGE_FIGURE.search(texts[whole]) else []
        small = _LAST_DECIMAL if _FUEL.search(texts[whole]) else _CENTS
        cents = next((run for run in pieces[:2] if _is_piece(small.fullmatch(texts[run]))), None)
        if cents is None or not self._is_small(cents, whole):
            return
        if cents > whole + 1 and not (texts[whole + 1] in ".," or is_currency(texts[whole + 1])):
            return
        gaps[whole + 1 : cents + 1] = [Gap.NONE] * (cents - whole)
        for run in range(cents + 1, pieces[-1] + 1):
            if not _is_suffix(texts[run]):
                break
            gaps[run] = min(gaps[run], Gap.SPACE)
        distance = self.tree.distance(whole - 1, whole) if whole and is_currency(texts[whole - 1]) else None
        if distance is not None and distance < CLOSE * self.tree.font_size(whole):
            gaps[whole] = min(gaps[whole], Gap.SPACE)

    def _is_small(self, run: int, whole: int) -> bool:
        """By its type, or because it is scaled down."""
        runs = self.tree.runs
        height = (runs.first_y2[run] - runs.y1[run]) / (runs.first_y2[whole] - runs.y1[whole])
        return height < settings.SCALED_DOWN or self.tree.is_smaller(run, whole)

    def _pieces_beside(self, whole: int) -> list[int]:
        runs, em = self.tree.runs, self.tree.font_size(whole)
        edge, pieces = runs.last_x2[whole], []
        for run in range(whole + 1, min(whole + 1 + settings.MOST_PIECES, len(self.texts))):
            room = SLACK if self._are_cells(whole, run) else CLOSE * em
            is_close = runs.last_x2[whole] - CLOSE * em <= runs.x1[run] <= edge + room
            if not is_close or not in_line(runs.last_y1[whole], runs.y2[whole], runs.y1[run], runs.y2[run]):
                break
            edge = max(edge, runs.x2[run])
            pieces.append(run)
        return pieces

    def _has_own_heading(self, element: int) -> bool:
        """A column of signs under a heading such as "Currency" is data of its own."""
        tree = self.tree
        while element and tree.first_run[tree.parent[element]] == tree.last_run[tree.parent[element]]:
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
                if _LETTER.search(text) and not is_sign(text) and text[0] not in ".,":
                    columns[tree.table[cell]].add((elements.x1[cell], elements.x2[cell]))
        return columns


def _is_piece(found: re.Match[str] | None) -> bool:
    """Whether only an amount's signs stand around the digits, as in ",99 €", "€99" or "99/ea"."""
    if not found or not (found["before"] in ".," or is_currency(found["before"])):
        return False
    return bool(found["before"]) or _is_suffix(found["after"])


def _is_suffix(text: str) -> bool:
    return _UNIT.fullmatch(text) is not None or is_currency(re.split("[*/ ]", text)[0])
