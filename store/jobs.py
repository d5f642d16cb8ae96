"""How far each job has come: what its file held, and the last attempt at each of its rows."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import Timeout
from pydantic import BaseModel
from sqlalchemy import Connection, delete, select, update

from ..recipes.errors import InputError
from ..recipes.results import Cause, Repair, RunResult, Status
from .database import Database
from .files import lock
from .tables import claims, job_rows, job_sheets, jobs

_IDS_PER_QUERY = 500
RowStatus = Status | Literal["not_run"]


class RowOutcome(BaseModel):
    """What is kept of a row's run, since a job can outlast the history."""

    status: RowStatus = "not_run"
    message: str = ""
    cause: Cause | None = None
    id: str | None = None
    outputs: dict[str, Any] = {}
    repairs: list[Repair] = []
    model_calls: int = 0
    checked: bool = False
    wrote: bool = False

    @classmethod
    def of(cls, result: RunResult) -> "RowOutcome":
        return cls(**{name: getattr(result, name) for name in cls.model_fields})

    @property
    def is_left(self) -> bool:
        """Whether running the row would repeat nothing."""
        return self.status != "done" and not self.wrote


class Attempt(NamedTuple):
    number: int
    outcome: RowOutcome
    ended_at: float | None = None


class Listing(BaseModel):
    """What a job's file held when a command took it up. It has digests, and no values."""

    file: str  # its name
    account: str | None
    stamp: str  # changes when the file is written, even with the same cells
    rows: dict[str, str]  # by each row's key, a digest of its cells that are only copied
    listed_at: float
    begun_at: float  # when the job took up this file, of which the present one may be a mended copy
    repeats: bool = False  # the person chose to save again whatever was saved before `begun_at`


@dataclass(frozen=True)
class Round:
    number: int = 0  # how often the job was started over
    restarting: bool = False  # it was started over, and has been cut short ever since


class Jobs:
    def __init__(self, database: Database, locks: Path) -> None:
        self._database, self._locks = database, locks

    @contextmanager
    def held(self, key: str, name: str) -> Iterator[None]:
        """Raises InputError while another process has the job."""
        holder = lock(self._locks / key)
        try:
            holder.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{name} is being run by another command at this moment, so nothing ran."
            ) from None
        try:
            yield
        finally:
            holder.release()

    def is_held(self, key: str) -> bool:
        try:
            with self.held(key, key):
                return False
        except InputError:
            return True

    def listing(self, key: str) -> Listing | None:
        with self._database.transaction() as connection:
            found = connection.scalar(select(job_sheets.c.listing).filter_by(job_key=key))
        return Listing.model_validate_json(found) if found else None

    def rename(self, recipe: str, new: str) -> None:
        """So that the rows which its files saved are still known."""
        with self._database.transaction() as connection:
            connection.execute(update(job_sheets).filter_by(recipe=recipe).values(recipe=new))

    def file_of(self, run_id: str) -> str | None:
        """The name of the file of which that run was a row."""
        with self._database.transaction() as connection:
            key = connection.scalar(select(job_rows.c.job_key).filter_by(run_id=run_id).limit(1))
        listing = self.listing(key) if key else None
        return listing and listing.file

    def listings(self, recipe: str, site: str, since: float) -> dict[str, Listing]:
        """By their jobs' keys."""
        query = select(job_sheets).filter_by(recipe=recipe, site=site).where(job_sheets.c.used_at >= since)
        with self._database.transaction() as connection:
            return {
                row.job_key: Listing.model_validate_json(row.listing) for row in connection.execute(query)
            }

    def keep_listing(self, key: str, recipe: str, site: str, listing: Listing) -> None:
        row = {"used_at": listing.listed_at, "listing": listing.model_dump_json()}
        insert = self._database.insert(job_sheets).values(job_key=key, recipe=recipe, site=site, **row)
        with self._database.transaction() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["job_key"], set_=row))

    def round(self, key: str) -> Round:
        with self._database.transaction() as connection:
            found = connection.execute(select(jobs.c.round, jobs.c.restarting).filter_by(key=key)).first()
        return Round(*found) if found else Round()

    def start_over(self, key: str, restarting: bool) -> Round:
        fresh = Round(self.round(key).number + 1, restarting)
        row = {"round": fresh.number, "restarting": restarting}
        insert = self._database.insert(jobs).values(key=key, **row)
        with self._database.transaction() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["key"], set_=row))
            connection.execute(delete(job_rows).filter_by(job_key=key))
        return fresh

    def end_restart(self, key: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(jobs).filter_by(key=key).values(restarting=False))

    def attempts(self, key: str) -> dict[str, Attempt]:
        """The last one, by row."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(job_rows).filter_by(job_key=key)).all()
        outcomes = (self._database.seal.open(row, job_rows.c.outcome) for row in rows)
        return {
            row.row_key: Attempt(row.attempt, RowOutcome.model_validate_json(outcome), row.ended_at)
            for row, outcome in zip(rows, outcomes, strict=True)
        }

    def record(self, key: str, attempts: Mapping[str, Attempt]) -> None:
        """All of them or none."""
        if attempts:
            with self._database.transaction() as connection:
                self._upsert(connection, key, attempts)

    def write(
        self, connection: Connection, key: str, row_key: str, attempt: int, outcome: RowOutcome
    ) -> None:
        """One row's attempt, within the caller's transaction."""
        self._upsert(connection, key, {row_key: Attempt(attempt, outcome)})

    def _upsert(self, connection: Connection, key: str, attempts: Mapping[str, Attempt]) -> None:
        rows = [
            {**self._stored(key, row_key, outcome), "attempt": number}
            for row_key, (number, outcome, _) in attempts.items()
        ]
        insert = self._database.insert(job_rows).values(ended_at=time.time())
        replacing = {name: insert.excluded[name] for name in ("attempt", "outcome", "run_id", "ended_at")}
        upsert = insert.on_conflict_do_update(index_elements=["job_key", "row_key"], set_=replacing)
        connection.execute(upsert, rows)

    def _stored(self, key: str, row_key: str, outcome: RowOutcome) -> dict[str, Any]:
        text = outcome.model_dump_json(exclude_defaults=True)
        row = {"job_key": key, "row_key": row_key, "run_id": outcome.id, "outcome": text}
        return self._database.seal.close(job_rows, row)

    def amend(self, connection: Connection, outcome: RowOutcome) -> None:
        """Replace what is kept of that run, if it is a row's."""
        for row in connection.execute(select(job_rows).where(job_rows.c.run_id == (outcome.id or ""))).all():
            own = update(job_rows).filter_by(job_key=row.job_key, row_key=row.row_key)
            connection.execute(own.values(self._stored(row.job_key, row.row_key, outcome)))

    def with_claims(self, run_ids: Sequence[str]) -> set[str]:
        """Those of the runs that the ledger knows."""
        found: set[str] = set()
        with self._database.transaction() as connection:
            for start in range(0, len(run_ids), _IDS_PER_QUERY):
                among = claims.c.run_id.in_(run_ids[start : start + _IDS_PER_QUERY])
                found.update(connection.scalars(select(claims.c.run_id).where(among)))
        return found
