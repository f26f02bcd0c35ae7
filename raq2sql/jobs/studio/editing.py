"""Changes to a query's fields. They are made in its text, so that its comments and parameters stay."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from raq2sql.language.parser import parse, span
from raq2sql.language.plan import Plan, Step, Variable, free_variables, with_anchors
from raq2sql.language.printer import looked_up, query_text, return_wording, wording
from raq2sql.language.sources import Source
from raq2sql.language.values import unquote
from raq2sql.model.errors import InputError

_MOST_WORDS = 5


def field_name(label: str, taken: Collection[str]) -> str:
    """A name such as net_price."""
    words = re.findall(r"[^\W_]+", label.lower())[:_MOST_WORDS]
    return _unused("_".join(words) or "value", {each.lower() for each in taken})


def _unused(name: str, taken: Collection[str]) -> str:
    return next(each for n in count(1) if (each := name + f"_{n}" * (n > 1)) not in taken)


def renamed(query: str, field: str, name: str, check: Callable[[str], Plan]) -> str:
    """A variable that has the field's name is renamed with it, if it can be."""
    for branch in reversed(_branches(query)):
        items = _items(query, branch)
        if name != field and name in items:
            raise InputError(f'there is already a field "{name}"')
        query = _returning(query, branch, {name if each == field else each: items[each] for each in items})
    check(query)
    # In a filter, such a word is the box's own property.
    if not name.isidentifier() or any(
        each in source.properties for source in Source for each in (field, name)
    ):
        return query
    nodes: list[Any] = [*parse(query).iter_subtrees()]
    uses = [each.children[0] for each in nodes if each.data in ("name", "choice", "naming", "binding")]
    edited = query
    for token in sorted((each for each in uses if each == field), key=lambda each: -span(each).start):
        edited = edited[: span(token).start] + name + edited[span(token).end :]
    with suppress(InputError):
        return query if name in uses else check(edited).text
    return query


def without_field(plan: Plan, field: str) -> str:
    """Without its last field, a query is empty."""
    query = plan.text
    if [*plan.fields] == [field]:
        return ""
    for branch, node in reversed([*zip(plan.branches, _branches(query), strict=True)]):
        items = {name: value for name, value in _items(query, node).items() if name != field}
        query = _without_lets(_returning(query, node, items), branch, node, field)
    return query


def with_field(plan: Plan, field: str, other: Plan) -> str | None:
    """Add the field of another plan, or put it in place of ours. The other's variables are renamed.

    If both are lists, the other's rule is applied to our records. It is None if that can't be done.
    """
    value, steps = other.fields[field], other.steps
    names = {step.variable.name for step in plan.steps if step.variable not in _only_for(plan, field)}
    shared: Variable | None = None
    if plan.keys and other.keys:
        shared = other.keys[-1]
        lets = [step for step in steps if step.variable is not shared]
        needed = with_anchors(lets, free_variables(value))
        steps = [replace(step, tests=[]) for step in lets if step.variable in needed]
        if shared.source is not plan.keys[-1].source or not all(step.pick for step in steps):
            return None
    for variable in (step.variable for step in other.steps):
        if variable is shared:
            variable.name = plan.keys[-1].name
        elif variable.is_inline and variable.lookup:
            variable.name = looked_up(variable.lookup).name
        else:
            names.add(name := _unused(variable.name, names))
            variable.name = name
    [node] = _branches(plan.text)
    items = _items(plan.text, node) | {field: wording(value)}
    query = _returning(plan.text, node, items, _clauses(steps, other))
    return _without_lets(query, plan, node, field)


def with_condition(query: str, condition: str) -> str:
    [node] = _branches(query)
    start = span(node.children[-1]).start
    return f"{query[:start]}where {condition}\n{query[start:]}"


def values_as_written(query: str) -> dict[str, str]:
    return _items(query, _branches(query)[0])


def _branches(query: str) -> list[Any]:
    return [*parse(query).children]


def _items(query: str, branch: Any) -> dict[str, str]:
    """Each field of the branch, with its value as it is written."""
    items, returns = {}, branch.children[-1]
    for item in returns.children:
        token, value = item.children if returns.data == "named_returns" else (item.children[-1], item)
        name = unquote(token) if token.type == "STRING" else token.removeprefix("@")
        items[str(name)] = query[span(value).start : span(value).end]
    return items


def _returning(query: str, branch: Any, items: dict[str, str], clauses: str = "") -> str:
    place = span(branch.children[-1])
    return query[: place.start] + clauses + return_wording(items) + query[place.end :]


def _clauses(steps: Iterable[Step], plan: Plan) -> str:
    text = query_text(steps, plan.fields)
    return text[: span(_branches(text)[0].children[-1]).start]


def _only_for(plan: Plan, field: str) -> set[Variable]:
    """The `let`s that this field needs, and nothing else does."""
    if field not in plan.fields:
        return set()
    own = with_anchors(plan.steps, free_variables(plan.fields[field]))
    rest = [step for step in plan.steps if not step.pick or step.variable not in own]
    others = [value for name, value in plan.fields.items() if name != field]
    mentioned = {
        *free_variables([others, [step.tests for step in plan.steps]]),
        *(step.variable for step in rest),
    }
    for step in plan.steps:
        mentioned.update(each for each in free_variables(step.variable.filters) if each is not step.variable)
    return own - with_anchors(plan.steps, mentioned)


def _without_lets(query: str, plan: Plan, branch: Any, field: str) -> str:
    """Drop what only the field needed. The text before the branch's `return` must be as it was parsed."""
    unused = {each.name for each in _only_for(plan, field)}
    for clause in reversed(branch.children[:-1]):
        if clause.data == "let_clause" and all(each.children[0] in unused for each in clause.children):
            query = query[: span(clause).start] + query[span(clause).end :].lstrip()
    return query
