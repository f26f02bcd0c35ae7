"""A change of the rules reaches the snapshots that are already stored."""

import os
import shutil
import signal
import subprocess
import sys

import duckdb
import pytest
from storage_samples import numbered, rows, snapshot, stored, whole_pages, write

from raq2sql import Store
from raq2sql.model.progress import ProgressBar
from raq2sql.store import Macros, building, export, import_, opened, versions, writer

# Added to the end of a copy of reading/__init__.py.
NEW_RULE = """
import os
old_read = read

def read(seen):
    tables = old_read(seen)
    tables["layout_phrases"]["text"] = texts = [text.upper() for text in tables["layout_phrases"]["text"]]
    with open("pages_read", "a") as log:
        print(texts[0], file=log)
    if texts[0] == os.environ["FATAL"]:
        os.kill(int(os.environ["MAIN"]), 9)
    return tables
"""
COMMAND = """
import os
from raq2sql import cli
from raq2sql.store import rereading
os.environ["MAIN"] = str(os.getpid())
rereading.LAYOUTS_A_CORE = 2
cli.main()
"""
TEXTS = "SELECT text FROM phrases ORDER BY layout_id"


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(versions.PACKAGE, tmp_path / "raq2sql", ignore=shutil.ignore_patterns("*.pyc"))


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def test_a_changed_rule_reaches_old_snapshots_also_after_a_kill(package, tmp_path):
    store = stored(tmp_path / "pages.db", range(12), size=1)
    append(package / "reading/__init__.py", NEW_RULE)

    def query(fatal):
        settings = {"PYTHONPATH": str(tmp_path), "FATAL": fatal, "LOKY_MAX_CPU_COUNT": "2"}
        command = [sys.executable, "-c", COMMAND, "sql", TEXTS, "--db", store, "--format", "csv"]
        # This returns only when the workers have ended too, since they share the pipes.
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True, timeout=120
        )

    killed = query(fatal="WORD 0 OF 9")
    assert (killed.returncode, killed.stdout) == (-signal.SIGKILL, "")
    with duckdb.connect(store, read_only=True) as client:
        assert client.sql("FROM phrases").fetchall() == []
        assert client.sql("SELECT DISTINCT error LIKE '%waits to be read%' FROM snapshots").fetchall() == [
            (True,)
        ]

    (tmp_path / "pages_read").unlink()
    assert query(fatal="").stdout.splitlines()[1:] == [f"WORD 0 OF {number}" for number in range(12)]
    assert len((tmp_path / "pages_read").read_text().splitlines()) == 4  # it went on where it had stopped
    assert whole_pages(store) == list(range(12))  # and the old rules get their own reading back


def test_the_version_follows_every_file_of_the_rules_but_not_their_comments(package, monkeypatch):
    monkeypatch.setattr(versions, "PACKAGE", package)

    def version():
        return versions.source_version.__wrapped__(*versions.RULES)

    loaded = "import sys, raq2sql.reading; print(*(each for each in sys.modules if each.count('.') > 1))"
    modules = subprocess.check_output([sys.executable, "-c", loaded], text=True).split()
    used = [
        package.parent / f"{name.replace('.', '/')}.py" for name in modules if name.startswith("raq2sql.")
    ]
    rules = [file for file in used if file.exists() and file.stem != "errors"] + [
        package / "store/derived.sql"
    ]
    assert package / "model/folding.py" in rules
    for file in rules:
        before = version()
        append(file, "\n-- a comment\n" if file.suffix == ".sql" else "\n# a comment\n")
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        assert version() == before
        append(file, "changed")
        assert version() != before, file


@pytest.fixture
def release(monkeypatch):
    """Act as another raq2sql, which passes each page to `rule` first. Gives the texts of the pages read."""
    real_read, real_version = building.read, versions.source_version

    def act(name, rule=lambda text: None, changed=versions.RULES):
        pages_read = []

        def read(seen):
            pages_read.append(seen.runs.text[0])
            rule(seen.runs.text[0])
            return real_read(seen)

        monkeypatch.setattr(building, "read", read)
        monkeypatch.setattr(
            versions, "source_version", lambda *files: name if files == changed else real_version(*files)
        )
        return pages_read

    return act


def test_spooled_and_imported_snapshots_are_read_again_too(tmp_path, release, monkeypatch):
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    export(stored(tmp_path / "other.db", [3, 1]), tmp_path / "out")
    store = stored(tmp_path / "pages.db", [1])
    with duckdb.connect(store, read_only=True):
        stored(store, [2])
    pages_read = release("next")
    assert whole_pages(store) == [1, 2]
    assert import_(store, tmp_path / "out") == 2
    assert whole_pages(store) == [1, 1, 2, 3]
    assert pages_read == ["word 0 of 1", "word 0 of 2", "word 0 of 3"]
    assert whole_pages(tmp_path / "out") == [1, 3]


def test_what_todays_rules_have_read_is_not_read_again(tmp_path, release, monkeypatch):
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    pages_read = release("today")
    store = stored(tmp_path / "pages.db", [1, 2])
    with writer.Writer(store) as adding:
        adding.add(numbered(1))
        reader = duckdb.connect(store, read_only=True)  # so that it stays in the spool
    with reader:
        assert adding.spooled
        assert whole_pages(store) == [1, 1, 2]
        export(store, tmp_path / "out")
    import_(tmp_path / "merged.db", tmp_path / "out")
    assert [whole_pages(tmp_path / each) for each in ("pages.db", "out", "merged.db")] == [[1, 1, 2]] * 3
    assert len(pages_read) == 2


def test_an_unchanged_page_is_whole_though_its_boxes_were_pruned_meanwhile(tmp_path):
    store = stored(tmp_path / "pages.db", [1])
    with writer.Writer(store) as adding:
        Store(store).prune(page="*")
        adding.add(numbered(1))
    assert whole_pages(store) == [1]


def fail_on_odd(text):
    if text == "odd":
        raise ZeroDivisionError("no lines")


def test_a_rule_that_fails_loses_nothing_and_is_reported(tmp_path, release):
    store, query = Store(tmp_path / "pages.db", warn=False), "for t in Text(*) return t"
    write(store.path, [snapshot("a", "even"), snapshot("b", "even"), snapshot("b", "odd", day=1)])
    release("faulty", fail_on_odd)
    captured = store.capture([snapshot("a", "odd")], at="2024-02-01")
    assert "ZeroDivisionError" in next(iter(captured))["error"]
    for result in (captured, store.run(query)):
        assert len(result)
        assert {(notice.failed, "was kept" in notice.message) for notice in result.notices} == {(True, True)}
    assert [notice.page for notice in result.notices] == ["a", "b"]
    assert store.diff(query).exit_status == 3
    store.prune(before="2023-01-01")
    store.export(tmp_path / "out")

    release("mended")
    for source in (store, Store(tmp_path / "out")):
        result = source.run(query)
        assert ([row["t"] for row in result], result.notices) == (["odd", "odd"], [])


def test_rows_that_the_tables_refuse_fail_only_their_page(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "read", lambda seen: {"layouts": {"text": [None]}})
    write(tmp_path / "pages.db", [snapshot("a")])
    assert "text is null" in rows(tmp_path / "pages.db", "SELECT error FROM snapshots")[0][0]


def test_views_and_macros_are_renewed_without_reading_pages(tmp_path, release):
    store = stored(tmp_path / "pages.db", [1])
    with duckdb.connect(store) as client:
        client.execute("CREATE OR REPLACE VIEW phrases AS SELECT 'old' AS text")
    pages_read = release("next", changed=("store/views.sql",))
    macros = Macros("compiler/macros.py", lambda: ["CREATE OR REPLACE MACRO twice(x) AS 2 * x"])
    counted = "SELECT twice(count(*)) FROM phrases"
    with duckdb.connect(store, read_only=True), opened(store, macros) as busy:
        assert busy.rows(counted) == [(100,)]
    with opened(store, macros):
        pass
    with duckdb.connect(store, read_only=True) as client:
        assert client.sql(counted).fetchall() == [(100,)]
    assert pages_read == []


def test_long_work_shows_a_bar_on_a_terminal_and_one_line_elsewhere(capsys, caplog, monkeypatch):
    for is_terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda is_terminal=is_terminal: is_terminal)
        monkeypatch.setenv("TERM", "xterm")
        bar = ProgressBar()
        for done in (0, 500):
            bar.show("Reading", done, 1000)
        bar.close()
        assert ("50%" in capsys.readouterr().err) == is_terminal
    assert caplog.messages == ["reading: 1,000 pages to go"]
