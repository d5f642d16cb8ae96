"""Getting at an element that is there, but hidden, covered, moving or not yet enabled."""

import asyncio
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as PlaywrightError

from ...browser.world import Element, Gone
from ...recipes.evidence import Fingerprint
from ...recipes.words import describe_target
from .. import timing
from ..errors import Missed, Stop
from ..guard.paging import places_after
from ..run import Turn
from ..state.repairs import RepairAction
from ..timing import until_page
from ..waits import await_reaction, is_settled
from .lookup import Lookup
from .query import error_on_page

MAX_NESTING = 3  # of menus inside menus
HOVER_DELAY = 0.25
REVEAL, OVERLAY = " reveal", " overlay"  # the aspects under which such repairs are stored


async def point_of(turn: Turn, element: Element) -> tuple[float, float] | None:
    """Where in the tab a click reaches the element now."""
    for _ in range(50):
        if (aimed := await element.call("aim"))["state"] != "moving":
            return await _in_tab(turn, element, aimed) if aimed["state"] == "ready" else None
        await asyncio.sleep(timing.POLL)
    return None


async def _in_tab(turn: Turn, element: Element, aimed: dict[str, Any]) -> tuple[float, float]:
    left, top = await turn.tab.offset(element.world)
    return left + aimed["x"], top + aimed["y"]


async def shielded_click(turn: Turn, element: Element, **how: Any) -> None:
    """Raises Missed, with the page none the wiser, if the click would have landed on anything else."""
    try:
        point = await point_of(turn, element)
        if point is None or not await _frame_is_uncovered(turn, element, point):
            raise Missed
        if len(turn.tab.worlds) > 1:
            await turn.tab.call_everywhere("raiseShield", None)
        await element.call("raiseShield")
    except Gone:
        raise Missed from None
    with suppress(PlaywrightError):  # the click may close its tab
        await turn.tab.page.mouse.click(*point, **how)
    if any(state == "missed" for _, state in await turn.tab.call_everywhere("lowerShield")):
        raise Missed


async def _frame_is_uncovered(turn: Turn, element: Element, point: tuple[float, float]) -> bool:
    return turn.tab.is_main(element.world) or await turn.tab.main.call("coverOfFrame", *point) is None


async def click_aside(turn: Turn, element: Element, places: Collection[int] = ()) -> bool:
    """A click that is no step of the recipe, so it may write nothing. A pager may ask for `places`."""
    with turn.run.guard.aside(places):
        try:
            await shielded_click(turn, element)
        except Missed:
            return False
        await await_reaction(turn)
    turn.run.dialogs.forgive()
    return True


async def turn_page(turn: Turn, pager: Element, pages: int, rows: int) -> bool:
    """`pages` and `rows` count what the list has shown so far."""
    try:
        is_numbered = await pager.call("numbersPages")
    except Gone:
        return False
    return await click_aside(turn, pager, places_after(pages, rows, is_numbered=is_numbered))


async def open_address(turn: Turn, demonstrated: str) -> bool:
    with turn.run.guard.aside():
        try:
            response = await turn.tab.page.goto(
                turn.run.spec.address(demonstrated), timeout=timing.ANSWER * 1000
            )
        except PlaywrightError:
            return False
        await await_reaction(turn)
    return response is None or response.ok


async def reveal_by_hover(lookup: Lookup, element: Element) -> bool:
    """Menus and row buttons that a style sheet shows under the pointer."""
    for _ in range(MAX_NESTING):
        number = (await element.call("revealers"))["hover"]
        if number is None or not lookup.first_time(("hover", element.world, number)):
            return False
        if point := await point_of(lookup.turn, Element(element.world, number)):
            await lookup.turn.tab.page.mouse.move(*point)
        if await until_page(lambda: _is_in_reach(element), HOVER_DELAY):
            return True
    return False


async def _is_in_reach(element: Element) -> bool:
    return await element.call("isUsable") and (await element.call("aim"))["state"] != "hidden"


async def reveal_by_click(
    lookup: Lookup, element: Element, depth: int = MAX_NESTING
) -> list[Fingerprint] | None:
    """Opens the tab, menu or fold that hides it. Returns what was clicked, or None."""
    turn = lookup.turn
    rejected = [*turn.run.repairs.rejected(turn), *turn.run.repairs.rejected(turn, REVEAL)]
    for opener in (await element.call("revealers"))["click"][:4] if depth else ():
        button = Element(element.world, opener["number"])
        if not lookup.first_time(button) or f"open {opener['summary']}" in rejected:
            continue
        outer = await reveal_by_click(lookup, button, depth - 1) if opener["hidden"] else []
        if outer is None:
            continue
        clicks = [*outer, await button.call("fingerprintOf")]
        if await click_aside(turn, button) and await _is_in_reach(element):
            return clicks
        if (inner := await reveal_by_click(lookup, element, depth - 1)) is not None:
            return clicks + inner
    return None


async def make_reachable(turn: Turn, element: Element) -> bool:
    """Says whether that took any scrolling."""
    target = turn.step.target
    assert target
    lookup, deadline = Lookup(turn, target, None), time.time() + timing.COVERED
    # A click aims again for itself, and keys need no point. A record may move under its element.
    at_rest = lookup.wants_record or turn.step.kind not in ("click", "fill", "select")
    scrolled = False
    while True:
        aimed = await element.call("aim", at_rest)
        scrolled |= aimed.get("scrolled", aimed["state"] == "moving")
        if aimed["state"] == "ready" and not turn.tab.is_main(element.world):
            cover = await turn.tab.main.call("coverOfFrame", *await _in_tab(turn, element, aimed))
            aimed = (
                aimed if cover is None else {"state": "covered", "cover": cover, "by": "", "outside": True}
            )
        needs_pointer = turn.step.needs_pointer
        if aimed["state"] == "ready" or (aimed["state"] != "disabled" and not needs_pointer):
            return scrolled
        if (
            aimed["state"] == "hidden"
            and turn.step.kind in ("fill", "check")
            and await element.call("isUsable")
        ):
            return scrolled  # drawn by something else, as a styled control's input is
        if aimed["state"] == "disabled" and turn.step.kind == "read":
            return scrolled
        # Some pages never come to rest while a list is open.
        is_overdue = aimed["state"] == "covered" and time.time() > deadline - timing.COVERED / 2
        if aimed["state"] != "moving" and (
            is_overdue or await is_settled(turn, timing.LIST_QUIET, patient=False)
        ):
            if (
                aimed["state"] == "disabled"
                and await is_settled(turn)
                and time.time() > deadline - timing.COVERED + timing.GRACE
            ):
                break
            await _clear_way(lookup, element, aimed, is_overdue=is_overdue)
        if time.time() > deadline:
            break
        await asyncio.sleep(timing.POLL)
    state = f'covered by "{aimed["by"]}"' if aimed.get("by") else aimed["state"]
    said = await error_on_page(turn)
    raise Stop(
        f"the {describe_target(target, turn.values)} is {state}"
        + (f'; the page says "{said}"' if said else ""),
        "not_found",
    )


async def _clear_way(lookup: Lookup, element: Element, aimed: dict[str, Any], *, is_overdue: bool) -> None:
    turn = lookup.turn
    if aimed["state"] == "hidden" and not await reveal_by_hover(lookup, element):
        if clicks := await reveal_by_click(lookup, element):
            turn.run.repairs.add(
                turn,
                "detour",
                RepairAction(summary=f'open {clicks[-1]["role"]} "{clicks[-1]["name"]}"'),
                REVEAL,
            )
    elif aimed["state"] == "disabled" and isinstance(notice := aimed.get("cover"), int):
        await dismiss(lookup, Element(element.world, notice), element)  # it may be locked while that is up
    elif aimed["state"] == "covered":
        outside = aimed.get("outside")
        cover = Element(turn.tab.main if outside else element.world, aimed["cover"])
        if lookup.first_time("move away"):  # a tooltip or a hover menu
            await turn.tab.page.mouse.move(0, 0)
        elif not await dismiss(lookup, cover, None if outside else element) and (
            is_overdue or await is_settled(turn)
        ):
            await _close_popup(lookup, cover, element)


async def _close_popup(lookup: Lookup, cover: Element, element: Element) -> None:
    """A list in which several can be chosen stays open until one clicks beside it."""
    is_list = await cover.call("inPopup")
    if not is_list and lookup.first_time("escape"):
        await _escape(lookup, element, is_list=False)
    elif lookup.first_time("click beside"):
        if (spot := await element.call("idleSpotBy")) is not None:
            await click_aside(lookup.turn, Element(element.world, spot))
    elif lookup.first_time("escape"):
        await _escape(lookup, element, is_list=True)


async def _escape(lookup: Lookup, element: Element, *, is_list: bool) -> None:
    """With no list open, that key would close the element's own dialog."""
    await element.world.call("blurField")
    if is_list or not await element.call("inDialog"):
        await lookup.turn.tab.page.keyboard.press("Escape")


async def dismiss(lookup: Lookup, cover: Element | None, target: Element | None) -> bool:
    """Closes an overlay by its own button."""
    turn = lookup.turn
    world = cover.world if cover else turn.tab.main
    closer = await world.call("dismisser", cover, target)
    summary = closer and f"close an overlay with {closer['summary']}"
    if (
        not closer
        or summary in turn.run.repairs.rejected(turn, OVERLAY)
        or not lookup.first_time((world, closer["number"]))
    ):
        return False
    if not await click_aside(turn, Element(world, closer["number"])):
        return False
    turn.run.repairs.add(turn, "detour", RepairAction(summary=summary), OVERLAY)
    return True
