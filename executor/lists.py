"""Looking for a record beyond what a list first shows: further down, on later pages, in other tabs."""

from rapidfuzz import process

from ..browser.world import Element, World
from .hunt import Hunt, Outcome
from .reach import click_aside
from .search import near_misses
from .waits import await_reaction, await_settled, until_page

MAX_SCREENS = 2000
MAX_PAGES = 200
MAX_FOLDS = 8
REDRAW = 0.15  # seconds that a virtual list gets to draw its next rows


async def look_further(hunt: Hunt) -> Outcome:
    seen: set[str] = set()
    for _ in range(MAX_PAGES):
        world = hunt.sighting.world
        if not world or await _scroll_through(hunt, world):
            break
        state = await world.call("listState", hunt.query)
        pager = None if hunt.target.role == "option" else await world.call("nextPage")
        if pager is None or state in seen or not await click_aside(hunt.turn, Element(world, pager)):
            break
        seen.add(state)
        if await _is_here(hunt):
            break
    return hunt.sighting.element if hunt.sighting.state == "found" else None


async def _scroll_through(hunt: Hunt, world: World) -> bool:
    for screen in range(MAX_SCREENS):
        await _note_near_misses(hunt)
        scrolled = await world.call("scrollList", hunt.query, screen == 0)

        async def redrawn(before: str = scrolled["shown"]) -> bool:
            return await world.call("listState", hunt.query) != before

        if not scrolled["moved"] and screen == 0:
            continue
        changed = scrolled["moved"] and await until_page(redrawn, REDRAW)
        if not changed and (scrolled["atEnd"] and scrolled["scrolls"]):  # an endless list fetches more now
            await await_reaction(hunt.turn)
            await await_settled(hunt.turn)
            changed = await redrawn()
        if changed and await _is_here(hunt):
            return True
        if not changed and (scrolled["atEnd"] or not scrolled["moved"]):
            break
    return False


async def _is_here(hunt: Hunt) -> bool:
    return (await hunt.look()).state not in (("absent",) if hunt.target.is_record else ("no_row",))


async def _note_near_misses(hunt: Hunt) -> None:
    wanted = hunt.turn.render(hunt.target.row or hunt.target.name)
    texts = {*hunt.near, *await near_misses(hunt.turn, hunt.target, hunt.print, of_record=True)}
    hunt.near = [
        text for text, _, _ in process.extract(wanted, sorted(texts), limit=3, processor=str.casefold)
    ]


async def look_in_folds(hunt: Hunt) -> Outcome:
    """Tabs and folds of a list whose content is drawn only once they are open."""
    world = hunt.sighting.world
    if not world or hunt.turn.run.entries:
        return None
    for fold in (await world.call("foldsOfList", hunt.query))[:MAX_FOLDS]:
        is_new = await world.call("isThere", fold) and hunt.first_time((world, fold))
        if is_new and await click_aside(hunt.turn, Element(world, fold)) and await _is_here(hunt):
            break
    return hunt.sighting.element if hunt.sighting.state == "found" else None
