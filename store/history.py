"""The results of past runs."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, delete, select, update

from ..recipes.results import RunResult
from .database import Database, full_id
from .tables import runs

RUNS_KEPT = 10_000
RUNS_WITH_PICTURES = 200
_NEWEST_FIRST = runs.c.started_at.desc()


class History:
    def __init__(self, database: Database, folders: Path) -> None:
        self._database = database
        self._folders = folders

    def add(self, result: RunResult) -> None:
        """Store the result, in place of an earlier one with its id."""
        row = {
            "recipe": result.recipe,
            "status": result.status,
            "started_at": result.started_at.timestamp(),
            "has_pictures": any(step.picture for step in result.steps),
            "result": result.model_dump_json(),
        }
        insert = self._database.insert(runs).values(id=result.id, **row)
        with self._database.transaction() as connection:
            connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=row))
            self._prune(connection)

    def get(self, run_id: str) -> RunResult:
        """By id or a unique start of one. Raises InputError if there is none."""
        with self._database.transaction() as connection:
            query = select(runs.c.result).filter_by(id=full_id(connection, runs, run_id, "run"))
            return RunResult.model_validate_json(connection.scalars(query).one())

    def list(
        self, recipe: str | None = None, status: str | None = None, limit: int = 50
    ) -> Sequence[RunResult]:
        """Newest first."""
        wanted = {column: value for column, value in (("recipe", recipe), ("status", status)) if value}
        query = select(runs.c.result).filter_by(**wanted).order_by(_NEWEST_FIRST).limit(min(limit, RUNS_KEPT))
        with self._database.transaction() as connection:
            return [RunResult.model_validate_json(result) for result in connection.scalars(query)]

    def _prune(self, connection: Connection) -> None:
        pictured = select(runs.c.id, runs.c.result).filter_by(has_pictures=True).order_by(_NEWEST_FIRST)
        for run_id, result in connection.execute(pictured.offset(RUNS_WITH_PICTURES)).all():
            self._delete_pictures(RunResult.model_validate_json(result))
            connection.execute(update(runs).filter_by(id=run_id).values(has_pictures=False))
        oldest = select(runs.c.started_at).order_by(_NEWEST_FIRST).offset(RUNS_KEPT - 1).limit(1)
        too_old = runs.c.started_at < oldest.scalar_subquery()
        for result in connection.scalars(delete(runs).where(too_old).returning(runs.c.result)).all():
            self._delete_pictures(RunResult.model_validate_json(result))

    def _delete_pictures(self, result: RunResult) -> None:
        folder = self._folders / result.id
        for picture in filter(None, (step.picture for step in result.steps)):
            (folder / Path(picture).name).unlink(missing_ok=True)
        with suppress(OSError):  # downloads are the user's, and keep their folder
            folder.rmdir()
