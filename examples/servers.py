"""Real servers on this machine for workflows to talk to: SMTP, IMAP, and HTTP with a Slack webhook.

Each is a context manager, listens on a free port of 127.0.0.1, and keeps what it was sent.
"""

import json
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from aiosmtpd.controller import Controller
from imapclient import IMAPClient

HOST = "127.0.0.1"
START_SECONDS = 120


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class SmtpServer:
    """`environment` makes workflows use it. `messages` is what it accepted."""

    def __init__(self, **options: Any) -> None:
        self.messages: list[EmailMessage] = []
        self.refused: set[str] = set()  # recipients
        self._controller = Controller(self, HOST, free_port(), ready_timeout=START_SECONDS, **options)
        self.url = f"smtp://{HOST}:{self._controller.port}"
        self.environment = {"SHOWONCE_SMTP_URL": self.url, "SHOWONCE_MAIL_FROM": "showonce@example.com"}

    def __enter__(self) -> Self:
        self._controller.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._controller.stop()

    async def handle_RCPT(
        self, _server: Any, _session: Any, envelope: Any, address: str, _options: Any
    ) -> str:
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Any) -> str:
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class ImapServer:
    """pymap, in a process of its own. Watch `url` with `password`, and `deliver` mail to it."""

    user, password = "orders", "imap-demo-password"
    checker = "mx.example.com"  # the name under which a receiving server would vouch for senders

    def __init__(self) -> None:
        self.port = free_port()
        self.url = self.url_of("INBOX")

    def __enter__(self) -> Self:
        command = [sys.executable, "-c", "from pymap.main import main; main()", "--no-service", "managesieve"]
        command += ["--host", HOST, "--port", str(self.port), "--no-tls", "dict"]
        command += ["--demo-user", self.user, "--demo-password", self.password]
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self.port)) == 0:
                    return self
            time.sleep(0.05)
        self.__exit__()
        raise RuntimeError("The IMAP server did not start. `make setup` installs it.")

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def url_of(self, folder: str) -> str:
        return f"imap://{self.user}@{HOST}:{self.port}/{folder}"

    def client(self) -> IMAPClient:
        """Signed in; use it in a `with`."""
        client = IMAPClient(HOST, self.port, ssl=False)
        client.login(self.user, self.password)
        return client

    def deliver(self, message: EmailMessage | bytes, folder: str = "INBOX") -> None:
        with self.client() as client:
            client.append(
                folder, message if isinstance(message, bytes) else message.as_bytes(policy=policy.SMTP)
            )


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]  # by their names in lower case
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass(frozen=True)
class Response:
    body: str | bytes = ""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


class HttpServer:
    """`slack_messages` is what was posted to `slack_url`. Add other `routes` by path.

    A route is a Response, or a function from a Request to one; where that gives None, the server hangs up.
    """

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.slack_messages: list[str] = []
        self.routes: dict[str, Response | Callable[[Request], Response | None]] = {"/slack": self._slack}
        self._server = ThreadingHTTPServer((HOST, 0), self._handler())
        self.host = f"{HOST}:{self._server.server_port}"
        self.url = f"http://{self.host}"
        self.slack_url = f"{self.url}/slack"
        self.environment = {"SHOWONCE_SLACK_URL": self.slack_url}

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _slack(self, request: Request) -> Response:
        try:
            self.slack_messages.append(request.json["text"])
        except (ValueError, KeyError, TypeError):
            return Response("invalid_payload", 400)
        return Response("ok")

    def _answer(self, request: Request) -> Response | None:
        self.requests.append(request)
        route = self.routes.get(request.path.partition("?")[0], Response("not found", 404))
        return route if isinstance(route, Response) else route(request)

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                if response := answer(Request(self.command, self.path, headers, body)):
                    content = response.body.encode() if isinstance(response.body, str) else response.body
                    self.send_response(response.status)
                    for name, value in (*response.headers, ("Content-Length", str(len(content)))):
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

            def log_message(self, format: str, *args: object) -> None:
                pass

        return Handler
