"""Making a loop of steps that repeat: over a list parameter, or over all the rows that match."""

import re
from collections.abc import Mapping, Sequence

from ..errors import InputError
from ..evidence import Evidence
from ..names import plural, unused_name
from ..outputs import Rows
from ..params import Param
from ..recipe import Recipe
from ..steps import Check, ForEach, Step
from ..target import Scope
from ..template import Hole, literal, placeholders, sole_hole
from ..values import AND
from .edits import Draft, Edited, rewrite_step, taken_names
from .repeats import Repeat, names_in, naming_cell, with_hole

JOINT = rf"(?:, ?(?:{AND} )?| {AND} |[、，]|と|和|以及)"


def enumeration(names: Sequence[str], example: str) -> re.Match[str] | None:
    """Where the example lists the parameters, as in `{a}, {b} and {c}`."""
    item = rf"[\"“'‘]?\{{(?:{'|'.join(map(re.escape, names))})\}}[\"”'’]?"
    return re.search(rf"{item}(?:{JOINT}{item}){{{len(names) - 1}}}", example) if names else None


def over_list(recipe: Recipe, evidence: Evidence, repeat: Repeat, name: str | None = None) -> Edited:
    if repeat.one_name:
        raise InputError("These rows are known only by what they share, so loop over the rows that match.")
    draft = Draft(recipe, evidence)
    loop = _fold(draft, repeat)
    name = name or unused_name(_list_name(loop.item), taken_names(draft.recipe))
    if name in draft.recipe.params or name == loop.item:
        raise InputError(f'{recipe.name} already uses the name "{name}".')
    choices = recipe.params[repeat.names[0]].choices if repeat.names else []
    draft.recipe.params[name] = Param(
        type="list", example=repeat.items, choices=choices, others=bool(choices)
    )
    loop.for_each = name
    for step in draft.recipe.steps[repeat.start + 1 :]:
        for item in repeat.names:
            one = str(Hole(name, "last" if item == repeat.names[-1] else "first"))
            rewrite_step(step, lambda text, item=item, one=one: text.replace(str(Hole(item)), one))
    draft.recipe.examples = [
        f"{text[: found.start()]}{{{name}}}{text[found.end() :]}"
        if (found := enumeration(repeat.names, text))
        else text
        for text in recipe.examples
    ]
    return _finish(draft, recipe, loop)


def over_rows(recipe: Recipe, evidence: Evidence, repeat: Repeat, where: Mapping[str, str]) -> Edited:
    """`where` has the template that a row must match, by column."""
    cells = naming_cell(repeat.rows, list(where)) if repeat.rows else []
    if not cells:
        raise InputError("Those steps were not taken in rows that one column tells apart.")
    draft, cell = Draft(recipe, evidence), cells[0]
    loop = _fold(draft, repeat)
    named = [cell.source for cell in repeat.rows[0] if cell.text == repeat.items[0]]
    if not repeat.one_name and not named:
        raise InputError("What those steps were about is not a column of their rows.")
    loop.for_each = Rows(
        row=cell.source if repeat.one_name else named[0], where=dict(where), cards=cell.cards
    )
    in_row = [step for step in loop.steps if step.target and step.target.row is not None]
    for step in in_row:
        scope = step.action.scope or Scope()
        loop.for_each.frame, loop.tab = step.action.frame, step.tab
        if repeat.one_name:
            scope.row, scope.column = f"{{{loop.item}}}", None if cell.cards else literal(cell.source)
            if (seen := draft.seen.get(id(step))) and seen.element:
                seen.element["key"] = cell.key
        scope.also = list(where.values()) if step is in_row[0] else []
    return _finish(draft, recipe, loop)


def _fold(draft: Draft, repeat: Repeat) -> ForEach:
    """Put a loop of the first pass in place of them all."""
    steps = draft.recipe.steps
    body = steps[repeat.start : repeat.start + repeat.length]
    item = repeat.names[0] if repeat.names else unused_name("item", taken_names(draft.recipe))
    for step in () if repeat.names else body:
        _vary(draft, step, repeat.items[0], item)
    reads = any(step.outputs() for step in body)
    loop = ForEach.model_construct(for_each="", item=item, steps=body, collect="results" if reads else None)
    steps[repeat.start : repeat.end] = [loop]
    draft.recipe.params.pop(item, None)
    return loop


def _vary(draft: Draft, step: Step, text: str, item: str) -> None:
    rewrite_step(step, lambda template: with_hole(template, text, item))
    if isinstance(step, Check) and (hole := sole_hole(str(step.check.value))):
        switch = draft.recipe.params.get(hole.name)  # was named after one box
        step.check.value = switch.default == "true" if switch and switch.default else step.check.value
    if seen := draft.seen.get(id(step)):
        seen.messages = [with_hole(message, text, item) for message in seen.messages]
        seen.question = seen.question and with_hole(seen.question, text, item)


def _finish(draft: Draft, before: Recipe, loop: ForEach) -> Edited:
    """Forget the other passes' parameters, and the item wherever the loop is over."""
    recipe = draft.recipe
    made = {f"outputs.{name}" for step in before.all_steps() for name in step.outputs()}
    gone = (set(names_in(before.steps)) & set(before.params) | made) - set(names_in(recipe.steps))
    gone -= {f"outputs.{name}" for step in loop.steps for name in step.outputs()}
    for name in gone - {loop.item}:
        draft.rename(name, None)
    recipe.examples = [text for text in recipe.examples if set(placeholders(text)) <= set(recipe.params)]
    inside = set(map(id, loop.steps))
    for step, seen in draft.seen.items():
        unknown = gone - {loop.item} if step in inside else gone | {loop.item}
        for field in ("messages", "usual"):
            setattr(
                seen, field, [text for text in getattr(seen, field) if unknown.isdisjoint(placeholders(text))]
            )
        seen.shows, seen.echoes = (
            [name for name in names if name not in unknown] for names in (seen.shows, seen.echoes)
        )
        for recorded in seen.requests:
            recorded.carries = {
                name: field for name, field in recorded.carries.items() if name not in unknown
            }
        seen.row = [] if step in inside else seen.row
    return draft.finish()


def _list_name(noun: str) -> str:
    return f"{noun}_list" if noun.endswith("s") else plural(noun)
