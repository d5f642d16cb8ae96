"""Running a job's rows in the file's order, on one stage or several."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import replace

from playwright.async_api import Browser

from ...executor.replay import replay
from ...executor.run import Services
from ...executor.stage import Stage
from ...recipes.errors import InputError
from .job import Job, JobRow
from .results import Outcome, RowResult
from .standing import Standing
from .streak import Streak

OnRow = Callable[[RowResult, int], object]  # a row that has ended, and how many are still to end


class Crew:
    def __init__(
        self,
        job: Job,
        standing: Standing,
        services: Services,
        browser: Callable[[], Awaitable[Browser]],
        stop: asyncio.Event,
        on_row: OnRow | None,
    ) -> None:
        self.halted: str | None = None  # why the rows that are left were not tried
        self._job, self._standing, self._browser = job, standing, browser
        self._services = replace(services, progress=lambda _: None)
        self._stop, self._on_row = stop, on_row
        self._waiting = deque(standing.left())
        self._under_way: dict[str, JobRow] = {}
        self._streak = Streak()
        self._cancelled = False
        self._signed_in = asyncio.Event()

    @property
    def interrupted(self) -> bool:
        return self._cancelled or (self._stop.is_set() and bool(self._waiting))

    async def work(self, parallel: int) -> None:
        """When cancelled it cuts the rows under way short, and returns."""
        stages = [asyncio.create_task(self._serve(first=not index)) for index in range(parallel)]
        try:
            await asyncio.wait(stages)
        except asyncio.CancelledError:
            self._cancelled = True
            for stage in stages:
                stage.cancel()
            await asyncio.wait(stages)
        self._standing.recover(list(self._under_way.values()))
        for stage in stages:
            if not stage.cancelled():
                stage.result()

    @property
    def _goes_on(self) -> bool:
        return bool(self._waiting) and not (self.halted or self.interrupted)

    async def _serve(self, first: bool) -> None:
        orders = self._job.orders
        try:
            if not first:  # so that it starts from the session that the first one saved
                await self._signed_in.wait()
            while self._goes_on:
                browser = await self._browser()
                async with Stage(browser, self._services.home, orders.site, orders.account) as stage:
                    while self._goes_on and browser.is_connected():
                        await self._run(stage, self._waiting.popleft())
        finally:
            if self._goes_on:
                self.halted = "of an error"
            self._signed_in.set()

    async def _run(self, stage: Stage, row: JobRow) -> None:
        standing = self._standing
        self._under_way[row.key] = row
        try:
            order = self._job.order(row, standing.next_run_id(row))
        except InputError as error:  # a file of the row's has gone since it was checked
            outcome = Outcome(status="stopped", message=f"{error} Nothing was saved.")
        else:
            result = await replay(stage, order, replace(self._services, model=self._services.model.metered()))
            if self._goes_on:
                self.halted = self._streak.reason_to_halt(result, standing.outcome(row))
            if result.status == "done":
                self._signed_in.set()
            outcome = Outcome.of(result)
        standing.record(row, outcome)
        del self._under_way[row.key]
        if self._on_row:
            self._on_row(standing.result(row), len(self._waiting) + len(self._under_way))
