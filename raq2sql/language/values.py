"""Check the values in a query: constants, parameters, boxes, their properties, and function calls."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any

from lark import Token

from raq2sql.language import plan
from raq2sql.language.functions import FUNCTIONS, OF_THE_PAGE, Parameter, Type, extracted_group
from raq2sql.language.parser import PICK_HINT, Node, span, unknown
from raq2sql.language.plan import Constant, Each, Lookup, Property, Step, Value, Variable, type_of
from raq2sql.language.printer import looked_up, wording
from raq2sql.language.sources import OWNER_KINDS, Source
from raq2sql.model.errors import QueryError

MOST_NESTED_CALLS = 6
_MOST_COLUMNS = 1_000_000
_BOOLEANS = {"true": True, "false": False}


def unquote(token: str) -> str:
    return token[1:-1].replace(token[0] * 2, token[0])


def noun(kind: Type) -> str:
    if kind.startswith("list"):
        return f"a {kind}" if kind.endswith("text") else f"a {kind}s"
    return {"text": "text", "boolean": "true or false"}.get(kind, f"a {kind}")


def dated(value: Value, wanted: Type | None, node: Node) -> Value:
    """Where a date is wanted, a string stands for one."""
    if wanted != "date" or not isinstance(value, Constant) or not isinstance(value.value, str):
        return value
    with suppress(ValueError):
        if date.fromisoformat(value.value).isoformat() == value.value and value.value >= "1000":
            return plan.Call("date", [value])
    raise QueryError(f"{value.value[:40]!r} is not a date", span(node), 'write one as "2026-03-04"')


class Values:
    def __init__(self, parameters: Mapping[str, object]) -> None:
        self.parameters = parameters
        self.scope: dict[str, Step] = {}
        self.filtered: Variable | None = None  # inside a source's brackets, whose properties need no prefix
        self._steps: list[Step] = []

    @contextmanager
    def block(self) -> Iterator[list[Step]]:
        """Gathers the steps of a query or an `exists`, whose names end with it."""
        outer = self.scope, self._steps
        self.scope, self._steps = dict(self.scope), []
        yield self._steps
        self.scope, self._steps = outer

    def bind(self, step: Step) -> None:
        self.scope[step.variable.name] = step
        self._steps.append(step)

    def box(self, node: Node) -> Variable:
        """One box, by its name or by a lookup."""
        return self._single(self._binding(node), node)

    def lookup(self, node: Any) -> Lookup:
        name, key, *more = node.children
        self._require_no_filter(node)
        if node.data == "index":
            owner = self._single(self._named(name), name)
            if owner.source not in OWNER_KINDS:
                hint = f'bind {name} to a Record or a Section, or write field("…") for the page\'s own value'
                raise QueryError(
                    f'"{name}" is a {owner.source.word}, which holds no fields', span(name), hint
                )
        elif name != "field":
            is_source = any(name == source.word for source in Source)
            hint = (
                PICK_HINT
                if is_source
                else 'write a pick, field("…") or record["…"]; call functions in "return"'
            )
            raise QueryError(f"a box is needed here, and {name}(…) is none", span(node), hint)
        elif more:
            raise QueryError("field takes one label", span(node), 'join others with "or": field("A" or "B")')
        else:
            owner = None
        options = [self.value(each) for each in (key.children if key.data == "either" else [key])]
        match options:
            case [Constant(float(position))] if owner and owner.source is Source.RECORD:
                if position != int(position) or not 0 <= position <= _MOST_COLUMNS:
                    raise QueryError("a column's number is a whole number, and the first is 1", span(key))
                return Lookup(owner=owner, position=int(position))
        labels = [
            each.value for each in options if isinstance(each, Constant) and isinstance(each.value, str)
        ]
        if len(labels) < len(options):
            hint = "a record also takes one column's number, as in r[2]"
            raise QueryError("a label must be a string or a $parameter", span(key), hint)
        return Lookup(tuple(labels), owner)

    def _binding(self, node: Any) -> Step:
        if node.data == "name":
            return self._named(node.children[0])
        if node.data not in ("call", "index"):
            raise QueryError("a box is needed here", span(node), "name a variable")
        variable = looked_up(self.lookup(node))
        if variable.name not in self.scope:
            variable.span = span(node)
            self.bind(Step(variable, "lookup", span=span(node)))
        return self.scope[variable.name]

    def _named(self, name: Token) -> Step:
        self._require_no_filter(name)
        if name not in self.scope:
            names = [each for each, step in self.scope.items() if not step.variable.is_inline]
            if any(name in source.properties for source in Source):
                box = names[-1] if names else "box"
                raise QueryError(f"whose {name}?", span(name), f"name the box, as in {box}.{name}")
            raise unknown("variable", name, names)
        return self.scope[name]

    def _single(self, step: Step, node: Node | Token) -> Variable:
        if step.pick == "all":
            hint = 'take one box with "first", or each in turn with "for"'
            raise QueryError(
                f'"{step.variable.name}" is a list, but one box is needed here', span(node), hint
            )
        return step.variable

    def _require_no_filter(self, node: Node | Token) -> None:
        if self.filtered:
            raise QueryError(
                "a filter sees only the box that it filters",
                span(node),
                'name its properties bare, as in Text(font_size > 20); relate boxes in "where"',
            )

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
            case "call" if parts[0] != "field":
                return self._call(node, calls + 1)
            case "name" | "call" | "index" | "member":
                step = self._binding(parts[0] if node.data == "member" else node)
                box = step.variable
                item = self._member(box, parts[1]) if node.data == "member" else Property(box, "text")
                return Each(box, item) if step.pick == "all" else item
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

    def _member(self, box: Variable, name: Token) -> Value:
        if name.startswith("@"):
            return plan.Attribute(box, name[1:].lower())
        if name not in box.source.properties:
            if owners := [source.word for source in Source if name in source.properties]:
                raise QueryError(f"a {box.source.word} has no {name}", span(name), f"a {owners[0]} has one")
            error = unknown("property", name, box.source.properties)
            is_owner = box.source in OWNER_KINDS and not self.filtered
            label = f'a field is {box.name}["{name}"]' if is_owner else "a string takes quotes"
            error.hint = f"{error.hint} (an attribute takes an @, as in @{name}; {label})"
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

    def _call(self, node: Any, calls: int) -> Value:
        name, *given = node.children
        if name not in FUNCTIONS:
            raise unknown("function", name, [*FUNCTIONS, "field", "exists", "RA"])
        usage, parameters, _, repeats = FUNCTIONS[name]
        if repeats:
            parameters += parameters[-1:] * (len(given) - len(parameters))
        if len(given) != len(parameters):
            raise QueryError(f"wrong number of arguments to {name}", span(node), f"write {usage}")
        if calls > MOST_NESTED_CALLS:
            raise QueryError(f"functions nest deeper than the limit of {MOST_NESTED_CALLS}", span(node))
        if name in OF_THE_PAGE:
            self._require_no_filter(node)
        arguments: list[Value] = []
        mapped: Variable | None = None
        for parameter, each in zip(parameters, given, strict=True):
            like = type_of(arguments[0]) if arguments and parameter == "any" else None
            argument = self.argument(each, parameter, like, calls)
            if isinstance(argument, Each) and not parameter.startswith("list"):
                mapped, argument = argument.box, argument.item
            arguments.append(argument)
        call = plan.Call(str(name), arguments)
        if not mapped:
            return call
        has_lists = any(isinstance(each, Each) for each in plan.walk(call))
        if plan.free_variables(call) != [mapped] or has_lists or plan.metadata_sought(call):
            reason = (
                f'{name} maps over the list "{mapped.name}", so the rest must be of that list or constant'
            )
            raise QueryError(reason, span(node))
        return Each(mapped, call)

    def argument(self, node: Node, parameter: Parameter, like: Type | None = None, calls: int = 0) -> Value:
        """`like` is the type that the arguments before it have set for "any"."""
        value = dated(self.value(node, like, calls), like, node)
        item = value.item if isinstance(value, Each) else value
        if parameter in ("string", "pattern"):
            if not isinstance(value, Constant) or not isinstance(value.value, str):
                what = "a regular expression" if parameter == "pattern" else "this"
                raise QueryError(f"{what} must be a string or a $parameter", span(node))
            if parameter == "pattern":
                _require_pattern(value.value, node)
        elif parameter == "box":
            self._require_no_filter(node)
            if not isinstance(item, Property) or item.name != "text":
                raise QueryError("a box is needed here", span(node), "name a variable")
        elif parameter.startswith("list") and not isinstance(value, Each):
            hint = "bind one with: let xs := all Text(*) inside box"
            raise QueryError(f"expected a list, but {wording(value)} is one value", span(node), hint)
        wanted = "text" if parameter.endswith("text") else like
        if wanted and type_of(item) != wanted:
            raise QueryError(f"expected {noun(wanted)}, but this is {noun(type_of(value))}", span(node))
        return value


def _require_pattern(pattern: str, node: Node) -> None:
    import re2

    try:
        extracted_group(pattern)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        hint = "the syntax is RE2's, with no look-around or back-references; escape ( [ * + ? $ with \\"
        raise QueryError(f"bad regular expression: {cause}", span(node), hint) from None
    if "\\C" in pattern.replace("\\\\", ""):
        raise QueryError("\\C would cut a character in two", span(node), "use . instead")
