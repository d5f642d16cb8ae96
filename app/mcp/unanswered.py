"""The calls whose final result no client has had. The same call again is a retry, and gets the same run.

They are kept on disk, since a client that gives up often starts the server anew.
"""

import hashlib
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...store.files import write_atomic
from ...store.home import Home

RETRY_SECONDS = 3600  # after a call was last heard of, the same call is a new one


def key_of(tool: str, arguments: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps([tool, arguments], sort_keys=True).encode()).hexdigest()[:32]


class Unanswered:
    def __init__(self, home: Home) -> None:
        self._folder = home.path / "mcp"

    def run_of(self, key: str) -> str | None:
        return next((run_id for file, run_id in self._all() if file.name == key), None)

    def has(self, run_id: str) -> bool:
        return any(one == run_id for _, one in self._all())

    def keep(self, key: str, run_id: str) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        write_atomic(self._folder / key, run_id)

    def forget(self, run_id: str) -> None:
        for file, one in self._all():
            if one == run_id:
                file.unlink(missing_ok=True)

    def _all(self) -> Iterator[tuple[Path, str]]:
        """It drops those that are too old."""
        for file in self._folder.glob("[0-9a-f]" * 32):
            with suppress(FileNotFoundError):  # another server has just answered it
                if time.time() - file.stat().st_mtime > RETRY_SECONDS:
                    file.unlink()
                else:
                    yield file, file.read_text()
