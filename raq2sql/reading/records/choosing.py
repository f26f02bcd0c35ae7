"""Keep the candidates that score as lists and contradict no better one."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import log2

from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import DIGIT
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.records import weights
from raq2sql.reading.records.candidates import Candidate, stretches, typical
from raq2sql.reading.records.features import featured_before, list_features, sample
from raq2sql.reading.scoring import mostly, score
from raq2sql.reading.structure import RecordList, RowKind, Section, Table


@dataclass(slots=True)
class _Scored:
    blocks: Candidate
    score: float
    is_plain_to_see: bool  # so clearly a list that it is one even inside a record
    is_templated: bool


def choose_lists(
    page: Page,
    candidates: list[Candidate],
    tables: list[Table],
    rows: list[RecordList],
    sections: list[Section],
) -> list[Candidate]:
    """Two lists can both stand if they share no phrase, or one lies within a single record of the other."""
    claims = _Claims(len(page.phrases))
    spans = {table: claims.add_table(table) for table in tables}
    # A table of facts may be most of a card, but one with headings or one of several is a list.
    listed = [
        spans[table]
        for each in rows
        for table in dict.fromkeys(record.table for record in each.records)
        if table and (RowKind.HEADING in table.rows or each.records[-1].table is not each.table)
    ]
    candidates = [blocks for blocks in candidates if claims.allow(blocks)]
    chosen = []
    for each in _best_first(_scored_lists(page, candidates, sections, listed)):
        if claims.allow(each.blocks):
            featured = [*featured_before(page, each.blocks), *each.blocks]
            each.blocks = (
                featured if len(featured) > len(each.blocks) and claims.allow(featured) else each.blocks
            )
            claims.add(each.blocks)
            chosen.append(each)
    return [each.blocks for each in chosen if each.is_plain_to_see or not claims.is_inner(each.blocks)]


def _scored_lists(
    page: Page, candidates: list[Candidate], sections: list[Section], tables: list[tuple[int, int]]
) -> list[_Scored]:
    """The candidates that score as lists. Whether one only groups other lists depends on their scores."""
    spans = {(each.phrases[0].index, each.phrases[-1].index + 1) for each in sections if each.phrases}
    scored, by_start = [], defaultdict[int, list[tuple[int, bool]]](list)
    for start, end in tables:
        by_start[start].append((end, True))
    texts = Counter(phrase.text for phrase in page.phrases)
    for blocks in candidates:
        features = list_features(page, blocks, texts)
        own = score(weights.LIST, features)
        total = own + weights.LIST["fills_section"] * ((blocks[0].start, blocks[-1].end) in spans)
        if total >= weights.LEAST_LIST:
            scored.append(
                _Scored(blocks, total, own >= weights.LEAST_INNER_LIST, bool(features["templated"]))
            )
            for part in stretches(blocks) if blocks[0].parent is blocks[-1].parent else []:
                by_start[part[0].start].append((part[-1].end, scored[-1].is_plain_to_see))
            by_start[blocks[0].start].append((blocks[-1].end, scored[-1].is_plain_to_see))
    for each in scored:
        if not each.is_templated and typical(each.blocks).size > 1:
            each.score += weights.LIST["groups"] * _share_of_groups(page, each.blocks, by_start)
    return [each for each in scored if each.score >= weights.LEAST_LIST]


def _share_of_groups(page: Page, blocks: Candidate, lists: dict[int, list[tuple[int, bool]]]) -> float:
    """The share of its phrases in records that hold only lists and a heading.

    It counts half if they look like cards, whose lines may only be marked up as a list.
    """
    records = sample(blocks)
    are_cards = _are_cards(page, records)
    grouped = 0.0
    for block in records:
        # What no element holds may have a heading of several lines, if its list is much longer.
        longest = max(weights.MOST_GROUP_HEADINGS, 0 if block.elements else block.size // 3)
        index, heading = block.start, list[Phrase]()
        while index < block.end and len(heading) <= longest:
            inner = lists.get(index, ())
            ends = [end for end, is_plain in inner if end <= block.end and (is_plain or not are_cards)]
            heading += [] if ends else [page.phrases[index]]
            index = max(ends, default=index + 1)
        is_title = heading and heading[0].href and longest == weights.MOST_GROUP_HEADINGS
        if len(heading) <= min(longest, block.size - 1) and not is_title:
            grouped += block.size / (2 if are_cards and heading else 1)
    return grouped / sum(block.size for block in records)


def _are_cards(page: Page, blocks: Candidate) -> bool:
    """Whether they are so regular that like lines in them are their fields, and not lists of their own."""
    model = typical(blocks)
    if len(blocks) <= weights.FEW_RECORDS and model.size > weights.FEWEST_HEADED_LINES:
        # Lines that all look alike are fields only if most of the cards have a figure among them.
        lines = [page.phrases[block.start + 1 : block.end] for block in blocks]
        has_one_look = len({(phrase.style, phrase.href) for each in lines for phrase in each}) == 1
        if has_one_look and not mostly(DIGIT.search(page.join(each)) for each in lines):
            return model.boxed and len({block.size for block in blocks}) == 1
    regular = sum(abs(block.size - model.size) <= 1 for block in blocks)
    is_repeated = regular > 2 and regular >= weights.REGULAR_CARDS * len(blocks)
    return (is_repeated or model.boxed or bool(model.marked)) and model.size <= weights.MOST_CARD_LINES


def _best_first(scored: list[_Scored]) -> list[_Scored]:
    """A piece of a longer list has its turn after that list, even if the piece is the more regular."""
    turns: dict[Block, float] = {}
    longest_first = sorted(scored, key=lambda each: -len(each.blocks))
    for each in longest_first:
        each.score += weights.REACH * log2(sum([block.end - block.start for block in each.blocks]))
        each.score = min(each.score, turns.get(typical(each.blocks), each.score))
        turns.update(dict.fromkeys(each.blocks, each.score))
    return sorted(longest_first, key=lambda each: -each.score)


class _Claims:
    """For each phrase, the records that hold it: each as the span of its list, and its own."""

    def __init__(self, count: int) -> None:
        self.of: list[list[tuple[int, int, int, int]]] = [[] for _ in range(count)]

    def add(self, blocks: Candidate) -> None:
        for block in blocks:
            claim = blocks[0].start, blocks[-1].end, block.start, block.end
            for claims in self.of[block.start : block.end]:
                claims.append(claim)

    def add_table(self, table: Table) -> tuple[int, int]:
        """Each cell counts as a record here, so that a list may lie within a cell but not across cells."""
        cells = [[phrase.index for phrase in cell.phrases] for cell in table.cells if cell.phrases]
        first, last = min(map(min, cells), default=0), max(map(max, cells), default=0)
        for indexes in cells:
            claim = first, last + 1, min(indexes), max(indexes) + 1
            for index in indexes:
                self.of[index].append(claim)
        return first, last + 1

    def allow(self, blocks: Candidate) -> bool:
        start, end = blocks[0].start, blocks[-1].end
        return all(
            (block.start <= list_start and list_end <= block.end)
            or (record_start <= start and end <= record_end)
            for block in blocks
            for claims in self.of[block.start : block.end]
            for list_start, list_end, record_start, record_end in claims
        )

    def is_inner(self, blocks: Candidate) -> bool:
        start, end = blocks[0].start, blocks[-1].end
        return any(first <= start and end <= last for _, _, first, last in self.of[start])
