"""The named features of a possible pair, which weights.py turns into a score."""

from collections.abc import Container
from functools import cached_property

from raq2sql.model.snapshot import Kind
from raq2sql.reading.fields import weights
from raq2sql.reading.fields.candidates import Pair
from raq2sql.reading.fields.cells import Grid
from raq2sql.reading.marks import DIGIT, is_figure
from raq2sql.reading.page import PARAGRAPH, SENTENCE, Page, Phrase
from raq2sql.reading.structure import Position, Section
from raq2sql.reading.tree import HEADINGS


def is_marked_as_label(page: Page, phrase: Phrase) -> bool:
    return any(map(page.tree.names_a_value, phrase.holders))


def _is_grey(color: str) -> bool:
    return all("55" <= color[start : start + 2] <= "bb" for start in (1, 3, 5))


class Evidence:
    def __init__(self, page: Page, grid: Grid, sections: list[Section], of_cards: Container[int]) -> None:
        """`of_cards` has the indexes of the phrases that are values of a card."""
        self._long_sections = {
            each.heading.index for each in sections if each.phrases[weights.SHORT_SECTION :]
        }
        self._of_cards = of_cards
        self.page = page
        self.tree = page.tree
        self.grid = grid

    def of(self, pair: Pair) -> dict[str, bool]:
        features = self._of_label(pair.label)
        features["beside"] = pair.position is Position.BESIDE
        features["over"] = pair.position is Position.OVER
        features["tells_of_a_card"] &= not features["over"]
        features["cells_of_a_row"] = pair.cell is not None and self.grid.holds_values(pair.cell)
        if pair.value:
            features |= self._of_value(pair, pair.value) | self._of_place(pair, pair.value)
        return features

    def _of_label(self, label: Phrase) -> dict[str, bool]:
        text, colon, marked = label.text, label.ends_in_colon, is_marked_as_label(self.page, label)
        words = text.count(" ") + 1
        return {
            "ends_in_colon": colon,
            "marked_as_label": marked,
            "leads_its_line": label.kind == Kind.LEAD and not colon,
            "wordy": words > weights.WORDY_LABEL,
            "is_sentence": words > weights.LONGEST_LABEL or (words > 2 and text.endswith((".", "!"))),
            "has_digits": DIGIT.search(text) is not None,
            "starts_small": text[0].islower(),
            "is_link": self.page.is_link(label) and not (colon or marked),
            "is_button": self.page.has_tag(label, {"button", "input", "select", "option"}),
            "is_title": label.index == self._title,
            "tells_of_a_card": label.index in self._of_cards and not (colon or marked),
        }

    def _of_value(self, pair: Pair, value: Phrase) -> dict[str, bool]:
        label, ours, theirs = pair.label, pair.label.style, value.style
        is_list = pair.position is Position.UNDER and self._starts_a_list(value, label)
        figure = is_figure(value.text) and not is_list
        bolder = ours.bold and not theirs.bold
        quieter = not bolder and (
            theirs.is_larger(ours)
            or (theirs.bold and not ours.bold)
            or (_is_grey(ours.color) and not _is_grey(theirs.color) and value.href is None)
        )
        is_under = pair.position is Position.UNDER
        is_smaller = ours.is_larger(theirs)
        goes_on = value.kind == Kind.REST and value.text[0].islower() and value.text.count(" ") > 1
        is_pair = value.is_divided and value.parts[0].kind == Kind.LEAD
        return {
            "term_and_description": self.page.has_tag(label, {"dt"}) and self.page.has_tag(value, {"dd"}),
            "bolder": bolder,
            "quieter": quieter,
            "styled_apart": ours != theirs and not (bolder or quieter or value.href),
            "figure": figure and not is_figure(label.text),
            "value_ends_in_colon": value.ends_in_colon and len(value.text) < SENTENCE,
            "value_marked_as_label": is_marked_as_label(self.page, value)
            and not (figure or pair.cell or self.page.has_tag(value, {"input", "select", "textarea"})),
            "value_is_heading": not figure
            and self.page.has_tag(value, HEADINGS)
            and not (is_under and quieter and not value.href and not label.ends_in_colon),
            "value_is_pair": is_pair
            and (value.parts[0].ends_in_colon or value.parts[0].style == ours != value.parts[1].style)
            and (pair.position is not Position.BESIDE or (value.parts[0].style.bold and not pair.cell)),
            "value_is_button": self.page.has_tag(value, {"button"}),
            "value_goes_on": goes_on and not label.ends_in_colon,
            "value_is_prose": len(value.text) > PARAGRAPH,
            "value_is_hint": is_under and is_smaller and not (figure or bolder),
            "value_is_list": is_list,
            "heads_a_section": is_under and not figure and label.index in self._long_sections,
        }

    def _of_place(self, pair: Pair, value: Phrase) -> dict[str, bool]:
        page, tree, label = self.page, self.tree, pair.label
        if value.index == label.index:
            is_alone, cell = len(page.phrases[label.index].parts) == 2, self.grid.cell_of(label)
            fills = is_alone and cell is not None and len(cell.phrases) == 1 and self.grid.holds_values(cell)
            return {"alone_in_a_box": is_alone, "fills_a_value_cell": fills}
        around = tree.common_ancestor(label.holders[0], value.holders[0])
        labels, values = (self._box_of(each, around) for each in (label, value))
        # The label should be the first text of its own box, and the value of its own.
        is_stray = labels[0].index != label.index and pair.cell is None
        features = {
            "alone_in_a_box": page.count_in(around) == len(labels) + len(values) and not is_stray,
            "apart_in_source": pair.cell is None
            and value.index not in (labels[-1].index + 1, label.index + 1, label.index - 1),
            "label_in_another_box": is_stray,
            "value_in_another_tile": pair.position is not Position.BESIDE
            and self._are_tiles(around, label, values),
            "both_have_hints": pair.position is Position.BESIDE and all(map(_has_hint, (labels, values))),
            "both_under_values": pair.position is Position.BESIDE
            and label.style == value.style
            and all(map(self._is_caption, (label, value))),
            "label_starts_a_column": pair.cell is None and len(labels) > 1 + weights.MOST_HINTS,
        }
        if pair.position is not Position.BESIDE:
            gap = _gap(label, value)
            other = page.after(label) if value.index < label.index else page.before(label)
            features["among_like_lines"] = label.style == value.style and not features["alone_in_a_box"]
            features["far"] = gap > weights.FAR * max(label.line_height, value.line_height)
            features["nearer_the_other_way"] = (
                other is not None
                and other.style == value.style != label.style
                and 0 <= _gap(label, other) < gap - label.line_height / 3
            )
        return features

    def _box_of(self, phrase: Phrase, around: int) -> list[Phrase]:
        """The phrases of the child of `around` that holds it."""
        child = self.tree.child_holding(around, phrase.holders[0])
        return (child != around and self.page.phrases_in(child)) or [phrase]

    def _is_caption(self, phrase: Phrase) -> bool:
        over = self.page.over.get(phrase.index)
        return over is not None and over.style.is_larger(phrase.style) and is_figure(over.text)

    def _are_tiles(self, around: int, label: Phrase, values: list[Phrase]) -> bool:
        """Whether the value's box is framed as the label's is, and has a label of its own."""
        elements = self.tree.elements
        one, other = (self.tree.child_holding(around, each.holders[0]) for each in (label, values[0]))
        frames = {(elements.border[each], elements.background[each]) for each in (one, other)}
        is_alike = len(frames) == 1 and any(frames.pop())
        return is_alike and values[0].style != label.style == values[-1].style

    def _starts_a_list(self, value: Phrase, label: Phrase) -> bool:
        tree = self.tree
        item = next((each for each in value.holders if tree.elements.tag[each] == "li"), None)
        if item is None or tree.holds(tree.parent[item], label.holders[0]):
            return False
        return self.page.count_in(tree.parent[item]) > 1

    @cached_property
    def _title(self) -> int:
        """The index of the words that are larger than all others, or -1."""
        phrases = sorted(self.page.phrases, key=lambda each: -each.style.font_size)[:2]
        is_sole = len(phrases) == 2 and phrases[0].style.font_size > phrases[1].style.font_size
        return phrases[0].index if is_sole and not phrases[0].ends_in_colon else -1


def _has_hint(box: list[Phrase]) -> bool:
    return len(box) == 2 and box[0].style.is_larger(box[1].style)


def _gap(one: Phrase, other: Phrase) -> int:
    return max(one.ink[1] - other.ink[3], other.ink[1] - one.ink[3])
