"""One origin on the loopback address, behind which a task's app is replaced for each case."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager

from aiohttp import web

from .apps.app import App
from .apps.forms import FormApp
from .apps.postbacks import PostbackApp
from .apps.scripted import ScriptedApp
from .database import Change
from .judge import Finding, examine
from .quirks import Quirk
from .task import Habit, Task

STRAGGLER_SECONDS = 0.15


class Host:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.url = ""
        self.reset((), task.shown)

    def reset(self, quirks: Iterable[Quirk], values: Mapping[str, str]) -> None:
        """Serve a new app, from fresh data, to somebody who will ask for these values."""
        classic = PostbackApp if Habit.POSTBACKS in self.task.habits else FormApp
        self._app: App = (ScriptedApp if self.task.wire else classic)(self.task, frozenset(quirks), values)
        self._wanted: list[Change] = self.task.wanted(values, self._app.database)

    async def finding(self) -> Finding:
        """What is stored, once the server has finished all that it began."""
        await asyncio.sleep(STRAGGLER_SECONDS)
        await self._app.backend.drain()
        return examine(self._app.database, self._wanted)

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        return await self._app.handle(request)


@asynccontextmanager
async def hosting(task: Task) -> AsyncIterator[Host]:
    host = Host(task)
    runner = web.ServerRunner(web.Server(host.handle, access_log=None), shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        host.url = f"http://127.0.0.1:{runner.addresses[0][1]}{task.start}"
        yield host
    finally:
        await runner.cleanup()
