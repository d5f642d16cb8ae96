"""Commands on the library of recipes."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....store.home import Home
from ..options import Json, Name
from ..terminal.display import run_command, show_changes, show_recipe
from ..terminal.keyboard import confirm, has_terminal
from ..terminal.output import local_time, note, print_json, say, table

if TYPE_CHECKING:
    from ...library.api import LibraryApi

commands = Typer()


@commands.command("list")
def list_(
    search: Annotated[list[str] | None, Argument(metavar="WORDS", help="Only those with all these.")] = None,
    deleted: Annotated[bool, Option("--deleted", help="Those that can still be brought back.")] = False,
    as_json: Json = False,
) -> None:
    """List the recipes."""
    if deleted:
        gone = {one.name: local_time(one.deleted_at) for one in reversed(Home().trash.list())}
        return print_json(gone) if as_json else table(("recipe", "deleted"), gone.items())
    recipes, errors = Home().library.load_all()
    if search:
        recipes, errors = library_api().search(" ".join(search)), []
    if as_json:
        print_json([recipe.model_dump(mode="json", exclude={"login", "steps"}) for recipe in recipes])
    elif recipes:
        rows = [
            (one.name, ", ".join(one.params), one.site, one.description or next(iter(one.examples), ""))
            for one in recipes
        ]
        table(("recipe", "parameters", "site", "does"), rows)
    elif not errors:
        say("No recipe matches." if search else "No recipes yet. Teach one: showonce teach NAME URL")
    for error in errors:
        note(str(error), "red")
    return None


@commands.command()
def show(name: Name, as_json: Json = False) -> None:
    """Show a recipe's steps in words, its parameters and its earlier versions."""
    library = Home().library
    recipe = library.load(name)
    if as_json:
        print_json(recipe.model_dump(mode="json", exclude_defaults=True))
        return
    show_recipe(recipe, library.evidence(name))
    if versions := library.versions(name):
        say("\nEarlier versions", "bold")
        table(("", ""), [(f"{version.number:3}", local_time(version.saved_at)) for version in versions])
    say(f"\nFile: {library.file(name)}\nRun:  {run_command(recipe)}")


@commands.command()
def restore(
    name: Name,
    version: Annotated[int | None, Argument(metavar="VERSION", help="Default: the newest.")] = None,
) -> None:
    """Bring back a deleted recipe, or an earlier version of one. The present one is kept."""
    home = Home()
    library = home.library
    if name not in library.names() and any(one.name == name for one in home.trash.list()):
        home.trash.bring_back(name)
        return say(f"Brought back {name}.")
    versions = library.versions(name)
    if not versions:
        raise InputError(f"{name} has no earlier version.")
    version = versions[-1].number if version is None else version
    library.restore(name, version)
    return say(
        f"Restored version {version} of {name}. What it replaced is version {versions[-1].number + 1}."
    )


@commands.command()
def changes(
    name: Name,
    version: Annotated[int | None, Argument(metavar="VERSION", help="Default: the newest.")] = None,
) -> None:
    """Show what changed after an earlier version of a recipe."""
    if not (versions := Home().library.versions(name)):
        raise InputError(f"{name} has no earlier version.")
    show_changes(library_api().changes(name, version or versions[-1].number))


@commands.command()
def rename(
    name: Name,
    new: Annotated[str, Argument(metavar="NEW", help="The new name.")],
    param: Annotated[
        str | None, Option(metavar="OLD", help="Rename this parameter, and not the recipe.")
    ] = None,
) -> None:
    """Rename a recipe. Its schedules, workflows and runs follow."""
    library = library_api()
    followed = library.rename_param(name, param, new) if param else library.rename(name, new)
    say(" ".join([f"{param or name} is now {new}.", *followed]))


@commands.command()
def copy(name: Name, new: Annotated[str, Argument(metavar="NEW", help="The copy's name.")]) -> None:
    """Copy a recipe."""
    Home().library.copy(name, new)
    say(f"Copied {name} to {new}.")


@commands.command()
def rm(
    name: Name,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False,
    forever: Annotated[bool, Option("--forever", help="Do not keep it for 30 days.")] = False,
) -> None:
    """Delete a recipe, with its earlier versions and repairs."""
    library = library_api()
    for sentence in [] if forever and name in library.deleted() else library.users(name):
        note(sentence, "yellow")
    if has_terminal() and not yes and not confirm(f"Delete {name}?"):
        raise Exit(1)
    library.remove(name, forever=forever)
    say(f"Deleted {name}." + f" To bring it back: showonce restore {name}" * (not forever))


def library_api() -> "LibraryApi":
    from ...library.api import LibraryApi

    return LibraryApi(Home())


@commands.command()
def schema() -> None:
    """Print the JSON Schema of recipe.yaml."""
    from ....recipes.schema import schema_text

    print(schema_text(), end="")
