"""Locating a step's target: by meaning while the page is still changing, then by each way of repair."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from ..browser.world import Element
from ..recipes.evidence import Fingerprint
from ..recipes.target import Target
from ..recipes.words import describe_target
from . import timing
from .errors import Missed, Stop
from .login.detect import raise_if_asked
from .repair import detours, substitutes
from .run import Turn
from .search import paging, records
from .search.lookup import Lookup, Outcome, Skip
from .search.progress import Progress
from .search.query import denial_on_page, error_on_page, near_misses, search
from .search.reachability import make_reachable, reveal_by_hover
from .search.single_hit import opened_by_search
from .waits import is_settled

Way = Callable[[Lookup], Awaitable[Outcome]]

# Cheapest and surest first. A way that needs the target's exact name comes before one that judges.
CONTROL_WAYS: tuple[Way, ...] = (
    detours.reveal,
    substitutes.as_it_was_left,
    substitutes.by_similarity,
    detours.close_dialog,
    detours.skip_needless_step,
    detours.open_menus,
    substitutes.by_model,
    substitutes.by_guess,
    detours.go_to_address,
    detours.follow_added_link,
)
RECORD_WAYS: tuple[Way, ...] = (
    opened_by_search,
    detours.reveal,
    records.look_further,
    paging.look_back,
    detours.close_dialog,
    detours.return_to_list,
    records.look_in_folds,
)


async def locate(turn: Turn) -> bool:
    """Sets `turn.element`, or returns False if the step is to be skipped."""
    target, shown = turn.step.target, turn.evidence
    assert target
    found = await find(turn, target, shown.element if shown else None)
    if isinstance(found, Skip):
        return False
    if turn.is_substitute and turn.report.key in turn.run.lessons.unrepaired:
        raise Stop(f"no {describe_target(target, turn.values)}", "not_found")
    turn.element = found
    turn.run.position.picked_record |= target.names_record or target.counted
    turn.record = turn.render(target.name if target.is_record else target.row or "")
    if await make_reachable(turn, found) and target.names_record:
        # A virtual list may now show another record in that element.
        await turn.tab.call_everywhere("nextFrame")
        again = await search(turn, target, shown.element if shown else None)
        if again.element and again.element != found:
            turn.element = again.element
            if await make_reachable(turn, again.element):
                raise Missed
        elif again.state == "no_row" or (target.is_record and again.state == "absent"):
            raise Missed
    return True


async def find(turn: Turn, target: Target, fingerprint: Fingerprint | None) -> Element | Skip:
    lookup, began = Lookup(turn, target, fingerprint), time.time()
    repaired_at, repaired_page = 0.0, None
    progress = Progress(turn.previous) if turn.previous else None
    while time.time() - began < timing.STEP:
        turn.run.dialogs.raise_if_interrupted()
        if found := await _at_once(lookup):
            return found
        if progress and progress.was_waited_for and not lookup.match.element and await progress.goes_on():
            began = time.time()
        elif await is_settled(turn):
            if lookup.match.element and lookup.match.state == "found":
                return lookup.match.element
            await raise_if_asked(turn, lost=True)
            # Once more if the page changed by itself since the last try.
            if repaired_page != await lookup.page_state() and lookup.rounds < 2:
                if found := await _repair(lookup):
                    return found
                repaired_at, repaired_page = time.time(), await lookup.page_state()
            elif time.time() - repaired_at > timing.GRACE or lookup.match.state in ("many_rows", "ambiguous"):
                break
        await asyncio.sleep(timing.POLL)
    # Last, because a frame that is late gives no sign of it.
    if lookup.match.state in ("absent", "no_row") and (found := await detours.in_another_frame(lookup)):
        return found
    reason = await _explain(lookup)
    if found := await substitutes.by_person(lookup, reason):
        return found
    turn.lacks_record = lookup.lacks_record
    raise Stop(reason, "ambiguous" if lookup.match.state in ("ambiguous", "many_rows") else "not_found")


async def _at_once(lookup: Lookup) -> Outcome:
    """What needs no settled page: the target itself, a hover, a repair that worked before."""
    turn = lookup.turn
    if lookup.wants_record and not await is_settled(turn, timing.LIST_QUIET, patient=False):
        return None
    await raise_if_asked(turn, lost=False)
    match = await lookup.look()
    if match.element and match.state == "found":
        return None if match.loose else match.element
    if match.element and (turn.step.kind == "select" or await reveal_by_hover(lookup, match.element)):
        return match.element
    if turn.step.optional:
        return Skip()
    return await substitutes.by_kept_repair(lookup)


async def _repair(lookup: Lookup) -> Outcome:
    lookup.rounds += 1
    if found := await records.draw_all_columns(lookup):
        return found
    for way in RECORD_WAYS if lookup.lacks_record else ():
        if lookup.match.state not in ("many_rows", "ambiguous") and (found := await way(lookup)):
            return found
        if not lookup.lacks_record:
            break
    if not lookup.lacks_record and not lookup.target.is_repairable:
        return await paging.count_on(lookup)
    for way in () if lookup.lacks_record or lookup.match.state == "ambiguous" else CONTROL_WAYS:
        if found := await way(lookup):
            return found
    return None


async def _explain(lookup: Lookup) -> str:
    turn, target, match = lookup.turn, lookup.target, lookup.match
    what = describe_target(target, turn.values)
    if lookup.lacks_record and (target.row is not None or (target.scope and target.scope.column)):
        column = f' under "{target.scope.column}"' if target.scope and target.scope.column else ""
        what = f'row "{turn.render(target.name if target.row is None else target.row)}"{column}'
    if match.state in ("ambiguous", "many_rows"):
        return f"{match.count} things match {what}, and it must be exactly one"
    if match.state == "hidden":
        return f"the {what} is hidden, and nothing brought it into view"
    near = lookup.near or await near_misses(turn, target, lookup.print, of_record=lookup.lacks_record)
    closest = " (closest: " + ", ".join(f'"{text}"' for text in near) + ")" if near else ""
    said = await error_on_page(turn) or await denial_on_page(turn)
    if lookup.lacks_record and not lookup.hint and await _stands_elsewhere(lookup):
        lookup.hint = "The page has that name, but not placed or marked like the demonstrated one"
    pages = [request for request in turn.run.requests if request.kind == "document"]
    if pages and (pages[-1].final_status or 0) >= 400:
        lookup.hint = f"The site answered {pages[-1].final_status} for {urlsplit(pages[-1].url).path}"
    absent = f"{what} is not in the list" if lookup.lacks_record else f"no {what}"
    return (
        f"{absent}{closest}"
        + (f'; the page says "{said}"' if said else "")
        + (f". {lookup.hint.rstrip('.')}" if lookup.hint else "")
    )


async def _stands_elsewhere(lookup: Lookup) -> bool:
    """Whether the record would be found but for how the demonstration had it drawn."""
    if not (lookup.target.is_record and lookup.print):
        return False
    return (await search(lookup.turn, lookup.target, None)).state in ("found", "ambiguous")
