"""`showonce login`: a person signs in by hand, and runs use that session."""

import asyncio
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Request

from ..browser.browsers import Browsers
from ..browser.session import read_session
from ..browser.window import Window
from ..executor.state.services import Services
from ..recipes.errors import InputError
from ..recipes.recipe import site_of
from ..recorder.demonstration import open_url
from .access import only_account
from .office.network import NetworkApi

READ_EVERY = 0.5  # seconds; a closed window can no longer be asked


async def sign_in_by_hand(
    url: str,
    account: str | None,
    browsers: Browsers,
    services: Services,
    cdp: str | None,
    stop: asyncio.Event,
) -> None:
    origin, url = site_of(url), services.home.secrets.take_from(url)
    session: dict[str, Any] | None = None
    async with browsers.page(cdp=cdp, headless=False) as page:
        window = Window(page.context, lambda tab: tab.page.on("dialog", lambda _: None))
        window.traffic.challenges.credentials = services.home.secrets.http_credentials
        await window.start(page)
        await window.traffic.answer_challenges_of(origin)
        await open_url(page, url, NetworkApi(services.home).trusts)
        services.progress(f"Sign in to {origin}, then close the window (or press Ctrl-C here).")
        at_first, asked_at, is_untouched = await read_session(window, {origin}), "", False
        sent: list[Request] = []
        page.context.on("request", lambda one: sent.append(one) if one.method != "GET" else None)
        with suppress(PlaywrightError):
            while window.tabs and not stop.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), READ_EVERY)
                with suppress(TimeoutError):  # a dialog that is left open holds up its page
                    session = await read_session(window, {origin}) if window.tabs else session
                    asked_at = await _asking_page(window) if window.tabs else asked_at
            is_untouched = session == at_first and not sent and not cdp
            if not cdp:  # the identity provider's cookies too, so that it can renew the session
                stored = await page.context.storage_state(indexed_db=True)
                session = {**(session or {}), **stored}
        await window.release()
    if not session or not (session["cookies"] or session["origins"] or session.get("session_storage")):
        raise InputError(f"{origin} set no cookie and stored nothing, so there is no login to keep.")
    if asked_at == page.url or (is_untouched and not services.home.secrets.http_credentials(origin)):
        raise InputError(
            f"You had not signed in to {origin} yet, so nothing was kept. An earlier login stays."
        )
    services.home.logins.save(
        origin, account or only_account(services.home, origin), {**session, "by_hand": True}
    )


async def _asking_page(window: Window) -> str:
    """The address of the first tab, if it asks for a login."""
    tab = window.tabs[0]
    return tab.page.url if await tab.asks_for_login() else ""
