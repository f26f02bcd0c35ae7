"""From the first phrase of a value to all of it: its lines and links, less a price that another replaces."""

from collections.abc import Container, Iterator

from raq2sql.model.geometry import SLACK
from raq2sql.model.seen import Gap
from raq2sql.model.snapshot import Kind
from raq2sql.reading.fields.candidates import Pair, is_beside
from raq2sql.reading.fields.weights import PLAIN_SCORE
from raq2sql.reading.marks import DIGIT, ONWARDS, is_figure
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.structure import Field, Position


def whole_value(page: Page, pair: Pair, labels: Container[int]) -> list[Phrase]:
    """`labels` has the first run of each label and heading, where a value ends."""
    if pair.value is None:
        return []
    value = [pair.value]
    is_mid_line = pair.value in page.phrases[pair.value.index].parts[:-1]
    if pair.position is not Position.OVER and not is_mid_line:
        for phrase in _continuations(page, pair, pair.value):
            has_label = any(each.first in labels for each in (phrase, *phrase.parts))
            if has_label and page.tree.elements.tag[phrase.slot_box] != "dd":
                break
            value.append(phrase)
    return value


def is_part_of_a_section(
    pair: Pair, value: list[Phrase], section: list[Phrase], labels: Container[int]
) -> bool:
    """A heading labels a figure, or all the text that it governs. The first words of that are no value."""
    if pair.position is not Position.UNDER or not value or pair.score >= PLAIN_SCORE:
        return False
    rest = [phrase for phrase in section if phrase.index > value[-1].index and not phrase.href]
    if rest and is_figure(value[0].text):  # as "2 eggs" is, in a list of like lines
        return rest[0].style == value[0].style and rest[0].is_under(value[-1]) and rest[0].first not in labels
    return bool(rest)


def drop_replaced(field: Field) -> None:
    """A struck-out figure goes if another figure stays, and struck-out words if any text does."""
    kept = [phrase.text for phrase in field.phrases if not phrase.style.struck]
    if 0 < len(kept) < len(field.phrases):
        has_figure = any(map(DIGIT.search, kept))
        struck = [phrase for phrase in field.phrases if phrase.style.struck]
        field.replaced = [phrase for phrase in struck if has_figure or not DIGIT.search(phrase.text)]
        field.phrases = [phrase for phrase in field.phrases if phrase not in field.replaced]


def _continuations(page: Page, pair: Pair, start: Phrase) -> Iterator[Phrase]:
    tree = page.tree
    around = tree.common_ancestor(pair.label.holders[0], start.holders[0])
    own_box = set(pair.cell.phrases if pair.cell else _own_box(page, pair, start, around))
    last = start
    while (phrase := page.after(last)) and tree.holds(tree.box[around], phrase.holders[0]):
        is_next = last.style.struck and (is_beside(page, last, phrase) or phrase.is_under(last))
        is_replacement = is_next and is_figure(phrase.text)
        if not (phrase in own_box or is_replacement or (not pair.cell and _goes_on(page, last, phrase))):
            return
        yield (last := phrase)


def _own_box(page: Page, pair: Pair, start: Phrase, around: int) -> list[Phrase]:
    """The phrases of the largest element that holds the value and not the label."""
    tree = page.tree
    box, labels = (tree.child_holding(around, each.holders[0]) for each in (start, pair.label))
    if box == around or start.kind == Kind.REST:
        return []
    phrases = page.phrases_in(box)
    if pair.position is Position.BESIDE and labels != around:
        # Beside a column of labels, the box is a column of values, and ours ends where the next label starts.
        later = [each for each in page.phrases_in(labels) if each.index > pair.label.index]
        if later and later[0].style == pair.label.style:
            return [each for each in phrases if each.ink[1] < later[0].ink[1] - SLACK]
    return phrases


def _goes_on(page: Page, last: Phrase, phrase: Phrase) -> bool:
    """Whether a phrase is one more link of a row of them, or one more line of words."""
    tree, gap = page.tree, max(page.gaps[last.last + 1 : phrase.first + 1])
    tags = [tree.elements.tag[each.slot_box] for each in (last, phrase)]
    if phrase.href and page.texts[phrase.last + 1 : phrase.last + 2] in [[mark] for mark in ONWARDS]:
        return False  # as in "See more »"
    if gap <= Gap.SPACE:
        return bool(last.href and phrase.href)
    if gap == Gap.BLANK_LINE or phrase.style != last.style or not phrase.is_under(last):
        return False
    if tags == ["dd", "dd"]:
        return True
    is_like = gap == Gap.LINE or tags[0] == tags[1]
    return is_like and not is_figure(last.text) and phrase.ink[1] - last.ink[3] < 1.2 * last.line_height
