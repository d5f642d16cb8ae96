"""Clicking and hovering."""

from contextlib import suppress

from playwright.async_api import Error as PlaywrightError

from ...recipes.steps import Click, selects_row
from ..errors import Missed
from ..run import Turn
from ..search.reachability import point_of, shielded_click


async def click(turn: Turn) -> None:
    assert isinstance(turn.step, Click)
    keyboard, previous = turn.tab.page.keyboard, turn.previous
    adds = turn.step.selects and previous is not None and selects_row(previous.step)
    keys = turn.step.holding or ["ControlOrMeta"] * adds
    for key in keys:
        await keyboard.down(key)
    try:
        await shielded_click(turn, turn.target_element)
    finally:
        for key in keys:
            with suppress(PlaywrightError):
                await keyboard.up(key)


async def double_click(turn: Turn) -> None:
    await shielded_click(turn, turn.target_element, click_count=2)


async def right_click(turn: Turn) -> None:
    await shielded_click(turn, turn.target_element, button="right")


async def hover(turn: Turn) -> None:
    if not (point := await point_of(turn, turn.target_element)):
        raise Missed
    await turn.tab.page.mouse.move(*point, steps=2)
