"""Keeping a recording's passwords out of its targets.

The Recorder's text selector for a field is its value, and that for anything round it holds the value too.
"""

import re
from collections.abc import Collection

from ..values import fold
from .format import RecordedStep, Recording, target_of

_SECRET = re.compile(
    r"pass(word|wd|wort|code|phrase)|pwd|secret|token|api.?key|kennwort|contraseña|mot de passe|wachtwoord"
    r"|пароль|密码|密碼|パスワード|비밀번호|(?<![a-z])(pass|pw|pin|otp|cvv|cvc|senha)(?![a-z])"
)
_TELLING = 3  # characters of a password, from which a text that ends in them is taken to be cut short there


def names_secret(text: str) -> bool:
    return bool(_SECRET.search(fold(text)))


def without_passwords(recording: Recording, secret_fields: Collection[str]) -> Recording:
    """Without each text selector that may hold what a field held."""
    named = set(map(fold, secret_fields))
    changes = [step for step in recording.steps if step.type == "change"]
    fields = {step.identity for step in changes} - {""}
    passwords = {step.value for step in changes if step.value and _is_secret(step, named)}

    def cleaned(step: RecordedStep) -> RecordedStep:
        # A password that the browser filled in was never typed, and is known only by what is beside it.
        is_beside = step.identity and step.type != "waitForElement" and names_secret(" ".join(step.texts))
        is_field = step.identity in fields or names_secret(step.identity)
        if is_field or is_beside or any(_holds(text, one) for text in step.texts for one in passwords):
            kept = [chain for chain in step.chains if not chain[-1].startswith("text/")]
            return step.model_copy(update={"selectors": kept})
        return step

    return recording.model_copy(update={"steps": [*map(cleaned, recording.steps)]})


def _is_secret(change: RecordedStep, named: set[str]) -> bool:
    label = next(iter((target_of(change, "textbox") or {}).values()), "")
    return fold(label) in named or names_secret(change.identity)


def _holds(text: str, password: str) -> bool:
    starts = (password[:length] for length in range(_TELLING, min(len(password), len(text)) + 1))
    is_within = len(password) >= _TELLING and password in text
    return text == password or is_within or any(map(text.endswith, starts))
