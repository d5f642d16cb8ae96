"""A request or WebSocket message, and what can be read from it. No browser is needed here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

from ...recipes.values import Value, date_readings, fold, number_readings, show, time_reading
from ..redaction import as_token
from ..vocabulary import has_sign, words_of
from .bodies import family_of, leaves, objects_in

MAX_NAME = 300
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
CHANGING_METHODS = ("PUT", "PATCH", "DELETE")
CREDENTIAL = re.compile(
    r"csrf|xsrf|token|pass|pwd|secret|auth(?!or)|cookie|session|api.?key|otp|nonce|signature", re.IGNORECASE
)


@dataclass(eq=False)
class Reply:
    """An answer's JSON or short text, or a message that came on a socket."""

    at: float
    data: Any

    @cached_property
    def fields(self) -> dict[str, str]:
        return dict(leaves(self.data))

    @cached_property
    def records(self) -> dict[str, list[Any]]:
        """Its objects, by each of their texts, folded."""
        found: dict[str, list[Any]] = {}
        for one in objects_in(self.data):
            for item in one.values() if isinstance(one, dict) else one:
                if isinstance(item, str | int) and len(str(item)) < MAX_NAME:
                    found.setdefault(fold(str(item)), []).append(one)
        return found

    @property
    def has_list(self) -> bool:
        return any(family_of(name) != name for name in self.fields)


@dataclass(eq=False)
class Request:
    method: str  # WS for a message sent on a WebSocket
    url: str
    kind: str  # the browser's resource type: document, xhr, fetch, ping...
    started: float
    fields: dict[str, str] = field(default_factory=dict)  # see `bodies.py`
    operation: str = ""  # what its protocol calls it: "query Name", "mutation Name", a JSON-RPC method
    opaque: bool = False  # it has a body that cannot be read
    finished: float | None = None
    status: int | None = None
    final_status: int | None = None  # of the page that redirects led to
    redirects: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    brought_html: bool = False
    brought_pdf: bool = False
    error: str = ""  # the answer's own words for what went wrong
    failure: str = ""  # why no answer came
    page_host: str = ""  # of the tab that sent it
    is_watched: bool = False  # its answer is wanted though it is a GET

    @property
    def endpoint(self) -> str:
        return f"{endpoint_of(self.url)} {self.operation}".strip()

    @property
    def signature(self) -> str:
        return f"{self.method} {self.endpoint}"

    @property
    def may_write(self) -> bool:
        return self.method not in SAFE_METHODS and not self.operation.startswith("query ")

    @property
    def looks_like_telemetry(self) -> bool:
        """Only a reason not to wait for it, and to judge a commit by another request."""
        parts = urlsplit(self.url)
        # An app may itself be served from track.example.com.
        foreign = set(words_of(parts.hostname or "")) - set(words_of(self.page_host))
        named = has_sign("telemetry", " ".join([*foreign, *words_of(parts.path)]))
        is_on_record = not (foreign and self.page_host) and any(map(str.isdecimal, parts.path.split("/")))
        may_change = self.kind == "document" or self.method in CHANGING_METHODS or is_on_record
        return self.kind == "ping" or (named and not may_change)

    @property
    def parts(self) -> dict[str, str]:
        """Its fields, and the segments of its path as /1, /2 and so on."""
        segments = enumerate(urlsplit(self.url).path.split("/"))
        return {f"/{place}": unquote(text) for place, text in segments if text} | self.fields

    def carried(self, values: Mapping[str, Value]) -> dict[str, str]:
        """For each value that this request mentions, the field that does."""
        fields = {**self.fields, "(address)": unquote(urlsplit(self.url).path)}
        found = {}
        for name, value in values.items():
            holding = [key for key, text in fields.items() if holds_value(text, value)]
            if holding:
                found[name] = min(holding, key=lambda key: len(fields[key]))
        return found


def endpoint_of(url: str) -> str:
    """The path, with ids and file names as `*`."""
    parts = urlsplit(url)
    route = parts.fragment.partition("?")[0] if parts.fragment.startswith(("/", "!/")) else ""
    segments = (parts.path + (f"#{route}" if route else "")).split("/")
    return "/".join("*" if re.search(r"(?<!^v)\d|%", segment) else segment for segment in segments) or "/"


def fits_endpoint(url: str, endpoint: str) -> bool:
    """Whether the address has that shape. A `*` stands for any one segment."""
    now, then = endpoint_of(url).split("/"), endpoint.split("/")
    return len(now) == len(then) and all(old in (new, "*") for new, old in zip(now, then, strict=True))


def holds_value(text: str, value: Value) -> bool:
    """Whether the text is the value or mentions it, in any usual spelling."""
    if isinstance(value, list):
        return all(holds_value(text, item) for item in value)
    wanted = fold(getattr(value, "name", None) or show(value))
    if not wanted or isinstance(value, bool):
        return False
    folded = fold(text)
    if wanted in folded and as_token(wanted).search(folded):
        return True
    numbers, clock, days = _readings(wanted)
    if numbers:
        tokens = re.findall(r"(?<![\w.,])-?\d(?:[\d.,]*\d)?(?!\w)", folded[:2000])
        return any(reading in numbers for token in tokens for reading in number_readings(token))
    if clock:
        return clock == time_reading(folded[:8])
    if days:
        return any(day in days for part in (folded, folded[:10]) for day in date_readings(part))
    return wanted in folded and not wanted.isascii()  # scripts written without spaces


@lru_cache(maxsize=64)  # one value is looked for in every cell of a page
def _readings(text: str) -> tuple[frozenset[Decimal], str | None, frozenset[date]]:
    return frozenset(number_readings(text)), time_reading(text), frozenset(date_readings(text))
