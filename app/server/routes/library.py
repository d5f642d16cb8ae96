"""Keeping the library: renaming, copying, deleting, sharing and backing up."""

import secrets
from datetime import date, datetime
from itertools import chain, count

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from ...library.sharing import SUFFIX, Contents, read_shared, to_share
from ..bodies import Body, attachment
from ..console import Here
from ..errors import blaming, finding
from .files import RAW_BODY, Upload, receive, uploaded

router = APIRouter(prefix="/api", tags=["recipes"])


class Naming(Body):
    name: str


class DeletedRecipe(BaseModel):
    name: str
    deleted_at: datetime


class Inspecting(Body):
    file: str = Field(description="The `path` of an upload.")


class Importing(Inspecting):
    name: str | None = None
    account: str | None = None
    password: str | None = Field(default=None, repr=False)


class BackingUp(Body):
    passphrase: str | None = Field(default=None, repr=False)


class Restoring(BackingUp, Inspecting):
    pass


@router.post("/recipes/{name}/rename")
def rename_recipe(here: Here, name: str, body: Naming) -> list[str]:
    """Its schedules, workflows and runs follow. Gives a sentence on each."""
    with finding():
        here.home.library.file(name)
    with blaming("name"):
        return here.showonce.library.rename(name, body.name)


@router.post("/recipes/{name}/copy", status_code=204)
def copy_recipe(here: Here, name: str, body: Naming) -> None:
    with finding():
        here.home.library.file(name)
    with blaming("name"):
        here.showonce.library.copy(name, body.name)


@router.get("/recipes/{name}/users")
def list_users(here: Here, name: str) -> list[str]:
    """A sentence for each schedule and workflow that needs it."""
    with finding():
        return here.showonce.library.users(name)


@router.delete("/recipes/{name}", status_code=204)
def delete_recipe(here: Here, name: str) -> None:
    """With its earlier versions and its repairs. It can be brought back for 30 days."""
    with finding():
        here.showonce.remove(name)


@router.get("/deleted")
def list_deleted(here: Here) -> list[DeletedRecipe]:
    newest = {one.name: one.deleted_at for one in reversed(here.home.trash.list())}
    return [DeletedRecipe(name=name, deleted_at=at) for name, at in reversed(newest.items())]


@router.post("/deleted/{name}/restore", status_code=204)
def undelete_recipe(here: Here, name: str) -> None:
    here.showonce.library.undelete(name)


@router.delete("/deleted/{name}", status_code=204)
def delete_for_good(here: Here, name: str) -> None:
    here.home.trash.empty(name)


@router.get("/recipes/{name}/export/contents")
def preview_export(here: Here, name: str) -> Contents:
    return to_share(here.home, name).contents()


@router.get("/recipes/{name}/export")
def export_recipe(here: Here, name: str, pictures: bool = True) -> Response:
    """One file, with no secret, login or run."""
    return attachment(to_share(here.home, name, pictures=pictures).packed(), f"{name}{SUFFIX}")


@router.post("/imports/contents")
def preview_import(here: Here, body: Inspecting) -> Contents:
    """What an exported recipe opens, saves and types. Nothing is kept."""
    with blaming("file"):
        contents = read_shared(uploaded(here.home, body.file)).contents()
    names, taken = (f"{contents.name[:70]}-{number}" for number in count(2)), here.home.library.names()
    contents.name = next(one for one in chain([contents.name], names) if one not in taken)
    return contents


@router.post("/imports", status_code=201)
def import_recipe(here: Here, body: Importing) -> str:
    """Gives its name. It never replaces a recipe."""
    own = {"name": body.name or None, "account": body.account or None, "password": body.password or None}
    with blaming("name"):
        return here.showonce.library.take_in(uploaded(here.home, body.file), **own).name


@router.post("/backup")
def back_up(here: Here, body: BackingUp) -> Response:
    """The whole home folder, as one file."""
    file = here.home.path / f".backup-{secrets.token_hex(6)}"
    with blaming("passphrase"):
        here.showonce.library.back_up(file, body.passphrase or None)
    name, tidy = f"showonce-backup-{date.today()}.zip", BackgroundTask(file.unlink)
    return FileResponse(file, media_type="application/octet-stream", filename=name, background=tidy)


@router.put("/backup/upload", openapi_extra=RAW_BODY)
async def upload_backup(here: Here, request: Request) -> Upload:
    """As any upload, with a higher limit."""
    return await receive(here.home, "backup.zip", request)


@router.post("/backup/restore")
def restore_backup(here: Here, body: Restoring) -> list[str]:
    """Adds what the backup holds, and says what is left to do."""
    with blaming("file"):
        file = uploaded(here.home, body.file)
        notes = here.showonce.library.restore_backup(file, body.passphrase or None)
    file.unlink()
    return notes
