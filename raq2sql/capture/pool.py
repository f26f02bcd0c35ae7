"""Browsers and tabs for a batch, and the attempts at one page."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Playwright

from raq2sql.capture.cache import Cache
from raq2sql.capture.failures import TransientError, browser_failure, http_failure
from raq2sql.capture.files import NamedFiles
from raq2sql.capture.launch import launch
from raq2sql.capture.links import LinkRules
from raq2sql.capture.masking import hide_secrets
from raq2sql.capture.options import CaptureOptions, unknown_timezone
from raq2sql.capture.paging import Pager, Step, unread_rows
from raq2sql.capture.proxies import Proxy, proxy_for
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
_LONGEST_WIPE = 5
_LONGEST_PAUSE = 60
_LONGEST_IDLE_TURN = 0.4  # seconds that a page which only waits for its timers keeps others waiting


class _Use(NamedTuple):
    """A tab can serve another page of the same use."""

    online: bool
    is_file: bool
    sends_headers: bool
    proxy: Proxy | None


class Pool:
    def __init__(self, playwright: Playwright, options: CaptureOptions, named: NamedFiles) -> None:
        self.named = named
        self.chromium = playwright.chromium
        self.links = LinkRules(playwright.request, options)
        self.options = options
        self.browsers: dict[bool, Browser] = {}  # by whether it reaches the network
        self.launching = asyncio.Lock()
        self.turns = asyncio.Semaphore(options.tabs)
        self.cache = Cache()
        self.idle: list[tuple[_Use, Tab]] = []
        self.paused_until: dict[str | None, float] = defaultdict(float)  # by host
        self.always_lost: set[str] = set()  # requests that failed in a page's last attempt too

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self.browsers.values()), return_exceptions=True)

    async def capture(
        self, source: Source, name: str | None, at: datetime | None, on_quiet: Callable[[], None]
    ) -> tuple[Snapshot, Rendering | None]:
        """`on_quiet` is called when the page has all that it asked for, though it may not have settled."""
        options, failures, may_reuse = self.options, 0, True
        at = at or (source.archived.captured_at if source.archived else None)
        while True:
            try:
                async with self._turn(source.host) as pass_turn:
                    snapshot = new_snapshot(name or source.page, source.url, at)
                    snapshot.viewport_width, snapshot.viewport_height = options.viewport
                    snapshot.locale, snapshot.timezone = options.locale, options.timezone
                    is_last = failures == options.retries
                    rendering = await self._attempt(source, snapshot, may_reuse, is_last, on_quiet, pass_turn)
                    break
            except StaleTabError:
                may_reuse = False
            except PageError as error:
                if not isinstance(error, TransientError) or failures == options.retries:
                    snapshot = replace(snapshot, error=error.reason, warnings=[], screenshot=None)
                    hide_secrets(snapshot)
                    rendering = None
                    break
                await asyncio.sleep(min(0.5 * 2**failures, _LONGEST_PAUSE) if source.host else 0)
                failures, may_reuse = failures + 1, False
        if source.archived:
            snapshot.snapshot_id = source.archived.snapshot_id(
                snapshot.page, snapshot.captured_at, not rendering
            )
        return snapshot, rendering

    @asynccontextmanager
    async def _turn(self, host: str | None) -> AsyncIterator[Callable[[], None]]:
        """Gives a way to end the turn early. A page whose host has asked for a pause takes none meanwhile."""
        while True:
            await asyncio.sleep(max(self.paused_until[host] - time.monotonic(), 0))
            await self.turns.acquire()
            with ExitStack() as turn:
                turn.callback(self.turns.release)
                if self.paused_until[host] <= time.monotonic():
                    yield turn.close
                    return

    def _pause_host(self, url: str, seconds: float) -> None:
        host = urlsplit(url).hostname
        until = time.monotonic() + min(seconds, _LONGEST_PAUSE)
        self.paused_until[host] = max(self.paused_until[host], until)

    async def _attempt(
        self,
        source: Source,
        snapshot: Snapshot,
        may_reuse: bool,
        is_last: bool,
        free_host: Callable[[], None],
        pass_turn: Callable[[], None],
    ) -> Rendering:
        if source.archived:
            source.archived.check()
        options = self.options
        online = not source.archived and (options.online or source.path is None)
        use = _Use(
            online,
            source.path is not None,
            source.sends_headers,
            proxy_for(source.url, options.proxy) if online else None,
        )
        browser = await self._browser(online)
        snapshot.browser = f"Chromium {browser.version}"
        # Nothing makes a browser forget a login, or go back to a storage state.
        is_shared = not (online and (source.path or source.login or options.storage_state))
        tab = self._idle_tab(use, source) if may_reuse and is_shared else None
        is_reused, keep = tab is not None, False

        def on_quiet(seconds: float) -> None:
            will_retry = online and tab and _transient_losses(tab, source) - self.always_lost
            asks_for_more = will_retry or options.click or options.scroll or options.paginate
            if not asks_for_more:
                free_host()
            if seconds > _LONGEST_IDLE_TURN:
                pass_turn()

        try:
            if tab:
                await asyncio.wait_for(tab.wipe(), _LONGEST_WIPE)
            tab = tab or await asyncio.wait_for(self._open(browser, use), _LONGEST_CHORE)
            tab.on_quiet = on_quiet
            with tab.gate.copies:
                rendering = await self._visit(tab, source, snapshot, is_last)
            if is_shared and tab.visits < _VISITS_PER_TAB:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(tab.stop_scripts(), _LONGEST_WIPE)
                    keep = tab.may_be_wiped
            return rendering
        except (Error, TimeoutError) as error:
            # The page before it would not let go of the tab, or took the browser with it.
            if (is_reused and tab and not tab.has_begun) or (may_reuse and tab is None):
                raise StaleTabError from None
            raise self._explain(error, tab, snapshot) from None
        finally:
            if tab and keep:
                self.idle.append((use, tab))
            elif tab:
                await _close(tab)
            if len(self.idle) > 3 * options.tabs:
                await _close(self.idle.pop(0)[1])

    def _idle_tab(self, use: _Use, source: Source) -> Tab | None:
        """One that showed the same host has its connections open, and its scripts compiled."""
        self.idle = [each for each in self.idle if not each[1].death]
        fitting = [each for each in reversed(self.idle) if each[0] == use]
        if not fitting:
            return None
        best = max(fitting, key=lambda each: each[1].gate.source.host == source.host)
        self.idle.remove(best)
        return best[1]

    async def _browser(self, online: bool) -> Browser:
        async with self.launching:
            if online not in self.browsers or not self.browsers[online].is_connected():
                self.browsers[online] = await launch(self.chromium, online=online)
            return self.browsers[online]

    async def _open(self, browser: Browser, use: _Use) -> Tab:
        options, online, proxy = self.options, use.online, use.proxy
        settings: dict[str, Any] = {
            "viewport": dict(zip(("width", "height"), options.viewport, strict=True)),
            "java_script_enabled": options.js,
            "user_agent": options.user_agent,
            "locale": options.locale,
            "timezone_id": options.timezone,
            "accept_downloads": False,
            "service_workers": None if use.is_file and not online else "block",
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
        session = Session(await context.new_cdp_session(page))
        tab = Tab(page, session, options, online, self._pause_host, self.cache)
        tab.gate.proxy = proxy
        await tab.prepare()
        return tab

    async def _visit(self, tab: Tab, source: Source, snapshot: Snapshot, is_last: bool) -> Rendering:
        options = self.options
        pager = Pager(tab, snapshot, partial(self._read_after, tab, source, is_last))
        if source.found_on:
            source = replace(source, guard=partial(self.links.refusal, source.found_on))
        elif options.paginate and tab.online:
            source = replace(source, guard=partial(pager.refusal, self.links))
        rendering = await pager.visit(partial(tab.load, source, self.named), snapshot)
        if options.screenshot:
            await take_screenshot(tab.page, snapshot, options.timeout)
        if options.paginate:
            rendering = await pager.read_on(rendering)
        else:
            snapshot.warnings += unread_rows(rendering, options.scroll)
        hide_secrets(snapshot, rendering, tab.traffic.addresses)
        return rendering

    async def _read_after(
        self, tab: Tab, source: Source, is_last: bool, step: Step, snapshot: Snapshot
    ) -> Rendering:
        now = asyncio.get_running_loop().time
        async with asyncio.timeout(self.options.timeout) as limit:
            # A call to a tab that has died is never answered.
            tab.on_death = lambda: None if limit.expired() else limit.reschedule(now())
            try:
                await step(snapshot)
                # Reading a very large page can take longer than loading it.
                limit.reschedule(now() + 4 * self.options.timeout)
                rendering = await tab.read(snapshot)
            finally:
                tab.on_death = lambda: None
        if tab.online:
            self._check_losses(tab, source, is_last)
        return rendering

    def _check_losses(self, tab: Tab, source: Source, is_last: bool) -> None:
        """Retry if that may bring a lost script or data. A dead tracker costs a batch one retry."""
        lost = _transient_losses(tab, source)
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


def _transient_losses(tab: Tab, source: Source) -> set[str]:
    return {
        # The site's own `/price?id=1` may fail for good while `/price?id=2` fails once.
        each.url if urlsplit(each.url).hostname == source.host else each.name(online=True)
        for each in tab.traffic.lost.values()
        if each.is_transient
    }


async def _close(tab: Tab) -> None:
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(tab.page.context.close(), _LONGEST_CHORE)
