"""Questions to the history whose cost does not grow with it: a page of runs, and what needs a person."""

from datetime import datetime

from sqlalchemy import func, select

from ..recipes.errors import InputError
from ..recipes.results import Cause, RunResult
from .database import Database
from .history import RESULT, results_in
from .tables import runs

_NEWEST_FIRST = (runs.c.started_at.desc(), runs.c.number.desc())
_STOPS_SEARCHED = 500


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(
        self, size: int, after: str | None = None, status: str | None = None, **owners: str | None
    ) -> tuple[list[RunResult], str | None]:
        """Newest first, and the `after` of the next page. New runs do not shift it."""
        owners = {name: value for name, value in owners.items() if value}
        query = select(*RESULT, runs.c.started_at, runs.c.number).filter_by(**owners)
        if status:
            # Nearly all runs are done. An expression keeps SQLite off that index, and on the owner's.
            column = runs.c.status + "" if owners and status == "done" else runs.c.status
            query = query.where(column == status)
        if after:
            started, number = _place(after)
            earlier = (runs.c.started_at < started) | (runs.c.number < number)
            query = query.where(runs.c.started_at <= started, earlier)
        with self._database.transaction() as connection:
            rows = connection.execute(query.order_by(*_NEWEST_FIRST).limit(size + 1)).all()
        following = f"{rows[size - 1].started_at!r}_{rows[size - 1].number}" if rows[size:] else None
        return results_in(self._database, rows[:size]), following

    def count(self, status: str) -> int:
        with self._database.transaction() as connection:
            return connection.scalar(select(func.count()).select_from(runs).filter_by(status=status)) or 0

    def stops_for(self, *causes: Cause, status: str = "stopped") -> list[RunResult]:
        """Among the latest runs that stopped, newest first."""
        latest = select(*RESULT).filter_by(status=status).order_by(*_NEWEST_FIRST).limit(_STOPS_SEARCHED)
        with self._database.transaction() as connection:
            stops = self._database.seal.genuine(connection.execute(latest), runs.c.result)
            likely = [
                text for text in stops if any(f'"{one}"' in text for one in causes)
            ]  # spares parsing the rest
        return [run for run in map(RunResult.model_validate_json, likely) if run.cause in causes]

    def leading_up_to(self, recipe: str, moment: datetime, count: int) -> list[RunResult]:
        query = select(*RESULT).filter_by(recipe=recipe).where(runs.c.started_at <= moment.timestamp())
        with self._database.transaction() as connection:
            return results_in(self._database, connection.execute(query.order_by(*_NEWEST_FIRST).limit(count)))


def _place(after: str) -> tuple[float, int]:
    started, _, number = after.partition("_")
    try:
        return float(started), int(number[:18])
    except ValueError:
        raise InputError(f'"{after}" is not the `next` of an earlier page.') from None
