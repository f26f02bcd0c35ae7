"""number, date and currency on each engine, for pairs of a text and a language."""

from functools import cache

import duckdb
import pyarrow as pa
import pytest

from raq2sql.compiler.notation import notation_statements
from raq2sql.interpreter.dates import date
from raq2sql.interpreter.numbers import currency, number


@cache
def with_macros():
    return duckdb.connect().execute(";".join(notation_statements()))


def on_duckdb(inputs, function="number"):
    columns = (pa.array(each, "string") for each in zip(*inputs, strict=True))
    rows = with_macros().from_arrow(pa.table(list(columns), ["text", "lang"]))
    return [value for (value,) in rows.select(f"to_{function}(text, language := lang)").fetchall()]


def on_native(inputs, function="number"):
    read = {"number": number, "date": date, "currency": currency}[function]
    return [read(text, lang) for text, lang in inputs]


def misread(engine, cases, function):
    found = engine([case[:2] for case in cases], function)
    return [(case, value) for case, value in zip(cases, found, strict=True) if value != case[2]]


engines = pytest.mark.parametrize("engine", [on_duckdb, on_native])
