"""Editing a table's cell is one gesture, however its editor was opened."""

from collections.abc import Callable

from ..capture.events import Described
from .merge import Gesture

_OPENING_KEYS = (
    "Enter",
    "F2",
    "Delete",
    "Backspace",
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowRight",
    "Tab",
)


def with_cell_edits(gestures: list[Gesture], mentioned: Callable[[str], bool]) -> list[Gesture]:
    kept: list[Gesture] = []
    editor: Described | None = None
    for gesture in gestures:
        if gesture.kind == "press" and gesture.is_on(editor):
            gesture.amend(element=None, leaves_cell=True)  # the run's own editor has the focus
        elif gesture.kind == "fill" and (cell := gesture.event.cell):
            start = len(kept)
            while start > 1 and _opens_editor(kept[start - 1], gesture, cell):
                start -= 1
            clicked = next((one.element for one in kept[start:] if _is_on_cell(one, cell)), None)
            if clicked or any(mentioned(row.text) for row in cell.row_texts if row.column):
                editor = gesture.element
                kept[start:] = [_as_cell_edit(gesture, kept[start:], clicked or cell)]
                continue
        kept.append(gesture)
    return kept


def _is_on_cell(gesture: Gesture, cell: Described) -> bool:
    element = gesture.element
    return (
        gesture.kind in ("click", "double_click")
        and element is not None
        and element.role in ("text", "element")
        and element.cell is not None
        and element.cell.is_at(cell.cell)
    )


def _opens_editor(gesture: Gesture, fill: Gesture, cell: Described) -> bool:
    if gesture.kind == "press":
        is_outside_fields = gesture.element is None and not gesture.event.leaves_cell
        return (
            is_outside_fields
            and not gesture.sent
            and (_is_character(gesture) or gesture.event.key in _OPENING_KEYS)
        )
    return _is_on_cell(gesture, cell) or (gesture.kind == "click" and gesture.is_on(fill.element))


def _is_character(gesture: Gesture) -> bool:
    return gesture.kind == "press" and len(gesture.event.key) == 1


def _as_cell_edit(fill: Gesture, opening: list[Gesture], cell: Described) -> Gesture:
    """`cell` may be a text in it, as that was clicked."""
    assert fill.element and cell.cell
    held = cell.cell.text or fill.event.had
    element = cell.model_copy(
        update={
            "role": "cell",
            "name": cell.column,
            "labelled": False,
            "twins": 1,
            "input_type": "text",
            "numeric": fill.element.numeric,
            "context": cell.context and cell.context.model_copy(update={"held": held}),
        }
    )
    first = next(iter(opening), fill)
    changes = {"element": element, "picture": first.event.picture or fill.event.picture}
    if any(map(_is_character, opening)):  # typing over a cell replaces its text
        changes |= {"before": "", "had": held, "retyped": True}
    effects = [effect for one in (*opening, fill) for effect in one.effects]
    return Gesture("fill", fill.event.model_copy(update=changes), first.began, first.page, effects)
