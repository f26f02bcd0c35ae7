"""What a cell holds and how it is set: the evidence that the scoring steps share."""

import re
from collections.abc import Iterable
from functools import lru_cache

from raq2sql.reading.marks import could_be_label, is_figure
from raq2sql.reading.structure import Cell, RowKind
from raq2sql.reading.tables import weights
from raq2sql.reading.tables.boxes import Box
from raq2sql.reading.tree import Tree

Row = list[Cell]

CAPTION = re.compile(r"(?i:tab(?:le|elle|leau|la|ela|\.)|fig(?:ure|\.)|exhibit|chart|表) ?[A-Z]{0,3}[-.]?\d")
NOTE = re.compile(
    r"(?i:sources?|notes?|nb) ?[:.]|\([:*]+\)|[*†‡]+ ?\w|\((?:\d{1,2}|[a-z*])\) \w|[⁰¹²³⁴-⁹⁽⁾]+ ?\w"
)
_NIL = re.compile(r"[^\w\s]? ?[-–—*†‡#]+ ?%?|\(?(?i:n/a|n\.a\.|nm)\)?|\(?NA\)?")
_YEAR = re.compile(r"(?:19|20)\d\d(?![\d.,])")


def filled(row: Iterable[Cell]) -> Row:
    """The cells that have text, each once."""
    return [cell for cell in dict.fromkeys(row) if cell.phrases]


def sample_of_data(rows: list[Row], kinds: list[RowKind]) -> list[Row]:
    return [row for row, kind in zip(rows, kinds, strict=True) if kind is RowKind.DATA][: weights.SAMPLE]


def text_of(cell: Cell | Box) -> str:
    phrases = cell.phrases
    return phrases[0].text if len(phrases) == 1 else " ".join(phrase.text for phrase in phrases)


def is_bold(cell: Cell | Box) -> bool:
    return cell.phrases[0].style.bold


def holds_figure(cell: Cell | Box) -> bool:
    """Whether it starts with a figure, or with a mark that stands for none."""
    phrases = cell.phrases
    return _is_figure(phrases[0].text) or (len(phrases) == 2 and _is_figure(text_of(cell)))


@lru_cache(maxsize=4096)
def _is_figure(text: str) -> bool:
    return is_figure(text.replace(" (", "(", 1)) or _NIL.fullmatch(text) is not None


def holds_year(cell: Cell | Box) -> bool:
    return _YEAR.match(cell.phrases[0].text) is not None


def holds_amount(cell: Cell | Box) -> bool:
    """Whether it holds a figure that is no year, as years head columns."""
    return holds_figure(cell) and not holds_year(cell)


def is_marked(tree: Tree, cell: Cell | Box) -> bool:
    """Whether the markup calls it a heading."""
    if cell.element is None:
        return False
    group = tree.parent[tree.parent[cell.element]]
    return tree.names_a_value(cell.element) or tree.elements.tag[group] == "thead"


def is_action(tree: Tree, cell: Cell) -> bool:
    """Whether it starts with a link or a button."""
    phrase = cell.phrases[0]
    return bool(phrase.href) or tree.has_tag(phrase.holders, {"a", "button"})


def labelling(tree: Tree, row: Row) -> float:
    """How clearly a row's first cell is set as the label of its second, from 0 to 1."""
    cell, value = row[:2]
    if not (cell.phrases and could_be_label(cell.phrases[0].text)):
        return 0
    label, other = cell.phrases[0], value.phrases[0] if value.phrases else None
    if label.ends_in_colon:
        return not (other and other.ends_in_colon)
    if is_marked(tree, cell) and not is_marked(tree, value):
        return 1
    is_plain = len(text_of(cell)) <= weights.WORDY and not (label.is_divided or holds_figure(cell))
    if not is_plain or len(row) % 2 or any(is_action(tree, each) for each in filled([cell, value])):
        return 0
    return weights.BOLD_LABEL if label.style.bold > bool(other and other.style.bold) else weights.PLAIN_LABEL
