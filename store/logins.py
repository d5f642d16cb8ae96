"""Signed-in browser states (cookies and storage), by site and account. Only the user can read them."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from .files import write_atomic


class SavedLogin(BaseModel):
    origin: str
    account: str | None
    saved_at: datetime
    state: dict[str, Any] = Field(repr=False)


class Logins:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, origin: str, account: str | None) -> dict[str, Any] | None:
        """With no account named, the site's only login will do."""
        login = _read(self._path(origin, account))
        if login is None and account is None:
            saved = [login for login in self.list() if login.origin == origin]
            login = saved[0] if len(saved) == 1 else None
        return login.state if login else None

    def save(self, origin: str, account: str | None, state: dict[str, Any]) -> None:
        login = SavedLogin(origin=origin, account=account, saved_at=datetime.now(UTC), state=state)
        write_atomic(self._path(origin, account), login.model_dump_json(), private=True)

    def remove(self, origin: str, account: str | None) -> bool:
        """Whether there was such a login."""
        try:
            self._path(origin, account).unlink()
        except FileNotFoundError:
            return False
        return True

    def list(self) -> Sequence[SavedLogin]:
        logins = filter(None, map(_read, self._folder.glob("*.json")))
        return sorted(logins, key=lambda login: (login.origin, login.account or ""))

    def _path(self, origin: str, account: str | None) -> Path:
        digest = hashlib.sha256(json.dumps([origin, account]).encode()).hexdigest()
        return self._folder / f"{digest[:24]}.json"


def _read(path: Path) -> SavedLogin | None:
    try:
        return SavedLogin.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):  # a damaged login is as good as an expired one
        return None
