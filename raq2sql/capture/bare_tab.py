"""A cheap tab, for saved files that only need loading and reading.

It is laid out but never drawn. And it is in a context that Playwright did not make, so Playwright does not
follow its every request, console line and script context. A page that could tell the difference is Unfit.
"""

import asyncio
import sys
from contextlib import suppress

from playwright.async_api import Browser, CDPSession, Error

from raq2sql.capture.options import CaptureOptions, unknown_timezone
from raq2sql.capture.relay import Relay
from raq2sql.capture.sources import ARCHIVES, Source
from raq2sql.capture.tab import Tab, Unfit
from raq2sql.capture.worlds import Json, Session, script

# Playwright's choice on Linux, so that a page has one layout in either kind of tab.
_FONTS = {
    "standard": "Times New Roman",
    "fixed": "Monospace",
    "serif": "Times New Roman",
    "sansSerif": "Arial",
    "cursive": "Comic Sans MS",
    "fantasy": "Impact",
}
_MEDIA = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "forced-colors": "none",
    "prefers-contrast": "no-preference",
}


class BareTab(Tab):
    def __init__(
        self,
        browser: Browser,
        root: CDPSession,
        relay: Relay,
        context: str,
        top: str,
        options: CaptureOptions,
    ) -> None:
        super().__init__(Session(relay), top, options, online=False)
        self.browser, self.root, self.relay, self.context = browser, root, relay, context
        self.address = ""
        self.is_unfit = False
        self.loader = ""  # names the navigation that brought the document
        self.navigated = asyncio.Event()
        relay.on("Page.frameNavigated", self._note_document)
        relay.on("Page.navigatedWithinDocument", self._note_address)
        relay.on("Page.javascriptDialogOpening", self._dismiss)
        relay.on("Page.windowOpen", self._look_for_popups)
        relay.on("Inspector.targetCrashed", lambda _: self._die("the tab crashed"))
        root.on("Target.targetCreated", self._close_popup)
        root.on("Target.detachedFromTarget", self._note_end)
        browser.on("disconnected", self._note_end)

    @staticmethod
    def suits(source: Source, options: CaptureOptions) -> bool:
        needs_playwright = options.click or options.wait_for or options.scroll or options.screenshot
        is_plain_file = source.path is not None and source.path.suffix.lower() not in ARCHIVES
        return (
            sys.platform == "linux"
            and is_plain_file
            and options.js
            and not (options.online or needs_playwright)
        )

    @classmethod
    async def open(cls, browser: Browser, options: CaptureOptions) -> "BareTab":
        root = await browser.new_browser_cdp_session()
        context = await root.send("Target.createBrowserContext", {"disposeOnDetach": True})
        await root.send("Browser.setDownloadBehavior", {"behavior": "deny", **context})
        width, height = options.viewport
        window = {"url": "about:blank", "width": width, "height": height, "enableBeginFrameControl": True}
        try:
            target = await root.send("Target.createTarget", window | context)
            attached = await root.send("Target.attachToTarget", target)
        except Error:  # not every browser offers this
            await root.detach()
            raise Unfit from None
        relay = Relay(root, attached["sessionId"])
        tab = cls(browser, root, relay, context["browserContextId"], target["targetId"], options)
        await tab._emulate()
        await tab.prepare()
        return tab

    async def _emulate(self) -> None:
        options, send = self.options, self.session.send
        width, height = options.viewport
        try:
            await send("Emulation.setTimezoneOverride", timezoneId=options.timezone)
        except Error as error:
            if "timezone" in error.message.lower():
                raise unknown_timezone(options.timezone) from None
            raise
        await asyncio.gather(
            send(
                "Emulation.setDeviceMetricsOverride",
                width=width,
                height=height,
                screenWidth=width,
                screenHeight=height,
                deviceScaleFactor=1,
                mobile=False,
                screenOrientation={"angle": 0, "type": "landscapePrimary"},
            ),
            send("Runtime.enable"),  # or the scripts for new documents would wait for one of the page's own
            send("Emulation.setFocusEmulationEnabled", enabled=True),
            send("Emulation.setLocaleOverride", locale=options.locale),
            send(
                "Emulation.setUserAgentOverride",
                userAgent=options.user_agent or "",
                acceptLanguage=options.locale,
            ),
            send("Emulation.setEmulatedMedia", features=[{"name": k, "value": v} for k, v in _MEDIA.items()]),
            send("Page.setFontFamilies", fontFamilies=_FONTS),
            send("Page.addScriptToEvaluateOnNewDocument", source=script("undrawn") + script("timers")),
        )

    @property
    def url(self) -> str:
        return self.address

    async def close(self) -> None:
        self.browser.remove_listener("disconnected", self._note_end)
        self.relay.hang_up("the tab has been closed")
        await self.root.send("Target.disposeBrowserContext", {"browserContextId": self.context})
        await self.root.detach()

    async def _go_to(self, url: str) -> None:
        if self.gate.is_archive:
            raise Unfit
        answer = await self.session.send("Page.navigate", url=url)
        if answer.get("isDownload"):
            raise Error("Download is starting")
        if failure := answer.get("errorText"):
            raise Error(failure)
        while self.loader != answer["loaderId"]:
            self.navigated.clear()
            await self.navigated.wait()

    async def _frames_are_busy(self) -> bool:
        if self.is_unfit:
            raise Unfit
        return False

    async def _remote_sessions(self) -> list[Session]:
        raise Unfit

    def _note_document(self, event: Json) -> None:
        frame = event["frame"]
        if frame["id"] == self.top:
            self.address, self.world = frame["url"] + frame.get("urlFragment", ""), None
            self.loader, self.is_unfit = frame["loaderId"], False
            self.navigated.set()
        elif frame["url"] != "about:blank" and "unreachableUrl" not in frame:
            self.is_unfit = True

    def _note_address(self, event: Json) -> None:
        if event["frameId"] == self.top:
            self.address = event["url"]

    def _note_end(self, _: object) -> None:
        self._die("the browser closed")
        self.relay.hang_up("the browser has been closed")

    async def _dismiss(self, dialog: Json) -> None:
        self.is_unfit |= dialog["message"] == "raq2sql-draw"
        with suppress(Error):
            await self.session.send("Page.handleJavaScriptDialog", accept=dialog["type"] == "beforeunload")

    async def _look_for_popups(self, _: Json) -> None:
        with suppress(Error):
            await self.root.send(
                "Target.setDiscoverTargets", {"discover": True, "filter": [{"type": "page"}]}
            )

    async def _close_popup(self, event: Json) -> None:
        target = event["targetInfo"]
        if target.get("browserContextId") == self.context and target["targetId"] != self.top:
            with suppress(Error):
                await self.root.send("Target.closeTarget", {"targetId": target["targetId"]})
