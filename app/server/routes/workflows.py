"""Workflows: their code, chart and grants, drafts from words, their runs, and approvals."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....recipes.errors import InputError
from ....recipes.results import Status
from ....scheduler.queue.queue import Queue
from ....store.library import Changed
from ....workflows.builder.draft import Access, Draft
from ....workflows.chart.diagram import as_svg, as_text
from ....workflows.library import WorkflowLibrary
from ....workflows.results import Approval, WorkflowResult
from ...api import Showonce
from ...workflows.outline import Outline, outline_of
from ...workflows.packing import why_unsound
from ...workflows.triggers import triggers_of
from ..bodies import Body, revision_of
from ..console import Console, Here
from ..errors import FieldErrors, blaming, finding
from ..live import Summary
from .workflow_files import own_folder

router = APIRouter(prefix="/api", tags=["workflows"])
_saving = threading.Lock()


class WorkflowSummary(BaseModel):
    name: str
    description: str = ""
    error: str | None = None
    trouble: str | None = Field(default=None, description="Why it cannot run, as the library stands.")
    last_status: Status | None = None
    last_was_rehearsal: bool = False


class Chart(BaseModel):
    svg: str = ""
    text: str = ""


class WorkflowView(WorkflowSummary):
    source: str
    revision: str
    chart: Chart
    input_keys: list[str] = Field(description="Those that its code looks up in the trigger.")
    input_types: dict[str, list[str]] = Field(
        description="By key, the JSON types that its code expects, if known."
    )
    input_files: list[str] = Field(description="The keys that name a file.")
    unended: list[str] = Field(description="The ids of its first few runs that have not ended.")
    left_off: str | None = Field(description="The id of its last run, if that stopped after it had written.")
    files: list[str] = Field(description="Those that it may read.")
    writes: list[str] = Field(description="Those that it may write.")
    hosts: list[str]
    triggers: list[str]
    has_webhook: bool


class Writing(Body):
    source: str
    revision: str | None = Field(
        default=None, description="Of the code that it replaces; none for a new one."
    )


class Granting(Body):
    files: list[str] = []
    writes: list[str] = []
    hosts: list[str] = []
    revoke: bool = False


class Triggering(Body):
    input: Any = None
    dry_run: bool = False
    id: str | None = Field(default=None, description="One that is already known queues nothing.")
    wait: bool = Field(default=False, description="Answer once it has ended.")


class Deciding(Body):
    approved: bool


class WebhookKey(BaseModel):
    path: str
    key: str


class Describing(Body):
    text: str
    input: Any = Field(default=None, description="A sample of the trigger.")
    workflow: str | None = Field(default=None, description="A saved one, which the text changes.")
    draft: Draft | None = Field(default=None, description="One that the text changes, or answers.")


class Drafted(BaseModel):
    draft: Draft
    chart: Chart


class Accepting(Body):
    draft: Draft
    name: str | None = None
    grant: Access = Access()


@router.get("/workflows")
def list_workflows(here: Here) -> list[WorkflowSummary]:
    return [_summary(here, name) for name in here.showonce.workflows.names()]


@router.get("/workflows/{name}")
def read_workflow(here: Here, name: str) -> WorkflowView:
    with finding():
        workflow = here.showonce.workflows.get(name)
    fields = _outline(here, workflow.source).trigger.fields
    last = [run for run in here.home.history.list(name, limit=10, workflows=True) if not run.dry_run][:1]
    return WorkflowView(
        **dict(_summary(here, name)),
        **workflow.model_dump(include={"source", "files", "writes", "hosts"}),
        revision=revision_of(workflow.source),
        chart=_chart(workflow.source),
        input_keys=list(fields),
        input_types={
            key: shape.types or ["boolean", "number", "string"] * shape.is_tested
            for key, shape in fields.items()
        },
        input_files=[key for key, shape in fields.items() if shape.is_file],
        unended=[run.payload.id for run in Queue(here.home).waiting(name, limit=10)],
        left_off=next((run.id for run in last if run.wrote and run.status == "failed"), None),
        triggers=triggers_of(here.home, name),
        has_webhook=here.showonce.workflows.has_webhook(name),
    )


@router.put("/workflows/{name}")
def write_workflow(here: Here, name: str, body: Writing) -> WorkflowView:
    """Check the code and keep it."""
    workflows = here.showonce.workflows
    with _saving:
        present = revision_of(workflows.get(name).source) if name in workflows.names() else None
        if present and not body.revision:
            raise FieldErrors({"name": f"There is a workflow {name} already."})
        if present != body.revision:
            raise Changed(name)
        with blaming("source"):
            own = [] if present else [own_folder(here.home, name)]
            workflows.add(name, body.source, files=own, writes=own, folder=next(iter(own), None))
    return read_workflow(here, name)


@router.delete("/workflows/{name}", status_code=204)
def delete_workflow(here: Here, name: str, cancel_runs: bool = True) -> None:
    here.showonce.workflows.remove(_existing(here, name), cancel_runs=cancel_runs)


@router.post("/workflows/{name}/grants")
def grant(here: Here, name: str, body: Granting) -> WorkflowView:
    here.showonce.workflows.grant(_existing(here, name), **dict(body))
    return read_workflow(here, name)


@router.post("/workflows/{name}/webhook")
def open_webhook(here: Here, name: str) -> WebhookKey:
    """With a new key, which no route gives again. An earlier one stops working."""
    key = here.showonce.workflows.webhook_key(_existing(here, name), new=True)
    return WebhookKey(path=f"/hooks/{name}", key=key)


@router.delete("/workflows/{name}/webhook", status_code=204)
def close_webhook(here: Here, name: str) -> None:
    here.showonce.workflows.close_webhook(_existing(here, name))


@router.post("/workflows/{name}/runs")
async def queue_workflow(here: Here, name: str, body: Triggering) -> WorkflowResult:
    workflows = here.showonce.workflows
    run_id = await workflows.queue(_existing(here, name), body.input, dry_run=body.dry_run, id=body.id)
    if body.wait:
        await here.showonce.result(run_id)
    return workflows.result(run_id)


@router.get("/workflow-runs/{run_id}")
def read_workflow_run(here: Here, run_id: str) -> WorkflowResult:
    """With each call, its result, and the reason for each decision."""
    with finding():
        return here.showonce.workflows.result(run_id)


@router.post("/workflow-runs/{run_id}/resume", status_code=202)
async def resume_workflow_run(here: Here, run_id: str, afresh: bool = False) -> Summary:
    """Go on from the call that did not finish or, `afresh`, from the top.

    Nothing that it saved is saved again.
    """
    run = read_workflow_run(here, run_id)

    async def work(showonce: Showonce) -> WorkflowResult:
        return await (showonce.workflows.run_again if afresh else showonce.workflows.resume)(run.id)

    return here.sessions.start(f"Resume {run.workflow}", work).summary()


@router.post("/approvals/{approval_id}")
def answer_approval(here: Here, approval_id: str, body: Deciding) -> Approval:
    with finding():
        return here.showonce.workflows.answer(approval_id, body.approved)


@router.post("/drafts", status_code=202)
async def start_draft(here: Here, body: Describing) -> Summary:
    """Have the model write a workflow. Nothing is saved or granted until the draft is accepted."""
    if not here.showonce.gateway.available:
        raise InputError("This needs a model. Choose one under Settings.")

    async def work(showonce: Showonce) -> Drafted:
        if body.draft:
            draft = await showonce.builder.revise(body.draft, body.text)
        elif body.workflow:
            draft = await showonce.builder.change(body.workflow, body.text, input=body.input)
        else:
            draft = await showonce.builder.build(body.text, input=body.input)
        return Drafted(draft=draft, chart=_chart(draft.source))

    return here.sessions.start("Draft a workflow", work).summary()


@router.post("/drafts/accept")
async def accept_draft(here: Here, body: Accepting) -> WorkflowView:
    name, grant = body.name or body.draft.name, body.grant
    folder = None if name in here.showonce.workflows.names() else own_folder(here.home, name)
    if folder:  # the server's working folder is nothing that a person at the console knows of
        grant.files, grant.writes = (
            [str(folder), *(one for one in paths if Path(one).parent != Path.cwd())]
            for paths in (grant.files, grant.writes)
        )
    saved = await here.showonce.builder.accept(body.draft, name=name, folder=folder, **dict(grant))
    return read_workflow(here, saved.name)


def _existing(here: Console, name: str) -> str:
    """Also one whose files are broken, which can then be deleted."""
    with finding():
        return WorkflowLibrary(here.home).folder(name).name


def _summary(here: Console, name: str) -> WorkflowSummary:
    try:
        description = _outline(here, here.showonce.workflows.get(name).source).description
    except InputError as error:
        return WorkflowSummary(name=name, error=str(error))
    last = here.home.history.list(name, limit=1, workflows=True)
    return WorkflowSummary(
        name=name,
        description=description,
        trouble=why_unsound(here.home, name),
        last_status=last[0].status if last else None,
        last_was_rehearsal=bool(last and last[0].dry_run),
    )


def _outline(here: Console, source: str) -> Outline:
    with suppress(InputError):
        return outline_of(here.home, source)
    return Outline()


def _chart(source: str) -> Chart:
    with suppress(InputError):  # code that was broken by hand must still be shown, to be mended
        return Chart(svg=as_svg(source), text=as_text(source)) if source else Chart()
    return Chart()
