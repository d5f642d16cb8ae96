"""HTTP requests to granted hosts, and messages to Slack."""

import asyncio
import html
import json
import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, field_validator

from ...browser.redaction import MASK
from ...models.quoting import clip
from ...recipes.errors import ShowonceError
from ...recipes.recipe import origin_of
from ...store.secrets import Secrets
from ...store.settings import Settings
from .. import limits
from ..action import Action, ActionCall, ActionFailed
from ..grants import Grants

if TYPE_CHECKING:
    from httpx2 import URL, Client, Request

CONNECT_SECONDS, ANSWER_SECONDS = 15, 120
MOST_REDIRECTS = 10
_READS = ("GET", "HEAD")
_METHODS = (*_READS, "POST", "PUT", "PATCH", "DELETE")
_HEADER = re.compile(r"([\w-]+): *([ -~]+)", re.ASCII)
_SHORTEST_SECRET = 6  # masking a header such as "X-Org: 7" would garble every answer
_PASSWORD_FIELD = re.compile(rb"type=[\"']?password", re.IGNORECASE)
_GOOGLE_SHEET = "https://docs.google.com/spreadsheets/"
HOW_TO_PUBLISH = "For a Google Sheet, use the CSV address from File > Share > Publish to web."
_LOOK_FIRST = "It may or may not have arrived: look before sending it again."


@dataclass(frozen=True)
class Answer:
    status: int
    content: bytes
    encoding: str
    next: "Request | None"

    @property
    def text(self) -> str:
        return self.content.decode(self.encoding, errors="replace")


class Web:
    def __init__(self, grants: Grants, secrets: Secrets) -> None:
        self._grants, self._secrets = grants, secrets

    def request(self, method: str, url: str, body: Any, call: ActionCall) -> Answer:
        """Blocks. Every address on the way needs a grant, and gets no secret but its own."""
        from httpx2 import InvalidURL

        with _client() as client:
            try:
                request = client.build_request(method, url, json=body)
            except (InvalidURL, UnicodeError):
                raise ActionFailed("stopped", f'"{url[:200]}" is not an http or https address.') from None
            self._admit(request.url)
            if method not in _READS and call.dry_run:
                return Answer(200, b"{}", "utf-8", None)
            secrets = self._credentials(request.url)
            if method not in _READS:
                _claim(request, call)
            answer = _recorded(client, request, secrets)
            call.wrote = method not in _READS
            if not call.wrote:
                return self._follow(client, request, answer)
            host = request.url.host
            if answer.status >= 400:
                raise _not_taken(host, f"the {method}", answer, call)
            if answer.status == 301 and answer.next and answer.next.method != method:
                cause = f"{host} answered that the address has moved (301) for good, so use its new one."
                raise ActionFailed("in_doubt", f"{cause} {_LOOK_FIRST}")
            if answer.next is None:
                return answer
            try:
                answer = self._follow(client, request, answer)
            except ActionFailed as failure:
                if failure.status == "in_doubt":
                    raise
                message = f"{host} took the {method} and redirected it. {failure.message}"
                raise ActionFailed("failed", message) from None
            if answer.status >= 400 or _PASSWORD_FIELD.search(answer.content):
                end = f"an answer of {answer.status}" if answer.status >= 400 else "a sign-in page"
                cause = f"{host} redirected the {method} to {end}."
                raise ActionFailed("in_doubt", f"{cause} {_LOOK_FIRST}")
            return answer

    def _follow(self, client: "Client", request: "Request", answer: Answer) -> Answer:
        for _ in range(MOST_REDIRECTS):
            if answer.next is None:
                return answer
            if str(request.url).startswith(_GOOGLE_SHEET) and answer.next.url.host == "accounts.google.com":
                raise ActionFailed("stopped", f"Google asks for a sign-in to that sheet. {HOW_TO_PUBLISH}")
            if not is_googles_own_redirect(str(request.url), str(answer.next.url)):
                self._admit(answer.next.url)
            request = answer.next
            answer = _recorded(client, request, self._credentials(request.url))
        raise ActionFailed("stopped", f"{request.url.host} redirected more than {MOST_REDIRECTS} times.")

    def _admit(self, url: "URL") -> None:
        if url.userinfo:
            raise ActionFailed(
                "stopped", "An address may hold no password; keep it with `showonce secret set`."
            )
        self._grants.reach(str(url))

    def _credentials(self, url: "URL") -> dict[str, str]:
        """From the site's secrets: `token` is a bearer token, and `header` a whole header."""
        origin, headers = origin_of(str(url)), {}
        for name, start in (("token", "Authorization: Bearer "), ("header", "")):
            try:
                secret = self._secrets.get(origin, None, name)
            except ShowonceError as error:
                raise ActionFailed("stopped", str(error)) from None
            if secret:
                if not (header := _HEADER.fullmatch(start + secret.strip())):
                    form = "one line of ASCII" if start else 'like "X-Api-Key: VALUE"'
                    raise ActionFailed("stopped", f"The secret {name} for {origin} is not {form}.")
                headers[header[1]] = header[2]
        return headers


def is_googles_own_redirect(source: str, target: str) -> bool:
    """A published sheet's address leads on to a host whose name changes from one request to the next."""
    return source.startswith(_GOOGLE_SHEET) and bool(
        re.match(r"https://[\w-]+-sheets\.googleusercontent\.com/", target)
    )


def _not_taken(who: str, what: str, answer: Answer, call: ActionCall) -> ActionFailed:
    """Code that never looks at the status must not end as done."""
    if answer.status >= 500:
        return ActionFailed("in_doubt", f"{who} answered {answer.status}. {_LOOK_FIRST}")
    call.wrote = False
    return ActionFailed(
        "failed", f"{who} refused {what}: {answer.status} {clip(answer.text, 300)}".strip() + "."
    )


def _claim(request: "Request", call: ActionCall) -> None:
    """Connecting takes time, in which a frozen worker can lose its run. So it asks again once connected."""

    def trace(event: str, _details: object) -> None:
        if event.endswith(("send_request_headers.started", "send_request_body.started")):
            call.confirm()

    call.claim()
    request.extensions["trace"] = trace


def _client() -> "Client":
    from httpx2 import Client, Timeout

    return Client(timeout=Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS))


def _recorded(client: "Client", request: "Request", secret_headers: dict[str, str]) -> Answer:
    """Only the host is named in an error: a webhook's path is its password."""
    from httpx2 import ConnectError, ConnectTimeout, HTTPError, InvalidURL

    host, content, deadline = request.url.host, bytearray(), time.monotonic() + ANSWER_SECONDS
    request.headers.update(secret_headers)
    try:
        response = client.send(request, stream=True)
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > limits.VALUE_BYTES or time.monotonic() > deadline:
                limit = f"{limits.VALUE_BYTES // 2**20} MB and {ANSWER_SECONDS} seconds"
                status = "stopped" if request.method in _READS else "in_doubt"
                raise ActionFailed(status, f"The answer of {host} is over the limit of {limit}.")
    except (ConnectError, ConnectTimeout) as error:
        raise ActionFailed("stopped", f"{host} cannot be reached ({error}).") from None
    except (HTTPError, InvalidURL) as error:
        cause = f"{host} gave no whole answer ({str(error).rstrip('.') or type(error).__name__})."
        if request.method in _READS:
            raise ActionFailed("stopped", cause) from None
        raise ActionFailed("in_doubt", f"{cause} {_LOOK_FIRST}") from None
    for name, value in secret_headers.items():
        if len(secret := value.split()[-1]) >= _SHORTEST_SECRET:
            content = content.replace(secret.encode(), MASK.encode())  # some servers echo it
        if response.next_request:
            response.next_request.headers.pop(name, None)
    return Answer(response.status_code, bytes(content), response.encoding or "utf-8", response.next_request)


class _Request(BaseModel):
    url: str
    method: str = "GET"
    body: Any = Field(default=None, alias="json")

    @field_validator("method")
    @classmethod
    def _known(cls, method: str) -> str:
        if method.upper() not in _METHODS:
            raise ValueError(f"it is not one of {', '.join(_METHODS)}")
        return method.upper()


def http_action(web: Web) -> Action:
    async def perform(arguments: dict[str, Any], call: ActionCall) -> dict[str, Any]:
        method, url, body = arguments["method"], arguments["url"], arguments["json"]
        if method in _READS and body is not None:
            raise ActionFailed("stopped", f'A {method} request carries no json; add method="POST".')
        answer = await asyncio.to_thread(web.request, method, url, body, call)
        if answer.status >= 400:
            call.note(f"The answer was HTTP {answer.status}.")
        try:
            return {"status": answer.status, "body": json.loads(answer.content)}
        except (ValueError, RecursionError):
            return {"status": answer.status, "body": answer.text}

    return Action(
        "http_request",
        'Send an HTTP request. Gives {"status": 200, "body": its JSON or text}.',
        _Request,
        "HttpAnswer",
        True,
        perform,
        lambda _: {"status": 200, "body": {}},
        "class HttpAnswer(TypedDict):\n    status: int\n    body: Any",
    )


class _Message(BaseModel):
    text: str = Field(min_length=1, max_length=40_000)


def slack_action(settings: Settings) -> Action:
    def send(text: str, call: ActionCall) -> None:
        try:
            origin_of(url := (settings.slack_url or "").strip())
        except ValueError:
            raise ActionFailed(
                "stopped", "Set SHOWONCE_SLACK_URL to the address of a Slack incoming webhook."
            ) from None
        if call.dry_run:
            return
        with _client() as client:
            # Escaped, so that a cell or a mail cannot become a mention or a disguised link.
            request = client.build_request("POST", url, json={"text": html.escape(text, quote=False)})
            _claim(request, call)
            answer = _recorded(client, request, {})
        if answer.status >= 300:
            raise _not_taken("Slack", "the message", answer, call)

    async def perform(arguments: dict[str, Any], call: ActionCall) -> None:
        await asyncio.to_thread(send, arguments["text"], call)

    return Action("send_slack", "Post a message to Slack.", _Message, "None", True, perform, lambda _: None)
