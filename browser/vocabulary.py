"""The words of web interfaces, shared with the in-page code through `vocabulary.json`.

They rank, warn and stop. Alone they never let a write out or make a run done, and the trust benchmark
is also run with every list emptied.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Literal

Sign = Literal["refusal", "success", "not_yet", "telemetry", "operation_field", "error_field", "bad_answer"]
_WORDS = json.loads(Path(__file__).with_name("vocabulary.json").read_text(encoding="utf-8"))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def has_sign(sign: Sign, text: str) -> bool:
    return any(pattern.search(text) for pattern in _patterns(sign))


def sounds_like_refusal(text: str) -> bool:
    return has_sign("refusal", re.sub(r"(?i)\b(no|0|without) (errors?|failed|failures)", "", text))


def sounds_like_success(text: str) -> bool:
    return has_sign("success", text) and not (
        sounds_like_refusal(text) or has_sign("not_yet", text) or "?" in text
    )


def actions_in(label: str) -> set[str]:
    """What a control with this label does: save, delete, search..."""
    padded = f" {' '.join(words_of(label)) or label.strip()} "
    return {action for term, action in _action_terms().items() if term in padded}


def grave_actions_in(label: str) -> set[str]:
    return actions_in(label) & set(_WORDS["grave"])


def names_a_write(label: str) -> bool:
    return not actions_in(label).isdisjoint(_WORDS["writes"])


@cache
def _patterns(sign: Sign) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in _WORDS["signs"][sign]]


@cache
def _action_terms() -> dict[str, str]:
    return {f" {term} ": action for action, terms in _WORDS["actions"].items() for term in terms.split(", ")}
