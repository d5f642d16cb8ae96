"""What a person has dealt with in the console's inbox: ids of repairs, and of runs that wanted a login."""

from pathlib import Path

from .files import lock


class Seen:
    def __init__(self, path: Path) -> None:
        self._path = path

    def ids(self) -> set[str]:
        return set(self._path.read_text(encoding="utf-8").split()) if self._path.exists() else set()

    def add(self, id: str) -> None:
        with lock(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write(f"{id}\n")
