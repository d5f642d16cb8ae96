"""Writing a demonstration into its log as it happens, with secrets, cookies and tokens taken out first."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from playwright.async_api import BrowserContext, Download, Page

from ...browser.network.request import CREDENTIAL, Request
from ...browser.pictures import take_picture
from ...browser.redaction import MASK, without_tokens
from ...browser.tab import Tab
from ...browser.window import Window
from ...browser.world import Gone, World
from ...recipes.recipe import origin_of
from .browser_ui import certificate_of, follow_dialogs, follow_navigation
from .events import Event
from .log import Log
from .secrets import TypedSecrets

MAX_FIELD_LENGTH = 20_000
PICTURE_DELAY = 0.12  # a page is pictured when it has been still this long


class Capture:
    def __init__(
        self,
        context: BrowserContext,
        log: Log,
        on_event: Callable[[Event], None],
        within: Window | None = None,
    ) -> None:
        self.window = Window(context, self._follow, self._hear, within=within)
        self.window.traffic.on_update = self._note_request
        self.secrets = TypedSecrets(log)
        self.redact = self.secrets.redact
        self.paused = False
        self.last_activity = time.time()
        self._log, self._on_event = log, on_event
        self._tasks: set[asyncio.Task[None]] = set()
        self._frames: dict[str, str] = {}
        self._pictures: dict[Tab, tuple[list[World], str]] = {}  # the latest, and the document it shows
        self._picturing: set[Tab] = set()
        self._ignored_requests: set[Request] = set()
        self.certificates: dict[str, str] = {}  # by origin, of the secure pages that were shown

    def note(self, tab: Tab | None, kind: str, **details: Any) -> None:
        tabs = self.window.tabs
        where = (
            {"tab": tabs.index(tab) + 1 if tab in tabs else len(tabs) + 1, "page": tab.page.url}
            if tab
            else {}
        )
        data = {"kind": kind, "at": time.time(), **where, **details}
        if kind in ("input", "key") or "element" in details:
            data["picture"] = self._picture_of(tab) if tab else None
        for address in {"url", "page"} & data.keys():
            data[address] = self.secrets.without_credentials(data[address])
            if kind != "open":
                self.secrets.follow_address(data[address])
                data[address] = without_tokens(data[address])
        for message in data.get("messages", ()):
            message["text"] = self.redact.said(message["text"]) if message.get("notice") else message["text"]
        event = Event.model_validate(self.redact(data))
        if not self.paused and kind != "bar":
            self._log.append(event)
        self._on_event(event)

    async def finish(self) -> None:
        await asyncio.gather(*self._tasks)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _follow(self, tab: Tab) -> None:
        def downloaded(download: Download) -> None:
            self.note(tab, "download", value=download.suggested_filename)

        def closed(_: Page) -> None:
            self._on_event(Event(kind="closed", at=time.time()))

        tab.page.on("download", downloaded)
        tab.page.on("close", closed)
        follow_navigation(tab, self.note)
        follow_dialogs(tab, self.note)

    def _hear(self, tab: Tab, world: World, message: dict[str, Any]) -> None:
        self.last_activity = time.time()
        if (address := message.get("url", "")).startswith("chrome"):  # a warning, or the PDF viewer
            return None
        if message["kind"] == "loaded" and address.startswith("https:") and tab.is_main(world):
            self._spawn(self._note_certificate(tab, origin_of(address)))
        if message["kind"] == "chooser":
            self._spawn(self._watch_chooser(world, message["backendNodeId"]))
            return self.note(tab, "chooser")
        if message["kind"] == "input" and self.secrets.hear(message["element"], message["value"]):
            message |= {"value": MASK, "before": "", "had": ""}
        if (host := message.pop("host", None)) is not None:
            self._spawn(self._check_for_closed_root(tab, world, host))
        if message["kind"] in ("loaded", "change", "input"):
            self._spawn(self._picture(tab))
        if tab.is_main(world):
            return self.note(tab, **message, page=message["url"])
        if world.frame_id in self._frames:
            return self.note(tab, **message, frame=self._frames[world.frame_id])
        return self._spawn(self._note_from_new_frame(tab, world, message))

    async def _note_from_new_frame(self, tab: Tab, world: World, message: dict[str, Any]) -> None:
        with suppress(Gone):
            self._frames[world.frame_id] = (await tab.frame_names(world))[0]
        self.note(tab, **message, frame=self._frames.get(world.frame_id, "inline"))

    async def _note_certificate(self, tab: Tab, origin: str) -> None:
        if origin not in self.certificates and (certificate := await certificate_of(tab, origin)):
            self.certificates[origin] = certificate

    async def _watch_chooser(self, world: World, node: int) -> None:
        with suppress(Gone):
            await world.call_on_node("watchChooser", node)

    async def _check_for_closed_root(self, tab: Tab, world: World, number: int) -> None:
        with suppress(Gone):
            node = (await world.send("DOM.describeNode", objectId=await world.handle(number), pierce=True))[
                "node"
            ]
            if any(root.get("shadowRootType") == "closed" for root in node.get("shadowRoots", [])):
                self.note(tab, "unreachable", value=node["localName"])

    def _picture_of(self, tab: Tab) -> str | None:
        """None rather than one of the page before, if the teacher was quicker than the camera."""
        document, name = self._pictures.get(tab, ([], None))
        return name if document == tab.worlds[:1] else None

    async def _picture(self, tab: Tab) -> None:
        if tab in self._picturing:
            return
        self._picturing.add(tab)
        deadline = time.time() + 1
        while (wait := min(self.last_activity + PICTURE_DELAY, deadline) - time.time()) > 0:
            await asyncio.sleep(wait)
        document = tab.worlds[:1]
        picture = None if self.paused else await take_picture(tab, self.redact.secrets)
        self._picturing.discard(tab)
        if picture and self._log.folder.exists():
            name = f"{time.time_ns()}-{round(picture.page_width)}.jpg"
            self._pictures[tab] = document, name
            (self._log.folder / name).write_bytes(picture.finished())

    def _note_request(self, request: Request) -> None:
        if self.paused and request.finished is None:
            self._ignored_requests.add(request)
        if (
            request in self._ignored_requests
            or request.kind == "script"
            or (request.kind == "other" and not request.may_write)
        ):
            return
        self.last_activity = time.time()
        self.secrets.follow_request(request)
        addresses = [self.secrets.without_credentials(url) for url in (request.url, *request.redirects)]
        fields = {
            name: value[:MAX_FIELD_LENGTH]
            for name, value in self.secrets.fields(request.fields).items()
            if not CREDENTIAL.search(name)
        }
        logged = replace(
            request,
            fields=fields,
            url=addresses[0].partition("?")[0],
            redirects=[url.partition("?")[0] for url in addresses[1:]],
            error=self.redact.said(request.error),
            replies=[],
        )
        details = {"request_id": id(request), "request": asdict(logged), "whole_request": request}
        self.note(None, "request", at=request.started, **details)
