import json
import subprocess
import sys
from datetime import datetime
from itertools import chain, count
from pathlib import Path

import pytest
from hypothesis import settings

from raq2sql import Store
from raq2sql.engine import targets
from raq2sql.model.snapshot import Snapshot
from raq2sql.store import Writer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def fields(rows):
    """Rows without the fields that say where they came from."""
    return [{name: value for name, value in row.items() if not name.startswith("_")} for row in rows]


def write_pages(folder, pages):
    folder.mkdir(parents=True, exist_ok=True)
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(f"<!doctype html><meta charset=utf-8>{html}", encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def store_of(tmp_path_factory):
    """Captures {name: html} in a real browser, into a new store."""
    numbers = count()

    def capture(pages, **options):
        folder = tmp_path_factory.mktemp(f"store{next(numbers)}-")
        store = Store(folder / "pages.db")
        captured = store.capture(write_pages(folder / "pages", pages), **options)
        assert [row["error"] for row in captured] == [None] * len(pages)
        return store

    return capture


@pytest.fixture(scope="session")
def history_of(tmp_path_factory):
    """Captures {page: [html, ...]} with one browser, into a store with a version of each page a day."""

    def capture(histories):
        folder = tmp_path_factory.mktemp("history")
        names = {html: str(number) for number, html in enumerate(chain(*histories.values()))}
        pages = write_pages(folder / "pages", {name: html for html, name in names.items()})
        with targets.captured([pages]) as snapshots:
            seen = {Path(each.page).stem: each.seen for each in snapshots}
        with Writer(folder / "pages.db", targets.macros) as writer:
            for page, versions in histories.items():
                for day, html in enumerate(versions, 1):
                    assert writer.add(Snapshot(page, datetime(2026, 1, day), seen[names[html]])) is None
        return Store(folder / "pages.db")

    return capture


class Ran(subprocess.CompletedProcess):
    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture
def raq2sql(tmp_path):
    """Runs the command in a temporary folder."""

    def call(*arguments):
        command = [sys.executable, "-m", "raq2sql", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        return Ran(command, done.returncode, done.stdout, done.stderr)

    return call


@pytest.fixture
def opened(browser):
    """Opens a file or a studio in the module's `browser`. It must load nothing else and raise no error."""
    tab, faults = browser.new_page(viewport={"width": 1280, "height": 800}), []
    tab.on("pageerror", lambda error: faults.append(error.stack))
    tab.on("console", lambda message: "status of 422" in message.text or faults.append(message.text))

    def open_at(place):
        address = place if isinstance(place, str) else place.as_uri()
        own = (address.split("?")[0], "blob:")
        tab.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        tab.goto(address)
        return tab

    yield open_at
    tab.close()
    assert faults == []
