"""The target: a page that takes a payment, and logs each one that it receives. It refuses no repeat."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

from showonce.executor.specs import RunSpecs
from showonce.scheduler.queue.packing import Packer
from showonce.scheduler.queue.queue import Queue
from showonce.store.home import Home

from .process import QUEUE_KEY

PAGES = {
    "/": '<form method="post"><label>Reference <input name="reference"></label><button>Pay</button></form>',
    "/paid": '<p role="status">Paid.</p>',
}
RECIPE = """format: 1
name: pay
site: {site}
params: {{reference: {{type: text}}}}
steps:
  - open: /
  - fill: {{textbox: Reference, with: "{{reference}}"}}
  - {{click: {{button: Pay}}, commit: true, expect: {{text: Paid}}}}
"""


class Bank(ThreadingHTTPServer):
    def __init__(self, answer_seconds: float = 0) -> None:
        """A payment is logged at once, and answered after `answer_seconds`."""
        super().__init__(("127.0.0.1", 0), _Teller)
        self.answer_seconds = answer_seconds
        self.payments: list[str] = []
        self.last_visit = 0.0
        # When each payment's form was opened. A run also opens it to read back, which does not count.
        self.visits: list[float] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def home(self, folder: Path, url: str | None) -> Home:
        """One that holds the recipe."""
        home = Home(folder)
        home.settings.database_url, home.settings.queue_key = url, QUEUE_KEY if url else None
        home.library.folder("pay").mkdir()
        recipe = RECIPE.format(site=f"http://127.0.0.1:{self.server_port}")
        (home.library.folder("pay") / "recipe.yaml").write_text(recipe)
        return home


def queue_payments(queue: Queue, references: list[str]) -> list[str]:
    """The runs' ids."""
    orders = RunSpecs(queue.home, "pay")
    packer = Packer(queue.home, orders.of({"reference": ""}))
    payloads = [packer.pack(orders.of({"reference": reference})) for reference in references]
    queue.submit(payloads)
    return [payload.id for payload in payloads]


class _Teller(BaseHTTPRequestHandler):
    server: Bank

    def handle(self) -> None:
        with suppress(ConnectionError):  # a killed browser
            super().handle()

    def do_GET(self) -> None:
        if self.path == "/":
            self.server.last_visit = time.time()
        self._answer(200, "Content-Type", "text/html", f"<!doctype html>{PAGES.get(self.path, '')}")

    def do_POST(self) -> None:
        fields = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.visits.append(self.server.last_visit)
        self.server.payments += fields.get("reference", [""])
        time.sleep(self.server.answer_seconds)
        self._answer(303, "Location", "/paid", "")

    def log_message(self, *_: object) -> None:
        pass

    def _answer(self, status: int, header: str, value: str, body: str) -> None:
        self.send_response(status)
        self.send_header(header, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())
