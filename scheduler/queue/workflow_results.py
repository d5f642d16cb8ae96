"""How a workflow's run ends when its code does not end it, and how a person's word lets it go on."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, select

from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...store.home import Home
from ...store.ledger import UNSAVED
from ...store.tables import claims, runs
from ...workflows.action import ActionFailed
from ...workflows.results import CallRecord
from ...workflows.runtime.journal import MAIN, call_key, calls_in, read_entries, write_entry
from ...workflows.runtime.summary import summarise, what_was_written
from .payload import Payload


def result_of(payload: Payload, entries: dict[str, CallRecord], failure: ActionFailed | None) -> RunResult:
    """The run as the history keeps it. There, outputs are always an object."""
    calls, main, now = calls_in(entries), entries.get(MAIN), datetime.now(UTC)
    returned = main.result if main else None
    started_at = main.started_at if main else now
    changes = {
        "outputs": returned
        if isinstance(returned, dict)
        else {}
        if returned is None
        else {"result": returned},
        "model_calls": sum(call.model_calls for call in calls),
        "wrote": any(call.wrote for call in calls),
        "started_at": started_at,
        "seconds": round((now - started_at).total_seconds(), 3),
    }
    status, message = summarise(payload.recipe, calls, failure, payload.dry_run)
    return payload.ended(status, message, None if status == "done" else "workflow").model_copy(update=changes)


def cut_short(home: Home, connection: Connection, payload: Payload, cause: str) -> RunResult:
    """Close the calls that were under way, by what the ledger knows of them."""
    entries = read_entries(connection, payload.id)
    for entry in calls_in(entries):
        if entry.status in ("running", "waiting"):
            own = select(claims.c.outcome).filter_by(run_id=call_key(payload.id, entry.position))
            was_sent = any(outcome not in UNSAVED for outcome in connection.scalars(own))
            status, message = "in_doubt" if was_sent else "stopped", f"It did not end, as {cause}."
            _amend(
                home, connection, payload.id, entries, entry, status=status, message=message, wrote=was_sent
            )
    result = result_of(payload, entries, ActionFailed("stopped", cause))
    return result.model_copy(update={"cause": "interrupted"})


def resolve_calls(home: Home, connection: Connection, result: RunResult, saved: bool) -> RunResult:
    """The person's word holds for each call in doubt. `result` was resolved as a recipe's would be."""
    entries = read_entries(connection, result.id)
    for entry in calls_in(entries):
        if entry.status == "in_doubt" and entry.wrote:
            status = "done" if saved else "stopped"
            if known := connection.scalar(select(runs.c.status).filter_by(id=entry.run_id)):
                is_open = known == "in_doubt" and entry.run_id
                status = home.history.resolve(connection, is_open, saved=saved).status if is_open else known
            found = {"status": status, "message": result.message, "wrote": status != "stopped"}
            _amend(home, connection, result.id, entries, entry, **found)
    calls, has_returned = calls_in(entries), entries[MAIN].status == "done"
    written = what_was_written(calls)
    status = "done" if saved and has_returned else "failed" if written else "stopped"
    rest = "" if has_returned else f" To run what is left: `showonce workflow resume {result.id}`."
    message = f"A person found that what was in doubt was {'saved' if saved else 'not saved'}. {written}"
    changes = {"status": status, "message": message.strip() + rest, "wrote": bool(written)}
    result = result.model_copy(update={**changes, "cause": None if status == "done" else "resolved"})
    home.history.write(connection, result)
    return result


def reopen(home: Home, connection: Connection, result: RunResult) -> None:
    """Take a run out of the history, so that it goes on at the call that ended it. Raises InputError."""
    if result.status == "in_doubt":
        raise InputError(f"Run {result.id} is in doubt. Say what you found first: `showonce runs resolve`.")
    if not connection.scalar(delete(runs).filter_by(id=result.id).returning(runs.c.id)):
        raise InputError(f"Run {result.id} is being resumed by another command.")
    entries = read_entries(connection, result.id)
    if MAIN in entries and entries[MAIN].status == "done":
        raise InputError(f"Run {result.id} ran to its end, so nothing is left of it.")
    calls = calls_in(entries)
    for entry in _last_with_callers(calls):
        if entry.status != "done" and entry.wrote:
            raise InputError(f"{entry.words} was done in part, so run {result.id} cannot try it again.")
        if entry.status != "done":
            key = call_key(result.id, entry.position)
            connection.execute(delete(claims).filter_by(run_id=key))
            connection.execute(delete(runs).filter_by(id=key))
            _amend(home, connection, result.id, entries, entry, status="running", message="")


def _last_with_callers(calls: Sequence[CallRecord]) -> list[CallRecord]:
    """Outermost first, as far as the first that is done: what happened inside that one is over."""
    chain = [call for call in calls if f"{calls[-1].position}.".startswith(f"{call.position}.")]
    done = next((index for index, call in enumerate(chain) if call.status == "done"), len(chain))
    return chain[:done]


def _amend(
    home: Home,
    connection: Connection,
    run_id: str,
    entries: dict[str, CallRecord],
    entry: CallRecord,
    **changes: Any,
) -> None:
    entries[entry.position] = entry.model_copy(update=changes)
    write_entry(home.database, connection, run_id, entries[entry.position])
