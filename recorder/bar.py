"""The teaching bar: what it shows, and what its buttons do."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from ..browser.world import Gone
from ..models.quoting import clip
from .capture.events import Brief, Event
from .capture.log import Log
from .capture.page import Capture
from .cautions import caution_for
from .generalise import gestures_of
from .gestures.merge import READS, Gesture

REFRESH_DELAY = 0.15
HOW_TO_PICK = "Click a value to read it. For a whole table or list, click its header or hold Shift."


class Bar:
    """Drawn in the page. A bar that is shown elsewhere overrides `draw`."""

    def __init__(self, brief: Brief, log: Log, done: asyncio.Event, say: Callable[[str], None]) -> None:
        self.capture: Capture
        self._brief, self._log, self._finished, self._say = brief, log, done, say
        self._stale = asyncio.Event()
        self._note = ""
        self._at_top = False
        self._paused_on = ""
        self.picking = False
        self._presses = 0  # of the Read button

    @property
    def open_press(self) -> int:
        """The number of the press whose click is still to come, or 0."""
        return self._presses * self.picking

    def hear(self, event: Event) -> None:
        self.picking &= event.kind != "unreadable"
        if event.kind == "bar":
            self._note = ""
            getattr(self, f"_{event.value}")(event)
        elif event.kind in READS and not event.copied:
            self.picking, self._note = False, "" if self.capture.paused else _what_was_read(event)
        elif event.kind == "closed" and not self.capture.window.tabs:
            self._finished.set()
        elif (caution := caution_for(event)) and caution != self._note and not self.capture.paused:
            self._note = caution
            self._say(caution)
        self._stale.set()

    def gestures(self) -> list[Gesture]:
        """What has been shown so far, starting with the opening of the page."""
        return gestures_of(self._brief, self._log.events)

    async def keep_drawn(self) -> None:
        while True:
            steps = len(self.gestures()[1:])
            await self.draw(
                {"steps": steps, "paused": self.capture.paused, "note": self._note, "atTop": self._at_top}
            )
            await asyncio.sleep(REFRESH_DELAY)
            await self._stale.wait()
            self._stale.clear()

    async def remove(self) -> None:
        await self.draw(None)

    async def draw(self, state: dict[str, object] | None) -> None:
        for tab in self.capture.window.tabs:
            with suppress(Gone, TimeoutError):
                async with asyncio.timeout(2):  # an open dialog holds up its tab
                    await tab.call_everywhere("setPicking", self.open_press * (state is not None))
                    await tab.main.call("showBar", state)

    def _pause(self, event: Event) -> None:
        self.capture.paused = not self.capture.paused
        if self.capture.paused:
            self._paused_on = event.page
        elif event.page != self._paused_on:
            self._log.append(
                Event(kind="open", at=event.at, tab=event.tab, url=event.page, page=self._paused_on)
            )

    def _undo(self, event: Event) -> None:
        gestures = self.gestures()[1:]
        if gestures:
            self._log.append(Event(kind="undo", at=event.at, since=gestures[-1].began))
            self._note = "That step is out of the recipe. What it did on the page is not undone."

    def _read(self, _: Event) -> None:
        self.picking, self._presses = not self.picking, self._presses + 1
        self._note = HOW_TO_PICK if self.picking else ""

    def _move(self, _: Event) -> None:
        self._at_top = not self._at_top

    def _done(self, _: Event) -> None:
        self._finished.set()


def _what_was_read(event: Event) -> str:
    if not event.listing:
        return f'Read "{clip(event.value, 60)}". Type it somewhere, and a run will type what it reads.'
    more = " A run will read every page." if event.listing.more else ""
    return f"Read the columns {clip(', '.join(event.listing.names), 120)}.{more}"
