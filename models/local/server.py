"""The embedded model: llama.cpp in a process of its own, on loopback behind a random key.

Every command of one home shares that process. It holds a lock while it lives, and says where it listens on
a card that only the user can read. Callers touch the card; when it goes stale or missing, the process ends.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from ...store.files import lock
from ..errors import ModelError
from ..extras import require

START_TIMEOUT, STOP_TIMEOUT = 300, 30
IDLE_SECONDS = 300.0
MAX_THREADS = 8
_APART = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW if sys.platform == "win32" else 0


class Card(NamedTuple):
    address: str
    key: str
    pid: int


def model_file(folder: Path) -> Path:
    return folder / "local.gguf"


def card_file(model: Path) -> Path:
    return model.with_name("warm.json")


def default_threads() -> int:
    """Half the cores: llama.cpp's threads wait for each other, and nearly stall when one is kept waiting."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores // 2, MAX_THREADS))


class EmbeddedServer:
    def __init__(self, model: Path, threads: int | None = None, idle: float | None = None) -> None:
        self.model = model
        self.threads = threads or default_threads()
        self.idle = idle or IDLE_SECONDS
        self._card = card_file(model)

    def warm(self) -> Card | None:
        """Where the model listens, if it is loaded."""
        with suppress(Timeout), lock(self._card).acquire(blocking=False):
            return None
        with suppress(FileNotFoundError):
            return Card(**json.loads(self._card.read_bytes()))
        return None

    async def start(self) -> Card:
        """Load the model, unless it is warm."""
        self._touch()
        if card := self.warm():
            return card
        require("llm")
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.serve"]
                + [str(order) for order in (self.model, self.threads, self.idle)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # it outlives this command, and its Ctrl-C
                creationflags=_APART,
            )
            assert process.stdout
            ready = b""
            try:
                ready = await asyncio.wait_for(asyncio.to_thread(process.stdout.readline), START_TIMEOUT)
            except TimeoutError:
                raise ModelError(f"The local model did not load within {START_TIMEOUT} s.") from None
            finally:
                if not ready:
                    process.kill()
                    process.wait()
                process.stdout.close()
            if ready:
                threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
                return Card(**json.loads(ready))
            log.seek(0)
            said = " ".join(log.read().decode(errors="replace").strip().splitlines()[:1])[:300]
        raise ModelError(
            f"The local model {self.model} did not load ({said or f'exit code {process.returncode}'}). "
            "Install it again with `showonce model install`."
        )

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        """A reply can take longer than the idle time."""

        async def keep_touching() -> None:
            while True:
                self._touch()
                await asyncio.sleep(min(1.0, self.idle / 4))

        touching = asyncio.create_task(keep_touching())
        try:
            yield
        finally:
            touching.cancel()

    def stop(self) -> bool:
        """Whether there was a process to stop."""
        if self.warm() is None:
            return False
        self._card.unlink(missing_ok=True)
        with suppress(Timeout), lock(self._card).acquire(timeout=STOP_TIMEOUT):
            return True
        raise ModelError(f"The local model did not stop within {STOP_TIMEOUT} s.")

    def _touch(self) -> None:
        with suppress(FileNotFoundError):
            os.utime(self._card)
