"""The commands that keep workflows and set their triggers. `workflow_runs` has those that run them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Abort, Argument, Option, Typer

from ....recipes.errors import InputError
from ....store.home import Home
from ..options import Json
from ..terminal.keyboard import read_secret
from ..terminal.output import print_json, say, table
from .queueing import warn_if_no_worker
from .serving import PORT
from .workflow_runs import WorkflowName, run_commands, workflows_api

if TYPE_CHECKING:
    from ....workflows.library import Workflow

commands = Typer()
workflow_commands = Typer(help="Join recipes, sheets, mail and agents into one process.")
workflow_commands.add_typer(run_commands)
commands.add_typer(workflow_commands, name="workflow")

AllowFiles = Annotated[
    list[Path] | None, Option("--allow-file", metavar="PATH", help="A file or folder that it may read.")
]
AllowWrites = Annotated[
    list[Path] | None, Option("--allow-write", metavar="PATH", help="A file or folder that it may write.")
]
AllowHosts = Annotated[
    list[str] | None, Option("--allow-host", metavar="HOST", help="A host that it may reach.")
]


@workflow_commands.command()
def add(
    name: WorkflowName,
    file: Annotated[Path, Argument(metavar="FILE", help="Python with `async def main(trigger)`.")],
    files: AllowFiles = None,
    writes: AllowWrites = None,
    hosts: AllowHosts = None,
) -> None:
    """Check a workflow's code, and keep it. Earlier code of that name stays as a version."""
    from ....workflows.library import WorkflowLibrary, read_source
    from ...workflows.packing import require_sound
    from ...workflows.triggers import renew_copies

    home, source = Home(), read_source(file)
    require_sound(home, source, str(file), "it was not added")
    library = WorkflowLibrary(home)
    verb = "Replaced" if name in library.names() else "Added"
    workflow = library.save(name, source, files or (), writes or (), hosts or ())
    renew_copies(home, name)
    say(f"{verb} {name}. It may {_reach(workflow)}.")
    say(f"Rehearse it:  showonce workflow run {name} --dry-run\nRun it:       showonce workflow run {name}")


@workflow_commands.command()
def grant(
    name: WorkflowName,
    files: AllowFiles = None,
    writes: AllowWrites = None,
    hosts: AllowHosts = None,
    revoke: Annotated[bool, Option("--revoke", help="Take these grants back.")] = False,
) -> None:
    """Let a workflow read files, write files and reach hosts."""
    if not (files or writes or hosts):
        raise InputError("Say what: --allow-file PATH, --allow-write PATH or --allow-host HOST.")
    workflow = workflows_api().grant(
        name, files=files or (), writes=writes or (), hosts=hosts or (), revoke=revoke
    )
    say(f"{name} may {_reach(workflow)}.")


@workflow_commands.command("list")
def list_workflows(as_json: Json = False) -> None:
    """List the workflows, with what starts them."""
    home = Home()
    triggers = {name: _triggers(home, name) for name in workflows_api().names()}
    if as_json:
        print_json([{"name": name, "triggers": own} for name, own in triggers.items()])
    elif triggers:
        table(
            ("workflow", "started by"), [(name, "; ".join(own) or "hand") for name, own in triggers.items()]
        )
    else:
        say("No workflows. Add one: showonce workflow add NAME FILE")


@workflow_commands.command()
def show(name: WorkflowName, as_json: Json = False) -> None:
    """Show a workflow's code, its flow chart, its grants and its triggers."""
    from ....workflows.chart.diagram import as_text
    from ....workflows.library import CODE, WorkflowLibrary

    home = Home()
    library = WorkflowLibrary(home)
    workflow, file, triggers = library.load(name), str(library.folder(name) / CODE), _triggers(home, name)
    versions = [str(version) for version in library.versions(name)]
    if as_json:
        return print_json(workflow.model_dump() | {"file": file, "triggers": triggers, "versions": versions})
    say(workflow.source.rstrip().expandtabs(4))
    try:
        say(f"\n{as_text(workflow.source).rstrip()}\n")
    except InputError as error:
        say(f"\nNo flow chart: {error}\n", "yellow")
    facts = [("file", file), ("paths start at", workflow.folder), ("may", _reach(workflow))]
    facts += [("started by", trigger) for trigger in triggers] + [
        ("earlier", version) for version in versions
    ]
    return table(("", ""), facts)


@workflow_commands.command()
def rm(name: WorkflowName) -> None:
    """Delete a workflow with its versions, its webhook and its watch on mail, and cancel its waiting runs."""
    workflows_api().remove(name)
    say(f"Removed {name}.")


@workflow_commands.command()
def actions() -> None:
    """List the functions that a workflow can call."""
    for action in workflows_api().actions():
        say(action.signature().removeprefix("async def "), "bold")
        for line in [action.description, *action.definitions.splitlines()]:
            say(f"    {line}")


@workflow_commands.command()
def webhook(
    name: WorkflowName,
    new: Annotated[bool, Option("--new", help="Replace the key.")] = False,
    off: Annotated[bool, Option("--off", help="Close the webhook.")] = False,
    as_json: Json = False,
) -> None:
    """Open a workflow's webhook on `showonce serve`, and print its key."""
    workflows = workflows_api()
    if off:
        workflows.close_webhook(name)
        return say(f"Closed the webhook of {name}.")
    key, path = workflows.webhook_key(name, new=new), f"/hooks/{name}"
    if as_json:
        return print_json({"workflow": name, "path": path, "key": key})
    say(f"Key: {key}\nWhile `showonce serve` runs:")
    return say(f"  curl http://127.0.0.1:{PORT}{path} -H 'Authorization: Bearer {key}' --json '{{}}'")


@workflow_commands.command()
def mail(
    name: WorkflowName,
    address: Annotated[str | None, Argument(metavar="FOLDER", help="As imaps://USER@HOST/FOLDER.")] = None,
    senders: Annotated[
        list[str] | None,
        Option(
            "--from", metavar="SENDER", help="Whose mail counts: ann@example.com, @example.com or anyone."
        ),
    ] = None,
    checked_by: Annotated[
        str | None,
        Option(metavar="SERVER", help="The name in its Authentication-Results. Default: as its mail shows."),
    ] = None,
    automatic: Annotated[
        bool, Option("--automatic", help="Also run it for mail that a program wrote, unless it is a reply.")
    ] = False,
    every: Annotated[int, Option(min=1, max=86_400, metavar="SECONDS", help="How often to look.")] = 30,
    existing: Annotated[bool, Option("--existing", help="Also run it for the mail that is there.")] = False,
    off: Annotated[bool, Option("--off", help="Stop watching.")] = False,
) -> None:
    """Run a workflow for each new mail in an IMAP folder. The password is typed, or piped to stdin."""
    from ....scheduler.triggers.mailboxes import server_at
    from ....workflows.mail.oauth import SignIns
    from ....workflows.mail.senders import Senders

    workflows = workflows_api()
    if off == bool(address):
        raise InputError("Give either a folder, as imaps://USER@HOST/FOLDER, or --off.")
    if not address:
        workflows.unwatch_mail(name)
        return say(f"{name} no longer watches mail.")
    server = server_at(address)
    workflows.get(name)  # these checks come before a password is asked for
    Senders.named(senders or (), checked_by, automatic)
    question = f"Password of {server.user} at {server.host} (Enter for the stored one):"
    if (password := "" if SignIns(Home()).find(server) else read_secret(question)) is None:
        raise Abort
    count = workflows.watch_mail(
        name,
        address,
        password or None,
        senders=senders or (),
        checked_by=checked_by,
        automatic=automatic,
        every=every,
        existing=existing,
    )
    there = f" The {count:,} already there {'will be run' if existing else 'are left alone'}." * bool(count)
    say(f"{name} runs for each new {_triggers(Home(), name)[-1]}. It looks every {every} s.{there}")
    return warn_if_no_worker(Home())


def _reach(workflow: "Workflow") -> str:
    granted = {"read": workflow.files, "write": workflow.writes, "reach": workflow.hosts}
    parts = [f"{verb} {', '.join(what)}" for verb, what in granted.items() if what]
    return "; ".join(parts) or "use no files and no hosts"


def _triggers(home: Home, name: str) -> list[str]:
    from ...workflows.triggers import triggers_of

    return triggers_of(home, name)
