"""The command that takes a request in words."""

import asyncio
import shlex
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ...recipes.errors import InputError
from ...recipes.recipe import Recipe
from ...recipes.results import EXIT_CODES, RunResult
from .display import show_progress, show_run
from .keyboard import cancelled_on_interrupt, confirm, has_terminal, person, prompt
from .options import DryRun, Json, Site
from .terminal import note, print_json, say

if TYPE_CHECKING:
    from ...synthesizer.plan import Plan

commands = Typer()


@commands.command()
def ask(
    words: Annotated[list[str] | None, Argument(metavar="TEXT", help="Default: read from stdin.")] = None,
    plan_only: Annotated[bool, Option("--plan", help="Show the plan and run nothing.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask before a commit.")] = False,
    site: Site = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Ask for a task in words."""
    from .. import Showonce
    from ..completing import complete

    request = " ".join(words) if words else _read_request()
    if not request.strip():
        raise InputError('Say what to do: showonce ask "Change the price of Desk Lamp to 31".')

    async def answer() -> tuple["Plan", list[RunResult]]:
        async with Showonce(person=person(), progress=show_progress) as showonce:
            plan = await showonce.plan(request)
            recipes = [showonce.home.library.load(call.recipe) for call in plan.calls]
            if plan.missing and has_terminal() and not plan_only:
                note(plan.message)
                plan = complete(plan, recipes, prompt)
            _show_plan(plan, recipes, site, stderr=as_json or not plan_only)
            if plan_only or plan.status != "planned":
                return plan, []
            if any(recipe.commits for recipe in recipes) and not (yes or dry_run or _confirmed()):
                return plan, []
            with cancelled_on_interrupt():
                return plan, await showonce.run_plan(plan, site=site, dry_run=dry_run)

    plan, results = asyncio.run(answer())
    if as_json:
        print_json(_outcome(plan, results))
    else:
        for result in results:
            show_run(result)
        for call in plan.calls[len(results) :] if results else ():
            say(f"not run: {call.recipe}")
    if results:
        raise Exit(results[-1].exit_code)
    raise Exit(0 if plan_only and plan.status == "planned" else EXIT_CODES["stopped"])


def _read_request() -> str:
    return (prompt("What shall I do?") or "") if has_terminal() else sys.stdin.read()


def _show_plan(plan: "Plan", recipes: list[Recipe], site: str | None, stderr: bool) -> None:
    for call, recipe in zip(plan.calls, recipes, strict=True):
        given = [
            f"{name}={'***' if recipe.params[name].type == 'secret' else shlex.quote(str(value))}"
            for name, value in call.params.items()
        ]
        say(f"Plan: {' '.join([recipe.name, *given])} on {site or recipe.site}", "bold", stderr)
        for name, param in recipe.params.items():
            if name not in call.params and not param.required:
                say(f"  default used: {name}={param.default}", "yellow", stderr)
    if plan.status != "planned":
        say(plan.message, "yellow", stderr)


def _confirmed() -> bool:
    if has_terminal() and confirm("This changes something in the app. Go ahead?"):
        return True
    note("Nothing ran." if has_terminal() else "Nothing ran: this changes something in the app. Add --yes.")
    return False


def _outcome(plan: "Plan", results: list[RunResult]) -> dict[str, object]:
    """The plan, and over it the last run, whose status is that of the whole."""
    planned = plan.model_dump(mode="json")
    if not results:
        return planned
    runs = [result.model_dump(mode="json") for result in results]
    return {**runs[-1], "calls": planned["calls"], "missing": planned["missing"], "runs": runs}
