"""Short ways round a change, none of which may write: a new dialog, a menu, a step more or less."""

from urllib.parse import urlsplit

from ..browser.calls import endpoint_of
from ..browser.world import Element
from ..recipes.evidence import Fingerprint
from ..recipes.template import placeholders
from .bearings import is_adding
from .healing import adopt, next_target_is_here, ranking
from .hunt import Hunt, Outcome, Skip
from .lists import look_further
from .reach import click_aside, dismiss, open_address, reveal_by_click
from .repairs import Remedy
from .search import search

MAX_MENUS = 6
MAX_LINKS = 2
LINK_PROMISE = 0.7


def _note(hunt: Hunt, remedy: Remedy) -> None:
    hunt.turn.run.repairs.add(hunt.turn, "detour", remedy)


def _allowed(hunt: Hunt, summary: str) -> bool:
    return summary not in hunt.turn.run.repairs.rejected(hunt.turn) and hunt.first_time(summary)


def _opening(clicks: list[Fingerprint]) -> str:
    return (
        f'open {clicks[-1]["role"] or "text"} "{clicks[-1]["name"] or next(iter(clicks[-1]["icons"]), "")}"'
    )


async def in_another_frame(hunt: Hunt) -> Outcome:
    if not _allowed(hunt, "the same control in another frame"):
        return None
    sighting = await search(hunt.turn, hunt.target, hunt.print, anywhere=True)
    if sighting.state != "found":
        return None
    _note(hunt, Remedy(summary="the same control in another frame", anywhere=True))
    return sighting.element


async def reveal(hunt: Hunt) -> Outcome:
    element = hunt.sighting.element
    clicks = await reveal_by_click(hunt, element) if element and hunt.sighting.state == "hidden" else None
    if not clicks:
        return None
    if not hunt.target.is_record:  # which fold holds a record differs from run to run
        _note(hunt, Remedy(summary=_opening(clicks), clicks=clicks))
    return element


async def close_dialog(hunt: Hunt) -> Outcome:
    scope = hunt.target.scope
    if (scope and scope.dialog is not None) or _may_be_ours(hunt) or not await dismiss(hunt, None, None):
        return None
    # It may have covered the list's pager too.
    return await hunt.found() or await (look_further(hunt) if hunt.lacks_record else _similar(hunt, []))


def _may_be_ours(hunt: Hunt) -> bool:
    """A form that was a page may be a dialog now."""
    previous = hunt.turn.previous
    return bool(hunt.turn.run.entries) and previous is not None and previous.step.kind != "click"


async def skip_needless_step(hunt: Hunt) -> Outcome:
    """A step that only brought up the next one's target, when that is here already."""
    turn, shown = hunt.turn, hunt.turn.evidence
    if turn.step.commit or turn.step.kind not in ("click", "hover") or not shown or not shown.reveals:
        return None
    if (
        shown.led_to
        and endpoint_of(shown.led_to) != endpoint_of(turn.tab.page.url)
        and not _is_next_page_here(hunt)
    ):
        return None
    # A row's menu says which record is meant, unless the next step says so too.
    if hunt.wants_record and (
        not turn.after or not turn.after.target or turn.after.target.row != hunt.target.row
    ):
        return None
    if not await next_target_is_here(hunt) or not _allowed(hunt, "skip it: it is no longer needed"):
        return None
    _note(hunt, Remedy(summary="skip it: it is no longer needed", skip=True))
    return Skip()


def _is_next_page_here(hunt: Hunt) -> bool:
    """Two pages became one: the next target is a link, and not some form's field of the same name."""
    after = hunt.turn.after
    return after is not None and after.target is not None and after.kind == "click" and not after.commit


async def open_menus(hunt: Hunt) -> Outcome:
    turn, row = hunt.turn, hunt.sighting.row
    for world in [hunt.sighting.world] if hunt.sighting.world else []:
        for opener in (await world.call("openersFor", hunt.query, row))[:MAX_MENUS]:
            button = Element(world, opener["number"])
            if not _allowed(hunt, f"open {opener['summary']}") or not await world.call(
                "isThere", opener["number"]
            ):
                continue
            clicks = [await button.call("fingerprintOf")]
            if not await click_aside(turn, button):
                continue
            if found := await _in_opened_menu(hunt, clicks):
                return found
            await _close_menu(hunt, button)
    return None


async def _in_opened_menu(hunt: Hunt, clicks: list[Fingerprint]) -> Outcome:
    if found := await hunt.found():
        _note(hunt, Remedy(summary=_opening(clicks), clicks=clicks))
        return found
    if _only_opens(hunt) and await next_target_is_here(hunt, by_similarity=True):
        _note(hunt, Remedy(summary=f"{_opening(clicks)} instead", clicks=clicks, skip=True))
        return Skip()
    return await _similar(hunt, clicks)


def _only_opens(hunt: Hunt) -> bool:
    step, shown = hunt.turn.step, hunt.turn.evidence
    return (
        bool(shown and shown.reveals and not shown.led_to)
        and not step.commit
        and step.kind in ("click", "hover")
    )


async def _similar(hunt: Hunt, clicks: list[Fingerprint]) -> Outcome:
    if not hunt.print or hunt.lacks_record:
        return None
    element, hidden, _ = await ranking(hunt, hunt.print)
    return await adopt(hunt, element, "similarity", clicks) if element and not hidden else None


async def _close_menu(hunt: Hunt, button: Element) -> None:
    if not await button.world.call("isThere", button.number) or not await button.call("leftOpen"):
        return
    if not await click_aside(hunt.turn, button):
        await hunt.turn.tab.page.keyboard.press("Escape")


def _may_leave(hunt: Hunt) -> bool:
    """`/product/1/` is always the demonstrated record, and leaving a form loses what is in it."""
    run = hunt.turn.run
    typed = any(turn.step.kind == "fill" and turn.report.block == "steps" for turn in run.turns[:-1])
    opened = any(placeholders(turn.step.action) for turn in run.turns if turn.step.kind == "open")
    return (
        not (run.picked_record or run.entries or run.claimed or typed or opened)
        and hunt.turn.report.block == "steps"
    )


async def _go(hunt: Hunt, address: str) -> bool:
    here = hunt.turn.tab.page.url
    if await open_address(hunt.turn, address) and endpoint_of(hunt.turn.tab.page.url) == endpoint_of(address):
        return True
    await open_address(hunt.turn, here)
    return False


async def return_to_list(hunt: Hunt) -> Outcome:
    """Go to the page on which the demonstration took this step."""
    page = hunt.turn.evidence.page if hunt.turn.evidence else None
    if not page or endpoint_of(page) == endpoint_of(hunt.turn.tab.page.url) or not _may_leave(hunt):
        return None
    summary = f"go to {urlsplit(page).path} first"
    if not _allowed(hunt, summary) or not await _go(hunt, page):
        return None
    _note(hunt, Remedy(summary=summary, go_to=page))
    return await hunt.found()


async def go_to_address(hunt: Hunt) -> Outcome:
    """Go where the step led in the demonstration, if all it did was lead there."""
    turn, shown = hunt.turn, hunt.turn.evidence
    if found := await return_to_list(hunt):
        return found
    if (
        not shown
        or turn.step.commit
        or turn.step.kind not in ("click", "hover")
        or not _may_leave(hunt)
        or turn.step.download
    ):
        return None
    address = shown.led_to or _address_beyond_menu(hunt)
    summary = f"go to {urlsplit(address or '').path}"
    if not address or not _allowed(hunt, summary) or not await _go(hunt, address):
        return None
    _note(hunt, Remedy(summary=summary, go_to=address, skip=True))
    return Skip()


def _address_beyond_menu(hunt: Hunt) -> str | None:
    """Where the next step led, if this one only opened its menu."""
    turn, after = hunt.turn, hunt.turn.after
    shown = turn.run.evidence_for(after) if after else None
    plain = (
        after
        and after.target
        and not after.commit
        and not after.target.is_record
        and not any(map(placeholders, after.templates()))
    )
    return shown.led_to if shown and plain and turn.evidence and turn.evidence.reveals else None


async def follow_added_link(hunt: Hunt) -> Outcome:
    """A page now stands between the last step and this one."""
    turn, shown = hunt.turn, hunt.turn.evidence
    if turn.run.entries or not shown or hunt.target.row is not None or turn.report.block == "login":
        return None
    path, here = urlsplit(shown.led_to or shown.page or "").path, turn.tab.page.url
    for _ in range(MAX_LINKS):
        world = turn.tab.main
        links = await world.call("waysOnward", hunt.query, path, turn.run.picked_record, is_adding(turn))
        link = next(
            (
                one
                for one in links
                if one["promise"] >= LINK_PROMISE and _allowed(hunt, f"open {one['summary']}")
            ),
            None,
        )
        if not link:
            break
        element = Element(world, link["number"])
        clicks = [await element.call("fingerprintOf")]
        if await click_aside(turn, element) and (found := await hunt.found()):
            _note(hunt, Remedy(summary=_opening(clicks), clicks=clicks))
            return found
        if turn.tab.page.url != here:
            await open_address(turn, here)
    return None
