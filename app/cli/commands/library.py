"""Commands on the library of recipes."""

from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ....recipes.errors import InputError
from ....store.home import Home
from ..options import Json, Name
from ..terminal.display import run_command, show_recipe
from ..terminal.keyboard import confirm, has_terminal
from ..terminal.output import local_time, note, print_json, say, table

commands = Typer()


@commands.command("list")
def list_(as_json: Json = False) -> None:
    """List the recipes."""
    recipes, errors = Home().library.load_all()
    if as_json:
        print_json([recipe.model_dump(mode="json", exclude={"login", "steps"}) for recipe in recipes])
    elif recipes:
        rows = [
            (one.name, ", ".join(one.params), one.site, one.description or next(iter(one.examples), ""))
            for one in recipes
        ]
        table(("recipe", "parameters", "site", "does"), rows)
    elif not errors:
        say("No recipes yet. Teach one: showonce teach NAME URL")
    for error in errors:
        note(str(error), "red")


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
    """Bring back an earlier version of a recipe. The present one is kept."""
    library = Home().library
    versions = library.versions(name)
    if not versions:
        raise InputError(f"{name} has no earlier version.")
    version = versions[-1].number if version is None else version
    library.restore(name, version)
    say(f"Restored version {version} of {name}. What it replaced is version {versions[-1].number + 1}.")


@commands.command()
def rm(name: Name, yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Delete a recipe, with its earlier versions and repairs."""
    home = Home()
    folder = home.library.file(name).parent
    if has_terminal() and not yes and not confirm(f"Delete {folder}?"):
        raise Exit(1)
    home.remove_recipe(name)
    say(f"Deleted {name}.")


@commands.command()
def schema() -> None:
    """Print the JSON Schema of recipe.yaml."""
    from ....recipes.schema import schema_text

    print(schema_text(), end="")
