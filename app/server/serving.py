"""The server and a worker in one event loop, which start and stop together."""

import asyncio
import errno
import re
import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn

from ...recipes.errors import InputError
from ..api import Showonce
from .application import application
from .auth import LARGEST_BODY

HOST = "127.0.0.1"
CLOSING_SECONDS = 20  # for requests under way, such as one that waits for a run


async def serve(
    showonce: Showonce,
    port: int,
    stop: asyncio.Event,
    ready: Callable[[str], None],
    kept_token: str | None = None,
) -> None:
    """Until `stop` is set and the runs in hand have ended. `ready` gets the address, with its token.

    With the `kept_token` of the background, it works at once and waits for the port, which a terminal may
    have.
    """
    token = kept_token or _token(showonce.home.settings.token)
    listener = None if kept_token else _listening(port)
    config = uvicorn.Config(
        application(showonce, token),
        log_level="warning",  # below that it logs addresses, which can hold the token
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws_max_size=LARGEST_BODY,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    server = _Server(config)
    serving, stop_working = asyncio.create_task(_answer(server, listener, port)), asyncio.Event()
    working, stopping = asyncio.create_task(showonce.work(stop_working)), asyncio.create_task(stop.wait())
    if listener:
        shown = "$SHOWONCE_TOKEN" if showonce.home.settings.token else token  # a service's output is a log
        ready(f"http://{HOST}:{listener.getsockname()[1]}/?token={shown}")
    try:
        await asyncio.wait([serving, working, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        # In turn: callers may be waiting for the worker, and as it stops, DBOS ends the loop's threads.
        stopping.cancel()
        server.should_exit = True
        await asyncio.wait([serving])
        stop_working.set()
        await asyncio.wait([working])
    await asyncio.gather(serving, working)


async def _answer(server: uvicorn.Server, listener: socket.socket | None, port: int) -> None:
    while not (listener or server.should_exit):
        try:
            listener = _listening(port)
        except InputError:
            await asyncio.sleep(1)
    if listener:
        with listener:
            await server.serve([listener])


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the caller's, since the worker has to hear of them too."""
        yield


def _token(chosen: str | None) -> str:
    if chosen is not None and not re.fullmatch(r"[\w-]{20,200}", chosen, re.ASCII):
        raise InputError("SHOWONCE_TOKEN takes 20 to 200 letters, digits, - and _.")
    return chosen or secrets.token_hex(20)


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = (
            "is in use, perhaps by another Showonce" if error.errno == errno.EADDRINUSE else "is not allowed"
        )
        raise InputError(f"Port {port} {cause}. Choose another with --port.") from None
    # Connections inherit it. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
