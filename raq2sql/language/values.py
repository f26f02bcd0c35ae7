"""Check the values in a query: constants, parameters, properties, functions and their comparisons."""

import math
import re
from collections.abc import Mapping
from typing import Any

from lark import Token

from raq2sql.language import plan
from raq2sql.language.parser import Node, span, unknown
from raq2sql.language.plan import PROPERTIES, Condition, Constant, Property, Type, Value, Variable, type_of
from raq2sql.model.errors import QueryError

MOST_NESTED_CALLS = 6
_FUNCTIONS = {"number": "number(x)", "extract": 'extract(x, "regex")'}
_BOOLEANS = {"true": True, "false": False}
_NOUNS = {"text": "text", "number": "a number", "boolean": "true or false"}


def unquote(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0])


class Values:
    def __init__(self, parameters: Mapping[str, object]) -> None:
        self.parameters = parameters
        self.scope: dict[str, Variable] = {}
        self.filtered: Variable | None = None  # inside a source's brackets, whose properties need no prefix

    def variable(self, name: Token) -> Variable:
        if self.filtered:
            raise QueryError(
                "a filter sees only the box that it filters",
                span(name),
                'name its properties bare, as in Text(font_size > 20); relate boxes in "where"',
            )
        if name not in self.scope:
            if name in PROPERTIES:
                box = next(reversed(self.scope), "box")
                raise QueryError(f"whose {name}?", span(name), f"name the box, as in {box}.{name}")
            raise unknown("variable", name, self.scope)
        return self.scope[name]

    def value(self, node: Node, wanted: Type | None = None, calls: int = 0) -> Value:
        """`wanted` says how to read a parameter, which the command line gives as text."""
        parts: list[Any] = node.children
        match node.data:
            case "string":
                return Constant(unquote(parts[0]))
            case "number":
                return self._number(parts[0], node)
            case "parameter":
                return self._parameter(node, wanted)
            case "name" if parts[0] in _BOOLEANS:
                return Constant(_BOOLEANS[parts[0]])
            case "name" if parts[0] == "null":
                raise QueryError("a comparison with null is always false", span(node), 'write "is null"')
            case "name" if self.filtered:
                return self._member(self.filtered, parts[0])
            case "name" if parts[0].startswith("@"):
                raise QueryError("whose attribute?", span(node), f"name the box, as in box.{parts[0]}")
            case "name":
                return Property(self.variable(parts[0]), "text")
            case "member":
                return self._member(self.variable(parts[0]), parts[1])
            case "call":
                return self._call(node, calls + 1)
        raise QueryError("a condition stands where a value should", span(node))

    def amount(self, node: Node) -> float:
        """A number of pixels."""
        value = self.value(node, "number")
        if (
            not isinstance(value, Constant)
            or type_of(value) != "number"
            or not 0 <= float(value.value) <= 1e8
        ):
            raise QueryError("expected a number of pixels, from 0 to 100,000,000", span(node))
        return float(value.value)

    def comparison(self, node: Node) -> Condition:
        left_node, operator, right_node = node.children
        assert not isinstance(left_node, Token) and not isinstance(right_node, Token)
        if operator == "~":
            return plan.Search(self._text(left_node, 0), self._pattern(right_node)[0])
        if left_node.data == "parameter":
            right = self.value(right_node)
            left = self.value(left_node, type_of(right))
        else:
            left = self.value(left_node)
            right = self.value(right_node, type_of(left))
        types = type_of(left), type_of(right)
        if types[0] != types[1]:
            hint = None
            if "boolean" not in types:
                hint = "read the text with number(...), or put the number in quotes to compare text"
            raise QueryError(f"can't compare {_NOUNS[types[0]]} with {_NOUNS[types[1]]}", span(node), hint)
        if operator not in ("=", "!="):
            if types[0] == "boolean":
                raise QueryError("true and false have no order", span(node), "compare them with = or !=")
            return plan.Compare(str(operator), left, right)
        equal = operator == "="
        special = self._equality(left, right, equal, node) or self._equality(right, left, equal, node)
        return special or plan.Compare(str(operator), left, right)

    def _equality(self, one: Value, other: Value, equal: bool, node: Node) -> Condition | None:
        match one, other:
            case Property(box, "text"), Constant(str(text)):
                return plan.SameText(box, text, equal)
            case Property(box, "text"), Property(other_box, "text"):
                return plan.SameText(box, other_box, equal)
            case Property(_, "text"), _:
                raise QueryError(
                    "= folds text, so it needs a string or another box's text",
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
            case Property(box, "class"), Constant() | plan.Attribute() | plan.Extract():
                return plan.HasWord(box, "class", other, equal)
        return None

    def _member(self, box: Variable, name: Token) -> Value:
        if name.startswith("@"):
            return plan.Attribute(box, name[1:].lower())
        if name not in PROPERTIES:
            error = unknown("property", name, PROPERTIES)
            error.hint = f"{error.hint} (an attribute takes an @, as in @{name}; a string takes quotes)"
            raise error
        return Property(box, str(name))

    def _number(self, written: Any, node: Node) -> Constant:
        try:
            number = float(written)
        except (ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number):
            raise QueryError(f"{str(written)[:40]!r} is not a number that can be used here", span(node))
        return Constant(number)

    def _parameter(self, node: Node, wanted: Type | None) -> Constant:
        name = str(node.children[0])[1:]
        if name not in self.parameters:
            raise QueryError(f"${name} has no value", span(node), f"pass --param {name}=VALUE")
        value = self.parameters[name]
        if not isinstance(value, str | int | float):
            raise QueryError(f"${name} must be text, a number or a boolean", span(node))
        if isinstance(value, bool):
            return Constant(value)
        if wanted == "number" or not isinstance(value, str):
            return self._number(value, node)
        if "\0" in value or value.encode(errors="replace").decode() != value:
            raise QueryError(f"${name} is not plain text", span(node))
        return Constant(_BOOLEANS.get(value.lower(), value) if wanted == "boolean" else value)

    def _call(self, node: Node, calls: int) -> Value:
        parts: list[Any] = node.children
        name, *arguments = parts
        if name not in _FUNCTIONS:
            raise unknown("function", name, [*_FUNCTIONS, "exists", "RA"])
        if len(arguments) != _FUNCTIONS[name].count(",") + 1:
            raise QueryError(f"wrong number of arguments to {name}", span(node), f"write {_FUNCTIONS[name]}")
        if calls > MOST_NESTED_CALLS:
            raise QueryError(f"functions nest deeper than the limit of {MOST_NESTED_CALLS}", span(node))
        text = self._text(arguments[0], calls)
        return plan.Number(text) if name == "number" else plan.Extract(text, *self._pattern(arguments[1]))

    def _text(self, node: Node, calls: int) -> Value:
        value = self.value(node, "text", calls)
        if type_of(value) != "text":
            raise QueryError(f"expected text, but this is {_NOUNS[type_of(value)]}", span(node))
        return value

    def _pattern(self, node: Node) -> tuple[str, int]:
        """A regular expression, and the group that `extract` takes from it."""
        import re2

        value = self.value(node, "text")
        if not isinstance(value, Constant) or not isinstance(value.value, str):
            raise QueryError("a regular expression must be a string or a $parameter", span(node))
        options = re2.Options()
        options.log_errors = False
        try:
            groups = re2.compile(value.value, options).groups
        except re2.error as error:
            cause = error.args[0].decode(errors="replace")
            hint = "the syntax is RE2's, with no look-around or back-references; escape ( [ * + ? $ with \\"
            raise QueryError(f"bad regular expression: {cause}", span(node), hint) from None
        if "\\C" in value.value.replace("\\\\", ""):
            raise QueryError("\\C would cut a character in two", span(node), "use . instead")
        return value.value, min(groups, 1)
