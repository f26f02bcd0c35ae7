"""What raq2sql 0.1.0 wrote opens whole. format1/make.py says what the files hold."""

import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest
from storage_samples import contents, rows, snapshot, write

from raq2sql import InputError, Store
from raq2sql.model.addresses import masked
from raq2sql.store import files, format1, opened, require_current, schema

TOKEN = "Zq7Xw2Lp9Rt4Vb6Nm1Kc"
KETTLE = f"http://127.0.0.1:8123/kettle?api_key={TOKEN}"
PRICE = (
    'let label := first Text("Price") let price := next Text(*) right_of label return {price: number(price)}'
)


def unpack(folder):
    with tarfile.open(Path(__file__).parent / "format1/files.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def old(tmp_path):
    return unpack(tmp_path)


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    path = unpack(tmp_path_factory.mktemp("format1")) / "shop.db"
    assert TOKEN.encode() in path.read_bytes()
    assert prices(path) == [12.5, 12.5, 14]
    return path


def prices(path):
    return [row["price"] for row in Store(path, warn=False).run(PRICE, all=True, page=KETTLE)]


def test_the_store_has_every_snapshot_and_its_spool(upgraded):
    listed = "SELECT day(captured_at), http_status, error, lost_requests FROM snapshots ORDER BY ALL"
    assert rows(upgraded, listed) == [
        (1, 200, None, None),
        (1, 404, "HTTP 404 Not Found", None),
        (2, 200, None, None),
        (3, 200, None, None),
    ]
    assert rows(upgraded, "SELECT image[2:4] FROM screenshots") == [(b"PNG",)]
    assert rows(upgraded, "FROM raq2sql_version") == [(schema.FORMAT,)]
    assert not files.spool_of(upgraded).exists()


def test_what_was_seen_is_rebuilt(upgraded):
    with opened(upgraded) as database:
        seen = database.seen(1)
    runs, elements = seen.runs, seen.elements
    assert " ".join(runs.text).startswith("Kettle – Größe M Price $12.50 Weight 3 kg Cycles 10 ⁴ It boils")
    assert elements.attrs[elements.tag.index("h1")] == {"id": "name", "class": "big title"}
    wrapped = [text for text, top, last in zip(runs.text, runs.y1, runs.last_y1, strict=True) if top != last]
    assert wrapped == ["It boils water, and this sentence takes several lines."]
    assert rows(upgraded, "SELECT DISTINCT text FROM phrases WHERE text LIKE '10%'") == [("10⁴",)]


def test_the_users_tables_and_views_stay(upgraded):
    assert rows(upgraded, "SELECT note FROM notes") == [("mine",)]
    assert rows(upgraded, "FROM records") == [("also mine",)]
    assert rows(upgraded, "FROM headings") == [("Kettle – Größe M",)]
    assert rows(upgraded, "FROM duckdb_tables() WHERE table_name LIKE 'packed%'") == []


def test_secrets_leave_the_file(upgraded):
    assert TOKEN.encode() not in upgraded.read_bytes()
    with opened(upgraded) as database:
        assert TOKEN not in repr([contents(database), database.seen(1), database.seen(2)])
    assert rows(upgraded, "SELECT DISTINCT href FROM boxes WHERE tag = 'a'") == [(f"{masked(KETTLE)}#top",)]


def test_a_new_capture_joins_the_same_history(old):
    write(old / "shop.db", [snapshot(masked(KETTLE), "new")])
    assert len(Store(old / "shop.db").snapshots(page=KETTLE)) == 4


def test_an_upgrade_that_was_stopped_leaves_the_old_store_and_goes_on(old, upgraded, monkeypatch):
    def stop(connection):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(schema, "create_raw_tables", stop)
        patch.setattr(format1, "_LAYOUTS_A_STEP", 1)
        rows(old / "shop.db", "SELECT 1")
    with duckdb.connect(old / "shop.db", read_only=True) as client:
        assert client.sql("FROM raq2sql_version").fetchall() == [(1,)]
        assert client.sql("SELECT DISTINCT page FROM phrases").fetchall() == [(KETTLE,)]
    with opened(old / "shop.db") as resumed, opened(upgraded) as expected:
        assert contents(resumed) == contents(expected)


def test_an_export_is_queried_and_imported_but_never_changed(old, upgraded, caplog):
    before = {file: file.read_bytes() for file in old.glob("archive/*/*")}
    assert prices(old / "archive") == [12.5, 12.5]
    assert "export NEW_FOLDER" in caplog.text
    assert Store(old / "new.db").import_(old / "archive") == 3
    assert rows(old / "new.db", "SELECT image FROM screenshots") == rows(
        upgraded, "SELECT image FROM screenshots"
    )
    assert prices(old / "new.db") == [12.5, 12.5]
    assert {file: file.read_bytes() for file in old.glob("archive/*/*")} == before
    with pytest.raises(InputError, match="export NEW_FOLDER"):
        require_current([file.name for file in old.glob("archive/snapshots/*")], old / "archive", list)


def test_a_nightly_export_goes_on_into_the_old_folder(old, upgraded, caplog):
    store = Store(shutil.copy(upgraded, old / "copy.db"))
    assert [store.export(old / "archive") for _ in "12"] == [1, 0]
    assert Store(old / "archive").export(old / "renewed") == 4
    caplog.clear()
    assert prices(old / "renewed") == [12.5, 12.5, 14]
    assert caplog.text == ""


def test_a_read_only_store_is_read_from_a_copy(old, monkeypatch, caplog):
    before = (old / "shop.db").read_bytes()
    monkeypatch.setattr(files, "is_writable", lambda path: False)  # the tests may run as root
    assert prices(old / "shop.db") == [12.5, 12.5, 14]
    assert "read again each time" in caplog.text
    assert (old / "shop.db").read_bytes() == before
