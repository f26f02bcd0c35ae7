"""Edits to a query's text, which leave its comments and layout as they are."""

from collections.abc import Iterator
from typing import Any

from raq2sql.language.parser import parse, span
from raq2sql.language.printer import quoted
from raq2sql.language.values import unquote
from raq2sql.model.folding import stem


def with_label(query: str, branch: int, old: str, new: str) -> str:
    """Add `or new` wherever a branch seeks the label `old`."""
    for string, whole, parent in reversed([*_labels(parse(query).children[branch], None)]):
        if stem(unquote(string.children[0])) == stem(old):
            inner, outer = span(string), span(whole)
            other = query[outer.start : inner.start] + quoted(new) + query[inner.end : outer.end]
            both = f"{query[outer.start : outer.end]} or {other}"
            both = f"({both})" if parent.data in ("both", "negation") else both
            query = query[: outer.start] + both + query[outer.end :]
    return query


def with_guard(query: str, branch: int, condition: str) -> str:
    """Add a `where` just before a branch's `return`."""
    node: Any = parse(query).children[branch]
    start = span(node.children[-1]).start
    before = query[:start].rpartition("\n")[2]
    gap = " " if before.strip() else f"\n{before}"
    return f"{query[:start]}where {condition}{gap}{query[start:]}"


def with_branch(query: str, branch: str, is_first: bool) -> str:
    tree: Any = parse(query)
    if is_first:  # Comments at the top stay there.
        start = span(tree.children[0]).start
        return f"{query[:start]}{branch}otherwise\n{query[start:]}"
    end = span(tree).end
    query = query[:end].removesuffix(";") + query[end:]
    return f"{query.rstrip()}\notherwise\n{branch}"


def _labels(node: Any, parent: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each string that may be a label, with the term that seeks it and the term around that."""
    if node.data == "string":
        if parent.data in ("source", "index", "either", "both") or parent.children[0] == "field":
            yield node, node, parent
    elif node.data == "comparison":
        left, operator, right = node.children
        if operator == "=" and left.data in ("name", "member") and right.data == "string":
            yield right, node, parent
        else:
            yield from (each for side in (left, right) for each in _labels(side, node))
    else:
        yield from (
            each for child in node.children if hasattr(child, "data") for each in _labels(child, node)
        )
