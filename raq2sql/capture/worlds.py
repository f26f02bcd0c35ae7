"""Run the walker's JavaScript where a page's scripts can't reach it.

Nothing here touches the event loop, so the same code serves Playwright's sync and async pages.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from inspect import isawaitable
from typing import Any

import orjson
from playwright.async_api import Error

from raq2sql.model.errors import PageError

WORLD = "raq2sql"
Json = dict[str, Any]


@cache
def script(name: str) -> str:
    return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")


@cache
def walker_script() -> str:
    # The constants of the other files are made with dom.js.
    names = sorted(file.name.removesuffix(".js") for file in (files(__package__) / "walker").iterdir())
    names.sort(key=lambda name: name != "dom")
    parts = "\n".join(map(script, [*(f"walker/{name}" for name in names), "settling", "world"]))
    return f"(() => {{\n'use strict';\n{parts}\n}})()"


async def done(result: Any) -> Any:
    """The result of a call to either of Playwright's APIs."""
    return await result if isawaitable(result) else result


@dataclass
class Session:
    """A DevTools session with a page, or with a frame that has a process of its own."""

    cdp: Any

    async def send(self, method: str, **params: Any) -> Json:
        answer: Json = await done(self.cdp.send(method, params))
        return answer

    async def frames(self) -> dict[str, Json]:
        """Its frames by id, the top one first."""

        def flatten(tree: Json) -> Iterator[Json]:
            yield tree["frame"]
            for child in tree.get("childFrames", ()):
                yield from flatten(child)

        return {frame["id"]: frame for frame in flatten((await self.send("Page.getFrameTree"))["frameTree"])}

    async def world(self, frame_id: str) -> "World":
        made = await self.send("Page.createIsolatedWorld", frameId=frame_id, worldName=WORLD)
        return World(self, frame_id, made["executionContextId"])


@dataclass
class World:
    session: Session
    frame_id: str
    context_id: int
    has_walker: bool = False

    async def evaluate(self, expression: str, *, by_value: bool = True) -> Any:
        answer = await self.session.send(
            "Runtime.evaluate",
            expression=expression,
            contextId=self.context_id,
            returnByValue=by_value,
            awaitPromise=True,
        )
        if failure := answer.get("exceptionDetails"):
            reason = failure.get("exception", {}).get("description", failure["text"])
            raise PageError(f"the page could not be read: {reason.splitlines()[0]}")
        return answer["result"].get("value" if by_value else "objectId")

    async def install(self) -> None:
        if not self.has_walker:
            await self.evaluate(f"void (Object.hasOwn(globalThis, 'raq2sql') || {walker_script()})")
            self.has_walker = True

    async def call(self, name: str, *arguments: object, by_value: bool = True) -> Any:
        """Call a function of world.js."""
        await self.install()
        return await self.evaluate(
            f"raq2sql.{name}(...{orjson.dumps(arguments).decode()})", by_value=by_value
        )


async def remote_sessions(page: Any) -> list[Session]:
    """One for each frame that runs in another process than its parent. The caller detaches them."""
    sessions = []
    for frame in page.frames[1:]:
        try:
            sessions.append(Session(await done(page.context.new_cdp_session(frame))))
        except Error:
            continue  # it shares its parent's
    return sessions
