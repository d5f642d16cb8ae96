"""Drop-downs, dates, colours, file choosers and dialogs: the browser draws them outside the page."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import Dialog, ElementHandle, FileChooser, Page
from playwright.async_api import Error as PlaywrightError

from . import limits
from .questions import OK_CANCEL, Questions

SET_TIMEOUT = 5000  # milliseconds
_NESTING = 10  # of frames
_LEAVE = "Leave this page? Changes may not be saved."


@cache
def _function(name: str) -> str:
    source = (files("showonce.app.server.live") / "pickers.js").read_text(encoding="utf-8")
    return f"(arg) => (\n{source.strip().removesuffix(';')}\n).{name}(arg)"


async def element_at(page: Page, point: tuple[float, float] | None) -> ElementHandle | None:
    """With no point, the focused one."""
    frame, within = page.main_frame, point
    for _ in range(_NESTING):
        element = (await frame.evaluate_handle(_function("elementAt"), within and list(within))).as_element()
        if not element or not (frame := await element.content_frame()):
            return element
        if point and (box := await element.bounding_box()):
            left, top = await element.evaluate(_function("inset"))
            within = (point[0] - box["x"] - left, point[1] - box["y"] - top)
    return None


async def selected_text(page: Page) -> str:
    element = await element_at(page, None)
    return (await element.evaluate(_function("selectedText")))[: limits.TEXT] if element else ""


class Pickers:
    """Each is put to the viewer as a question."""

    def __init__(self, questions: Questions) -> None:
        self.dialogs: set[asyncio.Task[None]] = set()  # while one is open, its page takes no input
        self._pickers: set[asyncio.Task[None]] = set()
        self._questions = questions

    async def open_at(self, page: Page, point: tuple[float, float] | None, *, only_select: bool) -> bool:
        """Whether there is a field with a picker at the point, which then must not get the click."""
        element = await element_at(page, point)
        picker = element and await element.evaluate(_function("pickerOf"))
        if element and picker and (picker["type"] == "select" or not only_select):
            await element.focus()
            self._begin(self._pickers, self._pick(element, picker))
            return True
        if element:
            await element.dispose()
        return False

    def on_chooser(self, chooser: FileChooser) -> None:
        self._begin(self._pickers, self._choose_files(chooser))

    def on_dialog(self, dialog: Dialog) -> None:
        self._begin(self.dialogs, self._answer(dialog))

    async def settle(self) -> None:
        """The person has gone on: what they chose reaches the page first, and an open picker is closed."""
        await self._end(self._pickers)

    async def dismiss_dialogs(self) -> None:
        await self._end(self.dialogs)

    async def _end(self, tasks: set[asyncio.Task[None]]) -> None:
        await asyncio.sleep(0)  # one that was only just begun has yet to ask
        for task in tasks:
            self._questions.withdraw(asked_by=task)
        if tasks:
            await asyncio.wait(tasks)

    def _begin(self, tasks: set[asyncio.Task[None]], work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        tasks.add(task)
        task.add_done_callback(tasks.discard)

    async def _pick(self, element: ElementHandle, picker: dict[str, Any]) -> None:
        entry = {**picker, "options": picker.get("options", [])[: limits.OPTIONS]}
        asked = await self._questions.ask(picker["name"] or "Choose a value", OK_CANCEL, entry)
        if asked.button != "ok":
            return
        with suppress(PlaywrightError):  # the page went on, or the value is none of this field's
            if picker["type"] != "select":
                await element.fill(asked.value, force=True, timeout=SET_TIMEOUT)
            elif any(one["value"] == asked.value and not one["disabled"] for one in entry["options"]):
                await element.select_option(index=int(asked.value), force=True, timeout=SET_TIMEOUT)

    async def _choose_files(self, chooser: FileChooser) -> None:
        with suppress(PlaywrightError):
            entry = {"type": "file", "multiple": chooser.is_multiple()}
            asked = await self._questions.ask(
                "The page asks for a file", {"ok": "Upload", "cancel": "Cancel"}, entry
            )
            if asked.button == "ok" and asked.files:
                await chooser.set_files(asked.files, timeout=SET_TIMEOUT)
            else:
                await chooser.element.dispatch_event("cancel")

    async def _answer(self, dialog: Dialog) -> None:
        asked = await self._questions.ask(
            _LEAVE if dialog.type == "beforeunload" else f"The page says: {dialog.message}",
            {"ok": "OK"} if dialog.type == "alert" else OK_CANCEL,
            {"type": "text", "value": dialog.default_value} if dialog.type == "prompt" else None,
        )
        with suppress(PlaywrightError):
            await (dialog.accept(asked.value) if asked.button == "ok" else dialog.dismiss())
