"""What every request and socket passes first: the Host, the Origin, the token and a limit on size.

A browser sends a cookie of 127.0.0.1 to every port, and so to the sites that we automate there.
So the cookie is not the token, and opens only the console's own files, which hold no data.
"""

import hashlib
import hmac
import re
from typing import Literal

from pydantic import BaseModel, Field
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_BODY = 1_000_000
LARGEST_UPLOAD = 50_000_000
LARGEST_BACKUP = 5_000_000_000
SOCKET_PROTOCOL = "showonce"  # a page cannot give a socket headers, so it offers this and "bearer.TOKEN"

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HOOK = re.compile(r"/hooks/[^/]+")  # it checks its workflow's own key
_UPLOAD = re.compile(r"/api/(uploads/.+|speech)")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_LOCKED_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme"
content="light dark"><meta name="viewport" content="width=device-width"><title>Showonce</title><main>
<h1>This console needs its token</h1><p>Open the whole address that Showonce printed when it started.
<code>showonce serve</code> prints it again.</p></main></html>"""


class Problem(BaseModel):
    """Every error's answer."""

    status: Literal["error"] = "error"
    message: str
    fields: dict[str, str] = Field(description="What is wrong with each field.")


class Auth:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token
        self._cookie = hmac.new(token.encode(), b"the console's files", hashlib.sha256).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        limit = LARGEST_UPLOAD if _UPLOAD.fullmatch(scope["path"]) else LARGEST_BODY
        limit = LARGEST_BACKUP if scope["path"] == "/api/backup/upload" else limit
        refusal = self._refusal(request, limit)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._mark(MutableHeaders(scope=message), request, admitted=refusal is None)
            elif message["type"] == "websocket.accept" and SOCKET_PROTOCOL in scope["subprotocols"]:
                message["subprotocol"] = SOCKET_PROTOCOL
            await send(message)

        return await (refusal or self._app)(scope, _limited(receive, limit), send_marked)

    def _refusal(self, request: HTTPConnection, limit: int) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not _LOOPBACK.fullmatch(host):
            return problem(403, "Showonce answers only as 127.0.0.1 or localhost. Use an SSH tunnel.")
        if origin is not None and origin.lower() != f"http://{host.lower()}":
            return problem(403, "The pages of other sites may not use Showonce.")
        if not self._is_allowed(request):
            if request.scope["path"] == "/" and "text/html" in request.headers.get("accept", ""):
                return HTMLResponse(_LOCKED_PAGE, 401, {"WWW-Authenticate": "Bearer"})
            return problem(401, "This needs the token that `showonce serve` printed, as a Bearer header.")
        declared = request.headers.get("content-length", "")
        return problem(413, _too_large(limit)) if declared.isdecimal() and int(declared) > limit else None

    def _is_allowed(self, request: HTTPConnection) -> bool:
        path, method = request.scope["path"], request.scope.get("method")
        protocols = request.scope.get("subprotocols", ())
        offered = [
            bearer(request),
            request.query_params.get("token", ""),
            *(protocol.removeprefix("bearer.") for protocol in protocols),
        ]
        if any(_same(one, self._token) for one in offered):
            return True
        if method == "GET" and (path == "/" or path.startswith("/static/")):
            return _same(request.cookies.get(_cookie_name(request), ""), self._cookie)
        return method == "POST" and bool(_HOOK.fullmatch(path))

    def _mark(self, headers: MutableHeaders, request: HTTPConnection, *, admitted: bool) -> None:
        path = request.scope["path"]
        headers.update(_HEADERS)
        headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
        if admitted and path == "/":
            headers.append("Set-Cookie", f"{_cookie_name(request)}={self._cookie}; HttpOnly; SameSite=Lax")


def bearer(request: HTTPConnection) -> str:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    return value.strip() if scheme.lower() == "bearer" else ""


def problem(status: int, message: str, fields: dict[str, str] | None = None) -> JSONResponse:
    body = Problem(message=message, fields=fields or {}).model_dump()
    return JSONResponse(body, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _cookie_name(request: HTTPConnection) -> str:
    """With the port, so that two consoles on one machine keep a cookie each."""
    return f"showonce-{request.headers['host'].rpartition(':')[2].strip(']')}"


def _limited(receive: Receive, limit: int) -> Receive:
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counted


def _too_large(limit: int) -> str:
    return f"That is larger than the limit of {limit // 1_000_000} MB."
