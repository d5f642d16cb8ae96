"""The loops that the teacher's own words ask for: "A, B and C", or "all that are Overdue"."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ...recipes.editing.edits import Edited
from ...recipes.editing.loops import JOINT, enumeration, over_list, over_rows
from ...recipes.editing.repeats import Repeat, naming_cell, repeats
from ...recipes.errors import InputError
from ...recipes.evidence import Evidence, RowCell, step_keys
from ...recipes.recipe import Recipe
from ...recipes.steps import walk
from ...recipes.template import literal, placeholders, render, replace_holes
from ...recipes.values import fold
from ..capture.events import Brief, Described, Event
from ..params.clicked_values import parts_of
from ..params.sentence import Sentence

_EVERY = re.compile(r"\b(all|every|each)\b", re.IGNORECASE)


def row_of(element: Described) -> list[RowCell]:
    """The texts of the element's own row or card, one a column."""
    cells: dict[str, RowCell] = {}
    for text in sorted(element.row_texts, key=lambda text: text.key.get("column", 0)):
        if (source := text.column or text.part) and source not in cells:
            cards = None if text.column else element.cards
            cells[source] = RowCell(
                source=source,
                text=text.text,
                repeats=text.repeats,
                is_label=text.is_label,
                cards=cards,
                key=text.key,
            )
    return list(cells.values())


def listed_params(brief: Brief, seen: Sequence[str]) -> dict[str, list[str]]:
    """The items of each `--param tags=a,b` that were demonstrated one by one."""
    folded = set(map(fold, seen))
    parts = {
        name: re.split(r",\s*", value) for name, value in brief.params.items() if fold(value) not in folded
    }
    return {name: items for name, items in parts.items() if sum(fold(item) in folded for item in items) > 1}


def with_loops(
    recipe: Recipe, evidence: Evidence, lists: Mapping[str, list[str]], events: Sequence[Event]
) -> Edited:
    while edited := _one_more(recipe, evidence, lists, events):
        recipe, evidence = edited
    return recipe, evidence


def _one_more(
    recipe: Recipe, evidence: Evidence, lists: Mapping[str, list[str]], events: Sequence[Event]
) -> Edited | None:
    for repeat in [*repeats(recipe, evidence), *_shown_once(recipe, evidence)]:
        given = next(
            (name for name, items in lists.items() if set(map(fold, repeat.items)) <= set(map(fold, items))),
            None,
        )
        with suppress(InputError):  # the steps then stay as they were shown
            if repeat.one_name and not _are_singled_out(recipe, repeat) and (where := _where(recipe, repeat)):
                return over_rows(recipe, evidence, repeat, where)
            if given or any(enumeration(repeat.names, example) for example in recipe.examples):
                return over_list(_with_whole_list(recipe, repeat, events), evidence, repeat, given)
    return None


def _are_singled_out(recipe: Recipe, repeat: Repeat) -> bool:
    """A sentence that names one of the rows is not about all those that are like it."""
    said = Sentence(replace_holes(next(iter(recipe.examples), ""), lambda _: "…"))
    own = [cell.text for row in repeat.rows for cell in row if cell.source not in repeat.shared]
    return len(repeat.rows) > 1 and any(said.spells(part) for text in own for part in parts_of(text))


def _where(recipe: Recipe, repeat: Repeat) -> dict[str, str]:
    """The columns that hold what the steps call their rows by."""
    shown = {name: param.example or param.default or "" for name, param in recipe.params.items()}
    body = recipe.steps[repeat.start : repeat.start + repeat.length]
    scope = next((step.target.scope for step in body if step.target and step.target.row), None)
    templates = [scope.row, *scope.also] if scope and scope.row else []
    known = [one for one in templates if set(placeholders(one)) <= set(shown)]
    columns = {fold(text): source for source, text in repeat.shared.items()}
    where = {columns[fold(render(one, shown))]: one for one in known if fold(render(one, shown)) in columns}
    return where if len(where) == len(templates) else {}


def _shown_once(recipe: Recipe, evidence: Evidence) -> list[Repeat]:
    """A sentence with "all", shown on one row: from the step in that row to the next commit."""
    keys = step_keys(recipe)
    shown = [evidence.steps.get(keys[id(step)]) for step in recipe.steps]
    example = next(iter(recipe.examples), "")
    if any(step.children() for step in recipe.steps):
        return []
    for at, (step, seen) in enumerate(zip(recipe.steps, shown, strict=True)):
        names = placeholders(step.target.row or "") if step.target else []
        every = _EVERY.search(example)
        if not (seen and seen.row and names and every and f"{{{names[0]}}}" in example[every.end() :]):
            continue
        value = fold(str(recipe.params[names[0]].example)) if names[0] in recipe.params else ""
        shared = [cell.source for cell in seen.row if fold(cell.text) == value and cell.repeats]
        commit = next((n for n in range(at, len(recipe.steps)) if recipe.steps[n].commit), None)
        end = at + 1 if step.kind == "check" else None if commit is None else commit + 1
        # A second row that was not seen to repeat the first must not be done as well as them all.
        is_once = not any(
            one.target and one.target.row == step.action.row for one in walk(recipe.steps[end:])
        )
        if shared and end and is_once and (cells := naming_cell([seen.row], shared)):
            return [Repeat(at, end - at, end, [cells[0].text], [], [seen.row], one_name=True)]
        break
    return []


def _with_whole_list(recipe: Recipe, repeat: Repeat, events: Sequence[Event]) -> Recipe:
    """A teacher may say "A, B and C", and show only A and B."""
    texts = sorted(
        {message.text for event in events for message in event.messages if len(message.text) < 80}, key=len
    )
    item = "|".join(re.escape(literal(text)) for text in reversed(texts) if re.search(r"\w", text))
    examples = []
    for example in recipe.examples:
        found = enumeration(repeat.names, example)
        if found and item and " and " not in found[0]:
            rest = re.match(rf"(?:{JOINT}[\"“]?(?:{item})[\"”]?(?!\w))+", example[found.end() :])
            example = example[: found.end()] + example[found.end() + (rest.end() if rest else 0) :]
        examples.append(example)
    return recipe.model_copy(update={"examples": examples})
