"""Short ways to make sqlglot nodes. Its own builders parse and copy, which would take most of our time."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

from sqlglot import exp

Sql: TypeAlias = exp.Expr


def constant(value: str | float | bool) -> Sql:
    if isinstance(value, bool):
        return exp.Boolean(this=value)
    if isinstance(value, str):
        return exp.Literal(this=value, is_string=True)
    if value == int(value) and abs(value) < 2**63:
        written = str(int(value))
    else:  # without an exponent it would be a decimal, which does not always round to the same double
        written = repr(value) if "e" in repr(value) else f"{value!r}e0"
    return exp.Literal(this=written, is_string=False)


def name(text: str, quoted: bool = False) -> exp.Identifier:
    return exp.Identifier(this=text, quoted=quoted)


def column(text: str, table: str | None = None) -> Sql:
    return exp.Column(this=name(text), table=name(table) if table else None)


def table(text: str, alias: str | None = None) -> Sql:
    return exp.Table(this=name(text), alias=exp.TableAlias(this=name(alias)) if alias else None)


def call(function: str, *arguments: Sql) -> Sql:
    return exp.Anonymous(this=function, expressions=list(arguments))


def struct(**fields: Sql) -> Sql:
    return exp.Struct(
        expressions=[exp.PropertyEQ(this=name(key), expression=each) for key, each in fields.items()]
    )


def field(struct: Sql, text: str) -> Sql:
    return exp.Dot(this=struct, expression=name(text))


def equal(one: Sql, other: Sql | str | float) -> Sql:
    return exp.EQ(this=one, expression=other if isinstance(other, Sql) else constant(other))


def one_of(value: Sql, options: Sequence[str | float]) -> Sql:
    if len(options) == 1:
        return equal(value, options[0])
    return exp.In(this=value, expressions=[constant(option) for option in options])


def between(value: Sql, low: Sql, high: Sql) -> Sql:
    return exp.Between(this=value, low=low, high=high)


def is_null(value: Sql) -> Sql:
    return exp.Is(this=value, expression=exp.Null())


def not_null(value: Sql) -> Sql:
    return exp.Not(this=is_null(value))


def negated(condition: Sql) -> Sql:
    """For a condition that is never null."""
    return exp.Not(this=exp.Paren(this=condition) if isinstance(condition, exp.Binary) else condition)


def every(*conditions: Sql) -> Sql:
    return _connected(exp.And, exp.Or, conditions) if conditions else exp.true()


def either(*conditions: Sql) -> Sql:
    return _connected(exp.Or, exp.And, conditions)


def _connected(connector: type[Sql], other: type[Sql], conditions: Sequence[Sql]) -> Sql:
    if len(conditions) == 1:
        return conditions[0]
    if len(conditions) > 32:  # a long chain is a deep tree, and engines limit depth
        half = len(conditions) // 2
        conditions = [
            exp.Paren(this=_connected(connector, other, each))
            for each in (conditions[:half], conditions[half:])
        ]
    parts = [exp.Paren(this=each) if isinstance(each, other) else each for each in conditions]
    return reduce(lambda left, right: connector(this=left, expression=right), parts)


def case(branches: Sequence[tuple[Sql, Sql]], default: Sql | None = None) -> Sql:
    return exp.Case(ifs=[exp.If(this=when, true=then) for when, then in branches], default=default)


def least(one: Sql, *others: Sql) -> Sql:
    return exp.Least(this=one, expressions=list(others), ignore_nulls=True)


def greatest(one: Sql, other: Sql) -> Sql:
    return exp.Greatest(this=one, expressions=[other], ignore_nulls=True)


def of_lowest(value: Sql, rank: Sql) -> Sql:
    """The aggregate that gives the value, even a null, of the row with the lowest rank that is not null."""
    return call("ARG_MIN_NULL", value, rank)


def coalesce(first: Sql, *others: Sql) -> Sql:
    return exp.Coalesce(this=first, expressions=list(others))


def array(*items: Sql) -> Sql:
    return exp.Array(expressions=list(items))


def contains(items: Sql, item: Sql) -> Sql:
    return exp.ArrayContains(this=items, expression=item)


def joined(items: Sql, separator: Sql) -> Sql:
    """The texts of a list as one. Nulls are skipped."""
    return exp.ArrayToString(this=items, expression=separator)


def gathered(item: Sql, order: Sequence[Sql]) -> Sql:
    """The aggregate that makes a list, with its nulls, in ascending order."""
    return exp.ArrayAgg(this=exp.Order(this=item, expressions=[*map(ascending, order)]))


def as_double(value: Sql) -> Sql:
    return exp.Cast(this=value, to=exp.DataType(this=exp.DataType.Type.DOUBLE))


def ascending(value: Sql) -> Sql:
    return exp.Ordered(this=value, nulls_first=False)


def descending(value: Sql) -> Sql:
    return exp.Ordered(this=value, desc=True, nulls_first=False)


def over(function: Sql, partition: list[Sql], order: list[Sql] | None = None) -> Sql:
    return exp.Window(this=function, partition_by=partition, order=order and exp.Order(expressions=order))


def is_first(partition: list[Sql], order: list[Sql]) -> Sql:
    return equal(over(exp.RowNumber(), partition, order), 1)


def join(right: Sql, on: Sequence[Sql], how: str | None = None) -> Sql:
    """`how` is LEFT, SEMI or ANTI."""
    return exp.Join(this=right, on=every(*on), **{"side" if how == "LEFT" else "kind": how})


def select(
    source: Sql,
    *joins: Sql,
    columns: Sequence[Sql] = (),
    where: Sequence[Sql] = (),
    qualify: Sql | None = None,
    distinct: bool = False,
    group: Sequence[Sql] = (),
    order: Sequence[Sql] = (),
) -> exp.Select:
    clauses: dict[str, Any] = {
        "joins": list(joins),
        "where": where and exp.Where(this=every(*where)),
        "qualify": qualify and exp.Qualify(this=qualify),
        "distinct": distinct and exp.Distinct(),
        "group": group and exp.Group(expressions=list(group)),
        "order": order and exp.Order(expressions=list(order)),
    }
    given = {clause: node for clause, node in clauses.items() if node}
    return exp.Select(expressions=list(columns), from_=exp.From(this=source), **given)


def restrict(select: exp.Select, *conditions: Sql) -> None:
    if earlier := select.args.get("where"):
        conditions = (*conditions, earlier.this)
    if conditions:
        select.set("where", exp.Where(this=every(*conditions)))


def named(value: Sql, alias: str, quoted: bool = False) -> Sql:
    if isinstance(value, exp.Column) and value.name == alias and not quoted:
        return value
    return exp.Alias(this=value, alias=name(alias, quoted))
