"""Arguments and options that several commands share."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ...recipes.errors import InputError
from ...scheduler.limits import TRIES, checked_parallel

Name = Annotated[str, Argument(metavar="NAME", help="The recipe's name.")]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout.")]
Site = Annotated[str | None, Option(metavar="URL", help="Run on this site instead, with the same secrets.")]
DryRun = Annotated[bool, Option("--dry-run", help="Rehearse: end at the first commit and write nothing.")]
Account = Annotated[str | None, Option(metavar="USER", help="Which of the site's accounts.")]
Cdp = Annotated[str | None, Option(metavar="URL", help="Use the current tab of a running Chrome.")]
Wait = Annotated[bool, Option("--wait", help="Wait for the workers, and end as a direct run does.")]
Tries = Annotated[int, Option(metavar="N", help="How often workers try a run that stops before a commit.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of a file that is not Unicode. Excel's plain CSV: windows-1252.")
]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="name=HEADING", help="The column that holds a parameter.")
]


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


def parse_input(given: str | None) -> Any:
    try:
        return {} if given is None else json.loads(given)
    except (ValueError, RecursionError) as error:
        raise InputError(f"""--input is not JSON such as '{{"name": "value"}}': {error}.""") from None


@dataclass(frozen=True)
class QueueOptions:
    wait: bool
    tries: int
    as_json: bool
    parallel: int = 1


def queue_options(
    queue: bool, wait: bool, tries: int, as_json: bool, *, show: bool, parallel: int, out: Path | None
) -> QueueOptions | None:
    """None for a direct run."""
    if not queue and (wait or tries != TRIES):
        raise InputError(f"{'--wait' if wait else '--tries'} goes with --queue.")
    if queue and show:
        raise InputError("--show does not go with --queue: workers have no window.")
    if queue and out and not wait:
        raise InputError("With --queue, --out needs --wait.")
    return QueueOptions(wait, tries, as_json, checked_parallel(parallel)) if queue else None
