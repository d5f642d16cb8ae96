"""The demo shop's web pages, in their first design and their second."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from jinja2 import Environment, FileSystemLoader

from .shop import CATEGORIES, PASSWORD, USERNAME, Product, Shop

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)


@contextmanager
def serve(shop: Shop) -> Iterator[str]:
    """Serve the shop on a free loopback port, and give its address."""
    with _Server(shop) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    def __init__(self, shop: Shop) -> None:
        super().__init__(("127.0.0.1", 0), _Pages)
        self.shop = shop
        self.notices: dict[str, str] = {}  # by session: what its next page should say


class _Pages(BaseHTTPRequestHandler):
    server: _Server  # pyright: ignore[reportIncompatibleVariableOverride]

    def do_GET(self) -> None:
        self._answer(None)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self._answer(dict(parse_qsl(body.decode(errors="replace"))))

    def log_message(self, format: str, *args: Any) -> None:
        """The demo's own story is the only output."""

    def _answer(self, form: dict[str, str] | None) -> None:
        path, products = urlsplit(self.path).path, self.server.shop.products()
        cookies = self.headers.get("Cookie", "")
        session = next((known for known in list(self.server.notices) if f"session={known}" in cookies), None)
        product = next((product for product in products if path == f"/products/{product.id}"), None)
        if path == "/login":
            self._login(form)
        elif session is None:
            self._redirect("/login")
        elif path == "/":
            self._page("overview", products=products)
        elif path == "/products":
            notice, self.server.notices[session] = self.server.notices[session], ""
            self._page("products", products=products, notice=notice)
        elif product:
            self._edit(product, form, session)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _login(self, form: dict[str, str] | None) -> None:
        if form is None:
            self._page("login")
        elif (form.get("username"), form.get("password")) != (USERNAME, PASSWORD):
            self._page("login", error="That username and password do not match.")
        else:
            session = secrets.token_hex(16)
            self.server.notices[session] = ""
            self._redirect("/", cookie=f"session={session}; Path=/; HttpOnly; SameSite=Lax")

    def _edit(self, product: Product, form: dict[str, str] | None, session: str) -> None:
        error = None
        if form is not None:
            product = Product(
                product.id, *(form.get(key, "") for key in ("name", "category", "price", "stock"))
            )
            error = self.server.shop.save(product)
        if form is None or error:
            self._page("edit", product=product, categories=CATEGORIES, error=error)
        else:
            self.server.notices[session] = f"{product.name} was saved."
            self._redirect("/products")

    def _page(self, name: str, **values: object) -> None:
        template = _TEMPLATES.get_template(f"{name}.html")
        body = template.render(redesigned=self.server.shop.redesigned, **values).encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _redirect(self, path: str, cookie: str | None = None) -> None:
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", path)
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
