"""The browser's own dialogs and downloads: answered as demonstrated, or a reason to stop."""

import re
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Dialog, Download
from playwright.async_api import Error as PlaywrightError

from ..browser.tab import Tab
from ..recipes.steps import Answer
from . import timing
from .endings import Stop
from .run import Run, Turn
from .signs import says_the_same
from .waits import until


class Dialogs:
    def __init__(self, run: Run) -> None:
        self.alerts: list[str] = []  # since the last action
        self._run = run
        self._expected: list[Answer] = []
        self._interruption = ""
        self._downloads: list[Download] = []
        self._tabs: list[Tab] = []

    def follow(self, tab: Tab) -> None:
        tab.page.on("dialog", self._answer)
        tab.page.on("download", self._note_download)
        self._tabs.append(tab)

    def let_go(self) -> None:
        """The tabs may go on to serve another run."""
        for tab in self._tabs:
            tab.page.remove_listener("dialog", self._answer)
            tab.page.remove_listener("download", self._note_download)

    def _note_download(self, download: Download) -> None:
        self._downloads.append(download)

    def expect(self, turn: Turn) -> None:
        self._expected, self.alerts = list(turn.step.dialogs), []
        self._downloads.clear()

    def forgive(self) -> None:
        """A detour that raised a question was answered no, which is all that it deserves."""
        self._interruption = ""

    def raise_if_interrupted(self) -> None:
        if self._interruption:
            raise Stop(self._interruption)

    async def await_expected(self) -> None:
        await until(
            lambda: self._interruption or all(answer.kind == "alert" for answer in self._expected),
            timing.GRACE,
        )
        self.raise_if_interrupted()

    async def collect_download(self, turn: Turn) -> None:
        if not (name := turn.step.download):
            return
        if not await until(lambda: self._downloads, timing.ANSWER):
            raise Stop("the download did not start")
        download = self._downloads.pop(0)
        if failure := await download.failure():
            raise Stop(f"the download failed ({failure})")
        # The site chose this name.
        file_name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", download.suggested_filename).lstrip(".")[-150:]
        path = Path(self._run.services.home.run_folder(self._run.id), name, file_name or "file")
        await download.save_as(path)
        self._run.outputs[name] = self._run.values[f"outputs.{name}"] = str(path)
        turn.checked = True

    async def _answer(self, dialog: Dialog) -> None:
        if self._run.in_hand:
            return
        answer = next((one for one in self._expected if one.kind == dialog.type), None)
        if answer:
            self._expected.remove(answer)
        with suppress(PlaywrightError):
            if dialog.type in ("alert", "beforeunload"):
                self.alerts += [dialog.message] * (dialog.type == "alert")
                await dialog.accept()
            elif not answer or (
                answer.asks and not says_the_same(dialog.message, answer.asks, self._run.values)
            ):
                self._interruption = (
                    f'the page asked "{dialog.message}", which the demonstration did not; it was answered no'
                )
                await dialog.dismiss()
            elif answer.accept:
                await dialog.accept(
                    None if answer.value is None else self._run.turns[-1].render(answer.value)
                )
            else:
                await dialog.dismiss()
