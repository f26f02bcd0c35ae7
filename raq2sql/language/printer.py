"""A plan as query text, as a person would write it. Checking that text gives the plan back."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import assert_never

from raq2sql.language import plan
from raq2sql.language.plan import RELATIONS, Condition, Lookup, Placed, Plan, Step, Test, Value, Variable
from raq2sql.language.sources import Source

_WIDTH = 100


def wording(node: Plan | Step | Test | Condition | Value) -> str:
    """A step is given without its tests."""
    if isinstance(node, Plan):
        return "otherwise\n".join(query_text(branch.steps, branch.fields) for branch in node.branches)
    if isinstance(node, Step):
        return _step(node)
    if isinstance(node, Value):
        return _value(node, False)
    return _condition(node.condition if isinstance(node, Test) else node, False)


def query_text(steps: Iterable[Step], fields: Mapping[str, Value]) -> str:
    """A lookup that is written in place needs no step here."""
    return "".join(f"{line}\n" for line in (*_clauses(steps), _returns(fields)))


def source_wording(variable: Variable) -> str:
    if variable.lookup:
        return _lookup(variable.lookup)
    filters = ", ".join(_condition(each, True) for each in variable.filters)
    return f"{variable.source.word}({filters or '*'})"


def looked_up(lookup: Lookup) -> Variable:
    """The box of a lookup that is written where it is used, and so goes by its wording."""
    return Variable(_lookup(lookup), Source.FIELD, lookup=lookup)


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _clauses(steps: Iterable[Step]) -> Iterator[str]:
    tests: list[Condition] = []
    for step in steps:
        if not step.variable.is_inline:
            yield from _where(tests)
            yield _step(step)
            tests = []
        tests += [test.condition for test in step.tests if not test.implied]
    yield from _where(tests)


def _where(tests: list[Condition]) -> Iterator[str]:
    if tests:
        yield f"where {_condition(plan.And(tests) if tests[1:] else tests[0], False)}"


def _step(step: Step) -> str:
    name, source = step.variable.name, source_wording(step.variable)
    if not step.pick:
        return f"for {name} in {source}"
    if step.variable.lookup:
        return source if step.variable.is_inline else f"let {name} := {source}"
    place = " or ".join(" and ".join(map(_place, side)) for side in step.sides)
    return f"let {name} := {step.pick} {source} {place}".rstrip()


def _place(placed: Placed) -> str:
    limit = "" if placed.within is None else f" within {_constant(placed.within)}"
    return f"{placed.direction} {placed.anchor.name}{limit}"


def _lookup(lookup: Lookup) -> str:
    key = " or ".join(map(quoted, lookup.labels)) or lookup.position
    return f"{lookup.owner.name}[{key}]" if lookup.owner else f"field({key})"


def _returns(fields: Mapping[str, Value]) -> str:
    values = {name: _value(value, False) for name, value in fields.items()}
    if all(_names_itself(name, value) for name, value in fields.items()):
        return f"return {', '.join(values.values())}"
    return return_wording(values)


def return_wording(values: Mapping[str, str]) -> str:
    """A `return` that names each field, from the wording of their values."""
    items = [
        f"{name if re.fullmatch(r'[A-Za-z][A-Za-z0-9_]*', name) else quoted(name)}: {value}"
        for name, value in values.items()
    ]
    line = f"return {{{', '.join(items)}}}"
    return line if len(line) <= _WIDTH else "return {\n" + "".join(f"  {item},\n" for item in items) + "}"


def _names_itself(name: str, value: Value) -> bool:
    item = value.item if isinstance(value, plan.Each) else value
    if not isinstance(item, plan.Property | plan.Attribute):
        return False
    if item == plan.Property(item.box, "text"):
        return name == item.box.name and not item.box.is_inline
    return name == item.name


def _constant(given: str | float | bool) -> str:
    if isinstance(given, bool):
        return str(given).lower()
    return quoted(given) if isinstance(given, str) else f"{Decimal(repr(given)):f}".removesuffix(".0")


def _value(node: Value, in_filter: bool) -> str:
    match node:
        case plan.Constant(given):
            return _constant(given)
        case plan.Property(box, "text") if not in_filter:
            return box.name
        case plan.Property(box, name):
            return name if in_filter else f"{box.name}.{name}"
        case plan.Attribute(box, name):
            return f"@{name}" if in_filter else f"{box.name}.@{name}"
        case plan.Call(name, arguments):
            return f"{name}({', '.join(_value(each, in_filter) for each in arguments)})"
        case plan.Each(_, item):
            return _value(item, in_filter)
    assert_never(node)


def _condition(node: Condition, in_filter: bool) -> str:
    def value(given: Value | Variable | str) -> str:
        if isinstance(given, str):
            return quoted(given)
        return _value(plan.Property(given, "text") if isinstance(given, Variable) else given, in_filter)

    def compared(left: Value | Variable, operator: str, right: Value | Variable | str) -> str:
        space = "" if in_filter and operator == "=" else " "
        return f"{value(left)}{space}{operator}{space}{value(right)}"

    def operand(inner: Condition) -> str:
        is_looser = isinstance(inner, plan.Or) or (
            isinstance(inner, plan.And) and not isinstance(node, plan.Or)
        )
        return f"({_condition(inner, in_filter)})" if is_looser else _condition(inner, in_filter)

    match node:
        case plan.Compare("=", left, plan.Constant(True)) if plan.type_of(left) == "boolean":
            return value(left)
        case plan.Compare(operator, left, right):
            return compared(left, operator, right)
        case plan.SameText(box, str(text), True) if in_filter and not box.source.has_labels:
            return quoted(text)
        case plan.SameText(one, other, equal) | plan.SameName(one, other, equal):
            return compared(one, "=" if equal else "!=", other)
        case plan.HasLabel(_, label):
            return quoted(label)
        case plan.HasWord(box, name, word, equal):
            return compared(plan.Property(box, name), "=" if equal else "!=", word)
        case plan.Search(searched, pattern):
            return compared(searched, "~", pattern)
        case plan.IsNull(subject):
            return f"{value(subject)} is null"
        case plan.Not(plan.IsNull(subject)):
            return f"{value(subject)} is not null"
        case plan.RA():
            return _relations(node)
        case plan.Placed(box):
            return f"{box.name} {_place(node)}"
        case plan.Reads(box):  # no query states it, but `compare` lists it
            return f"{box.name} reads each line once"
        case plan.Not(inner):
            return f"not {operand(inner)}"
        case plan.And(conditions):
            return " and ".join(map(operand, conditions))
        case plan.Or(conditions):
            return " or ".join(map(operand, conditions))
        case plan.Exists(steps):
            return f"exists({' '.join(_clauses(steps))})"
    assert_never(node)


def _relations(node: plan.RA) -> str:
    axes = {"x": node.x, "y": node.y}
    limited = [axis for axis, names in axes.items() if len(names) < len(RELATIONS)] or ["x"]
    listed = ", ".join(f"{axis}:{' or '.join(sorted(axes[axis], key=RELATIONS.index))}" for axis in limited)
    tolerance = f", tolerance={node.tolerance}" if node.tolerance else ""
    return f"RA({node.a.name}, {node.b.name}, [{listed}]{tolerance})"
