"""The log of a demonstration. Every event is on disk as it happens, so a crash loses none."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...browser.redaction import MASK, as_token
from ...recipes.errors import InputError
from ...store.files import write_atomic
from .events import Brief, Event


class Log:
    _brief: Brief
    _masked_brief: Brief  # as the file has it

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.events: list[Event] = []
        self._file = folder / "events.jsonl"

    def begin(self, brief: Brief) -> None:
        if self._file.exists():  # what a crash left stays until the new demonstration is saved
            self._file.replace(self.folder / "earlier.jsonl")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self._brief = self._masked_brief = brief
        self._write(brief.model_dump_json())

    def append(self, event: Event) -> None:
        self.events.append(event)
        self._write(event.model_dump_json(exclude_defaults=True))

    def mask_brief(self, secrets: Iterable[str]) -> bool:
        """Whether that changed it. The teacher's sentence may give what is then typed into a secret field."""
        say, params = self._brief.say, self._brief.params
        for secret in filter(None, secrets):
            say = say and as_token(secret).sub(MASK, say)
            params = {name: value for name, value in params.items() if value != secret}
        before, self._masked_brief = (
            self._masked_brief,
            self._brief.model_copy(update={"say": say, "params": params}),
        )
        return before != self._masked_brief

    def rewrite(self) -> None:
        """After something was taken out of the brief or an event."""
        lines = [
            self._masked_brief.model_dump_json(),
            *(one.model_dump_json(exclude_defaults=True) for one in self.events),
        ]
        write_atomic(self._file, "\n".join(lines) + "\n", private=True)

    def mentions(self, text: str) -> bool:
        """In an event. The first line holds the teacher's own sentence, which no page showed."""
        return text in self._file.read_text(encoding="utf-8").partition("\n")[2]

    def reopen(self) -> Brief:
        if not self._file.exists():
            raise InputError(f"There is no unfinished demonstration of {self.folder.name}.")
        first, *lines = self._file.read_bytes().splitlines() or [b""]
        if not lines:
            raise InputError(f"The demonstration of {self.folder.name} ended before anything was recorded.")
        for line in lines:
            try:
                self.events.append(Event.model_validate(_upgraded(json.loads(line))))
            except ValueError:
                break  # the line that was being written
        return Brief.model_validate_json(first)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write(self, line: str) -> None:
        with open(
            self._file, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)
        ) as file:
            file.write(line + "\n")


def _upgraded(event: dict[str, Any]) -> dict[str, Any]:
    """A log that an earlier release left has other names for some things."""
    if "news" in event:
        event["messages"] = event.pop("news")
    for element in filter(None, (event.get("element"), event.get("destination"))):
        if "print" in element:
            element["fingerprint"] = element.pop("print")
    if request := event.pop("call", None):
        request["error"] = request.pop("complaint", "")
        event |= {"kind": "request", "request": request, "request_id": event.pop("call_id")}
    return event
