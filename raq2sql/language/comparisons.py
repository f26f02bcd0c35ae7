"""Check a comparison, and choose what `=` means for its two sides."""

import re
from typing import Any

from raq2sql.language import plan
from raq2sql.language.parser import Node, span
from raq2sql.language.plan import Condition, Constant, Property, Value, type_of
from raq2sql.language.values import Values, dated, noun
from raq2sql.model.errors import QueryError


def comparison(values: Values, node: Any) -> Condition:
    left_node, operator, right_node = node.children
    if operator == "~":
        text, pattern = values.argument(left_node, "text"), values.argument(right_node, "pattern")
        _require_one_value(text, left_node)
        assert isinstance(pattern, Constant)
        return plan.Search(text, str(pattern.value))
    if left_node.data == "parameter":
        right = values.value(right_node)
        left = values.value(left_node, type_of(right))
    else:
        left = values.value(left_node)
        right = values.value(right_node, type_of(left))
    _require_one_value(left, left_node)
    _require_one_value(right, right_node)
    left, right = dated(left, type_of(right), left_node), dated(right, type_of(left), right_node)
    types = type_of(left), type_of(right)
    if types[0] != types[1]:
        hint = None
        if "date" in types:
            hint = 'read the text with date(...), or write a date as "2026-03-04"'
        elif "boolean" not in types:
            hint = "read the text with number(...), or put the number in quotes to compare text"
        raise QueryError(f"can't compare {noun(types[0])} with {noun(types[1])}", span(node), hint)
    if operator not in ("=", "!="):
        if types[0] == "boolean":
            raise QueryError("true and false have no order", span(node), "compare them with = or !=")
        return plan.Compare(str(operator), left, right)
    equal = operator == "="
    special = _equality(left, right, equal, node) or _equality(right, left, equal, node)
    return special or plan.Compare(str(operator), left, right)


def _equality(one: Value, other: Value, equal: bool, node: Node) -> Condition | None:
    match one, other:
        case Property(box, "text"), Constant(str(text)):
            return plan.SameText(box, text, equal)
        case Property(box, "text"), Property(other_box, "text"):
            return plan.SameText(box, other_box, equal)
        case Property(_, "label" | "row" | "heading") as name, Constant(str(text)):
            return plan.SameName(name, text, equal)
        case Property(_, "row" | "text") as name, Property(_, "row" | "text") as other_name:
            return plan.SameName(name, other_name, equal)
        case Property(_, "label" | "heading") as name, Property(_, "label" | "heading") as other_name:
            return plan.SameName(name, other_name, equal)
        case Property(_, "text" | "label" | "row" | "heading" as folded), _:
            raise QueryError(
                f"= folds text, so it needs a string or another box's {folded}",
                span(node),
                'to compare exactly, take the text as it stands: extract(box, ".*")',
            )
        case Property(box, "tag"), Constant(str(tag)):
            return plan.HasWord(box, "tag", Constant(tag.lower()), equal)
        case Property(_, "color"), Constant(str(color)):
            if not re.fullmatch("#[0-9a-fA-F]{6}", color):
                raise QueryError("a colour is written #rrggbb", span(node), 'black is "#000000"')
            return plan.Compare("=" if equal else "!=", one, Constant(color.lower()))
        case Property(_, "class"), Constant(str(word)) if len(word.split()) != 1:
            hint = 'give each class a test of its own: class="a", class="b"'
            raise QueryError("class = tests one class", span(node), hint)
        case Property(box, "class"), Constant() | plan.Attribute() | plan.Call():
            return plan.HasWord(box, "class", other, equal)
    return None


def _require_one_value(value: Value, node: Node) -> None:
    if isinstance(value, plan.Each):
        hint = 'filter its source, or reduce it with count(…) or join(…, " ")'
        raise QueryError("a list can't be compared", span(node), hint)
