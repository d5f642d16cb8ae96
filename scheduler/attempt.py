"""One attempt at a queued run, in a browser context of its own."""

import asyncio
import copy
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.async_api import Browser

from ..executor.run import Services
from ..executor.stage import Stage
from ..recipes.errors import InputError, ShowonceError
from ..recipes.results import RunResult
from ..store.history import History
from .files import collect_outputs
from .hold import TRIED_AGAIN, Hold
from .packing import unpack
from .parcel import Parcel

GetBrowser = Callable[[], Awaitable[Browser]]
PlayWorkflow = Callable[[Hold, Parcel], Coroutine[Any, Any, RunResult | None]]


class Attempt:
    def __init__(self, hold: Hold, services: Services, browser: GetBrowser, workflow: PlayWorkflow) -> None:
        self.hold, self._services, self._browser = hold, services, browser
        self._play_workflow = workflow
        self._playing: asyncio.Task[RunResult | None] | None = None
        self._interrupted = self._hopeless = False

    @cached_property
    def taken(self) -> asyncio.Task[Parcel | None]:
        """Takes the ticket, once however many wait for it."""
        return asyncio.create_task(asyncio.to_thread(self.hold.take))

    @property
    def has_started(self) -> bool:
        return self._playing is not None

    def interrupt(self) -> None:
        if self._playing and not self._interrupted:
            self._interrupted = True
            self._playing.cancel()

    async def make(self, parcel: Parcel) -> RunResult | None:
        """However it ends, the run is left with a result, which is returned, or with another attempt."""
        home, report = self._services.home, self._services.progress
        result, files = None, {}
        self._playing = asyncio.create_task(
            self._play_workflow(self.hold, parcel) if parcel.workflows else self._play(parcel)
        )
        try:
            await asyncio.wait([self._playing])
            if not self._playing.cancelled():
                result = self._playing.result()
            if result and result.status == "stopped" and self._interrupted:
                result = None  # that says nothing of the site, and costs the run no try
            if result and home.database.is_shared:
                result, files = await asyncio.to_thread(collect_outputs, home, result, self.hold.worker)
        except (ShowonceError, OSError) as error:  # this worker's trouble, not the run's
            report(f"{parcel.id} {parcel.recipe}: {error}")
        finally:
            ended = await asyncio.to_thread(self.hold.end, result, files, self._hopeless)
        if result and (home.database.is_shared or ended == TRIED_AGAIN):  # nothing would prune them here
            home.history.delete_pictures(result)
        if self.hold.is_a_commands:  # which shows the outcome itself
            report = _ignore
        if isinstance(ended, RunResult):
            report(f"{parcel.id} {ended.status}: {ended.message}")
            return ended
        report(f"{parcel.id} {ended}" + (f": {result.message}" if result else "."))
        return None

    async def _play(self, parcel: Parcel) -> RunResult:
        from ..executor.replay import replay  # many workflows need no executor

        home = copy.copy(self._services.home)
        home.ledger, home.history = self.hold, NoHistory()
        services = replace(self._services, home=home, model=self._services.model.metered(), progress=_ignore)
        with TemporaryDirectory(prefix="showonce-") as folder:
            try:
                order = await asyncio.to_thread(unpack, home, parcel, Path(folder))
            except InputError as error:
                return parcel.ended("stopped", f"{parcel.recipe}: {error} Nothing was saved.")
            async with Stage(await self._browser(), home, order.site, order.account) as stage:
                result = await replay(stage, order, services)
        # Sites lock an account whose wrong password is tried again and again.
        self._hopeless = not self._interrupted and _was_turned_away(result)
        return result.model_copy(update={"params": parcel.shown, "schedule": parcel.schedule})


class NoHistory(History):
    """An attempt's result enters the history only through its hold."""

    def __init__(self) -> None:
        pass

    def add(self, result: RunResult) -> None:
        pass


def _was_turned_away(result: RunResult) -> bool:
    at_login = bool(result.steps) and result.steps[-1].block == "login"
    return at_login and "the browser failed" not in result.message


def _ignore(_line: str) -> None:
    pass
