"""Encrypting secrets before they enter any database, with a key that never does."""

import base64
import hashlib
import json
import secrets
from functools import cache
from typing import Any

from cryptography.fernet import Fernet, InvalidToken

from ...recipes.errors import InputError
from ...store.files import lock
from ...store.home import Home
from ...store.sealing.seal import checked_key


def encrypt(home: Home, value: object) -> str:
    return _cipher(_key(home)).encrypt(json.dumps(value).encode()).decode()


def decrypt(home: Home, sealed: str) -> Any:
    try:
        return json.loads(_cipher(_key(home)).decrypt(sealed))
    except InvalidToken:
        raise InputError(
            "Its secrets were encrypted with another SHOWONCE_QUEUE_KEY than this one."
        ) from None


def _key(home: Home) -> str:
    if home.settings.queue_key or home.database.is_shared:
        return checked_key(home.settings.queue_key)
    file, cipher = home.path / "queue.key", home.cipher
    with lock(file):
        if not file.exists():
            cipher.write(file, secrets.token_hex(32))
    return cipher.read(file)


@cache
def _cipher(key: str) -> Fernet:
    stretched = hashlib.scrypt(key.encode(), salt=b"showonce queue", n=2**14, r=8, p=1, dklen=32)
    return Fernet(base64.urlsafe_b64encode(stretched))
