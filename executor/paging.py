"""Turning a list's pages to a position in it, or back to a record that is on an earlier page."""

from ..browser.world import Element
from .hunt import Hunt, Outcome
from .lists import MAX_PAGES, look_further
from .reach import click_aside
from .waits import await_settled


async def count_on(hunt: Hunt) -> Outcome:
    """The fifth result may be the second of the next page."""
    turn, seen = hunt.turn, []
    while hunt.target.counted and hunt.sighting.state == "absent" and (world := hunt.sighting.world):
        page = await world.call("countPlaces", hunt.query)
        hunt.hint = f"There are {turn.passed + len(page['texts'])}"
        is_here = 0 < hunt.query["nth"] <= len(page["texts"])  # that item, but without such a control
        if is_here or page["next"] is None or page["texts"] in seen or len(seen) == MAX_PAGES:
            break
        seen.append(page["texts"])
        if not await click_aside(turn, Element(world, page["next"])):
            break
        await await_settled(turn)
        if world := (await hunt.look()).world:
            now = (await world.call("countPlaces", hunt.query))["texts"]
            turn.passed += 0 if now[: len(page["texts"])] == page["texts"] else len(page["texts"])
        await hunt.look()
    return await hunt.found()


async def look_back(hunt: Hunt) -> Outcome:
    """A loop's last pass, or reading the list, may have left it on a later page."""
    turn, seen = hunt.turn, set()
    if not (turn.run.iteration or turn.run.tables) or hunt.target.role == "option":
        return None
    while (world := hunt.sighting.world) and len(seen) < MAX_PAGES:
        state, back = await world.call("listState", hunt.query), await world.call("earlierPage", hunt.query)
        if back is None or state in seen or not await click_aside(turn, Element(world, back)):
            break
        seen.add(state)
        if (await hunt.look()).state not in ("absent", "no_row"):
            return await hunt.found()
    return await look_further(hunt) if seen else None
