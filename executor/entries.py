"""Making sure that a form still holds what the run put in it when the commit comes."""

from contextlib import suppress

from ..browser.world import Gone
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
        turn.held = await _held(turn)
        run.entries.append(turn)
    else:
        # A click or a key may rightly empty a field, or complete it from a list.
        run.entries = [entry for entry in run.entries if await _is_intact(entry)]


async def verify(turn: Turn) -> None:
    """A late script may have reset a field. It is set once more, and then must stay."""
    for attempt in ("mend", "check"):
        for entry in turn.run.entries:
            if await _is_intact(entry) is not False:
                continue
            if attempt == "check" or getattr(entry.step.action, "at", None):
                raise Stop(f"the page undid step {entry.report.number} ({entry.report.words})")
            await ACTIONS[entry.step.kind](entry)


async def _held(turn: Turn) -> str | None:
    with suppress(Gone):
        if turn.element:
            state = await turn.element.call("fieldState")
            return str(state["ticked"]) if turn.step.kind == "check" else state["value"]
    return None


async def _is_intact(entry: Turn) -> bool | None:
    """None if the field is no longer there to ask."""
    held = await _held(entry)
    return None if held is None or entry.held is None else same_text(held, entry.held)
