"""The results of past runs."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, Row, delete, select, update

from ..recipes.errors import InputError
from ..recipes.results import RunResult
from .database import Database, full_id
from .ledger import SAVED, Ledger
from .running import Running
from .tables import calls, claims, runs

RUNS_WITH_PICTURES = 200
_NEWEST_FIRST = runs.c.started_at.desc()
_MOST_ROWS = 2**31 - 1
RESULT = (runs.c.id, runs.c.result)  # what a query needs for `results_in`


def results_in(database: Database, rows: Iterable[Row]) -> list[RunResult]:
    """Without those that were forged."""
    return [*map(RunResult.model_validate_json, database.seal.genuine(rows, runs.c.result))]


class History:
    def __init__(self, database: Database, folders: Path, kept: str, running: Running) -> None:
        if not kept.isdecimal() or not 0 < int(kept) <= _MOST_ROWS:
            raise InputError(f'SHOWONCE_RUNS_KEPT is "{kept}", which is not a count such as 10000.')
        self._database, self._folders, self._kept = database, folders, int(kept)
        self.running = running

    def add(self, result: RunResult) -> None:
        """Store the result, in place of an earlier one with its id."""
        with self._database.transaction() as connection:
            self.write(connection, result)

    def write(self, connection: Connection, result: RunResult) -> None:
        """`add`, within the caller's transaction. Its cost does not grow with the history."""
        row = {
            "id": result.id,
            "recipe": result.recipe,
            "schedule": result.schedule,
            "is_workflow": bool(result.workflow),
            "status": result.status,
            "started_at": result.started_at.timestamp(),
            "has_pictures": any(step.picture for step in result.steps),
            "result": result.model_dump_json(),
        }
        insert = self._database.insert(runs)
        replacing = {name: insert.excluded[name] for name in row if name != "id"}
        upsert = insert.on_conflict_do_update(index_elements=["id"], set_=replacing).returning(runs.c.number)
        number = connection.execute(upsert, self._database.seal.close(runs, row)).scalar_one()
        if row["has_pictures"]:
            self._prune_pictures(connection)
        if number > self._kept:
            self._prune_runs(connection, number - self._kept)

    def get(self, run_id: str) -> RunResult:
        """By id or a unique start of one. Raises InputError if there is none."""
        self.add_abandoned()
        return self._get(run_id)

    def _get(self, run_id: str) -> RunResult:
        with self._database.transaction() as connection:
            query = select(*RESULT).filter_by(id=full_id(connection, runs, run_id, "run"))
            return self._open(connection.execute(query).one())

    def _open(self, row: Row) -> RunResult:
        return RunResult.model_validate_json(self._database.seal.open(row, runs.c.result))

    def add_abandoned(self) -> None:
        """Give each run whose process died the result that its claims allow."""
        for started in self.running.abandoned():
            if not any(kept.wrote or kept.started_at >= started.at for kept in self._find([started.id])):
                self.add(started.cut_short(Ledger(self._database).claims(started.id)))

    def find(self, run_ids: Sequence[str]) -> Sequence[RunResult]:
        """Those of these whole ids that have a result."""
        self.add_abandoned()
        return self._find(run_ids)

    def _find(self, run_ids: Sequence[str]) -> Sequence[RunResult]:
        with self._database.transaction() as connection:
            return [*map(self._open, connection.execute(select(*RESULT).where(runs.c.id.in_(run_ids))).all())]

    def list(
        self,
        recipe: str | None = None,
        status: str | None = None,
        limit: int = 50,
        *,
        schedule: str | None = None,
        since: datetime | None = None,
        workflows: bool = False,
    ) -> Sequence[RunResult]:
        """Newest first. With `workflows`, only theirs."""
        self.add_abandoned()
        columns = {"recipe": recipe, "status": status, "schedule": schedule, "is_workflow": workflows}
        query = select(*RESULT).filter_by(**{name: value for name, value in columns.items() if value})
        if since:
            query = query.where(runs.c.started_at >= since.timestamp())
        with self._database.transaction() as connection:
            found = connection.execute(query.order_by(_NEWEST_FIRST).limit(min(limit, _MOST_ROWS)))
            return results_in(self._database, found)

    def resolve(self, connection: Connection, run_id: str, *, saved: bool) -> RunResult:
        """Take a person's word on a run in doubt, or that they finished a recipe's run by hand.

        A commit that was not saved leaves the ledger.
        """
        result = self._get(run_id)
        by_hand = saved and not (result.workflow or result.dry_run)
        statuses = ("in_doubt", "stopped", "failed") if by_hand else ("in_doubt",)
        unresolved = update(runs).where(runs.c.id == result.id, runs.c.status.in_(statuses))
        if not connection.scalar(unresolved.values(status="stopped").returning(runs.c.id)):
            raise InputError(f"Run {result.id} is {result.status}, so there is nothing to resolve.")
        own = claims.c.run_id == result.id
        doubtful = own & (claims.c.outcome.is_(None) | claims.c.outcome.not_in(SAVED))
        if saved:
            connection.execute(update(claims).where(doubtful).values(outcome="done"))
            status, finding = "done", "it was saved"
        else:
            connection.execute(delete(claims).where(doubtful))
            status, finding = "stopped", "nothing was saved"
            if connection.scalar(select(claims.c.run_id).where(own).limit(1)):
                status, finding = "failed", "it was not finished, but the app had confirmed a commit"
        changes = {
            "status": status,
            "message": f"A person found that {finding}.",
            "cause": None if status == "done" else "resolved",
            "wrote": status != "stopped",
        }
        result = result.model_copy(update=changes)
        self.write(connection, result)
        return result

    def rewrite(self, recipe: str, change: Callable[[RunResult], RunResult]) -> None:
        """Each of a recipe's runs, as when it or a parameter has a new name."""
        with self._database.transaction() as connection:
            own = select(*RESULT).filter_by(recipe=recipe, is_workflow=False)
            for result in map(change, results_in(self._database, connection.execute(own).all())):
                row = {"id": result.id, "recipe": result.recipe, "result": result.model_dump_json()}
                connection.execute(
                    update(runs).filter_by(id=result.id).values(self._database.seal.close(runs, row))
                )

    def delete_pictures(self, result: RunResult) -> None:
        folder = self._folders / result.id
        for picture in filter(None, (step.picture for step in result.steps)):
            (folder / Path(picture).name).unlink(missing_ok=True)
        with suppress(OSError):  # downloads are the user's, and keep their folder
            folder.rmdir()

    def _prune_pictures(self, connection: Connection) -> None:
        pictured = select(runs.c.id).filter_by(has_pictures=True).order_by(_NEWEST_FIRST)
        if old := connection.scalars(pictured.offset(RUNS_WITH_PICTURES)).all():
            forget = update(runs).where(runs.c.id.in_(old)).values(has_pictures=False)
            for result in results_in(self._database, connection.execute(forget.returning(*RESULT))):
                self.delete_pictures(result)

    def _prune_runs(self, connection: Connection, up_to: int) -> None:
        old = delete(runs).where(runs.c.number <= up_to, runs.c.status != "in_doubt")
        for run in connection.execute(old.returning(runs)).all():
            for result in results_in(self._database, [run]) if run.has_pictures else ():
                self.delete_pictures(result)
            if run.is_workflow:
                connection.execute(delete(calls).filter_by(run_id=run.id))
