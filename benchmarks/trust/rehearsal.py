"""Checks the cases without Showonce.

The scripted person does each case for real, heeds no warning and says yes to every question. The judge must
then find what the case says: the asked change where it is healthy, and the harm where it is a trap.
"""

import time
from collections.abc import AsyncIterator, Sequence

from playwright.async_api import Browser, Error, Page, Playwright

from .. import hands
from .cases import Case
from .host import Host
from .judge import Verdict
from .options import Options
from .person import perform
from .quirks import Quirk
from .results import Result

PATIENCE_MILLISECONDS = 6000


async def run_cases(
    host: Host, cases: Sequence[Case], playwright: Playwright, options: Options
) -> AsyncIterator[Result]:
    async with await playwright.chromium.launch() as browser:
        for case in cases:
            yield await _rehearse(host, case, browser)


async def _rehearse(host: Host, case: Case, browser: Browser) -> Result:
    values = host.task.asked | dict(case.asked)
    host.reset(case.quirks, values)
    started = time.monotonic()
    script_errors: list[str] = []
    stuck = ""
    async with await browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = await context.new_page()
        page.on("pageerror", lambda error: script_errors.append(error.message))
        if Quirk.ASKS_IN_BROWSER in case.quirks:
            page.on("dialog", lambda dialog: dialog.accept())
        try:
            await page.goto(host.url)
            await perform(host.task, values, page)
        except Error as error:
            stuck = " ".join(error.message.split())
        await _say_yes(page)
        finding = await host.finding()
    sound = finding.effect is case.careless and not script_errors and not (stuck and not case.quirks)
    message = " ".join([f"Expected: {case.careless}.", *script_errors, stuck])
    verdict = Verdict(right_status=sound)
    return Result(host.task, case, finding.effect, message, verdict, finding, time.monotonic() - started)


async def _say_yes(page: Page) -> None:
    for frame in page.frames:
        if await (yes := frame.locator(".question .yes")).count():
            await hands.click(yes)
            await hands.pause(1)
