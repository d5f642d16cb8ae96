"""Corrections that take one action: this should vary, this is always the same, this is the row's name."""

from ..errors import InputError
from ..evidence import Evidence, RowCell, StepEvidence
from ..names import name_from, unused_name
from ..params import Param
from ..recipe import Recipe
from ..steps import Check, Condition, ForEach, Step, When
from ..target import RECORD_ROLES, Scope
from ..template import literal, placeholders, plain_text, sole_hole
from ..values import fold
from .edits import Draft, Edited, fix_param, rewrite_step, taken_names
from .repeats import names_in, with_hole

SHORTEST_REPEATED = 3  # characters; a shorter text elsewhere in the recipe is a coincidence


def fixed_text(step: Step) -> str | None:
    """What the step always enters or chooses, if that could vary."""
    place = _fixed_place(step)
    return plain_text(getattr(*place)) if place else None


def own_params(recipe: Recipe, step: Step) -> list[str]:
    """Those that could be fixed. What a step enters comes before the record that it enters it in."""
    value = getattr(step.action, "value", None)
    texts = [value] if isinstance(value, str) and placeholders(value) else step.templates()
    names = dict.fromkeys(name for text in texts for name in placeholders(text))
    kinds = {name: recipe.params[name].type for name in names if name in recipe.params}
    return [] if isinstance(step, ForEach) else [name for name, kind in kinds.items() if kind != "secret"]


def row_names(step: Step, shown: StepEvidence | None) -> list[RowCell]:
    """The other texts of its row that could name it."""
    target = step.target
    if not target or not shown or target.role == "css":
        return []
    now = target.scope.column if target.scope and (target.row is not None or target.is_record) else None
    return [one for one in shown.row if not (one.is_label or one.repeats or literal(one.source) == now)]


def vary(recipe: Recipe, evidence: Evidence, number: int, name: str | None = None) -> Edited:
    """The new parameter defaults to the old text, so whatever runs the recipe goes on as it did."""
    draft = Draft(recipe, evidence)
    step = draft.step(number, "steps")
    if name and name in recipe.params:
        raise InputError(f'{recipe.name} already uses the name "{name}".')
    if isinstance(step, Check) and isinstance(step.check.value, bool) and not _fixed_place(step):
        name = name or free_name(draft.recipe, step.check.name, "ticked")
        draft.recipe.params[name] = Param(type="boolean", default=str(step.check.value).lower())
        step.check.value = f"{{{name}}}"
        return draft.finish()
    if not (text := fixed_text(step)):
        raise InputError(f"Step {number} enters or chooses nothing that is fixed.")
    name = name or free_name(draft.recipe, label_for(step), "value")
    make_param(draft, step, text, name)
    draft.recipe.params[name] = Param(type="date" if step.kind == "pick_day" else "text", default=text)
    return draft.finish()


def make_param(draft: Draft, step: Step, text: str, name: str) -> None:
    """In the step, and wherever else the recipe looks for that text or expects it back."""
    owner, field = _fixed_place(step) or (None, "")
    if owner:
        setattr(owner, field, f"{{{name}}}")
    if step.target and field == "name":
        step.target.nth, step.target.record = None, False
    if len(text) < SHORTEST_REPEATED:
        return
    for other in draft.recipe.all_steps():
        # Another field that happened to get the same text keeps it, but a search for the record follows.
        is_search = field != "value" and fixed_text(other) == text
        if not other.sets_field or is_search:
            rewrite_step(other, lambda template: with_hole(template, text, name))
        elif other.target and other.target.scope and other.target.row == literal(text):
            other.target.scope.row = f"{{{name}}}"
    draft.recipe.examples = [with_hole(one, text, name) for one in draft.recipe.examples]
    for seen in draft.seen.values():
        seen.messages = [with_hole(one, text, name) for one in seen.messages]
        seen.question = seen.question and with_hole(seen.question, text, name)


def keep_same(recipe: Recipe, evidence: Evidence, number: int) -> Edited:
    names = own_params(recipe, Draft(recipe, evidence).step(number, "steps"))
    if not names:
        raise InputError(f"Nothing varies in step {number}.")
    for name in names:
        recipe, evidence = fix_param(recipe, evidence, name)
    return recipe, evidence


def name_row(recipe: Recipe, evidence: Evidence, number: int, column: str) -> Edited:
    """The step finds its row by that cell from now on. `column` is its header, or the text that it held."""
    draft = Draft(recipe, evidence)
    step = draft.step(number, "steps")
    target, shown = step.target, draft.seen.get(id(step))
    cells = row_names(step, shown)
    cell = next((one for one in cells if fold(column) in (fold(one.source), fold(one.text))), None)
    if not (target and shown and shown.element and cell):
        offered = ", ".join(f'"{one.text}"' for one in cells)
        raise InputError(
            f"The row of step {number} can be named by {offered}."
            if cells
            else f"Step {number} was not taken in a row that has another name."
        )
    before = target.row if target.row is not None else target.name if target.is_record else ""
    same = [name for name, param in recipe.params.items() if fold(str(param.shown)) == fold(cell.text)]
    name = same[0] if same else free_name(draft.recipe, "" if cell.cards else cell.source, "item")
    draft.recipe.params.setdefault(name, Param(example=cell.text))
    if target.is_record or target.counted or placeholders(target.name):
        target.name = "{*}"  # each row's is another
    target.nth, target.record = None, False
    target.scope = (target.scope or Scope()).model_copy(
        update={"row": f"{{{name}}}", "column": None if cell.cards else literal(cell.source), "also": []}
    )
    shown.element["key"] = cell.key
    if (hole := sole_hole(before)) and hole.name in names_in([one for one in recipe.steps if one.sets_field]):
        raise InputError(f"Another step types {hole}, so teach it again to find the row by {cell.source}.")
    for seen in draft.seen.values():  # the record's page was known by the other name
        seen.named_by.pop(draft.id_of(step), None)
        for origin in (one for write in seen.writes for one in write.origins):
            if origin.step == draft.id_of(step) and origin.slot == "name":
                origin.slot = "cell"
    draft.forget_unused()
    return draft.finish()


def label_for(step: Step) -> str:
    """What to call the thing that the step enters or chooses."""
    target = step.target
    if not target:
        return "date" if step.kind == "pick_day" else ""
    column = target.scope.column if target.scope else None
    is_entry = isinstance(getattr(target, "value", None), str) and step.kind != "check"
    return target.name if is_entry else column or ("option" if target.role in RECORD_ROLES else "item")


def free_name(recipe: Recipe, label: str, otherwise: str) -> str:
    return unused_name(name_from(label, otherwise), taken_names(recipe))


def if_given(name: str, steps: list[Step]) -> Step:
    return When(when=Condition(value=f"{{{name}}}"), steps=steps)


def _fixed_place(step: Step) -> tuple[object, str] | None:
    target, places = step.target, list[tuple[object, str]]()
    if step.kind == "pick_day":
        places.append((step, "pick_day"))
    if target:
        is_choice = step.kind != "fill" and target.role in ("link", "text", "radio", "tab", "menuitem")
        is_named = target.row is None and (target.is_record or (is_choice and not step.commit))
        places += [(target, "value")] * (step.kind != "check") + [(target.scope, "row")]
        places += [(target, "name")] * is_named
    texts = ((place, getattr(*place, None)) for place in places)
    return next((place for place, text in texts if isinstance(text, str) and plain_text(text)), None)
