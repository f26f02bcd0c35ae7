"""Each function of the language as SQL."""

from collections.abc import Callable

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, constant
from raq2sql.language.functions import OF_THE_PAGE, extracted_group
from raq2sql.language.notation.locales import MACHINE
from raq2sql.language.plan import Attribute, Call, Constant, Each, Property, Value, Variable, type_of
from raq2sql.language.sources import Source

Compile = Callable[[Value], Sql]


def _of_its_box(
    text: Value, sql: Compile, about: Callable[[Variable], Sql], of_constant: Sql, of_metadata: Sql
) -> Sql:
    """Something about the box that a text comes from, such as its language."""

    def of(source: Value) -> Sql:
        match source:
            case Property(box) | Attribute(box) | Each(box):
                return about(box)
            case Call("coalesce", options):
                return build.case([(build.not_null(sql(each)), of(each)) for each in options])
            case Call(name, [first, *_]):
                return of_metadata.copy() if name in OF_THE_PAGE else of(first)
        return of_constant.copy()

    return of(text)


def _read_as(call: Call, sql: Compile) -> Sql:
    """A call of the macro to_number, to_date or to_currency, which notation/ defines."""
    [text] = call.arguments
    language = _of_its_box(
        text, sql, lambda box: sql(Property(box, "lang")), constant("en"), constant(MACHINE)
    )
    named = exp.PropertyEQ(this=build.name("language"), expression=language)
    return exp.Anonymous(this=f"to_{call.name}", expressions=[sql(text), named])


def _number(call: Call, sql: Compile) -> Sql:
    def parts_figures(box: Variable) -> Sql:
        return exp.false() if box.source is Source.TEXT else sql(Property(box, "parts_figures"))

    [text], read = call.arguments, _read_as(call, sql)
    parted = _of_its_box(text, sql, parts_figures, exp.false(), exp.false())
    if parted == exp.false():
        return read
    # The cells 5 and 120 are not 5,120.
    spaced = exp.RegexpLike(this=sql(text), expression=constant(r"\p{Nd} \p{Nd}"))
    return build.case([(build.every(parted, spaced), exp.Null())], read)


def _extract(call: Call, sql: Compile) -> Sql:
    text, pattern = call.arguments
    assert isinstance(pattern, Constant)
    group = constant(extracted_group(pattern.value))
    return _or_null(exp.RegexpExtract(this=sql(text), expression=sql(pattern), group=group))


def _markdown(call: Call, sql: Compile) -> Sql:
    """For a box that holds phrases, markdown.py has added the column."""
    [text] = call.arguments
    assert isinstance(text, Property)
    marked = sql(Property(text.box, "markdown"))
    return build.coalesce(marked, sql(text)) if text.box.source.has_slot else marked


def _coalesce(call: Call, sql: Compile) -> Sql:
    first = build.coalesce(*map(sql, call.arguments))
    return build.as_double(first) if type_of(call) == "number" else first


def _count(call: Call, sql: Compile) -> Sql:
    size = exp.ArraySize(this=sql(call.arguments[0]))
    return exp.Cast(this=size, to=exp.DataType(this=exp.DataType.Type.INT))


def _or_null(text: Sql) -> Sql:
    return exp.Nullif(this=text, expression=constant(""))


FUNCTIONS: dict[str, Callable[[Call, Compile], Sql]] = {
    "number": _number,
    "date": _read_as,
    "currency": _read_as,
    "extract": _extract,
    "markdown": _markdown,
    "coalesce": _coalesce,
    "join": lambda call, sql: _or_null(build.joined(*map(sql, call.arguments))),
    "count": _count,
}
