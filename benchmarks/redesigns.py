"""Seeded redesigns of a saved page, each written as a new HTML file.

python -m benchmarks.redesigns PAGE FOLDER
"""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page, sync_playwright

from raq2sql.capture import CaptureOptions, launch_options

ORIGINAL = "original"
MARKUP_CHANGES = {
    "renamed": "classes and ids renamed",
    "wrappers": "wrappers added",
    "grid": "tables rebuilt as grids",
    "flex": "tables rebuilt as flex rows",
    "column_added": "a column added",
    "column_moved": "a column moved",
    "banner": "a banner in the page and one over it",
    "overhaul": "banner, new column, grids, wrappers, names and font at once",
}
STYLE_CHANGES = {
    "font": "another font",
    "narrow": "a page 900 pixels wide",
    "wide": "a page 1,800 pixels wide",
    "zoom": "zoomed to 80% or 125%",
    "jitter": "text moved by up to a pixel",
}
# These keep what a reader sees too, but aim at tools that read the source.
SOURCE_CHANGES = {
    "split": "words cut by inline tags",
    "reordered": "cells in reverse source order",
    "hidden_copy": "a hidden copy with stale figures",
}
# These change what a reader sees, though not what it means, and aim at tools that read the screen.
READING_CHANGES = {
    "reworded": "labels reworded",
    "stacked": "cells stacked, as on a phone",
    "mirrored": "the page mirrored, right to left",
}
CHANGES = MARKUP_CHANGES | STYLE_CHANGES | SOURCE_CHANGES | READING_CHANGES

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@contextmanager
def offline_tab() -> Iterator[Page]:
    width, height = CaptureOptions().viewport
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        yield browser.new_page(viewport={"width": width, "height": height})


def redesign(
    tab: Page,
    page: Path,
    folder: Path,
    changes: Iterable[str] = CHANGES,
    seed: int = 0,
    wordings: Mapping[str, str] | None = None,
    removed: Mapping[str, object] | None = None,
) -> dict[str, Path]:
    """Write `folder`/CHANGE.html for the original and for each change that finds something to alter.

    The original is the page after its scripts ran, without them, and with its style sheets inside it.
    "reworded" gives labels their `wordings`, and "removed" takes out the `label` and `values` of `removed`.
    """
    folder.mkdir(parents=True, exist_ok=True)
    files = {}

    def write(name: str, **arguments: object) -> None:
        html = tab.evaluate(f"arguments_ => {{ {_SCRIPT}; return redesign(arguments_); }}", arguments)
        if html:
            files[name] = (folder / f"{name}.html").absolute()
            files[name].write_text(html, encoding="utf-8-sig")  # the mark overrules the page's own charset

    tab.goto(page.absolute().as_uri())
    write(ORIGINAL, change=ORIGINAL, sheets=_local_sheets(tab))
    for name in changes:
        tab.goto(files[ORIGINAL].as_uri())
        write(name, change=name, seed=seed, wordings=dict(wordings or {}), removed=removed)
    return files


def _local_sheets(tab: Page) -> dict[str, str]:
    urls = tab.evaluate("[...document.styleSheets].map(sheet => sheet.href)")
    paths = {url: Path(url2pathname(urlsplit(url).path)) for url in urls if url and url.startswith("file:")}
    return {url: path.read_text("utf-8", "replace") for url, path in paths.items() if path.is_file()}


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with offline_tab() as opened:
        print(*redesign(opened, Path(sys.argv[1]), Path(sys.argv[2])).values(), sep="\n")
