"""The browsers that one Showonce owns, started when first needed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import Browser, Page, Playwright
from playwright.async_api import Error as PlaywrightError

from ..connections.network import Network
from ..connections.settings import changed_at
from ..recipes.errors import InputError
from ..store.home import Home
from .driver import start_driver
from .launch import launch
from .network.route import ROUTES, Route
from .session import new_context

GetBrowser = Callable[[], Awaitable[Browser]]


class Browsers:
    def __init__(self, home: Home, playwright: Playwright | None = None) -> None:
        self._home, self._playwright, self._borrowed = home, playwright, playwright is not None
        self._running: dict[tuple[bool, int], Browser] = {}
        self._starting = asyncio.Lock()

    async def get(self, *, headless: bool) -> Browser:
        """A change of the network's settings takes a new one.

        The old one stays, for the runs that have it.
        """
        async with self._starting:
            kind = (headless, changed_at(self._home))
            browser = self._running.get(kind)
            if browser is None or not browser.is_connected():
                browser = self._running[kind] = await self._launch(headless)
            return browser

    async def _launch(self, headless: bool) -> Browser:
        route = Route(Network(self._home), headless=headless)
        try:
            browser = await launch(await self._driver(), headless=headless, more=route.switches())
        except BaseException:
            route.close()
            raise
        ROUTES[browser] = route
        browser.on("disconnected", lambda _: route.close())
        return browser

    @asynccontextmanager
    async def page(
        self, *, cdp: str | None, headless: bool, session: dict[str, Any] | None = None
    ) -> AsyncIterator[Page]:
        """A page for a person or a script: a new one, or the current tab of the Chrome at `cdp`."""
        if cdp:
            try:
                owner = await (await self._driver()).chromium.connect_over_cdp(cdp)
            except PlaywrightError:
                raise InputError(
                    f"No Chrome answers at {cdp}. Start one with --remote-debugging-port=9222 and a "
                    "--user-data-dir of its own, then pass --cdp http://127.0.0.1:9222."
                ) from None
            context = owner.contexts[0]
        else:
            owner = context = await new_context(await self.get(headless=headless), session, sized=headless)
        try:
            yield await _current_tab(context.pages) or await context.new_page()
        finally:
            with suppress(PlaywrightError):
                await owner.close()  # of a browser that was attached to, this only lets go

    async def close(self) -> None:
        for browser in self._running.values():
            with suppress(PlaywrightError):
                await browser.close()
        self._running.clear()
        if self._playwright and not self._borrowed:
            await self._playwright.stop()
            self._playwright = None

    async def _driver(self) -> Playwright:
        self._playwright = self._playwright or await start_driver()
        return self._playwright


async def _current_tab(pages: list[Page]) -> Page | None:
    """Chrome lists its tabs most recently used first."""
    if len(pages) < 2:
        return next(iter(pages), None)
    sessions = {page: await page.context.new_cdp_session(page) for page in pages}
    ids = {
        (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]: page
        for page, session in sessions.items()
    }
    listed = (await sessions[pages[0]].send("Target.getTargets"))["targetInfos"]
    for session in sessions.values():
        await session.detach()
    return next((ids[target["targetId"]] for target in listed if target["targetId"] in ids), pages[0])
