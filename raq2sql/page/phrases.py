"""Group runs into phrases: the pieces of text that a reader takes as one thing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from raq2sql.page.leads import COLONS, SEPARATORS, Leads, Stretch, could_be_label
from raq2sql.page.seen import Gap
from raq2sql.page.text import Text, is_sign
from raq2sql.page.tree import PICTURES, SLACK

# Rules, bullets, arrows and dot leaders are spacers. A lone dash is not: it stands for "nil".
_DECORATION = re.compile(r"[|¦•·∙●◦▪■▸▶►▼▾›»‹«→←⇒ⓘℹ\ufe0f/ ]+|[.…_ ]{3,}|…")
_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Part:
    first: int
    last: int
    text: str
    lead: bool


@dataclass(slots=True)
class Phrase:
    first: int
    last: int
    text: str
    alone: bool  # nothing else in its block shares its lines
    parts: list[Part] = field(default_factory=list)


@dataclass(slots=True)
class _Line:
    """Text between two line breaks, or a piece of that which stands apart."""

    first: int
    last: int
    alone: bool
    labels: list[Stretch]


def find_phrases(text: Text) -> list[Phrase]:
    return _Phraser(text).phrases()


class _Phraser:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.texts = text.texts
        self.tree = text.tree
        self.runs = text.tree.runs
        self.elements = text.tree.elements
        self.leads = Leads(text)
        self.colon_after: set[int] = set()  # runs whose colon stands in the next box

    def phrases(self) -> list[Phrase]:
        flows = self._flows()
        columns = self._parallel_columns(flows)
        phrases = []
        for index, flow in enumerate(flows):
            is_list = len(flow) > 1 and (index in columns or sum(map(self._is_labelled, flow)) > 1)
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
            pieces = self._pieces(first, end - 1)
            lines = [_Line(*piece, len(pieces) == 1, self.leads.find(*piece)) for piece in pieces]
            if flows and gaps[first] == Gap.LINE and flows[-1][-1].last == first - 1:
                flows[-1] += lines
            elif lines:
                flows.append(lines)
        return flows

    def _pieces(self, first: int, last: int) -> list[Stretch]:
        cuts = [first]
        if first < last:
            menu = self._is_menu(first, last)
            cuts += [run for run in range(first + 1, last + 1) if self._stands_apart(run, first, last, menu)]
        pieces = []
        for start, end in pairwise([*cuts, last + 1]):
            if start and self.texts[start] in COLONS:
                self.colon_after.add(start - 1)
                start += 1
            while start < end and _DECORATION.fullmatch(self.texts[start]):
                start += 1
            while start < end and _DECORATION.fullmatch(self.texts[end - 1]):
                end -= 1
            if start < end:
                pieces.append((start, end - 1))
        return pieces

    def _link(self, run: int) -> int:
        element = self.runs.box_id[run]
        block = self.tree.box[element]
        while element != block and self.elements.tag[element] != "a":
            element = self.tree.parent[element]
        return element if self.elements.tag[element] == "a" else -1

    def _is_menu(self, first: int, last: int) -> bool:
        return all(
            self._link(run) >= 0 or _DECORATION.fullmatch(self.texts[run]) for run in range(first, last + 1)
        )

    def _stands_apart(self, run: int, first: int, last: int, menu: bool) -> bool:
        tree, runs, elements = self.tree, self.runs, self.elements
        before, element = runs.box_id[run - 1], runs.box_id[run]
        if elements.struck[before] != elements.struck[element]:
            return True
        if menu and self.text.gaps[run] and self._link(run) != self._link(run - 1):
            return True
        if self.runs.gap[run] == Gap.BLOCK or is_sign(self.texts[run - 1]):
            return False
        em = max(elements.font_size[before], elements.font_size[element])
        if tree.box[before] != tree.box[element]:
            around = tree.common_ancestor(before, element)
            if any(box > around and self._is_roomy(box, em) for box in (tree.box[before], tree.box[element])):
                return True
        distance = tree.distance(run - 1, run)
        if distance is None or distance <= em:
            return False
        # Justified lines and inline pictures open gaps inside a sentence; mixed directions fill them.
        if distance < 3 * em and (
            runs.first_y2[run] < runs.y2[run] or runs.y1[run - 1] < runs.last_y1[run - 1]
        ):
            return False
        left = min(runs.last_x2[run - 1], runs.first_x2[run])
        nearby = range(max(first, run - 8), min(last, run + 8) + 1)
        if any(
            left - SLACK < runs.x1[other] < runs.x2[other] < left + distance + SLACK
            and tree.distance(run - 1, other) is not None
            for other in nearby
        ):
            return False
        pictured = any(elements.tag[box] in PICTURES for box in range(before, before + 3) if box < tree.size)
        return not (pictured and distance < 3 * em and self.texts[run][0].islower())

    def _is_roomy(self, box: int, em: float) -> bool:
        """Whether an inline block is a cell of its own, rather than a word in a box."""
        runs, first, last = self.runs, self.tree.first_run[box], self.tree.last_run[box]
        if runs.last_y1[last] >= runs.first_y2[first]:
            return True
        ink = max(runs.x2[first], runs.x2[last]) - min(runs.x1[first], runs.x1[last])
        return self.elements.x2[box] - self.elements.x1[box] - ink > em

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
            figures = all(_DIGIT.search(self.text.join(line.first, line.last)) for line in values)
            headings = self.leads.bold[labels[0].first] and self.leads.bold[values[0].first]
            listed = not headings and not any(self.texts[line.first][0].islower() for line in labels)
            if all(map(self._is_labelled, labels)) or (listed and (figures or len(values) > 2)):
                columns.update(flows_by_box[box], flows_by_box[other])
        return columns

    def _runs_on(self, line: _Line, following: _Line) -> bool:
        start = self.texts[following.first][0]
        return self.texts[line.last][-1] in ",-&" or (start.islower() and not self._is_labelled(following))

    def _breaks(self, line: _Line, following: _Line, is_list: bool) -> bool:
        """Whether a line break ends a phrase, or only wraps it."""
        if not (line.alone and following.alone):
            return True
        if is_list:
            return not (line.labels and self._runs_on(line, following) and not following.labels)
        end, start = line.last, following.first
        bold = self.leads.bold
        if self.texts[end].endswith(COLONS) and bold[end]:
            return True
        if (bold[start] and following.labels) or bold[end] != bold[start]:
            return not self._runs_on(line, following) or bold[line.first] == bold[end] != bold[start]
        if self._link(line.first) != self._link(following.last) >= 0 and self._link(line.first) >= 0:
            return True
        struck = self.elements.struck
        if struck[self.runs.box_id[end]] != struck[self.runs.box_id[start]]:
            return True
        sizes = self.tree.font_size(line.first), self.tree.font_size(start)
        return min(sizes) < 0.9 * max(sizes)

    def _phrase(self, lines: list[_Line]) -> Phrase:
        first, last = lines[0].first, lines[-1].last
        text = self.text.join(first, last)
        if last in self.colon_after:
            text += ":"
        phrase = Phrase(first, last, text, lines[0].alone)
        if len(lines) > 1 or lines[0].labels:
            parts = self._parts(lines)
            if len(parts) > 1 and any(part.lead for part in parts):
                phrase.parts = parts
        return phrase

    def _parts(self, lines: list[_Line]) -> list[Part]:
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
                parts.append(Part(run, end, self.text.join(run, end), True))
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
        figure = _DIGIT.search(self.text.join(following.first, following.last)) and not _DIGIT.search(text)
        return text.endswith(COLONS) or bool(figure) or (len(colors) > 1 and previous is None)

    def _value(self, first: int, last: int, cut_short: bool) -> list[Part]:
        while first <= last and self.texts[last] in SEPARATORS:
            last -= 1
        while first <= last and _DECORATION.fullmatch(self.texts[first]):
            first += 1
        if first > last:
            return []
        text = self.text.join(first, last)
        if cut_short:
            text = text.rstrip(",; ")
        if first and not self.texts[first - 1].endswith(COLONS):
            # The dash in "<b>Price</b> - $12" divides; it is no minus sign.
            text = re.sub(r"^[-–—] ", "", text)
        return [Part(first, last, text, False)]
