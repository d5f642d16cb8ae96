"""The files that a workflow reads and writes, given and fetched in the page."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ....recipes.recipe import check_name
from ....sheets.writing import is_table
from ....store.home import Home
from ..bodies import Body, attachment, table_attachment
from ..console import Here
from ..errors import blaming, finding
from .files import file_name, uploaded

router = APIRouter(prefix="/api", tags=["workflows"])


class Giving(Body):
    file: str = Field(description="The `path` of an upload.")


class FileView(BaseModel):
    name: str
    path: str = Field(description="The value for an input that names a file.")
    changed_at: datetime


class Files(BaseModel):
    files: list[FileView]
    by_name: bool = Field(description="Its code finds these by their names alone.")


def own_folder(home: Home, workflow: str) -> Path:
    """Where a workflow that was made in the console starts its relative paths."""
    with blaming("name"):
        return home.path / "files" / check_name(workflow, "workflow")


@router.get("/workflows/{name}/files")
def list_files(here: Here, name: str) -> Files:
    with finding():
        start = Path(here.showonce.workflows.get(name).folder)
    folder = own_folder(here.home, name)
    files = [_view(one) for one in sorted(folder.glob("[!.]*")) if one.is_file()]
    return Files(files=files, by_name=start == folder)


@router.post("/workflows/{name}/files")
def give_file(here: Here, name: str, body: Giving) -> FileView:
    """It replaces one of that name, and the workflow may read it."""
    folder, file = own_folder(here.home, name), uploaded(here.home, body.file)
    with finding():
        here.showonce.workflows.grant(name, files=[folder])
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return _view(Path(shutil.copyfile(file, folder / file.name)))


@router.get("/workflows/{name}/files/{file}")
def download_file(here: Here, name: str, file: str) -> Response:
    return attachment(own_folder(here.home, name) / file_name(file), file)


@router.delete("/workflows/{name}/files/{file}", status_code=204)
def delete_file(here: Here, name: str, file: str) -> None:
    (own_folder(here.home, name) / file_name(file)).unlink(missing_ok=True)


@router.get("/workflow-runs/{run_id}/calls/{position}/result")
def download_result(
    here: Here, run_id: str, position: str, format: Literal["csv", "xlsx"] = "csv"
) -> Response:
    """The file that a call wrote, as it is now, or the table that it gave."""
    with finding():
        run = here.showonce.workflows.result(run_id)
    call = next((one for one in run.calls if one.position == position and one.status == "done"), None)
    if call and call.action == "write_sheet" and call.wrote:
        return attachment(Path(call.result), Path(call.result).name)
    if not (call and is_table(call.result)):
        raise HTTPException(404, f"Call {position} gave no file or table.")
    return table_attachment(call.result, call.action, format)


def _view(file: Path) -> FileView:
    return FileView(
        name=file.name, path=str(file), changed_at=datetime.fromtimestamp(file.stat().st_mtime, UTC)
    )
