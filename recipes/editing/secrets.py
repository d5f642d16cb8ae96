"""Making a secret of a value that was taught as an ordinary one."""

import re
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..evidence import Evidence, step_keys
from ..names import unused_name
from ..params import Param
from ..recipe import Recipe, origin_of
from ..steps import Fill, ForEach, Step
from ..template import literal, placeholders, render, sole_hole
from .edits import Block, Draft

_ACCOUNT = "login.account"
_RESERVED = ("code", "totp", "http_auth")  # a run does more with these than type them
_SHORTEST_REPEATED = 4  # characters


@dataclass(frozen=True)
class NewSecret:
    name: str
    origin: str  # whose secret it is in the store
    value: str | None = field(repr=False)  # to store; None if every run was to be given its own
    shown: frozenset[str] = field(repr=False)  # all that must be scrubbed
    keys: frozenset[str]  # of the steps that typed it, before the edit and after
    fields: frozenset[str]  # the names on the page of what it was typed into
    is_param: bool
    was_account: bool = False


def typed_by(step: Step) -> list[str]:
    """The templates that the step types, into a field or into a prompt."""
    return [owner.value for owner in _typing(step)]


def types_plainly(recipe: Recipe, step: Step) -> bool:
    """Whether it types something that is no secret yet."""
    secret = {name for name, param in recipe.params.items() if param.type == "secret"}
    names = _names_in(typed_by(step))
    return any(typed_by(step)) and not any(one in secret or one.startswith("secret.") for one in names)


def secret_of_step(
    recipe: Recipe, evidence: Evidence, number: int, block: Block = "steps"
) -> tuple[Recipe, Evidence, NewSecret]:
    """Raises InputError. The evidence is not yet scrubbed."""
    draft = Draft(recipe, evidence)
    template = next(iter(typed_by(draft.step(number, block))), "")
    hole, names = sole_hole(template), placeholders(template)
    if not template:
        raise InputError(f"Step {number} types nothing, and only what is typed can be a secret.")
    if hole and hole.name in recipe.params:
        return secret_of_param(recipe, evidence, hole.name)
    if hole and hole.name.startswith("secret."):
        raise InputError(f"Step {number} types a secret already.")
    if hole and hole.name == _ACCOUNT and recipe.account:
        return _secret_of_constant(draft, draft.step(number, block), recipe.account, was_account=True)
    if names:
        raise InputError(
            f"Step {number} types {{{names[0]}}}, and no fixed text. Name the parameter that is secret."
        )
    return _secret_of_constant(draft, draft.step(number, block), render(template, {}), was_account=False)


def secret_of_param(recipe: Recipe, evidence: Evidence, name: str) -> tuple[Recipe, Evidence, NewSecret]:
    """Its default becomes the stored secret. Raises InputError. The evidence is not yet scrubbed."""
    draft = Draft(recipe, evidence)
    param, keys = draft.param(name), step_keys(draft.recipe)
    steps = [step for step in draft.recipe.all_steps() if name in _names_in(typed_by(step))]
    for step in draft.recipe.all_steps():
        _forget_echoes(step, name)
        uses, typings = _names_in(step.templates()).count(name), _names_in(typed_by(step)).count(name)
        if uses > typings or (isinstance(step, ForEach) and step.for_each == name) or param.type == "list":
            raise InputError(f"{name} is not only typed into fields, and a secret may go nowhere else.")
    draft.recipe.params[name] = Param(type="secret", description=param.description)
    for seen in draft.seen.values():
        seen.echoes, seen.shows = (
            [one for one in names if one != name] for names in (seen.echoes, seen.shows)
        )
    _bind_to_page(draft, name, steps)
    shown = frozenset(str(one) for one in (param.default, param.example) if one)
    value = str(param.default) if param.default else None
    own = frozenset(keys[id(step)] for step in steps)
    return *_finish(draft, shown), NewSecret(name, recipe.site, value, shown, own, _fields(steps), True)


def is_shown_anyway(recipe: Recipe, value: str) -> bool:
    """Whether the recipe needs that text for something else, as a site under /admin/ needs "admin"."""
    texts = [text for step in recipe.all_steps() for text in step.templates()]
    texts = [re.sub(r"\{[\w.]+\}", " ", text) for text in texts]
    return any(map(_as_word(value).search, [recipe.site, recipe.name, recipe.account or "", *texts]))


def _secret_of_constant(
    draft: Draft, chosen: Step, value: str, *, was_account: bool
) -> tuple[Recipe, Evidence, NewSecret]:
    recipe, template, before = draft.recipe, typed_by(chosen)[0], step_keys(draft.recipe)
    used = [
        name.removeprefix("secret.") for step in recipe.all_steps() for name in _names_in(step.templates())
    ]
    label = chosen.fill.name if isinstance(chosen, Fill) and chosen.fill.role != "css" else ""
    stem = "_".join(re.findall(r"[a-z]+", label.lower())[:3]) or "value"
    name = unused_name(stem, {*used, *recipe.params, *_RESERVED})
    # A short text in another field is a coincidence, and so is a user's name that is also the password.
    repeats = was_account or (len(value) >= _SHORTEST_REPEATED and value != recipe.account)
    steps = [one for one in recipe.all_steps() if one is chosen or (repeats and template in typed_by(one))]
    for owner in (owner for step in steps for owner in _typing(step) if owner.value == template):
        owner.value = f"{{secret.{name}}}"
    if was_account:
        _find_account(recipe)
    origin = _bind_to_page(draft, name, steps)
    keys = frozenset(found[id(step)] for found in (before, step_keys(recipe)) for step in steps)
    shown = frozenset([value])
    return *_finish(draft, shown), NewSecret(
        name, origin, value, shown, keys, _fields(steps), False, was_account
    )


def _find_account(recipe: Recipe) -> None:
    """Of two plain fields in a login, teaching takes the second for the account. It was the first."""
    recipe.account = None
    for step in recipe.login:
        if isinstance(step, Fill) and step.fill.value and not placeholders(step.fill.value):
            recipe.account, step.fill.value = render(step.fill.value, {}), f"{{{_ACCOUNT}}}"
            return


def _bind_to_page(draft: Draft, name: str, steps: list[Step]) -> str:
    """To the origin on which it was typed, which may be that of a single sign-on."""
    recipe = draft.recipe
    pages = [seen.page for step in steps if (seen := draft.seen.get(id(step))) and seen.page]
    if pages and pages[0].startswith("http") and origin_of(pages[0]) != recipe.site:
        recipe.secret_sites.setdefault(name, origin_of(pages[0]))
    return recipe.site_of_secret(name)


def _finish(draft: Draft, values: frozenset[str]) -> tuple[Recipe, Evidence]:
    """Words that hold the value go: they were only ever a help."""

    def tells(text: str | None) -> bool:
        return any(_as_word(form).search(text or "") for one in values for form in (one, literal(one)))

    recipe = draft.recipe
    recipe.examples = [text for text in recipe.examples if not tells(text)]
    for described in (recipe, *recipe.params.values()):
        described.description = None if tells(described.description) else described.description
    for step in recipe.all_steps():
        if step.expect and (tells(step.expect.text) or tells(step.expect.url)):
            step.expect = None
    return draft.finish()


def _forget_echoes(step: Step, name: str) -> None:
    if step.expect and name in _names_in([step.expect.text or "", step.expect.url or ""]):
        step.expect = None


def _typing(step: Step) -> list[Any]:
    return [*([step.fill] if isinstance(step, Fill) else []), *(one for one in step.dialogs if one.value)]


def _fields(steps: list[Step]) -> frozenset[str]:
    return frozenset(step.fill.name for step in steps if isinstance(step, Fill))


def _names_in(templates: list[str]) -> list[str]:
    return [name for text in templates for name in placeholders(text)]


def _as_word(value: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(value)}(?![^\W_])")
