"""Showing a run the way on, through the live view."""

import asyncio
from functools import partial

from playwright.async_api import Page

from ....browser.provenance.showing import Past
from ....browser.window import Window
from ....executor.state.services import Services
from ....recorder.capture.events import Brief
from ....recorder.capture.log import Log
from ....recorder.demonstration import Demonstration
from ...mending.teacher import Keeping, Proposal, Teacher
from .session import Session
from .teaching import RemoteBar


class LiveTeacher(Teacher):
    def __init__(self, session: Session, name: str, services: Services, *, has_asked: bool) -> None:
        super().__init__(name, services, has_asked=has_asked)
        self._session = session

    async def offer(self, reason: str) -> bool:
        return await self._session.person.offer(reason, ["show"]) is not None

    async def demonstrate(
        self, reason: str, page: Page, brief: Brief, log: Log, window: Window, past: Past
    ) -> Demonstration | None:
        session, done, lines = self._session, asyncio.Event(), list(self._session.lines)
        bar, session.showing = partial(RemoteBar, session), f"{reason}."
        recording = asyncio.create_task(self._record(page, brief, log, window, past, done, bar))
        try:
            while not (recording.done() or (session.bar and session.bar.state)):  # no click before it listens
                await asyncio.wait([recording], timeout=0.05)
            is_handed_back = await session.person.lend(page, "take_over")
        finally:
            done.set()
            shown = await recording
            session.bar, session.showing = None, ""
            session.lines.clear()
            session.lines.extend(lines)
        return shown if is_handed_back else None

    async def choose(self, proposal: Proposal) -> Keeping | None:
        buttons = {"always": "Keep it"}
        buttons |= {"sometimes": "Only when the page is like this"} if proposal.if_sometimes else {}
        details = {"changes": [one.model_dump() for one in proposal.changes], "affected": proposal.affected}
        question = (
            f"Change {proposal.recipe} like this, and go on? The earlier recipe is kept under Versions."
        )
        asked = await self._session.questions.ask(
            question, buttons | {"no": "Do not keep it"}, details=details
        )
        return "always" if asked.button == "always" else "sometimes" if asked.button == "sometimes" else None
