"""How a schedule stands: whether it could run, what it waits for, and how its last time went."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ...recipes.errors import InputError
from ...recipes.results import EXIT_CODES, RunResult, Status
from ...scheduler.queue.queue import Queue
from ...scheduler.triggers.schedule import Task
from ...scheduler.triggers.schedules import Entry
from ...store.home import Home
from ...store.overview import Overview
from ..workflows.packing import why_unsound


class LastTime(BaseModel):
    status: Status  # of its worst run
    counts: dict[str, int]
    dry_run: bool
    started_at: datetime
    run: str  # the id of that run


class Standing(BaseModel):
    trouble: str | None  # why it could not run now
    held_by: Literal["queued", "running", "waiting"] | None  # its later times wait for what has not ended
    unended: list[str]
    last_time: LastTime | None


def standing_of(home: Home, entry: Entry) -> Standing:
    schedule = entry.schedule
    unended = Queue(home).waiting(schedule=schedule.name, limit=10)
    troubles = (_trouble(home, task) for task in ([] if entry.copies else schedule.tasks))
    return Standing(
        trouble=next(filter(None, troubles), None),
        held_by=unended[0].status if unended else None,
        unended=[one.payload.id for one in unended],
        last_time=_last_time(home, entry),
    )


def _last_time(home: Home, entry: Entry) -> LastTime | None:
    name, overview = entry.schedule.name, Overview(home.database)
    counts = overview.counts_since(name, entry.fired_at) if entry.fired_at else {}
    worst = max(counts, key=EXIT_CODES.__getitem__, default=None)
    runs: list[RunResult] = overview.page(1, status=worst, schedule=name)[0]
    if not runs:
        return None
    own = runs[0].model_dump(include={"status", "dry_run", "started_at"})
    return LastTime(**own, counts=counts or {runs[0].status: 1}, run=runs[0].id)


def _trouble(home: Home, task: Task) -> str | None:
    """By what is quick to see. A sheet's cells are read only at its time."""
    if task.is_workflow:
        return why_unsound(home, task.recipe)
    if not task.recipe:
        return None
    if task.recipe not in home.library.names():
        return f"Its recipe {task.recipe} is gone."
    try:
        params = home.library.load(task.recipe).params
    except InputError:
        return f"The file of {task.recipe} has an error."
    if unknown := sorted(task.values.keys() - params.keys()):
        return f"It gives {unknown[0]}, which {task.recipe} no longer takes."
    if task.rows:
        return None if Path(task.rows).is_file() else f"Its spreadsheet {Path(task.rows).name} is gone."
    needed = [name for name, one in params.items() if one.required and one.type != "secret"]
    missing = [] if task.is_check else [name for name in needed if name not in task.values]
    return f"{task.recipe} now needs {missing[0]}, which it does not give." if missing else None
