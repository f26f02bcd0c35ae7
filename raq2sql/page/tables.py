"""How far the table or list under a heading reaches, whatever it is made of."""

from functools import cache

from raq2sql.page.tree import SLACK, Tree

_LISTS = frozenset({"ul", "ol", "dl"})
_MOST_RUNS_IN_A_HEADING = 6


class Tables:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.elements = tree.elements
        # The top of the lowest text in each element, and the bottom of its text.
        self.lowest = [-(2**31)] * tree.size
        self.bottom = [-(2**31)] * tree.size
        for element, top, bottom in zip(tree.runs.box_id, tree.runs.y1, tree.runs.y2, strict=True):
            self.lowest[element] = max(self.lowest[element], top)
            self.bottom[element] = max(self.bottom[element], bottom)
        for element in range(tree.size - 1, 0, -1):
            parent = tree.parent[element]
            self.lowest[parent] = max(self.lowest[parent], self.lowest[element])
            self.bottom[parent] = max(self.bottom[parent], self.bottom[element])
        self.found: dict[int, tuple[int, int]] = {}
        self.rows_of = cache(self._rows_of)
        self.columns_of = cache(self._columns_of)

    def under(self, heading: int) -> tuple[int, int]:
        """The first and last box id of what the text in this element heads."""
        tree = self.tree
        cell = tree.enclosing(heading, "table-cell")
        if cell >= 0 and tree.last_run[cell] - tree.first_run[cell] < _MOST_RUNS_IN_A_HEADING:
            heading = cell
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

    def _is_below(self, lowest: int, element: int) -> bool:
        return lowest > self.lowest[element] and lowest >= self.bottom[element] - 2 * SLACK

    def _among_siblings(self, element: int) -> tuple[int, int] | None:
        tree, elements = self.tree, self.elements
        parent = tree.parent[element]
        if elements.display[element].startswith("table-"):
            table = tree.enclosing(element, "table")
            is_row = elements.display[element] != "table-cell"
            if table >= 0 and is_row and self._is_below(self.lowest[table], element):
                return table, tree.last_id[table]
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
        if beside or elements.tag[parent] in _LISTS:
            # Cells laid out flat, as in a grid. A last child as wide as them all is a footer.
            width = elements.x2[parent] - elements.x1[parent]
            footer = beside and elements.x2[rows[-1]] - elements.x1[rows[-1]] > 0.9 * width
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
            return 1
        # A section's title may stand between rows; a later table starts with bold headings.
        if place + 2 < len(rows) and self.columns_of(rows[place]) > 1:
            title, row = rows[place + 1], rows[place + 2]
            last_cell = self.tree.runs.box_id[self.tree.last_run[row]]
            is_heading = (
                self.elements.tag[title] in ("h1", "h2", "h3", "footer") or self.elements.bold[last_cell]
            )
            return 2 if not is_heading and self._alike(rows[place], row) else 0
        return 0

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
