"""A worker, with what it needs from above the scheduler."""

import asyncio
from functools import partial

from ...executor.run import Services
from ...scheduler.attempt import GetBrowser
from ...scheduler.limits import Limits
from ...scheduler.worker import Worker
from .schedules import prepare
from .sheets import Streaks


async def work(services: Services, browser: GetBrowser, limits: Limits, stop: asyncio.Event) -> None:
    await Worker(services, browser, partial(prepare, services.home), Streaks().reason_to_halt, limits).work(
        stop
    )
