"""A Chrome DevTools Recorder export as a Recipe.

A recording has no requests and no field types, so secrets and the login are told from names.
Which steps save is left to the guard, which sees what each one sends.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ..errors import InputError
from ..names import unused_name
from ..recipe import FORMAT, Recipe, check_name
from ..template import render
from ..values import fold
from .format import parse
from .passwords import names_secret, without_passwords
from .steps import Action, Translation

_SIGNS_IN = re.compile(
    r"(log|sign)[ _-]?[io]n|\b(o?auth\w*|sso|sessions?)\b|anmeld|einloggen|inloggen|connexion"
    r"|connecter|sesión|acceder|accedi|entrar|zaloguj|войти|вход|登录|登入|ログイン|로그인"
)
_CREATES_ACCOUNT = re.compile(r"\b(add|create|new|save|register|sign ?up|change|update|reset|confirm)\b")


@dataclass(frozen=True)
class FoundSecret:
    origin: str
    name: str
    value: str


@dataclass(frozen=True)
class Imported:
    recipe: Recipe
    secrets: list[FoundSecret]
    warnings: list[str]


def convert(
    data: bytes,
    source: str,
    name: str | None = None,
    secret_fields: Collection[str] = (),
    skip_unsupported: bool = False,
) -> Imported:
    """Raises InputError naming each step that a recipe cannot do, unless told to skip those."""
    recording = parse(data, source)
    translation = Translation(without_passwords(recording, secret_fields))
    if translation.unsupported and not skip_unsupported:
        raise InputError(
            f"{source} has steps that a recipe cannot do: {'; '.join(translation.unsupported)}. "
            "Nothing was imported. Add --skip-unsupported to import the rest."
        )
    if not translation.site:
        raise InputError(f"{source} opens no web page: it needs a navigate step.")
    builder = _Builder(translation, secret_fields)
    recipe = builder.recipe(_name(name, recording.title), recording.title)
    skipped = [f"Skipped recorded {step}." for step in translation.unsupported]
    return Imported(recipe, builder.secrets, [*skipped, *translation.warnings])


def _name(given: str | None, title: str) -> str:
    try:
        return check_name(given or "-".join(re.findall(r"[^\W_]+", title.lower()))[:80] or "imported")
    except ValueError as error:
        raise InputError(f"{error}.") from None


class _Builder:
    def __init__(self, translation: Translation, secret_fields: Collection[str]) -> None:
        self._actions, self._site = translation.actions, translation.site
        self._pages = translation.pages
        self._secret_fields = {fold(label) for label in secret_fields}
        self._params: dict[str, Any] = {}
        self.secrets: list[FoundSecret] = []
        labels = [action.label for action in self._actions if action.kind == "fill"]
        if unknown := self._secret_fields - set(map(fold, labels)):
            raise InputError(f'No field is called "{min(unknown)}" (there are: {", ".join(labels)}).')

    def recipe(self, name: str, title: str) -> Recipe:
        start, end = self._login_span()
        before, login, after = self._actions[:start], self._actions[start:end], self._actions[end:]
        for action in before:  # a "Sign in" link is gone once signed in
            action.extra["optional"] = action.kind != "open"
        account = next((one for one in login if one.kind == "fill" and not self._is_secret(one)), None)
        blocks = {"login": self._steps(login, account), "steps": self._steps([*before, *after], None)}
        return Recipe.model_validate(
            {
                "format": FORMAT,
                "name": name,
                "description": title if title not in ("", name) else None,
                "site": self._site,
                "account": account.value if account else None,
                "secret_sites": {one.name: one.origin for one in self.secrets if one.origin != self._site},
                "imported": {"pages": self._pages},
                "params": self._params,
                **blocks,
            }
        )

    def _is_secret(self, action: Action) -> bool:
        named = fold(action.label) in self._secret_fields
        return action.kind == "fill" and (named or names_secret(action.selectors))

    def _login_span(self) -> tuple[int, int]:
        """A leading form with one password, up to what sends it, if more steps follow.

        The guard lets a login's requests out even in a dry run. So a form that does not say that it signs in
        stays among the steps, since it may create an account.
        """
        actions = self._actions
        fills = [index for index, action in enumerate(actions) if action.kind == "fill"]
        password = next((index for index in fills[:2] if self._is_secret(actions[index])), None)
        if password is None:
            return 0, 0
        end = password + 1
        while end < len(actions) and actions[end].kind in ("click", "press") and not _sends(actions[end]):
            end += 1
        if end >= len(actions) - 1 or not _sends(actions[end]):
            return 0, 0
        creates = any(_CREATES_ACCOUNT.search(fold(action.label)) for action in actions[: end + 1])
        words = " ".join(f"{action.operand} {action.selectors}" for action in actions[: end + 1])
        return (fills[0], end + 1) if _SIGNS_IN.search(fold(words)) and not creates else (0, 0)

    def _steps(self, actions: list[Action], account: Action | None) -> list[dict[str, Any]]:
        steps: list[dict[str, Any]] = []
        for index, action in enumerate(actions):
            operand, following = action.operand, actions[index + 1 : index + 2]
            if action.kind == "fill":
                operand = {**operand, "with": "{login.account}" if action is account else self._hole(action)}
            elif action.operand == "Enter" and index and actions[index - 1].kind == "fill":
                operand = {**actions[index - 1].operand, "key": "Enter"}
            elif action.kind == "read":
                if following and following[0].selectors == action.selectors != "":
                    continue  # every step waits for its own target
                is_outcome = index and actions[index - 1].kind in ("click", "press") and "text" in operand
                if is_outcome and action.extra == {} and "expect" not in steps[-1]:
                    steps[-1]["expect"] = {"text": action.label.removesuffix("{*}")}
                    continue
                operand = {**operand, "as": f"shown_{len(steps) + 1}"}
            steps.append({action.kind: operand, **action.extra})
        return steps

    def _may_be_password(self, action: Action) -> bool:
        """The second of a leading form's two fields may be one, under a name that is not known."""
        form = list(takewhile(lambda one: one.kind == "open" or not one.navigates, self._actions))
        fills = [one for one in form if one.kind == "fill"]
        return len(fills) == 2 and action is fills[1] and len(self._actions) > len(form) + 1

    def _hole(self, action: Action) -> str:
        if not action.value:
            return ""
        words = re.findall(
            r"[^\W_]+", fold(action.label if "css" in action.operand else render(action.label, {}))
        )
        if "css" in action.operand:
            words = [word for word in words if word not in ("id", "input", "name", "type")] or words
        stem = re.sub(r"^(?=\d|$)", "value_", "_".join(words[:4])).rstrip("_")
        if not self._is_secret(action):
            name = unused_name(stem, self._params)
            self._params[name] = {} if self._may_be_password(action) else {"example": action.value}
            return f"{{{name}}}"
        origin = action.origin or self._site
        secret = next(
            (one for one in self.secrets if (one.origin, one.value) == (origin, action.value)), None
        )
        if secret is None:
            secret = FoundSecret(origin, unused_name(stem, [one.name for one in self.secrets]), action.value)
            self.secrets.append(secret)
        return f"{{secret.{secret.name}}}"


def _sends(action: Action) -> bool:
    if action.kind == "press":
        return action.operand.endswith("Enter")
    remembers = re.search(r"remember|keep me|stay |show", fold(action.label)) or "checkbox" in action.operand
    return action.kind == "click" and (action.navigates or not remembers)
