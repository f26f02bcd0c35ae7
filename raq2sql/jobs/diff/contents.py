"""Whether a query's rows are still the same kind of thing, though none of its anchors is lost."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from raq2sql.jobs.diff.anchors import Anchors
from raq2sql.jobs.diff.changes import Values
from raq2sql.jobs.diff.emptiness import is_emptied, is_same_page
from raq2sql.jobs.diff.evidence import Evidence
from raq2sql.jobs.explain.hints import quoted
from raq2sql.language.plan import Constant, Plan, Variable, free_variables
from raq2sql.language.sources import Source
from raq2sql.model.folding import text_key
from raq2sql.model.geometry import Rect, union
from raq2sql.model.shapes import Shape
from raq2sql.output.values import as_text

_MOST = 0.8  # the share that counts as nearly all
_FEWEST_VALUES = 3  # that show a column's kind
_ALIKE = 0.75
_LONGEST_MESSAGE = 200
_FAR = 10**9
_ERROR = re.compile(
    r"\b(error|fehler|erreur|errore|erro|went wrong|again later|(service|temporarily) unavailable"
    r"|access denied|forbidden|page not found|^404|timed out|(for|under|scheduled) maintenance"
    r"|too many requests|bad gateway|captcha|you are (a )?human|session (has )?expired|(sign|log) in to"
    r"|(n.t|not|failed to|unable to|problem) (be )?(load|connect|retriev|fetch)\w*)\b",
    re.IGNORECASE,
)


class Extracted(NamedTuple):
    """A layout with its rows."""

    layout: int
    rows: list[Values]


def columns_of(plan: Plan, rows: list[Values]) -> dict[str, list[str]]:
    """The values of each field that comes from the page, as text. A list gives its items."""
    return {
        name: [
            text
            for row in rows
            for item in (row[index] if isinstance(row[index], tuple) else [row[index]])
            if item is not None and (text := as_text(item))
        ]
        for index, (name, value) in enumerate(plan.fields.items())
        if not isinstance(value, Constant)
    }


def are_plainly_alike(plan: Plan, old: list[Values], new: list[Values]) -> bool:
    """Whether the rows alone leave no room for a fault."""
    before, after = columns_of(plan, old), columns_of(plan, new)
    return all(
        was and now and (was == now or len(was) == len(now) == 1 or _are_alike(was, now))
        for was, now in zip(before.values(), after.values(), strict=True)
    )


class Comparison:
    """A version against the last good one that had values, which `anchors` read."""

    def __init__(self, evidence: Evidence, anchors: Anchors, old: Extracted, new: Extracted) -> None:
        self._evidence = evidence
        self._anchors = anchors
        self._old, self._new = old, new
        self._was, self._now = (columns_of(evidence.plan, each.rows) for each in (old, new))

    def faults(self, optional: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each field that has broken, with the reason."""
        for name, was in self._was.items():
            if was and name not in optional:
                reason = self._why_unlike(name) if self._now[name] else self._why_none(name)
                if reason:
                    yield name, reason

    def _why_unlike(self, name: str) -> str | None:
        was, now = self._was[name], self._now[name]
        if len(was) < 2:
            return None
        is_fewer = 2 * len(now) < len(was)
        if (
            is_fewer
            and len(was) >= _FEWEST_VALUES
            and (missed := self._missed(name))
            # Rows may move to another list, as from "Open" to "Closed", but then those left are alike.
            and (self._is_redesigned(name) or 2 * len(now) < len(self._new.rows) or not _are_alike(was, now))
        ):
            return f"{name} misses values that are still on the page, such as {quoted(missed)}"
        if len({*was} & {*now}) > (1 - _MOST) * min(len({*was}), len({*now})):
            return None
        if len(now) == 1 and _ERROR.search(now[0]):
            return f"{name} is the message {quoted(now[0])}"
        # A list of bug reports tells of errors too.
        if self._has_shrunk and self._error and not any(map(_ERROR.search, now)):
            return self._error
        if len(was) < _FEWEST_VALUES:
            return None
        old, new = Shape(was), Shape(now)
        turned = f"{name} had values like {quoted(was[0])}, and has {quoted(now[0])}"
        is_unlike = not _are_alike(was, now)
        # Every price may turn into "Sold out", and a list may give way to "Nothing today".
        has_kind = len({*now}) >= _FEWEST_VALUES or (len(now) >= _FEWEST_VALUES and old.kind == "code")
        if (has_kind and old.is_other_kind(new)) or (is_unlike and self._is_redesigned(name)):
            return turned
        # Old prices may stay beside new ones, and old rows under another heading, but those are alike.
        keeps_rows = any(len({*each}) > 1 and each == self._now[at] for at, each in self._was.items())
        if has_kind and (is_unlike or (keeps_rows and old.kind == "words")) and self._missed(name):
            return f"{turned}, while the old ones are still on the page"
        if has_kind and _are_among({*now}, self._before):
            unmoved = {key for key, box in self._after.items() if self._before.get(key) == box}
            if is_unlike or _are_among({*now}, unmoved) or self._error:
                return f"{turned}, which stood elsewhere on the page"
        return None

    def _why_none(self, name: str) -> str | None:
        query, was = self._anchors.query, self._was[name]
        old, new = self._boxes(name, self._old), self._boxes(name, self._new)
        if len(self._new.rows) > 1:
            texts = {text for text, _ in new}
            is_status = len(texts) == 1 and not re.search(r"\d", min(texts) or "0")
            was_filled = len(was) >= max(2, _MOST * len(self._old.rows))
            return f"{name} is null in every row" if was_filled and not is_status else None
        is_list = len(was) > 1 or (bool(query.keys) and not self._new.rows)
        if is_list and self._error:
            return self._error
        if new or not old:
            return None
        # One value may be in doubt under its label, or stand on the page for another reason too.
        is_telling = len(old) > 1 or not (self._variable(name).lookup or self._is_repeated(old[0][0] or ""))
        if is_telling and (missed := self._missed(name)):
            return f"{name} finds nothing, though {quoted(missed)} is still on the page"
        is_blank, anchors = not any(self._now.values()), self._anchors
        # A label or a record that was found has been judged already to be empty, and not lost.
        matched = self._evidence.matched[self._old.layout].intersection(anchors.all)
        is_alone = is_blank and not any(each in anchors.labels or each.source.has_labels for each in matched)
        is_lost = (is_alone or (is_list and is_blank)) and self._is_redesigned(name)
        if is_alone and len(was) >= _FEWEST_VALUES:
            before, after = (self._evidence.phrases(each.layout) for each in (self._old, self._new))
            is_lost = not is_emptied(before, self._area(name), after, (), is_list=True)
        if is_alone and self._error:
            return self._error
        return f"{name} finds nothing, and the page is not as it was" if is_lost else None

    def _variable(self, name: str) -> Variable:
        return free_variables(self._anchors.query.fields[name])[0]

    def _boxes(self, name: str, version: Extracted) -> list[tuple[str, Rect]]:
        """A field's boxes before `where` and functions, which may rightly leave nothing of them."""
        anchors = self._evidence.readers.get(version.layout, self._anchors)
        variables = free_variables(anchors.query.fields[name])
        return self._evidence.boxes(anchors, variables[0], version.layout) if variables else []

    def _area(self, name: str) -> Rect:
        """A list's rows reach across the page, beyond the one column that a field takes."""
        records = [each for each in self._anchors.query.keys if each.source is Source.RECORD]
        boxes = [at for each in records for at in self._evidence.boxes(self._anchors, each, self._old.layout)]
        _, top, _, bottom = union([box for _, box in boxes or self._boxes(name, self._old)] or [(0, 0, 0, 0)])
        return -_FAR, top, _FAR, bottom

    def _is_redesigned(self, name: str) -> bool:
        before, after = (self._evidence.phrases(each.layout) for each in (self._old, self._new))
        return not is_same_page(before, self._area(name), after)

    def _missed(self, name: str) -> str | None:
        """One of the field's old texts, if half of them are on the page and no longer found."""
        old, new = ([text for text, _ in self._boxes(name, at) if text] for at in (self._old, self._new))
        found = {*new}
        missed = [text for text in old if text not in found and text_key(text) in self._after]
        return missed[0] if missed and 2 * len(missed) >= len(old) else None

    def _is_repeated(self, text: str) -> bool:
        return [each.key for each in self._evidence.phrases(self._old.layout)].count(text_key(text)) > 1

    @property
    def _has_shrunk(self) -> bool:
        return 2 * len(self._after) < len(self._before)

    @cached_property
    def _error(self) -> str | None:
        message = error_message(self._evidence, self._old.layout, self._new.layout)
        return message and f"the page says {quoted(message)}"

    @cached_property
    def _before(self) -> dict[int, Rect]:
        return {each.key: each.box for each in self._evidence.phrases(self._old.layout)}

    @cached_property
    def _after(self) -> dict[int, Rect]:
        return {each.key: each.box for each in self._evidence.phrases(self._new.layout)}


def error_message(evidence: Evidence, old: int, new: int) -> str | None:
    """A text that is new to the page and tells of a failure."""
    known = {each.key for each in evidence.phrases(old)}
    fresh = (each.text for each in evidence.phrases(new) if each.key not in known)
    return next((text for text in fresh if len(text) <= _LONGEST_MESSAGE and _ERROR.search(text)), None)


def _are_alike(was: list[str], now: list[str]) -> bool:
    return Shape(was).likeness(Shape(now)) >= _ALIKE


def _are_among(texts: Collection[str], keys: Collection[int]) -> bool:
    return bool(texts) and sum(text_key(each) in keys for each in texts) >= _MOST * len(texts)
