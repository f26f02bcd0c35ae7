"""Pages captured a second, beside the usual Playwright script and beside loading alone.

python -m benchmarks.capture FOLDER
"""

import asyncio
import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, async_playwright
from playwright.sync_api import sync_playwright

from raq2sql.capture import CaptureOptions, Source, capture, launch_options, sources
from raq2sql.capture.bare_tab import BareTab
from raq2sql.capture.batch import tabs_for_files
from raq2sql.capture.files import NamedFiles
from raq2sql.capture.launch import launch
from raq2sql.capture.playwright_tab import PlaywrightTab
from raq2sql.capture.record import new_snapshot
from raq2sql.capture.tab import Inherited, Unfit

_LIST_ELEMENTS = """() => [...document.querySelectorAll("*")].map(element => {
    const box = element.getBoundingClientRect(), style = getComputedStyle(element);
    return {
        tag: element.localName, id: element.id, class: element.getAttribute("class"),
        text: element.innerText, x1: box.left, y1: box.top, x2: box.right, y2: box.bottom,
        weight: style.fontWeight, size: style.fontSize,
    };
})"""
_WIDTH, _HEIGHT = CaptureOptions().viewport


def measure(files: Sequence[str | Path]) -> dict[str, float]:
    """Pages a second for each contender, from starting the browser to closing it, with the network off."""
    paths = [Path(file).absolute() for file in files]
    contenders: dict[str, Callable[[list[Path]], None]] = {
        "raq2sql": _capture,
        "playwright_script": _usual_script,
        "loading_alone": lambda paths: asyncio.run(_load_alone(paths)),
        "loading_in_our_tabs": _load_in_our_tabs,
    }
    _capture(paths[:1])  # so that nobody pays for a cold disk cache
    rates = {}
    for name, contender in contenders.items():
        start = time.perf_counter()
        contender(paths)
        rates[name] = len(paths) / (time.perf_counter() - start)
    return rates


def _capture(paths: list[Path]) -> None:
    for snapshot in capture(paths):
        if snapshot.error:
            raise RuntimeError(f"{snapshot.page}: {snapshot.error}")


def _load_in_our_tabs(paths: list[Path]) -> None:
    """Capture's own tabs, isolation and settling, with nothing read: the most that it could reach."""

    async def load(browser: Browser, waiting: Iterator[Source]) -> None:
        options, named = CaptureOptions(), NamedFiles(())
        bare = driven = None
        for page in waiting:
            snapshot = new_snapshot(page.page, page.url, None)
            with suppress(Unfit, Inherited):
                if BareTab.suits(page, options):
                    bare = bare or await BareTab.open(browser, options)
                    await bare.load(page, named, snapshot)
                    continue
            driven = driven or await PlaywrightTab.open(browser, page, options, online=False)
            with suppress(Inherited):
                await driven.load(page, named, snapshot)

    async def load_all() -> None:
        waiting = iter(sources(paths))
        async with (
            async_playwright() as playwright,
            await launch(playwright.chromium, online=False) as browser,
        ):
            await asyncio.gather(*(load(browser, waiting) for _ in range(tabs_for_files())))

    asyncio.run(load_all())


def _usual_script(paths: list[Path]) -> None:
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        page = browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT})
        for path in paths:
            page.goto(path.as_uri())
            page.evaluate(_LIST_ELEMENTS)


async def _load_alone(paths: list[Path]) -> None:
    """Plain Playwright in as many tabs as raq2sql, each in its own context, waiting for load and layout."""
    waiting = iter(paths)

    async def tab(browser: Browser) -> None:
        page = await browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT})
        for path in waiting:
            await page.goto(path.as_uri())
            await page.evaluate("document.documentElement.offsetHeight")

    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(**launch_options()) as browser,
    ):
        await asyncio.gather(*(tab(browser) for _ in range(tabs_for_files())))


if __name__ == "__main__":
    rates = measure([source.path for source in sources(sys.argv[1:]) if source.path])
    print(json.dumps({name: round(rate, 2) for name, rate in rates.items()}))
