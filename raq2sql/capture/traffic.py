"""What a tab's document has asked for, what it still waits for, and what it lost."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlsplit

from playwright.async_api import Page, Request, Response, WebSocket

from raq2sql.capture.failures import is_transient_network_error, is_transient_status, retry_after
from raq2sql.capture.sources import file_of, shortened
from raq2sql.model.snapshot import Snapshot

_ENDLESS = frozenset({"eventsource", "media", "ping"})
_CONTENT = frozenset({"script", "fetch", "xhr", "eventsource"})  # without these, text may be missing or wrong
_PICTURE_PATIENCE = 5


@dataclass(frozen=True)
class LostRequest:
    """A script or a request for data that failed."""

    url: str
    is_transient: bool = False

    def name(self, online: bool) -> str:
        """What it is called in every version of the page, whatever the build or the visitor."""
        parts = urlsplit(address := shortened(self.url))
        if parts.scheme != "file" and not online:
            return f"{parts.scheme}://{parts.netloc}/"  # it is the whole host that a saved page can't reach
        origin = "" if parts.scheme == "file" else f"{parts.scheme}://{parts.netloc}"
        path = parts.path if origin else file_of(address).name
        return origin + re.sub(r"(?=[A-Za-z]*\d)[A-Za-z\d]{8,}", "*", path)


class Traffic:
    def __init__(self, page: Page, pause_host: Callable[[str, float], None]) -> None:
        self.pause_host = pause_host
        self.pending: dict[Request, float] = {}  # with the time at which each began
        self.last_event = 0.0
        self.start_visit()
        self.start_document()
        page.on("request", self._start)
        page.on("response", self._answer)
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._fail)
        page.on("websocket", self._watch_socket)

    def start_visit(self) -> None:
        self.pending.clear()
        self.addresses: list[str] = []  # of each document on the way, redirects included
        self.document: Response | None = None
        self.failed_document: str | None = None
        self.refresh_by = 0.0  # when a Refresh header will have led on to another page

    def start_document(self) -> None:
        """What the last document still waited for gets no event of its end."""
        self.pending.clear()
        self.failed_sheets: list[str] = []
        self.failed_frames: set[str] = set()
        self.lost: dict[str, LostRequest] = {}

    def awaited(self, patience: float) -> list[Request]:
        """The requests under way, less those that have taken so long that they may never end."""
        now = time.monotonic()
        return [
            request
            for request, since in self.pending.items()
            if now - since
            < (min(patience, _PICTURE_PATIENCE) if request.resource_type == "image" else patience)
            or _is_top_document(request)
        ]

    def is_navigating(self) -> bool:
        return any(map(_is_top_document, self.pending))

    def report(self, snapshot: Snapshot, online: bool) -> None:
        sheets, failed = self.failed_sheets, sorted({request.name(online) for request in self.lost.values()})
        if not online and any(url.startswith(("http", "ws")) for url in (*sheets, *failed)):
            # This is so of most saved pages, so it is one line, and the same line for all.
            lacks = " and ".join(["stylesheets"] * bool(sheets) + ["scripts or data"] * bool(failed))
            snapshot.warnings.append(f"{lacks} were not saved with the page (--online fetches them)")
        else:
            if sheets:
                count = "1 stylesheet was" if len(sheets) == 1 else f"{len(sheets)} stylesheets were"
                snapshot.warnings.append(f"{count} not loaded, so the layout may differ")
            if failed:
                names = failed[0] + (f" and {len(failed) - 1} more" if failed[1:] else "")
                snapshot.warnings.append(f"a script or request for data failed: {names}")
        unanswered = (LostRequest(each.url) for each in self.pending if each.resource_type in _CONTENT)
        snapshot.lost_requests = sorted({*failed, *(request.name(online) for request in unanswered)})

    def _start(self, request: Request) -> None:
        if _is_top_document(request):
            self.addresses.append(request.url)
        if request.resource_type not in _ENDLESS:
            self.pending[request] = self.last_event = time.monotonic()

    def _answer(self, response: Response) -> None:
        request, status = response.request, response.status
        if is_transient_status(status):
            self.pause_host(response.url, retry_after(response))
        if _is_top_document(request):
            self.document, self.failed_document = response, None
            refresh = re.match(r"\s*([0-3])(\.\d*)?\s*[;,]\s*\S", response.headers.get("refresh", ""))
            self.refresh_by = time.monotonic() + int(refresh[1]) + 2 if refresh else 0
        elif status >= 400:
            self._note_failure(request, is_transient_status(status))
            self._end(request)
        else:
            self.lost.pop(request.url, None)  # the page tried again by itself
            if "text/event-stream" in response.headers.get("content-type", ""):
                self._end(request)

    def _end(self, request: Request) -> None:
        if self.pending.pop(request, None):
            self.last_event = time.monotonic()

    def _fail(self, request: Request) -> None:
        is_shown = self.document is not None and self.document.request == request
        if request not in self.pending and not is_shown:
            return
        self._end(request)
        failure = request.failure or ""
        was_given_up = failure == "net::ERR_ABORTED"
        if _is_top_document(request):
            if not was_given_up or is_shown:
                self.failed_document = failure
        elif not was_given_up or request.resource_type in ("stylesheet", "script"):
            self._note_failure(request, is_transient_network_error(failure))

    def _note_failure(self, request: Request, is_transient: bool) -> None:
        if request.resource_type == "stylesheet" and request.url not in self.failed_sheets:
            self.failed_sheets.append(request.url)
        elif request.resource_type in _CONTENT:
            self.lost[request.url] = LostRequest(request.url, is_transient)
        elif request.resource_type == "document" and not request.failure:
            self.failed_frames.add(request.url)

    def _watch_socket(self, socket: WebSocket) -> None:
        lost = self.lost  # of the document that opened it
        socket.on("socketerror", lambda _: lost.update({socket.url: LostRequest(socket.url, True)}))


def _is_top_document(request: Request) -> bool:
    return request.is_navigation_request() and request.frame.parent_frame is None
