"""What a tab has asked the network for during one visit."""

import re
import time
from typing import Any

from playwright.async_api import Page, Request, Response

_ENDLESS = frozenset({"eventsource", "websocket", "media", "ping"})
_PICTURE_PATIENCE = 5


class Traffic:
    def __init__(self) -> None:
        self.page: Page | None = None
        self.pending: dict[Request, float] = {}
        self.failed_sheets: list[str] = []
        self.failed_data: list[str] = []
        self.failed_frames: set[str] = set()
        self.refresh_by = 0.0  # when a Refresh header will have led on to another page
        self.document: Response | None = None
        self.failed_document: str | None = None
        self.count = 0

    @property
    def is_listening(self) -> bool:
        return self.page is not None

    def reset(self) -> None:
        self.pending.clear()
        self.failed_sheets, self.failed_data, self.failed_frames = [], [], set()
        self.document = self.failed_document = None

    def listen(self, page: Page | None) -> None:
        """Follow the tab's requests, or stop."""
        if page is not self.page and (tab := page or self.page):
            self.page = page
            change: Any = tab.on if page else tab.remove_listener
            change("request", self._start)
            change("response", self._answer)
            change("requestfinished", self._end)
            change("requestfailed", self._fail)

    def awaited(self, patience: float) -> list[Request]:
        """The requests under way, less those that have taken so long that they may never end."""
        now = time.monotonic()
        return [
            request
            for request, since in self.pending.items()
            if now - since
            < (min(patience, _PICTURE_PATIENCE) if request.resource_type == "image" else patience)
            or self._is_top_document(request)
        ]

    def is_navigating(self) -> bool:
        return any(map(self._is_top_document, self.pending))

    def _is_top_document(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame.parent_frame is None

    def _start(self, request: Request) -> None:
        if request.resource_type not in _ENDLESS:
            self.pending[request] = time.monotonic()
            self.count += 1

    def _answer(self, response: Response) -> None:
        request = response.request
        if self._is_top_document(request):
            self.document, self.failed_document = response, None
            refresh = re.match(r"\s*([0-3])(\.\d*)?\s*[;,]\s*\S", response.headers.get("refresh", ""))
            self.refresh_by = time.monotonic() + int(refresh[1]) + 2 if refresh else 0
            # What the last document still waited for gets no event of its end.
            self.pending = {request: time.monotonic()}
        elif response.status >= 400:
            self._note_failure(request)
        elif "text/event-stream" in response.headers.get("content-type", ""):
            self._end(request)

    def _end(self, request: Request) -> None:
        self.pending.pop(request, None)

    def _fail(self, request: Request) -> None:
        if request not in self.pending:
            return
        self._end(request)
        if self._is_top_document(request):
            is_shown = self.document is not None and self.document.request == request
            if is_shown or request.failure != "net::ERR_ABORTED":
                self.failed_document = request.failure
        elif request.resource_type == "stylesheet" or request.failure != "net::ERR_ABORTED":
            self._note_failure(request)

    def _note_failure(self, request: Request) -> None:
        if request.resource_type == "stylesheet" and request.url not in self.failed_sheets:
            self.failed_sheets.append(request.url)
        elif request.resource_type in ("fetch", "xhr"):
            self.failed_data.append(request.url)
        elif request.resource_type == "document" and not request.failure:
            self.failed_frames.add(request.url)
