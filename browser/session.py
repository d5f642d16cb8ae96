"""Carrying a signed-in state from one browser context to another."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext

from ..recipes.evidence import Profile
from .window import VIEWPORT, Window
from .world import Gone

_RESTORE = """((saved) => {
  try {
    if (sessionStorage.length) return;
    for (const item of saved[location.origin] ?? []) sessionStorage.setItem(...item);
  } catch {} // a sandboxed frame has no storage
})"""


async def new_context(
    browser: Browser, session: dict[str, Any] | None, profile: Profile | None = None, *, sized: bool = True
) -> BrowserContext:
    state: Any = session and {"cookies": session["cookies"], "origins": session["origins"]}
    size: dict[str, Any] = {"viewport": VIEWPORT} if sized else {"no_viewport": True}
    profile = profile or Profile()
    context = await browser.new_context(
        storage_state=state,
        locale=profile.language,
        timezone_id=profile.zone,
        user_agent=profile.agent,
        **size,
    )
    if session and session.get("session_storage"):
        await context.add_init_script(f"{_RESTORE}({json.dumps(session['session_storage'])})")
    return context


async def read_session(window: Window, origins: Collection[str] | None = None) -> dict[str, Any]:
    """Cookies and storage; in the user's own browser, those of `origins` and nothing else."""
    in_tabs = {}
    for tab in window.tabs:
        with suppress(Gone):
            stored = await tab.main.call("storedItems")
            if origins is None or stored["origin"] in origins:
                in_tabs[stored["origin"]] = stored
    session_storage = {origin: stored["session"] for origin, stored in in_tabs.items() if stored["session"]}
    if origins is None:
        return {**await window.context.storage_state(indexed_db=True), "session_storage": session_storage}
    hosts = [f".{urlsplit(origin).hostname}" for origin in origins]
    cookies = [
        cookie
        for cookie in await window.context.cookies()
        if any(host.endswith("." + cookie.get("domain", "").lstrip(".")) for host in hosts)
    ]
    local = [
        {
            "origin": origin,
            "localStorage": [{"name": name, "value": value} for name, value in stored["local"]],
        }
        for origin, stored in in_tabs.items()
        if stored["local"]
    ]
    return {"cookies": cookies, "origins": local, "session_storage": session_storage}
