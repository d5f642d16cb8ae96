"""The commands on schedules."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....recipes.results import EXIT_CODES
from ....scheduler.limits import TRIES
from ....store.home import Home
from ..options import Account, Columns, Encoding, Json, Site, Tries, Wait, named_values, parse_input
from ..terminal.display import show_progress, show_run
from ..terminal.keyboard import confirm, has_terminal, prompt
from ..terminal.output import note, print_json, say
from ..terminal.schedules import schedule_json, show_schedule, show_schedules, task_words
from .queueing import follow, warn_if_no_worker
from .workflow_runs import Input

if TYPE_CHECKING:
    from ....scheduler.triggers.schedule import Repeat, Task
    from ....scheduler.triggers.schedules import Schedules
    from ....synthesizer.plan import Plan

commands = Typer()
schedule_commands = Typer(help="Run recipes and workflows at set times. A worker must be running.")
commands.add_typer(schedule_commands, name="schedule")

ScheduleName = Annotated[str, Argument(metavar="SCHEDULE", help="The schedule's name.")]
Again = Annotated[bool, Option("--again", help="Also run the sheet's rows that it has saved before.")]
Once = Annotated[bool, Option("--once", help="Skip the sheet's rows that it has saved, without a word.")]
ToFolder = Annotated[str | None, Option(metavar="FOLDER", help="Put what it reads there, as a dated file.")]
MailTo = Annotated[str | None, Option(metavar="ADDRESS", help="Mail what it reads, as a dated file.")]
Format = Annotated[
    Literal["xlsx", "csv"] | None, Option("--format", metavar="KIND", help="Of that file: xlsx or csv.")
]
_KEEP_COPY = "Run the recipe and files as they are now, and ignore later changes."
_PARALLEL = "Run this many of the sheet's rows at once, in no fixed order."


@schedule_commands.command()
def add(
    when: Annotated[
        str, Option("--cron", "--when", metavar="TIME", help='Cron, or words such as "weekdays at 9".')
    ],
    recipe: Annotated[str | None, Argument(metavar="NAME", help="A recipe's or a workflow's name.")] = None,
    values: Annotated[
        list[str] | None, Argument(metavar="name=value", help='Its parameters. A date may be "yesterday".')
    ] = None,
    tz: Annotated[
        str | None, Option(metavar="ZONE", help="Such as Europe/Berlin. Default: this machine's.")
    ] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Run the rows of this file.")] = None,
    encoding: Encoding = None,
    columns: Columns = None,
    to_folder: ToFolder = None,
    mail_to: MailTo = None,
    kind: Format = None,
    again: Again = False,
    once: Once = False,
    parallel: Annotated[int, Option(metavar="N", help=_PARALLEL)] = 1,
    keep_copy: Annotated[bool, Option("--keep-copy", help=_KEEP_COPY)] = False,
    given: Input = None,
    request: Annotated[
        str | None, Option("--ask", metavar="TEXT", help="A request, in place of NAME.")
    ] = None,
    yes: Annotated[
        bool, Option("--yes", "-y", help="Do not ask whether the request was understood.")
    ] = False,
    canary: Annotated[
        bool, Option("--canary", "--dry-run", help="Only rehearse, and report a change of the site.")
    ] = False,
    catch_up: Annotated[
        Literal["one", "all", "none"], Option(metavar="WHICH", help="Of missed times, run one, all or none.")
    ] = "one",
    name: Annotated[str, Option("--name", metavar="SCHEDULE", help="Default: the recipe's.")] = "",
    tries: Tries = TRIES,
    site: Site = None,
    account: Account = None,
    as_json: Json = False,
) -> None:
    """Add a schedule, and print its next three times."""
    from ....scheduler.triggers.schedule import Delivery, Schedule
    from ....scheduler.triggers.timetable import read_timetable
    from ....sheets import ReadOptions
    from ...queueing.api import is_workflow
    from ...queueing.schedules import add_schedule, task_of, workflow_task

    home, timetable = Home(), read_timetable(when, tz)
    if recipe and not request and (given is not None or is_workflow(home, recipe)):
        if rows or site or account or (values and given is not None):
            raise InputError("A workflow takes --input or name=value, and no --rows, --site or --account.")
        tasks = [workflow_task(recipe, named_values(values) or parse_input(given))]
    elif recipe and not request:
        tasks = [
            task_of(
                home,
                recipe,
                named_values(values),
                rows,
                ReadOptions(encoding=encoding, columns=named_values(columns)),
            )
        ]
    elif request and not (recipe or rows or given):
        tasks = _tasks_of_request(home, request, yes, as_json)
    else:
        raise InputError("Give either a recipe's name, with its values or --rows, or --ask with a request.")
    options = {"site": site, "account": account, "canary": canary, "catch_up": catch_up, "tries": tries}
    options |= {"repeat": _repeat(again, once), "parallel": parallel}
    delivery = Delivery(folder=to_folder, mail=mail_to, format=kind or "xlsx")
    schedule = Schedule(name=name, tasks=tasks, when=when, timetable=timetable, delivery=delivery, **options)
    _show(home, "Added", add_schedule(home, schedule, keep_copy).name, as_json)


def add_check(recipe: str | None, when: str, tz: str | None, as_json: bool) -> None:
    from ....scheduler.triggers.schedule import Schedule
    from ....scheduler.triggers.timetable import read_timetable
    from ...queueing.schedules import add_schedule, check_task

    home = Home()
    schedule = Schedule(
        name="", tasks=[check_task(home, recipe)], when=when, timetable=read_timetable(when, tz)
    )
    _show(home, "Added", add_schedule(home, schedule).name, as_json)


@schedule_commands.command("list")
def list_schedules(as_json: Json = False) -> None:
    """List the schedules, each with its next time and its last run."""
    from ...queueing.standing import standing_of

    home = Home()
    entries = _schedules(home).all()
    standings = {one.schedule.name: standing_of(home, one) for one in entries}
    if as_json:
        print_json(
            [schedule_json(one) | {"trouble": standings[one.schedule.name].trouble} for one in entries]
        )
    elif entries:
        show_schedules(entries, standings)
    else:
        say("No schedules. Add one: showonce schedule add NAME --cron TIME")
    if any(entry.next_at for entry in entries):
        warn_if_no_worker(home)


@schedule_commands.command()
def pause(name: ScheduleName) -> None:
    """Queue nothing more until it is resumed."""
    home = Home()
    _schedules(home).pause(name)
    say(f"Paused {name}.{_still_waiting(home, name)}")


@schedule_commands.command()
def resume(name: ScheduleName) -> None:
    """Go on from now. The times that passed meanwhile are not caught up."""
    home = Home()
    _schedules(home).resume(name)
    _show(home, "Resumed", name)


@schedule_commands.command()
def update(
    name: ScheduleName,
    values: Annotated[list[str] | None, Argument(metavar="name=value", help="Parameters to change.")] = None,
    when: Annotated[str | None, Option("--cron", "--when", metavar="TIME", help="Its new times.")] = None,
    tz: Annotated[str | None, Option(metavar="ZONE", help="Its new time zone.")] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Its new sheet.")] = None,
    encoding: Encoding = None,
    columns: Columns = None,
    to_folder: ToFolder = None,
    mail_to: MailTo = None,
    kind: Format = None,
    again: Again = False,
    once: Once = False,
    parallel: Annotated[int | None, Option(metavar="N", help=_PARALLEL)] = None,
    keep_copy: Annotated[bool | None, Option("--keep-copy/--read-afresh", help=_KEEP_COPY)] = None,
) -> None:
    """Change a schedule, and have it use this machine's recipe, files, secrets and login."""
    from ...queueing.api import ScheduleApi

    home = Home()
    ScheduleApi(home).update(
        name,
        named_values(values),
        when=when,
        tz=tz,
        rows=rows,
        encoding=encoding,
        columns=named_values(columns),
        repeat=_repeat(again, once),
        to_folder=to_folder,
        mail_to=mail_to,
        format=kind,
        parallel=parallel,
        keep_copy=keep_copy,
    )
    _show(home, "Updated", name)


@schedule_commands.command()
def rm(name: ScheduleName) -> None:
    """Delete a schedule. Its past runs stay."""
    home = Home()
    _schedules(home).remove(name)
    say(f"Removed {name}.{_still_waiting(home, name)}")


@schedule_commands.command()
def run_now(
    name: ScheduleName, again: Again = False, once: Once = False, wait: Wait = False, as_json: Json = False
) -> None:
    """Queue it once more, now."""
    home = Home()
    payloads = _schedules(home).run_now(name, _repeat(again, once))
    run_ids = [payload.id for payload in payloads]
    what = f"run {run_ids[0]}" if len(run_ids) == 1 else f"{len(run_ids):,} runs"
    results = follow(home, run_ids, f"Queued {name} as {what}.", wait, as_json)
    payload = payloads[0] if payloads else None
    while payload and (payload := payload.then) and results[-1].status == "done":
        results += follow(home, [payload.id], f"Then {payload.recipe}.", wait, as_json)
    worst = max(reversed(results), key=lambda result: result.exit_code, default=None)
    if as_json:
        runs = [result.model_dump(mode="json") for result in results]
        print_json({**(worst.model_dump(mode="json") if worst else {"status": "done"}), "runs": runs})
    elif len(run_ids) == 1:
        for result in results:
            show_run(result)
    raise Exit(worst.exit_code if worst else 0)


def _schedules(home: Home) -> "Schedules":
    from ...queueing.schedules import schedules_of

    return schedules_of(home)


def _repeat(again: bool, once: bool) -> "Repeat | None":
    if again and once:
        raise InputError("Give either --again or --once.")
    return "again" if again else "once" if once else None


def _tasks_of_request(home: Home, request: str, yes: bool, as_json: bool) -> list["Task"]:
    from ... import Showonce
    from ...completing import complete
    from ...queueing.requests import plan_request
    from ...queueing.schedules import task_of

    async def understand() -> "Plan":
        async with Showonce(progress=show_progress) as showonce:
            return await plan_request(home, request, showonce.plan)

    plan = asyncio.run(understand())
    if plan.missing and has_terminal():
        note(plan.message)
        plan = complete(plan, [home.library.load(call.recipe) for call in plan.calls], prompt)
    message = plan.message
    if plan.status == "planned":
        tasks = [task_of(home, call.recipe, call.params | call.secrets) for call in plan.calls]
        note(f"Plan: {', then '.join(map(task_words, tasks))}", "bold")
        if yes or (has_terminal() and confirm("Schedule this?")):
            return tasks
        message = "" if has_terminal() else "Add --yes if that is what you mean."
    note(message := f"{message} Nothing was scheduled.".strip(), "yellow")
    if as_json:
        print_json(plan.model_dump(mode="json") | {"message": message})
    raise Exit(EXIT_CODES["stopped"])


def _show(home: Home, verb: str, name: str, as_json: bool = False) -> None:
    entry = _schedules(home).get(name)
    schedule = entry.schedule
    if as_json:
        print_json(schedule_json(entry))
    else:
        show_schedule(verb, entry)
    for task in (
        task for task in schedule.tasks if verb == "Added" and not (task.is_workflow or task.is_check)
    ):
        for one, param in home.library.load(task.recipe).params.items():
            if not (param.default is None or task.rows or one in task.values):
                note(f"Default used each time: {one}={param.default}", "yellow")
    for place in filter(None, (schedule.delivery.folder, schedule.delivery.mail)):
        note(f"What it reads goes to {place}, as a dated {schedule.delivery.format} file.", "dim")
    if entry.copies:
        note(
            f"It keeps a copy of the recipe and files. After a change: showonce schedule update {name}", "dim"
        )
    elif schedule.origin:
        note(
            f"Each time it is read from {schedule.origin.path} on {schedule.origin.host}, so a worker must "
            f"run there. If none will: showonce schedule update {name} --keep-copy",
            "yellow",
        )
    warn_if_no_worker(home)


def _still_waiting(home: Home, name: str) -> str:
    from ....scheduler.queue.queue import Queue

    waiting = Queue(home).waiting(schedule=name, limit=1)
    return f" What it has queued goes on; to end that: showonce runs cancel --schedule {name}" * bool(waiting)
