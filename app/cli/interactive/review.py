"""The review after teaching: see the steps, and mend them before they are saved."""

import re
import shlex
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import ValidationError

from ....recipes.editing import edits, pointing
from ....recipes.editing.forms import Loop
from ....recipes.editing.repeats import Repeat, repeats
from ....recipes.errors import InputError
from ....recipes.revising.changes import changes_between
from ....recipes.steps import Ask, Condition, Extract, walk
from ....store.home import Home
from ..terminal.display import show_changes, show_recipe
from ..terminal.keyboard import answer_to, confirm
from ..terminal.output import note, table
from .proposals import warn

if TYPE_CHECKING:
    from ... import Lesson

_HELP = (
    ("vary N [NAME]", "what step N enters or chooses should vary"),
    ("same N", "it is always the same"),
    ("row N TEXT", "this text, or this column, is the name of step N's row"),
    ("commit N", "step N saves, or it does not"),
    ("skip N", "remove step N"),
    ("rename OLD NEW", "rename a parameter or an output"),
    ("fix NAME [VALUE]", "always use this value, or the one shown"),
    ("default NAME [VALUE]", "set a default; with no value, require one"),
    ("secret NAME | N | login N", "make a parameter, or what that step types, a secret"),
    ("if N[-M] NAME [VALUE]", "take those steps only if the parameter is yes, or is this value"),
    ("if N[-M] shows TEXT", "or only if the page shows this text; `unless` is the opposite"),
    ("ask N NAME QUESTION [CHOICE]...", "after step N, ask the model about the page"),
    ("extract N NAME...", "after step N, have the model find these values on the page"),
    ("undo", "take back the last edit"),
    ("discard", "save nothing"),
)


def review(lesson: "Lesson") -> "Lesson | None":
    """Ctrl-C here saves too: a demonstration is lost only by asking for that."""
    versions = [lesson]
    _show(lesson)
    while line := answer_to("\nPress Enter to save, or type an edit:"):
        if line == "discard":
            if confirm("Discard this demonstration?"):
                return None
            continue
        try:
            versions = (
                (versions[:-1] or versions) if line == "undo" else [*versions, _edit(versions[-1], line)]
            )
        except InputError as error:
            note(str(error), "red")
        except ValidationError as error:
            note(f"{error.errors()[0]['msg'].removeprefix('Value error, ')}.", "red")
        else:
            _show(versions[-1])
    return versions[-1]


def _show(lesson: "Lesson") -> None:
    note()
    show_recipe(lesson.recipe, lesson.evidence, stderr=True)
    if lesson.earlier and lesson.is_example:
        note("\nWhat this example changes", "bold")
        show_changes(changes_between(lesson.earlier, lesson.recipe), stderr=True)
    warn(lesson.warnings)
    if lesson.earlier:
        from ...dependants import affected

        warn(affected(Home(), lesson.earlier, lesson.recipe))
    for repeat in repeats(lesson.recipe, lesson.evidence)[:1]:
        _offer(lesson, repeat)
    note("\nEdits", "bold")
    table(("", ""), [(f"  {command}", meaning) for command, meaning in _HELP], stderr=True)


def _offer(lesson: "Lesson", repeat: Repeat) -> None:
    first, items = (
        len(list(walk(lesson.recipe.steps[: repeat.start]))) + 1,
        ", ".join(f'"{one}"' for one in repeat.items),
    )
    note(
        f"\nSteps {first} to {first + repeat.end - repeat.start - 1} do the same for {items}. To loop, type",
        "bold",
    )
    ways = [("each [NAME]", "for each item of a list parameter")] * (not repeat.one_name)
    if repeat.rows:
        ways += [
            (f"each row {shlex.quote(column)}", f'for each row that has "{text}" there')
            for column, text in repeat.shared.items()
        ]
        ways.append(("each row", "for every row"))
    table(("", ""), [(f"  {command}", meaning) for command, meaning in ways], stderr=True)


def _loop(lesson: "Lesson", words: list[str]) -> edits.Edited:
    if words[:1] == ["row"]:
        loop = Loop(edit="loop", over="rows", alike_in=words[1:])
    else:
        loop = Loop(edit="loop", over="list", name="_".join(words) or None)
    return loop.apply(lesson.recipe, lesson.evidence)


def _condition(lesson: "Lesson", name: str, text: str, negated: bool) -> Condition:
    if name == "shows" and text:
        return Condition.model_validate({"shows": {"text": text}, "not": negated})
    hole = f"{{outputs.{name}}}" if _is_output(lesson, name) else f"{{{name}}}"
    return Condition.model_validate({"value": hole, "is": text or None, "not": negated})


def _is_output(lesson: "Lesson", name: str) -> bool:
    return name not in lesson.recipe.params and any(
        name in step.outputs() for step in lesson.recipe.all_steps()
    )


def _with_secret(lesson: "Lesson", which: str) -> "Lesson":
    from ...concealing import Choice, conceal, describe

    recipe, evidence, secret = conceal(lesson.recipe, lesson.evidence, Choice.named(which))
    note(describe(recipe.name, secret))
    made = [*lesson.made_secret, secret]
    return replace(lesson, recipe=recipe, evidence=evidence, pictures={}, made_secret=made)


def _renamed(lesson: "Lesson", old: str, new: str) -> "Lesson":
    made = [replace(one, name=new) if one.is_param and one.name == old else one for one in lesson.made_secret]
    return replace(lesson, made_secret=made)


def _edit(lesson: "Lesson", line: str) -> "Lesson":
    taught = (lesson.recipe, lesson.evidence)
    try:
        words = shlex.split(line.replace("\\", "\\\\") if sys.platform == "win32" else line)
    except ValueError:
        raise InputError("A quotation mark is not closed.") from None
    match words:
        case ["rename", old, new] if _is_output(lesson, old):
            recipe, evidence = edits.rename_output(*taught, old, new)
        case ["vary", number, *name] if number.isdecimal():
            recipe, evidence = pointing.vary(*taught, int(number), "_".join(name) or None)
        case ["same", number] if number.isdecimal():
            recipe, evidence = pointing.keep_same(*taught, int(number))
        case ["row", number, *text] if number.isdecimal():
            recipe, evidence = pointing.name_row(*taught, int(number), " ".join(text))
        case ["each", *rest]:
            recipe, evidence = _loop(lesson, rest)
        case [("if" | "unless") as word, span, name, *text] if re.fullmatch(r"\d+(-\d+)?", span):
            first, _, last = span.partition("-")
            when = _condition(lesson, name, " ".join(text), word == "unless")
            recipe, evidence = edits.make_conditional(*taught, int(first), int(last or first), when)
        case ["ask", number, name, question, *choices] if number.isdecimal():
            step = Ask.model_validate({"ask": {"question": question, "as": name, "choices": choices}})
            recipe, evidence = edits.add_step(*taught, int(number), step)
        case ["extract", number, *names] if number.isdecimal() and names:
            step = Extract.model_validate({"extract": {"fields": dict.fromkeys(names, "text")}})
            recipe, evidence = edits.add_step(*taught, int(number), step)
        case ["rename", old, new]:
            recipe, evidence = edits.rename_param(*taught, old, new)
            lesson = _renamed(lesson, old, new)
        case ["fix", name, *value]:
            recipe, evidence = edits.fix_param(*taught, name, " ".join(value) if value else None)
        case ["default", name, *value]:
            recipe, evidence = edits.set_default(*taught, name, " ".join(value) if value else None)
        case ["secret", *which]:
            return _with_secret(lesson, " ".join(which))
        case ["commit", number] if number.isdecimal():
            commits = {place for place, step in enumerate(walk(lesson.recipe.steps), 1) if step.commit}
            recipe, evidence = edits.set_commit(*taught, int(number), int(number) not in commits)
        case ["skip", number] if number.isdecimal():
            recipe, evidence = edits.remove_step(*taught, int(number))
        case _:
            raise InputError(f"The edits are: {', '.join(command for command, _ in _HELP)}.")
    return replace(lesson, recipe=recipe, evidence=evidence)
