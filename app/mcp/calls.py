"""The calls under way. Each outlives the request that made it, so that a slow one can be asked for again."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcp.types import CallToolResult

from ...recipes.results import new_run_id
from ..api import Showonce
from .calling import as_repeat, call, has_ended, refusal, still_running, stored_result
from .catalogue import Offer
from .unanswered import Unanswered, key_of

AT_ONCE = 4  # calls; more wait their turn
ANSWER_SECONDS = 45.0  # clients give up at 60, whatever progress they are told of
Progress = Callable[[str], Awaitable[None]]


@dataclass(eq=False)
class _Call:
    offer: Offer
    key: str
    run_id: str
    task: asyncio.Task[CallToolResult] = field(init=False)
    listeners: list[asyncio.Queue[str | None]] = field(default_factory=list)  # for its lines, then None
    is_detached: bool = False  # a client was told that it goes on

    def tell(self, line: str | None) -> None:
        for lines in self.listeners:
            lines.put_nowait(line)


_current: ContextVar[_Call] = ContextVar("call")  # the one that this task performs


def tell(line: str) -> None:
    """Pass a line of progress on to whoever waits for the call that made it."""
    if current := _current.get(None):
        current.tell(line)


class Calls:
    def __init__(self, showonce: Showonce, folders: Sequence[Path]) -> None:
        self._showonce, self._folders = showonce, folders
        self._unanswered, self._turns = Unanswered(showonce.home), asyncio.Semaphore(AT_ONCE)
        self._live: dict[str, _Call] = {}  # by key
        self._ids: set[str] = set()  # of all that it has started

    async def make(self, offer: Offer, arguments: Mapping[str, Any], progress: Progress) -> CallToolResult:
        key = key_of(offer.tool.name, arguments)
        while (live := self._live.get(key)) and (live.task.cancelling() or live.task.done()):
            await asyncio.wait([live.task])  # it is still recording what it wrote
        earlier = live.run_id if live else self._unanswered.run_of(key)
        live = live or self._start(offer, arguments, key, earlier or new_run_id())
        result = await self._wait(live, progress)
        return as_repeat(result) if earlier else result

    async def result(self, run_id: str, progress: Progress) -> CallToolResult:
        if live := next((one for one in self._live.values() if one.run_id == run_id), None):
            if not live.task.cancelling():
                return await self._wait(live, progress)
            await asyncio.wait([live.task])
        if run_id not in self._ids and not self._unanswered.has(
            run_id
        ):  # the history is not a caller's to read
            return refusal(f'No call of this server has the id "{run_id[:100]}".')
        self._ids.add(run_id)
        return self._delivered(run_id, await asyncio.to_thread(stored_result, self._showonce, run_id))

    async def finish(self) -> None:
        """Each has its result to keep."""
        await asyncio.gather(*(one.task for one in self._live.values()), return_exceptions=True)

    def _start(self, offer: Offer, arguments: Mapping[str, Any], key: str, run_id: str) -> _Call:
        async def perform() -> CallToolResult:
            _current.set(live)
            async with self._turns:
                return await call(self._showonce, offer, arguments, self._folders, run_id)

        def end(_: object) -> None:
            del self._live[key]
            live.tell(None)
            if not offer.read_only:  # the time for a retry starts now
                self._unanswered.keep(key, run_id)

        if not offer.read_only:
            self._unanswered.keep(key, run_id)
        self._ids.add(run_id)
        self._live[key] = live = _Call(offer, key, run_id)
        live.task = asyncio.create_task(perform())
        live.task.add_done_callback(end)
        return live

    async def _wait(self, live: _Call, progress: Progress) -> CallToolResult:
        live.listeners.append(lines := asyncio.Queue[str | None]())
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                while (line := await lines.get()) is not None:
                    await progress(line)
        except TimeoutError:
            live.is_detached = True
            return still_running(live.offer, live.run_id)
        finally:
            live.listeners.remove(lines)
            if not (live.is_detached or live.listeners):  # once only, so that it can record what it wrote
                live.task.cancel()
        return self._delivered(live.run_id, live.task.result())

    def _delivered(self, run_id: str, result: CallToolResult) -> CallToolResult:
        if has_ended(result):
            self._unanswered.forget(run_id)
        return result
