"""A web site for one test: give it pages as scraps of HTML, then read what it received.

with Site() as site:
    site.page("/", form(field("City")))
    ...  # drive a browser to site.url
    assert site.saved == [{"city": "Oslo"}]
"""

import asyncio
import inspect
import json
import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from aiohttp import web

# What a small app's own script would hold. Every page loads it.
SITE_JS = """
function notify(text, role = 'status') {
  document.querySelector('.toast')?.remove();
  const toast = document.createElement('p');
  toast.className = 'toast';
  toast.setAttribute('role', role);
  toast.textContent = text;
  document.body.append(toast);
}
function post(url, data) {
  const headers = {'content-type': 'application/json'};
  return fetch(url, {method: 'POST', headers, body: JSON.stringify(data)});
}
async function save(data, url = '/save') {
  const answer = await (await post(url, data)).json();
  if (answer.ok) notify('Saved.'); else notify(answer.error, 'alert');
}
const byId = (id) => document.getElementById(id);
"""


@dataclass
class Received:
    """One request. `fields` is its query with its form or JSON body; a file is `(name, bytes)`."""

    method: str
    host: str
    path: str
    fields: dict[str, Any]
    cookies: dict[str, str]
    raw: web.Request


class Site:
    """Serves on 127.0.0.1 from its own thread. `other_url` is the same server as another site."""

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.requests: list[Received] = []
        self.saved: list[Any] = []
        self._routes: dict[str, Callable[[Received], Any]] = {}
        self._socket = socket.create_server(("127.0.0.1", 0))
        self.port, self._tls, scheme = self._socket.getsockname()[1], tls, "https" if tls else "http"
        self.url, self.other_url = f"{scheme}://127.0.0.1:{self.port}", f"{scheme}://localhost:{self.port}"
        self.script("/site.js", SITE_JS)
        self.route("/save", self.store)
        self.page("/saved", '<p role="status">Saved.</p><a href="/">Home</a>')

    def route(self, path: str, handler: Callable[[Received], Any]) -> None:
        """The handler, plain or async, returns a scrap of HTML, data for JSON, or a whole response."""
        self._routes[path] = handler

    def page(self, path: str, scrap: str, headers: dict[str, str] | None = None) -> None:
        self.route(path, lambda _: html(scrap, headers=headers))

    def script(self, path: str, source: str) -> None:
        self.route(path, lambda _: web.Response(text=source, content_type="text/javascript"))

    def folder(self, prefix: str, folder: Path) -> None:
        for file in folder.iterdir():
            self.route(f"{prefix}/{file.name}", lambda _, file=file: web.FileResponse(file))

    def socket(self, path: str, reply: Callable[[Any], Any]) -> None:
        """A WebSocket that answers each JSON message with `reply(message)`, or hangs up on None."""

        async def talk(request: Received) -> web.WebSocketResponse:
            connection = web.WebSocketResponse()
            await connection.prepare(request.raw)
            async for message in connection:
                answer = reply(json.loads(message.data))
                await (connection.close() if answer is None else connection.send_json(answer))
            return connection

        self.route(path, talk)

    def store(self, request: Received) -> Any:
        """Keep the request's fields in `saved`, and answer as an app that accepted them."""
        self.saved.append(request.fields)
        if request.raw.headers.get("Sec-Fetch-Mode") == "navigate":
            return redirect("/saved")
        return {"ok": True, "id": len(self.requests)}

    def received(self, path: str, method: str | None = None) -> list[dict[str, Any]]:
        return [r.fields for r in self.requests if r.path == path and method in (None, r.method)]

    def forget(self) -> None:
        self.requests.clear()
        self.saved.clear()

    def __enter__(self) -> "Site":
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self) -> None:
        self._runner = web.ServerRunner(web.Server(self._answer, access_log=None), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket, ssl_context=self._tls).start()

    async def _answer(self, raw: Any) -> web.StreamResponse:
        request = Received(raw.method, raw.url.host, raw.path, await _fields(raw), dict(raw.cookies), raw)
        self.requests.append(request)
        if raw.path not in self._routes:
            return html("<h1>Not found</h1>", status=404)
        answer = self._routes[raw.path](request)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, web.StreamResponse):
            return answer
        return html(answer) if isinstance(answer, str) else web.json_response(answer)


async def _fields(raw: web.Request) -> dict[str, Any]:
    if raw.content_type == "application/json":
        return {**raw.query, **await raw.json()}
    values: dict[str, list[Any]] = {}
    for name, value in [*raw.query.items(), *(await raw.post()).items()]:
        is_file = isinstance(value, web.FileField)
        values.setdefault(name, []).append((value.filename, value.file.read()) if is_file else value)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def html(scrap: str, status: int = 200, headers: dict[str, str] | None = None) -> web.Response:
    head = '<!doctype html><meta charset="utf-8"><title>Back office</title><script src="/site.js"></script>'
    return web.Response(text=f"{head}<body>{scrap}", content_type="text/html", status=status, headers=headers)


def redirect(location: str) -> web.Response:
    return web.Response(status=303, headers={"Location": location})


def after(seconds: float, handler: Callable[[Received], Any]) -> Callable[[Received], Any]:
    """The handler acts at once, and its answer arrives late."""

    async def late(request: Received) -> Any:
        answer = handler(request)
        await asyncio.sleep(seconds)
        return answer

    return late


def field(label: str, attributes: str = "", name: str | None = None) -> str:
    """A labelled input whose id and name are its label in snake case."""
    name = name or label.lower().replace(" ", "_")
    return f'<p><label for="{name}">{label}</label> <input id="{name}" name="{name}" {attributes}></p>'


def hidden(name: str, value: object) -> str:
    return f'<input type="hidden" name="{name}" value="{escape(str(value))}">'


def form(inner: str, buttons: str = "<button>Save</button>", action: str = "/save") -> str:
    return f'<form method="post" action="{action}">{inner}{buttons}</form>'


def table(headers: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
