"""A call with other values, as a reply gives them."""

import re
from contextlib import suppress

from ...recipes.values import fold
from ..index.catalogue import Catalogue
from ..plan import PlannedRun
from ..profile import Profile
from ..text.wording import unquoted, without_ending, words
from ..values.arguments import settled, typed
from ..values.choices import loosely

_THE_ONE = re.compile(r"\bthe ([a-z]+(?: [a-z]+)?) one$|([^，,]+?)的那个$|([^、]+?)の?(?:ほう|方)$")
_POINTING = frozenset(
    {"other", "same", "wrong", "right", "first", "second", "last", "next", "old", "new", "usual"}
)


def amended(
    call: PlannedRun, said: dict[str, str], catalogue: Catalogue, forget_wording: bool = False
) -> PlannedRun:
    """Its request is still learned, once it is done, unless the value that was wrong is one of its own."""
    call, recipe = call.model_copy(deep=True), catalogue.profiles[call.recipe].recipe
    if call.wording and (forget_wording or not all(_is_slip(call, name, said) for name in said)):
        call.wording = None
    for name, text in said.items():
        call.inputs.pop(name, None)
        try:
            call.params[name] = typed(recipe, name, text, catalogue.meaning)
        except ValueError as error:
            call.params.pop(name, None)
            call.problems[name] = str(error)
    return settled(call, recipe)


def _is_slip(call: PlannedRun, name: str, said: dict[str, str]) -> bool:
    """Whether the request was read rightly, and only gave no value or another."""
    assert call.wording
    request = fold(" ".join([call.wording.example, *call.wording.values.values()]))
    return fold(unquoted(said[name])) not in request


def is_same_value(call: PlannedRun, name: str, text: str, catalogue: Catalogue) -> bool:
    with suppress(ValueError, KeyError):
        value = typed(catalogue.profiles[call.recipe].recipe, name, text, catalogue.meaning)
        return value == call.params[name] or fold(str(value)) == fold(str(call.params[name]))
    return False


def changes_in(
    call: PlannedRun, said: dict[str, str], old: list[str], catalogue: Catalogue
) -> dict[str, str]:
    """In "not Ann, Bo", Bo takes the place of Ann, whichever parameter that is."""
    had = [name for name in call.params for text in old if is_same_value(call, name, text, catalogue)]
    return {had[0]: next(iter(said.values()))} if len(had) == len(said) == 1 else said


def the_other_one(reply: str, call: PlannedRun, profile: Profile, catalogue: Catalogue) -> dict[str, str]:
    """After Blue Kettle, "the red one" is a choice, a red kettle that was seen before, or else Red Kettle."""
    found = _THE_ONE.search(without_ending(reply))
    quality, params = next(filter(None, found.groups())) if found else "", profile.recipe.params
    if not quality or quality in _POINTING:
        return {}
    choices = {name: one for name in params if (one := loosely(quality, params[name], catalogue.meaning))}
    if choices:
        return choices if len(choices) == 1 else {}
    names = [name for name in call.params if params[name].type == "text"]
    names = [name for name in names if name in profile.records] or names
    if len(names) != 1 or call.problems:
        return {}
    name, old = names[0], unquoted(str(call.params[names[0]]))
    noun = old.partition(" ")[2] or old
    seen = [text for text in profile.values[name] if {*words(quality), *words(noun)} <= set(words(text))]
    return {name: seen[0] if len(seen) == 1 else f"{quality if old.islower() else quality.title()} {noun}"}
