"""Writing files safely: whole or not at all, and one process at a time."""

import os
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

_PAUSES = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 1)  # seconds


def write_atomic(path: Path, data: bytes | str, private: bool = False) -> None:
    """With `private`, only the user can read the file, from its first byte on."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    mode = 0o600 if private else 0o666
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> Path:
    """Windows refuses while another process reads either, as a virus scanner does with each new file."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(pause)
    return source.replace(target)


def lock(path: Path) -> BaseFileLock:
    """A lock on `path` between processes. It ends with the process that holds it."""
    return FileLock(path.with_name(f".{path.name}.lock"))
