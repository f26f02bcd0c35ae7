"""A tab that Playwright drives, which can do all that the options ask."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Browser, Error, Frame, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from raq2sql.capture.gate import origin_of
from raq2sql.capture.options import CaptureOptions, unknown_timezone
from raq2sql.capture.record import take_screenshot
from raq2sql.capture.sources import Source
from raq2sql.capture.tab import POLL_FRAME, Tab, Transient
from raq2sql.capture.worlds import Session, remote_sessions, script
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.snapshot import Snapshot


class PlaywrightTab(Tab):
    def __init__(self, page: Page, session: Session, top: str, options: CaptureOptions, online: bool) -> None:
        super().__init__(session, top, options, online)
        self.page = page
        page.on("framenavigated", self._forget_world)
        page.on("crash", lambda _: self._die("the tab crashed"))
        page.on("close", lambda _: self._die("the browser closed"))

    @classmethod
    async def open(
        cls, browser: Browser, source: Source, options: CaptureOptions, online: bool
    ) -> "PlaywrightTab":
        try:
            context = await browser.new_context(**_context_options(source, options, online))
            page = await context.new_page()
        except Error as error:
            if "timezone" in error.message.lower():
                raise unknown_timezone(options.timezone) from None
            if "storageState" in error.message or "ookie" in error.message:
                raise InputError("the storage state is not one that Playwright saved") from None
            raise
        page.on("popup", _close_popup)
        session = Session(await context.new_cdp_session(page))
        await context.add_init_script(script("timers"))
        tab = cls(page, session, next(iter(await session.frames())), options, online)
        await tab.prepare()
        return tab

    @property
    def url(self) -> str:
        return self.page.url

    async def close(self) -> None:
        await self.page.context.close()

    async def photograph(self, snapshot: Snapshot) -> None:
        await take_screenshot(self.page, snapshot, self.options.timeout)

    async def _go_to(self, url: str) -> None:
        self.traffic.listen(self.page if self.online or self.gate.is_archive or not self.options.js else None)
        await self.page.goto(url, wait_until="commit", timeout=0)

    async def _frames_are_busy(self) -> bool:
        is_busy = False
        for frame in self.page.frames[1:]:
            if frame.url not in ("", "about:blank") and not frame.url.startswith("chrome-error:"):
                with suppress(Error, TimeoutError):
                    is_busy |= await asyncio.wait_for(frame.evaluate(POLL_FRAME, not self.online), 2) is True
        return is_busy

    async def _remote_sessions(self) -> list[Session]:
        return await remote_sessions(self.page)

    async def _act(self, snapshot: Snapshot) -> None:
        options = self.options
        for selector in options.click:
            await self._click(selector, snapshot)
        if options.wait_for:
            if not await self._shows(options.wait_for, self._time_left() * 0.9):
                raise Transient(f"nothing matched {options.wait_for} within {options.timeout:g} s")
            await self._settle(snapshot)

    def _forget_world(self, frame: Frame) -> None:
        if frame == self.page.main_frame:
            self.world = None

    async def _shows(self, selector: str, seconds: float) -> bool:
        try:
            await self.page.locator(selector).filter(visible=True).first.wait_for(timeout=seconds * 1000)
        except PlaywrightTimeout:
            return False
        except Error as error:
            if "selector" in error.message.splitlines()[0]:
                raise InputError(f"{selector!r} is not a valid selector") from None
            raise
        return True

    async def _click(self, selector: str, snapshot: Snapshot) -> None:
        if not await self._shows(selector, min(2, self._time_left() / 4)):
            snapshot.warnings.append(f"nothing to click matched {selector}")
            return
        try:
            target = self.page.locator(selector).filter(visible=True).first
            await target.click(timeout=self._time_left() * 500)
        except PlaywrightTimeout:
            raise PageError(f"can't click {selector}: it is covered, disabled or moving") from None
        with suppress(Error, PageError):  # the click may have led to another page
            await (await self._world()).call("stir")
        await self._settle(snapshot)


async def _close_popup(popup: Page) -> None:
    with suppress(Error):
        await popup.close()


def _context_options(source: Source, options: CaptureOptions, online: bool) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "viewport": dict(zip(("width", "height"), options.viewport, strict=True)),
        "java_script_enabled": options.js,
        "user_agent": options.user_agent,
        "locale": options.locale,
        "timezone_id": options.timezone,
        "accept_downloads": False,
        "service_workers": "block" if online else None,
        "storage_state": options.storage_state if online else None,
    }
    if source.credentials:
        scheme, host, port = origin_of(source.url)
        host = f"[{host}]" if ":" in host else host
        origin = f"{scheme}://{host}" + (
            "" if (scheme, port) in (("http", 80), ("https", 443)) else f":{port}"
        )
        user, password = source.credentials
        settings["http_credentials"] = {"username": user, "password": password, "origin": origin}
    return settings
