"""A workflow's journal in the hands of one attempt, which can write to it only while the run is its own."""

import asyncio
import uuid

from sqlalchemy import Connection, delete, update

from ...recipes.results import RunResult
from ...store.home import Home
from ...store.tables import claims, queued_runs
from ...workflows.action import ActionFailed
from ...workflows.results import CallRecord
from ...workflows.runtime.journal import MAIN, call_key, read_entries, write_entry
from ..queue import notices
from ..queue.files import collect_outputs, store_outputs
from ..queue.payload import Payload
from ..queue.workflow_results import cut_short
from .lease import Lease

SEND = "send"  # the step key of a mail's or a request's claim


class LeasedJournal:
    def __init__(self, home: Home, lease: Lease) -> None:
        self._home, self._lease = home, lease

    def entries(self) -> dict[str, CallRecord]:
        return self._lease.write(lambda connection: read_entries(connection, self._lease.run_id))

    def record(self, entry: CallRecord) -> None:
        """A cancelled run may still say how a call ended, but starts no other."""
        has_ended = entry.status != "running"

        def write(connection: Connection) -> None:
            write_entry(self._home.database, connection, self._lease.run_id, entry)
            if has_ended and entry.position != MAIN:  # it makes progress, so it is not what kills workers
                connection.execute(update(queued_runs).filter_by(id=self._lease.run_id).values(losses=0))

        self._lease.write(write, even_if_cancelled=has_ended)
        self._lease.has_claimed = False

    def claim_send(self, key: str) -> None:
        if not self._lease.claim(key, SEND, ""):
            raise ActionFailed("in_doubt", "An earlier attempt may have sent it.")

    def release_send(self, key: str) -> None:
        claim = delete(claims).filter_by(run_id=key, step_key=SEND)
        self._lease.write(lambda connection: connection.execute(claim), even_if_cancelled=True)
        self._lease.has_claimed = False

    def has_claimed_send(self, key: str) -> bool:
        return any(claim.step_key == SEND for claim in self._lease.claims(key))

    def confirm_send(self) -> None:
        self._lease.confirm_now()

    async def keep_run(self, result: RunResult) -> None:
        """Enter a recipe's run in the history, with its files where other machines need them."""
        files: dict[str, bytes] = {}
        if self._home.database.is_shared:
            result, files = await asyncio.to_thread(collect_outputs, self._home, result, self._lease.worker)

        def write(connection: Connection) -> None:
            self._home.history.write(connection, result)
            store_outputs(connection, result.id, files)

        await asyncio.to_thread(self._lease.write, write, even_if_cancelled=True)

    def wait_for_approval(self, payload: Payload, entry: CallRecord) -> None:
        """Let go of the run. Nothing is dispatched until the answer comes."""
        approval = call_key(payload.id, entry.position)
        parked = {"waits_at": entry.position, "worker": None, "token": uuid.uuid4().hex}
        commands = f"showonce workflow approve {approval}\nshowonce workflow reject {approval}"

        def write(connection: Connection) -> None:
            write_entry(
                self._home.database, connection, payload.id, entry.model_copy(update={"status": "waiting"})
            )
            connection.execute(update(queued_runs).filter_by(id=payload.id).values(parked))
            text = f"waiting for approval\n{payload.recipe}\n{entry.arguments['question']}\n{commands}"
            notices.store(self._home, connection, approval, text)

        self._lease.write(write)
        self._lease.has_let_go = True

    def cut_short(self, payload: Payload, cause: str) -> RunResult:
        return self._lease.write(lambda connection: cut_short(self._home, connection, payload, cause))
