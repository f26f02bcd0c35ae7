"""Both engines on the same snapshots."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from raq2sql.cli import cli
from raq2sql.interpreter.executor import Executor

EXAMPLES = Path(__file__).parent.parent / "examples"
DELIVERY = EXAMPLES / "delivery.raq"


@pytest.fixture(scope="module")
def store(store_of):
    return store_of({"kettle": (EXAMPLES / "kettle.html").read_text(), "other": "<p title='\x1b[31m'>alert"})


def spoil_native(monkeypatch, change):
    rows = Executor.rows
    monkeypatch.setattr(Executor, "rows", lambda *given: change(rows(*given)))


def test_both_plans_have_rows_and_times(store):
    comparison = store.compare(DELIVERY)
    assert comparison.equal
    assert comparison.compiled.rows == comparison.native.rows == 3
    native = {each.wording.strip(): each.rows for each in comparison.native.operators}
    assert native["RAJoin carrier"] == 21
    assert native["where carrier in_column carrier_head"] == native["Return"] == 3
    assert "scan layout_phrases" in [each.wording.strip() for each in comparison.compiled.operators]
    assert comparison.compiled.operators[-1].rows == 3
    assert comparison.ratio == comparison.native.seconds / comparison.compiled.seconds


def test_native_operators_add_up_to_the_total(store):
    query = """for a in Text(*) where exists(for b in Text(*) where b right_of a and
        not exists(for c in Text(*) where c right_of b)) return a"""
    native = store.compare(query).native
    assert [each.wording for each in native.operators if "RAJoin" in each.wording] == [
        "RAJoin a",
        "    RAJoin b",
        "        RAJoin c",
    ]
    assert sum(each.seconds or 0 for each in native.operators) == pytest.approx(native.seconds)


@pytest.mark.parametrize("width", [80, 120, 200])
def test_plans_stand_side_by_side_within_the_width(store, width):
    query = f'for 名 in Text(text != "{"重量" * 40}"), b in Text(*) where b right_of 名 return b'
    lines = store.compare(query).text(width).split("\n")
    assert max(map(cell_len, lines)) <= width
    assert len({cell_len(line.split("│")[0]) for line in lines[: lines.index("")]}) == 1
    assert lines[0].startswith("compiled") and "native" in lines[0]
    assert "to load the pages" in lines[-3]
    assert lines[-1] == "the rows are equal"


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda rows: rows[1:], [("only compiled", "Post")]),
        (lambda rows: rows + rows[:1], [("only native", "Post")]),
        (lambda rows: rows[::-1], [("out of order", "Post")]),
    ],
)
def test_any_difference_is_found(store, monkeypatch, change, found):
    spoil_native(monkeypatch, change)
    comparison = store.compare(DELIVERY)
    assert not comparison.equal
    assert [(each.kind, each.row["carrier"]) for each in comparison.differences] == found


@pytest.mark.parametrize(
    "query",
    [
        "return {a: 1}",
        'return {a: field("Zebra")} otherwise for r in Record("Carrier") return {a: r["Cost"]}',
        'let costs := all Field("Cost") return {costs: costs, count: count(costs)}',
    ],
)
def test_structure_lists_and_alternatives_are_compared(store, monkeypatch, query):
    assert store.compare(query).equal
    spoil_native(monkeypatch, lambda rows: rows[1:])
    assert "only compiled" in store.compare(query).text(100)


def test_a_difference_ends_with_status_1_and_is_inert(store, monkeypatch):
    spoil_native(monkeypatch, lambda rows: [])
    arguments = ["compare", 'for a in Text(text ~ "alert") return a.@title', "--db", str(store.path)]
    ran = CliRunner().invoke(cli, arguments, standalone_mode=False)
    assert ran.return_value == 1
    assert r'only compiled: {title: "\u001b[31m"' in ran.stdout


def test_pages_can_be_compared_without_a_store(raq2sql):
    ran = raq2sql("compare", DELIVERY, EXAMPLES / "kettle.html")
    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout.endswith("the rows are equal\n")
