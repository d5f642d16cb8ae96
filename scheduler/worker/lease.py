"""One attempt's lease on its run. Whatever it writes, it writes only while the run is still its own."""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, select, update

from ...recipes.errors import ShowonceError
from ...recipes.results import RunResult
from ...store.database import Unavailable
from ...store.ledger import Ledger
from ...store.tables import claims, queued_runs
from ..queue.files import store_outputs
from ..queue.payload import Payload
from ..queue.queue import Queue, drop_if_ended
from ..queue.roster import COMMAND

CLAIM_SECONDS = 30  # of waiting for the database; after that, what was checked on the page is stale
RETRY_SECONDS = 0.5
FRESH_SECONDS = 1  # for which the database's word that the run is this attempt's lets a write out
TAKEN_OVER, TRIED_AGAIN, WAITS = "was taken over", "will be tried again", "waits for approval"
_TOO_SLOW = "the database is too slow to say whether the run is still this worker's"
Answer = TypeVar("Answer")


class Lease(Ledger):
    """It is the attempt's ledger. Its methods block, and outwait a database that restarts."""

    def __init__(self, queue: Queue, worker: str, run_id: str, token: str, halt: threading.Event) -> None:
        super().__init__(queue.home.database)
        self.run_id, self.token, self.worker = run_id, token, worker
        self.has_claimed = self.has_let_go = False
        self.is_a_commands = worker.startswith(COMMAND)
        self._queue, self._halt = queue, halt

    def take(self) -> Payload | None:
        """None if the run has ended, was forged, or is another attempt's or another worker's."""
        free = queued_runs.c.worker.is_(None) | (
            queued_runs.c.worker == self.worker
        )  # its own, if a reply was lost
        take = (
            update(queued_runs)
            .filter_by(id=self.run_id, token=self.token)
            .where(free)
            .values(worker=self.worker)
        )

        def write(connection: Connection) -> Payload | None:
            queued = connection.execute(take.returning(queued_runs)).first()
            if queued is None or drop_if_ended(connection, self.run_id):
                return None
            if refusal := self._queue.refusal(connection, queued):
                self._queue.end(connection, queued, refusal)
                return None
            return self._queue.payload_of(queued)

        return self._patiently(lambda: self._in_transaction(write))

    def claim(self, run_id: str, step_key: str, iteration: str) -> bool:
        """The queued run stays locked from the check to the claim, so no takeover can come between them."""
        at = time.time()
        own = select(claims.c.run_id).filter_by(
            run_id=run_id, step_key=step_key, iteration=iteration, claimed_at=at
        )

        def write(connection: Connection) -> bool:
            if connection.scalar(own):  # made a moment ago, and the reply was lost
                return self._lock(connection) is not None
            self._require(connection)
            return self._claim(connection, run_id, step_key, iteration, at)

        self.has_claimed = True  # from here on, an interruption could leave doubt
        return self._patiently(lambda: self._in_transaction(write), CLAIM_SECONDS)

    async def confirm(self) -> None:
        """The process may be frozen at any point, so an answer that took long to get here is asked again."""
        for _ in range(CLAIM_SECONDS):
            if (await asyncio.to_thread(self._ask))():
                return
        raise ShowonceError(_TOO_SLOW)

    def confirm_now(self) -> None:
        """`confirm`, for a thread that sends by itself."""
        if not any(self._ask()() for _ in range(CLAIM_SECONDS)):
            raise ShowonceError(_TOO_SLOW)

    def settle(self, run_id: str, step_key: str, iteration: str, outcome: str) -> None:
        """Also after a takeover: what the app answered helps whoever resolves the doubt."""
        settle = super().settle
        self._patiently(lambda: settle(run_id, step_key, iteration, outcome))

    def write(self, act: Callable[[Connection], Answer], even_if_cancelled: bool = False) -> Answer:
        """Do `act` with the queued run locked. Raises ShowonceError if it is no longer this attempt's."""

        def write(connection: Connection) -> Answer:
            self._require(connection, even_if_cancelled)
            return act(connection)

        return self._patiently(lambda: self._in_transaction(write))

    def end(self, result: RunResult | None, files: dict[str, bytes], final: bool) -> RunResult | str:
        """The run's result, or else what became of the run."""

        def write(connection: Connection) -> RunResult | str:
            if (queued := self._lock(connection)) is None:
                return WAITS if self.has_let_go else TAKEN_OVER
            ended = self._queue.end(connection, queued, result, final=final or self.is_a_commands)
            if ended and files:
                store_outputs(connection, self.run_id, files)
            return ended or TRIED_AGAIN

        return self._patiently(lambda: self._in_transaction(write))

    def _ask(self) -> Callable[[], bool]:
        """Raises ShowonceError unless the run is its own. Returns what tells whether that is still news."""
        own = select(queued_runs.c.id).filter_by(id=self.run_id, token=self.token, worker=self.worker)

        def read() -> Callable[[], bool]:
            steady, wall = time.monotonic(), time.time()  # the first stands still while a machine sleeps
            with self._database.transaction() as connection:
                if not connection.scalar(own):
                    raise ShowonceError("another worker took it over")
            return lambda: max(time.monotonic() - steady, time.time() - wall) < FRESH_SECONDS

        return self._patiently(read, CLAIM_SECONDS)

    def _require(self, connection: Connection, even_if_cancelled: bool = False) -> None:
        queued = self._lock(connection)
        if queued is None or (queued.cancelled and not even_if_cancelled):
            raise ShowonceError("it was cancelled" if queued else "another worker took it over")

    def _lock(self, connection: Connection) -> Row[Any] | None:
        """By writing, which locks in SQLite too."""
        own = update(queued_runs).filter_by(id=self.run_id, token=self.token, worker=self.worker)
        return connection.execute(own.values(worker=self.worker).returning(queued_runs)).first()

    def _in_transaction(self, write: Callable[[Connection], Answer]) -> Answer:
        # A command dispatches nothing, and starts a second sooner without DBOS.
        with (self._database.transaction if self.is_a_commands else self._queue.dispatching)() as connection:
            return write(connection)

    def _patiently(self, act: Callable[[], Answer], seconds: float = float("inf")) -> Answer:
        deadline = time.monotonic() + seconds
        while True:
            try:
                return act()
            except Unavailable:
                if time.monotonic() > deadline or self._halt.wait(RETRY_SECONDS):
                    raise
