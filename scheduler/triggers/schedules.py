"""Schedules, and turning each time that comes into queued runs exactly once.

DBOS has schedules too, but they fire twice when the clocks go back, and replay all missed times or none.
"""

import hashlib
import math
import random
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, delete, exists, select, update

from ...recipes.errors import InputError, ShowonceError
from ...recipes.results import RunResult, new_run_id
from ...store.database import Database, Unavailable
from ...store.home import Home
from ...store.sealing.seal import Forged
from ...store.tables import queued_runs, runs, schedules
from ..queue import notices
from ..queue.packing import recipe_of
from ..queue.payload import Payload
from ..queue.queue import Queue
from ..relative import with_days
from .origin import Origin
from .schedule import Repeat, Schedule
from .sheet_rows import rows_to_run

LATE_SECONDS = 60  # with no catching up, a time that is older than this is missed
OTHERS_SECONDS = 60  # that a time is left to a worker which can read its files, before a person is told
_PAYLOADS = TypeAdapter(list[Payload])


@dataclass(frozen=True)
class Entry:
    schedule: Schedule
    next_at: float | None  # None while paused
    copies: str | None  # its payloads, if it was told to keep them
    fired_at: float | None = None


@dataclass(frozen=True)
class Due:
    payloads: list[Payload]
    saves_rows: bool = False  # they are a sheet's, and running one twice would save it twice


class OutOfReach(InputError):
    """A schedule's files are on another machine."""


Prepare = Callable[[Home, Schedule], list[Payload]]  # reads that home's library and the schedule's files


def stored_schedules(database: Database) -> list[Entry]:
    """Without those that were forged."""
    entries = []
    with database.transaction() as connection:
        for row in connection.execute(select(schedules).order_by("name")):
            with suppress(Forged):
                entries.append(_entry(database, row))
    return entries


class Schedules:
    def __init__(self, queue: Queue, prepare: Prepare) -> None:
        self._queue, self._prepare, self._home = queue, prepare, queue.home
        self._database = queue.home.database
        self._left_since: dict[tuple[str, float], float] = {}  # due times that are another worker's to fire

    def add(self, schedule: Schedule, keep_copy: bool = False) -> None:
        row = {**self._from_here(schedule, keep_copy), "next_at": schedule.timetable.after(time.time())}
        insert = self._database.insert(schedules).on_conflict_do_nothing().returning(schedules.c.name)
        with self._database.transaction() as connection:
            if not connection.scalar(insert, self._database.seal.close(schedules, row)):
                raise InputError(f'There is already a schedule "{schedule.name}".')

    def all(self) -> list[Entry]:
        return stored_schedules(self._database)

    def get(self, name: str) -> Entry:
        return _entry(self._database, self._row(name))

    def pause(self, name: str) -> None:
        self._set({"name": self._row(name).name, "next_at": None})

    def resume(self, name: str) -> None:
        """From now on: the times that passed while it was paused are not caught up."""
        entry = self.get(name)
        if entry.next_at is None:
            self._set({"name": name, "next_at": entry.schedule.timetable.after(time.time())})

    def update(self, name: str, keep_copy: bool | None = None, **changes: Any) -> None:
        """Have it read from this home from now on or, if it keeps a copy, take a new one here."""
        entry = self.get(name)
        keep_copy = bool(entry.copies) if keep_copy is None else keep_copy
        schedule = entry.schedule.model_copy(update=changes)
        row = self._from_here(schedule, keep_copy)
        if entry.next_at and schedule.timetable != entry.schedule.timetable:
            row["next_at"] = schedule.timetable.after(time.time())
        self._set(row)

    def amend(self, schedule: Schedule, *, forget_rows: bool = False) -> None:
        """Without checking it, as when its recipe has a new name. Forgotten rows are known by the history."""
        row = {"name": schedule.name, "schedule": schedule.model_dump_json()}
        self._set(row | ({"last_rows": None} if forget_rows else {}))

    def remove(self, name: str) -> None:
        self._row(name)
        with self._database.transaction() as connection:
            connection.execute(delete(schedules).filter_by(name=name))

    def run_now(self, name: str, repeat: Repeat | None = None) -> list[Payload]:
        """One extra time, also of a paused schedule. `repeat` holds for this time only."""
        entry = self.get(name)
        schedule = entry.schedule.model_copy(update={"repeat": repeat or entry.schedule.repeat})
        due = self._due(entry, schedule.timetable.local(time.time()).date())
        with self._queue.dispatching() as connection:
            connection.execute(update(schedules).filter_by(name=name).values(name=name))  # locks it
            if connection.scalar(select(_is_busy(name))):
                raise InputError(
                    f"The last run of {name} has not ended, and a schedule never overlaps itself."
                )
            payloads, problem = self._put(connection, schedule, due)
            if problem and not payloads:
                raise InputError(problem)
            if problem:
                self._report(connection, schedule, problem)
        return payloads

    def fire_due(self, now: float) -> int:
        """Queue the runs of every schedule whose time has come. Any number of workers may do this at once."""
        due = select(schedules).where(schedules.c.next_at <= now, ~_is_busy(schedules.c.name))
        with self._database.transaction() as connection:
            rows = list(connection.execute(due))
        random.shuffle(rows)  # so that workers do not all wait for the same one
        waiting = {(row.name, row.next_at) for row in rows}
        self._left_since = {key: since for key, since in self._left_since.items() if key in waiting}
        return sum(self._fire(row, now) for row in rows)

    def _fire(self, row: Row[Any], now: float) -> bool:
        try:
            entry = _entry(self._database, row)
        except Forged as error:
            self._refuse(row, error)
            return False
        schedule, timetable = entry.schedule, entry.schedule.timetable
        if (first := timetable.after(row.next_at - 1)) != row.next_at:  # an older release misread its cron
            with self._database.transaction() as connection:
                _move(connection, row, first)
            return False
        at = first if schedule.catch_up == "all" else timetable.latest(first, now)
        due, problem = Due([]), None
        try:
            if schedule.catch_up != "none" or now - at <= LATE_SECONDS:
                due = self._due(entry, timetable.local(at).date())
        except Unavailable:
            raise
        except OutOfReach as error:
            self._leave_to_others(schedule, first, now, error)
            return False
        except (ShowonceError, OSError) as error:
            problem = f"{schedule.name}: {error} Nothing ran."
        with self._queue.dispatching() as connection:
            if not _move(connection, row, timetable.after(at)):
                return False  # another worker was first
            if connection.scalar(select(_is_busy(schedule.name))):
                connection.rollback()
                return False
            payloads, skipped = self._put(connection, schedule, due)
            if problem:
                _note_firing(connection, schedule)
            if problem := problem or skipped:
                self._report(connection, schedule, problem)
        return bool(payloads)

    def _refuse(self, row: Row[Any], error: Forged) -> None:
        stand_in = Payload(id=new_run_id(), recipe=row.name, version="", site="", schedule=row.name)
        with self._database.transaction() as connection:
            if _move(connection, row, None):
                message = f"{error} Nothing ran. `showonce schedule rm` deletes it."
                notices.record(self._home, connection, stand_in.ended("stopped", message, "setup"))

    def _leave_to_others(self, schedule: Schedule, at: float, now: float, error: OutOfReach) -> None:
        """The time stays due, for a worker that can read the files. If none comes, that is said once."""
        since = self._left_since.setdefault((schedule.name, at), now)
        if now - since < OTHERS_SECONDS:
            return
        run_id = hashlib.sha256(f"out of reach {schedule.name} {at}".encode()).hexdigest()[:12]
        with self._database.transaction() as connection:
            is_due = update(schedules).filter_by(name=schedule.name, next_at=at).values(next_at=at)
            if connection.scalar(is_due.returning(schedules.c.name)) and not connection.scalar(
                select(runs.c.id).filter_by(id=run_id)
            ):
                notices.record(self._home, connection, stop_of(schedule, str(error), run_id))
        self._left_since[schedule.name, at] = math.inf

    def _from_here(self, schedule: Schedule, keep_copy: bool) -> dict[str, Any]:
        """Its columns. Preparing also checks the schedule."""
        payloads = self._prepare(self._home, schedule)
        origin = Origin.of(self._home) if self._database.is_shared and not keep_copy else None
        return {
            "name": schedule.name,
            "schedule": schedule.model_copy(update={"origin": origin}).model_dump_json(),
            "copies": _PAYLOADS.dump_json(payloads, exclude_defaults=True).decode() if keep_copy else None,
        }

    def _due(self, entry: Entry, day: date) -> Due:
        schedule = entry.schedule
        if entry.copies and not schedule.origin:
            prepared = _PAYLOADS.validate_json(entry.copies)
        else:
            prepared = self._prepare(self._home_of(schedule), schedule)
        ways = [] if schedule.canary else schedule.delivery.ways
        payloads = [_with_new_ids(payload.on(day), ways) for payload in prepared]
        is_sheet = bool(payloads and payloads[0].row) and not schedule.canary
        return Due(payloads, is_sheet and bool(recipe_of(self._home, payloads[0]).commits))

    def _home_of(self, schedule: Schedule) -> Home:
        name, origin = schedule.name, schedule.origin
        if origin is None and self._database.is_shared:
            raise InputError(f"Its copy is gone: run `showonce schedule update {name}` where its recipe is.")
        if origin is None:
            return self._home
        if home := origin.seen_from(self._home):
            return home
        raise OutOfReach(
            f"{name}: its recipe and files are read from {origin.path} on {origin.host}. That cannot be "
            "seen from here, and a copy could be stale. Nothing ran. Start a worker there, which catches up. "
            f"To have any worker run a fixed copy, run there: `showonce schedule update {name} --keep-copy`."
        )

    def _put(self, connection: Connection, schedule: Schedule, due: Due) -> tuple[list[Payload], str | None]:
        """With the schedule locked. Returns what was queued, and what a person must hear of the rest."""
        payloads, problem = due.payloads, None
        if payloads:
            _note_firing(connection, schedule)
        if due.saves_rows:
            payloads, problem = rows_to_run(connection, schedule, payloads)
        self._queue.put_all(connection, payloads, time.time(), schedule.parallel)
        return payloads, problem

    def _report(self, connection: Connection, schedule: Schedule, message: str) -> None:
        notices.record(self._home, connection, stop_of(schedule, message))

    def _row(self, name: str) -> Row[Any]:
        with self._database.transaction() as connection:
            if row := connection.execute(select(schedules).filter_by(name=name)).first():
                return row
            close = ", ".join(get_close_matches(name, connection.scalars(select(schedules.c.name)).all()))
        hint = f"closest: {close}" if close else "`showonce schedule list` shows them all"
        raise InputError(f'There is no schedule "{name}" ({hint}).')

    def _set(self, row: dict[str, Any]) -> None:
        stored = self._database.seal.close(schedules, row)
        with self._database.transaction() as connection:
            connection.execute(update(schedules).filter_by(name=row["name"]).values(stored))


def _is_busy(name: Any) -> Any:
    return exists().where(queued_runs.c.schedule == name)


def _move(connection: Connection, row: Row[Any], next_at: float | None) -> bool:
    """Whether its time was still the one that this worker saw."""
    unmoved = update(schedules).filter_by(name=row.name, next_at=row.next_at)
    return bool(connection.scalar(unmoved.values(next_at=next_at).returning(schedules.c.name)))


def _entry(database: Database, row: Row[Any]) -> Entry:
    schedule, copies = (database.seal.open(row, one) for one in (schedules.c.schedule, schedules.c.copies))
    return Entry(Schedule.model_validate_json(schedule), row.next_at, copies, row.fired_at)


def _note_firing(connection: Connection, schedule: Schedule) -> None:
    connection.execute(update(schedules).filter_by(name=schedule.name).values(fired_at=time.time()))


def _with_new_ids(payload: Payload, deliver: list[str]) -> Payload:
    then = payload.then and _with_new_ids(payload.then, deliver)
    return payload.model_copy(update={"id": new_run_id(), "then": then, "deliver": deliver})


def stop_of(schedule: Schedule, message: str, run_id: str | None = None) -> RunResult:
    """The result of a time at which something was not done."""
    task = schedule.tasks[0]
    stand_in = Payload(id=run_id or new_run_id(), recipe=task.recipe, version="", site=schedule.site or "")
    own = {"schedule": schedule.name, "dry_run": schedule.canary}
    if task.is_workflow:
        today = schedule.timetable.local(time.time()).date()
        own |= {"workflow": task.recipe, "params": with_days(task.values, today)}
    return stand_in.ended("stopped", message, "setup").model_copy(update=own)
