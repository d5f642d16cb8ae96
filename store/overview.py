"""Questions to the history: a page of runs, and what needs a person. Only a search for words reads it all."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import Row, func, select

from ..recipes.errors import InputError
from ..recipes.results import Cause, RunResult
from ..recipes.values import searchable
from .database import Database
from .history import RESULT, results_in
from .tables import runs

_NEWEST_FIRST = (runs.c.started_at.desc(), runs.c.number.desc())
_STOPS_SEARCHED = 500


@dataclass(frozen=True)
class Search:
    words: str = ""
    since: datetime | None = None
    before: datetime | None = None


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database

    def page(
        self,
        size: int,
        after: str | None = None,
        status: str | None = None,
        search: Search | None = None,
        **owners: str | None,
    ) -> tuple[list[RunResult], str | None]:
        """Newest first, and the `after` of the next page. New runs do not shift it."""
        search = search or Search()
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
        if search.since:
            query = query.where(runs.c.started_at >= search.since.timestamp())
        if search.before:
            query = query.where(runs.c.started_at < search.before.timestamp())
        query, words = query.order_by(*_NEWEST_FIRST), searchable(search.words).split()
        with self._database.transaction() as connection:
            found = connection.execute(query if words else query.limit(size + 1))
            rows = list(islice((row for row in found if not words or self._has(row, words)), size + 1))
            found.close()
        following = f"{rows[size - 1].started_at!r}_{rows[size - 1].number}" if rows[size:] else None
        return results_in(self._database, rows[:size]), following

    def _has(self, row: Row, words: list[str]) -> bool:
        """In its values, outputs or message. A sealed database cannot be asked that."""
        stored = next(self._database.seal.genuine([row], runs.c.result), "{}")
        run = json.loads(stored)
        text = searchable(
            " ".join(_texts([run.get(key) for key in ("recipe", "params", "outputs", "message", "id")]))
        )
        return all(word in text for word in words)

    def counts_since(self, schedule: str, moment: float) -> dict[str, int]:
        """Of a schedule's runs, by status."""
        own = (
            select(runs.c.status, func.count())
            .filter_by(schedule=schedule)
            .where(runs.c.started_at >= moment)
        )
        with self._database.transaction() as connection:
            return {row[0]: row[1] for row in connection.execute(own.group_by(runs.c.status))}

    def unattended_failures(self) -> dict[str, list[str]]:
        """Ids of the latest runs that stopped or failed with nobody there, by schedule or workflow, newest
        first.
        """
        unattended = runs.c.schedule.is_not(None) | runs.c.is_workflow
        query = select(runs.c.id, runs.c.schedule, runs.c.recipe).where(unattended)
        latest = query.where(runs.c.status.in_(("stopped", "failed"))).order_by(*_NEWEST_FIRST)
        found: dict[str, list[str]] = {}
        with self._database.transaction() as connection:
            for row in connection.execute(latest.limit(_STOPS_SEARCHED)):
                found.setdefault(row.schedule or f"workflow {row.recipe}", []).append(row.id)
        return found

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


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value is not None:
        yield f"{value} {value:.2f}" if isinstance(value, float | int) else str(value)  # 19.5 is 19.50
