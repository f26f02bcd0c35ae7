"""What a tab has asked the network for during one visit."""

import time

from playwright.async_api import Page, Request, Response

_ENDLESS = frozenset({"eventsource", "websocket", "media", "ping"})


class Traffic:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.pending: dict[Request, float] = {}
        self.failed_sheets: list[str] = []
        self.failed_data: list[str] = []
        self.document: Response | None = None
        self.failed_document: str | None = None
        self.count = 0
        page.on("request", self._start)
        page.on("response", self._answer)
        page.on("requestfinished", self._end)
        page.on("requestfailed", self._fail)

    def reset(self) -> None:
        self.pending.clear()
        self.failed_sheets, self.failed_data = [], []
        self.document = self.failed_document = None

    def _is_top_document(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self.page.main_frame

    def _start(self, request: Request) -> None:
        if request.resource_type not in _ENDLESS:
            self.pending[request] = time.monotonic()
            self.count += 1

    def _answer(self, response: Response) -> None:
        request = response.request
        if self._is_top_document(request):
            self.document, self.failed_document = response, None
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
            self.failed_document = request.failure
        elif request.resource_type == "stylesheet" or request.failure != "net::ERR_ABORTED":
            self._note_failure(request)

    def _note_failure(self, request: Request) -> None:
        if request.resource_type == "stylesheet" and request.url not in self.failed_sheets:
            self.failed_sheets.append(request.url)
        elif request.resource_type in ("fetch", "xhr"):
            self.failed_data.append(request.url)
