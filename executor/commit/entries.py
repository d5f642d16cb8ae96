"""Making sure that a form still holds what the run put in it when the commit comes."""

import asyncio
import time
from contextlib import suppress

from ...browser.world import Gone
from .. import timing
from ..actions import ACTIONS
from ..actions.typing import became_chips, same_text
from ..errors import Stop
from ..locate import locate
from ..run import Turn
from ..waits import await_effects


async def remember(turn: Turn) -> None:
    run = turn.run
    if turn.step.commit or turn.report.block == "login":
        run.position.entries = []
    elif turn.step.sets_field and turn.step.action.role != "cell":  # whose editor closes, or serves another
        run.position.entries = [entry for entry in run.position.entries if entry.element != turn.element]
        turn.entered.text, turn.entered.at = await _held(turn), time.time()
        run.position.entries.append(turn)
    else:
        # A click or a key may rightly empty a field, or complete it from a list.
        run.position.entries = [entry for entry, intact in await _states(run.position.entries) if intact]


async def locate_retyping(turn: Turn) -> bool:
    """A field that suggests drops its text and its options when a redrawn form takes the focus away."""
    try:
        return await locate(turn)
    except Stop:
        search, target = turn.previous, turn.step.target
        if not (search and search.step.kind == "fill" and target and target.role == "option"):
            raise
        held = await _held(search)
        if (
            search.step.commit
            or held is None
            or any(same_text(held, one) for one in search.act.texts["text"])
        ):
            raise
    await ACTIONS["fill"](search)
    await await_effects(search)
    return await locate(turn)


async def verify(turn: Turn) -> None:
    """A late script may have reset a field. It is set once more, and then must stay."""
    await _await_editors(turn)
    set_again: set[Turn] = set()
    while undone := [entry for entry, intact in await _states(turn.run.position.entries) if intact is False]:
        entry = undone[0]
        if entry in set_again or getattr(entry.step.action, "at", None):
            raise Stop(f"the page undid step {entry.report.number} ({entry.report.words})")
        set_again.add(entry)
        await ACTIONS[entry.step.kind](entry)


async def _states(entries: list[Turn]) -> list[tuple[Turn, bool | None]]:
    return list(zip(entries, await asyncio.gather(*map(_is_intact, entries)), strict=True))


async def _await_editors(turn: Turn) -> None:
    """An editor hands its text to the form a moment after the last key, and shows no sign of it."""
    for entry in turn.run.position.entries:
        remaining = entry.entered.at + timing.EDITOR_HANDOVER - time.time()
        with suppress(Gone):
            if remaining > 0 and entry.element and entry.entered.in_editor:
                await entry.element.world.call("nextTask", 1000 * remaining)


async def _held(turn: Turn) -> str | None:
    with suppress(Gone):
        if turn.element:
            state = await turn.element.call("fieldState")
            turn.entered.in_editor = state["kind"] in ("rich", "code")
            if turn.step.kind == "fill" and became_chips(state, typed := turn.act.texts["text"][0]):
                return typed
            return str(state["ticked"]) if turn.step.kind == "check" else state["value"]
    return None


async def _is_intact(entry: Turn) -> bool | None:
    """None if the field is no longer there to ask."""
    held = await _held(entry)
    return None if held is None or entry.entered.text is None else same_text(held, entry.entered.text)
