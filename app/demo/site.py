"""The demo shop's web pages, in their first design and their second, and its supplier's."""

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

from . import articles
from .shop import CATEGORIES, PASSWORD, USERNAME, Product, Shop
from .supplies import PARTS_LISTS, Supplies, workbook

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@contextmanager
def serve(shop: Shop, supplies: Supplies | None = None, port: int = 0) -> Iterator[str]:
    """Serve the shop on a loopback port, by default a free one, and give its address.

    `supplies` adds its workshop.
    """
    with _Server(shop, supplies, port) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    def __init__(self, shop: Shop, supplies: Supplies | None, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Pages)
        self.shop, self.supplies = shop, supplies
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
        address, products = urlsplit(self.path), self.server.shop.products()
        path, query = address.path, dict(parse_qsl(address.query))
        cookies = self.headers.get("Cookie", "")
        session = next((known for known in list(self.server.notices) if f"session={known}" in cookies), None)
        product = next((product for product in products if path == f"/products/{product.id}"), None)
        if path == "/login":
            self._login(form)
        elif path == "/supplier":
            self._supplier(query.get("product"))
        elif path == "/handbook":
            self._handbook(query.get("q"), query.get("title"))
        elif session is None:
            self._redirect("/login")
        elif path == "/":
            self._page("overview", products=products)
        elif path == "/products":
            self._page("products", products=products, notice=self._notice(session))
        elif product:
            self._edit(product, form, session)
        elif path == "/orders" and self.server.supplies:
            self._orders(self.server.supplies, form, session)
        elif path == "/parts" and self.server.supplies:
            stock = self.server.supplies.stock_for(query.get("product", ""))
            self._page("parts", stock=stock, products=list(PARTS_LISTS), notice=self._notice(session))
        elif path == "/request" and self.server.supplies:
            self._request(self.server.supplies, form, session)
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
            self._saved(session, f"{product.name} was saved.", "/products")

    def _orders(self, supplies: Supplies, form: dict[str, str] | None, session: str) -> None:
        error = form and supplies.decide(form.get("order", ""), form.get("status", ""))
        if form and not error:
            self._saved(session, f"Your decision on {form['order']} was saved.", "/orders")
        else:
            self._page("orders", orders=supplies.orders(), error=error, notice=self._notice(session))

    def _request(self, supplies: Supplies, form: dict[str, str] | None, session: str) -> None:
        error = form and supplies.request(form.get("part", ""), form.get("quantity", ""))
        if form and not error:
            self._saved(session, f"The request for {form['quantity']} of {form['part']} was sent.", "/parts")
        else:
            self._page("request", stock=supplies.stock(), error=error)

    def _supplier(self, product: str | None) -> None:
        if product not in PARTS_LISTS:
            self._page("supplier", products=list(PARTS_LISTS))
        else:
            self._send(workbook(product), _WORKBOOK, "attachment; filename=parts.xlsx")

    def _handbook(self, query: str | None, title: str | None) -> None:
        if title in articles.ARTICLES:
            self.server.shop.articles_read.append(title)
            self._page("article", heading=title, text=articles.ARTICLES[title])
        else:
            found = articles.search(query) if query else list(articles.ARTICLES)
            self._page("handbook", query=query or "", titles=found)

    def _saved(self, session: str, notice: str, path: str) -> None:
        self.server.notices[session] = notice
        self._redirect(path)

    def _notice(self, session: str) -> str:
        notice, self.server.notices[session] = self.server.notices[session], ""
        return notice

    def _page(self, name: str, **values: object) -> None:
        template, server = _TEMPLATES.get_template(f"{name}.html"), self.server
        page = template.render(
            redesigned=server.shop.redesigned, has_workshop=bool(server.supplies), **values
        )
        self._send(page.encode(), "text/html; charset=utf-8")

    def _send(self, body: bytes, kind: str, disposition: str = "inline") -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Disposition", disposition)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _redirect(self, path: str, cookie: str | None = None) -> None:
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", path)
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
