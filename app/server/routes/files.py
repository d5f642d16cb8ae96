"""Uploads, and running a recipe for each row of an uploaded spreadsheet."""

import asyncio
import hashlib
import re
import tempfile
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ....executor.specs import RunSpecs
from ....jobs.job import Job
from ....jobs.progress import Progress
from ....jobs.results import JobResult, RowResult
from ....jobs.start import Start, repeat_of
from ....recipes.errors import InputError
from ....store.files import write_atomic
from ....store.home import Home
from ...api import Showonce
from ..bodies import Body, Params, attachment, check_params
from ..console import Here
from ..errors import FieldErrors, blaming, finding
from ..live import Summary

router = APIRouter(prefix="/api", tags=["files"])
RAW_BODY = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}
ROWS_LISTED = 100  # of those that are not done; the result file has all
_LONGEST_NAME = 200  # bytes, leaving room for ".rehearsal"


class Upload(BaseModel):
    path: str = Field(description="The value for a file parameter, or a job's `file`.")


class Working(Body):
    recipe: str
    file: str = Field(description="The `path` of an upload.")
    params: Params = {}
    again: bool = Field(False, description="Run every row, also those that were saved before.")
    once: bool = Field(False, description="Skip the rows that were saved before, from any file.")
    dry_run: bool = False


class ResultFile(BaseModel):
    sheet: str
    name: str
    written_at: datetime


@router.put("/uploads/{name}", openapi_extra=RAW_BODY)
async def upload(here: Here, name: str, request: Request) -> Upload:
    """The body is the file. It is kept by its content, so a later one of that name does not replace it."""
    name, digest, uploads = _file_name(name), hashlib.sha256(), _uploads(here.home)
    with tempfile.TemporaryDirectory(dir=uploads) as scratch:
        with (partial := Path(scratch, name)).open("wb") as file:
            async for piece in request.stream():
                digest.update(piece)
                file.write(piece)
        (folder := uploads / digest.hexdigest()[:20]).mkdir(exist_ok=True)
        return Upload(path=str(partial.replace(folder / name)))


@router.post("/jobs", status_code=202)
async def start_job(here: Here, body: Working) -> Summary:
    """One run for each row that is left.

    If rows may or may not be meant again, it answers 422 with the question under the field `once`.
    """
    sheet = await asyncio.to_thread(_checked_sheet, here.home, body)

    stop, ended = asyncio.Event(), count(1)

    def tell(row: RowResult, left: int) -> None:
        session.say(
            f"{(number := next(ended))} of {number + left}: row {row.row} {row.status.replace('_', ' ')}"
        )
        if session.person.wants_stop:
            stop.set()

    async def work(showonce: Showonce) -> JobResult:
        how = {"again": body.again, "once": body.once, "dry_run": body.dry_run, "on_row": tell, "stop": stop}
        job = await showonce.run_rows(body.recipe, sheet, body.params, **how)
        return job.model_copy(
            update={"rows": [row for row in job.rows if row.status != "done"][:ROWS_LISTED]}
        )

    title = f"{'Rehearse' if body.dry_run else 'Run'} {body.recipe} for each row of {sheet.name}"
    session = here.sessions.start(title, work)
    return session.summary()


@router.get("/recipes/{name}/results")
def list_result_files(here: Here, name: str) -> list[ResultFile]:
    """Of the recipe's jobs, newest first."""
    files = [
        ResultFile(
            sheet=file.parent.name,
            name=file.name,
            written_at=datetime.fromtimestamp(file.stat().st_mtime, UTC),
        )
        for file in _sheets(here.home, name).glob("*/[!.]*")
        if file.name != file.parent.name
    ]
    return sorted(files, key=lambda file: file.written_at, reverse=True)


@router.get("/recipes/{name}/results/{sheet}/{file}")
def download_result_file(here: Here, name: str, sheet: str, file: str) -> Response:
    return attachment(_sheets(here.home, name) / _file_name(sheet) / _file_name(file), file)


def uploaded(home: Home, path: str) -> Path:
    file = Path(path).resolve()
    if file.parent.parent != _uploads(home) or not file.is_file():
        raise InputError("That is not the path of an upload.")
    return file


def _checked_sheet(home: Home, body: Working) -> Path:
    """A job is known by its file's path, so each name has one place."""
    with blaming("recipe"):
        orders = RunSpecs(home, body.recipe, dry_run=body.dry_run)
    check_params(orders.recipe, body.params, complete=False)
    with blaming("file"):
        file = uploaded(home, body.file)
        write_atomic(sheet := _sheets(home, body.recipe) / file.name / file.name, file.read_bytes())
        job = Job(orders, sheet, body.params)
        start = Start(home, job, Progress(home, job, only_look=True), repeat_of(body.again, body.once))
    if question := start.question:
        raise FieldErrors({"once": question})
    return sheet


def _uploads(home: Home) -> Path:
    (folder := home.path / "uploads").mkdir(mode=0o700, exist_ok=True)
    return folder


def _sheets(home: Home, recipe: str) -> Path:
    with finding():
        return _uploads(home) / "jobs" / home.library.folder(recipe).name


def _file_name(name: str) -> str:
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).lstrip(".")
    if not 0 < len(name.encode()) <= _LONGEST_NAME:
        raise InputError(f"A file's name takes 1 to {_LONGEST_NAME} characters.")
    return name
