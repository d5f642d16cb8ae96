"""The gestures that demonstrations are written in.

One demonstration plays two parts. As a person it moves the mouse, types key by key, pauses, and looks at
the outcome. As a script it does what Playwright's codegen would have written down for those gestures.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from playwright.async_api import Locator, Page

PAUSE_SECONDS = 0.35
KEY_MILLISECONDS = 30


@dataclass(frozen=True)
class Manner:
    person: bool = True
    recorded: bool = False  # only the recorder keeps an Alt-click from the page
    # Sees each element before it is used, with the gesture's name, and may put another in its place.
    watch: Callable[[Locator, str], Awaitable[Locator]] | None = None


manner: ContextVar[Manner] = ContextVar("manner", default=Manner(recorded=True))  # noqa: B039  # frozen


@contextmanager
def unwatched() -> Iterator[None]:
    token = manner.set(replace(manner.get(), watch=None))
    try:
        yield
    finally:
        manner.reset(token)


async def pause(seconds: float = PAUSE_SECONDS) -> None:
    if manner.get().person:
        await asyncio.sleep(seconds)


async def see(locator: Locator) -> None:
    """Look at an outcome. Codegen writes nothing for a look."""
    if manner.get().person:
        await locator.first.wait_for()
        await pause()


async def _reach(locator: Locator, gesture: str) -> Locator:
    how = manner.get()
    if how.watch:
        locator = await how.watch(locator, gesture)
    if how.person:
        await locator.wait_for()
        await locator.page.wait_for_load_state()
        await pause()
    return locator


async def click(locator: Locator, button: Literal["left", "right"] = "left") -> None:
    await (await _reach(locator, "click")).click(button=button, delay=40 if manner.get().person else 0)


async def click_and_confirm(locator: Locator) -> None:
    """Click, and answer OK to the browser's own question."""
    locator.page.once("dialog", lambda dialog: dialog.accept())
    await click(locator)


async def double_click(locator: Locator) -> None:
    await (await _reach(locator, "click")).dblclick()


async def hover(locator: Locator) -> None:
    await (await _reach(locator, "hover")).hover()


async def write(locator: Locator, text: str) -> None:
    """Replace a field's text."""
    field = await _reach(locator, "write")
    await field.click()
    if not manner.get().person:
        await field.fill(text)
        return
    if await field.evaluate("field => field.value ?? field.textContent"):
        await field.page.keyboard.press("ControlOrMeta+a")
    await keys(field.page, text)


async def mistype(locator: Locator, text: str) -> None:
    """Write with a slip, and correct it."""
    if not manner.get().person:
        await write(locator, text)
        return
    await write(locator, text[:-1] + "qx")
    for _ in "qx":
        await press(locator.page, "Backspace")
    await keys(locator.page, text[-1])


async def stray_click(locator: Locator) -> None:
    """Click something that does nothing, such as a heading."""
    if manner.get().person:
        await click(locator)


async def read(locator: Locator, *, whole_list: bool = False) -> None:
    """Point at a value for the recorder to read, or at a cell or a card to have its whole list read."""
    await _reach(locator, "read")
    if manner.get().recorded:
        await locator.click(modifiers=["Alt", "Shift"] if whole_list else ["Alt"])
        await pause()


async def write_date(locator: Locator, day: str) -> None:
    """Fill the browser's own date field, which a person types month first."""
    field = await _reach(locator, "write")
    if not manner.get().person:
        await field.fill(day)
        return
    await field.click(position={"x": 20, "y": 15})
    await keys(field.page, f"{date.fromisoformat(day):%m%d%Y}")


async def keys(page: Page, text: str) -> None:
    """Type wherever the caret is."""
    await pause(0.15)
    await page.keyboard.type(text, delay=KEY_MILLISECONDS if manner.get().person else 0)


async def press(page: Page, key: str) -> None:
    await pause()
    await page.keyboard.press(key)


async def choose(locator: Locator, label: str) -> None:
    field = await _reach(locator, "choose")
    if manner.get().person:
        await field.focus()
    await field.select_option(label=label)


async def upload(locator: Locator, path: str) -> None:
    """Click what opens the file chooser, and pick a file in it."""
    opener = await _reach(locator, "upload")
    async with opener.page.expect_file_chooser() as chooser:
        await opener.click(force=True)  # a see-through file input may lie over the button
    await pause()
    await (await chooser.value).set_files(path)
