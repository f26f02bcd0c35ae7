"""What a store keeps, what it refuses, and how it is looked after."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta, timezone

import duckdb
import pytest
from storage_samples import START, contents, numbered, prune, rows, snapshot, stored, whole_pages, write

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import Macros, Writer, export, files, import_, in_memory, opened, schema, writer


@pytest.fixture
def store(tmp_path):
    return tmp_path / "pages.duckdb"


def spool_only(store, numbers, monkeypatch):
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    with duckdb.connect(store, read_only=True):
        assert write(store, map(numbered, numbers)).spooled


def test_a_store_gives_back_what_it_was_given(store):
    snapshots = [
        snapshot("a'b", "it's", "Größe \x00 😀", title="'; DROP", warnings=["no CSS"], screenshot=b"\x89PNG"),
        Snapshot("down", START, error="HTTP 503", http_status=503),
    ]
    assert not write(store, snapshots).spooled
    with opened(store) as database, in_memory(snapshots) as expected:
        assert contents(database) == contents(expected)
        assert database.rows("SELECT text FROM phrases ORDER BY box_id") == [("it's",), ("Größe \x00 😀",)]
    assert list(store.parent.iterdir()) == [store]


def test_a_screenshot_comes_back_byte_for_byte(store):
    image = random.Random(1).randbytes(100_001)
    write(store, [snapshot("page", screenshot=image)])
    assert rows(store, "SELECT image FROM screenshots") == [(image,)]


def test_half_a_surrogate_pair_is_replaced(store):
    write(store, [snapshot("page", title="a\ud83d")])
    assert rows(store, "SELECT title FROM snapshots") == [("a\ufffd",)]


def test_an_unchanged_page_adds_a_snapshot_but_no_boxes(store):
    write(store, [snapshot("page", "a", "b", day=day) for day in (0, 1)])
    write(store, [snapshot("page", "a", "b", day=2), snapshot("page", "a", "c", day=3)])
    assert rows(store, "SELECT layout_id FROM snapshots ORDER BY captured_at") == [(1,), (1,), (1,), (2,)]
    assert rows(store, "SELECT count(*) FROM layout_phrases WHERE kind = 0") == [(4,)]
    assert rows(store, "SELECT count(*) FROM layout_seen") == [(2,)]


def test_only_a_few_layouts_have_their_rows_mixed(store, tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "_LAYOUTS_SORTED_TOGETHER", 3)
    stored(store, range(5), size=300)
    for numbers in ([7, 5, 6], [6, 9], [8]):
        spool_only(store, numbers, monkeypatch)
    export(stored(tmp_path / "other", range(20, 8, -1), size=400), tmp_path / "out")
    import_(store, tmp_path / "out")
    prune(store, page="1[05]/*")
    for table in schema.LAYOUT_TABLES:
        steps = f"SELECT layout_id - max(layout_id) OVER (ORDER BY rowid) AS step FROM {table}"
        assert rows(store, f"FROM ({steps}) WHERE step <= -3") == []
    pages = rows(store, "SELECT DISTINCT page, layout_id FROM snapshots WHERE page LIKE '%/50' ORDER BY 2")
    assert [page for page, _ in pages] == ["7/50", "5/50", "6/50", "9/50", "8/50"]


@pytest.mark.parametrize(
    "name",
    [
        "main.db",
        "temp",
        "memory.db",
        "snapshots.db",
        "a.csv",
        "a.parquet",
        "it's [1]*{0}? é.v2.db",
        "new/a.db",
    ],
)
def test_any_name_will_do(tmp_path, name, monkeypatch):
    store = stored(tmp_path / name, [1])
    spool_only(store, [2], monkeypatch)
    with duckdb.connect(store, read_only=True):
        assert whole_pages(store) == [1, 2]
        assert rows(store, "SELECT count(snapshots.page) FROM snapshots") == [(2,)]
    assert prune(store, page="1/50").snapshots == 1
    assert export(store, f"{store}.out") == 1
    assert whole_pages(f"{store}.out") == [2]


def test_a_link_to_a_store_is_that_store(store, tmp_path):
    (tmp_path / "link").symlink_to(stored(store, [1, 2]))
    prune(stored(tmp_path / "link", [3]), page="1/50")
    assert whole_pages(store) == [2, 3]


def test_the_views_explain_themselves_to_a_plain_client(store):
    with Writer(store, Macros("none", lambda: ["CREATE MACRO twice(x) AS 2 * x"])) as adding:
        adding.add(snapshot("page", "a", "b"))
    with duckdb.connect(store, read_only=True) as client:
        for view in ("boxes", "phrases"):
            found = client.sql(
                f"SELECT page, text, twice(y1) FROM {view} WHERE box_id > 0 ORDER BY y1"
            ).fetchall()
            assert found == [("page", "a", 0), ("page", "b", 40)]
        documented = "table_name IN ('snapshots', 'boxes', 'phrases', 'screenshots')"
        comments = client.sql(f"SELECT column_name, comment FROM duckdb_columns() WHERE {documented}")
        assert len(comments.fetchall()) > 90
        assert comments.filter("comment IS NULL").fetchall() == []


def _foreign_duckdb(path):
    duckdb.connect(path).execute("CREATE TABLE snapshots AS SELECT 1").close()


def _sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE t (a)")


def _newer(path):
    duckdb.connect(stored(path, [1])).execute("UPDATE raq2sql_version SET version = 99").close()


def _cut_short(path):
    path.write_bytes(stored(path, [1]).read_bytes()[:20_000])


USES = {
    "read": whole_pages,
    "write": lambda path: stored(path, [2]),
    "prune": lambda path: prune(path, page="*"),
    "export": lambda path: export(path, path.with_name("out")),
}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("name,price\n" * 9000), "is not a raq2sql store"),
        (lambda path: path.write_text("hi"), "is not a raq2sql store"),
        (lambda path: path.touch(), "is an empty file"),
        (_sqlite, "is not a raq2sql store"),
        (_foreign_duckdb, "is a DuckDB database, but not a raq2sql store"),
        (_newer, "written by a newer raq2sql"),
        (_cut_short, "can't (open|read)"),
    ],
)
def test_what_is_not_our_store_is_refused_and_left_untouched(store, make, message):
    make(store)
    before = store.read_bytes(), store.stat().st_mtime_ns
    for use in USES.values():
        with pytest.raises(InputError, match=message):
            use(store)
    assert (store.read_bytes(), store.stat().st_mtime_ns) == before
    assert list(store.parent.iterdir()) == [store]


@pytest.mark.parametrize("use", ["read", "prune", "export"])
def test_a_missing_store_is_not_created(tmp_path, use):
    with pytest.raises(InputError, match="there is no store at"):
        USES[use](tmp_path / "folder" / "pages.duckdb")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_not_written_to(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        stored(tmp_path, [1])


def test_the_log_of_a_deleted_store_is_not_replayed(store):
    with duckdb.connect(stored(store, [1])) as client:
        client.execute("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE notes AS SELECT 1")
    assert store.with_name(f"{store.name}.wal").exists()
    store.unlink()
    assert whole_pages(stored(store, [2])) == [2]
    assert rows(store, "FROM duckdb_tables() WHERE table_name = 'notes'") == []


def test_a_newer_export_is_refused(store, tmp_path):
    export(stored(store, [1]), tmp_path / "out")
    for file in (tmp_path / "out").glob("*/*"):
        file.rename(file.with_name(f"v099{file.name[4:]}"))
    with pytest.raises(InputError, match="newer raq2sql"):
        import_(tmp_path / "new", tmp_path / "out")
    assert not (tmp_path / "new").exists()


def test_prune_gives_the_space_back(store, tmp_path):
    stored(store, [*range(10, 40), 1], size=1000).chmod(0o600)
    duckdb.connect(store).execute("CREATE TABLE notes AS SELECT 'mine'").close()
    pruned = prune(store, page="??/*")
    assert (pruned.snapshots, pruned.bytes_after) == (30, store.stat().st_size)
    assert pruned.bytes_after < pruned.bytes_before
    assert pruned.bytes_after <= stored(tmp_path / "fresh", [1], size=1000).stat().st_size + files.BLOCK_SIZE
    assert whole_pages(stored(store, [2])) == [1, 2]
    assert rows(store, "FROM notes") == [("mine",)]
    assert rows(store, "FROM duckdb_columns() WHERE table_name = 'boxes' AND comment IS NULL") == []
    assert store.stat().st_mode & 0o777 == 0o600


def test_many_captures_take_little_more_room_than_one(store, tmp_path):
    for number in range(4):
        stored(store, [number], size=5000)
    assert store.stat().st_size < stored(tmp_path / "once", range(4), size=5000).stat().st_size + 1.2 * 2**20


def test_prune_keeps_boxes_that_a_later_snapshot_shares(store):
    write(store, [snapshot(page, day=day, screenshot=b"x") for page in "ab" for day in (0, 1)])
    east = timezone(timedelta(hours=5))
    assert prune(store, before=(START + timedelta(hours=5)).replace(tzinfo=east)).snapshots == 0
    assert prune(store, before=START + timedelta(days=1), page="a").snapshots == 1
    assert rows(store, "SELECT text, day(captured_at) FROM phrases ORDER BY ALL") == [
        ("a", 2),
        ("b", 1),
        ("b", 2),
    ]
    assert rows(store, "SELECT count(*) FROM screenshots") == [(3,)]


def test_prune_takes_a_page_literally_where_there_is_one(store):
    write(store, map(snapshot, ["/item?1", "/item/1"]))
    assert prune(store, page="/item?1").snapshots == 1
    assert rows(store, "SELECT page FROM snapshots") == [("/item/1",)]


def test_prune_reaches_the_spool(store, monkeypatch):
    spool_only(stored(store, [1]), [2], monkeypatch)
    assert prune(store, page="2/50").snapshots == 1
    assert whole_pages(store) == [1]


def test_prune_needs_to_be_told_what(store):
    with pytest.raises(InputError, match="say what to remove"):
        prune(stored(store, [1]))


def test_a_batch_that_was_merged_but_not_removed_counts_once(store, tmp_path, monkeypatch):
    spool_only(stored(store, [1]), [2], monkeypatch)
    shutil.copytree(files.spool_of(store), tmp_path / "kept")
    stored(store, [3])
    shutil.copytree(tmp_path / "kept", files.spool_of(store))
    with duckdb.connect(store, read_only=True):
        assert whole_pages(store) == [1, 2, 3]
    assert whole_pages(stored(store, [4])) == [1, 2, 3, 4]
