"""Commands that find a broken recipe, and mend it by showing."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....recipes.results import EXIT_CODES
from ....store.home import Home
from ..interactive.proposals import announce, choose
from ..options import Json
from ..terminal.display import show_progress, show_run
from ..terminal.keyboard import cancelled_on_interrupt, has_terminal, person
from ..terminal.output import print_json, say, text
from .runs import RunId
from .schedules import add_check

if TYPE_CHECKING:
    from ....recipes.results import RunResult

commands = Typer()


@commands.command()
def show_me(
    run_id: RunId,
    yes: Annotated[bool, Option("--yes", "-y", help="Keep the change without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Go back to where a run stopped, show it the way on in a window, and let it finish."""
    from ... import Showonce

    async def take_up() -> "RunResult":
        async with Showonce(person=person(), progress=show_progress) as showonce:
            with cancelled_on_interrupt():
                return await showonce.show_me(
                    run_id, choose=choose if has_terminal() and not yes else announce
                )

    result = asyncio.run(take_up())
    print_json(result.model_dump(mode="json")) if as_json else show_run(result)
    raise Exit(result.exit_code)


@commands.command()
def check(
    name: Annotated[str | None, Argument(metavar="NAME", help="A recipe's name. Default: every one.")] = None,
    when: Annotated[
        str | None, Option("--cron", "--when", metavar="TIME", help="Not now, but at these times.")
    ] = None,
    tz: Annotated[str | None, Option(metavar="ZONE", help="Of those times. Default: this machine's.")] = None,
    as_json: Json = False,
) -> None:
    """Rehearse recipes with the values that last worked. It saves nothing, and exits 3 if one is broken."""
    library = Home().library
    names = [library.file(name).parent.name] if name else library.names()
    if when:
        return add_check(name, when, tz, as_json)
    found = asyncio.run(_check_all(names, quietly=as_json))
    is_broken = any(one["health"] == "broken" for one in found)
    if as_json:
        print_json({"status": "stopped" if is_broken else "done", "recipes": found})
    elif not found:
        say("No recipes yet. Teach one: showonce teach NAME URL")
    raise Exit(EXIT_CODES["stopped"] * is_broken)


async def _check_all(names: list[str], *, quietly: bool) -> list[dict[str, object]]:
    from ... import Showonce

    found: list[dict[str, object]] = []
    async with Showonce() as showonce:
        for name in names:
            try:
                result = await showonce.check(name)
            except InputError as error:
                result, message = None, str(error)
            else:
                message = result.message
            health = "healthy" if result and result.status == "done" else "broken"
            step = result.steps[-1].number if result and result.steps else None
            found.append(
                {
                    "recipe": name,
                    "health": health,
                    "step": step,
                    "message": message,
                    "id": result and result.id,
                }
            )
            if not quietly:
                say(text(health, "bold green" if health == "healthy" else "bold red") + text(f": {message}"))
            if not quietly and result and result.can_be_shown:
                say(f"  Show it the way on: showonce show-me {result.id}", "dim")
    return found
