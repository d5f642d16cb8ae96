"""The places in an answer from which a later request may take a value, such as a token or a record's id.

A place is named in words that hold for any row: where the answer has a parameter's value, by that parameter.
"""

import json
import re
from collections.abc import Iterator
from http.cookies import SimpleCookie
from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from ..tasks.task import Values
from .exchanges import Answer

_ASSIGNED = re.compile(r"""([\w-]{3,40})["']?\s*[:=]\s*["']([^"'\s]{8,2000})["']""")


class Slot(NamedTuple):
    place: str
    name: str  # the field's own
    param: str = ""  # whose record it belongs to


def slots_of(answer: Answer, values: Values) -> dict[Slot, str]:
    """The first text in each."""
    params = {_plain(text): name for name, text in values.items()}
    return dict(reversed(list(_slots(answer, params))))


def _plain(text: str) -> str:
    return " ".join(text.split()).casefold()


def _slots(answer: Answer, params: dict[str, str]) -> Iterator[tuple[Slot, str]]:
    for header in answer.headers.getall("set-cookie", []):
        for name, cookie in SimpleCookie(header.partition(";")[0]).items():
            yield Slot("cookie", name), unquote(cookie.value)
    yield from _in_address("location", answer.headers.get("location", ""), "")
    try:
        yield from _in_json(json.loads(answer.text), "", "", "", params)
    except ValueError:
        yield from _in_page(BeautifulSoup(answer.text, "html.parser"), params)
        for name, text in _ASSIGNED.findall(answer.text):
            yield Slot("script", name), text


def _in_address(place: str, address: str, param: str) -> Iterator[tuple[Slot, str]]:
    parts = urlsplit(address)
    for index, segment in enumerate(parts.path.split("/")):
        yield Slot(f"{place}/{index}", "", param), unquote(segment)
    for name, text in parse_qsl(parts.query):
        yield Slot(place, name, param), text


def _in_json(
    data: Any, path: str, name: str, param: str, params: dict[str, str]
) -> Iterator[tuple[Slot, str]]:
    if isinstance(data, dict):
        named = (params.get(_plain(str(one)), "") for one in data.values() if isinstance(one, str))
        param = next(filter(None, named), "")
        for key, one in data.items():
            yield from _in_json(one, f"{path}/{key}", key, param, params)
    elif isinstance(data, list):
        for one in data:
            yield from _in_json(one, path, name, param, params)
    elif data is not None:
        yield Slot(path, name, param), str(data)


def _in_page(page: BeautifulSoup, params: dict[str, str]) -> Iterator[tuple[Slot, str]]:
    def param_at(element: Tag) -> str:
        row = element.find_parent(["tr", "li"])
        texts = [element.get_text(), *(row.stripped_strings if row else ())]
        held = (name for value, name in params.items() if len(value) > 8 and value in _plain(texts[0]))
        return next(filter(None, chain((params.get(_plain(text), "") for text in texts), held)), "")

    for field in page.select("input[name], textarea[name], meta[name]"):
        name, is_tick = str(field["name"]), field.get("type") in ("checkbox", "radio")
        text = str(field.get("value") or field.get("content") or field.get_text().removeprefix("\n"))
        if not is_tick or field.has_attr("checked"):
            yield Slot("field", name), text
        if is_tick and (param := param_at(field)):
            yield Slot("tick", name, param), text
    for select in page.select("select[name]"):
        options = select.select("option")
        for option in options:
            if param := params.get(_plain(option.get_text())):
                yield Slot("option", str(select["name"]), param), str(option.get("value", option.get_text()))
        for option in [*select.select("option[selected]"), *options][:1]:
            yield Slot("field", str(select["name"])), str(option.get("value", option.get_text()))
    for form in page.select("form[action]"):
        yield from _in_address("form", str(form["action"]), "")
    for link in page.select("a[href]"):
        label = _plain(link.get_text())
        place = "link" if any(value in label for value in params) else f"link {label[:40]}"
        yield from _in_address(place, str(link["href"]), param_at(link))
