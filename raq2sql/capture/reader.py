"""Read a loaded page, frame by frame, into one set of columns."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

import orjson
from playwright.async_api import Error

from raq2sql.capture import browser_trees
from raq2sql.capture.options import MAX_BOXES
from raq2sql.capture.sources import shortened
from raq2sql.capture.worlds import Json, Session, World, done
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.seen import Seen


@dataclass
class Rendering:
    """What reading a page gave."""

    seen: Seen
    title: str | None
    viewport: tuple[int, int]
    may_reveal_text: bool  # it has unseen text that scrolling may bring out
    is_feed: bool = False  # a list in it grew when it was scrolled to its end
    short_list: tuple[int, int] | None = None  # the rows that a list holds, and the more that it claims


@dataclass
class Reader:
    session: Session
    remote_sessions: Callable[[], Awaitable[list[Session]]]
    hide: tuple[str, ...] = ()
    failed_sheets: list[str] = field(default_factory=list)
    may_read: Callable[[str], bool] = lambda url: True
    warnings: list[str] = field(default_factory=list)
    expand: bool = False
    scroll_through: Callable[[World], Awaitable[None]] | None = None  # None leaves the page where it is
    _is_feed: bool = False
    _boxes: int = 0
    _frames: dict[str, tuple[Session, Json]] = field(default_factory=dict)
    _remote: list[Session] | None = None
    _closed_roots: dict[str, list[int]] = field(default_factory=dict)
    _with_shadows: list[Session] = field(default_factory=list)
    _worlds: list[World] = field(default_factory=list)

    async def read(self, world: World) -> Rendering:
        await self._survey(self.session)
        seen = await self._walk(world, None)
        if seen is None:
            raise PageError("the page has no document")
        if not seen["type"].startswith("text/") and not seen["type"].endswith(("xml", "json", "related")):
            raise PageError(f"the address holds {seen['type']}, not a page")
        return Rendering(
            Seen.from_dict(seen),
            seen["title"] or None,
            tuple(seen["viewport"]),
            seen["mayRevealText"],
            self._is_feed,
            seen["shortList"],
        )

    async def restore(self) -> None:
        """Leave the page as it was found."""
        for world in self._worlds:
            with suppress(Error):
                await world.call("restore")
        for session in self._remote or ():
            with suppress(Error):
                await done(session.cdp.detach())

    async def _survey(self, session: Session) -> None:
        frames = await session.frames()
        self._frames |= {frame_id: (session, frame) for frame_id, frame in frames.items()}
        top = next(iter(frames))
        if await browser_trees.has_shadow_roots(session):
            self._with_shadows.append(session)
            self._closed_roots |= await browser_trees.closed_roots(session, top)

    async def _walk(self, world: World, place: Json | None) -> Json | None:
        await self._prepare(world)
        request = {
            "frame": place,
            "limit": MAX_BOXES - self._boxes,
            "failedSheets": self.failed_sheets,
            "shadows": world.session in self._with_shadows,
            "mayScroll": self.scroll_through is not None,
        }
        seen: Json = orjson.loads(await world.call("walk", request))
        if seen.get("need") == "scrolling" and self.scroll_through:
            await self.scroll_through(world)
            await self._survey(world.session)
            return await self._walk(world, place)
        if seen.get("need") == "generated":
            request["generated"] = await browser_trees.generated_text(world.session, world.frame_id)
            seen = orjson.loads(await world.call("walk", request))
        if seen.get("need") == "limit":
            raise PageError(f"the page has more than {MAX_BOXES:,} boxes, which is the limit")
        if seen.get("need") == "xml" and place is None:
            raise PageError("the page is not well-formed XML")
        if "need" in seen:
            return None
        self._is_feed |= seen["grew"]
        if seen["unread"]:
            self.warnings.append(
                f"some {seen['unread']} of a list that drops those out of view could not be read"
            )
        self._boxes += len(seen["elements"]["tag"])
        # Last first, so that the places of the others stay true.
        for index, inner in reversed(list(enumerate(seen["frames"]))):
            if inner["blank"]:
                if inner["src"] and not inner["src"].startswith("about:"):
                    self._miss(inner["src"])
                continue
            try:
                child = await self._enter(world, index)
                content = child and await self._walk(child, inner)
            except Error:
                self.warnings.append("a frame changed while it was read, and is left out")
                continue
            if content:
                _insert_frame(seen, content, inner["box_id"], inner["run"])
        return seen

    async def _prepare(self, world: World) -> None:
        self._worlds.append(world)
        for node in self._closed_roots.get(world.frame_id, ()):
            await world.install()
            root = await world.session.send(
                "DOM.resolveNode", backendNodeId=node, executionContextId=world.context_id
            )
            await world.session.send(
                "Runtime.callFunctionOn",
                objectId=root["object"]["objectId"],
                functionDeclaration="function () { raq2sql.addClosedRoot(this) }",
            )
        if self.expand:
            await world.call("showPanels")
        if self.hide and (invalid := await world.call("hide", self.hide)):
            raise InputError(f"{invalid!r} is not a valid CSS selector")

    async def _enter(self, world: World, index: int) -> World | None:
        element = await world.call("frameElement", index, by_value=False)
        frame_id = (await world.session.send("DOM.describeNode", objectId=element))["node"].get("frameId")
        if frame_id and frame_id not in self._frames and self._remote is None:
            self._remote = await self.remote_sessions()
            for session in self._remote:
                await self._survey(session)
        if frame_id not in self._frames:
            return None
        session, frame = self._frames[frame_id]
        address = frame.get("unreachableUrl") or frame["url"]
        if "unreachableUrl" in frame or not self.may_read(address):
            self._miss(address)
            return None
        return await session.world(frame_id)

    def _miss(self, address: str) -> None:
        if not any(warning.startswith("a frame was not") for warning in self.warnings):
            self.warnings.append(f"a frame was not loaded: {shortened(address)}")


def _insert_frame(outer: Json, inner: Json, frame: int, run: int) -> None:
    """Make the inner document a child of its frame element, and renumber what follows it."""
    elements, added = outer["elements"], inner["elements"]
    start, count = frame + 1, len(added["tag"])
    for columns, name in (
        (elements, "parent"),
        (elements, "layer"),
        (elements, "pane"),
        (outer["runs"], "box_id"),
        (outer["lines"], "box_id"),
    ):
        columns[name] = [box + count if box > frame else box for box in columns[name]]
    pane = frame if inner["scrolls"] else elements["pane"][frame]
    added["parent"] = [box + start for box in added["parent"]]
    added["layer"] = [box + start if box else elements["layer"][frame] for box in added["layer"]]
    added["pane"] = [box + start if box else pane for box in added["pane"]]
    added["lang"] = [lang or elements["lang"][frame] for lang in added["lang"]]
    for part in ("runs", "lines"):
        inner[part]["box_id"] = [box + start for box in inner[part]["box_id"]]
    for name, column in outer["lines"].items():
        column += inner["lines"][name]
    for name, column in elements.items():
        column[start:start] = added[name]
    for name, column in outer["runs"].items():
        column[run:run] = inner["runs"][name]
