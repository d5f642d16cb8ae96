"""Pausing requests at the browser itself, beneath every page, frame and worker.

A context's own routes miss the requests of shared workers, and do not see where a redirect leads.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol
from weakref import WeakKeyDictionary

from playwright.async_api import Browser, CDPSession
from playwright.async_api import Error as PlaywrightError

from .holding import Event
from .request import SAFE_METHODS
from .route import ROUTES, Route
from .workers import WORKERS, Worker

_PAUSED = ("Document", "XHR", "Fetch", "Ping", "Other")
FRAME_NEWS = 1.0  # seconds for a tab to tell of a new frame that has already sent something
MAX_SENDERS = 5000  # remembered


class Owner(Protocol):
    """Whoever decides on the requests of one browser context."""

    frames: set[str]
    is_guarded: bool

    def owns(self, target: Event) -> bool: ...

    async def paused(self, session: CDPSession, event: Event) -> None: ...

    def challenged(self, event: Event) -> Event: ...

    def worker_for(self, session: CDPSession, target: Event) -> Worker | None: ...


class Interceptor:
    def __init__(self, session: CDPSession, route: Route | None) -> None:
        self._session, self._route = session, route
        self._hears_challenges: bool | None = None
        self._owners: list[Owner] = []
        self._senders: dict[str, Owner | None] = {}
        self._workers: dict[str, Worker] = {}  # by the id of its session
        self._arming: set[asyncio.Task[None]] = set()

    @staticmethod
    async def of(browser: Browser) -> "Interceptor":
        """Add an owner before awaiting anything else, or it may have ended."""
        while True:
            if browser not in _STARTED:
                _STARTED[browser] = asyncio.ensure_future(Interceptor._start(browser))
            started = _STARTED[browser]
            interceptor = await asyncio.shield(started)
            if _STARTED.get(browser) is started or not browser.is_connected():
                return interceptor

    async def end_if_idle(self, browser: Browser) -> None:
        """So that a window which stays open does not wait for this process."""
        if not self._owners and _STARTED.pop(browser, None):
            with suppress(PlaywrightError):
                await self._session.detach()

    @staticmethod
    async def _start(browser: Browser) -> "Interceptor":
        session = await browser.new_browser_cdp_session()
        interceptor = Interceptor(session, ROUTES.get(browser))
        session.on("Fetch.requestPaused", interceptor._paused)
        browser.on("disconnected", _forget)
        session.on("Fetch.authRequired", interceptor._challenged)
        await interceptor.enable(challenges=browser in ROUTES)
        session.on("Target.targetCreated", interceptor._created)
        session.on("Target.receivedMessageFromTarget", interceptor._heard)
        session.on("Target.detachedFromTarget", interceptor._detached)
        await session.send(
            "Target.setDiscoverTargets", {"discover": True, "filter": [{"type": one} for one in WORKERS]}
        )
        return interceptor

    async def enable(self, *, challenges: bool) -> None:
        """In the user's own browser they are left alone unless needed: no other tool would hear of them."""
        if self._hears_challenges not in (True, challenges):
            self._hears_challenges, patterns = challenges, [{"resourceType": kind} for kind in _PAUSED]
            await self._session.send("Fetch.enable", {"patterns": patterns, "handleAuthRequests": challenges})

    async def await_workers(self) -> None:
        """Until the sockets of all that have started are watched."""
        if self._arming:
            await asyncio.wait(self._arming)

    def _created(self, event: Event) -> None:
        target = event["targetInfo"]
        owner = next((one for one in self._owners if one.owns(target)), None)
        if owner and (worker := owner.worker_for(self._session, target)):
            self._arming.add(task := asyncio.create_task(self._arm(worker, target["targetId"])))
            task.add_done_callback(self._arming.discard)

    async def _arm(self, worker: Worker, target_id: str) -> None:
        if session_id := await worker.attach(target_id):
            self._workers[session_id] = worker
            await worker.arm()

    async def _heard(self, event: Event) -> None:
        if worker := self._workers.get(event["sessionId"]):
            await worker.hear(json.loads(event["message"]))

    def _detached(self, event: Event) -> None:
        self._workers.pop(event["sessionId"], None)

    def add(self, owner: Owner) -> Callable[[], None]:
        """Returns what ends it."""

        def remove() -> None:
            with suppress(ValueError):
                self._owners.remove(owner)
                self._senders = {id: one for id, one in self._senders.items() if one is not owner}

        self._owners.append(owner)
        return remove

    async def _paused(self, event: Event) -> None:
        which = {"requestId": event["requestId"]}
        with suppress(PlaywrightError):  # its page may have closed
            may_write = event["request"]["method"] not in SAFE_METHODS
            try:
                owner = await self._owner_of(event.get("frameId", ""), patient=may_write)
            except LookupError:
                if may_write and any(one.is_guarded for one in self._owners):  # it may be a run's
                    await self._session.send("Fetch.failRequest", which | {"errorReason": "Aborted"})
                    return
                owner = None
            await (
                owner.paused(self._session, event)
                if owner
                else self._session.send("Fetch.continueRequest", which)
            )

    async def _challenged(self, event: Event) -> None:
        with suppress(PlaywrightError):
            answer = {"response": "Default"}
            if event["authChallenge"].get("source") == "Proxy":
                answer = self._route.answer(event) if self._route else answer
            else:
                with suppress(LookupError):
                    owner = await self._owner_of(event.get("frameId", ""), patient=True)
                    answer = owner.challenged(event) if owner else answer
            await self._session.send(
                "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": answer}
            )

    async def _owner_of(self, sender: str, *, patient: bool) -> Owner | None:
        """None for somebody else's page. Raises LookupError if the browser does not say whose it is."""
        if owner := self._framing(sender):
            return owner
        if sender not in self._senders:
            with suppress(PlaywrightError):  # a frame in its parent's process is no target
                target = (await self._session.send("Target.getTargetInfo", {"targetId": sender}))[
                    "targetInfo"
                ]
                if len(self._senders) > MAX_SENDERS:
                    self._senders.clear()
                self._senders[sender] = next((one for one in self._owners if one.owns(target)), None)
        if sender in self._senders:
            return self._senders[sender]
        for _ in range(round(FRAME_NEWS / 0.01) if patient else 1):
            if owner := self._framing(sender):
                return owner
            await asyncio.sleep(0.01 if patient else 0)
        raise LookupError(sender)

    def _framing(self, frame: str) -> Owner | None:
        return next((one for one in self._owners if frame in one.frames), None)


def _forget(browser: Browser) -> None:
    _STARTED.pop(browser, None)


_STARTED: WeakKeyDictionary[Browser, asyncio.Future[Interceptor]] = WeakKeyDictionary()
