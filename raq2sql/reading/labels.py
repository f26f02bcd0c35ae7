"""Mark the readings that are labels, so that `next` never takes one for a value."""

import re
from collections import Counter
from enum import IntEnum

from raq2sql.model.snapshot import Kind
from raq2sql.reading.marks import COLONS, DIGIT, could_be_label, is_figure
from raq2sql.reading.page import Phrase
from raq2sql.reading.tree import Tree

_LABEL_TAGS = frozenset({"th", "dt", "label"})
_LABEL_CLASS = re.compile(r"(?:^|[\s_-])(?:label|lbl|key|term)(?:$|\s|[_-](?!val))|[a-z]Label\b")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


class Label(IntEnum):
    NO = 0
    IF_ALIKE = 1  # a label to an anchor that has the same look
    ALWAYS = 2


def mark_labels(tree: Tree, phrases: list[Phrase]) -> None:
    """Set each reading's `label` and `look`. The phrases are in document order."""
    _Marker(tree, phrases).mark()


def _is_grey(color: str) -> bool:
    return all("55" <= color[start : start + 2] <= "bb" for start in (1, 3, 5))


class _Marker:
    def __init__(self, tree: Tree, phrases: list[Phrase]) -> None:
        self.tree = tree
        self.elements = elements = tree.elements
        self.box_id = tree.runs.box_id
        self.phrases = phrases
        self.looks: dict[tuple[object, ...], int] = {}
        classes = {attrs["class"] for attrs in elements.attrs if "class" in attrs}
        named = set(filter(_LABEL_CLASS.search, classes))
        self.tagged = {
            box
            for box, (tag, attrs) in enumerate(zip(elements.tag, elements.attrs, strict=True))
            if tag in _LABEL_TAGS or (named and attrs.get("class") in named)
        }
        for head in (box for box, tag in enumerate(elements.tag) if tag == "thead"):
            self.tagged.update(cell for row in tree.children[head] for cell in tree.children[row])

    def mark(self) -> None:
        phrases = self.phrases
        following = None
        for phrase in reversed(phrases):
            self._by_its_own_marks(phrase)
            if not phrase.label and following and self._stands_out(phrase, following):
                phrase.label = Label.IF_ALIKE
            for part in phrase.parts:
                self._by_its_own_marks(part)
            following = phrase
        self._labels_over_values()
        self._values_that_look_like_labels()
        self._divided_lines()

    def _is_bold(self, reading: Phrase) -> bool:
        return self.elements.bold[self.box_id[reading.first]]

    def _by_its_own_marks(self, reading: Phrase) -> None:
        elements, element, outer = self.elements, self.box_id[reading.first], reading.holders[-1]
        colon = reading.text.endswith(COLONS)
        tagged = not self.tagged.isdisjoint(reading.holders)
        # A column's heading and a row's are both <th>, but one is the other's value.
        heads_column = (
            tagged
            and elements.display[outer] == "table-cell"
            and {cell in self.tagged for cell in self.tree.neighbours(outer)} == {True}
        )
        style = elements.bold[element], elements.font_size[element], elements.color[element]
        reading.look = self.looks.setdefault((style, colon, tagged, heads_column), len(self.looks))
        if (
            (colon or tagged or reading.kind == Kind.LEAD)
            and reading.kind != Kind.REST
            and could_be_label(reading.text)
        ):
            reading.label = Label.ALWAYS if colon else Label.IF_ALIKE

    def _stands_out(self, phrase: Phrase, following: Phrase) -> bool:
        """Whether it is bold before plain text, or one of a row of headings."""
        if not self._is_bold(phrase) or not could_be_label(phrase.text) or DIGIT.search(phrase.text):
            return False
        if self._is_bold(following):
            is_heading = self.elements.tag[phrase.holders[0]] in _HEADINGS
            return following.look == phrase.look and (is_heading or bool(following.label and phrase.beside))
        table = self.tree.table[phrase.holders[0]]
        return table < 0 or self.tree.holds(table, following.holders[0])

    def _labels_over_values(self) -> None:
        """Plain words side by side are labels when each has a value under it, as tiles and headings do."""
        for phrase in self.phrases:
            other = phrase.beside
            if other and other.look == phrase.look and self._heads_a_value(phrase, other):
                phrase.label = phrase.label or Label.IF_ALIKE
                other.label = other.label or Label.IF_ALIKE

    def _heads_a_value(self, one: Phrase, other: Phrase) -> bool:
        values = [each.under for each in (one, other) if each.under]
        if not values or not all(
            could_be_label(each.text) and not is_figure(each.text) for each in (one, other)
        ):
            return False
        if one.under and other.under and is_figure(one.under.text):
            return one.under.look == other.under.look  # a column of labels would have no figure in it
        if not all(is_figure(value.text) or self._outshines(value, one) for value in values):
            return False
        if len(values) == 2:
            return values[0].look == values[1].look
        # One tile is empty: it has an element for a value, but no text there.
        tree, (label, empty) = self.tree, (one, other) if one.under else (other, one)
        tile = tree.common_ancestor(label.holders[0], values[0].holders[0])
        return (
            empty.holders[-1] in tree.neighbours(tile)
            and len(tree.children[empty.holders[-1]]) == len(tree.children[tile]) > 1
        )

    def _outshines(self, value: Phrase, label: Phrase) -> bool:
        """A value is set larger, bolder or less grey than its label. A hint under a name is the reverse."""
        elements, one, other = self.elements, self.box_id[value.first], self.box_id[label.first]
        if elements.font_size[one] != elements.font_size[other]:
            return elements.font_size[one] > elements.font_size[other]
        if elements.bold[one] != elements.bold[other]:
            return elements.bold[one]
        return _is_grey(elements.color[other]) and not _is_grey(elements.color[one])

    def _values_that_look_like_labels(self) -> None:
        """In rows of two that all look alike, the second is the value."""
        for phrase in self.phrases:
            value, next_label = phrase.beside, phrase.under
            if not (value and value.label == Label.IF_ALIKE and value.look == phrase.look and next_label):
                continue
            next_value = next_label.beside
            if (
                next_value
                and next_label.label
                and phrase.look == next_label.look == next_value.look
                and not value.beside
            ):
                value.label = next_value.label = Label.NO

    def _divided_lines(self) -> None:
        """ "Stock: 7" is another field, but "Tides: a history" beside "Title:" is a value."""
        tree = self.tree
        led = [
            (phrase, self.phrases[index - 1] if index else None)
            for index, phrase in enumerate(self.phrases)
            if len(phrase.parts) > 1 and phrase.parts[0].kind == Kind.LEAD
        ]
        led_by_parent = Counter(tree.parent[phrase.holders[-1]] for phrase, _ in led)
        for phrase, previous in led:
            lead = phrase.parts[0]
            is_beside_label = previous and tree.distance(previous.last, phrase.first) is not None
            is_marked = self._is_bold(lead) and lead.label == Label.ALWAYS
            if is_marked or not is_beside_label or led_by_parent[tree.parent[phrase.holders[-1]]] > 1:
                phrase.label, phrase.look = Label.IF_ALIKE, lead.look
