"""Runs: starting one, the history, and a run's report, pictures and files."""

import asyncio
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import AwareDatetime, BaseModel, Field
from starlette.exceptions import HTTPException

from ....executor.specs import RunSpecs
from ....recipes.errors import InputError
from ....recipes.results import RunResult, Status
from ....scheduler.limits import TRIES
from ....scheduler.queue.files import downloads_of
from ....scheduler.queue.queue import Queue, QueuedRun
from ....sheets.writing import is_table
from ....store.home import Home
from ....store.overview import Search
from ...asking import same_in_doubt
from ...report import render_report
from ..bodies import Body, PageSize, Params, attachment, check_params, picture, table_attachment
from ..console import Here
from ..errors import blaming, finding
from .recipes import start_of, taught_pictures

router = APIRouter(prefix="/api/runs", tags=["runs"])
_UNENDED_LISTED = 20


class Running(Body):
    recipe: str
    params: Params = {}
    dry_run: bool = False
    account: str | None = None


class Queueing(Running):
    id: str | None = Field(default=None, description="One that is already known queues nothing.")
    tries: int = Field(default=TRIES, description="For a run that stops with nothing written.")
    wait: bool = Field(default=False, description="Answer with the result, once it has ended.")


class Unended(BaseModel):
    id: str
    status: Literal["queued", "running", "waiting"]
    recipe: str
    workflow: str | None
    params: dict[str, Any]
    dry_run: bool
    schedule: str | None
    queued_at: datetime


class RunView(RunResult):
    showable: bool = Field(description="A person could show it the way on.")
    sheet: str | None = Field(description="The file of which it ran a row.")
    start: str = Field(description="Where its recipe starts, or else its site.")
    files: dict[str, str] = Field(description="By output, the name of the file that was downloaded.")
    pictures: dict[str, str] = Field(description="By a step's `picture`, its address, while it is kept.")
    taught: dict[str, str] = Field(description="By a step's `key`, the address of the demonstration's.")


class RunPage(BaseModel):
    runs: list[RunResult] = Field(description="Without their steps and outputs.")
    next: str | None = Field(description="The `after` of the next page.")
    unended: list[Unended] = Field(description="The first few that the workers have.")
    unended_total: int


class Finding(Body):
    saved: bool


@router.post("")
async def queue_run(here: Here, body: Queueing, response: Response) -> RunView | Unended:
    """Send a run to the workers. The status is 202 until it has ended."""
    await asyncio.to_thread(check_run, here, body)
    run_id = await here.showonce.queue(
        body.recipe, body.params, dry_run=body.dry_run, account=body.account, tries=body.tries, id=body.id
    )
    if body.wait:
        await here.showonce.result(run_id)
    run = await asyncio.to_thread(read_run, here, run_id)
    response.status_code = 202 if isinstance(run, Unended) else 200
    return run


@router.post("/check", status_code=204)
def check_run(here: Here, body: Running) -> None:
    """Say what is wrong with each value. Runs nothing."""
    with blaming("recipe"):
        here.home.library.file(body.recipe)
    specs = RunSpecs(here.home, body.recipe, account=body.account)
    check_params(specs.recipe, body.params)
    specs.of(body.params)


@router.post("/doubts")
def list_doubts(here: Here, body: Running) -> list[str]:
    """The ids of the runs in doubt that had these values."""
    return [run.id for run in same_in_doubt(here.home, body.recipe, body.params)]


@router.get("")
def list_runs(
    here: Here,
    recipe: str | None = None,
    status: Status | None = None,
    schedule: str | None = None,
    search: str = "",
    since: AwareDatetime | None = None,
    before: AwareDatetime | None = None,
    after: str | None = None,
    limit: PageSize = 25,
) -> RunPage:
    """Newest first. Each word of `search` must be in a run's values, outputs or message."""
    wanted = Search(search, since, before)
    runs, following = here.overview.page(limit, after, status, wanted, recipe=recipe, schedule=schedule)
    queue = Queue(here.home)
    waiting = (
        []
        if after or status or wanted != Search()
        else queue.waiting(recipe, schedule, limit=_UNENDED_LISTED)
    )
    return RunPage(
        runs=[brief(run) for run in runs],
        next=following,
        unended=[_unended(one) for one in waiting],
        unended_total=queue.count(),
    )


@router.get("/{run_id}")
def read_run(here: Here, run_id: str) -> RunView | Unended:
    with finding():
        run = Queue(here.home).find(run_id)
    return _unended(run) if isinstance(run, QueuedRun) else view_of(here.home, run)


@router.post("/{run_id}/cancel")
def cancel_run(here: Here, run_id: str) -> RunView | Unended:
    """End a queued run. One that has started sends no further commit."""
    run = read_run(here, run_id)
    if isinstance(run, RunView):
        raise HTTPException(409, f"Run {run.id} has already ended ({run.status}), so nothing was cancelled.")
    Queue(here.home).cancel(run.id)
    return read_run(here, run.id)


@router.post("/{run_id}/resolve")
def resolve_run(here: Here, run_id: str, body: Finding) -> RunView:
    """Say what a person found in the app about a run in doubt."""
    return view_of(here.home, Queue(here.home).resolve(_ended(here.home, run_id).id, saved=body.saved))


@router.post("/{run_id}/only-reads", status_code=204)
def trust_operation(here: Here, run_id: str) -> None:
    """Say that the run's `suspect` operation only reads, so that later runs on its site let it through."""
    run = _ended(here.home, run_id)
    if not run.suspect:
        raise InputError(f"Run {run.id} held back no such request.")
    here.home.operations.tell(here.home.library.load(run.recipe).site, run.suspect, "read")


@router.get("/{run_id}/report")
def download_report(here: Here, run_id: str) -> Response:
    """One HTML file, with its pictures."""
    run = _ended(here.home, run_id)
    return attachment(render_report(here.home, run).encode(), f"{run.recipe}-{run.id}.html")


@router.get("/{run_id}/pictures/{file}")
def read_run_picture(here: Here, run_id: str, file: str) -> Response:
    with finding():
        return picture(_folder(here.home, here.home.history.get(run_id)), file)


@router.get("/{run_id}/outputs/{name}")
def download_output(here: Here, run_id: str, name: str, format: Literal["csv", "xlsx"] = "csv") -> Response:
    """The file that the run downloaded, or a table that it read."""
    run = _ended(here.home, run_id)
    if file := downloads_of(here.home, run).get(name):
        return attachment(file, file.name)
    if not is_table(run.outputs.get(name)):
        raise HTTPException(404, f'Run {run.id} has no file or table "{name}".')
    return table_attachment(run.outputs[name], name, format)


def brief(run: RunResult) -> RunResult:
    return run.model_copy(update={"steps": [], "outputs": {}})


def view_of(home: Home, run: RunResult) -> RunView:
    run = Queue(home).with_files(run)
    taught, start = {}, run.site
    with suppress(InputError):  # a run outlives its recipe
        taught = taught_pictures(run.recipe, home.library.evidence(run.recipe))
        start = start_of(home.library.load(run.recipe), run.site)
    kept = {
        step.picture for step in run.steps if step.picture and (_folder(home, run) / step.picture).exists()
    }
    return RunView(
        **dict(run),
        showable=run.can_be_shown,
        sheet=home.jobs.file_of(run.id),
        start=start,
        files={name: file.name for name, file in downloads_of(home, run).items()},
        pictures={file: f"{router.prefix}/{run.id}/pictures/{quote(file)}" for file in kept},
        taught=taught,
    )


def _ended(home: Home, run_id: str) -> RunResult:
    with finding():
        return Queue(home).with_files(home.history.get(run_id))


def _folder(home: Home, run: RunResult) -> Path:
    return home.path / "runs" / run.id


def _unended(run: QueuedRun) -> Unended:
    own = run.payload.model_dump(include={"id", "recipe", "dry_run", "schedule"})
    own["workflow"] = run.payload.recipe if run.payload.workflows else None
    return Unended(**own, status=run.status, params=run.payload.shown, queued_at=run.queued_at)
