"""One attempt at a workflow's run, on a worker or in a command."""

import asyncio

from ...browser.browsers import GetBrowser
from ...executor.state.person import Person
from ...executor.state.services import Services
from ...executor.state.viewer import Viewer
from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...scheduler.queue.payload import Payload
from ...scheduler.queue.workflow_results import result_of
from ...scheduler.worker.journal import LeasedJournal
from ...scheduler.worker.lease import Lease
from ...store.home import Home
from ...workflows.action import ActionFailed
from ...workflows.library import Workflow
from ...workflows.results import CallRecord
from ...workflows.runtime.execution import AwaitsApproval, Execution, Halt, Setting
from ...workflows.runtime.journal import read_entries
from .toolkit import Toolkit


def approver(services: Services) -> Person | None:
    """Not the live view, where a question that nobody sees counts as a no. Its approvals go to the inbox."""
    return None if isinstance(services.person, Viewer) else services.person


async def play(services: Services, browser: GetBrowser, lease: Lease, payload: Payload) -> RunResult | None:
    """None if it now waits for an approval."""
    journal, workflow = LeasedJournal(services.home, lease), payload.workflows[payload.recipe]

    def own_runs() -> list[str | None]:
        return [payload.id, *(call.run_id for call in execution.calls)]

    def sub_workflow(name: str) -> Workflow:
        if name not in payload.workflows:
            raise InputError(
                f'There was no workflow "{name}" when this run was started, or no code names it in quotes.'
            )
        return payload.workflows[name]

    def progress(line: str) -> None:
        services.progress(line if lease.is_a_commands else f"{payload.id} {line}")

    toolkit = Toolkit(services, browser, lease, payload.recipes, own_runs)
    person = approver(services) if lease.is_a_commands else None
    grants = toolkit.own(workflow.grants)
    execution = Execution(
        Setting(
            payload.id,
            payload.dry_run,
            payload.zone,
            journal,
            grants,
            toolkit.actions,
            sub_workflow,
            person.confirm if person else None,
            progress,
            payload.read_only,
            await asyncio.to_thread(_written_before, services.home, payload.follows),
        )
    )
    try:
        await execution.run(workflow, payload.trigger)
    except AwaitsApproval as waiting:
        await asyncio.to_thread(journal.wait_for_approval, payload, waiting.entry)
        return None
    except ActionFailed as failure:
        return result_of(payload, execution.entries, failure)
    except (Halt, InputError) as halt:
        return await asyncio.to_thread(journal.cut_short, payload, str(halt).rstrip("."))
    return result_of(payload, execution.entries, None)


def _written_before(home: Home, run_id: str | None) -> list[tuple[str, CallRecord]]:
    """By that run and those that it followed, oldest first."""
    written: list[tuple[str, CallRecord]] = []
    while run_id:
        earlier = home.history.get(run_id)
        with home.database.transaction() as connection:
            written[:0] = [(run_id, one) for one in read_entries(connection, run_id).values() if one.wrote]
        run_id = earlier.follows
    return written
