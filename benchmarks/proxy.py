"""A loopback reverse proxy in front of one app.

It gives the app one address across releases, and is where a case refuses, delays or loses a request, ends a
login, or adds a script to each page.
"""

import asyncio
import re
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from aiohttp import (
    ClientError,
    ClientSession,
    ClientWebSocketResponse,
    DummyCookieJar,
    TCPConnector,
    WSMsgType,
    web,
)
from multidict import CIMultiDict
from yarl import URL

from .apps import App

Forward = Callable[[], Awaitable[web.Response]]
Fault = Callable[["Proxy", web.Request, Forward], Awaitable[web.StreamResponse]]
Socket = web.WebSocketResponse | ClientWebSocketResponse
NOT_FORWARDED = {"connection", "keep-alive", "transfer-encoding", "content-length", "accept-encoding"}
SCRIPT_PATH = "/site-extras.js"
TOUCHED_PATH = "/site-extras.gif"  # the added script fetches this once it has changed something


@dataclass
class Interference:
    fault: Fault | None = None
    at: str = ""  # a pattern for "METHOD /path" of the requests that meet the fault
    script: str = ""
    sprung: bool = False
    signed_out: bool = False


class Proxy:
    def __init__(self, app: App, port: int = 0) -> None:
        self.app = app
        self.interference = Interference()
        self._busy = 0
        self._last_write = 0.0
        try:
            self._socket = socket.create_server(("127.0.0.1", port))
        except OSError:  # the port of an earlier run is taken
            self._socket = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    async def __aenter__(self) -> Self:
        connector = TCPConnector(force_close=True)
        self._client = ClientSession(connector=connector, cookie_jar=DummyCookieJar(), auto_decompress=False)
        server = web.Application(client_max_size=2**26)
        server.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(server, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()
        await self._client.close()

    async def settle(self, quiet: float = 0) -> None:
        """Wait until every write has been answered and none has come for `quiet` seconds."""
        began = time.monotonic()
        while self._busy or time.monotonic() - max(began, self._last_write) < quiet:
            await asyncio.sleep(0.02)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        now = self.interference
        if request.path == SCRIPT_PATH:
            return web.Response(text=now.script, content_type="text/javascript")
        if request.path == TOUCHED_PATH:
            now.sprung = True
            return web.Response(status=204)
        line = f"{request.method} {request.path}"
        if request.method == "POST" and re.match(self.app.login_path, request.path):
            now.signed_out = False
        writes = request.method != "GET"
        self._busy += writes
        try:
            if request.headers.get("Upgrade", "").lower() == "websocket":
                return await self._tunnel(request)
            body = await request.read()
            if now.fault and re.match(now.at, line):
                return await now.fault(self, request, lambda: self._forward(request, body))
            return await self._forward(request, body)
        except (ClientError, ConnectionError):
            return web.Response(status=502, text="Bad Gateway")
        finally:
            self._busy -= writes
            if writes:
                self._last_write = time.monotonic()

    def _headers(self, request: web.Request) -> CIMultiDict[str]:
        headers = CIMultiDict((k, v) for k, v in request.headers.items() if k.lower() not in NOT_FORWARDED)
        if self.interference.signed_out:
            cookies = headers.get("Cookie", "").split("; ")
            headers["Cookie"] = "; ".join(c for c in cookies if not c.startswith(self.app.session_cookie))
        return headers

    async def _forward(self, request: web.Request, body: bytes) -> web.Response:
        async with self._client.request(
            request.method,
            URL(self.app.url + request.raw_path, encoded=True),
            headers=self._headers(request),
            data=body or None,
            allow_redirects=False,
            skip_auto_headers=["Accept-Encoding", "Content-Type"],
        ) as answer:
            content = await answer.read()
        if self.interference.script and answer.content_type == "text/html":
            content = content.replace(b"</head>", f'<script src="{SCRIPT_PATH}"></script></head>'.encode(), 1)
        headers = CIMultiDict((k, v) for k, v in answer.headers.items() if k.lower() not in NOT_FORWARDED)
        return web.Response(status=answer.status, headers=headers, body=content)

    async def _tunnel(self, request: web.Request) -> web.StreamResponse:
        headers = {
            k: v for k, v in self._headers(request).items() if k.lower() in {"host", "origin", "cookie"}
        }
        offered = re.findall(r"[^,\s]+", request.headers.get("Sec-WebSocket-Protocol", ""))
        address = self.app.url + request.raw_path
        async with self._client.ws_connect(address, headers=headers, protocols=offered) as inner:
            outer = web.WebSocketResponse(protocols=[inner.protocol] if inner.protocol else [])
            await outer.prepare(request)
            await asyncio.gather(_pump(outer, inner), _pump(inner, outer))
        return outer


async def _pump(source: Socket, target: Socket) -> None:
    with suppress(ConnectionError):
        async for message in source:
            if message.type == WSMsgType.TEXT:
                await target.send_str(message.data)
            elif message.type == WSMsgType.BINARY:
                await target.send_bytes(message.data)
    await target.close()
