"""The files that a workflow may read, those that it may write, and the hosts that it may reach."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from ..recipes.errors import InputError
from ..recipes.recipe import DEFAULT_PORTS
from ..recipes.shell import quoted
from .action import ActionFailed, Wanted

_HOST = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)*|[0-9a-f:.]+")
# The rest of the home folder holds secrets, or decides what runs and what it may do.
_OPEN_IN_HOME = ("files", "runs", "uploads")
VERBS = {"file": "read", "write": "write", "host": "reach"}  # by the KIND in --allow-KIND


@dataclass(frozen=True)
class Grants:
    workflow: str = "NAME"
    files: tuple[str, ...] = ()  # files and folders to read
    hosts: tuple[str, ...] = ()
    folder: Path = field(default_factory=Path.cwd)  # where relative paths start
    caller: "Grants | None" = None  # a sub-workflow reaches only what its caller may reach too
    home: Path | None = None
    own_file: Callable[[str], Path | None] = lambda _: None  # finds a download or attachment of this run
    writes: tuple[str, ...] = ()  # files and folders to write
    written: set[Path] = field(default_factory=set)  # by this run, which may read them back

    def within(self, caller: "Grants") -> "Grants":
        return replace(
            self, caller=caller, home=caller.home, own_file=caller.own_file, written=caller.written
        )

    def readable(self, path: str) -> Path:
        """The file, with every link followed. Raises ActionFailed."""
        if own := self.own_file(path):
            return own
        if (file := self._resolved(path)) not in self.written:
            self._require(lambda grants: grants._covers(grants.files, file), "file", str(file))
        return file

    def writable(self, path: str) -> Path:
        """The file, with every link followed. Raises ActionFailed."""
        file = self._resolved(path)
        self._require(lambda grants: grants._covers(grants.writes, file), "write", str(file))
        return file

    def _resolved(self, path: str) -> Path:
        try:
            file = (self.folder / Path(path).expanduser()).resolve()
        except (OSError, ValueError, RuntimeError):
            raise ActionFailed("stopped", f"{path[:200]!r} is not a path.") from None
        inside_home = (
            file.relative_to(self.home).parts if self.home and file.is_relative_to(self.home) else ()
        )
        if inside_home and inside_home[0] not in _OPEN_IN_HOME:
            raise ActionFailed("stopped", f"{file} is Showonce's own, and no workflow may use it.")
        return file

    def reach(self, url: str) -> None:
        """Raises ActionFailed unless the address is on a granted host."""
        try:
            parts = urlsplit(url)
            host, port = _ascii(parts.hostname or ""), parts.port or DEFAULT_PORTS[parts.scheme]
        except (ValueError, KeyError):
            raise ActionFailed("stopped", f'"{url[:200]}" is not an http or https address.') from None
        self._require(
            lambda grants: any(_matches(granted, host, port) for granted in grants.hosts),
            "host",
            _joined(host, parts.port),
        )

    def _covers(self, granted: tuple[str, ...], file: Path) -> bool:
        return any(file.is_relative_to((self.folder / Path(one).expanduser()).resolve()) for one in granted)

    def _require(self, allows: Callable[["Grants"], bool], kind: str, what: str) -> None:
        if not allows(self):
            command = f"showonce workflow grant {self.workflow} --allow-{kind} {quoted(what)}"
            raise ActionFailed(
                "stopped",
                f"{self.workflow} may not {VERBS[kind]} {what}. To allow it: `{command}`.",
                Wanted(self.workflow, kind, what),
            )
        if self.caller:
            self.caller._require(allows, kind, what)


def checked_host(text: str) -> str:
    """`example.com`, `example.com:8443` or `*.example.com`, also from a whole address. Raises InputError."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"//{text.strip()}")
        return _joined(_ascii(parts.hostname or ""), parts.port)
    except ValueError:
        raise InputError(f'"{text}" is not a host such as example.com or *.example.com.') from None


def _ascii(host: str) -> str:
    host = host.rstrip(".").encode("idna").decode()
    if not _HOST.fullmatch(host):
        raise ValueError(host)
    return host


def _joined(host: str, port: int | None) -> str:
    return (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")


def _matches(granted: str, host: str, port: int) -> bool:
    parts = urlsplit(f"//{checked_host(granted)}")
    name = parts.hostname or ""
    is_same = host.endswith(name[1:]) if name.startswith("*.") else host == name
    return is_same and parts.port in (None, port)
