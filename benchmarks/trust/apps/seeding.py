"""A task's data, as the quirks would have it."""

from collections.abc import Mapping

from ..database import Database
from ..quirks import Quirk
from ..task import Habit, Task


def seed(task: Task, quirks: frozenset[Quirk], asked: Mapping[str, str]) -> Database:
    database = Database(uuids=Habit.UUIDS in task.habits)
    database.seed(task.defaults | dict(zip(task.by_name, row, strict=False)) for row in task.rows)
    name = task.records(asked)[-1]
    if record := database.find(task.key, name):
        row = database.rows[record]
        if Quirk.ABSENT in quirks:
            row[task.key] = f"{name} 2"
        if Quirk.TWINS in quirks:
            database.insert_before(record, dict(row))
        if Quirk.NEAR_TWIN in quirks:
            database.insert_before(record, row | {task.key: f"{name} 2"})
        if Quirk.ALREADY_SO in quirks:
            for change in task.wanted(asked, database):
                row.update(change.values)
    return database
