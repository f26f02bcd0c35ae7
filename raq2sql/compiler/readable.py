"""A compiled statement laid out for a person: a condition a line, and as many columns as fit.

sqlglot's own layout gives a line to each column and each bracket, which makes a short query pages long.
"""

from collections.abc import Iterator
from itertools import groupby
from string import ascii_lowercase

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql
from raq2sql.model.wording import printable

_WIDTH = 110
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul)
_COMPARISONS = (exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE)


def readable_sql(tree: exp.Select) -> str:
    tree = tree.copy()
    for bracket in list(tree.find_all(exp.Paren)):
        if isinstance(bracket.this, _ARITHMETIC) and isinstance(bracket.parent, _COMPARISONS):
            bracket.replace(bracket.this)
    for literal in list(tree.find_all(exp.Literal)):
        if literal.is_string and printable(literal.this) != literal.this:
            literal.replace(_spelt_out(literal.this))
    stages = [
        "\n".join([f"{cte.alias} AS (", *(f"  {line}" for line in _query(cte.this)), ")"])
        for cte in tree.args.pop("with_").expressions
    ]
    return "\n".join(["WITH " + ",\n".join(stages), *_query(tree)])


def _spelt_out(text: str) -> Sql:
    """With each character that could act on a terminal as a call."""
    pieces: list[Sql] = []
    for is_plain, characters in groupby(text, lambda each: printable(each) == each):
        run = "".join(characters)
        pieces += (
            [build.constant(run)]
            if is_plain
            else [exp.Chr(expressions=[build.constant(ord(each))]) for each in run]
        )
    return exp.Anonymous(this="CONCAT", expressions=pieces)


def _text(node: Sql) -> str:
    return node.sql("duckdb", copy=False)


def _query(query: Sql) -> Iterator[str]:
    if isinstance(query, exp.Union):
        yield from (*_query(query.this), "UNION ALL", *_query(query.expression))
        return
    assert isinstance(query, exp.Select)
    _shorten_names(query)
    yield from _listed("SELECT DISTINCT" if query.args.get("distinct") else "SELECT", query.expressions)
    yield _text(query.args["from_"])
    for join in query.args.get("joins", ()):
        how = f"{join.side or join.kind} JOIN".lstrip()
        yield from _conditions(f"{how} {_text(join.this)} ON", join.args["on"])
    if where := query.args.get("where"):
        yield from _conditions("WHERE", where.this)
    if group := query.args.get("group"):
        yield from _listed("GROUP BY", group.expressions)
    if qualify := query.args.get("qualify"):
        yield from _conditions("QUALIFY", qualify.this)
    if order := query.args.get("order"):
        yield from _listed("ORDER BY", order.expressions)


def _shorten_names(select: exp.Select) -> None:
    """One table needs no name on its columns, and two can go by a letter each."""
    tables = [select.args["from_"].this, *(join.this for join in select.args.get("joins", ()))]
    letters = {table.alias_or_name: letter for table, letter in zip(tables, ascii_lowercase, strict=False)}
    for column in select.find_all(exp.Column):
        if column.table in letters:
            column.set("table", build.name(letters[column.table]) if len(tables) > 1 else None)
    for table in tables if len(tables) > 1 else ():
        if table.alias_or_name in letters:
            columns = [*map(build.name, table.alias_column_names)]
            table.set("alias", exp.TableAlias(this=build.name(letters[table.alias_or_name]), columns=columns))


def _listed(head: str, nodes: list[Sql]) -> Iterator[str]:
    line = head
    for index, node in enumerate(nodes):
        item = _text(node) + ("," if index < len(nodes) - 1 else "")
        if len(line) + len(item) >= _WIDTH and line != head:
            yield line
            line = " "
        line += f" {item}"
    yield line


def _conditions(head: str, condition: Sql) -> Iterator[str]:
    parts = condition.flatten(unnest=False) if isinstance(condition, exp.And) else [condition]
    for index, part in enumerate(parts):
        yield f"{'  AND' if index else head} {_text(part)}"
