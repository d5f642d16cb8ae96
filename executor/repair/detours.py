"""Short ways round a change, none of which may write: a new dialog, a menu, a step more or less."""

from itertools import takewhile
from urllib.parse import urlsplit

from ...browser.network.request import endpoint_of
from ...browser.vocabulary import actions_in
from ...browser.world import Element
from ...recipes.evidence import Fingerprint
from ...recipes.template import placeholders
from ..run import Turn
from ..search.lookup import Lookup, Outcome, Skip
from ..search.query import search
from ..search.reachability import click_aside, dismiss, open_address, reveal_by_click
from ..search.records import look_further
from ..state.repairs import RepairAction
from .substitutes import adopt, next_target_is_here, ranking

MAX_MENUS = 6
MAX_LINKS = 2
LINK_PROMISE = 0.7


def _note(lookup: Lookup, action: RepairAction) -> None:
    lookup.turn.run.repairs.add(lookup.turn, "detour", action)
    lookup.turn.took_detour |= bool(action.go_to)


def _allowed(lookup: Lookup, summary: str) -> bool:
    return summary not in lookup.turn.run.repairs.rejected(lookup.turn) and lookup.first_time(summary)


def _opening(clicks: list[Fingerprint]) -> str:
    return (
        f'open {clicks[-1]["role"] or "text"} "{clicks[-1]["name"] or next(iter(clicks[-1]["icons"]), "")}"'
    )


async def in_another_frame(lookup: Lookup) -> Outcome:
    if not _allowed(lookup, "the same control in another frame"):
        return None
    match = await search(lookup.turn, lookup.target, lookup.print, anywhere=True)
    if match.state != "found":
        return None
    _note(lookup, RepairAction(summary="the same control in another frame", anywhere=True))
    return match.element


async def reveal(lookup: Lookup) -> Outcome:
    element = lookup.match.element
    clicks = await reveal_by_click(lookup, element) if element and lookup.match.state == "hidden" else None
    if not clicks:
        return None
    if not lookup.target.is_record:  # which fold holds a record differs from run to run
        _note(lookup, RepairAction(summary=_opening(clicks), clicks=clicks))
    return element


async def close_dialog(lookup: Lookup) -> Outcome:
    scope = lookup.target.scope
    if (scope and scope.dialog is not None) or _may_be_ours(lookup) or not await dismiss(lookup, None, None):
        return None
    # It may have covered the list's pager too.
    return await lookup.found() or await (
        look_further(lookup) if lookup.lacks_record else _similar(lookup, [])
    )


def _may_be_ours(lookup: Lookup) -> bool:
    """A form that was a page may be a dialog now."""
    previous = lookup.turn.previous
    return bool(lookup.turn.run.position.entries) and previous is not None and previous.step.kind != "click"


async def skip_needless_step(lookup: Lookup) -> Outcome:
    """A step that only brought up the next one's target, when that is here already."""
    turn, shown = lookup.turn, lookup.turn.evidence
    if turn.step.commit or turn.step.kind not in ("click", "hover") or not shown or not shown.reveals:
        return None
    if (
        shown.led_to
        and endpoint_of(shown.led_to) != endpoint_of(turn.tab.page.url)
        and not _is_next_page_here(lookup)
    ):
        return None
    # A row's menu says which record is meant, unless the next step says so too.
    if lookup.wants_record and (
        not turn.after or not turn.after.target or turn.after.target.row != lookup.target.row
    ):
        return None
    if not await next_target_is_here(lookup) or not _allowed(lookup, "skip it: it is no longer needed"):
        return None
    _note(lookup, RepairAction(summary="skip it: it is no longer needed", skip=True))
    return Skip()


def _is_next_page_here(lookup: Lookup) -> bool:
    """Two pages became one: the next target is a link, and not some form's field of the same name."""
    after = lookup.turn.after
    return after is not None and after.target is not None and after.kind == "click" and not after.commit


async def open_menus(lookup: Lookup) -> Outcome:
    turn, row = lookup.turn, lookup.match.row
    # Another tab may drop what was entered or ticked for the commit.
    may_change_tab = not (turn.step.commit and turn.run.position.entries)
    for world in [lookup.match.world] if lookup.match.world else []:
        for opener in (await world.call("openersFor", lookup.query, row, may_change_tab))[:MAX_MENUS]:
            button = Element(world, opener["number"])
            if not _allowed(lookup, f"open {opener['summary']}") or not await world.call(
                "isThere", opener["number"]
            ):
                continue
            clicks = [await button.call("fingerprintOf")]
            if not await click_aside(turn, button):
                continue
            if found := await _in_opened_menu(lookup, clicks):
                return found
            await _close_menu(lookup, button)
    return None


async def _in_opened_menu(lookup: Lookup, clicks: list[Fingerprint]) -> Outcome:
    if found := await lookup.found():
        _note(lookup, RepairAction(summary=_opening(clicks), clicks=clicks))
        return found
    if _only_opens(lookup) and await next_target_is_here(lookup, by_similarity=True):
        _note(lookup, RepairAction(summary=f"{_opening(clicks)} instead", clicks=clicks, skip=True))
        return Skip()
    return await _similar(lookup, clicks)


def _only_opens(lookup: Lookup) -> bool:
    step, shown = lookup.turn.step, lookup.turn.evidence
    return (
        bool(shown and shown.reveals and not shown.led_to)
        and not step.commit
        and step.kind in ("click", "hover")
    )


async def _similar(lookup: Lookup, clicks: list[Fingerprint]) -> Outcome:
    if not lookup.print or lookup.lacks_record:
        return None
    element, hidden, _ = await ranking(lookup, lookup.print)
    return await adopt(lookup, element, "similarity", clicks) if element and not hidden else None


async def _close_menu(lookup: Lookup, button: Element) -> None:
    if not await button.world.call("isThere", button.number) or not await button.call("leftOpen"):
        return
    if not await click_aside(lookup.turn, button):
        await lookup.turn.tab.page.keyboard.press("Escape")


def _may_leave(lookup: Lookup) -> bool:
    """`/product/1/` is always the demonstrated record, and leaving a form loses what is in it."""
    run = lookup.turn.run
    typed = any(turn.step.kind == "fill" and turn.report.block == "steps" for turn in run.turns[:-1])
    opened = any(placeholders(turn.step.action) for turn in run.turns if turn.step.kind == "open")
    return (
        not (run.position.picked_record or run.position.entries or run.claimed or typed or opened)
        and lookup.turn.report.block == "steps"
    )


async def _go(lookup: Lookup, address: str) -> bool:
    here = lookup.turn.tab.page.url
    if await open_address(lookup.turn, address) and endpoint_of(lookup.turn.tab.page.url) == endpoint_of(
        address
    ):
        return True
    await open_address(lookup.turn, here)
    return False


async def return_to_list(lookup: Lookup) -> Outcome:
    """Go to the page on which the demonstration took this step."""
    page = lookup.turn.evidence.page if lookup.turn.evidence else None
    if not page or endpoint_of(page) == endpoint_of(lookup.turn.tab.page.url) or not _may_leave(lookup):
        return None
    summary = f"go to {urlsplit(page).path} first"
    if not _allowed(lookup, summary) or not await _go(lookup, page):
        return None
    _note(lookup, RepairAction(summary=summary, go_to=page))
    return await lookup.found()


async def go_to_address(lookup: Lookup) -> Outcome:
    """Go where the step led in the demonstration, if all it did was lead there."""
    turn, shown = lookup.turn, lookup.turn.evidence
    if found := await return_to_list(lookup):
        return found
    if (
        not shown
        or turn.step.commit
        or turn.step.kind not in ("click", "hover")
        or not _may_leave(lookup)
        or turn.step.download
    ):
        return None
    address = shown.led_to or _address_beyond_menu(lookup)
    summary = f"go to {urlsplit(address or '').path}"
    if not address or not _allowed(lookup, summary) or not await _go(lookup, address):
        return None
    _note(lookup, RepairAction(summary=summary, go_to=address, skip=True))
    return Skip()


def _address_beyond_menu(lookup: Lookup) -> str | None:
    """Where the next step led, if this one only opened its menu."""
    turn, after = lookup.turn, lookup.turn.after
    shown = turn.run.evidence_for(after) if after else None
    plain = (
        after
        and after.target
        and not after.commit
        and not after.target.is_record
        and not any(map(placeholders, after.templates()))
    )
    return shown.led_to if shown and plain and turn.evidence and turn.evidence.reveals else None


async def follow_added_link(lookup: Lookup) -> Outcome:
    """A page now stands between the last step and this one."""
    turn, shown = lookup.turn, lookup.turn.evidence
    if (
        turn.run.position.entries
        or not shown
        or lookup.target.row is not None
        or turn.report.block == "login"
    ):
        return None
    path, here = urlsplit(shown.led_to or shown.page or "").path, turn.tab.page.url
    for _ in range(MAX_LINKS):
        world = turn.tab.main
        links = await world.call(
            "waysOnward", lookup.query, path, turn.run.position.picked_record, _is_adding(turn)
        )
        link = next(
            (
                one
                for one in links
                if one["promise"] >= LINK_PROMISE and _allowed(lookup, f"open {one['summary']}")
            ),
            None,
        )
        if not link:
            break
        element = Element(world, link["number"])
        clicks = [await element.call("fingerprintOf")]
        if await click_aside(turn, element) and (found := await lookup.found()):
            _note(lookup, RepairAction(summary=_opening(clicks), clicks=clicks))
            turn.took_detour = True
            return found
        if turn.tab.page.url != here:
            await open_address(turn, here)
    return None


def _is_adding(turn: Turn) -> bool:
    """Whether the step belongs to a form for something new, by its address or by a click that led to it."""
    earlier = (one.step for one in reversed(turn.run.turns) if one is not turn)
    names = [
        step.target.name
        for step in takewhile(lambda step: not step.commit, earlier)
        if step.kind == "click" and step.target
    ]
    page = urlsplit(turn.evidence.page or "") if turn.evidence else urlsplit("")
    return any("add" in actions_in(text) for text in (*names, f"{page.path} {page.query} {page.fragment}"))
