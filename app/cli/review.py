"""The review after teaching: see the steps, and mend them before they are saved."""

import shlex
from dataclasses import replace
from typing import TYPE_CHECKING

from ...recipes import editing
from ...recipes.errors import InputError
from ...recipes.steps import walk
from .display import show_recipe
from .keyboard import confirm, prompt
from .terminal import note, table

if TYPE_CHECKING:
    from .. import Lesson

_HELP = (
    ("rename OLD NEW", "rename a parameter"),
    ("fix NAME [VALUE]", "always use this value, or the one shown"),
    ("default NAME [VALUE]", "set a default; with no value, require one"),
    ("commit N", "mark or unmark step N as one that changes something"),
    ("drop N", "remove step N"),
    ("undo", "take back the last edit"),
    ("discard", "save nothing"),
)


def review(lesson: "Lesson") -> "Lesson | None":
    """Ctrl-C here saves too: a demonstration is lost only by asking for that."""
    edits = [lesson]
    _show(lesson)
    while line := (prompt("\nPress Enter to save, or type an edit:") or "").strip():
        if line == "discard":
            if confirm("Discard this demonstration?"):
                return None
            continue
        try:
            edits = (edits[:-1] or edits) if line == "undo" else [*edits, _edit(edits[-1], line)]
        except InputError as error:
            note(str(error), "red")
        else:
            _show(edits[-1])
    return edits[-1]


def _show(lesson: "Lesson") -> None:
    note()
    show_recipe(lesson.recipe, stderr=True)
    for warning in lesson.warnings:
        note(f"Warning: {warning}", "yellow")
    note("\nEdits", "bold")
    table(("", ""), [(f"  {command}", meaning) for command, meaning in _HELP], stderr=True)


def _edit(lesson: "Lesson", line: str) -> "Lesson":
    taught = (lesson.recipe, lesson.evidence)
    try:
        words = shlex.split(line)
    except ValueError:
        raise InputError("A quotation mark is not closed.") from None
    match words:
        case ["rename", old, new]:
            recipe, evidence = editing.rename_param(*taught, old, new)
        case ["fix", name, *value]:
            recipe, evidence = editing.fix_param(*taught, name, " ".join(value) if value else None)
        case ["default", name, *value]:
            recipe, evidence = editing.set_default(*taught, name, " ".join(value) if value else None)
        case ["commit", number] if number.isdecimal():
            commits = {place for place, step in enumerate(walk(lesson.recipe.steps), 1) if step.commit}
            recipe, evidence = editing.set_commit(*taught, int(number), int(number) not in commits)
        case ["drop", number] if number.isdecimal():
            recipe, evidence = editing.remove_step(*taught, int(number))
        case _:
            raise InputError(f"The edits are: {', '.join(command for command, _ in _HELP)}.")
    return replace(lesson, recipe=recipe, evidence=evidence)
