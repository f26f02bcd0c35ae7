"""Answer a tab's requests: what a saved page may open, and who gets the user's headers and logins."""

import codecs
from base64 import b64decode, b64encode
from contextlib import ExitStack, suppress
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Error

from raq2sql.capture import files
from raq2sql.capture.markup import mend_html, missing_charset
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.sources import Login, Source, file_of
from raq2sql.capture.worlds import Json, Session
from raq2sql.model.addresses import origin_of
from raq2sql.model.errors import PageError

Answer = tuple[str, Json]  # a DevTools method and its parameters

_TEXT_TYPES = ("text/html", "text/plain", "")
_GO_ON: Answer = "Fetch.continueRequest", {}
_STOP: Answer = "Fetch.failRequest", {"errorReason": "Aborted"}  # unlike other reasons, shows no error page
# Chromium takes a long message ever more slowly, and one of 100 MB ends it.
_LONGEST_BODY = 4_000_000


class Gate:
    def __init__(self, session: Session, options: CaptureOptions, online: bool) -> None:
        self.session = session
        self.options = options
        self.headers: dict[str, str] = {}
        self.online = online
        self.top_frame = ""
        self.proxy_login: Login | None = None
        self.source = Source("")
        self.named = files.NamedFiles(())
        self.body: tuple[str, bytes] | None = None
        self.has_entered = self.may_leave = self.tried_to_leave = False
        self.refused: list[str] = []  # local files that the page may not show
        self.refusal: str | None = None  # why the guard kept the tab from an address
        self.copies = ExitStack()  # of large files, until the visit is over
        self.logins_tried: set[tuple[str, bool]] = set()
        session.cdp.on("Fetch.requestPaused", self._decide)
        session.cdp.on("Fetch.authRequired", self._log_in)

    async def admit(self, source: Source, named: files.NamedFiles) -> None:
        """Get ready for a visit to this page."""
        is_first = not self.source.url
        self.source, self.named, self.refused, self.refusal = source, named, [], None
        given = self.options.headers if source.sends_headers else {}
        self.headers = {name.lower(): value for name, value in given.items()}
        self.has_entered = self.may_leave = self.tried_to_leave = False
        self.body = files.read_page(source.path) if source.path else None
        if is_first:
            has_login = bool(source.login or self.proxy_login)
            patterns: list[Json] = [{}] if has_login or source.guard or (self.headers and self.online) else []
            if source.path:
                patterns.append({"resourceType": "Document"})
            else:
                patterns.append({"resourceType": "Document", "requestStage": "Response"})
            await self.session.send("Fetch.enable", patterns=patterns, handleAuthRequests=has_login)

    @property
    def is_archive(self) -> bool:
        return self.body is not None and self.body[0] == files.ARCHIVE_TYPE

    def may_read(self, url: str) -> bool:
        return not url.startswith("file:") or self.is_archive or self._may_open(url)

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
        try:
            if "responseStatusCode" in paused or "responseErrorReason" in paused:
                method, params = await self._for_response(paused)
            elif await self._is_refused(paused):
                method, params = "Fetch.failRequest", {"errorReason": "BlockedByClient"}
            else:
                method, params = self._for_file(paused) if self.source.path else self._for_address(paused)
            await self.session.send(method, requestId=paused["requestId"], **params)
        except (Error, OSError):
            # A request that stayed paused would hang its page. If the tab has closed, this fails too.
            with suppress(Error):
                await self.session.send(
                    "Fetch.failRequest", requestId=paused["requestId"], errorReason="Failed"
                )

    async def _is_refused(self, paused: Json) -> bool:
        is_top = paused["resourceType"] == "Document" and paused["frameId"] == self.top_frame
        refusal = self.source.guard and await self.source.guard(paused["request"]["url"], is_top)
        if refusal and is_top:
            self.refusal = refusal
        return bool(refusal)

    def _for_file(self, paused: Json) -> Answer:
        url, is_top = paused["request"]["url"], paused["frameId"] == self.top_frame
        if paused["resourceType"] != "Document":
            return _GO_ON
        if is_top and not self.has_entered and url.startswith("file:") and file_of(url) == self.source.path:
            self.has_entered = True
            return self._serve(file_of(url), self.body)
        if is_top and not self.may_leave:
            self.tried_to_leave = True
            return _STOP
        if not url.startswith("file:"):
            if self.online:
                return _GO_ON
        elif self._may_open(url):
            with suppress(PageError):
                return self._serve(file_of(url), files.read_page(file_of(url)))
        else:
            self.refused.append(url)
        return _STOP

    def _serve(self, path: Path, body: tuple[str, bytes] | None) -> Answer:
        """A large page is opened from disk, as a copy if it was mended. It still sees its own address."""
        if body is None:
            return _GO_ON
        content_type, data = body
        if len(data) <= _LONGEST_BODY:
            return _fulfil([{"name": "Content-Type", "value": content_type}], data)
        suffixes = (".mhtml", ".mht") if content_type == files.ARCHIVE_TYPE else (".html", ".htm")
        data = codecs.BOM_UTF8 + data.removeprefix(codecs.BOM_UTF8) if "utf-8" in content_type else data
        if path.suffix in suffixes and path.read_bytes() == data:
            return _GO_ON
        copy = Path(
            self.copies.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), "page" + suffixes[0]
        )
        copy.write_bytes(data)
        return "Fetch.continueRequest", {"url": copy.as_uri()}

    def _for_address(self, paused: Json) -> Answer:
        """Headers given here hold for one hop, so a redirect can't carry them to another host."""
        request = paused["request"]
        if not (self.headers and _is_same_site(self.source.url, request["url"])):
            return _GO_ON
        own = {name.lower(): value for name, value in request["headers"].items()}
        headers = own | self.headers
        if "cookie" in own and "cookie" in self.headers:
            headers["cookie"] = _merge_cookies(own["cookie"], self.headers["cookie"])
        return "Fetch.continueRequest", {"headers": [{"name": k, "value": v} for k, v in headers.items()]}

    async def _for_response(self, paused: Json) -> Answer:
        """A document that names no charset is mended as a saved file is."""
        headers = paused.get("responseHeaders", [])
        others = [header for header in headers if header["name"].lower() != "content-type"]
        named = next((header["value"].lower() for header in headers if header not in others), "")
        kind = named.partition(";")[0].strip()
        if paused.get("responseStatusCode") != 200 or "charset" in named or kind not in _TEXT_TYPES:
            return _GO_ON
        body = await self.session.send("Fetch.getResponseBody", requestId=paused["requestId"])
        data = b64decode(body["body"]) if body["base64Encoded"] else body["body"].encode()
        kind = kind or ("text/html" if data.lstrip().startswith(b"<") else "text/plain")
        mended = mend_html(data) if kind == "text/html" else (kind + missing_charset(data), data)
        if mended == (kind, data) or len(data) > files.MAX_FILE_BYTES:
            return _GO_ON
        return _fulfil([*others, {"name": "Content-Type", "value": mended[0]}], mended[1])

    async def _log_in(self, event: Json) -> None:
        """Playwright's own way would offer the proxy's login to any site that asks for one."""
        is_proxy = event["authChallenge"].get("source") == "Proxy"
        own_login = self.source.login if _is_same_site(self.source.url, event["request"]["url"]) else None
        login, attempt = self.proxy_login if is_proxy else own_login, (event["requestId"], is_proxy)
        answer = {"response": "CancelAuth"}
        if login and attempt not in self.logins_tried:
            self.logins_tried.add(attempt)
            answer = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        with suppress(Error):
            await self.session.send(
                "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer
            )


def _fulfil(headers: list[Json], data: bytes) -> Answer:
    body = b64encode(data).decode()
    return "Fetch.fulfillRequest", {"responseCode": 200, "responseHeaders": headers, "body": body}


def _merge_cookies(own: str, given: str) -> str:
    """The browser's cookies and the user's. Where both have a name, the user's counts."""
    names = {cookie.partition("=")[0].strip() for cookie in given.split(";")}
    return "; ".join([*(each for each in own.split("; ") if each.partition("=")[0] not in names), given])


def _is_same_site(asked: str, requested: str) -> bool:
    """The same origin, or its step up from http to https."""
    one, other = origin_of(asked), origin_of(requested)
    return one == other or (one, other) == (("http", one[1], 80), ("https", one[1], 443))
