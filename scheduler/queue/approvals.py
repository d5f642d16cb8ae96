"""The workflows that wait for a person. Each is a queued run with no worker and nothing dispatched."""

from sqlalchemy import Connection, select, update

from ...recipes.errors import InputError
from ...store.tables import calls, queued_runs
from ...workflows.results import Approval, CallRecord
from ...workflows.runtime.journal import call_key, write_entry
from .queue import Queue


def open_approvals(queue: Queue) -> list[Approval]:
    """Oldest first."""
    with queue.home.database.transaction() as connection:
        return [approval for approval, _ in _open(queue, connection)]


def answer(queue: Queue, approval_id: str, approved: bool) -> Approval:
    """By its id or its run's, or a unique start of either. The run is then queued. Raises InputError."""
    none = f'No approval "{approval_id}" is open (`showonce workflow approvals` lists them).'
    with queue.dispatching() as connection:
        found = [
            (approval, entry)
            for approval, entry in _open(queue, connection)
            if approval_id
            and (approval.id.startswith(approval_id) or approval.run_id.startswith(approval_id))
        ]
        found = [one for one in found if approval_id in (one[0].id, one[0].run_id)] or found
        if len(found) != 1:
            raise InputError(f'Several approvals start with "{approval_id}".' if found else none)
        [(approval, entry)] = found
        wake = (
            update(queued_runs).filter_by(id=approval.run_id, waits_at=entry.position).values(waits_at=None)
        )
        if not (queued := connection.execute(wake.returning(queued_runs)).first()):
            raise InputError(none)  # another answer was first
        answered = entry.model_copy(update={"status": "done", "result": approved})
        write_entry(queue.home.database, connection, approval.run_id, answered)
        queue.again(connection, queue.payload_of(queued), 0)
    return approval


def _open(queue: Queue, connection: Connection) -> list[tuple[Approval, CallRecord]]:
    asked = (calls.c.run_id == queued_runs.c.id) & (calls.c.position == queued_runs.c.waits_at)
    found = []
    for row in connection.execute(select(calls, queued_runs.c.recipe).where(asked)):
        for text in queue.home.database.seal.genuine([row], calls.c.entry):
            if (entry := CallRecord.model_validate_json(text)).status == "waiting":
                approval = Approval(
                    id=call_key(row.run_id, entry.position),
                    run_id=row.run_id,
                    workflow=row.recipe,
                    question=entry.arguments["question"],
                    asked_at=entry.started_at,
                )
                found.append((approval, entry))
    return sorted(found, key=lambda one: one[0].asked_at)
