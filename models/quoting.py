"""Text from users and pages enters a prompt only through `quote` or `quote_json`."""

import json

BYTES_A_TOKEN = 3


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quote(text: str) -> str:
    """A JSON string. Servers read `<|im_end|>` and its like as the end of a turn, so `<` is escaped too."""
    return quote_json(text)


def quote_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


def tokens_in(text: str) -> int:
    """More than prose or JSON usually takes, in any script."""
    return len(text.encode(errors="replace")) // BYTES_A_TOKEN + 1
