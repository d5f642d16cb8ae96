"""Writing files safely: whole or not at all, and one process at a time."""

from pathlib import Path

from filelock import BaseFileLock, FileLock

from ..recipes.atomic import write_atomic

__all__ = ["lock", "write_atomic"]


def lock(path: Path) -> BaseFileLock:
    """A lock on `path` between processes. It ends with the process that holds it."""
    return FileLock(path.with_name(f".{path.name}.lock"))
