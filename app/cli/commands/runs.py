"""The commands on runs: those that have ended, and those that the workers have."""

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option, Typer

from ....recipes.errors import InputError
from ....store.home import Home
from ....store.ledger import DRAFT
from ..options import Json
from ..terminal.display import show_result, status
from ..terminal.output import local_time, print_json, say, table
from .queueing import warn_if_no_worker
from .workflow_runs import show_workflow_run

if TYPE_CHECKING:
    from ....scheduler.queue.queue import Queue, QueuedRun

commands = Typer()
run_commands = Typer()
commands.add_typer(run_commands, name="runs")

RunId = Annotated[str, Argument(metavar="RUN_ID", help="An id or its start.")]
OneRecipe = Annotated[str | None, Option(metavar="NAME", help="Only this recipe's.")]
OneSchedule = Annotated[str | None, Option("--schedule", metavar="SCHEDULE", help="Only this schedule's.")]
AnyStatus = Literal["done", "stopped", "failed", "in_doubt", "queued", "running", "waiting"]
_WAITING_LISTED = 10
_CLAIM_WORDS = {
    "done": "the app confirmed it",
    "unchecked": "sent; the app gives no sign",
    "refused": "the app refused it",
    "altered": "sent; the app did not store all of it as given",
    "unsent": "nothing was sent",
}


@run_commands.callback(invoke_without_command=True)
def runs(
    context: Context,
    recipe: OneRecipe = None,
    only: Annotated[
        AnyStatus | None,
        Option("--status", metavar="STATUS", help="Such as done, failed, in_doubt, queued or waiting."),
    ] = None,
    schedule: OneSchedule = None,
    since: Annotated[
        str | None, Option(metavar="DAY", help='From this day on, such as 2031-01-31 or "2 days ago".')
    ] = None,
    until: Annotated[str | None, Option(metavar="DAY", help="Up to and with this day.")] = None,
    search: Annotated[
        str, Option(metavar="WORDS", help="Only those with all these in a value, an output or the message.")
    ] = "",
    limit: Annotated[int, Option(min=1, max=2**31 - 1, metavar="N", help="At most this many.")] = 50,
    as_json: Json = False,
) -> None:
    """List runs, newest first. JSON holds those that have ended, unless --status asks for others."""
    if context.invoked_subcommand:
        return
    queue, unended = _queue(), only in ("queued", "running", "waiting")
    waiting, results = [], []
    if unended or not (only or as_json or search or until):
        waiting = queue.waiting(recipe, schedule, only, limit if unended else min(limit, _WAITING_LISTED))
    if not unended:
        from ....store.overview import Overview, Search

        queue.home.history.add_abandoned()
        wanted = Search(search, _start_of(since, "--since"), _start_of(until, "--until", later=1))
        results, _ = Overview(queue.home.database).page(
            limit, None, only, wanted, recipe=recipe, schedule=schedule
        )
    if as_json:
        print_json([*map(_as_json, waiting), *(result.model_dump(mode="json") for result in results)])
        return
    rows = [
        (one.payload.id, local_time(one.queued_at), one.payload.recipe, one.status, _state(one))
        for one in waiting
    ]
    rows += [(one.id, local_time(one.started_at), one.recipe, status(one), one.message) for one in results]
    table(("run", "started", "recipe", "status", "message"), rows) if rows else say("No runs.")
    if waiting:
        say(f"Queued or running in all: {queue.count():,}", "dim")
    if any(one.status == "queued" for one in waiting):
        warn_if_no_worker(queue.home)


@run_commands.command()
def show(run_id: RunId, as_json: Json = False) -> None:
    """Show one run with its steps and commits, or its calls, and fetch its files from the workers."""
    from ....scheduler.queue.queue import QueuedRun

    queue = _queue()
    run = queue.find(run_id)
    if run.payload.workflows if isinstance(run, QueuedRun) else run.workflow:
        from ...workflows.states import state_of

        state = state_of(queue, run)
        return (
            print_json(state.model_dump(mode="json")) if as_json else show_workflow_run(state, in_full=True)
        )
    if isinstance(run, QueuedRun):
        print_json(_as_json(run)) if as_json else say(f"{run.status}: {run.payload.recipe}, {_state(run)}")
        return warn_if_no_worker(queue.home)
    run = queue.with_files(run)
    if as_json:
        return print_json(run.model_dump(mode="json"))
    show_result(run)
    facts = [("run", run.id), ("recipe", f"{run.recipe} on {run.site}")]
    facts += [("started", f"{local_time(run.started_at)}, took {run.seconds:.1f} s")]
    facts += [("schedule", run.schedule)] if run.schedule else []
    facts += [("a row of", file)] if (file := queue.home.jobs.file_of(run.id)) else []
    facts += [("value", f"{name}={value}") for name, value in run.params.items()]
    facts += [
        (
            f"{'login' if step.block == 'login' else 'step'} {step.number}",
            f"{step.words}: {step.outcome.replace('_', ' ')}",
        )
        for step in run.steps
    ]
    facts += [
        (
            "commit",
            f"claimed {local_time(claim.claimed_at)}: {_CLAIM_WORDS.get(claim.outcome or '', 'no answer')}",
        )
        for claim in queue.home.ledger.claims(run.id)
        if claim.step_key != DRAFT
    ]
    say()
    table(("", ""), facts)
    if run.status == "in_doubt":
        say(f"\nLook in the app, then: showonce runs resolve {run.id} --saved (or --not-saved)", "bold")
    return None


@run_commands.command()
def cancel(
    run_ids: Annotated[list[str] | None, Argument(metavar="RUN_ID", help="Ids, or their starts.")] = None,
    recipe: Annotated[str | None, Option(metavar="NAME", help="All of this recipe's.")] = None,
    schedule: Annotated[
        str | None, Option("--schedule", metavar="SCHEDULE", help="All of this schedule's.")
    ] = None,
) -> None:
    """End queued runs. One that has started sends no further commit."""
    from ....scheduler.queue.queue import QueuedRun

    if bool(run_ids) == bool(recipe or schedule):
        raise InputError("Say which runs: either their ids, or --recipe or --schedule.")
    queue, chosen = _queue(), list[str]()
    for run in map(queue.find, run_ids) if run_ids else queue.waiting(recipe, schedule):
        if not isinstance(run, QueuedRun):
            raise InputError(f"Run {run.id} has already ended ({run.status}), so nothing was cancelled.")
        chosen.append(run.payload.id)
    outcomes = {run_id: queue.cancel(run_id) for run_id in reversed(chosen)}  # or a row's turn could come
    say(f"Cancelled: {list(outcomes.values()).count('cancelled'):,}.")
    for run_id in (run_id for run_id, outcome in outcomes.items() if outcome != "cancelled"):
        say(f"Run {run_id} had started. It sends no further commit; see `showonce runs show {run_id}`.")


@run_commands.command()
def resolve(
    run_id: RunId,
    saved: Annotated[bool, Option("--saved", help="The app has all of it: the run is done.")] = False,
    not_saved: Annotated[
        bool, Option("--not-saved", help="The app does not have it: it may be run again.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Say what you found in the app about a run in doubt, or that you finished a run by hand."""
    if saved == not_saved:
        raise InputError("Look in the app, then give either --saved or --not-saved.")
    result = _queue().resolve(run_id, saved=saved)
    print_json(result.model_dump(mode="json")) if as_json else show_result(result)


def _queue() -> "Queue":
    from ....scheduler.queue.queue import Queue

    return Queue(Home())


def _start_of(day: str | None, flag: str, later: int = 0) -> datetime | None:
    from ....recipes.values import parse_date
    from ....synthesizer.text.days import RELATIVE_DAY, in_figures

    if day is None:
        return None
    try:
        start = parse_date(in_figures(day, datetime.now().date()) if RELATIVE_DAY.fullmatch(day) else day)
        return (datetime(start.year, start.month, start.day) + timedelta(later)).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{flag}: {error}.") from None


def _state(run: "QueuedRun") -> str:
    if run.status == "waiting":
        return "for approval: showonce workflow approvals"
    if run.held_back:
        return "behind earlier rows of its sheet"
    attempt = f", attempt {run.attempt}" if run.attempt > 1 else ""
    return (f"on {run.worker}" if run.worker else "waiting for a worker") + attempt


def _as_json(run: "QueuedRun") -> dict[str, object]:
    payload = run.payload
    return {
        "id": payload.id,
        "status": run.status,
        "message": _state(run),
        "params": payload.shown,
        **payload.model_dump(include={"recipe", "site", "dry_run", "schedule"}),
        "queued_at": run.queued_at.isoformat(),
    }
