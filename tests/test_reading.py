from conftest import fields
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.redesigns import MARKUP_CHANGES, SOURCE_CHANGES, STYLE_CHANGES, offline_tab, redesign
from raq2sql import Store
from raq2sql.model.folding import keys_of_stretches, text_key

PAGE = """<!doctype html><style>.facts td+td{font-weight:bold}</style>
<table class=facts><tr><td>Weight<td>3 kg<tr><td>Net price<td>$12.50</table>
<table><tr><th>Name<th>Age<th>Floor<tr><td>Ada Berg<td>34<td>1<tr><td>Bo Chen<td>51<td>2</table>"""
QUERY = """
let label := first Text("Net price")
let price := next Text(*) right_of label
let row := first Text("Bo Chen")
let column := first Text("Age")
let age := nearest Text(*) right_of row and below column
return price, age
"""


def test_redesigns_that_keep_the_look_change_no_result(tmp_path):
    (tmp_path / "page.html").write_text(PAGE)
    changes = [*MARKUP_CHANGES, *STYLE_CHANGES, *SOURCE_CHANGES]
    with offline_tab() as tab:
        versions = redesign(tab, tmp_path / "page.html", tmp_path / "versions", changes)
    assert len({file.read_bytes() for file in versions.values()}) == len(changes) + 1
    store = Store(tmp_path / "pages.db")
    store.capture(tmp_path / "versions")
    assert fields(store.run(QUERY)) == [{"price": "$12.50", "age": "51"}] * len(versions)


@given(st.lists(st.tuples(st.booleans(), st.text("aAßİ:：ﬁ²\u0301\u00ad´가\u11a8", min_size=1)), min_size=1))
def test_folding_piece_by_piece_gives_the_same_keys(runs):
    pieces = [" " * spaced + text for spaced, text in runs]
    stretches = {(first, last) for last in range(len(pieces)) for first in range(last + 1)}
    expected = {(first, last): text_key("".join(pieces[first : last + 1])) for first, last in stretches}
    assert keys_of_stretches(pieces, stretches) == expected
