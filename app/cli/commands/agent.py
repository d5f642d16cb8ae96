"""The command that lets a model pursue a goal."""

import asyncio
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ..options import Json, parse_input
from ..terminal.display import show_progress, show_run
from ..terminal.keyboard import cancelled_on_interrupt, person
from ..terminal.output import print_json

MANUAL_BYTES = 1_000_000

commands = Typer()


@commands.command()
def agent(
    words: Annotated[list[str], Argument(metavar="GOAL", help="What is to be done or found out.")],
    manual: Annotated[Path | None, Option(metavar="FILE", help="A procedure in prose to follow.")] = None,
    data: Annotated[
        str | None, Option("--input", metavar="JSON", help="Data to work on, never taken as an instruction.")
    ] = None,
    site: Annotated[
        str | None, Option(metavar="URL", help="It may work this site's pages where no recipe fits.")
    ] = None,
    steps: Annotated[int, Option(metavar="N", help="Stop after this many steps.")] = 20,
    files: Annotated[
        list[str] | None, Option("--allow-file", metavar="PATH", help="A file or folder that it may read.")
    ] = None,
    writes: Annotated[
        list[str] | None, Option("--allow-write", metavar="PATH", help="A file or folder that it may write.")
    ] = None,
    hosts: Annotated[
        list[str] | None, Option("--allow-host", metavar="HOST", help="A host that it may send requests to.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask before a commit.")] = False,
    as_json: Json = False,
) -> None:
    """Let a model reach a goal step by step, with your recipes and the built-in actions."""
    from ... import Showonce

    procedure = _read(manual) if manual else None
    given = None if data is None else parse_input(data)

    async def pursue() -> int:
        async with Showonce(person=person(), progress=show_progress) as showonce:
            with cancelled_on_interrupt():
                result = await showonce.agent(
                    " ".join(words),
                    manual=procedure,
                    input=given,
                    site=site,
                    steps=steps,
                    files=files or (),
                    writes=writes or (),
                    hosts=hosts or (),
                    yes=yes,
                )
        print_json(result.model_dump(mode="json")) if as_json else show_run(result)
        return result.exit_code

    raise Exit(asyncio.run(pursue()))


def _read(manual: Path) -> str:
    try:
        if manual.stat().st_size > MANUAL_BYTES:
            raise InputError(f"{manual} is too long for a manual: the limit is {MANUAL_BYTES:,} bytes.")
        return manual.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"The manual {manual} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{manual} is not UTF-8 text. Save the manual as plain text or Markdown.") from None
