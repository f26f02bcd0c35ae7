"""One tab in a context of its own: load a page, let it settle, act on it and read it.

Files and URLs take the same steps. They differ only in how the gate answers their requests.
"""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from os.path import isfile
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.async_api import Error, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from raq2sql.capture.cache import Cache, Client
from raq2sql.capture.failures import TransientError, http_failure, network_failure
from raq2sql.capture.files import NamedFiles
from raq2sql.capture.gate import Gate
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.reader import Reader, Rendering
from raq2sql.capture.sources import Source, file_of, shortened
from raq2sql.capture.traces import Traces
from raq2sql.capture.traffic import LostRequest, Traffic
from raq2sql.capture.worlds import WORLD, Json, Session, World, remote_sessions, script, walker_script
from raq2sql.model.addresses import origin_of
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.snapshot import Snapshot

_POLL = 0.04
_LONGEST_POLL = 0.2  # each look costs a layout, so a page that takes long is asked less often
_LONGEST_CHANGE = 5  # seconds that a page may keep changing with nothing left to load
_MOST_STEPS = 200  # of scrolling or expanding
_IS_FRAME_BUSY = "detail => !dispatchEvent(new CustomEvent('raq2sql-is-busy', {cancelable: true, detail}))"


class StaleTabError(Exception):
    """An earlier page left something in the tab, so this one needs a new tab."""


class Tab:
    def __init__(
        self,
        page: Page,
        session: Session,
        options: CaptureOptions,
        online: bool,
        pause_host: Callable[[str, float], None],
        cache: Cache,
    ) -> None:
        self.page = page
        self.session = session
        self.options = options
        self.online = online
        self.traces = Traces(page, session)
        self.gate = Gate(session, options, online, Client(cache, page), self.traces)
        self.traffic = Traffic(page, pause_host)
        self.visits = 0
        self.deadline = 0.0
        self.keeps_changing = False  # the page never came to rest, so don't wait long for it again
        self.world: World | None = None
        self.has_loaded = asyncio.Event()
        self.death: str | None = None
        self.on_death: Callable[[], None] = lambda: None
        # It is told for how many seconds the loaded page has asked for nothing.
        self.on_quiet: Callable[[float], None] = lambda _: None
        page.on("load", lambda _: self.has_loaded.set())
        page.on("crash", lambda _: self._die("the tab crashed"))
        page.on("close", lambda _: self._die("the browser closed"))
        session.cdp.on("Page.frameNavigated", self._note_document)

    async def prepare(self) -> None:
        setup = f"if (window === top) {walker_script()};\n{script('saved')}"
        self.gate.top_frame = next(iter(await self.session.frames()))
        await self.page.context.add_init_script(script("pending"))
        await self.session.send("Page.enable")
        await self.session.send("Page.addScriptToEvaluateOnNewDocument", source=setup, worldName=WORLD)

    @property
    def may_be_wiped(self) -> bool:
        """A response that is still to come may set a cookie."""
        return not (self.traces.are_lasting or (self.online and self.traffic.pending))

    @property
    def has_begun(self) -> bool:
        """Whether the visit got as far as to ask for its page."""
        return self.gate.has_entered if self.gate.source.path else bool(self.traffic.addresses)

    async def stop_scripts(self) -> None:
        """A page that has been read must not poll its host, use the processor, or write as it unloads."""
        await self.session.send("Emulation.setScriptExecutionDisabled", value=True)

    async def wipe(self) -> None:
        """Make it as good as new. After a file, saved.js does that as the next one starts."""
        self.gate.has_entered = False
        self.traffic.start_visit()
        if not self.gate.source.path:
            await self.traces.wipe()
        await self.session.send("Emulation.setScriptExecutionDisabled", value=not self.options.js)

    async def load(self, source: Source, named: NamedFiles, snapshot: Snapshot) -> None:
        options = self.options
        self.visits += 1
        self.deadline = time.monotonic() + options.timeout
        self.keeps_changing = False
        await self.gate.admit(source, named)
        self.traffic.start_visit()
        await self.page.goto(source.url, wait_until="commit", timeout=0)
        self._check_response(source, snapshot)
        await self._settle(snapshot)
        self._check_response(source, snapshot)
        if source.path:
            await self._check_saved_page(snapshot)
        self.gate.may_leave = self.online or bool(options.click or source.archived)
        for selector in options.click:
            await self._click(selector, snapshot)
        await self._finish(snapshot)

    async def go_on(self, snapshot: Snapshot) -> None:
        """Click the control that `findWayOn` has found, and bring the next part of the list to rest."""
        self.deadline = time.monotonic() + self.options.timeout
        self.keeps_changing = False
        asked = len(self.traffic.addresses)
        with suppress(Error):  # the page may be gone before it answers
            if await self.call("takeWayOn"):
                give_up = time.monotonic() + 2
                while len(self.traffic.addresses) == asked and time.monotonic() < give_up:
                    await asyncio.sleep(0.01)
        await self._settle(snapshot)
        self._check_response(self.gate.source, snapshot)
        await self._finish(snapshot)

    async def call(self, name: str, *arguments: object) -> Any:
        """Call a function of world.js in the top frame."""
        return await (await self._world()).call(name, *arguments)

    async def _finish(self, snapshot: Snapshot) -> None:
        options = self.options
        if options.wait_for:
            if not await self._shows(options.wait_for, self._time_left() * 0.9):
                raise TransientError(f"nothing matched {options.wait_for} within {options.timeout:g} s")
            await self._settle(snapshot)
        if options.scroll:
            await self._scroll(snapshot, "scrollOn")
        if options.expand and self._runs_scripts and not await self._repeat(snapshot, "expandNext"):
            snapshot.warnings.append("expanding stopped with more still closed")
        self._check_response(self.gate.source, snapshot)

    async def read(self, snapshot: Snapshot) -> Rendering:
        self.deadline = time.monotonic() + self.options.timeout
        # A sheet that is on disk failed only in what it imports.
        sheets = self.traffic.failed_sheets
        absent = [url for url in sheets if not (url.startswith("file:") and isfile(file_of(url)))]
        for is_first in (True, False):
            reader = Reader(
                self.session,
                lambda: remote_sessions(self.page),
                self.options.hide,
                absent,
                self._may_read,
                expand=self.options.expand,
                scroll_through=partial(self._scroll_through, snapshot) if self._runs_scripts else None,
            )
            rendering = await reader.read(await self._world())
            if not (is_first and rendering.may_reveal_text and self._runs_scripts):
                break
            await self._scroll(snapshot, "revealNext")
        if (
            self.gate.is_archive
            and rendering.seen.elements.tag == ["html", "body"]
            and not rendering.seen.runs.text
        ):
            raise PageError("the MHTML archive shows nothing")
        self.traffic.report(snapshot, self.online or self.gate.replay is not None)
        snapshot.warnings += [*self.gate.warnings(), *reader.warnings]
        return rendering

    @property
    def _runs_scripts(self) -> bool:
        return self.options.js and not self.gate.is_archive

    async def _check_saved_page(self, snapshot: Snapshot) -> None:
        tried_to_leave = self.gate.tried_to_leave
        if self._runs_scripts:
            call = f"reportOnSavedPage({int(self.online or bool(self.options.click))})"
            found_storage, was_held, refused = await (await self._world()).evaluate(call)
            if found_storage and self.visits > 1:
                raise StaleTabError
            tried_to_leave |= was_held
            self.traffic.lost |= {url: LostRequest(url) for url in refused}
        if tried_to_leave:
            snapshot.warnings.append("the saved page tried to go to another address, and was held")

    def _check_response(self, source: Source, snapshot: Snapshot) -> None:
        response, url, failure = self.traffic.document, self.page.url, self.traffic.failed_document
        if self.gate.refusal:
            raise PageError(self.gate.refusal)
        if url.startswith("chrome-error:"):
            raise network_failure(failure or "net::ERR_FAILED", "the page led on to one that failed")
        snapshot.final_url = url
        if source.path:
            if not (self.gate.may_read(url) and (self.online or url.startswith("file:"))):
                raise PageError("the page led on to an address that a saved page may not open")
            return
        if response is None:
            return
        snapshot.http_status = status = response.status
        if not self.gate.may_leave:
            is_same = _is_same_address(source.url, response.url)
            snapshot.redirected = not is_same or urlsplit(url).path != urlsplit(response.url).path
        if status >= 400 or (status >= 300 and "location" not in response.headers):
            raise http_failure(response)
        if failure:
            raise TransientError(f"the page broke off while loading ({failure})")

    async def _settle(self, snapshot: Snapshot) -> None:
        """Wait until nothing is loading, no short timer is to come and the text has stopped changing."""
        traffic = self.traffic
        # With a selector to wait for, the user has said what matters.
        patience = min(2, self.options.timeout / 3) if self.options.wait_for else self.options.timeout / 3
        start = time.monotonic()
        last_chance = start + self._time_left() * 0.7
        give_up = start + (0.5 if self.keeps_changing else _LONGEST_CHANGE)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.has_loaded.wait(), _POLL)
            last_event, awaited = traffic.last_event, traffic.awaited(patience)
            state = "busy" if awaited or time.monotonic() < traffic.refresh_by else await self._state()
            now = time.monotonic()
            if self.has_loaded.is_set() and not (traffic.pending or traffic.failed_document):
                self.on_quiet(now - max(start, traffic.last_event))
            if traffic.failed_document or (state == "idle" and traffic.last_event == last_event):
                break
            is_slow = awaited and now - traffic.pending.get(awaited[0], now) > 0.5
            if state == "loading" or (is_slow and not self.keeps_changing):
                give_up = now + _LONGEST_CHANGE
            is_late = now > last_chance or (now > give_up and not awaited)
            if is_late and not traffic.is_navigating():
                # A poll that began late and changes nothing is no sign of more to come.
                state = await self._state(with_polls=False)
                if state != "loading":
                    self.keeps_changing = True
                    if awaited or state == "busy":
                        snapshot.warnings.append("the page was still changing when it was read")
                    break
            if self.has_loaded.is_set():
                await asyncio.sleep(_POLL if awaited else min(max(now - start, _POLL * 5) / 5, _LONGEST_POLL))
        if request := next(iter(traffic.pending), None):
            snapshot.warnings.append(f"the page was still waiting for {shortened(request.url)}")

    async def _state(self, with_polls: bool = True) -> str:
        """Whether the page is "loading", "busy" or "idle"."""
        is_stalled = time.monotonic() - self.traffic.last_event > 1
        try:
            state: str = await (await self._world()).call("state", is_stalled, with_polls)
        except (Error, PageError) as error:
            has_moved_on = self.world is None or re.search("find context|destroyed|navigated", str(error))
            if self.death or not has_moved_on:
                raise
            self.world = None
            return "loading"
        if state == "idle" and self._runs_scripts:
            for frame in self.page.frames[1:]:
                if frame.url not in ("", "about:blank") and not frame.url.startswith("chrome-error:"):
                    with suppress(Error, TimeoutError):
                        if await asyncio.wait_for(frame.evaluate(_IS_FRAME_BUSY, with_polls), 2) is True:
                            return "busy"
        return state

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
            await self.call("awaitFrames")
        await self._settle(snapshot)

    async def _repeat(self, snapshot: Snapshot, step: str) -> bool:
        """Take a step and let the page settle, until the step has nothing to do. False if it gave up."""
        give_up = time.monotonic() + self._time_left() * 0.7
        for _ in range(_MOST_STEPS):
            if not await self.call(step):
                return True
            await self._settle(snapshot)
            if time.monotonic() > give_up:
                break
        return False

    async def _scroll(self, snapshot: Snapshot, step: str) -> None:
        if not await self._repeat(snapshot, step):
            snapshot.warnings.append("scrolling stopped with more to come")
        await self.call("scrollBack")
        await self._settle(snapshot)

    async def _scroll_through(self, snapshot: Snapshot, world: World) -> None:
        """Let the page answer each move of walker/scrolling.js. A prompt page is not waited for."""
        last_event, is_working = self.traffic.last_event, await world.call("answersLater")
        give_up = time.monotonic() + 3 * self.options.timeout
        while is_working is not None:
            if time.monotonic() > give_up:
                if await world.call("hasVirtualList"):  # the rest of its rows would look removed
                    raise PageError("its list is too long to scroll through in time: raise --timeout")
                snapshot.warnings.append("scrolling stopped with more to come")
                return
            if is_working or self.traffic.last_event != last_event:
                self.deadline = time.monotonic() + self.options.timeout
                await self._settle(snapshot)
            last_event, is_working = self.traffic.last_event, await world.call("scrollFurther")

    async def _world(self) -> World:
        world = self.world or await self.session.world(self.gate.top_frame)
        world.has_walker = True
        self.world = world
        return world

    def _note_document(self, event: Json) -> None:
        if event["frame"]["id"] == self.gate.top_frame:
            self.world = None
            self.has_loaded.clear()
            self.traffic.start_document()

    def _may_read(self, frame_url: str) -> bool:
        return frame_url not in self.traffic.failed_frames and self.gate.may_read(frame_url)

    def _die(self, cause: str) -> None:
        self.death = self.death or cause
        self.on_death()

    def _time_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)


def _is_same_address(asked: str, reached: str) -> bool:
    def key(url: str) -> tuple[object, ...]:
        parts = urlsplit(url)
        return origin_of(url), unquote(parts.path) or "/", unquote(parts.query)

    return key(asked) == key(reached)
