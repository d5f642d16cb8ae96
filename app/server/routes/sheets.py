"""Running a recipe for each row of an uploaded spreadsheet, and what stands in the way of that."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, ValidationError

from ....executor.specs import RunSpecs
from ....executor.state.services import silent
from ....jobs.job import Job
from ....jobs.progress import Progress
from ....jobs.results import JobResult, RowResult
from ....jobs.running import JobRun
from ....jobs.start import Start, repeat_of
from ....recipes.errors import InputError
from ....sheets import ReadOptions, read_rows
from ....sheets.refusals import PROBLEMS_SHOWN, BadRows, NotUnicode, UnmatchedColumns
from ....store.files import write_atomic
from ....store.home import Home
from ...api import Showonce
from ..bodies import Body, Params, attachment, check_params
from ..console import Here
from ..errors import FieldErrors, blaming, finding
from ..live import Summary
from .files import file_name, uploaded, uploads_of

router = APIRouter(prefix="/api", tags=["files"])
ROWS_LISTED = 100  # of those that are not done; the result file has all
_LAST_JOB = ".job.json"  # beside a sheet: how it was last run
_ENCODINGS = {
    "windows-1252": "Western Europe", "windows-1250": "Central Europe", "windows-1251": "Cyrillic",
    "windows-1253": "Greek", "windows-1254": "Turkish", "windows-1257": "Baltic", "windows-1255": "Hebrew",
    "windows-1256": "Arabic", "cp932": "Japanese", "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean", "cp874": "Thai", "mac_roman": "An older Mac",
}  # fmt: skip


class Reading(Body):
    recipe: str
    file: str = Field(description="The `path` of an upload.")
    params: Params = {}
    options: ReadOptions = ReadOptions()


class Working(Reading):
    again: bool = Field(False, description="Run every row, also those that were saved before.")
    once: bool = Field(False, description="Skip the rows that were saved before, from any file.")
    dry_run: bool = False


class Decoding(BaseModel):
    encoding: str
    title: str
    sample: str


class BadRowView(BaseModel):
    row: int
    problems: dict[str, str] = Field(description='By column; under "" what no cell can mend.')
    cells: dict[str, str] = Field(description="Of those columns.")


class Obstacle(BaseModel):
    """At most one kind is filled in. Each has its way out in `options`."""

    encodings: list[Decoding] = []
    columns: list[str] = []
    likely: dict[str, str] = Field(default={}, description="By parameter, its column or the one like it.")
    rows: list[BadRowView] = Field(default=[], description="The first few that are bad.")
    bad: int = 0
    good: int = 0


class ResultFile(BaseModel):
    sheet: str
    name: str
    written_at: datetime


@router.post("/jobs/check")
def check_sheet(here: Here, body: Reading) -> Obstacle | None:
    """Null if the file can be run as it is. Runs nothing."""
    with blaming("recipe"):
        params = here.home.library.load(body.recipe).params
    with blaming("file"):
        try:
            read_rows(uploaded(here.home, body.file), params, body.params, body.options)
        except NotUnicode as error:
            return Obstacle(encodings=_decodings(error.sample))
        except UnmatchedColumns as error:
            return Obstacle(columns=error.columns, likely=error.likely)
        except BadRows as error:
            rows = [
                BadRowView(
                    row=row.number,
                    problems=row.problems,
                    cells={name: str(row.cells[name] or "") for name in row.problems if name},
                )
                for row in error.rows[:PROBLEMS_SHOWN]
            ]
            return Obstacle(rows=rows, bad=len(error.rows), good=error.good)
    return None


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
        job = await showonce.run_rows(body.recipe, sheet, body.params, **how, **dict(body.options))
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
    """As its rows stand now."""
    folder = _sheets(here.home, name) / file_name(sheet)
    with suppress(InputError, OSError, ValidationError):  # else as it was written
        _renew_results(here.home, name, folder / folder.name)
    return attachment(folder / file_name(file), file)


def _checked_sheet(home: Home, body: Working) -> Path:
    """A job is known by its file's path, so each name has one place."""
    with blaming("recipe"):
        specs = RunSpecs(home, body.recipe, dry_run=body.dry_run)
    check_params(specs.recipe, body.params, complete=False)
    with blaming("file"):
        file = uploaded(home, body.file)
        write_atomic(sheet := _sheets(home, body.recipe) / file.name / file.name, file.read_bytes())
        sheet.with_name(_LAST_JOB).unlink(missing_ok=True)
        job = Job(specs, sheet, body.params, options=body.options)
        start = Start(home, job, Progress(home, job, only_look=True), repeat_of(body.again, body.once))
    if question := start.question:
        raise FieldErrors({"once": question})
    if not (body.dry_run or job.secret_columns):
        plain = {key: one for key, one in body.params.items() if specs.recipe.params[key].type != "secret"}
        write_atomic(sheet.with_name(_LAST_JOB), body.model_copy(update={"params": plain}).model_dump_json())
    return sheet


def _renew_results(home: Home, recipe: str, sheet: Path) -> None:
    last = Working.model_validate_json(sheet.with_name(_LAST_JOB).read_bytes())
    if last.recipe == recipe:  # under a new name it is another job
        job = Job(RunSpecs(home, recipe), sheet, last.params, options=last.options)
        JobRun(home, job, None, "again", silent).renew_result_file()


def _decodings(line: bytes) -> list[Decoding]:
    samples = {name: line.decode(name, errors="replace").strip().rstrip("\ufffd") for name in _ENCODINGS}
    return [
        Decoding(encoding=name, title=_ENCODINGS[name], sample=sample[-120:])
        for name, sample in samples.items()
        if "\ufffd" not in sample
    ]


def _sheets(home: Home, recipe: str) -> Path:
    with finding():
        return uploads_of(home) / "jobs" / home.library.folder(recipe).name
