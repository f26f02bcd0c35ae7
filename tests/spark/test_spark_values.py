"""Regular expressions, globs, numbers, dates and currencies mean on Spark what they mean on DuckDB."""

from contextlib import suppress
from random import Random

import pyarrow as pa
import pytest
import re2
from notation import with_macros
from pyarrow import parquet
from sqlglot import exp
from test_dates import CURRENCIES, DATES, spliced
from test_numbers import CASES

from raq2sql import QueryError
from raq2sql.compiler import build
from raq2sql.compiler.java_regex import glob_regex, java_regex
from raq2sql.compiler.spark import spark_sql

LETTERS = "aabbABkKKsſßẞσςΣıİé1٣_ -]&^.\\\n\r\v\x85\u2028\u00a0😀𝐀"
WORDS = r"""
\pL \PL \p{Nd} \p{Lu} \P{Ll} \p{^Greek} \pZ \pC \p{Any} \x41 \x{1f600} \141 \Qa.\E a{ {,2}
[a-k] [^a] [^\s] []a] [^]a] [a-] [a&&b] [[a] [\d-z] [^\W1] [[:alpha:]] [[:^space:]k] [^\PL]
"""
ATOMS = [*"aabkKsσßéı1 .^$-]}&😀", *(rf"\{each}" for each in "dDsSwWbBAznv.\\"), *WORDS.split()]
# A group matches on a way that is then given up.
BACKTRACKING = [
    "(?:(a))*b|.",
    "(?:(a)b){2}|.",
    "(?:(.)b)*c",
    "(?:(a)|b)+c|a",
    "(a)*ab|a",
    "(?:(.).)+b",
    "(.)*b",
]
REPEATS = [*[""] * 8, "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,}?"]


@pytest.fixture
def on_both(session, tmp_path):
    """Runs a statement for each engine on a table `cases` with these columns."""

    def run(for_duckdb, for_spark, **columns):
        cases = pa.table({"place": range(len(columns["text"])), **columns})
        parquet.write_table(cases, tmp_path / "cases.parquet")
        session.read.parquet(str(tmp_path / "cases.parquet")).createOrReplaceTempView("cases")
        expected = with_macros().register("cases", cases).sql(f"{for_duckdb} ORDER BY place").fetchall()
        found = [*map(tuple, session.sql(f"{for_spark} ORDER BY place").collect())]
        assert len(found) == len(cases)
        different = [pair for pair in zip(found, expected, strict=True) if repr(pair[0]) != repr(pair[1])]
        assert not different, "\n".join(map(str, different[:20]))
        return found

    return run


def pattern(random, atoms, depth=2):
    def piece():
        if depth and random.random() < 0.25:
            opening = random.choice(["(", "(", "(?:", "(?i:", "(?-i:", "(?P<n_1>"])
            return f"{opening}{pattern(random, atoms, depth - 1)}){random.choice(REPEATS)}"
        return random.choice(atoms) + random.choice(REPEATS)

    flags = random.choice([*[""] * 6, "(?i)", "(?i)", "(?m)", "(?s)", "(?U)"])
    sides = ("".join(piece() for _ in range(random.randint(1, 2))) for _ in range(random.choice([1, 1, 2])))
    return flags + "|".join(sides)


@pytest.mark.parametrize(
    ("atoms", "letters", "count"),
    [(ATOMS, LETTERS, 800), ([*"aabbc.$"], "aabbc", 6000)],
    ids=["characters", "groups"],
)
def test_regular_expressions(on_both, atoms, letters, count):
    random, cases = Random(1), []
    for written in [*BACKTRACKING * 20, *(pattern(random, atoms) for _ in range(count))]:
        with suppress(re2.error, QueryError):
            shared = written, java_regex(written, extracts=True), min(1, re2.compile(written).groups)
            cases += [("".join(random.choices(letters, k=random.randrange(7))), *shared) for _ in range(8)]
    text, written, java, groups = zip(*cases, strict=True)
    select = (
        "SELECT text, written, {0}(text, {1}), IF(groups = 1, regexp_extract(text, {1}, 1),"
        " regexp_extract(text, {1}, 0)) FROM cases"
    )
    statements = select.format("regexp_matches", "written"), select.format("regexp_like", "java")
    found = on_both(*statements, text=text, written=written, java=java, groups=groups)
    assert sum(bool(row[-1]) for row in found) > count


def test_globs(on_both):
    random = Random(1)
    globs = ["".join(random.choices("**??[[]]!^-\\aé", k=random.randint(1, 5))) for _ in range(20_000)]
    found = on_both(
        "SELECT text, written, text GLOB written FROM cases",
        "SELECT text, written, regexp_like(text, java) FROM cases",
        text=["".join(random.choices("aabé😀]-!^\\\n", k=random.choice([1, 1, 2, 3]))) for _ in globs],
        written=globs,
        java=[rf"^(?:{glob_regex(each)})\z" for each in globs],
    )
    assert sum(row[-1] for row in found) > 500


@pytest.mark.parametrize(
    ("function", "cases"), [("number", CASES), ("date", DATES), ("currency", CURRENCIES)]
)
def test_notation(on_both, function, cases):
    inputs = [
        *(case[:2] for case in cases),
        ("-0", None),
        ("(0.0)", None),
        ("𝟙", None),
        *spliced(cases, 2000),
    ]
    text, lang = zip(*inputs, strict=True)
    named = exp.PropertyEQ(this=build.name("language"), expression=exp.column("lang"))
    call = exp.Anonymous(this=f"to_{function}", expressions=[exp.column("text"), named])
    tree = build.select(build.table("cases"), columns=[exp.column("text"), exp.column("lang"), call])
    found = on_both(tree.sql("duckdb"), spark_sql(tree), text=text, lang=lang)
    assert found[: len(cases)] == cases
