"""Encrypting and authenticating what a shared database holds. The one in the home folder needs neither."""

import base64
import hashlib
import hmac
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from sqlalchemy import Column, Row, Table

from ...recipes.errors import InputError
from .. import tables

SHORTEST_KEY = 20
MAKE_A_KEY = "`openssl rand -hex 32` makes one"
MARK = "sealed:"
_NONCE_BYTES = 12

# Each sealed column, with those of its row that it is tied to: beside other values it does not open.
SEALED: dict[Column[Any], tuple[str, ...]] = {
    tables.key_check.c.proof: (),
    tables.runs.c.result: ("id",),
    tables.calls.c.entry: ("run_id", "position"),
    tables.repairs.c.repair: ("recipe", "origin", "step_key", "id"),
    tables.repairs.c.action: ("recipe", "origin", "step_key", "id", "rejected"),
    tables.queued_runs.c.payload: ("id",),
    tables.schedules.c.schedule: ("name",),
    tables.schedules.c.copies: ("name",),
    tables.schedules.c.last_rows: ("name",),
    tables.input_files.c.content: ("digest",),
    tables.output_files.c.content: ("run_id", "path"),
    tables.job_rows.c.outcome: ("job_key", "row_key", "run_id"),
    tables.mailboxes.c.payload: ("workflow", "address", "senders"),
    tables.mailboxes.c.sealed: ("workflow", "address"),
    tables.notices.c.text: ("run_id",),
}


class Forged(InputError):
    """A row that nobody with the queue key wrote in that place."""


class Seal:
    def __init__(self, key: str | None) -> None:
        """With no key, values pass as they are."""
        self._key = key

    def close(self, table: Table, row: Mapping[str, Any]) -> dict[str, Any]:
        """The row as it is stored. It must have the columns that its sealed ones are tied to."""
        stored = dict(row)
        for name, value in row.items():
            if self._key and value is not None and table.c[name] in SEALED:
                stored[name] = _encrypt(self._key, value, _place(table.c[name], row))
        return stored

    def open(self, row: Row, column: Column[Any]) -> Any:
        """The column's value, from a row that has those it is tied to. Raises Forged."""
        stored = getattr(row, column.key)
        if not self._key or stored is None or column not in SEALED:
            return stored
        values = {name: getattr(row, name) for name in SEALED[column]}
        value = _decrypt(self._key, stored, _place(column, values))
        if value is None:
            which = " ".join([column.table.name, *map(str, values.values())])
            raise Forged(
                "A row of the database was not sealed with SHOWONCE_QUEUE_KEY, or was changed since, "
                f"so it is refused ({which})."
            )
        return value

    def genuine(self, rows: Iterable[Row], column: Column[Any]) -> Iterator[Any]:
        """The column's values, for a reader to whom a forged row is as good as none."""
        for row in rows:
            with suppress(Forged):
                yield self.open(row, column)

    def digest(self, content: bytes) -> str:
        """A name for the content, against which nobody without the key can try a guess."""
        if not self._key:
            return hashlib.sha256(content).hexdigest()
        return hmac.new(_stretched(self._key)[32:], content, "sha256").hexdigest()


def checked_key(key: str | None) -> str:
    if not key:
        raise InputError(
            "A shared database is sealed with a key: "
            f"set the same SHOWONCE_QUEUE_KEY on every machine ({MAKE_A_KEY})."
        )
    if len(key) < SHORTEST_KEY:
        raise InputError(f"SHOWONCE_QUEUE_KEY needs at least {SHORTEST_KEY} characters ({MAKE_A_KEY}).")
    return key


def _place(column: Column[Any], row: Mapping[str, Any]) -> bytes:
    return json.dumps([column.table.name, column.name, *(row[name] for name in SEALED[column])]).encode()


def _encrypt(key: str, value: str | bytes, place: bytes) -> str | bytes:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    nonce, plain = os.urandom(_NONCE_BYTES), value.encode() if isinstance(value, str) else value
    sealed = nonce + AESGCM(_stretched(key)[:32]).encrypt(nonce, plain, place)
    return MARK + base64.b64encode(sealed).decode() if isinstance(value, str) else MARK.encode() + sealed


def _decrypt(key: str, stored: str | bytes, place: bytes) -> str | bytes | None:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        sealed = base64.b64decode(stored[len(MARK) :]) if isinstance(stored, str) else stored[len(MARK) :]
        plain = AESGCM(_stretched(key)[:32]).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], place)
    except (InvalidTag, ValueError):
        return None
    return plain.decode() if isinstance(stored, str) else plain


@cache
def _stretched(key: str) -> bytes:
    """One half encrypts, and the other makes digests."""
    return hashlib.scrypt(key.encode(), salt=b"showonce seal", n=2**14, r=8, p=1, dklen=64)
