"""Answer a tab's requests: from a file, an archive, the cache or the network, and with whose headers."""

import codecs
from base64 import b64decode
from contextlib import ExitStack, suppress
from dataclasses import replace
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from playwright.async_api import Error

from raq2sql.capture import cache, files
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.proxies import Proxy, is_private
from raq2sql.capture.responses import Response
from raq2sql.capture.sources import Source, file_of
from raq2sql.capture.traces import Traces
from raq2sql.capture.worlds import Json, Session, script
from raq2sql.model.addresses import is_own_origin
from raq2sql.model.errors import PageError

if TYPE_CHECKING:
    from raq2sql.capture.archives.replay import Replay

Answer = tuple[str, Json]  # a DevTools method and its parameters

_GO_ON: Answer = "Fetch.continueRequest", {}
_REFUSE: Answer = "Fetch.failRequest", {"errorReason": "BlockedByClient"}
_STOP: Answer = "Fetch.failRequest", {"errorReason": "Aborted"}  # unlike other reasons, shows no error page
# Chromium takes a long message ever more slowly, and one of 100 MB ends it.
_LONGEST_BODY = 4_000_000


class Gate:
    def __init__(
        self,
        session: Session,
        options: CaptureOptions,
        online: bool,
        parts: cache.Client,
        traces: Traces,
    ) -> None:
        self.parts = parts
        self.replay: Replay | None = None
        self.patterns: list[Json] = []
        self.session = session
        self.options = options
        self.headers: dict[str, str] = {}
        self.online = online
        self.top_frame = ""
        self.proxy: Proxy | None = None
        self.traces = traces
        self.clock: str | None = None  # the id of the script that gives an archived page its own time
        self.source = Source("")
        self.named = files.NamedFiles(())
        self.body: tuple[str, bytes] | None = None
        self.has_entered = self.may_leave = self.tried_to_leave = False
        self.refused: list[str] = []  # local files that the page may not show
        self.refusal: str | None = None  # why the guard or the archive kept the tab from an address
        self.copies = ExitStack()  # of large files, until the visit is over
        self.logins_tried: set[tuple[str, bool]] = set()
        session.cdp.on("Fetch.requestPaused", self._decide)
        session.cdp.on("Fetch.authRequired", self._log_in)

    async def admit(self, source: Source, named: files.NamedFiles) -> None:
        """Get ready for a visit to this page."""
        self.source, self.named, self.refused, self.refusal = source, named, [], None
        given = self.options.headers if source.sends_headers else {}
        self.headers = {name.lower(): value for name, value in given.items()}
        self.has_entered = self.may_leave = self.tried_to_leave = False
        self.body = files.read_page(source.path) if source.path else None
        self.replay = None
        if source.archived:
            from raq2sql.capture.archives.replay import Replay

            self.replay = Replay(source.archived)
            await self._set_clock(source.archived.time)
        has_login = bool(source.login or (self.proxy and self.proxy.login))
        patterns: list[Json] = []
        if has_login or source.guard or source.archived or (self.headers and self.online):
            patterns.append({})
        elif self.online:
            patterns += [{"urlPattern": "http*", "resourceType": kind} for kind in cache.KINDS]
        if not source.archived:
            patterns.append(
                {"resourceType": "Document", "requestStage": "Request" if source.path else "Response"}
            )
        if patterns != self.patterns:
            self.patterns = patterns
            await self.session.send("Fetch.enable", patterns=patterns, handleAuthRequests=has_login)

    @property
    def is_archive(self) -> bool:
        return self.body is not None and self.body[0] == files.ARCHIVE_TYPE

    def may_read(self, url: str) -> bool:
        return not url.startswith("file:") or self.is_archive or self._may_open(url)

    def warnings(self) -> list[str]:
        left_out = [file for file in dict.fromkeys(map(file_of, self.refused)) if isfile(file)]
        return (self.replay.warnings[:3] if self.replay else []) + [
            f"{str(file)!r} is left out, as it was not saved with the page: "
            "to allow it, name it or its folder in the same capture"
            for file in left_out[:3]
        ]

    async def _set_clock(self, time: float) -> None:
        if self.clock:
            await self.session.send("Page.removeScriptToEvaluateOnNewDocument", identifier=self.clock)
        source = f"({script('clock')})({round(time * 1000)})"
        added = await self.session.send("Page.addScriptToEvaluateOnNewDocument", source=source)
        self.clock = added["identifier"]

    def _may_open(self, url: str) -> bool:
        return self.source.path is not None and self.named.may_show(self.source.path, url)

    async def _decide(self, paused: Json) -> None:
        try:
            method, params = await self._answer(paused)
            await self.session.send(method, requestId=paused["requestId"], **params)
        except (Error, OSError):
            # A request that stayed paused would hang its page. If the tab has closed, this fails too.
            with suppress(Error):
                await self.session.send(
                    "Fetch.failRequest", requestId=paused["requestId"], errorReason="Failed"
                )

    async def _answer(self, paused: Json) -> Answer:
        if "responseStatusCode" in paused or "responseErrorReason" in paused:
            is_for_cache = paused["requestId"] in self.parts.asked
            return await (self._store(paused) if is_for_cache else self._mend(paused))
        url, is_document = paused["request"]["url"], paused["resourceType"] == "Document"
        is_top = is_document and paused["frameId"] == self.top_frame
        try:
            if self.source.guard and (refusal := await self.source.guard(url, is_top)):
                raise PageError(refusal)
            if self.replay:
                is_the_page, self.has_entered = not self.has_entered, True
                response = self.replay.answer(paused, is_the_page)
                return _fulfil(response.mended() if is_document else response)
        except PageError as error:
            self.refusal = error.reason if is_top else self.refusal
            return _REFUSE
        if self.source.path and is_document:
            return self._for_file(url, is_top)
        return await self._for_address(paused)

    def _for_file(self, url: str, is_top: bool) -> Answer:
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
            return _fulfil(Response(200, [("content-type", content_type)], data))
        suffixes = (".mhtml", ".mht") if content_type == files.ARCHIVE_TYPE else (".html", ".htm")
        data = codecs.BOM_UTF8 + data.removeprefix(codecs.BOM_UTF8) if "utf-8" in content_type else data
        if path.suffix in suffixes and path.read_bytes() == data:
            return _GO_ON
        copy = Path(
            self.copies.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), "page" + suffixes[0]
        )
        copy.write_bytes(data)
        return "Fetch.continueRequest", {"url": copy.as_uri()}

    async def _for_address(self, paused: Json) -> Answer:
        """Headers given here hold for one hop, so a redirect can't carry them to another host."""
        request, kind = paused["request"], paused["resourceType"]
        url, own = request["url"], {name.lower(): value for name, value in request["headers"].items()}
        is_own_site = not self.source.path and is_own_origin(self.source.url, url)
        headers = own | self.headers if is_own_site else own
        if is_own_site and "cookie" in own and "cookie" in self.headers:
            headers["cookie"] = _merge_cookies(own["cookie"], self.headers["cookie"])
        params: Json = {}
        if kind in cache.KINDS and url.startswith("http") and request["method"] == "GET":
            credentials = is_own_site and (self.source.login, bool(self.headers))
            found = await self.parts.ask(paused["requestId"], url, (kind, credentials), headers)
            if isinstance(found, Response):
                return _fulfil(found)
            headers, params = headers | found, {"interceptResponse": True}
        if headers != own:
            params["headers"] = [{"name": name, "value": value} for name, value in headers.items()]
        return "Fetch.continueRequest", params

    async def _store(self, paused: Json) -> Answer:
        head = Response.of(paused)
        if renewed := await self.parts.receive(paused["requestId"], head, lambda: self._body(paused)):
            return _fulfil(renewed)
        if cache.is_private(head):
            params = head.unstorable().for_devtools()
            del params["body"]
            return "Fetch.continueResponse", params
        return _GO_ON

    async def _mend(self, paused: Json) -> Answer:
        head = Response.of(paused)
        if not head.lacks_charset:
            return _GO_ON
        whole = replace(head, body=await self._body(paused))
        promised = head.header("content-length")
        is_cut = (
            promised.isdecimal() and int(promised) > len(whole.body) and not head.header("content-encoding")
        )
        if is_cut or len(whole.body) > files.MAX_FILE_BYTES or (mended := whole.mended()) is whole:
            return _GO_ON
        # Chromium takes a page that it was given for a public one, which may not ask private addresses.
        if await is_private(url := paused["request"]["url"], resolve=self.proxy is None):
            await self.traces.allow_private_addresses(url)
        return _fulfil(mended)

    async def _body(self, paused: Json) -> bytes:
        body = await self.session.send("Fetch.getResponseBody", requestId=paused["requestId"])
        return b64decode(body["body"]) if body["base64Encoded"] else str(body["body"]).encode()

    async def _log_in(self, event: Json) -> None:
        """Playwright's own way would offer the proxy's login to any site that asks for one."""
        is_proxy = event["authChallenge"].get("source") == "Proxy"
        own_login = self.source.login if is_own_origin(self.source.url, event["request"]["url"]) else None
        login = (self.proxy and self.proxy.login) if is_proxy else own_login
        attempt = event["requestId"], is_proxy
        answer = {"response": "CancelAuth"}
        if login and attempt not in self.logins_tried:
            self.logins_tried.add(attempt)
            answer = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        with suppress(Error):
            await self.session.send(
                "Fetch.continueWithAuth", requestId=event["requestId"], authChallengeResponse=answer
            )


def _fulfil(response: Response) -> Answer:
    return "Fetch.fulfillRequest", response.for_devtools()


def _merge_cookies(own: str, given: str) -> str:
    """The browser's cookies and the user's. Where both have a name, the user's counts."""
    names = {cookie.partition("=")[0].strip() for cookie in given.split(";")}
    return "; ".join([*(each for each in own.split("; ") if each.partition("=")[0] not in names), given])
