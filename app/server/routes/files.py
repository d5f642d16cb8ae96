"""Files that are given to the console."""

import hashlib
import re
import tempfile
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from ....recipes.errors import InputError
from ....store.home import Home
from ..console import Here

router = APIRouter(prefix="/api", tags=["files"])
RAW_BODY = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}
_LONGEST_NAME = 200  # bytes, leaving room for ".rehearsal"


class Upload(BaseModel):
    path: str = Field(description="The value for a file parameter, or a job's `file`.")


@router.put("/uploads/{name}", openapi_extra=RAW_BODY)
async def upload(here: Here, name: str, request: Request) -> Upload:
    """The body is the file. It is kept by its content, so a later one of that name does not replace it."""
    return await receive(here.home, name, request)


async def receive(home: Home, name: str, request: Request) -> Upload:
    name, digest, uploads = file_name(name), hashlib.sha256(), uploads_of(home)
    with tempfile.TemporaryDirectory(dir=uploads) as scratch:
        with (partial := Path(scratch, name)).open("wb") as file:
            async for piece in request.stream():
                digest.update(piece)
                file.write(piece)
        (folder := uploads / digest.hexdigest()[:20]).mkdir(exist_ok=True)
        return Upload(path=str(partial.replace(folder / name)))


def uploaded(home: Home, path: str) -> Path:
    file = Path(path).resolve()
    if file.parent.parent != uploads_of(home) or not file.is_file():
        raise InputError("That is not the path of an upload.")
    return file


def uploads_of(home: Home) -> Path:
    (folder := home.path / "uploads").mkdir(mode=0o700, exist_ok=True)
    return folder


def file_name(name: str) -> str:
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name).lstrip(".")
    if not 0 < len(name.encode()) <= _LONGEST_NAME:
        raise InputError(f"A file's name takes 1 to {_LONGEST_NAME} characters.")
    return name
