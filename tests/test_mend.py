"""Mending. Each page is rendered once, and then stored in whatever history a test needs."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest
from conftest import fields, write_pages

from raq2sql import InputError, Store, mend
from raq2sql import store as storage
from raq2sql.engine import targets
from raq2sql.jobs.mend.editing import with_label
from raq2sql.jobs.mend.rewording import label_likeness
from raq2sql.model.snapshot import Snapshot, new_snapshot_id

START = datetime(2026, 1, 1)
MENU = (
    "<nav><a href=/a>Home</a> | <a href=/b>Judges</a> | <a href=/c>Forms</a> | <a href=/d>Contact</a></nav>"
)


def product(*pairs, name="Kettle", top=""):
    rows = "".join(f"<tr><th align=left>{pair.replace(': ', '<td>')}" for pair in pairs)
    return f"{MENU}<h1>{name}</h1>{top}<table>{rows}</table>"


def table(heads, rows):
    head = "".join(f"<th align=left>{each}" for each in heads)
    body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return f"{MENU}<h1>Opinions</h1><table width=800><tr>{head}{body}</table>"


def cards(rows):
    style = "border:1px solid;width:400px;padding:6px;margin:8px"
    items = "".join(
        f"<div style='{style}'><h3>{name}</h3><p><i>{docket}</i><p>{fee}</div>" for docket, name, fee in rows
    )
    return f"{MENU}<h1>Decisions</h1>{items}"


def others(*prices):
    style = "border:1px solid;width:150px;padding:6px"
    items = "".join(f"<div style='{style}'><h3>Mug</h3><p><b>Price:</b> {each}</div>" for each in prices)
    return f"<h2>Others bought</h2><div style='display:flex;gap:9px'>{items}</div>"


def recipe(heading, *items):
    steps = "<li>Beat everything together until it is smooth.<li>Leave it to rest.<li>Fry it on both sides."
    listed = f"<h2>{heading}</h2><ul>{''.join(f'<li>{item}' for item in items)}</ul>" * bool(items)
    return f"{MENU}<h1>Pancake</h1>{listed}<h2>Steps</h2><ol>{steps}</ol>"


HEADS = ("Case No.", "Parties", "Fee")
CASES = [
    ("CV-101", "Ames v. Birch", "$10"),
    ("CV-102", "Cole v. State", "$25"),
    ("CR-733", "Dunn v. Ekland", "$5"),
    ("CV-140", "Eddy v. Marsh Ltd", "$40"),
]
LATER = [
    ("CR-221", "State v. Fox", "$12"),
    ("CV-990", "Gray v. Holt", "$70"),
    ("CV-315", "Ito v. Jones Inc", "$8"),
    ("CR-404", "State v. Kemp", "$30"),
]
FOODS = ("2 eggs", "300 ml milk", "100 g flour", "1 tsp salt")
PAGES = {
    "kettle": product("Price: $12", "Weight: 3 kg", "Colour: Red"),
    "pan": product("Price: $30", "Weight: 1 kg", "Colour: Black", name="Pan"),
    "pan cost": product("Cost: $31", "Weight: 1 kg", "Colour: Black", name="Pan"),
    "pan priceless": product("Weight: 1 kg", "Colour: Black", name="Pan"),
    "cost": product("Cost: $14", "Weight: 3 kg", "Colour: Red"),
    "you pay": product("You pay: $12", "Heft: 3 kg", "Colour: Red"),
    "you pay more": product("You pay: $15", "Heft: 3 kg", "Colour: Red"),
    "priceless": product("Weight: 3 kg", "Colour: Red"),
    "weightless": product("Cost: $14", "Colour: Red"),
    "shipping": product("Shipping: $4", "Weight: 3 kg", "Colour: Red"),
    "shipping price": product("Shipping price: $4", "Weight: 3 kg", "Colour: Red"),
    "two costs": product("Weight: 3 kg", "Cost: $14", "Charge: $15", "Colour: Red"),
    "with total": product("Price: $12", "Weight: 3 kg", "Total: $12"),
    "only total": product("Weight: 3 kg", "Total: $12"),
    "with others": product("Price: $12", "Weight: 3 kg") + others("$7", "$8", "$9"),
    "only others": product("Weight: 3 kg") + others("$12", "$6", "$5"),
    "cost of repair": product("Cost: $99", "Weight: 9 kg", name="Repairs"),
    "big price": product("Weight: 3 kg", "Colour: Red", top="<p style='font-size:28px'>$13</p><p>Boils fast"),
    "error": f"{MENU}<h1>Something went wrong</h1><ul><li>Go back<li>Search again<li>Write to us</ul>",
    "cases": table(HEADS, CASES),
    "later cases": table(HEADS, LATER),
    "dockets": table(("Docket No.", "Parties", "Fee"), LATER),
    "numbered": table(HEADS, [(f"2-19-0{row[0][3:]}", *row[1:]) for row in CASES]),
    "renumbered": table(("Docket No.", *HEADS[1:]), [(f"2-21-0{row[0][3:]}", *row[1:]) for row in LATER]),
    "lines": f"{MENU}<h1>Decisions</h1><ul>" + "".join(f"<li>{b} (2026), case {a}" for a, b, _ in LATER),
    "all renamed": table(("Ref", "Title", "Amount"), LATER),
    "fines": table(("Case No.", "Parties", "Fine"), [(*row[:2], "$9" + row[2][1:]) for row in CASES]),
    "feeless": table(HEADS[:2], [row[:2] for row in LATER]),
    "swapped": table(("Parties", "Case No.", "Fee"), [(b, a, c) for a, b, c in LATER]),
    "headless": table((), CASES),
    "headless swapped": table((), [(b, a, c) for a, b, c in LATER]),
    "cards": cards(LATER),
    "recipe": recipe("You need", *FOODS),
    "ingredients": recipe("Ingredients", "3 eggs", "250 ml milk", "120 g flour", "2 tsp sugar"),
    "no recipe": recipe(""),
}

PRODUCT = "# The shop\nreturn {price: number(field(\"Price\")),  weight: field('Weight')}  # as shown\n"
ANCHORED = 'let label := first Text("Price")\nlet price := next Text(*) right_of label\nreturn price\n'
LIST = 'for r in Record("Case No.", "Fee")\nreturn {docket: r["Case No."], fee: number(r["Fee"])}\n'
DOCKETS = 'for r in Record("Case No.") return {docket: r["Case No."]}'
PARTS = "for r in Record(main)\nreturn {docket: r[1], parties: r[2]}\n"
CHEAP = 'for r in Record("Fee")\nwhere number(r["Fee"]) < 20\nreturn {docket: r["Case No."], court: "High"}\n'
SECTION = 'let part := first Section("You need")\nlet items := all Record(*) inside part\nreturn items\n'
LATER_FEES = [{"docket": docket, "fee": float(fee[1:])} for docket, _, fee in LATER]
LATER_PARTS = [{"docket": docket, "parties": parties} for docket, parties, _ in LATER]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_pages(tmp_path_factory.mktemp("mend") / "pages", PAGES)


@pytest.fixture(scope="module")
def history(folder):
    """A store in which each page has these versions, a day apart. "down" fails, and None is no capture."""
    numbers = count()
    with targets.captured([folder]) as snapshots:
        rendered = {Path(each.page).stem: each for each in snapshots}
    rendered["down"] = Snapshot("", START, error="HTTP 503")

    def stored(*versions, **pages):
        store = Store(folder.parent / f"{next(numbers)}.db", warn=False)
        with storage.Writer(store.path) as writer:
            for page, names in (pages or {"page": versions}).items():
                for day, name in enumerate(names):
                    source = {"page": page, "url": page, "captured_at": START + timedelta(day)}
                    if name:
                        writer.add(replace(rendered[name], snapshot_id=new_snapshot_id(), **source))
        return store

    return stored


@pytest.mark.parametrize(
    ("query", "versions", "edits"),
    [
        (PRODUCT, ["kettle", "cost"], {'"Price"': "Cost"}),
        (PRODUCT, ["kettle", "you pay"], {'"Price"': "You pay", "'Weight'": "Heft"}),
        (PRODUCT, ["kettle", "down", "you pay", "you pay more"], {'"Price"': "You pay", "'Weight'": "Heft"}),
        (ANCHORED, ["kettle", "cost"], {'"Price"': "Cost"}),
        (LIST, ["cases", "dockets"], {'"Case No."': "Docket No."}),
        (LIST, ["numbered", "renumbered"], {'"Case No."': "Docket No."}),
        (LIST, ["cases", "all renamed"], {'"Case No."': "Ref", '"Fee"': "Amount"}),
        (SECTION, ["recipe", "ingredients"], {'"You need"': "Ingredients"}),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_reworded_label_is_added_and_nothing_else_changes(query, versions, edits, history):
    store, expected = history(*versions), query
    for old, new in edits.items():
        expected = expected.replace(old, f'{old} or "{new}"')
    found = store.mend(query)
    assert found.query == expected, found.report()
    assert store.diff(found.query).exit_status != 3


@pytest.mark.parametrize(
    ("query", "versions", "rows"),
    [
        (LIST, ["cases", "cards"], LATER_FEES),
        (CHEAP, ["cases", "cards"], [{"docket": each, "court": "High"} for each in ("CR-221", "CV-315")]),
        (PARTS, ["cases", "swapped"], LATER_PARTS),
        (PARTS, ["cases", "later cases", "cards"], LATER_PARTS),
        (PARTS, ["headless", "headless swapped"], LATER_PARTS),
        (DOCKETS, ["cases", "lines"], [{"docket": row[0]} for row in LATER]),
        (PRODUCT, ["kettle", "big price"], [{"price": 13, "weight": "3 kg"}]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) and isinstance(value[0], str) else "",
)
def test_a_rebuilt_page_gets_a_branch_and_old_pages_keep_their_rows(query, versions, rows, history):
    store = history(*versions)
    found = store.mend(query)
    assert "otherwise" in (found.query or ""), found.report()
    assert fields(store.run(found.query)) == found.pages[0].new_rows == rows
    before = {"all": True, "until": START + timedelta(len(versions) - 2)}
    assert list(store.run(found.query, **before)) == list(store.run(query, **before))
    assert store.mend(found.query).status == "unbroken"


@pytest.mark.parametrize(
    ("query", "old", "new"),
    [
        *((PRODUCT, "kettle", new) for new in ("priceless", "shipping", "shipping price", "two costs")),
        *((PRODUCT, "kettle", new) for new in ("weightless", "error", "down")),
        *((ANCHORED, "kettle", new) for new in ("priceless", "shipping")),
        *((LIST, "cases", new) for new in ("fines", "feeless", "error")),
        ("for r in Record(main) return {parties: r[2]}", "cases", "error"),
        (SECTION, "recipe", "no recipe"),
        (PRODUCT, "with total", "only total"),
        (PRODUCT, "with others", "only others"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_what_was_removed_or_is_in_doubt_is_not_mended(query, old, new, history):
    found = history(old, new).mend(query)
    assert (found.query, found.exit_status) == (None, 3), found.report()
    assert found.doubts


def test_a_script_that_fails_in_the_new_design_stops_no_mend(folder):
    (folder.parent / "new.html").write_text(PAGES["cost"] + "<script src=missing.js></script>")
    found = mend(ANCHORED, folder / "kettle.html", folder.parent / "new.html")
    assert [(each.fields, each.now) for each in found.edits] == [(["price"], '"Price" or "Cost"')]
    assert "missing.js fails to load" in found.doubts[0]


def test_a_field_that_is_gone_may_be_let_go(history):
    found = history("kettle", "weightless").mend(PRODUCT, optional="weight")
    assert found.pages[0].new_rows == [{"price": 14, "weight": None}]


@pytest.mark.parametrize("versions", [["cases", "later cases"], ["cases", "dockets", "later cases"]])
def test_a_query_that_is_not_broken_comes_back_as_it_is(versions, history):
    found = history(*versions).mend(LIST)
    assert (found.status, found.query, found.edits) == ("unbroken", LIST, [])


def test_a_store_is_mended_from_all_its_broken_pages(history):
    store = history(
        a=["kettle", "cost"],
        b=["pan", "pan cost"],
        c=["kettle", "you pay"],
        dead=["pan", "down"],
        late=[None, "pan cost"],
        odd=["pan", "pan priceless"],
    )
    found = store.mend(PRODUCT)
    assert [row["price"] for row in store.run(found.query)] == [14, 31, 12, 30, 31, None], found.report()
    assert [doubt.split()[0] for doubt in found.doubts[-2:]] == ["dead", "odd"]


def test_no_mend_changes_what_an_old_snapshot_gives(history):
    store = history(shop=["kettle", "cost"], repairs=["cost of repair"])
    found = store.mend(PRODUCT)
    assert found.query is None or [row["price"] for row in store.run(found.query)] == [None, 14]
    assert store.mend(PRODUCT, page="shop").edits[0].now == '"Price" or "Cost"'


def test_a_break_without_its_last_good_snapshot_is_not_mended(history):
    store = history("kettle", "cost")
    store.prune(before=START + timedelta(1))
    assert "no good snapshot left" in store.mend(PRODUCT).doubts[0]
    with pytest.raises(InputError, match="no snapshot to mend from"):
        store.mend(PRODUCT, page="other")


def test_the_command_prints_the_query_or_writes_it_or_refuses(raq2sql, history, tmp_path):
    file, mended = tmp_path / "shop.raq", PRODUCT.replace('"Price"', '"Price" or "Cost"')
    file.write_bytes(PRODUCT.replace("\n", "\r\n").encode())
    path = history(a=["kettle", "cost"], b=["pan", "pan priceless"]).path
    refused = raq2sql("mend", file, "--db", path, "--page", "b", "--write")
    assert (refused.returncode, refused.stdout, file.read_text()) == (3, "", PRODUCT)
    assert "may have been removed" in refused.stderr
    printed = raq2sql("mend", file, "--db", path, "--page", "a")
    assert (printed.returncode, printed.stdout) == (0, mended)
    assert 'price=14, weight="3 kg"' in printed.stderr
    written = raq2sql("mend", file, "--db", path, "--page", "a", "--write")
    assert (written.stdout, file.read_bytes()) == ("", mended.replace("\n", "\r\n").encode())
    assert "must be a file" in raq2sql("mend", PRODUCT, "--db", path, "--write").stderr


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('let f := first Field("B", row="A") return f', 'Field("B", row="A" or row="N""")'),
        ('let t := first Text("A" and bold) return t', 'Text(("A" or "N""") and bold)'),
        ('return {a: coalesce(field("a:"), "A")} # "A"', 'coalesce(field("a:" or "N"""), "A")} # "A"'),
    ],
)
def test_a_label_is_added_only_where_it_is_sought(query, expected):
    assert expected in with_label(query, 0, "A", 'N"')


def test_rewordings_are_told_from_other_labels():
    same = [
        "Quantity/Qty",
        "Date filed/Filing date",
        "Weight/Wt. (kg)",
        "Date of birth/DOB",
        "Price/Our price",
    ]
    other = ["Price/List price", "Start date/End date", "Width/Weight", "Min. age/Max. age", "Name/Number"]
    assert [each for each in same if label_likeness(*each.split("/")) < 0.9] == []
    assert [each for each in other if label_likeness(*each.split("/")) > 0.2] == []
