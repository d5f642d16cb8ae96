"""The whole home folder as one file."""

import base64
import hashlib
import json
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel

from ...recipes.errors import InputError
from ...store.files import move
from ...store.home import Home
from .. import background

MANIFEST, DATABASE, FORMAT = "backup.json", "showonce.db", 1
SHORTEST_PASSPHRASE = 12
# Models can be fetched again, and the rest belongs to the processes that run now.
_LEFT_OUT = {
    "models",
    "fitted",
    "running",
    "jobs",
    "parsed-recipes.json",
    "home.id",
    background.FILE,
    background.LOG,
}


class Manifest(BaseModel):
    format: int
    showonce: str
    home: str  # where it was, since runs and schedules name its files
    salt: str = ""
    keys: str = ""  # that open its secrets, encrypted with the passphrase

    def opened_keys(self, passphrase: str) -> str:
        try:
            return _lock(passphrase, self.salt).decrypt(self.keys).decode()
        except InvalidToken:
            raise InputError("That is not the passphrase of this backup. Nothing was restored.") from None


def back_up(home: Home, out: Path, passphrase: str | None = None) -> list[str]:
    """Says what it lacks. With a passphrase, its secrets and logins also open on another computer."""
    if passphrase is not None and len(passphrase) < SHORTEST_PASSPHRASE:
        raise InputError(f"A passphrase needs at least {SHORTEST_PASSPHRASE} characters.")
    manifest, out = Manifest(format=FORMAT, showonce=version("showonce"), home=str(home.path)), out.resolve()
    if passphrase:
        keys = home.cipher.exported()
        manifest.salt = os.urandom(16).hex()
        manifest.keys = _lock(passphrase, manifest.salt).encrypt(keys.encode()).decode()
    is_shared = home.database.is_shared
    if not out.parent.is_dir():
        raise InputError(f'There is no folder "{out.parent}".')
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".") as scratch:
        (partial := Path(scratch, "backup")).touch(mode=0o600)
        with ZipFile(partial, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps(manifest.model_dump()))
            if not is_shared:
                archive.write(_snapshot(home.path / DATABASE, Path(scratch, DATABASE)), DATABASE)
            for file in _files(home.path, out):
                archive.write(file, file.relative_to(home.path).as_posix())
        move(partial, out)
    notes = ["It holds no runs or schedules: they are in the shared database, which needs its own backup."]
    here = "Its passwords and logins open only for you on this computer. To move them, give it a passphrase."
    return notes * is_shared + [here] * (not passphrase)


def _files(root: Path, out: Path) -> Iterator[Path]:
    for top in sorted(root.iterdir()):
        if top.name not in _LEFT_OUT and not top.name.startswith(DATABASE):
            for file in sorted(top.rglob("*")) if top.is_dir() else [top]:
                parts = file.relative_to(root).parts
                is_passing = any(part.startswith(".") and not part.endswith(".json") for part in parts)
                if file.is_file() and file != out and not is_passing:
                    yield file


def _snapshot(database: Path, copy: Path) -> Path:
    """Whole, although workers may be writing to it."""
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy


def _lock(passphrase: str, salt: str) -> Fernet:
    key = hashlib.scrypt(passphrase.encode(), salt=salt.encode(), n=2**17, r=8, p=1, dklen=32, maxmem=2**28)
    return Fernet(base64.urlsafe_b64encode(key))
