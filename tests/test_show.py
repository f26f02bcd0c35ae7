"""The file that `show` writes, opened in a real browser."""

from pathlib import Path

import pytest
from browsing import is_in_view, launched, lit, marked, text_in

from raq2sql import InputError
from raq2sql.jobs.show import showing

EXAMPLES = Path(__file__).parent.parent / "examples"
DELIVERY = EXAMPLES / "delivery.raq"
MARKUP = "</script></text><img src=x onerror=alert(1)>\"'"
PARAGRAPH = " ".join(f"word{number}" for number in range(60))
PAGES = {
    "kettle": (EXAMPLES / "kettle.html").read_text(),
    "long": f"<p style='width:300px'>{PARAGRAPH}<table style='margin-top:3000px'>"
    "<tr><th>Carrier<th>Cost<tr><td>Barge<td>$2</table>",
    "wide": "<table style='width:1250px'><tr><th>Name<th align=right>Cost"
    + "".join(f"<tr><td height=90>Item {number}<td align=right>${number}.50" for number in range(60)),
    "styled": """<body style="background:#102030; color:#eee">
        <ol style="font:italic 20px Courier"><li>First</ol>
        <p style="background:#ffee00; color:#000; border:1px solid">Boxed""",
    "odd": f"<p title='&lt;/script>'>{MARKUP.replace('<', '&lt;')}",
}

ROWS = "".join(f"<tr><td>Item {number}<td>${number}.50" for number in range(60))
PANEL = f"""<div style="height:120px; overflow:auto">
    <table><tr><th>Name<th>Cost{ROWS}</table></div>
    {"<p>Other text, which stands where the rows would" * 40}
    <p style="position:absolute; top:700px; left:500px">Serial: X99
    <div style="position:fixed; top:680px; left:0; width:100%; height:100px; background:#123; color:#fff">
    We use cookies</div>"""
ITEMS = 'for r in Record("Name") return {name: r["Name"], cost: r["Cost"]}'


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


@pytest.fixture(scope="module")
def photographed(store_of):
    return store_of({"panel": PANEL}, screenshot=True)


@pytest.fixture(scope="module")
def browser(store, photographed):
    with launched() as browser:
        yield browser


@pytest.fixture
def shown(store, opened, tmp_path):
    def show(query, **scope):
        store.show(query, tmp_path / "look.html", **scope)
        return opened(tmp_path / "look.html")

    return show


def point_at(tab, locator):
    box = locator.bounding_box()
    tab.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return tab.locator("#tip").inner_text()


def test_pointing_at_a_row_lights_its_boxes_each_in_its_own_colour(shown):
    tab = shown(DELIVERY, page="*kettle*")
    assert tab.locator("tbody td").all_inner_texts() == [
        "Post",
        "3.9",
        "Courier",
        "8",
        "Collect in store",
        "null",
    ]
    assert tab.locator(".legend button").all_inner_texts() == [
        "carrier_head 1",
        "cost_head 1",
        "carrier 3",
        "cost 3",
    ]
    tab.hover("tr:has-text('Courier')")
    assert lit(tab) == ["carrier_head", "cost_head", "carrier", "cost"]
    colours = tab.eval_on_selector_all(
        ".mark.lit", "marks => marks.map(mark => getComputedStyle(mark).stroke)"
    )
    assert len(set(colours)) == 4
    assert "$8.00" in point_at(tab, tab.locator(".mark.lit").last)
    assert tab.locator("tr.lit").inner_text().startswith("Courier")


def test_pointing_at_any_box_gives_its_text_and_properties(shown):
    tab = shown(DELIVERY, page="*kettle*")
    told = point_at(tab, tab.locator("svg text", has_text="Net price")).split("\n")
    assert {"phrase, for Text", "Net price", "dt", "bold"} <= set(told)
    tab.mouse.down()
    tab.mouse.up()
    tab.mouse.move(5, 5)
    assert tab.is_visible("#tip")
    tab.keyboard.press("Escape")
    assert not tab.is_visible("#tip")


def test_the_papers_anchor_is_drawn_though_it_is_not_returned(shown):
    query = """for T in Match(text="Days"), C in Match(*)
        where RA(T, C, [x:equal, y:meets_inverse or before_inverse]) return C"""
    tab = shown(query, page="*kettle*")
    tab.hover("tbody tr")
    assert lit(tab) == ["T", "C"]
    assert {"element, for Match", "5", "td"} <= set(point_at(tab, tab.locator(".mark.lit").last).split("\n"))


def test_records_fields_and_each_item_of_a_list_are_drawn(shown):
    query = """return {cost: field("Zebra"), days: 0}
        otherwise for r in Record("Carrier") let parts := all Text(*) inside r
        return {days: count(parts), cost: r["Cost"]}"""
    tab = shown(query, page="*kettle*")
    assert tab.locator("tbody td").all_inner_texts()[:2] == ["$3.90", "3"]
    tab.hover("tr:has-text('$3.90')")
    assert lit(tab) == ["r", "parts", "parts", "parts", 'r["Cost"]']
    told = point_at(tab, tab.locator("svg text", has_text="$8.00"))
    assert "$8.00" in told
    assert tab.locator("tr.lit").inner_text().startswith("$8.00")


def test_a_row_turns_to_its_page_and_scrolls_to_its_boxes(shown):
    tab = shown(DELIVERY)
    tab.hover("tr:has-text('Barge')")
    assert tab.locator("figure bdi").inner_text() == "long.html"
    assert is_in_view(tab.locator(".mark.lit").last)
    tab.focus("td:has-text('kettle.html')")
    tab.keyboard.press("ArrowDown")
    assert tab.locator("figure bdi").inner_text() == "kettle.html"
    assert len(lit(tab)) == 4


def test_wrapped_text_is_drawn_whole_and_in_its_box(shown):
    tab = shown('for a in Text(text ~ "word0") return a', page="*long*")
    lines = tab.locator("svg text", has_text="word")
    assert " ".join(lines.all_text_contents()) == PARAGRAPH
    mark = tab.locator(".marks .mark").bounding_box()
    for box in (line.bounding_box() for line in lines.all()):
        assert mark["x"] <= box["x"] + 2 and box["x"] + box["width"] <= mark["x"] + mark["width"] + 2
        assert mark["y"] < box["y"] + box["height"] / 2 < mark["y"] + mark["height"]


def test_with_no_rows_it_shows_the_anchors_and_the_reason(shown):
    tab = shown(DELIVERY.read_text().replace('"Cost"', '"Costs"'), page="*kettle*")
    assert 'matched nothing\n\nthe closest text is "Cost"' in tab.locator(".reason").inner_text()
    assert tab.locator(".legend b").all_inner_texts() == ["1", "0", "3", "0"]


def test_text_of_pages_and_queries_stays_text(shown):
    tab = shown('for a in Text(text != "</pre><img src=y>") # <img src=z>\nreturn {"<img>": a}', page="*odd*")
    assert tab.locator("td").inner_text() == tab.locator("svg text").text_content() == MARKUP
    assert {MARKUP, "</script>"} <= set(point_at(tab, tab.locator(".marks .mark")).split("\n"))
    assert tab.locator("img").count() == 0


def test_a_page_given_by_name_is_shown_as_a_screenshot(raq2sql, opened, tmp_path):
    ran = raq2sql("show", DELIVERY, EXAMPLES / "kettle.html", "-o", "look.html")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")
    tab = opened(tmp_path / "look.html")
    assert (tab.locator("svg image").count(), tab.locator("svg text").count()) == (1, 0)
    assert "Post" in point_at(tab, tab.locator("[data-label=carrier]").first)


def test_a_page_with_no_screenshot_is_drawn_with_its_colours_fonts_and_markers(shown):
    tab = shown('return {a: field("None")}', page="*styled*")
    first = tab.locator("svg text", has_text="First")
    looks = [first.get_attribute(name) for name in ("fill", "font-style", "font-family")]
    assert looks == ["#eeeeee", "italic", '"Courier", monospace']
    assert tab.locator(".paper rect").get_attribute("fill") == "#102030"
    assert [
        tab.locator(each).count() for each in ("rect[fill='#ffee00']", ".border", "text:text-is('1.')")
    ] == [1] * 3


def test_a_box_that_the_screenshot_does_not_show_is_drawn_with_what_it_holds(photographed, opened, tmp_path):
    photographed.show(ITEMS.replace("}", ', serial: field("Serial")}'), tmp_path / "look.html")
    tab = opened(tmp_path / "look.html")
    for text in ("$12.50", "X99"):  # One is scrolled out of its panel, and one is under the banner.
        tab.hover(f"tr:has-text('Item 12') td:has-text('{text}')")
        assert text_in(tab.locator(".mark.aimed"), ".patch text") == text
    tab.hover("td:has-text('$0.50')")
    assert text_in(tab.locator(".mark.aimed"), ".patch text") == ""
    assert tab.locator(".mark.faint").count() > 50
    tab.click("text=Uncover")
    assert "$12.50" in point_at(tab, tab.locator(".uncovered text", has_text="$12.50"))


def test_a_click_holds_a_row_and_a_resting_pointer_leaves_the_keys_alone(shown):
    tab = shown(ITEMS, page="*wide*")
    tab.click("td:has(:text-is('Item 2'))")
    tab.hover("td:has(:text-is('Item 5'))")
    assert marked(tab, ".aimed") == ["Item 2"]
    tab.keyboard.press("Escape")
    for _ in range(40):  # The list scrolls under the pointer.
        tab.keyboard.press("ArrowDown")
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert marked(tab, ".aimed") == ["Item 42"]
    assert tab.locator("td:focus").evaluate("cell => getComputedStyle(cell).outlineStyle") == "solid"
    assert tab.locator(".below").inner_text() == "↓ 16 more rows"


def test_pages_fit_a_cell_goes_to_its_own_box_and_zooming_keeps_the_place(shown):
    tab = shown(ITEMS, page="*wide*")
    tab.click("td:has(:text-is('$40.50'))")
    assert all(map(is_in_view, tab.locator(".mark.lit").all()))
    for name in ("Fit", "Zoom in", "Zoom in", "Zoom out"):
        tab.get_by_role("button", name=name).click()
        assert marked(tab, ".aimed") == ["$40.50"] and is_in_view(tab.locator(".mark.aimed"))
    tab.hover("td:has(:text-is('Item 40'))")
    assert marked(tab, ".aimed") == ["Item 40"] and is_in_view(tab.locator(".mark.aimed"))


def test_a_text_far_down_the_page_is_found_and_walked_from_by_keys(shown):
    tab = shown(ITEMS, page="*wide*")
    tab.fill("[type=search]", "item 57")
    assert is_in_view(tab.locator(".outline"))
    for key in ("Tab", "ArrowDown", "ArrowRight"):
        tab.keyboard.press(key)
    assert tab.locator("#tip p").inner_text() == "$58.50"


def test_rows_past_the_limit_are_counted_and_not_drawn(store, opened, tmp_path, monkeypatch):
    monkeypatch.setattr(showing, "MOST_ROWS", 2)
    [notice] = store.show(DELIVERY, tmp_path / "look.html", page="*kettle*")
    assert notice.message == "only the first 2 rows are drawn"
    assert opened(tmp_path / "look.html").locator("tr").last.inner_text() == "and 1 more row, not drawn"


def test_too_many_pages_are_refused_before_any_is_rendered(raq2sql, tmp_path):
    for number in range(showing.MOST_SNAPSHOTS + 1):
        (tmp_path / f"{number}.html").write_text("<script>while (true);</script>")
    ran = raq2sql("show", DELIVERY, ".", "-o", "look.html")
    assert ran.returncode == 2
    assert "at most 100 snapshots, and this is 101" in ran.stderr


def test_it_writes_over_no_file_but_its_own(store, tmp_path):
    (saved := tmp_path / "saved.html").write_text("<p>A saved page")
    for path, said in (
        (saved, "did not make it"),
        (store.path, "it is a store"),
        (tmp_path / "a/b", "no folder"),
    ):
        with pytest.raises(InputError, match=said):
            store.show(DELIVERY, path)
    assert saved.read_text() == "<p>A saved page"
    store.show(DELIVERY, tmp_path / "look.html", page="*kettle*")
    store.show(DELIVERY, tmp_path / "look.html", page="*long*")
    assert "Barge" in (tmp_path / "look.html").read_text()
    with pytest.raises(InputError, match="no snapshot matches"):
        store.show(DELIVERY, tmp_path / "look.html", page="absent")
