"""The browser's own dialogs and downloads: answered as demonstrated, or a reason to stop."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from playwright.async_api import Dialog, Download
from playwright.async_api import Error as PlaywrightError

from ..browser.tab import Tab
from ..recipes.steps import Answer, Step
from ..recipes.template import render
from . import timing
from .errors import Stop
from .state.step import RunValues
from .state.viewer import Handover
from .timing import until
from .verdict.messages import asks_the_same


class Dialogs:
    def __init__(self, values: RunValues, handover: Handover) -> None:
        self.ask: Callable[[str], Awaitable[bool]] | None = None  # whether to say yes to an untaught question
        self.is_asking = False
        self.alerts: list[str] = []  # since the last action
        self._values, self._handover = values, handover
        self._expected: list[Answer] = []
        self._interruption = ""
        self.downloads: list[Download] = []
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
        self.downloads.append(download)

    def expect(self, step: Step) -> None:
        self._expected, self.alerts = list(step.dialogs), []
        self.downloads.clear()

    def forgive(self) -> None:
        """A detour that raised a question was answered no, which is all that it deserves."""
        self._interruption = ""

    def raise_if_interrupted(self) -> None:
        if self._interruption:
            raise Stop(self._interruption, "question")

    async def await_expected(self) -> None:
        await until(
            lambda: self._interruption or all(answer.kind == "alert" for answer in self._expected),
            timing.GRACE,
        )
        self.raise_if_interrupted()

    async def _answer(self, dialog: Dialog) -> None:
        if self._handover.is_lent:
            return
        answer = next((one for one in self._expected if one.kind == dialog.type), None)
        if answer:
            self._expected.remove(answer)
        with suppress(PlaywrightError):
            if dialog.type in ("alert", "beforeunload"):
                self.alerts += [dialog.message] * (dialog.type == "alert")
                await dialog.accept()
            elif not answer or (answer.asks and not asks_the_same(dialog.message, answer.asks, self._values)):
                await self._answer_untaught(dialog)
            elif answer.accept:
                await dialog.accept(None if answer.value is None else render(answer.value, self._values))
            else:
                await dialog.dismiss()

    async def _answer_untaught(self, dialog: Dialog) -> None:
        self.is_asking = True
        try:
            agreed = dialog.type == "confirm" and self.ask is not None and await self.ask(dialog.message)
        finally:
            self.is_asking = False
        if not agreed:
            self._interruption = (
                f'the page asked "{dialog.message}", which the demonstration did not; it was answered no'
            )
        await (dialog.accept() if agreed else dialog.dismiss())
