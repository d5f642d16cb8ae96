"""The console and the API as one ASGI application, all of it behind the guard."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from ..api import Showonce
from .errors import answer_errors
from .guard import Guard

STATIC = Path(__file__).with_name("static")


def application(showonce: Showonce, token: str) -> FastAPI:
    app = FastAPI(title="Showonce", version=version("showonce"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    answer_errors(app)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "index.html"))
    return app
