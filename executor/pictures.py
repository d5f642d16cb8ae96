"""A run's pictures: the page before each step, and as a stop left it."""

import asyncio
from contextlib import suppress

from ..browser.pictures import Picture, take_picture
from .run import Run, Turn

LAST_PICTURE = 3  # seconds to wait for it


async def picture_step(turn: Turn) -> None:
    """Fields that are set one after another, on a page that holds still, share a picture."""
    run, previous = turn.run, turn.previous
    if not turn.element or not run.spec.pictures or turn.report.block == "login":
        return
    is_main = turn.tab.is_main(turn.element.world)
    place = await turn.element.call("placeInView") if is_main else {}
    turn.view, turn.report.outline = (turn.element.world, place.get("view")), place.get("outline")
    if previous and is_main and previous.view == turn.view and turn.step.sets_field:
        turn.picture = previous.picture
    else:
        turn.picture = await take_picture(turn.tab, run.redact.secrets)


async def picture_stop(run: Run) -> None:
    if run.turns and run.window.tabs:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_PICTURE):
                turn = run.turns[-1]
                tab = run.window.tabs[min(turn.step.tab, len(run.window.tabs)) - 1]
                turn.picture, turn.report.outline = await take_picture(tab, run.redact.secrets), None


def save_pictures(run: Run) -> None:
    names: dict[Picture, str] = {}
    for number, turn in enumerate(run.turns, 1):
        if turn.picture and turn.picture not in names:
            names[turn.picture] = f"{number}.jpg"
            (run.services.home.run_folder(run.id) / f"{number}.jpg").write_bytes(turn.picture.finished())
        turn.report.picture = names[turn.picture] if turn.picture else None
