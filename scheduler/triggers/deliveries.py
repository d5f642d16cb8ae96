"""Handing over what a scheduled run read or downloaded, as dated files in a folder or by mail."""

import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import Row, delete, select, update

from ...recipes.errors import InputError, ShowonceError
from ...recipes.results import RunResult
from ...sheets import write_outputs
from ...store.database import Unavailable
from ...store.files import write_atomic
from ...store.home import Home
from ...store.tables import deliveries
from ..queue import notices
from ..queue.files import downloads_of
from ..queue.queue import Queue
from .schedule import Schedule
from .schedules import stop_of, stored_schedules

RETRY_SECONDS = 60
KEPT_SECONDS = 24 * 3600


def dated_files(home: Home, schedule: Schedule, run: RunResult, folder: Path) -> list[Path]:
    """Writes them into an empty folder. The date is the run's, in the schedule's time zone."""
    day = f"{schedule.timetable.local(run.started_at.timestamp()):%Y-%m-%d}"
    downloads, files = downloads_of(home, run), list[Path]()
    if read := {name: value for name, value in run.outputs.items() if name not in downloads}:
        files += write_outputs(folder / f"{schedule.name} {day}.{schedule.delivery.format}", read, {})
    for file in downloads.values():
        files.append(next(_free_names(folder / f"{file.stem} {day}{file.suffix}")))
        write_atomic(files[-1], file.read_bytes())
    return files


class Deliveries:
    def __init__(self, queue: Queue) -> None:
        self._queue, self._home, self._database = queue, queue.home, queue.home.database

    def make_due(self) -> None:
        """One that fails is tried again for a day, and reported the first time."""
        with self._database.transaction() as connection:
            due = connection.execute(select(deliveries).where(deliveries.c.due_at <= time.time())).all()
        known = {one.schedule.name: one.schedule for one in stored_schedules(self._database)} if due else {}
        for row in due:
            schedule = known.get(row.schedule)
            home = schedule.origin.seen_from(self._home) if schedule and schedule.origin else self._home
            if home and self._take(row):  # else its folder and its mail settings are another machine's
                self._make(row, schedule, home)

    def _take(self, row: Row[Any]) -> bool:
        untaken = update(deliveries).filter_by(run_id=row.run_id, way=row.way, due_at=row.due_at)
        with self._database.transaction() as connection:
            take = untaken.values(due_at=time.time() + RETRY_SECONDS).returning(deliveries.c.way)
            return bool(connection.scalar(take))

    def _make(self, row: Row[Any], schedule: Schedule | None, home: Home) -> None:
        trouble = ""
        for run in self._home.history.find([row.run_id]):
            try:
                if schedule and row.way in schedule.delivery.ways:
                    self._hand_over(row.way, schedule, self._queue.with_files(run), home)
            except Unavailable:
                raise
            except (ShowonceError, OSError) as error:
                trouble = str(error)
        with self._database.transaction() as connection:
            if not trouble or row.made_at < time.time() - KEPT_SECONDS:
                connection.execute(delete(deliveries).filter_by(run_id=row.run_id, way=row.way))
            if schedule and trouble and not row.due_at:
                message = (
                    f"{schedule.name} ran, but its files were not delivered. "
                    f"{trouble} It is tried again for a day."
                )
                stop = stop_of(schedule, message).model_copy(update={"cause": "undelivered"})
                notices.record(self._home, connection, stop)

    def _hand_over(self, way: str, schedule: Schedule, run: RunResult, home: Home) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            files = dated_files(self._home, schedule, run, Path(scratch))
            if way == "mail":
                return _mail(home, schedule, run, files)
            if not (folder := Path(schedule.delivery.folder or "")).is_dir():
                raise InputError(f'The folder "{folder}" is not there.')
            for file in files:
                write_atomic(next(_free_names(folder / file.name)), file.read_bytes())
        return None


def _mail(home: Home, schedule: Schedule, run: RunResult, files: list[Path]) -> None:
    from ...workflows.mail.sending import Mailer, attach

    mailer, text = Mailer(home), f"The schedule {schedule.name} has run. Its results are attached."
    message = mailer.compose(schedule.delivery.mail or "", f"Showonce: {files[0].stem}", text, run.id)
    attach(message, files)
    mailer.send(message)


def _free_names(file: Path) -> Iterator[Path]:
    """No file is ever replaced."""
    names = (file.with_stem(f"{file.stem} ({number})") if number > 1 else file for number in count(1))
    return (name for name in names if not name.exists())
