import pytest

import raq2sql
from raq2sql import InputError, QueryError

A = "for a in Text(*)"
AB = "for a in Match(*), b in Match(*)"
R = "for r in Record(*)"
XS = "let xs := all Text(*)"

# The query, the text under the carets, and words of the message.
FAULTS = [
    (f"{AB} where RA(a, b, [x:befor]) return b", "befor", 'did you mean "before"?'),
    (f"{AB} where RA(a, b, [z:before]) return b", "z", "known: x, y"),
    (f"{AB} where RA(a, b, [x:equal, x:meets]) return b", "x", "given twice"),
    (f"{AB} where RA(a, b, [x:equal], tolerance=1.5) return b", "1.5", "whole number"),
    (f"{AB} where b rightof a return b", "rightof", 'did you mean "right_of"?'),
    (f"{AB} where b below a within -3 return b", "-3", "number of pixels"),
    ("for price in Text(*) return prise", "prise", 'did you mean "price"?'),
    (f"{A}, a in Text(*) return a", "a", "already bound"),
    (f"{A} where exists(for b in Text(*)) return b", "b", "unknown variable"),
    (f"{A} where a.text > 5 return a", "a.text > 5", "number(...)"),
    (f"{A} where a.bold < true return a", "a.bold < true", "no order"),
    (f"{A} where a.href = null return a", "null", "is null"),
    (f"{A} where a return a", "a", "where a condition should"),
    ('for a in Text(text ~ "(") return a', '"("', "bad regular expression"),
    ('for a in Text(text ~ "(?<=a)b") return a', '"(?<=a)b"', "look-around"),
    ("for a in Text(“Price”) return a", "“", "straight quotes"),
    ('for a in Text("Price) return a', '"', "close the string"),
    ('for a in Text(text == "x") return a', "=", "single ="),
    ("for a in Text(colour = 1) return a", "colour", 'did you mean "color"?'),
    ('for a in Text(color="red") return a', 'color="red"', "#rrggbb"),
    (f'{A} return {{"\x1b": a}}', '"\x1b"', "control characters"),
    ("for a in Text() return a", ")", "Text(*)"),
    ("for a in text(*) return a", "text", 'did you mean "Text"?'),
    ("for a in Text(text=$label) return a", "$label", "--param label="),
    ("let a = first Text(*) return a", "=", ":="),
    ("let a := next Text(*) return a", "next", "needs a place"),
    (f"{A} retrun a", "retrun", 'did you mean "return"?'),
    (f"{A} return number(a)", "number(a)", "needs a name"),
    (f"{A} return {{_a: a}}", "_a", "start with _"),
    (f"{A} return {{n: a, N: a}}", "N", "two fields"),
    (f"{A} return {{n: numbr(a)}}", "numbr", 'did you mean "number"?'),
    (f"{A} return {{n: number(a.width)}}", "a.width", "expected text"),
    ("let a := Text(*) return a", "*", "say which box to take"),
    ('let a := Text("x") return a', 'Text("x")', "say which box to take"),
    ('let a := first field("x") return a', "field", "needs no pick"),
    ('let a := number(field("x")) return a', 'number(field("x"))', "a box is needed"),
    ('return field("x")', 'field("x")', "needs a name"),
    ('return {a: field("x", "y")}', 'field("x", "y")', '"or"'),
    ('return {a: feild("x")}', "feild", 'did you mean "field"?'),
    ("return {a: field(2)}", "2", "must be a string"),
    (f"{R} return {{a: r[1.5]}}", "1.5", "whole number"),
    (f"{R} return {{a: r[-1]}}", "-1", "the first is 1"),
    (f'{R} return {{a: r[1 or "x"]}}', '1 or "x"', "must be a string"),
    ("for s in Section(*) return {a: s[1]}", "1", "must be a string"),
    (f'{A} return {{v: a["x"]}}', "a", "holds no fields"),
    (f"{R} return r.Cost", "Cost", 'r["Cost"]'),
    ("return {n: count(*)}", "*", "count takes a list"),
    ("return {a: field(*)}", "*", "field takes a label"),
    (f"{R} return r.label", "label", "a Field has one"),
    ("for a in Text(main) return a", "main", "a Record has one"),
    ('for a in Text(text = field("x")) return a', 'field("x")', "only the box that it filters"),
    (f"{A}, f in Field(*) where f.label = a return f", "f.label = a", "needs a string"),
    ("for xs in all Text(*) return xs", "Text", 'expected "("'),
    (f"{XS} let a := first Text(*) inside xs return a", "xs", "is a list"),
    (f"{XS} {A} where xs below a return a", "xs", "is a list"),
    ('let xs := all Record(*) return {a: xs["x"]}', "xs", "is a list"),
    (f'{XS} where xs = "x" return xs', "xs", "can't be compared"),
    (f'{XS} where xs ~ "x" return xs', "xs", "can't be compared"),
    (f"{XS} where xs is null return xs", "xs is null", "count(xs) = 0"),
    (f"{A} return {{n: count(a)}}", "a", "expected a list"),
    (f'{XS} return {{n: join(xs.x1, ",")}}', "xs.x1", "a list of numbers"),
    (f"{XS} return {{n: join(xs)}}", "join(xs)", 'join(list, "; ")'),
    (f"{XS} {A} return {{n: coalesce(xs, a)}}", "coalesce(xs, a)", "maps over the list"),
    (f"{A} return {{n: coalesce(a, 0)}}", "0", "expected text"),
    (f"{A} return {{n: coalesce(a)}}", "coalesce(a)", "wrong number of arguments"),
    (f"{A} return {{n: markdown(a.href)}}", "a.href", "a box is needed"),
    ("return {a: 1, b: 1} otherwise return {a: 1}", "return {a: 1}", 'this query has no field "b"'),
    (
        "return {a: 1} otherwise return {a: 1, b: 1}",
        "return {a: 1, b: 1}",
        'the first query has no field "b"',
    ),
    ('return {a: 1} otherwise return {a: "1"}', 'return {a: "1"}', "is text here, but a number"),
    (f"{A} return a otherwise return {{a: a}}", "a", "unknown variable"),
    (f"{A} return a; otherwise {A} return a", "otherwise", 'leave out the ";"'),
]


@pytest.mark.parametrize(("query", "marked", "words"), FAULTS)
def test_an_error_shows_its_place_and_its_fix(query, marked, words):
    with pytest.raises(QueryError) as caught:
        raq2sql.compile(f"# first\n{query}")
    heading, line, carets, *_ = str(caught.value).split("\n")
    assert "line 2" in heading
    assert line[carets.index("^") : len(carets)] == marked
    assert words in str(caught.value)


def test_a_query_that_no_page_can_satisfy_names_only_the_conflict():
    query = f"""{AB}, c in Match(*), d in Match(*)
        where RA(a, b, [x:before]) and RA(a, d, [x:equal]) and RA(b, c, [x:meets]) and RA(a, c, [x:during])
        return c"""
    with pytest.raises(QueryError, match="no page can satisfy") as caught:
        raq2sql.compile(query)
    assert caught.value.reason.endswith(": RA(a, b, [x:before]); RA(b, c, [x:meets]); RA(a, c, [x:during])")


def test_composition_is_not_trusted_under_tolerance():
    near = "[x:equal], tolerance=3"
    query = (
        f"{AB}, c in Match(*) where RA(a, b, {near}) and RA(b, c, {near}) and RA(a, c, [x:during]) return c"
    )
    assert raq2sql.compile(query).startswith("WITH")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (f"{A} return a #" + "x" * 100_000, "limit is 100,000"),
        (f"{A} where {'not ' * 5000}a.bold return a", "nests deeper"),
        (f"{A} where {' or '.join(['a.bold'] * 6000)} return a", "more terms"),
        ("for " + ", ".join(f"v{n} in Text(*)" for n in range(129)) + " return v0", "more variables"),
        (f"{A} return {{n: {'extract(' * 7}a{', $p)' * 7}}}", "functions nest"),
        (f"{A} let b := first Text(*) {' and '.join(['(below a or above a)'] * 5)} return b", "alternatives"),
        (" otherwise ".join(["return {a: 1}"] * 33), "limit of 32"),
        (" # nothing\n", "empty"),
        (A, "stops short"),
        ("missing.raq", "can't read missing.raq"),
    ],
    ids=lambda each: each[:20],
)
def test_input_past_a_limit_is_refused(query, words):
    with pytest.raises(InputError, match=words):
        raq2sql.compile(query)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_query_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    query = '# Größe\nfor a in Text("Größe")\xa0\nreturn a\n'
    (tmp_path / "q.raq").write_bytes(query.replace("\n", line_end).encode(encoding))
    assert raq2sql.compile(tmp_path / "q.raq") == raq2sql.compile(query)


def test_a_query_file_in_a_code_page_is_refused(tmp_path):
    (tmp_path / "q.raq").write_bytes('for a in Text("Größe") return a'.encode("cp1252"))
    with pytest.raises(InputError, match="not UTF-8"):
        raq2sql.compile(tmp_path / "q.raq")
