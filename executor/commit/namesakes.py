"""Making sure that no later page of its list has another record of the chosen one's name."""

from contextlib import aclosing

from ...browser.network.request import endpoint_of
from ...browser.world import Element
from .. import timing
from ..errors import Stop
from ..locate import locate
from ..run import Turn
from ..search.lookup import Lookup
from ..search.reachability import turn_page
from ..search.records import MAX_PAGES
from ..waits import await_settled
from .side_run import LOST_WAY, retrace, side_run, way_to


async def require_no_namesake(commit: Turn) -> None:
    way = way_to(commit)
    for pick in [one for one in way if one.namesake_pages]:
        pages, pick.namesake_pages = pick.namesake_pages, 0
        try:
            async with side_run(commit.run, apart=True) as side, aclosing(retrace(side, way)) as turns:
                again = await anext(double async for turn, double in turns if turn is pick)
                found = await locate(again) and await _has_namesake(again, pages, len(pick.act.context.cells))
        except LOST_WAY:
            continue  # the one on the page that was searched is then all that is known
        if found is None and pages == MAX_PAGES:
            raise Stop(
                f'the list has over {MAX_PAGES} more pages, where another "{pick.record}" could be',
                "ambiguous",
                "; teach the task with the list's search",
            )
        if found:
            raise Stop(
                f'the list has another "{pick.record}" on a later page, and it must be exactly one',
                "ambiguous",
            )


async def _has_namesake(turn: Turn, pages: int, cells: int) -> bool | None:
    """None if the list goes on after these pages."""
    assert turn.step.target
    lookup = Lookup(turn, turn.step.target, turn.evidence.element if turn.evidence else None)
    here, first, seen = endpoint_of(turn.tab.page.url), None, set[str]()
    rows = 0
    for page in range(1, pages + 2):
        match = await lookup.look()
        if match.state in ("ambiguous", "many_rows"):
            return True
        if not match.world or not endpoint_of(turn.tab.page.url).startswith(here.rstrip("*/")):
            return False
        state = await match.world.call("listState", lookup.query)
        if state in seen:  # it stays on its last page, leads round to its first, or has only empty ones left
            return False
        seen.add(state)
        top = state.split("|")[1:4]
        first = first or top  # a list that only grew still starts as it did
        if (
            match.element
            and top != first
            and abs(len((await match.element.call("contextOf", False))["cells"]) - cells) < 2
        ):
            return True
        pager = await match.world.call("nextPage")
        rows += await match.world.call("countRecords", lookup.query)
        if pager is None or not await turn_page(turn, Element(match.world, pager), page, rows):
            return False
        await await_settled(turn, timing.LIST_QUIET)
    return None
