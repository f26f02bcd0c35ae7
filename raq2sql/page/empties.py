"""Find the empty places where a value could stand. Unlike a spacer, one stops `next`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from raq2sql.page.labels import Label
from raq2sql.page.readings import Kind, Reading
from raq2sql.page.tree import CONTROLS, INLINE, PICTURES, SLACK, Rect, Tree

_SMALLEST = 8
_NOT_FIELDS = frozenset({"checkbox", "radio", "image", "submit", "button", "reset"})


def find_empty_places(tree: Tree, phrases: list[Reading]) -> list[Reading]:
    places = []
    for element, rect in (*_empty_elements(tree), *_ends_of_lines(tree, phrases)):
        x1, y1, x2, y2 = rect
        places.append(Reading(Kind.EMPTY, "", 0, -1, [element], rect, rect, (x1, y1, y2), (x2, y1, y2), 12))
    return places


def _empty_elements(tree: Tree) -> Iterator[tuple[int, Rect]]:
    """An empty box is a place when its like in another row holds text."""
    elements, parent = tree.elements, tree.parent
    empty = [box for box in range(1, tree.size) if tree.last_run[box] < 0]

    def group_of(element: int) -> int:
        if elements.display[element] == "table-cell":
            return tree.enclosing(element, "table")
        return parent[parent[element]]

    @cache
    def filled(group: int) -> tuple[set[tuple[int, int]], set[tuple[str, str]], int]:
        rows = tree.children[group] if group >= 0 else []
        if group >= 0 and elements.display[group].endswith("table"):
            rows = [
                row for body in rows for row in tree.children[body] if "group" in elements.display[body]
            ] or rows
        cells = [cell for row in rows for cell in tree.children[row] if tree.has_text(cell)]
        looks = {(elements.tag[cell], elements.attrs[cell].get("class", "")) for cell in cells}
        return {(elements.x1[cell], elements.x2[cell]) for cell in cells}, looks, len(rows)

    @cache
    def in_filled_column(group: int, x1: int, x2: int) -> bool:
        return any(abs(x1 - left) < SLACK and abs(x2 - right) < SLACK for left, right in filled(group)[0])

    for element in empty:
        tag, attrs = elements.tag[element], elements.attrs[element]
        if tag in CONTROLS:
            if tag != "button" and attrs.get("type", "").lower() not in _NOT_FIELDS:
                yield element, tree.rect(element)
            continue
        if tag in PICTURES or not tree.has_text(parent[element]):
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
            or (in_row and in_filled_column(group, x1, x2))
            or (
                attrs.get("class")
                and (tag, attrs["class"]) in filled(group)[1]
                and not tree.children[element]
            )
        ):
            yield element, _where_a_value_would_be(tree, element, neighbours)


def _is_lone_rows_gap(tree: Tree, cell: int, rows: int) -> bool:
    """With no other row to judge by: the row's end, or a gap before what reads as another pair."""
    later = [other for other in tree.children[tree.parent[cell]][tree.place[cell] :] if tree.has_text(other)]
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


def _ends_of_lines(tree: Tree, phrases: list[Reading]) -> Iterator[tuple[int, Rect]]:
    """Among lines such as "Stock: 7", one that stops at its colon has an empty value."""
    blocks: dict[int, list[Reading]] = defaultdict(list)
    for index, phrase in enumerate(phrases):
        last = phrase.parts[-1] if phrase.parts else phrase
        block = tree.box[phrase.holders[0]]
        group = tree.parent[block] if tree.first_run[block] == phrase.first else block
        followed = index + 1 < len(phrases) and tree.distance(last.last, phrases[index + 1].first) is not None
        if phrase.parts or (last.label == Label.ALWAYS and not followed):
            for key in {block, group}:
                blocks[key].append(phrase)
    ended = {}
    for lines in blocks.values():
        if any(line.parts for line in lines):
            for line in lines:
                last = line.parts[-1] if line.parts else line
                if last.label == Label.ALWAYS and tree.elements.display[line.holders[-1]] != "table-cell":
                    ended[last.first] = last
    for label in ended.values():
        holder = label.holders[0]
        x, top, bottom = label.left if tree.elements.rtl[holder] else label.right
        x1 = x - _SMALLEST if tree.elements.rtl[holder] else x
        yield holder, (x1, top, x1 + _SMALLEST, bottom)
