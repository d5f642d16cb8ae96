"""One attempt's hold on its run. Whatever it writes, it writes only while the ticket is still its own."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Connection, Row, select, update

from ..recipes.errors import ShowonceError
from ..recipes.results import RunResult
from ..store.database import Unavailable
from ..store.ledger import Ledger
from ..store.tables import claims, tickets
from .files import store_outputs
from .parcel import Parcel
from .queue import Queue, drop_if_ended
from .roster import COMMAND

CLAIM_SECONDS = 30  # of waiting for the database; after that, what was checked on the page is stale
RETRY_SECONDS = 0.5
TAKEN_OVER, TRIED_AGAIN, WAITS = "was taken over", "will be tried again", "waits for approval"
Answer = TypeVar("Answer")


class Hold(Ledger):
    """It is the attempt's ledger. Its methods block, and outwait a database that restarts."""

    def __init__(self, queue: Queue, worker: str, run_id: str, token: str, halt: threading.Event) -> None:
        super().__init__(queue.home.database)
        self.run_id, self.token, self.worker = run_id, token, worker
        self.has_claimed = self.has_let_go = False
        self.is_a_commands = worker.startswith(COMMAND)
        self._queue, self._halt = queue, halt

    def take(self) -> Parcel | None:
        """None if the run has ended, moved on to another attempt, or is in another worker's hands."""
        free = tickets.c.worker.is_(None) | (tickets.c.worker == self.worker)  # its own, if a reply was lost
        take = (
            update(tickets).filter_by(id=self.run_id, token=self.token).where(free).values(worker=self.worker)
        )

        def write(connection: Connection) -> Parcel | None:
            parcel = connection.scalar(take.returning(tickets.c.parcel))
            ended = parcel is None or drop_if_ended(connection, self.run_id)
            return None if ended else Parcel.model_validate_json(parcel or "")

        return self._patiently(lambda: self._in_transaction(write))

    def claim(self, run_id: str, step_key: str, iteration: str) -> bool:
        """The ticket stays locked from the check to the claim, so no takeover can come between them."""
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

    def settle(self, run_id: str, step_key: str, iteration: str, outcome: str) -> None:
        """Also after a takeover: what the app answered helps whoever resolves the doubt."""
        settle = super().settle
        self._patiently(lambda: settle(run_id, step_key, iteration, outcome))

    def write(self, act: Callable[[Connection], Answer], even_if_cancelled: bool = False) -> Answer:
        """Do `act` with the ticket locked. Raises ShowonceError if the run is no longer this attempt's."""

        def write(connection: Connection) -> Answer:
            self._require(connection, even_if_cancelled)
            return act(connection)

        return self._patiently(lambda: self._in_transaction(write))

    def end(self, result: RunResult | None, files: dict[str, bytes], final: bool) -> RunResult | str:
        """The run's result, or else what became of the run."""

        def write(connection: Connection) -> RunResult | str:
            if (ticket := self._lock(connection)) is None:
                return WAITS if self.has_let_go else TAKEN_OVER
            ended = self._queue.end(connection, ticket, result, final=final or self.is_a_commands)
            if ended and files:
                store_outputs(connection, self.run_id, files)
            return ended or TRIED_AGAIN

        return self._patiently(lambda: self._in_transaction(write))

    def _require(self, connection: Connection, even_if_cancelled: bool = False) -> None:
        ticket = self._lock(connection)
        if ticket is None or (ticket.cancelled and not even_if_cancelled):
            raise ShowonceError("it was cancelled" if ticket else "another worker took it over")

    def _lock(self, connection: Connection) -> Row[Any] | None:
        """By writing, which locks in SQLite too."""
        own = update(tickets).filter_by(id=self.run_id, token=self.token, worker=self.worker)
        return connection.execute(own.values(worker=self.worker).returning(tickets)).first()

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
