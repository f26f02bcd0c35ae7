"""Score the candidates, keep the lists that contradict no better one, and pick the main list."""

from collections import Counter
from itertools import pairwise
from math import sqrt

from raq2sql.model.geometry import Rect, union
from raq2sql.reading import settings
from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import COLONS
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.records.candidates import Candidate, are_aligned, likeness, typical
from raq2sql.reading.structure import RecordList, Region, RowKind, Section, Table


def choose_lists(
    page: Page, candidates: list[Candidate], tables: list[Table], sections: list[Section]
) -> list[Candidate]:
    """Two lists can both stand if they share no phrase, or one lies within a single record of the other."""
    spans = {(each.phrases[0].index, each.phrases[-1].index + 1) for each in sections if each.phrases}
    scored = [
        (settings.score(settings.LIST, **features(page, blocks, spans)), blocks) for blocks in candidates
    ]
    scored = sorted((each for each in scored if each[0] >= settings.LEAST_LIST), key=lambda each: -each[0])
    claims = _Claims(len(page.phrases))
    for table in tables:
        claims.add_table(table)
    chosen = []
    for score, blocks in scored:
        listed = claims.share_listed(blocks)
        if listed is not None and score + settings.LIST["holds_lists"] * listed >= settings.LEAST_LIST:
            claims.add(blocks)
            chosen.append((score, blocks))
    return [
        blocks
        for score, blocks in chosen
        if score >= settings.LEAST_INNER_LIST or not claims.is_inner(blocks)
    ]


class _Claims:
    """For each phrase, the records that hold it: each as the span of its list, and its own."""

    def __init__(self, count: int) -> None:
        self.of: list[list[tuple[int, int, int, int]]] = [[] for _ in range(count)]

    def add(self, blocks: Candidate) -> None:
        for block in blocks:
            claim = blocks[0].start, blocks[-1].end, block.start, block.end
            for claims in self.of[block.start : block.end]:
                claims.append(claim)

    def add_table(self, table: Table) -> None:
        """Each cell counts as a record here, so that a list may lie within a cell but not across cells."""
        cells = [[phrase.index for phrase in cell.phrases] for cell in table.cells if cell.phrases]
        first, last = min(map(min, cells), default=0), max(map(max, cells), default=0)
        for indexes in cells:
            claim = first, last + 1, min(indexes), max(indexes) + 1
            for index in indexes:
                self.of[index].append(claim)

    def share_listed(self, blocks: Candidate) -> float | None:
        """The share of its phrases that are in lists within its records; None if it contradicts a list."""
        start, end, listed = blocks[0].start, blocks[-1].end, 0
        for block in blocks:
            for claims in self.of[block.start : block.end]:
                holds_list = False
                for list_start, list_end, record_start, record_end in claims:
                    if block.start <= list_start and list_end <= block.end:
                        holds_list = True
                    elif not (record_start <= start and end <= record_end):
                        return None
                listed += holds_list
        return listed / sum(block.size for block in blocks)

    def is_inner(self, blocks: Candidate) -> bool:
        start, end = blocks[0].start, blocks[-1].end
        return any(first <= start and end <= last for _, _, first, last in self.of[start])


def features(page: Page, blocks: Candidate, sections: set[tuple[int, int]]) -> dict[str, float]:
    sample = blocks[:: -(-len(blocks) // settings.SAMPLE)]
    model, count = typical(sample), len(sample)
    first, last = blocks[0], blocks[-1]
    records = [
        page.phrases[block.start : min(block.end, block.start + settings.BULKY_PHRASES)] for block in sample
    ]
    alike = sum(min(likeness(model, block), 1) for block in sample if block is not model) / (count - 1)
    leads = [_count_of_leads(phrases) for phrases in records]
    plain = [phrases[0] for block, phrases in zip(sample, records, strict=True) if _is_plain_line(block)]
    return {
        "alike": (alike - settings.LIKE_SIBLING) / (1 - settings.LIKE_SIBLING),
        "many": _many(len(blocks)),
        "unbroken": sum([block.end - block.start for block in blocks]) / (last.end - first.start),
        "even": sum(block.size == model.size for block in sample) / count,
        "marked": sum(bool(block.marked) for block in sample) / count,
        "boxed": sum(block.boxed for block in sample) / count,
        "linked": _share_with_own_link(records),
        "titled": sum(lead == 1 < block.size for lead, block in zip(leads, sample, strict=True)) / count,
        "spaced": _is_spaced(blocks[0], blocks[1]),
        "fills_section": (first.start, last.end) in sections,
        "one_line": model.size == 1 and last.ink[1] < first.ink[3] and not model.boxed,
        "prose": sum(map(_is_prose, plain)) / count,
        "repetitive": sum(lead > 1 for lead in leads) / count,
        "bulky": min(max(block.size for block in sample) / settings.BULKY_PHRASES, 1)
        * (1 - _many(len(blocks))),
        "labels": _share_of_labels(records),
        "scattered": sum(not are_aligned(*pair) for pair in pairwise(sample)) / (count - 1),
    }


def _many(count: int) -> float:
    return 1 - 2 / max(count, 2)


def _is_plain_line(block: Block) -> bool:
    return block.size == 1 and not block.marked and not block.boxed


def _is_prose(phrase: Phrase) -> bool:
    return not phrase.href and (
        len(phrase.text) > settings.PROSE_LETTERS or phrase.text.endswith((".", "。"))
    )


def _count_of_leads(phrases: list[Phrase]) -> int:
    """How many phrases have the look that stands out the most; 0 if all look alike."""
    if len(phrases) == 1:
        return 0
    looks = [(phrase.style.font_size, phrase.style.bold, phrase.href is not None) for phrase in phrases]
    count = looks.count(max(looks))
    return count if count < len(looks) else 0


def _is_spaced(one: Block, following: Block) -> bool:
    gaps = [lower.ink[1] - upper.ink[3] for upper, lower in pairwise(one.children)]
    return bool(gaps) and following.ink[1] - one.ink[3] > max(gaps)


def _share_with_own_link(records: list[list[Phrase]]) -> float:
    links = [{phrase.href for phrase in phrases if phrase.href} for phrases in records]
    counts = Counter(link for each in links for link in each)
    return sum(any(counts[link] == 1 for link in each) for each in links) / len(records)


def _share_of_labels(records: list[list[Phrase]]) -> float:
    """The share of records that start with a label which no other has: they are facts about one thing."""
    starts = [phrases[0] for phrases in records if len(phrases) <= 2 or phrases[0].text.endswith(COLONS)]
    labels = {
        phrase.parts[0].text if phrase.parts else phrase.text
        for phrase in starts
        if phrase.text.endswith(COLONS) or (len(phrase.parts) > 1 and phrase.parts[0].text.endswith(COLONS))
    }
    return len(labels) / len(records) if len(labels) > 1 else 0


def choose_main(page: Page, lists: list[RecordList], regions: list[Region]) -> RecordList | None:
    """The list that the page is about, if it is about one."""
    content = [phrase for phrase in page.phrases if regions[phrase.index] is Region.CONTENT]
    if not (content and lists):
        return None
    letters, area = sum(len(phrase.text) for phrase in content), _area(union([each.ink for each in content]))
    scores = [settings.score(settings.MAIN, **main_features(each, regions, letters, area)) for each in lists]
    return lists[scores.index(max(scores))] if max(scores) >= settings.LEAST_MAIN else None


def main_features(found: RecordList, regions: list[Region], letters: int, area: int) -> dict[str, float]:
    records = found.records
    phrases = [phrase for record in records for phrase in record.phrases]
    sample = [record.phrases for record in records[:: -(-len(records) // settings.SAMPLE)]]
    headed = found.table is not None and RowKind.HEADING in found.table.rows
    is_pairs = found.table is not None and found.table.column_count == 2 and not headed
    linked = _share_with_own_link(sample)
    return {
        "text": sqrt(min(sum(len(phrase.text) for phrase in phrases) / letters, 1)),
        "area": sqrt(min(sum(_area(record.rect) for record in records) / area, 1)),
        "many": _many(len(records)),
        "linked": linked,
        "detailed": sum(len(each) > 1 for each in sample) / len(sample),
        "headed": headed,
        "facts": max(_share_of_labels(sample), is_pairs * (1 - linked)),
        "aside": sum(regions[phrase.index] is not Region.CONTENT for phrase in phrases) / len(phrases),
    }


def _area(rect: Rect) -> int:
    return max((rect[2] - rect[0]) * (rect[3] - rect[1]), 1)
