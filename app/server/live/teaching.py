"""Teaching and signing in through the live view."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from ....browser.world import Gone
from ....models.quoting import clip
from ....recipes.errors import ShowonceError
from ....recipes.recipe import origin_of
from ....recipes.revising.changes import changes_between
from ....recipes.steps import Step, walk
from ....recipes.words import describe_step
from ....recorder.bar import Bar
from ....recorder.capture.events import Brief
from ....recorder.capture.log import Log
from ....recorder.generalise import Lesson
from ....recorder.gestures.merge import Gesture
from ...dependants import affected
from . import limits
from .api import LiveShowonce
from .session import Session

_HELD_UP = 2  # seconds; an open dialog holds up its tab
_VERBS = {
    "fill": "Type into", "select": "Choose in", "check": "Tick", "upload": "Upload with", "hover": "Point at",
    "double_click": "Double-click", "right_click": "Right-click", "pick_day": "Pick the day", "slide": "Set",
    "read_list": "Read the list",
}  # fmt: skip


class RemoteBar(Bar):
    """The teaching bar, drawn by the console in place of the page, where it fits a phone and takes keys."""

    def __init__(
        self, session: Session, brief: Brief, log: Log, done: asyncio.Event, say: Callable[[str], None]
    ) -> None:
        super().__init__(brief, log, done, say)
        self.state: dict[str, object] | None = None
        self._session, session.bar = session, self

    async def press(self, button: str) -> None:
        await self._tell_pages("endEdit")
        page = self._session.input.screen.page
        if tab := next((tab for tab in self.capture.window.tabs if tab.page is page), None):
            self.capture.note(tab, "bar", value=button)
        await self._set_picking(self.open_press)  # before the click that follows

    async def draw(self, state: dict[str, object] | None) -> None:
        session = self._session
        await self._set_picking(self.open_press * (state is not None))
        self.state = state and {"paused": state["paused"], "note": state["note"], "picking": self.picking}
        session.lines.clear()
        session.lines.extend(map(_in_words, self.gestures()[-limits.LINES :]))
        session.viewers.refresh()

    async def _set_picking(self, press: int) -> None:
        self._session.input.picking = bool(press)
        await self._tell_pages("setPicking", press)

    async def _tell_pages(self, function: str, *args: object) -> None:
        for tab in self.capture.window.tabs:
            with suppress(Gone, TimeoutError):
                async with asyncio.timeout(_HELD_UP):
                    await tab.call_everywhere(function, *args)


async def teach(session: Session, showonce: LiveShowonce, brief: Brief) -> dict[str, Any]:
    async def review(lesson: Lesson) -> Lesson | None:
        """Only where it would break something. With nobody there to answer, it is saved, and says so."""
        if not (lesson.earlier and (broken := affected(showonce.home, lesson.earlier, lesson.recipe))):
            return lesson
        lesson.warnings += broken
        changes = [one.model_dump() for one in changes_between(lesson.earlier, lesson.recipe)]
        buttons, details = (
            {"yes": "Save it", "no": "Do not save it"},
            {"changes": changes, "affected": broken},
        )
        asked = await session.questions.ask(f"Change {brief.name} like this?", buttons, details=details)
        return None if asked.button == "no" else lesson

    try:
        lesson = await showonce.teach_with(brief, partial(RemoteBar, session), session.done, review)
    except asyncio.CancelledError:
        if not session.was_left:
            Log(showonce.home.drafts / brief.name).discard()
            raise
        raise ShowonceError("Teaching was cut short. What was shown can be saved from the inbox.") from None
    if not lesson:
        raise ShowonceError(f"{brief.name} was not changed.")
    recipe = lesson.recipe
    return {
        "status": "saved",
        "message": f"Saved {recipe.name}.",
        "recipe": recipe.name,
        "login": list(map(_step_in_words, walk(recipe.login))),
        "steps": list(map(_step_in_words, walk(recipe.steps))),
        "params": {
            name: {**one.model_dump(), "required": one.required} for name, one in recipe.params.items()
        },
        "warnings": lesson.warnings,
        "changes": changes_between(lesson.earlier, recipe) if lesson.earlier and lesson.is_example else None,
    }


async def log_in(session: Session, showonce: LiveShowonce, url: str, account: str | None) -> dict[str, Any]:
    await showonce.login(url, account, stop=session.done)
    site = origin_of(url)
    return {"status": "saved", "message": f"The login for {site} is kept.", "site": site, "account": account}


def _step_in_words(step: Step) -> dict[str, Any]:
    return {"words": describe_step(step), "commit": step.commit}


def _in_words(gesture: Gesture) -> str:
    """Without what was typed."""
    if gesture.kind in ("open", "go", "press"):
        event = gesture.event
        named = {"open": event.url.partition("?")[0], "go": event.value, "press": event.key}[gesture.kind]
        return f"{gesture.kind.capitalize()} {clip(named, 80)}"
    label = f' "{clip(gesture.label, 80)}"' if gesture.label else ""
    return _VERBS.get(gesture.kind, gesture.kind.capitalize()) + label
