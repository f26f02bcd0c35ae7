"""What is drawn over a text: a copy or a ruby reading, which is dropped, or a line, which strikes it."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import product

from raq2sql.model.geometry import SLACK, Rect
from raq2sql.model.seen import Lines, Side
from raq2sql.reading.marks import is_figure
from raq2sql.reading.phrases.settings import (
    COPY_PIXELS,
    MOST_PIECES,
    RUBY,
    STRIKE_OVERHANG,
    STRUCK_BAND,
    STRUCK_SHARE,
)
from raq2sql.reading.tree import Tree

_READING = re.compile(r"[\u3041-\u30ff\u3105-\u312f ]+")  # kana and bopomofo
_IDEOGRAPH = re.compile(r"[\u3400-\u9fff]")
_CELL = 4 * COPY_PIXELS  # of the grid in which copies are sought


def extra_runs(tree: Tree) -> set[int]:
    return {*_copies(tree), *_ruby(tree)}


def struck_elements(tree: Tree, lines: Lines) -> list[bool]:
    crossed = set(_crossed_out(tree, list(_lines(tree, lines))))
    return [is_struck or element in crossed for element, is_struck in enumerate(tree.elements.struck)]


def _copies(tree: Tree) -> Iterator[int]:
    """A frozen column, a pinned heading or a text's shadow repeats it in the same place."""
    runs, counts = tree.runs, Counter(tree.runs.text)
    earlier: dict[tuple[str, int, int], int] = {}
    for run, (text, x, y) in enumerate(zip(runs.text, runs.x1, runs.y1, strict=True)):
        if counts[text] == 1:
            continue
        near = ({(edge - COPY_PIXELS) // _CELL, (edge + COPY_PIXELS) // _CELL} for edge in (x, y))
        others = [earlier[key] for key in product([text], *near) if key in earlier]
        twin = next((other for other in others if _coincide(tree, other, run)), None)
        if twin is None or _is_the_original(tree, run, twin):
            earlier[text, x // _CELL, y // _CELL] = run
            if twin is not None:
                yield twin
        else:
            yield run


def _coincide(tree: Tree, one: int, other: int) -> bool:
    runs, scrolled_out = tree.runs, tree.elements.scrolled_out
    offset = max(abs(edge[one] - edge[other]) for edge in (runs.x1, runs.y1, runs.x2, runs.y2))
    is_close = offset <= COPY_PIXELS and 3 * offset < runs.x2[one] - runs.x1[one]  # unlike the next l in "ll"
    return is_close and scrolled_out[runs.box_id[one]] == scrolled_out[runs.box_id[other]]


def _is_the_original(tree: Tree, run: int, earlier: int) -> bool:
    """That is the one on the page, not over it, and in the whole table, not in its first row or column."""
    elements = tree.runs.box_id[run], tree.runs.box_id[earlier]
    around = tree.common_ancestor(*elements)

    def rank(element: int) -> tuple[bool, int]:
        branch = tree.child_holding(around, element)
        return tree.elements.layer[element] == 0, tree.last_run[branch] - tree.first_run[branch]

    return rank(elements[0]) > rank(elements[1])


def _ruby(tree: Tree) -> Iterator[int]:
    elements, texts = tree.elements, tree.runs.text
    for element, display in enumerate(elements.display):
        if display == "ruby-text" or elements.tag[element] in ("rt", "rp"):
            yield from range(tree.first_run[element], tree.last_run[element] + 1)
    for run, text in enumerate(texts):
        if not text.isascii() and _READING.fullmatch(text):
            words = (word for word in (run - 1, run + 1) if 0 <= word < len(texts))
            if any(_IDEOGRAPH.search(texts[word]) and _is_set_over(tree, run, word) for word in words):
                yield run


def _is_set_over(tree: Tree, run: int, word: int) -> bool:
    """Small, centred on the word and touching it, within a line of text."""
    runs = tree.runs
    return (
        tree.font_size(run) <= RUBY * tree.font_size(word)
        and abs(runs.x1[run] + runs.x2[run] - runs.x1[word] - runs.x2[word]) <= 2 * SLACK
        and runs.y1[run] < runs.y1[word] < runs.y2[run] + tree.font_size(run)
        and tree.elements.display[tree.common_ancestor(runs.box_id[run], runs.box_id[word])].startswith(
            "inline"
        )
    )


def _lines(tree: Tree, lines: Lines) -> Iterator[tuple[int, Rect]]:
    """Each line with the element that draws it. An empty box may show only its upper or lower border."""
    yield from zip(lines.box_id, zip(lines.x1, lines.y1, lines.x2, lines.y2, strict=True), strict=True)
    for element, border in enumerate(tree.elements.border):
        if border in (Side.TOP, Side.BOTTOM) and not tree.children[element] and not tree.has_text(element):
            x1, y1, x2, y2 = tree.rect(element)
            yield element, (x1, y1, x2, y1 + 1) if border == Side.TOP else (x1, y2 - 1, x2, y2)


def _crossed_out(tree: Tree, lines: list[tuple[int, Rect]]) -> Iterator[int]:
    """The elements all of whose text some line runs through."""
    runs = tree.runs
    by_top = sorted(range(len(runs.text)), key=runs.y1.__getitem__) if lines else []
    tallest = max((runs.first_y2[run] - runs.y1[run] for run in by_top), default=0)
    struck: set[int] = set()
    for owner, (x1, y1, x2, y2) in lines:
        y = (y1 + y2) / 2
        start, end = (bisect_left(by_top, top, key=runs.y1.__getitem__) for top in (y - tallest, y))
        crossed = sorted(run for run in by_top[start:end] if _crosses(tree, run, x1, x2, y))
        if crossed and x2 - x1 > y2 - y1 and _strikes(tree, owner, x2 - x1, crossed):
            # It passes under a price's raised sign and cents.
            around = range(max(crossed[0] - 1, 0), min(crossed[-1] + MOST_PIECES, len(runs.text)))
            over = (run for run in around if runs.y1[run] < y < runs.y2[run] + SLACK)
            struck.update(
                crossed, (run for run in over if x1 - SLACK <= runs.x1[run] < runs.x2[run] <= x2 + SLACK)
            )
    for element in (runs.box_id[run] for run in struck):
        while element > 0 and struck.issuperset(range(tree.first_run[element], tree.last_run[element] + 1)):
            yield element
            element = tree.parent[element]


def _crosses(tree: Tree, run: int, x1: int, x2: int, y: float) -> bool:
    runs = tree.runs
    depth = (y - runs.y1[run]) / (runs.y2[run] - runs.y1[run])
    shared = min(x2, runs.x2[run]) - max(x1, runs.x1[run])
    is_one_line = runs.first_y2[run] == runs.y2[run]
    return (
        is_one_line
        and STRUCK_BAND[0] <= depth <= STRUCK_BAND[1]
        and shared >= STRUCK_SHARE * (runs.x2[run] - runs.x1[run])
    )


def _strikes(tree: Tree, owner: int, length: int, crossed: list[int]) -> bool:
    """A rule behind a heading or a chart's label is longer than it, or is hidden by its background."""
    runs, elements = tree.runs, tree.elements
    element = runs.box_id[crossed[0]]
    around = tree.common_ancestor(element, owner)
    is_hidden = around != element and elements.background[tree.child_holding(around, element)] is not None
    if is_hidden or (elements.layer[element], elements.pane[element]) != (
        elements.layer[owner],
        elements.pane[owner],
    ):
        return False
    width = max(runs.x2[run] for run in crossed) - min(runs.x1[run] for run in crossed)
    is_its_own = (tree.first_run[owner], tree.last_run[owner]) == (crossed[0], crossed[-1])
    return length - width <= STRIKE_OVERHANG * tree.font_size(crossed[0]) or (
        is_its_own and is_figure("".join(runs.text[run] for run in crossed))
    )
