"""The server's Showonce as a session has it: the same home and browser, and the viewers as its person."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from playwright.async_api import Browser, Page

from ...api import Showonce
from ...browsers import Browsers
from .attendant import Attendant
from .hands import Hands

if TYPE_CHECKING:
    from ....recorder.events import Brief
    from ....recorder.generalise import Lesson
    from ....recorder.teaching import NewBar
    from ...asking import Catalogues
    from ...jobs.results import JobResult


class ShownBrowsers(Browsers):
    """Headless whatever is asked for. A page that is meant for a person goes to the viewers."""

    def __init__(self, shared: Browsers, hands: Hands) -> None:
        self._shared, self._hands = shared, hands

    async def get(self, *, headless: bool) -> Browser:
        return await self._shared.get(headless=True)

    @asynccontextmanager
    async def page(
        self, *, cdp: str | None, headless: bool, session: dict[str, Any] | None = None
    ) -> AsyncIterator[Page]:
        async with self._shared.page(cdp=None, headless=True, session=session) as page:
            self._hands.screen.show(page)
            async with self._hands.on("take_over"):
                yield page

    async def close(self) -> None:
        """They are the server's."""


class ShownShowonce(Showonce):
    def __init__(
        self, shared: Showonce, person: Attendant, progress: Callable[[str], None], hands: Hands
    ) -> None:
        self.home, self._shared, self._stopped = shared.home, shared, person.stopped
        self._services = replace(shared._services, person=person, progress=progress)
        self._browsers = ShownBrowsers(shared._browsers, hands)

    @property
    def _catalogues(self) -> "Catalogues":  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._shared._catalogues

    async def run_rows(self, *args: Any, stop: asyncio.Event | None = None, **more: Any) -> "JobResult":
        return await super().run_rows(*args, stop=stop or self._stopped, **more)

    async def teach_with(self, brief: "Brief", new_bar: "NewBar", done: asyncio.Event) -> "Lesson | None":
        from ...lessons import teach

        return await teach(brief, self._browsers, self._services, None, None, None, done, new_bar)
