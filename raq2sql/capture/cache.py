"""Stylesheets, scripts, fonts and pictures that the pages of a run share, by the rules of RFC 9111.

Chromium's own cache can't serve for this: only tabs that share their cookies share it.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

from playwright.async_api import Page

from raq2sql.capture.failures import http_date
from raq2sql.capture.responses import Response

KINDS = ("Stylesheet", "Script", "Font", "Image")  # never a page, a frame or data
_LARGEST_BODY = 4_000_000
_MOST_BYTES = 128_000_000
_OVERHEAD = 2_000  # bytes, for an entry's address and headers
_STATUSES = frozenset({200, 204, 301, 302, 307, 308, 404, 410})  # only the body of a 200 is kept
_LONGEST_WAIT = 2  # seconds, for another tab that is fetching the same
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}

Headers = dict[str, str]  # of a request, with names in lower case


@dataclass(frozen=True)
class Entry:
    response: Response
    fresh_until: float
    asked: Headers

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() < self.fresh_until

    @property
    def conditions(self) -> Headers:
        """With these a server may answer that it has not changed."""
        return {asks: value for name, asks in _VALIDATORS.items() if (value := self.response.header(name))}

    def suits(self, asked: Headers) -> bool:
        names = re.findall(r"[\w-]+", self.response.header("vary").lower())
        return all(asked.get(name) == self.asked.get(name) for name in names)


class Cache:
    def __init__(self) -> None:
        self._entries: dict[
            Hashable, Entry | None
        ] = {}  # the least recently used first; None if not storable
        self._fetching: dict[Hashable, asyncio.Event] = {}
        self._size = 0

    async def find(self, key: Hashable, asked: Headers) -> Entry | None:
        """Unless this gives a fresh entry, the caller fetches, and then calls `keep`."""
        if key in self._fetching:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._fetching[key].wait(), _LONGEST_WAIT)
        if key not in self._entries:
            self._fetching.setdefault(key, asyncio.Event())
            return None
        entry = self._entries[key] = self._entries.pop(key)
        return entry if entry and entry.suits(asked) else None

    def keep(self, key: Hashable, asked: Headers, response: Response | None) -> None:
        """Give None if there was no response that may be stored."""
        entry = Entry(response, time.monotonic() + _seconds_fresh(response), asked) if response else None
        if key in self._entries:
            self._size -= _size_of(self._entries.pop(key))
        self._entries[key] = entry
        self._size += _size_of(entry)
        while self._size > _MOST_BYTES:
            self._size -= _size_of(self._entries.pop(next(iter(self._entries))))
        if key in self._fetching:
            self._fetching.pop(key).set()


class Client:
    """One tab's use of the cache."""

    def __init__(self, cache: Cache, page: Page) -> None:
        self._cache = cache
        self.asked: dict[str, tuple[str, Hashable, Headers, Entry | None]] = {}  # by the id of the request
        self._arriving: dict[str, tuple[Hashable, Headers, Response]] = {}  # by address
        page.on("requestfinished", lambda request: self._end(request.url, is_whole=True))
        page.on("requestfailed", lambda request: self._end(request.url, is_whole=False))

    async def ask(self, request_id: str, url: str, variant: Hashable, headers: Headers) -> Response | Headers:
        """A fresh response, or else the headers to add to the request, whose response is for `receive`."""
        key = url, variant, headers.get("origin")
        entry = await self._cache.find(key, headers)
        if entry and entry.is_fresh:
            return entry.response
        # The browser may be checking a copy of its own, and under CORS a header costs a preflight.
        if headers.keys() & {*_VALIDATORS.values(), "origin"}:
            entry = None
        self.asked[request_id] = url, key, headers, entry
        return entry.conditions if entry else {}

    async def receive(
        self, request_id: str, head: Response, read_body: Callable[[], Awaitable[bytes]]
    ) -> Response | None:
        """Gives the stored response if the server says that it still holds."""
        url, key, headers, stale = self.asked.pop(request_id)
        if stale and head.status == 304:
            response = _renewed(stale.response, head)
            self._cache.keep(key, headers, response if _may_store(response) else None)
            return response
        if _may_store(head) and head.status != 200:
            self._cache.keep(key, headers, head.with_body(b""))
        elif _may_store(head) and len(body := await read_body()) <= _LARGEST_BODY:
            self._arriving[url] = key, headers, head.with_body(body)
        else:
            self._cache.keep(key, headers, None)
        return None

    def _end(self, url: str, is_whole: bool) -> None:
        """Only at a request's end does the browser tell that its body broke off."""
        if url in self._arriving:
            key, headers, response = self._arriving.pop(url)
            self._cache.keep(key, headers, response if is_whole else None)


def is_private(head: Response) -> bool:
    """Each page has its own cookies, so it counts as another user."""
    return "private" in head.header("cache-control").lower()


def _may_store(head: Response) -> bool:
    """DevTools shows no Set-Cookie header, so none is ever stored."""
    length = head.header("content-length")
    return (
        head.status in _STATUSES
        and "no-store" not in head.header("cache-control").lower()
        and "*" not in head.header("vary")
        and not is_private(head)
        and "multipart" not in head.header("content-type")  # a camera's stream of pictures never ends
        and not (length.isdecimal() and int(length) > _LARGEST_BODY)
        and (_seconds_fresh(head) > 0 or (head.status == 200 and any(map(head.header, _VALIDATORS))))
    )


def _renewed(stored: Response, not_modified: Response) -> Response:
    newer = [each for each in not_modified.headers if not each[0].startswith("content-")]
    outdated = {"age", "date", *(name for name, _ in newer)}
    return replace(stored, headers=[*(each for each in stored.headers if each[0] not in outdated), *newer])


def _seconds_fresh(response: Response) -> float:
    rules, now = response.header("cache-control").lower(), time.time()
    if "no-cache" in (rules or response.header("pragma").lower()):
        return 0

    def time_of(name: str, otherwise: float) -> float:
        return date.timestamp() if (date := http_date(response.header(name))) else otherwise

    sent = time_of("date", now)
    if "max-age" in rules:
        given = re.search(r'max-age="?(\d{1,12})', rules)
        lifetime = float(given[1]) if given else 0
    elif response.header("expires"):
        lifetime = time_of("expires", sent) - sent
    elif response.status in (301, 308):
        lifetime = 3600
    elif response.status == 200 and "must-revalidate" not in rules:
        lifetime = (sent - time_of("last-modified", sent)) / 10
    else:
        lifetime = 0
    age = response.header("age")
    return lifetime - max(float(age) if age.isdecimal() else 0, now - sent)


def _size_of(entry: Entry | None) -> int:
    return _OVERHEAD + (len(entry.response.body) if entry else 0)
