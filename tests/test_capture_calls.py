"""The ways to call capture: what it takes, live pages, event loops and stopping early."""

import asyncio
import subprocess
import sys
import threading
from datetime import datetime, timedelta, timezone
from pathlib import PureWindowsPath

import pytest
from playwright.async_api import async_playwright
from playwright.sync_api import sync_playwright
from web_server import element, hang, serve, text_of

from raq2sql import extract
from raq2sql.capture import CaptureOptions, capture, capture_live, launch_options, read_list, sources
from raq2sql.capture.sources import file_of
from raq2sql.model.errors import InputError


def test_a_folder_stands_for_its_pages(tmp_path):
    parts = ("b_files/frame.html", "b-Dateien/frame.html", "b.files/frame.html")
    for name in ("b.html", "a/c.MHTML", "b-2024/d.html", *parts, ".git/d.html", "._b.html", "e.css"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a")
    found = sources([tmp_path, (tmp_path / "b.html").as_uri(), " https://ann:pw@shop.example/a@b "])
    assert [each.page for each in found] == [
        str(tmp_path / "a/c.MHTML"),
        str(tmp_path / "b-2024/d.html"),
        str(tmp_path / "b.html"),
        "https://shop.example/a@b",
    ]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("gone.html", "no such file: gone.html"),
        ("shop.example/kettle", "write https://shop.example/kettle"),
        ("ftp://ann:secret@shop.example/", "only http, https and file"),
        ("https://ann:secret/@shop.example/", "not a valid URL"),
        ("shop.example/kettle?token=secret", "token=masked-"),
        ("ftp://shop.example/?token=secret", "token=masked-"),
        ("https://", "not a valid URL"),
        ("<p>a", "not HTML text"),
        (7, "not int"),
    ],
)
def test_a_bad_page_is_refused_at_once(page, message):
    with pytest.raises(InputError, match=message) as raised:
        capture([page])
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_reads_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "list").write_bytes('é.html \r\n\r\n# note\r\n"http://a.example/#b"'.encode(encoding))
    assert read_list(tmp_path / "list") == ["é.html", "http://a.example/#b"]


@pytest.mark.parametrize(
    "options",
    [
        {"viewport": (0, 5)},
        {"timeout": float("nan")},
        {"tabs": 0},
        {"retries": -1},
        {"locale": "en_US.UTF-8"},
        {"click": [" "]},
        {"headers": {"X-Key": "secret\r\nHost: a"}},
        {"headers": {"X-Key: secret": ""}},
        {"headers": {"TE": "trailers"}},
        {"headers": {"Proxy-Authorization": "secret"}},
        {"proxy": "http://ann:secret/@proxy.example"},
        {"proxy": "socks5://ann:secret@proxy.example"},
        {"storage_state": "gone.json"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError) as raised:
        CaptureOptions(**options)
    assert "secret" not in str(raised.value)


def test_playwright_loads_only_to_capture():
    code = "import sys, raq2sql.capture; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_no_browser_names_the_command_that_gets_one(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text("a")
    monkeypatch.setenv("RAQ2SQL_BROWSER", str(tmp_path / "gone"))
    with pytest.raises(InputError, match="RAQ2SQL_BROWSER"):
        list(capture(tmp_path))
    monkeypatch.delenv("RAQ2SQL_BROWSER")
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr("shutil.which", lambda name: None)
    with pytest.raises(InputError, match="playwright install"):
        list(capture(tmp_path))


def test_capture_works_inside_a_running_event_loop(tmp_path):
    (tmp_path / "a.html").write_text("a")

    async def notebook_cell():
        at = datetime(2024, 5, 1, 12, tzinfo=timezone(timedelta(hours=2)))
        return list(capture(tmp_path / "a.html", name="mine", at=at))

    (snapshot,) = asyncio.run(notebook_cell())
    assert (snapshot.page, snapshot.captured_at, text_of(snapshot)) == ("mine", datetime(2024, 5, 1, 10), "a")


def test_on_windows_the_loop_is_one_that_can_start_programs(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text("a")
    capable = type(loop := asyncio.new_event_loop())
    loop.close()
    monkeypatch.setattr(asyncio, "ProactorEventLoop", capable, raising=False)
    monkeypatch.setattr(asyncio, "new_event_loop", None)
    assert [text_of(each) for each in capture(tmp_path)] == ["a"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("path", [r"\\server\share\my page.html", r"C:\pages\a.html"])
def test_a_windows_path_comes_back_from_its_url(monkeypatch, path):
    monkeypatch.setattr("urllib.request.url2pathname", pytest.importorskip("nturl2path").url2pathname)
    assert PureWindowsPath(str(file_of(PureWindowsPath(path).as_uri()))) == PureWindowsPath(path)


def test_closing_the_iterator_stops_the_batch():
    with serve({"/a": "a", "/hang": hang}) as site:
        snapshots = capture([f"{site.url}/a", f"{site.url}/hang"], CaptureOptions(timeout=600))
        assert text_of(next(snapshots)) == "a"
        snapshots.close()
        assert not any(thread.name == "raq2sql-browser" for thread in threading.enumerate())


def test_a_live_page_is_read_as_it_stands_and_left_so():
    options = launch_options(online=True)
    options["args"].append("--site-per-process")  # as in a desktop browser
    with serve({}) as site, sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        site.routes["/frame"] = "<p><template shadowrootmode=closed>framed</template>"
        site.routes["/a"] = f"""<!doctype html><input id=field><br><nav>menu</nav>
            <iframe src={site.other_url}/frame></iframe><div style=height:3000px></div>
            <style>#cut{{width:4em;height:2em;overflow:hidden}}</style>
            <p id=cut>cut short for now by height"""
        page = browser.new_page()
        page.goto(f"{site.url}/a")
        page.fill("input", "typed")
        page.evaluate("scrollTo(0, 500)")
        before = page.content()
        (snapshot,) = capture(page, CaptureOptions(hide="nav"))
        assert (page.content(), page.evaluate("scrollY")) == (before, 500)
        page.goto(f"{site.url}/gone#access_token=secret")
        (failed,) = capture(page)
    assert (failed.error, failed.http_status, failed.seen) == ("HTTP 404 Not Found", 404, None)
    assert "secret" not in repr(failed)
    assert text_of(snapshot) == "typed framed cut short for now by height"
    assert (snapshot.page, snapshot.http_status) == (f"{site.url}/a", 200)
    assert element(snapshot, "field")["y1"] == 8


def test_an_async_live_page():
    async def main():
        async with async_playwright() as playwright:
            page = await (await playwright.chromium.launch(**launch_options())).new_page()
            await page.set_content("<p>a")
            with pytest.raises(InputError, match="async"):
                capture(page)
            snapshot = await capture_live(page, name="mine")
            await page.close()
            return snapshot, await capture_live(page)

    snapshot, closed = asyncio.run(main())
    assert (snapshot.page, text_of(snapshot)) == ("mine", "a")
    assert [(row["_page"], row["t"]) for row in extract("for t in Text(*) return t", snapshot)] == [
        ("mine", "a")
    ]
    assert "closed" in closed.error
