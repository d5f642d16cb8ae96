"""What cannot be replayed, said at once while teaching and again in the review."""

from collections.abc import Sequence

from .events import Event


def caution_for(event: Event) -> str | None:
    if event.kind == "unreachable":
        return f"What you do inside <{event.value}> cannot be recorded: it is a closed shadow root."
    if event.canvas:
        return "A click on a drawing (canvas) is replayed at its middle, not where you clicked."
    if (
        event.kind == "click"
        and event.element
        and event.element.reacts
        and not event.element.nth
        and event.element.name
    ):
        return f'"{event.element.name}" could not be found again by its name, so a run may stop there.'
    return None


def cautions(events: Sequence[Event]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(caution_for, events))))
