"""What a session asks its viewers: for a run, or for the parts of a page that a screencast does not draw."""

import asyncio
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from . import limits
from .viewers import Viewers

OK_CANCEL = {"ok": "OK", "cancel": "Cancel"}


@dataclass(eq=False)
class Question:
    text: str
    buttons: dict[str, str]  # their labels, by answer; Enter presses the first
    entry: dict[str, Any] | None = None  # the field to fill: its `type`, and `value`, `options` and the like
    details: dict[str, Any] | None = None  # of a proposed change to a recipe
    button: str | None = None
    value: str = field(default="", repr=False)
    files: list[Path] = field(default_factory=list)
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    asked_at: float = field(default_factory=time.monotonic)
    asked_by: asyncio.Task[Any] | None = field(default_factory=asyncio.current_task)


class Questions:
    def __init__(self, viewers: Viewers) -> None:
        self.open: dict[int, Question] = {}
        self._viewers = viewers
        self._numbers = count(1)

    async def ask(
        self,
        text: str,
        buttons: dict[str, str],
        entry: dict[str, Any] | None = None,
        details: dict[str, Any] | None = None,
    ) -> Question:
        """Its `button` is None if nobody answered."""
        number, question = next(self._numbers), Question(text, buttons, entry, details)
        self.open[number] = question
        self._viewers.refresh()
        try:
            await self._viewers.wait(question.answered, limits.ANSWER)
        finally:
            del self.open[number]
            self._viewers.refresh()
        return question

    def answer(self, number: int, button: str, value: str = "") -> None:
        question = self.open.get(number)
        if question and button in question.buttons and not question.answered.is_set():
            question.button, question.value = button, value
            question.answered.set()

    def withdraw(self, asked_by: asyncio.Task[Any] | None = None) -> None:
        """One task's, or all."""
        for question in self.open.values():
            if asked_by in (None, question.asked_by):
                question.answered.set()

    def listed(self) -> list[dict[str, Any]]:
        now, last_input = time.monotonic(), self._viewers.last_input
        return [
            {
                "id": number,
                "text": one.text,
                "buttons": one.buttons,
                "entry": one.entry,
                "details": one.details,
                "seconds": round(max(one.asked_at, last_input) + limits.ANSWER - now),
            }
            for number, one in self.open.items()
        ]
