"""How far `next` and `in_column` reach from each phrase, by the structure that it is part of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from raq2sql.model.snapshot import Kind
from raq2sql.reading.marks import could_be_label
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Cell, Field, Position, Reading, Record, RowKind, Table, outermost_first


class Label(IntEnum):
    """Whether `next` takes a phrase for another field's label, and so gives null."""

    NO = 0
    IF_ALIKE = 1  # to an anchor that has the same look
    ALWAYS = 2


@dataclass(slots=True)
class Limits:
    table_first: int  # the box ids of the table or list that it is in, or heads
    table_last: int
    stop_left: int | None = None  # `next` takes nothing that starts past these edges
    stop_right: int | None = None
    stop_above: int | None = None
    stop_below: int | None = None


def find_limits(reading: Reading) -> list[Limits]:
    """One for each phrase. Each rule overrides those before it, so the most specific comes last."""
    page = reading.page
    limits = [Limits(*_ids(page, [], [page.tree.box[phrase.holders[-1]]])) for phrase in page.phrases]

    def reach(phrases: Iterable[Phrase], ids: tuple[int, int]) -> None:
        for phrase in phrases:
            limits[phrase.index].table_first, limits[phrase.index].table_last = ids

    lists = [
        (phrases, _ids(page, phrases, [element for record in records for element in record.elements]))
        for records in _uncut_lists(reading)
        if (phrases := [phrase for record in records for phrase in record.phrases])
    ]
    for phrases, ids in sorted(lists, key=lambda each: -len(each[0])):
        reach(phrases, ids)
    introductions = {each.heading.index for each in reading.sections}
    for field in reading.fields:
        if field.position is Position.UNDER and field.phrases:
            reach(field.label_phrases, _ids(page, field.phrases))
            introductions.add(field.label_phrases[0].index)
    for section in reading.sections:
        reach([section.heading], _ids(page, section.phrases or [section.heading]))
    introductions.update(each.index for each in page.phrases if each.ends_in_colon)
    for phrases, ids in sorted(lists, key=lambda each: len(each[0])):
        if (above := page.before(phrases[0])) and (
            above.index in introductions or _is_parent_item(page, above, phrases)
        ):
            reach([above], ids)
    for table in outermost_first(reading.tables):
        for cells in _under_each_heading(table):
            if phrases := [phrase for cell in cells for phrase in cell.phrases]:
                reach(phrases, _ids(page, phrases, [cell.element for cell in cells if cell.element]))
        _stop_at_empty_cells(table, limits)
    for field in reading.fields:
        _stop_at_the_pair(page, field, limits)
    return limits


def _uncut_lists(reading: Reading) -> Iterator[list[Record]]:
    """Each stretch of a list that nothing interrupts, since a heading reaches only to the next one."""
    for each in reading.lists:
        start = 0
        for place, (one, other) in enumerate(pairwise(each.records), 1):
            if (
                min(phrase.index for phrase in other.phrases)
                > max(phrase.index for phrase in one.phrases) + 1
            ):
                yield each.records[start:place]
                start = place
        yield each.records[start:]


def _ids(page: Page, phrases: list[Phrase], elements: Iterable[int] = ()) -> tuple[int, int]:
    holders = [
        *elements,
        *(holder for phrase in phrases for holder in (phrase.holders[0], phrase.holders[-1])),
    ]
    return min(holders), max(page.tree.last_id[holder] for holder in holders)


def _is_parent_item(page: Page, above: Phrase, items: list[Phrase]) -> bool:
    return page.tree.holds(page.tree.box[above.holders[0]], items[0].holders[0])


def _under_each_heading(table: Table) -> list[list[Cell]]:
    """A table's cells, cut where a new row of headings starts."""
    blocks: list[list[Cell]] = [[]]
    has_data = False
    for cell in table.cells:
        if table.rows[cell.row] is RowKind.HEADING and has_data:
            blocks.append([])
            has_data = False
        has_data |= table.rows[cell.row] is RowKind.DATA
        blocks[-1].append(cell)
    return blocks


def _stop_at_empty_cells(table: Table, limits: list[Limits]) -> None:
    if all(cell.phrases for cell in table.cells):
        return
    places = table.places()
    for row in places:
        for left, right in pairwise(sorted(set(row), key=lambda cell: cell.rect[0])):
            _stop(left, right, "stop_right", right.rect[2], limits)
            _stop(right, left, "stop_left", left.rect[0], limits)
    for upper_row, lower_row in pairwise(places):
        for upper, lower in zip(upper_row, lower_row, strict=True):
            _stop(upper, lower, "stop_below", lower.rect[3], limits)
            _stop(lower, upper, "stop_above", upper.rect[1], limits)


def _stop(cell: Cell, neighbour: Cell, side: str, edge: int, limits: list[Limits]) -> None:
    if not neighbour.phrases:
        for phrase in cell.phrases:
            setattr(limits[phrase.index], side, edge)


def _stop_at_the_pair(page: Page, field: Field, limits: list[Limits]) -> None:
    """A label reads only towards its value, so that `right_of … or below …` can't borrow another."""
    if field.position is Position.COLUMN or (field.position is Position.BESIDE and field.phrases):
        return
    [label] = field.label_phrases
    whole = page.phrases[label.index]
    if label is not whole and label is not whole.parts[-1]:
        return  # its line goes on, and ends what `next` can take
    own, edges = limits[label.index], field.cell.rect if field.cell else whole.slot
    if page.tree.elements.rtl[label.holders[0]]:
        own.stop_left = edges[0]
    else:
        own.stop_right = edges[2]
    if field.position is not Position.UNDER or not field.phrases:
        own.stop_below = whole.ink[3]


def mark_labels(reading: Reading) -> dict[Phrase, tuple[Label, int]]:
    """For each phrase and part, whether it is a label, and a number that is equal for equal looks."""
    page, elements = reading.page, reading.page.tree.elements
    values = {phrase.first for field in reading.fields for phrase in field.phrases}
    labels = {section.heading.first for section in reading.sections} - values
    headings = set()
    for field in reading.fields:
        firsts = [phrase.first for phrase in field.label_phrases]
        if field.position is Position.COLUMN:
            headings.update(firsts)
        # A cell that looks like the next one may as well be the value of the one before it.
        elif not (field.cell and field.phrases and field.phrases[0].style == field.label_phrases[0].style):
            labels.update(firsts)
    looks: dict[tuple[object, ...], int] = {}
    marks = {}
    for whole in page.phrases:
        for phrase in (whole, *whole.parts):
            lead = phrase.parts[0] if phrase.is_divided and phrase.first in labels else phrase
            element = page.tree.runs.box_id[lead.first]
            style = page.tree.is_bold(lead.first), elements.font_size[element], elements.color[element]
            look = looks.setdefault((style, lead.ends_in_colon, lead.first in headings), len(looks))
            label = Label.IF_ALIKE if lead.first in labels or lead.first in headings else Label.NO
            if phrase.ends_in_colon and phrase.kind != Kind.REST and could_be_label(phrase.text):
                label = Label.ALWAYS
            marks[phrase] = label, look
    return marks
