"""Values and conditions, for one row at a time."""

import operator
from collections.abc import Callable
from typing import Any, assert_never

from raq2sql.interpreter.boxes import Box, Page
from raq2sql.interpreter.functions import FUNCTIONS, Origin
from raq2sql.interpreter.geometry import is_placed, relation
from raq2sql.interpreter.regexes import regex
from raq2sql.language import plan
from raq2sql.language.functions import OF_THE_PAGE
from raq2sql.language.notation.locales import MACHINE
from raq2sql.language.plan import Condition, Step, Value, Variable
from raq2sql.language.sources import COLUMNS, Source
from raq2sql.model.folding import fold, stem
from raq2sql.model.snapshot import LEAD, REST

# A variable that `all` bound has a copy of its first box, with all of them as `members`.
Row = dict[Variable, Box | None]

_OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def is_part(box: Box | None) -> bool:
    return box is not None and box.source is Source.TEXT and box.kind in (LEAD, REST)


class Judge:
    """Evaluates on one page. It is told how to run an `exists`, and which readings are a variable's own."""

    def __init__(
        self, page: Page, exists: Callable[[list[Step], Row], bool], owns: Callable[[Variable, Box], bool]
    ) -> None:
        self.page = page
        self.exists = exists
        self.owns = owns

    def evaluate(self, value: Value, row: Row) -> Any:
        match value:
            case plan.Constant(constant):
                return constant
            case plan.Call(name, arguments):
                given = [self.evaluate(each, row) for each in arguments]
                return FUNCTIONS[name](self._origin(value, row), *given)
            case plan.Each(variable, item):
                first = row[variable]
                return [self.evaluate(item, {variable: box}) for box in (first.members if first else ())]
            case plan.Property(variable) | plan.Attribute(variable):
                box = row[variable]
                return box and _read(box, value)
        assert_never(value)

    def _origin(self, value: Value, row: Row) -> Origin:
        if isinstance(value, plan.Call):
            if value.name in OF_THE_PAGE:
                return Origin(None, MACHINE, self.page)
            options = value.arguments if value.name == "coalesce" else value.arguments[:1]
            found = (each for each in options[:-1] if self.evaluate(each, row) is not None)
            return self._origin(next(found, options[-1]), row)
        box = None if isinstance(value, plan.Constant) else row[value.box]
        return Origin(box, box.lang if box else None, self.page)

    def holds(self, condition: Condition, row: Row) -> bool:
        match condition:
            case plan.RA(first, second, x, y, tolerance):
                a, b = row[first], row[second]
                return bool(
                    a
                    and b
                    and relation(a.x1, a.x2, b.x1, b.x2, tolerance) in x
                    and relation(a.y1, a.y2, b.y1, b.y2, tolerance) in y
                )
            case plan.Placed(variable, direction, anchor_variable, within):
                box, anchor = row[variable], row[anchor_variable]
                return bool(box and anchor and is_placed(box, direction, anchor, within))
            case plan.SameText(variable, other, equal):
                shown = self.evaluate(plan.Property(variable, "text"), row)
                text = other if isinstance(other, str) else self.evaluate(plan.Property(other, "text"), row)
                return shown is not None and text is not None and (fold(shown) == fold(text)) == equal
            case plan.SameName(one_name, other_name, equal):
                same = self._same_name(one_name, other_name, row)
                return same is not None and same == equal
            case plan.HasLabel(variable, label, exact):
                box = row[variable]
                return box is not None and (fold(label) in box.labels if exact else stem(label) in box.stems)
            case plan.HasWord(variable, name, word, equal):
                box, wanted = row[variable], self.evaluate(word, row)
                words = getattr(box, "tags" if name == "tag" else name) if box else None
                return words is not None and wanted is not None and (wanted in words.split(" ")) == equal
            case plan.Compare(comparator, left, right):
                one, two = self.evaluate(left, row), self.evaluate(right, row)
                return one is not None and two is not None and _OPERATORS[comparator](one, two)
            case plan.Search(text, pattern):
                subject = self.evaluate(text, row)
                return subject is not None and regex(pattern).search(subject) is not None
            case plan.IsNull(value):
                return (row[value] if isinstance(value, Variable) else self.evaluate(value, row)) is None
            case plan.Reads():
                return self._reads(condition, row)
            case plan.Not(inner):
                return not self.holds(inner, row)
            case plan.And(conditions):
                return all(self.holds(each, row) for each in conditions)
            case plan.Or(conditions):
                return any(self.holds(each, row) for each in conditions)
            case plan.Exists(steps):
                return self.exists(steps, row)
        assert_never(condition)

    def _same_name(self, name: plan.Property, other: plan.Property | str, row: Row) -> bool | None:
        box, shown = row[name.box], self.evaluate(name, row)
        wanted = other if isinstance(other, str) else self.evaluate(other, row)
        if box is None or shown is None or wanted is None:
            return None
        if name.name in ("text", "row"):
            return fold(shown) == fold(wanted)
        if isinstance(other, str):
            return fold(other) in box.labels
        other_box = row[other.box]
        return other_box is not None and box.labels == other_box.labels

    def _reads(self, reads: plan.Reads, row: Row) -> bool:
        box = row[reads.box]
        assert box is not None
        dividers = [row[variable] for variable in reads.earlier_lets]
        dividers += [
            other for variable in reads.others if (other := row[variable]) and self.owns(variable, other)
        ]
        if any(other and is_part(other) and other.whole_id == box.whole_id for other in dividers):
            return is_part(box)
        return self.owns(reads.box, box)


def _read(box: Box, value: plan.Property | plan.Attribute) -> Any:
    if isinstance(value, plan.Attribute) and value.name not in ("id", "class"):
        return box.attrs.get(value.name)
    if value.name in ("width", "height"):
        return box.x2 - box.x1 if value.name == "width" else box.y2 - box.y1
    return getattr(box, COLUMNS.get(value.name, value.name))
