"""Rows that are selected by clicking them with Control held are ticked, though they have no checkbox."""

from itertools import pairwise

from .merge import Gesture


def note_selections(gestures: list[Gesture]) -> None:
    for first, second in pairwise(gestures):
        if _is_on_row(first) and _is_on_row(second) and second.event.holding == ["ControlOrMeta"]:
            is_first_plain = not first.event.holding
            first.amend(selects=True)
            second.amend(selects=True, holding=[] if is_first_plain else second.event.holding)


def _is_on_row(gesture: Gesture) -> bool:
    """A link that is clicked so opens a tab."""
    element = gesture.element
    return (
        gesture.kind == "click"
        and element is not None
        and any(row.in_list for row in element.row_texts)
        and gesture.event.holding in ([], ["ControlOrMeta"])
        and not any(effect.tab > gesture.event.tab for effect in gesture.of("navigated", "loaded"))
    )
