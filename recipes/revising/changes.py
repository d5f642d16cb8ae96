"""What differs between two versions of a recipe, in plain words."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel

from ..params import Param
from ..recipe import Recipe
from ..steps import Step, When
from ..words import describe_step


class Change(BaseModel):
    """One line of the old version beside one of the new. Either may be empty."""

    kind: Literal["same", "replaced", "added", "dropped", "conditional"]
    before: str = ""
    after: str = ""


def changes_between(old: Recipe, new: Recipe, *, in_full: bool = False) -> list[Change]:
    """Every step, and of the login and the parameters only what differs. `in_full`, of the rest too."""
    login = _beside(list(_lines(old.login, "To sign in: ")), list(_lines(new.login, "To sign in: ")))
    steps = _beside(list(_lines(old.steps)), list(_lines(new.steps)))
    params = [
        _change(*(_param(name, one.params[name]) if name in one.params else "" for one in (old, new)))
        for name in {**old.params, **new.params}
    ]
    rest = _beside(list(_about(old)), list(_about(new))) if in_full else []
    return [*_differing(login), *steps, *_differing(params), *_differing(rest)]


def _about(recipe: Recipe) -> Iterator[tuple[str, str]]:
    yield "", f"On {recipe.site}{f' as {recipe.account}' if recipe.account else ''}"
    yield from (("", f"Described as: {one}") for one in [recipe.description] if one)
    yield from (("", f"Asked for as: {one}") for one in recipe.examples)
    for name, param in recipe.params.items():
        yield (
            "",
            f"{{{name}}} is of the kind {param.type}" + f": {', '.join(param.choices)}" * bool(param.choices),
        )
    for step in recipe.all_steps():
        if step.expect and step.expect.text:
            yield "", f"{describe_step(step)}, and expect: {step.expect.text}"
        if step.optional:
            yield "", f"{describe_step(step)}, only if it is there"


def _differing(changes: Sequence[Change]) -> list[Change]:
    return [one for one in changes if one.kind != "same"]


def _lines(steps: Sequence[Step], lead: str = "") -> Iterator[tuple[str, str]]:
    """Each step's words, after those of the conditions round it."""
    for step in steps:
        words = describe_step(step)
        if isinstance(step, When):
            yield from _lines(step.steps, f"{lead}{words}: ")
            yield from _lines(step.otherwise, f"{lead}Otherwise: ")
        elif step.children():
            yield from _lines(step.children(), f"{lead}{words}: ")
        else:
            yield lead, words + " (saves)" * step.commit


def _beside(old: list[tuple[str, str]], new: list[tuple[str, str]]) -> list[Change]:
    matcher = SequenceMatcher(None, [words for _, words in old], [words for _, words in new], autojunk=False)
    return [
        _change("".join(before), "".join(after), is_same_step=tag == "equal")
        for tag, start, end, new_start, new_end in matcher.get_opcodes()
        for before, after in zip_longest(old[start:end], new[new_start:new_end], fillvalue=("", ""))
    ]


def _change(before: str, after: str, *, is_same_step: bool = False) -> Change:
    if not (before and after):
        return Change(kind="dropped" if before else "added", before=before, after=after)
    kind = "same" if before == after else "conditional" if is_same_step else "replaced"
    return Change(kind=kind, before=before, after=after)


def _param(name: str, param: Param) -> str:
    if param.default is None:
        return f"{{{name}}} {'is left alone unless it is given' if param.optional else 'must be given'}"
    default = param.default if isinstance(param.default, str) else ", ".join(param.default)
    return f'{{{name}}} is "{default}" unless it is given'
