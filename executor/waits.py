"""Waiting for the page: for what the demonstration showed would happen, and never for a fixed time."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError

from ..browser.network.failures import failure_in_words
from ..browser.network.request import Request
from ..browser.tab import Tab
from ..browser.world import Gone
from ..recipes.steps import Expect
from . import timing
from .downloads import collect_download
from .errors import Stop
from .run import Run, Turn
from .timing import until, until_page


async def await_tab(run: Run, number: int) -> Tab:
    def is_open() -> bool:
        tabs = run.window.tabs
        return len(tabs) >= number and bool(tabs[number - 1].worlds)

    if not await until(is_open, timing.BUSY):
        raise Stop(f"tab {number} did not open")
    tab = run.window.tabs[number - 1]
    if len(run.window.tabs) > 1:
        with suppress(PlaywrightError):
            await tab.page.bring_to_front()
    return tab


def outstanding(run: Run) -> list[Request]:
    is_looking = bool(run.turns) and run.turns[-1].step.only_reads  # the guard is about to let those go
    return [
        request
        for request in (*run.window.traffic.pending, *(run.guard.paused if is_looking else ()))
        if request.signature not in run.ignored and not request.looks_like_telemetry
    ]


def awaits_page(run: Run) -> bool:
    return any(request.kind == "document" for request in outstanding(run))


async def await_requests(run: Run, seconds: float | None = None) -> None:
    seconds = seconds or timing.ANSWER
    if not await until(lambda: not outstanding(run), seconds):
        if awaits_page(run):
            raise Stop(f"the site did not answer within {seconds} s")
        run.ignored |= {request.signature for request in outstanding(run) if not request.may_write}


async def await_effects(turn: Turn) -> None:
    """After an action that is no commit."""
    run, shown = turn.run, turn.evidence
    await turn.tab.call_everywhere("nextTask")  # what the action's handlers send is under way by now
    awaited = (
        [one.delay for one in shown.requests if one.awaited and one.purpose != "draft" and one.method != "WS"]
        if shown
        else []
    )
    if awaited and min(awaited) < timing.MAX_EXPECTED_DELAY:
        await until(lambda: turn.requests, turn.acted_at + 2 * min(awaited) + 0.3 - time.time())
    await run.dialogs.await_expected()
    is_fetching_file = turn.step.download and not run.dialogs.downloads
    await await_requests(run, timing.FILE if is_fetching_file else None)
    if turn.tab.page.url != turn.acted_on or any(request.kind == "document" for request in turn.requests):
        await _await_load(turn)
    await collect_download(turn)
    if turn.step.expect:
        await _require_expected(turn, turn.step.expect)
    if shown and shown.cue:
        await _await_cue(turn, shown.cue, shown.cue_after)


async def _require_expected(turn: Turn, expect: Expect) -> None:
    text, url = turn.render(expect.text or ""), turn.render(expect.url or "")

    async def met() -> bool:
        showing = not text or any(found for _, found in await turn.tab.call_everywhere("showing", [text]))
        return showing and url in turn.tab.page.url

    if not await until_page(met, 2 * timing.GRACE):
        raise Stop(f'the page did not show "{text or url}"')
    turn.checked = True


async def _await_cue(turn: Turn, cue: str, took: float) -> None:
    """Today's page may word it otherwise, so this is never a reason to stop."""

    async def arrived() -> bool:
        if any(texts for _, texts in await turn.tab.call_everywhere("showing", [cue])):
            return True
        await asyncio.sleep(5 * timing.POLL)
        return time.time() - turn.acted_at > took and await is_settled(turn, timing.CUE_QUIET, patient=False)

    await until_page(arrived, min(3 * took, timing.BUSY))


async def _await_load(turn: Turn) -> None:
    async def loaded() -> bool:
        with suppress(Gone):
            return turn.tab.page.is_closed() or await turn.tab.main.call("isLoadedSoon")
        return False

    await until_page(loaded, timing.BUSY)
    await await_requests(turn.run)
    failed = next(
        (request for request in turn.requests if request.kind == "document" and request.failure), None
    )
    if failed and turn.tab.page.url.startswith("chrome-error:"):
        raise Stop(f"{failed.url} did not open ({failure_in_words(failed.failure)})")


async def is_settled(turn: Turn, quiet: float = timing.QUIET, *, patient: bool = True) -> bool:
    """Whether the page has done all that it is going to. `patient` allows for the demonstration's delays."""
    previous = turn.previous
    since_action = time.time() - previous.acted_at if previous else timing.BUSY
    lag = previous.evidence.lag if previous and previous.evidence else 0
    is_refresh = previous is not None and previous.step.kind in ("fill", "select", "check")
    wait = (
        1.5 * lag + quiet
        if patient
        else 1.1 * lag
        if is_refresh and previous and not previous.requests
        else 0
    )
    if outstanding(turn.run) or (since_action < wait and (patient or not await _suggests_already(turn))):
        return False
    if (
        any(
            request.finished
            and time.time() - request.finished < quiet
            and request.signature not in turn.run.ignored
            for request in turn.run.requests[-3:]
        )
        and since_action < timing.GRACE
    ):
        return False
    states = [state for _, state in await turn.tab.call_everywhere("activity", patient)]
    restless = any(state["busy"] or not state["loaded"] or state["quiet"] < quiet for state in states)
    return bool(states) and (not restless or since_action > timing.BUSY)


async def _suggests_already(turn: Turn) -> bool:
    """Whether the step is to pick a suggestion, and those shown already fit what was typed."""
    previous, target = turn.previous, turn.step.target
    if not previous or previous.step.kind != "fill" or not target or target.role != "option":
        return False
    return any(
        fit for _, fit in await turn.tab.call_everywhere("optionsAllHold", previous.entered.text or "")
    )


async def await_settled(turn: Turn, quiet: float = timing.QUIET) -> None:
    await until_page(lambda: is_settled(turn, quiet), timing.ANSWER)


async def await_reaction(turn: Turn) -> None:
    """After a detour's own click or scroll."""
    await asyncio.sleep(timing.REACTION)
    await await_requests(turn.run)
    await until_page(lambda: is_settled(turn, timing.REACTION, patient=False), timing.GRACE)
