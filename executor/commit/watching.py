"""Watching what comes of a commit's action, until the signs say all that they will."""

import asyncio
import time
from dataclasses import replace

from .. import timing
from ..errors import Stop
from ..run import Run, Turn
from ..search.progress import Progress
from ..verdict.judge import Verdict, judge
from ..verdict.messages import Message
from ..verdict.signs import Observed
from ..waits import awaits_page, is_settled, outstanding

NO_REQUEST = 1.0  # seconds after which a commit that has sent nothing is not going to
AFTER_HOLD = 0.3  # seconds in which the right request may follow a wrong one


async def note_page_before(turn: Turn) -> None:
    """So that what it already says or asks is not taken for the commit's doing."""
    marked = await turn.tab.call_everywhere("markSeen")
    turn.commit.messages_before = {one["text"] for _, page in marked for one in page}
    turn.commit.asked_to_sign_in = await turn.tab.asks_for_login()


async def watch(turn: Turn) -> tuple[Verdict, Observed]:
    run, shown, commit = turn.run, turn.evidence, turn.commit
    taught = shown.writes if shown else []
    send_within = 2 * max((one.delay for one in taught), default=0) + (
        NO_REQUEST if taught or not shown else timing.QUIET
    )
    seen, said = Observed(run.guard.sources(), messages_before=commit.messages_before), dict[Message, None]()
    since, answered_at, progress = time.time(), 0.0, Progress(turn)
    while True:
        await _raise_if_stopped(turn)
        await observe(turn, seen, said)
        verdict, now = judge(seen, shown, turn.step.expect, run.values), time.time()
        is_waiting = any(one.request.finished is None for one in seen.judged) or any(
            request.kind == "document" or not seen.sent for request in outstanding(run)
        )
        if run.dialogs.is_asking or (is_waiting and now - turn.acted_at < timing.COMMIT_ANSWER):
            since, answered_at = now, 0
        elif (
            run.guard.paused
            and not seen.sent
            and not commit.held
            and now - since < send_within + timing.GRACE
        ):
            pass  # the page may be waiting for that request, which then goes
        elif verdict.final and seen.loaded and (verdict.outcome != "done" or _has_all(turn)):
            return verdict, seen
        elif verdict.outcome == "unknown" and seen.sent and seen.is_job(shown) and await progress.goes_on():
            answered_at = 0
        elif (seen.sent and _has_all(turn)) or now - since > (
            AFTER_HOLD if _was_held_for_good(turn) else send_within
        ):
            answered_at = answered_at or now
            patience = _patience(turn, verdict, seen)
            is_over = now - answered_at >= patience and await is_settled(
                turn, timing.QUIET / 2, patient=False
            )
            if is_over or now - answered_at > timing.BUSY + patience:
                await observe(turn, seen, said)
                return judge(seen, shown, turn.step.expect, run.values), seen
        await _pause(run)


async def _pause(run: Run) -> None:
    """While a page is on its way, nothing can be seen until it is here."""
    if awaits_page(run):
        await timing.until(lambda: not awaits_page(run), timing.POLL)
    else:
        await asyncio.sleep(timing.POLL)


async def _raise_if_stopped(turn: Turn) -> None:
    if turn.commit.trouble:
        raise turn.commit.trouble
    try:
        turn.run.dialogs.raise_if_interrupted()
    except Stop:
        if not turn.commit.released:
            turn.commit.is_open, turn.acted_at = False, 0
            await turn.run.settle(turn, "unsent")
            raise


def _has_all(turn: Turn) -> bool:
    sent = [one.taught for one in turn.commit.released]
    return all(one in sent for one in (turn.evidence.writes if turn.evidence else []))


def _was_held_for_good(turn: Turn) -> bool:
    """A field that saves itself first sends half its text."""
    return turn.step.kind != "fill" and any(not one.is_new or turn.is_substitute for one in turn.commit.held)


def _patience(turn: Turn, verdict: Verdict, seen: Observed) -> float:
    """How long to go on hoping for a better sign, once the requests are answered."""
    shown, requests = turn.evidence, [one.request for one in seen.sent]
    lag = shown.lag if shown else 0
    if verdict.outcome == "done":
        return timing.QUIET + lag
    if not requests or verdict.outcome == "altered" or turn.commit.held:
        return 0
    if verdict.outcome == "refused":  # the page may renew its token and try again
        return 0 if any(one.kind == "document" for one in requests) else timing.QUIET
    if seen.is_job(shown) or any(one.method == "WS" and not verdict.was_turned_down for one in requests):
        return timing.BUSY + 1.5 * lag
    is_whole = all(one.kind == "document" for one in requests) or verdict.was_turned_down
    return (timing.QUIET if is_whole else timing.GRACE) + 1.5 * lag


async def observe(turn: Turn, seen: Observed, said: dict[Message, None]) -> None:
    run = turn.run
    # Taken first: an answer that is in must have had its chance to reach the page.
    seen.sent = [
        replace(one, request=replace(one.request, replies=list(one.request.replies)))
        for one in turn.commit.released
    ]
    seen.reads = [
        request for request in turn.requests if request not in (one.request for one in turn.commit.released)
    ]
    tabs = [turn.tab] if not turn.tab.page.is_closed() else run.window.tabs[:1]
    is_blocked = run.dialogs.is_asking or awaits_page(run)
    frames = [] if is_blocked else [found for tab in tabs for found in await tab.call_everywhere("messages")]
    pages = [page for _, page in frames]
    own = [page for world, page in frames if turn.element and world.frame_id == turn.element.world.frame_id]
    said |= dict.fromkeys(Message(**one) for page in pages for one in page["messages"])
    said |= dict.fromkeys(Message(text, notice=True) for text in run.dialogs.alerts)
    seen.said, seen.loaded = list(said), bool(pages) and pages[0]["parsed"]
    seen.lines = (own or pages)[0]["lines"] if pages else seen.lines
    last = seen.sent[-1].request if seen.sent else None
    seen.is_reloaded = last is not None and (
        (last.kind == "document" and bool(last.redirects))
        or any(
            one.kind == "document" and one.final_status == 200 and one.started > last.started
            for one in seen.reads
        )
    )
    seen.refused_fields = [text for page in pages for text in page["refusedFields"]]
    seen.asks_to_sign_in = not turn.commit.asked_to_sign_in and any(page["asksForLogin"] for page in pages)
    seen.url = tabs[0].page.url if tabs else ""
