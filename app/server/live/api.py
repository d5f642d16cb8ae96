"""The server's Showonce as a session has it: the same home and browser, and the viewers as its person."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from playwright.async_api import Browser, Page

from ....browser.browsers import Browsers
from ....executor.specs import RunSpecs
from ....recipes.results import RunResult
from ...api import Showonce
from .input import RemoteInput
from .person import LivePerson

if TYPE_CHECKING:
    from ....recorder.capture.events import Brief
    from ....recorder.demonstration import NewBar
    from ....recorder.generalise import Lesson
    from ...asking import Catalogues
    from ...mending.teacher import Teacher
    from ...teaching import Review


class LiveBrowsers(Browsers):
    """Headless whatever is asked for. A page that is meant for a person goes to the viewers."""

    def __init__(self, shared: Browsers, input: RemoteInput) -> None:
        self._shared, self._input = shared, input

    async def get(self, *, headless: bool) -> Browser:
        return await self._shared.get(headless=True)

    @asynccontextmanager
    async def page(
        self, *, cdp: str | None, headless: bool, session: dict[str, Any] | None = None
    ) -> AsyncIterator[Page]:
        async with self._shared.page(cdp=None, headless=True, session=session) as page:
            self._input.screen.show(page)
            async with self._input.on("take_over"):
                yield page

    async def close(self) -> None:
        """They are the server's."""


class LiveShowonce(Showonce):
    def __init__(
        self,
        shared: Showonce,
        person: LivePerson,
        progress: Callable[[str], None],
        input: RemoteInput,
        new_teacher: Callable[..., "Teacher"],
    ) -> None:
        self.home, self._shared = shared.home, shared
        self._services = replace(shared._services, person=person, progress=progress)
        self._browsers, self._new_teacher = LiveBrowsers(shared._browsers, input), new_teacher

    @property
    def _catalogues(self) -> "Catalogues":  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._shared._catalogues

    def _teacher(self, name: str, *, has_asked: bool, **_: Any) -> "Teacher":
        return self._new_teacher(name, self._services, has_asked=has_asked)

    async def run_showable(
        self, name: str, params: Mapping[str, object], dry_run: bool, account: str | None
    ) -> RunResult:
        spec = RunSpecs(self.home, name, None, account, dry_run).of(params)
        return await self._runner(False, self._teacher(name, has_asked=False)).run(spec)

    async def teach_with(
        self, brief: "Brief", new_bar: "NewBar", done: asyncio.Event, review: "Review"
    ) -> "Lesson | None":
        from ...teaching import teach

        return await teach(brief, self._browsers, self._services, None, None, review, done, new_bar)
