"""Opening the editor of a table's cell."""

from contextlib import suppress

from ...browser.world import Element, Gone
from .. import timing
from ..errors import Stop
from ..run import Turn
from ..search.query import search
from ..search.reachability import shielded_click
from ..timing import until_page
from ..waits import await_requests


async def open_editor(turn: Turn) -> Element:
    """Tables differ in what opens one. Only a field that is in that very cell, or lies over it, counts."""
    cell, keyboard = turn.target_element, turn.tab.page.keyboard
    box, found = await cell.call("boxOf"), []

    async def is_open() -> bool:
        nonlocal cell, box
        assert turn.step.target
        # A grid that scrolls or redraws may show another row in the same element.
        again = await search(turn, turn.step.target, turn.evidence.element if turn.evidence else None)
        cell = again.element or cell
        found[:] = [await cell.world.call("openEditor", None, box)]
        with suppress(Gone):
            box = await cell.call("boxOf")
            found[:] = [await cell.call("openEditor", box)]
        return found[0] is not None

    ways = (
        lambda: shielded_click(turn, cell),
        lambda: shielded_click(turn, cell, click_count=2),
        lambda: keyboard.press("F2"),
        lambda: keyboard.press("Enter"),
    )
    for way in ways:
        if await is_open():
            break
        await way()
        if not await until_page(is_open, timing.REACTION):
            await await_requests(turn.run)
    if not await is_open():
        raise Stop("the cell opened no editor, so it may be read-only")
    return Element(cell.world, found[0])
