"""From what a person showed in the middle of a run to steps of that run's recipe."""

from collections.abc import Mapping
from pathlib import Path

from ..browser.provenance.showing import Past, Showing
from ..recipes.editing.edits import Draft, rewrite_step
from ..recipes.editing.repeats import names_in
from ..recipes.evidence import StepEvidence
from ..recipes.params import Param
from ..recipes.recipe import Recipe
from ..recipes.revising.splicing import Part
from ..recipes.steps import walk
from ..recipes.template import Hole, replace_holes
from ..recipes.values import Value, show
from .capture.events import Brief
from .evidence.acts import Earlier
from .generalise import Generalised
from .params.parameters import MIN_EMBEDDED


def brief_for(recipe: Recipe, url: str, past: Past) -> tuple[Brief, Earlier]:
    """The run's values have their names, as if the teacher had given each with --param."""
    given, params = dict[str, str](), dict[str, Param]()
    for name, value in past.values.items():
        param, text = recipe.params.get(name, Param()), _as_text(value)
        is_chance = name in past.entered and len(text) < MIN_EMBEDDED  # if another field gets it too
        if name == "login.account" or not text.strip():
            continue
        if param.type not in ("boolean", "ordinal") and not is_chance:
            given[_alias(name)] = text
        if param.type != "list":
            params[_alias(name)] = param.model_copy(update={"example": text, "default": None})
    return Brief(name=recipe.name, url=url, params=given), Earlier(past, params)


def showing_of(learned: Generalised, recipe: Recipe, past: Past, typed: Mapping[str, str]) -> Showing:
    """`typed` is what went into secret fields, by element."""
    draft, taught = Draft(learned.lesson.recipe, learned.lesson.evidence), learned.taught
    steps = draft.recipe.login if past.is_login else draft.recipe.steps[1:]
    holes = {_alias(name): name for name in past.values if "." in name}
    for gesture, step in taught.steps.items():
        secret = typed.get(gesture.element.id) if gesture.element else None
        if known := next((name for name, value in past.secrets.items() if value == secret), None):
            holes |= dict.fromkeys(names_in([step]), known)

    def restored(text: str) -> str:
        return replace_holes(text, lambda hole: str(Hole(holes.get(hole.name, hole.name), hole.form)))

    shown = [draft.seen.get(id(step)) or StepEvidence() for step in walk(steps)]
    for step, seen in zip(walk(steps), shown, strict=True):
        rewrite_step(step, restored)
        seen.messages, seen.usual = list(map(restored, seen.messages)), list(map(restored, seen.usual))
        seen.question = seen.question and restored(seen.question)
        seen.echoes = [holes.get(name, name) for name in seen.echoes]
    known = {*recipe.params, *past.values, *holes}
    params = {name: param for name, param in draft.recipe.params.items() if name not in known}
    last = next((one for one, step in reversed(taught.steps.items()) if step.commit), None)
    is_refused = last is not None and (last.was_refused or any(one.is_alarming for one in last.messages))
    is_announced = any(seen.messages for seen in shown)
    return Showing(Part(steps, shown, params), [*taught.acts.values()][1:], is_refused and not is_announced)


def _alias(name: str) -> str:
    """An output or a loop's column passes for a parameter."""
    return name.replace(".", "__")


def _as_text(value: Value) -> str:
    return str(value) if isinstance(value, Path) else show(value)
