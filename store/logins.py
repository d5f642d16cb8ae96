"""Signed-in browser states (cookies and storage), by site and account, encrypted."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from ..recipes.errors import ShowonceError
from .files import lock, write_atomic
from .secrecy.cipher import Cipher, NoKey

_ENCRYPTED = b'{"sealed"'  # how such a file begins


class SavedLogin(BaseModel):
    origin: str
    account: str | None
    saved_at: datetime
    state: dict[str, Any] = Field(repr=False)  # empty if it cannot be opened


class _File(BaseModel):
    sealed: str | None = None
    origin: str
    account: str | None
    saved_at: datetime
    state: dict[str, Any] = Field(default={}, repr=False, exclude=True)  # as the first release kept it

    @property
    def label(self) -> str:
        return json.dumps(["login", self.origin, self.account])


class Logins:
    def __init__(self, folder: Path, cipher: Cipher) -> None:
        self._folder, self._cipher = folder, cipher

    def load(self, origin: str, account: str | None) -> dict[str, Any] | None:
        """With no account named, the site's only login will do. One that does not open is as if expired."""
        file = self._find(origin, account)
        return (self._state(file) or None) if file else None

    def why_locked(self, origin: str, account: str | None) -> str | None:
        """If there is a login, and its key is missing."""
        try:
            if file := self._find(origin, account):
                self._open(file)
        except ShowonceError as error:
            return str(error)
        return None

    def save(self, origin: str, account: str | None, state: dict[str, Any]) -> None:
        with lock(self._folder):
            self._write(_File(origin=origin, account=account, saved_at=datetime.now(UTC), state=state))

    def remember(self, origin: str, account: str | None, state: dict[str, Any]) -> None:
        """As `save`, for a run: one that can sign in need not stop because its login cannot be kept."""
        with suppress(NoKey):
            self.save(origin, account, state)

    def remove(self, origin: str, account: str | None) -> bool:
        """Whether there was such a login."""
        try:
            self._path(origin, account).unlink()
        except FileNotFoundError:
            return False
        return True

    def list(self) -> Sequence[SavedLogin]:
        return [
            SavedLogin(origin=one.origin, account=one.account, saved_at=one.saved_at, state=self._state(one))
            for one in sorted(self._files(), key=lambda one: (one.origin, one.account or ""))
        ]

    def encrypt_clear(self) -> None:
        for path in self._folder.glob("*.json"):
            with path.open("rb") as stream:
                if stream.read(len(_ENCRYPTED)) == _ENCRYPTED:
                    continue
            with lock(self._folder):
                if (file := _read(path)) and not file.sealed:
                    self._write(file, path)

    def _files(self) -> Sequence[_File]:
        return [*filter(None, map(_read, self._folder.glob("*.json")))]

    def _find(self, origin: str, account: str | None) -> _File | None:
        file = _read(self._path(origin, account))
        if file is None and account is None:
            saved = [one for one in self._files() if one.origin == origin]
            return saved[0] if len(saved) == 1 else None
        return file if file and file.origin == origin else None

    def _state(self, file: _File) -> dict[str, Any]:
        try:
            return self._open(file)
        except ShowonceError:
            return {}

    def _open(self, file: _File) -> dict[str, Any]:
        if file.sealed is None:
            return file.state
        return json.loads(self._cipher.open(file.sealed, file.label, f"The saved login for {file.origin}"))

    def _write(self, file: _File, path: Path | None = None) -> None:
        file.sealed = self._cipher.seal(json.dumps(file.state), file.label)
        write_atomic(path or self._path(file.origin, file.account), file.model_dump_json(), private=True)

    def _path(self, origin: str, account: str | None) -> Path:
        digest = hashlib.sha256(json.dumps([origin, account]).encode()).hexdigest()
        return self._folder / f"{digest[:24]}.json"


def _read(path: Path) -> _File | None:
    try:
        return _File.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):  # a damaged login is as good as an expired one
        return None
