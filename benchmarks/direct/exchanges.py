"""A request and its answer, with the request as parts that can be replaced."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from email import policy
from email.parser import BytesParser
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from aiohttp import FormData
from multidict import CIMultiDict

Replace = Callable[[str, str], str]  # a part's name and text -> its new text
_OWN_HEADERS = {"host", "cookie", "connection", "content-length", "accept-encoding"}


@dataclass(frozen=True)
class Answer:
    status: int
    headers: CIMultiDict[str]
    text: str


@dataclass(frozen=True)
class Exchange:
    method: str
    target: str  # the path and query, as sent
    headers: dict[str, str]  # with names in lower case
    body: bytes
    answer: Answer

    def rewritten(self, replace: Replace, files: dict[str, Path]) -> tuple[str, dict[str, str], Any]:
        """Its target, headers and body. `files` gives the file to send for each demonstrated name."""
        path, mark, query = self.target.partition("?")
        segments = [_segment(replace, one) for one in path.split("/")]
        headers = {
            name: replace(name, text) if name.startswith("x-") or name == "authorization" else text
            for name, text in self.headers.items()
            if name not in _OWN_HEADERS and not name.startswith("if-")
        }
        kind = headers.get("content-type", "")
        body: Any = self.body or None
        if body and "multipart" in kind:
            body = _multipart(headers.pop("content-type"), body, replace, files)
        elif body and "json" in kind:
            body = json.dumps(_in_json(json.loads(body), "", replace)).encode()
        elif body and "urlencoded" in kind:
            body = _in_query(body.decode(), replace).encode()
        return "/".join(segments) + mark + _in_query(query, replace), headers, body


def _segment(replace: Replace, segment: str) -> str:
    new = replace("", unquote(segment))
    return segment if new == unquote(segment) else quote(new)


def _in_query(query: str, replace: Replace) -> str:
    old = parse_qsl(query, keep_blank_values=True)
    new = [(name, replace(name, text)) for name, text in old]
    return query if new == old else urlencode(new)


def _in_json(data: Any, name: str, replace: Replace) -> Any:
    if isinstance(data, dict):
        return {key: _in_json(one, key, replace) for key, one in data.items()}
    if isinstance(data, list):
        return [_in_json(one, name, replace) for one in data]
    if data is None or isinstance(data, bool):
        return data
    new = replace(name, str(data))
    return json.loads(new) if not isinstance(data, str) and new.replace(".", "", 1).isdecimal() else new


def _multipart(kind: str, body: bytes, replace: Replace, files: dict[str, Path]) -> FormData:
    form = FormData(default_to_multipart=True, quote_fields=False)
    message = BytesParser(policy=policy.HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + body)
    for part in message.iter_parts():
        name = str(part.get_param("name", header="content-disposition"))
        content = part.get_payload(decode=True)
        if (filename := part.get_filename()) is None:
            form.add_field(name, replace(name, content.decode(errors="replace")))
        else:
            file = files.get(filename)
            content, filename = (file.read_bytes(), file.name) if file else (content, filename)
            form.add_field(name, content, filename=filename, content_type=part.get_content_type())
    return form
