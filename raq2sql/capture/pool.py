"""Browsers and tabs for a batch, and the attempts at one page."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from playwright.async_api import Browser, BrowserType, Error

from raq2sql.capture.bare_tab import BareTab
from raq2sql.capture.files import NamedFiles
from raq2sql.capture.launch import launch
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.playwright_tab import PlaywrightTab
from raq2sql.capture.reader import Sight
from raq2sql.capture.record import new_snapshot
from raq2sql.capture.sources import Source, without_credentials
from raq2sql.capture.tab import Inherited, Tab, Transient, Unfit, http_failure
from raq2sql.model.errors import PageError
from raq2sql.model.snapshot import Snapshot

# Playwright keeps every request that a tab has made, so tabs are replaced now and then.
_VISITS_PER_TAB = 100
_LONGEST_CHORE = 60
_MOST_CREDIT = 3.0
_NETWORK_ERRORS = {
    "NAME_NOT_RESOLVED": "the host was not found",
    "CONNECTION_REFUSED": "the connection was refused",
    "EMPTY_RESPONSE": "the server sent nothing",
    "TOO_MANY_REDIRECTS": "too many redirects",
    "ABORTED": "the server sent no page",
}


class Pool:
    def __init__(self, chromium: BrowserType, options: CaptureOptions, named: NamedFiles) -> None:
        self.named = named
        self.chromium = chromium
        self.options = options
        self.browsers: dict[bool, Browser] = {}  # by whether it reaches the network
        self.launching = asyncio.Lock()
        self.idle: list[Tab] = []
        # A page that is unfit for a bare tab is loaded twice, so after several, only one in twenty is tried.
        self.credit = _MOST_CREDIT

    async def close(self) -> None:
        await asyncio.gather(*(each.close() for each in self.browsers.values()), return_exceptions=True)

    async def capture(
        self, source: Source, name: str | None, at: datetime | None
    ) -> tuple[Snapshot, Sight | None]:
        options, failures = self.options, 0
        may_reuse, bare = True, BareTab.suits(source, options) and self.credit >= 1
        self.credit = min(self.credit + (0.4 if bare else 0.05), _MOST_CREDIT)
        while True:
            snapshot = new_snapshot(name or source.page, source.url, at)
            snapshot.viewport_width, snapshot.viewport_height = options.viewport
            snapshot.locale, snapshot.timezone = options.locale, options.timezone
            try:
                return snapshot, await self._attempt(source, snapshot, may_reuse, bare)
            except Unfit:
                bare, self.credit = False, self.credit - 1.4
            except Inherited:
                may_reuse = False
            except PageError as error:
                if not isinstance(error, Transient) or failures == options.retries:
                    return replace(snapshot, error=error.reason, warnings=[], screenshot=None), None
                await asyncio.sleep(0 if source.path else min(max(0.5 * 2**failures, error.pause), 60))
                failures, may_reuse = failures + 1, False

    async def _browser(self, online: bool) -> Browser:
        async with self.launching:
            if online not in self.browsers or not self.browsers[online].is_connected():
                self.browsers[online] = await launch(self.chromium, online=online)
            return self.browsers[online]

    async def _attempt(self, source: Source, snapshot: Snapshot, may_reuse: bool, bare: bool) -> Sight:
        """A page on the network gets a new context. Files share tabs, which fresh.js keeps clean."""
        online = self.options.online or source.path is None
        browser = await self._browser(online)
        snapshot.browser = f"Chromium {browser.version}"
        self.idle = [tab for tab in self.idle if not tab.death]
        fitting = [tab for tab in self.idle if isinstance(tab, BareTab) == bare and may_reuse and not online]
        if tab := fitting[-1] if fitting else None:
            self.idle.remove(tab)
        is_reused, keep = tab is not None, False
        try:
            tab = tab or await asyncio.wait_for(
                BareTab.open(browser, self.options)
                if bare
                else PlaywrightTab.open(browser, source, self.options, online),
                _LONGEST_CHORE,
            )
            sight = await self._visit(tab, source, snapshot)
            keep = not online and tab.visits < _VISITS_PER_TAB
            return sight
        except Unfit:
            keep = tab is not None and tab.visits < _VISITS_PER_TAB
            raise
        except (Error, TimeoutError) as error:
            # The page before it would not let go of the tab, or took the browser with it.
            if (is_reused and tab and not tab.gate.has_entered) or (may_reuse and tab is None):
                raise Inherited from None
            raise self._explain(error, tab, snapshot) from None
        finally:
            if tab and keep:
                self.idle.append(tab)
            elif tab:
                with suppress(Error, TimeoutError):
                    await asyncio.wait_for(tab.close(), _LONGEST_CHORE)

    async def _visit(self, tab: Tab, source: Source, snapshot: Snapshot) -> Sight:
        options = self.options
        now = asyncio.get_running_loop().time
        async with asyncio.timeout(options.timeout) as limit:
            # A call to a tab that has died is never answered.
            tab.on_death = lambda: None if limit.expired() else limit.reschedule(now())
            try:
                await tab.load(source, self.named, snapshot)
                # Reading a very large page can take longer than loading it.
                limit.reschedule(now() + 4 * options.timeout)
                sight = await tab.read(snapshot)
            finally:
                tab.on_death = lambda: None
        if options.screenshot and isinstance(tab, PlaywrightTab):
            await tab.photograph(snapshot)
        return sight

    def _explain(self, error: Error | TimeoutError, tab: Tab | None, snapshot: Snapshot) -> PageError:
        if tab and tab.death:
            return Transient(tab.death)
        if isinstance(error, TimeoutError):
            return Transient(f"timed out after {self.options.timeout:g} s")
        message = without_credentials(error.message.splitlines()[0])
        response = tab and tab.traffic.document
        if response and response.status >= 400:
            snapshot.http_status = response.status
            return http_failure(response)
        if "Download is starting" in message:
            return PageError("the address is a download, not a page")
        if "crashed" in message.lower():
            return Transient("the tab crashed")
        if "has been closed" in message:
            return Transient("the browser closed")
        if code := re.search(r"net::ERR_(\w+)", message):
            return Transient(f"{_NETWORK_ERRORS.get(code[1], 'the page could not be loaded')} ({code[0]})")
        return Transient(message)
