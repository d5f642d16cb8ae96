"""How schedules look in the terminal, and as JSON."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ....recipes.shell import quoted
from .display import status_label
from .output import Cell, say, table, text

if TYPE_CHECKING:
    from ....scheduler.triggers.schedule import Schedule, Task
    from ....scheduler.triggers.schedules import Entry
    from ...queueing.standing import Standing

_TIME = "%a %Y-%m-%d %H:%M:%S %Z"
_TIMES_SHOWN = 3


def show_schedule(verb: str, entry: "Entry") -> None:
    """With its next times, and the days that its relative dates then stand for."""
    from ....scheduler.relative import fill_in

    schedule = entry.schedule
    say(f"{verb} {schedule.name}: {_words(schedule)}", "bold")
    say(
        f"Next times ({schedule.timetable.cron}, {schedule.timetable.zone}):"
        if entry.next_at
        else "It is paused."
    )
    for moment in schedule.timetable.upcoming(time.time(), _TIMES_SHOWN) if entry.next_at else ():
        days = [
            f"{one}={quoted(fill_in(task.values[one], moment.date()))}"
            for task in schedule.tasks
            for one in task.relative
        ]
        say("  ".join(["", moment.strftime(_TIME), *days]))


def show_schedules(entries: Sequence["Entry"], standings: Mapping[str, "Standing"]) -> None:
    rows = [
        (
            entry.schedule.name,
            _words(entry.schedule),
            f"{entry.schedule.when} ({entry.schedule.timetable.zone})",
            _next_time(entry, standings[entry.schedule.name]),
            _last_time(standings[entry.schedule.name]),
        )
        for entry in entries
    ]
    table(("schedule", "runs", "when", "next", "last run"), rows)


def schedule_json(entry: "Entry") -> dict[str, object]:
    schedule, timetable = entry.schedule, entry.schedule.timetable
    return {
        **schedule.model_dump(exclude={"tasks", "timetable", "origin"}),
        "keeps_copy": bool(entry.copies),
        "calls": [
            {"recipe": task.recipe, "params": task.values, "rows": task.rows} for task in schedule.tasks
        ],
        "cron": timetable.cron,
        "tz": timetable.zone,
        "paused": entry.next_at is None,
        "next": [
            moment.isoformat()
            for moment in timetable.upcoming(time.time(), _TIMES_SHOWN if entry.next_at else 0)
        ],
    }


def _words(schedule: "Schedule") -> str:
    where = f" on {schedule.site}" if schedule.site else ""
    how = f" --{schedule.repeat}" if schedule.repeat else ""
    return ", then ".join(map(task_words, schedule.tasks)) + how + where + " (canary)" * schedule.canary


def task_words(task: "Task") -> str:
    if task.is_check:
        return f"check {task.recipe or 'every recipe'}"
    if task.is_workflow:
        given = f" --input {quoted(json.dumps(task.values['input'], ensure_ascii=False))}"
        return f"workflow {task.recipe}{given * (task.values['input'] != {})}"
    values = [f"{name}={quoted(str(value))}" for name, value in task.values.items()]
    return " ".join([task.recipe, *values, *([f"--rows {quoted(task.rows)}"] if task.rows else [])])


def _last_time(standing: "Standing") -> Cell:
    if not (last := standing.last_time):
        return ""
    counts = ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in last.counts.items())
    return status_label(last.status, last.dry_run) + text(f" ({counts})" * (sum(last.counts.values()) > 1))


def _next_time(entry: "Entry", standing: "Standing") -> str:
    if standing.trouble:
        return f"broken: {standing.trouble}"
    if standing.held_by == "waiting":
        return "held until you answer its approval"
    if entry.next_at is None:
        return "paused"
    return entry.schedule.timetable.local(entry.next_at).strftime(_TIME) + " (due)" * (
        entry.next_at < time.time()
    )
