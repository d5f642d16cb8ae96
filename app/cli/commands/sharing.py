"""The commands that move a recipe, or the whole home folder, as one file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....recipes.results import EXIT_CODES
from ....store.home import Home
from ..options import Json, Name
from ..terminal.keyboard import answer_to, confirm, has_terminal, prompt, read_secret
from ..terminal.output import note, print_json, say
from .library import library_api

if TYPE_CHECKING:
    from ...library.sharing import Contents

commands = Typer()
backup_commands = Typer(help="Back up the whole home folder, or bring a backup back.")
commands.add_typer(backup_commands, name="backup")

Passphrase = Annotated[
    bool, Option("--passphrase", help="Ask for one, with which the logins open on another computer.")
]


@commands.command()
def export(
    name: Name,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: NAME.showonce.")] = None,
    pictures: Annotated[bool, Option(help="Those of the demonstration, which show the app's data.")] = True,
    as_json: Json = False,
) -> None:
    """Write a recipe as a file for a colleague, with no secret, login or run."""
    out = out or Path(f"{name}.showonce")
    contents = library_api().export(name, out, pictures=pictures)
    if as_json:
        return print_json({"status": "exported", "path": str(out), **contents.model_dump()})
    say(f"Wrote {out}. It holds no password, login or run. With the steps go:")
    _list("Example values", [f"{key}: {value}" for key, value in contents.example_values.items()])
    _list("Your user name", [contents.account] if contents.account else [])
    folder = Home().library.folder(name) / "pictures"
    _list(
        "Pictures of the pages (--no-pictures leaves them out)",
        [str(folder / one) for one in contents.pictures],
    )
    return say("Texts that stood near the controls go too, such as other names in a list.")


def import_shared(file: Path, name: str | None, account: str | None, yes: bool, as_json: bool) -> None:
    library, home = library_api(), Home()
    contents = library.inspect(file)
    try:
        home.library.require_free(name or contents.name)
    except InputError as error:
        raise InputError(f"{error} Import it under another with --name.") from None
    _show(contents)
    if not (yes or (has_terminal() and confirm("Do you trust whoever made it? Import it?"))):
        note(
            message := "Nothing was imported." + " If you trust it, add --yes." * (not has_terminal()),
            "yellow",
        )
        if as_json:
            print_json({"status": "stopped", "message": message, **contents.model_dump()})
        raise Exit(EXIT_CODES["stopped"])
    password = None
    if contents.wants_password and has_terminal() and not yes:
        account = account or (contents.account and answer_to(f"Your user name on {contents.sites[0]}:"))
        password = prompt("Your password there (or none, to give it later):", hidden=True)
    recipe = library.take_in(file, name=name, account=account, password=password)
    origin = recipe.site_of_secret("password")
    is_missing = contents.wants_password and not home.secrets.get(origin, recipe.account, "password")
    warnings = [f"It needs your password: showonce secret set {recipe.name} password"] * is_missing
    warnings += [f"It signs in as {recipe.account}. For another user, import it with --account."] * bool(
        recipe.account and not account
    )
    if as_json:
        path = str(home.library.file(recipe.name))
        return print_json({"status": "saved", "recipe": recipe.name, "path": path, "warnings": warnings})
    return say("\n".join([f"Imported {recipe.name}.", *warnings]))


@backup_commands.command()
def save(
    file: Annotated[Path, Argument(metavar="FILE", help="Such as showonce-backup.zip.")],
    passphrase: Passphrase = False,
) -> None:
    """Write recipes, workflows, schedules, runs, logins and settings to one file."""
    notes = library_api().back_up(file, _passphrase(passphrase))
    say("\n".join([f"Wrote {file}.", *notes]))


@backup_commands.command()
def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A backup.")], passphrase: Passphrase = False
) -> None:
    """Add what a backup holds. Nothing that is here is lost, and its schedules come back paused."""
    say("\n".join([f"Restored {file}.", *library_api().restore_backup(file, _passphrase(passphrase))]))


def _passphrase(is_wanted: bool) -> str | None:
    return (read_secret("Passphrase:") or "") if is_wanted else None


def _show(contents: "Contents") -> None:
    note(f"{contents.name}: {contents.sentence or ''}", "bold")
    _list("Its steps", contents.steps, stderr=True)
    _list("It opens", contents.sites, stderr=True)
    _list("It saves by", contents.writes or ["nothing, it says"], stderr=True)
    _list("It also sends these, and says that they only read", contents.reads, stderr=True)
    _list("It types", contents.secrets, stderr=True)


def _list(title: str, items: list[str], stderr: bool = False) -> None:
    if items:
        say("\n  ".join([f"{title}:", *(" ".join(item.split()) for item in items)]), stderr=stderr)
