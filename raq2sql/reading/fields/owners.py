"""Whose a field is: the page's own, or that of a record in a list that repeats its label."""

from collections import defaultdict
from itertools import takewhile

from raq2sql.model.folding import fold, stem
from raq2sql.reading.fields.weights import (
    CARD_PICTURE,
    CARD_RANK,
    MOST_CARD_TEXTS,
    MOST_ODD_LABELS,
    SURE_SCORE,
)
from raq2sql.reading.marks import DIGIT, could_be_label
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.scoring import mostly
from raq2sql.reading.structure import Field, Position, Record, RecordList, Region, RowKind, Section
from raq2sql.reading.tree import HEADINGS


def records_around(page: Page, lists: list[RecordList]) -> list[list[Record]]:
    """For each phrase, the records that hold it, innermost first."""
    around: list[list[Record]] = [[] for _ in page.phrases]
    for record in sorted((each for one in lists for each in one.records), key=lambda each: len(each.phrases)):
        for phrase in record.phrases:
            around[phrase.index].append(record)
    return around


def card_titles(page: Page, lists: list[RecordList]) -> set[int]:
    """The most prominent phrase of each card with a picture, or with a linked heading."""
    titles = set()
    for record in (
        record for each in lists if not each.table for record in each.records if record.phrases[1:]
    ):
        title = max(record.phrases, key=lambda phrase: phrase.style.prominence)
        has_picture = record.phrases[0].ink[1] - record.rect[1] > CARD_PICTURE * title.line_height
        if has_picture or (title.href and page.has_tag(title, HEADINGS)):
            titles.add(title.index)
    return titles


def varying_parts(lists: list[RecordList]) -> set[int]:
    """The texts that follow a record's name and differ in each, as a town or a category does."""
    columns: dict[tuple[RecordList, int], list[Phrase]] = defaultdict(list)
    for each in (each for each in lists if each.records[2:]):
        is_odd = (
            each.table is not None and each.table.column_count == 3 and RowKind.HEADING not in each.table.rows
        )
        for record in (record for record in each.records if 2 < len(record.phrases) <= MOST_CARD_TEXTS):
            styles = [phrase.style for phrase in record.phrases]
            name = next((phrase for phrase in record.phrases if could_be_label(phrase.text)), None)
            if is_odd and len(styles) == 3 and record.phrases[1] is not name:
                columns[each, 1].append(record.phrases[1])
            for part in record.parts:
                # Several texts of one look in a record may be the labels of a group of facts.
                own = (one for one in part.phrases if one is not name and styles.count(one.style) == 1)
                columns[each, part.column] += own
    return {
        phrase.index
        for (each, _), phrases in columns.items()
        if len({phrase.text for phrase in phrases}) > 2 and 2 * len(phrases) > len(each.records)
        for phrase in phrases
        if not phrase.is_divided
    }


def like_headings(sections: list[Section], lists: list[RecordList]) -> set[int]:
    """The headings of several cards of one size under a lesser heading, such as "Others bought"."""
    lesser = {each.heading.index for each in sections if each.rank >= CARD_RANK}
    return {
        record.phrases[0].index
        for each in lists
        if each.records[2:] and len({len(record.phrases) for record in each.records}) == 1
        for record in each.records
        if record.elements and record.phrases[0].index in lesser
    }


def assign_owners(
    page: Page, fields: list[Field], lists: list[RecordList], regions: list[Region], titles: set[int]
) -> None:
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
        _claim(page, each, [(field, record) for field, record in waiting[each] if field.own], titles)
    in_fields = {phrase.index for field in fields for phrase in (*field.label_phrases, *field.phrases)}
    teased = _under_links(page, regions, in_fields)
    for field in (each for each in fields if each.own):
        index = field.label_phrases[0].index
        field.own = regions[index] in (Region.CONTENT, Region.PANEL) and index not in teased
    _settle_rivals(page, [field for field in fields if field.own and field.phrases], regions)


def _under_links(page: Page, regions: list[Region], in_fields: set[int]) -> set[int]:
    """The pairs of a panel that follow a linked title. They tell of what that leads to."""
    found: set[int] = set()
    for index in sorted(each for each in in_fields if each > 1 and regions[each - 1] is Region.PANEL):
        over, link = page.phrases[index - 2 : index]
        is_title = link.style.bold or over.style.bold or regions[over.index] is not Region.PANEL
        if regions[index] is Region.PANEL and (
            link.index in found or (is_title and link.index not in in_fields and page.is_link(link))
        ):
            found.add(index)
    return found


def _holds(record: Record, field: Field) -> bool:
    """A record of one line may have a label and not its value, or be just a part of the label's phrase."""
    only, *more = record.phrases
    return bool(more) or all(
        only.first <= each.first <= only.last for each in (*field.label_phrases, *field.phrases)
    )


def _claim(page: Page, cards: RecordList, fields: list[tuple[Field, Record]], titles: set[int]) -> None:
    """A list takes the labels that it repeats. If its records are cards, it takes their other labels too."""
    values: dict[str, dict[Record, str]] = defaultdict(dict)
    for field, record in fields:
        values[stem(field.labels[0])][record] = page.join(field.phrases)
    labels = {field.label_phrases[0].index for field, _ in fields}
    titled = {record for record in cards.records if _has_title(record, labels, titles)}
    are_cards = mostly(record in titled for record in cards.records)
    facts = [stem(field.labels[0]) for field, _ in fields if field.label_phrases[0].index not in titles]
    are_odd = len(facts) > MOST_ODD_LABELS and mostly(len(values[each]) == 1 for each in facts)
    are_copies = all(len({*each.values()}) == 1 for each in values.values())
    are_named = len({record.href for record in titled}) > MOST_ODD_LABELS
    start_alike = len({record.phrases[0].text for _, record in fields}) == 1 < len(fields)
    if are_odd or (are_copies and not are_named and (start_alike or len(set(facts)) > MOST_ODD_LABELS)):
        return  # these are the facts of one thing, set in columns or shown again in each of several tabs
    for field, record in fields:
        count = len(values[stem(field.labels[0])])
        has_more = len(record.phrases) > len({each.index for each in (*field.label_phrases, *field.phrases)})
        if (has_more and (count > 1 or (are_cards and record in titled))) or 1 < count == len(cards.records):
            field.own, field.bound = False, True
            del field.records[field.records.index(record) + 1 :]
            if field.position is not Position.COLUMN:
                cards.labels.update(dict.fromkeys(field.labels))


def _has_title(record: Record, labels: set[int], titles: set[int]) -> bool:
    """Whether it starts with a card's title, or its main link comes before its first label."""
    before = takewhile(lambda phrase: phrase.index not in labels, record.phrases)
    is_linked = record.href is not None and any(phrase.href == record.href for phrase in before)
    return is_linked or record.phrases[0].index in titles


def _settle_rivals(page: Page, fields: list[Field], regions: list[Region]) -> None:
    """Where several pairs have one label, those that put no value in doubt stop being the page's own."""
    rivals: dict[str, list[Field]] = defaultdict(list)
    for field in fields:
        rivals[fold(field.labels[0])].append(field)
    for group in (each for each in rivals.values() if len(each) > 1):
        plain = [field for field in group if not _is_doubtful(page, field)] or group
        plain = [each for each in plain if regions[each.label_phrases[0].index] is Region.CONTENT] or plain
        first = fold(page.join(plain[0].phrases))
        for field in group:
            field.own = field in plain and not _is_other_form(first, fold(page.join(field.phrases)))


def _is_doubtful(page: Page, field: Field) -> bool:
    """It may be a heading over a text, the words of a link, or a detail of what a link near it names."""
    label = field.label_phrases[0]
    title = None if field.cell else page.before(label)
    return (
        (field.position is not Position.BESIDE and field.score < SURE_SCORE)
        or (field.position is Position.COLUMN and field.records[0].href is not None)
        or (label.href is not None and label.href == field.phrases[0].href)
        or bool(title and title.href and title.style.bold and not title.is_divided)
    )


def _is_other_form(name: str, other: str) -> bool:
    """It has one word more, as "Acme, Inc" has over "Acme". A figure has no other form."""
    short, long = sorted((name.replace(",", "").split(), other.replace(",", "").split()), key=len)
    return long[:-1] == short and not DIGIT.search(name + other)
