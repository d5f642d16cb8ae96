"""What an answer says went wrong."""

from typing import Any

from ..vocabulary import has_sign
from .bodies import leaves

_TELLING = ("message", "detail", "reason", "msg")


def error_in(data: Any, *, refused: bool) -> str:
    """Its own words, if it reports an error or its status already did."""
    found = [(path.split("."), text) for path, text in leaves(data)]
    errors = [
        text for keys, text in found if text not in ("", "false", "0") and any(map(_is_error_key, keys[:4]))
    ]
    denied = [f"{keys[0]}: {text}" for keys, text in found if len(keys) == 1 and has_sign("bad_answer", text)]
    return words_in(data, errors or denied) if errors or denied or refused else ""


def words_in(data: Any, otherwise: list[str]) -> str:
    """What a person would want to read of an answer."""
    found = list(leaves(data))
    told = [text for path, text in found if path.rpartition(".")[2].lower() in _TELLING and text]
    words = told or otherwise or [text for _, text in found if text]
    return "; ".join(words[:3])[:300] or "error"


def _is_error_key(key: str) -> bool:
    """JSON-RPC has `error` and GraphQL `errors`; other names are a guess."""
    return key in ("error", "errors") or has_sign("error_field", key)
