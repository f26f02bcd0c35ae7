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
        is_compared = isinstance(bracket.this, _ARITHMETIC) and isinstance(bracket.parent, _COMPARISONS)
        if is_compared or isinstance(bracket.this, exp.Dot):
            bracket.replace(bracket.this)
    for negation in list(tree.find_all(exp.Not)):
        if isinstance(test := negation.this, exp.Is):
            test.set("negate", True)
            negation.replace(test)
    for literal in list(tree.find_all(exp.Literal)):
        if literal.is_string and printable(literal.this) != literal.this:
            literal.replace(_spelt_out(literal.this))
    stages = {cte.alias: cte.this for cte in tree.args.pop("with_").expressions}
    selects = [select for query in (*stages.values(), tree) for select in _selects(query)]
    # A table's letter must not hide a box of the same name.
    names = {each.alias_or_name.lower() for select in selects for each in select.expressions}
    letters = [letter for letter in ascii_lowercase if letter not in names]
    _skip_plain_scans(stages, selects)
    _abridge_columns(stages)
    for select in selects:
        _shorten_names(select, letters)
    written = [
        "\n".join([f"{name} AS (", *(f"  {line}" for line in _query(query)), ")"])
        for name, query in stages.items()
    ]
    return "\n".join(["WITH " + ", ".join(written), *_query(tree)] if written else _query(tree))


def _selects(query: Sql) -> list[exp.Select]:
    return [query] if isinstance(query, exp.Select) else [*_selects(query.this), *_selects(query.expression)]


def _tables(select: exp.Select) -> list[exp.Table]:
    return [select.args["from_"].this, *(join.this for join in select.args.get("joins", ()))]


def _is_row(node: Sql, table: str) -> bool:
    return isinstance(node, exp.Column) and not node.table and node.name == table


def _skip_plain_scans(stages: dict[str, Sql], selects: list[exp.Select]) -> None:
    """A stage that only gives a table's rows as boxes goes, and its readers read the table."""
    for name, query in list(stages.items()):
        if not isinstance(query, exp.Select) or query.args.keys() != {"expressions", "from_"}:
            continue
        stored = _tables(query)[0].name
        if len(query.expressions) != 2 or not _is_row(query.expressions[1].this, stored):
            continue
        del stages[name]
        for select, table in (
            (each, table) for each in selects for table in _tables(each) if table.name == name
        ):
            for column in list(select.find_all(exp.Column)):
                if column.table == name and column.name != "layout_id":
                    if isinstance(column.parent, exp.Dot):
                        column.parent.replace(build.column(column.parent.name, name))
                    else:
                        row = build.column(name)
                        column.replace(build.named(row, column.name) if column.parent is select else row)
            table.replace(build.table(stored, name))


def _abridge_columns(stages: dict[str, Sql]) -> None:
    """Write * where a stage passes on every column of the one that it reads."""
    columns = {
        name: {each.alias_or_name for each in _selects(query)[0].expressions}
        for name, query in stages.items()
    }
    for select in stages.values():
        if isinstance(select, exp.Select) and "group" not in select.args:
            source = _tables(select)[0].name
            passed = [
                each for each in select.expressions if isinstance(each, exp.Column) and each.table == source
            ]
            if len(passed) > 1 and {each.name for each in passed} == columns.get(source):
                others = [each for each in select.expressions if each not in passed]
                select.set("expressions", [exp.Column(this=exp.Star(), table=build.name(source)), *others])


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
    return exp.Anonymous(this="concat", expressions=pieces)


def _text(node: Sql) -> str:
    return node.sql("duckdb", copy=False, normalize_functions="lower")


def _query(query: Sql) -> Iterator[str]:
    if isinstance(query, exp.Union):
        yield from (*_query(query.this), "UNION ALL", *_query(query.expression))
        return
    assert isinstance(query, exp.Select)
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


def _shorten_names(select: exp.Select, letters: list[str]) -> None:
    """Tables go by a letter each, and a lone one needs none unless its rows are used whole."""
    tables = _tables(select)
    short = {table.alias_or_name: letter for table, letter in zip(tables, letters, strict=False)}
    columns = list(select.find_all(exp.Column))
    rows = [column for column in columns if not column.table and column.name in short]
    has_letters = len(tables) > 1 or bool(rows)
    for column in columns:
        if column.table in short:
            column.set("table", build.name(short[column.table]) if has_letters else None)
    for row in rows:
        row.set("this", build.name(short[row.name]))
    for table in tables if has_letters else ():
        if table.alias_or_name in short:
            table.set("alias", exp.TableAlias(this=build.name(short[table.alias_or_name])))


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
