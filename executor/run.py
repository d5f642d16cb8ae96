"""One run, and its turn at each step: what every part of the executor is handed."""

import asyncio
import itertools
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Literal

from ..browser.network.request import Request
from ..browser.redaction import MIN_LENGTH, Redactor, as_token
from ..browser.tab import Tab
from ..browser.window import Window
from ..recipes.errors import ShowonceError
from ..recipes.evidence import StepEvidence, step_keys
from ..recipes.results import StepReport
from ..recipes.steps import Step, walk
from ..recipes.values import Value, show
from ..recipes.words import describe_step
from ..store.ledger import DRAFT, Ledger
from .dialogs import Dialogs
from .errors import Doubt
from .guard.guard import Guard
from .state.repairs import RunRepairs
from .state.services import Services
from .state.spec import RunSpec
from .state.step import RunValues, StepState
from .state.teacher import Lessons
from .state.viewer import Handover, Viewer


@dataclass
class Position:
    """Where the run has got to on the site."""

    entries: list["Turn"] = field(default_factory=list)  # fields set since the last commit
    iteration: tuple[int, ...] = ()  # the pass of each loop that it is in
    picked_record: bool = False
    start_at: str | None = None  # a shortcut's address, opened in place of the first step's
    records_shown: set[str] = field(default_factory=set)
    paged_to: str | None = None  # the address at which reading left a list on a later page
    echo: Step | None = None  # a click that the one before it has made needless
    is_behind: bool = False  # it is passing over what an earlier run did
    others: dict[str, list[str]] = field(default_factory=dict)  # in a check, more records for a parameter

    def start_over(self) -> None:
        self.entries, self.iteration, self.picked_record, self.start_at = [], (), False, None


class Run:
    window: Window
    open_apart: Callable[[], AbstractAsyncContextManager[Window]]  # another, signed in as this one is

    def __init__(
        self,
        run_id: str,
        spec: RunSpec,
        services: Services,
        ledger: Ledger,
        repairs: RunRepairs | None = None,
    ) -> None:
        self.id, self.spec, self.services, self.ledger = run_id, spec, services, ledger
        self.keys = step_keys(spec.recipe)  # each step's, by id()
        self.values = RunValues({**spec.values, "login.account": spec.account or ""})
        self.turns: list[Turn] = []
        self.requests: list[Request] = []
        self.ignored = set(spec.evidence.background)  # signatures of requests that no step waits for
        self.position, self.handover, self.lessons = Position(), Handover(), Lessons()
        self.signed_in = False  # by this run
        self.names: dict[str, list[str]] = {}  # beside each record that was chosen
        self.notes_names = False
        self.has_new_password = False  # from a viewer; it is stored once the site has taken it

        self.outputs: dict[str, object] = {}
        self.tables: dict[str, list[dict[str, Value]]] = {}  # outputs, as they were shown
        self.gained: dict[str, StepEvidence] = {}  # by step key
        self.remarks: list[str] = []  # for the result's message

        self.redact = Redactor()
        for name in spec.secret_names:
            if name in spec.values:
                self.hide(str(spec.values[name]))
        self.dialogs = Dialogs(self.values, self.handover)
        known = services.home.operations.of(spec.recipe.site)
        self.guard = Guard(spec, known, self.values, self.turns, self.requests, self.handover, self)
        self._claiming, self._drafts = asyncio.Lock(), itertools.count(1)
        self.repairs = repairs or RunRepairs(services.home.repairs, spec, self.redact)

    @property
    def viewer(self) -> Viewer | None:
        return self.services.person if isinstance(self.services.person, Viewer) else None

    @property
    def claimed(self) -> list["Turn"]:
        return [turn for turn in self.turns if turn.commit.claimed]

    def enter(self, window: Window) -> None:
        """Follow this window's requests and dialogs from now on."""
        self.window = window
        window.traffic.start_over(self.requests, self._admit)
        window.traffic.challenges.credentials = self._http_credentials
        window.on_tab = self.dialogs.follow
        self.dialogs.follow(window.tabs[0])

    async def _admit(self, request: Request) -> bool:
        """Nothing is awaited after the ledger's word, so a worker that froze before it sends nothing."""
        if not await self.guard.admit(request):
            return False
        if self.guard.may_save(request):
            try:
                async with self._claiming:  # which keeps requests in their order
                    await self.ledger.confirm()
            except ShowonceError as error:
                self.turns[-1].commit.trouble = error
                return False
        return True

    async def claim(self, turn: StepState) -> None:
        """Once for a commit, however many requests it sends."""
        async with self._claiming:
            if not turn.commit.claimed:
                if not await asyncio.to_thread(self.ledger.claim, self.id, turn.report.key, _pass(turn)):
                    raise Doubt("an earlier attempt at this run already claimed it")
                turn.commit.claimed = True

    async def claim_draft(self) -> None:
        """Each by its number within the run."""
        number = str(next(self._drafts))
        if not await asyncio.to_thread(self.ledger.claim, self.id, DRAFT, number):
            raise Doubt("an earlier attempt at this run already had the app save a draft")

    async def settle(self, turn: StepState, outcome: str) -> None:
        async with self._claiming:
            if turn.commit.claimed:
                await asyncio.to_thread(self.ledger.settle, self.id, turn.report.key, _pass(turn), outcome)

    async def withdraw(self, turn: StepState) -> None:
        """For a step that turned out to be no commit."""
        async with self._claiming:
            await asyncio.to_thread(self.ledger.withdraw, self.id, turn.report.key, _pass(turn))
            turn.commit.claimed = False

    def take_up(self, spec: RunSpec) -> None:
        """Go on with a recipe that a person has mended. The steps that were taken keep their keys."""
        self.spec = spec
        self.keys |= step_keys(spec.recipe)
        self.guard.follow(spec, self.services.home.operations.of(spec.recipe.site))

    async def start_over(self, note: str) -> None:
        """Only while nothing is written."""
        if (last := self.turns[-1].report).outcome == "not_finished":
            last.outcome, last.note = "skipped", note
        for tab in self.window.tabs[1:]:
            await tab.page.close()
        self.services.progress("Starting again from the first step.")
        self.position.start_over()

    def hide(self, secret: str) -> None:
        # One that stands in the recipe anyway ("admin") would only give itself away by being masked.
        recipe, plain = self.spec.recipe, map(show, self.spec.plain_values.values())
        if len(secret) >= MIN_LENGTH:
            is_shown = secret in recipe.model_dump_json()
        else:
            texts = [*plain, *(text for step in recipe.all_steps() for text in step.templates())]
            is_shown = any(map(as_token(secret).search, texts))
        if not is_shown:
            self.redact.add(secret)

    def _http_credentials(self, origin: str) -> str | None:
        secrets = self.spec.secrets or self.services.home.secrets
        return secrets.http_credentials(origin, self.spec.account, or_password=not self.spec.recipe.login)

    def evidence_for(self, step: Step) -> StepEvidence | None:
        return self.spec.evidence.steps.get(self.keys[id(step)])

    def evidence_of_commits(self) -> list[StepEvidence | None]:
        return [self.evidence_for(step) for step in self.spec.recipe.all_steps() if step.commit]

    def new_report(self, step: Step, block: Literal["login", "steps"]) -> StepReport:
        steps = walk(getattr(self.spec.recipe, block))
        plain = {name: value for name, value in self.values.items() if name not in self.spec.secret_names}
        return StepReport(
            number=next(count for count, one in enumerate(steps, 1) if one is step),
            block=block,
            key=self.keys[id(step)],
            words=describe_step(step, plain),
            outcome="not_finished",
            iteration=list(self.position.iteration),
        )

    def new_turn(self, step: Step, report: StepReport, after: Step | None = None) -> "Turn":
        """It is not yet among `turns`."""
        return Turn(
            run=self,
            after=after,
            step=step,
            report=report,
            evidence=self.evidence_for(step),
            values=self.values,
            began_at_request=len(self.requests),
            iteration=self.position.iteration,
        )


def _pass(turn: StepState) -> str:
    return ".".join(map(str, turn.iteration))


@dataclass(eq=False, kw_only=True)
class Turn(StepState):
    """One step on one pass, within its run."""

    run: Run
    after: Step | None

    @property
    def previous(self) -> "Turn | None":
        """The last turn that did something."""
        return next((turn for turn in reversed(self.run.turns) if turn is not self and turn.acted_at), None)

    @property
    def requests(self) -> list[Request]:
        """Those since it acted."""
        return self.run.requests[self.first_request :]

    def looking_at(self, step: Step, tab: Tab) -> "Turn":
        """A turn for looking only, such as for the next step's target."""
        turn = self.run.new_turn(step, self.report)
        turn.tab = tab
        return turn

    def remark(self, sentence: str) -> None:
        self.report.note = sentence
        if sentence not in self.run.remarks:
            self.run.remarks.append(sentence)

    def begin_action(self) -> None:
        self.first_request = len(self.run.requests)
        self.acted_at, self.acted_on = time.time(), self.tab.page.url
        self.act.address = self.acted_on
        self.commit.is_open = self.step.commit
        self.run.dialogs.expect(self.step)
        self.run.window.traffic.expect_file(bool(self.step.download))
