"""Following the requests and WebSocket messages of a browser context."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Page, Request, Response, WebSocket
from playwright.async_api import Error as PlaywrightError

from .calls import Call, answer_shape, complaint_in, fields_of, operation_of, parse_json

_FOLLOWED = ("document", "xhr", "fetch", "ping", "script", "other")
MAX_BODY = 2_000_000
ANSWER_WINDOW = 10  # seconds in which a WebSocket message may be the answer to one sent


def call_from(request: Request) -> Call:
    body = (request.post_data_buffer or b"")[:MAX_BODY]
    fields = fields_of(request.url, request.headers.get("content-type", ""), body)
    call = Call(request.method, request.url, request.resource_type, time.time(), fields, operation_of(fields))
    if page := _page_of(request):
        call.page_host = urlsplit(page.url).hostname or ""
    return call


def call_from_message(url: str, payload: str | bytes) -> Call:
    fields = fields_of("", "", json.dumps(_json_parts(payload)).encode()) or {"(body)": _as_text(payload)}
    now = time.time()
    return Call("WS", url, "websocket", now, fields, operation_of(fields), finished=now)


def _as_text(payload: str | bytes) -> str:
    return (payload if isinstance(payload, str) else payload.decode(errors="replace"))[:MAX_BODY]


def _json_parts(payload: str | bytes) -> list[object]:
    """Protocols wrap their JSON in prefixes and binary frames."""
    text, parts, position = _as_text(payload), [], 0
    for _ in range(20):
        if not (start := re.compile(r'\{"|\["').search(text, position)):
            break
        try:
            part, position = json.JSONDecoder().raw_decode(text, start.start())
            parts.append(part)
        except (ValueError, RecursionError):
            position = start.end()
    return parts


class Traffic:
    def __init__(self, context: BrowserContext) -> None:
        self.calls: list[Call] = []
        self.on_update: Callable[[Call], None] = lambda _: None
        self._context = context
        self._open: dict[Request, Call] = {}
        self._handlers = {
            "request": self._started,
            "response": self._answered,
            "requestfinished": self._finished,
            "requestfailed": self._failed,
        }
        for event, handler in self._handlers.items():
            context.on(event, handler)  # pyright: ignore
        self._foreign = set(context.pages)

    def follow(self, page: Page) -> None:
        self._foreign.discard(page)
        page.on("websocket", self._follow_socket)
        page.on("close", self._abandon)

    def start_over(self, calls: list[Call]) -> None:
        """Note requests in `calls` from now on, and forget those still open."""
        self.calls = calls
        self._open.clear()

    def stop(self) -> None:
        for event, handler in self._handlers.items():
            self._context.remove_listener(event, handler)

    @property
    def pending(self) -> list[Call]:
        return [call for call in self._open.values() if call.finished is None]

    def _started(self, request: Request) -> None:
        if request.resource_type not in _FOLLOWED or not request.url.startswith("http"):
            return
        if _page_of(request) in self._foreign:
            return
        if request.redirected_from and (call := self._open.pop(request.redirected_from, None)):
            call.redirects.append(request.url)
            call.finished = None
        else:
            call = call_from(request)
            self.calls.append(call)
        self._open[request] = call
        self.on_update(call)

    def _answered(self, response: Response) -> None:
        request = response.request
        if not (call := self._open.get(request)):
            return
        call.final_status = response.status
        if not call.redirects:
            call.status = response.status
            call.started = min(call.started, request.timing["startTime"] / 1000 or call.started)
        elif response.status in (307, 308) or call.status in (307, 308):  # the same request, sent on
            call.status, call.redirects = response.status, []
        if call.kind == "document" and not 300 <= response.status < 400:
            self._abandon_frame(request)
        if "event-stream" in response.headers.get("content-type", ""):
            self._end(request)

    async def _finished(self, request: Request) -> None:
        call = self._open.get(request)
        response = await _response_of(request) if call else None
        if call and response and 300 <= response.status < 400 and "location" in response.headers:
            return  # the request that it leads to takes over
        if (
            call
            and response
            and (
                call.may_write
                or (call.kind != "script" and response.status >= 400)
                or call.kind in ("xhr", "fetch")
            )
        ):
            await self._read_answer(call, response)
        self._end(request)

    async def _read_answer(self, call: Call, response: Response) -> None:
        content_type = response.headers.get("content-type", "")
        length = response.headers.get("content-length", "")
        if "html" in content_type or not (call.may_write or (length.isdecimal() and int(length) <= 2000)):
            return
        with suppress(PlaywrightError):  # gone if the page moved on
            text = _as_text(await response.body())
            if (data := parse_json(text)) is not None:
                call.answer = answer_shape(data)
                call.complaint = complaint_in(data, refused=response.status >= 400)
            elif response.status >= 400:
                call.complaint = text[:300]

    def _failed(self, request: Request) -> None:
        if (call := self._open.get(request)) and call.status is None:
            call.failure = request.failure or "no answer"
        self._end(request)

    def _end(self, request: Request) -> None:
        if call := self._open.pop(request, None):
            call.finished = time.time()
            self.on_update(call)

    def _abandon(self, page: Page) -> None:
        for request in [request for request in self._open if _page_of(request) is page]:
            self._failed(request)

    def _abandon_frame(self, navigation: Request) -> None:
        """The browser never reports the end of some requests of a document that was left."""
        begun = self._open[navigation].started
        for request, call in list(self._open.items()):
            with suppress(PlaywrightError):
                if call.started < begun and not call.may_write and request.frame is navigation.frame:
                    self._failed(request)

    def _follow_socket(self, socket: WebSocket) -> None:
        recent: list[Call] = []

        def sent(payload: str | bytes) -> None:
            call = call_from_message(socket.url, payload)
            recent[:] = [*recent[-4:], call]
            self.calls.append(call)
            self.on_update(call)

        def received(payload: str | bytes) -> None:
            parts = _json_parts(payload)
            for call in recent:
                if time.time() - call.started < ANSWER_WINDOW:
                    for part in parts:
                        call.answer |= {
                            f"{key}={word}": word for key, word in answer_shape(part).items() if word != "yes"
                        }
                        call.complaint = call.complaint or complaint_in(part, refused=False)
                    self.on_update(call)

        socket.on("framesent", sent)
        socket.on("framereceived", received)


def _page_of(request: Request) -> Page | None:
    try:
        return request.frame.page
    except PlaywrightError:  # a service worker's, or a popup's first
        return None


async def _response_of(request: Request) -> Response | None:
    try:
        return await request.response()
    except PlaywrightError:
        return None
