"""Taking secrets out of text before it is stored, shown or sent to a model.

A long secret is known by its text. One that is short, or that the site shows anyway, would blank out ordinary
text and so give itself away: it is known by where it stands.
"""

import html
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "••••••"
MIN_LENGTH = 4  # anything shorter would blank out ordinary text
_TOKEN_IN_ADDRESS = re.compile(
    r"(?<=[?&#])([\w.-]*(?:token|secret|key|code|session|state|sig|auth(?!or)|pass)[\w.-]*=)[^&#]{8,}",
    re.IGNORECASE,
)


def without_tokens(address: str) -> str:
    return _TOKEN_IN_ADDRESS.sub(r"\1", address)


def as_token(text: str) -> re.Pattern[str]:
    """Finds the text where it is no part of a longer word or number."""
    return re.compile(rf"(?<![^\W_])(?<!\d[.,]){re.escape(text)}(?![^\W_])(?![.,]\d)")


def holds_secret(text: str, secrets: Iterable[str]) -> bool:
    """Whether a request's field is one of the secrets, or is built round one."""
    return any(
        as_token(secret).search(text) or text == b64encode(secret.encode(errors="replace")).decode()
        for secret in secrets
        if secret
    )


class Redactor:
    def __init__(self) -> None:
        self.secrets: set[str] = set()  # that a page shows only by giving them back
        self._places: set[tuple[str, str]] = set()
        self._in_text: re.Pattern[str] | None = None
        self._in_address: re.Pattern[str] | None = None

    def add(self, secret: str) -> None:
        if secret:
            self.secrets.add(secret)
            self._compile()

    def discard(self, secret: str) -> None:
        self.secrets.discard(secret)
        self._compile()

    def add_place(self, before: str, written: str) -> None:
        """Where in an address a secret was sent: after `pin=` in a query, or `/unlock/` in a path."""
        self._places.add((before, written))
        self._compile()

    def __call__(self, data: Any) -> Any:
        """A copy of a string, or of lists and dicts of them, without the secrets."""
        if self._in_text is None and self._in_address is None:
            return data
        if isinstance(data, str):
            data = self._in_address.sub(_stand_in, data) if self._in_address else data
            return self._in_text.sub(MASK, data) if self._in_text else data
        if isinstance(data, dict):
            return {key: self(item) for key, item in data.items()}
        return [self(item) for item in data] if isinstance(data, list) else data

    def said(self, text: str) -> str:
        """What an app said in answer, which may repeat a short secret too."""
        for secret in sorted(self.secrets, key=len, reverse=True):
            text = as_token(secret).sub(MASK, text) if len(secret) < MIN_LENGTH else text
        return self(text)

    def message(self, text: str) -> str:
        """One of our own, in which an app's words stand between quotation marks, and its paths bare."""
        text = re.sub(r"(?<= )/\S+", lambda path: self.said(path[0]), text)
        before, mark, rest = self(text).partition('"')
        quoted, last_mark, after = rest.rpartition('"')
        return before + mark + self.said(quoted) + last_mark + after

    def _compile(self) -> None:
        forms = {
            form
            for secret in self.secrets
            if len(secret) >= MIN_LENGTH
            for form in (
                secret,
                quote(secret, safe=""),
                quote_plus(secret),
                html.escape(secret),
                json.dumps(secret)[1:-1],
            )
        }
        self._in_text = _any_of(map(re.escape, sorted(forms, key=len, reverse=True)))
        self._in_address = _any_of(
            rf"(?<={'[?&#]' * before.endswith('=')}{re.escape(before)}){re.escape(written)}(?![^/?&#\s])"
            for before, written in self._places
        )


def _any_of(patterns: Iterable[str]) -> re.Pattern[str] | None:
    either = "|".join(patterns)
    return re.compile(either) if either else None


def _stand_in(match: re.Match[str]) -> str:
    """In a path, a `*` still fits the address that a run's own secret makes."""
    return "*" if match.string[match.start() - 1] == "/" else MASK
