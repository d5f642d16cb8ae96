"""Encrypting what is secret in the home folder, with a key that is kept outside it.

The key is the user's and not the folder's, so a copy of the folder opens for that user and for nobody else.
"""

import base64
import hashlib
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple, cast, get_args

from platformdirs import user_config_path

from ...recipes.errors import InputError, ShowonceError
from ..files import lock, write_atomic

VARIABLE = "SHOWONCE_HOME_KEY"
SHORTEST_KEY = 32
_NONCE = 12  # bytes
_IN_KEYRING = ("showonce", "home key")

Place = Literal["variable", "keyring", "file"]
_PLACES: tuple[Place, ...] = get_args(Place)


class NoKey(ShowonceError):
    """The key is out of reach, or there is nowhere to keep one."""


class Key(NamedTuple):
    place: Place
    text: str

    @property
    def id(self) -> str:
        return self._derive("id").hex()[:8]

    @property
    def material(self) -> bytes:
        return self._derive("encryption")

    def _derive(self, purpose: str) -> bytes:
        return hashlib.sha256(f"showonce {purpose} {self.text}".encode()).digest()

    def __repr__(self) -> str:
        return f"Key({self.place}, {self.id})"


def key_file() -> Path:
    # In no folder named showonce: on macOS and Windows, that would be the default home folder.
    return user_config_path() / "showonce.key"


def place_of(sealed: str) -> Place | None:
    """Where the key was when this was encrypted. None for a text in clear."""
    place = sealed.partition(":")[0]
    return cast(Place, place) if place in _PLACES and sealed.count(":") == 2 else None


class Cipher:
    def __init__(self, home: Path, given: str | None) -> None:
        """`given` is the variable's value: one key, or several between commas. The first encrypts."""
        self._home, self._given = home, given
        self._found: dict[str, Key] = {}  # by id; a keyring is slow to ask

    def seal(self, text: str, label: str) -> str:
        """It opens only under the same label, so a site's secret cannot be moved to another's entry."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        key, nonce = self.key(), os.urandom(_NONCE)
        data = nonce + AESGCM(key.material).encrypt(
            nonce, text.encode(errors="surrogatepass"), label.encode()
        )
        return f"{key.place}:{key.id}:{base64.b64encode(data).decode()}"

    def open(self, sealed: str, label: str, what: str) -> str:
        """`what` begins the sentence that says why it does not open."""
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        try:
            place, key_id, encoded = sealed.split(":")
            key = self._found.get(key_id) or next((one for one in self.keys() if one.id == key_id), None)
            if key is None:
                raise NoKey(_missing(what, place))
            self._found[key_id], data = key, base64.b64decode(encoded)
            text = AESGCM(key.material).decrypt(data[:_NONCE], data[_NONCE:], label.encode())
        except (InvalidTag, ValueError):
            raise ShowonceError(f"{what} is damaged. Store it again.") from None
        return text.decode(errors="surrogatepass")

    def write(self, path: Path, text: str) -> None:
        """A file that is one secret."""
        write_atomic(path, self.seal(text, path.name), private=True)

    def read(self, path: Path) -> str:
        text = path.read_text(encoding="utf-8").strip()
        return self.open(text, path.name, str(path)) if place_of(text) else text

    def encrypt_file(self, path: Path) -> None:
        """If it is there, and in clear."""
        if path.exists() and not place_of(path.read_text(encoding="utf-8")):
            with lock(path):
                self.write(path, self.read(path))

    def key(self) -> Key:
        """The one that encrypts: the variable's, else one that is in use, else the user's own."""
        key = next(iter([*self._from_variable(), *self._found.values()]), None) or self._users_own()
        return self._found.setdefault(key.id, key)

    def keys(self) -> Iterator[Key]:
        """All that are within reach, the quickest to find first."""
        yield from self._from_variable()
        yield from _from_file()
        yield from _from_keyring()

    def exported(self) -> str:
        """All those keys as SHOWONCE_HOME_KEY takes them, the one that encrypts first."""
        return ",".join(dict.fromkeys(key.text for key in (self.key(), *self.keys())))

    def _from_variable(self) -> list[Key]:
        keys = _split("variable", self._given)
        if any(len(key.text) < SHORTEST_KEY for key in keys):
            raise InputError(
                f"{VARIABLE} needs at least {SHORTEST_KEY} characters (`openssl rand -hex 32` makes one)."
            )
        return keys

    def _users_own(self) -> Key:
        if kept := _from_keyring():
            return kept[0]
        file, made = key_file(), secrets.token_hex(32)
        try:
            with lock(file):  # of two that start together, the second must not replace the first one's key
                if kept := _from_keyring(or_store=made) or _from_file():
                    return kept[0]
                if not file.resolve().is_relative_to(self._home):
                    write_atomic(file, made, private=True)
                    return Key("file", made)
            cause = "would be inside the home folder"
        except OSError as error:
            cause = f"cannot be written ({error.strerror})"
        raise NoKey(
            f"There is no keyring, and {file} {cause}, so the key to your secrets has no place. "
            f"Set {VARIABLE} (`openssl rand -hex 32` makes one)."
        )


def _split(place: Place, text: str | None) -> list[Key]:
    return [Key(place, part.strip()) for part in (text or "").split(",") if part.strip()]


def _from_file() -> list[Key]:
    try:
        return _split("file", key_file().read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, UnicodeDecodeError):
        raise NoKey(f"{key_file()} holds the key to your secrets, and cannot be read.") from None


def keyring_errors() -> tuple[type[Exception], ...]:
    """Windows' own come through as they are, such as in a session that has no credential store."""
    from keyring.errors import KeyringError

    if sys.platform != "win32":
        return (KeyringError,)
    return KeyringError, OSError, import_module("win32ctypes.pywin32.pywintypes").error


def _from_keyring(or_store: str | None = None) -> list[Key]:
    import keyring

    with suppress(*keyring_errors()):
        if or_store and keyring.get_password(*_IN_KEYRING) is None:
            keyring.set_password(*_IN_KEYRING, or_store)
        return _split("keyring", keyring.get_password(*_IN_KEYRING))  # a disabled one drops what it is given
    return []


def _missing(what: str, place: str) -> str:
    kept = {
        "variable": f"a {VARIABLE} that is not set here",
        "keyring": "a key in a keyring that is locked, or is another machine's or user's",
    }.get(place, f"a key that is not in {key_file()}")
    return (
        f"{what} is encrypted with {kept}. Run `showonce secret key` where it was stored, "
        f"and set {VARIABLE} here to what that prints. Nothing is lost."
    )
