"""The viewers, as the person whom a run asks and hands its page to."""

import asyncio

from playwright.async_api import Page

from ....executor.onlooker import Help, Onlooker
from ....executor.run import Run
from . import limits
from .audience import Audience
from .hands import Hands
from .questions import OK_CANCEL, Questions

_HELP = {"point": "Point at it", "take_over": "Take over"}


class Attendant(Onlooker):
    def __init__(self, audience: Audience, questions: Questions, hands: Hands) -> None:
        self.handed_back, self.stopped = asyncio.Event(), asyncio.Event()
        self._audience, self._questions, self._hands = audience, questions, hands
        self._runs: list[Run] = []  # several rows of a sheet may be under way
        self._lending = asyncio.Lock()

    @property
    def touches(self) -> int:
        return self._hands.touches

    @property
    def commits(self) -> tuple[int, bool]:
        """How many were begun, and whether one is under way."""
        claimed = [turn for run in self._runs for turn in run.claimed]
        return len(claimed), any(not turn.report.seconds for turn in claimed)

    def follow(self, run: Run, page: Page) -> None:
        if run not in self._runs:
            self._runs = [*self._runs[-limits.RUNS_FOLLOWED :], run]
        if not self._lending.locked() and (run is self._runs[-1] or not self._hands.screen.page):
            self._hands.screen.show(page)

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

    async def offer(self, cause: str, ways: list[Help]) -> Help | None:
        if self.wants_stop:
            return None
        if self.wants_page:
            return "take_over"
        buttons = {way: _HELP[way] for way in ways} | {"no": "Let it stop"}
        asked = await self._questions.ask(f"{cause[0].upper()}{cause[1:]}.", buttons)
        return next((way for way in ways if way == asked.button), None)

    async def lend(self, page: Page, way: Help) -> bool:
        self.wants_page = False
        async with self._lending:
            self.handed_back.clear()
            self._hands.screen.show(page)
            async with self._hands.on(way):
                came_back = self.wants_stop or await self._audience.wait(self.handed_back, limits.ANSWER)
        return came_back and not self.wants_stop
