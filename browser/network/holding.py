"""A paused request: asking whether it may leave, and following the answer to one that may write."""

import base64
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession
from playwright.async_api import Error as PlaywrightError

from .bodies import as_text, is_opaque, parse_json, read_request
from .errors import error_in
from .request import SAFE_METHODS, Reply, Request

Event = dict[str, Any]
Screen = Callable[[Request], Awaitable[bool]]
SHORT_ANSWER = 300
PAGE_PART = 20  # elements, from which markup inside JSON is something to draw
_END_TAG = re.compile(r"(?:<|\\u003[cC])\\?/\w")
PDF = "application/pdf"


class Holding:
    def __init__(self, admit: Screen, changed: Callable[[Request], None]) -> None:
        self.open: dict[str, Request] = {}  # released and not yet answered, by the id of the last hop
        self.wants_file = False  # a PDF is then downloaded, where the browser would show it
        self._admit, self._changed = admit, changed

    async def paused(self, session: CDPSession, event: Event) -> None:
        which = {"requestId": event["requestId"]}
        if "responseStatusCode" in event or "responseErrorReason" in event:
            await self._answered(session, event)
            return
        earlier, request = self.open.pop(event.get("redirectedRequestId", ""), None), _request_in(event)
        is_sent_on = earlier is not None and request.method not in SAFE_METHODS  # by a 307 or a 308
        if not is_sent_on and not await self._admit(request):
            if earlier:
                self._end(earlier)
            # Aborted, a navigation leaves the page and its form as they were.
            await session.send("Fetch.failRequest", which | {"errorReason": "Aborted"})
            return
        if earlier:
            earlier.redirects += [] if is_sent_on else [request.url]
        if followed := earlier or (request if request.is_watched else None):
            self.open[event["requestId"]] = followed
        try:
            wants_answer = followed is not None or (self.wants_file and request.kind == "document")
            await session.send("Fetch.continueRequest", {**which, "interceptResponse": wants_answer})
        except PlaywrightError:
            self.lose(lambda one: one is followed, "its page went away")

    def lose(self, matches: Callable[[Request], bool], reason: str) -> None:
        """The browser tells this side nothing of a request that its page gave up."""
        if id := next((id for id, one in self.open.items() if matches(one)), None):
            request = self.open.pop(id)
            request.failure = "" if request.status else reason
            self._end(request)

    async def _answered(self, session: CDPSession, event: Event) -> None:
        id, status = event["requestId"], event.get("responseStatusCode")
        headers = {one["name"].lower(): one["value"] for one in event.get("responseHeaders", [])}
        request = self.open.get(id)
        leads_on = status in (301, 302, 303, 307, 308) and "location" in headers
        if request and status:
            request.final_status = status
            request.status = request.status if request.redirects else status
            kind = headers.get("content-type", "")
            request.brought_html, request.brought_pdf = "html" in kind, PDF in kind
            is_whole = (
                "stream" not in kind
                and "ndjson" not in kind
                and ("json" in kind or "text/" in kind or not kind)
            )
            if is_whole and request.kind != "document" and not leads_on:
                with suppress(PlaywrightError):
                    body = await session.send("Fetch.getResponseBody", {"requestId": id})
                    read_answer(
                        request,
                        as_text(base64.b64decode(body["body"]) if body["base64Encoded"] else body["body"]),
                    )
        elif request and not request.redirects:
            request.failure = event["responseErrorReason"]
        with suppress(PlaywrightError):
            if (
                self.wants_file
                and event["resourceType"] == "Document"
                and PDF in headers.get("content-type", "")
            ):
                await session.send("Fetch.continueResponse", _as_attachment(event, headers))
            else:
                await session.send("Fetch.continueRequest", {"requestId": id})
        if request and not leads_on and self.open.pop(id, None):
            self._end(request)

    def _end(self, request: Request) -> None:
        request.finished = time.time()
        self._changed(request)


def _as_attachment(event: Event, headers: dict[str, str]) -> Event:
    naming = headers.get("content-disposition", "").partition(";")[2]
    others = [one for one in event["responseHeaders"] if one["name"].lower() != "content-disposition"]
    return {
        "requestId": event["requestId"],
        "responseCode": event["responseStatusCode"],
        "responseHeaders": [*others, {"name": "Content-Disposition", "value": f"attachment;{naming}"}],
    }


def read_answer(request: Request, text: str) -> None:
    refused = (request.final_status or 0) >= 400
    if (data := parse_json(text)) is not None:
        request.replies.append(Reply(time.time(), data))
        request.error = error_in(data, refused=refused)
        request.brought_html = len(_END_TAG.findall(text)) >= PAGE_PART
    elif "<" not in text and text.strip():
        request.error = text[:SHORT_ANSWER] if refused else ""
        request.replies += [Reply(time.time(), text.strip())] * (len(text) < SHORT_ANSWER)


def _request_in(event: Event) -> Request:
    sent = event["request"]
    entries = sent.get("postDataEntries", [])
    body = b"".join(base64.b64decode(entry.get("bytes", "")) for entry in entries)  # a file has no bytes here
    content_type = next(
        (text for name, text in sent["headers"].items() if name.lower() == "content-type"), ""
    )
    fields, operation = read_request(sent["url"], content_type, body)
    return Request(
        sent["method"],
        sent["url"],
        event["resourceType"].lower(),
        time.time(),
        fields,
        operation,
        opaque=is_opaque(fields) or (sent.get("hasPostData", False) and not body),
        is_watched=sent["method"] not in SAFE_METHODS,
    )
