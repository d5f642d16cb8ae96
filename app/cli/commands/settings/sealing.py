"""The command that seals a shared database from before there were seals."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option, Typer

from .....recipes.errors import InputError
from .....recipes.results import EXIT_CODES
from .....store.home import Home
from ...terminal.keyboard import confirm, has_terminal
from ...terminal.output import note, say, table

if TYPE_CHECKING:
    from .....store.sealing.adoption import Contents

commands = Typer()


@commands.command()
def seal(
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask whether what it lists is yours.")] = False,
) -> None:
    """Seal a shared database that an earlier release filled, with SHOWONCE_QUEUE_KEY. Needed once."""
    from .....store.sealing.adoption import adopt, is_sealed, to_adopt

    home = Home()
    database = home.unchecked_database()
    if not database.is_shared:
        raise InputError("Only a shared database is sealed, and SHOWONCE_DATABASE_URL names none.")
    try:
        with database.transaction() as connection:
            if is_sealed(connection, database.seal):
                return say("The database is sealed already, so nothing was adopted.")
            contents = to_adopt(connection)
        if rows := list(_described(contents)):
            table(("workers will act on", "name", "what"), rows)
        if not (yes or (has_terminal() and confirm("Is all of this yours?"))):
            note(
                "Nothing was sealed." + " Add --yes if all of this is yours." * (not has_terminal()), "yellow"
            )
            raise Exit(EXIT_CODES["stopped"])
        with database.transaction() as connection:
            adopt(connection, database.seal, contents)
    finally:
        database.engine.dispose()
    say("The database is sealed.")
    return _read_afresh(home)


def _described(contents: "Contents") -> Iterator[tuple[str, str, str]]:
    from .....store.tables import mailboxes, queued_runs, repairs, schedules

    for row in contents[queued_runs]:
        yield "queued run", row.id, _work_in(f"[{row.payload}]")
    for row in contents[schedules]:
        yield "schedule", row.name, _work_in(row.copies)
    for row in contents[mailboxes]:
        yield "mail folder", row.workflow, row.address
    for row in contents[repairs]:
        yield "repair", row.id, f"{row.recipe} on {row.origin}: {row.action}"


def _work_in(payloads: str | None) -> str:
    """Each recipe with its site, and each workflow."""
    from pydantic import TypeAdapter

    from .....scheduler.queue.payload import Payload

    try:
        left, found = TypeAdapter(list[Payload]).validate_json(payloads or "[]"), []
    except ValueError:
        raise InputError(f"Showonce did not write this, so nothing was sealed: {payloads!s:.200}") from None
    for one in left:
        found.append(f"workflow {one.recipe}" if one.workflows else f"{one.recipe} on {one.site}")
        left += [*one.recipes.values(), *([one.then] if one.then else [])]
    return ", ".join(dict.fromkeys(found))


def _read_afresh(home: Home) -> None:
    """Earlier releases kept a copy of every schedule's recipe and files, unasked."""
    from ....queueing.schedules import schedules_of

    schedules = schedules_of(home)
    for name in (entry.schedule.name for entry in schedules.all()):
        try:
            schedules.update(name, keep_copy=False)
        except InputError as error:
            command = f"showonce schedule update {name} --read-afresh"
            note(f"{name} keeps its copy: {error} Where its files are, run `{command}`.", "yellow")
        else:
            say(f"{name} is now read from this machine each time, so a worker must run here.")
