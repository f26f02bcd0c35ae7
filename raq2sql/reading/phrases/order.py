"""Reading order: lines from the top, each in its script's direction, and overlays last."""

from itertools import pairwise

from raq2sql.model.geometry import SLACK
from raq2sql.reading.page import Phrase
from raq2sql.reading.phrases.settings import FARTHEST_UNDER, SAME_LINE
from raq2sql.reading.tree import Tree


def lines_in_reading_order(tree: Tree, phrases: list[Phrase]) -> list[list[Phrase]]:
    """Also tells each phrase what stands beside it and under it."""
    layer = tree.elements.layer
    lines: list[list[Phrase]] = []
    limit, current_layer = 0.0, -1
    for phrase in sorted(phrases, key=lambda each: (layer[each.holders[0]], each.slot[1])):
        top = phrase.slot[1]
        if top >= limit or layer[phrase.holders[0]] != current_layer:
            lines.append([])
            limit, current_layer = top + SAME_LINE * phrase.line_height, layer[phrase.holders[0]]
        limit = max(limit, top + SLACK)
        lines[-1].append(phrase)
    for line in lines:
        if len(line) > 1:
            line.sort(key=lambda each: each.left[0])
            _share_out_slots(line)
            _sort_by_script(tree, line)
            for phrase, beside in pairwise(line):
                phrase.beside = beside
    _find_those_under(phrases, lines)
    return lines


def _sort_by_script(tree: Tree, line: list[Phrase]) -> None:
    backwards = 2 * sum(tree.elements.rtl[phrase.holders[-1]] for phrase in line) > len(line)
    line.sort(key=lambda each: -each.right[0] if backwards else each.left[0])


def _share_out_slots(line: list[Phrase]) -> None:
    """A block runs on under a float beside it; its slot stops short."""
    for one, other in pairwise(line):
        if one.slot[2] > other.slot[0] + SLACK and one.left[0] + SLACK < other.left[0]:
            start = other.slot[0] if other.slot[0] >= one.ink[2] else min(one.slot[2], other.left[0])
            if not one.slot[0] < start < other.slot[2]:
                continue
            other.slot = (start, *other.slot[1:])
            one.slot = (one.slot[0], one.slot[1], max(start, min(one.ink[2], one.slot[2])), one.slot[3])


def _find_those_under(phrases: list[Phrase], lines: list[list[Phrase]]) -> None:
    """Only for those with a neighbour: in the same place on a line like theirs, or next in the source."""
    for line, lower in pairwise(lines):
        if len(line) == len(lower) > 1:
            for phrase, other in zip(line, lower, strict=True):
                if _is_close_under(other, phrase):
                    phrase.under = other
    in_company = {phrase.first for line in lines if len(line) > 1 for phrase in line}
    for phrase, following in pairwise(phrases):
        if (
            phrase.first in in_company
            and phrase.beside is not following
            and _is_close_under(following, phrase)
        ):
            phrase.under = following


def _is_close_under(lower: Phrase, upper: Phrase) -> bool:
    return lower.slot[1] - upper.slot[3] < FARTHEST_UNDER * upper.line_height and lower.is_under(upper)
