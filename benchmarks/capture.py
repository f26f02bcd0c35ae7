"""Pages captured a second, beside the usual Playwright script and beside loading alone.

python -m benchmarks.capture FOLDER
"""

import asyncio
import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from playwright.async_api import Browser, async_playwright
from playwright.sync_api import sync_playwright

from raq2sql.capture import CaptureOptions, capture, launch_options, sources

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
        await asyncio.gather(*(tab(browser) for _ in range(CaptureOptions().tabs)))


if __name__ == "__main__":
    rates = measure([source.path for source in sources(sys.argv[1:]) if source.path])
    print(json.dumps({name: round(rate, 2) for name, rate in rates.items()}))
