"""The whole library at once, quickly: only a recipe whose files changed is read again."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..recipes.errors import InputError
from ..recipes.recipe import Recipe
from .files import write_atomic
from .library import RECIPE, Library
from .wordings.learned import LEARNED, Learned, read_learned
from .wordings.names import NAMES, Names, read_names

_Stamp = list[int]
_PARSED = "parsed-recipes.json"


@dataclass(frozen=True)
class CachedRecipe:
    recipe: Recipe
    learned: list[Learned]
    names: Names


class LibraryCache:
    """YAML is slow to parse, so what it held is also kept as JSON for the next command."""

    def __init__(self, library: Library) -> None:
        self._library, self._root = library, library.root
        self._parsed = library.root.with_name(_PARSED)
        self._stamps: dict[str, _Stamp] = {}
        self.recipes: dict[str, CachedRecipe] = {}
        self.errors: dict[str, InputError] = {}

    def refresh(self) -> bool:
        """Whether anything changed."""
        root = os.fspath(self._root)
        names = (entry.name for entry in os.scandir(root) if not entry.name.startswith("."))
        stamps = {
            name: [n for file in (RECIPE, LEARNED, NAMES) for n in _stamp(f"{root}/{name}/{file}")]
            for name in names
        }
        if stamps == self._stamps:
            return False
        parsed, present = self._read_parsed(), self._library.names()
        kept = {
            name: parsed[name] for name in present if name in parsed and parsed[name][0] == stamps.get(name)
        }
        earlier, self.recipes, self.errors = self.recipes, {}, {}
        for name in present:
            if name in earlier and stamps.get(name) == self._stamps.get(name):
                self.recipes[name] = earlier[name]
                continue
            try:
                self.recipes[name] = CachedRecipe(
                    self._load(name, kept), read_learned(self._root / name), read_names(self._root / name)
                )
            except InputError as error:
                self.errors[name] = error
        for name in self.recipes.keys() - kept.keys():
            kept[name] = [
                stamps.get(name),
                self.recipes[name].recipe.model_dump(mode="json", exclude_defaults=True),
            ]
        if kept != parsed:
            write_atomic(self._parsed, json.dumps(kept), private=True)
        self._stamps = stamps
        return True

    def _read_parsed(self) -> dict[str, list[object]]:
        with suppress(FileNotFoundError, ValueError):
            return json.loads(self._parsed.read_bytes())
        return {}

    def _load(self, name: str, kept: dict[str, list[object]]) -> Recipe:
        with suppress(KeyError, ValueError):  # absent, or written by another release
            return Recipe.model_validate(kept[name][1])
        return self._library.load(name)


def forget_parsed(root: Path) -> None:
    root.with_name(_PARSED).unlink(missing_ok=True)


def _stamp(path: str) -> _Stamp:
    if not os.access(path, os.F_OK):  # quicker than an exception, and most recipes have learned nothing
        return []
    status = os.stat(path)  # noqa: PTH116
    return [status.st_ino, status.st_size, status.st_ctime_ns]
