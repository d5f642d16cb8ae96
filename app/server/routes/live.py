"""The live view's routes. `Auth` is in front of them, as of all others."""

import asyncio
import re
from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Request, WebSocket
from pydantic import Field

from ....recipes.errors import InputError
from ..bodies import Body, Params
from ..console import Here
from ..live import limits
from ..live.session import Session, Summary
from ..live.socket import serve_viewer


class LiveRun(Body):
    name: str
    params: Params = Field(default_factory=dict)
    dry_run: bool = False
    account: str | None = None


class LiveTeach(Body):
    name: str
    url: str
    say: str | None = None
    also: bool = Field(default=False, description="It is another example of the recipe of that name.")
    params: Params = Field(default_factory=dict)


class LiveShowing(Body):
    run: str


class LiveCheck(Body):
    name: str | None = Field(default=None, description="Without one, every recipe that can be read.")


class LiveLogin(Body):
    url: str
    account: str | None = None


router = APIRouter(tags=["live"])


def _found(here: Here, id: str) -> Session:
    if session := here.sessions.get(id):
        return session
    raise HTTPException(404, "There is no such live session. The server may have been restarted.")


@router.get("/api/live")
async def list_sessions(here: Here) -> Sequence[Summary]:
    return here.sessions.list()


@router.post("/api/live/run")
async def start_run(here: Here, asked: LiveRun) -> Summary:
    return here.sessions.run(asked.name, asked.params, asked.dry_run, asked.account).summary()


@router.post("/api/live/teach")
async def start_teaching(here: Here, asked: LiveTeach) -> Summary:
    return here.sessions.teach(asked.name, asked.url, asked.say, asked.params, asked.also).summary()


@router.post("/api/live/show-me")
async def start_showing(here: Here, asked: LiveShowing) -> Summary:
    """Go back to where a run stopped, and hand its page over."""
    return here.sessions.show_me(asked.run).summary()


@router.post("/api/live/check")
async def start_checking(here: Here, asked: LiveCheck) -> Summary:
    library = here.home.library
    recipes = [library.load(asked.name)] if asked.name else library.load_all()[0]
    if not recipes:
        raise InputError("There is no recipe to check.")
    return here.sessions.check([recipe.name for recipe in recipes]).summary()


@router.post("/api/live/login")
async def start_signing_in(here: Here, asked: LiveLogin) -> Summary:
    return here.sessions.login(asked.url, asked.account).summary()


@router.get("/api/live/{id}")
async def get_session(here: Here, id: str) -> Summary:
    return _found(here, id).summary()


@router.post("/api/live/{id}/stop")
async def stop_session(here: Here, id: str) -> Summary:
    (session := _found(here, id)).stop()
    return session.summary()


@router.websocket("/api/live/{id}/socket")
async def watch(socket: WebSocket, id: str) -> None:
    await serve_viewer(socket, socket.app.state.console.sessions.get(id))


# Under /api/uploads, where `Auth` allows for a file's size.
@router.post("/api/uploads/live/{id}/{number}", status_code=204)
async def give_file(here: Here, id: str, number: int, name: str, request: Request) -> None:
    """The body is a file for the page's chooser, which gets it once that question is answered."""
    session = _found(here, id)
    question = session.questions.open.get(number)
    if not question or not question.entry or question.entry["type"] != "file":
        raise InputError("The page is no longer asking for a file.")
    if len(question.files) >= limits.FILES:
        raise InputError(f"The limit is {limits.FILES} files at once.")
    path = session.new_upload_folder() / _file_name(name)
    await asyncio.to_thread(path.write_bytes, await request.body())
    question.files = [*question.files, path] if question.entry["multiple"] else [path]


def _file_name(given: str) -> str:
    """As near to its own as is safe, since the site will see it."""
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", given).rstrip(". ")
    return name.encode()[-240:].decode(errors="ignore") or "file"
