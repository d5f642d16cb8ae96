"""WebSockets: each message that is sent counts as a request, and those that follow as its replies."""

import asyncio
import time
from collections.abc import Callable

from playwright.async_api import WebSocket, WebSocketRoute

from .bodies import as_text, is_opaque, json_parts, read_message
from .errors import error_in
from .holding import SHORT_ANSWER, Screen
from .request import Reply, Request

ANSWER_WINDOW = 60  # seconds in which a message may be the answer to one sent
MAX_REPLIES = 200
MAX_AWAITING = 8


class Conversation:
    """What is said on one socket."""

    def __init__(self, url: str, add: Callable[[Request], None], changed: Callable[[Request], None]) -> None:
        self._url, self._add, self._changed = url, add, changed
        # What the server sends unasked is data that the page was given, as a GET's answer is.
        self._opening = Request("GET", url, "websocket", time.time(), finished=time.time())
        self._recent: list[Request] = []
        add(self._opening)

    def watch(self, socket: WebSocket) -> None:
        socket.on("framesent", lambda payload: self._sent(self._message(payload)))
        socket.on("framereceived", self.note_received)
        socket.on("close", lambda _: self.note_closed())

    def guard(self, route: WebSocketRoute, admit: Screen) -> None:
        server, in_order = route.connect_to_server(), asyncio.Lock()
        waiting: set[asyncio.Task[None]] = set()

        async def in_turn(payload: str | bytes) -> None:
            async with in_order:
                if await self.pass_on(payload, admit):
                    server.send(payload)

        def from_page(payload: str | bytes) -> None:
            waiting.add(task := asyncio.create_task(in_turn(payload)))
            task.add_done_callback(waiting.discard)

        def from_server(payload: str | bytes) -> None:
            self.note_received(payload)
            route.send(payload)

        route.on_message(from_page)
        server.on_message(from_server)

    async def pass_on(self, payload: str | bytes, admit: Screen | None) -> bool:
        """Whether the message may be sent, as which it is then noted."""
        message = self._message(payload)
        if admitted := admit is None or await admit(message):
            self._sent(message)
        return admitted

    def _message(self, payload: str | bytes) -> Request:
        (fields, operation), now = read_message(payload), time.time()
        return Request("WS", self._url, "websocket", now, fields, operation, is_opaque(fields), finished=now)

    def _sent(self, message: Request) -> None:
        self._recent = [*self._recent[1 - MAX_AWAITING :], message]
        self._add(message)

    def note_received(self, payload: str | bytes) -> None:
        parts, now = json_parts(payload), time.time()
        reply = Reply(now, parts[0] if len(parts) == 1 else parts or as_text(payload)[:SHORT_ANSWER])
        self._opening.replies[:] = [*self._opening.replies[1 - MAX_REPLIES :], reply]
        for message in self._recent:
            if now - message.started < ANSWER_WINDOW and len(message.replies) < MAX_REPLIES:
                message.replies.append(reply)
        if self._recent and len(self._recent[-1].replies) == 1:
            self._recent[-1].error = error_in(reply.data, refused=False)
            self._changed(self._recent[-1])

    def note_closed(self) -> None:
        for message in self._recent:
            message.failure = "" if message.replies else "the socket closed"
