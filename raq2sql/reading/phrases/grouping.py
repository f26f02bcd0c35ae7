"""Group runs into phrases: the pieces of text that a reader takes as one thing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from raq2sql.model.geometry import SLACK
from raq2sql.model.seen import Gap
from raq2sql.reading.marks import (
    BARS,
    COLONS,
    DASHES,
    DIGIT,
    LONGEST_LABEL,
    SEPARATORS,
    could_be_label,
    is_bulleted,
    is_figure,
    without_marks,
)
from raq2sql.reading.phrases.leads import LeadFinder, Stretch
from raq2sql.reading.phrases.pieces import Pieces
from raq2sql.reading.phrases.text import Text

_GROUP = re.compile(r"\d{3}(?!\d)")


@dataclass(slots=True)
class Division:
    first: int
    last: int
    text: str
    lead: bool


@dataclass(slots=True)
class Group:
    first: int
    last: int
    text: str
    alone: bool  # nothing else in its block shares its lines
    parts: list[Division] = field(default_factory=list)


@dataclass(slots=True)
class _Line:
    """Text between two line breaks, or a piece of that which stands apart."""

    first: int
    last: int
    alone: bool
    labels: list[Stretch]


def group_runs(text: Text) -> list[Group]:
    return _Grouper(text).phrases()


class _Grouper:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.texts = text.texts
        self.tree = text.tree
        self.runs = text.tree.runs
        self.elements = text.tree.elements
        self.leads = LeadFinder(text)
        self.pieces = Pieces(text)

    def phrases(self) -> list[Group]:
        flows = self._flows()
        columns = self._parallel_columns(flows)
        phrases = []
        for index, flow in enumerate(flows):
            if len(flow) == 1:
                phrases.append(self._phrase(flow))
                continue
            is_list = index in columns or sum(map(self._is_labelled, flow)) > 1
            group = [flow[0]]
            for line in flow[1:]:
                if self._breaks(group[-1], line, is_list):
                    phrases.append(self._phrase(group))
                    group = []
                group.append(line)
            phrases.append(self._phrase(group))
        return phrases

    def _flows(self) -> list[list[_Line]]:
        """The lines of each stretch of text that no block edge or blank line cuts."""
        flows: list[list[_Line]] = []
        gaps = self.text.gaps
        starts = [run for run, gap in enumerate(gaps) if gap >= Gap.LINE or run == 0]
        for first, end in pairwise([*starts, len(gaps)]):
            pieces = self.pieces.cut(first, end - 1)
            lines = [_Line(*piece, len(pieces) == 1, self.leads.find(*piece)) for piece in pieces]
            if gaps[first] == Gap.LINE and flows and flows[-1][-1].last == first - 1:
                flows[-1] += lines
            elif lines:
                flows.append(lines)
        return flows

    def _is_labelled(self, line: _Line) -> bool:
        return bool(line.labels) or self.texts[line.last].endswith(COLONS)

    def _parallel_columns(self, flows: list[list[_Line]]) -> set[int]:
        """Neighbouring blocks whose broken lines pair up, as labels in one and values in the other."""
        columns: set[int] = set()
        lines_by_box: dict[int, list[_Line]] = defaultdict(list)
        flows_by_box: dict[int, list[int]] = defaultdict(list)
        for index, flow in enumerate(flows):
            box = self.tree.box[self.runs.box_id[flow[0].first]]
            lines_by_box[box] += flow
            flows_by_box[box].append(index)
        for (box, labels), (other, values) in pairwise(lines_by_box.items()):
            if len(labels) < 2 or len(values) < 2 or not self.tree.beside(box, other):
                continue
            tops = {self.runs.y1[line.first] + shift for line in labels for shift in range(-SLACK, SLACK)}
            if not all(self.runs.y1[line.first] in tops for line in values):
                continue
            figures = all(DIGIT.search(self.text.join(line.first, line.last)) for line in values)
            headings = self.leads.bold[labels[0].first] and self.leads.bold[values[0].first]
            listed = not headings and not any(self.texts[line.first][0].islower() for line in labels)
            if all(map(self._is_labelled, labels)) or (
                listed and (figures or len(values) > 2 or self._are_bold(labels))
            ):
                columns.update(flows_by_box[box], flows_by_box[other])
        return columns

    def _are_bold(self, lines: list[_Line]) -> bool:
        return all(self.leads.bold[line.first] for line in lines)

    def _runs_on(self, line: _Line, following: _Line) -> bool:
        start = self.texts[following.first][0]
        return self.texts[line.last][-1] in ",-&" or (start.islower() and not self._is_labelled(following))

    def _breaks(self, line: _Line, following: _Line, is_list: bool) -> bool:
        """Whether a line break ends a phrase, or only wraps it."""
        if not (line.alone and following.alone) or following.first > line.last + 1:
            return True
        if is_bulleted(self.texts[following.first]):
            return True
        if self.texts[line.last][-1].isdigit() and _GROUP.match(self.texts[following.first]):
            return True  # joined, "12" over "345" would read as 12 345
        if is_list:
            return not (line.labels and self._runs_on(line, following) and not following.labels)
        end, start = line.last, following.first
        bold = self.leads.bold
        if self.texts[end].endswith(COLONS) and bold[end]:
            return True
        if (bold[start] and following.labels) or bold[end] != bold[start]:
            return not self._runs_on(line, following) or bold[line.first] == bold[end] != bold[start]
        links = self.pieces.link(line.first), self.pieces.link(following.last)
        if links[0] != links[1] and min(links) >= 0:
            return True
        struck = self.elements.struck
        if struck[self.runs.box_id[end]] != struck[self.runs.box_id[start]]:
            return True
        return self.tree.is_smaller(line.first, start) or self.tree.is_smaller(start, line.first)

    def _phrase(self, lines: list[_Line]) -> Group:
        first, last = lines[0].first, lines[-1].last
        text = self.text.join(first, last)
        if last in self.pieces.colon_after:
            text += ":"
        phrase = Group(first, last, text, lines[0].alone)
        if len(lines) > 1 or lines[0].labels:
            parts = self._parts(lines)
            if len(parts) > 1 and any(part.lead for part in parts):
                phrase.parts = parts
        is_plain = first == last and text.isascii() and text[0].isalnum() and text[-1].isalnum()
        if not (is_plain or phrase.parts) and len(text) <= LONGEST_LABEL:
            bare = self._label(first, last)
            if bare and bare != self.text.join(first, last):
                phrase.parts = [Division(first, last, bare, True)]
        return phrase

    def _label(self, first: int, last: int) -> str:
        """A label's text, less its footnote mark and the like."""
        text = self.text
        kept = [run for run in range(first, last + 1) if run == first or not text.is_footnote(run)]
        if len(kept) > last - first:
            return without_marks(text.join(first, last))
        return without_marks("".join(" " * bool(text.gaps[run]) + text.texts[run] for run in kept))

    def _parts(self, lines: list[_Line]) -> list[Division]:
        """The other reading of a phrase: its lead-ins, and what stands between them."""
        labels: list[Stretch] = []
        ends = {lines[-1].last}
        for index, line in enumerate(lines):
            labels += line.labels
            if index + 1 == len(lines) or self._runs_on(line, following := lines[index + 1]):
                continue
            ends.add(line.last)
            if not line.labels and self._heads(line, following, lines[index - 1] if index else None):
                labels.append((line.first, line.last))
        label_ends = dict(labels)
        parts, run = [], lines[0].first
        while run <= lines[-1].last:
            if run in label_ends:
                end = label_ends[run]
                parts.append(Division(run, end, self._label(run, end) or self.text.join(run, end), True))
            else:
                end = run
                while end not in ends and end + 1 not in label_ends:
                    end += 1
                parts += self._value(run, end, cut_short=end not in ends)
            run = end + 1
        return parts

    def _heads(self, line: _Line, following: _Line, previous: _Line | None) -> bool:
        """Whether a line is a label for the one under it, as "Price" is over "$12"."""
        text = self.text.join(line.first, line.last)
        if not could_be_label(text) or (previous and self._runs_on(previous, line)):
            return False
        colors = {self.elements.color[self.runs.box_id[each.first]] for each in (line, following)}
        figure = DIGIT.search(self.text.join(following.first, following.last)) and not DIGIT.search(text)
        return text.endswith(COLONS) or bool(figure) or (len(colors) > 1 and previous is None)

    def _value(self, first: int, last: int, cut_short: bool) -> list[Division]:
        while first <= last and (
            self.texts[last] in SEPARATORS or (cut_short and self.texts[last] in DASHES and first < last)
        ):
            last -= 1
        while first <= last and self.pieces.is_decoration(first):
            first += 1
        if first > last:
            return []
        bar = next((run for run in range(first + 1, last) if self.texts[run] in BARS), None)
        if bar and is_figure(self.text.join(first, bar - 1)) and not is_figure(self.texts[bar + 1]):
            # In "Stock: 7 • ships today" the value ends at the bar; in "Sizes: S | M" it goes on.
            remark = Division(bar + 1, last, self.text.join(bar + 1, last), False)
            return [*self._value(first, bar - 1, cut_short=False), remark]
        text = self.text.join(first, last)
        if cut_short:
            text = text.rstrip("".join(SEPARATORS - {"/"}) + " ")
            text = re.sub(r"(?<=\d)\.$", "", text)
        if first and not self.texts[first - 1].endswith(COLONS):
            # The dash in "<b>Price</b> - $12" divides; it is no minus sign.
            text = re.sub(r"^[-–—=] ", "", text)
        return [Division(first, last, text, False)]
