"""Commands on past runs and the repairs they made."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from ...recipes.errors import InputError
from ...recipes.results import Status
from ...store.files import write_atomic
from ...store.home import Home
from .display import status
from .options import Json
from .terminal import local_time, print_json, say, table

commands = Typer()
repair_commands = Typer()
commands.add_typer(repair_commands, name="repairs")

OneRecipe = Annotated[str | None, Option(metavar="NAME", help="Only this recipe's.")]


@commands.command()
def runs(
    recipe: OneRecipe = None,
    only: Annotated[
        Status | None, Option("--status", metavar="STATUS", help="done, stopped, failed or in_doubt.")
    ] = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="At most this many.")] = 50,
    as_json: Json = False,
) -> None:
    """List past runs, newest first."""
    results = Home().history.list(recipe, only, limit)
    if as_json:
        print_json([result.model_dump(mode="json") for result in results])
    elif results:
        rows = [(one.id, local_time(one.started_at), one.recipe, status(one), one.message) for one in results]
        table(("run", "started", "recipe", "status", "message"), rows)
    else:
        say("No runs.")


@commands.command()
def report(
    run_id: Annotated[
        str | None, Argument(metavar="RUN_ID", help="An id or its start. Default: the newest run.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: in the run's folder.")] = None,
) -> None:
    """Write a run as an HTML page, each step beside the demonstration, and print its path."""
    from ..report import render_report

    home = Home()
    result = home.history.get(run_id) if run_id else next(iter(home.history.list(limit=1)), None)
    if result is None:
        raise InputError("Nothing has run yet.")
    page, path = render_report(home, result), (out or home.run_folder(result.id) / "report.html").resolve()
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file.")
    write_atomic(path, page)
    say(str(path))


@repair_commands.callback(invoke_without_command=True)
def repairs(context: Context, recipe: OneRecipe = None, as_json: Json = False) -> None:
    """List the repairs that runs made, each with its before and after."""
    if context.invoked_subcommand:
        return
    stored = Home().repairs.list(recipe)
    if as_json:
        print_json(
            [
                {
                    "recipe": one.recipe,
                    "site": one.origin,
                    **one.repair.model_dump(),
                    "rejected": one.rejected,
                }
                for one in stored
            ]
        )
        return
    for one in stored:
        repair, state = one.repair, "rejected" if one.rejected else f"kept {local_time(one.kept_at)}"
        step = f"{'login step' if repair.block == 'login' else 'step'} {repair.step}"
        say(f"{repair.id}  {one.recipe}, {step}, on {one.origin} ({repair.way}, {state})", "bold")
        say(f"  before: {repair.before}\n  after:  {repair.after}")
    say("To stop using one: showonce repairs reject ID" if stored else "No repairs.", "dim")


@repair_commands.command()
def reject(repair_id: Annotated[str, Argument(metavar="ID", help="A repair's id, or its start.")]) -> None:
    """Reject a repair. It is never tried again."""
    stored = Home().repairs.reject(repair_id)
    say(f"Rejected: {stored.recipe} will not use {stored.repair.after} for {stored.repair.before}.")
