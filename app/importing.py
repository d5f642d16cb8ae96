"""Bringing a DevTools recording into the library, and its passwords into the secret store."""

from collections.abc import Collection
from pathlib import Path

from ..recipes.devtools.format import MAX_BYTES
from ..recipes.devtools.importer import convert
from ..recipes.errors import InputError
from ..recipes.recipe import Recipe
from ..store.home import Home


def import_recording(
    home: Home,
    file: Path,
    name: str | None = None,
    secret_fields: Collection[str] = (),
    skip_unsupported: bool = False,
) -> tuple[Recipe, list[str]]:
    """The saved recipe, and what the user should know about it."""
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    imported = convert(data, str(file), name, secret_fields, skip_unsupported)
    recipe, notes = imported.recipe, list(imported.warnings)
    stored = {(secret.origin, secret.account, secret.name) for secret in home.secrets.list()}
    for secret in imported.secrets:
        key = (secret.origin, recipe.account, secret.name)
        if key in stored:  # other recipes use it, and a recording is often the older of the two
            notes.append(f"The secret {secret.name} for {secret.origin} was already stored, and was kept.")
        else:
            home.secrets.set(*key, secret.value)
            notes.append(f"The secret {secret.name} is now in the secret store. {file} still holds it.")
    if recipe.name in home.library.names():
        notes.append(f"The earlier {recipe.name} is kept; `showonce restore {recipe.name}` brings it back.")
    home.library.save(recipe)
    return home.recipe_to_run(recipe.name), notes
