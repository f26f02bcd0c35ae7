"""Choose the list that a page is about: the best of its lists, unless the page is about one thing."""

from itertools import accumulate
from math import sqrt

from raq2sql.model.geometry import Rect, union
from raq2sql.reading.fields.features import is_marked_as_label
from raq2sql.reading.page import PARAGRAPH, SENTENCE
from raq2sql.reading.records import weights
from raq2sql.reading.records.features import many, sample, share_with_own_link
from raq2sql.reading.scoring import Features, mostly, score, share
from raq2sql.reading.structure import Position, Reading, RecordList, Region, RowKind


def main_list(reading: Reading, regions: list[Region]) -> RecordList | None:
    lists = [each for each in reading.lists if each.records[1:] or each.labels]
    if not lists or Region.CONTENT not in regions:
        return None
    content = _Content(reading, regions)
    features = {each: content.features(each) for each in lists}
    best = max(features, key=lambda each: score(weights.MAIN, features[each]))
    is_aside = score(weights.ONE_THING, content.signs_of_one_thing(best, features[best])) > 0
    return best if score(weights.MAIN, features[best]) > 0 and not is_aside else None


class _Content:
    def __init__(self, reading: Reading, regions: list[Region]) -> None:
        self.reading, self.regions = reading, regions
        page = reading.page
        self.phrases = [phrase for phrase in page.phrases if regions[phrase.index] is Region.CONTENT]
        # Menus that no region takes in would make any list look small.
        self.letters = sum(len(phrase.text) for phrase in self.phrases if not phrase.is_short_link)
        self.room = union(phrase.ink for phrase in self.phrases)
        plain = {phrase.index: len(phrase.text) for phrase in self.phrases if not phrase.href}
        self.plain_before = [0, *accumulate(plain.get(index, 0) for index in range(len(regions)))]
        self.facts = [each for each in reading.fields if each.own and each.position is not Position.COLUMN]
        # A bold name over a price is a pair too, but no sign of a list of facts.
        self.labels = {
            label.index
            for fact in self.facts
            for label in fact.label_phrases
            if fact.cell or label.ends_in_colon or is_marked_as_label(page, label)
        }

    def features(self, found: RecordList) -> Features:
        records, table, room = found.records, found.table, self.room
        phrases = [phrase for record in records for phrase in record.phrases]
        some = [record.phrases for record in sample(records)]
        own, before = sum([len(phrase.text) for phrase in phrases]), self.plain_before[phrases[0].index]
        in_short_links = sum([len(phrase.text) for phrase in phrases if phrase.is_short_link])
        regions = [self.regions[each[0].index] for each in some]
        x1, _, x2, _ = union(record.rect for record in records)
        linked = share_with_own_link(some)
        return {
            "text": sqrt(min(own / max(self.letters + in_short_links, 1), 1)),
            "area": sqrt(min(sum([_area(record.rect) for record in records]) / _area(room), 1)),
            "central": 2 * x1 < room[0] + room[2] < 2 * x2,
            "many": many(len(records)),
            "linked": linked,
            "detailed": share(each[1:] for each in some),
            "headed": table is not None and RowKind.HEADING in table.rows,
            "short_links": share(all(phrase.is_short_link for phrase in each) for each in some),
            "late": before / (before + own),
            "facts": share(each[0].index in self.labels for each in some) * (1 - linked),
            "in_a_panel": share(region is Region.PANEL for region in regions),
            "aside": share(region not in (Region.CONTENT, Region.PANEL) for region in regions),
        }

    def signs_of_one_thing(self, found: RecordList, features: Features) -> Features:
        """That a list is only the related cards, the bullets, the facts or the sections of a page."""
        page, some = self.reading.page, [record.phrases for record in sample(found.records)]
        start = some[0][0].index
        facts = [each for each in self.facts if each.phrases and each.phrases[0].index < start]
        short_facts = sum(len(page.join(each.phrases)) < SENTENCE for each in facts)
        paragraphs = sum(len(phrase.text) > PARAGRAPH for phrase in self.phrases)
        headings = {each.heading.index for each in self.reading.sections if not page.is_link(each.heading)}
        labels = [sum(phrase.index in self.labels for phrase in each) for each in some]
        lines = share(not (each[1:] or each[0].href) for each in some)
        usual = weights.LONG_LINKED_LIST if mostly(each.href for each in found.records) else weights.LONG_LIST
        return {
            **{name: features[name] for name in ("text", "late", "headed")},
            "facts": not found.table
            and share(count > (not each[0].label) for each, count in zip(some, labels, strict=True)),
            "long": min(len(found.records) / usual, 1),
            "after_facts": min(short_facts / weights.MANY_FACTS, 1),
            "lines_among_prose": (paragraphs > 1) * max(lines, features["facts"]),
            "sections": (len(found.records) <= weights.FEW_RECORDS)
            * share(each[0].index in headings for each in some)
            * any(len(phrase.text) > PARAGRAPH for each in some for phrase in each[1:2]),
        }


def _area(rect: Rect) -> int:
    return max((rect[2] - rect[0]) * (rect[3] - rect[1]), 1)
