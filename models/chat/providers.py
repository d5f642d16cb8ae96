"""Where the servers that speak OpenAI's protocol differ, by their documentation."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

MOST_ENUM_VALUES = 1_000  # in one strict schema of OpenAI's
LONG_ENUM, LONG_ENUM_LETTERS = 250, 15_000
RETRIED = (408, 409, 429, 500, 502, 503, 504, 529)
MOST_RETRIES, LONGEST_PAUSE = 4, 60.0
_AZURE = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".openai.azure.us")
_ROOTS = {  # where the protocol starts, for an address that names only the host
    "generativelanguage.googleapis.com": "/v1beta/openai",
    "openrouter.ai": "/api/v1",
    **dict.fromkeys(("api.openai.com", "api.anthropic.com", "api.mistral.ai"), "/v1"),
}
_OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Address:
    base: str
    query: dict[str, str] = field(default_factory=dict)
    is_azure: bool = False
    body: dict[str, Any] = field(default_factory=dict)  # added to each request


def address_of(url: str) -> Address:
    """Takes what a provider's page offers to copy: the host, the root, or the whole address of a request."""
    parts = urlsplit(url.strip())
    host, query = parts.hostname or "", dict(parse_qsl(parts.query))
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    is_azure = host.endswith(_AZURE) or "api-version" in query
    if is_azure and not ("api-version" in query and "/deployments/" in path):
        path, query = (path, query) if not host.endswith(_AZURE) else ("/openai/v1", {})
    elif not path:
        path = _ROOTS.get(host, "/v1" * (parts.port == _OLLAMA_PORT))
    # Else OpenRouter cuts the middle out of a prompt that is too long.
    body = {"transforms": []} if host == "openrouter.ai" else {}
    return Address(f"{parts.scheme}://{parts.netloc}{path}", query, is_azure, body)


def host_of(url: str) -> str:
    """For a message: with its port, and without a user and password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def takes_temperature(model: str) -> bool:
    """Google advises to leave it alone from Gemini 3 on, which loops at 0."""
    return not re.search(r"gemini-([3-9]|\d\d)", model)


def fits_strict_limits(schema: Any) -> bool:
    enums = [[str(value) for value in enum] for enum in _enums(schema)]
    return sum(map(len, enums)) <= MOST_ENUM_VALUES and not any(
        re.search(r'["\n]', "".join(enum))
        or (len(enum) > LONG_ENUM and len("".join(enum)) > LONG_ENUM_LETTERS)
        for enum in enums
    )


def _enums(node: Any) -> Iterator[list[Any]]:
    if isinstance(node, dict) and isinstance(node.get("enum"), list):
        yield node["enum"]
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _enums(child)


def text_in(content: Any) -> str:
    """Mistral's reasoning models send a list of parts."""
    if isinstance(content, list):
        return "".join(
            str(one.get("text", "")) for one in content if isinstance(one, dict) and one.get("type") == "text"
        )
    return content if isinstance(content, str) else ""


@dataclass
class Refusal(Exception):
    """An error, by an HTTP status or inside an answer of 200."""

    status: int
    words: str
    code: str = ""
    pause: float | None = None  # that the server asks for

    @classmethod
    def of(cls, status: int, body: Any, headers: Mapping[str, str]) -> "Refusal":
        body = body[0] if isinstance(body, list) and body else body  # Gemini's is in a list
        error = body.get("error", body) if isinstance(body, dict) else body
        told = error if isinstance(error, dict) else {"message": error}
        words = str(told.get("message") or told.get("detail") or error or "")
        if isinstance(more := told.get("metadata"), dict) and more.get("raw"):
            words += f" ({more['raw']})"  # from the provider behind OpenRouter
        if status == 200:
            status = told["code"] if isinstance(told.get("code"), int) else 502
        return cls(status, words, f"{told.get('code', '')} {told.get('type', '')}", _asked_pause(headers))

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, f"{self.code} {self.words}", re.I))

    @property
    def is_too_long(self) -> bool:
        return self.status in (400, 413, 422) and self.says(
            r"context.(length|size|window)|prompt is too long|too large for model|maximum number of tokens"
        )

    def pause_before(self, retry: int) -> float | None:
        """None if it is not worth another try. An account that has run out answers 429 too."""
        if self.status not in RETRIED or retry >= MOST_RETRIES or self.says("insufficient_quota"):
            return None
        pause = 0.5 * 2**retry if self.pause is None else self.pause
        return pause if pause <= LONGEST_PAUSE else None


def _asked_pause(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d{1,9}(\.\d+)?", value := headers.get(name, "")):
            return float(value) * unit
    return None
