"""Give each phrase, and each part of one, its rectangles and the element that holds it."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

from raq2sql.model.geometry import SLACK, Rect, union
from raq2sql.model.seen import Gap
from raq2sql.model.snapshot import Kind
from raq2sql.reading.marks import COLONS
from raq2sql.reading.page import Phrase, Style
from raq2sql.reading.phrases.grouping import Group
from raq2sql.reading.phrases.settings import NARROWEST_CELL, TALLEST_ROW
from raq2sql.reading.tree import INLINE, PICTURES, Tree


def place_phrases(tree: Tree, phrases: list[Group]) -> list[Phrase]:
    placer = _Placer(tree, phrases)
    readings = []
    for index, phrase in enumerate(phrases):
        whole = placer.reading(Kind.PHRASE, phrase.text, phrase.first, phrase.last, phrase.alone)
        for part in phrase.parts:
            if (part.first, part.last) == (phrase.first, phrase.last):
                whole.parts.append(replace(whole, kind=Kind.LEAD, text=part.text, parts=[]))
                continue
            kind = Kind.LEAD if part.lead else Kind.REST
            alone = phrase.alone and placer.fills_its_lines(part.first, part.last, phrase)
            whole.parts.append(placer.reading(kind, part.text, part.first, part.last, alone))
        if whole.parts:
            placer.face_each_other(whole)
        for each in (whole, *whole.parts):
            each.index = index
        readings.append(whole)
    return readings


class _Placer:
    def __init__(self, tree: Tree, phrases: list[Group]) -> None:
        self.tree = tree
        self.runs = tree.runs
        self.elements = tree.elements
        self.is_one_row = cache(self._is_one_row)
        # Bullets and stray colons do not stop a cell from holding "only" its phrase.
        self.first_run, self.last_run = tree.spans(
            run for phrase in phrases for run in range(phrase.first, phrase.last + 1)
        )

    def fills_its_lines(self, first: int, last: int, phrase: Group) -> bool:
        gap = self.runs.gap
        return (first == phrase.first or gap[first] >= Gap.LINE) and (
            last == phrase.last or gap[last + 1] >= Gap.LINE
        )

    def reading(self, kind: Kind, text: str, first: int, last: int, alone: bool) -> Phrase:
        runs, tree = self.runs, self.tree
        ink, top_line, bottom_line = self._ink(first, last)
        end = last - 1 if last > first and runs.text[last] in COLONS else last
        holder = tree.common_ancestor(runs.box_id[first], runs.box_id[end])
        cells = None
        if first < last and self._spans_cells(holder, first, last):
            cells = [tree.rect(tree.child_holding(holder, runs.box_id[run])) for run in (first, last)]
            holder = runs.box_id[max(range(first, last + 1), key=lambda run: len(runs.text[run]))]
        holders, slot_box = self._holders(holder, first, last, ink)
        line_height = top_line[3] - top_line[1]
        slot = union(cells) if cells else self._slot(slot_box, line_height) if slot_box else None
        right_to_left = self.elements.rtl[holder]
        if slot is None and not alone and top_line[3] < ink[3] - 2:
            # It wraps among other text, so it meets one neighbour on its first line and one on its last.
            left, right = (bottom_line, top_line) if right_to_left else (top_line, bottom_line)
            slot = (ink[0], ink[1], right[2], ink[3]) if right_to_left else (left[0], *ink[1:])
            sides = (left[0], left[1], left[3]), (right[2], right[1], right[3])
        else:
            if slot is None:
                x1, _, x2, _ = union([ink, tree.rect(tree.box[holder])]) if alone else ink
                slot = (x1, ink[1], x2, ink[3])
            x1, x2 = (ink[0], top_line[2]) if right_to_left else (top_line[0], ink[2])
            sides = (x1, slot[1], slot[3]), (x2, slot[1], slot[3])
        return Phrase(
            kind,
            text,
            first,
            last,
            holders,
            ink,
            slot,
            *sides,
            line_height,
            slot_box or holder,
            self._style(first, last),
            self._href(holders[0], first, last),
        )

    def _style(self, first: int, last: int) -> Style:
        elements, texts, box_id = self.elements, self.runs.text, self.runs.box_id
        main = box_id[first]
        bold = self.tree.is_bold(first)
        if first < last:
            runs = range(first, last + 1)
            words = [run for run in runs if any(map(str.isalnum, texts[run]))] or runs
            main = box_id[max(words, key=lambda run: len(texts[run]))]
            bold = all(map(self.tree.is_bold, words))
        return Style(bold, elements.struck[main], elements.font_size[main], elements.color[main])

    def _href(self, holder: int, first: int, last: int) -> str | None:
        href = self.tree.href
        if href[holder] or first == last:
            return href[holder]
        links = {href[element] for element in self.runs.box_id[first : last + 1]} - {None}
        return links.pop() if len(links) == 1 else None

    def _spans_cells(self, element: int, first: int, last: int) -> bool:
        """Whether an amount takes up several cells of this row."""
        display = self.elements.display[element]
        if display.endswith(("flex", "grid")) and Gap.BLOCK in self.runs.gap[first + 1 : last + 1]:
            return self.first_run[element] < first or self.last_run[element] > last
        return display == "table-row"

    def _slot(self, box: int, line_height: int) -> Rect:
        """The items of a flex row are as tall as the row, like cells, however each is aligned."""
        x1, y1, x2, y2 = self.tree.rect(box)
        row = self.tree.parent[box]
        if self.elements.display[row].endswith(("flex", "grid")):
            top, bottom = self.elements.y1[row], self.elements.y2[row]
            if bottom - top <= TALLEST_ROW * line_height and self.is_one_row(row):
                return x1, min(y1, top), x2, max(y2, bottom)
            for other in self.tree.neighbours(box):
                top, bottom = self.elements.y1[other], self.elements.y2[other]
                is_centred = top < y1 and abs(top + bottom - y1 - y2) <= SLACK
                if is_centred and bottom - top <= TALLEST_ROW * line_height and self.tree.beside(box, other):
                    return x1, top, x2, bottom
        return x1, y1, x2, y2

    def _is_one_row(self, element: int) -> bool:
        x1, x2 = self.elements.x1, self.elements.x2
        items = sorted(
            (x1[item], x2[item]) for item in self.tree.children[element] if self.tree.has_text(item)
        )
        return len(items) > 1 and all(one[1] <= other[0] + SLACK for one, other in pairwise(items))

    def face_each_other(self, whole: Phrase) -> None:
        """A value that starts on the line after its label, only for lack of room, is still beside it."""
        for lead, rest in zip(whole.parts, whole.parts[1:], strict=False):
            wrapped = (
                self.runs.gap[rest.first] <= Gap.SPACE and self.tree.distance(lead.last, rest.first) is None
            )
            if wrapped and self.elements.rtl[whole.holders[0]]:
                rest.right = lead.left
            elif wrapped:
                rest.left = lead.right

    def _ink(self, first: int, last: int) -> tuple[Rect, Rect, Rect]:
        """The rectangles of all its text, of its first line and of its last."""
        runs = self.runs
        top = runs.first_x1[first], runs.y1[first], runs.first_x2[first], runs.first_y2[first]
        bottom = runs.last_x1[last], runs.last_y1[last], runs.last_x2[last], runs.y2[last]
        if first == last:
            return (runs.x1[first], runs.y1[first], runs.x2[first], runs.y2[first]), top, bottom
        span = slice(first, last + 1)
        ink = min(runs.x1[span]), min(runs.y1[span]), max(runs.x2[span]), max(runs.y2[span])
        for run in range(first + 1, last + 1):
            if runs.y1[run] + runs.first_y2[run] > 2 * top[3] and 2 * runs.y1[run] > top[1] + top[3]:
                break
            top = union([top, (runs.first_x1[run], runs.y1[run], runs.first_x2[run], runs.first_y2[run])])
        for run in range(last - 1, first - 1, -1):
            if runs.last_y1[run] + runs.y2[run] < 2 * bottom[1] and 2 * runs.y2[run] < bottom[1] + bottom[3]:
                break
            bottom = union([bottom, (runs.last_x1[run], runs.last_y1[run], runs.last_x2[run], runs.y2[run])])
        return ink, top, bottom

    def _holders(self, element: int, first: int, last: int, ink: Rect) -> tuple[list[int], int]:
        """The elements that hold only these runs, and the outermost box among them, or 0."""
        elements, parent = self.elements, self.tree.parent
        middle_x, middle_y = (ink[0] + ink[2]) // 2, (ink[1] + ink[3]) // 2
        holders, slot, kept, settled = [element], 0, 1, False
        while element > 0 and self.first_run[element] >= first and self.last_run[element] <= last:
            if elements.tag[element] in ("body", "html"):
                break
            if element != holders[0]:
                holders.append(element)
            display = elements.display[element]
            if not settled or display == "table-cell":
                kept = len(holders)
                if display not in INLINE:
                    rect = self.tree.rect(element)
                    if rect[0] <= middle_x <= rect[2] and rect[1] <= middle_y <= rect[3]:
                        slot = element
                    # A row whose other cells are empty holds only this text too, but it is no slot.
                    settled = self._has_empty_cell_beside(element)
                    if settled and display == "table-cell":
                        break
            element = parent[element]
        return holders[:kept], slot

    def _has_empty_cell_beside(self, element: int) -> bool:
        elements = self.elements
        if elements.display[element] == "table-cell":
            row = self.tree.parent[element]
            room = elements.x2[row] - elements.x1[row] - elements.x2[element] + elements.x1[element]
            return len(self.tree.children[row]) > 1 or room > NARROWEST_CELL
        return any(
            self.last_run[other] < 0
            and elements.tag[other] not in PICTURES
            and elements.x2[other] - elements.x1[other] > NARROWEST_CELL
            and self.tree.beside(element, other)
            for other in self.tree.neighbours(element)
        )
