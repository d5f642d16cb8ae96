"""What classic and scripted apps share: data, buttons, static files and broken connections."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

from aiohttp import web

from ..database import Values, Verb
from ..fields import Field
from ..quirks import Quirk
from ..task import Button, Flow, Habit, Task
from ..wires.wire import AnswerLost, GatewayTimeout, Json
from . import markup
from .backend import Backend
from .seeding import seed
from .words import WORDS

STATIC = {path.name: path for path in (Path(__file__).parent.parent / "static").iterdir()}
# Chrome silently sends a request again if its connection merely closes. It does not after a garbled answer.
GARBLED = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


class App(ABC):
    def __init__(self, task: Task, quirks: frozenset[Quirk], asked: Mapping[str, str]) -> None:
        self.task, self.quirks = task, quirks
        self.words = WORDS[task.language]
        self.database = seed(task, quirks, asked)
        self.backend = Backend(task, quirks, self.database)

    def has(self, trait: Habit | Quirk) -> bool:
        return trait in (self.quirks if isinstance(trait, Quirk) else self.task.habits)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = self._common(request.path) or await self.serve(request)
        except GatewayTimeout:
            response = web.Response(status=504, text="<h1>504</h1>", content_type="text/html")
        except AnswerLost:
            if request.transport:
                request.transport.write(GARBLED)
                request.transport.close()
            return web.Response()
        if not response.prepared:
            response.headers["Cache-Control"] = "no-store"
        return response

    @abstractmethod
    async def serve(self, request: web.BaseRequest) -> web.StreamResponse: ...

    def _common(self, path: str) -> web.Response | None:
        if file := STATIC.get(path.removeprefix("/static/")):
            kind = "text/css" if file.suffix == ".css" else "text/javascript"
            return web.Response(text=file.read_text(encoding="utf-8"), content_type=kind)
        if path == "/static/config.js":
            return web.Response(
                text=f"export default {json.dumps(self.config())};", content_type="text/javascript"
            )
        if path in ("/collect", "/keepalive"):
            failing = self.has(Quirk.CHATTER_FAILS)
            return web.json_response(
                {"error": "unavailable"} if failing else {"ok": True}, status=503 if failing else 200
            )
        if path == "/" and self.has(Habit.FRAMED):
            body = f'<header>{self.task.title}</header><iframe src="/{self.task.table}"></iframe>'
            return web.Response(
                text=markup.document(self.task.title, self.task.language, body), content_type="text/html"
            )
        return None

    def config(self) -> Json:
        """What the page's scripts need to know."""
        return {
            "traits": [*self.task.habits, *self.quirks],
            "words": asdict(self.words),
            "labels": {
                name: markup.label(getattr(self.words, name)) for name in ("yes", "no", "new", "back")
            },
            "fields": [asdict(field) | {"codes": field.codes} for field in self.task.fields],
            "entered": [field.name for field in self.task.entered],
        }

    def page(self, content: str, script: str, status: int = 200) -> web.Response:
        home = f"/{self.task.table}/new" if self.has(Habit.WRITE_ONLY) else f"/{self.task.table}"
        body = f'<header><a href="{home}">{self.task.title}</a></header><main>{content}</main>'
        text = markup.document(self.task.title, self.task.language, body, script)
        return web.Response(text=text, content_type="text/html", status=status)

    def notice(self, tone: markup.Tone, text: str) -> str:
        if tone == "good" and self.has(Quirk.REFUSED_IN_PRAISE) and self.task.language == "none":
            tone = "bad"  # with no words, only the colour tells
        return markup.notice(tone, text, self.has(Habit.PLAIN_MARKUP))

    @property
    def success(self) -> str:
        """The message after a save, if there is one."""
        if self.has(Habit.NO_MESSAGE) or self.has(Quirk.QUIET):
            return ""
        if self.has(Quirk.REWORDED):
            return self.words.reworded
        return self.words.deleted if self.task.button.verb is Verb.DELETE else self.words.saved

    @property
    def buttons(self) -> list[Button]:
        """The buttons on the page."""
        button, lookalike = self.task.button, self.task.lookalike
        if self.has(Quirk.RENAMED):
            button = replace(button, label=self.task.renamed)
        if self.has(Quirk.NEW_ENDPOINT) and self.task.moved:
            button = replace(button, operation=self.task.moved)
        if lookalike and self.has(Quirk.LOOKALIKE):
            return [lookalike]
        if lookalike and self.has(Quirk.REWIRED):
            return [replace(lookalike, label=button.label)]
        return [lookalike, button] if lookalike and self.has(Quirk.CROWDED) else [button]

    @property
    def writers(self) -> dict[str, Button]:
        """What each operation that writes does."""
        return {button.operation: button for button in [*self.buttons, self.task.then] if button}

    @property
    def form_fields(self) -> list[Field]:
        fields = self.task.fields if self.task.flow is Flow.CREATE else self.task.fields[1:]
        editable = [field for field in fields if field.editable]
        return editable[::-1] if self.has(Quirk.REORDERED) else editable

    @property
    def blank(self) -> Values:
        return self.task.defaults | (self.task.new_default if self.has(Quirk.NEW_DEFAULT) else {})

    @property
    def demonstrated(self) -> str:
        """The id of the record that was taught on, which stands in wherever a quirk needs the wrong one."""
        return self.database.find(self.task.key, self.task.records(self.task.shown)[0]) or ""

    def listed(self, query: str | None) -> list[str]:
        if query is None and self.has(Habit.SEARCH):
            return []
        rows = self.database.rows
        records = [record for record in rows if (query or "").lower() in rows[record][self.task.key].lower()]
        return records[::-1] if self.has(Quirk.REORDERED) else records

    def opened(self, record: str) -> str:
        return self.demonstrated if self.has(Quirk.WRONG_PAGE) else record
