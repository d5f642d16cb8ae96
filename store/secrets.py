"""Passwords and other secrets, each bound to a site and, if it has one, an account."""

import os
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..recipes.errors import InputError, ShowonceError
from .files import lock, write_atomic

if TYPE_CHECKING:
    from pyotp.totp import TOTP

TOTP_NAME = "totp"


@dataclass(frozen=True)
class StoredSecret:
    origin: str
    account: str | None
    name: str
    kept_in: Literal["keyring", "file"]


class _Entry(BaseModel):
    """A keyring cannot be listed, so the file names every secret, and holds those the keyring cannot."""

    origin: str
    account: str | None
    name: str
    value: str | None = None

    @property
    def key(self) -> tuple[str, str | None, str]:
        return self.origin, self.account, self.name


_ENTRIES = TypeAdapter(list[_Entry])


class Secrets:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._service = f"showonce {path.parent}"

    def get(self, origin: str, account: str | None, name: str) -> str | None:
        """The environment's value, else the account's, else the site's. With no account, the only one."""
        for variable in [*([variable_name(name, account)] if account else []), variable_name(name)]:
            if value := os.environ.get(variable):
                return value
        stored = {entry.account: entry for entry in self._entries() if entry.key[::2] == (origin, name)}
        entry = stored.get(account) or stored.get(None)
        if entry is None and account is None and len(stored) == 1:
            [entry] = stored.values()
        if entry is None:
            return None
        return self._from_keyring(entry) if entry.value is None else entry.value

    def set(self, origin: str, account: str | None, name: str, value: str) -> None:
        if not re.fullmatch(r"\w+", name):
            raise InputError(f'"{name}" is not a name for a secret: use letters, digits and _.')
        if name == TOTP_NAME:
            _generator(value)
        entry = _Entry(origin=origin, account=account, name=name)
        with lock(self._path):
            others = [other for other in self._entries() if other.key != entry.key]
            if not self._to_keyring(entry, value):
                entry.value = value
            self._write([*others, entry])

    def remove(self, origin: str, account: str | None, name: str) -> bool:
        """Whether there was such a secret."""
        with lock(self._path):
            entries = self._entries()
            entry = next((entry for entry in entries if entry.key == (origin, account, name)), None)
            if entry is None:
                return False
            if entry.value is None:
                self._delete_from_keyring(entry)
            self._write([other for other in entries if other is not entry])
            return True

    def list(self) -> Sequence[StoredSecret]:
        entries = sorted(self._entries(), key=_label)
        return [StoredSecret(*entry.key, "keyring" if entry.value is None else "file") for entry in entries]

    def one_time_code(self, origin: str, account: str | None) -> str | None:
        seed = self.get(origin, account, TOTP_NAME)
        return _generator(seed).now() if seed else None

    def _entries(self) -> Sequence[_Entry]:
        try:
            return _ENTRIES.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return []
        except ValidationError:
            raise ShowonceError(
                f"{self._path} is damaged. Mend it, or delete it and set them again."
            ) from None

    def _write(self, entries: Sequence[_Entry]) -> None:
        write_atomic(self._path, _ENTRIES.dump_json([*entries], indent=1), private=True)

    def _to_keyring(self, entry: _Entry, value: str) -> bool:
        import keyring.errors

        try:
            keyring.set_password(self._service, _label(entry), value)
            return keyring.get_password(self._service, _label(entry)) == value  # a disabled one drops it
        except keyring.errors.KeyringError:
            return False

    def _from_keyring(self, entry: _Entry) -> str | None:
        import keyring.errors

        try:
            return keyring.get_password(self._service, _label(entry))
        except keyring.errors.KeyringError:
            raise ShowonceError(
                f"The secret {entry.name} for {entry.origin} is in a keyring that is locked or out of reach. "
                f"Unlock it, or set {variable_name(entry.name)}."
            ) from None

    def _delete_from_keyring(self, entry: _Entry) -> None:
        import keyring.errors

        try:
            with suppress(keyring.errors.PasswordDeleteError):  # already gone
                keyring.delete_password(self._service, _label(entry))
        except keyring.errors.KeyringError:
            raise ShowonceError("The keyring is locked or out of reach. Nothing was removed.") from None


def variable_name(name: str, account: str | None = None) -> str:
    """The environment variable that overrides a secret."""
    return "SHOWONCE_SECRET_" + re.sub(r"\W", "_", f"{account}_{name}" if account else name).upper()


def _label(entry: _Entry) -> str:
    return f"{entry.origin} {entry.name} {entry.account or ''}".rstrip()


def _generator(seed: str) -> "TOTP":
    from pyotp import parse_uri
    from pyotp.totp import TOTP

    seed = seed.strip()
    # The site chose the seed's length, so a warning about it is of no use. An error could quote the seed.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        is_address = seed.startswith("otpauth:")
        generator = parse_uri(seed) if is_address else TOTP(re.sub(r"[\s-]", "", seed))
        if isinstance(generator, TOTP) and len(generator.byte_secret()) >= 10:
            return generator
    raise InputError(
        "A totp secret is the site's set-up key (base32) or otpauth://totp/ address, not a code."
    )
