import json
import subprocess
import sys
from itertools import count

import pytest
from hypothesis import settings

from raq2sql import Store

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
