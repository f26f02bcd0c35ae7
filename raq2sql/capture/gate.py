"""Decide on a tab's requests: which documents a saved page may open, and who gets the user's headers."""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from os.path import isfile
from urllib.parse import urlsplit

from playwright.async_api import Error

from raq2sql.capture import files
from raq2sql.capture.sources import Source, file_of
from raq2sql.capture.worlds import Json, Session
from raq2sql.model.errors import PageError

_GO_ON: tuple[str, Json] = "Fetch.continueRequest", {}
_STOP: tuple[str, Json] = (
    "Fetch.failRequest",
    {"errorReason": "Aborted"},
)  # unlike others, shows no error page
# The browser has no network anyway. This fails a request before it leaves the tab, which is faster.
_LOCAL_ONLY = "default-src file: data: blob: 'unsafe-inline' 'unsafe-eval'; frame-src * file: data: blob:"


class Gate:
    def __init__(self, session: Session, top_frame: str, headers: Mapping[str, str], online: bool) -> None:
        self.session = session
        self.top_frame = top_frame
        self.headers = headers
        self.online = online
        self.source = Source("")
        self.body: tuple[str, bytes] | None = None
        self.has_entered = False
        self.may_leave = False
        self.tried_to_leave = False
        self.is_watching = False
        self.named = files.NamedFiles(())
        self.refused: list[str] = []  # local files that the page may not show

    async def admit(self, source: Source, named: files.NamedFiles) -> None:
        """Get ready for a visit to this page."""
        self.source, self.named, self.refused = source, named, []
        self.has_entered = self.may_leave = self.tried_to_leave = False
        self.body = files.read_page(source.path) if source.path else None
        if not self.is_watching and (source.path or self.headers):
            self.is_watching = True
            self.session.cdp.on("Fetch.requestPaused", self._decide)
            await self.session.send(
                "Fetch.enable", patterns=[{"resourceType": "Document"} if source.path else {}]
            )

    @property
    def is_archive(self) -> bool:
        return self.body is not None and self.body[0] == files.ARCHIVE_TYPE

    def may_read(self, url: str) -> bool:
        if not url.startswith("file:"):
            return True
        return self.is_archive or self._may_open(url)

    def warnings(self) -> list[str]:
        left_out = [file for file in dict.fromkeys(map(file_of, self.refused)) if isfile(file)]
        return [
            f"{str(file)!r} is left out, as it was not saved with the page: "
            "to allow it, name it or its folder in the same capture"
            for file in left_out[:3]
        ]

    def _may_open(self, url: str) -> bool:
        return self.source.path is not None and self.named.may_show(self.source.path, url)

    async def _decide(self, paused: Json) -> None:
        decide = self._for_file if self.source.path else self._for_address
        method, params = decide(paused)
        with suppress(Error):  # the tab has closed, or the page gave the request up
            await self.session.send(method, requestId=paused["requestId"], **params)

    def _for_file(self, paused: Json) -> tuple[str, Json]:
        url, is_top = paused["request"]["url"], paused["frameId"] == self.top_frame
        if is_top and not self.has_entered and url.startswith("file:") and file_of(url) == self.source.path:
            self.has_entered = True
            return self._serve(self.body)
        if is_top and not self.may_leave:
            self.tried_to_leave = True
            return _STOP
        if not url.startswith("file:"):
            if self.online:
                return _GO_ON
        elif self._may_open(url):
            with suppress(PageError):
                return self._serve(files.read_page(file_of(url)))
        else:
            self.refused.append(url)
        return _STOP

    def _for_address(self, paused: Json) -> tuple[str, Json]:
        """Headers given here hold for one hop, so a redirect can't carry them to another host."""
        request = paused["request"]
        if not _is_same_site(self.source.url, request["url"]):
            return _GO_ON
        headers = {
            name.lower(): value for name, value in (*request["headers"].items(), *self.headers.items())
        }
        return "Fetch.continueRequest", {"headers": [{"name": k, "value": v} for k, v in headers.items()]}

    def _serve(self, body: tuple[str, bytes] | None) -> tuple[str, Json]:
        if body is None:
            return _GO_ON
        content_type, data = body
        if content_type == files.ARCHIVE_TYPE or self.online:
            policy = []
        else:
            policy = [{"name": "Content-Security-Policy", "value": _LOCAL_ONLY}]
        return "Fetch.fulfillRequest", {
            "responseCode": 200,
            "responseHeaders": [{"name": "Content-Type", "value": content_type}, *policy],
            "body": b64encode(data).decode(),
        }


def origin_of(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    host = parts.hostname or ""
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    return parts.scheme, host, parts.port or (443 if parts.scheme == "https" else 80)


def _is_same_site(asked: str, requested: str) -> bool:
    """The same origin, or its step up from http to https."""
    one, other = origin_of(asked), origin_of(requested)
    return one == other or (one, other) == (("http", one[1], 80), ("https", one[1], 443))
