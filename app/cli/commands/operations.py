"""Commands on what a site's requests are for."""

import re
from typing import Annotated

from typer import Argument, Context, Typer

from ....recipes.errors import InputError
from ....recipes.recipe import site_of
from ....store.home import Home
from ....store.operations import Word
from ..options import Json
from ..terminal.output import print_json, say, table

commands = Typer()
operation_commands = Typer()
commands.add_typer(operation_commands, name="operations")

Site = Annotated[str, Argument(metavar="SITE", help="A web address.")]
Operation = Annotated[str, Argument(metavar="OPERATION", help='As a stop names it, such as "POST /search".')]
_MEANINGS = {
    "read": "only reads",
    "write": "saves",
    "draft": "keeps a draft",
    "background": "the app's own routine",
}


@operation_commands.callback(invoke_without_command=True)
def operations(context: Context, as_json: Json = False) -> None:
    """List the requests that may write, and what each is known to be for."""
    if context.invoked_subcommand:
        return
    rows = []
    for site, known in Home().operations.all().items():
        rows += [(site, name, word, "you") for name, word in known.told.items()]
        seen = [one for one in known.seen.values() if f"{one.method} {one.endpoint}" not in known.told]
        rows += [(site, one.signature, one.purpose, "teaching") for one in seen]
    if as_json:
        print_json([dict(zip(("site", "operation", "purpose", "by"), row, strict=True)) for row in rows])
    elif rows:
        table(
            ("site", "operation", "purpose", "said by"),
            [(site, name, _MEANINGS[purpose], by) for site, name, purpose, by in rows],
        )
    else:
        say("None are known yet. Teaching a recipe adds those of its site.")


@operation_commands.command()
def read(site: Site, operation: Operation) -> None:
    """Say that an operation only reads. Runs and rehearsals then let it out."""
    _tell(site, operation, "read")


@operation_commands.command()
def write(site: Site, operation: Operation) -> None:
    """Say that an operation saves. Only a commit may then send it."""
    _tell(site, operation, "write")


@operation_commands.command()
def forget(site: Site, operation: Operation) -> None:
    """Take back what you said of an operation."""
    _tell(site, operation, None)


def _tell(site: str, operation: str, word: Word | None) -> None:
    operations, origin = Home().operations, site_of(site)
    if not re.fullmatch(r"[A-Z]+ /\S*( .+)?", operation):
        raise InputError(
            f'"{operation}" is not an operation. Give its method and path, such as "POST /search".'
        )
    if word is None and operation not in operations.of(origin).told:
        raise InputError(f'You have said nothing of "{operation}" on {origin}.')
    operations.tell(origin, operation, word)
    say(f"On {origin}, {operation} {_MEANINGS[word] if word else 'is again what teaching showed'}.")
