"""What every benchmark app offers: install once, start, reset, snapshot, stop."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal, Self

from filelock import FileLock
from platformdirs import user_cache_path
from uv import find_uv_bin

from ..content import Snapshot

Release = Literal["old", "new"]
USER = "admin"
PASSWORD = "demo-pass-123"
SITES = Path(__file__).parent / "sites"
CACHE = Path(os.environ.get("SHOWONCE_BENCH_CACHE") or user_cache_path("showonce-bench"))
START_SECONDS = 120


class App(ABC):
    """One release of a real app on a free loopback port: `with Django("old") as app: app.url`."""

    name: ClassVar[str]
    versions: ClassVar[dict[Release, str]]
    user: ClassVar[str] = USER
    login_path: ClassVar[str]  # a pattern for where the password is posted
    session_cookie: ClassVar[str]  # how the cookie's name starts
    account: ClassVar[str | None] = None  # the system user to run as, if not ours

    def __init__(self, release: Release = "old") -> None:
        self.release: Release = release
        self.version = self.versions[release]
        self.installed = CACHE / f"{self.name}-{self.version}"
        self.site = SITES / self.name

    @abstractmethod
    def install(self) -> None:
        """Put the program and its seeded data in `self.installed`."""

    @abstractmethod
    def command(self) -> Sequence[str | Path]:
        """What serves `self.data` on `self.port`."""

    @abstractmethod
    def reset(self) -> None:
        """Go back to the seeded content. Logins stay valid."""

    @abstractmethod
    def snapshot(self) -> Snapshot:
        """All content, drafts included; no sessions, logs or interface state."""

    def clone(self, kind: str, name: str, new_name: str) -> None:
        """Add a copy of a record under another name, or the same one. Only traps need this and `rename`."""
        raise NotImplementedError

    def rename(self, kind: str, name: str, new_name: str) -> None:
        raise NotImplementedError

    def environment(self) -> dict[str, str]:
        return {}

    def prepare(self) -> None:
        """Fill the empty data folder before the server starts."""
        self.reset()

    def ensure_installed(self) -> None:
        sources = sorted(p for p in self.site.rglob("*") if p.is_file() and p.suffix != ".pyc")
        stamp = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        ready = self.installed / "ready"
        self.installed.mkdir(parents=True, exist_ok=True)
        with FileLock(self.installed / "lock"):
            if not ready.exists() or ready.read_text() != stamp:
                print(f"Installing {self.name} {self.version} in {self.installed}", file=sys.stderr)
                self.install()
                ready.write_text(stamp)

    def start(self) -> None:
        self.ensure_installed()
        self.data = Path(tempfile.mkdtemp(prefix=f"bench-{self.name}-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port: int = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.prepare()
        self.launch()

    def launch(self) -> None:
        log = self.data / "server.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(),
                cwd=self.data,
                env=os.environ | self.environment(),
                user=self.account,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        self.halt()
        raise RuntimeError(f"{self.name} {self.version} did not start:\n{log.read_text()[-2000:]}")

    def halt(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def stop(self) -> None:
        self.halt()
        shutil.rmtree(self.data, ignore_errors=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def python(self) -> Path:
        return self.installed / "venv/bin/python"

    def install_python(self, *requirements: str) -> None:
        """The old releases run on nothing later than Python 3.11."""
        uv = find_uv_bin()
        if not self.python.exists():
            python = sys.executable if sys.version_info[:2] == (3, 11) else "3.11"
            run(uv, "venv", "--clear", "--python", python, self.installed / "venv")
        run(uv, "pip", "install", "--compile-bytecode", "--python", self.python, *requirements)


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout
