"""A DevTools session with a tab that Playwright does not know, relayed through the browser's own."""

import asyncio
import json
from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any

import orjson
from playwright.async_api import CDPSession, Error

from raq2sql.capture.worlds import Json

Listener = Callable[[Json], Coroutine[Any, Any, None] | None]


class Relay:
    """Has the `send` and `on` of Playwright's sessions."""

    def __init__(self, browser: CDPSession, session_id: str) -> None:
        self.browser = browser
        self.session_id = session_id
        self.ids = count(1)
        self.answers: dict[int, asyncio.Future[Json]] = {}
        self.listeners: dict[str, Listener] = {}
        self.reactions: set[asyncio.Task[None]] = set()  # the event loop holds tasks only weakly
        browser.on("Target.receivedMessageFromTarget", self._receive)

    def on(self, event: str, listener: Listener) -> None:
        self.listeners[event] = listener

    async def send(self, method: str, params: Json) -> Json:
        number = next(self.ids)
        message = orjson.dumps({"id": number, "method": method, "params": params}).decode()
        self.answers[number] = asyncio.get_running_loop().create_future()
        try:
            await self.browser.send(
                "Target.sendMessageToTarget", {"sessionId": self.session_id, "message": message}
            )
            answer = await self.answers[number]
        finally:
            del self.answers[number]
        if "error" in answer:
            raise Error(answer["error"]["message"])
        result: Json = answer["result"]
        return result

    def hang_up(self, reason: str) -> None:
        for number in self.answers:
            self._answer({"id": number, "error": {"message": reason}})

    def _receive(self, event: Json) -> None:
        message = json.loads(event["message"])  # orjson refuses the lone surrogates that a page may hold
        if "id" in message:
            self._answer(message)
        elif (listener := self.listeners.get(message["method"])) and (
            reaction := listener(message.get("params", {}))
        ):
            task = asyncio.create_task(reaction)
            self.reactions.add(task)
            task.add_done_callback(self.reactions.discard)

    def _answer(self, message: Json) -> None:
        if (answer := self.answers.get(message["id"])) and not answer.done():
            answer.set_result(message)
