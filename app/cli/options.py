"""Arguments and options that several commands share."""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from ...recipes.errors import InputError

Name = Annotated[str, Argument(metavar="NAME", help="The recipe's name.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout.")]
Site = Annotated[str | None, Option(metavar="URL", help="Run on this site instead, with the same secrets.")]
DryRun = Annotated[bool, Option("--dry-run", help="Rehearse: end at the first commit and write nothing.")]
Account = Annotated[str | None, Option(metavar="USER", help="Which of the site's accounts.")]
Cdp = Annotated[str | None, Option(metavar="URL", help="Use the current tab of a running Chrome.")]


def named_values(pairs: Sequence[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not name or not equals:
            raise InputError(f'"{pair}" is not name=value. Quote a value with spaces: product="Blue Kettle".')
        if name in values:
            raise InputError(f"{name} is given twice. Give a list as {name}=first,second.")
        values[name] = value
    return values
