"""Capture a Playwright page that the user has opened, as it stands."""

from contextlib import suppress
from datetime import datetime
from http.client import responses
from typing import Any

from playwright.async_api import Error

from raq2sql.capture.masking import hide_secrets
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.reader import Reader, Rendering
from raq2sql.capture.record import new_snapshot, record, take_screenshot
from raq2sql.capture.sources import file_of
from raq2sql.capture.worlds import Session, done, remote_sessions
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.snapshot import Snapshot

_FACTS = """[
    navigator.language,
    Intl.DateTimeFormat().resolvedOptions().timeZone,
    performance.getEntriesByType("navigation")[0]?.responseStatus,
]"""


async def read_live(page: Any, options: CaptureOptions, name: str | None, at: datetime | None) -> Snapshot:
    browser = page.context.browser
    if browser and browser.browser_type.name != "chromium":
        raise InputError(f"a live page must be in Chromium, Chrome or Edge, not {browser.browser_type.name}")
    if options.click or options.scroll or options.expand or options.paginate:
        raise InputError(
            "click, scroll, expand and paginate don't apply to a live page",
            "do that in Playwright, then capture",
        )
    url = "data:" if page.url.startswith("data:") else page.url
    snapshot = new_snapshot(name or (str(file_of(url)) if url.startswith("file:") else url), url, at)
    snapshot.final_url, rendering = url, None
    try:
        if options.wait_for:
            shown = page.locator(options.wait_for).filter(visible=True).first
            await done(shown.wait_for(timeout=options.timeout * 1000))
        await done(page.wait_for_load_state("domcontentloaded", timeout=options.timeout * 1000))
        session = Session(await done(page.context.new_cdp_session(page)))
        try:
            rendering = await _read(page, session, options, snapshot)
        finally:
            with suppress(Error):
                await done(session.cdp.detach())
    except PageError as error:
        snapshot.error = error.reason
    except Error as error:
        snapshot.error = error.message.splitlines()[0]
    hide_secrets(snapshot, rendering)
    if rendering:
        record(snapshot, rendering)
    return snapshot


def read_sync(page: Any, options: CaptureOptions, name: str | None, at: datetime | None) -> Snapshot:
    """With a sync page nothing is ever awaited, so the coroutine ends in one step."""
    try:
        read_live(page, options, name, at).send(None)
    except StopIteration as end:
        snapshot: Snapshot = end.value
        return snapshot
    raise AssertionError("a sync page was awaited")


async def _read(page: Any, session: Session, options: CaptureOptions, snapshot: Snapshot) -> Rendering:
    top = next(iter((await session.frames()).values()))
    if "unreachableUrl" in top:
        raise PageError("the tab shows the browser's error page")
    world = await session.world(top["id"])
    snapshot.locale, snapshot.timezone, status = await world.evaluate(_FACTS)
    snapshot.http_status = status if status and page.url.startswith("http") else None
    snapshot.browser = "Chromium " + (await session.send("Browser.getVersion"))["product"].partition("/")[2]
    if snapshot.http_status and snapshot.http_status >= 400:
        raise PageError(f"HTTP {status} {responses.get(status, '')}".strip())
    reader = Reader(session, lambda: remote_sessions(page), options.hide, warnings=snapshot.warnings)
    try:
        rendering = await reader.read(world)
        if options.screenshot:
            await take_screenshot(page, snapshot, options.timeout)
    finally:
        await reader.restore()
    return rendering
