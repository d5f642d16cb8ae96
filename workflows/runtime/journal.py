"""The journal: each call of a run, written as it starts and as it ends."""

import hashlib
from typing import Protocol

from sqlalchemy import Connection, select

from ...store.database import Database, seal_of
from ...store.tables import calls
from ..results import CallRecord

MAIN = ""  # the position of the entry for main itself: when it started, and what it returned


class Journal(Protocol):
    """What makes a run durable. Its methods block, and raise ShowonceError once the run is another's."""

    def entries(self) -> dict[str, CallRecord]: ...

    def record(self, entry: CallRecord) -> None: ...

    def claim_send(self, key: str) -> None: ...

    def release_send(self, key: str) -> None: ...

    def has_claimed_send(self, key: str) -> bool: ...

    def confirm_send(self) -> None: ...


def call_key(run_id: str, position: str) -> str:
    """The call's key in the ledger, and the id of the run of its recipe."""
    return hashlib.sha256(f"{run_id}/{position}".encode()).hexdigest()[:16]


def calls_in(entries: dict[str, CallRecord]) -> list[CallRecord]:
    """All but the entry for main."""
    return [entry for entry in entries.values() if entry.position != MAIN]


def read_entries(connection: Connection, run_id: str) -> dict[str, CallRecord]:
    """By position, in the order of the calls. A forged entry answers no call."""
    rows = connection.execute(select(calls).filter_by(run_id=run_id))
    found = map(CallRecord.model_validate_json, seal_of(connection).genuine(rows, calls.c.entry))
    return {entry.position: entry for entry in sorted(found, key=_order)}


def write_entry(database: Database, connection: Connection, run_id: str, entry: CallRecord) -> None:
    row = database.seal.close(
        calls, {"run_id": run_id, "position": entry.position, "entry": entry.model_dump_json()}
    )
    insert, text = database.insert(calls).values(row), {"entry": row["entry"]}
    connection.execute(insert.on_conflict_do_update(index_elements=["run_id", "position"], set_=text))


def _order(entry: CallRecord) -> list[int]:
    return [int(number) for number in entry.position.split(".") if number]
