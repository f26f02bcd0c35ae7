"""The studio, driven in a real browser by pointer and by keyboard."""

import csv
import json
from contextlib import ExitStack
from pathlib import Path

import duckdb
import pytest
from browsing import launched
from playwright.sync_api import expect
from studios import serving

EXAMPLES = Path(__file__).parents[1] / "examples"
KETTLE, SHOP = ((EXAMPLES / f"{name}.html").read_text("utf-8") for name in ("kettle", "shop"))
MARKUP = "</script><img src=x onerror=alert(1)>"
TEAPOT = KETTLE.replace("Blue kettle", "Green teapot").replace("12.50", "18.90").replace("3 kg", "1 kg")
HISTORIES = {
    "item/kettle": [KETTLE],
    "item/teapot": [TEAPOT],
    "item/voucher": [
        KETTLE.replace("<dt>Weight</dt><dd>3 kg</dd>", "").replace("Blue", MARKUP.replace("<", "&lt;"))
    ],
    "shop": [SHOP],
    "renamed": [KETTLE, KETTLE.replace("Cost", "Charge")],
}
DELIVERY = (
    '# By carrier\nfor r in Record("Carrier", "Cost")\nreturn {carrier: r["Carrier"], cost: r["Cost"]}\n'
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def store(history_of):
    return history_of(HISTORIES)


@pytest.fixture(scope="module")
def browser(store):
    with launched(online=True) as browser:
        yield browser


class Studio:
    def __init__(self, tab, file):
        self.tab, self.file = tab, file
        self.settle()

    def settle(self):
        expect(self.tab.locator("body")).to_have_attribute("aria-busy", "false")

    def click(self, name, role="button"):
        self.tab.get_by_role(role, name=name).first.click()
        self.settle()

    def click_on_page(self, text):
        (drawn := self.tab.locator(".drawn text", has_text=text).first).scroll_into_view_if_needed()
        box = drawn.bounding_box()
        self.tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
        self.settle()

    def tab_to(self, selector, key="Tab"):
        """Only by keys, and every stop on the way shows that it has the focus."""
        for _ in range(60):
            self.tab.keyboard.press(key)
            if self.tab.locator(":focus:not(textarea)").count():
                assert (
                    self.tab.locator(":focus").evaluate("at => getComputedStyle(at).outlineStyle") != "none"
                )
            if self.tab.locator(selector).and_(self.tab.locator(":focus")).count():
                return
        pytest.fail(f"Tab does not reach {selector}")

    def add_by_keys(self, text):
        self.tab_to("[type=search]")
        self.tab.keyboard.type(text)
        self.press("Tab", "Enter")

    @property
    def query(self):
        return self.tab.input_value("textarea") + "\n"

    @property
    def rows(self):
        names = [each.input_value() for each in self.tab.locator("th input").all()]
        rows = self.tab.locator("aside tbody tr:not(.reason)").all()
        return [dict(zip(names, row.locator("td").all_text_contents(), strict=True)) for row in rows]


@pytest.fixture
def studio(store, opened, tmp_path):
    with ExitStack() as servers:

        def start(page, query=None):
            file = tmp_path / "mine.raq"
            if query:
                file.write_text(query)
            return Studio(opened(servers.enter_context(serving(store, file, page=page))), file)

        yield start


def test_a_detail_page_by_pointer(studio, store):
    at = studio("item/*")
    at.click_on_page("$12.50")
    assert at.rows == [{"net_price": "$12.50"}]
    at.click("As number")
    at.click_on_page("3 kg")
    at.click_on_page("Blue kettle")
    assert at.rows == [{"net_price": "12.5", "weight": "3 kg", "title": "Blue kettle"}]
    at.tab.get_by_label("Rename net_price").fill("price")
    at.press("Enter")
    at.click("Remove title")
    assert at.query == 'return {price: number(field("Net price")), weight: field("Weight")}\n'
    at.click("Undo")

    at.click("Pages", "tab")
    pages = at.tab.locator("[aria-label=Pages] .offer")
    assert pages.first.inner_text().split("\n")[:2] == ["voucher", "lacks weight"]
    at.click("voucher")
    assert at.rows == [{"price": "12.5", "weight": "null", "title": f"{MARKUP} kettle"}]
    assert at.tab.locator("img").count() == 0

    assert not at.file.exists()
    at.click("Save")
    rows = list(store.run(at.file, page="item/*"))
    assert [(row["price"], row["weight"]) for row in rows] == [(12.5, "3 kg"), (18.9, "1 kg"), (12.5, None)]
    for name, read in (("CSV", lambda text: [*csv.DictReader(text.splitlines())]), ("JSON", json.loads)):
        with at.tab.expect_download() as download:
            at.click(f"Download {name}")
        assert download.value.suggested_filename == f"mine.{name.lower()}"
        found = read(download.value.path().read_text("utf-8-sig"))
        assert [row["title"] for row in found] == [row["title"] for row in rows]
    at.click("Command and SQL", "tab")
    # The store is free while the studio is open.
    with duckdb.connect(store.path) as connection:
        assert len(connection.sql(at.tab.locator(".panel pre").last.inner_text()).fetchall()) == 3


def test_a_detail_page_by_keyboard(studio):
    at = studio("item/*")
    at.add_by_keys("12.50")
    at.press("ArrowDown", "Enter")
    assert at.rows == [{"net_price": "$12.50", "weight": "3 kg"}]
    at.tab_to("[aria-label='Rename weight']")
    at.tab.keyboard.type("mass")
    at.press("Enter")
    at.tab_to("[aria-label='Remove net_price']", "Shift+Tab")
    at.press("Enter")
    at.press("Control+s")
    assert at.file.read_text() == 'return {mass: field("Weight")}\n'


def test_it_opens_with_what_the_page_offers(studio):
    at = studio("item/kettle")
    for offer, first_row in (
        ("Take all", {"net_price": "$12.50", "weight": "3 kg", "stock": "7"}),
        ("Carrier · Days", {"Carrier": "Post", "Days": "5", "Cost": "$3.90"}),
    ):
        at.click(offer)
        assert at.rows[0] == first_row
        at.click("On this page", "tab")
    at.tab.locator("section:has(h2:text('Sections')) .offer", has_text="Delivery").last.click()
    at.settle()
    assert "Prices leave out tax." in at.rows[0]["delivery"]


def test_a_list_by_pointer(studio):
    at = studio("shop")
    at.click_on_page("Copper kettle")
    at.click_on_page("$34.00")
    assert len(at.rows) == 8 and at.rows[2] == {"title": "Green teapot", "price": "$18.90"}
    at.click_on_page("Blue kettle")
    at.click("Add its link too")
    assert at.rows[2]["title_url"] == "https://shop.example/green-teapot"
    at.click("Remove title_url")
    at.click_on_page("Kettles, pots")
    assert {row["title_2"] for row in at.rows} == {"Kettles, pots and mugs"}
    at.click("Remove title_2")

    at.click("Slate mug", "gridcell")
    at.click("Wrong row")
    assert len(at.rows) == 7 and "Slate mug" not in str(at.rows)
    at.click("Blue kettle", "gridcell")
    at.click("Point at the right value")
    at.click("Cancel")
    at.click("Undo")
    assert len(at.rows) == 8


def test_a_list_by_keyboard(studio):
    at = studio("shop")
    at.add_by_keys("Red teapot")
    at.press("ArrowDown", "Enter")
    assert len(at.rows) == 8 and at.rows[4] == {"title": "Yellow mug", "value": "Holds 350 ml"}
    at.tab_to("td")
    at.press("ArrowDown")
    at.tab_to("button:text('Wrong row')")
    at.press("Enter")
    assert len(at.rows) == 7 and "Copper kettle" not in str(at.rows)


def test_a_click_adds_to_a_written_query_and_a_wrong_value_is_corrected(studio):
    at = studio("item/kettle", DELIVERY.replace('cost: r["Cost"]', 'cost: r["Days"]'))
    at.tab.locator("td:has(:text-is('5'))").click()
    at.click("Wrong value")
    assert "Click the right value for cost" in at.tab.inner_text("#said")
    at.click_on_page("$3.90")
    assert at.query == DELIVERY
    at.click_on_page("3 kg")
    assert at.rows[1] == {"carrier": "Courier", "cost": "$8.00", "weight": "3 kg"}


def test_a_fault_is_marked_in_place_and_rows_follow_the_typing(studio):
    at = studio("item/kettle")
    at.tab.fill("textarea", '# 😀\nreturn {price: numbr(field("Net prize"))}')
    expect(at.tab.locator(".editor mark")).to_have_text("numbr")
    assert "number" in at.tab.inner_text("#said")
    at.tab.fill("textarea", 'return {price: number(field("Net prize"))}')
    expect(at.tab.locator(".reason")).to_contain_text('"Net price"'.lower(), ignore_case=True)
    at.click("Apply")
    assert at.rows == [{"price": "12.5"}] and at.tab.locator(".editor mark").count() == 0


def test_an_edit_made_elsewhere_is_not_saved_over_unasked(studio):
    at = studio("item/kettle", DELIVERY)
    at.click("Remove cost")
    at.file.write_text("# Theirs")
    at.click("Save")
    assert at.file.read_text() == "# Theirs"
    at.click("Save over it")
    assert at.file.read_text() == at.query


@pytest.mark.parametrize("by_keys", [False, True])
def test_a_broken_page_is_mended(studio, by_keys):
    at = studio("renamed", DELIVERY)
    assert at.rows == []
    if by_keys:
        at.tab_to("button:text('Mend…')")
        at.press("Enter")
    else:
        at.click("Mend…")
    assert '"Cost" or "Charge"' in at.tab.inner_text("dialog ins")
    old, new = at.tab.locator("dialog .side").all()
    assert (
        "Cost" in old.locator("text").all_text_contents()
        and "Charge" in new.locator("text").all_text_contents()
    )
    assert old.locator("td").all_inner_texts() == new.locator("td").all_inner_texts() != []
    at.press("Enter") if by_keys else at.click("Apply the edit")
    assert at.rows[0] == {"carrier": "Post", "cost": "$3.90"} and at.query.startswith("# By carrier")
