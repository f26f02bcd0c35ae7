"""Pair the rows that went with the rows that came."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from raq2sql.jobs.diff.outcomes import Change
from raq2sql.model.errors import InputError

Values = tuple[Any, ...]


@dataclass(frozen=True)
class Threshold:
    """The largest move of a number that is no change."""

    size: Decimal
    is_percent: bool

    @classmethod
    def of(cls, given: float | str) -> "Threshold":
        text = str(given).strip()
        try:
            size = float(text.removesuffix("%"))
        except ValueError:
            size = math.nan
        if not 0 <= size < math.inf:
            raise InputError(f"{text!r} is not a threshold", "write an amount such as 0.5, or a share: 2%")
        return cls(Decimal(repr(size)), text.endswith("%"))

    def hides(self, old: Any, new: Any) -> bool:
        if old == new or not (self.size and _is_number(old) and _is_number(new)):
            return bool(old == new)
        # As written, because in binary 1.1 - 1.0 is more than 0.1.
        before, after = Decimal(repr(old)), Decimal(repr(new))
        return abs(after - before) <= (self.size * abs(before) / 100 if self.is_percent else self.size)


class Tracker:
    """Follows one page's rows from version to version.

    A number is measured from its last reported value, so that small steps add up and show in the end.
    """

    def __init__(self, fields: Sequence[str], key: Sequence[str], threshold: Threshold) -> None:
        self._fields = fields
        self._key = [fields.index(name) for name in key]
        self._threshold = threshold
        self._reported_as: dict[Values, list[Values]] = {}

    def changes(self, old_rows: list[Values], new_rows: list[Values]) -> list[Change]:
        if old_rows == new_rows:
            return []
        gone = [self._last_reported(row) for row in _surplus(old_rows, new_rows)]
        come = _surplus(new_rows, old_rows)
        if self._key or len(old_rows) == len(new_rows) == 1:
            partners = self._by_key(gone, come)
        else:
            partners = self._within_threshold(gone, come) if self._threshold.size else {}
        changes = []
        for index, row in enumerate(come):
            if index not in partners:
                changes.append(Change(None, self._named(row)))
                continue
            old = gone[partners[index]]
            new = tuple(a if self._threshold.hides(a, b) else b for a, b in zip(old, row, strict=True))
            if new != row:
                self._reported_as.setdefault(row, []).append(new)
            if new != old:
                # A field that stays within the threshold shows its present value on both sides.
                before = tuple(c if a == b else a for a, b, c in zip(old, new, row, strict=True))
                changes.append(Change(self._named(before), self._named(row)))
        paired = set(partners.values())
        return changes + [Change(self._named(row), None) for i, row in enumerate(gone) if i not in paired]

    def _last_reported(self, row: Values) -> Values:
        if not (earlier := self._reported_as.get(row)):
            return row
        if len(earlier) == 1:
            del self._reported_as[row]
        return earlier.pop()

    def _by_key(self, gone: list[Values], come: list[Values]) -> dict[int, int]:
        def key(row: Values) -> Values:
            return tuple(row[column] for column in self._key)

        places = {key(row): index for index, row in enumerate(gone)}
        return {index: places.pop(key(row)) for index, row in enumerate(come) if key(row) in places}

    def _within_threshold(self, gone: list[Values], come: list[Values]) -> dict[int, int]:
        """Rows that differ only in numbers pair off from the smallest up."""

        def shape(row: Values) -> Values:
            return tuple(float if _is_number(value) else value for value in row)

        def in_order(rows: list[Values]) -> list[int]:
            return sorted(range(len(rows)), key=lambda index: [*filter(_is_number, rows[index])])

        waiting, partners = defaultdict[Values, list[int]](list), {}
        for index in in_order(gone):
            waiting[shape(gone[index])].append(index)
        passed = Counter[Values]()  # how many of each shape are too small for any row still to come
        for index in in_order(come):
            row, alike = come[index], waiting[kind := shape(come[index])]
            first = next((column for column, value in enumerate(row) if _is_number(value)), 0)
            for place in range(passed[kind], len(alike)):
                old = gone[alike[place]]
                if all(map(self._threshold.hides, old, row)):
                    partners[index] = alike.pop(place)
                    break
                if not self._threshold.hides(old[first], row[first]):
                    if old[first] > row[first]:
                        break
                    passed[kind] += place == passed[kind]
        return partners

    def _named(self, row: Values) -> dict[str, Any]:
        values = (list(value) if isinstance(value, tuple) else value for value in row)
        return dict(zip(self._fields, values, strict=True))


def _surplus(rows: list[Values], others: list[Values]) -> list[Values]:
    return list((Counter(rows) - Counter(others)).elements())


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
