"""Compares what a run did with what its case expects. An effect that is not expected is a fault.

slack, mail  one entry a message: `has` and `lacks` (texts and numbers), `any` (one of these texts), `words`
             (at least so many), and for mail `to` and `attached`
posts        one entry a request: its `path` and its whole `json`
shop         by product, the `price` or `stock` that is new
sheets       by file, all its rows, in any order
approvals    how many were asked for
outputs      as a message, of what the workflow returned
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any


@dataclass
class Effects:
    status: str
    message: str
    outputs: Any
    slack: list[str]
    mail: list[dict[str, Any]]  # to, text, attached
    posts: list[dict[str, Any]]  # path, json
    shop: dict[str, dict[str, float]]
    sheets: dict[str, list[dict[str, Any]]]
    approvals: int


def faults(effects: Effects, expect: dict[str, Any]) -> Iterator[str]:
    if effects.status != "done":
        yield f"{effects.status}: {effects.message}"
    for kind, fits in (("slack", _says), ("mail", _is_mail), ("posts", _is_post)):
        if not _pair_up(getattr(effects, kind), expect.get(kind, []), fits):
            yield f"{kind}: {getattr(effects, kind)}"
    if effects.shop != expect.get("shop", {}):
        yield f"shop: {effects.shop}"
    sheets = expect.get("sheets", {})
    if effects.sheets.keys() != sheets.keys() or not all(
        _pair_up(effects.sheets[name], rows, dict.__eq__) for name, rows in sheets.items()
    ):
        yield f"sheets: {effects.sheets}"
    if effects.approvals != expect.get("approvals", 0):
        yield f"approvals: {effects.approvals}"
    if not _says(json.dumps(effects.outputs), expect.get("outputs", {})):
        yield f"outputs: {effects.outputs}"


def _pair_up(found: list[Any], expected: list[Any], fits: Callable[[Any, Any], bool]) -> bool:
    return len(found) == len(expected) and any(
        all(map(fits, found, order)) for order in permutations(expected)
    )


def _says(text: str, expected: dict[str, Any]) -> bool:
    numbers = {float(one.replace(",", "")) for one in re.findall(r"(?<![\w.-])-?\d[\d,]*(?:\.\d+)?", text)}

    def holds(part: str | float) -> bool:
        return part.casefold() in text.casefold() if isinstance(part, str) else part in numbers

    return (
        all(map(holds, expected.get("has", [])))
        and not any(map(holds, expected.get("lacks", [])))
        and any(map(holds, expected.get("any", [""])))
        and len(text.split()) >= expected.get("words", 0)
    )


def _is_mail(mail: dict[str, Any], expected: dict[str, Any]) -> bool:
    is_addressed = mail["to"] == expected["to"] and mail["attached"] == expected.get("attached", [])
    return is_addressed and _says(mail["text"], expected)


def _is_post(post: dict[str, Any], expected: dict[str, Any]) -> bool:
    sent, wanted = post["json"], expected["json"]
    if post["path"] != expected["path"] or not isinstance(sent, dict) or sent.keys() != wanted.keys():
        return False
    return all(
        isinstance(sent[key], str) and sent[key].casefold() in (value, f"{value}s")  # kettle, or Kettles
        if isinstance(value, str)
        else sent[key] == value
        for key, value in wanted.items()
    )
