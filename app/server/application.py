"""The console and the API as one ASGI application, all of it behind `auth.py`."""

import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ..api import Showonce
from .auth import Auth, Problem
from .console import Console
from .errors import answer_errors
from .routes import (
    access,
    asking,
    files,
    hooks,
    inbox,
    library,
    live,
    office,
    recipes,
    runs,
    schedules,
    settings,
    sheets,
    workflow_files,
    workflows,
)

STATIC = Path(__file__).with_name("static")
_SUBJECTS = (
    asking,
    recipes,
    library,
    runs,
    files,
    sheets,
    inbox,
    schedules,
    workflows,
    workflow_files,
    hooks,
    access,
    office,
    settings,
    live,
)


def application(showonce: Showonce, token: str) -> FastAPI:
    console = Console(showonce, token)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await console.sessions.close()

    app = FastAPI(
        title="Showonce",
        version=version("showonce"),
        docs_url=None,  # those pages load scripts from another host
        redoc_url=None,
        lifespan=lifespan,
        responses={"4XX": {"model": Problem}},
    )
    app.state.console = console
    app.add_middleware(Auth, token=token)
    answer_errors(app)
    for subject in _SUBJECTS:
        app.include_router(subject.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and a module would not load
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    app.openapi = partial(_with_token, app.openapi)
    return app


def _with_token(describe: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """No route asks for it itself, so FastAPI does not know of it."""
    description = describe()
    description["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return description | {"security": [{"token": []}]}
