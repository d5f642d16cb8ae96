"""The data that a draft is tested on: the user's own where there is some, and else what the model expects."""

import ast
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rapidfuzz import fuzz

from ...models.quoting import clip
from .cues import awaits_mail
from .grounding import URL, files_in

Rows = list[dict[str, Any]]
TRIGGER = "trigger"
MOST_ROWS, MOST_SHEETS = 30, 3
_MAIL = {
    "from": "sender@example.org",
    "to": "inbox@example.com",
    "subject": "Sample",
    "text": "The text of a sample mail.",
    "attachments": ["sample.xlsx"],
}
_SHOWING = r"answer|return|giv|respon|repl|get|yield|back|like|e\.g|example"
_ANSWERS = re.compile(rf"[^{{\[]{{0,200}}\b({_SHOWING})[^{{\[]{{0,80}}(?=[{{\[])", re.I)
_MOST_KINDS = 8  # a column with no more values than this has them listed
_LONGEST_KIND = 15  # characters of such a value
_SHEET = re.compile(r"\.(csv|tsv|xlsx|xlsm|xls|ods)($|\?)|[?&](output|format)=(csv|tsv|xlsx)|out:csv", re.I)


class Unsampled(Exception):
    """The test needs a result that only the model can describe."""

    def __init__(self, name: str) -> None:
        self.name = name


@dataclass
class Samples:
    trigger: Any
    read: Callable[[str], Awaitable[Rows | None]]
    """The rows of a sheet that the user has granted, and None for any other."""
    sheets: dict[str, Rows] = field(default_factory=dict)
    expected: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By action and inputs, the outputs that the model expects."""

    async def look(self, words: str, granted: Sequence[str]) -> list[str]:
        """Read the sheets that the user has named, and say what the data is like.

        Nothing else is ever read: fetching an address that a model chose could set something off.
        """
        if self.trigger is None and awaits_mail(words):
            self.trigger = _MAIL
        facts = [] if self.trigger is None else [f"trigger = {glimpse(self.trigger)!r}"]
        if is_mail(self.trigger):
            facts.append("It is a mail to us. Its sender is trigger['from'].")
        for written, source in islice(sheets_named(self.trigger, words, granted).items(), 4 * MOST_SHEETS):
            if (rows := await self.read(source)) is not None:
                if rows[:MOST_ROWS] not in self.sheets.values() and len(self.sheets) < MOST_SHEETS:
                    facts.append(f"read_sheet({written}) gives {described(rows)}")
                self.sheets[source] = rows[:MOST_ROWS]
        for address, body in answers_shown(words):
            self.expect("http_request", repr(address), {"body": body})
            facts.append(f"http_request({address!r})['body'] is like {glimpse(body)!r}")
        return facts

    def lacks(self, name: str) -> bool:
        """Whether only the model can say what the action gives, and has not yet."""
        is_unseen = name in ("http_request", "run_workflow") or (name == "read_sheet" and not self.sheets)
        return is_unseen and name not in self.expected

    def expect(self, name: str, inputs: str, outputs: Any) -> None:
        if name == "http_request" and not (isinstance(outputs, dict) and "body" in outputs):
            outputs = {"body": outputs}
        if name == "http_request":
            outputs = {"status": 200} | outputs
        elif name == "read_sheet":
            outputs = [outputs] if isinstance(outputs, dict) else outputs
            if not (isinstance(outputs, list) and all(isinstance(row, dict) for row in outputs)):
                raise ValueError("the outputs of read_sheet are a list of dicts")
        self.expected.setdefault(name, {})[inputs] = outputs

    def of(self, name: str, arguments: Sequence[Any] = ()) -> Any:
        """What the model expects of the inputs that are most like these."""
        if name not in self.expected:
            raise Unsampled(name)
        given = ", ".join(map(repr, arguments))
        return self.expected[name][max(self.expected[name], key=lambda inputs: fuzz.ratio(inputs, given))]


def sheets_named(trigger: Any, words: str, granted: Sequence[str] = ()) -> dict[str, str]:
    """By the Python that stands for each."""
    named = dict(texts_in(trigger, TRIGGER))
    named |= {repr(source): source for source in (*URL.findall(words), *files_in(words), *granted)}
    return {written: source for written, source in named.items() if is_sheet(source)}


def answers_shown(words: str) -> Iterator[tuple[str, Any]]:
    """Each address that the words follow with a sample of its answer, and that sample."""
    for address, after in zip(URL.findall(words), URL.split(words)[1:], strict=True):
        if (lead := _ANSWERS.match(after)) is not None:
            with suppress(ValueError, RecursionError):
                yield address, json.JSONDecoder().raw_decode(after, lead.end())[0]


def is_mail(trigger: Any) -> bool:
    return isinstance(trigger, dict) and trigger.keys() >= {"from", "to", "subject", "text"}


def is_sheet(source: str) -> bool:
    return _SHEET.search(source) is not None


def texts_in(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(inner, f"{path}[{key!r}]")


def keys_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        return {*map(str, value), *keys_in(list(value.values()))}
    return {key for inner in value for key in keys_in(inner)} if isinstance(value, list) else set()


def literal(text: str) -> Any:
    """JSON data, written in Python or as JSON. Raises ValueError."""
    try:
        return json.loads(json.dumps(ast.literal_eval(text.strip())))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise ValueError("outputs must be a Python literal, such as {'ok': True}") from None


def glimpse(value: Any, depth: int = 4) -> Any:
    """Enough of a value to show its shape."""
    if isinstance(value, dict | list) and not depth:
        return type(value)()
    if isinstance(value, dict):
        return {clip(str(key), 60): glimpse(one, depth - 1) for key, one in list(value.items())[:30]}
    if isinstance(value, list):
        return [glimpse(one, depth - 1) for one in value[:2]]
    return clip(value, 60) if isinstance(value, str) else value


def kinds_in(rows: Rows) -> dict[str, list[Any]]:
    """The columns that hold one of a few words, such as a status, with those words."""
    found = {}
    for column in list(rows[0])[:30] if rows else ():
        cells = [row.get(column) for row in rows]
        if all(one is None or (isinstance(one, str) and len(one) <= _LONGEST_KIND) for one in cells):
            kinds = list(dict.fromkeys(cells))
            # Names are no kinds, but in a very short sample only lower case tells the two apart.
            repeats = len(kinds) < len(rows) or all(
                str(one).isalpha() and str(one).islower() for one in kinds
            )
            if repeats and 1 < len(kinds) <= _MOST_KINDS:
                found[column] = kinds
    return found


def described(rows: Rows) -> str:
    kinds = [f"; {clip(name, 60)!r} is {' or '.join(map(repr, one))}" for name, one in kinds_in(rows).items()]
    return f"rows like {glimpse(rows[0])!r}{''.join(kinds)}" if rows else "no rows"
