"""All that enters or leaves a workflow is JSON, so a replay sees exactly what the first attempt saw."""

import json
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from pydantic_core import to_json

from . import limits


def as_json(value: object, most_bytes: int = limits.VALUE_BYTES) -> Any:
    """Dates and decimals become text, tuples and sets lists, and NaN null. Raises ValueError."""
    try:
        data = to_json(value, inf_nan_mode="null", fallback=_plain)
    except ValueError as error:
        raise ValueError(f"is not JSON ({str(error).rpartition('Error: ')[2]})") from None
    if len(data) > most_bytes:
        raise ValueError(f"is over the limit of {most_bytes // 2**20} MB")
    if _is_too_deep(plain := json.loads(data)):
        raise ValueError(f"is nested deeper than the limit of {limits.VALUE_DEPTH}")
    return plain


def brief(value: object, length: int = 60) -> str:
    """For a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """The JSON with each text changed, but no key."""
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.VALUE_DEPTH + 1):
        holders = (
            one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list)
        )
        if not (level := [inner for holder in holders for inner in holder]):
            return False
    return True


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return str(value)
    if getattr(value, "is_dataclass", False):
        return value.attributes
    raise ValueError("only text, numbers, dates, lists and dicts are")
