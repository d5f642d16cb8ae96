"""Workflows as files that a person can edit: the code, and beside it what the code may reach."""

import io
import re
import shutil
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from ..recipes.errors import InputError
from ..recipes.recipe import check_name
from ..store.files import lock, write_atomic
from ..store.home import Home
from .grants import Grants, checked_host
from .old_grants import writes_of

FORMAT = 2
CODE, SETTINGS = "workflow.py", "workflow.yaml"
_FILE_NAME = re.compile(r"[^/:]+\.(csv|tsv|txt|xlsx?|xlsm|ods|jsonl?|pdf|docx?|png|jpe?g)", re.IGNORECASE)
Paths = Iterable[str | Path]


class Workflow(BaseModel):
    """Queued runs hold it across upgrades, so fields are only ever added."""

    name: str
    source: str
    folder: str
    """Where its relative paths start."""
    files: list[str] = []
    """Those that it may read."""
    writes: list[str]
    """Those that it may write. It has no default, so that a payload holds it even when it is empty."""
    hosts: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        if isinstance(data, dict) and "writes" not in data:
            return data | {"writes": writes_of(data["source"], data["folder"], data.get("files", []))}
        return data

    @property
    def grants(self) -> Grants:
        return Grants(
            self.name, tuple(self.files), tuple(self.hosts), Path(self.folder), writes=tuple(self.writes)
        )


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: int
    folder: str
    files: list[str] = []
    writes: list[str] = []
    hosts: list[str] = []


class WorkflowLibrary:
    """Its methods raise InputError."""

    def __init__(self, home: Home) -> None:
        self._root = home.path / "workflows"

    def names(self) -> list[str]:
        return sorted(file.parent.name for file in self._root.glob(f"*/{CODE}"))

    def folder(self, name: str) -> Path:
        """Of a workflow that exists."""
        if name not in (names := self.names()):
            close = ", ".join(get_close_matches(name, names))
            hint = f"closest: {close}" if close else "`showonce workflow list` shows them all"
            raise InputError(f'There is no workflow "{name}" ({hint}).')
        return self._root / name

    def load(self, name: str) -> Workflow:
        folder = self.folder(name)
        settings = _read_settings(folder).model_dump(exclude={"format"})
        return Workflow(name=name, source=read_source(folder / CODE), **settings)

    def save(
        self,
        name: str,
        source: str,
        files: Paths,
        writes: Paths,
        hosts: Iterable[str],
        start: Path | None = None,
    ) -> Workflow:
        """Earlier code becomes a numbered version, and earlier grants stay."""
        try:
            folder = self._root / check_name(name, "workflow")
        except ValueError as error:
            raise InputError(f"{error}.") from None
        given = _checked(files, writes, hosts)
        self._root.mkdir(mode=0o700, exist_ok=True)
        with lock(folder):
            exists = (folder / SETTINGS).exists()
            settings = _read_settings(folder) if exists else _Settings(format=FORMAT, folder="")
            settings.folder = settings.folder or str(start or Path.cwd())
            _write_settings(folder, _with(settings, given))
            if (folder / CODE).exists() and (earlier := (folder / CODE).read_bytes()) != source.encode():
                number = max((int(file.stem) for file in self.versions(name)), default=0) + 1
                write_atomic(folder / "versions" / f"{number}.py", earlier)
            write_atomic(folder / CODE, source)
        return self.load(name)

    def grant(self, name: str, files: Paths, writes: Paths, hosts: Iterable[str], revoke: bool) -> Workflow:
        folder, given = self.folder(name), _checked(files, writes, () if revoke else hosts)
        given["hosts"] += map(checked_host, hosts if revoke else ())
        with lock(folder):
            settings = _read_settings(folder)
            _write_settings(folder, _without(settings, given, name) if revoke else _with(settings, given))
        return self.load(name)

    def versions(self, name: str) -> list[Path]:
        """The files of its earlier code, oldest first."""
        files = (self._root / name / "versions").glob("*.py")
        return sorted((file for file in files if file.stem.isdecimal()), key=lambda file: int(file.stem))

    def remove(self, name: str) -> None:
        folder = self.folder(name)
        with lock(folder):
            shutil.rmtree(folder)


def read_source(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text; save it as that.") from None


def _checked(files: Paths, writes: Paths, hosts: Iterable[str]) -> dict[str, list[str]]:
    hosts = list(hosts)
    if file := next((one for one in hosts if _FILE_NAME.fullmatch(one.strip())), None):
        raise InputError(f'"{file}" is the name of a file, and not of a web host.')
    return {
        "files": absolute_paths(files),
        "writes": absolute_paths(writes),
        "hosts": [*map(checked_host, hosts)],
    }


def _with(settings: _Settings, given: dict[str, list[str]]) -> _Settings:
    joined = {kind: [*dict.fromkeys([*getattr(settings, kind), *more])] for kind, more in given.items()}
    return settings.model_copy(update=joined)


def _without(settings: _Settings, given: dict[str, list[str]], name: str) -> _Settings:
    kept = {}
    for kind, revoked in given.items():
        if unknown := set(revoked) - set(held := getattr(settings, kind)):
            raise InputError(f"{name} has no such grant for {min(unknown)}, so nothing was changed.")
        kept[kind] = [one for one in held if one not in revoked]
    return settings.model_copy(update=kept)


def absolute_paths(files: Paths) -> list[str]:
    paths = []
    for file in files:
        if not str(file).strip():  # it would grant the whole working folder
            raise InputError("A grant needs the path of a file or folder.")
        try:
            paths.append(str(Path(file).expanduser().resolve()))
        except (OSError, ValueError, RuntimeError):
            raise InputError(f"{str(file)[:200]!r} is not a path.") from None
    return paths


def _read_settings(folder: Path) -> _Settings:
    file = folder / SETTINGS
    try:
        data = YAML(typ="safe").load(read_source(file))
        if isinstance(data, dict) and data.get("format", FORMAT) not in (1, FORMAT):
            raise InputError(
                f"{file} has format {data['format']}, and this Showonce reads {FORMAT}; upgrade it."
            )
        settings = _Settings.model_validate(data)
    except YAMLError as error:
        raise InputError(f"{file} is not YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{file}: {'.'.join(map(str, fault['loc'])) or 'all'}: {fault['msg']}.") from None
    if settings.format == 1 and (folder / CODE).exists():
        settings.writes += writes_of(read_source(folder / CODE), settings.folder, settings.files)
    return settings.model_copy(update={"format": FORMAT, "hosts": [*map(checked_host, settings.hosts)]})


def _write_settings(folder: Path, settings: _Settings) -> None:
    text, yaml = io.StringIO(), YAML()
    yaml.width = 10_000
    yaml.dump(settings.model_dump(), text)
    write_atomic(folder / SETTINGS, text.getvalue())
