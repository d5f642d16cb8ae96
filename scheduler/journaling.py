"""A workflow's journal in the hands of one attempt, which can write to it only while the run is its own."""

import asyncio
import uuid

from sqlalchemy import Connection, update

from ..recipes.results import RunResult
from ..store.home import Home
from ..store.tables import tickets
from ..workflows.action import ActionFailed
from ..workflows.journal import MAIN, call_key, read_entries, write_entry
from ..workflows.results import CallRecord
from . import notices
from .files import collect_outputs, store_outputs
from .hold import Hold
from .parcel import Parcel
from .workflow_endings import cut_short

SEND = "send"  # the step key of a mail's or a request's claim


class HeldJournal:
    def __init__(self, home: Home, hold: Hold) -> None:
        self._home, self._hold = home, hold

    def entries(self) -> dict[str, CallRecord]:
        return self._hold.write(lambda connection: read_entries(connection, self._hold.run_id))

    def record(self, entry: CallRecord) -> None:
        """A cancelled run may still say how a call ended, but starts no other."""
        has_ended = entry.status != "running"

        def write(connection: Connection) -> None:
            write_entry(self._home.database, connection, self._hold.run_id, entry)
            if has_ended and entry.position != MAIN:  # it makes progress, so it is not what kills workers
                connection.execute(update(tickets).filter_by(id=self._hold.run_id).values(losses=0))

        self._hold.write(write, even_if_cancelled=has_ended)
        self._hold.has_claimed = False

    def claim_send(self, key: str) -> None:
        if not self._hold.claim(key, SEND, ""):
            raise ActionFailed("in_doubt", "An earlier attempt may have sent it.")

    def has_claimed_send(self, key: str) -> bool:
        return any(claim.step_key == SEND for claim in self._hold.claims(key))

    async def keep_run(self, result: RunResult) -> None:
        """Enter a recipe's run in the history, with its files where other machines need them."""
        files: dict[str, bytes] = {}
        if self._home.database.is_shared:
            result, files = await asyncio.to_thread(collect_outputs, self._home, result, self._hold.worker)

        def write(connection: Connection) -> None:
            self._home.history.write(connection, result)
            store_outputs(connection, result.id, files)

        await asyncio.to_thread(self._hold.write, write, even_if_cancelled=True)

    def wait_for_approval(self, parcel: Parcel, entry: CallRecord) -> None:
        """Let go of the run. Nothing is dispatched until the answer comes."""
        approval = call_key(parcel.id, entry.position)
        parked = {"waits_at": entry.position, "worker": None, "token": uuid.uuid4().hex}
        commands = f"showonce workflow approve {approval}\nshowonce workflow reject {approval}"

        def write(connection: Connection) -> None:
            write_entry(
                self._home.database, connection, parcel.id, entry.model_copy(update={"status": "waiting"})
            )
            connection.execute(update(tickets).filter_by(id=parcel.id).values(parked))
            text = f"waiting for approval\n{parcel.recipe}\n{entry.arguments['question']}\n{commands}"
            notices.store(self._home, connection, approval, text)

        self._hold.write(write)
        self._hold.has_let_go = True

    def cut_short(self, parcel: Parcel, cause: str) -> RunResult:
        return self._hold.write(lambda connection: cut_short(self._home, connection, parcel, cause))
