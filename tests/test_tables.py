"""What holds of every table, on the recorded pages. Their expected readings are in test_structure.py."""

from collections import Counter
from itertools import product

import pytest
from recordings import PAGES, described, recording_of

from raq2sql.reading import read_page

TABLE_PAGES = [page for page in PAGES if page.name.startswith("tables-")]


def _tables_in(text):
    return [
        line for line in text.splitlines() if line.startswith(("table", "  heading", "  data", "  title"))
    ]


@pytest.mark.parametrize("page", TABLE_PAGES, ids=lambda page: page.stem)
def test_each_place_and_each_phrase_is_in_one_cell(page):
    tables = read_page(recording_of(page)).tables
    assert tables
    for table in tables:
        places = Counter(
            (cell.row + down, cell.column + across)
            for cell in table.cells
            for down, across in product(range(cell.row_span), range(cell.column_span))
        )
        assert places == Counter(product(range(len(table.rows)), range(table.column_count)))
        phrases = [*table.title, *(phrase for cell in table.cells for phrase in cell.phrases), *table.notes]
        assert len(set(phrases)) == len(phrases)


@pytest.mark.parametrize("page", TABLE_PAGES, ids=lambda page: page.stem)
def test_tables_need_no_attributes_and_no_table_tags(page):
    seen = recording_of(page)
    expected = _tables_in(described(seen))
    elements = seen.elements
    elements.attrs = [{} for _ in elements.attrs]
    elements.tag = [
        "div" if tag in ("table", "thead", "tbody", "tr", "td", "th") else tag for tag in elements.tag
    ]
    assert _tables_in(described(seen)) == expected
