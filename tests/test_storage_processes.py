"""A store among processes: killed ones, full disks, and several at once."""

import errno
import itertools
import multiprocessing
import os
import resource
import shutil
import signal
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import duckdb
import pytest
from storage_samples import numbered, prune, rows, stored, whole_pages, write

from raq2sql.model.errors import InputError
from raq2sql.store import Writer, export, files, import_, opened, writer

# Forked from a process that has done the slow imports, a child starts in milliseconds.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["raq2sql.store.building", "pandas", "pyarrow.parquet", "pytest"])
PATIENCE = 60
REFUSED = 7
STEPS = (os.fsync, os.link, os.rename, os.replace, os.rmdir, os.unlink, os.chmod)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "CLOSING_WAIT_SECONDS", 0)
    return stored(tmp_path / "pages.duckdb", [0])


@contextmanager
def running(work, *arguments):
    child = PROCESSES.Process(target=work, args=arguments)
    child.start()
    try:
        yield child
    finally:
        child.kill()
        child.join()


def status_of(work, *arguments):
    with running(work, *arguments) as child:
        child.join(PATIENCE)
        return child.exitcode


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def capture(path, numbers, size=50):
    """Save and merge all the time, so that a short run meets every state."""
    writer.SAVE_SECONDS, writer.MERGE_SECONDS = 0.01, 0.05
    with Writer(path) as adding:
        for number in numbers:
            adding.add(numbered(number, size))
            time.sleep(0.01)


def capture_endlessly(path, first):
    capture(path, itertools.count(first))


def die_at_step(step, work, *arguments):
    """Be killed just before the `step`th change to a file."""
    steps = itertools.count()

    def watch(frame, event, function):
        is_step = event == "c_call" and function in STEPS
        if is_step and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)
    work(*arguments)


def test_a_capture_killed_at_any_step_leaves_whole_snapshots(tmp_path):
    outcomes = set()
    for step in itertools.count(0, 5):
        path = tmp_path / str(step) / "pages.duckdb"
        if status_of(die_at_step, step, stored, path, [1, 2]) == 0:
            break
        found = whole_pages(path) if path.exists() else []
        outcomes.add(tuple(found))
        assert whole_pages(stored(path, [3])) == [*found, 3]
        assert not list(path.parent.glob(".*"))
    assert outcomes == {(), (1, 2)}


def test_a_long_capture_killed_at_any_time_keeps_what_it_had_saved(store):
    kept = [0]
    for turn, delay in enumerate([0, 0.03, 0.07, 0.13, 0.21], 1):
        with running(capture_endlessly, store, 1000 * turn):
            wait_until(lambda turn=turn: rows(store, f"FROM snapshots WHERE page = '{turn}002/50'"))
            time.sleep(delay)
        found = whole_pages(store)
        assert found == [*kept, *range(1000 * turn, max(found[-1], 1000 * turn + 2) + 1)]
        kept = found


def prune_first(path):
    prune(path, page="0/50")


SECRET = b"a line that must not stay behind"


def with_secret(store):
    """A screenshot is not compressed, so the file shows whether it still holds one."""
    write(store, [replace(numbered(0), screenshot=SECRET * 9000), numbered(1)])
    assert SECRET in store.read_bytes()
    return store


def assert_prune_can_finish(path):
    prune_first(path)
    assert whole_pages(path) == [1]
    assert not any(SECRET in file.read_bytes() for file in path.parent.glob(f"*{path.name}*"))


def test_a_prune_killed_at_any_step_is_finished_by_running_it_again(store, tmp_path):
    with_secret(store)
    for step in itertools.count():
        path = shutil.copy(store, tmp_path / f"{step}.duckdb")
        status = status_of(die_at_step, step, prune_first, path)
        assert_prune_can_finish(path)
        if status == 0:
            break
    assert step > 2
    assert not list(tmp_path.glob(".*"))


def test_a_prune_with_no_room_for_its_copy_says_so_and_is_finished_later(store, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with_secret(store)
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"text is still in .*No space"):
        patch.setattr(files, "attach_new", no_room)
        prune_first(store)
    assert SECRET in store.read_bytes()
    assert_prune_can_finish(store)


def test_an_export_killed_at_any_step_adds_all_or_nothing(store, tmp_path):
    export(store, tmp_path / "first")
    stored(store, [1, 2])
    for step in itertools.count(0, 9):
        folder = shutil.copytree(tmp_path / "first", tmp_path / str(step))
        if status_of(die_at_step, step, export, store, folder) == 0:
            break
        assert whole_pages(folder) in ([0], [0, 1, 2])
        export(store, folder)
        assert whole_pages(folder) == [0, 1, 2]
    assert step > 12


def with_little_room(room, work, *arguments):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        work(*arguments)
    except InputError as error:
        sys.exit(REFUSED if "too large" in str(error) else str(error))


@pytest.mark.parametrize(
    ("room", "size", "kept"),
    [(2000, 50, [0]), (100_000, 50, [0, 1, 2]), (450_000, 300, [0, 1, 2])],
    ids=["spool", "log", "store"],
)
def test_a_full_disk_is_named_and_harms_nothing(store, room, size, kept):
    assert status_of(with_little_room, room, stored, store, [1, 2], size) == REFUSED
    assert whole_pages(store) == kept
    assert whole_pages(stored(store, [3])) == [*kept, 3]


def test_a_full_disk_leaves_no_half_made_store(tmp_path):
    assert status_of(with_little_room, 20_000, stored, tmp_path / "pages.duckdb", [1]) == REFUSED
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_during_an_import_harms_nothing(store, tmp_path):
    export(stored(tmp_path / "other", range(1, 12), size=1000), tmp_path / "out")
    assert status_of(with_little_room, store.stat().st_size, import_, store, tmp_path / "out") == REFUSED
    assert whole_pages(store) == [0]


def test_captures_and_queries_at_once(tmp_path):
    path = tmp_path / "pages.duckdb"
    with running(capture, path, range(60)) as one, running(capture, path, range(60, 120)) as other:
        wait_until(path.exists)
        seen = []
        while one.is_alive() or other.is_alive():
            found = whole_pages(path)
            assert set(found) >= set(seen)
            seen = found
            time.sleep(0.03)
        assert (one.exitcode, other.exitcode) == (0, 0)
    assert whole_pages(path) == list(range(120))


def test_captures_and_queries_at_once_in_one_process(store):
    threads = [threading.Thread(target=stored, args=(store, [number])) for number in range(1, 7)]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        assert 0 in whole_pages(store)
    assert whole_pages(store) == list(range(7))


def hold(path, read_only, held):
    with duckdb.connect(path, read_only=read_only):
        held.set()
        time.sleep(PATIENCE)


@contextmanager
def held_elsewhere(path, read_only):
    held = PROCESSES.Event()
    with running(hold, path, read_only, held):
        assert held.wait(PATIENCE)
        yield


@pytest.mark.parametrize("holding", [held_elsewhere, duckdb.connect])
@pytest.mark.parametrize("read_only", [True, False])
def test_a_capture_loses_nothing_while_the_store_is_held(store, holding, read_only):
    with holding(store, read_only=read_only):
        assert write(store, [numbered(1)]).spooled
        if read_only or holding is duckdb.connect:
            assert whole_pages(store) == [0, 1]
    assert whole_pages(store) == [0, 1]
    with duckdb.connect(store, read_only=True) as client:  # that query merged the spool
        assert client.sql("SELECT count(*) FROM snapshots").fetchall() == [(2,)]
    assert not files.spool_of(store).exists()


def test_whoever_keeps_others_out_is_named(store, monkeypatch):
    monkeypatch.setattr(files, "WAIT_SECONDS", 0.05)
    with held_elsewhere(store, read_only=False), pytest.raises(InputError, match=r"held open by .*PID"):
        whole_pages(store)
    with held_elsewhere(store, read_only=True), pytest.raises(InputError, match="held open by"):
        prune_first(store)


def try_to_write(path):
    try:
        duckdb.connect(path).close()
    except duckdb.Error:
        sys.exit(REFUSED)


def test_nothing_here_drops_the_lock_of_a_query_that_is_running(store):
    with opened(store) as database:
        assert whole_pages(stored(store, [1])) == [0, 1]
        assert status_of(try_to_write, store) == REFUSED
        assert database.rows("SELECT count(*) FROM snapshots") == [(1,)]
    assert status_of(try_to_write, store) == 0


@pytest.mark.parametrize("read_only", [True, False])
def test_nothing_here_drops_the_lock_of_the_users_own_connection(store, read_only):
    with duckdb.connect(store, read_only=read_only):
        assert whole_pages(stored(store, [1])) == [0, 1]
        assert status_of(try_to_write, store) == REFUSED


def test_nothing_here_drops_the_lock_of_a_merge(store):
    with files.open_to_write(store, wait=0):
        assert write(store, [numbered(1)]).spooled
        assert status_of(try_to_write, store) == REFUSED


ENDLESS = "FROM range(1000000000000000) WHERE hash(range) = 1"
WAYS_TO_RUN = {
    "rows": lambda database: database.rows(ENDLESS),
    "batches": lambda database: list(database.user_sql(f"{ENDLESS} OR range < 2000000").batches()),
    "arrow": lambda database: list(database.stream(f"{ENDLESS} OR range < 2000000").arrow()),
}


def run_until_interrupted(path, way):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(4):  # it depends on chance which thread DuckDB gives the work to
        with pytest.raises(KeyboardInterrupt), opened(path) as database:
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            WAYS_TO_RUN[way](database)
    assert not write(path, [numbered(1)]).spooled


@pytest.mark.parametrize("way", WAYS_TO_RUN)
def test_ctrl_c_stops_a_query_and_frees_the_store(store, way):
    assert status_of(run_until_interrupted, store, way) == 0
