"""The ledger: a commit is claimed here before it is sent, so that no run sends it twice."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, select, update

from .database import Database
from .tables import claims

DRAFT = "draft"  # in place of a step's key, for a write that is no commit's. It is never settled
SAVED = ("done", "unchecked", "altered")  # the outcomes of a commit that went through
UNSAVED = ("refused", "unsent")  # and of one that is known not to have


@dataclass(frozen=True)
class Claim:
    step_key: str
    iteration: str
    outcome: str | None  # None until settled: the commit may or may not have happened
    claimed_at: datetime


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, run_id: str, step_key: str, iteration: str) -> bool:
        """True for exactly one caller, and on disk before it returns."""
        with self._database.transaction() as connection:
            return self._claim(connection, run_id, step_key, iteration, time.time())

    def _claim(self, connection: Connection, run_id: str, step_key: str, iteration: str, at: float) -> bool:
        row = {"run_id": run_id, "step_key": step_key, "iteration": iteration, "claimed_at": at}
        insert = self._database.insert(claims).values(row).on_conflict_do_nothing()
        return connection.execute(insert.execution_options(preserve_rowcount=True)).rowcount == 1

    async def confirm(self) -> None:
        """Awaited last before a write leaves. Raises ShowonceError if the run may send no more.

        A direct run always may, since nobody can take it over.
        """

    def settle(self, run_id: str, step_key: str, iteration: str, outcome: str) -> None:
        claim = update(claims).filter_by(run_id=run_id, step_key=step_key, iteration=iteration)
        with self._database.transaction() as connection:
            connection.execute(claim.values(outcome=outcome))

    def withdraw(self, run_id: str, step_key: str, iteration: str) -> None:
        claim = claims.delete().filter_by(run_id=run_id, step_key=step_key, iteration=iteration)
        with self._database.transaction() as connection:
            connection.execute(claim)

    def claims(self, run_id: str) -> list[Claim]:
        """The run's claims, oldest first."""
        with self._database.transaction() as connection:
            rows = connection.execute(select(claims).filter_by(run_id=run_id).order_by("claimed_at")).all()
        return [
            Claim(row.step_key, row.iteration, row.outcome, datetime.fromtimestamp(row.claimed_at, UTC))
            for row in rows
        ]
