"""What the examples share: a home of their own, `showonce serve`, and the checks at the end."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from playwright.async_api import Page
from showonce.app import Showonce, ShowonceError, WorkflowResult
from showonce.app.demo.shop import PASSWORD, USERNAME
from showonce.models.chat.gateway import Gateway, describe
from showonce.store.home import Home

LOOK_EVERY = 0.2  # seconds


@contextmanager
def scratch_home(settings: Mapping[str, str] | None = None) -> Iterator[Path]:
    """Of the user's own setup, only the model and the browser are used."""
    theirs = Home()
    if not Gateway(theirs).available:
        raise ShowonceError(f"The examples need a model, and there is {describe(theirs)}")
    print(f"Model: {describe(theirs)}")
    shared = ("SHOWONCE_MODEL", "SHOWONCE_BROWSER")
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SHOWONCE_") or name.startswith(shared)
    }
    with tempfile.TemporaryDirectory(prefix="showonce-example-") as scratch:
        home = Path(scratch)
        (home / "models").symlink_to(theirs.models, target_is_directory=True)
        own = {"SHOWONCE_HOME": scratch, "SHOWONCE_HOME_KEY": os.urandom(32).hex()}
        with patch.dict(os.environ, {**kept, **own, **(settings or {})}, clear=True):
            yield home


@contextmanager
def showonce_serve() -> Iterator[tuple[str, subprocess.Popen[str]]]:
    """The real command, which takes webhooks, watches mail and runs workflows. Gives its address."""
    command = [sys.executable, "-c", "from showonce.app.cli import main; main()", "serve", "--port", "0"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if "http" not in (line := server.stdout.readline()):
                raise ShowonceError("`showonce serve` did not start.")
            yield line[line.index("http") :].partition("/?")[0], server
        finally:
            server.terminate()


async def newest_run(
    showonce: Showonce, workflow: str, count: int, server: subprocess.Popen[str]
) -> WorkflowResult:
    """Waits until the workflow has ended `count` times."""
    while server.poll() is None:
        runs = showonce.workflows.history(workflow)
        if len(runs) >= count and runs[0].status not in ("queued", "running"):
            return showonce.workflows.result(runs[0].id)
        await asyncio.sleep(LOOK_EVERY)
    raise ShowonceError("`showonce serve` ended early.")


async def sign_in(page: Page) -> None:
    await page.get_by_label("Username").fill(USERNAME)
    await page.get_by_label("Password").fill(PASSWORD)
    await page.get_by_role("button", name="Log in").click()


def check(what: str, holds: bool) -> bool:
    print(f"{'ok    ' if holds else 'WRONG '} {what}", flush=True)
    return holds


def play(example: Callable[[], Coroutine[Any, Any, bool]]) -> None:
    """Exits with 0 only if every check held."""
    try:
        sys.exit(0 if asyncio.run(example()) else 1)
    except ShowonceError as error:
        sys.exit(str(error))
