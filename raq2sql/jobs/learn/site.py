"""What the pages of one site show together: which text is a label, and which is data."""

import re
from collections.abc import Iterable
from functools import cache
from math import log

from raq2sql.interpreter.boxes import Box
from raq2sql.jobs.learn.finding import loose
from raq2sql.jobs.learn.rules import Filters, Value
from raq2sql.jobs.learn.view import View
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import LEAD, PHRASE, REST
from raq2sql.reading.limits import Label
from raq2sql.reading.marks import could_be_label

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def style(box: Box) -> tuple[bool, float, str]:
    return box.bold, box.font_size, box.color


def is_heading(box: Box) -> bool:
    return any(tag in HEADINGS for tag in box.tags.split())


class Site:
    def __init__(self, views: list[View], values: Iterable[Value]) -> None:
        self.views = views
        self.values = {loose(value) for value in values if isinstance(value, str)}
        self._words = {fold(value) for value in values if isinstance(value, str) and len(value) > 3}
        self.share = cache(self._share)
        self.label_cost = cache(self._label_cost)
        self.looseness = cache(self._looseness)

    def is_fixed(self, box: Box) -> bool:
        """Whether its text is the site's and not the page's, as far as can be told."""
        return bool(box.is_text and (self.share(box) > 0.7 if len(self.views) > 1 else box.label))

    def quotes_a_value(self, text: str) -> bool:
        words = f" {fold(text)} "
        return loose(text) in self.values or any(f" {value} " in words for value in self._words)

    def label_of(self, view: View, box: Box) -> Box | None:
        """The label that stands before it on its line, if one does."""
        if box.is_text and box.kind == REST:
            lead = view.page.readings[box.phrase_id - 1]
            return lead if lead.kind == LEAD else None
        line = view.lines[box.line] if box.is_text and box.kind == PHRASE else [box]
        before = line[index - 1] if (index := line.index(box)) else None
        is_label = before and before.label and (before.label == Label.ALWAYS or before.look != box.look)
        return before if before and is_label and not self.is_divided(view, before) else None

    def has_its_value(self, view: View, label: Box) -> bool:
        """Whether a value follows it on its line, so that what is under it is not its own."""
        line = view.lines[label.line]
        after = line[line.index(label) + 1 :][:1] if label.kind == PHRASE else []
        return label.kind == LEAD or any(
            each.look != label.look and not self.is_fixed(each) for each in after
        )

    def twins(self, filters: Filters) -> int:
        """How many more than one box a label finds, at worst."""
        return max(max(len(view.passing(True, filters)) for view in self.views) - 1, 0)

    def is_divided(self, view: View, box: Box) -> bool:
        following = view.page.readings[box.phrase_id + 1 : box.phrase_id + 2]
        return bool(box.kind == PHRASE and following and following[0].kind in (LEAD, REST))

    def _share(self, box: Box) -> float:
        text = fold(box.text)
        return sum(text in view.index(True, "text") for view in self.views) / len(self.views)

    def _label_cost(self, view: View, box: Box) -> float | None:
        """How doubtful its text is as an anchor; None if it can't be one."""
        text = box.text
        if (
            box.kind == REST
            or not could_be_label(text)
            or not text.isprintable()
            or self.quotes_a_value(text)
        ):
            return None
        alone = len(self.views) == 1
        if text.isascii() and len(text) < 2:
            return None
        if box.label == Label.ALWAYS:
            cost = 0.0
        elif self.is_divided(view, box):
            cost = 2.0
        elif box.label or is_heading(box):
            cost = 0.5 if alone else 0.3
        else:
            cost = 1.0 if alone else 0.6
        if box.label != Label.ALWAYS:
            cost += 0.7 * bool(box.href) + (1.5 if alone else 0.6) * bool(re.search(r"\d", text))
            cost += 1.5 * bool(alone and re.search(r"(^|[ #])\d", text))
            cost += 0.4 * (len(text.split()) > 4) + 2.0 * bool(self.label_of(view, box))
            # The largest text names the page's own subject.
            cost += 2.0 * ("h1" in box.tags.split() and (alone or self.share(box) < 1))
        return cost + (1 - self.share(box)) * (1.5 if box.label == Label.ALWAYS else 4)

    def _looseness(self, view: View, is_text: bool, filters: Filters) -> float:
        """From 0, where filters leave one box of the page, to 1, where they leave them all."""
        if not filters:
            return 1.0
        passing = view.passing(is_text, filters)
        count = sum(0.3 if self.is_fixed(box) else 1 for box in passing if not is_text or box.kind == PHRASE)
        return min(log(max(count, 1)) / log(max(len(view.phrases) / 2, 20)), 1.0)
