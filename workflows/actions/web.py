"""HTTP requests to granted hosts, and messages to Slack."""

import asyncio
import html
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from pydantic import BaseModel, Field, SerializerFunctionWrapHandler, field_validator, model_serializer

from ...browser.redaction import MASK
from ...connections.network import Network, cause_of
from ...models.quoting import clip
from ...recipes.errors import InputError, ShowonceError
from ...recipes.recipe import origin_of
from ...store.home import Home
from .. import limits
from ..action import Action, ActionCall, ActionFailed
from ..charsets import decoded
from ..grants import Grants
from ..own_words import marked
from .rate_limits import pause_for

if TYPE_CHECKING:
    from httpx2 import URL, Client, Request

CONNECT_SECONDS, ANSWER_SECONDS = 15, 120
MOST_REDIRECTS = 10
READ_METHODS = ("GET", "HEAD")
_METHODS = (*READ_METHODS, "POST", "PUT", "PATCH", "DELETE")
_HEADER = re.compile(r"([\w-]+): *([ -~]+)", re.ASCII)
_SHORTEST_SECRET = 6  # masking a header such as "X-Org: 7" would garble every answer
_GOOGLE_SHEET = "https://docs.google.com/spreadsheets/"
HOW_TO_PUBLISH = "For a Google Sheet, use the CSV address from File > Share > Publish to web."
_LOOK_FIRST = "It may or may not have arrived: look before sending it again."


@dataclass(frozen=True)
class Answer:
    status: int
    content: bytes
    charset: str | None = None
    next: "Request | None" = None  # where it redirects to
    retry_after: str | None = None

    @property
    def text(self) -> str:
        return decoded(self.content, self.charset)


class Web:
    """Every address on the way needs a grant, and gets no secret but its own."""

    def __init__(self, grants: Grants, home: Home) -> None:
        self._grants, self._home, self._secrets = grants, home, home.secrets

    async def read(self, method: str, url: str, call: ActionCall) -> Answer:
        def send() -> Answer:
            with _client(self._home) as client:
                request = self._built(client, method, url, None)
                return self._follow(
                    client, request, _recorded(client, request, self._credentials(request.url))
                )

        call.wrote = False
        return await _patiently(send, call)

    async def write(self, method: str, url: str, body: Any, redirect: str | None, call: ActionCall) -> Answer:
        """Raises unless the answer shows that it was taken: a 2xx, or the `redirect` that was named."""

        def send() -> Answer:
            with _client(self._home) as client:
                request = self._built(client, method, url, body)
                return Answer(200, b"{}") if call.dry_run else self._send_write(client, request, call)

        answer, host = await _patiently(send, call), urlsplit(url).hostname or ""
        if answer.status < 300:
            return answer
        if answer.next is None:
            raise _not_taken(host, f"the {method}", answer, call)
        target = str(answer.next.url)
        place = re.split(r"[?#]", target)[0]  # the rest may hold a token
        if redirect and answer.status in (302, 303) and fnmatchcase(place, urljoin(url, redirect)):
            return Answer(answer.status, target.encode())
        cause = f"{host} answered the {method} with a redirect ({answer.status}) to {clip(place, 200)}."
        hint = " If that is how it says yes, name that address as `redirect`." * (answer.status in (302, 303))
        raise ActionFailed("in_doubt", f"{cause} {_LOOK_FIRST}{hint}")

    def _built(self, client: "Client", method: str, url: str, body: Any) -> "Request":
        from httpx2 import InvalidURL

        try:
            request = client.build_request(method, url, json=body)
        except (InvalidURL, UnicodeError):
            raise ActionFailed("stopped", f'"{url[:200]}" is not an http or https address.') from None
        self._admit(request.url)
        return request

    def _send_write(self, client: "Client", request: "Request", call: ActionCall) -> Answer:
        for _ in range(MOST_REDIRECTS):
            secrets = self._credentials(request.url)
            _claim(request, call)
            answer = _recorded(client, request, secrets)
            if answer.status == 429:
                call.release()
            if not (answer.next and _has_only_moved(request, answer.next, answer.status)):
                return answer
            call.release()
            self._admit((request := answer.next).url)
        raise ActionFailed("stopped", f"{request.url.host} redirected more than {MOST_REDIRECTS} times.")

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


async def _patiently(send: Callable[[], Answer], call: ActionCall) -> Answer:
    """A 429 says that nothing was done, so the request is sent again when the server allows."""
    waited = 0.0
    while True:
        answer = await asyncio.to_thread(send)
        if answer.status != 429 or (pause := pause_for(answer.retry_after, waited)) is None:
            if waited:
                call.note(f"It waited {waited:.0f} s for the server's rate limit.")
            return answer
        await asyncio.sleep(pause)  # not in the thread, which would go on to send for a cancelled run
        waited += pause


def _has_only_moved(request: "Request", onward: "Request", status: int) -> bool:
    """To another scheme or host, or by a final slash. A 307 to another path may be to a sign-in page."""
    is_downgrade = (request.url.scheme, onward.url.scheme) == ("https", "http")
    is_same_path = request.url.path.rstrip("/") == onward.url.path.rstrip("/")
    return status in (307, 308) and is_same_path and not is_downgrade


def is_googles_own_redirect(source: str, target: str) -> bool:
    """A published sheet's address leads on to a host whose name changes from one request to the next."""
    return source.startswith(_GOOGLE_SHEET) and bool(
        re.match(r"https://[\w-]+-sheets\.googleusercontent\.com/", target)
    )


def _not_taken(who: str, what: str, answer: Answer, call: ActionCall) -> ActionFailed:
    """Code that never looks at the status must not end as done."""
    if not 400 <= answer.status < 500:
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


def _client(home: Home) -> "Client":
    from httpx2 import Timeout

    from ...connections.http import client

    return client(Network(home), timeout=Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS))


def _recorded(client: "Client", request: "Request", secret_headers: dict[str, str]) -> Answer:
    """Only the host is named in an error: a webhook's path is its password."""
    from httpx2 import ConnectError, ConnectTimeout, HTTPError, InvalidURL, ProxyError

    host, content, deadline = request.url.host, bytearray(), time.monotonic() + ANSWER_SECONDS
    request.headers.update(secret_headers)
    try:
        response = client.send(request, stream=True)
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > limits.VALUE_BYTES or time.monotonic() > deadline:
                limit = f"{limits.VALUE_BYTES // 2**20} MB and {ANSWER_SECONDS} seconds"
                status = "stopped" if request.method in READ_METHODS else "in_doubt"
                raise ActionFailed(status, f"The answer of {host} is over the limit of {limit}.")
    except (ConnectError, ConnectTimeout, ProxyError, InputError) as error:
        raise ActionFailed("stopped", f"{host} cannot be reached ({cause_of(error)}).") from None
    except (HTTPError, InvalidURL) as error:
        cause = f"{host} gave no whole answer ({str(error).rstrip('.') or type(error).__name__})."
        if request.method in READ_METHODS:
            raise ActionFailed("stopped", cause) from None
        raise ActionFailed("in_doubt", f"{cause} {_LOOK_FIRST}") from None
    for name, value in secret_headers.items():
        if len(secret := value.split()[-1]) >= _SHORTEST_SECRET:
            content = content.replace(secret.encode(), MASK.encode())  # some servers echo it
        if response.next_request:
            response.next_request.headers.pop(name, None)
    return Answer(
        response.status_code,
        bytes(content),
        response.charset_encoding,
        response.next_request,
        response.headers.get("Retry-After"),
    )


class PlainRequest(BaseModel):
    url: str
    method: str = "GET"
    body: Any = Field(default=None, alias="json")

    @field_validator("method")
    @classmethod
    def _known(cls, method: str) -> str:
        if method.upper() not in _METHODS:
            raise ValueError(f"it is not one of {', '.join(_METHODS)}")
        return method.upper()


class _Request(PlainRequest):
    redirect: str | None = None

    @model_serializer(mode="wrap")
    def _only_if_given(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A replay compares a call's arguments with the journal's, which may be older than this one."""
        return {name: value for name, value in dump(self).items() if name != "redirect" or value}


def http_action(web: Web) -> Action:
    async def perform(arguments: dict[str, Any], call: ActionCall) -> dict[str, Any]:
        method, url, body = arguments["method"], arguments["url"], arguments["json"]
        if method in READ_METHODS and body is not None:
            raise ActionFailed("stopped", f'A {method} request carries no json; add method="POST".')
        if method in READ_METHODS:
            answer = await web.read(method, url, call)
        else:
            answer = await web.write(method, url, body, arguments.get("redirect"), call)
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


def slack_action(home: Home) -> Action:
    def send(url: str, text: str, call: ActionCall) -> Answer:
        with _client(home) as client:
            # Escaped, so that a cell or a mail cannot become a mention or a disguised link.
            request = client.build_request("POST", url, json={"text": html.escape(text, quote=False)})
            _claim(request, call)
            answer = _recorded(client, request, {})
        if answer.status == 429:
            call.release()
        return answer

    async def perform(arguments: dict[str, Any], call: ActionCall) -> None:
        try:
            origin_of(url := (home.outgoing.slack_url or "").strip())
        except ValueError:
            raise ActionFailed(
                "stopped",
                (
                    "Slack is not set up. Give the address of an incoming webhook in Settings. "
                    "Or set SHOWONCE_SLACK_URL."
                ),
            ) from None
        if call.dry_run:
            return
        text = marked(arguments["text"], call.sends_own_words)
        answer = await _patiently(lambda: send(url, text, call), call)
        if answer.status >= 300:
            raise _not_taken("Slack", "the message", answer, call)

    return Action("send_slack", "Post a message to Slack.", _Message, "None", True, perform, lambda _: None)
