"""The evidence that like blocks are a list, and that a list is the one that its page is about."""

from collections import Counter
from itertools import accumulate, pairwise
from math import ceil, sqrt
from typing import TypeVar

from raq2sql.model.geometry import Rect, union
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
from raq2sql.reading.structure import RecordList, Region, RowKind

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
    lines = [phrases[0].text for phrases in records if len(phrases) == 1]
    return {
        "alike": (alike - weights.LIKE_SIBLING) / (1 - weights.LIKE_SIBLING),
        "many": _many(len(blocks)),
        "unbroken": unbroken,
        "sparse": max(1 - 2 * unbroken, 0),
        "marked": sum([bool(block.marked) for block in some]) / count,
        "bulleted": sum([block.marked in ("bullet", "number") for block in some]) / count,
        "boxed": sum([block.boxed for block in some]) / count,
        "linked": _share_with_own_link(records),
        "titled": sum([each.count(max(each)) == 1 for each in looks]) / count,
        "spaced": _is_spaced(first, blocks[1]),
        "one_line": model.size == 1 and last.ink[1] < first.ink[3] and not model.boxed,
        "prose": prose if model.size == 1 else prose * min(weights.FEW_RECORDS / len(blocks), 1),
        "clumped": is_bare(model) and _is_clumped(blocks),
        "title_last": not model.elements and model.size > 1 and looks[0][-1][:2] > max(looks[0][:-1])[:2],
        "echoing": (len(lines) - len(set(lines))) / count,
        "repetitive": sum([_is_repetitive(phrases) for phrases in records if len(phrases) > 1]) / count,
        "uneven": sum([abs(size - model.size) / max(size, model.size) for size in sizes]) / len(sizes),
        "bulky": min(bulk, 2) * (1 - _many(len(blocks))),
        "labels": max(_share_of_labels(records), _share_of_pairs(records, texts)),
        "templated": _is_templated(records),
        "scattered": sum([not are_aligned(*pair) for pair in pairwise(some)]) / (count - 1),
    }


def main_features(page: Page, lists: list[RecordList], regions: list[Region]) -> list[dict[str, float]]:
    content = [phrase for phrase in page.phrases if regions[phrase.index] is Region.CONTENT]
    # Menus that no region takes in would make any list look small.
    letters = sum(len(phrase.text) for phrase in content if not phrase.is_short_link)
    room = union([phrase.ink for phrase in content])
    is_plain = [
        region is Region.CONTENT and not each.href for each, region in zip(page.phrases, regions, strict=True)
    ]
    plain_before = [
        0,
        *accumulate(len(each.text) * counts for each, counts in zip(page.phrases, is_plain, strict=True)),
    ]

    def features(found: RecordList) -> dict[str, float]:
        records, table = found.records, found.table
        phrases = [phrase for record in records for phrase in record.phrases]
        some = [record.phrases for record in sample(records)]
        own, before = sum(len(phrase.text) for phrase in phrases), plain_before[phrases[0].index]
        in_short_links = sum(len(phrase.text) for phrase in phrases if phrase.is_short_link)
        headed = table is not None and RowKind.HEADING in table.rows
        is_pairs = table is not None and table.column_count == 2 and not headed
        linked = _share_with_own_link(some)
        x1, _, x2, _ = union([record.rect for record in records])
        return {
            "text": sqrt(min(own / max(letters + in_short_links, 1), 1)),
            "area": sqrt(min(sum(_area(record.rect) for record in records) / _area(room), 1)),
            "central": 2 * x1 < room[0] + room[2] < 2 * x2,
            "many": _many(len(records)),
            "linked": linked,
            "detailed": sum(len(each) > 1 for each in some) / len(some),
            "headed": headed,
            "short_links": sum(all(phrase.is_short_link for phrase in each) for each in some) / len(some),
            "late": before / (before + own),
            "facts": max(_share_of_labels(some), is_pairs * (1 - linked)),
            "aside": sum(regions[phrase.index] is not Region.CONTENT for phrase in phrases) / len(phrases),
        }

    return [features(found) for found in lists]


def _many(count: int) -> float:
    return 1 - 2 / max(count, 2)


def _area(rect: Rect) -> int:
    return max((rect[2] - rect[0]) * (rect[3] - rect[1]), 1)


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
    return len(text) > PARAGRAPH or text.endswith((".", "。"))


def _is_spaced(one: Block, following: Block) -> bool:
    gaps = [lower.ink[1] - upper.ink[3] for upper, lower in pairwise(one.children)]
    return bool(gaps) and following.ink[1] - one.ink[3] > max(gaps)


def _share_with_own_link(records: list[list[Phrase]]) -> float:
    links = [{phrase.href for phrase in phrases if phrase.href} for phrases in records]
    counts = Counter(link for each in links for link in each)
    return sum(any(counts[link] == 1 for link in each) for each in links) / len(records)


def _is_templated(records: list[list[Phrase]]) -> bool:
    """Whether all start with the same words, which come only once in each."""
    text = records[0][0].text
    return all(
        len(phrases) > 1 and phrases[0].text == text and [each.text for each in phrases].count(text) == 1
        for phrases in records
    )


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
