"""What a page leaves in its tab, and how it is wiped for the next. A new context costs far more."""

import asyncio
from contextlib import suppress

from playwright.async_api import Error, Page

from raq2sql.capture.worlds import Json, Session


class Traces:
    def __init__(self, page: Page, session: Session) -> None:
        self.page = page
        self.session = session
        self.origins: set[str] = set()  # of the documents and frames that it has shown
        self.are_lasting = False  # a wipe would leave a permission, or what a popup stored
        page.on("popup", self._close_popup)
        session.cdp.on("Page.frameNavigated", self._note_origin)

    async def wipe(self) -> None:
        """Raises Playwright's Error if a frame has gone, since its session storage is then out of reach."""
        send, origins, self.origins = self.session.send, self.origins, set()
        for origin in origins:
            await send("DOMStorage.clear", storageId={"securityOrigin": origin, "isLocalStorage": False})
        await self.page.goto("about:blank", wait_until="commit")
        if self.origins:
            raise Error("the page showed another frame while it was wiped")
        await asyncio.gather(
            send("Runtime.evaluate", expression="name = ''"),
            send("Page.resetNavigationHistory"),
            send("Network.clearBrowserCookies"),
            send("Network.clearBrowserCache"),  # it would serve pages and data too
            *(send("Storage.clearDataForOrigin", origin=origin, storageTypes="all") for origin in origins),
        )

    async def allow_private_addresses(self, url: str) -> None:
        self.are_lasting = True
        with suppress(Error):  # an older browser has no such permission, and needs none
            await self.page.context.grant_permissions(["local-network-access"], origin=url)

    def _note_origin(self, event: Json) -> None:
        if (origin := event["frame"]["securityOrigin"]).startswith("http"):
            self.origins.add(origin)

    async def _close_popup(self, popup: Page) -> None:
        self.are_lasting = True
        with suppress(Error):
            await popup.close()
