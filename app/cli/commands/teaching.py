"""Commands that make a recipe."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ....recipes.errors import InputError
from ....recipes.revising.changes import changes_between
from ....store.home import Home
from ..interactive.proposals import warn
from ..interactive.review import review
from ..options import Cdp, Json, Name, named_values
from ..terminal.display import show_changes, show_next_commands, show_recipe
from ..terminal.keyboard import has_terminal, on_interrupt, person
from ..terminal.output import note, print_json, say
from .sharing import import_shared

if TYPE_CHECKING:
    from ... import Lesson

commands = Typer()


@commands.command()
def teach(
    name: Name,
    url: Annotated[str | None, Argument(metavar="URL", help="Where the task starts.")] = None,
    sentence: Annotated[
        str | None, Option("--say", metavar="TEXT", help="The task in words. Its values become parameters.")
    ] = None,
    param: Annotated[
        list[str] | None, Option(metavar="name=value", help="Name a demonstrated value.")
    ] = None,
    also: Annotated[
        bool, Option("--also", help="Add this as another example to the recipe, in place of replacing it.")
    ] = False,
    cdp: Cdp = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Save without the review.")] = False,
    recover: Annotated[
        bool, Option("--recover", help="Save the demonstration that a crash cut short.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a task once in a browser. Done, closing the window or Ctrl-C ends and saves."""
    from ... import Showonce

    params = named_values(param)
    if url is None and not recover:
        raise InputError(f"Say where the task starts: showonce teach {name} https://example.com/")
    reviewer = review if has_terminal() and not yes and not recover else None

    async def learn() -> "Lesson | None":
        stop = asyncio.Event()
        with on_interrupt(stop.set):
            async with Showonce(person=person(), progress=note) as showonce:
                if recover or url is None:
                    return await showonce.recover(name)
                return await showonce.teach(
                    name, url, sentence, params, also=also, cdp=cdp, review=reviewer, stop=stop
                )

    lesson = asyncio.run(learn())
    if lesson is None:
        print_json({"status": "discarded"}) if as_json else say("Nothing was saved.")
    else:
        if lesson.is_example and lesson.earlier and not reviewer:
            show_changes(changes_between(lesson.earlier, lesson.recipe), stderr=True)
            note()
        _announce(lesson.recipe.name, lesson.warnings, as_json, reviewed=reviewer is not None)


@commands.command("import")
def import_(
    file: Annotated[
        Path,
        Argument(metavar="FILE", help="An exported recipe, or a JSON export of Chrome's DevTools Recorder."),
    ],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Default: its own.")] = None,
    secret: Annotated[
        list[str] | None, Option(metavar="FIELD", help="Treat what was typed in this field as a secret.")
    ] = None,
    skip_unsupported: Annotated[
        bool, Option("--skip-unsupported", help="Import it without the steps that a recipe cannot do.")
    ] = False,
    account: Annotated[
        str | None, Option(metavar="USER", help="Who a colleague's recipe signs in as.")
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Take a colleague's recipe without asking.")] = False,
    as_json: Json = False,
) -> None:
    """Take in a colleague's recipe, or make one from a Chrome DevTools recording."""
    from ...importing import import_recording
    from ...library.sharing import is_shared_file

    if file.is_file() and is_shared_file(file):
        return import_shared(file, name, account, yes, as_json)
    recipe, warnings = import_recording(Home(), file, name, secret or (), skip_unsupported)
    return _announce(recipe.name, warnings, as_json, reviewed=False)


def _announce(name: str, warnings: list[str], as_json: bool, reviewed: bool) -> None:
    library = Home().library
    recipe, path = library.load(name), library.file(name)
    if as_json:
        print_json({"status": "saved", "recipe": name, "path": str(path), "warnings": warnings})
        return
    if not reviewed:
        show_recipe(recipe, library.evidence(name))
        say()
        warn(warnings)
    say(f"Saved {path}")
    show_next_commands(recipe)
