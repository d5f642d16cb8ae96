"""The viewers, as the person whom a run asks and hands its page to."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from playwright.async_api import Page

from ....executor.state.step import StepState
from ....executor.state.viewer import Help, Viewer
from . import limits
from .input import RemoteInput
from .questions import OK_CANCEL, Questions
from .viewers import Viewers

_HELP = {
    "show": "Show me",
    "point": "Point at it",
    "take_over": "Take over",
    "new_password": "Give a new password",
}


class LivePerson(Viewer):
    def __init__(self, viewers: Viewers, questions: Questions, input: RemoteInput) -> None:
        self.handed_back, self.stopped = asyncio.Event(), asyncio.Event()
        self._viewers, self._questions, self._input = viewers, questions, input
        self._runs: list[Sequence[StepState]] = []  # the turns of each; several rows may be under way
        self._lending = asyncio.Lock()

    @property
    def touches(self) -> int:
        return self._input.touches

    @property
    def commits(self) -> tuple[int, bool]:
        """How many were begun, and whether one is under way."""
        claimed = [turn for run in self._runs for turn in run if turn.commit.claimed]
        return len(claimed), any(not turn.report.seconds for turn in claimed)

    def follow(self, turns: Sequence[StepState], page: Page) -> None:
        if not any(run is turns for run in self._runs):
            self._runs = [*self._runs[-limits.RUNS_FOLLOWED :], turns]
        if not self._lending.locked() and (turns is self._runs[-1] or not self._input.screen.page):
            self._input.screen.show(page)

    def stop(self) -> None:
        self.wants_stop = True
        self.stopped.set()
        self.handed_back.set()
        self._questions.withdraw()

    def forget_runs(self) -> None:
        """They hold secrets."""
        self._runs = []

    async def ask(self, question: str, secret: bool) -> str | None:
        if self.wants_stop:
            return None
        asked = await self._questions.ask(question, OK_CANCEL, {"type": "password" if secret else "text"})
        return asked.value or None if asked.button == "ok" else None

    async def confirm(self, question: str) -> bool:
        buttons = {"yes": "Yes", "no": "No"}
        return not self.wants_stop and (await self._questions.ask(question, buttons)).button == "yes"

    async def offer(self, reason: str, ways: list[Help]) -> Help | None:
        if self.wants_stop:
            return None
        if self.wants_page and "take_over" in ways:
            return "take_over"
        buttons = {way: _HELP[way] for way in ways} | {"no": "Let it stop"}
        asked = await self._questions.ask(f"{reason[0].upper()}{reason[1:]}.", buttons)
        return next((way for way in ways if way == asked.button), None)

    async def lend(self, page: Page, way: Literal["take_over", "point"]) -> bool:
        self.wants_page = False
        async with self._lending:
            self.handed_back.clear()
            self._input.screen.show(page)
            async with self._input.on(way):
                came_back = self.wants_stop or await self._viewers.wait(self.handed_back, limits.ANSWER)
        return came_back and not self.wants_stop
