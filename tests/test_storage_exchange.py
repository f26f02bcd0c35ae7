"""Export to Parquet, and import from it."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from storage_samples import contents, numbered, rows, seen, stored, whole_pages, write

from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot, new_snapshot_id
from raq2sql.store import export, import_, in_memory, opened, writer

TEXTS = st.text(max_size=8)
LAYOUTS = st.lists(st.sampled_from(["a", "b"]) | st.text(min_size=1, max_size=8), max_size=2).map(
    lambda words: seen(*words)
)
FIELDS = {
    "page": TEXTS,
    "captured_at": st.datetimes(),
    "title": st.none() | TEXTS,
    "redirected": st.booleans(),
    "http_status": st.none() | st.integers(100, 599),
    "warnings": st.lists(TEXTS, max_size=2),
    "screenshot": st.none() | st.binary(max_size=8),
}
SNAPSHOTS = st.builds(Snapshot, seen=LAYOUTS, **FIELDS) | st.builds(Snapshot, error=TEXTS, **FIELDS)


@settings(max_examples=8, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from("xy"), st.lists(SNAPSHOTS, max_size=4)), min_size=1, max_size=3))
def test_every_snapshot_of_every_machine_comes_back_whole_and_once(tmp_path_factory, captures):
    home = tmp_path_factory.mktemp("exchange")
    folder, everything = home / "out", []
    for machine, drawn in captures:
        snapshots = [replace(each, snapshot_id=new_snapshot_id()) for each in drawn]
        everything += snapshots
        write(home / machine, snapshots)
        assert export(home / machine, folder) == len(snapshots)
        assert import_(home / "merged", folder) == len(snapshots)
    assert (export(home / "merged", folder), import_(home / "merged", folder)) == (0, 0)
    with in_memory(everything) as database:
        expected = contents(database)
    for path in (folder, home / "merged"):
        with opened(path) as database:
            assert contents(database) == expected
            assert database.rows("SELECT count(*) - count(DISTINCT digest) FROM layout_outcomes") == [(0,)]


def test_machines_export_into_one_folder_at_once(tmp_path):
    stores = [stored(tmp_path / str(number), [number]) for number in range(3)]
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(lambda store: export(store, tmp_path / "out"), stores * 2)) == 3
    assert whole_pages(tmp_path / "out") == [0, 1, 2]


def test_folders_exported_apart_can_be_copied_together(tmp_path):
    shared = replace(numbered(0), screenshot=b"png")
    for number in (1, 2):
        write(tmp_path / f"{number}.db", [shared, numbered(number)])
        export(tmp_path / f"{number}.db", tmp_path / str(number))
        shutil.copytree(tmp_path / str(number), tmp_path / "all", dirs_exist_ok=True)
    assert import_(tmp_path / "merged", tmp_path / "all") == 3
    for path in (tmp_path / "all", tmp_path / "merged"):
        assert whole_pages(path) == [0, 1, 2]
        assert rows(path, "SELECT image FROM screenshots") == [(b"png",)]


def test_an_export_has_what_waits_in_the_spool(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    store = stored(tmp_path / "store", [1])
    with duckdb.connect(store, read_only=True):
        assert export(stored(store, [2]), tmp_path / "out") == 2
    assert whole_pages(tmp_path / "out") == [1, 2]


@pytest.mark.parametrize("lost", ["layout_boxes/", "*/"])
def test_an_export_that_lost_files_is_refused(tmp_path, lost):
    store, folder = stored(tmp_path / "store", [1]), tmp_path / "out"
    export(store, folder)
    first = list(folder.glob(f"{lost}*.parquet"))
    export(stored(store, [1]), folder)
    for file in first:
        file.unlink()
    with pytest.raises(InputError, match="is not whole"):
        whole_pages(folder)
    with pytest.raises(InputError, match="is not whole"):
        import_(tmp_path / "merged", folder)


def test_what_is_no_export_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no finished export"):
        whole_pages(tmp_path)
    with pytest.raises(InputError, match="there is no folder"):
        import_(tmp_path / "store", tmp_path / "missing")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(InputError, match="is a file"):
        export(stored(tmp_path / "store", [1]), tmp_path / "store")
