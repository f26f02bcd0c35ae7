"""Phrases as Markdown. A box's Markdown is that of its phrases, each after its opening."""

import re
from itertools import groupby

from raq2sql.model.seen import Gap
from raq2sql.reading.marks import is_bulleted
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Reading, outermost_first

# What would start emphasis, code, a link or HTML. An underscore inside a word starts nothing.
_ACTIVE = re.compile(r"[\\`*\[\]]|<(?=\S)|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>]")
_ENDS_AN_ADDRESS = {ord(character): f"%{ord(character):02X}" for character in " ()<>"}


def markdown_of(page: Page, phrase: Phrase) -> str:
    """Its text with its links and line breaks."""
    runs, href, box_id = range(phrase.first, phrase.last + 1), page.tree.href, page.tree.runs.box_id
    link = href[box_id[phrase.first]]
    if len(runs) == 1 or all(href[box_id[run]] == link and page.gaps[run] <= Gap.SPACE for run in runs[1:]):
        return _linked(_escaped(phrase.text), link)
    written = ""
    for link, group in groupby(runs, lambda run: href[box_id[run]]):
        text = "".join(_spacing(page.gaps[run]) + _escaped(page.texts[run]) for run in group)
        written += text[: len(text) - len(text.lstrip())] + _linked(text.lstrip(), link)
    return written.lstrip()


def _spacing(gap: int) -> str:
    return "\n" if gap >= Gap.LINE else " " * gap


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def _linked(text: str, href: str | None) -> str:
    return f"[{text}]({href.translate(_ENDS_AN_ADDRESS)})" if href else text


def flow_order(reading: Reading) -> list[Phrase]:
    """Document order, but a table's phrases take their places row by row, however they were written."""
    places = list(range(len(reading.page.phrases)))  # of each phrase
    for table in outermost_first(reading.tables):
        # The pieces of a phrase that was cut into several cells share its index.
        indexes = dict.fromkeys(phrase.index for phrase in table.phrases())
        for place, index in zip(sorted(places[each] for each in indexes), indexes, strict=True):
            places[index] = place
    return sorted(reading.page.phrases, key=lambda phrase: places[phrase.index])


def openings(reading: Reading, order: list[Phrase]) -> list[str]:
    """For each phrase, what stands between it and the one before: a space or line breaks, and a bullet."""
    page = reading.page
    places = {
        phrase.index: (table, cell)
        for table in reading.tables
        for cell in table.cells
        for phrase in cell.phrases
    }
    ranks = {section.heading.index: section.rank for section in reading.sections if section.phrases}
    found = [""] * len(order)
    was_item, previous = False, None
    for phrase in order:
        gap = max(
            page.gaps[page.phrases[phrase.index - 1].last + 1 if phrase.index else 0 : phrase.first + 1]
        )
        bullet, depth = _bullet(page, phrase) if gap >= Gap.LINE else ("", 0)
        table, cell = places.get(phrase.index, (None, None))
        last_table, last_cell = places.get(previous.index if previous else -1, (None, None))
        if cell and last_cell and table is last_table and cell is not last_cell:
            opening = " | " if cell.row == last_cell.row else "\n"
        elif gap <= Gap.SPACE and previous:
            opening = " ".join(["", *page.marks_between(previous, phrase), ""])
        elif bullet:
            opening = "\n" * (1 if was_item else 2) + "    " * (depth - 1) + bullet
        else:
            opening = "\n" if gap == Gap.LINE else "\n\n"
            if phrase.index in ranks and gap > Gap.LINE and not depth:
                opening += "#" * min(ranks[phrase.index], 6) + " "
            opening += "    " * depth
        if "\n" in opening:
            was_item = depth > 0
        found[phrase.index], previous = opening, phrase
    return found


def _bullet(page: Page, phrase: Phrase) -> tuple[str, int]:
    """The bullet or number of the item that it opens, if it opens one, and how many items it is in."""
    tree, elements = page.tree, page.tree.elements
    before = page.before(phrase)
    start = before.last + 1 if before else 0
    items, element = [], phrase.holders[0]
    while element > 0:
        if elements.display[element] == "list-item" or elements.tag[element] == "li":
            items += [element] if elements.tag[element] != "summary" else []
        element = tree.parent[element]
    if items and tree.first_run[items[0]] >= start:
        number = re.match(r"\d+", elements.marker[items[0]] or "")
        return f"{number[0]}. " if number else "- ", len(items)
    if start < phrase.first and is_bulleted(page.texts[phrase.first - 1]):
        return "- ", len(items) + 1
    return "", len(items)
