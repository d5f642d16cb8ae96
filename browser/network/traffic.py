"""Following the requests and WebSocket messages of a browser context, and holding those that must wait."""

import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, CDPSession, Page, Response, WebSocket, WebSocketRoute
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Request as BrowserRequest

from ...recipes.errors import ShowonceError
from .bodies import as_text, read_request
from .challenges import Challenges
from .holding import PDF, Event, Holding, Screen, read_answer
from .interceptor import Interceptor
from .request import SAFE_METHODS, Request
from .sockets import Conversation
from .workers import Worker

_FOLLOWED = ("document", "xhr", "fetch", "ping", "script", "other")
MAX_DATA = 500_000  # bytes of a GET's answer that are read for the ids in it


async def admit_all(_: Request) -> bool:
    return True


class Traffic:
    """Playwright tells of reads. All that may write comes from `Holding`, which sees every sender."""

    def __init__(self, context: BrowserContext, *, guarded: bool) -> None:
        self.requests: list[Request] = []
        self.on_update: Callable[[Request], None] = lambda _: None
        self.screen: Screen = admit_all
        self.is_guarded = guarded
        self.frames: set[str] = set()
        self.challenges = Challenges()
        self._context, self._context_id, self._page = context, "", None
        self._holding = Holding(self._admit, lambda request: self.on_update(request))
        self._open: dict[BrowserRequest, Request] = {}
        self._responses: dict[BrowserRequest, Response] = {}  # to those; asking again costs a round trip
        self._interceptor: Interceptor
        self._worker_scripts: set[str] = set()  # the end of a shared worker's is never reported
        self._handlers = {
            "request": self._started,
            "response": self._answered,
            "requestfinished": self._finished,
            "requestfailed": self._failed,
        }
        for event, handler in self._handlers.items():
            context.on(event, handler)  # pyright: ignore
        self._foreign, self._foreign_targets = set(context.pages), set[str]()
        self._leave: Callable[[], None] = lambda: None

    async def intercept(self, session: CDPSession) -> None:
        """`session` is that of the first page."""
        assert self._context.browser
        target = (await session.send("Target.getTargetInfo"))["targetInfo"]
        self._context_id = target["browserContextId"]
        if self._foreign:
            listed = (await session.send("Target.getTargets"))["targetInfos"]
            pages = {one["targetId"] for one in listed if one["type"] == "page"}
            self._foreign_targets = pages - {target["targetId"]}
        self._interceptor = await Interceptor.of(self._context.browser)
        self._leave = self._interceptor.add(self)
        self._context.on("close", lambda _: self._leave())
        await self._interceptor.enable(challenges=self.is_guarded)

    async def answer_challenges_of(self, origin: str) -> None:
        """If a password is stored for it."""
        with suppress(ShowonceError):
            await self._interceptor.enable(challenges=bool(self.challenges.credentials(origin)))

    async def route_sockets(self) -> None:
        """Before any page of the context has loaded."""
        await self._context.route_web_socket("**/*", self._guard_socket)

    def owns(self, target: Event) -> bool:
        return (
            target.get("browserContextId") == self._context_id
            and target["targetId"] not in self._foreign_targets
        )

    async def paused(self, session: CDPSession, event: Event) -> None:
        await self._holding.paused(session, event)

    def challenged(self, event: Event) -> Event:
        return self.challenges.answer(event, unattended=self.is_guarded)

    def worker_for(self, session: CDPSession, target: Event) -> Worker | None:
        """Playwright tells of a page's own workers, which is enough where nothing is held."""
        self._worker_scripts.add(target["url"])
        if self.is_guarded:
            return Worker(session, self._conversation, lambda message: self.screen(message))
        return None if target["type"] == "worker" else Worker(session, self._conversation, None)

    async def await_workers(self) -> None:
        await self._interceptor.await_workers()

    def follow(self, page: Page) -> None:
        self._foreign.discard(page)
        self._page = self._page or page
        page.on("websocket", self._watch_socket)
        page.on("close", self._abandon)

    def start_over(self, requests: list[Request], screen: Screen) -> None:
        """From now on requests pass `screen` and are noted in `requests`. Those still open are forgotten."""
        self.requests, self.screen = requests, screen
        self._open.clear()
        self._responses.clear()
        self._holding.open.clear()

    def expect_file(self, expected: bool) -> None:
        self._holding.wants_file = expected

    async def stop(self) -> None:
        self._leave()
        for event, handler in self._handlers.items():
            self._context.remove_listener(event, handler)
        if self._context.browser:
            await self._interceptor.end_if_idle(self._context.browser)

    @property
    def pending(self) -> list[Request]:
        # Playwright knows best when the page that a form's answer brings has arrived.
        seen = [one for one in self._open.values() if one.method in SAFE_METHODS or one.kind == "document"]
        seen = [one for one in seen if one.url not in self._worker_scripts]
        return [one for one in (*seen, *self._holding.open.values()) if one.finished is None]

    async def _admit(self, request: Request) -> bool:
        request.page_host = urlsplit(self._page.url).hostname or "" if self._page else ""
        if (admitted := await self.screen(request)) and request.method not in SAFE_METHODS:
            self._add(request)
        return admitted

    def _add(self, request: Request) -> None:
        self.requests.append(request)
        self.on_update(request)

    def _update(self, request: Request) -> None:
        if request.method in SAFE_METHODS:
            self.on_update(request)

    def _started(self, source: BrowserRequest) -> None:
        page = _page_of(source)
        if (
            source.resource_type not in _FOLLOWED
            or not source.url.startswith("http")
            or page in self._foreign
        ):
            return
        if source.redirected_from and (request := self._open.pop(source.redirected_from, None)):
            request.redirects.append(source.url)
            request.finished = None
        else:
            fields, operation = read_request(source.url, "", b"")
            request = Request(source.method, source.url, source.resource_type, time.time(), fields, operation)
            request.page_host = urlsplit(page.url).hostname or "" if page else ""
            self.requests += [request] * (request.method in SAFE_METHODS)
        self._open[source] = request
        self._update(request)

    def _answered(self, response: Response) -> None:
        source = response.request
        if not (request := self._open.get(source)):
            return
        self._responses[source] = response
        request.final_status = response.status
        request.brought_pdf = PDF in response.headers.get("content-type", "")
        if not request.redirects:
            request.status = response.status
            request.started = min(request.started, source.timing["startTime"] / 1000 or request.started)
        elif response.status in (307, 308) or request.status in (307, 308):  # the same request, sent on
            request.status, request.redirects = response.status, []
        if request.kind == "document" and not 300 <= response.status < 400:
            self._abandon_frame(source)
        if "event-stream" in response.headers.get("content-type", ""):
            self._end(source)

    async def _finished(self, source: BrowserRequest) -> None:
        request, response = self._open.get(source), self._responses.pop(source, None)
        if request and response and 300 <= response.status < 400 and "location" in response.headers:
            return  # the request that it leads to takes over
        if request and response and request.method in SAFE_METHODS and request.kind in ("xhr", "fetch"):
            length = response.headers.get("content-length", "")
            request.brought_html = "html" in response.headers.get("content-type", "")
            if not request.brought_html and not (length.isdecimal() and int(length) > MAX_DATA):
                with suppress(PlaywrightError):  # gone if the page moved on
                    read_answer(request, as_text(await response.body()))
        self._end(source)

    def _failed(self, source: BrowserRequest) -> None:
        if (request := self._open.get(source)) and request.status is None:
            request.failure = source.failure or "no answer"
            self._holding.lose(
                lambda one: (
                    (one.method, one.url) == (request.method, request.url)
                    and one.started >= request.started - 1
                ),
                request.failure,
            )
        self._end(source)

    def _end(self, source: BrowserRequest) -> None:
        self._responses.pop(source, None)
        if request := self._open.pop(source, None):
            request.finished = time.time()
            self._update(request)

    def _abandon(self, page: Page) -> None:
        for source in [source for source in self._open if _page_of(source) is page]:
            self._failed(source)

    def _abandon_frame(self, navigation: BrowserRequest) -> None:
        """The browser never reports the end of some requests of a document that was left."""
        begun = self._open[navigation].started
        for source, request in list(self._open.items()):
            with suppress(PlaywrightError):
                if request.started < begun and not request.may_write and source.frame is navigation.frame:
                    self._failed(source)

    def _conversation(self, url: str) -> Conversation:
        return Conversation(url, self._add, lambda request: self.on_update(request))

    def _guard_socket(self, route: WebSocketRoute) -> None:
        self._conversation(route.url).guard(route, lambda message: self.screen(message))

    def _watch_socket(self, socket: WebSocket) -> None:
        if not self.is_guarded:
            self._conversation(socket.url).watch(socket)


def _page_of(source: BrowserRequest) -> Page | None:
    try:
        return source.frame.page
    except PlaywrightError:  # a service worker's, or a popup's first
        return None
