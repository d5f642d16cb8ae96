"""Handing the page to a viewer between two steps, and deciding whether the run can go on afterwards."""

import asyncio
import re
from dataclasses import dataclass

from playwright.async_api import Page

from ..browser.network.request import Request, endpoint_of
from ..browser.session import read_session
from ..browser.world import World
from ..recipes.steps import Step
from . import timing
from .errors import StartOver, Stop
from .guard.purposes import holds_entry
from .run import Run
from .search.lookup import Lookup
from .timing import until
from .waits import outstanding

LAST_REQUEST = 0.6  # seconds
_CHALLENGE_WORDS = ["captcha", "reCAPTCHA", "hCaptcha", "robot", "human"]
_CREDENTIAL = re.compile(r"pass|pwd|otp|user|e-?mail|login|identifier|code", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """Enough to tell that a run is still at the same record."""

    documents: list[tuple[str, World | None]]
    mentions: list[int]  # how often the page names each record that was picked

    def is_still(self, before: "Place") -> bool:
        return self.documents == before.documents and all(
            now >= then for now, then in zip(self.mentions, before.mentions, strict=True)
        )


async def between_steps(run: Run, step: Step) -> None:
    if not (viewer := run.viewer):
        return
    viewer.follow(run.turns, _page_for(run, step))
    needs_focus = step.kind == "press" and not step.target  # which the person would move
    if viewer.wants_page and run.turns and not needs_focus and not viewer.wants_stop:
        await hand_over(run, step)
    if viewer.wants_stop:
        raise Stop("a person stopped the run", "interrupted")


async def hand_over(run: Run, step: Step | None) -> bool:
    """Whether the person did anything. `step` is the one to come, or None if the run starts over anyway."""
    viewer, traffic = run.viewer, run.window.traffic
    assert viewer
    before, asked, touches = await _place(run), await _asks_to_sign_in(run), viewer.touches
    theirs: list[Request] = []
    traffic.requests, run.handover.is_lent = theirs, True
    try:
        handed_back = await viewer.lend(_page_for(run, step), "take_over")
        await _await_answers(run)
    finally:
        traffic.requests, run.handover.is_lent = run.requests, False
        if touched := viewer.touches != touches:
            run.handover.was_used = True
            run.handover.writes += writes_among(run, theirs, asked)
        else:
            run.requests += theirs
    if not handed_back:
        reason = "a person stopped the run" if viewer.wants_stop else "the page was not handed back"
        raise Stop(reason, "interrupted")
    if not touched:
        return False
    if any(_may_be_commit(run, one) for one in run.handover.writes):
        raise Stop("a person may have done the task by hand, and going on could do it twice", "interrupted")
    if asked and not await _asks_to_sign_in(run):
        session = {**await read_session(run.window), "by_hand": True}
        run.services.home.logins.remember(run.spec.site, run.spec.account, session)
    if step and not (await _place(run)).is_still(before):
        if can_start_over(run):
            raise StartOver("a person moved the page")
        if step.kind != "open" or step.tab != 1:
            raise Stop("a person moved the page, and it is too late to start over", "interrupted")
    return True


def can_start_over(run: Run) -> bool:
    return run.spec.recipe.steps[0].kind == "open" and not run.claimed and not run.guard.writes


async def is_kept_out(lookup: Lookup) -> bool:
    """Whether a record is missing because something stands before its list, which a person might pass."""
    turn = lookup.turn
    pages = [request for request in turn.run.requests if request.kind == "document"]
    taught_on = turn.evidence.page if turn.evidence else None
    return (
        (bool(pages) and pages[-1].final_status in (403, 429, 503))
        or (taught_on is not None and endpoint_of(taught_on) != endpoint_of(turn.tab.page.url))
        or any(found for _, found in await turn.tab.call_everywhere("showing", _CHALLENGE_WORDS))
    )


def _page_for(run: Run, step: Step | None) -> Page:
    if not (tabs := run.window.tabs[: step.tab if step else None]):
        raise Stop("its page was closed")
    return tabs[-1].page


async def _await_answers(run: Run) -> None:
    """A person's last key may send its request a moment after they have handed back."""
    await asyncio.gather(*(tab.call_everywhere("nextTask") for tab in run.window.tabs))
    await until(lambda: outstanding(run), LAST_REQUEST)
    await until(lambda: not outstanding(run), timing.ANSWER)


def writes_among(run: Run, requests: list[Request], asked_to_sign_in: bool) -> list[Request]:
    return [
        request
        for request in requests
        if run.guard.may_have_written(request)
        and not (asked_to_sign_in and any(map(_CREDENTIAL.search, request.fields)))
    ]


def _may_be_commit(run: Run, write: Request) -> bool:
    """Whether a write of a person's may do what one of the recipe's commits is for."""
    if known := run.guard.known(write):
        return known.purpose == "write"
    commits = run.evidence_of_commits()
    carries = bool(write.carried(run.spec.plain_values)) or holds_entry(write, run.guard.sources())
    return any(not shown or not shown.writes or carries for shown in commits)


async def _asks_to_sign_in(run: Run) -> bool:
    answers = [await tab.asks_for_login() for tab in run.window.tabs]
    return any(answers)


async def _place(run: Run) -> Place:
    tabs = run.window.tabs
    names = [turn.record for turn in run.turns if turn.record]
    counts = [found for tab in tabs for _, found in await tab.call_everywhere("mentionCounts", names)]
    return Place(
        [(tab.page.url, next(iter(tab.worlds), None)) for tab in tabs],
        [sum(found[index] for found in counts) for index in range(len(names))],
    )
