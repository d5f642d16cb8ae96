"""The commands that run the console, in a terminal or in the background."""

import asyncio
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ....recipes.errors import ShowonceError
from ....store.home import Home
from ..terminal.display import log_progress
from ..terminal.keyboard import on_interrupt
from ..terminal.output import note, say

if TYPE_CHECKING:
    from ...background import Background

commands = Typer()
background_commands = Typer(
    help="Keep the console and schedules running with no terminal, also after a restart."
)
commands.add_typer(background_commands, name="background")

PORT = 7466
STARTING_SECONDS = 30
LARGEST_LOG = 5_000_000
Port = Annotated[int, Option(min=0, max=65_535, metavar="N", help="With 0, any free one.")]


@commands.command()
def serve(port: Port = PORT) -> None:
    """Run the web console, the HTTP API and a worker, and print the console's address."""
    background = _background()
    if background.is_wanted and background.is_running and background.kept().port == port:
        return say(f"Showonce is at {background.kept().address}\nIt is running in the background.")
    return asyncio.run(_serve(port))


@background_commands.command()
def start(port: Annotated[int, Option(min=1, max=65_535, metavar="N", help="The console's.")] = PORT) -> None:
    """Start it now, and whenever you sign in to this computer."""
    from ...background import LOG

    background, deadline = _background(), time.monotonic() + STARTING_SECONDS
    warnings = background.start(port)
    while not background.is_running:
        if time.monotonic() > deadline:
            raise ShowonceError(f"It did not start. {Home().path / LOG} may say why.")
        time.sleep(0.2)
    say(
        f"Showonce is at {background.kept().address}\nIt goes on after this terminal closes, "
        "and after a restart."
    )
    for warning in warnings:
        note(warning, "yellow")


@background_commands.command()
def stop() -> None:
    """End it once its runs have ended, and do not start it again."""
    _background().stop()
    say("It ends once its runs have ended, and will not start by itself.")


@background_commands.command()
def status() -> None:
    """Say whether it is running, and where."""
    background = _background()
    if not background.is_wanted:
        return say("Showonce does not run in the background. To start it: showonce background start")
    state = "It is running" if background.is_running else "It is not running, and starts at your next sign-in"
    return say(f"{state}, at {background.kept().address}")


@background_commands.command(hidden=True)
def run(home: Annotated[Path, Argument()]) -> None:
    """What the system starts."""
    from filelock import Timeout

    from ...background import LOG

    os.environ["SHOWONCE_HOME"], log = str(home), home / LOG
    is_long = log.exists() and log.stat().st_size > LARGEST_LOG
    sys.stdout = sys.stderr = log.open("w" if is_long else "a", encoding="utf-8", buffering=1)
    background = _background()
    with suppress(Timeout), background.alone(patience=5):
        if background.is_wanted:
            os.environ.update((kept := background.kept()).environment)
            asyncio.run(_serve(kept.port, kept.token, background))


def _background() -> "Background":
    from ...background import Background

    return Background(Home())


async def _serve(port: int, token: str | None = None, background: "Background | None" = None) -> None:
    from ... import Showonce
    from ...server.serving import serve

    def announce(address: str) -> None:
        print(f"Showonce is at {address}", flush=True)
        note("Whoever has that address can use your logins. Ctrl-C stops it.", "dim")

    async def stop_when_unwanted() -> None:
        while background and background.is_wanted:
            await asyncio.sleep(1)
        stop.set()

    stop = asyncio.Event()
    watching = asyncio.create_task(stop_when_unwanted()) if background else None
    with on_interrupt(stop.set):
        async with Showonce(progress=log_progress) as showonce:
            await serve(showonce, port, stop, announce, token)
    if watching:
        watching.cancel()
