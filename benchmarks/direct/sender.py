"""Learning a task's requests from one pass in a browser, and sending them again with other values."""

import re
import time
from pathlib import Path
from urllib.parse import quote_plus

from aiohttp import ClientSession, web
from multidict import CIMultiDict
from yarl import URL

from ..apps.base import CACHE, PASSWORD
from ..cases import Claim
from ..proxy import Fault, Forward, Proxy
from ..tasks.task import Values
from .exchanges import Answer, Exchange
from .slots import Slot, slots_of

TOKEN_LENGTH = 8  # a shorter text may be in an answer by chance
Source = tuple[int, Slot]  # which exchange's answer, and where in it


def taping(tape: list[Exchange]) -> Fault:
    """For the proxy: it notes all but styles, scripts, fonts and pictures."""

    async def note(_: Proxy, request: web.Request, forward: Forward) -> web.Response:
        response = await forward()
        if request.headers.get("Sec-Fetch-Dest", "empty") in ("document", "iframe", "empty"):
            headers = {name.lower(): text for name, text in request.headers.items()}
            answer = Answer(
                response.status, CIMultiDict(response.headers), response.body.decode(errors="replace")
            )
            tape.append(Exchange(request.method, request.raw_path, headers, await request.read(), answer))
        return response

    return note


class Sender:
    """It sends the writes, the requests that a value or a token depends on, and the read after the last
    write.
    """

    def __init__(self, tape: list[Exchange], shown: Values, session: ClientSession, site: str) -> None:
        self._tape, self._shown, self._session, self._site = tape, _by_file_name(shown), session, site
        self._taught = [slots_of(one.answer, self._shown) for one in tape]
        self._fresh: dict[int, dict[Slot, str]] = {}
        password = quote_plus(PASSWORD).encode()
        self._start = 1 + next((at for at, one in enumerate(tape) if password in one.body), -1)
        writes = [at for at, one in enumerate(tape) if one.method != "GET" and at >= self._start]
        wanted = [*writes, *self._read_back(writes)] if writes else range(self._start, len(tape))
        self._needed = self._with_sources([*wanted, *filter(self._has_value, range(self._start, len(tape)))])

    async def sign_in(self) -> None:
        """With every request up to the first of the task's own, since some only set a cookie."""
        for at in range(self._needed[0] if self._needed else 0):
            await self._send(at, self._shown)

    async def send(self, values: Values) -> Claim:
        """`done` if each request was answered as before, and each value that was read back then is now."""
        began, named = time.monotonic(), _by_file_name(values)
        status, message = "done", ""
        for at in self._needed:
            then = self._tape[at].answer
            try:
                now = await self._send(at, values)
            except LookupError as error:
                status, message = "exit 1", f"nothing was at {error}"
                break
            if now.status // 100 != then.status // 100 and then.status != 304:
                status, message = "exit 1", f"{self._tape[at].target[:80]} was answered {now.status}"
                break
            if at == self._needed[-1] and self._tape[at].method == "GET":
                starts = {name: re.match(r"[\w ]*", text, re.ASCII)[0] for name, text in named.items()}
                if any(
                    old in then.text and starts[name] not in now.text for name, old in self._shown.items()
                ):
                    status, message = "exit 1", "a value was not read back"
        return Claim(status, message, seconds=time.monotonic() - began)

    async def _send(self, at: int, values: Values) -> Answer:
        named = _by_file_name(values)

        def replace(name: str, text: str) -> str:
            if found := self._source(at, name, text.removeprefix("Bearer ")):
                index, slot = found
                fresh = self._fresh.get(index, {})
                if slot in fresh or slot.param:
                    return "Bearer " * text.startswith("Bearer ") + fresh[slot]
            return _with_values(text, self._shown, named)

        files = {self._shown[name]: Path(text) for name, text in values.items() if text != named[name]}
        exchange = self._tape[at]
        target, headers, body = exchange.rewritten(replace, files)
        for pair in exchange.headers.get("cookie", "").split("; "):  # some are set by a script
            name, _, text = pair.partition("=")
            if (found := self._source(at, name, text)) and found[1].place != "cookie":
                self._session.cookie_jar.update_cookies({name: replace(name, text)}, URL(self._site))
        async with self._session.request(
            exchange.method,
            URL(self._site + target, encoded=True),
            headers=headers,
            data=body,
            allow_redirects=False,
        ) as response:
            answer = Answer(
                response.status, CIMultiDict(response.headers), await response.text(errors="replace")
            )
        if at in self._sources or at < self._start:
            self._fresh[at] = slots_of(answer, named)
        return answer

    def _source(self, at: int, name: str, text: str) -> Source | None:
        """Where the demonstration had this part from: a record's place before any other, the latest first."""
        if not text or text in self._shown.values():
            return None
        found = [
            (index, slot)
            for index in reversed(range(at))
            for slot, held in self._taught[index].items()
            if held == text and _may_give(slot, name, text)
        ]
        return min(
            found,
            key=lambda one: (not one[1].param, one[1].name != name, one[1].place.count("/")),
            default=None,
        )

    def _parts(self, at: int) -> list[tuple[str, str]]:
        parts: list[tuple[str, str]] = []
        self._tape[at].rewritten(lambda name, text: parts.append((name, text)) or text, {})
        return parts

    def _has_value(self, at: int) -> bool:
        """A link may write too."""
        return any(
            _with_values(text, self._shown, dict.fromkeys(self._shown, "")) != text
            or ((found := self._source(at, name, text)) and found[1].param)
            for name, text in self._parts(at)
        )

    def _read_back(self, writes: list[int]) -> list[int]:
        later = range(writes[-1] + 1, len(self._tape))
        return [
            at for at in later if any(text in self._tape[at].answer.text for text in self._shown.values())
        ][:1]

    def _with_sources(self, wanted: list[int]) -> list[int]:
        self._sources: set[int] = set()
        for at in wanted:
            parts = self._parts(at)
            found = [self._source(at, name, text.removeprefix("Bearer ")) for name, text in parts]
            self._sources |= (sources := {index for index, _ in filter(None, found)})
            wanted += [index for index in sources if index >= self._start and index not in wanted]
        return sorted(set(wanted))


def _may_give(slot: Slot, name: str, text: str) -> bool:
    has_digit = any(map(str.isdigit, text))
    if len(text) >= TOKEN_LENGTH and has_digit:
        return True
    if slot.param:
        is_id = has_digit and (not name or not slot.name or slot.name.lower().endswith("id"))
        is_slug = not name and not slot.name and "-" in text
        return is_id or is_slug or (bool(name) and slot.name == name)
    if not name:  # in a path
        is_made = has_digit or "-" in text
        return is_made and (slot.place.startswith(("location", "form")) or slot.name == "id")
    return slot.name == name and not slot.place.startswith("link")


def _with_values(text: str, old: Values, new: Values) -> str:
    names = {shown: name for name, shown in old.items()}
    if text in names:
        return new[names[text]]
    long = sorted((shown for shown in names if len(shown) > 3), key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, long))})(?!\w)"
    return re.sub(pattern, lambda match: new[names[match[0]]], text) if long else text


def _by_file_name(values: Values) -> Values:
    return {name: Path(text).name if text.startswith(str(CACHE)) else text for name, text in values.items()}
