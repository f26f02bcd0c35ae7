"""From elements to stacks: the blocks that stand one over another in each column of the page.

Wrappers leave no trace, so rows read alike however they are nested. Where boxes stand side by side, each
starts a stack of its own.
"""

from itertools import accumulate, pairwise

from raq2sql.model.geometry import SLACK, union
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Block, Box, Stack, bands
from raq2sql.reading.tables.cells import is_marked
from raq2sql.reading.tables.parallel import open_columns

_ROW_DISPLAYS = frozenset({"table-row", "table-row-group", "table-header-group", "table-footer-group"})


def find_stacks(page: Page) -> list[Stack]:
    """Every stack that has boxes side by side, each before those inside its boxes."""
    stacks = _Stacker(page).outermost()
    for stack in stacks:
        stacks += [box.stack for block in stack for box in block.boxes if box.stack]
    return [stack for stack in stacks if any(len(block.boxes) + len(block.empty) > 1 for block in stack)]


class _Stacker:
    def __init__(self, page: Page) -> None:
        self.phrases = page.phrases
        self.tree = page.tree
        self.elements = page.tree.elements
        starts = [0] * (len(page.tree.runs.text) + 1)
        for phrase in page.phrases:
            starts[phrase.first + 1] = 1
        self.phrases_before = list(accumulate(starts))  # for each run
        self.apart: list[Stack] = []  # overlays, which are not in the flow around them

    def outermost(self) -> list[Stack]:
        """Build each element's stack from those of its boxes, from the leaves up."""
        tree, display, layer = self.tree, self.elements.display, self.elements.layer
        holder = list(tree.box)  # the nearest box, past the rows of a table
        children: dict[int, list[int]] = {0: []}
        for element in range(1, tree.size):
            above = holder[tree.parent[element]]
            if tree.box[element] != element or display[element] in _ROW_DISPLAYS:
                holder[element] = above
            elif tree.last_run[above] >= 0:
                children.setdefault(above, []).append(element)
        stacks: dict[int, Stack] = {}
        for element in sorted(children, reverse=True):
            boxes, empty = self._boxes(element, children[element], stacks)
            overlays = {box for box in boxes if box.element and layer[box.element] != layer[element]}
            if overlays:
                self.apart += [self._opened(box) for box in boxes if box in overlays]
                boxes = [box for box in boxes if box not in overlays]
            stacks[element] = self._stack(element, boxes, empty)
        return [stacks[0], *self.apart]

    def _boxes(
        self, parent: int, children: list[int], stacks: dict[int, Stack]
    ) -> tuple[list[Box], list[Box]]:
        """An element's boxes with text, and those without. Each phrase outside them is a box too."""
        tree, phrases, before = self.tree, self.phrases, self.phrases_before
        boxes: list[Box] = []
        empty: list[Box] = []
        done = before[tree.first_run[parent]]
        for child in children:
            first, last = tree.first_run[child], tree.last_run[child]
            if last < 0:
                empty.append(Box(*tree.rect(child), [], child))
                continue
            start, end = before[first], before[last + 1]
            if start > done:
                boxes += _bare(phrases[done:start])
            done = end
            box = Box(*tree.rect(child), phrases[start:end], child, stacks.pop(child, None))
            if start < end:
                x1, y1, x2, y2 = phrases[start].ink
                if not (2 * box.y1 <= y1 + y2 <= 2 * box.y2 and x1 < box.x2 and box.x1 < x2):
                    box.x1, box.y1, box.x2, box.y2 = box.ink  # it does not contain its floats or placed text
                if box.stack is None and end - start > 1:
                    box.stack = [Block(_bare(box.phrases), loose=True)]
            if boxes and boxes[-1].phrases[-1].last >= first:  # as with "$" in one cell and "12" in the next
                one = boxes[-1]
                one.x1, one.y1, one.x2, one.y2 = union([one.rect, box.rect])
                one.phrases += box.phrases
                one.stack = None
            elif start < end:
                boxes.append(box)
        return boxes + _bare(phrases[done : before[tree.last_run[parent] + 1]]), empty

    def _stack(self, element: int, boxes: list[Box], empty: list[Box]) -> Stack:
        display = self.elements.display[element]
        is_grid = display.endswith(("table", "grid"))
        if len(boxes) == 1 and not (is_grid and empty and len(boxes[0].phrases) == 1):
            return self._opened(boxes[0])
        rows = bands(boxes)
        if is_grid and (len(rows) < len(boxes) or any(len(band) > 1 for band in bands(boxes + empty))):
            return self._grid(element, rows, empty)
        is_placed = not (is_grid or display.endswith("flex")) and len(rows) < len(boxes) and _are_bare(boxes)
        # Among lines with several pieces of loose text, a line with only one is loose too.
        tag = self.elements.tag
        loose_tags = {tag[box.element] for box in boxes if box.element and box.stack and box.stack[0].loose}
        stack: Stack = []
        for row in rows:
            is_line = len(row) == 1 and not row[0].stack and tag[row[0].element or 0] in loose_tags
            if is_line or (is_placed and not any(box.stack and not box.stack[0].loose for box in row)):
                blocks = [Block([each for box in row for each in _bare(box.phrases)], loose=True)]
            elif len(row) > 1 and _level(row):
                blocks = [Block(open_columns(self.tree, row), empty if len(rows) == 1 else [])]
            else:
                blocks = [block for box in sorted(row, key=lambda box: box.y1) for block in self._opened(box)]
            if len(rows) > 1 and len(blocks) == 1 and blocks[0].group is None:
                blocks[0].group = element
            stack += blocks
        return stack

    def _grid(self, element: int, rows: list[list[Box]], empty: list[Box]) -> Stack:
        """The cells of a table or a CSS grid. A caption is found later, like any title."""
        display = self.elements.display
        rows = [row for row in rows if display[row[0].element or 0] != "table-caption"]
        cells: list[Box] = []
        for row in rows:
            if display[element].endswith("grid"):
                _level(row)
            cells += open_columns(self.tree, row) if len(rows) <= 2 else row
        is_headed = len(rows) > 1 and len(rows[0]) > 1 and all(is_marked(self.tree, box) for box in rows[0])
        group = element if len(rows) > 1 else None
        return [Block(cells, empty, holder=element, group=group, is_headed=is_headed)] if cells else []

    def _opened(self, box: Box) -> Stack:
        return box.stack or [Block([box], loose=box.element is None)]


def _bare(phrases: list[Phrase]) -> list[Box]:
    return [Box(*phrase.ink, [phrase]) for phrase in phrases]


def _are_bare(boxes: list[Box]) -> bool:
    """Whether most boxes only wrap their text, so that their edges are no sign of cells."""
    bare = 0
    for box in boxes:
        first, last = box.phrases[0], box.phrases[-1]
        bare += box.x2 - box.x1 - max(first.ink[2], last.ink[2]) + first.ink[0] < first.line_height
    return bare >= weights.BARE_BOXES * len(boxes)


def _level(band: list[Box]) -> bool:
    """If these boxes are one row, make them equally tall and end each where the next begins."""
    if any(one.x2 > other.x1 + SLACK for one, other in pairwise(band)):  # a block runs on under a float
        band.sort(key=lambda box: box.ink[0])
        if any(one.ink[2] > other.ink[0] + SLACK for one, other in pairwise(band)):
            return False
        for one, other in pairwise(band):
            if one.x2 > other.x1:
                one.x2 = other.x1 = other.x1 if other.x1 >= one.ink[2] else min(one.x2, other.ink[0])
    top, bottom = min(box.y1 for box in band), max(box.y2 for box in band)
    for box in band:
        box.y1, box.y2 = top, bottom
    return True
