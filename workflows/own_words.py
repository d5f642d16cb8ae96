"""Following a model's own words through a workflow's code, to where they leave.

No program can check prose. So it leaves marked as a model's, or after a person has seen it.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..recipes.values import fold

NOTE = "A language model wrote part of this, and no person has checked it."
PHRASE = 4  # words in a row, by which a text is known after the code has cut, joined or recased it
Phrase = tuple[str, ...]
_WORD = re.compile(r"[\u2e80-\u9fff]|\d+|[^\W\d_\u2e80-\u9fff]+")  # Chinese and Japanese have no spaces


def words_in(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def marked(text: str, is_own: bool) -> str:
    return f"{text.rstrip()}\n\n{NOTE}" if is_own else text


class OwnWords:
    """Those of one run that no person has seen."""

    def __init__(self) -> None:
        self._unseen: set[Phrase] = set()

    def add(self, text: str) -> None:
        if words := words_in(text):
            self._unseen.update(_phrases(words, min(PHRASE, len(words))))

    def approve(self, question: str) -> None:
        self._unseen.difference_update(self._within(question))

    def are_in(self, value: Any) -> bool:
        return bool(self._unseen and self._within(value))

    def _within(self, value: Any) -> set[Phrase]:
        if isinstance(value, dict | list):
            items = value.values() if isinstance(value, dict) else value
            return {phrase for item in items for phrase in self._within(item)}
        words = words_in(value) if isinstance(value, str) else []
        return {
            one for length in range(1, PHRASE + 1) for one in _phrases(words, length) if one in self._unseen
        }


def _phrases(words: list[str], length: int) -> Iterator[Phrase]:
    return (tuple(words[start : start + length]) for start in range(len(words) - length + 1))
