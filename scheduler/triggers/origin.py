"""The home folder in which a schedule's recipe and files are, where workers of several homes share it."""

import secrets
import socket
from pathlib import Path

from pydantic import BaseModel

from ...store.files import lock, write_atomic
from ...store.home import Home

_ID_FILE = "home.id"  # two machines may well have their home folders at one path


class Origin(BaseModel):
    id: str
    path: str
    host: str

    @classmethod
    def of(cls, home: Home) -> "Origin":
        file = home.path / _ID_FILE
        with lock(file):
            if not file.exists():
                write_atomic(file, secrets.token_hex(16))
        return cls(id=file.read_text(), path=str(home.path), host=socket.gethostname())

    def seen_from(self, home: Home) -> Home | None:
        """That folder, with this home's database. None if this process cannot read it."""
        if self._is_at(home.path):
            return home
        if not self._is_at(Path(self.path)):
            return None
        other = Home(self.path)
        other.settings, other.database = home.settings, home.database
        return other

    def _is_at(self, folder: Path) -> bool:
        try:
            return (folder / _ID_FILE).read_bytes() == self.id.encode()
        except OSError:
            return False
