"""One piece of work that is shown live, from its start to its result."""

import asyncio
import logging
import secrets
import tempfile
import time
from collections import deque
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel

from ....recipes.errors import ShowonceError
from . import limits
from .input import RemoteInput
from .messages import BarButton, Command, Message, Reply, ShowTab
from .person import LivePerson
from .questions import Questions
from .viewers import Connection, Viewers

Kind = Literal["run", "teach", "login"]
_log = logging.getLogger(__name__)


class TeachingBar(Protocol):
    state: dict[str, object] | None

    async def press(self, button: str) -> None: ...


class Summary(BaseModel):
    id: str
    kind: Kind
    title: str
    started_at: datetime
    ended: bool
    needs_person: bool
    result: Any = None  # what the work returned
    error: str | None = None  # or why it returned nothing


class Session:
    def __init__(self, kind: Kind, title: str) -> None:
        self.id, self.title, self.started_at = secrets.token_hex(8), title, datetime.now(UTC)
        self.kind: Kind = kind
        self.ended = asyncio.Event()
        self.result: Any = None
        self.error: str | None = None
        self.done = asyncio.Event()  # the person has finished teaching or signing in
        self.was_left = False  # it ended because they left, or the server did
        self.bar: TeachingBar | None = None
        self.showing = ""  # why its run stopped, while a person shows it the way on
        self.viewers = Viewers()
        self.questions = Questions(self.viewers)
        self.input = RemoteInput(self.viewers, self.questions)
        self.person = LivePerson(self.viewers, self.questions, self.input)
        self.lines: deque[str] = deque(maxlen=limits.LINES)
        self._life: asyncio.Task[None] | None = None

    def begin(self, work: Callable[[], Awaitable[Any]]) -> None:
        self._life = asyncio.create_task(self._live(work))

    def say(self, line: str) -> None:
        self.lines.append(line)
        self.viewers.refresh()

    def stop(self) -> None:
        """A commit that is under way is seen through first."""
        self.person.stop()
        self.viewers.refresh()

    def hear(self, message: Message, viewer: Connection) -> None:
        if message.type not in ("drawn", "hidden", "shown"):
            self.viewers.last_input = time.monotonic()
        match message:
            case Command():
                self._obey(message, viewer)
            case Reply():
                self.questions.answer(message.id, message.button, message.value)
            case ShowTab():
                self.input.screen.show(
                    next(iter(self.input.screen.tabs[message.index :]), self.input.screen.page)
                )
            case BarButton():
                if bar := self.bar:
                    self.input.then(lambda: bar.press(message.type))
            case _:
                self.input.give(message, viewer)

    def summary(self) -> Summary:
        return Summary(
            id=self.id,
            kind=self.kind,
            title=self.title,
            started_at=self.started_at,
            ended=self.ended.is_set(),
            needs_person=bool(self.questions.open) or self.input.mode != "off",
            result=self.result,
            error=self.error,
        )

    def state(self) -> dict[str, Any]:
        """All that a viewer draws, but for the page."""
        screen, person = self.input.screen, self.person
        return {
            "type": "state",
            **self.summary().model_dump(mode="json"),
            "control": "asked" if person.wants_page else self.input.mode,
            "ending": self.person.stopped.is_set() or self.done.is_set(),
            "patience": limits.ANSWER if self.kind == "run" else limits.IDLE,
            "lines": list(self.lines),
            "questions": self.questions.listed(),
            "tabs": [{"url": tab.url[:2000], "shown": tab is screen.page} for tab in screen.tabs],
            "showing": self.showing,
            "bar": self.bar and self.bar.state,
        }

    def new_upload_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._uploads.name))

    @cached_property
    def _uploads(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="showonce-live-", ignore_cleanup_errors=True)

    def _obey(self, command: Command, viewer: Connection) -> None:
        match command.type:
            case "drawn":
                viewer.is_drawing = False
                viewer.changed.set()
                return
            case "hidden" | "shown":
                viewer.is_looking = command.type == "shown"
                self.input.screen.reconsider()
            case "take_over" if self.kind == "run" and self.input.mode == "off":
                offers = [number for number, one in self.questions.open.items() if "take_over" in one.buttons]
                self.person.wants_page = True
                for number in offers[:1]:
                    self.questions.answer(number, "take_over")
            case "hand_back":
                self.person.wants_page = False
                self.person.handed_back.set()
            case "done" if self.kind != "run":
                self.input.finish(self.done.set)
            case "stop":
                self.stop()
        self.viewers.refresh()

    async def _live(self, work: Callable[[], Awaitable[Any]]) -> None:
        working = asyncio.ensure_future(work())
        ending = self._end_run_if_stopped if self.kind == "run" else self._end_if_left
        helpers = [asyncio.create_task(one) for one in (self.input.screen.cast(), ending(working))]
        try:
            await asyncio.wait([working])
            self._note_outcome(working)
        finally:
            for task in (working, *helpers):
                task.cancel()
            self.person.forget_runs()
            self.person.wants_page, self.bar = False, None
            if "_uploads" in vars(self):
                self._uploads.cleanup()
            self.ended.set()
            self.viewers.refresh()

    def _note_outcome(self, working: asyncio.Future[Any]) -> None:
        if working.cancelled():
            self.error = (
                "It was left unfinished, so its page was closed." if self.was_left else "It was stopped."
            )
        elif isinstance(error := working.exception(), ShowonceError):
            self.error = str(error)
        elif error:
            _log.error("%s failed", self.title, exc_info=error)
            self.error = (
                "Showonce itself failed; the server's log says where. Look in the app before trying again."
            )
        else:
            self.result = jsonable_encoder(working.result())

    async def _end_run_if_stopped(self, working: asyncio.Future[Any]) -> None:
        """A run ends by itself at its next step. Only one that is stuck, outside a commit, is cut short."""
        await self.person.stopped.wait()
        while True:
            begun, under_way = self.person.commits
            await asyncio.wait([working], timeout=limits.WIND_UP)
            if not under_way and self.person.commits == (begun, False):
                working.cancel()
                return

    async def _end_if_left(self, working: asyncio.Future[Any]) -> None:
        if not await self.viewers.wait(self.person.stopped, limits.IDLE, limits.ABANDONED):
            self.was_left = True
        if not self.done.is_set():
            working.cancel()
        await self.input.screen.close()  # a page that hangs would hold up the end
