"""Where a line of text divides into labels and their values."""

import re

from raq2sql.page.seen import Gap
from raq2sql.page.text import Text

Stretch = tuple[int, int]  # a first and a last run

COLONS = (":", "：")
SEPARATORS = frozenset("|•·;,")
LONGEST_LABEL = 60
_LETTER = re.compile(r"[^\W\d_]")


def could_be_label(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and _LETTER.search(text) is not None


class Leads:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.tree = tree = text.tree
        self.box_id = tree.runs.box_id
        self.bold = [tree.elements.bold[element] for element in self.box_id]

    def find(self, first: int, last: int) -> list[Stretch]:
        """The labels on a line, in order. A line that is all label has none."""
        if first == last:
            return []
        texts = self.text.texts
        colons = [run for run in range(first, last + 1) if texts[run].endswith(COLONS)]
        opening = self._opening(first, last, colons)
        labels = [opening] if opening else []
        if opening and not texts[opening[1]].endswith(COLONS):
            labels += self._bold_repeats(opening, last)
        for colon in colons:
            floor = labels[-1][1] + 1 if labels else first + 1
            start = self._start_of_later(colon, floor, opening, len(colons)) if colon >= floor else None
            if start is not None and could_be_label(self.text.join(start, colon)):
                labels.append((start, colon))
        return labels

    def _opening(self, first: int, last: int, colons: list[int]) -> Stretch | None:
        texts = self.text.texts
        end = self._end_of_marked(first, last)
        if colons:
            # In "<b>Price</b> (net): 12" the label goes on to the colon; in "<b>Title</b> Tides: a" not.
            goes_on = end is None or colons[0] <= end or not texts[end + 1][0].isupper()
            if goes_on and could_be_label(self.text.join(first, colons[0])):
                return (first, colons[0]) if colons[0] < last else None
        if end is not None and could_be_label(self.text.join(first, end)):
            return first, end
        return None

    def _end_of_marked(self, first: int, last: int) -> int | None:
        """The last run of a lead-in that its look alone sets apart."""
        tree, elements = self.tree, self.tree.elements
        element, end = self.box_id[first], first
        if self.bold[first]:
            while end < last and self.bold[end + 1]:
                end += 1
        if not self.bold[first] or end == last:
            end = tree.last_run[element]
            if end >= last or elements.tag[element] == "a":
                return None
            following = self.box_id[end + 1]
            set_apart = (
                elements.tag[element] in ("label", "dt")
                or (elements.color[element] != elements.color[following] and elements.tag[following] != "a")
                or (tree.first_run[following] == end + 1 and self._look(first) != self._look(end + 1))
            )
            if not set_apart or self.text.texts[end + 1][0].islower():
                return None
        apart = self.text.gaps[end + 1] != Gap.NONE or not self.text.texts[end + 1][0].isalpha()
        return end if apart and self.text.texts[end + 1][0] not in ",.;'’" else None

    def _bold_repeats(self, opening: Stretch, last: int) -> list[Stretch]:
        """Later bold labels on a line of pairs without colons."""
        labels = []
        for run in range(opening[1] + 2, last):
            if (
                self.bold[run]
                and not self.bold[run - 1]
                and not self.bold[run + 1]
                and self._look(run) == self._look(opening[0])
                and not self.text.texts[run][0].islower()
                and could_be_label(self.text.texts[run])
            ):
                labels.append((run, run))
        return labels

    def _start_of_later(self, colon: int, floor: int, opening: Stretch | None, colons: int) -> int | None:
        texts = self.text.texts
        start = colon - 1 if texts[colon] in COLONS else colon
        if start < floor:
            return None
        if self.bold[start] and (opening is None or self.bold[opening[0]]):
            while start > floor and self.bold[start - 1] and self.box_id[start - 1] != self.box_id[floor - 1]:
                start -= 1
            if self.box_id[start] != self.box_id[start - 1] and (opening or not self.bold[start - 1]):
                return start
        if opening is None or texts[start][0].islower() != texts[opening[0]][0].islower():
            return None
        before = texts[start - 1][-1]
        # A comma may be the value's own ("Title: Sea, Tides: a history") unless pairs keep coming.
        if before in SEPARATORS and (before != "," or colons > 2):
            return start
        own_node = self.box_id[start] != self.box_id[start - 1]
        return start if own_node and self._look(start) == self._look(opening[0]) else None

    def _look(self, run: int) -> tuple[str, list[str]]:
        element = self.box_id[run]
        return self.tree.elements.tag[element], self.tree.classes(element)
