"""Taking secrets out of text before it is stored, shown or sent to a model."""

import html
import json
import re
from typing import Any
from urllib.parse import quote, quote_plus

MASK = "••••••"
MIN_LENGTH = 4  # anything shorter would blank out ordinary text


class Redactor:
    def __init__(self) -> None:
        self.secrets: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def add(self, secret: str) -> None:
        if len(secret) >= MIN_LENGTH:
            self.secrets.add(secret)
            self._compile()

    def discard(self, secret: str) -> None:
        self.secrets.discard(secret)
        self._compile()

    def __call__(self, data: Any) -> Any:
        """A copy of a string, or of lists and dicts of them, without the secrets."""
        if self._pattern is None:
            return data
        if isinstance(data, str):
            return self._pattern.sub(MASK, data)
        if isinstance(data, dict):
            return {key: self(item) for key, item in data.items()}
        return [self(item) for item in data] if isinstance(data, list) else data

    def _compile(self) -> None:
        forms = {
            form
            for secret in self.secrets
            for form in (
                secret,
                quote(secret, safe=""),
                quote_plus(secret),
                html.escape(secret),
                json.dumps(secret)[1:-1],
            )
        }
        self._pattern = (
            re.compile("|".join(map(re.escape, sorted(forms, key=len, reverse=True)))) if forms else None
        )
