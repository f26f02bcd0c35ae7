"""From runs of text to phrases: keep those that are read, mend their text, then group, place and order."""

from dataclasses import fields, replace
from typing import Any

from raq2sql.model.seen import Runs, Seen
from raq2sql.reading.page import Page
from raq2sql.reading.phrases.drawn_over import extra_runs, struck_elements
from raq2sql.reading.phrases.grouping import group_runs
from raq2sql.reading.phrases.joints import early_cents
from raq2sql.reading.phrases.order import lines_in_reading_order
from raq2sql.reading.phrases.placing import place_phrases
from raq2sql.reading.phrases.text import Text
from raq2sql.reading.tree import Tree


def find_phrases(seen: Seen) -> Page:
    tree = Tree(seen)
    dropped, swapped = extra_runs(tree), list(early_cents(tree))
    if dropped or swapped:
        tree = Tree(replace(seen, runs=_rearranged(seen.runs, dropped, swapped)))
    tree.elements = replace(tree.elements, struck=struck_elements(tree, seen.lines))
    text = Text(tree)
    phrases = place_phrases(tree, group_runs(text))
    return Page(tree, text.texts, text.gaps, phrases, lines_in_reading_order(tree, phrases))


def _rearranged(runs: Runs, dropped: set[int], swapped: list[int]) -> Runs:
    """Each of `swapped` changes places with the run after it. The gaps stay where they are."""
    order, gaps = list(range(len(runs.text))), [*runs.gap, 0]
    for run in swapped:
        order[run], order[run + 1] = order[run + 1], order[run]
    for place, run in enumerate(order):
        if run in dropped:
            gaps[place + 1] = max(gaps[place : place + 2])
    columns: dict[str, Any] = {
        each.name: [column[run] for run in order if run not in dropped]
        for each in fields(runs)
        for column in [getattr(runs, each.name)]
    }
    columns["gap"] = [gaps[place] for place, run in enumerate(order) if run not in dropped]
    return Runs(**columns)
