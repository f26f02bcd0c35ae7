"""Browsers and tabs for a batch, and the attempts at one page."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserType, Error

from raq2sql.capture.failures import TransientError, browser_failure, http_failure
from raq2sql.capture.files import NamedFiles
from raq2sql.capture.launch import launch
from raq2sql.capture.masking import hide_secrets
from raq2sql.capture.options import CaptureOptions, unknown_timezone
from raq2sql.capture.proxies import proxy_for
from raq2sql.capture.reader import Rendering
from raq2sql.capture.record import new_snapshot, take_screenshot
from raq2sql.capture.sources import Source
from raq2sql.capture.tab import StaleTabError, Tab
from raq2sql.capture.worlds import Session
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.snapshot import Snapshot

# Playwright keeps every request that a tab has made, so tabs are replaced now and then.
_VISITS_PER_TAB = 100
_LONGEST_CHORE = 60  # seconds to open or close a tab
_LONGEST_PAUSE = 60


class Pool:
    def __init__(self, chromium: BrowserType, options: CaptureOptions, named: NamedFiles) -> None:
        self.named = named
        self.chromium = chromium
        self.options = options
        self.browsers: dict[bool, Browser] = {}  # by whether it reaches the network
        self.launching = asyncio.Lock()
        self.turns = asyncio.Semaphore(options.tabs)
        self.idle: list[Tab] = []
        self.paused_until: dict[str | None, float] = defaultdict(float)  # by host
        self.always_lost: set[str] = set()  # requests that failed in a page's last attempt too

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self.browsers.values()), return_exceptions=True)

    async def capture(
        self, source: Source, name: str | None, at: datetime | None
    ) -> tuple[Snapshot, Rendering | None]:
        options, failures, may_reuse = self.options, 0, True
        while True:
            try:
                async with self._turn(source.host):
                    snapshot = new_snapshot(name or source.page, source.url, at)
                    snapshot.viewport_width, snapshot.viewport_height = options.viewport
                    snapshot.locale, snapshot.timezone = options.locale, options.timezone
                    rendering = await self._attempt(source, snapshot, may_reuse, failures == options.retries)
                    return snapshot, rendering
            except StaleTabError:
                may_reuse = False
            except PageError as error:
                if not isinstance(error, TransientError) or failures == options.retries:
                    snapshot = replace(snapshot, error=error.reason, warnings=[], screenshot=None)
                    hide_secrets(snapshot)
                    return snapshot, None
                await asyncio.sleep(0 if source.path else min(0.5 * 2**failures, _LONGEST_PAUSE))
                failures, may_reuse = failures + 1, False

    @asynccontextmanager
    async def _turn(self, host: str | None) -> AsyncIterator[None]:
        """A page whose host has asked for a pause leaves the tabs to others meanwhile."""
        while True:
            await asyncio.sleep(max(self.paused_until[host] - time.monotonic(), 0))
            async with self.turns:
                if self.paused_until[host] <= time.monotonic():
                    yield
                    return

    def _pause_host(self, url: str, seconds: float) -> None:
        host = urlsplit(url).hostname
        until = time.monotonic() + min(seconds, _LONGEST_PAUSE)
        self.paused_until[host] = max(self.paused_until[host], until)

    async def _attempt(self, source: Source, snapshot: Snapshot, may_reuse: bool, is_last: bool) -> Rendering:
        """A page on the network gets a new context. Files share tabs, which saved.js keeps clean."""
        online = self.options.online or source.path is None
        browser = await self._browser(online)
        snapshot.browser = f"Chromium {browser.version}"
        self.idle = [tab for tab in self.idle if not tab.death]
        tab = self.idle.pop() if self.idle and may_reuse and not online else None
        is_reused, keep = tab is not None, False
        try:
            tab = tab or await asyncio.wait_for(self._open(browser, source, online), _LONGEST_CHORE)
            with tab.gate.copies:
                rendering = await self._visit(tab, source, snapshot, is_last)
            keep = not online and tab.visits < _VISITS_PER_TAB
            return rendering
        except (Error, TimeoutError) as error:
            # The page before it would not let go of the tab, or took the browser with it.
            if (is_reused and tab and not tab.gate.has_entered) or (may_reuse and tab is None):
                raise StaleTabError from None
            raise self._explain(error, tab, snapshot) from None
        finally:
            if tab and keep:
                self.idle.append(tab)
            elif tab:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(tab.page.context.close(), _LONGEST_CHORE)

    async def _browser(self, online: bool) -> Browser:
        async with self.launching:
            if online not in self.browsers or not self.browsers[online].is_connected():
                self.browsers[online] = await launch(self.chromium, online=online)
            return self.browsers[online]

    async def _open(self, browser: Browser, source: Source, online: bool) -> Tab:
        options = self.options
        proxy = proxy_for(source.url, options.proxy) if online else None
        settings: dict[str, Any] = {
            "viewport": dict(zip(("width", "height"), options.viewport, strict=True)),
            "java_script_enabled": options.js,
            "user_agent": options.user_agent,
            "locale": options.locale,
            "timezone_id": options.timezone,
            "accept_downloads": False,
            "service_workers": "block" if online else None,
            "storage_state": options.storage_state if online else None,
            "proxy": proxy and {"server": proxy.server, "bypass": proxy.bypass},
        }
        try:
            context = await browser.new_context(**settings)
            page = await context.new_page()
        except Error as error:
            if "timezone" in error.message.lower():
                raise unknown_timezone(options.timezone) from None
            if "storageState" in error.message or "ookie" in error.message:
                raise InputError("the storage state is not one that Playwright saved") from None
            raise
        tab = Tab(page, Session(await context.new_cdp_session(page)), options, online, self._pause_host)
        tab.gate.proxy_login = proxy.login if proxy else None
        await tab.prepare()
        return tab

    async def _visit(self, tab: Tab, source: Source, snapshot: Snapshot, is_last: bool) -> Rendering:
        options = self.options
        now = asyncio.get_running_loop().time
        async with asyncio.timeout(options.timeout) as limit:
            # A call to a tab that has died is never answered.
            tab.on_death = lambda: None if limit.expired() else limit.reschedule(now())
            try:
                await tab.load(source, self.named, snapshot)
                if tab.online:
                    self._check_losses(tab, source, is_last)
                # Reading a very large page can take longer than loading it.
                limit.reschedule(now() + 4 * options.timeout)
                rendering = await tab.read(snapshot)
            finally:
                tab.on_death = lambda: None
        if options.screenshot:
            await take_screenshot(tab.page, snapshot, options.timeout)
        hide_secrets(snapshot, rendering, tab.traffic.addresses)
        return rendering

    def _check_losses(self, tab: Tab, source: Source, is_last: bool) -> None:
        """Retry if that may bring a lost script or data. A dead tracker costs a batch one retry."""
        lost = {
            # The site's own `/price?id=1` may fail for good while `/price?id=2` fails once.
            each.url if urlsplit(each.url).hostname == source.host else each.name(online=True)
            for each in tab.traffic.lost.values()
            if each.is_transient
        }
        if is_last:
            self.always_lost |= lost
        elif lost - self.always_lost:
            raise TransientError("a script or request for data failed")

    def _explain(self, error: Error | TimeoutError, tab: Tab | None, snapshot: Snapshot) -> PageError:
        if tab and tab.death:
            return TransientError(tab.death)
        if tab and tab.gate.refusal:
            return PageError(tab.gate.refusal)
        if isinstance(error, TimeoutError):
            return TransientError(f"timed out after {self.options.timeout:g} s")
        response = tab and tab.traffic.document
        if response and (response.status >= 400 or response.status in (204, 205)):
            snapshot.http_status = response.status
            return http_failure(response)
        return browser_failure(error.message.splitlines()[0])
