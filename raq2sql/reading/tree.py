"""Questions about the element tree that the phrase rules keep asking."""

from collections.abc import Container, Iterable, Set

from raq2sql.model.geometry import SLACK, Rect, in_line
from raq2sql.model.seen import Seen

CONTROLS = frozenset({"input", "select", "textarea", "button"})
PICTURES = frozenset({"img", "svg", "picture", "canvas", "video", "hr", "iframe", "object", "embed"})
INLINE = frozenset({"inline", "contents", "ruby", "ruby-text"})
_SMALLER = 0.9  # Type is smaller than other type under this ratio.
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_LABEL_TAGS = frozenset({"th", "dt", "label", "legend"})
_LABEL_ROLES = frozenset({"term", "rowheader", "columnheader"})
_NEAR = sorted(range(1 - SLACK, SLACK), key=abs)


class Tree:
    def __init__(self, seen: Seen) -> None:
        self.elements = elements = seen.elements
        self.runs = seen.runs
        self.metadata = seen.metadata
        self.parent = parent = elements.parent
        self.size = size = len(parent)
        self.children: list[list[int]] = [[] for _ in range(size)]
        self.place = [0] * size  # its index among its siblings
        self.box = list(range(size))  # the nearest ancestor-or-self that is a box, not a stretch of a line
        self.table = [-1] * size  # the nearest ancestor-or-self that is laid out as a table
        self.cell = [-1] * size  # and as a table's cell
        self.href = list(elements.href)  # the address of the link that it is, or is in
        for element in range(1, size):
            display = elements.display[element]
            above = parent[element]
            self.href[element] = self.href[element] or self.href[above]
            self.place[element] = len(self.children[above])
            self.children[above].append(element)
            self.table[element] = element if display.endswith("table") else self.table[above]
            self.cell[element] = element if display == "table-cell" else self.cell[above]
            if display in INLINE and elements.tag[element] not in CONTROLS:
                self.box[element] = self.box[above]
        self.last_id = list(range(size))
        for element in range(size - 1, -1, -1):
            if self.children[element]:
                self.last_id[element] = self.last_id[self.children[element][-1]]
        self.first_run, self.last_run = self.spans(range(len(seen.runs.text)))

    def spans(self, runs: Iterable[int]) -> tuple[list[int], list[int]]:
        """The first and last of `runs` in each element; the last is -1 where there is none."""
        first, last = [0] * self.size, [-1] * self.size
        parent, box_id = self.parent, self.runs.box_id
        for run in runs:
            element = box_id[run]
            while element >= 0 and last[element] < 0:
                first[element] = last[element] = run
                element = parent[element]
            last[box_id[run]] = run
        for element in range(self.size - 1, 0, -1):
            if last[element] > last[parent[element]]:
                last[parent[element]] = last[element]
        return first, last

    def rect(self, element: int) -> Rect:
        elements = self.elements
        return elements.x1[element], elements.y1[element], elements.x2[element], elements.y2[element]

    def has_text(self, element: int) -> bool:
        return self.last_run[element] >= 0

    def has_tag(self, elements: list[int], tags: Set[str]) -> bool:
        return not tags.isdisjoint(map(self.elements.tag.__getitem__, elements))

    def names_a_value(self, element: int) -> bool:
        """Whether its markup calls it a label, or the heading of a row or a column."""
        elements = self.elements
        return elements.tag[element] in _LABEL_TAGS or elements.attrs[element].get("role") in _LABEL_ROLES

    def common_ancestor(self, one: int, other: int) -> int:
        while not one <= other <= self.last_id[one]:
            one = self.parent[one]
        return one

    def child_holding(self, element: int, inner: int) -> int:
        """The child of `element` that is or holds `inner`, or else `inner` if that is `element` itself."""
        while element not in (inner, self.parent[inner]) and inner > 0:
            inner = self.parent[inner]
        return inner

    def neighbours(self, element: int) -> list[int]:
        """The siblings just before and after it."""
        if element == 0:
            return []
        siblings, place = self.children[self.parent[element]], self.place[element]
        return siblings[max(place - 1, 0) : place] + siblings[place + 1 : place + 2]

    def beside(self, one: int, other: int) -> bool:
        x1, x2, y1, y2 = self.elements.x1, self.elements.x2, self.elements.y1, self.elements.y2
        apart = x1[other] >= x2[one] - SLACK or x1[one] >= x2[other] - SLACK
        return apart and y1[other] <= y2[one] and y1[one] <= y2[other]

    def holds(self, element: int, other: int) -> bool:
        return element <= other <= self.last_id[element]

    def is_bold(self, run: int) -> bool:
        return self.elements.bold[self.runs.box_id[run]] or self.runs.bolder[run]

    def font_size(self, run: int) -> float:
        return self.elements.font_size[self.runs.box_id[run]]

    def is_smaller(self, run: int, other: int) -> bool:
        return self.font_size(run) < _SMALLER * self.font_size(other)

    def distance(self, run: int, later: int) -> int | None:
        """The room between the end of one run and the start of another, if they share a line."""
        runs = self.runs
        top, bottom = runs.last_y1[run], runs.y2[run]
        later_top, later_bottom = runs.y1[later], runs.first_y2[later]
        if not in_line(top, bottom, later_top, later_bottom):
            return None
        return max(runs.first_x1[later] - runs.last_x2[run], runs.last_x1[run] - runs.first_x2[later])


def is_among(x1: int, x2: int, columns: Container[tuple[int, int]]) -> bool:
    """Whether these left and right edges are those of one of the columns, give or take a pixel or two."""
    return any((x1 + left, x2 + right) in columns for left in _NEAR for right in _NEAR)
