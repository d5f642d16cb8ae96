"""One attempt at a workflow's run, on a worker or in a command."""

import asyncio

from ...executor.onlooker import Onlooker
from ...executor.person import Person
from ...executor.run import Services
from ...recipes.errors import InputError
from ...recipes.results import RunResult
from ...scheduler.attempt import GetBrowser
from ...scheduler.hold import Hold
from ...scheduler.journaling import HeldJournal
from ...scheduler.parcel import Parcel
from ...scheduler.workflow_endings import result_of
from ...workflows.action import ActionFailed
from ...workflows.course import AwaitsApproval, Course, Halt, Setting
from ...workflows.library import Workflow
from .toolkit import Toolkit


def approver(services: Services) -> Person | None:
    """Not the live view, where a question that nobody sees counts as a no. Its approvals go to the inbox."""
    return None if isinstance(services.person, Onlooker) else services.person


async def play(services: Services, browser: GetBrowser, hold: Hold, parcel: Parcel) -> RunResult | None:
    """None if it now waits for an approval."""
    journal, workflow = HeldJournal(services.home, hold), parcel.workflows[parcel.recipe]

    def own_runs() -> list[str | None]:
        return [parcel.id, *(call.run_id for call in course.calls)]

    def sub_workflow(name: str) -> Workflow:
        if name not in parcel.workflows:
            raise InputError(
                f'There was no workflow "{name}" when this run was started, or no code names it in quotes.'
            )
        return parcel.workflows[name]

    def progress(line: str) -> None:
        services.progress(line if hold.is_a_commands else f"{parcel.id} {line}")

    toolkit = Toolkit(services, browser, hold, parcel.recipes, own_runs)
    person = approver(services) if hold.is_a_commands else None
    grants = toolkit.own(workflow.grants)
    course = Course(
        Setting(
            parcel.id,
            parcel.dry_run,
            parcel.zone,
            journal,
            grants,
            toolkit.actions,
            sub_workflow,
            person.confirm if person else None,
            progress,
        )
    )
    try:
        await course.run(workflow, parcel.trigger)
    except AwaitsApproval as waiting:
        await asyncio.to_thread(journal.wait_for_approval, parcel, waiting.entry)
        return None
    except ActionFailed as failure:
        return result_of(parcel, course.entries, failure)
    except (Halt, InputError) as halt:
        return await asyncio.to_thread(journal.cut_short, parcel, str(halt).rstrip("."))
    return result_of(parcel, course.entries, None)
