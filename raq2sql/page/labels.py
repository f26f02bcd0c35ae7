"""Mark the readings that are labels, so that `next` never takes one for a value."""

import re
from collections import Counter
from enum import IntEnum

from raq2sql.page.leads import COLONS, could_be_label
from raq2sql.page.readings import Kind, Reading
from raq2sql.page.tree import Tree

_LABEL_TAGS = frozenset({"th", "dt", "label"})
_LABEL_CLASS = re.compile(r"(?:^|[\s_-])(?:label|lbl|key|term)(?:$|[\s_-])|[a-z]Label\b")
_DIGIT = re.compile(r"\d")


class Label(IntEnum):
    NO = 0
    IF_ALIKE = 1  # a label to an anchor that has the same look
    ALWAYS = 2


def mark_labels(tree: Tree, phrases: list[Reading]) -> None:
    """Set each reading's `label` and `look`. The phrases are in document order."""
    elements, box_id = tree.elements, tree.runs.box_id
    looks: dict[tuple[object, ...], int] = {}

    def is_bold(reading: Reading) -> bool:
        return elements.bold[box_id[reading.first]]

    def mark(reading: Reading, following: Reading | None) -> None:
        element, outer = box_id[reading.first], reading.holders[-1]
        colon = reading.text.endswith(COLONS)
        tagged = any(
            elements.tag[holder] in _LABEL_TAGS
            or _LABEL_CLASS.search(elements.attrs[holder].get("class", ""))
            for holder in reading.holders
        )
        # A column's heading and a row's are both <th>, but one is the other's value.
        heads_column = elements.tag[outer] == "th" and all(
            elements.tag[cell] == "th" for cell in tree.neighbours(outer)
        )
        style = elements.bold[element], elements.font_size[element], elements.color[element]
        look = elements.tag[element], style, colon, tagged, heads_column and bool(tree.neighbours(outer))
        reading.look = looks.setdefault(look, len(looks))
        if reading.kind == Kind.REST or not could_be_label(reading.text):
            return
        stands_out = is_bold(reading) and following is not None and not is_bold(following)
        if colon:
            reading.label = Label.ALWAYS
        elif tagged or reading.kind == Kind.LEAD or (stands_out and not _DIGIT.search(reading.text)):
            reading.label = Label.IF_ALIKE

    led = [phrase for phrase in phrases if phrase.parts and phrase.parts[0].kind == Kind.LEAD]
    led_by_parent = Counter(tree.parent[phrase.holders[-1]] for phrase in led)
    for index, phrase in enumerate(phrases):
        mark(phrase, phrases[index + 1] if index + 1 < len(phrases) else None)
        for part in phrase.parts:
            mark(part, None)
        if phrase.parts and (lead := phrase.parts[0]).kind == Kind.LEAD:
            # "Stock: 7" is another field, but "Tides: a history" beside "Title:" is a value.
            beside_label = index > 0 and tree.distance(phrases[index - 1].last, phrase.first) is not None
            if is_bold(lead) or not beside_label or led_by_parent[tree.parent[phrase.holders[-1]]] > 1:
                phrase.label, phrase.look = Label.IF_ALIKE, lead.look
