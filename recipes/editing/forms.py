"""The edits that a form offers. Each gives new copies of a recipe and its evidence, or raises InputError."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..errors import InputError
from ..evidence import Evidence
from ..params import Param, ParamType
from ..recipe import Recipe
from ..steps import Expect, Step
from ..template import literal, placeholders, sole_hole
from . import edits, loops, pointing
from .edits import Block, Draft, Edited
from .repeats import repeats

Part = Literal["target", "row", "value", "address"]
_NAMING_PARTS = ("target", "row", "address")


def parts_of(step: Step) -> dict[Part, str]:
    """The texts of a step that a form can change."""
    return {part: getattr(owner, field) for part, (owner, field) in _places(step).items()}


def _places(step: Step) -> dict[Part, tuple[object, str]]:
    target = step.target
    places: dict[Part, tuple[object, str]] = {
        "address": (step, "open"),
        "target": (target, "name"),
        "row": (target and target.scope, "row"),
        "value": (step, "pick_day") if step.kind == "pick_day" else (target, "value"),
    }
    return {part: place for part, place in places.items() if isinstance(getattr(*place, None), str)}


class ChangeStep(BaseModel):
    """What is left out stays. A {name} that the recipe lacks becomes a parameter."""

    edit: Literal["step"]
    number: int
    block: Block = "steps"
    parts: dict[Part, str] = {}
    commit: bool | None = None
    optional: bool | None = None
    expect: str | None = Field(default=None, description="Part of a new message; empty for none.")

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        draft = Draft(recipe, evidence)
        step = draft.step(self.number, self.block)
        places, before = _places(step), parts_of(step)
        for part, text in self.parts.items():
            if part not in places:
                raise InputError(f"Step {self.number} has no {part}.")
            if text != before[part]:
                if part in _NAMING_PARTS and not text.strip():
                    raise InputError(f"Step {self.number} needs its {part}.")
                setattr(*places[part], text)
                _declare(draft.recipe, text, before[part])
                if part in _NAMING_PARTS:  # it must not be repaired back to what it was
                    draft.seen.pop(id(step), None)
        step.commit = step.commit if self.commit is None else self.commit
        step.optional = step.optional if self.optional is None else self.optional
        if self.expect is not None:
            url = step.expect.url if step.expect else None
            step.expect = Expect(text=self.expect or None, url=url) if self.expect or url else None
        if unused := edits.used_params(recipe) - edits.used_params(draft.recipe):
            raise InputError(
                f"No step would use {min(unused)}, so a run would ignore its value. "
                "Rename that parameter, or fix it to one value."
            )
        return draft.finish()


class RemoveStep(BaseModel):
    edit: Literal["remove_step"]
    number: int
    block: Block = "steps"

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        return edits.remove_step(recipe, evidence, self.number, self.block)


class MoveStep(BaseModel):
    edit: Literal["move_step"]
    number: int
    by: Literal[-1, 1]

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        draft = Draft(recipe, evidence)
        siblings, place = draft.place(self.number)
        if not 0 <= place + self.by < len(siblings):
            raise InputError(f"Step {self.number} is already the {'first' if self.by < 0 else 'last'} there.")
        siblings.insert(place + self.by, siblings.pop(place))
        return draft.finish()


class ChangeParam(BaseModel):
    """What is left out stays. A default of null makes it required."""

    edit: Literal["param"]
    name: str
    new_name: str | None = None
    type: ParamType = "text"
    description: str | None = None
    default: str | list[str] | None = None
    choices: list[str] = []

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        draft = Draft(recipe, evidence)
        param = draft.param(self.name)
        for field in self.model_fields_set & Param.model_fields.keys():
            setattr(param, field, getattr(self, field))
        param.optional &= param.default is None
        if param.type == "secret" or not _takes_its_example(param):
            param.example = None
        return edits.rename_param(*draft.finish(), self.name, self.new_name or self.name)


class FixParam(BaseModel):
    edit: Literal["fix_param"]
    name: str
    value: str | None = None

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        return edits.fix_param(recipe, evidence, self.name, self.value)


class Describe(BaseModel):
    edit: Literal["describe"]
    description: str | None
    examples: list[str]

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        draft = Draft(recipe, evidence)
        draft.recipe.description, draft.recipe.examples = self.description or None, self.examples
        return draft.finish()


class Loop(BaseModel):
    """Turn the steps that do the same to two records into a loop."""

    edit: Literal["loop"]
    over: Literal["list", "rows"]
    name: str | None = Field(default=None, description="Of the list parameter.")
    alike_in: list[str] = Field(default=[], description="Only rows with the shown text in these columns.")

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        repeat = next(iter(repeats(recipe, evidence)), None)
        if not repeat:
            raise InputError("No steps do the same thing to two records.")
        if self.over == "list":
            return loops.over_list(recipe, evidence, repeat, self.name)
        shared = repeat.shared if repeat.rows else {}
        if unknown := [column for column in self.alike_in if column not in shared]:
            raise InputError(f'The rows do not have the same text under "{unknown[0]}".')
        where = {column: literal(shared[column]) for column in self.alike_in}
        return loops.over_rows(recipe, evidence, repeat, where)


class Point(BaseModel):
    """What a person can say of a step with one action."""

    edit: Literal["vary", "same", "row_name"]
    number: int
    name: str | None = Field(default=None, description="Of the new parameter.")
    column: str = Field(default="", description="For row_name: the one that names the row.")

    def apply(self, recipe: Recipe, evidence: Evidence) -> Edited:
        if self.edit == "same":
            return pointing.keep_same(recipe, evidence, self.number)
        if self.edit == "vary":
            return pointing.vary(recipe, evidence, self.number, self.name)
        return pointing.name_row(recipe, evidence, self.number, self.column)


Edit = Annotated[
    ChangeStep | RemoveStep | MoveStep | ChangeParam | FixParam | Describe | Loop | Point,
    Field(discriminator="edit"),
]


def _declare(recipe: Recipe, text: str, replaced: str) -> None:
    example = replaced if sole_hole(text) and replaced and "{" not in replaced else None
    for name in placeholders(text):
        if "." not in name and name not in edits.taken_names(recipe):
            recipe.params[name] = Param(example=example)


def _takes_its_example(param: Param) -> bool:
    try:
        if param.example is not None and param.type != "file":
            param.parse(param.example)
    except ValueError:
        return False
    return True
