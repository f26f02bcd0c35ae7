"""Capture many pages at once, behind a plain iterator."""

import asyncio
import queue
import sys
import threading
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import Any

from raq2sql.capture.files import NamedFiles
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.sources import Source, sources
from raq2sql.model.addresses import masked
from raq2sql.model.errors import InputError
from raq2sql.model.snapshot import Snapshot, new_snapshot_id

_DEFAULTS = CaptureOptions()


class Snapshots(Iterator[Snapshot]):
    """A generator that tells `operator.length_hint` how many snapshots it gives in all."""

    def __init__(self, snapshots: Generator[Snapshot, None, None], count: int) -> None:
        self._snapshots, self._count = snapshots, count
        self.close = snapshots.close

    def __next__(self) -> Snapshot:
        return next(self._snapshots)

    def __length_hint__(self) -> int:
        return self._count


def capture(
    pages: Any, options: CaptureOptions = _DEFAULTS, *, name: str | None = None, at: datetime | None = None
) -> Snapshots:
    """One snapshot for each page, as each is done. A page that fails gives one with an error.

    `pages` is one or several of: a URL, a file, a folder, a Source, a sync Playwright page, or what
    `capture_live` returned.
    """
    is_many = isinstance(pages, Iterable) and not isinstance(pages, str | bytes)
    groups = [
        (is_live, list(group) if is_live else sources(group))
        for is_live, group in groupby(pages if is_many else [pages], _is_live)
    ]
    count = sum(len(group) for _, group in groups)
    if name is not None and count > 1:
        raise InputError(f"a name is for one page, but there are {count}")
    named = NamedFiles([page for is_live, group in groups if not is_live for page in group])

    def snapshots() -> Generator[Snapshot, None, None]:
        for is_live, group in groups:
            if is_live:
                yield from (_as_it_stands(page, options, name, at) for page in group)
            else:
                yield from _Batch(group, named, options, name, at).results()

    return Snapshots(snapshots(), count)


async def capture_live(
    page: Any, options: CaptureOptions = _DEFAULTS, *, name: str | None = None, at: datetime | None = None
) -> Snapshot:
    """Capture an async Playwright page as it stands."""
    from raq2sql.capture.live import read_live

    return await read_live(page, options, name, at)


def _as_it_stands(page: Any, options: CaptureOptions, name: str | None, at: datetime | None) -> Snapshot:
    from raq2sql.capture.live import read_sync
    from raq2sql.capture.record import in_utc

    if isinstance(page, Snapshot):
        at = in_utc(at or page.captured_at)
        return replace(page, page=masked(name or page.page), captured_at=at, snapshot_id=new_snapshot_id())
    return read_sync(page, options, name, at)


def _is_live(page: object) -> bool:
    if isinstance(page, Snapshot):
        return True
    modules = [kind.__module__ for kind in type(page).__mro__ if kind.__name__ == "Page"]
    if any(module.startswith("playwright.async_api") for module in modules):
        raise InputError(
            "an async Playwright page must be awaited",
            "pass `await raq2sql.capture_live(page)` in its place",
        )
    return any(module.startswith("playwright.sync_api") for module in modules)


class _Batch:
    """The browser is driven from a thread with its own event loop, since the caller's may be running."""

    def __init__(
        self,
        pages: list[Source],
        named: NamedFiles,
        options: CaptureOptions,
        name: str | None,
        at: datetime | None,
    ):
        self.named, self.options, self.name, self.at = named, options, name, at
        self.count = len(pages)
        self.waiting: dict[str | None, deque[Source]] = defaultdict(deque)
        for page in pages:
            self.waiting[page.host].append(page)
        self.finished: queue.SimpleQueue[tuple[Snapshot, Any] | BaseException] = queue.SimpleQueue()
        # A page holds its place until the caller takes it, so a slow caller slows the tabs down.
        self.places = asyncio.Semaphore(3 * options.tabs - 2)
        self.stopping = asyncio.Event()

    def results(self) -> Generator[Snapshot, None, None]:
        from raq2sql.capture.record import record

        # On Windows, Jupyter makes the default a kind of loop that can't start a program.
        loop = getattr(asyncio, "ProactorEventLoop", asyncio.new_event_loop)()
        thread = threading.Thread(
            target=loop.run_until_complete, args=(self._run(),), name="raq2sql-browser", daemon=True
        )
        # The caller reads and stores pages meanwhile. At Python's usual pace of switching threads, each of
        # the browser's requests would wait 5 ms for its answer.
        usual_pace = sys.getswitchinterval()
        sys.setswitchinterval(min(usual_pace, 0.0005))
        thread.start()
        try:
            for _ in range(self.count):
                result = self.finished.get()
                if isinstance(result, BaseException):
                    raise result
                loop.call_soon_threadsafe(self.places.release)
                snapshot, rendering = result
                if rendering:
                    record(snapshot, rendering)  # in this thread, so that a large page holds up no tab
                yield snapshot
        finally:
            sys.setswitchinterval(max(usual_pace, sys.getswitchinterval()))
            # When Python is exiting the thread is frozen, and the browser ends as its pipe closes.
            if not sys.is_finalizing():
                loop.call_soon_threadsafe(self.stopping.set)
                thread.join(30)
            if not loop.is_running():
                loop.close()

    async def _run(self) -> None:
        try:
            from playwright.async_api import async_playwright

            from raq2sql.capture.pool import Pool

            async with async_playwright() as playwright:
                pool = Pool(playwright, self.options, self.named)
                work = asyncio.create_task(self._work(pool))
                await self.stopping.wait()
                work.cancel()
                await pool.close()
                with suppress(asyncio.CancelledError):
                    await work
        except Exception as error:
            self.finished.put(error)

    async def _work(self, pool: Any) -> None:
        async def visit(page: Source, is_quiet: asyncio.Event) -> None:
            self.finished.put(await pool.capture(page, self.name, self.at, is_quiet.set))
            is_quiet.set()

        async def lane(pages: deque[Source]) -> None:
            """A page that only waits for its timers is no load on its host, so the next one starts."""
            while pages:
                page, is_quiet = pages.popleft(), asyncio.Event()
                await self.places.acquire()
                lanes.create_task(visit(page, is_quiet))
                await is_quiet.wait()

        try:
            async with asyncio.TaskGroup() as lanes:
                for host, pages in self.waiting.items():
                    for _ in range(min(len(pages), self.options.per_host if host else self.options.tabs)):
                        lanes.create_task(lane(pages))
        except ExceptionGroup as errors:
            self.finished.put(errors.exceptions[0])
