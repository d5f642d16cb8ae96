"""A worker, with what it needs from above the scheduler."""

import asyncio
from functools import partial

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from ..browser.browsers import Browsers
from ..executor.state.services import Services
from ..jobs.streak import Streaks
from ..scheduler.limits import Limits
from ..scheduler.worker.worker import Worker
from .queueing.schedules import prepare
from .workflows.attempt import play
from .workflows.triggers import mailboxes_of


async def work(services: Services, browsers: Browsers, limits: Limits, stop: asyncio.Event) -> None:
    checking = asyncio.Lock()

    async def live_browser() -> Browser:
        """A browser whose driver has died still calls itself connected, and would fail every run."""
        async with checking:
            browser = await browsers.get(headless=True)
            try:
                await (await browser.new_browser_cdp_session()).detach()
            except PlaywrightError:
                await browsers.close()
            return await browsers.get(headless=True)

    worker = Worker(
        services,
        live_browser,
        prepare,
        Streaks().reason_to_halt,
        limits,
        partial(play, services, live_browser),
        mailboxes_of(services.home),
    )
    await worker.work(stop)
