"""One browser context and one login, serving runs in turn."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from ..browser.session import new_context
from ..browser.window import Window
from ..recipes.evidence import Profile
from ..store.home import Home
from .shortcut import Shortcut

RUNS_PER_CONTEXT = 100  # Playwright and the page hold on to a little of every run
RUNS_PER_SWEEP = 10  # left to itself, the browser lets over 100 MB of pages that were left pile up


class RunContext:
    def __init__(
        self,
        browser: Browser,
        home: Home,
        site: str,
        account: str | None,
        session: dict[str, Any] | None = None,
    ) -> None:
        """`session` is used in place of the saved login."""
        self._session = session
        self.shortcut = Shortcut()
        self._browser, self._logins, self._whose = browser, home.logins, (site, account)
        self._window: Window | None = None
        self._profile, self._runs = Profile(), 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.clear()

    @property
    def is_alive(self) -> bool:
        return self._browser.is_connected()

    @property
    def is_new(self) -> bool:
        return self._window is None

    async def window(self, profile: Profile) -> Window:
        """The one that the last run left in good order, or a new one from the saved login."""
        is_other, self._profile = profile != self._profile, profile
        if self._window and (is_other or len(self._window.tabs) != 1 or self._runs >= RUNS_PER_CONTEXT):
            await self.clear()
            gc.collect()  # Playwright's objects of that context refer to each other
        if self._window and self._runs and self._runs % RUNS_PER_SWEEP == 0:
            await self._window.tabs[0].session.send("HeapProfiler.collectGarbage")
        if self._window is None:
            self._window = await self._open(self._session or self._logins.load(*self._whose))
        return self._window

    @asynccontextmanager
    async def apart(self) -> AsyncIterator[Window]:
        """With the first window's cookies, but none of the drafts that its pages may have stored."""
        session = self._session or self._logins.load(*self._whose) or {"origins": []}
        window = await self._open(
            {**session, "cookies": await self._window.context.cookies() if self._window else []}
        )
        try:
            yield window
        finally:
            with suppress(PlaywrightError):
                await window.context.close()

    async def _open(self, session: dict[str, Any] | None) -> Window:
        window = Window(await new_context(self._browser, session, self._profile), guarded=True)
        if self._window:  # one apart
            window.traffic.challenges = self._window.traffic.challenges
        await window.start(await window.context.new_page())
        return window

    def went_well(self) -> None:
        self._runs += 1

    async def clear(self, *, keep_cookies: bool = True) -> None:
        window, runs, self._window, self._runs = self._window, self._runs, None, 0
        if window is None:
            return
        with suppress(PlaywrightError):  # the browser may have died
            if keep_cookies and runs and (session := self._logins.load(*self._whose)):  # sites renew them
                self._logins.remember(*self._whose, {**session, "cookies": await window.context.cookies()})
        with suppress(PlaywrightError):
            await window.context.close()
