"""From what a user asks for to a schedule, and from a schedule to the payloads of one of its times."""

import time
from collections.abc import Iterator, Mapping
from itertools import count, pairwise
from pathlib import Path
from typing import Any

from ...executor.specs import RunSpecs
from ...recipes.errors import InputError
from ...recipes.recipe import check_name
from ...scheduler.limits import checked_parallel, checked_tries
from ...scheduler.queue.encryption import decrypt, encrypt
from ...scheduler.queue.packing import Packer, file_params
from ...scheduler.queue.payload import Payload, SheetRow
from ...scheduler.queue.queue import Queue
from ...scheduler.relative import as_template, fill_in
from ...scheduler.triggers.schedule import Delivery, Schedule, Task
from ...scheduler.triggers.schedules import Schedules
from ...sheets import ReadOptions, check_writable
from ...store.home import Home
from ..health import check_spec

MOST_ROWS = 2000  # all are queued in one transaction, which holds up SQLite's other writers


def schedules_of(home: Home) -> Schedules:
    return Schedules(Queue(home), prepare)


def task_of(
    home: Home,
    recipe_name: str,
    given: Mapping[str, object],
    rows: Path | None = None,
    reading: ReadOptions | None = None,
) -> Task:
    """Paths become absolute and secrets are sealed. The values are checked when the schedule is added."""
    recipe = home.library.load(recipe_name)
    task, secrets = Task(recipe=recipe_name, rows=rows and str(rows.expanduser().resolve())), {}
    task.reading = reading or task.reading
    for name, value in given.items():
        kind = recipe.params[name].type if name in recipe.params else None
        if kind == "secret":
            secrets[name] = value
        elif name in file_params(recipe):
            paths = recipe.params[name].parse(value) if kind == "list" else None
            task.values[name] = [*map(_absolute, paths)] if isinstance(paths, list) else _absolute(value)
        elif kind in ("text", "date") and (template := as_template(str(value), kind == "date")):
            task.values[name] = template
            task.relative.append(name)
        else:
            task.values[name] = value
    task.sealed = encrypt(home, secrets) if secrets else None
    return task


def workflow_task(name: str, trigger: object) -> Task:
    return Task(recipe=name, values={"input": trigger}, is_workflow=True)


def check_task(home: Home, name: str | None) -> Task:
    """Of one recipe, or of all that the library has each time."""
    return Task(recipe=home.library.load(name).name if name else "", is_check=True)


def add_schedule(home: Home, schedule: Schedule, keep_copy: bool = False) -> Schedule:
    """One with no name takes its recipe's. Raises InputError."""
    schedules = schedules_of(home)
    schedule = schedule.model_copy(update={"site": schedule.site and home.secrets.take_from(schedule.site)})
    existing = {entry.schedule.name: entry.schedule for entry in schedules.all()}
    checked_tries(schedule.tries)
    schedule.delivery = _checked_delivery(home, schedule)
    if twin := next((name for name, other in existing.items() if _work(other) == _work(schedule)), None):
        raise InputError(f"The schedule {twin} already does that at those times, so nothing was added.")
    first = schedule.tasks[0]
    stem = (
        f"check-{first.recipe[:68]}".rstrip("-")
        if first.is_check
        else first.recipe[:68] + "-canary" * schedule.canary
    )
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    try:
        name = check_name(schedule.name or next(name for name in names if name not in existing), "schedule")
    except ValueError as error:
        raise InputError(f"{error}.") from None
    schedule = schedule.model_copy(update={"name": name})
    schedules.add(schedule, keep_copy)
    return schedule


def change_schedule(home: Home, name: str, keep_copy: bool | None = None, **changes: Any) -> Schedule:
    """What it knows of its saved rows stays. Raises InputError, and then changes nothing."""
    schedules = schedules_of(home)
    schedule = schedules.get(name).schedule.model_copy(update=changes)
    if "delivery" in changes:
        changes["delivery"] = _checked_delivery(home, schedule)
    schedules.update(name, keep_copy, **changes)
    return schedules.get(name).schedule


def changed_task(
    home: Home, task: Task, given: Mapping[str, object], rows: Path | None, reading: ReadOptions | None
) -> Task:
    """With these values in place of its own. None takes one away."""
    if task.is_workflow or task.is_check:
        if rows or (given and task.is_check):
            raise InputError("Only a recipe's schedule takes a spreadsheet, and a check takes no values.")
        trigger = task.values.get("input")
        kept = trigger if isinstance(trigger, dict) else {}
        return workflow_task(task.recipe, kept | dict(given)) if given else task
    params = home.library.load(task.recipe).params
    own = task.values | (decrypt(home, task.sealed) if task.sealed else {})
    values = {name: one for name, one in own.items() if name in params} | dict(given)
    sheet = rows or (Path(task.rows) if task.rows else None)
    present = {name: one for name, one in values.items() if one is not None}
    return task_of(home, task.recipe, present, sheet, reading or task.reading)


def _checked_delivery(home: Home, schedule: Schedule) -> Delivery:
    delivery, task = schedule.delivery.model_copy(), schedule.tasks[-1]
    if delivery.ways and not task.is_workflow:
        steps = [] if task.is_check else home.library.load(task.recipe).all_steps()
        if not any(step.outputs() for step in steps):
            raise InputError("It reads and downloads nothing, so there would be no file to deliver.")
    if delivery.folder:
        delivery.folder = _absolute(delivery.folder)
        if not Path(delivery.folder).is_dir():
            raise InputError(f'There is no folder "{delivery.folder}".')
        check_writable(Path(delivery.folder, f"table.{delivery.format}"))
    if delivery.mail:
        from ...workflows.mail.sending import Mailer

        Mailer(home).compose(delivery.mail)
    return delivery


def prepare(home: Home, schedule: Schedule) -> list[Payload]:
    """Reads the library and the files as they are now. Raises InputError."""
    if (schedule.repeat or checked_parallel(schedule.parallel) != 1) and not schedule.tasks[0].rows:
        raise InputError(f"--{schedule.repeat or 'parallel'} is for a schedule with --rows FILE.")
    each_task = [_payloads(home, schedule, task) for task in schedule.tasks]
    for earlier, later in pairwise(each_task):  # a request's calls, one payload each
        earlier[0].then = later[0]
    return each_task[0]


def _payloads(home: Home, schedule: Schedule, task: Task) -> list[Payload]:
    if task.is_workflow:
        from ..workflows.packing import pack

        payload = pack(home, task.recipe, task.values["input"], schedule.canary)
        return [payload.model_copy(update={"schedule": schedule.name})]
    if task.is_check:
        return [one.model_copy(update={"schedule": schedule.name, "tries": 1}) for one in _checks(home, task)]
    specs = RunSpecs(home, task.recipe, schedule.site, schedule.account, schedule.canary)
    today, relative = (
        schedule.timetable.local(time.time()).date(),
        {name: task.values[name] for name in task.relative},
    )
    given = task.values | {name: fill_in(template, today) for name, template in relative.items()}
    given |= decrypt(home, task.sealed) if task.sealed else {}
    common = {"relative": relative, "tries": schedule.tries, "schedule": schedule.name}
    if task.rows:
        from ...jobs.job import Job

        job = Job(specs, task.rows, given, schedule.name, task.reading)
        if len(job.rows) > MOST_ROWS:
            raise InputError(f"{job.file.name} has more than {MOST_ROWS:,} rows, the limit for a schedule.")
        each, common["row"] = [job.spec(row, None) for row in job.rows], SheetRow(sheet=job.key)
    else:
        each = [specs.of(given)]
    if not each:
        return []
    packer = Packer(home, each[0])
    return [packer.pack(spec).model_copy(update=common) for spec in each]


def _checks(home: Home, task: Task) -> Iterator[Payload]:
    """One recipe that cannot be read does not keep the others from being checked."""
    for name in [task.recipe] if task.recipe else home.library.names():
        try:
            spec = check_spec(home, name)
        except InputError:
            if task.recipe:
                raise
        else:
            yield Packer(home, spec).pack(spec)


def _work(schedule: Schedule) -> object:
    tasks = [task.model_dump(exclude={"sealed", "relative"}) for task in schedule.tasks]
    return tasks, schedule.model_dump(include={"site", "account", "canary", "timetable", "delivery"})


def _absolute(path: object) -> str:
    return str(Path(str(path)).expanduser().resolve())
