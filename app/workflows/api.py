"""`Showonce.workflows`."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...browser.browsers import GetBrowser
from ...executor.specs import checked_id
from ...executor.state.services import Services
from ...recipes.errors import InputError
from ...recipes.results import RunResult, new_run_id
from ...scheduler.queue import approvals
from ...scheduler.queue.notices import Notifier, record
from ...scheduler.queue.payload import Payload
from ...scheduler.queue.queue import Queue, QueuedRun
from ...scheduler.queue.workflow_results import reopen
from ...scheduler.worker.attempt import Attempt
from ...scheduler.worker.command import Command
from ...workflows.action import Action, ActionCall, ActionFailed
from ...workflows.actions.steering import approval_action, sub_workflow_action
from ...workflows.grants import Grants
from ...workflows.library import Paths, Workflow, WorkflowLibrary
from ...workflows.mail.senders import Senders
from ...workflows.results import Approval, WorkflowResult
from .attempt import approver, play
from .packing import checked_trigger, pack, require_sound
from .states import state_of
from .toolkit import Toolkit, library_recipes
from .triggers import Webhooks, id_of_delivery, mailboxes_of, renew_copies, schedules_running


class Workflows:
    """Its methods raise InputError before anything runs; every later outcome is a result's status."""

    def __init__(self, services: Services, browser: GetBrowser) -> None:
        self._services, self._browser, self._home = services, browser, services.home
        self._library, self._webhooks = WorkflowLibrary(self._home), Webhooks(self._home)

    @property
    def _queue(self) -> Queue:
        return Queue(self._home)

    def names(self) -> list[str]:
        return self._library.names()

    def get(self, name: str) -> Workflow:
        return self._library.load(name)

    def add(
        self,
        name: str,
        source: str,
        *,
        files: Paths = (),
        writes: Paths = (),
        hosts: Iterable[str] = (),
        folder: Path | None = None,
    ) -> Workflow:
        """Check the code and keep it. Earlier code of that name becomes a version, and its grants stay.

        A new one's relative paths start at `folder`, by default the working folder.
        """
        require_sound(self._home, source, f"The code of {name}", "it was not added")
        workflow = self._library.save(name, source, files, writes, hosts, folder)
        renew_copies(self._home, name)
        return workflow

    def grant(
        self,
        name: str,
        *,
        files: Paths = (),
        writes: Paths = (),
        hosts: Iterable[str] = (),
        revoke: bool = False,
    ) -> Workflow:
        workflow = self._library.grant(name, files, writes, hosts, revoke)
        renew_copies(self._home, name)
        return workflow

    def remove(self, name: str, *, cancel_runs: bool = True) -> None:
        """With its versions, its webhook and its watch on mail. Its past runs stay."""
        self._library.folder(name)
        if schedules := schedules_running(self._home, name):
            command = f"showonce schedule rm {schedules[0].name}"
            raise InputError(
                f"The schedule {schedules[0].name} runs {name}, so nothing was removed. "
                f"Delete it first (`{command}`)."
            )
        mailboxes_of(self._home).unwatch(name)
        self._library.remove(name)
        if cancel_runs:
            self._queue.cancel_all([run for run in self._queue.waiting(name) if run.payload.workflows])

    async def run(
        self,
        name: str,
        input: Any = None,
        *,
        dry_run: bool = False,
        id: str | None = None,
        read_only: bool = False,
    ) -> WorkflowResult:
        """Run it in this process, until it ends or waits for an approval that no `person` is there to give.

        With an `id` that is known, that run goes on, or gives its result again.
        """
        payload = await asyncio.to_thread(pack, self._home, name, input, dry_run, checked_id(id))
        return await self._run_here(payload.id, payload.model_copy(update={"read_only": read_only}))

    async def resume(self, run_id: str) -> WorkflowResult:
        """Go on, in this process, with a run that is in nobody's hands, or that ended before main returned.

        One that had ended takes up the workflow and its grants as they are now.
        """
        state = self.result(run_id)
        run = self._queue.find(state.id)
        self._refuse_if_run_again(state.id)
        if isinstance(run, QueuedRun) or run.status == "done":
            return await self._run_here(state.id)
        payload = await asyncio.to_thread(
            pack, self._home, state.workflow, state.input, state.dry_run, state.id
        )
        return await self._run_here(
            state.id, payload.model_copy(update={"schedule": state.schedule, "follows": run.follows}), run
        )

    async def run_again(self, run_id: str, input: Any = None) -> WorkflowResult:
        """From the top, so that it reads its files anew. What that run saved or sent is not done again."""
        state = self.result(run_id)
        if state.status not in ("stopped", "failed"):
            raise InputError(
                f"Run {state.id} is {state.status.replace('_', ' ')}, so it cannot be run again."
            )
        trigger, new_id = state.input if input is None else input, id_of_delivery("again", state.id)
        payload = await asyncio.to_thread(pack, self._home, state.workflow, trigger, state.dry_run, new_id)
        self._refuse_if_run_again(state.id)
        return await self._run_here(new_id, payload.model_copy(update={"follows": state.id}))

    async def queue(
        self, name: str, input: Any = None, *, dry_run: bool = False, id: str | None = None
    ) -> str:
        """Send a run to the workers, and return its id. An `id` that is already known queues nothing."""
        payload = await asyncio.to_thread(pack, self._home, name, input, dry_run, checked_id(id))
        await asyncio.to_thread(self._queue.submit, [payload])
        return payload.id

    def result(self, run_id: str) -> WorkflowResult:
        """Where the run stands now. `await showonce.result(id)` waits for its end."""
        return state_of(self._queue, self._queue.find(run_id))

    def history(self, name: str | None = None, limit: int = 50) -> list[WorkflowResult]:
        """Those that have not ended, then the others, newest first."""
        unended = [run for run in self._queue.waiting(name) if run.payload.workflows]
        ended = self._home.history.list(name, limit=limit, workflows=True)
        return [state_of(self._queue, run) for run in [*unended, *ended][:limit]]

    def approvals(self) -> list[Approval]:
        return approvals.open_approvals(self._queue)

    def answer(self, approval_id: str, approved: bool) -> Approval:
        """The run is then queued for the workers."""
        return approvals.answer(self._queue, approval_id, approved)

    def webhook_key(self, name: str, *, new: bool = False) -> str:
        """Asking for the key opens the webhook. With `new`, the old key stops working."""
        return self._webhooks.key(name, new)

    def has_webhook(self, name: str) -> bool:
        return self._webhooks.is_open(name)

    def close_webhook(self, name: str) -> None:
        self._webhooks.close(name)

    def check_key(self, name: str, key: str | None) -> None:
        """Raises WrongKey unless it is the key of that workflow's webhook."""
        self._webhooks.require(name, key)

    async def hook(
        self, name: str, key: str | None, input: Any = None, *, idempotency_key: str | None = None
    ) -> str:
        """Check the key and queue a run. Deliveries with the same `idempotency_key` are one run."""
        self.check_key(name, key)
        run_id = id_of_delivery(name, idempotency_key) if idempotency_key else new_run_id()
        trigger = checked_trigger(input)
        try:
            await self.queue(name, trigger, id=run_id)
        except InputError as error:
            await asyncio.to_thread(self._keep_refused, name, run_id, trigger, str(error))
        if (await asyncio.to_thread(self.result, run_id)).input != trigger:
            raise InputError(
                f"Run {run_id} has that idempotency key and another input, so nothing was queued."
            )
        return run_id

    def watch_mail(
        self,
        name: str,
        address: str,
        password: str | None = None,
        *,
        senders: Iterable[str] = (),
        checked_by: str | None = None,
        automatic: bool = False,
        every: int = 30,
        existing: bool = False,
    ) -> int:
        """Have workers run it for each new mail of the `senders` at imaps://USER@HOST/FOLDER.

        Gives the number of messages that are there now.
        """
        allowed = Senders.named(senders, checked_by, automatic)
        return mailboxes_of(self._home).watch(name, address, password, allowed, max(every, 1), existing)

    def unwatch_mail(self, name: str) -> None:
        if not mailboxes_of(self._home).unwatch(name):
            raise InputError(f"{name} watches no mail.")

    def actions(self, grants: Grants | None = None) -> list[Action]:
        """Not public. Every action, for the builder and the agent. Nothing is journaled."""
        toolkit = Toolkit(self._services, self._browser)
        plain = toolkit.actions(toolkit.own(grants or Grants()), library_recipes(self._home))
        return [*plain, approval_action(self._ask), sub_workflow_action(_only_in_a_workflow)]

    def later_run(self, run_id: str) -> str | None:
        """Not public. The id of the one that ran it again."""
        with suppress(InputError):
            return self.result(id_of_delivery("again", run_id)).id
        return None

    def _refuse_if_run_again(self, run_id: str) -> None:
        if later := self.later_run(run_id):
            raise InputError(f"Run {run_id} was run again as {later}. Go on from that one.")

    def _keep_refused(self, name: str, run_id: str, trigger: Any, why: str) -> None:
        """A sender seldom tries again, so the delivery waits in the history until the workflow is mended."""
        with suppress(InputError):
            self._queue.find(run_id)
            return
        stand_in = Payload(id=run_id, recipe=name, version="", site="").triggered_by(trigger)
        result = stand_in.ended("stopped", why, "setup").model_copy(update={"workflow": name})
        with self._home.database.transaction() as connection:
            record(self._home, connection, result)

    async def _ask(self, arguments: dict[str, Any], call: ActionCall) -> bool:
        if call.dry_run:
            return True
        if self._services.person is None:
            raise ActionFailed("stopped", "Nobody is there to approve it.")
        return await self._services.person.confirm(arguments["question"])

    async def _run_here(
        self, run_id: str, payload: Payload | None = None, ended: RunResult | None = None
    ) -> WorkflowResult:
        queue = self._queue
        playing = partial(play, self._services, self._browser)
        with Command(queue) as command:
            if payload:
                with self._home.database.transaction() as connection:
                    if ended:
                        reopen(self._home, connection, ended)
                    queue.put(connection, payload, command.id)
            state = self.result(run_id)
            if payload and state.workflow != payload.recipe:
                raise InputError(f"Run {run_id} is of {state.workflow}, not of {payload.recipe}.")
            if state.status == "waiting" and not approver(self._services):
                return state
            if lease := command.seize(run_id):
                self._services.progress(f"Run {run_id} of {state.workflow}")
                await command.run(lease, lambda lease: Attempt(lease, self._services, self._browser, playing))
        state = self.result(run_id)
        if state.status == "waiting" and self._home.may_notify:  # there may be no worker to send it
            await asyncio.to_thread(Notifier(self._home).send_due)
        return state


async def _only_in_a_workflow(_arguments: dict[str, Any], _call: ActionCall) -> None:
    raise ActionFailed("stopped", "Only a workflow can run another.")
