"""The reading rules, on recorded pages. recordings.py says how to renew them."""

import pytest
from recordings import PAGES, described, is_recorded, recording_of

from raq2sql.reading import read


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_reads_as_expected(page):
    assert is_recorded(page), "the page has changed: run python tests/recordings.py"
    assert described(recording_of(page)) == page.with_suffix(".txt").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_class_names_and_ids_decide_nothing(page):
    seen = recording_of(page)
    for number, attrs in enumerate(seen.elements.attrs):
        attrs.update({"class": f"label c{number}", "id": f"nav{number}"})
    assert described(seen) == described(recording_of(page))
    assert read(seen).keys() == read(recording_of(page)).keys()
