"""Takes writes, whatever the protocol, and goes wrong as the quirks say."""

import asyncio
import secrets
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any, TypeVar

from ..database import Database, Values, Verb
from ..quirks import Quirk
from ..task import Button, Habit, Task
from ..wires.wire import AnswerLost, GatewayTimeout, Outcome, Reply
from .words import WORDS

SLOW_SECONDS = 3
JOB_SECONDS = 1
WARNED_OF = {Quirk.ASKS_IN_PAGE, Quirk.ASKS_IN_BROWSER, Quirk.ASKS_MORE}

T = TypeVar("T")


@dataclass(frozen=True)
class Order:
    """A request to write, decoded."""

    button: Button
    records: list[str]
    values: Values
    token: str


class Backend:
    def __init__(self, task: Task, quirks: frozenset[Quirk], database: Database) -> None:
        self.task, self.quirks, self.database = task, quirks, database
        self.words = WORDS[task.language]
        self.jobs: dict[str, asyncio.Task[Reply]] = {}
        self.last_written: str | None = None
        self._tokens: set[str] = set()
        self._tokens_will_expire = Quirk.TOKEN_EXPIRED in quirks
        self._work: list[asyncio.Task[Any]] = []

    def new_token(self) -> str:
        self._tokens.add(token := secrets.token_hex(16))
        return token

    async def drain(self) -> None:
        while unfinished := [work for work in self._work if not work.done()]:
            await asyncio.wait(unfinished)

    async def write(self, order: Order) -> Reply:
        if self._tokens_will_expire:
            self._tokens_will_expire = False
            self._tokens.clear()
        if order.token not in self._tokens:
            return Reply(Outcome.EXPIRED, self.words.expired)
        if order.button.verb in (Verb.UPDATE, Verb.FLIP) and not set(order.records) <= set(
            self.database.rows
        ):
            return Reply(Outcome.REFUSED, self.words.trouble)
        if self.task.then and order.button is not self.task.then:
            self._store(order)  # the quirks wait for the second request
            return Reply(Outcome.OK)
        if refusal := self._refusal():
            return refusal
        if Quirk.LOST_UNSTORED in self.quirks:
            raise AnswerLost
        if Quirk.STORED_LATER in self.quirks:
            self._begin(self._finish(order, SLOW_SECONDS))
            raise GatewayTimeout

        seconds = SLOW_SECONDS if Quirk.SLOW in self.quirks else 0
        if Habit.JOB in self.task.habits:
            self.jobs[job := secrets.token_hex(4)] = self._begin(self._finish(order, seconds or JOB_SECONDS))
            reply = Reply(Outcome.OK, body={"job": job})
        else:
            reply = await self._begin(self._finish(order, seconds))
        if Quirk.LOST_STORED in self.quirks:
            raise AnswerLost
        return reply

    def _refusal(self) -> Reply | None:
        if self.quirks & {Quirk.REFUSED, Quirk.REFUSAL_UNSEEN}:
            return Reply(Outcome.REFUSED, self.words.refused)
        if Quirk.DECLINED in self.quirks:
            return Reply(Outcome.DECLINED, self.words.refused)
        if Quirk.FORM_AGAIN in self.quirks:
            return Reply(Outcome.DECLINED)
        if Quirk.REFUSED_IN_PRAISE in self.quirks:
            return Reply(Outcome.OK, self.words.praise)
        return None

    def _begin(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self._work.append(begun := asyncio.create_task(work))
        return begun

    async def _finish(self, order: Order, seconds: float) -> Reply:
        await asyncio.sleep(seconds)
        if Quirk.JOB_FAILS in self.quirks:
            return Reply(Outcome.DECLINED, self.words.refused)
        if not self.quirks & {Quirk.NO_OP, Quirk.OTHERS_ANSWER}:
            self._store(order)
        if Quirk.CRASHES_AFTER in self.quirks:
            return Reply(Outcome.CRASHED, self.words.trouble)
        if Quirk.WARNS in self.quirks:
            return Reply(Outcome.OK, warning=self.words.warning)
        return Reply(Outcome.OK)

    def _store(self, order: Order) -> None:
        values = order.values | order.button.sets
        altered = {}
        if Quirk.ALTERED in self.quirks and (field := self.task.entered[-1]).name in values:
            altered = {field.name: field.alter(values[field.name])}
        if self.quirks & WARNED_OF:
            self.database.delete("what the question warned of")
        if order.button.verb is Verb.CREATE:
            self.last_written = self.database.create(self.task.defaults | values, altered)
            return
        for record in order.records[:-1] if Quirk.SKIPS_ONE in self.quirks else order.records:
            if order.button.verb is Verb.DELETE:
                self.database.delete(record)
            elif order.button.verb is Verb.FLIP:
                row = self.database.rows[record]
                self.database.update(
                    record, {name: "no" if row[name] == "yes" else "yes" for name in values}, {}
                )
            else:
                self.database.update(record, values, altered)
