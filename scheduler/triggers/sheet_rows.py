"""Which rows of a scheduled sheet to run, given those that it saved when it last ran."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, Literal

from sqlalchemy import Connection, select, update

from ...recipes.results import RunResult
from ...store.database import seal_of
from ...store.ledger import UNSAVED
from ...store.tables import claims, runs, schedules
from ..queue.payload import Payload
from .schedule import Repeat, Schedule

LastRows = dict[str, str]  # the id of each row's last run, by the row's key


@dataclass(frozen=True)
class Choice:
    to_run: list[str]  # keys, in the sheet's order
    problem: Literal["unchanged", "overlaps"] | None = None


def rows_to_run(
    connection: Connection, schedule: Schedule, payloads: Sequence[Payload]
) -> tuple[list[Payload], str | None]:
    """With the schedule locked and idle. Also gives what a person must hear of the rows that do not run."""
    seal, constants = seal_of(connection), {*schedule.tasks[0].values, *payloads[0].defaults_used}
    rows = dict(zip(_keys((one.shown for one in payloads), constants), payloads, strict=True))
    stored = connection.execute(select(schedules).filter_by(name=schedule.name)).all()
    kept = next(seal.genuine(stored, schedules.c.last_rows), None)
    last = json.loads(kept) if kept else _from_history(connection, payloads, constants)
    saved = _saved(connection, last) & rows.keys()
    choice = choose(list(rows), last, saved, schedule.repeat)
    if choice.to_run:  # else nothing is forgotten, as the file may be only half written
        last = {key: last[key] for key in saved} | {key: rows[key].id for key in choice.to_run}
    row = seal.close(schedules, {"name": schedule.name, "last_rows": json.dumps(last)})
    connection.execute(update(schedules).filter_by(name=schedule.name).values(row))
    return [rows[key] for key in choice.to_run], choice.problem and _explain(
        schedule, choice, len(saved), len(rows)
    )


def choose(
    keys: Sequence[str], last: Collection[str], saved: Collection[str], repeat: Repeat | None
) -> Choice:
    """`keys` are the sheet's rows now and `last` those that it had, of which some were `saved`."""
    left = [key for key in keys if repeat == "again" or key not in saved]
    if repeat or len(left) == len(keys):
        return Choice(left)
    if all(key in last for key in keys):
        return Choice(left, "unchanged")
    return Choice([], "overlaps")  # a list that grew, or a new one with the same rent in it


def _explain(schedule: Schedule, choice: Choice, saved: int, rows: int) -> str:
    name, file = schedule.name, PureWindowsPath(schedule.tasks[0].rows or "").name  # either kind of slash
    if choice.problem == "overlaps":
        return (
            f"{name}: {file} has new rows, but {saved:,} of its {rows:,} equal rows that this schedule saved "
            f"before, so nothing ran. `showonce schedule run-now {name} --once` runs only the others, and "
            "--again runs all. Give either to `schedule update` to decide it for every time."
        )
    outcome = f"only the other {len(choice.to_run):,} are tried again" if choice.to_run else "nothing ran"
    return (
        f"{name}: {file} has no new rows. Skipped, as saved before: {saved:,} of {rows:,}; {outcome}. "
        f"`showonce schedule run-now {name} --again` saves them once more. Give --again to `schedule update` "
        "to do that every time, or --once to skip them without a word."
    )


def _keys(shown: Iterable[Mapping[str, Any]], constants: Collection[str]) -> list[str]:
    """By a row's own values and its occurrence: a constant such as day=today makes no row new."""
    keys, seen = [], Counter[str]()
    for values in shown:
        own = {name: value for name, value in values.items() if name not in constants}
        content = hashlib.sha256(json.dumps(own, sort_keys=True).encode()).hexdigest()[:20]
        seen[content] += 1
        keys.append(f"{content}-{seen[content]}")
    return keys


def _saved(connection: Connection, last: LastRows) -> set[str]:
    """Also those that may have been. The ledger outlasts the history, and knows how a doubt was resolved."""
    may_have_saved = claims.c.outcome.is_(None) | claims.c.outcome.not_in(UNSAVED)
    claimed = select(claims.c.run_id).where(claims.c.run_id.in_(last.values()), may_have_saved)
    done = select(runs.c.id).where(runs.c.id.in_(last.values())).filter_by(status="done")
    run_ids = set(connection.scalars(claimed.union(done)))
    return {key for key, run_id in last.items() if run_id in run_ids}


def _from_history(connection: Connection, rows: Sequence[Payload], constants: Collection[str]) -> LastRows:
    """For a schedule that has kept none: it is older than this rule, or was removed and added again."""
    own = select(runs).filter_by(schedule=rows[0].schedule, recipe=rows[0].recipe)
    newest = connection.execute(
        own.order_by(runs.c.started_at.desc()).limit(2 * len(rows))
    )  # some are only reports
    found = map(RunResult.model_validate_json, seal_of(connection).genuine(newest, runs.c.result))
    results = [one for one in found if one.params and one.site == rows[0].site and not one.dry_run][
        : len(rows)
    ]
    keys = _keys((one.params for one in results), constants)
    return {key: result.id for key, result in zip(keys, results, strict=True)}
