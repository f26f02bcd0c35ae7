"""One tab in a context of its own: load a page, let it settle, act on it and read it."""

import asyncio
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from os.path import isfile
from urllib.parse import unquote, urlsplit

from playwright.async_api import Error, Response

from raq2sql.capture.files import NamedFiles
from raq2sql.capture.gate import Gate, origin_of
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.reader import Reader, Sight
from raq2sql.capture.sources import Source, file_of, shortened, without_credentials
from raq2sql.capture.traffic import Traffic
from raq2sql.capture.worlds import WORLD, Session, World, script, walker_script
from raq2sql.model.errors import PageError
from raq2sql.model.snapshot import Snapshot

_POLL = 0.02
_LONGEST_UNREST = 5  # seconds that a page may keep changing with nothing left to load
_MOST_SCREENS = 200
POLL_FRAME = "detail => !dispatchEvent(new CustomEvent('raq2sql-poll', {cancelable: true, detail}))"


class Transient(PageError):
    """A failure that another attempt may not meet."""

    pause = 0.0  # the seconds that the server asked to be left alone


def http_failure(response: Response) -> PageError:
    reason = f"HTTP {response.status} {response.status_text}".strip()
    if response.status < 500 and response.status not in (408, 429):
        return PageError(reason)
    failure = Transient(reason)
    with suppress(ValueError):
        failure.pause = int(response.headers.get("retry-after", ""))
    return failure


class Inherited(Exception):
    """The page found what an earlier one stored."""


class Unfit(Exception):
    """The page needs a tab that Playwright drives."""


class Tab(ABC):
    def __init__(self, session: Session, top: str, options: CaptureOptions, online: bool) -> None:
        self.session = session
        self.top = top
        self.options = options
        self.online = online
        self.gate = Gate(session, top, options.headers, online)
        self.traffic = Traffic()
        self.visits = 0
        self.deadline = 0.0
        self.hushed = False  # the page never came to rest, so don't wait long for it again
        self.world: World | None = None
        self.death: str | None = None
        self.on_death: Callable[[], None] = lambda: None

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def _go_to(self, url: str) -> None:
        """Return once the tab has taken the new document."""

    @abstractmethod
    async def _frames_are_busy(self) -> bool: ...

    @abstractmethod
    async def _remote_sessions(self) -> list[Session]: ...

    async def _act(self, snapshot: Snapshot) -> None:  # noqa: B027
        """Click and wait as the options ask."""

    async def prepare(self) -> None:
        await self.session.send("Page.enable")
        setup = f"if (window === top) {walker_script()};\n" + ("" if self.online else script("fresh"))
        await self.session.send("Page.addScriptToEvaluateOnNewDocument", source=setup, worldName=WORLD)

    async def load(self, source: Source, named: NamedFiles, snapshot: Snapshot) -> None:
        options = self.options
        self.visits += 1
        self.deadline = time.monotonic() + options.timeout
        self.world = None
        await self.gate.admit(source, named)
        self.traffic.reset()
        self.hushed = False
        await self._go_to(source.url)
        self._check_response(source, snapshot)
        if not self.traffic.is_listening:
            await (await self._world()).evaluate("arrival()")
        await self._settle(snapshot)
        self._check_response(source, snapshot)
        await self._take_account(snapshot)
        await self._act(snapshot)
        if options.scroll:
            await self._scroll(snapshot, "scrollOn")
        self._check_response(source, snapshot)

    async def read(self, snapshot: Snapshot) -> Sight:
        traffic = self.traffic
        self.deadline = time.monotonic() + self.options.timeout
        # A sheet that is on disk failed only in what it imports.
        absent = [
            url for url in traffic.failed_sheets if not (url.startswith("file:") and isfile(file_of(url)))
        ]
        for is_first in (True, False):
            reader = Reader(self.session, self._remote_sessions, self.options.hide, absent, self._may_read)
            sight = await reader.read(await self._world())
            if not (is_first and sight.is_veiled and self.options.js and not self.gate.is_archive):
                break
            await self._scroll(snapshot, "unveilNext")
        if self.gate.is_archive and sight.seen.elements.tag == ["html", "body"] and not sight.seen.runs.text:
            raise PageError("the MHTML archive shows nothing")
        if sheets := traffic.failed_sheets:
            count = "1 stylesheet was" if len(sheets) == 1 else f"{len(sheets)} stylesheets were"
            is_remote = not self.online and any(sheet.startswith("http") for sheet in sheets)
            advice = " (--online lets a saved page fetch them)" if is_remote else ""
            snapshot.warnings.append(f"{count} not loaded, so the layout may differ{advice}")
        if traffic.document and not self.gate.source.path and not sight.seen.runs.text:
            snapshot.warnings.append("the page shows no text")
        if self.online and traffic.failed_data:
            snapshot.warnings.append(f"a request for data failed: {shortened(traffic.failed_data[0])}")
        snapshot.warnings += [*self.gate.warnings(), *reader.warnings]
        return sight

    async def _take_account(self, snapshot: Snapshot) -> None:
        """From here on the page may go to another, since a click may ask it to."""
        tried_to_leave = self.gate.tried_to_leave
        if not self.traffic.is_listening:
            account = await (await self._world()).evaluate(f"account({int(bool(self.options.click))})")
            inherited, was_held, self.traffic.failed_sheets = account
            tried_to_leave |= was_held
            if inherited and self.visits > 1:
                raise Inherited
        if tried_to_leave:
            snapshot.warnings.append("the saved page tried to go to another address, and was held")
        self.gate.may_leave = self.online or bool(self.options.click)

    def _may_read(self, frame_url: str) -> bool:
        return frame_url not in self.traffic.failed_frames and self.gate.may_read(frame_url)

    def _die(self, cause: str) -> None:
        self.death = self.death or cause
        self.on_death()

    def _time_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0.001)

    async def _world(self) -> World:
        world = self.world or await self.session.world(self.top)
        world.has_walker = True
        self.world = world
        return world

    def _check_response(self, source: Source, snapshot: Snapshot) -> None:
        response, url = self.traffic.document, self.url
        if url.startswith("chrome-error:"):
            raise Transient(f"the page led on to one that failed: {self.traffic.failed_document}")
        snapshot.final_url = without_credentials(url)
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
        if failure := self.traffic.failed_document:
            raise Transient(f"the page broke off while loading ({failure})")

    async def _settle(self, snapshot: Snapshot) -> None:
        """Wait until nothing is loading, no short timer is to come and the text has stopped changing."""
        traffic, pause = self.traffic, 0.002
        # With a selector to wait for, the user has said what matters.
        patience = min(2, self.options.timeout / 3) if self.options.wait_for else self.options.timeout / 3
        start = time.monotonic()
        last_chance = start + self._time_left() * 0.7
        give_up = start + (0.5 if self.hushed else _LONGEST_UNREST)
        while True:
            count, awaited = traffic.count, traffic.awaited(patience)
            state = "busy" if awaited or time.monotonic() < traffic.refresh_by else await self._state()
            if traffic.failed_document or (state == "idle" and traffic.count == count):
                break
            now = time.monotonic()
            is_slow = awaited and now - traffic.pending.get(awaited[0], now) > 0.5
            if state == "loading" or (is_slow and not self.hushed):
                give_up = now + _LONGEST_UNREST
            is_late = now > last_chance or (now > give_up and not awaited)
            if is_late and not traffic.is_navigating() and await self._state() != "loading":
                self.hushed = True
                snapshot.warnings.append("the page was still changing when it was read")
                break
            await asyncio.sleep(pause)
            pause = min(2 * pause, _POLL)
        if request := next(iter(traffic.pending), None):
            snapshot.warnings.append(f"the page was still waiting for {shortened(request.url)}")

    async def _state(self) -> str:
        """Whether the page is "loading", "busy" or "idle"."""
        try:
            state: str = await (await self._world()).call("state", not self.online)
        except (Error, PageError) as error:
            has_moved_on = self.world is None or re.search("find context|destroyed|navigated", str(error))
            if self.death or not has_moved_on:
                raise
            self.world = None
            return "loading"
        return "busy" if self.options.js and state != "loading" and await self._frames_are_busy() else state

    async def _scroll(self, snapshot: Snapshot, step: str) -> None:
        give_up = time.monotonic() + self._time_left() * 0.7
        for screens in range(_MOST_SCREENS + 1):
            if screens == _MOST_SCREENS or time.monotonic() > give_up:
                snapshot.warnings.append(f"scrolling stopped after {screens} screens, with more to come")
                break
            if not await (await self._world()).call(step):
                break
            await self._settle(snapshot)
        await (await self._world()).call("scrollBack")
        await self._settle(snapshot)


def _is_same_address(asked: str, reached: str) -> bool:
    def key(url: str) -> tuple[object, ...]:
        parts = urlsplit(url)
        return origin_of(url), unquote(parts.path) or "/", unquote(parts.query)

    return key(asked) == key(reached)
