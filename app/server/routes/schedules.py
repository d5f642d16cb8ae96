"""Schedules."""

import shutil
import tempfile
import time
from datetime import date, datetime
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ....recipes.results import RunResult
from ....scheduler.queue.queue import Queue
from ....scheduler.relative import fill_in
from ....scheduler.triggers.deliveries import dated_files
from ....scheduler.triggers.schedule import CatchUp, Delivery, Repeat, Schedule, Task
from ....scheduler.triggers.schedules import Entry
from ....scheduler.triggers.timetable import Timetable, read_timetable
from ....sheets import ReadOptions
from ....store.home import Home
from ...queueing.schedules import (
    add_schedule,
    change_schedule,
    changed_task,
    check_task,
    schedules_of,
    task_of,
    workflow_task,
)
from ...queueing.standing import Standing, standing_of
from ..bodies import Body, Params, attachment, check_params
from ..console import Here
from ..errors import FieldErrors, blaming, finding
from .files import uploaded
from .runs import brief

router = APIRouter(prefix="/api", tags=["schedules"])
_TIMES_SHOWN = 3


class Scheduling(Body):
    recipe: str = ""
    params: Params = {}
    workflow: str | None = Field(default=None, description="In place of a recipe.")
    input: Any = None
    check: bool = Field(default=False, description="Check the recipe or, with none, every one.")
    rows: str | None = Field(default=None, description="The `path` of an uploaded spreadsheet.")
    options: ReadOptions | None = Field(default=None, description="How that is to be read.")
    delivery: Delivery = Field(default=Delivery(), description="Where its tables and downloads go.")
    when: str = Field(description='Cron, or words such as "weekdays at 9".')
    tz: str | None = None
    name: str = ""
    canary: bool = False
    catch_up: CatchUp = "one"
    repeat: Repeat | None = Field(
        default=None, description="Of a sheet's rows that it has saved: run them `again`, or only `once`."
    )
    keep_copy: bool = Field(default=False, description="Run the recipe and files as they are now, each time.")


class ScheduledCall(BaseModel):
    recipe: str
    params: dict[str, Any]
    rows: str | None
    is_workflow: bool
    is_check: bool


class ScheduleView(Standing):
    name: str
    calls: list[ScheduledCall]
    when: str
    tz: str
    canary: bool
    catch_up: CatchUp
    repeat: Repeat | None
    delivery: Delivery
    files: str | None = Field(description="The id of its newest run that read or downloaded something.")
    next: datetime | None = Field(description="None while it is paused.")
    copies: bool = Field(description="Workers use copies of the recipe, until it is updated.")
    last: RunResult | None


@router.get("/schedules")
def list_schedules(here: Here) -> list[ScheduleView]:
    return [_view(here.home, entry) for entry in schedules_of(here.home).all()]


@router.post("/schedules", status_code=201)
def create_schedule(here: Here, body: Scheduling) -> ScheduleView:
    schedule = Schedule(
        tasks=[_task(here.home, body)],
        timetable=_timetable(body.when, body.tz),
        delivery=body.delivery,
        **body.model_dump(include={"name", "when", "canary", "catch_up", "repeat"}),
    )
    return _named(here.home, add_schedule(here.home, schedule, body.keep_copy).name)


@router.put("/schedules/{name}")
def edit_schedule(here: Here, name: str, body: Scheduling) -> ScheduleView:
    """It keeps its name, and its sheet, files and secrets where none is given.

    So do the calls of a request.
    """
    with finding():
        old = schedules_of(here.home).get(name).schedule
    tasks = old.tasks if old.tasks[1:] else [_task(here.home, body, old.tasks[0])]
    own = body.model_dump(include={"when", "canary", "catch_up", "repeat"})
    change_schedule(
        here.home, name, tasks=tasks, timetable=_timetable(body.when, body.tz), delivery=body.delivery, **own
    )
    return _named(here.home, name)


@router.get("/schedules/{name}/files/{run_id}")
def download_files(here: Here, name: str, run_id: str) -> Response:
    """What that run read or downloaded, under a dated name. Several files come as a zip."""
    with finding():
        schedule, run = schedules_of(here.home).get(name).schedule, here.home.history.get(run_id)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "files")).mkdir()
        files = dated_files(here.home, schedule, Queue(here.home).with_files(run), folder)
        packed = Path(scratch, f"{name} {schedule.timetable.local(run.started_at.timestamp()):%Y-%m-%d}")
        file = files[0] if len(files) == 1 else Path(shutil.make_archive(str(packed), "zip", folder))
        return attachment(file.read_bytes(), file.name)


@router.get("/times")
def next_times(when: str, tz: str | None = None) -> list[datetime]:
    """When a schedule with these words would run."""
    return _timetable(when, tz).upcoming(time.time(), _TIMES_SHOWN)


@router.post("/schedules/{name}/pause")
def pause_schedule(here: Here, name: str) -> ScheduleView:
    with finding():
        schedules_of(here.home).pause(name)
    return _named(here.home, name)


@router.post("/schedules/{name}/resume")
def resume_schedule(here: Here, name: str) -> ScheduleView:
    """From now on: the times that passed meanwhile are not caught up."""
    with finding():
        schedules_of(here.home).resume(name)
    return _named(here.home, name)


@router.post("/schedules/{name}/update")
def update_schedule(here: Here, name: str) -> ScheduleView:
    """Read its recipe and files from this machine from now on or, if it keeps a copy, take a new one."""
    schedules_of(here.home).update(_named(here.home, name).name)
    return _named(here.home, name)


@router.post("/schedules/{name}/run", status_code=202)
def run_schedule(here: Here, name: str, repeat: Repeat | None = None) -> list[str]:
    """Queue it once more, now. Gives the ids of its runs."""
    return here.showonce.schedules.run_now(_named(here.home, name).name, repeat)


@router.delete("/schedules/{name}", status_code=204)
def delete_schedule(here: Here, name: str, cancel_runs: bool = False) -> None:
    """Its past runs stay."""
    with finding():
        here.showonce.schedules.remove(name, cancel_runs=cancel_runs)


def _task(home: Home, body: Scheduling, old: Task | None = None) -> Task:
    if body.rows and (body.workflow or body.check):
        raise FieldErrors({"rows": "Only a recipe runs for each row of a spreadsheet."})
    if body.workflow:
        return workflow_task(body.workflow, body.input)
    with blaming("recipe"):
        if body.check:
            return check_task(home, body.recipe)
        recipe = home.library.load(body.recipe)
    with blaming("rows"):
        rows = uploaded(home, body.rows) if body.rows else None
    if old and old.recipe == body.recipe and not (old.is_workflow or old.is_check):
        emptied = {name: None for name, one in recipe.params.items() if one.type not in ("secret", "file")}
        task = changed_task(home, old, emptied | body.params, rows, body.options)
    else:
        task = task_of(home, body.recipe, body.params, rows, body.options)
    today = {name: fill_in(task.values[name], date.today()) for name in task.relative}
    check_params(recipe, task.values | body.params | today, complete=not task.rows)
    return task


def _timetable(when: str, zone: str | None) -> Timetable:
    with blaming("tz"):
        read_timetable("@daily", zone)
    with blaming("when"):
        return read_timetable(when, zone)


def _named(home: Home, name: str) -> ScheduleView:
    with finding():
        return _view(home, schedules_of(home).get(name))


def _view(home: Home, entry: Entry) -> ScheduleView:
    schedule = entry.schedule
    last, done = (home.history.list(None, status, 1, schedule=schedule.name) for status in (None, "done"))
    return ScheduleView(
        **schedule.model_dump(include={"name", "when", "canary", "catch_up", "repeat", "delivery"}),
        **dict(standing_of(home, entry)),
        files=next((run.id for run in done if run.outputs), None),
        calls=[
            ScheduledCall(
                recipe=task.recipe,
                params=task.values,
                rows=task.rows and Path(task.rows).name,
                is_workflow=task.is_workflow,
                is_check=task.is_check,
            )
            for task in schedule.tasks
        ],
        tz=schedule.timetable.zone,
        next=schedule.timetable.local(entry.next_at) if entry.next_at else None,
        copies=bool(entry.copies),
        last=brief(last[0]) if last else None,
    )
