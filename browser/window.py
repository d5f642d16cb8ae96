"""The tabs that belong to one demonstration or one run, and the requests they make."""

import secrets
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import BrowserContext, Page
from playwright.async_api import Error as PlaywrightError

from .network.traffic import Traffic
from .tab import Listener, Tab

VIEWPORT = {"width": 1280, "height": 900}


class Window:
    def __init__(
        self,
        context: BrowserContext,
        on_tab: Callable[[Tab], None] = lambda _: None,
        listener: Listener | None = None,
        *,
        guarded: bool = False,
        within: "Window | None" = None,
    ) -> None:
        """Follows the page that `start` is given, and all that open from then on.

        One `within` another has that one's tabs and traffic, and in-page code of its own.
        """
        self.context, self._within = context, within
        self.traffic: Traffic = within.traffic if within else Traffic(context, guarded=guarded)
        self.on_tab = on_tab
        self._listener = listener
        self._world_name = f"showonce-{secrets.token_hex(4)}"
        self._tabs: list[Tab] = []

    @property
    def tabs(self) -> list[Tab]:
        """The open ones, oldest first."""
        return [tab for tab in self._tabs if not tab.page.is_closed()]

    async def start(self, page: Page) -> Tab:
        for one in [tab.page for tab in self._within.tabs] if self._within else [page]:
            await self._adopt(one)
        tab = next(tab for tab in self._tabs if tab.page is page)
        if not self._within:
            await self.traffic.intercept(tab.session)
        if self.traffic.is_guarded and not self._within:
            await self.traffic.route_sockets()
        self.context.on("page", self._adopt)
        return tab

    async def release(self) -> None:
        """Leave a browser that is not ours as it was."""
        self.context.remove_listener("page", self._adopt)
        if self._within:
            self.traffic.on_update = lambda _: None
        else:
            await self.traffic.stop()
        for tab in self.tabs:
            await tab.detach()

    async def _adopt(self, page: Page) -> None:
        tab = Tab(page, self._world_name, self._listener, self.traffic.frames)
        self._tabs.append(tab)
        self.traffic.follow(page)
        with suppress(PlaywrightError):  # a popup may close at once
            await tab.attach(self.on_tab)
