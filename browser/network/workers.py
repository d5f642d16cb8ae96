"""The WebSockets of a worker, which Playwright neither routes nor, in a shared worker, sees."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from ..bundle import link
from ..world import JS
from .holding import Screen
from .sockets import Conversation

WORKERS = ("worker", "shared_worker", "service_worker")


@cache
def _shim() -> str:
    return link(JS / "worker" / "sockets.js", without=None)


class Worker:
    """Playwright has no session for it, so commands travel inside the browser's own."""

    def __init__(
        self, browser: CDPSession, converse: Callable[[str], Conversation], admit: Screen | None
    ) -> None:
        """Without `admit`, its messages are only watched."""
        self._browser, self._converse, self._admit = browser, converse, admit
        self._session_id, self._ids, self._in_order = "", count(1), asyncio.Lock()
        self._sockets: dict[int, Conversation] = {}

    async def attach(self, target_id: str) -> str:
        """The id under which its events come. Empty if it has already ended."""
        with suppress(PlaywrightError):
            attached = await self._browser.send(
                "Target.attachToTarget", {"targetId": target_id, "flatten": False}
            )
            self._session_id = attached["sessionId"]
        return self._session_id

    async def arm(self) -> None:
        holds = json.dumps(self._admit is not None)
        await self._send("Runtime.enable")
        await self._send("Runtime.addBinding", name="showonceTell")
        await self._send(
            "Runtime.evaluate",
            expression=f"globalThis.showonceDecide ??= ({_shim()}).watchSockets({holds}, showonceTell)",
        )

    async def hear(self, message: dict[str, Any]) -> None:
        if message.get("method") != "Runtime.bindingCalled":
            return
        report = json.loads(message["params"]["payload"])
        if report["socket"] not in self._sockets:
            self._sockets[report["socket"]] = self._converse(report["url"])
        socket = self._sockets[report["socket"]]
        if "received" in report:
            socket.note_received(report["received"])
        elif "closed" in report:
            socket.note_closed()
        elif report["isHeld"] and self._admit:
            async with self._in_order:
                admitted = await socket.pass_on(report["sent"], self._admit)
                await self._send("Runtime.evaluate", expression=f"showonceDecide({json.dumps(admitted)})")
        elif not self._admit:
            await socket.pass_on(report["sent"], None)

    async def _send(self, method: str, **params: object) -> None:
        message = json.dumps({"id": next(self._ids), "method": method, "params": params})
        with suppress(PlaywrightError):
            await self._browser.send(
                "Target.sendMessageToTarget", {"sessionId": self._session_id, "message": message}
            )
