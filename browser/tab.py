"""One tab: a world in each of its frames, kept up to date as they come and go."""

import asyncio
import base64
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Frame, Page
from playwright.async_api import Error as PlaywrightError

from .world import Gone, World, script

Listener = Callable[["Tab", World, dict[str, Any]], None]
PICTURE_TIMEOUT = 3


class Tab:
    def __init__(self, page: Page, world_name: str, listener: Listener | None, frames: set[str]) -> None:
        """With a listener, the in-page code records and sends it every event. `frames` gets their ids."""
        self._frames = frames
        self.page = page
        self.session: CDPSession
        self.main_frame_id = ""
        self._world_name = world_name
        self._listener = listener
        self._worlds: dict[str, World] = {}
        self._frame_sessions: dict[Frame, CDPSession] = {}
        self._owners: dict[str, tuple[CDPSession, int, str]] = {}

    async def attach(self, on_session: Callable[["Tab"], None]) -> None:
        self.session = await self.page.context.new_cdp_session(self.page)
        on_session(self)
        tree, _ = await asyncio.gather(self.session.send("Page.getFrameTree"), self._arm(self.session))
        self.main_frame_id = tree["frameTree"]["frame"]["id"]
        self.page.on("framenavigated", self._attach_frame)
        await asyncio.gather(*map(self._attach_frame, self.page.frames))

    async def detach(self) -> None:
        self.page.remove_listener("framenavigated", self._attach_frame)
        for session in (self.session, *self._frame_sessions.values()):
            with suppress(PlaywrightError):
                await session.detach()

    @property
    def main(self) -> World:
        if world := self._worlds.get(self.main_frame_id):
            return world
        raise Gone("the page is between two documents")

    @property
    def worlds(self) -> list[World]:
        """The main frame's first."""
        return sorted(self._worlds.values(), key=lambda world: world.frame_id != self.main_frame_id)

    def is_main(self, world: World) -> bool:
        return world.frame_id == self.main_frame_id

    async def call_everywhere(self, function: str, *args: object) -> list[tuple[World, Any]]:
        answers = []
        for world in self.worlds:
            with suppress(Gone):
                answers.append((world, await world.call(function, *args)))
        return answers

    async def asks_for_login(self) -> bool:
        return any(asks for _, asks in await self.call_everywhere("asksForLogin"))

    async def offset(self, world: World) -> tuple[float, float]:
        """Where the frame's viewport begins in the tab's."""
        x = y = 0.0
        frame_id = world.frame_id
        try:
            while frame_id != self.main_frame_id:
                # A box is given relative to the topmost frame of its own process.
                session, node, frame_id = await self._owner(frame_id)
                content = (await session.send("DOM.getBoxModel", {"backendNodeId": node}))["model"]["content"]
                x, y = x + content[0], y + content[1]
        except PlaywrightError as error:
            raise Gone(error.message) from None
        return x, y

    async def frame_names(self, world: World) -> list[str]:
        """What a frame can be known by, best first: its title, name, id and path."""
        session, node, _ = await self._owner(world.frame_id)
        try:
            listed = (await session.send("DOM.describeNode", {"backendNodeId": node}))["node"]["attributes"]
        except PlaywrightError as error:
            raise Gone(error.message) from None
        attributes = dict(zip(listed[::2], listed[1::2], strict=True))
        labels = [attributes.get(key, "") for key in ("title", "aria-label", "name", "id")]
        stable = [label for label in labels if label and not any(map(str.isdigit, label))]
        return [*stable, urlsplit(attributes.get("src", "")).path or "inline"]

    async def screenshot(self) -> bytes | None:
        """Unmasked: see `pictures.py`."""
        with suppress(PlaywrightError, TimeoutError):
            async with asyncio.timeout(PICTURE_TIMEOUT):
                options = {"format": "jpeg", "quality": 60, "optimizeForSpeed": True}
                return base64.b64decode((await self.session.send("Page.captureScreenshot", options))["data"])
        return None

    async def _owner(self, frame_id: str) -> tuple[CDPSession, int, str]:
        """The session that holds the frame's <iframe>, that node, and the session's own top frame."""
        for session in () if frame_id in self._owners else (self.session, *self._frame_sessions.values()):
            with suppress(PlaywrightError):
                node = (await session.send("DOM.getFrameOwner", {"frameId": frame_id}))["backendNodeId"]
                top = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
                if top != frame_id:
                    self._owners[frame_id] = (session, node, top)
                    break
        if frame_id not in self._owners:
            raise Gone("the frame went away")
        return self._owners[frame_id]

    async def _attach_frame(self, frame: Frame) -> None:
        if frame.parent_frame is None:
            return
        # Only a frame in another process has a session of its own; for the rest this raises.
        with suppress(PlaywrightError):
            if earlier := self._frame_sessions.get(frame):
                with suppress(PlaywrightError):
                    await earlier.send("Page.getFrameTree")
                    return
            session = self._frame_sessions[frame] = await self.page.context.new_cdp_session(frame)
            await self._arm(session)

    async def _arm(self, session: CDPSession) -> None:
        by_page = False

        def created(message: dict[str, Any]) -> None:
            context = message["context"]
            if context["name"] == self._world_name:
                frame_id = context["auxData"]["frameId"]
                self._frames.add(frame_id)
                self._worlds[frame_id] = World(session, context["id"], frame_id)

        def destroyed(message: dict[str, Any] | None) -> None:
            only = (message or {}).get("executionContextId")
            for frame_id, world in list(self._worlds.items()):
                if world.session is session and only in (None, world.context_id):
                    del self._worlds[frame_id]

        def probed(logged: dict[str, Any]) -> None:
            """See `onSyntheticEvent` in js/record/capture.js."""
            nonlocal by_page
            if any(world.context_id == logged["executionContextId"] for world in self._worlds.values()):
                callers = logged.get("stackTrace", {}).get("callFrames", [])
                by_page = any(caller["url"].startswith(("http", "blob:", "webpack")) for caller in callers)

        def tell(event: dict[str, Any], matches: Callable[[World], bool]) -> None:
            if event.pop("synthetic", False) and by_page:
                return
            for world in list(self._worlds.values()):
                if self._listener and world.session is session and matches(world):
                    self._listener(self, world, event)

        session.on("Page.frameAttached", lambda attached: self._frames.add(attached["frameId"]))
        session.on("Runtime.consoleAPICalled", probed)
        session.on("Runtime.executionContextCreated", created)
        session.on("Runtime.executionContextDestroyed", destroyed)
        session.on("Runtime.executionContextsCleared", destroyed)
        session.on(
            "Runtime.bindingCalled",
            lambda call: tell(
                json.loads(call["payload"]), lambda w: w.context_id == call["executionContextId"]
            ),
        )
        session.on(
            "Page.fileChooserOpened",
            lambda opened: tell({"kind": "chooser", **opened}, lambda w: w.frame_id == opened["frameId"]),
        )
        recording = self._listener is not None
        source = {
            "source": script(recording=recording),
            "worldName": self._world_name,
            "runImmediately": True,
        }
        await asyncio.gather(
            session.send("Runtime.enable"),
            session.send("Page.enable", {"enableFileChooserOpenedEvent": recording}),
            session.send(
                "Runtime.addBinding", {"name": "showonceEmit", "executionContextName": self._world_name}
            ),
            session.send("Page.addScriptToEvaluateOnNewDocument", source),
        )
