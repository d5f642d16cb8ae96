"""Deleted recipes, each with its versions and repairs, until they are brought back or too old."""

import shutil
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from ..recipes.errors import InputError
from .files import write_atomic
from .library import Library
from .repairs import Repairs, StoredRepair

KEPT_DAYS = 30
_REPAIRS_FILE = ".repairs.json"
_REPAIRS = TypeAdapter(list[StoredRepair])


@dataclass(frozen=True)
class Deleted:
    name: str
    deleted_at: datetime
    folder: Path


class Trash:
    def __init__(self, root: Path, library: Library, repairs: Repairs) -> None:
        self._root, self._library, self._repairs = root, library, repairs

    def put(self, name: str) -> None:
        self._library.file(name)
        folder = self._root / str(time.time_ns())
        write_atomic(folder / _REPAIRS_FILE, _REPAIRS.dump_json([*self._repairs.list(name)]))
        self._library.move_out(name, folder / name)
        self._repairs.forget(name)

    def list(self) -> list[Deleted]:
        """Newest first. It deletes for good those that are too old."""
        found = []
        for recipe in sorted(self._root.glob("[0-9]*/[!.]*"), reverse=True):
            at = int(recipe.parent.name) / 1e9
            if time.time() - at > KEPT_DAYS * 24 * 3600:
                shutil.rmtree(recipe.parent)
            else:
                found.append(Deleted(recipe.name, datetime.fromtimestamp(at, UTC), recipe))
        return found

    def bring_back(self, name: str) -> None:
        """The last that had this name."""
        if not (deleted := next((one for one in self.list() if one.name == name), None)):
            raise InputError(f'No recipe "{name}" was deleted in the last {KEPT_DAYS} days.')
        self._library.move_in(deleted.folder, name)
        self._repairs.put_back(
            _REPAIRS.validate_json((deleted.folder.parent / _REPAIRS_FILE).read_bytes()), name
        )
        shutil.rmtree(deleted.folder.parent)

    def empty(self, name: str) -> None:
        for deleted in (one for one in self.list() if one.name == name):
            shutil.rmtree(deleted.folder.parent)
