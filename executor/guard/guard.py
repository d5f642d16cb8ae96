"""Letting a run's requests out or holding them back, and keeping the list of both."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager

from ...browser.network.errors import was_turned_away
from ...browser.network.request import Request
from ...browser.provenance.answers import given_texts
from ...browser.provenance.sources import Sources
from ...recipes.evidence import RecordedRequest
from ...store.operations import SiteOperations
from .. import timing
from ..state.spec import RunSpec
from ..state.step import Attempt, RunValues, StepState
from ..state.viewer import Handover
from .commit_gate import decide
from .compare import compare
from .purposes import Purposes, holds_entry, is_bare, is_empty, requests_of

NEEDED = 1.2  # seconds that a run has stood still, after which it must be waiting for a paused request
PROMPTLY = 0.5  # seconds within which a socket's message is an action's doing
LOOKING = ("read", "read_list", "ask", "extract", "for_each", "when")


def is_astray(turns: Sequence[StepState]) -> bool:
    """Whether a repair may have led to another page than the demonstrated one."""
    return any(one.took_detour or (one.is_substitute and one.step.kind == "click") for one in turns)


class Guard:
    def __init__(
        self,
        spec: RunSpec,
        site: SiteOperations,
        values: RunValues,
        turns: Sequence[StepState],
        requests: Sequence[Request],
        handover: Handover,
        claim: Callable[[StepState], Awaitable[None]],
    ) -> None:
        """`values`, `turns` and `requests` are the run's own, and grow with it."""
        self.purposes = Purposes(spec.recipe, spec.evidence, site)
        self.writes: list[tuple[StepState, Request]] = []  # that left, and may have saved something
        self.strangers: list[Request] = []  # let out, though not known to be reads or the commit's
        self.held: list[tuple[StepState, Request]] = []
        self.paused: list[Request] = []
        self.forbidden: set[str] = set()  # addresses that a commit went to, and that a GET could repeat it at
        self._spec, self._values, self._handover, self._claim = spec, values, handover, claim
        self._turns, self._requests = turns, requests
        self._asides, self._has_ended = 0, False

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For what is no step of the recipe, and so may only read."""
        self._asides += 1
        try:
            yield
        finally:
            self._asides -= 1

    @property
    def is_aside(self) -> bool:
        return bool(self._asides)

    def end(self) -> None:
        self._has_ended = True

    def sources(self) -> Sources:
        """Since the run last started from its first step."""
        turns = self._turns
        start = max(
            (at for at, one in enumerate(turns) if one.report.block == "login" or one.report.number == 1),
            default=0,
        )
        acts = [one.act for one in turns[start:] if one.report.block == "steps" and one.act.address]
        return Sources(acts, self._requests, time.time())

    def known(self, request: Request, turn: StepState | None = None) -> RecordedRequest | None:
        own = requests_of(turn.step, turn.evidence) if turn else []
        return self.purposes.find(request, own, given_texts(self.sources()) if request.may_write else ())

    def is_commit(self, request: Request) -> bool:
        known = self.known(request)
        return known is not None and known.purpose == "write"

    def may_have_written(self, request: Request) -> bool:
        """For a request that a person caused."""
        if known := self.known(request):
            return known.purpose in ("write", "draft")
        is_noise = request.looks_like_telemetry or request.method == "WS"
        return request.may_write and not (is_noise and is_bare(request, self.sources()))

    async def admit(self, request: Request) -> bool:
        turn = self._turns[-1] if self._turns else None
        if turn is None or turn.report.block == "login":
            return True
        if self._handover.is_lent:  # a person must be able to sign in, or pass a captcha
            admitted = not (self._spec.dry_run and self.is_commit(request))
        else:
            admitted = await self._admits(request, turn)
        if not admitted:
            self.held.append((turn, request))
        return admitted

    async def _admits(self, request: Request, turn: StepState) -> bool:
        known = self.known(request, turn)
        if turn.commit.is_open and not self._asides:
            sources = self.sources()
            after_detour = is_astray([one for one in self._turns[:-1] if one.act in sources.recent])
            is_routine = not request.may_write and any(
                one.signature == request.signature for one in self._requests[: turn.first_request]
            )
            known = known or (
                RecordedRequest(method="GET", endpoint=request.endpoint, purpose="read")
                if is_routine
                else None
            )
            if decision := decide(request, turn, sources, self._values, known, after_detour=after_detour):
                action, attempt = decision
                turn.commit.held += [attempt] * (action == "hold")
                return action == "release" and await self._release(attempt, turn)
        if request.kind == "document" and request.url in self.forbidden:
            return False
        if not request.may_write:
            return (
                known is None or known.purpose != "write" or turn.step.kind == "open" or turn.commit.claimed
            )
        if known is None:
            return await self._admits_unknown(request, turn)
        is_careful = (
            self._spec.dry_run or bool(self._asides) or (turn.is_substitute and not turn.commit.released)
        )
        if known.purpose == "draft" and not self._spec.dry_run and not self._asides:
            return self._admits_draft(request, known, turn)
        if known.purpose == "background" and is_careful:
            return (known.unprompted or self._is_loading(turn)) and is_bare(request, self.sources())
        if known.purpose == "background" and not known.unprompted and not is_bare(request, self.sources()):
            self.strangers += [request] * (not request.looks_like_telemetry and request.method != "WS")
        return known.purpose in ("read", "background")

    async def _release(self, attempt: Attempt, turn: StepState) -> bool:
        request, taught = attempt.request, attempt.taught
        is_noise = is_bare(request, attempt.sources) and (
            not taught.required if taught else request.looks_like_telemetry
        )
        if is_noise:
            return True
        # Listed first, so that a double of it that comes during the claim is known for one.
        turn.commit.released.append(attempt)
        try:
            await self._claim(turn)
        except Exception as error:  # noqa: BLE001  # the run's own task raises it
            turn.commit.trouble = error
            turn.commit.released.remove(attempt)
            return False
        request.is_watched = True
        self.writes.append((turn, request))
        return True

    def _admits_draft(self, request: Request, known: RecordedRequest, turn: StepState) -> bool:
        """Its values are not all there yet, but it must be the chosen record's."""
        sources = self.sources()
        naming = [
            one
            for one in known.fields or []
            if one.source == "control" or (one.origins and all(not how.is_entry for how in one.origins))
        ]
        findings = compare(request, known.model_copy(update={"fields": naming}), sources, {})
        if admitted := all(one.grade != "wrong" for one in findings):
            self.writes.append((turn, request))
        return admitted

    async def _admits_unknown(self, request: Request, turn: StepState) -> bool:
        sources, is_rehearsal = self.sources(), self._spec.dry_run
        bare = is_bare(request, sources)
        if (
            self._is_loading(turn)
            and request.kind != "document"
            and not request.operation.startswith("mutation ")
        ):
            # The app sends it unprompted. A rehearsal does not even let it mark the record as seen.
            is_plain = request.method in ("POST", "WS") and not is_rehearsal and not self._asides
            return (
                bare
                or (is_plain and not holds_entry(request, sources))
                or (not is_rehearsal and len(sources.acts) < 2 and request.method == "PUT")
            )
        if (
            bare
            and turn.commit.is_open
            and any(was_turned_away(one.request) for one in turn.commit.released[-1:])
        ):
            return True  # the page renews its token, to send the commit again
        if is_rehearsal or self._asides or turn.is_substitute:
            return False
        if turn.evidence is None and not turn.step.commit:  # its author says that it does not save
            self.writes += [(turn, request)] * (not bare)
            return True
        if request.method == "WS":  # later messages would wait behind it
            is_prompted = time.time() - turn.acted_at < PROMPTLY and turn.step.kind in ("click", "press")
            return bare and not (
                is_prompted and self.purposes.shares_address_with_write(request) and len(request.fields) > 1
            )
        return bare and await self._is_needed(request, turn)

    async def _is_needed(self, request: Request, turn: StepState) -> bool:
        """A bare request waits for as long as the run gets on without it."""
        self.paused.append(request)
        try:
            in_commit = turn.commit.is_open
            while not self._has_ended and (turn.commit.is_open or not in_commit):
                now = self._turns[-1]
                is_stuck = (
                    time.time() - max(request.started, *(one.acted_at for one in self._turns[-3:])) > NEEDED
                )
                if now.commit.is_open:
                    is_needed = (
                        is_empty(request) and is_stuck and not (now.commit.held or now.commit.released)
                    )
                else:
                    is_needed = (
                        now.step.kind in LOOKING
                        or (is_stuck and not now.step.commit)
                        or (is_stuck and not now.acted_at)
                    )
                if is_needed and request.kind != "ping":
                    self.strangers.append(request)
                    return True
                await asyncio.sleep(timing.POLL)
            return False
        finally:
            self.paused.remove(request)

    def _is_loading(self, turn: StepState) -> bool:
        """Whether the last thing to happen was that a page was opened."""
        acted = next((one for one in reversed(self._turns) if one.acted_at), turn)
        since = self._requests[acted.first_request :]
        return (
            acted.step.kind in ("open", "go")
            or acted.report.block == "login"
            or any(one.kind == "document" and one.final_status for one in since)
        )
