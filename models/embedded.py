"""The embedded model: llama.cpp in a child process, on loopback behind a random key."""

import asyncio
import json
import os
import secrets
import shlex
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .errors import ModelError

LOCAL_PACKAGES = {"gguf": "gguf", "huggingface_hub": "huggingface-hub", "xllamacpp": "xllamacpp"}
START_TIMEOUT = 300
MAX_THREADS = 8


def model_file(folder: Path) -> Path:
    return folder / "local.gguf"


def require_local_packages() -> None:
    if absent := [package for module, package in LOCAL_PACKAGES.items() if find_spec(module) is None]:
        command = shlex.join([sys.executable, "-m", "pip", "install", *absent])
        raise ModelError(
            f'The local model needs the "local" extra. Run `{command}`, '
            'or `pip install ".[local]"` in a clone of Showonce.'
        )


def default_threads() -> int:
    """Half the cores: llama.cpp's threads wait for each other, and nearly stall when one is kept waiting."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores // 2, MAX_THREADS))


class EmbeddedServer:
    def __init__(self, model: Path, threads: int | None = None) -> None:
        self.model = model
        self.threads = threads or default_threads()
        self.key = secrets.token_urlsafe(32)
        self.process: subprocess.Popen[bytes] | None = None

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    async def start(self) -> str:
        """Load the model and give the endpoint's address."""
        require_local_packages()
        with tempfile.TemporaryFile() as log:
            self.process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                start_new_session=True,  # Ctrl-C is for the parent, which may still want the model
            )
            assert process.stdin and process.stdout
            orders = {"model": str(self.model), "key": self.key, "threads": self.threads}
            process.stdin.write(json.dumps(orders).encode() + b"\n")
            address = b""
            try:
                address = await asyncio.wait_for(asyncio.to_thread(process.stdout.readline), START_TIMEOUT)
            except TimeoutError:
                raise ModelError(f"The local model did not load within {START_TIMEOUT} s.") from None
            finally:
                if not address:
                    self.stop()
            if not address:
                log.seek(0)
                said = " ".join(log.read().decode(errors="replace").strip().splitlines()[:1])[:300]
                cause = said or f"exit code {process.returncode}"
                raise ModelError(
                    f"The local model {self.model} did not load ({cause}). "
                    "Install it again with `showonce model install`."
                )
        return address.decode().strip() + "/v1"

    def stop(self) -> None:
        if process := self.process:
            self.process = None
            with process:  # closes the pipes and waits
                process.kill()
