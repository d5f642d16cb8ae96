"""`showonce worker` in a process of its own, to be stopped, killed or frozen with its browser."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-c", "from showonce.app.cli import main; main()"]
QUEUE_KEY = "k" * 20


def until(condition: Callable[[], object], seconds: float = 120, pause: float = 0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still not so after {seconds} s.")
        time.sleep(pause)
    return value


class WorkerProcess:
    def __init__(self, home: Path, url: str | None, *options: str, **settings: str) -> None:
        home.mkdir(parents=True, exist_ok=True)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SHOWONCE_")}
        environment |= {
            "SHOWONCE_HOME": str(home),
            "SHOWONCE_MODEL": "none",
            "SHOWONCE_HOME_KEY": os.environ.get("SHOWONCE_HOME_KEY", ""),
            "SHOWONCE_BROWSER": os.environ.get("SHOWONCE_BROWSER", ""),
            "SHOWONCE_DATABASE_URL": url or "",
            "SHOWONCE_QUEUE_KEY": QUEUE_KEY if url else "",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "TMPDIR": str(home),  # a killed browser leaves its profile behind
            **settings,
        }
        self._log = home / f"worker-{time.time_ns()}.log"
        with self._log.open("w") as log:
            command = [*COMMAND, "worker", *options]
            self.process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=log)

    def __enter__(self) -> "WorkerProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def log(self) -> str:
        return self._log.read_text()

    @property
    def is_ready(self) -> bool:
        return "is ready" in self.log

    def until(self, condition: Callable[[], object] = lambda: True) -> None:
        """As `until`, once it is ready. It must not end meanwhile."""
        until(lambda: self.process.poll() is not None or (self.is_ready and condition()))
        assert self.process.poll() is None, self.log

    def family(self) -> list[psutil.Process]:
        """The worker, Playwright's driver and the browser."""
        with suppress(psutil.NoSuchProcess):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def signal_all(self, number: int) -> None:
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)

    def kill(self) -> None:
        self.signal_all(signal.SIGKILL)
        self.process.wait()

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(180)
