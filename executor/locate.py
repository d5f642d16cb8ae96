"""Locating a step's target: by meaning while the page is still changing, then by each way of healing."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from ..browser.world import Element
from ..recipes.evidence import Fingerprint
from ..recipes.target import Target
from ..recipes.words import describe_target
from . import detours, healing, lists, paging, timing
from .bearings import require_same_form
from .endings import Stop
from .hunt import Hunt, Outcome, Skip
from .reach import make_reachable, reveal_by_hover
from .run import Turn
from .search import denial_on_page, error_on_page, near_misses, search
from .sign_in import raise_if_asked
from .waits import is_settled

Way = Callable[[Hunt], Awaitable[Outcome]]

# Cheapest and surest first. A way that needs the target's exact name comes before one that judges.
CONTROL_WAYS: tuple[Way, ...] = (
    detours.reveal,
    healing.by_similarity,
    detours.close_dialog,
    detours.skip_needless_step,
    detours.open_menus,
    healing.by_model,
    detours.go_to_address,
    detours.follow_added_link,
)
RECORD_WAYS: tuple[Way, ...] = (
    detours.reveal,
    lists.look_further,
    paging.look_back,
    detours.close_dialog,
    detours.return_to_list,
    lists.look_in_folds,
)


async def locate(turn: Turn) -> bool:
    """Sets `turn.element`, or returns False if the step is to be skipped."""
    target, shown = turn.step.target, turn.evidence
    assert target
    found = await find(turn, target, shown.element if shown else None)
    if isinstance(found, Skip):
        return False
    require_same_form(turn)
    turn.element = found
    turn.run.picked_record |= target.is_record or target.row is not None or target.counted
    turn.record = turn.render(target.name if target.is_record else target.row or "")
    await make_reachable(turn, found)
    return True


async def find(turn: Turn, target: Target, print_: Fingerprint | None) -> Element | Skip:
    hunt, began = Hunt(turn, target, print_), time.time()
    healed_at, healed_page = 0.0, None
    while time.time() - began < timing.STEP:
        turn.run.dialogs.raise_if_interrupted()
        if found := await _at_once(hunt):
            return found
        if await is_settled(turn):
            if hunt.sighting.element and hunt.sighting.state == "found":
                return hunt.sighting.element
            await raise_if_asked(turn, lost=True)
            # Once more if the page changed by itself since the last try.
            if healed_page != await hunt.page_state() and hunt.rounds < 2:
                if found := await _heal(hunt):
                    return found
                healed_at, healed_page = time.time(), await hunt.page_state()
            elif time.time() - healed_at > timing.GRACE or hunt.sighting.state in ("many_rows", "ambiguous"):
                break
        await asyncio.sleep(timing.POLL)
    # Last, because a frame that is late gives no sign of it.
    if hunt.sighting.state in ("absent", "no_row") and (found := await detours.in_another_frame(hunt)):
        return found
    cause = await _explain(hunt)
    if found := await healing.by_person(hunt, cause):
        return found
    raise Stop(cause)


async def _at_once(hunt: Hunt) -> Outcome:
    """What needs no settled page: the target itself, a hover, a repair that worked before."""
    turn = hunt.turn
    if hunt.wants_record and not await is_settled(turn, timing.LIST_QUIET, patient=False):
        return None
    await raise_if_asked(turn, lost=False)
    sighting = await hunt.look()
    if sighting.element and sighting.state == "found":
        return None if sighting.loose else sighting.element
    if sighting.element and (turn.step.kind == "select" or await reveal_by_hover(hunt, sighting.element)):
        return sighting.element
    if turn.step.optional:
        return Skip()
    return await healing.by_kept_repair(hunt)


async def _heal(hunt: Hunt) -> Outcome:
    hunt.rounds += 1
    for way in RECORD_WAYS if hunt.lacks_record else ():
        if hunt.sighting.state not in ("many_rows", "ambiguous") and (found := await way(hunt)):
            return found
        if not hunt.lacks_record:
            break
    if not hunt.lacks_record and not hunt.target.heals:
        return await paging.count_on(hunt)
    for way in () if hunt.lacks_record or hunt.sighting.state == "ambiguous" else CONTROL_WAYS:
        if found := await way(hunt):
            return found
    return None


async def _explain(hunt: Hunt) -> str:
    turn, target, sighting = hunt.turn, hunt.target, hunt.sighting
    what = describe_target(target, turn.run.values)
    if hunt.lacks_record and (target.row is not None or (target.scope and target.scope.column)):
        column = f' under "{target.scope.column}"' if target.scope and target.scope.column else ""
        what = f'row "{turn.render(target.name if target.row is None else target.row)}"{column}'
    if sighting.state in ("ambiguous", "many_rows"):
        return f"{sighting.count} things match {what}, and it must be exactly one"
    if sighting.state == "hidden":
        return f"the {what} is hidden, and nothing brought it into view"
    near = hunt.near or await near_misses(turn, target, hunt.print, of_record=hunt.lacks_record)
    closest = " (closest: " + ", ".join(f'"{text}"' for text in near) + ")" if near else ""
    said = await error_on_page(turn) or await denial_on_page(turn)
    if hunt.lacks_record and not hunt.hint and await _stands_elsewhere(hunt):
        hunt.hint = "The page has that name, but not placed or marked like the demonstrated one"
    pages = [call for call in turn.run.calls if call.kind == "document"]
    if pages and (pages[-1].final_status or 0) >= 400:
        hunt.hint = f"The site answered {pages[-1].final_status} for {urlsplit(pages[-1].url).path}"
    absent = f"{what} is not in the list" if hunt.lacks_record else f"no {what}"
    return (
        f"{absent}{closest}"
        + (f'; the page says "{said}"' if said else "")
        + (f". {hunt.hint.rstrip('.')}" if hunt.hint else "")
    )


async def _stands_elsewhere(hunt: Hunt) -> bool:
    """Whether the record would be found but for how the demonstration had it drawn."""
    if not (hunt.target.is_record and hunt.print):
        return False
    return (await search(hunt.turn, hunt.target, None)).state in ("found", "ambiguous")
