"""The recipes: a folder each, with its evidence, pictures and earlier versions.

A change is written whole beside the recipe and made real by one rename, to `.incoming`.
Whoever finds that folder moves its files into place, so a crash leaves the old recipe or the new.
"""

import json
import os
import shutil
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from ..recipes.errors import InputError
from ..recipes.evidence import FORMAT, Evidence, StepEvidence, step_keys
from ..recipes.recipe import Recipe, check_name
from ..recipes.yaml.io import dumps, loads
from .files import lock, move, write_atomic

RECIPE, EVIDENCE, PICTURES = "recipe.yaml", "evidence.json", "pictures"
_INCOMING = ".incoming"
Change = Callable[[Recipe, Evidence], tuple[Recipe, Evidence]]


@dataclass(frozen=True)
class Version:
    number: int
    saved_at: datetime
    folder: Path


class Changed(InputError):
    """An edit was made to a text that is no longer the recipe's."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} was changed elsewhere after you opened it, so your change was not saved.")


class Library:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = lock(root)

    @property
    def root(self) -> Path:
        return self._root

    def names(self) -> list[str]:
        folders = (folder for folder in self._root.iterdir() if not folder.name.startswith("."))
        return sorted(folder.name for folder in folders if _holds_recipe(folder))

    def folder(self, name: str) -> Path:
        try:
            folder = self._root / check_name(name)
        except ValueError as error:
            raise InputError(f"{error}.") from None
        if (folder / _INCOMING).exists():
            with self._lock:
                _move_in(folder)
        return folder

    def file(self, name: str) -> Path:
        """The recipe's YAML file. Raises InputError if there is none."""
        return self._existing(name) / RECIPE

    def text(self, name: str) -> str:
        return _read(self.file(name))

    def load(self, name: str) -> Recipe:
        """The folder's name wins over `name:`, so a copied folder is a recipe of its own."""
        path = self.file(name)
        return loads(_read(path), str(path)).model_copy(update={"name": name})

    def load_all(self) -> tuple[list[Recipe], list[InputError]]:
        """One broken file does not hide the other recipes."""
        recipes, errors = [], []
        for name in self.names():
            try:
                recipes.append(self.load(name))
            except InputError as error:
                errors.append(error)
        return recipes, errors

    def evidence(self, name: str) -> Evidence:
        path = self.folder(name) / EVIDENCE
        try:
            return Evidence.model_validate_json(_read(path)) if path.exists() else Evidence()
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["loc"] == ("format",) and isinstance(problem["input"], int):
                raise InputError(
                    f"{name} was taught with a newer Showonce (evidence format {problem['input']}). "
                    "Upgrade this one."
                ) from None
            cause = problem["msg"]
            raise InputError(f"{path} is damaged ({cause}). Delete it, or teach {name} again.") from None

    def save(
        self, recipe: Recipe, evidence: Evidence | None = None, pictures: Mapping[str, bytes] | None = None
    ) -> None:
        """Save a new recipe. One that had the name is kept as an earlier version."""
        with self._lock:
            folder = self.folder(recipe.name)
            staged = _stage(folder)
            _write(staged, dumps(recipe), evidence or Evidence())
            (staged / PICTURES).mkdir()
            for file_name, picture in (pictures or {}).items():
                write_atomic(staged / PICTURES / Path(file_name).name, picture)
            _archive(folder)
            _publish(staged)

    def add_evidence(self, name: str, key: str, shown: StepEvidence) -> None:
        """For one step, if the recipe still has it."""
        with self._lock:
            if key in step_keys(self.load(name)).values():
                evidence = self.evidence(name)
                evidence.steps[key], evidence.format = shown, FORMAT
                write_atomic(self.folder(name) / EVIDENCE, _json(evidence))

    def revise(
        self,
        name: str,
        before: str,
        text: str,
        evidence: Evidence | None = None,
        pictures: Mapping[str, bytes] | None = None,
    ) -> None:
        """Replace the text, if it still is `before`, which is kept as an earlier version."""
        with self._lock:
            folder = self._existing(name)
            if _read(folder / RECIPE) != before:
                raise Changed(name)
            if text != before or pictures is not None:
                staged = _stage(folder)
                _write(staged, text, evidence)
                if pictures and (folder / PICTURES).exists():
                    shutil.copytree(folder / PICTURES, staged / PICTURES)
                for file_name, picture in (pictures or {}).items():
                    write_atomic(staged / PICTURES / Path(file_name).name, picture)
                _archive(folder)
                _publish(staged)

    def rewrite(self, name: str, change: Change, unwanted: Collection[str], *, earlier: bool) -> None:
        """Change the recipe, or else each earlier version, and keep no copy of what it was.

        A comment with an `unwanted` text goes. So does a version that has one and cannot be read.
        """
        with self._lock:
            folder = self._existing(name)
            for version in _versions(folder) if earlier else ():
                try:
                    saved = (version.folder / RECIPE).stat()
                    _rewrite(version.folder, change, unwanted)
                    os.utime(version.folder / RECIPE, ns=(saved.st_atime_ns, saved.st_mtime_ns))
                except (InputError, ValidationError):
                    if any(text.encode() in (version.folder / RECIPE).read_bytes() for text in unwanted):
                        shutil.rmtree(version.folder)
            if not earlier:
                _rewrite(folder, change, unwanted)

    def versions(self, name: str) -> list[Version]:
        """The earlier versions, oldest first."""
        return _versions(self._existing(name))

    def version(self, name: str, number: int) -> Version:
        earlier = {kept.number: kept for kept in self.versions(name)}
        if number not in earlier:
            numbers = ", ".join(map(str, earlier)) or "none"
            raise InputError(f"{name} has no earlier version {number} (it has {numbers}).")
        return earlier[number]

    def load_version(self, name: str, number: int) -> Recipe:
        return loads(_read(self.version(name, number).folder / RECIPE)).model_copy(update={"name": name})

    def restore(self, name: str, version: int) -> None:
        """Bring an earlier version back. The one it replaces becomes the newest earlier version."""
        self.replace_from(self.version(name, version).folder, name)

    def copy(self, name: str, new: str, *, with_versions: bool = False) -> None:
        """With its evidence, its pictures and what it has learned."""
        with self._lock:
            source, staged = self._existing(name), self._root / ".copy"
            self.require_free(new, but=name if with_versions else "")
            shutil.rmtree(staged, ignore_errors=True)
            shutil.copytree(
                source, staged, ignore=shutil.ignore_patterns(".*", *["versions"] * (not with_versions))
            )
            saved, text = (source / RECIPE).stat(), _read(source / RECIPE)
            write_atomic(staged / RECIPE, dumps(self.load(name).model_copy(update={"name": new}), over=text))
            os.utime(staged / RECIPE, ns=(saved.st_atime_ns, saved.st_mtime_ns))  # its health is by this time
            move(staged, self._root / new)

    def require_free(self, name: str, but: str = "") -> None:
        """Also of one that differs only in case, which most disks take for the same."""
        self.folder(name)
        if taken := next((one for one in self.names() if one.casefold() == name.casefold()), None):
            same = " A new name must differ in more than its capitals." * (taken == but != name)
            raise InputError(f"There is a recipe {taken} already.{same}")

    def move_out(self, name: str, target: Path) -> None:
        with self._lock:
            shutil.move(self._existing(name), target)

    def move_in(self, source: Path, name: str) -> None:
        with self._lock:
            self.require_free(name)
            shutil.move(source, self._root / name)

    def replace_from(self, source: Path, name: str) -> None:
        """With a recipe's folder. The present one is kept as an earlier version."""
        with self._lock:
            folder = self._existing(name)
            staged = _stage(folder)
            _copy(source, staged)
            _archive(folder)
            _publish(staged)

    def remove(self, name: str) -> None:
        """Delete the recipe with all its versions."""
        with self._lock:
            folder = self._existing(name)
            if folder.is_symlink():
                folder.unlink()
                return
            removed = self._root / ".removed"
            shutil.rmtree(removed, ignore_errors=True)
            shutil.rmtree(move(folder, removed))

    def _existing(self, name: str) -> Path:
        folder = self.folder(name)
        if (folder / RECIPE).is_file():
            return folder
        close = ", ".join(get_close_matches(name, self.names()))
        hint = f"closest: {close}" if close else "`showonce list` shows them all"
        raise InputError(f'There is no recipe "{name}" ({hint}).')


def _holds_recipe(folder: Path) -> bool:
    return (folder / RECIPE).is_file() or (folder / _INCOMING).is_dir()


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def _write(folder: Path, text: str, evidence: Evidence | None) -> None:
    write_atomic(folder / RECIPE, text)
    if evidence is not None:
        write_atomic(folder / EVIDENCE, _json(evidence))


def _rewrite(folder: Path, change: Change, unwanted: Collection[str]) -> None:
    """Pictures that the new evidence does not name are deleted."""
    before, file = _read(folder / RECIPE), folder / EVIDENCE
    taught = loads(before), Evidence.model_validate_json(_read(file)) if file.exists() else Evidence()
    recipe, evidence = change(*taught)
    text, bare = dumps(recipe, over=before), dumps(recipe)
    if any(text.count(one) > bare.count(one) for one in unwanted):
        text = bare
    staged = _stage(folder)
    _write(staged, text, evidence if file.exists() else None)
    (staged / PICTURES).mkdir()
    for picture in {Path(one.picture).name for one in evidence.steps.values() if one.picture}:
        if (folder / PICTURES / picture).exists():
            shutil.copy2(folder / PICTURES / picture, staged / PICTURES)
    _publish(staged)


def _json(evidence: Evidence) -> str:
    return json.dumps(
        {"format": evidence.format} | evidence.model_dump(mode="json", exclude_defaults=True),
        indent=1,
        ensure_ascii=False,
    )


def _versions(folder: Path) -> list[Version]:
    files = [path for path in folder.glob(f"versions/*/{RECIPE}") if path.parent.name.isdecimal()]
    versions = [
        Version(int(path.parent.name), datetime.fromtimestamp(path.stat().st_mtime, UTC), path.parent)
        for path in files
    ]
    return sorted(versions, key=lambda version: version.number)


def _stage(folder: Path) -> Path:
    staged = folder / ".staged"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    return staged


def _copy(source: Path, target: Path) -> None:
    """Copy a version whole. What it lacks is written empty, so that it replaces what is there."""
    shutil.copy2(source / RECIPE, target)
    if (source / EVIDENCE).exists():
        shutil.copy2(source / EVIDENCE, target)
    else:
        write_atomic(target / EVIDENCE, Evidence().model_dump_json())
    (target / PICTURES).mkdir()
    if (source / PICTURES).exists():
        shutil.copytree(source / PICTURES, target / PICTURES, dirs_exist_ok=True)


def _archive(folder: Path) -> None:
    if (folder / RECIPE).exists():
        number = max((version.number for version in _versions(folder)), default=0) + 1
        staged = _stage(folder / "versions")
        _copy(folder, staged)
        move(staged, staged.with_name(str(number)))


def _publish(staged: Path) -> None:
    move(staged, staged.with_name(_INCOMING))
    _move_in(staged.parent)


def _move_in(folder: Path) -> None:
    """Safe to repeat after being cut off at any point."""
    incoming = folder / _INCOMING
    if not incoming.exists():
        return
    if (incoming / PICTURES).exists():
        shutil.rmtree(folder / PICTURES, ignore_errors=True)
    for name in (PICTURES, EVIDENCE, RECIPE):
        if (incoming / name).exists():
            move(incoming / name, folder / name)
    incoming.rmdir()
