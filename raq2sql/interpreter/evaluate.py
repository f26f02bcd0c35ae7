"""Values and conditions, for one row at a time."""

import operator
import re
from collections.abc import Callable
from typing import Any

from raq2sql.interpreter.boxes import Box
from raq2sql.interpreter.geometry import is_placed, relation
from raq2sql.interpreter.numbers import number
from raq2sql.interpreter.regexes import regex
from raq2sql.language import plan
from raq2sql.language.plan import Condition, Step, Value, Variable
from raq2sql.model.folding import fold
from raq2sql.model.snapshot import LEAD, REST

Row = dict[Variable, Box | None]

_OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def evaluate(value: Value, row: Row) -> Any:
    match value:
        case plan.Constant(constant):
            return constant
        case plan.Number(text):
            shown = evaluate(text, row)
            source = next((row[variable] for variable in plan.free_variables(text)), None)
            if (
                shown
                and source
                and not source.is_text
                and source.parts_figures
                and re.search(r"\d \d", shown)
            ):
                return None
            return number(shown, source.lang if source else None)
        case plan.Extract(text, pattern, group):
            subject = evaluate(text, row)
            found = None if subject is None else regex(pattern).search(subject)
            return (found.group(group) or None) if found else None
    box = row[value.box]
    if box is None:
        return None
    if isinstance(value, plan.Attribute) and value.name not in ("id", "class"):
        return box.attrs.get(value.name)
    if value.name in ("width", "height"):
        return box.x2 - box.x1 if value.name == "width" else box.y2 - box.y1
    return getattr(box, value.name)


def is_part(box: Box | None) -> bool:
    return box is not None and box.is_text and box.kind in (LEAD, REST)


class Judge:
    """Decides conditions. It is told how to run an `exists`, and which readings are a variable's own."""

    def __init__(
        self, exists: Callable[[list[Step], Row], bool], owns: Callable[[Variable, Box], bool]
    ) -> None:
        self.exists = exists
        self.owns = owns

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
                box = row[variable]
                text = other if isinstance(other, str) else evaluate(plan.Property(other, "text"), row)
                return box is not None and text is not None and (fold(box.text) == fold(text)) == equal
            case plan.HasWord(variable, name, word, equal):
                box, wanted = row[variable], evaluate(word, row)
                words = getattr(box, "tags" if name == "tag" else name) if box else None
                return words is not None and wanted is not None and (wanted in words.split(" ")) == equal
            case plan.Compare(comparator, left, right):
                one, two = evaluate(left, row), evaluate(right, row)
                return one is not None and two is not None and _OPERATORS[comparator](one, two)
            case plan.Search(text, pattern):
                subject = evaluate(text, row)
                return subject is not None and regex(pattern).search(subject) is not None
            case plan.IsNull(value):
                return (row[value] if isinstance(value, Variable) else evaluate(value, row)) is None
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
