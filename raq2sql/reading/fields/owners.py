"""Whose a field is: the page's own, or that of a record in a list that repeats its label."""

from collections import Counter, defaultdict

from raq2sql.model.folding import stem
from raq2sql.reading.fields.weights import SURE_SCORE
from raq2sql.reading.page import Page
from raq2sql.reading.structure import Field, Position, Record, RecordList, Region


def records_around(page: Page, lists: list[RecordList]) -> list[list[Record]]:
    """For each phrase, the records that hold it, innermost first."""
    around: list[list[Record]] = [[] for _ in page.phrases]
    for record in sorted((each for one in lists for each in one.records), key=lambda each: len(each.phrases)):
        for phrase in record.phrases:
            around[phrase.index].append(record)
    return around


def assign_owners(page: Page, fields: list[Field], lists: list[RecordList], regions: list[Region]) -> None:
    """Set each field's `records` and `own`, and each list's `labels`. A cell comes with its row."""
    list_of = {record: each for each in lists for record in each.records}
    around = records_around(page, lists)
    waiting: dict[RecordList, list[tuple[Field, Record]]] = defaultdict(list)
    for field in fields:
        if field.position is Position.COLUMN:
            # A table of one row is a row of pairs too, and so belongs to whatever holds the table.
            is_alone = field.labels and len(list_of[field.records[0]].records) == 1
            field.records += around[field.label_phrases[0].index] if is_alone else []
            field.own, field.bound = bool(is_alone), not is_alone
            list_of[field.records[0]].labels.update(dict.fromkeys(field.labels))
        else:
            field.own = True
            field.records = [each for each in around[field.label_phrases[0].index] if _holds(each, field)]
        for record in field.records[field.position is Position.COLUMN :]:
            waiting[list_of[record]].append((field, record))
    for each in sorted(waiting, key=lambda one: sum(len(record.phrases) for record in one.records)):
        _claim(each, [(field, record) for field, record in waiting[each] if field.own])
    for field in fields:
        field.own = field.own and regions[field.label_phrases[0].index] is Region.CONTENT
    _yield_to_surer(fields)


def _holds(record: Record, field: Field) -> bool:
    """A record of one line may have a label and not its value, or be just a part of the label's phrase."""
    only, *more = record.phrases
    return bool(more) or all(
        only.first <= each.first <= only.last for each in (*field.label_phrases, *field.phrases)
    )


def _claim(cards: RecordList, fields: list[tuple[Field, Record]]) -> None:
    """A list takes the labels that it repeats. If its records are cards, it takes their other labels too."""
    repeats = Counter(label for label, _ in {(stem(field.labels[0]), record) for field, record in fields})
    in_fields = {phrase.index for field, _ in fields for phrase in (*field.label_phrases, *field.phrases)}
    titled = sum(
        any(
            phrase.href and phrase.href == record.href and phrase.index not in in_fields
            for phrase in record.phrases
        )
        for record in cards.records
    )
    for field, record in fields:
        count = repeats[stem(field.labels[0])]
        is_whole_record = len(record.phrases) <= len(
            {each.index for each in (*field.label_phrases, *field.phrases)}
        )
        is_repeated = count > 1 and (not is_whole_record or count == len(cards.records))
        if is_repeated or (not is_whole_record and 2 * titled > len(cards.records)):
            field.own = False
            del field.records[field.records.index(record) + 1 :]
            field.bound = True
            if field.position is not Position.COLUMN:
                cards.labels.update(dict.fromkeys(field.labels))


def _yield_to_surer(fields: list[Field]) -> None:
    """A heading that may be a label does not put in doubt a pair that plainly has that label."""
    sure = {
        stem(field.labels[0]) for field in fields if field.own and field.phrases and field.score >= SURE_SCORE
    }
    for field in fields:
        field.own = field.own and (field.score >= SURE_SCORE or stem(field.labels[0]) not in sure)
