"""The runs that wait for a worker or are in one's hands, and how each leaves with one result.

A run has a ticket until then. The ticket's token names the one attempt that may claim a commit or
end the run; it changes in the transaction that dispatches the next attempt.
"""

import asyncio
import re
import threading
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Row, delete, func, select, update

from ..recipes.errors import InputError
from ..recipes.results import RunResult
from ..store.database import Database, full_id
from ..store.home import Home
from ..store.tables import claims, job_rows, runs, tickets, workers
from . import notices
from .files import fetch_outputs
from .parcel import Parcel
from .roster import COMMAND
from .workflow_endings import cut_short, resolve_calls

if TYPE_CHECKING:
    from .durable import Dispatcher

FIRST_DELAY, LONGEST_DELAY = 2, 900  # seconds before another try; each is four times the last
MOST_LOSSES = 10  # a run may be what kills its workers
POLL_SECONDS = 0.1
_BATCH = 200
_dispatchers: "WeakKeyDictionary[Database, Dispatcher]" = WeakKeyDictionary()
_first_use = threading.Lock()  # two threads must not both create the tables


@dataclass(frozen=True)
class Waiting:
    parcel: Parcel
    status: Literal["queued", "running", "waiting"]  # the last for approval
    queued_at: datetime
    worker: str | None
    attempt: int


class Queue:
    def __init__(self, home: Home) -> None:
        self.home, self._database = home, home.database

    def dispatching(self) -> AbstractContextManager[Connection]:
        """A transaction in which runs can be queued. The first one imports DBOS and creates its tables."""
        with _first_use:
            if self._database not in _dispatchers:
                from .durable import Dispatcher

                _dispatchers[self._database] = Dispatcher(self._database)
        return self._database.transaction()

    def submit(self, parcels: Sequence[Parcel]) -> None:
        """A run whose id is already queued or has a result is left as it is, so this is safe to repeat."""
        for start in range(0, len(parcels), _BATCH):
            with self.dispatching() as connection:
                for parcel in parcels[start : start + _BATCH]:
                    self.put(connection, parcel)

    async def results(self, run_ids: Sequence[str]) -> AsyncIterator[RunResult]:
        """Each as it ends, with its files fetched. Raises InputError for an id that is not known."""
        left = dict.fromkeys(run_ids)
        while left:
            ended = await asyncio.to_thread(self._ended, list(islice(left, _BATCH)))
            for result in ended:
                del left[result.id]
                yield result
            if not ended:
                await asyncio.sleep(POLL_SECONDS)

    def waiting(
        self,
        recipe: str | None = None,
        schedule: str | None = None,
        status: str | None = None,
        limit: int | None = None,
    ) -> list[Waiting]:
        """Those that run, then the others, oldest first."""
        columns = {name: value for name, value in (("recipe", recipe), ("schedule", schedule)) if value}
        is_queued = tickets.c.worker.is_(None)
        query = select(tickets).filter_by(**columns).order_by(is_queued, tickets.c.queued_at).limit(limit)
        if status:
            is_parked = tickets.c.waits_at.is_not(None)
            query = query.where(
                {"queued": is_queued & ~is_parked, "waiting": is_parked}.get(status, ~is_queued)
            )
        with self._database.transaction() as connection:
            return [_waiting(row) for row in connection.execute(query)]

    def find(self, run_id: str) -> Waiting | RunResult:
        """By id or a unique start of one. Raises InputError if there is none."""
        ids = select(tickets.c.id).union_all(select(runs.c.id)).subquery()
        with self._database.transaction() as connection:
            run_id = full_id(connection, ids, run_id, "run")
            row = connection.execute(select(tickets).filter_by(id=run_id)).first()
        return _waiting(row) if row else self.home.history.get(run_id)

    def with_files(self, result: RunResult) -> RunResult:
        return result.model_copy(update={"outputs": fetch_outputs(self.home, result.id, result.outputs)})

    def rows_of(self, sheet: str) -> list[str]:
        """The ids of the sheet's runs that have not ended, oldest first."""
        with self._database.transaction() as connection:
            return list(connection.scalars(select(tickets.c.id).filter_by(sheet=sheet).order_by("queued_at")))

    def count(self) -> int:
        with self._database.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(tickets)) or 0

    def cancel(self, run_id: str) -> Literal["cancelled", "stopping", "ended"]:
        """A run that has started can claim no further commit once this returns."""
        flag = update(tickets).filter_by(id=run_id).values(cancelled=True)
        with self._database.transaction() as connection:
            ticket = connection.execute(flag.returning(tickets)).first()
            if ticket is None or ticket.worker:
                return "stopping" if ticket else "ended"
            self.end(connection, ticket, None)
        return "cancelled"

    def halt_sheet(self, sheet: str, cause: str) -> None:
        """End the rows that have not been tried."""
        untried = select(tickets.c.id).filter_by(sheet=sheet, worker=None, stops=0).order_by("queued_at")
        some = untried.limit(_BATCH).with_for_update(skip_locked=True)
        flag = update(tickets).where(tickets.c.id.in_(some)).values(cancelled=True)
        while True:
            with self._database.transaction() as connection:
                if not (halted := connection.execute(flag.returning(tickets)).all()):
                    return
                for ticket in halted:
                    message = f"{ticket.recipe}: not tried, because {cause}. Nothing was saved."
                    self.end(
                        connection,
                        ticket,
                        Parcel.model_validate_json(ticket.parcel).ended("stopped", message),
                    )

    def take_over(self) -> int:
        """End or dispatch again every run whose worker is not alive. Returns how many."""
        living = select(workers.c.id).where(workers.c.alive_until > self._database.now)
        orphaned = tickets.c.worker.is_not(None) & tickets.c.worker.not_in(living)
        with self.dispatching() as connection:
            if not connection.scalar(select(tickets.c.id).where(orphaned).limit(1)):
                return 0
            free = select(tickets.c.id).where(orphaned).with_for_update(skip_locked=True)
            seize = update(tickets).where(tickets.c.id.in_(free)).values(worker=tickets.c.worker)
            orphans = connection.execute(seize.returning(tickets)).all()
            for ticket in orphans:
                self.end(connection, ticket, None)
        return len(orphans)

    def resolve(self, run_id: str, *, saved: bool) -> RunResult:
        """Take a person's word on a run in doubt, queued or not. If it is a row, its job learns of it."""
        with self._database.transaction() as connection:
            result = self.home.history.resolve(connection, run_id, saved=saved)
            if result.workflow:
                return resolve_calls(self.home, connection, result, saved)
            own_row = job_rows.c.outcome.regexp_match(f'"id": ?"{re.escape(result.id)}"')
            connection.execute(update(job_rows).where(own_row).values(outcome=_outcome(result)))
        return result

    def put(self, connection: Connection, parcel: Parcel, holder: str | None = None) -> None:
        """With a `holder`, who will run it, nothing is dispatched."""
        row = {
            "id": parcel.id,
            "recipe": parcel.recipe,
            "schedule": parcel.schedule,
            "sheet": parcel.row and parcel.row.sheet,
            "parcel": parcel.model_dump_json(exclude_defaults=True),
            "queued_at": datetime.now().timestamp(),
            "token": uuid.uuid4().hex,
            "stops": 0,
            "losses": 0,
            "cancelled": False,
            "worker": holder,
        }
        insert = self._database.insert(tickets).on_conflict_do_nothing().returning(tickets.c.id)
        # In this order: a run that is ending right now is then seen either by its ticket or by its result.
        if connection.scalar(insert, row) and not drop_if_ended(connection, parcel.id) and not holder:
            _dispatchers[self._database].dispatch(connection, parcel, row["token"])

    def end(
        self, connection: Connection, ticket: Row[Any], result: RunResult | None, *, final: bool = False
    ) -> RunResult | None:
        """End an attempt, whose ticket the caller has locked. With no `result`, the attempt was lost.

        Returns the run's result, or None if it will be tried again.
        """
        parcel = Parcel.model_validate_json(ticket.parcel)
        claimed = connection.scalars(select(claims.c.outcome).filter_by(run_id=ticket.id)).all()
        if not claimed and not ticket.cancelled and not final:
            if result is None and ticket.losses + 1 < MOST_LOSSES:
                return self.again(connection, parcel, _delay(ticket.losses - 1), losses=ticket.losses + 1)
            if result and result.status == "stopped" and ticket.stops + 1 < parcel.tries:
                return self.again(connection, parcel, _delay(ticket.stops), stops=ticket.stops + 1)
        if result is None and parcel.workflows:
            result = cut_short(self.home, connection, parcel, _cause(ticket, final))
        result = result or _unfinished(parcel, ticket, claimed)
        if result.status == "stopped" and ticket.stops and not ticket.cancelled:
            result = result.model_copy(
                update={"message": f"{result.message} Tried {ticket.stops + 1} times."}
            )
        connection.execute(delete(tickets).filter_by(id=ticket.id))
        if result.status == "done" and parcel.then and not ticket.cancelled:
            self.put(connection, parcel.then)
        elif parcel.then:
            result = result.model_copy(update={"message": f"{result.message} Not run: {parcel.then.recipe}."})
        self.home.history.write(connection, result)
        if parcel.row and parcel.row.key:
            row = {"job_key": parcel.row.sheet, "row_key": parcel.row.key}
            kept = {"attempt": parcel.row.attempt, "outcome": _outcome(result)}
            insert = self._database.insert(job_rows).values(**row, **kept)
            connection.execute(insert.on_conflict_do_update(index_elements=list(row), set_=kept))
        is_watched = final and (ticket.worker or "").startswith(COMMAND)
        if not (is_watched or (ticket.cancelled and result.status == "stopped")):
            notices.post(self.home, connection, result)
        return result

    def again(self, connection: Connection, parcel: Parcel, delay: float, **count: int) -> None:
        token = uuid.uuid4().hex
        connection.execute(update(tickets).filter_by(id=parcel.id).values(token=token, worker=None, **count))
        _dispatchers[self._database].dispatch(connection, parcel, token, delay)

    def _ended(self, run_ids: list[str]) -> list[RunResult]:
        with self._database.transaction() as connection:
            waiting = set(connection.scalars(select(tickets.c.id).where(tickets.c.id.in_(run_ids))))
        if not (gone := [run_id for run_id in run_ids if run_id not in waiting]):
            return []
        found = self.home.history.find(gone)
        if unknown := set(gone) - {result.id for result in found}:
            raise InputError(f'There is no run "{min(unknown)}" (`showonce runs` lists them).')
        return [self.with_files(result) for result in found]


def drop_if_ended(connection: Connection, run_id: str) -> bool:
    """Delete the ticket of a run that already has a result."""
    if not connection.scalar(select(runs.c.id).filter_by(id=run_id)):
        return False
    connection.execute(delete(tickets).filter_by(id=run_id))
    return True


def _outcome(result: RunResult) -> str:
    """What a job keeps of a row's run."""
    return result.model_dump_json(exclude={"steps", "params"}, exclude_defaults=True)


def _delay(earlier: int) -> float:
    return min(FIRST_DELAY * 4**earlier, LONGEST_DELAY) if earlier >= 0 else 0


def _unfinished(parcel: Parcel, ticket: Row[Any], claimed: Sequence[str | None]) -> RunResult:
    if claimed:
        known = f"The app had confirmed {claimed.count('done')} of {len(claimed)}. " * ("done" in claimed)
        return parcel.ended(
            "in_doubt",
            f"{parcel.recipe}: the worker {ticket.worker} was lost after it claimed a commit. {known}"
            "It may or may not have been saved: look in the app, "
            f"then run `showonce runs resolve {parcel.id}`.",
        )
    return parcel.ended("stopped", f"{parcel.recipe}: {_cause(ticket)}. No commit was sent.")


def _cause(ticket: Row[Any], is_last_attempt: bool = False) -> str:
    if ticket.cancelled:
        return "it was cancelled"
    return "it was interrupted" if is_last_attempt else f"{MOST_LOSSES} attempts were cut short on workers"


def _waiting(ticket: Row[Any]) -> Waiting:
    return Waiting(
        Parcel.model_validate_json(ticket.parcel),
        "running" if ticket.worker else "queued" if ticket.waits_at is None else "waiting",
        datetime.fromtimestamp(ticket.queued_at, UTC),
        ticket.worker,
        ticket.stops + ticket.losses + 1,
    )
