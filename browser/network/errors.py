"""What an answer says went wrong."""

from typing import Any

from ..vocabulary import has_sign
from .bodies import leaves
from .request import Request

SMALL_ANSWER = 8  # fields
_TELLING = ("message", "detail", "reason", "msg")


def error_in(data: Any, *, refused: bool) -> str:
    """Its own words, if it reports an error or its status already did."""
    found = [(path.split("."), text) for path, text in leaves(data)]
    errors = [
        text for keys, text in found if text not in ("", "false", "0") and any(map(_is_error_key, keys[:4]))
    ]
    denied = [f"{keys[0]}: {text}" for keys, text in found if len(keys) == 1 and has_sign("bad_answer", text)]
    return words_in(data, errors or denied) if errors or denied or refused else ""


def was_turned_away(request: Request) -> bool:
    """By its status or its answer, so that it stored nothing and may be sent again."""
    status, answer = request.status or 0, request.replies[0].fields if request.replies else {}
    top = (
        {text for name, text in answer.items() if name.count(".") < 3}
        if len(answer) <= SMALL_ANSWER
        else set()
    )
    is_denied = bool(request.error) or not top.isdisjoint(("401", "403", "419"))
    return 400 <= status < 500 or status == 503 or (status < 400 and is_denied)


def words_in(data: Any, otherwise: list[str]) -> str:
    """What a person would want to read of an answer."""
    found = list(leaves(data))
    told = [text for path, text in found if path.rpartition(".")[2].lower() in _TELLING and text]
    words = told or otherwise or [text for _, text in found if text]
    return "; ".join(words[:3])[:300] or "error"


def _is_error_key(key: str) -> bool:
    """JSON-RPC has `error` and GraphQL `errors`; other names are a guess."""
    return key in ("error", "errors") or has_sign("error_field", key)
