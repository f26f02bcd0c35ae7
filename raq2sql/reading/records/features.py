"""The evidence that like blocks are a list."""

from collections import Counter
from itertools import pairwise
from math import ceil
from typing import TypeVar

from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import is_figure
from raq2sql.reading.page import PARAGRAPH, Page, Phrase
from raq2sql.reading.records import weights
from raq2sql.reading.records.candidates import (
    Candidate,
    after_wide_gaps,
    are_aligned,
    is_bare,
    likeness,
    typical,
)
from raq2sql.reading.scoring import score

T = TypeVar("T")


def sample(records: list[T]) -> list[T]:
    return records[:: ceil(len(records) / weights.SAMPLE)]


def list_features(page: Page, blocks: Candidate, texts: Counter[str]) -> dict[str, float]:
    """`texts` counts how often the page has each text."""
    some, first, last = sample(blocks), blocks[0], blocks[-1]
    model, count = typical(some), len(some)
    records = [page.phrases[each.start : min(each.end, each.start + weights.BULKY_PHRASES)] for each in some]
    looks = [[_look(phrase) for phrase in phrases] for phrases in records if len(phrases) > 1]
    alike = sum(min(likeness(model, block), 1) for block in some if block is not model) / (count - 1)
    sizes = [block.end - block.start for block in blocks]
    bulk = max(
        max(sizes) / weights.BULKY_PHRASES, max([each.letters for each in some]) / weights.BULKY_LETTERS
    )
    unbroken = sum(sizes) / (last.end - first.start)
    prose = sum([_is_prose(page, block) for block in some]) / count
    spacing = _spacing(first, blocks[1])
    is_run = not model.elements and model.size > 1
    lines = [phrases[0].text for phrases in records if len(phrases) == 1]
    return {
        "alike": (alike - weights.LIKE_SIBLING) / (1 - weights.LIKE_SIBLING),
        "many": many(len(blocks)),
        "unbroken": unbroken,
        "sparse": max(1 - 2 * unbroken, 0),
        "marked": sum([bool(block.marked) for block in some]) / count,
        "bulleted": sum([block.marked in ("bullet", "number") for block in some]) / count,
        "boxed": sum([block.boxed for block in some]) / count,
        "linked": share_with_own_link(records),
        "titled": sum([each.count(max(each)) == 1 for each in looks]) / count,
        "spaced": spacing > 0,
        "torn": is_run and spacing < -weights.WIDER_GAP,
        "one_line": model.size == 1 and last.ink[1] < first.ink[3] and not model.boxed,
        "prose": prose if model.size == 1 else prose * min(weights.FEW_RECORDS / len(blocks), 1),
        "clumped": is_bare(model) and _is_clumped(blocks),
        "title_last": is_run and spacing <= weights.WIDER_GAP and looks[0][-1][:2] > max(looks[0][:-1])[:2],
        "echoing": (len(lines) - len(set(lines))) / count,
        "repetitive": sum([_is_repetitive(phrases) for phrases in records if len(phrases) > 1]) / count,
        "uneven": sum([abs(size - model.size) / max(size, model.size) for size in sizes]) / len(sizes),
        "bulky": min(bulk, 2) * (1 - many(len(blocks))),
        "lopsided": len(blocks) > 2 and max(sizes) > max(weights.BULKY_PHRASES, sum(sizes) / 2),
        "labels": max(_share_of_labels(records), _share_of_pairs(records, texts)),
        "templated": _is_templated(records),
        "scattered": sum([not are_aligned(*pair) for pair in pairwise(some)]) / (count - 1),
    }


def featured_before(page: Page, blocks: Candidate) -> list[Block]:
    """The card just before a list, if it is built like the list's own and only set larger."""
    model, start = typical(blocks), blocks[0].start
    if not (start and model.elements and model.size > 1):
        return []
    card = page.blocks.leaves[start - 1]
    while card.parent and card.parent.end == start and card.parent.size <= 2 * model.size + 1:
        card = card.parent
    ours, theirs = (page.phrases[each.start : each.end] for each in (card, model))
    title, usual = (max(each, key=lambda phrase: phrase.style.prominence) for each in (ours, theirs))
    if card.size < max(model.size - 1, 2) or title.style.font_size <= usual.style.font_size:
        return []
    borders = [max(page.tree.elements.border[element] for element in each.elements) for each in (card, model)]
    features = {
        "linked_titles": bool(title.href and usual.href),
        "one_title_linked": bool(title.href) != bool(usual.href),
        "same_border": borders[0] == borders[1] > 0,
        "same_item_markup": card.marked == model.marked != "",
        "ends_alike": ours[-1].style == theirs[-1].style,
        "names_the_page": page.has_tag(title, {"h1"}) and not title.href,
    }
    return [card] if score(weights.FEATURED, features) > 0 else []


def many(count: int) -> float:
    """From 0 for two records towards 1."""
    return 1 - 2 / max(count, 2)


def _look(phrase: Phrase) -> tuple[float, bool, bool]:
    """Greater for a phrase that stands out more."""
    return phrase.style.font_size, phrase.style.bold, phrase.href is not None


def _is_repetitive(phrases: list[Phrase]) -> bool:
    """Whether it seems to hold several records: each look comes again, or it is mostly linked titles."""
    titles = {phrase.href for phrase in phrases if phrase.href and not phrase.is_short_link}
    looks = [_look(phrase) for phrase in phrases]
    is_doubled = 2 * looks.count(max(looks)) <= len(looks) and all(looks.count(look) > 1 for look in looks)
    return is_doubled or 2 * len(titles) > max(len(phrases), 2)


def _is_prose(page: Page, block: Block) -> bool:
    if block.marked or block.boxed or page.phrases[block.start].href or page.phrases[block.end - 1].href:
        return False
    text = page.phrases[block.end - 1].text
    runs_on = text[0].islower() and text.count(" ") >= weights.WRAPPED_WORDS
    return len(text) > PARAGRAPH or text.endswith((".", "。")) or runs_on


def _spacing(one: Block, following: Block) -> int:
    """How much more space lies between two records than within the first."""
    gaps = [lower.ink[1] - upper.ink[3] for upper, lower in pairwise(one.children)]
    return following.ink[1] - one.ink[3] - max(gaps) if gaps else 0


def share_with_own_link(records: list[list[Phrase]]) -> float:
    links = [{phrase.href for phrase in phrases if phrase.href} for phrases in records]
    counts = Counter(link for each in links for link in each)
    return sum(any(counts[link] == 1 for link in each) for each in links) / len(records)


def _is_templated(records: list[list[Phrase]]) -> bool:
    """Whether all start with the same words, which come only once in each."""
    words = records[0][0].label or records[0][0].text
    starts = ([each.label or each.text for each in phrases] for phrases in records)
    has_more = all(phrases[1:] or phrases[0].parts[2:] for phrases in records)
    return has_more and all(each[0] == words and words not in each[1:] for each in starts)


def _share_of_pairs(records: list[list[Phrase]], texts: Counter[str]) -> float:
    """The share of records that are a label of many cards, unlike the next one's, and its value."""
    return sum(
        len(one) <= 2 < len(one) + len(other)
        and texts[one[0].text] > 1
        and one[0].text != other[0].text
        and not (one[0].href or one[-1].href or is_figure(one[0].text))
        for one, other in pairwise([*records, records[0]])
    ) / len(records)


def _is_clumped(lines: Candidate) -> bool:
    """Whether wide gaps part these plain lines into groups of a few."""
    some = lines[: weights.SAMPLE]
    count = len(after_wide_gaps(some))
    is_unbroken = some[-1].end - some[0].start == len(some)
    return is_unbroken and count > 2 and len(some) <= weights.MOST_CLUMPED_LINES * count


def _share_of_labels(records: list[list[Phrase]]) -> float:
    """The share of records that start with a label which no other has: they are facts about one thing."""
    labels = {each[0].label for each in records if len(each) <= 2 or not each[0].is_divided} - {None}
    return len(labels) / len(records) if len(labels) > 1 or _starts_differ(records) else 0


def _starts_differ(records: list[list[Phrase]]) -> bool:
    return len(records) == 2 and records[0][0].label != records[1][0].label
