"""What a page offers: its labels with their values, and its lists with their columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from raq2sql.engine.native import load_page
from raq2sql.interpreter.boxes import Box
from raq2sql.language.plan import Variable
from raq2sql.language.sources import OWNER_KINDS, TABLES, Source
from raq2sql.model.folding import fold, stem
from raq2sql.model.shapes import Shape
from raq2sql.model.snapshot import LEAD, PHRASE
from raq2sql.store import Database

_LONGEST_LABEL = 80
_MOST_UNDER_A_HEADING = 4  # times the column's own text

# One box or none for each row.
Cells = Sequence[Box | None]


class Run(NamedTuple):
    """Like things, such as the records of a list."""

    columns: Sequence[Cells]
    is_list: bool = False
    is_main: bool = False


@dataclass(eq=False)
class Column:
    """The values of one field on one page, or what may be them. It has at least one."""

    cells: Sequence[str | None]
    label: str | None = None
    heading: str | None = None

    @cached_property
    def values(self) -> list[str]:
        return [each for each in self.cells if each]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(fold(each).replace(" ", "") for each in self.values)

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.values)

    def share_in(self, other: "Column") -> float:
        """The share of its values that are among the other's, whole or as a part."""
        if not (rest := self.keys - other.keys):
            return 1
        sample, text = sorted(rest)[:: len(rest) // 20 + 1], "\n".join(other.keys)
        held = sum(len(each) > 3 and each in text for each in sample) / len(sample)
        return 1 - (1 - held) * len(rest) / len(self.keys)


class Offers:
    def __init__(self, database: Database, layout: int) -> None:
        self._page = load_page(database, layout, [each for each in TABLES if each != Source.MATCH.table])
        self.texts = [each for each in self._page.readings if each.kind <= LEAD]
        self.phrases = [each for each in self.texts if each.kind == PHRASE]
        self.column = cache(self._column)
        self._spellings = {
            fold(each.text): each.text.rstrip(":： ") for each in reversed(self._page.readings)
        }

    def labelled(self, variable: Variable) -> dict[str, Column]:
        """The labels that a variable could seek, by their stems and in reading order, with their values."""
        if variable.lookup:
            owner = variable.lookup.owner
            return self._columns(self._owned(owner.source if owner else None))
        if variable.source is Source.RECORD:
            return self._columns(self._owned(Source.RECORD))
        if variable.source is Source.SECTION:
            return self._sections
        if variable.source is Source.FIELD:
            return self._fields
        following = self._columns([(a.text, b.text) for a, b in pairwise([*self.texts, *self.texts[-1:]])])
        return following | self._sections | self._fields

    def _column(self, cells: tuple[str | None, ...]) -> Column:
        """These values, with the label and the heading that the page gives most of them."""
        found = Column(cells)
        labels = [each for each in self._fields.values() if 2 * len(found.keys & each.keys) > len(found.keys)]
        found.label = min(labels, key=lambda each: len(each.keys ^ found.keys)).label if labels else None
        sample = found.values[:: len(found.values) // 5 + 1]
        sections = [box for box in self._page.boxes[Source.SECTION] if all(at in box.text for at in sample)]
        section = min(sections, key=lambda box: len(box.text), default=None)
        # The page's title stands over everything, so it tells nothing.
        if section and len(section.text) < _MOST_UNDER_A_HEADING * sum(map(len, found.values)):
            found.heading = section.heading
        return found

    @cached_property
    def runs(self) -> list[Run]:
        """Reading may cut one list in several, so lists also come joined, as do texts that look alike."""
        groups: dict[object, list[Box]] = defaultdict(list)
        records = self._page.boxes[Source.RECORD]
        for record in records:
            groups[record.list_id].append(record)
            groups[record.tag, record.x1, record.font_size].append(record)
        holders = {a for a, b in pairwise(records) if _is_in(b, a)}
        for section in self._page.boxes[Source.SECTION]:
            groups[section] = [each for each in records if _is_in(each, section) and each not in holders]
        runs = []
        for group in dict.fromkeys(tuple(each) for each in groups.values() if each):
            parts = [*map(self._parts, group)]
            names = dict.fromkeys(name for each in parts for name in each)
            columns = [group, *([each.get(name) for each in parts] for name in names)]
            is_list = len({each.list_id for each in group}) == 1
            runs.append(Run(columns, is_list, any(each.main for each in group)))
        looks: dict[object, list[Box]] = defaultdict(list)
        for phrase in self.phrases:
            looks[phrase.look, phrase.tag].append(phrase)
            looks[phrase.look, phrase.tag, phrase.x1].append(phrase)
        return runs + [Run([each]) for each in dict.fromkeys(map(tuple, looks.values())) if each[1:]]

    @property
    def names(self) -> set[str | None]:
        """Its labels and headings."""
        return {each.label for each in (self._fields | self._sections).values()}

    @cached_property
    def singles(self) -> list[tuple[Box, str | None]]:
        """Whatever may be one value of the page's own, with its label."""
        labelled = [each for each in self._page.fields.values() if each.label]
        taken = {fold(each.text) for each in labelled if each.text}
        records = self._page.boxes[Source.RECORD]
        sizes = Counter(each.list_id for each in records)
        cards = [each for each in records if sizes[each.list_id] > 2 and len(self._parts(each)) > 1]
        bare = [
            each
            for each in self.phrases
            if fold(each.text) not in taken
            and not any(_is_in(each, other) or _is_in(other, each) for other in chain(cards, labelled))
        ]
        return [(each, each.label) for each in labelled if each.own] + [(each, None) for each in bare]

    def _parts(self, record: Box) -> dict[object, Box | None]:
        rows = self._page.labels.get((OWNER_KINDS[Source.RECORD], record.record_id), [])
        return {
            name: self._page.fields.get(row["field_id"])
            for row in rows
            for name in (row["position"], row["label"])
            if name is not None
        }

    def _owned(self, owner: Source | None) -> list[tuple[str, str | None]]:
        fields = self._page.fields
        owned = sorted(
            (row["field_id"] or 0, row["label"])
            for (kind, _), rows in self._page.labels.items()
            for row in rows
            if kind == OWNER_KINDS[owner] and row["label"]
        )
        # A label with no value is still there, so it is neither lost nor new.
        return [(label, _shown(fields[number]) if number else "—") for number, label in owned]

    @cached_property
    def _fields(self) -> dict[str, Column]:
        fields = self._page.fields.values()
        return self._columns(
            [(label, _shown(each)) for each in fields for label in [*each.labels, each.row_heading] if label]
        )

    @cached_property
    def _sections(self) -> dict[str, Column]:
        sections = self._page.boxes[Source.SECTION]
        return self._columns(
            [
                (each.heading, phrase.text)
                for each in sections
                for phrase in self.phrases
                if _is_in(phrase, each)
            ]
        )

    def _columns(self, pairs: list[tuple[str, str | None]]) -> dict[str, Column]:
        values: dict[str, list[str]] = defaultdict(list)
        for label, value in pairs:
            if value and len(label) <= _LONGEST_LABEL:
                values[label].append(value)
        return {
            stem(label): Column(each, self._spellings.get(fold(label), label))
            for label, each in values.items()
        }


def _shown(field: Box) -> str | None:
    shown: str | None = field.text or field.href or field.src
    return shown


def _is_in(box: Box, outer: Box) -> bool:
    return bool(outer.x1 <= box.x1 + 1 <= outer.x2 and outer.y1 <= (box.y1 + box.y2) / 2 <= outer.y2)
