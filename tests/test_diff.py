"""Change against break. Each page is rendered once, and then stored in whatever history a test needs."""

import json
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count, pairwise
from pathlib import Path
from random import Random

import pytest
from conftest import fields, write_pages
from hypothesis import given
from hypothesis import strategies as st

from raq2sql import InputError, Store
from raq2sql import store as storage
from raq2sql.engine import targets
from raq2sql.jobs.diff.changes import Threshold, Tracker
from raq2sql.model.snapshot import Snapshot, new_snapshot_id

START = datetime(2026, 1, 1)
RECORD = """
let cost_label := first Text("Cost")
let cost := next Text(*) right_of cost_label
let sale_label := first Text("Sale")
let sale := next Text(*) right_of sale_label
return {cost: number(cost), sale: sale}"""
LIST = """
for name_head in Text("Name"), age_head in Text("Age"), name in Text(*)
where age_head right_of name_head and name in_column name_head
let age := nearest Text(*) right_of name and below age_head
return {name: name, age: number(age)}"""
CARDS = """
for heading in Text("Offers"), card in Match(class="card") where card below heading
let label := first Text("Price") inside card
let price := next Text(*) right_of label
return {price: number(price)}"""

FIELDS = 'return {cost: number(field("Cost")), discount: field("Sale")}'
RECORDS = 'for r in Record("Name", "Age") return {name: r["Name"], age: number(r["Age"])}'
COLUMN = 'for r in Record(main) return {age: number(r["Age"])}'
OFFERS = 'for r in Record("Price") return {price: number(r["Price"])}'
SECTION = 'let part := first Section("You need") let items := all Record(*) inside part return items'
EITHER = """return {cost: number(field("Cost"))}
otherwise let v := first Text(text ~ "^\\$", font_size > 20) return {cost: number(v)}"""


def record(**values):
    rows = "".join(f"<tr><th align=left>{label}<td>{value}" for label, value in values.items())
    return f"<h1>Kettle</h1><table>{rows}<tr><th align=left>Weight<td>3 kg</table>"


def table(*rows, heads=("Name", "Age")):
    body = "".join(f"<tr><td>{name}<td>{age}" for name, age in rows)
    return f"<h1>People</h1><table width=300><tr><th>{heads[0]}<th>{heads[1]}{body}</table>"


def cards(*prices, label="Price"):
    return "<h1>Offers</h1>" + "".join(f"<p class=card><b>{label}:</b> {price}" for price in prices)


def random_table(seed):
    chance = Random(seed)
    names = chance.sample(["Ann", "Bob", "Cy", "Di", "Ed"], chance.randint(0, 5))
    return [(name, chance.choice(["1", "2", "2.0", "n/a", ""])) for name in names]


def offers(*prices, label="Price"):
    style = "border:1px solid;width:150px;padding:6px"
    items = "".join(
        f"<div style='{style}'><h3>Item {price}</h3><p><b>{label}:</b> ${price}</div>" for price in prices
    )
    return f"<h1>Offers</h1><div style='display:flex;gap:9px'>{items or 'Nothing today'}</div>"


def recipe(*items, heading="You need"):
    listed = "".join(f"<li>{item}" for item in items)
    return f"<h1>Pancake</h1><h2>{heading}</h2><ul>{listed}</ul><h2>Steps</h2><ol><li>Beat<li>Fry</ol>"


def court(*rows, message=""):
    menu = "".join(f"<a href=/{word}>{word}</a> | " for word in ("Home", "Judges", "Forms", "Contact us"))
    body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return f"<nav>{menu}</nav><h1>Opinions</h1><table width=700>{body}</table>{message}<footer>Updated daily"


DOCKETS = [("CV-101", "Ames v. Birch", "$10"), ("CV-102", "In re Cole", "$25"), ("CR-7", "Dunn v. Ek", "$5")]
LATER = [
    ("CR-2210", "State v. Fox and others", "$120"),
    ("CV-9", "Gray v. Ho", "$7"),
    ("P-31", "Re Ito", "$8"),
]
PARTS = "for r in Record(main) return {docket: r[1], name: r[2], fee: number(r[3])}"
PATTERN = 'for t in Text(text ~ "^C[VR]-") return t'
PAGES = {
    "dockets": court(*DOCKETS),
    "later dockets": court(*LATER),
    "waived": court(*[(docket, name, "Waived") for docket, name, _ in DOCKETS]),
    "fee ranges": court(*[(docket, name, f"{fee}-$90") for docket, name, fee in DOCKETS]),
    "words": court(*[(word, *row[1:]) for word, row in zip(["View", "Print", "Share"], LATER, strict=True)]),
    "shifted": court(*[(name, docket, fee) for docket, name, fee in DOCKETS]),
    "renumbered": court(*[(f"2026/{docket}", name, fee) for docket, name, fee in LATER]),
    "no dockets": court(message="<p>No opinions today"),
    "failed": court(message="<p>Sorry, something went wrong."),
    "failed items": recipe().replace("<ul>", "<p>We could not load this list.<ul>"),
    "other recipe": recipe("Flour", "Butter", "Brown sugar"),
    "stacked": "<h1>Kettle</h1><p><b>Cost</b><p>$100<p><b>Weight</b><p>3 kg",
    "unavailable": record(Cost="Temporarily unavailable"),
    "0": record(Cost="$0"),
    "two costs": record(Cost="$100", cost="$90"),
    "big price": "<h1>Kettle</h1><p style='font-size:30px'>$100",
    "offers": offers(1, 2, 3),
    "no offers": offers(),
    "fee offers": offers(1, 2, 3, label="Fee"),
    "ann": table(("Ann", 30)),
    "ageless": table(("Ann", ""), ("Bob", "")),
    "one age": table(("Ann", 30), ("Bob", "")),
    "two years": table(("Ann", 30), ("Bob", 40), heads=("Name", "Years")),
    "recipe": recipe("2 eggs", "Milk", "Salt"),
    "sweet": recipe("2 eggs", "Milk", "Sugar"),
    "no items": recipe(),
    "ingredients": recipe("2 eggs", "Milk", "Salt", heading="Ingredients"),
    **{str(cost): record(Cost=f"${cost}") for cost in (100, 101, 102, 103, 120)},
    "restyled": "<p style='height:90px'>News<h1>Kettle</h1><p>Weight: 3 kg<p><b>Cost:</b> USD 100.00",
    "renamed": record(Charge="$100"),
    "renamed lower": "<p style='height:64px'>News</p>" + record(Charge="$100"),
    "dropped": record(),
    "no value": record(Cost=""),
    "sale": record(Cost="$100", Sale="10%"),
    "sold out": record(Cost="$100") + "<p>Sold out",
    "error": "<h1>Please sign in</h1>",
    "people": table(("Ann", 30), ("Bob", 40)),
    "reordered": table(("Bob", "40.0"), ("Ann", 30)),
    "older": table(("Ann", 31), ("Cy", 5)),
    "twice": table(("Ann", 30), ("Bob", 40), ("Ann", 30)),
    "nobody": table(),
    "years": table(("Ann", 30), heads=("Name", "Years")),
    "swapped": table((30, "Ann"), heads=("Age", "Name")),
    "cards": cards(1, 2),
    "no cards": cards(),
    "fee cards": cards(1, 2, label="Fee"),
    **{f"random{seed}": table(*random_table(seed)) for seed in range(6)},
    **{f"repeats{seed}": table(*random_table(seed), *random_table(seed + 1)) for seed in range(4)},
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A store in which each page has these versions, a day apart: "down" fails, "A -> URL" is redirected,
    and "A without X" lost the request X."""
    folder, numbers = tmp_path_factory.mktemp("diff"), count()
    with targets.captured([write_pages(folder / "pages", PAGES)]) as snapshots:
        rendered = {Path(each.page).stem: each for each in snapshots}
    rendered["down"] = Snapshot("", START, error="HTTP 503")

    def stored(*versions, **pages):
        store = Store(folder / f"{next(numbers)}.db", warn=False)
        with storage.Writer(store.path) as writer:
            for page, names in (pages or {"page": versions}).items():
                for day, version in enumerate(names):
                    name, _, address = version.partition(" -> ")
                    name, *lost = name.split(" without ")
                    source = {"page": page, "url": page, "captured_at": START + timedelta(day)}
                    source["lost_requests"] = (
                        None if lost == ["record"] else [f"http://x/{each}" for each in lost]
                    )
                    source |= {"redirected": bool(address), "final_url": address}
                    writer.add(replace(rendered[name], snapshot_id=new_snapshot_id(), **source))
        return store

    return stored


def labels(diff):
    return [outcome.label for outcome in diff]


def story(text):
    """Each version of "100: first; renamed: new break", with the status that it should have."""
    return [tuple(part.split(": ")) for part in text.split("; ")]


STORIES = {
    RECORD: [
        "100: first; 100: unchanged; restyled: unchanged; 120: changed",
        "100: first; no value: changed; 100: changed; unavailable: changed",
        "100: first; stacked: new break",
        "100: first; renamed: new break; renamed: continuing break; 100: recovered, unchanged",
        "100: first; down: new break; down: continuing break; 120: recovered, changed; down: new break",
        "100: first; error: new break; down: continuing break; error: continuing break",
        "100: first; down: new break; renamed: new break; renamed lower: continuing break",
        "down: new break; down: continuing break; 100: recovered, first; 100: unchanged",
        "100: first; sale: changed; 100: new break; 120: continuing break; sale: recovered, unchanged",
        "sale: first; 100: new break; renamed: new break",
        "dropped: first; dropped: unchanged; 100: changed; dropped: new break",
        "100: first; error -> http://x/login: new break; 120: recovered, changed",
        "error -> http://x/in: new break; error -> http://x/in: continuing break; 100: recovered, first",
        "100 -> https://x/a: first; 120 -> https://x/a: changed; 120 -> https://x/moved: unchanged",
        "100: first; 0 without api: new break; 0 without api: continuing break; 120: recovered, changed",
        "100 without ads: first; 120 without ads: changed; 0 without ads without api: new break",
        "100: first; 100 without ads: unchanged; 120 without ads: changed",
        "100 without record: first; 120 without ads: changed",
    ],
    FIELDS: [
        "100: first; restyled: unchanged; no value: changed; renamed: new break; 120: recovered, changed",
        "100: first; two costs: changed; dropped: new break; error: continuing break",
        "100: first; sale: changed; 100: new break",
    ],
    RECORDS: [
        "people: first; years: new break",
        "people: first; older: changed; nobody: changed; nobody: unchanged; two years: new break",
        "people: first; ageless: new break; error: new break; nobody: recovered, changed",
    ],
    COLUMN: ["people: first; one age: changed; two years: new break; nobody: recovered, changed"],
    OFFERS: [
        "offers: first; no offers: changed; no offers: unchanged; fee offers: new break",
        "offers: first; error: new break",
    ],
    SECTION: [
        "recipe: first; sweet: changed; no items: changed; ingredients: new break",
        "recipe: first; other recipe: changed; failed items: new break",
    ],
    PARTS: [
        "dockets: first; later dockets: changed; waived: changed; no dockets: changed; dockets: changed",
        "dockets: first; words: new break; words: continuing break; words: continuing break;"
        " later dockets: recovered, changed",
        "dockets: first; no dockets: changed; words: new break",
        "dockets: first; shifted: new break",
        "dockets: first; fee ranges: new break; fee ranges: continuing break",
        "dockets: first; failed: new break; failed: continuing break; error: new break",
    ],
    PATTERN: [
        "dockets: first; no dockets: changed; later dockets: changed",
        "dockets: first; renumbered: new break; failed: continuing break; error: continuing break",
    ],
    EITHER: [
        "100: first; big price: unchanged; 120: changed; renamed: new break; big price: recovered, changed",
        "100: first; no value: changed; error: new break",
    ],
    LIST: [
        "people: first; reordered: unchanged; older: changed; nobody: changed; people: changed",
        "people: first; years: new break; error: new break; nobody: recovered, changed; error: new break",
        "people: first; swapped: new break; people: recovered, unchanged",
    ],
    CARDS: ["cards: first; no cards: changed; no cards: unchanged; fee cards: new break"],
    'let title := first Text(tag="h1") return title': [
        "100: first; error -> http://x/login?a: new break; error -> http://x/login?b: continuing break",
        "100 -> http://x/a?utm_id=1: first; people -> https://www.x/a/?utm_id=2: changed;"
        " error -> http://x/in: new break",
    ],
    'let a := first Text("Cost") let b := first Text("Charge")'
    " let v := next Text(*) right_of a or right_of b return v": [
        "100: first; renamed: unchanged; 120: changed; dropped: new break"
    ],
    'for t in Match(text="Name"), c in Match(tag="td") where RA(t, c, [x:equal]) return c': [
        "people: first; nobody: changed; error: new break"
    ],
    'for h in Text("Name"), n in Text(*) where n in_column h let a := next Text(*) right_of n'
    " where number(a) > 35 return n": ["people: first; older: changed"],
    'let l := first Text("Cost") for v in Text(*) where l left_of v return v': [
        "100: first; no value: changed; renamed: new break"
    ],
    'let l := first Text(text ~ "Cost") for v in Text(*) where l left_of v return v': [
        "100: first; renamed: new break"
    ],
    'for v in Text(*) where exists(for l in Text("Cost") where v right_of l) return v': [
        "100: first; no value: changed; renamed: new break"
    ],
    'let l := first Text("Cost") let v := next Text(*) right_of l'
    ' let s := first Text("Sold out") return v, s': ["sold out: first; 100: changed"],
}


@pytest.mark.parametrize("query", STORIES, ids=range(len(STORIES)))
def test_each_version_has_its_status_however_it_is_asked_for(query, history):
    stories = {f"page?it's[{number:02}]": story(text) for number, text in enumerate(STORIES[query])}
    store = history(**{page: [name for name, _ in told] for page, told in stories.items()})
    every = list(store.diff(query, all=True))
    assert [(each.page, each.label) for each in every] == [
        (page, label) for page, told in stories.items() for _, label in told
    ]

    def brief(outcomes):
        return [(each.old, each.new, each.label, each.changes) for each in outcomes]

    for day in range(max(map(len, stories.values()))):
        time = START + timedelta(day)
        tonight = store.diff(query, since=time, until=time)
        assert brief(tonight) == brief(each for each in every if each.new.captured_at == time)
    later = store.diff(query, all=True, since=START + timedelta(2))
    assert brief(later) == brief(each for each in every if each.new.captured_at >= START + timedelta(2))


def test_a_page_that_recovers_is_compared_with_its_last_good_version(history):
    [outcome] = history("100", "101", "renamed", "down", "120").diff(RECORD)
    assert outcome.old.captured_at == START + timedelta(1)
    assert outcome.changes == [({"cost": 101, "sale": None}, {"cost": 120, "sale": None})]


def test_only_a_new_break_hides_a_change_in_the_exit_status(history):
    store = history(
        broke=["100", "renamed"], changed=["100", "120"], dead=["100", "down", "down"], new=["100"]
    )
    assert labels(store.diff(RECORD)) == ["new break", "changed", "continuing break", "first"]
    statuses = {glob: store.diff(RECORD, page=glob).exit_status for glob in ("*", "[cdn]*", "[dn]*")}
    assert statuses == {"*": 3, "[cdn]*": 1, "[dn]*": 0}


@pytest.mark.parametrize(
    ("query", "versions", "anchor", "words"),
    [
        (RECORD, ["100", "renamed"], "cost_label", '"Cost" became "Charge"'),
        (RECORD, ["100", "renamed lower"], "cost_label", '"Cost" became "Charge"'),
        (RECORD, ["100", "dropped"], "cost_label", '"Cost" is gone, and "Weight" stands in its place'),
        (RECORD, ["100", "error"], "cost_label", 'starts "Please sign in"'),
        (RECORD, ["100", "down"], None, "the capture failed: HTTP 503"),
        (RECORD, ["100", "error -> http://x/login"], None, "redirected to http://x/login"),
        (LIST, ["people", "years"], "age_head", '"Age" became "Years"'),
        (LIST, ["people", "swapped"], "age_head", "`where age_head right_of name_head` removed the last"),
        (
            RECORD,
            ["100", "0 without api"],
            "http://x/api",
            "the rows differ, and http://x/api failed to load",
        ),
        (
            FIELDS,
            ["100", "renamed"],
            "cost",
            'cost := field("Cost") no longer matches: "Cost" became "Charge"',
        ),
        (FIELDS, ["100", "error"], "cost", 'starts "Please sign in"'),
        (RECORDS, ["people", "two years"], "r", '"Age" became "Years"'),
        (COLUMN, ["people", "two years"], "age", '"Age" became "Years"'),
        (OFFERS, ["offers", "fee offers"], "r", '"Price:" became "Fee:"'),
        (SECTION, ["recipe", "ingredients"], "part", '"You need" became "Ingredients"'),
        (CARDS, ["cards", "fee cards"], "label", '"Price:" became "Fee:"'),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_break_says_what_stands_there_now(query, versions, anchor, words, history):
    [outcome] = history(*versions).diff(query)
    [cause] = outcome.causes
    assert (cause.anchor, outcome.changes) == (anchor, [])
    assert words in cause.message


@pytest.mark.parametrize(
    ("version", "field", "words"),
    [
        ("words", "docket", 'docket had values like "CV-101", and has "View"'),
        ("fee ranges", "fee", "fee is null in every row"),
        ("failed", "docket", 'the page says "Sorry, something went wrong."'),
    ],
)
def test_values_of_another_kind_are_a_break_that_names_mend(version, field, words, history):
    store = history("dockets", version)
    [outcome] = found = store.diff(PARTS)
    assert [(each.kind, each.anchor, each.message) for each in outcome.causes] == [("values", field, words)]
    assert f"raq2sql mend QUERY --db {store.path}" in str(found.notices[-1])
    assert labels(store.diff(PARTS, optional=["docket", "name", "fee"])) == ["changed"]


def test_an_optional_anchor_may_go(history):
    store = history("sale", "100")
    [outcome] = store.diff(RECORD, optional=["sale_label"])
    assert [change.fields for change in outcome.changes] == [["sale"]]
    with pytest.raises(InputError, match="no field or variable 'label'"):
        store.diff(RECORD, optional="label")


@pytest.mark.parametrize(
    ("query", "versions", "optional"),
    [
        (FIELDS, ["sale", "100"], "discount"),
        (RECORD, ["sale", "100"], "sale"),
        (RECORD, ["100", "120 without ads"], "http://x/ads"),
    ],
)
def test_a_field_or_a_request_may_be_optional(query, versions, optional, history):
    store = history(*versions)
    assert labels(store.diff(query)) == ["new break"]
    assert labels(store.diff(query, optional=optional)) == ["changed"]


def test_a_redirect_to_another_item_is_a_break_though_its_labels_are_the_same(history):
    redirects = {
        "http://x/a?id=5": ("http://x/a?id=6", "new break"),
        "http://x/b/5-kettle": ("http://x/b/6-toaster", "new break"),
        "http://x/c?id=5": ("http://x/c?id=5&lang=en", "changed"),
        "http://x/d/5": ("http://x/shop/kettle-5", "changed"),
    }
    store = history(**{page: ["100", f"120 -> {reached}"] for page, (reached, _) in redirects.items()})
    assert labels(store.diff(RECORD)) == [label for _, label in redirects.values()]


@pytest.mark.parametrize(
    ("query", "good", "broken"),
    [(RECORD, "100", "renamed"), (FIELDS, "100", "renamed"), (RECORDS, "people", "two years")],
)
def test_a_break_outlasts_the_pruning_of_its_last_good_snapshot(query, good, broken, history):
    store = history(
        broke=[good, broken, broken, broken], mended=[good, broken, broken, good], never=[broken] * 4
    )
    for day in (1, 3):
        store.prune(before=START + timedelta(day))
        assert [each.status == "broken" for each in store.diff(query)] == [True, False, False]
        assert labels(store.diff(query, page="broke")) == ["continuing break"]


def test_a_table_that_shrinks_to_one_row_keeps_that_row(history):
    [outcome] = history("people", "ann").diff(RECORDS)
    assert outcome.changes == [({"name": "Bob", "age": 40}, None)]


def test_a_value_that_goes_null_in_doubt_says_so(history):
    [notice] = history("100", "two costs").diff(FIELDS).notices
    assert '"$100" and "$90"' in notice.message


def test_a_list_is_compared_as_one_value_in_every_format(history, tmp_path):
    found = history("recipe", "sweet").diff(SECTION)
    old, new = (["2 eggs", "Milk", last] for last in ("Salt", "Sugar"))
    assert [each.changes for each in found] == [[({"items": old}, {"items": new})]]
    assert '~ items ["2 eggs","Milk","Salt"] -> ["2 eggs","Milk","Sugar"]' in repr(found)
    assert [json.loads(row["new"]) for row in found.rows] == [new]
    for name in ("diff.json", "diff.html"):
        found.write(tmp_path / name)
    assert json.loads((tmp_path / "diff.json").read_text())[0]["changed"][0]["new"] == {"items": new}
    assert (tmp_path / "diff.html").read_text().count('"colour":"changed","label"') == 6


def test_rows_are_matched_by_key_or_else_compared_whole(history):
    store = history("people", "older")
    ann, older, bob, cy = (
        {"name": n, "age": a} for n, a in [("Ann", 30), ("Ann", 31), ("Bob", 40), ("Cy", 5)]
    )
    [keyed], [whole] = store.diff(LIST, key="name"), store.diff(LIST)
    assert keyed.changes == [(ann, older), (None, cy), (bob, None)]
    assert whole.changes == [(None, older), (None, cy), (ann, None), (bob, None)]
    [copied] = history("people", "twice").diff(LIST)
    assert copied.changes == [(None, ann)]


@pytest.mark.parametrize("versions", [["people", "twice"], ["twice", "people"], ["twice", "twice"]])
def test_a_key_that_is_not_unique_shows_the_duplicates(versions, history):
    with pytest.raises(InputError, match="key name is not unique on page") as raised:
        history(*versions).diff(LIST, key="name")
    assert str(raised.value).count('name="Ann", age=30') == 2
    assert "Bob" not in str(raised.value)


@pytest.mark.parametrize("threshold", [2, "2", " 2.5 %", "2%"])
def test_small_steps_add_up_past_the_threshold(threshold, history):
    store = history("100", "101", "down", "102", "103", "102")
    changed = [each for each in store.diff(RECORD, all=True, threshold=threshold) if each.changes]
    assert [(old["cost"], new["cost"]) for each in changed for old, new in each.changes] == [(100, 103)]
    assert labels(store.diff(RECORD, threshold=threshold, until=START + timedelta(4))) == ["changed"]
    assert labels(store.diff(RECORD, threshold=threshold)) == ["unchanged"]


def test_threshold_reads_numbers_as_written_and_hides_no_null():
    assert Threshold.of(0.1).hides(1.0, 1.1)
    assert not Threshold.of(0.1).hides(1.0, 1.11)
    assert not Threshold.of(5).hides(1.0, None)
    assert not Threshold.of("50%").hides(0.0, 0.001)
    assert not Threshold.of(5).hides(True, False)


def test_two_snapshots_are_compared_as_given(history):
    store = history(a=["100", "renamed"], b=["120", "down"])
    cheap, renamed, dear, down = (row["snapshot_id"] for row in store.snapshots())
    assert [
        (old["cost"], new["cost"]) for [(old, new)] in (o.changes for o in store.diff(RECORD, dear, cheap))
    ] == [(120, 100)]
    pairs = [(cheap, cheap), (cheap, renamed), (cheap, down), (down, cheap)]
    assert [store.diff(RECORD, *pair).exit_status for pair in pairs] == [0, 3, 3, 3]


def test_against_shows_the_past_results_that_an_edit_changes(history):
    store = history("100", "renamed", "down", "120")
    edited = store.diff(RECORD, against=RECORD.replace('"Cost"', '"Cost" or "Charge"'))
    assert [each.changes for each in edited] == [
        [],
        [({"cost": None, "sale": None}, {"cost": 100, "sale": None})],
        [],
    ]
    retyped = RECORD.replace("number(cost), sale: sale", "cost, size: cost.font_size")
    [outcome] = store.diff(RECORD, against=retyped, until=START)
    assert outcome.changes == [
        ({"cost": 100, "sale": None, "size": None}, {"cost": "$100", "sale": None, "size": 16})
    ]


@pytest.mark.parametrize(
    ("arguments", "options", "reason"),
    [
        ((), {"key": "price"}, "no field 'price'"),
        ((), {"threshold": "-1"}, "not a threshold"),
        ((), {"threshold": "nan"}, "not a threshold"),
        ((), {"threshold": "1,5"}, "not a threshold"),
        (("a",), {}, "two snapshots"),
        (("a", "b'"), {}, "no snapshot 'a'"),
        (("a", "b"), {"all": True}, "nothing else to choose"),
    ],
)
def test_bad_requests_are_refused(arguments, options, reason, history):
    with pytest.raises(InputError, match=reason):
        history("100").diff(RECORD, *arguments, **options)


def test_an_exported_folder_gives_the_same_diff(history, tmp_path):
    store = history(a=["100", "renamed", "120"], b=["sale", "100", "100"])
    store.export(tmp_path / "folder")
    assert list(Store(tmp_path / "folder").diff(RECORD).rows) == list(store.diff(RECORD).rows)


def test_an_empty_scope_says_so(history):
    diff = history("100").diff(RECORD, page="other")
    assert (len(diff), diff.exit_status) == (0, 0)
    assert "no snapshot matches" in str(diff.notices[0])


def test_the_terminal_gets_no_control_character_and_a_long_break_twice(history):
    store = history(**{"a\x1b[2J\nb": ["100", *["down"] * 5]})
    headings = [line for line in repr(store.diff(RECORD, all=True)).splitlines() if "last good" in line]
    assert headings == [
        r"new break: a\u001b[2J\nb (2026-01-02, last good 2026-01-01)",
        r"continuing break: a\u001b[2J\nb (2026-01-06, last good 2026-01-01)",
    ]


def applied(rows, changes):
    counts = Counter(tuple(row.values()) for row in rows)
    for old, new in changes:
        if old is not None:
            assert counts[tuple(old.values())] > 0
            counts[tuple(old.values())] -= 1
        if new is not None:
            counts[tuple(new.values())] += 1
    return +counts


@pytest.mark.parametrize(("key", "kinds"), [("name", ["random"]), ((), ["random", "repeats"])])
def test_applying_a_diff_to_the_old_rows_gives_the_new_rows(key, kinds, history):
    chance = Random(1)
    names = [name for name in PAGES if name.startswith(tuple(kinds))] + ["nobody", "years", "down"]
    store = history(**{f"page{number}": chance.choices(names, k=15) for number in range(20)})
    rows = {}
    for row in store.run(LIST, all=True):
        rows.setdefault(row["_snapshot"], []).extend(fields([row]))
    compared = [each for each in store.diff(LIST, all=True, key=key) if each.old and not each.causes]
    assert len(compared) > 150
    for outcome in compared:
        old, new = (rows.get(version.snapshot, []) for version in (outcome.old, outcome.new))
        assert applied(old, outcome.changes) == applied(new, [])
        assert all(before != after for before, after in outcome.changes)


ROWS = st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.integers(0, 9)), max_size=5)


@given(st.lists(ROWS, min_size=2, max_size=8), st.booleans(), st.integers(0, 3))
def test_reported_rows_stay_within_the_threshold_of_the_real_ones(versions, keyed, threshold):
    versions = [list(dict(rows).items()) if keyed else rows for rows in versions]
    tracker = Tracker(["name", "age"], ["name"] * keyed, Threshold.of(threshold))
    reported = Counter(versions[0])
    for old, new in pairwise(versions):
        changes = tracker.changes(old, new)
        reported = applied([dict(enumerate(row)) for row in reported.elements()], changes)
        in_order = (
            sorted((name, age is None, age or 0) for name, age in rows) for rows in (reported.elements(), new)
        )
        for told, real in zip(*in_order, strict=True):
            assert told[:2] == real[:2]
            assert abs(told[2] - real[2]) <= threshold
