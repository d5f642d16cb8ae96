"""Passwords and other secrets, each bound to a site and, if it has one, an account. Encrypted."""

import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ..recipes.addresses import split_credentials
from ..recipes.errors import InputError, ShowonceError
from ..recipes.recipe import site_of
from .files import lock, write_atomic
from .secrecy import variables
from .secrecy.cipher import Cipher, NoKey, Place, keyring_errors, place_of

if TYPE_CHECKING:
    from pyotp.totp import TOTP

TOTP_NAME = "totp"
HTTP_AUTH = "http_auth"  # user:password, for a site that asks in the browser's own dialog
_SHORTEST_SEED = 10  # bytes; a code that was pasted in its place has fewer


@dataclass(frozen=True)
class StoredSecret:
    origin: str
    account: str | None
    name: str
    kept_in: Place  # its key


class _Entry(BaseModel):
    """The first release kept a value in clear, or else in the keyring."""

    origin: str
    account: str | None
    name: str
    sealed: str | None = None
    value: str | None = Field(default=None, repr=False)

    @property
    def key(self) -> tuple[str, str | None, str]:
        return self.origin, self.account, self.name

    @property
    def is_in_keyring(self) -> bool:
        return self.sealed is None and self.value is None

    @property
    def kept_in(self) -> Place:
        return "keyring" if self.is_in_keyring else place_of(self.sealed or "") or "file"


_ENTRIES = TypeAdapter(list[_Entry])


class Secrets:
    def __init__(self, path: Path, cipher: Cipher) -> None:
        self._path, self._cipher = path, cipher
        self._service = f"showonce {path.parent}"

    def get(self, origin: str, account: str | None, name: str) -> str | None:
        """The site's variable, else the account's secret, else the site's. With no account, the only one."""
        if value := variables.given(origin, account, name):
            return value
        stored = {entry.account: entry for entry in self._entries() if entry.key[::2] == (origin, name)}
        entry = stored.get(account) or stored.get(None)
        if entry is None and account is None and len(stored) == 1:
            [entry] = stored.values()
        return self._value(entry) if entry else None

    def stored(self, origin: str, account: str | None, name: str) -> str:
        """Exactly that entry's value. Raises ShowonceError unless it opens."""
        values = (self._value(entry) for entry in self._entries() if entry.key == (origin, account, name))
        if (value := next(values, None)) is None:
            raise NoKey(f"The secret {name} for {origin} is not here.")
        return value

    def set(self, origin: str, account: str | None, name: str, value: str) -> None:
        if not re.fullmatch(r"\w+", name):
            raise InputError(f'"{name}" is not a name for a secret: use letters, digits and _.')
        if name == TOTP_NAME:
            _generator(value)
        if name == HTTP_AUTH and ":" not in value:
            raise InputError(f"An {HTTP_AUTH} secret is the user, a colon and the password.")
        with lock(self._path):
            self._put(self._sealed(origin, account, name, value))

    def take_from(self, address: str) -> str:
        """The address without its user and password, which become its site's secret."""
        plain, credentials = split_credentials(address)
        if credentials:
            origin = site_of(plain)
            self.set(origin, None, HTTP_AUTH, credentials)
        return plain

    def remove(self, origin: str, account: str | None, name: str) -> bool:
        """Whether there was such a secret."""
        with lock(self._path):
            entries = self._entries()
            entry = next((entry for entry in entries if entry.key == (origin, account, name)), None)
            if entry is None:
                return False
            if entry.is_in_keyring and not self._delete_from_keyring(entry):
                raise ShowonceError("The keyring is locked or out of reach. Nothing was removed.")
            self._write([other for other in entries if other is not entry])
            return True

    def list(self) -> Sequence[StoredSecret]:
        return [StoredSecret(*entry.key, entry.kept_in) for entry in sorted(self._entries(), key=_label)]

    def check(self) -> None:
        """Raises ShowonceError unless every secret opens."""
        for entry in self._entries():
            self._value(entry)

    def one_time_code(self, origin: str, account: str | None) -> str | None:
        seed = self.get(origin, account, TOTP_NAME)
        return _generator(seed).now() if seed else None

    def http_credentials(
        self, origin: str, account: str | None = None, or_password: bool = False
    ) -> str | None:
        """`or_password` is for a site with no form to sign in by: the account's name is then the user."""
        if (credentials := self.get(origin, account, HTTP_AUTH)) or not (or_password and account):
            return credentials
        return (password := self.get(origin, account, "password")) and f"{account}:{password}"

    def encrypt_clear(self) -> None:
        """Those in the keyring move too: they were kept by the folder's path, so no copy of it had them."""
        if all(entry.sealed for entry in self._entries()):
            return
        with lock(self._path):
            for entry in self._entries():
                with suppress(NoKey):
                    if not entry.sealed and (value := self._value(entry)) is not None:
                        self._put(self._sealed(*entry.key, value))

    def _sealed(self, origin: str, account: str | None, name: str, value: str) -> _Entry:
        sealed = self._cipher.seal(value, json.dumps([origin, account, name]))
        return _Entry(origin=origin, account=account, name=name, sealed=sealed)

    def _value(self, entry: _Entry) -> str | None:
        if entry.sealed:
            what = f"The secret {entry.name} for {entry.origin}"
            return self._cipher.open(entry.sealed, json.dumps(entry.key), what)
        return self._from_keyring(entry) if entry.is_in_keyring else entry.value

    def _put(self, entry: _Entry) -> None:
        entries = self._entries()
        self._write([*(other for other in entries if other.key != entry.key), entry])
        if any(other.key == entry.key and other.is_in_keyring for other in entries):
            self._delete_from_keyring(entry)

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
        data = _ENTRIES.dump_json([*entries], indent=1, exclude_defaults=True)
        write_atomic(self._path, data, private=True)

    def _from_keyring(self, entry: _Entry) -> str | None:
        import keyring

        try:
            return keyring.get_password(self._service, _label(entry))
        except keyring_errors():
            raise NoKey(
                f"The secret {entry.name} for {entry.origin} is in a keyring that is locked or out of reach. "
                f"Unlock it, or set {variables.variable_name(entry.origin, None, entry.name)}."
            ) from None

    def _delete_from_keyring(self, entry: _Entry) -> bool:
        import keyring.errors

        try:
            with suppress(keyring.errors.PasswordDeleteError):  # already gone
                keyring.delete_password(self._service, _label(entry))
        except keyring_errors():
            return False
        return True


def _label(entry: _Entry) -> str:
    return f"{entry.origin} {entry.name} {entry.account or ''}".rstrip()


def _generator(seed: str) -> "TOTP":
    from pyotp import parse_uri
    from pyotp.totp import TOTP

    seed = seed.strip()
    # The site chose the seed's length, so a warning about it is of no use. An error could quote the seed.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        is_address = seed.startswith("otpauth:")
        unlabelled = re.sub(r"(?<=//totp/)[^?]*", "account", seed)  # pyotp refuses a label of another issuer
        generator = parse_uri(unlabelled) if is_address else TOTP(re.sub(r"[\s-]", "", seed))
        if isinstance(generator, TOTP) and len(generator.byte_secret()) >= _SHORTEST_SEED:
            return generator
    raise InputError(
        "A totp secret is the site's set-up key (base32) or otpauth://totp/ address, not a code."
    )
