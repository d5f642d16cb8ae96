"""One attempt at a run: the code starts from the top, and the journal answers each call that has ended."""

import asyncio
import itertools
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ...recipes.errors import InputError
from .. import limits
from ..action import Action, ActionCall, ActionFailed
from ..actions.steering import approval_action, sub_workflow_action
from ..actions.web import READ_METHODS
from ..grants import Grants
from ..library import Workflow
from ..own_words import OwnWords
from ..results import CallRecord
from ..values import as_json
from .journal import MAIN, Journal, call_key, calls_in
from .sandbox import Surroundings, calling_line, execute

_CUT = "It was cut short while it was being sent, and may or may not have arrived."
# These say that a model wrote their text, or keep it on this machine. Any other commit needs a person's yes.
_MAY_CARRY_OWN_WORDS = {"send_mail", "send_slack", "write_sheet", "run_workflow"}


class Halt(Exception):
    """Ends the whole run. No workflow can catch it."""


class AwaitsApproval(Exception):
    def __init__(self, entry: CallRecord) -> None:
        self.entry = entry


@dataclass(frozen=True)
class Setting:
    """What a run is handed from above."""

    run_id: str
    dry_run: bool
    zone: str | None
    journal: Journal
    grants: Grants  # of the outermost workflow
    actions: Callable[[Grants], Sequence[Action]]  # all but the two that steer
    workflow: Callable[[str], Workflow]  # raises InputError
    confirm: Callable[[str], Awaitable[bool]] | None
    progress: Callable[[str], None]
    read_only: bool = False
    earlier: Sequence[tuple[str, CallRecord]] = ()  # what the runs that it follows wrote, each with its run


class Execution:
    def __init__(self, setting: Setting) -> None:
        self.entries: dict[str, CallRecord] = {}
        self._setting = setting
        self._unreplayed: set[str] = set()
        self._inner: dict[str, list[str]] = {}  # by a journaled call's position, those of the calls within it
        self._unsettled: dict[str, CallRecord] = {}  # by identity, the calls that wrote and are not done
        self._saved: dict[str, list[tuple[str, CallRecord]]] = {}  # by identity; each stands for one call
        self._open: dict[str, CallRecord] = {}  # the calls under way, by key
        self._own_words = OwnWords()

    @property
    def calls(self) -> list[CallRecord]:
        return calls_in(self.entries)

    async def run(self, workflow: Workflow, trigger: Any) -> Any:
        """What main returned. Raises ActionFailed, Halt or AwaitsApproval."""
        self.entries = await asyncio.to_thread(self._setting.journal.entries)
        self._unreplayed = self.entries.keys() - {MAIN}
        for position in self.entries:
            for dot in re.finditer(r"\.", position):
                self._inner.setdefault(position[: dot.start()], []).append(position)
        earlier = self._setting.earlier
        calls = [*(call for _, call in earlier), *self.calls]
        self._unsettled = {_identity(call): call for call in calls if _is_unsettled(call)}
        for run_id, call in earlier:
            if call.status == "done" and call.action != "write_sheet":
                self._saved.setdefault(_identity(call), []).append((run_id, call))
        for call in self.calls:
            if call.saved_by:
                self._saved.get(_identity(call), [])[:1] = []
        self._setting.grants.written.update(
            Path(call.result) for call in self.calls if call.action == "write_sheet" and call.result
        )
        if MAIN not in self.entries:
            now = datetime.now(UTC)
            await self._record(CallRecord(position=MAIN, action=workflow.name, arguments={}, started_at=now))
        main = self.entries[MAIN]
        returned = await self._execute(workflow, trigger, self._setting.grants, main)
        if self._unreplayed:
            raise Halt(_diverged(self._first_unreplayed(), "returned"))
        await self._record(main.model_copy(update={"status": "done", "result": returned}))
        return returned

    def _first_unreplayed(self) -> CallRecord:
        return next(entry for position, entry in self.entries.items() if position in self._unreplayed)

    async def _execute(self, workflow: Workflow, trigger: Any, grants: Grants, parent: CallRecord) -> Any:
        setting, numbers = self._setting, itertools.count(1)
        steering = [approval_action(self._ask), sub_workflow_action(partial(self._run_inner, grants))]

        async def call(action: Action, arguments: dict[str, Any]) -> Any:
            return await self._call(f"{parent.position}.{next(numbers)}".lstrip("."), action, arguments)

        seed = call_key(setting.run_id, parent.position)
        around = Surroundings(parent.started_at, setting.zone, seed, self._show, self._sleep)
        return await execute(workflow.source, trigger, [*setting.actions(grants), *steering], call, around)

    async def _call(self, position: str, action: Action, arguments: dict[str, Any]) -> Any:
        line, now = calling_line.get(), datetime.now(UTC)
        fresh = CallRecord(
            position=position, action=action.name, arguments=arguments, line=line, started_at=now
        )
        entry = self.entries.get(position, fresh)
        if entry is fresh and self._unreplayed:
            raise Halt(_diverged(self._first_unreplayed(), f"called {fresh.words}"))
        if (entry.action, entry.arguments) != (action.name, arguments):
            raise Halt(_diverged(entry, f"called {fresh.words}"))
        if entry is fresh and len(self.entries) > limits.CALLS:
            raise Halt(f"line {line}: it made more than the limit of {limits.CALLS:,} calls")
        self._unreplayed.discard(position)
        if entry is fresh and self._saved.get(_identity(entry)):
            run_id, saved = self._saved[_identity(entry)].pop(0)
            known = {"result": saved.result, "run_id": saved.run_id, "saved_by": run_id, "status": "done"}
            entry = entry.model_copy(
                update=known | {"reason": "An earlier run did that, so it is not repeated."}
            )
            await self._record(entry)
        elif entry.status in ("running", "waiting"):
            entry = await self._perform(action, entry, is_retry=entry is not fresh)
            self._follow_own_words(entry)
        else:
            inner = [one for one in self._inner.get(position, ()) if one in self._unreplayed]
            self._unreplayed.difference_update(inner)
            for one in (*inner, position):
                self._follow_own_words(self.entries[one])
        if entry.status == "done":
            return entry.result
        assert entry.status not in ("running", "waiting")
        raise ActionFailed(entry.status, entry.message)

    async def _perform(self, action: Action, entry: CallRecord, is_retry: bool) -> CallRecord:
        journal, key = self._setting.journal, call_key(self._setting.run_id, entry.position)
        call = ActionCall(
            key,
            claim=partial(journal.claim_send, key),
            confirm=journal.confirm_send,
            release=partial(journal.release_send, key),
            dry_run=self._setting.dry_run,
            read_only=self._setting.read_only,
            sends_own_words=action.commits and self._own_words.are_in(entry.arguments),
        )
        await self._record(entry.model_copy(update={"status": "running"}))
        self._setting.progress(f"{entry.position}. {entry.words}")
        self._open[key] = entry
        try:
            await self._require_permission(action, entry, call)
            if is_retry and await asyncio.to_thread(journal.has_claimed_send, key):
                raise ActionFailed("in_doubt", f"{action.name}: {_CUT}")
            if earlier := self._unsettled.get(_identity(entry)):  # a loop that tries again would do it twice
                call.wrote = False
                raise _not_again(earlier)
            result = await action.perform(entry.arguments, call)
            ending: dict[str, Any] = {"status": "done", "result": _checked(result, action, call)}
        except ActionFailed as failure:
            ending = {"status": failure.status, "message": failure.message, "wanted": failure.wanted}
        finally:
            del self._open[key]
        wrote = action.commits and ending["status"] != "stopped" if call.wrote is None else call.wrote
        ending |= {
            "reason": " ".join(call.reasons),
            "own_words": call.own_words,
            "run_id": call.run_id,
            "wrote": (wrote or (call.wrote is None and ending["status"] == "in_doubt")) and not call.dry_run,
            "model_calls": call.model_calls,
            "seconds": round((datetime.now(UTC) - entry.started_at).total_seconds(), 3),
        }
        entry = entry.model_copy(update=ending)
        # A recipe that is interrupted still gives a result. If that is only a stop, it is run again.
        task = asyncio.current_task()
        is_interrupted = bool(task and task.cancelling())
        if not (is_interrupted and entry.status == "stopped"):
            await self._record(entry)
        if is_interrupted:
            raise asyncio.CancelledError
        if _is_unsettled(entry):
            self._unsettled[_identity(entry)] = entry
        return entry

    async def _require_permission(self, action: Action, entry: CallRecord, call: ActionCall) -> None:
        """Raises ActionFailed or AwaitsApproval unless the call may be made."""
        if action.commits and call.read_only:
            raise ActionFailed("stopped", f"This run may only read, and {action.name} may write.")
        if not call.sends_own_words or action.name in _MAY_CARRY_OWN_WORDS:
            return
        if entry.arguments.get("method") in READ_METHODS and action.name == "http_request":
            return
        shown = json.dumps(entry.arguments, ensure_ascii=False)
        asking = {"question": f"A model wrote part of this. Go ahead with {action.name} {shown}?"}
        if not await self._call(f"{entry.position}.1", approval_action(self._ask), asking):
            raise ActionFailed("stopped", f"A person declined what a model wrote for {action.name}.")

    def _follow_own_words(self, entry: CallRecord) -> None:
        for text in entry.own_words:
            self._own_words.add(text)
        if entry.action == "ask_approval" and entry.result is True:
            self._own_words.approve(entry.arguments["question"].replace("\\n", " "))  # it may quote JSON
        if entry.action == "write_sheet" and entry.result and self._own_words.are_in(entry.arguments["rows"]):
            self._own_words.add(Path(str(entry.result)).name)  # the file may be attached or uploaded next

    async def _record(self, entry: CallRecord) -> None:
        await asyncio.to_thread(self._setting.journal.record, entry)
        self.entries[entry.position] = entry

    async def _ask(self, arguments: dict[str, Any], call: ActionCall) -> bool:
        if call.dry_run:
            call.note("Taken as approved, in a dry run.")
            return True
        if self._setting.confirm is None:
            raise AwaitsApproval(self._open[call.key])
        return await self._setting.confirm(arguments["question"])

    async def _run_inner(self, caller: Grants, arguments: dict[str, Any], call: ActionCall) -> Any:
        entry, call.wrote = self._open[call.key], False  # its own calls say what they wrote
        if entry.position.count(".") >= limits.NESTING:
            raise Halt(f"its sub-workflows are nested deeper than the limit of {limits.NESTING}")
        try:
            inner = await asyncio.to_thread(self._setting.workflow, arguments["name"])
        except InputError as error:
            raise ActionFailed("stopped", str(error)) from None
        trigger = {} if arguments["input"] is None else arguments["input"]
        try:
            return await self._execute(inner, trigger, inner.grants.within(caller), entry)
        except ActionFailed as failure:
            own = (one for one in self.calls if one.position.startswith(f"{entry.position}."))
            is_partial = failure.status == "stopped" and any(one.wrote for one in own)
            status = "failed" if is_partial else failure.status
            raise ActionFailed(status, f"{inner.name}, {failure.message}") from None

    def _show(self, line: str) -> None:
        if not self._unreplayed:
            self._setting.progress(line)

    async def _sleep(self, seconds: float) -> None:
        if not (self._unreplayed or self._setting.dry_run):
            await asyncio.sleep(seconds)


def _checked(result: object, action: Action, call: ActionCall) -> Any:
    try:
        return as_json(result)
    except ValueError as error:
        wrote = action.commits if call.wrote is None else call.wrote
        raise ActionFailed(
            "failed" if wrote else "stopped", f"The result of {action.name} {error}."
        ) from None


def _is_unsettled(entry: CallRecord) -> bool:
    return entry.wrote and entry.status in ("in_doubt", "failed")


def _not_again(earlier: CallRecord) -> ActionFailed:
    if earlier.status == "in_doubt":
        return ActionFailed("in_doubt", f"Not tried again, as call {earlier.position} is in doubt.")
    return ActionFailed("failed", f"Not tried again, as call {earlier.position} was done in part.")


def _identity(entry: CallRecord) -> str:
    return json.dumps([entry.action, entry.arguments], sort_keys=True)


def _diverged(entry: CallRecord, instead: str) -> str:
    return (
        f"it cannot go on, as it now takes another course than before: call {entry.position} "
        f"was {entry.words}, and this time it {instead}"
    )
