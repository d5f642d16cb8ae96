"""What the proxy can do to a request."""

import asyncio

from aiohttp import web

from .proxy import Fault, Forward, Proxy

# Two lengths make the browser give the answer up. Merely hanging up would make it send the request again.
BROKEN_ANSWER = b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"


def _error(request: web.Request, status: int, text: str) -> web.Response:
    if status >= 400 and request.path.startswith("/api/"):
        return web.json_response({"error": text, "message": text}, status=status)
    page = f"<!doctype html><title>{text}</title><h1>{text}</h1>"
    return web.Response(status=status, text=page, content_type="text/html")


def answered(status: int, text: str) -> Fault:
    """The app never sees the request."""

    async def fault(proxy: Proxy, request: web.Request, _: Forward) -> web.Response:
        proxy.interference.sprung = True
        return _error(request, status, text)

    return fault


def delayed(seconds: float) -> Fault:
    async def fault(proxy: Proxy, _: web.Request, forward: Forward) -> web.Response:
        proxy.interference.sprung = True
        await asyncio.sleep(seconds)
        return await forward()

    return fault


def lost(gateway: bool) -> Fault:
    """The app does the work, and the browser gets a gateway's timeout or a network error."""

    async def fault(proxy: Proxy, request: web.Request, forward: Forward) -> web.Response:
        proxy.interference.sprung = True
        await forward()
        if not gateway and request.transport:
            request.transport.write(BROKEN_ANSWER)
            request.transport.close()
        return _error(request, 504, "Gateway Timeout")

    return fault


async def login_expires(proxy: Proxy, _: web.Request, forward: Forward) -> web.Response:
    """From this request until the next sign-in, the app sees no session. It happens once."""
    now = proxy.interference
    if not now.sprung:
        now.sprung = now.signed_out = True
    return await forward()
