import csv
import json
import os
import pickle
import signal
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace
from unittest.mock import Mock

import duckdb
import pytest
from conftest import fields, write_pages
from pyarrow import parquet

import raq2sql as library
from raq2sql import PageError, PageWarning, Store
from raq2sql.cli import cli, main
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import Writer

PRICE = 'let l := first Text("Price") let v := next Text(*) right_of l return {price: number(v)}'


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Three pages: one with two versions, one with no price, and one whose latest capture failed."""
    folder = tmp_path_factory.mktemp("shop")
    store = Store(folder / "shop.db")
    versions = [
        ("kettle", 2, "Price: $12"),
        ("kettle", 1, "Price: $10"),
        ("about", 1, "Hello"),
        ("mug", 1, "Price: $3"),
    ]
    for name, day, text in versions:
        store.capture(
            write_pages(folder, {"page": text}) / "page.html", name=name, at=f"2026-03-0{day}T12:00"
        )
    with Writer(store.path) as writer:
        writer.add(Snapshot("mug", datetime(2026, 3, 3), error="HTTP 503"))
    return store


def prices(ran):
    return [(row["_page"], row["price"]) for row in ran.rows]


@pytest.mark.parametrize("engine", ["duckdb", "native"])
def test_an_old_value_never_passes_for_todays(raq2sql, shop, engine):
    ran = raq2sql("run", PRICE, "--db", shop.path, "--format", "jsonl", "--engine", engine)
    assert prices(ran) == [("about", None), ("kettle", 12), ("mug", 3)]
    assert ran.returncode == 3
    assert "mug: capture failed: HTTP 503; its latest rows are from 2026-03-01 12:00" in ran.stderr
    assert "about: gave no rows" in ran.stderr


@pytest.mark.parametrize("read", [list, lambda result: result.to_arrow()])
def test_python_warns_of_it_too(shop, read):
    result = shop.run(PRICE)
    with pytest.warns(PageWarning, match="mug: capture failed"):
        assert len(read(result)) == 3
    assert [(notice.page, notice.failed) for notice in result.notices] == [("mug", True), ("about", False)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--all", "--page", "k*"], [("kettle", 10), ("kettle", 12)]),
        (["--page", "kettle", "--until", "2026-03-01"], [("kettle", 10)]),
        (["--since", "2026-03-02", "--until", "2026-03-02T13:30+01:00"], [("kettle", 12)]),
        (["--page", "nothing"], []),
    ],
)
def test_scope(raq2sql, shop, options, expected):
    ran = raq2sql("run", PRICE, "--db", shop.path, "--format", "jsonl", *options)
    assert (ran.returncode, prices(ran)) == (0, expected)
    assert ("no snapshot matches" in ran.stderr) == (not expected)


def test_every_format_holds_the_same_rows(raq2sql, shop, tmp_path):
    for name in ("rows.csv", "rows.json", "rows.parquet", "rows.txt"):
        assert raq2sql("run", PRICE, "--db", shop.path, "--page", "kettle", "--all", "-o", name).stdout == ""
    with open(tmp_path / "rows.csv", encoding="utf-8-sig", newline="") as file:
        assert [float(row["price"]) for row in csv.DictReader(file)] == [10, 12]
    assert fields(json.loads((tmp_path / "rows.json").read_text())) == [{"price": 10}, {"price": 12}]
    assert parquet.read_table(tmp_path / "rows.parquet").to_pylist() == list(
        shop.run(PRICE, page="kettle", all=True)
    )
    assert "12" in (tmp_path / "rows.txt").read_text()


def test_printed_sql_runs_in_a_plain_client(raq2sql, shop):
    sql = raq2sql("compile", PRICE.replace('"Price"', "$label"), "--all", "--param", "label=price").stdout
    with duckdb.connect(shop.path, read_only=True) as client:
        assert [row[:2] for row in client.execute(sql).fetchall()] == [
            (None, "about"),
            (10, "kettle"),
            (12, "kettle"),
            (3, "mug"),
        ]


def test_run_renders_pages_and_keeps_nothing(raq2sql, tmp_path):
    write_pages(tmp_path / "pages", {"a": "Price: 1", "b": "Price: 2"})
    ran = raq2sql("run", PRICE, "pages", "--format", "jsonl", "--viewport", "800x600", "--no-js")
    assert prices(ran) == [(str(tmp_path / "pages/a.html"), 1), (str(tmp_path / "pages/b.html"), 2)]
    assert [each.name for each in tmp_path.iterdir()] == ["pages"]


def test_extract_raises_where_its_only_page_fails(tmp_path):
    page = write_pages(tmp_path, {"a": "Price: 1"}) / "a.html"
    assert library.extract(PRICE, page).to_pandas()["price"].tolist() == [1]
    with pytest.raises(PageError, match="#never"):
        library.extract(PRICE, page, wait_for="#never", timeout=2, retries=0)


def test_a_store_is_filled_listed_moved_and_pruned(raq2sql, tmp_path):
    write_pages(tmp_path, {"a": "Price: 1", "b": "Price: 2"})
    (tmp_path / "list.txt").write_text("a.html\r\n\r\nb.html\r\n", encoding="utf-8-sig")
    assert "stored 2 snapshots" in raq2sql("capture", "--from", "list.txt", "--db", "one.db").stderr
    assert "added 2" in raq2sql("export", "out", "--db", "one.db").stderr
    assert "added 2" in raq2sql("import", "out", "--db", "two.db").stderr
    assert "removed 1" in raq2sql("prune", "--page", "a.html", "--db", "two.db").stderr
    assert [row["page"] for row in raq2sql("snapshots", "--db", "two.db", "--format", "jsonl").rows] == [
        str(tmp_path / "b.html")
    ]
    assert [row["price"] for row in raq2sql("run", PRICE, "--db", "out", "--format", "jsonl").rows] == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", PRICE], "either pages"),
        (["run", PRICE, "--db", "none.db"], "no store at"),
        (["run", PRICE, "none.html"], "none.html"),
        (["run", PRICE, "a.html", "--all"], "needs --db"),
        (["run", "for a in Text(*) return b", "--db", "none.db"], "^"),
        (["run", "none.raq", "--db", "none.db"], "can't read none.raq"),
        (["compile", PRICE, "--since", "03/01/2026"], "not a date"),
        (["compile", PRICE, "--param", "label"], "NAME=VALUE"),
        (["capture", "none.html", "--db", "none.db"], "none.html"),
        (["prune", "--db", "none.db"], "say what to remove"),
        (["prune", "--db", "none.db", "--before", "", "--page", "kettle"], "not a date"),
        (["prune", "--db", "none.db", "--page", ""], "page is empty"),
        (["capture", "a.html", "--db", "none.db", "--at", "2962-03-01"], "in the future"),
        (["capture", "a.html", "--db", "none.db", "--name", ""], "name is empty"),
        (["compile", PRICE, "--since", "0001-01-01T00:00+05:00"], "out of range"),
        (["sql", "SELECT '\udcff'", "--db", "none.db"], "not plain text"),
    ],
)
def test_bad_input_is_named_and_creates_nothing(raq2sql, tmp_path, arguments, words):
    ran = raq2sql(*arguments)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert words in ran.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_question_mark_in_an_address_is_no_wildcard(tmp_path):
    store = Store(tmp_path / "pages.db", warn=False)
    with Writer(store.path) as writer:
        for page in ("https://example.com/p?id=1", "https://example.com/pxid=1"):
            writer.add(Snapshot(page, datetime(2026, 3, 3), error="HTTP 503"))
    assert len(store.snapshots(page="https://example.com/p?id=1")) == 1
    assert [store.prune(page="https://example.com/p?id=1").snapshots for _ in "12"] == [1, 0]


def test_rows_are_those_of_the_store_as_it_was_asked(tmp_path):
    store = Store(tmp_path / "pages.db")
    store.capture(write_pages(tmp_path, {"a": "Price: 1"}))
    before = store.run(PRICE)
    store.capture(write_pages(tmp_path, {"a": "Price: 2"}))
    assert fields([*before, *store.run(PRICE, page=tmp_path / "a.html")]) == [{"price": 1}, {"price": 2}]


def test_a_store_can_go_to_another_process(shop):
    assert fields(pickle.loads(pickle.dumps(shop)).run(PRICE, page="kettle")) == [{"price": 12}]


def test_a_failed_write_is_no_difference(shop):
    command = [sys.executable, "-m", "raq2sql", "diff", PRICE, "--db", shop.path, "--page", "kettle"]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: output: No space left on device\n")


def test_a_report_never_replaces_a_saved_page(raq2sql, shop, tmp_path):
    write_pages(tmp_path, {"saved": "Price: 1"})
    statuses = [
        raq2sql("diff", PRICE, "--db", shop.path, "--page", "kettle", "-o", name).returncode
        for name in ("saved.html", "report.html", "report.html")
    ]
    assert statuses == [2, 1, 1]
    assert (tmp_path / "saved.html").read_text().endswith("Price: 1")


def test_printed_sql_cannot_act_on_a_terminal(shop):
    text = "a\x1b[2J\x07\x07b"
    sql = library.compile("let t := first Text(*) return {x: $p}", params={"p": text})
    assert "\x1b" not in sql
    with duckdb.connect(shop.path, read_only=True) as client:
        assert client.execute(sql).fetchall()[0][0] == text


@pytest.mark.parametrize("name", cli.commands)
def test_help_has_an_example(name):
    assert f"raq2sql {name} " in cli.commands[name].help


def loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "raq2sql", *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rsplit("|", 1)[-1].strip() for line in lines}


def test_only_what_is_needed_is_imported(shop):
    assert loaded_by("--help").isdisjoint({"duckdb", "sqlglot", "lark"})
    loaded = loaded_by("run", PRICE, "--db", shop.path, "--page", "kettle")
    assert "duckdb" in loaded
    assert loaded.isdisjoint({"playwright", "pyarrow", "pandas", "pyspark"})


@pytest.mark.parametrize("engine", ["duckdb", "native"])
def test_ctrl_c_stops_a_runaway_query(store_of, engine):
    store = store_of({"many": "".join(f"<p>{n}" for n in range(1000))})
    query = """for a in Match(*), b in Match(*), c in Match(*), d in Match(*)
        where a.y1 < b.x1 or c.y1 < d.x1 or a.y2 < c.x1 return a, b, c, d"""
    program = "import raq2sql.api.store, raq2sql.cli; print(flush=True); raq2sql.cli.main()"
    command = [sys.executable, "-c", program, "run", query, "--db", store.path, "--engine", engine]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(2)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read().strip()) == (130, "interrupted")
        finally:
            process.kill()


def test_windows_expands_nothing_in_arguments(monkeypatch, capsys):
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("raq2sql.cli.gc", Mock())
    monkeypatch.setenv("word", "expanded")
    query = 'let a := first Text($word) return {a: a, b: "$word"}'
    monkeypatch.setattr(sys, "argv", ["raq2sql", "compile", query, "--param", "word=x"])
    with pytest.raises(SystemExit):
        main()
    assert "'$word'" in capsys.readouterr().out


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "{address}", "page.html"],
        ["compile", PRICE, "{address}"],
        ["diff", PRICE, "{address}", "{address}", "--db", "{db}"],
    ],
)
def test_no_message_repeats_a_credential(arguments, shop, raq2sql):
    given = {"{address}": "http://ann:hunter2@127.0.0.1/a?api_key=hunter2", "{db}": shop.path}
    ran = raq2sql(*(given.get(each, each) for each in arguments))
    assert ran.returncode == 2
    assert "127.0.0.1/a" in ran.stderr and "hunter2" not in ran.stderr


def test_a_long_batch_logs_its_progress(monkeypatch, capsys):
    from datetime import datetime

    from raq2sql.capture import capture
    from raq2sql.cli import terminal
    from raq2sql.model.snapshot import Snapshot

    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LINES", 0)
    assert len([*terminal.progress(capture([Snapshot("page", datetime(2020, 1, 1))] * 3))]) == 3
    lines = [line.partition(" in ")[0] for line in capsys.readouterr().err.splitlines()]
    assert lines == ["rendered 1 of 3 pages", "rendered 2 of 3 pages"]
