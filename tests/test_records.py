"""What holds of the regions, sections and records of every page. Their readings are in fixtures/structure."""

import pytest
from recordings import FOLDER, PAGES, recording_of

import raq2sql
from raq2sql.reading import read_page
from raq2sql.reading.regions import find_regions
from raq2sql.reading.structure import Region

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def encloses(outer, inner):
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


@every_page
def test_the_parts_of_a_record_have_all_its_text_and_links(page):
    reading = read_page(recording_of(page))
    tree = reading.page.tree
    assert sum(each.main for each in reading.lists) <= 1
    for record in (record for each in reading.lists for record in each.records if record.parts):
        assert {phrase for part in record.parts for phrase in part.phrases} == set(record.phrases)
        assert len({part.column for part in record.parts}) == len(record.parts)
        inside = (each for element in record.elements for each in range(element, tree.last_id[element] + 1))
        links = {tree.elements.href[each] for each in inside} - {None}
        assert links <= {tree.elements.href[part.element] for part in record.parts if part.element}


def test_a_section_encloses_its_records_and_pictures():
    reading = read_page(recording_of(FOLDER / "records-parted.html"))
    [boats] = (section for section in reading.sections if section.heading.text == "Boats")
    records = reading.lists[-1].records
    assert [record.href.rsplit("/", 1)[1] for record in records] == ["skiff", "yawl", "punt"]
    assert all(encloses(boats.rect, record.rect) for record in records)


@pytest.mark.parametrize(
    ("name", "text", "region"),
    [
        ("regions-shop", "Weight", Region.MARGIN),
        ("regions-shop", "Colour", Region.SIDEBAR),
        ("regions-shop", "Price: $12.50", Region.PANEL),
        ("regions-shop", "Phone: 555-0100", Region.MARGIN),
        ("regions-shop", "Cookies: none", Region.MARGIN),
        ("regions-layout-table", "Books", Region.MENU),
        ("regions-layout-table", "Author", Region.SIDEBAR),
        ("regions-layout-table", "Author: Ed Finn", Region.PANEL),
        ("regions-layout-table", "Terms", Region.MARGIN),
    ],
)
def test_regions(name, text, region):
    page = read_page(recording_of(FOLDER / f"{name}.html")).page
    regions = find_regions(page)
    assert [regions[phrase.index] for phrase in page.phrases if phrase.text == text] == [region]


def test_a_row_keeps_the_links_that_no_cell_gives(tmp_path):
    rows = "".join(
        f"<tr><td>{name}<td><a href=https://example.test/{name}.pdf><img src=pdf.png width=16 height=16></a>"
        f" <a href=https://example.test/{name}.zip>Download</a>"
        for name in ("Tides", "Knots", "Nets")
    )
    page = tmp_path / "page.html"
    page.write_text(f"<table><tr><th>Guide<th>Files{rows}</table>")
    row = next(iter(raq2sql.records(page)))
    assert (row["url"], row["Files_url"]) == (
        "https://example.test/Tides.pdf",
        "https://example.test/Tides.zip",
    )
    assert row["urls"] == ["https://example.test/Tides.pdf", "https://example.test/Tides.zip"]
