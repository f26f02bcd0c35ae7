"""The whole of `Store.capture` with default options, against the usual one-tab Playwright script.

python -m benchmarks.capture FOLDER...

Each folder holds saved HTML pages of one site.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.capture_site import serving
from raq2sql import Store
from raq2sql.capture import CaptureOptions, launch_options, sources

PAGES = 48
_LIST_ELEMENTS = """() => [...document.querySelectorAll("*")].map(element => {
    const box = element.getBoundingClientRect(), style = getComputedStyle(element);
    return {
        tag: element.localName, id: element.id, class: element.getAttribute("class"),
        text: element.innerText, x1: box.left, y1: box.top, x2: box.right, y2: box.bottom,
        weight: style.fontWeight, size: style.fontSize,
    };
})"""


def capture(urls: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for row in Store(Path(folder, "pages.db")).capture(urls):
            if row["error"]:
                raise RuntimeError(f"{row['page']}: {row['error']}")


def usual_script(urls: Sequence[str]) -> None:
    """It reads each page at its load event, and keeps nothing."""
    width, height = CaptureOptions().viewport
    options = launch_options(online=urls[0].startswith("http"))
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        page = browser.new_page(viewport={"width": width, "height": height})
        for url in urls:
            page.goto(url)
            page.evaluate(_LIST_ELEMENTS)


def compare(urls: Sequence[str], requests: Any = None) -> dict[str, float]:
    """Each contender is timed from starting its browser to closing it."""

    def run(contender: Callable[[Sequence[str]], None]) -> tuple[float, int]:
        before, start = requests.value if requests else 0, time.perf_counter()
        contender(urls)
        return len(urls) / (time.perf_counter() - start), requests.value - before if requests else 0

    (ours, our_requests), (theirs, their_requests) = run(capture), run(usual_script)
    figures = {"ratio": ours / theirs, "pages_a_second": ours, "script_pages_a_second": theirs}
    if requests:
        figures["request_ratio"] = our_requests / their_requests
        figures |= {"requests": our_requests, "script_requests": their_requests}
    return {name: round(figure, 2) for name, figure in figures.items()}


def measure(folders: Sequence[str]) -> dict[str, dict[str, float]]:
    sites = [[source.path for source in sources(folder) if source.path] for folder in folders]
    chosen = [(number, page) for number, pages in enumerate(sites) for page in pages[: PAGES // len(sites)]]
    files = [page for _, page in chosen]
    capture([files[0].as_uri()])  # so that nobody pays for a cold disk cache
    with serving(files) as (port, requests):
        # A page that sends itself to an outside address must get no further than this machine.
        os.environ.update(dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{port}"))
        os.environ["no_proxy"] = "localhost,.localhost"
        paths = [(site, f":{port}/{number}/{page.name}") for number, (site, page) in enumerate(chosen)]
        return {
            "one_host": compare([f"http://site.localhost{path}" for _, path in paths], requests),
            "several_hosts": compare([f"http://site{n}.localhost{path}" for n, path in paths], requests),
            "saved_files": compare([file.as_uri() for file in files]),
        }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1:])))
