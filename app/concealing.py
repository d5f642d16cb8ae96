"""Making a taught value a secret: storing it, and scrubbing all that the home folder keeps of it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..browser.provenance.scrubbing import scrub_evidence
from ..browser.redaction import MASK, MIN_LENGTH, Redactor
from ..recipes.editing.edits import Block, Edited
from ..recipes.editing.secrets import (
    NewSecret,
    is_shown_anyway,
    secret_of_param,
    secret_of_step,
    typed_by,
)
from ..recipes.errors import InputError
from ..recipes.evidence import Evidence
from ..recipes.recipe import Recipe
from ..recipes.results import RunResult
from ..recipes.steps import walk
from ..recipes.template import literal
from ..store.home import Home
from ..store.library_cache import forget_parsed
from ..store.secrecy import traces
from ..store.wordings.learned import forget_learned
from ..store.wordings.names import NAMES

_EVERY_RUN = 2**31
_WAITING = {"tickets": "a queued run", "schedules": "a schedule", "mailboxes": "a mail trigger"}


@dataclass(frozen=True)
class Choice:
    """A parameter by its name, or what a step types."""

    param: str | None = None
    number: int = 0
    block: Block = "steps"

    @classmethod
    def named(cls, words: str) -> "Choice":
        """As a person writes it: `pin`, `3` or `login 2`."""
        match words.split():
            case [number] if number.isdecimal():
                return cls(number=int(number))
            case ["login", number] if number.isdecimal():
                return cls(number=int(number), block="login")
            case [name]:
                return cls(param=name)
            case _:
                raise InputError("Name a parameter, a step's number, or `login` and a login step's number.")


@dataclass
class _Found:
    """Each run and each version may have had another value in that field."""

    values: set[str] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)


def conceal(recipe: Recipe, evidence: Evidence, choice: Choice) -> tuple[Recipe, Evidence, NewSecret]:
    """Only the edit; nothing is stored. Raises InputError."""
    if choice.param is None:
        recipe, evidence, secret = secret_of_step(recipe, evidence, choice.number, choice.block)
    else:
        recipe, evidence, secret = secret_of_param(recipe, evidence, choice.param)
    by_text = not any(is_shown_anyway(recipe, value) for value in secret.shown)
    return recipe, scrub_evidence(evidence, secret.keys, secret.shown, by_text=by_text), secret


def make_secret(home: Home, name: str, choice: Choice) -> list[str]:
    """In a saved recipe. Returns what the user should be told."""
    before = home.library.load(name)
    recipe, _, secret = conceal(before, home.library.evidence(name), choice)
    if secret.was_account:
        _move_secrets(home, before, recipe.account)
    store(home, recipe, secret)
    home.library.rewrite(
        name, lambda one, shown: conceal(one, shown, choice)[:2], secret.shown, earlier=False
    )
    if secret.was_account:
        _forget_account(home, before)
    return [describe(name, secret), *scrub_past(home, recipe, secret)]


def store(home: Home, recipe: Recipe, secret: NewSecret) -> None:
    """Raises InputError in place of replacing a secret that another recipe may need."""
    if secret.value:
        key = (secret.origin, recipe.account, secret.name)
        is_taken = any((one.origin, one.account, one.name) == key for one in home.secrets.list())
        others = [one.name for one in _other_recipes(home, recipe) if _uses(one, secret)] if is_taken else []
        if others and home.secrets.get(*key) != secret.value:
            raise InputError(
                f"{others[0]} already has another secret {secret.name} for {secret.origin}, so nothing was "
                "changed. Give this value a parameter of another name first."
            )
        home.secrets.set(*key, secret.value)


def describe(recipe_name: str, secret: NewSecret) -> str:
    if secret.value:
        return f"{secret.name} is now a secret, kept in the secret store."
    return (
        f"{secret.name} is now a secret. Give it to each run, "
        f"or store it with `showonce secret set {recipe_name} {secret.name}`."
    )


def scrub_past(home: Home, recipe: Recipe, secret: NewSecret) -> list[str]:
    """The earlier versions and the runs. Returns a sentence for each place that still has the value."""
    found = _Found(set(secret.shown), set(secret.keys))
    home.library.rewrite(
        recipe.name, partial(_in_version, secret=secret, found=found), found.values, earlier=True
    )
    runs = home.history.list(recipe.name, limit=_EVERY_RUN)
    if secret.is_param:
        found.values |= {str(run.params.get(secret.name, MASK)) for run in runs} - {MASK, ""}
    hidden = {one for one in found.values if not is_shown_anyway(recipe, one)}
    telling = {one for one in hidden if len(one) >= MIN_LENGTH}
    for run in runs:
        _scrub_run(home, run, secret, found, hidden)
    pictures = [(run.id, step.picture) for run in runs for step in run.steps if step.picture]
    traces.delete_files(home.database, telling, pictures)
    if secret.is_param:
        traces.mask_argument(home.database, secret.name, found.values - telling, MASK)
    if telling:
        _scrub_elsewhere(home, recipe, telling)
    forget_learned(home.library.folder(recipe.name), secret.name, telling)
    for made_from_it in (home.library.folder(recipe.name) / NAMES, home.fitted / recipe.name):
        made_from_it.unlink(missing_ok=True)
    forget_parsed(home.library.root)
    traces.wipe_deleted(home.database)
    return _what_is_left(home, recipe, telling)


def _in_version(recipe: Recipe, evidence: Evidence, secret: NewSecret, found: _Found) -> Edited:
    """A step of an earlier version is the same if it types into a field of that name, or types that text."""
    choices = [Choice(param=secret.name)] * (secret.is_param and secret.name in recipe.params)
    templates = {literal(one) for one in secret.shown if len(one) >= MIN_LENGTH}
    blocks: tuple[Block, ...] = ("login", "steps")
    for block in blocks:
        for number, step in enumerate(walk(getattr(recipe, block)), 1):
            is_there = step.kind == "fill" and step.action.name in secret.fields
            if is_there or templates & set(typed_by(step)):
                choices.append(Choice(number=number, block=block))
    for choice in choices:
        with suppress(InputError):  # it is a secret already
            recipe, evidence, earlier = conceal(recipe, evidence, choice)
            found.values |= earlier.shown
            found.keys |= earlier.keys
    return recipe, evidence


def _scrub_run(home: Home, run: RunResult, secret: NewSecret, found: _Found, hidden: set[str]) -> None:
    own = {str(run.params[secret.name])} if secret.is_param and secret.name in run.params else found.values
    in_own_step, elsewhere = _redactor(own), _redactor(own & hidden)
    data = run.model_dump(mode="json")
    if secret.is_param and secret.name in run.params:
        data["params"][secret.name] = MASK
    data["message"] = elsewhere.message(run.message)
    for value in own if secret.is_param else ():
        data["message"] = data["message"].replace(f"{secret.name}={value}", f"{secret.name}={MASK}")
    for step in data["steps"]:
        redact = in_own_step if step["key"] in found.keys else elsewhere
        step["words"] = redact.message(step["words"]) if redact is in_own_step else step["words"]
        step["note"], step["picture"] = redact.message(step["note"]), None
        for one in step["held"]:
            if in_own_step.said(one["expected"]) != one["expected"] or one["sent"] in own:
                one["expected"] = one["sent"] = MASK
    (home.path / "runs" / run.id / "report.html").unlink(missing_ok=True)
    home.history.delete_pictures(run)
    _replace(home, run, data, elsewhere)


def _scrub_elsewhere(home: Home, recipe: Recipe, values: set[str]) -> None:
    """Workflows, jobs and repairs know a value only as text."""
    redact = _redactor(values)
    for run in home.history.list(limit=_EVERY_RUN, workflows=True):
        _replace(home, run, run.model_dump(mode="json"), redact)
    traces.mask_in_records(home.database, values, redact)
    repairs = [[one.repair.model_dump(), one.action] for one in home.repairs.list(recipe.name)]
    if redact(repairs) != repairs:
        home.repairs.forget(recipe.name)


def _replace(home: Home, run: RunResult, data: dict[str, Any], redact: Callable[[str], str]) -> None:
    texts = {name: traces.map_texts(data[name], redact) for name in ("message", "advice", "repairs", "steps")}
    values = {name: redact(data[name]) for name in ("params", "outputs")}
    if (scrubbed := RunResult.model_validate(data | texts | values)) != run:
        home.history.add(scrubbed)


def _what_is_left(home: Home, recipe: Recipe, values: set[str]) -> list[str]:
    redact = _redactor(values)
    others = [
        one.name for one in _other_recipes(home, recipe) if redact(text := one.model_dump_json()) != text
    ]
    waiting = [_WAITING[name] for name in traces.tables_holding(home.database, values) if name in _WAITING]
    return [
        *(f"The recipe {name} holds that value too. Make it a secret there as well." for name in others),
        *(
            f"{what.capitalize()} was given that value in clear. Remove it, and add it again."
            for what in waiting
        ),
    ]


def _move_secrets(home: Home, recipe: Recipe, account: str | None) -> None:
    """They were stored under what was taken for the account."""
    for origin, name in _stored_for(home, recipe):
        if value := home.secrets.get(origin, recipe.account, name):
            home.secrets.set(origin, account, name, value)


def _forget_account(home: Home, recipe: Recipe) -> None:
    if not any(one.account == recipe.account for one in _other_recipes(home, recipe)):
        for origin, name in _stored_for(home, recipe):
            home.secrets.remove(origin, recipe.account, name)
        home.logins.remove(recipe.site, recipe.account)


def _stored_for(home: Home, recipe: Recipe) -> list[tuple[str, str]]:
    sites = {recipe.site, *recipe.secret_sites.values()}
    stored = home.secrets.list()
    return [(one.origin, one.name) for one in stored if one.origin in sites and one.account == recipe.account]


def _other_recipes(home: Home, recipe: Recipe) -> list[Recipe]:
    return [one for one in home.library.load_all()[0] if one.name != recipe.name]


def _uses(recipe: Recipe, secret: NewSecret) -> bool:
    param = recipe.params.get(secret.name)
    is_named = (param and param.type == "secret") or f"{{secret.{secret.name}}}" in recipe.model_dump_json()
    return bool(is_named) and secret.origin in (recipe.site, *recipe.secret_sites.values())


def _redactor(values: Collection[str]) -> Redactor:
    redact = Redactor()
    for value in values:
        redact.add(value)
    return redact
