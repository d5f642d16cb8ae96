"""Edits that keep a recipe and its evidence in step. Each returns new copies of both."""

from collections.abc import Callable, Iterator
from typing import Any, Literal
from urllib.parse import quote

from pydantic import ValidationError

from ..errors import InputError
from ..evidence import Evidence, step_keys
from ..outputs import Consulting, Listing, Rows
from ..params import Param
from ..recipe import Recipe
from ..steps import Condition, Drag, ForEach, Open, PickDay, Select, Step, When, walk
from ..target import Scope, Target
from ..template import Hole, literal, placeholders, replace_holes, sole_hole
from ..values import show

Block = Literal["login", "steps"]
Edited = tuple[Recipe, Evidence]
Rewrite = Callable[[str], str]


def rename_param(recipe: Recipe, evidence: Evidence, old: str, new: str) -> Edited:
    draft = Draft(recipe, evidence)
    draft.param(old)
    if new != old and new in taken_names(recipe):
        raise InputError(f'{recipe.name} already uses the name "{new}".')
    for step in draft.recipe.all_steps():
        if isinstance(step, ForEach) and step.for_each == old:
            step.for_each = new
    draft.rewrite(old, lambda hole: str(Hole(new, hole.form)))
    draft.rename(old, new)
    return draft.finish()


def rename_output(recipe: Recipe, evidence: Evidence, old: str, new: str) -> Edited:
    draft = Draft(recipe, evidence)
    if new != old and any(new in step.outputs() for step in recipe.all_steps()):
        raise InputError(f'{recipe.name} already has an output "{new}".')
    for step in draft.recipe.all_steps():
        for owner, field in ((step.action, "output"), (step, "download"), (step, "collect")):
            _rewrite_fields(owner, lambda name: new if name == old else name, field)
        if isinstance(step, ForEach) and step.for_each == f"outputs.{old}":
            step.for_each = f"outputs.{new}"
        if step.kind == "extract" and not step.action.output:
            step.action.fields = {new if key == old else key: one for key, one in step.action.fields.items()}
    draft.rewrite(f"outputs.{old}", lambda hole: str(Hole(f"outputs.{new}", hole.form)))
    draft.rename(f"outputs.{old}", f"outputs.{new}")
    return draft.finish()


def add_step(recipe: Recipe, evidence: Evidence, after: int, step: Step) -> Edited:
    draft = Draft(recipe, evidence)
    siblings, place = draft.place(after)
    siblings.insert(place + 1, step)
    return draft.finish()


def make_conditional(recipe: Recipe, evidence: Evidence, first: int, last: int, when: Condition) -> Edited:
    """A condition on a parameter that the recipe lacks adds it, as a yes or no."""
    draft = Draft(recipe, evidence)
    (siblings, start), (others, end) = draft.place(first), draft.place(last)
    if others is not siblings or end < start:
        raise InputError(f"Steps {first} to {last} do not follow one another in one block.")
    siblings[start : end + 1] = [When(when=when, steps=siblings[start : end + 1])]
    for name in placeholders(when.value or ""):
        if "." not in name and name not in taken_names(recipe):
            draft.recipe.params.setdefault(name, Param(type="text" if when.tests else "boolean"))
    return draft.finish()


def fix_param(recipe: Recipe, evidence: Evidence, name: str, value: str | None = None) -> Edited:
    """Make the parameter a constant: `value`, else its default, else what was demonstrated."""
    draft = Draft(recipe, evidence)
    param = draft.param(name)
    if param.type == "secret":
        raise InputError(f"{name} is a secret, which a recipe never holds.")
    if any(isinstance(step, ForEach) and step.for_each == name for step in recipe.all_steps()):
        raise InputError(f"A loop goes over {name}, so it stays a parameter. Give it a default instead.")
    raw = next((text for text in (value, param.default, param.example) if text is not None), None)
    if raw is None:
        raise InputError(f"{name} has no default or example to fix it to.")
    try:
        constant = raw if param.type == "file" else param.parse(raw)
    except ValueError as error:
        raise InputError(f"{name}: {error}.") from None
    for step in draft.recipe.all_steps():
        for target in _targets(step):
            # A record stays one, so that it is still matched exactly and never repaired.
            target.record |= target.is_record and name in placeholders(target.name)
        if isinstance(step, Select) and isinstance(constant, list):
            chosen = step.select.value
            if isinstance(chosen, str) and sole_hole(chosen) == Hole(name):
                step.select.value = [literal(item) for item in constant]
        if isinstance(step, Open):  # as in a run, a value cannot change the rest of the address
            step.open = replacing(name, lambda hole: quote(show(constant, hole.form), safe=""))(step.open)
    for steps in step_lists(draft.recipe) if param.optional else ():  # it is now always given
        steps[:] = [one for step in steps for one in (step.children() if is_if_given(step, name) else [step])]
    draft.rewrite(name, lambda hole: literal(show(constant, hole.form)))
    draft.rename(name, None)
    return draft.finish()


def is_if_given(step: Step, name: str) -> bool:
    return isinstance(step, When) and step.when == Condition(value=f"{{{name}}}") and not step.otherwise


def set_default(recipe: Recipe, evidence: Evidence, name: str, default: str | list[str] | None) -> Edited:
    """With None, the parameter becomes required."""
    draft = Draft(recipe, evidence)
    param = draft.param(name)
    param.default, param.optional = default, param.optional and default is None
    return draft.finish()


def set_commit(
    recipe: Recipe, evidence: Evidence, number: int, commit: bool, block: Block = "steps"
) -> Edited:
    draft = Draft(recipe, evidence)
    draft.step(number, block).commit = commit
    return draft.finish()


def remove_step(recipe: Recipe, evidence: Evidence, number: int, block: Block = "steps") -> Edited:
    draft = Draft(recipe, evidence)
    unwanted = draft.step(number, block)
    for steps in step_lists(draft.recipe):
        steps[:] = [step for step in steps if step is not unwanted]
    for steps in step_lists(draft.recipe):
        steps[:] = [step for step in steps if step.children() or not isinstance(step, When)]
    draft.forget_unused()
    return draft.finish()


class Draft:
    """A copy to change in place. Evidence follows its step by identity while the keys change."""

    def __init__(self, recipe: Recipe, evidence: Evidence) -> None:
        self.recipe = Recipe.model_validate(recipe.model_dump())
        self._evidence = evidence.model_copy(deep=True)
        known = self._evidence.steps
        self.seen = {step: known[key] for step, key in step_keys(self.recipe).items() if key in known}
        self._keys, self._used = step_keys(self.recipe), used_params(recipe)

    def id_of(self, step: Step) -> str:
        """By which a commit's evidence names it."""
        seen = self.seen.get(id(step))
        return seen.id if seen and seen.id else self._keys.get(id(step), "")

    def forget_unused(self, *, is_same_task: bool = False) -> None:
        """The parameters whose steps are gone: a run must not accept a value and ignore it."""
        for name in self._used - used_params(self.recipe):
            examples = self.recipe.examples
            shortened = [" ".join(replacing(name, lambda _: "")(text).split()) for text in examples[:1]]
            kept = [text for text in examples if name not in placeholders(text)]
            self.recipe.examples = kept or list(filter(None, shortened)) * is_same_task
            self.rewrite(name, lambda _: "{*}")
            self.rename(name, None)

    def param(self, name: str) -> Param:
        if name not in self.recipe.params:
            names = ", ".join(self.recipe.params) or "none"
            raise InputError(f'{self.recipe.name} has no parameter "{name}" (it has {names}).')
        return self.recipe.params[name]

    def step(self, number: int, block: Block) -> Step:
        steps = list(walk(getattr(self.recipe, block)))
        if not 1 <= number <= len(steps):
            raise InputError(f"{self.recipe.name} has no step {number}; its last is {len(steps)}.")
        return steps[number - 1]

    def place(self, number: int, block: Block = "steps") -> tuple[list[Step], int]:
        return place_of(self.recipe, self.step(number, block))

    def rewrite(self, name: str, replace: Callable[[Hole], str]) -> None:
        """Replace the parameter's holes in every template."""
        rewrite = replacing(name, replace)
        _rewrite_fields(self.recipe, rewrite, "examples")
        for step in self.recipe.all_steps():
            rewrite_step(step, rewrite)
        for seen in self.seen.values():
            _rewrite_fields(seen, rewrite, "messages", "usual", "question")
            seen.left_as = seen.left_as and (rewrite(seen.left_as[0]), seen.left_as[1])

    def rename(self, old: str, new: str | None) -> None:
        """Rename the parameter wherever it is listed by name, or with None drop it there."""

        def renamed(by_name: dict[str, Any]) -> dict[str, Any]:
            pairs = ((new if name == old else name, value) for name, value in by_name.items())
            return {name: value for name, value in pairs if name is not None}

        self.recipe.params = renamed(self.recipe.params)
        for seen in self.seen.values():
            seen.shows = list(renamed(dict.fromkeys(seen.shows)))
            seen.echoes = list(renamed(dict.fromkeys(seen.echoes)))
            for recorded in seen.requests:
                recorded.carries = renamed(recorded.carries)

    def finish(self) -> Edited:
        try:
            recipe = Recipe.model_validate(self.recipe.model_dump())
        except ValidationError as error:
            problem = error.errors()[0]
            cause = "no step would be left" if problem["type"] == "too_short" else problem["msg"]
            raise InputError(f"Not changed: {cause.removeprefix('Value error, ')}.") from None
        keys = step_keys(self.recipe)
        for step, seen in self.seen.items():
            if not seen.id and keys.get(step) != self._keys.get(step):
                seen.id = self._keys.get(step, "")  # a commit may know the step by its old key
        self._evidence.steps = {key: self.seen[step] for step, key in keys.items() if step in self.seen}
        return recipe, self._evidence


def replacing(name: str, replace: Callable[[Hole], str]) -> Rewrite:
    return lambda text: replace_holes(text, lambda hole: replace(hole) if hole.name == name else str(hole))


def place_of(recipe: Recipe, step: Step) -> tuple[list[Step], int]:
    """The list that holds the step, and its index there."""
    return next((steps, at) for steps in step_lists(recipe) for at, one in enumerate(steps) if one is step)


def step_lists(recipe: Recipe) -> list[list[Step]]:
    parents = [recipe, *recipe.all_steps()]
    return [getattr(parent, branch, []) for parent in parents for branch in ("login", "steps", "otherwise")]


def taken_names(recipe: Recipe) -> set[str]:
    """Those of its parameters, and of its loops' items."""
    return {*recipe.params, *(step.item for step in recipe.all_steps() if isinstance(step, ForEach))}


def used_params(recipe: Recipe) -> set[str]:
    texts = (text for step in recipe.all_steps() for text in step.templates())
    return {name for text in texts for name in placeholders(text)} & recipe.params.keys()


def _targets(step: Step) -> Iterator[Target]:
    if step.target:
        yield step.target
    if isinstance(step, Drag):
        yield step.drag.to
    if isinstance(step, When) and step.when.shows:
        yield step.when.shows


def rewrite_step(step: Step, rewrite: Rewrite) -> None:
    for target in _targets(step):
        _rewrite_fields(
            target,
            rewrite,
            "value",
            "nth",
            "between",
            "replacing",
            *([] if target.role == "css" else ["name"]),
        )
        _rewrite_fields(target.scope, rewrite, *Scope.model_fields)
    if isinstance(step, Open | PickDay):
        _rewrite_fields(step, rewrite, step.kind)
    if isinstance(step, When):
        _rewrite_fields(step.when, rewrite, "value", "equals", "contains", "above", "below")
    if isinstance(step.action, Listing | Consulting):
        _rewrite_fields(step.action, rewrite, "section", "empty", "question")
    if isinstance(step.action, Rows):
        step.action.where = {column: rewrite(text) for column, text in step.action.where.items()}
    _rewrite_fields(step.expect, rewrite, "text", "url")
    for answer in step.dialogs:
        _rewrite_fields(answer, rewrite, "value", "asks")


def _rewrite_fields(owner: object, rewrite: Rewrite, *fields: str) -> None:
    for field in fields:
        value = getattr(owner, field, None)
        if isinstance(value, str):
            setattr(owner, field, rewrite(value))
        elif isinstance(value, list):
            setattr(owner, field, [rewrite(text) for text in value])
