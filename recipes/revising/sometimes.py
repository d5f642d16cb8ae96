"""Giving its condition to a step that only one of two examples took."""

from collections.abc import Collection, Sequence

from ..editing.pointing import free_name, if_given
from ..editing.repeats import names_in
from ..params import Param
from ..recipe import Recipe
from ..steps import Condition, Step, When
from ..target import Target
from .alignment import Leaf, shape_of

_FIELDS = ("combobox", "textbox", "searchbox", "listbox")


def if_shown(steps: list[Step], otherwise: Sequence[Step] = ()) -> When | None:
    """They are taken when the page shows what the first acts on. None if that acts on nothing."""
    target = steps[0].target if steps else None
    if not target:
        return None
    shows = Target.model_validate({field: getattr(target, field) for field in Target.model_fields})
    return When(when=Condition(shows=shows.model_copy(deep=True)), steps=steps, otherwise=list(otherwise))


def is_interruption(leaves: Sequence[Leaf], other_pages: Collection[str]) -> bool:
    """Whether the app put them in the way: a dialog, or a page that the other example never met."""
    target, page = leaves[0].step.target, leaves[0].shown.page
    is_dialog = target is not None and target.scope is not None and target.scope.dialog is not None
    return target is not None and (
        is_dialog or bool(page and other_pages and shape_of(page) not in other_pages)
    )


def with_conditions(
    recipe: Recipe, leaves: Sequence[Leaf], own: Collection[str], *, is_old: bool
) -> list[Step]:
    """For steps that the teacher chose to take. `own` are the parameters that no other step uses."""
    steps = [one.step for one in leaves]
    if any(name in own for name in names_in(steps)):
        return _with_optional_values(recipe, steps, own)
    if names_in(steps) or any(step.only_reads for step in steps):  # such as a search for the record
        return steps
    if any(one.shown.led_to for one in leaves):  # a way round, which the recipe keeps if it is its own
        return steps if is_old else []
    if leaves[-1].shown.reveals or all(step.optional for step in steps):
        return [_if_there(step) for step in steps]
    name = free_name(recipe, next((step.target.name for step in steps[::-1] if step.target), ""), "extra")
    recipe.params[name] = Param(type="boolean", default=str(is_old).lower())
    return [if_given(name, steps)]


def _with_optional_values(recipe: Recipe, steps: list[Step], own: Collection[str]) -> list[Step]:
    """Each value takes the steps up to its last use. What opens a part of the form for several is shared."""
    uses = {name: at for at, step in enumerate(steps) for name in names_in([step]) if name in own}
    ends = sorted(set(uses.values()))
    is_alone, result, start = len(ends) == 1, list[Step](), 0
    for end in ends:
        names = [name for name, at in uses.items() if at == end]
        stop = end + 1
        while stop < len(steps) and (is_alone or steps[stop].kind == "press"):
            stop += 1
        group = steps[start:stop]
        while not is_alone and group and _only_opens(group[0], group[1:]):
            result.append(_if_there(group.pop(0)))
        for name in names:
            param = recipe.params[name]
            param.example, param.default, param.optional = param.shown, None, True
            group = [if_given(name, group)]
        result, start = result + group, stop
    return result + [_if_there(step) for step in steps[start:]]


def _only_opens(step: Step, rest: Sequence[Step]) -> bool:
    is_field = step.target is not None and step.target.role in _FIELDS
    return not (names_in([step]) or is_field) and any(one.sets_field for one in rest)


def _if_there(step: Step) -> Step:
    step.optional = step.target is not None
    return step
