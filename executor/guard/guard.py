"""Letting a run's requests out or holding them back, and keeping the list of both."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from ...browser.network.errors import was_turned_away
from ...browser.network.request import Request
from ...browser.provenance.answers import given_texts
from ...browser.provenance.sources import Act, Sources
from ...recipes.evidence import RecordedRequest
from ...store.operations import SiteOperations
from .. import timing
from ..state.spec import RunSpec
from ..state.step import Attempt, RunValues, StepState
from ..state.viewer import Handover
from .commit_gate import Decision, decide
from .compare import compare
from .paging import asks_for_page
from .purposes import Purposes, holds_entry, is_bare, is_empty, is_proven_read, requests_of
from .undeclared import is_unseen_link, may_save

NEEDED = 1.2  # seconds that a run has stood still, after which it must be waiting for a paused request
UNANSWERED = 4.0  # the same, for one that is then refused
PROMPTLY = 0.5  # seconds within which a socket's message is an action's doing


def is_astray(turns: Sequence[StepState]) -> bool:
    """Whether a repair may have led to another page than the demonstrated one."""
    return any(one.took_detour or (one.is_substitute and one.step.kind == "click") for one in turns)


class Claims(Protocol):
    """Each raises if its write must not be sent."""

    async def claim(self, turn: StepState) -> None: ...
    async def claim_draft(self) -> None: ...


def _is_change(request: Request) -> bool:
    return request.kind == "document" or request.operation.startswith("mutation ")


class Guard:
    def __init__(
        self,
        spec: RunSpec,
        site: SiteOperations,
        values: RunValues,
        turns: Sequence[StepState],
        requests: Sequence[Request],
        handover: Handover,
        claims: Claims,
    ) -> None:
        """`values`, `turns` and `requests` are the run's own, and grow with it."""
        self.follow(spec, site)
        self.writes: list[tuple[StepState, Request]] = []  # that left, and may have saved something
        self.strangers: list[Request] = []  # let out, though not known to be reads or the commit's
        self.held: list[tuple[StepState, Request]] = []
        self.paused: list[Request] = []
        self._trouble: Exception | None = None  # with a draft's claim
        self.withheld: list[Request] = []  # of an imported recipe: held, where no step could be its commit
        self.forbidden: set[str] = set()  # addresses that a commit went to, and that a GET could repeat it at
        self._values, self._handover, self._claims = values, handover, claims
        self._turns, self._requests = turns, requests
        self._asides, self._aside_from, self._has_ended = 0, 0, False
        self._places: Collection[int] = ()

    def follow(self, spec: RunSpec, site: SiteOperations) -> None:
        self._spec, self.purposes = spec, Purposes(spec.recipe, spec.evidence, site)

    @contextmanager
    def aside(self, places: Collection[int] = ()) -> Iterator[None]:
        """For what is no step of the recipe, and so may only read. A pager may ask for `places`."""
        self._asides, self._aside_from, self._places = self._asides + 1, len(self._requests), places
        try:
            yield
        finally:
            self._asides, self._places = self._asides - 1, ()

    @property
    def is_aside(self) -> bool:
        return bool(self._asides)

    def raise_if_troubled(self) -> None:
        if self._trouble:
            raise self._trouble

    def end(self) -> None:
        self._has_ended = True
        for turn in self._turns[-1:]:
            turn.commit.is_open = False

    def sources(self) -> Sources:
        """Since the run last started from its first step, without a loop's passes that are over."""
        turns = self._turns
        starts = (at for at, one in enumerate(turns) if one.report.block == "login" or one.report.number == 1)
        taken = [
            one for one in turns[max(starts, default=0) :] if one.report.block == "steps" and one.act.address
        ]
        last_commit = max((at for at, one in enumerate(taken[:-1]) if one.step.commit), default=0)
        now = turns[-1].iteration if turns else ()
        saving = {one.iteration for one in taken if one.step.commit}

        def is_still_ticked(one: StepState) -> bool:
            """A commit after the loop may only have asked whether to go on."""
            return (
                bool(one.act.ticked and one.act.in_row)
                and one.iteration[:-1] == now
                and one.iteration not in saving
            )

        acts = [
            one.act
            for at, one in enumerate(taken)
            if at >= last_commit or now[: len(one.iteration)] == one.iteration or is_still_ticked(one)
        ]
        secrets = {str(value) for name, value in self._values.items() if self._spec.is_secret(name)}
        return Sources(acts, self._requests, time.time(), secrets)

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

    def may_save(self, request: Request) -> bool:
        """For one that was admitted. A commit that was never demonstrated may save by any request."""
        commit = self._turns[-1].commit if self._turns else None
        is_first = commit is not None and commit.claimed and commit.is_open and not commit.released
        return is_first or request in self.strangers or any(one is request for _, one in self.writes)

    async def admit(self, request: Request) -> bool:
        turn = self._turns[-1] if self._turns else None
        if turn is None or turn.report.block == "login":
            # The answer to a beacon from the login page can put the signed-out session's cookie back.
            return request.kind != "ping"
        if self._handover.is_lent:  # a person must be able to sign in, or pass a captcha
            admitted = not (self._spec.dry_run and self._may_be_save(request))
        else:
            admitted = await self._admits(request, turn)
        if not admitted:
            self.held.append((turn, request))
            if self._may_be_autosave(request, turn):
                await self._pause(request, lambda: self._stands_still(request, UNANSWERED))
        return admitted

    def _may_be_save(self, request: Request) -> bool:
        """For one that a person caused in a dry run. While they show a part, nothing new is trusted."""
        is_new = self._handover.is_recorded and not self.known(request) and self.may_have_written(request)
        return is_new or self.is_commit(request)

    def _may_be_autosave(self, request: Request, turn: StepState) -> bool:
        """A page whose autosave fails may cover its form with an error. One that is slow bothers nobody."""
        is_filling = not (turn.commit.is_open or turn.commit.claimed or self.is_aside)
        return is_filling and request.kind in ("xhr", "fetch") and holds_entry(request, self.sources())

    async def _admits(self, request: Request, turn: StepState) -> bool:
        known = self.known(request, turn)
        if self._spec.read_only and known and not is_proven_read(known, self.purposes.told):
            return False
        if (admitted := await self._admits_imported(request, turn, known)) is not None:
            return admitted
        if self._spec.dry_run and turn.commit.is_open:
            return self._admits_in_check(request, turn, known)
        if turn.commit.is_open and not self._asides and (decision := self._for_commit(request, turn, known)):
            action, attempt = decision
            if action == "hold":
                turn.commit.held.append(attempt)
            return action == "release" and await self._release(attempt, turn)
        if request.kind == "document" and request.url in self.forbidden:
            return False
        if not request.may_write:
            is_write = known is not None and known.purpose == "write"
            return not is_write or turn.step.kind == "open" or turn.commit.claimed
        if known is None:
            return await self._admits_unknown(request, turn)
        if known.purpose == "draft":
            return not self._may_only_read and await self._admits_draft(request, known, turn)
        if known.purpose == "background":
            return self._admits_background(request, known, turn)
        return known.purpose == "read"

    def _admits_in_check(self, request: Request, turn: StepState, known: RecordedRequest | None) -> bool:
        """A check presses a commit's control to see its request. Only a known read leaves after that."""
        if decision := self._for_commit(request, turn, known):
            action, attempt = decision
            (turn.commit.held if action == "hold" else turn.commit.passed).append(attempt)
        return not decision and known is not None and known.purpose == "read" and request.kind != "document"

    async def _admits_imported(
        self, request: Request, turn: StepState, known: RecordedRequest | None
    ) -> bool | None:
        """Makes the step a commit if the request may save. None leaves the request to the usual rules."""
        imported, commit = self._spec.recipe.imported, turn.commit
        if not imported or commit.is_open or self.is_aside:
            return None
        is_acting = commit.is_undeclared and bool(turn.acted_at)
        is_first_page = request.kind == "document" and is_acting and not commit.has_left
        commit.has_left |= is_first_page
        is_link = is_first_page and not known and is_unseen_link(request, turn, imported.pages)
        saves = may_save(request, known, self.sources(), [one for _, one in self.writes])
        is_unprompted = self._is_loading(turn) and not (known or _is_change(request))
        if not is_link and (not saves or is_unprompted or turn.step.kind == "open"):
            return None
        is_late = not (is_acting or self._may_only_read)  # so the next step answers for it
        if is_late and await timing.until(self._acting_turn, timing.GRACE):
            return await self._admits(request, self._acting_turn() or turn)
        if self._may_only_read or not is_acting or (turn.is_substitute and not is_link):
            self.withheld.append(request)
            return False
        if not is_link:  # only a link's answer will show whether it wrote
            turn.become_commit(request.signature)
        if request.may_write:
            return None
        return await self._release(Attempt(request, None, self.sources()), turn)

    def _acting_turn(self) -> StepState | None:
        turn = self._turns[-1]
        return turn if turn.acted_at and (turn.commit.is_undeclared or turn.commit.is_open) else None

    @property
    def _may_only_read(self) -> bool:
        return self._spec.dry_run or self._spec.read_only or self.is_aside

    def _for_commit(
        self, request: Request, turn: StepState, known: RecordedRequest | None
    ) -> Decision | None:
        sources, earlier = self.sources(), self._requests[: turn.first_request]
        if not known and not request.may_write and any(one.signature == request.signature for one in earlier):
            known = RecordedRequest(method=request.method, endpoint=request.endpoint, purpose="read")
        after_detour = is_astray([one for one in self._turns[:-1] if one.act in sources.recent])
        return decide(request, turn, sources, self._values, known, after_detour=after_detour)

    def _admits_background(self, request: Request, known: RecordedRequest, turn: StepState) -> bool:
        bare = is_bare(request, self.sources())
        if self._may_only_read or (turn.is_substitute and not turn.commit.released):
            return bare and (known.unprompted or self._is_loading(turn))
        if not (bare or known.unprompted or request.looks_like_telemetry or request.method == "WS"):
            self.strangers.append(request)
        return True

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
            await self._claims.claim(turn)
        except Exception as error:  # noqa: BLE001  # the run's own task raises it
            turn.commit.trouble = error
            turn.commit.released.remove(attempt)
            return False
        request.is_watched = True
        self.writes.append((turn, request))
        return True

    async def _admits_draft(self, request: Request, known: RecordedRequest, turn: StepState) -> bool:
        """Its values are not all there yet, but it must be the chosen record's."""
        sources = self.sources()
        naming = [
            one
            for one in known.fields or []
            if one.source == "control" or (one.origins and all(not how.is_entry for how in one.origins))
        ]
        findings = compare(request, known.model_copy(update={"fields": naming}), sources, {})
        return all(one.grade != "wrong" for one in findings) and await self._release_draft(request, turn)

    async def _release_draft(self, request: Request, turn: StepState) -> bool:
        """It is in the ledger too, so that a run which dies is not repeated blindly."""
        try:
            await self._claims.claim_draft()
        except Exception as error:  # noqa: BLE001  # the run's own task raises it
            self._trouble = error
            return False
        if self._has_ended:
            return False
        self.writes.append((turn, request))
        return True

    async def _admits_unknown(self, request: Request, turn: StepState) -> bool:
        sources = self.sources()
        bare = is_bare(request, sources)
        if self._turns_page(request, sources):
            return True
        if self._is_loading(turn) and not _is_change(request):  # the app sends it unprompted
            if bare or self._may_only_read:  # a rehearsal does not even let it mark the record as seen
                return bare
            is_first_page = len(sources.acts) < 2
            return (
                not holds_entry(request, sources)
                if request.method in ("POST", "WS")
                else is_first_page and request.method == "PUT"
            )
        last_sent = turn.commit.released[-1:] if turn.commit.is_open else []
        if bare and any(was_turned_away(one.request) for one in last_sent):
            return True  # the page renews its token, to send the commit again
        if self._may_only_read or turn.is_substitute:
            return False
        is_by_hand = turn.evidence is None and not self._spec.recipe.imported
        if is_by_hand and not turn.step.commit:  # its author says that it does not save
            return bare or await self._release_draft(request, turn)
        if request.method == "WS":  # it cannot wait, since later messages would wait behind it
            is_prompted = time.time() - turn.acted_at < PROMPTLY and turn.step.kind in ("click", "press")
            may_be_order = (
                is_prompted and len(request.fields) > 1 and self.purposes.shares_address_with_write(request)
            )
            return bare and not may_be_order
        return bare and await self._wait_until_needed(request, turn)

    def _turns_page(self, request: Request, sources: Sources) -> bool:
        """The pager's own request, once, while no form holds a value or a tick of this run."""
        is_clean = not any(act.ticked for act in sources.recent) and not any(
            map(self._is_saved, sources.entries)
        )
        if not (is_clean and asks_for_page(request, self._places)) or self._spec.read_only:
            return False
        self._places = ()
        return not request.operation.startswith("mutation ")

    def _is_saved(self, act: Act) -> bool:
        writes = [write for shown in self._spec.evidence.steps.values() for write in shown.writes]
        return (
            any(one.step == act.step and one.is_entry for write in writes for one in write.origins)
            or not self._spec.evidence.steps
        )

    async def _wait_until_needed(self, request: Request, turn: StepState) -> bool:
        """A bare request waits for as long as the run gets on without it. One of a commit ends with that."""
        in_commit = turn.commit.is_open

        def is_over() -> bool:
            return in_commit and not turn.commit.is_open

        def is_needed() -> bool:
            may_go = request.kind != "ping" and (is_empty(request) or not self._turns[-1].commit.is_open)
            return may_go and self._stands_still(request, NEEDED)

        await self._pause(request, lambda: is_over() or is_needed())
        if self._has_ended or is_over():
            return False
        self.strangers.append(request)
        return True

    async def _pause(self, request: Request, until: Callable[[], bool]) -> None:
        self.paused.append(request)
        try:
            while not (self._has_ended or until()):
                await asyncio.sleep(timing.POLL)
        finally:
            self.paused.remove(request)

    def _stands_still(self, request: Request, seconds: float) -> bool:
        """Whether the run seems to be waiting for a paused request."""
        now, last_move = self._turns[-1], max(request.started, *(one.acted_at for one in self._turns[-3:]))
        waited = time.time() - last_move
        if now.commit.is_open:
            return waited > NEEDED and not (now.commit.held or now.commit.released)
        return now.step.only_reads or (waited > seconds and not (now.step.commit and now.acted_at))

    def _is_loading(self, turn: StepState) -> bool:
        """Whether the last thing to happen was that a page was opened."""
        acted = next((one for one in reversed(self._turns) if one.acted_at), turn)
        since = self._requests[self._aside_from if self.is_aside else acted.first_request :]
        was_opened = acted.step.kind in ("open", "go") or acted.report.block == "login"
        return (was_opened and not self.is_aside) or any(
            one.kind == "document" and one.final_status for one in since
        )
