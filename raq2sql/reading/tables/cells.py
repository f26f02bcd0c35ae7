"""What a cell holds and how it is set: the evidence that the scoring steps share."""

import re
from collections.abc import Iterable

from raq2sql.reading.marks import COLONS, could_be_label, is_figure
from raq2sql.reading.structure import Cell
from raq2sql.reading.tree import Tree

Row = list[Cell]

_NIL = frozenset({"-", "–", "—", "n/a", "N/A"})
_HEADING_ROLES = frozenset({"columnheader", "rowheader", "term"})
_YEAR = re.compile(r"(?:19|20)\d\d(?![\d.,])")
_DIGITS = re.compile(r"\d(?:[\d., ]*\d)?")


def text_of(cell: Cell) -> str:
    phrases = cell.phrases
    return phrases[0].text if len(phrases) == 1 else " ".join(phrase.text for phrase in phrases)


def filled(row: Iterable[Cell]) -> Row:
    """The cells that have text, each once."""
    return [cell for cell in dict.fromkeys(row) if cell.phrases]


def share(answers: Iterable[object]) -> float:
    """The part of them that are true; 0 of none."""
    counted = [bool(answer) for answer in answers]
    return sum(counted) / len(counted) if counted else 0.0


def holds_figure(cell: Cell) -> bool:
    text = cell.phrases[0].text
    return text in _NIL or is_figure(text)


def holds_year(cell: Cell) -> bool:
    return _YEAR.match(cell.phrases[0].text) is not None


def shape_of(cell: Cell) -> str:
    """Its text less its number, which "3 kg" shares with "12.5 kg"."""
    return _DIGITS.sub("0", cell.phrases[0].text)


def look_of(tree: Tree, cell: Cell) -> tuple[object, ...]:
    """Its type and its background. A link's colour says only that it is a link."""
    phrase, background = cell.phrases[0], tree.elements.background
    style, holder = phrase.style, phrase.holders[0]
    element = holder if cell.element is None else cell.element
    row = tree.parent[element]
    behind = background[element] or background[row] or background[tree.parent[row]]
    return style.bold, style.font_size, "link" if phrase.href else style.color, behind


def is_marked(tree: Tree, cell: Cell) -> bool:
    """Whether the markup calls it a heading."""
    if cell.element is None:
        return False
    tag, row = tree.elements.tag, tree.parent[cell.element]
    is_heading = tag[cell.element] in ("th", "dt") or tag[tree.parent[row]] == "thead"
    return is_heading or tree.elements.attrs[cell.element].get("role") in _HEADING_ROLES


def is_label(tree: Tree, cell: Cell, value: Cell) -> bool:
    """Whether a cell is set as the label of the one beside it."""
    if not (cell.phrases and could_be_label(cell.phrases[0].text)):
        return False
    phrase = cell.phrases[0]
    if phrase.text.endswith(COLONS):
        return not (value.phrases and value.phrases[0].text.endswith(COLONS))
    if not value.phrases:
        return is_marked(tree, cell) or (phrase.style.bold and not phrase.href)
    if is_marked(tree, cell) and not is_marked(tree, value):
        return True
    return phrase.style.bold and not phrase.href and not value.phrases[0].style.bold
