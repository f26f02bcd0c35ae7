"""A command touches only the pages and the files that it was asked to."""

import shutil
from pathlib import Path

import duckdb
import pytest
from storage_samples import numbered, rows, snapshot, stored, whole_pages, write

import raq2sql
from raq2sql import InputError, Store
from raq2sql.compiler.statements import snapshots_sql
from raq2sql.model.addresses import masked
from raq2sql.model.folding import text_key
from raq2sql.model.scope import Scope
from raq2sql.store import files, import_, in_memory, writer

SEARCHES = [f"https://example.com/s?q={word}" for word in ("*", "kettle", "pan")]
PRIVATE = [f"https://example.com/p?token={letter * 20}" for letter in "ab"]
NAMES = ["item[1]", "item1", "what?", "whats", "a.html", str(Path("a.html").absolute())]
PAGES = [*SEARCHES, *map(masked, PRIVATE), *NAMES]


@pytest.fixture(scope="module")
def pages():
    with in_memory(map(snapshot, PAGES)) as database:
        yield database


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        *((page, [page]) for page in PAGES),
        ("https://example.com/s?q=k*", SEARCHES[1:2]),
        ("https://example.com/s*", SEARCHES),
        ("item[12]", ["item1"]),
        ("wha??", ["what?", "whats"]),
        ("./a.html", NAMES[-1:]),
        (PRIVATE[0], [masked(PRIVATE[0])]),
        ("https://example.com/p?token=*", [*map(masked, PRIVATE)]),
        ("nothing", []),
    ],
)
def test_an_exact_name_means_that_page_and_anything_else_is_a_glob(pages, typed, found):
    assert sorted(page for (page,) in pages.rows(snapshots_sql(Scope.of(page=typed), "page"))) == sorted(
        found
    )


def test_every_command_takes_a_page_in_the_same_way(tmp_path):
    store, query, star = Store(tmp_path / "pages.db"), "for t in Text(*) return t", SEARCHES[0]
    write(store.path, [snapshot(star, "all"), *(snapshot(page, "some", day=1) for page in SEARCHES[1:])])
    assert [row["page"] for row in store.snapshots(page=star)] == [star]
    assert len(store.snapshots(page=star, since="2024-01-02")) == 0
    for engine in ("duckdb", "native"):
        assert [row["t"] for row in store.run(query, page=star, engine=engine)] == ["all"]
    assert [row["t"] for row in store.sql(raq2sql.compile(query, page=star))] == ["all"]
    # Once the page is gone, its name must not turn into a glob.
    assert [store.prune(page=star).snapshots for _ in "12"] == [1, 0]
    assert store.prune(page="https://example.com/*").snapshots == 2


def test_compiled_sql_holds_no_secret_of_the_page():
    assert "a" * 20 not in raq2sql.compile("for t in Text(*) return t", page=PRIVATE[0])


@pytest.mark.parametrize(
    "address", ["s3://bucket/archive", Path("gs://bucket/a"), "https://example.com/a.db"]
)
def test_an_address_is_refused_where_a_path_is_meant(tmp_path, monkeypatch, address):
    store = Store(stored(tmp_path / "pages.db", [1]))
    monkeypatch.chdir(tmp_path)
    for use in (Store, store.export, store.import_):
        with pytest.raises(InputError, match="not an address"):
            use(address)
    assert list(tmp_path.iterdir()) == [store.path]


def test_prune_leaves_only_the_keys_of_lost_labels(tmp_path):
    store = Store(tmp_path / "pages.db")
    old = snapshot("kept", "Price", "$12", "Name", "a long sentence " * 5)
    write(store.path, [old, snapshot("kept", "Cost", "Name", day=1), snapshot("gone", "Weight")])
    store.export(tmp_path / "out")
    store.prune(before="2024-01-02")
    store.export(tmp_path / "out")
    for _ in "12":
        import_(tmp_path / "merged.db", tmp_path / "out")
    for path in (store.path, tmp_path / "out", tmp_path / "merged.db"):
        assert rows(path, "FROM pruned_labels") == [("kept", text_key("Price"), old.captured_at)]
    store.prune(page="kept")
    assert rows(store.path, "FROM pruned_labels") == []


@pytest.fixture
def spooled(tmp_path, monkeypatch):
    """Page 1 is in the store, and pages 2 and 3 wait in a batch each."""
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    store = stored(tmp_path / "pages.db", [1])
    with duckdb.connect(store, read_only=True):
        for number in (2, 3):
            assert write(store, [numbered(number)]).spooled
    return store


def test_a_new_store_sets_aside_the_spool_of_a_deleted_one(spooled, tmp_path, caplog):
    spooled.unlink()
    assert whole_pages(stored(spooled, [4])) == [4]
    [aside] = tmp_path.glob("pages.db.spool-*")
    assert str(aside) in caplog.text
    assert import_(tmp_path / "rescued.db", aside) == 2
    assert whole_pages(tmp_path / "rescued.db") == [2, 3]


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[60] ^= 1
    file.write_bytes(content)


@pytest.mark.parametrize("damage", [flip_a_byte, Path.unlink, lambda file: file.write_bytes(b"PAR1")])
def test_a_damaged_spool_file_is_named_and_the_rest_is_read(spooled, damage, caplog):
    first, second = sorted(files.spool_of(spooled).iterdir())
    damage(first / "layout_seen.parquet")
    damage(second / "layout_phrases.parquet")  # this one can be made again
    assert whole_pages(spooled) == [1, 3]
    assert whole_pages(stored(spooled, [4])) == [1, 3, 4]
    named = [message.partition(" is damaged")[0] for message in caplog.messages]
    assert named == [str(first / "layout_seen.parquet")] * 2  # by each query
    assert first.exists()


def test_a_store_is_written_for_older_clients_also_after_a_prune(tmp_path):
    store = stored(tmp_path / "pages.db", [1, 2])
    copy = shutil.copy(store, tmp_path / "copy.db")
    Store(copy).prune(page="1/*")
    for path in (store, copy):
        [(tags,)] = rows(path, "SELECT tags FROM duckdb_databases() WHERE path IS NOT NULL")
        assert tags["storage_version"] == "v1.3.0+"
