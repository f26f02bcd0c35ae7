"""Where a change or a cause stands on the old and the new version, as marks for the report."""

from collections import defaultdict
from typing import Any

from raq2sql.jobs.diff.outcomes import Cause, Change, Outcome, Version
from raq2sql.jobs.diff.passes import Terms
from raq2sql.jobs.show.locating import located_rows
from raq2sql.language.plan import Plan, free_variables
from raq2sql.model.geometry import Rect, union
from raq2sql.output.results import Row
from raq2sql.output.values import hashable
from raq2sql.store import Database

Marks = list[dict[str, Any]]


def cause_marks(cause: Cause) -> list[Marks]:
    sides = (cause.old_box, "removed", cause.anchor), (cause.new_box, "changed", "now")
    return [[{"place": box, "colour": colour, "label": label}] if box else [] for box, colour, label in sides]


class Marker:
    def __init__(self, terms: Terms, database: Database, outcome: Outcome) -> None:
        assert outcome.old
        self._old = _Side(terms, terms.old_plan, database, outcome.old)
        self._new = _Side(terms, terms.new_plan, database, outcome.new)

    def marks(self, change: Change) -> tuple[list[Marks], Row]:
        """Give each version's marks, and the row as the old page shows it, whatever the threshold."""
        old, new = self._old.take(change.old), self._new.take(change.new)
        marks = [
            side.marks(index, change) if index is not None else side.gap(other, other_index)
            for side, index, other, other_index in (
                (self._old, old, self._new, new),
                (self._new, new, self._old, old),
            )
        ]
        return marks, {} if old is None else self._old.rows[old]


class _Side:
    """The rows of one version, with their boxes."""

    def __init__(self, terms: Terms, plan: Plan, database: Database, version: Version) -> None:
        self.terms = terms
        self.located = located_rows(plan, database, [version.snapshot])
        self.rows = [dict(zip(plan.fields, each.values, strict=True)) for each in self.located]
        self.taken: set[int] = set()
        self.alike = defaultdict[tuple[Any, ...], list[int]](list)
        for index, row in enumerate(self.rows):
            for trait in self.traits(row):
                self.alike[trait].append(index)

    def traits(self, row: Row) -> list[tuple[Any, ...]]:
        """A row is known by its key, or else by all its values. Its first text is the next best."""
        key = hashable(tuple(map(row.get, self.terms.key or self.terms.fields)))
        texts = [(name, value) for name, value in row.items() if isinstance(value, str)]
        return [(key,), *texts[: not self.terms.key]]

    def take(self, row: Row | None) -> int | None:
        """Of rows that are alike, the last is taken for the one that came or went."""
        if row is None:
            return None
        found = [index for index in self.alike.get(self.traits(row)[0], ()) if index not in self.taken]
        if not found:  # Under a threshold, a number may be that of an earlier version.
            found = [
                index
                for index, own in enumerate(self.rows)
                if index not in self.taken
                and all(self.terms.threshold.hides(row[name], own[name]) for name in own)
            ]
        self.taken.update(found[-1:])
        return found[-1] if found else None

    def marks(self, index: int, change: Change) -> Marks:
        """A field that did not change is marked only while its cell is pointed at."""
        row, marks, differing = self.located[index], [], change.fields
        is_blank = all(value is None for value in row.values)
        for name in self.rows[index]:
            for variable in row.behind(name):
                is_value = variable in free_variables(row.branch.fields[name])
                is_news = name in differing and (is_value or is_blank or change.kind == "changed")
                mark = {
                    "colour": change.kind if is_news else "same",
                    "label": name if is_value else f"no {name}",
                    "column": self.terms.fields.index(name),
                }
                marks += [mark | {"place": box.place} for box in row.places[variable]]
        return marks

    def gap(self, other: "_Side", index: int | None) -> Marks:
        """Mark where a row of the other version would stand: at its like, or its nearest neighbour's."""
        if index is None:
            return []
        for at in sorted(range(len(other.rows)), key=lambda each: abs(each - index)):
            for trait in other.traits(other.rows[at]):
                ours, theirs = self.alike.get(trait, ()), other.alike[trait]
                if len(ours) == len(theirs) and (rect := self._rect(ours[theirs.index(at)])):
                    x1, y1, x2, y2 = rect
                    top, bottom = (
                        (y1, y2) if at == index else (y2 + 3, y2 + 3) if at < index else (y1 - 3, y1 - 3)
                    )
                    return [{"place": [x1, top, x2, bottom], "colour": "gap", "label": "its place"}]
        return []

    def _rect(self, index: int) -> Rect | None:
        row = self.located[index]
        boxes = [box for name in self.rows[index] for each in row.behind(name) for box in row.places[each]]
        own = [box for key in row.branch.keys[-1:] for box in row.places.get(key, ())]
        return union([box[:4] for box in own or boxes]) if own or boxes else None
