"""`Showonce.schedules`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from ...recipes.errors import InputError
from ...scheduler.limits import checked_parallel
from ...scheduler.queue.queue import Queue
from ...scheduler.triggers.schedule import Delivery, Repeat, Schedule, Task
from ...scheduler.triggers.timetable import read_timetable
from ...sheets import ReadOptions
from ...store.home import Home
from ...workflows.library import WorkflowLibrary
from .schedules import add_schedule, change_schedule, changed_task, schedules_of, task_of, workflow_task

Format = Literal["xlsx", "csv"]


def is_workflow(home: Home, name: str) -> bool:
    return name not in home.library.names() and name in WorkflowLibrary(home).names()


class ScheduleApi:
    """Its methods raise InputError, and then change nothing."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def all(self) -> list[Schedule]:
        return [entry.schedule for entry in schedules_of(self._home).all()]

    def add(
        self,
        recipe: str,
        when: str,
        params: Mapping[str, object] | None = None,
        *,
        name: str = "",
        tz: str | None = None,
        rows: str | Path | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        repeat: Repeat | None = None,
        to_folder: str | Path | None = None,
        mail_to: str | None = None,
        format: Format = "xlsx",
    ) -> Schedule:
        """`recipe` may name a workflow, whose input `params` then is."""
        home, sheet, reading = self._home, Path(rows) if rows else None, _reading(encoding, columns)
        if is_workflow(home, recipe):
            task = changed_task(home, workflow_task(recipe, {}), params or {}, sheet, reading)
        else:
            task = task_of(home, recipe, params or {}, sheet, reading)
        delivery = Delivery(folder=str(to_folder) if to_folder else None, mail=mail_to, format=format)
        own = {"name": name, "when": when, "repeat": repeat, "delivery": delivery}
        return add_schedule(home, Schedule(tasks=[task], timetable=read_timetable(when, tz), **own))

    def update(
        self,
        name: str,
        params: Mapping[str, object] | None = None,
        *,
        when: str | None = None,
        tz: str | None = None,
        rows: str | Path | None = None,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        repeat: Repeat | None = None,
        to_folder: str | Path | None = None,
        mail_to: str | None = None,
        format: Format | None = None,
        parallel: int | None = None,
        keep_copy: bool | None = None,
    ) -> Schedule:
        """What is not given stays. An empty `to_folder` or `mail_to` ends that delivery."""
        old = schedules_of(self._home).get(name).schedule
        changes: dict[str, Any] = {"repeat": repeat or old.repeat}
        if parallel is not None:
            changes["parallel"] = checked_parallel(parallel)
        if when or tz:
            timetable = read_timetable(when or old.timetable.cron, tz or old.timetable.zone)
            changes |= {"when": when or old.when, "timetable": timetable}
        if params or rows or encoding or columns:
            task = changed_task(
                self._home,
                _only(old),
                params or {},
                Path(rows) if rows else None,
                _reading(encoding, columns),
            )
            changes["tasks"] = [task]
        wanted = {"folder": to_folder and str(to_folder), "mail": mail_to, "format": format}
        if given := {key: value or None for key, value in wanted.items() if value is not None}:
            changes["delivery"] = old.delivery.model_copy(update=given)
        return change_schedule(self._home, name, keep_copy, **changes)

    def pause(self, name: str) -> None:
        schedules_of(self._home).pause(name)

    def resume(self, name: str) -> None:
        schedules_of(self._home).resume(name)

    def run_now(self, name: str, repeat: Repeat | None = None) -> list[str]:
        """The ids of its runs."""
        return [payload.id for payload in schedules_of(self._home).run_now(name, repeat)]

    def remove(self, name: str, *, cancel_runs: bool = False) -> None:
        schedules_of(self._home).remove(name)
        if cancel_runs:
            (queue := Queue(self._home)).cancel_all(queue.waiting(schedule=name))


def _only(schedule: Schedule) -> Task:
    if len(schedule.tasks) > 1:
        raise InputError(f"{schedule.name} runs several recipes, so only its times can be changed.")
    return schedule.tasks[0]


def _reading(encoding: str | None, columns: Mapping[str, str] | None) -> ReadOptions | None:
    return ReadOptions(encoding=encoding, columns=dict(columns or {})) if encoding or columns else None
