"""The HTML report of a diff, opened in a real browser."""

import pytest
from browsing import is_in_view, launched, marked

ITEMS = 'for r in Record("Name", "Cost") return {name: r["Name"], cost: number(r["Cost"])}'
HOSTILE = "</script><img src=x onerror=alert(1)>"
COSTS = {f"Item {number}": 100 + 10 * number for number in range(60)}


def table(costs, heading="Cost", above=0):
    rows = "".join(
        f"<tr><td height=60>{name.replace('<', '&lt;')}<td align=right>${cost}"
        for name, cost in costs.items()
    )
    head = f"<tr><th align=left>Name<th align=right>{heading}"
    return f"<table style='width:1250px; margin-top:{above}px'>{head}{rows}"


def edited():
    costs = {
        HOSTILE if name == "Item 50" else name: cost for name, cost in COSTS.items() if name != "Item 30"
    }
    return costs | {"Item 10": 5}


HISTORIES = {
    "edited": [table(COSTS), table(edited(), above=1500)],
    "drifting": [table(COSTS | {"Item 0": cost}) for cost in (100, 102, 103)],
    "mended": [table(COSTS), *[table(COSTS, "Charge")] * 3, table(COSTS)],
    "dearer": [table(COSTS), table({name: cost + 1 for name, cost in COSTS.items()}, above=900)],
}


@pytest.fixture(scope="module")
def store(history_of):
    return history_of(HISTORIES)


@pytest.fixture(scope="module")
def browser(store):
    with launched() as browser:
        yield browser


@pytest.fixture
def report(store, opened, tmp_path):
    def write(page, **options):
        store.diff(ITEMS, page=page, **options).write(tmp_path / "diff.html")
        tab = opened(tmp_path / "diff.html")
        return tab, *tab.locator("figure").all()

    return write


def test_each_row_brings_both_versions_to_its_place(report):
    tab, old, new = report("edited", key="name")
    left, right = old.bounding_box(), new.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert (marked(old, ".lit"), marked(new, ".lit")) == (["$200"], ["$5"])
    for name, having, lacking, neighbour in (
        ("Item 30", old, new, "Item 29"),
        (HOSTILE, new, old, "Item 49"),
    ):
        tab.locator("tbody tr", has_text=name).hover()
        assert marked(having, ".lit")[0] == name
        assert is_in_view(lacking.locator("text", has_text=neighbour))
        assert all(map(is_in_view, tab.locator(".mark.lit").all()))
    assert tab.locator("img").count() == 0


def test_with_no_key_a_row_goes_to_its_like_and_those_below_the_edge_are_counted(report):
    tab, old, new = report("dearer")
    shown = sum(
        row.bounding_box()["y"] + 30 < old.bounding_box()["y"] for row in tab.locator("tr.added").all()[:12]
    )
    assert tab.locator(".below").inner_text() == f"↓ {120 - shown} more rows"
    tab.locator("tr.added", has_text="Item 44").hover()
    assert marked(old, ".gap") == ["Item 44 $540"] and marked(new, ".lit") == ["Item 44", "$541"]
    assert all(map(is_in_view, tab.locator(".mark.lit").all()))


def test_a_change_from_the_last_reported_value_says_what_the_page_shows(report):
    remark = "(last reported as 100; the version before shows 102)"
    tab, old, new = report("drifting", key="name", threshold=2)
    assert (marked(old, ".lit"), marked(new, ".lit")) == (["$102"], ["$103"])
    assert f"100 → 103 {remark}" in tab.inner_text("tr.changed")
    assert "more than 2 from the value that was last reported" in tab.inner_text("header")
    tab, old, new = report("drifting", threshold=2)
    tab.hover("tr.removed")
    assert marked(old, ".lit") == ["Item 0", "$102"] and remark in tab.inner_text("tr.removed")


def test_every_break_that_is_counted_is_shown(report):
    tab, old, new = report("mended", all=True)
    assert "1 new break, 2 continuing breaks" in tab.inner_text("h1")
    assert tab.locator(".status").all_inner_texts() == [
        "new break",
        "recovered, unchanged",
        "continuing break",
    ]
    assert "This stands for 2 continuing breaks, from 2026-01-03 on." in tab.inner_text("tbody")
    assert '"Cost" became "Charge"' in tab.locator(".cause").first.inner_text()
    assert (marked(old, ".lit.removed"), marked(new, ".lit.changed")) == (["Cost"], ["Charge"])
