"""The command that runs a recipe."""

import asyncio
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ...recipes.results import RunResult
from .display import show_progress, show_run
from .keyboard import cancelled_on_interrupt, person
from .options import Account, DryRun, Json, Name, Site, named_values
from .terminal import print_json

commands = Typer()


@commands.command()
def run(
    name: Name,
    values: Annotated[list[str] | None, Argument(metavar="name=value", help="Its parameters.")] = None,
    site: Site = None,
    account: Account = None,
    dry_run: DryRun = False,
    show: Annotated[bool, Option("--show", help="Watch it in a window.")] = False,
    as_json: Json = False,
) -> None:
    """Run a recipe with new values."""
    from .. import Showonce

    params = named_values(values)

    async def perform() -> RunResult:
        async with Showonce(person=person(), progress=show_progress) as showonce:
            with cancelled_on_interrupt():
                return await showonce.run(
                    name, params, site=site, dry_run=dry_run, show=show, account=account
                )

    result = asyncio.run(perform())
    print_json(result.model_dump(mode="json")) if as_json else show_run(result)
    raise Exit(result.exit_code)
