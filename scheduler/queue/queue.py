"""The runs that wait for a worker or are in one's hands, and how each leaves with one result.

Until then it is a queued run, whose token names the one attempt that may claim a commit or
end the run; it changes in the transaction that dispatches the next attempt. A sheet's row is held back,
with nothing dispatched, until those before it have ended.
"""

import asyncio
import threading
import time
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Row, delete, func, select, update

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...store.database import Database, full_id
from ...store.home import Home
from ...store.jobs import RowOutcome
from ...store.sealing.seal import Forged
from ...store.tables import calls, claims, deliveries, queued_runs, runs, workers
from . import notices
from .files import fetch_outputs
from .payload import Payload
from .roster import COMMAND
from .workflow_results import cut_short, resolve_calls

if TYPE_CHECKING:
    from .durable import Dispatcher

FIRST_DELAY, LONGEST_DELAY = 2, 900  # seconds before another try; each is four times the last
MOST_LOSSES = 10  # a run may be what kills its workers
POLL_SECONDS = 0.1
_BATCH = 200
_TICK = 1e-6  # seconds between the times of runs that are queued together, which keep their order
_dispatchers: "WeakKeyDictionary[Database, Dispatcher]" = WeakKeyDictionary()
_first_use = threading.Lock()  # two threads must not both create the tables


@dataclass(frozen=True)
class QueuedRun:
    payload: Payload
    status: Literal["queued", "running", "waiting"]  # the last for approval
    queued_at: datetime
    worker: str | None
    attempt: int
    held_back: bool  # behind earlier rows of its sheet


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

    def submit(self, payloads: Sequence[Payload]) -> None:
        """A run whose id is already queued or has a result is left as it is, so this is safe to repeat."""
        now = time.time()
        for start in range(0, len(payloads), _BATCH):
            with self.dispatching() as connection:
                self.put_all(connection, payloads[start : start + _BATCH], now + start * _TICK)

    def advance(self, sheet: str | None = None) -> int:
        """Dispatch the rows whose turn has come, by default of every sheet. Returns how many."""
        held = select(queued_runs.c.sheet).filter_by(held_back=True).distinct()
        with self.dispatching() as connection:
            sheets = [sheet] if sheet else connection.scalars(held).all()
            return sum(self._advance(connection, one) for one in sheets)

    def run_side_by_side(self, run_id: str, at_once: int) -> None:
        """Let so many rows of this run's sheet be under way together."""
        with self.dispatching() as connection:
            if sheet := connection.scalar(select(queued_runs.c.sheet).filter_by(id=run_id)):
                connection.execute(
                    update(queued_runs).filter_by(sheet=sheet, held_back=True).values(at_once=at_once)
                )
                self._advance(connection, sheet)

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
    ) -> list[QueuedRun]:
        """Those that run, then the others, oldest first."""
        columns = {name: value for name, value in (("recipe", recipe), ("schedule", schedule)) if value}
        is_queued = queued_runs.c.worker.is_(None)
        query = (
            select(queued_runs).filter_by(**columns).order_by(is_queued, queued_runs.c.queued_at).limit(limit)
        )
        if status:
            is_parked = queued_runs.c.waits_at.is_not(None)
            query = query.where(
                {"queued": is_queued & ~is_parked, "waiting": is_parked}.get(status, ~is_queued)
            )
        with self._database.transaction() as connection:
            return [self._waiting(row) for row in connection.execute(query)]

    def find(self, run_id: str) -> QueuedRun | RunResult:
        """By id or a unique start of one. Raises InputError if there is none."""
        ids = select(queued_runs.c.id).union_all(select(runs.c.id)).subquery()
        with self._database.transaction() as connection:
            run_id = full_id(connection, ids, run_id, "run")
            row = connection.execute(select(queued_runs).filter_by(id=run_id)).first()
        return self._waiting(row) if row else self.home.history.get(run_id)

    def with_files(self, result: RunResult) -> RunResult:
        return result.model_copy(update={"outputs": fetch_outputs(self.home, result.id, result.outputs)})

    def rows_of(self, sheet: str) -> list[str]:
        """The ids of the sheet's runs that have not ended, oldest first."""
        with self._database.transaction() as connection:
            return list(
                connection.scalars(select(queued_runs.c.id).filter_by(sheet=sheet).order_by("queued_at"))
            )

    def count(self) -> int:
        with self._database.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(queued_runs)) or 0

    def cancel(self, run_id: str) -> Literal["cancelled", "stopping", "ended"]:
        """A run that has started can claim no further commit once this returns."""
        flag = update(queued_runs).filter_by(id=run_id).values(cancelled=True)
        with self._database.transaction() as connection:
            queued = connection.execute(flag.returning(queued_runs)).first()
            if queued is None or queued.worker:
                return "stopping" if queued else "ended"
            self.end(connection, queued, None)
        return "cancelled"

    def cancel_all(self, runs: Sequence[QueuedRun]) -> None:
        for run in reversed(runs):  # or a row's turn could come
            self.cancel(run.payload.id)

    def halt_sheet(self, sheet: str, cause: str) -> None:
        """End the rows that have not been tried."""
        untried = select(queued_runs.c.id).filter_by(sheet=sheet, worker=None, stops=0).order_by("queued_at")
        some = untried.limit(_BATCH).with_for_update(skip_locked=True)
        flag = update(queued_runs).where(queued_runs.c.id.in_(some)).values(cancelled=True)
        while True:
            with self._database.transaction() as connection:
                if not (halted := connection.execute(flag.returning(queued_runs)).all()):
                    return
                for queued in halted:
                    message = f"{queued.recipe}: not tried, because {cause}. Nothing was saved."
                    result = self.payload_of(queued).ended("stopped", message, "not_tried")
                    self.end(connection, queued, result)

    def take_over(self) -> int:
        """End or dispatch again every run whose worker is not alive. Returns how many."""
        living = select(workers.c.id).where(workers.c.alive_until > self._database.now)
        orphaned = queued_runs.c.worker.is_not(None) & queued_runs.c.worker.not_in(living)
        with self.dispatching() as connection:
            if not connection.scalar(select(queued_runs.c.id).where(orphaned).limit(1)):
                return 0
            free = select(queued_runs.c.id).where(orphaned).with_for_update(skip_locked=True)
            seize = update(queued_runs).where(queued_runs.c.id.in_(free)).values(worker=queued_runs.c.worker)
            orphans = connection.execute(seize.returning(queued_runs)).all()
            for queued in orphans:
                self.end(connection, queued, None)
        return len(orphans)

    def resolve(self, run_id: str, *, saved: bool) -> RunResult:
        """Take a person's word on a run in doubt, queued or not. If it is a row, its job learns of it."""
        with self._database.transaction() as connection:
            result = self.home.history.resolve(connection, run_id, saved=saved)
            if result.workflow:
                return resolve_calls(self.home, connection, result, saved)
            self.home.jobs.amend(connection, RowOutcome.of(result))
        return result

    def note_taken_up(self, stopped: RunResult, later: RunResult) -> None:
        """The later run's outcome is now that run's too, so that its sheet does not send it again."""
        said = f"It was taken up as run {later.id}. {later.message}"
        cause = None if later.status == "done" else "taken_up"
        status = "done" if later.status == "done" else "failed"
        result = stopped.model_copy(update={"status": status, "message": said, "cause": cause, "wrote": True})
        with self._database.transaction() as connection:
            self.home.history.write(connection, result)
            self.home.jobs.amend(connection, RowOutcome.of(result))

    def put(self, connection: Connection, payload: Payload, holder: str | None = None) -> None:
        """With a `holder`, who will run it, nothing is dispatched."""
        self._put(connection, payload, queued_at=time.time(), worker=holder)

    def put_all(
        self, connection: Connection, payloads: Sequence[Payload], now: float, at_once: int = 1
    ) -> None:
        """The rows of a sheet start in this order, and no more than `at_once` are under way."""
        for number, payload in enumerate(payloads):
            is_row = payload.row is not None
            self._put(connection, payload, queued_at=now + number * _TICK, held_back=is_row, at_once=at_once)
        for sheet in {payload.row.sheet for payload in payloads if payload.row}:
            self._advance(connection, sheet)

    def payload_of(self, queued: Row[Any]) -> Payload:
        """For a forged row, one with no recipe in it, by which the run can be listed and ended."""
        try:
            return Payload.model_validate_json(self._database.seal.open(queued, queued_runs.c.payload))
        except Forged:
            return Payload(id=queued.id, recipe=queued.recipe, version="", site="", schedule=queued.schedule)

    def refusal(self, connection: Connection, queued: Row[Any]) -> RunResult | None:
        """The result of a forged row; None for any other."""
        try:
            self._database.seal.open(queued, queued_runs.c.payload)
        except Forged as error:
            payload, said = self.payload_of(queued), f"{queued.recipe}: {error}"
            traces = (select(table.c.run_id).filter_by(run_id=queued.id) for table in (claims, calls))
            if any(connection.scalar(query.limit(1)) for query in traces):
                return payload.ended("in_doubt", f"{said} It had started before: look in the app.", "setup")
            return payload.ended("stopped", f"{said} Nothing ran.", "setup")
        return None

    def _advance(self, connection: Connection, sheet: str) -> int:
        """Only the first of the rows that are left can start, so any number may do this at once."""
        rows = select(queued_runs.c.id).filter_by(sheet=sheet).order_by("queued_at")
        following = rows.filter_by(held_back=True).with_only_columns(queued_runs.c.at_once)
        if not (at_once := connection.scalar(following.limit(1))):
            return 0
        due = update(queued_runs).filter_by(held_back=True).where(queued_runs.c.id.in_(rows.limit(at_once)))
        released = connection.execute(due.values(held_back=False).returning(queued_runs)).all()
        for queued in sorted(released, key=lambda one: one.queued_at):
            _dispatchers[self._database].dispatch(connection, self.payload_of(queued), queued.token)
        return len(released)

    def _put(self, connection: Connection, payload: Payload, **columns: Any) -> None:
        row = {
            "id": payload.id,
            "recipe": payload.recipe,
            "schedule": payload.schedule,
            "sheet": payload.row and payload.row.sheet,
            "payload": payload.model_dump_json(exclude_defaults=True),
            "token": uuid.uuid4().hex,
            "stops": 0,
            "losses": 0,
            "cancelled": False,
            **columns,
        }
        insert = self._database.insert(queued_runs).on_conflict_do_nothing().returning(queued_runs.c.id)
        # In this order: a run that is ending right now is then seen either in the queue or in the history.
        is_new = connection.scalar(insert, self._database.seal.close(queued_runs, row))
        if (
            is_new
            and not drop_if_ended(connection, payload.id)
            and not (row.get("worker") or row.get("held_back"))
        ):
            _dispatchers[self._database].dispatch(connection, payload, row["token"])

    def end(
        self, connection: Connection, queued: Row[Any], result: RunResult | None, *, final: bool = False
    ) -> RunResult | None:
        """End an attempt, whose queued run the caller has locked. With no `result`, the attempt was lost.

        Returns the run's result, or None if it will be tried again.
        """
        payload = self.payload_of(queued)
        if refusal := self.refusal(connection, queued):
            result, final = refusal, True
        claimed = connection.scalars(select(claims.c.outcome).filter_by(run_id=queued.id)).all()
        if not claimed and not queued.cancelled and not final:
            if result is None and queued.losses + 1 < MOST_LOSSES:
                return self.again(connection, payload, _delay(queued.losses - 1), losses=queued.losses + 1)
            if result and result.status == "stopped" and queued.stops + 1 < payload.tries:
                return self.again(connection, payload, _delay(queued.stops), stops=queued.stops + 1)
        if result is None and payload.workflows:
            result = cut_short(self.home, connection, payload, _reason(queued, final))
        result = result or _unfinished(payload, queued, claimed)
        if result.status == "stopped" and queued.stops and not queued.cancelled:
            result = result.model_copy(
                update={"message": f"{result.message} Tried {queued.stops + 1} times."}
            )
        connection.execute(delete(queued_runs).filter_by(id=queued.id))
        if result.status == "done" and payload.then and not queued.cancelled:
            self.put(connection, payload.then)
        elif payload.then:
            result = result.model_copy(
                update={"message": f"{result.message} Not run: {payload.then.recipe}."}
            )
        self.home.history.write(connection, result)
        if (row := payload.row) and row.key:
            self.home.jobs.write(connection, row.sheet, row.key, row.attempt, RowOutcome.of(result))
        for way in payload.deliver if result.status == "done" and result.outputs else ():
            due = {"schedule": payload.schedule, "made_at": time.time(), "due_at": 0}
            insert = self._database.insert(deliveries).values(run_id=result.id, way=way, **due)
            connection.execute(insert.on_conflict_do_nothing())
        is_watched = final and (queued.worker or "").startswith(COMMAND)
        if not (is_watched or (queued.cancelled and result.status == "stopped")):
            notices.post(self.home, connection, result)
        return result

    def again(self, connection: Connection, payload: Payload, delay: float, **count: int) -> None:
        token = uuid.uuid4().hex
        connection.execute(
            update(queued_runs).filter_by(id=payload.id).values(token=token, worker=None, **count)
        )
        _dispatchers[self._database].dispatch(connection, payload, token, delay)

    def _waiting(self, queued: Row[Any]) -> QueuedRun:
        return QueuedRun(
            self.payload_of(queued),
            "running" if queued.worker else "queued" if queued.waits_at is None else "waiting",
            datetime.fromtimestamp(queued.queued_at, UTC),
            queued.worker,
            queued.stops + queued.losses + 1,
            queued.held_back,
        )

    def _ended(self, run_ids: list[str]) -> list[RunResult]:
        with self._database.transaction() as connection:
            waiting = set(connection.scalars(select(queued_runs.c.id).where(queued_runs.c.id.in_(run_ids))))
        if not (gone := [run_id for run_id in run_ids if run_id not in waiting]):
            return []
        found = self.home.history.find(gone)
        if unknown := set(gone) - {result.id for result in found}:
            raise InputError(f'There is no run "{min(unknown)}" (`showonce runs` lists them).')
        return [self.with_files(result) for result in found]


def drop_if_ended(connection: Connection, run_id: str) -> bool:
    """Take a run that already has a result out of the queue."""
    if not connection.scalar(select(runs.c.id).filter_by(id=run_id)):
        return False
    connection.execute(delete(queued_runs).filter_by(id=run_id))
    return True


def _delay(earlier: int) -> float:
    return min(FIRST_DELAY * 4**earlier, LONGEST_DELAY) if earlier >= 0 else 0


def _unfinished(payload: Payload, queued: Row[Any], claimed: Sequence[str | None]) -> RunResult:
    if claimed:
        known = f"The app had confirmed {claimed.count('done')} of {len(claimed)}. " * ("done" in claimed)
        return payload.ended(
            "in_doubt",
            f"{payload.recipe}: the worker {queued.worker} was lost after it claimed a commit. {known}"
            "It may or may not have been saved: look in the app, "
            f"then run `showonce runs resolve {payload.id}`.",
            "interrupted",
        )
    return payload.ended(
        "stopped", f"{payload.recipe}: {_reason(queued)}. No commit was sent.", "interrupted"
    )


def _reason(queued: Row[Any], is_last_attempt: bool = False) -> str:
    if queued.cancelled:
        return "it was cancelled"
    return "it was interrupted" if is_last_attempt else f"{MOST_LOSSES} attempts were cut short on workers"
