"""How far the table or list under a heading reaches, whatever it is made of."""

from bisect import bisect_right
from functools import cache
from itertools import pairwise

from raq2sql.model.geometry import SLACK
from raq2sql.reading.marks import DIGIT
from raq2sql.reading.page import Phrase
from raq2sql.reading.tree import Tree

_LISTS = frozenset({"ul", "ol", "dl"})
_MOST_RUNS_IN_A_HEADING = 6


class Tables:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.elements = tree.elements
        # The top of the lowest text in each element, and the bottom of its text.
        self.lowest = lowest = [-(2**31)] * tree.size
        self.bottom = bottoms = [-(2**31)] * tree.size
        for element, top, bottom in zip(tree.runs.box_id, tree.runs.y1, tree.runs.y2, strict=True):
            if top > lowest[element]:
                lowest[element] = top
            if bottom > bottoms[element]:
                bottoms[element] = bottom
        for element in range(tree.size - 1, 0, -1):
            parent = tree.parent[element]
            if lowest[element] > lowest[parent]:
                lowest[parent] = lowest[element]
            if bottoms[element] > bottoms[parent]:
                bottoms[parent] = bottoms[element]
        self.found: dict[int, tuple[int, int]] = {}
        self.rows_of = cache(self._rows_of)
        self.columns_of = cache(self._columns_of)
        self.sections_of = cache(self._sections_of)

    def under(self, phrase: Phrase) -> tuple[int, int]:
        """The first and last box id of what this phrase heads."""
        tree, heading = self.tree, phrase.holders[-1]
        cell = tree.cell[heading]
        if cell >= 0 and tree.last_run[cell] - tree.first_run[cell] < _MOST_RUNS_IN_A_HEADING:
            heading = cell
        elif self._heads_its_own_block(phrase):
            return tree.box[heading], tree.last_id[tree.box[heading]]
        climbed, element = [], heading
        while element not in self.found:
            climbed.append(element)
            extent = self._among_siblings(element) if element else (0, 0)
            if extent:
                self.found[element] = extent
            else:
                element = tree.parent[element]
        for each in climbed:
            self.found[each] = self.found[element]
        return self.found[element]

    def _heads_its_own_block(self, phrase: Phrase) -> bool:
        """As the first line of a list typed with line breaks does, or an item with a list in it."""
        tree, block = self.tree, self.tree.box[phrase.holders[-1]]
        return (
            tree.last_run[block] > phrase.last
            and self.lowest[block] > phrase.ink[3] + phrase.line_height / 2
            and not any(tree.beside(block, other) for other in tree.neighbours(block))
        )

    def _sections_of(self, table: int) -> tuple[list[int], list[int]]:
        """First and last box ids. A row of headings starts a section, and notes across the foot are out."""
        tree, elements = self.tree, self.elements
        rows = [
            row
            for child in tree.children[table]
            for row in (tree.children[child] if elements.display[child].endswith("group") else [child])
            if elements.display[row] == "table-row" and tree.has_text(row)
        ]
        heads = [
            len(cells) > 1 and all(elements.tag[cell] == "th" for cell in cells) and not self._has_digits(row)
            for row in rows
            for cells in [tree.children[row]]
        ]
        starts = [
            row
            for (_, was_head), (row, is_head) in pairwise(zip(rows, heads, strict=True))
            if is_head and not was_head and heads[0]
        ]
        last = tree.last_id[table]
        if len(rows) > 2 and any(len(tree.children[row]) > 1 for row in rows[:2]):
            while len(rows) > 2 and self._runs_across(rows[-1]):
                last = rows.pop() - 1
        return [rows[0] if rows else table, *starts], [*(row - 1 for row in starts), last]

    def _has_digits(self, row: int) -> bool:
        tree = self.tree
        return any(map(DIGIT.search, tree.runs.text[tree.first_run[row] : tree.last_run[row] + 1]))

    def _runs_across(self, row: int) -> bool:
        cells, x1, x2 = self.tree.children[row], self.elements.x1, self.elements.x2
        return len(cells) == 1 and x2[cells[0]] - x1[cells[0]] > 0.95 * (x2[row] - x1[row])

    def _is_over(self, element: int, other: int) -> bool:
        x1, x2 = self.elements.x1, self.elements.x2
        return x1[other] - SLACK <= x1[element] and x2[element] <= x2[other] + SLACK

    def _is_below(self, lowest: int, element: int) -> bool:
        return lowest > self.lowest[element] and lowest >= self.bottom[element] - 2 * SLACK

    def _among_siblings(self, element: int) -> tuple[int, int] | None:
        tree, elements = self.tree, self.elements
        parent = tree.parent[element]
        if elements.display[element].startswith("table-"):
            table = tree.table[element]
            is_row = elements.display[element] != "table-cell"
            if table >= 0 and is_row and self._is_below(self.lowest[table], element):
                starts, ends = self.sections_of(table)
                section = max(bisect_right(starts, element) - 1, 0)
                return starts[section], ends[section]
            return None
        if not self._is_below(self.lowest[parent], element):
            return None
        rows, places, groups = self.rows_of(parent)
        if element not in places:
            return None
        place = places[element]
        beside = [other for other in rows[max(place - 1, 0) : place + 2] if tree.beside(element, other)]
        if beside and not all(self._is_below(self.lowest[parent], other) for other in beside):
            return None
        if elements.tag[element] == "dt" and not beside:
            end = place + 1
            while end + 1 < len(rows) and elements.tag[rows[end + 1]] == "dd":
                end += 1
            return element, tree.last_id[rows[min(end, len(rows) - 1)]]
        if beside or elements.tag[parent] in _LISTS:
            # Cells laid out flat, as in a grid. A last child that runs across the columns is a footer.
            footer = (
                beside and all(self._is_over(each, rows[-1]) for each in rows[:2]) and tree.beside(*rows[:2])
            )
            return parent, rows[-1] - 1 if footer else tree.last_id[parent]
        first, last, lowest = groups[place]
        if self._is_below(lowest, element):
            return first, last
        if place + 1 == len(rows):
            return None
        # A row of headings with no rows under it does not adopt the paragraph that follows.
        if self.columns_of(element) > 1 and self.columns_of(rows[place + 1]) < 2:
            return element, tree.last_id[element]
        return element, groups[place + 1][1]

    def _rows_of(self, parent: int) -> tuple[list[int], dict[int, int], list[tuple[int, int, int]]]:
        """The children that hold text, their places, and for each the stretch of like rows it is in."""
        rows = [child for child in self.tree.children[parent] if self.tree.has_text(child)]
        groups: list[tuple[int, int, int]] = []
        start = 0
        while start < len(rows):
            end = start
            while step := self._step_to_like_row(rows, end):
                end += step
            members = rows[start : end + 1]
            lowest = max(self.lowest[row] for row in members)
            groups += [(rows[start], self.tree.last_id[rows[end]], lowest)] * len(members)
            start = end + 1
        return rows, {row: place for place, row in enumerate(rows)}, groups

    def _step_to_like_row(self, rows: list[int], place: int) -> int:
        if place + 1 < len(rows) and self._alike(rows[place], rows[place + 1]):
            return 0 if self._starts_anew(rows, place + 1) else 1
        # A section's title may stand between rows; a later table starts with bold headings.
        if place + 2 < len(rows) and self.columns_of(rows[place]) > 1:
            title, row = rows[place + 1], rows[place + 2]
            last_cell = self.tree.runs.box_id[self.tree.last_run[row]]
            is_heading = (
                self.elements.tag[title] in ("h1", "h2", "h3", "footer") or self.elements.bold[last_cell]
            )
            return 2 if not is_heading and self._alike(rows[place], row) else 0
        return 0

    def _starts_anew(self, rows: list[int], place: int) -> bool:
        """Whether a row of bold words after plain ones is a new heading: a paragraph, or set off by a gap."""
        row, previous, elements = rows[place], rows[place - 1], self.elements
        if not self._is_bold(row) or self._is_bold(previous) or self._has_digits(row):
            return False
        if elements.tag[row] == "p" and self.columns_of(row) == 1:
            return True
        usual = elements.y1[previous] - elements.y2[rows[place - 2]] if place > 1 else 0
        return elements.y1[row] - elements.y2[previous] > usual + 2 * SLACK

    def _is_bold(self, element: int) -> bool:
        tree, bold = self.tree, self.elements.bold
        return (
            bold[tree.runs.box_id[tree.first_run[element]]] and bold[tree.runs.box_id[tree.last_run[element]]]
        )

    def _alike(self, row: int, other: int) -> bool:
        tree, elements = self.tree, self.elements
        if (elements.tag[row], elements.display[row]) != (elements.tag[other], elements.display[other]):
            return False
        if elements.tag[row] in _LISTS or (elements.tag[row] == "table" and not self._is_one_line(other)):
            return False
        columns, other_columns = self.columns_of(row), self.columns_of(other)
        if columns > 1 and columns == other_columns:
            return True
        classes, other_classes = set(tree.classes(row)), set(tree.classes(other))
        return bool(classes & other_classes) or (
            classes == other_classes and (columns > 1) == (other_columns > 1)
        )

    def _is_one_line(self, table: int) -> bool:
        rows = range(table, self.tree.last_id[table])
        return sum(self.elements.display[row] == "table-row" for row in rows) == 1

    def _columns_of(self, element: int) -> int:
        """How many boxes stand side by side in its first row."""
        tree = self.tree
        while True:
            boxes = [child for child in tree.children[element] if tree.box[child] == child]
            if len(boxes) > 1 and tree.beside(boxes[0], boxes[1]):
                return 1 + sum(tree.beside(boxes[0], other) for other in boxes[1:])
            filled = [box for box in boxes if tree.has_text(box)]
            if not filled:
                return 1
            element = filled[0]
