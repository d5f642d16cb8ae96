"""`Showonce.library`."""

from pathlib import Path

from ...recipes.editing.edits import rename_param
from ...recipes.errors import InputError
from ...recipes.recipe import Recipe
from ...recipes.revising.changes import Change, changes_between
from ...recipes.values import searchable
from ...recipes.yaml.io import dumps
from ...store.files import write_atomic
from ...store.home import Home
from ..dependants import users_of
from . import backup, renaming, restoring, sharing
from .sharing import Contents


def matches(name: str, recipe: Recipe | InputError, search: str) -> bool:
    """Each word must be in its name, site, description or an example."""
    texts = [recipe.site, recipe.description or "", *recipe.examples] if isinstance(recipe, Recipe) else []
    text = searchable(" ".join([name, *texts]))
    return all(word in text for word in searchable(search).split())


class LibraryApi:
    """Its methods raise InputError, and then change nothing. A list of texts is for the person to read."""

    def __init__(self, home: Home) -> None:
        self._home, self._library = home, home.library

    def search(self, words: str) -> list[Recipe]:
        return [one for one in self._library.load_all()[0] if matches(one.name, one, words)]

    def rename(self, name: str, new: str) -> list[str]:
        return renaming.rename_recipe(self._home, name, new)

    def rename_param(self, name: str, param: str, new: str) -> list[str]:
        before = self._library.text(name)
        recipe, evidence = rename_param(self._library.load(name), self._library.evidence(name), param, new)
        carry_over = renaming.renaming_param(self._home, name, param, new)
        self._library.revise(name, before, dumps(recipe, over=before), evidence)
        return carry_over()

    def copy(self, name: str, new: str) -> None:
        self._library.copy(name, new)

    def users(self, name: str) -> list[str]:
        self._library.file(name)
        return users_of(self._home, name)

    def remove(self, name: str, *, forever: bool = False) -> None:
        if name in self._library.names() or not (forever and name in self.deleted()):
            self._home.trash.put(name)
        if forever:
            self._home.trash.empty(name)

    def deleted(self) -> list[str]:
        return list(dict.fromkeys(one.name for one in self._home.trash.list()))

    def undelete(self, name: str) -> None:
        self._home.trash.bring_back(name)

    def changes(self, name: str, version: int) -> list[Change]:
        """From that earlier version to what followed it."""
        library = self._library
        later = [one.number for one in library.versions(name) if one.number > version]
        following = library.load_version(name, later[0]) if later else library.load(name)
        return changes_between(library.load_version(name, version), following, in_full=True)

    def export(self, name: str, out: str | Path, *, pictures: bool = True) -> Contents:
        shared = sharing.to_share(self._home, name, pictures=pictures)
        write_atomic(Path(out).expanduser(), shared.packed())
        return shared.contents()

    def inspect(self, file: str | Path) -> Contents:
        return sharing.read_shared(Path(file).expanduser()).contents()

    def take_in(
        self,
        file: str | Path,
        *,
        name: str | None = None,
        account: str | None = None,
        password: str | None = None,
    ) -> Recipe:
        return sharing.take_in(
            self._home, sharing.read_shared(Path(file).expanduser()), name, account, password
        )

    def back_up(self, out: str | Path, passphrase: str | None = None) -> list[str]:
        return backup.back_up(self._home, Path(out).expanduser(), passphrase)

    def restore_backup(self, file: str | Path, passphrase: str | None = None) -> list[str]:
        return restoring.restore(self._home, Path(file).expanduser(), passphrase)
