"""The macros' bodies in place of their calls, for an engine that has no macros."""

import re
from functools import cache

from sqlglot import exp, parse_one

from raq2sql.compiler.build import Sql
from raq2sql.compiler.notation import MACROS

_HEADS = {head.partition("(")[0]: head for head in MACROS}


def inline_macros(tree: Sql) -> None:
    for call in reversed(list(tree.find_all(exp.Anonymous))):  # arguments first
        if call.name.lower() in _HEADS:
            parameters, body = _definition(call.name.lower())
            given = (
                each.expression if isinstance(each, exp.PropertyEQ) else each for each in call.expressions
            )
            arguments = dict(zip(parameters, given, strict=True))
            filled = exp.Paren(this=body.copy())
            for use in list(filled.find_all(exp.Column)):
                if use.name in arguments:
                    use.replace(exp.Paren(this=arguments[use.name].copy()))
            call.replace(filled)


@cache
def _definition(name: str) -> tuple[list[str], Sql]:
    head = _HEADS[name]
    body = exp.Paren(this=parse_one(MACROS[head], dialect="duckdb", into=exp.Condition))
    inline_macros(body)
    return re.findall(r"[(,] ?(\w+)", head), body.this
