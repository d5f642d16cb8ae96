"""Looking for a record beyond what a list first shows: further down, on later pages, in other tabs."""

from rapidfuzz import process

from ...browser.world import Element, World
from ..timing import until_page
from ..waits import await_reaction, await_settled
from .lookup import Lookup, Outcome
from .query import near_misses
from .reachability import click_aside, turn_page

MAX_SCREENS = 2000
MAX_PAGES = 200
MAX_FOLDS = 8
REDRAW = 0.15  # seconds that a virtual list gets to draw its next rows


async def draw_all_columns(lookup: Lookup) -> Outcome:
    """A grid draws only the columns in view, and the teacher's window may have been wider."""
    target, world = lookup.target, lookup.match.world
    is_in_table = target.role == "cell" or (target.scope is not None and target.scope.column is not None)
    if not (is_in_table and world and await world.call("drawAllColumns")):
        return None
    await await_reaction(lookup.turn)
    return await lookup.found()


async def look_further(lookup: Lookup) -> Outcome:
    seen, rows = set[str](), 0
    for page in range(1, MAX_PAGES + 1):
        world = lookup.match.world
        if not world or await _scroll_through(lookup, world):
            break
        state = await world.call("listState", lookup.query)
        pager = None if lookup.target.role == "option" else await world.call("nextPage")
        if pager is None or state in seen:
            break
        rows += await world.call("countRecords", lookup.query)
        if not await turn_page(lookup.turn, Element(world, pager), page, rows):
            break
        seen.add(state)
        if await _is_here(lookup):
            break
    return lookup.match.element if lookup.match.state == "found" else None


async def _scroll_through(lookup: Lookup, world: World) -> bool:
    for screen in range(MAX_SCREENS):
        await _note_near_misses(lookup)
        scrolled = await world.call("scrollList", lookup.query, screen == 0)

        async def redrawn(before: str = scrolled["shown"]) -> bool:
            return await world.call("listState", lookup.query) != before

        if not scrolled["moved"] and screen == 0:
            continue
        changed = scrolled["moved"] and await until_page(redrawn, REDRAW)
        if not changed and (scrolled["atEnd"] and scrolled["scrolls"]):  # an endless list fetches more now
            await await_reaction(lookup.turn)
            await await_settled(lookup.turn)
            changed = await redrawn()
        if changed and await _is_here(lookup):
            return True
        if not changed and (scrolled["atEnd"] or not scrolled["moved"]):
            break
    return False


async def _is_here(lookup: Lookup) -> bool:
    return (await lookup.look()).state not in (("absent",) if lookup.target.is_record else ("no_row",))


async def _note_near_misses(lookup: Lookup) -> None:
    wanted = lookup.turn.render(lookup.target.row or lookup.target.name)
    texts = {*lookup.near, *await near_misses(lookup.turn, lookup.target, lookup.print, of_record=True)}
    lookup.near = [
        text for text, _, _ in process.extract(wanted, sorted(texts), limit=3, processor=str.casefold)
    ]


async def look_in_folds(lookup: Lookup) -> Outcome:
    """Tabs and folds of a list whose content is drawn only once they are open."""
    world = lookup.match.world
    if not world or lookup.turn.run.position.entries:
        return None
    for fold in (await world.call("foldsOfList", lookup.query))[:MAX_FOLDS]:
        is_new = await world.call("isThere", fold) and lookup.first_time((world, fold))
        if is_new and await click_aside(lookup.turn, Element(world, fold)) and await _is_here(lookup):
            break
    return lookup.match.element if lookup.match.state == "found" else None
