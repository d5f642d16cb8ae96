"""Keeping the console and its worker running with no terminal, and starting them again at each sign-in."""

import hashlib
import os
import plistlib
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import Timeout
from platformdirs import user_config_path
from pydantic import BaseModel

from ..recipes.errors import ShowonceError
from ..store.files import lock, write_atomic
from ..store.home import Home

FILE, LOG = "background.key", "background.log"
_CARRIED = ("SHOWONCE_", "OPENAI_", "SSL_CERT_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_NOT_CARRIED = ("SHOWONCE_HOME", "SHOWONCE_HOME_KEY", "SHOWONCE_TOKEN")


class Kept(BaseModel):
    """How it is to run. The file is encrypted, and deleting it tells the process to end."""

    port: int
    token: str
    environment: dict[str, str]

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}/?token={self.token}"


class Background:
    def __init__(self, home: Home) -> None:
        self._home, self._file = home, home.path / FILE
        self._name = f"showonce-{hashlib.sha256(os.fsencode(home.path)).hexdigest()[:8]}"

    @property
    def is_wanted(self) -> bool:
        return self._file.exists()

    @property
    def is_running(self) -> bool:
        with suppress(Timeout), self.alone():
            return False
        return True

    @contextmanager
    def alone(self, patience: float = 0) -> Iterator[None]:
        """Raises Timeout while another process is the one in the background."""
        with lock(self._file).acquire(timeout=patience):
            yield

    def kept(self) -> Kept:
        return Kept.model_validate_json(self._home.cipher.read(self._file))

    def start(self, port: int, token: str | None = None) -> list[str]:
        """Now, and from now on. Says what a person must know."""
        if not self.is_wanted:
            names = (
                one for one in os.environ if one.upper().startswith(_CARRIED) and one not in _NOT_CARRIED
            )
            token = token or self._home.settings.token or secrets.token_hex(20)
            kept = Kept(port=port, token=token, environment={name: os.environ[name] for name in names})
            self._home.cipher.write(self._file, kept.model_dump_json())
        entry, content = self._entry()
        write_atomic(entry, content)
        if entry.suffix == ".service" and not self._home.settings.home_key:
            _call("systemctl", "--user", "enable", "--now", entry.name)
            with suppress(ShowonceError, OSError):  # or it ends when its user signs out
                _call("loginctl", "enable-linger")
        elif not self.is_running:
            self._detach()
        warning = "Its key is in SHOWONCE_HOME_KEY, so after a restart it starts only where that is set."
        return [warning] * bool(self._home.settings.home_key)

    def stop(self) -> None:
        """The process lets the runs in hand end."""
        self._file.unlink(missing_ok=True)
        entry, _ = self._entry()
        if entry.suffix == ".service" and entry.exists():
            _call("systemctl", "--user", "disable", entry.name)
        entry.unlink(missing_ok=True)

    def _command(self) -> list[str]:
        python = Path(sys.executable)
        windowless = python.with_name("pythonw.exe")
        own = ["-m", "showonce.app", "background", "run", str(self._home.path)]
        return [str(windowless if windowless.exists() else python), *own]

    def _detach(self) -> None:
        apart: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        if sys.platform == "win32":
            apart["creationflags"] = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
        subprocess.Popen(self._command(), cwd=self._home.path, start_new_session=True, **apart)

    def _entry(self) -> tuple[Path, bytes]:
        """The file by which this system starts a user's program."""
        return startup_entry(_system(), self._name, self._command())


def startup_entry(system: str, name: str, command: list[str]) -> tuple[Path, bytes]:
    if system == "win32":
        folder = Path(os.environ.get("APPDATA", Path.home()), "Microsoft/Windows/Start Menu/Programs/Startup")
        line = subprocess.list2cmdline(command).replace("%", "%%")
        return folder / f"{name}.cmd", f'@chcp 65001 >nul\r\n@start "" {line}\r\n'.encode()
    if system == "darwin":
        agent = {"Label": name, "ProgramArguments": command, "RunAtLoad": True}
        content = plistlib.dumps(agent | {"KeepAlive": {"SuccessfulExit": False}})
        return Path.home() / "Library/LaunchAgents" / f"{name}.plist", content
    if system == "systemd":
        line = shlex.join(command).replace("%", "%%").replace("$", "$$")
        unit = (
            f"[Unit]\nDescription=Showonce\n\n[Service]\nExecStart={line}\nRestart=on-failure\nRestartSec=30\n"
            "KillMode=mixed\nTimeoutStopSec=90\n\n[Install]\nWantedBy=default.target\n"
        )
        return user_config_path() / "systemd/user" / f"{name}.service", unit.encode()
    escapes = str.maketrans({'"': r'\\"', "`": r"\\`", "$": r"\\$", "\\": "\\" * 4, "%": "%%"})
    line = " ".join(f'"{part.translate(escapes)}"' for part in command)
    content = f"[Desktop Entry]\nType=Application\nName=Showonce\nExec={line}\nNoDisplay=true\n"
    return user_config_path() / "autostart" / f"{name}.desktop", content.encode()


def _system() -> str:
    if sys.platform == "linux" and shutil.which("systemctl"):
        with suppress(ShowonceError):
            _call("systemctl", "--user", "show-environment")
            return "systemd"
    return sys.platform


def _call(*command: str) -> None:
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    if ended.returncode:
        raise ShowonceError(f"{command[0]} refused: {ended.stderr.strip().rstrip('.')}.")
