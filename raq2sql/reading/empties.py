"""Find the empty places where a value could stand. Unlike a spacer, one stops `next`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from raq2sql.model.geometry import SLACK, Rect
from raq2sql.reading.labels import Label
from raq2sql.reading.page import Phrase
from raq2sql.reading.phrases.placing import empty_place
from raq2sql.reading.tree import CONTROLS, INLINE, PICTURES, Tree, is_among

_SMALLEST = 8
_CELLS_AHEAD = 12
_NOT_FIELDS = frozenset({"checkbox", "radio", "image", "submit", "button", "reset"})


def find_empty_places(tree: Tree, phrases: list[Phrase]) -> list[Phrase]:
    """Each one's `first` is the run that it follows on its line, or -1."""
    places = [empty_place(box, rect, _run_before(tree, box)) for box, rect in _empty_elements(tree)]
    return places + list(_ends_of_lines(tree, phrases))


def _run_before(tree: Tree, element: int) -> int:
    before = tree.children[tree.parent[element]][tree.place[element] - 1] if tree.place[element] else element
    return tree.last_run[before] if tree.beside(before, element) else -1


def _empty_elements(tree: Tree) -> Iterator[tuple[int, Rect]]:
    """An empty box is a place when its like in another row holds text."""
    elements, parent, last_run = tree.elements, tree.parent, tree.last_run
    empty = [
        box
        for box in range(1, tree.size)
        if last_run[box] < 0 and (last_run[parent[box]] >= 0 or elements.tag[box] in CONTROLS)
    ]

    def group_of(element: int) -> int:
        if elements.display[element] == "table-cell":
            return tree.table[element]
        return parent[element] if _is_flat_grid(tree, parent[element]) else parent[parent[element]]

    @cache
    def filled(group: int) -> tuple[set[tuple[int, int]], set[tuple[str, str]], int]:
        rows = [] if group < 0 else [group] if _is_flat_grid(tree, group) else tree.children[group]
        if group >= 0 and elements.display[group].endswith("table"):
            rows = [
                row for body in rows for row in tree.children[body] if "group" in elements.display[body]
            ] or rows
        cells = [cell for row in rows for cell in tree.children[row] if tree.has_text(cell)]
        looks = {(elements.tag[cell], elements.attrs[cell].get("class", "")) for cell in cells}
        return {(elements.x1[cell], elements.x2[cell]) for cell in cells}, looks, len(rows)

    @cache
    def in_filled_column(group: int, x1: int, x2: int) -> bool:
        return is_among(x1, x2, filled(group)[0])

    for element in empty:
        tag, attrs = elements.tag[element], elements.attrs[element]
        if tag in CONTROLS:
            if tag != "button" and attrs.get("type", "").lower() not in _NOT_FIELDS:
                yield element, tree.rect(element)
            continue
        if tag in PICTURES:
            continue
        group = group_of(element)
        x1, _, x2, _ = rect = tree.rect(element)
        if elements.display[element] == "table-cell":
            if in_filled_column(group, x1, x2) or _is_lone_rows_gap(tree, element, filled(group)[2]):
                yield element, rect
            continue
        neighbours = tree.neighbours(element)
        in_row = elements.display[element] not in INLINE and any(tree.beside(element, n) for n in neighbours)
        if (
            tag == "dd"
            or _is_empty_tile(tree, element)
            or (in_row and in_filled_column(group, x1, x2))
            or (
                attrs.get("class")
                and (tag, attrs["class"]) in filled(group)[1]
                and not tree.children[element]
            )
        ):
            yield element, _where_a_value_would_be(tree, element, neighbours)


def _is_flat_grid(tree: Tree, element: int) -> bool:
    """Whether it holds several rows of cells, with no element for a row."""
    cells = tree.children[element]
    return (
        len(cells) > 3
        and tree.elements.y1[cells[-1]] >= tree.elements.y2[cells[0]] - SLACK
        and tree.beside(cells[0], cells[1])
    )


def _is_empty_tile(tree: Tree, element: int) -> bool:
    """Whether it is the second of two in a box, and the box beside that has text there."""
    tile, children = tree.parent[element], tree.children
    return tree.place[element] == 1 == len(children[tile]) - 1 and any(
        len(children[other]) == 2
        and tree.beside(tile, other)
        and tree.has_text(children[other][1])
        and tree.elements.tag[children[other][1]] == tree.elements.tag[element]
        for other in tree.neighbours(tile)
    )


def _is_lone_rows_gap(tree: Tree, cell: int, rows: int) -> bool:
    """With no other row to judge by: the row's end, or a gap before what reads as another pair."""
    cells = tree.children[tree.parent[cell]][tree.place[cell] : tree.place[cell] + _CELLS_AHEAD]
    later = [other for other in cells if tree.has_text(other)]
    if not later:
        return tree.place[cell] == 1
    if rows > 1 or tree.children[cell] or "width" in tree.elements.attrs[cell] or len(later) < 2:
        return False
    return not any(map(str.isdigit, tree.runs.text[tree.first_run[later[0]]]))


def _where_a_value_would_be(tree: Tree, element: int, neighbours: list[int]) -> Rect:
    """An empty block has no height: take it from the label before it."""
    x1, y1, x2, y2 = tree.rect(element)
    if y2 - y1 >= _SMALLEST or not neighbours:
        return x1, y1, x2, y2
    left, top, right, bottom = tree.rect(neighbours[0])
    if y1 >= bottom - SLACK and not tree.beside(element, neighbours[0]):
        return x1, y1, x2, y1 + _SMALLEST
    if x1 < right <= x2 and not tree.elements.rtl[element]:
        x1 = right
    elif x1 <= left < x2:
        x2 = left
    return x1, top, max(x2, x1 + 1), bottom


def _ends_of_lines(tree: Tree, phrases: list[Phrase]) -> Iterator[Phrase]:
    """Among lines such as "Stock: 7", one that stops at its colon has an empty value."""
    blocks: dict[int, list[Phrase]] = defaultdict(list)
    for index, phrase in enumerate(phrases):
        if len(phrase.parts) < 2 and phrase.label != Label.ALWAYS:
            continue
        last = phrase.parts[-1] if phrase.parts else phrase
        block = tree.box[phrase.holders[0]]
        group = tree.parent[block] if tree.first_run[block] == phrase.first else block
        followed = index + 1 < len(phrases) and tree.distance(last.last, phrases[index + 1].first) is not None
        if len(phrase.parts) > 1 or (last.label == Label.ALWAYS and not followed):
            for key in {block, group}:
                blocks[key].append(phrase)
    ended = {}
    for lines in blocks.values():
        if any(len(line.parts) > 1 for line in lines):
            for line in lines:
                last = line.parts[-1] if len(line.parts) > 1 else line
                if last.label == Label.ALWAYS and tree.elements.display[line.holders[-1]] != "table-cell":
                    ended[last.first] = last
    for label in ended.values():
        holder = label.holders[0]
        x, top, bottom = label.left if tree.elements.rtl[holder] else label.right
        x1 = x - _SMALLEST if tree.elements.rtl[holder] else x
        yield empty_place(holder, (x1, top, x1 + _SMALLEST, bottom), -1 if label.kind else label.last)
