"""What each construct means, with the right rows written out, on both engines."""

import pytest
from conftest import fields

PAGE = """
<h1>Kettle</h1>
<table><tr><th>Name<th>Age<tr><td class="p vip" data-id=7><a href="https://example.com/a">Ann</a><td>41
<tr><td>Bob<td><tr><td>Bob<td>9</table>
<p>STRASSE&nbsp; 1:</p><p>it's "6"" \\ $1 -- ; %_</p>
<p>Net price: $12</p>
<table><tr class=figures><td>5<td>120</table><p class=figures>5<br>120<p class=figures><b>5</b> 120</p>
<div id=outer><div id=inner>Twin</div></div>
"""
NAMES = 'for h in Text("Name"), n in Text(*) where n in_column h'
AGE = f"{NAMES} let age := next Text(*) right_of n"
MEANINGS = {
    "equal texts are two rows": (f"{NAMES} return n", ["Ann", "Bob", "Bob"]),
    "a let drops no row": (f"{AGE} return {{v: number(age)}}", [41, None, 9]),
    "a comparison with null is false": (f"{AGE} where number(age) != 41 return age", ["9"]),
    "not is two-valued": (f"{AGE} where not number(age) = 41 return age", [None, "9"]),
    "a null anchor gives null": (
        f"{AGE} let b := nearest Text(*) left_of age return b",
        ["Ann", None, "Bob"],
    ),
    "where never picks again": ('let t := first Text("Bob" or "Ann") where t.text = "Bob" return t', []),
    "only lets give one row": ('let t := first Text("Nobody") return t', [None]),
    "unreturned variables multiply nothing": (f"{NAMES} return h", ["Name"]),
    "two variables may bind one box": ('for a in Text("Ann"), b in Text("Ann") return b', ["Ann"]),
    "exists": (f"{NAMES} where not exists(for a in Text(*) where a right_of n) return n", ["Bob"]),
    "= folds text": ('for t in Text("straße 1") return t', ["STRASSE 1:"]),
    "~ does not": ('for t in Text(text ~ "strasse") return t', []),
    "class is one of its classes": ('for t in Text(class="vip") return t.@data-id', ["7"]),
    "a phrase has its link": ('for t in Text("Ann") return t.href', ["https://example.com/a"]),
    "the innermost twin counts": ('for m in Match(text="Twin") return m.id', ["inner"]),
    "that matches": ('for m in Match(text="Twin") where m.id != "inner" return m.id', ["outer"]),
    "a label may be named in where": (
        'for a in Text(*), v in Text(*) where a = "Net price" and v right_of a return v',
        ["$12"],
    ),
    "figures in two cells are no number": (
        'for r in Match(class="figures") return {n: number(r)}',
        [None, None, 5120],
    ),
    "largest": ("let t := largest Text(*) return t", ["Kettle"]),
    "extract takes the group": ('let t := largest Text(*) return {v: extract(t, "K(e)t")}', ["e"]),
    "or the match": ('let t := largest Text(*) return {v: extract(t, "t+")}', ["tt"]),
    "strings are only text": (
        """for t in Text('it''s "6"" \\ $1 -- ; %_') return {"a""b": "';--"}""",
        ["';--"],
    ),
    "parameters": (f"{AGE} where number(age) > $least and n.text = $who return age", ["41"]),
}


@pytest.fixture(scope="module")
def store(store_of):
    return store_of({"page": PAGE})


@pytest.mark.parametrize("engine", ["duckdb", "native"])
@pytest.mark.parametrize("name", MEANINGS)
def test_meaning(store, name, engine):
    query, expected = MEANINGS[name]
    rows = fields(store.run(query, engine=engine, params={"least": "10", "who": "ann"}))
    assert [value for row in rows for value in row.values()] == expected


@pytest.mark.parametrize(
    "query",
    [
        'let v0 := first Text("Name") '
        + " ".join(f"let v{n + 1} := nearest Text(*) below v{n} or above v{n}" for n in range(12))
        + " return v12",
        " ".join(f'let a{n} := first Text("Ann") let v{n} := next Text(*) right_of a{n}' for n in range(64))
        + " return "
        + ", ".join(f"v{n}" for n in range(64)),
        "for t in Text(" + " or ".join(f'"{n}"' for n in range(1500)) + ") return t",
        "for t in Text(*) where " + " and ".join(f"t.x1 != {n}" for n in range(100, 1500)) + " return t",
        "for t in Text('Ann') where "
        + "".join(f"exists(for e{n} in Text('Age') where " for n in range(15))
        + "t.bold = false"
        + ")" * 15
        + " return t",
    ],
    ids=["chain", "wide", "alternatives", "conjuncts", "nested"],
)
def test_a_large_query_within_the_limits_runs(store, query):
    rows = list(store.run(query))
    assert rows
    assert rows == list(store.run(query, engine="native"))
