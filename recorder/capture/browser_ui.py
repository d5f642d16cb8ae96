"""What a person does outside the page: the address bar, Back, and the browser's own dialogs."""

import base64
import ssl
import time
from contextlib import suppress
from typing import Any, Protocol

from playwright.async_api import Error as PlaywrightError

from ...browser.tab import Tab


class Note(Protocol):
    def __call__(self, tab: Tab | None, kind: str, **details: Any) -> None: ...


def follow_navigation(tab: Tab, note: Note) -> None:
    """Notes each new address, and each navigation that the page did not ask for."""
    requested, refused = 0.0, ""
    visited = [tab.page.url]

    def asked_by_page(message: dict[str, Any]) -> None:
        nonlocal requested
        if message["frameId"] == tab.main_frame_id and message["disposition"] == "currentTab":
            requested = time.time()

    def started(message: dict[str, Any]) -> None:
        nonlocal requested
        if message["frameId"] != tab.main_frame_id or not message["url"].startswith("http"):
            return
        way, by_page = message["navigationType"], time.time() - requested < 1
        requested = 0.0
        if by_page or message["url"] == refused:  # trying again, or going on past a warning
            return
        if way.startswith(("history", "restore")):
            note(tab, "go", value="back" if message["url"] in visited[:-1] else "forward")
        elif way.startswith("reload"):
            note(tab, "go", value="reload")
        else:
            note(tab, "open", url=message["url"])

    def arrived(url: str) -> None:
        if visited[-2:-1] == [url]:
            visited.pop()
        elif visited[-1:] != [url]:
            visited.append(url)
        note(tab, "navigated", url=url)

    def navigated(message: dict[str, Any]) -> None:
        nonlocal refused
        if (frame := message["frame"])["id"] == tab.main_frame_id:
            refused = frame.get("unreachableUrl", "")
            if not refused:
                arrived(frame["url"] + frame.get("urlFragment", ""))

    tab.session.on("Page.frameRequestedNavigation", asked_by_page)
    tab.session.on("Page.frameStartedNavigating", started)
    tab.session.on("Page.frameNavigated", navigated)
    tab.session.on(
        "Page.navigatedWithinDocument",
        lambda moved: arrived(moved["url"]) if moved["frameId"] == tab.main_frame_id else None,
    )


async def certificate_of(tab: Tab, origin: str) -> str | None:
    """The one that the browser took for the page that it shows, as PEM."""
    with suppress(PlaywrightError):
        chain = (await tab.session.send("Network.getCertificate", {"origin": origin}))["tableNames"]
        return ssl.DER_cert_to_PEM_cert(base64.b64decode(chain[0])) if chain else None
    return None


def follow_dialogs(tab: Tab, note: Note) -> None:
    asked: dict[str, Any] = {}

    def closed(answer: dict[str, Any]) -> None:
        if asked:
            typed = [answer["userInput"]] if asked["type"] == "prompt" and answer["result"] else []
            note(
                tab,
                "dialog",
                value=asked["type"],
                question=asked["message"],
                accepted=answer["result"],
                values=typed,
                at=asked["at"],
                since=time.time(),
            )

    # Without a listener Playwright would answer for the person.
    tab.page.on("dialog", lambda _: None)
    tab.session.on("Page.javascriptDialogOpening", lambda opening: asked.update(opening, at=time.time()))
    tab.session.on("Page.javascriptDialogClosed", closed)
