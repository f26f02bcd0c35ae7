"""For each text that could be a label, where its value could start."""

from collections.abc import Iterator
from dataclasses import dataclass

from raq2sql.model.geometry import SLACK
from raq2sql.model.seen import Gap
from raq2sql.model.snapshot import Kind
from raq2sql.reading.fields.cells import Grid
from raq2sql.reading.fields.weights import MOST_HINTS
from raq2sql.reading.marks import could_be_label, is_figure
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Cell, Position

_NOT_TYPED_IN = frozenset({"checkbox", "radio", "image", "submit", "button", "reset"})


@dataclass(slots=True, eq=False)
class Pair:
    label: Phrase
    value: Phrase | None  # its first phrase; None where its cell or form field is empty
    position: Position
    cell: Cell | None = None  # the value's, where the label has the cell before it
    score: float = 0.0


def possible_labels(page: Page, grid: Grid) -> Iterator[Phrase]:
    for phrase in page.phrases:
        if grid.is_heading_or_value(phrase) or _is_plain_link(page, grid, phrase):
            continue
        leads = [part for part in phrase.parts if part.kind == Kind.LEAD] if phrase.is_divided else []
        # "<b>Weight</b> (kg)" may be one label, but "Weight: 3 kg" is not.
        is_one = phrase.ends_in_colon if any(lead.ends_in_colon for lead in leads) else True
        if is_one and len(leads) < 2 and could_be_label(phrase.text):
            yield phrase
        yield from leads


def _is_plain_link(page: Page, grid: Grid, phrase: Phrase) -> bool:
    """Most texts of a page are links with nothing of a label about them."""
    is_plain = not (phrase.parts or phrase.style.bold or phrase.ends_in_colon or grid.cell_of(phrase))
    return is_plain and page.is_link(phrase) and page.tree.elements.tag[phrase.slot_box] != "dt"


def possible_pairs(page: Page, grid: Grid, label: Phrase) -> Iterator[Pair]:
    whole = page.phrases[label.index]
    if label is not whole and label is not whole.parts[-1]:
        rest = whole.parts[whole.parts.index(label) + 1]
        if rest.kind == Kind.REST:
            is_under = page.gaps[rest.first] >= Gap.LINE
            yield Pair(label, rest, Position.UNDER if is_under else Position.BESIDE)
        return
    for pair in (_beside(page, grid, label), _under(page, label), _over(page, label)):
        if pair and (label.ends_in_colon or grid.may_pair(label, pair.value)):
            yield pair


def _beside(page: Page, grid: Grid, label: Phrase) -> Pair | None:
    following = page.after(label)
    if _has_empty_form_field(page, label, following):
        return Pair(label, None, Position.BESIDE)
    cell = grid.cell_of(label)
    if following and grid.cell_of(following) is cell and is_beside(page, label, following):
        return Pair(label, following, Position.BESIDE)
    if cell and len(cell.phrases) <= 1 + MOST_HINTS and cell.phrases[0].index == label.index:
        after = grid.after(cell)
        if after is None or grid.starts_a_series(after, label):
            return None
        return Pair(label, next(iter(after.phrases), None), Position.BESIDE, after)
    value = _in_next_box(page, label) or page.phrases[label.index].beside
    return Pair(label, value, Position.BESIDE) if value else None


def is_beside(page: Page, one: Phrase, following: Phrase) -> bool:
    """Whether `following` starts further along the line on which `one` ends."""
    if page.tree.distance(one.last, following.first) is None:
        return False
    if page.tree.elements.rtl[one.holders[0]]:
        return following.right[0] <= one.left[0] + SLACK
    return following.left[0] >= one.right[0] - SLACK


def _has_empty_form_field(page: Page, label: Phrase, following: Phrase | None) -> bool:
    tree = page.tree
    start, end = tree.runs.box_id[label.last], tree.runs.box_id[following.first] if following else tree.size
    return any(
        tree.elements.tag[element] in ("input", "select", "textarea")
        and tree.elements.attrs[element].get("type", "").lower() not in _NOT_TYPED_IN
        and not tree.has_text(element)
        and tree.elements.y1[element] < label.slot[3] + label.line_height
        for element in range(start + 1, min(end, start + 5))
    )


def _in_next_box(page: Page, label: Phrase) -> Phrase | None:
    """A label may share its box with a hint, and the box beside that may start higher or lower."""
    tree, element = page.tree, label.holders[0]
    while element and tree.first_run[element] >= label.first:
        inside = page.phrases_in(element)
        if not inside or len(inside) > 1 + MOST_HINTS:
            break
        following = page.after(inside[-1])
        if following and tree.holds(tree.parent[element], following.holders[0]):
            sibling = tree.child_holding(tree.parent[element], following.holders[0])
            is_onward = (tree.elements.x1[sibling] < tree.elements.x1[element]) == tree.elements.rtl[element]
            if is_onward and tree.beside(element, sibling):
                return following
        element = tree.parent[element]
    return None


def _under(page: Page, label: Phrase) -> Pair | None:
    following = page.after(label)
    value = following if following and following.is_under(label) else page.phrases[label.index].under
    return Pair(label, value, Position.UNDER) if value else None


def _over(page: Page, label: Phrase) -> Pair | None:
    """A value is read before its label only if it is larger or, as a figure, set apart, as on a tile."""
    for value in (page.before(label), page.after(label), page.over.get(label.index)):
        if value and label.is_under(value) and not label.ends_in_colon:
            is_larger = value.style.font_size > label.style.font_size
            is_apart = is_figure(value.text) > is_figure(label.text) and value.style != label.style
            return Pair(label, value, Position.OVER) if is_larger or is_apart else None
    return None
