"""Making sure that a form still holds what the run put in it when the commit comes."""

import asyncio
import time
from contextlib import suppress

from ..browser.world import Gone
from . import timing
from .actions import ACTIONS
from .actions.typing import same_text
from .endings import Stop
from .run import Turn

ENTRY_KINDS = ("fill", "select", "check")


async def remember(turn: Turn) -> None:
    run = turn.run
    if turn.step.commit or turn.report.block == "login":
        run.entries = []
    elif turn.step.kind in ENTRY_KINDS:
        run.entries = [entry for entry in run.entries if entry.element != turn.element]
        turn.held, turn.set_at = await _held(turn), time.time()
        run.entries.append(turn)
    else:
        # A click or a key may rightly empty a field, or complete it from a list.
        run.entries = [entry for entry, intact in await _states(run.entries) if intact]


async def verify(turn: Turn) -> None:
    """A late script may have reset a field. It is set once more, and then must stay."""
    await _await_editors(turn)
    mended: set[Turn] = set()
    while undone := [entry for entry, intact in await _states(turn.run.entries) if intact is False]:
        entry = undone[0]
        if entry in mended or getattr(entry.step.action, "at", None):
            raise Stop(f"the page undid step {entry.report.number} ({entry.report.words})")
        mended.add(entry)
        await ACTIONS[entry.step.kind](entry)


async def _states(entries: list[Turn]) -> list[tuple[Turn, bool | None]]:
    return list(zip(entries, await asyncio.gather(*map(_is_intact, entries)), strict=True))


async def _await_editors(turn: Turn) -> None:
    """An editor hands its text to the form a moment after the last key, and shows no sign of it."""
    for entry in turn.run.entries:
        remaining = entry.set_at + timing.EDITOR_HANDOVER - time.time()
        with suppress(Gone):
            if remaining > 0 and entry.element and entry.is_editor:
                await entry.element.world.call("nextTask", 1000 * remaining)


async def _held(turn: Turn) -> str | None:
    with suppress(Gone):
        if turn.element:
            state = await turn.element.call("fieldState")
            turn.is_editor = state["kind"] in ("rich", "code")
            return str(state["ticked"]) if turn.step.kind == "check" else state["value"]
    return None


async def _is_intact(entry: Turn) -> bool | None:
    """None if the field is no longer there to ask."""
    held = await _held(entry)
    return None if held is None or entry.held is None else same_text(held, entry.held)
