"""The tools with which an agent works a page, and the judging of what they sent."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Error as PlaywrightError

from ....browser.network.request import Request
from ....browser.redaction import MASK
from ....browser.vocabulary import actions_in
from ....browser.world import Element, Gone, PageCodeError
from ....executor import timing
from ....executor.context import RunContext
from ....executor.errors import Missed, Stop
from ....executor.run import Turn
from ....executor.state.services import Services
from ....executor.state.step import Attempt
from ....executor.timing import until_page
from ....executor.verdict.judge import Verdict, judge
from ....executor.verdict.messages import Message
from ....executor.verdict.signs import Observed
from ....models.quoting import clip
from ....models.tools.loop import VARIES, Rejected, Tool, taking
from ....recipes.steps import Answer, Check, Click, Fill, Go, Press, Step
from ....recipes.target import Keystroke, Target, Tick, Typing
from ....recipes.template import literal
from ...action import ActionFailed
from ..commits import GO_ON, Commit, Commits, Outcome
from ..toolbox import TEXT
from .lookalikes import mistaken
from .outline import Control, Kind, Outline
from .visit import Visit

MAX_CHOICES = 250  # a longer list of labels is not put in the reply's schema
FIELDS_SHOWN = 12
# Some apps do these by following a link.
_GRAVE = {
    "delete", "publish", "unpublish", "approve", "reject", "pay", "refund", "archive", "enable", "disable",
    "copy", "move", "log out", "confirm", "save",
}  # fmt: skip
_SECRET_FIELD = re.compile(
    r"token|[cx]srf|nonce|viewstate|passw|pwd|secret|api.?key|\b(pw|pass|pin|cv[vc])\b", re.I
)
_ASKS_BACK = re.compile(r"are you sure|please confirm|\b(really|want to|confirm)\b.*\?", re.IGNORECASE)


class PageTools:
    def __init__(
        self,
        url: str,
        services: Services,
        context: Callable[[str | None], Awaitable[RunContext]],
        commits: Commits,
        asked: str,
    ) -> None:
        """`asked` is all that the user said, by which a record is told from its look-alikes."""
        self._visit = Visit(commits.run_id, url, services, self._confirm)
        self.redact = self._visit.run.redact
        self._context, self._commits, self._asked = context, commits, asked
        self._page: Outline | None = None
        self._doing = ""
        self._typed: dict[str, Any] = {}
        self._sent: list[tuple[Request, Commit]] = []
        self._refusal: Exception | None = None
        self._first_seen: dict[Element, list[str]] = {}  # the page as it was when each control appeared
        self._entered: list[Control] = []  # since the last commit

    def tools(self) -> list[Tool]:
        def on(name: str, does: str, kind: Kind, use: Callable[..., Any], **more: dict[str, Any]) -> Tool:
            labels = self._page.labels(kind) if self._page else []
            choice = TEXT | {VARIES: True} | ({"enum": labels} if 0 < len(labels) <= MAX_CHOICES else {})

            async def used(arguments: dict[str, Any]) -> str:
                if missing := [key for key in ("label", *more) if key not in arguments]:
                    raise Rejected(f"{name} needs {' and '.join(missing)}.")
                return await use(
                    self._control(str(arguments["label"]), kind), *(arguments[key] for key in more)
                )

            return Tool(name, does, taking(label=choice, **more), used, offered=bool(labels))

        is_open = self._page is not None
        return [
            Tool("open_site", "See the site's page.", taking(), lambda _: self.open(), offered=not is_open),
            on("click", "Click a [link] or [button].", "press", self._click),
            on("fill", "Set a field. That does not save it.", "entry", self._fill, text=TEXT),
            on("tick", "Set a box.", "toggle", self._tick, on={"type": "boolean"}),
            on("enter", "Press Enter in a field.", "entry", self._enter),
            Tool("back", "Go to the page before.", taking(), self._back, offered=is_open),
        ]

    async def open(self) -> str:
        with _on_the_site():
            await self._visit.begin(await self._context(self._visit.run.spec.account))
            return await self._look()

    def unsaved(self) -> list[str]:
        """Fields that were set after the last commit, and are still on the page."""
        shown = {one.element for one in self._page.controls.values()} if self._page else set()
        return list(dict.fromkeys(one.label for one in self._entered if one.element in shown))

    def _control(self, label: str, kind: Kind) -> Control:
        assert self._page
        control = self._page.controls.get(label.strip("[]"))
        if control is None or control.kind != kind or control.locked:
            raise Rejected(f"Choose one of: {', '.join(self._page.labels(kind)[:40])}.")
        if cause := mistaken(control, self._page, self._asked):
            raise Rejected(cause)
        return control

    async def _click(self, control: Control) -> str:
        assert self._page
        is_untouched = self._page.labels("entry") and self._first_seen[control.element] == self._page.lines
        if is_untouched and "save" in actions_in(control.name) and control.role == "button":
            raise Rejected("Nothing on this form has been changed yet. Use fill first.")
        step = Click(click=Target(**_named(control)), dialogs=[Answer(kind="confirm")])
        is_title = control.name == control.title and len(control.name.split()) > 2  # "How to copy keys"
        wary = not is_title and not _GRAVE.isdisjoint(actions_in(control.name))
        return await self._do(step, control, f'click "{control.label}"', wary)

    async def _fill(self, control: Control, text: object) -> str:
        self._commits.require_given(str(text))
        self._typed[str(text)] = str(text)
        step = Fill(fill=Typing.model_validate({**_named(control), "with": literal(str(text))}))
        return await self._do(step, control, f'set "{control.label}"')

    async def _tick(self, control: Control, on: object) -> str:
        if not isinstance(on, bool):
            raise Rejected("on is true or false.")
        step = Check(check=Tick.model_validate({**_named(control), "with": on}))
        return await self._do(step, control, f'{"tick" if on else "untick"} "{control.label}"')

    async def _enter(self, control: Control) -> str:
        step = Press(press=Keystroke(**_named(control), key="Enter"))
        return await self._do(step, control, f'press Enter in "{control.label}"')

    async def _back(self, _: dict[str, Any]) -> str:
        with _on_the_site():
            tab = self._visit.tab
            history = await tab.session.send("Page.getNavigationHistory")
            earlier = history["entries"][: history["currentIndex"]]
            if not earlier or not self._visit.gate.is_on_site(earlier[-1]["url"]):
                if tab is self._visit.run.window.tabs[0]:
                    raise Rejected("There is no page before this one.")
                await tab.page.close()
                return await self._look()
        return await self._do(Go(go="back"), None, "go back")

    async def _do(self, step: Step, control: Control | None, doing: str, wary: bool = False) -> str:
        assert self._page
        self._doing = f"{doing} on {self._page.heading.removeprefix('Page ')}"
        self._sent, self._refusal = [], None
        with _on_the_site():
            notes = await self._perform(step, control, wary)
            if self._refusal:
                raise self._refusal
            await self._visit.sign_in_if_asked()
            return "\n".join([*notes, await self._look()])

    async def _perform(self, step: Step, control: Control | None, wary: bool) -> list[str]:
        """What the model should know beside the page."""
        visit, gate, notes = self._visit, self._visit.gate, list[str]()
        try:
            turn = await visit.reach(step, control and control.element)
        except (Stop, Gone) as error:
            return [f"Not done: {error if isinstance(error, Stop) else 'it is no longer there'}."]
        turn.commit.messages_before = {
            one["text"] for _, page in await turn.tab.call_everywhere("markSeen") for one in page
        }
        gate.acting, gate.wary = True, wary
        try:
            try:
                await visit.act(turn)
            except (Stop, Missed, Gone) as error:
                notes.append(
                    f"It may not have worked: {error if isinstance(error, Stop) else 'the page changed'}."
                )
            await visit.settle()
        finally:
            gate.acting = gate.wary = False
        visit.run.dialogs.forgive()
        if control and step.kind in ("fill", "check") and not _is_for_searching(control):
            self._entered.append(control)
        if self._sent:
            return [await self._conclude(turn)]
        seen = await self._observe(turn)
        return [
            *notes,
            *(f"The form says: {text}" for text in [*seen.refused_fields, *visit.run.dialogs.alerts]),
        ]

    async def _confirm(self, request: Request) -> bool:
        """The guard holds the request meanwhile. A refusal is raised once the action is over."""
        fields = {name: text for name, text in request.fields.items() if not _SECRET_FIELD.search(name)}
        shown = [
            f"{name}={clip(fields.get(name, MASK), 80)}" for name in request.fields if request.fields[name]
        ]
        shown.sort(key=lambda pair: not any(text in pair for text in self._typed if text))
        values = ", ".join(shown[:FIELDS_SHOWN]) + ", …" * (len(shown) > FIELDS_SHOWN)
        words = (
            f"{self._doing}, which sends {request.method} {urlsplit(request.url).path}"
            + f" with {values}" * bool(values)
        )
        try:
            if self._refusal is None:
                identity = [request.method, urlsplit(request.url).path, fields]
                self._sent.append((request, await self._commits.begin(identity, self.redact(words))))
        except (Rejected, ActionFailed) as refusal:
            self._refusal = refusal
        return self._refusal is None

    async def _conclude(self, turn: Turn) -> str:
        """Judges what the action sent. Only a save, or a page that asks back, lets the run go on."""
        seen, verdict = await self._observe(turn), Verdict("unknown")

        async def is_final() -> bool:
            nonlocal seen, verdict
            seen = await self._observe(turn)
            verdict = judge(seen, None, None, self._typed)
            return verdict.final

        is_loaded = all(
            request.kind == "document" for request, _ in self._sent
        )  # so it has said all that it will
        await until_page(is_final, 0 if is_loaded else timing.GRACE)
        fresh = [one.text for one in seen.said if one.text not in seen.messages_before]
        answered = all(request.final_status == 200 for request, _ in self._sent)
        if verdict.outcome == "done" and verdict.reason:
            return self._settle("done", verdict.reason)
        if answered and any(map(_ASKS_BACK.search, fresh)):
            return self._settle("asked")
        if verdict.outcome == "done" and any(request.may_write for request, _ in self._sent):
            return self._settle("done")
        if verdict.outcome == "refused":
            self._settle("refused", verdict.reason)
            raise ActionFailed("failed", f"The app refused it: {verdict.reason.rstrip('.')}.")
        raise ActionFailed("in_doubt", f"It was sent, but {verdict.reason or 'the app gave no sign'}.")

    def _settle(self, outcome: Outcome, said: str = "") -> str:
        for _, commit in self._sent:
            self._commits.settle(commit, outcome, said)
        if outcome != "done":
            return "Nothing is saved yet."
        self._entered.clear()
        return f"It is saved. {GO_ON}"

    async def _observe(self, turn: Turn) -> Observed:
        tab, pages = self._visit.tab, []
        with suppress(TimeoutError):
            pages = [page for _, page in await tab.call_everywhere("messages")]
        alerts = [Message(text, notice=True) for text in self._visit.run.dialogs.alerts]
        return Observed(
            sources := self._visit.run.guard.sources(),
            sent=[Attempt(request, None, sources) for request, _ in self._sent],
            said=[*(Message(**one) for page in pages for one in page["messages"]), *alerts],
            messages_before=turn.commit.messages_before,
            refused_fields=[text for page in pages for text in page["refusedFields"]],
            asks_to_sign_in=any(page["asksForLogin"] for page in pages),
            url=tab.page.url,
        )

    async def _look(self) -> str:
        earlier, self._page = self._page, await self._visit.look()
        self._first_seen = {
            one.element: self._first_seen.get(one.element, self._page.lines)
            for one in self._page.controls.values()
        }
        blocked = [f"Blocked: {what}." for what in dict.fromkeys(self._visit.gate.blocked)]
        self._visit.gate.blocked.clear()
        return "\n".join([*blocked[:3], self._page.since(earlier) if earlier else str(self._page)])


def _named(control: Control) -> dict[str, Any]:
    return {"role": control.role, "name": literal(control.name)}


def _is_for_searching(control: Control) -> bool:
    return control.role == "searchbox" or "search" in actions_in(control.name)


@contextmanager
def _on_the_site() -> Iterator[None]:
    try:
        yield
    except Stop as stop:
        raise ActionFailed("stopped", f"The agent stopped: {stop}.") from None
    except (PlaywrightError, Gone, PageCodeError, TimeoutError) as error:
        cause = (str(error) or "the page stopped answering").splitlines()[0]
        raise ActionFailed("stopped", f"The browser failed ({cause}).") from None
