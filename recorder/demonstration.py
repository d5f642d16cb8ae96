"""Running one demonstration in a browser, from opening the page to Done."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from ..browser.network.route import why_not_opened
from ..browser.network.warning_page import Trusts, go_on_if_trusted, shows_warning
from ..browser.pictures import Picture
from ..browser.session import read_session
from ..browser.window import Window
from ..browser.world import Gone
from ..recipes.errors import InputError
from ..recipes.evidence import Purpose
from ..recipes.recipe import origin_of
from .bar import Bar
from .capture.events import Brief
from .capture.log import Log
from .capture.page import Capture
from .evidence.acts import Earlier
from .generalise import Generalised, generalise

Script = Callable[[Page], Awaitable[object]]
NewBar = Callable[[Brief, Log, asyncio.Event, Callable[[str], None]], Bar]
LAST_ANSWER = 15  # seconds to wait for the answer to the last step
STILL = 0.4


@dataclass
class Demonstration:
    typed: dict[str, str] = field(repr=False)
    session: dict[str, Any] | None = field(repr=False)
    addresses: list[str] = field(repr=False)  # that were typed with a user and a password
    certificates: dict[str, str] = field(repr=False)  # by origin, that the browser took


async def record(
    page: Page,
    brief: Brief,
    log: Log,
    *,
    script: Script | None,
    stop: asyncio.Event,
    say: Callable[[str], None],
    credentials: Callable[[str], str | None] = lambda origin: None,
    trusts: Trusts = lambda origin, certificate: False,
    new_bar: NewBar = Bar,
    within: Window | None = None,
    secrets: Iterable[str] = (),
) -> Demonstration:
    """Until the script ends or, with a person, until Done, the window closing or `stop`.

    `within` a run's window, it starts on the page as that stands. `secrets` are then the run's.
    """
    log.begin(brief)
    bar = new_bar(brief, log, stop, say)
    capture = bar.capture = Capture(page.context, log, bar.hear, within)
    for secret in secrets:
        capture.redact.add(secret)
    if not within:
        capture.window.traffic.challenges.credentials = credentials
    if browser := page.context.browser:
        browser.on("disconnected", lambda _: stop.set())
    capture.paused = True  # whatever the tab showed before is none of ours
    tab = await capture.window.start(page)
    capture.paused = False
    capture.note(tab, "open", url=brief.url, page="")
    drawing = None
    try:
        if within:
            capture.note(tab, "navigated", url=brief.url)
        else:
            await capture.window.traffic.answer_challenges_of(origin_of(brief.url))
            await open_url(page, brief.url, trusts if script is None else None)
        if script is None:
            drawing = asyncio.create_task(bar.keep_drawn())
        what = "Do the part that is missing" if within else "Do the task once"
        say(f"Recording {brief.name}." + ("" if script else f" {what}, then press Done (or Ctrl-C here)."))
        await (script(page) if script else stop.wait())
        await _last_answer(capture)
        session = None
        with suppress(PlaywrightError):  # the window may be closed
            session = await read_session(capture.window, {origin_of(brief.url)})
        return Demonstration(capture.secrets.values, session, capture.secrets.addresses, capture.certificates)
    finally:
        if drawing:
            drawing.cancel()
            await bar.remove()
        try:
            await capture.window.release()
            await capture.finish()
        finally:
            capture.paused = True  # its log may be deleted next


def learn(
    brief: Brief, log: Log, typed: dict[str, str], told: Mapping[str, Purpose], earlier: Earlier | None = None
) -> Generalised:
    learned = generalise(brief, log.events, typed, told, earlier)
    for name, (source, box) in learned.outlines.items():
        page_width = float(source.removesuffix(".jpg").partition("-")[2])
        learned.lesson.pictures[name] = Picture((log.folder / source).read_bytes(), [], page_width).finished(
            box
        )
    return learned


async def open_url(page: Page, url: str, trusts: Trusts | None = None) -> None:
    """With `trusts`, a warning about a certificate that it does not vouch for is left to the person."""
    try:
        try:
            await page.goto(url)
        except PlaywrightError as error:
            if not (trusts and "ERR_CERT_" in error.message and await shows_warning(page)):
                raise
            await go_on_if_trusted(page, url, trusts)
        await page.bring_to_front()  # else the address bar has the focus, and would get the password
    except PlaywrightError as error:
        raise InputError(f"{url} did not open ({why_not_opened(page, error)}).") from None


async def _last_answer(capture: Capture) -> None:
    """The answer to the last step is the evidence that matters most, and a quick teacher stops before it."""
    for tab in capture.window.tabs:
        with suppress(Gone, TimeoutError):
            async with asyncio.timeout(1):
                await tab.call_everywhere("endEdit")
    began = time.time()
    while capture.window.tabs and time.time() - began < LAST_ANSWER:
        waiting = any(
            request.may_write or request.kind == "document" for request in capture.window.traffic.pending
        )
        if not waiting and (
            time.time() - max(capture.last_activity, began - STILL / 2) > STILL or time.time() - began > 2
        ):
            break
        await asyncio.sleep(0.05)
