"""What each record holds: its phrases, its main link, and its parts, with like parts in the same column."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable
from itertools import pairwise

from raq2sql.model.geometry import SLACK, in_line, union
from raq2sql.reading.blocks import Block
from raq2sql.reading.marks import COLONS
from raq2sql.reading.page import Page, Phrase, Style
from raq2sql.reading.records import weights
from raq2sql.reading.records.aligning import Traits, align, shape_of
from raq2sql.reading.scoring import Features, score
from raq2sql.reading.structure import Part, Record


class Contents:
    def __init__(self, page: Page) -> None:
        self.page, self.tree, self.elements = page, page.tree, page.tree.elements
        elements = self.elements
        self.links = [each for each, href in enumerate(elements.href) if href and elements.tag[each] != "use"]
        self.pictures = [each for each, src in enumerate(elements.src) if src and elements.tag[each] == "img"]

    def place(self, record: Record) -> int:
        return self.page.places[record.phrases[0].index]

    def records(self, blocks: list[Block]) -> list[Record]:
        width = sorted(block.width for block in blocks)[len(blocks) // 2]
        # A picture between two runs starts the later one if the first run has one before it too.
        step = -1 if self._media_beside(blocks[0], -1) else 1
        records = []
        for block in blocks:
            phrases = sorted(
                self.page.phrases[block.start : block.end], key=lambda each: self.page.places[each.index]
            )
            elements = self._outermost(block, width) or sorted(
                self._run(block) + self._media_beside(block, step)
            )
            records.append(Record(phrases, union([block.ink, *map(self.tree.rect, elements)]), elements))
        # Source order follows a list down its columns, but a style sheet may have shuffled it.
        is_shuffled = any(self._is_backwards(*pair) for pair in pairwise(records))
        return sorted(records, key=self.place) if is_shuffled else records

    def _is_backwards(self, one: Record, following: Record) -> bool:
        is_in_column = in_line(*one.rect[::2], *following.rect[::2])
        is_in_row = abs(one.rect[1] - following.rect[1]) <= SLACK
        if is_in_row and not is_in_column:
            return (following.rect[0] < one.rect[0]) != self.elements.rtl[one.phrases[0].holders[-1]]
        return is_in_column and following.rect[3] <= one.rect[1] + SLACK

    def _outermost(self, block: Block, width: int) -> list[int]:
        """Its element. For a card that is alone in its row, that is the card and not the row."""
        x1, x2 = self.elements.x1, self.elements.x2
        fitting = [each for each in block.elements if abs(x2[each] - x1[each] - width) <= SLACK]
        return (fitting or block.elements)[-1:]

    def _run(self, block: Block) -> list[int]:
        """The elements of a run that have its text, and those between them."""
        own = [child.elements[-1] for child in block.children if child.elements and not block.elements]
        tree = self.tree
        return tree.children[tree.parent[own[0]]][tree.place[own[0]] : tree.place[own[-1]] + 1] if own else []

    def _media_beside(self, block: Block, step: int) -> list[int]:
        """The picture or link without text that comes just before a run, or just after it."""
        run = self._run(block)
        end = run[0 if step < 0 else -1] if run else 0
        return [
            each
            for each in self.tree.neighbours(end)
            if (each - end) * step > 0
            and not self.tree.has_text(each)
            and (self._within(self.pictures, [each]) or self._within(self.links, [each]))
        ]

    def complete(self, records: list[Record]) -> None:
        """Give the records of a list their main links and, unless they have cells, their parts."""
        texts = Counter(text for record in records for text in {phrase.text for phrase in record.phrases})
        openings = Counter(each.parts[0].text for record in records for each in record.phrases if each.parts)
        common = {text for text, count in openings.items() if count > 1 and count > len(records) / 2}
        wording = {text for text, count in texts.items() if count > 1 and 3 * count >= len(records)}
        labels = Counter(phrase.label for record in records for phrase in record.phrases)
        wording.update(label for label, count in labels.items() if label and count > 1)
        links = [self._links(record) for record in records]
        counts = Counter(href for each in links for href in {self.elements.href[link] for link in each})
        for record, own in zip(records, links, strict=True):
            record.href = self._main_link(record, own, counts, wording)
        if records[0].row is None or records[0].spans_rows:
            leads = Counter(
                style
                for record in records
                for style in {_name_style(each, common) for each in record.phrases}
            )
            cut = {
                style
                for style, count in leads.items()
                if style and count >= weights.REGULAR_CARDS * len(records)
            }
            for record, own in zip(records, links, strict=True):
                record.parts = self._parts(
                    record, own, [each for each in record.phrases if _name_style(each, common) in cut]
                )
            if any(len(record.parts) > 1 for record in records):
                self._align(records, wording)

    def _within(self, found: list[int], elements: list[int]) -> list[int]:
        last_id = self.tree.last_id
        return [
            each
            for element in elements
            for each in found[bisect_left(found, element) : bisect_right(found, last_id[element])]
        ]

    def _links(self, record: Record) -> dict[int, list[Phrase]]:
        """The links in a record or around it, each with the phrases that have its text."""
        links: dict[int, list[Phrase]] = {link: [] for link in self._within(self.links, record.elements)}
        tree = self.tree
        for phrase in record.phrases:
            for element in dict.fromkeys(tree.runs.box_id[phrase.first : phrase.last + 1]):
                if tree.href[element]:
                    while not self.elements.href[element]:
                        element = tree.parent[element]
                    if phrase not in links.setdefault(element, [])[-1:]:
                        links[element].append(phrase)
        return links

    def _main_link(
        self, record: Record, links: dict[int, list[Phrase]], counts: Counter[str | None], wording: set[str]
    ) -> str | None:
        hrefs = self.elements.href
        if len(links) < 2:
            return next((hrefs[link] for link in links), None)
        repeats = Counter(hrefs[link] for link in links)
        largest = max(phrase.style.prominence for phrase in record.phrases)
        x1, y1, x2, y2 = record.rect

        def features(link: int) -> Features:
            left, top, right, bottom = self.tree.rect(link)
            written = self.elements.attrs[link].get("href", "")
            names = [phrase for phrase in links[link] if phrase.text not in wording]
            return {
                "unique": counts[hrefs[link]] == 1,
                "leads_away": not written.startswith(("#", "javascript:", "tel:", "mailto:")),
                "covers": 2 * (right - left) * (bottom - top) > (x2 - x1) * (y2 - y1),
                "stands_out": any(phrase.style.prominence == largest for phrase in names),
                "text": bool(names),
                "repeated": repeats[hrefs[link]] > 1,
            }

        return hrefs[max(links, key=lambda link: score(weights.MAIN_LINK, features(link)))]

    def _parts(self, record: Record, links: dict[int, list[Phrase]], cut: list[Phrase]) -> list[Part]:
        """Its texts, its pictures, and the links that no text stands for. Each of `cut` is two parts."""
        hrefs = self.elements.href
        link_of = {phrase: link for link, phrases in links.items() for phrase in phrases if phrase.href}
        # Source order is the same in every record, however its lines happen to wrap.
        phrases = sorted(record.phrases, key=lambda phrase: phrase.first)
        parts = [
            Part(0, [each], link_of.get(phrase))
            for phrase in phrases
            for each in (phrase.parts if phrase in cut else [phrase])
        ]
        parts += [Part(0, [], picture) for picture in self._within(self.pictures, record.elements)]
        shown = {hrefs[link] for link in link_of.values()}
        for link in links:
            if hrefs[link] not in shown:
                shown.add(hrefs[link])
                parts.append(Part(0, [], link))
        return parts

    def _align(self, records: list[Record], wording: set[str]) -> None:
        rows = []
        for record in records:
            row, before = [], None
            for part in record.parts:
                row.append(self._traits(part, record, wording, before))
                text = part.phrases[0].text if part.phrases else ""
                before = text if text in wording or text.endswith(COLONS) else None
            rows.append(tuple(row))
        for record, columns in zip(records, align(rows), strict=True):
            for part, column in zip(record.parts, columns, strict=True):
                part.column = column
            record.parts.sort(key=lambda part: part.column)

    def _traits(self, part: Part, record: Record, wording: set[str], before: str | None) -> Traits:
        elements, parent = self.elements, self.tree.parent
        if not part.phrases:
            element = part.element or 0
            x1, y1, x2, y2 = self.tree.rect(element)
            size: Hashable = (x2 - x1, y2 - y1)
            left = (x1 - record.rect[0]) // SLACK
            return Traits(
                elements.tag[element], None, None, None, "", elements.tag[parent[element]], size, False, left
            )
        phrase = part.phrases[0]
        text, holder = phrase.text, phrase.holders[-1]
        label = phrase.label
        return Traits(
            "text",
            label if label in wording else None,
            text if text in wording else None,
            before,
            phrase.style,
            (elements.tag[holder], elements.tag[parent[holder]]),
            shape_of(text),
            phrase.href is not None,
            (phrase.slot[0] - record.rect[0]) // SLACK,
        )


def _name_style(phrase: Phrase, labels: set[str]) -> Style | None:
    """The type of the name that a line starts with, as in `<b>Stool</b> $20`, if it starts with one."""
    if len(phrase.parts) != 2 or phrase.href or phrase.label or phrase.parts[0].text in labels:
        return None
    name, rest = phrase.parts
    return name.style if name.style != rest.style else None
