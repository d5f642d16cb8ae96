"""The commands that run workflows and answer their approvals, and how such a run looks."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, NoReturn

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....store.home import Home
from ..options import Json, Wait, parse_input
from ..terminal.display import show_output, show_progress, status_label
from ..terminal.keyboard import cancelled_on_interrupt, person
from ..terminal.output import local_time, print_json, say, table, text
from .queueing import follow, warn_if_no_worker

if TYPE_CHECKING:
    from ....workflows.results import WorkflowResult
    from ...workflows.api import Workflows

run_commands = Typer()

WorkflowName = Annotated[str, Argument(metavar="NAME", help="The workflow's name.")]
Input = Annotated[str | None, Option("--input", metavar="JSON", help="A workflow's trigger. Default: {}.")]
ApprovalId = Annotated[
    str, Argument(metavar="ID", help="The approval's id or its run's, or the start of one.")
]


@run_commands.command()
def run(
    name: WorkflowName,
    given: Input = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Rehearse: read and decide, but save and send nothing.")
    ] = False,
    queue: Annotated[bool, Option("--queue", help="Send it to the workers.")] = False,
    wait: Wait = False,
    as_json: Json = False,
) -> None:
    """Run a workflow. What its main returns is the outputs."""
    trigger = parse_input(given)
    if wait and not queue:
        raise InputError("--wait goes with --queue.")
    if not queue:
        _end_with(_here(lambda workflows: workflows.run(name, trigger, dry_run=dry_run)), as_json)
    workflows = workflows_api()
    run_id = asyncio.run(workflows.queue(name, trigger, dry_run=dry_run))
    message = f"Queued {name} as run {run_id}. See it with `showonce runs show {run_id}`."
    follow(Home(), [run_id], message, wait, as_json)
    _end_with(workflows.result(run_id), as_json)


@run_commands.command()
def resume(
    run_id: Annotated[str, Argument(metavar="RUN_ID", help="An id or its start.")],
    afresh: Annotated[
        bool, Option("--afresh", help="Start from the top and read its files anew, skipping what it saved.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Go on with a run that was killed, approved or stopped. No finished call is repeated."""
    _end_with(
        _here(lambda workflows: workflows.run_again(run_id) if afresh else workflows.resume(run_id)), as_json
    )


@run_commands.command()
def approvals(as_json: Json = False) -> None:
    """List the questions that workflows wait on."""
    waiting = workflows_api().approvals()
    rows = [(one.id, local_time(one.asked_at), one.workflow, one.question) for one in waiting]
    if as_json:
        print_json([one.model_dump(mode="json") for one in waiting])
    elif rows:
        table(("approval", "asked", "workflow", "question"), rows)
    else:
        say("Nothing waits for approval.")


@run_commands.command()
def approve(approval_id: ApprovalId) -> None:
    """Answer yes, and let the run go on."""
    _answer(approval_id, True)


@run_commands.command()
def reject(approval_id: ApprovalId) -> None:
    """Answer no, and let the run go on."""
    _answer(approval_id, False)


def workflows_api() -> "Workflows":
    """For what needs neither a browser nor a model, so that there is nothing to close."""
    from ... import Showonce

    return Showonce().workflows


def show_workflow_run(result: "WorkflowResult", in_full: bool = False) -> None:
    say(status_label(result.status, result.dry_run) + text(f": {result.message}"))
    if result.outputs is not None:
        outputs = result.outputs if isinstance(result.outputs, dict) else {"result": result.outputs}
        for name, value in outputs.items():
            show_output(name, value)
    if in_full:
        _show_calls(result)
    elif result.status != "done":
        say(f"  See each call: showonce runs show {result.id}", "dim")
    if result.approval:
        say(f"  Answer it: showonce workflow approve {result.approval.id} (or reject)", "bold")
    elif result.status == "in_doubt":
        say(f"  Look, then: showonce runs resolve {result.id} --saved (or --not-saved)", "bold")
    elif result.status == "failed" and result.wrote and result.cause != "resolved":  # which says so itself
        say(f"  Once the cause is mended, go on from there: showonce workflow resume {result.id}", "dim")
        say("  If you mended a file that it had read, add --afresh.", "dim")


def _show_calls(result: "WorkflowResult") -> None:
    from ....workflows.values import brief

    took = f", took {result.seconds:.1f} s" if result.seconds else ""
    facts = [("run", result.id), ("workflow", result.workflow)]
    facts += [("started", local_time(result.started_at) + took), ("input", brief(result.input, 300))]
    facts += [("schedule", result.schedule)] if result.schedule else []
    for call in result.calls:
        outcome = call.status.replace("_", " ")
        gave = f" -> {brief(call.result, 200)}" if call.result is not None else ""
        facts.append((f"call {call.position}", f"line {call.line}, {call.words}: {outcome}{gave}"))
        details = [
            call.message,
            call.reason and f"reason: {call.reason}",
            call.run_id and f"run {call.run_id}",
        ]
        facts += [("", f"  {detail}") for detail in details if detail]
    say()
    table(("", ""), facts)


def _here(act: Callable[["Workflows"], Awaitable["WorkflowResult"]]) -> "WorkflowResult":
    from ... import Showonce

    async def in_this_process() -> "WorkflowResult":
        async with Showonce(person=person(), progress=show_progress) as showonce:
            with cancelled_on_interrupt():
                return await act(showonce.workflows)

    return asyncio.run(in_this_process())


def _end_with(result: "WorkflowResult", as_json: bool) -> NoReturn:
    print_json(result.model_dump(mode="json")) if as_json else show_workflow_run(result)
    raise Exit(result.exit_code)


def _answer(approval_id: str, approved: bool) -> None:
    approval = workflows_api().answer(approval_id, approved)
    say(f"{'Approved' if approved else 'Rejected'}: {approval.question}")
    warn_if_no_worker(Home(), f"or go on here: showonce workflow resume {approval.run_id}")
