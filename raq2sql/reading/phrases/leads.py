"""Where a line of text divides into labels and their values."""

import re

from raq2sql.model.seen import Gap
from raq2sql.reading.marks import BARS, COLONS, DASHES, SEPARATORS, could_be_label, is_figure, without_marks
from raq2sql.reading.phrases.settings import MOST_LABEL_RUNS, WIDE_SPACE
from raq2sql.reading.phrases.text import Text
from raq2sql.reading.words import is_usual_label, names_a_work, opens_a_subtitle

Stretch = tuple[int, int]  # a first and a last run

_ENDS_A_LABEL = (*COLONS, "】")
_UNIT = re.compile(r"[A-Z]{1,3}\W?")


class LeadFinder:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.tree = tree = text.tree
        self.box_id = tree.runs.box_id
        self.bold = list(map(tree.is_bold, range(len(self.box_id))))

    def find(self, first: int, last: int) -> list[Stretch]:
        """The labels on a line, in order. A line that is all label has none."""
        if first == last:
            return []
        texts = self.text.texts
        colons = [run for run in range(first, last + 1) if texts[run].endswith(_ENDS_A_LABEL)]
        opening = self._opening(first, last, colons)
        labels = [opening] if opening else []
        if opening and not texts[opening[1]].endswith(COLONS):
            labels += self._bold_repeats(opening, last)
        for colon in colons:
            floor = labels[-1][1] + 1 if labels else first + 1
            if colon < floor:
                continue
            start = self._start_by_markup(colon, floor, opening)
            if start is None and opening:
                start = self._start_by_wording(colon, floor, last, opening, len(colons))
            if start is not None and could_be_label(self.text.join(start, colon)):
                labels.append((start, colon))
        return labels

    def _opening(self, first: int, last: int, colons: list[int]) -> Stretch | None:
        texts = self.text.texts
        end = self._end_of_marked(first, last)
        if colons and (start := self._start_after_prose(first, colons[0])):
            return (start, colons[0]) if colons[0] < last else None
        if colons:
            # In "<b>Price</b> (net): 12" the label goes on to the colon; in "<b>Title</b> Tides: a" not.
            goes_on = end is None or colons[0] <= end or not texts[end + 1][0].isupper()
            if goes_on and could_be_label(self.text.join(first, colons[0])):
                return (first, colons[0]) if colons[0] < last else None
        if end is not None and could_be_label(self.text.join(first, end)):
            return first, end
        return None

    def _start_after_prose(self, first: int, colon: int) -> int | None:
        """A line's first label may follow a bar, or a sentence too long to be part of it."""
        texts = self.text.texts
        for start in range(colon, max(first, colon - MOST_LABEL_RUNS), -1):
            ends_sentence = texts[start - 1][-1] in ".!?" and texts[start][0].isupper()
            if texts[start - 1] in BARS or (
                ends_sentence and not could_be_label(self.text.join(first, colon))
            ):
                return start if could_be_label(self.text.join(start, colon)) else None
        return None

    def _end_of_marked(self, first: int, last: int) -> int | None:
        """The last run of a lead-in that its look alone sets apart."""
        tree, elements = self.tree, self.tree.elements
        element, end = self.box_id[first], first
        if self.bold[first]:
            while end < last and self.bold[end + 1]:
                end += 1
        if not self.bold[first] or end == last:
            end = self._end_of_element(first, last)
            if end >= last or elements.tag[element] == "a" or self.text.texts[end + 1][0].islower():
                return None
            following = self.box_id[end + 1]
            fills_the_rest = tree.first_run[following] == end + 1
            is_plain = element == tree.box[element] and tree.last_run[element] > end
            set_apart = (
                elements.tag[element] in ("label", "dt")
                or (elements.color[element] != elements.color[following] and elements.tag[following] != "a")
                or (fills_the_rest and not is_plain and self._look(first) != self._look(end + 1))
                or (fills_the_rest and self.bold[end + 1] and self.bold[last])
                or (fills_the_rest and self.text.gaps[end + 1] > tree.runs.gap[end + 1])
                or (self.text.gaps[end + 1] and self._are_a_figure(end + 1, last))
            )
            if not set_apart:
                return None
        if end + 1 == last and (self.text.is_footnote(last) or not without_marks(self.text.texts[last])):
            return None
        apart = self.text.gaps[end + 1] != Gap.NONE or not self.text.texts[end + 1][0].isalpha()
        return end if apart and self.text.texts[end + 1][0] not in ",.;'’" else None

    def _end_of_element(self, first: int, last: int) -> int:
        """Where the element that opens a line ends; or, if it goes on, where another starts in it."""
        element = self.box_id[first]
        if self.tree.last_run[element] < last:
            return self.tree.last_run[element]
        return next((run - 1 for run in range(first, last + 1) if self.box_id[run] != element), last)

    def _bold_repeats(self, opening: Stretch, last: int) -> list[Stretch]:
        """Later bold labels on a line of pairs without colons."""
        labels = []
        for run in range(opening[1] + 2, last):
            if self.bold[run] and not self.bold[run - 1] and self._look(run) == self._look(opening[0]):
                end = run
                while end < last and self.bold[end + 1]:
                    end += 1
                text = self.text.join(run, end)
                if end < last and not text[0].islower() and could_be_label(text):
                    labels.append((run, end))
        return labels

    def _start_by_markup(self, colon: int, floor: int, opening: Stretch | None) -> int | None:
        """Where a later label starts, if it has an element of its own."""
        texts, box_id = self.text.texts, self.box_id
        start = colon - 1 if texts[colon] in COLONS else colon
        if start < floor:
            return None
        earliest = max(floor, colon - MOST_LABEL_RUNS)
        while (
            start > earliest and box_id[start - 1] == box_id[start] and not texts[start - 1].endswith(COLONS)
        ):
            start -= 1
        if self.bold[start] and (opening is None or self.bold[opening[0]]):
            while start > earliest and self.bold[start - 1] and box_id[start - 1] != box_id[floor - 1]:
                start -= 1
            if box_id[start] != box_id[start - 1] and (opening or not self.bold[start - 1]):
                return start
        if opening is None or texts[start][0].islower() != texts[opening[0]][0].islower():
            return None
        is_whole = not any(texts[run][-1] in SEPARATORS for run in range(start, colon))
        own_node = box_id[start] != box_id[start - 1] and is_whole
        return start if own_node and self._look(start) == self._look(opening[0]) else None

    def _start_by_wording(
        self, colon: int, floor: int, last: int, opening: Stretch, colons: int
    ) -> int | None:
        """Where a later label starts in plain text. "Title: Sea, Tides: a history" has none."""
        texts = self.text.texts
        lower = texts[opening[0]][0].islower()
        starts = [
            run
            for run in range(max(floor, colon - MOST_LABEL_RUNS), colon + 1)
            if texts[run][0].isalpha() and texts[run][0].islower() == lower
        ]
        before_figure = colon < last and is_figure(texts[colon + 1])
        before_name = colon < last and not texts[colon + 1][0].islower()
        is_subtitle = colon < last and opens_a_subtitle(self.text.join(colon + 1, min(colon + 2, last)))
        is_usual = is_usual_label(self.text.join(starts[-1], colon)) if starts and not is_subtitle else False
        is_unlike = self.bold[opening[0]] != self.bold[colon]
        is_title = names_a_work(self.text.join(*opening))
        # The colon may well be part of the value, so only a clear sign counts.
        is_doubtful = not is_usual and (is_subtitle or is_unlike or is_title)
        for start in reversed(starts):
            mark = texts[start - 1][-1]
            weak = mark in ",.、،，" or texts[start - 1] in DASHES or texts[start - 1] == "/"
            if start == floor or any(texts[run][-1] == "," for run in range(start, colon)):
                break
            if weak and (
                colons > 2
                or (not is_doubtful and (before_figure or (before_name and mark == ",")))
                or self._are_a_figure(floor, start - 1)
            ):
                return start
            if (mark in SEPARATORS and not weak) or self._is_after_wide_space(start):
                return start
        for start in starts:
            if start > floor and not _UNIT.fullmatch(texts[start]) and self._are_a_figure(floor, start - 1):
                return start if not lower or before_figure else None
        if not starts or lower or is_doubtful:
            return None
        is_plain_pair = is_usual and not is_title and starts[-1] > floor
        return starts[-1] if before_figure or is_plain_pair else None

    def _are_a_figure(self, first: int, last: int) -> bool:
        return last - first < MOST_LABEL_RUNS and is_figure(self.text.join(first, last))

    def _is_after_wide_space(self, run: int) -> bool:
        runs = self.tree.runs
        usual = self.tree.font_size(run) * WIDE_SPACE
        return runs.gap[run] == Gap.SPACE and (self.tree.distance(run - 1, run) or 0) > usual

    def _look(self, run: int) -> tuple[object, ...]:
        elements, element = self.tree.elements, self.box_id[run]
        drawn = elements.bold, elements.italic, elements.underlined, elements.font_size, elements.color
        return elements.tag[element], *(column[element] for column in drawn)
