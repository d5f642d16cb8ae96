"""Deciding on a request that is sent while a commit is open."""

from collections.abc import Mapping
from typing import Literal

from ...browser.network.errors import was_turned_away
from ...browser.network.request import Request
from ...browser.provenance.answers import given_texts
from ...browser.provenance.operations import is_at
from ...browser.provenance.sources import Sources
from ...recipes.evidence import RecordedRequest
from ...recipes.values import Value
from ..state.step import Attempt, Finding, StepState
from .compare import compare, stops
from .new_operation import is_another_task
from .purposes import is_bare, matches, requests_of

Decision = tuple[Literal["release", "hold", "repeat"], Attempt]


def decide(
    request: Request,
    turn: StepState,
    sources: Sources,
    values: Mapping[str, Value],
    known: RecordedRequest | None,
    *,
    after_detour: bool,
) -> Decision | None:
    """None if it is not the commit's own. `known` is what it is for elsewhere, if that is known."""
    commit, given = turn.commit, given_texts(sources)
    writes = [one for one in requests_of(turn.step, turn.evidence) if one.purpose == "write"]
    # A required request that has left with nothing against it has proven the control.
    is_proven = any(
        one.taught and one.taught.required and one.taught.enters and not one.findings
        for one in commit.released
    )
    is_substitute = turn.is_substitute and not commit.accepted
    if same := [one for one in writes if matches(request, one, given)]:
        if not request.may_write and commit.released and request.kind == "document":
            return None  # the page that its answer leads to
        return _as_taught(request, same, turn, sources, values, is_substitute and not is_proven)
    due = [one for one in writes if one.required and not _is_sent(one, turn)]
    if known and known.purpose != "write" and not _may_pass_for_read(request, known, due, is_substitute):
        return None
    if not request.may_write:
        return _by_get(request, due, turn, sources, is_substitute)
    if not writes:  # nothing is known of it
        attempt = Attempt(request, None, sources, compare(request, None, sources, values))
        is_repeat = any(
            one.request.signature == request.signature
            and not was_turned_away(one.request)
            and one.request.fields == request.fields
            for one in commit.released
        )
        return ("repeat" if is_repeat else "hold" if attempt.findings else "release"), attempt
    return _as_new(
        request, due, turn, sources, values, is_substitute or (after_detour and not commit.accepted)
    )


def _as_taught(
    request: Request,
    same: list[RecordedRequest],
    turn: StepState,
    sources: Sources,
    values: Mapping[str, Value],
    is_substitute: bool,
) -> Decision:
    attempts = [Attempt(request, one, sources, compare(request, one, sources, values)) for one in same]
    fitting = [
        one
        for one in attempts
        if not any(_stops(found, sources, turn, is_substitute) for found in one.findings)
    ]
    # A field that saves itself does so again when it is left. Sealed messages all look alike.
    may_repeat = (turn.step.kind == "fill" and request.method != "POST") or (
        request.opaque and request.method == "WS"
    )
    for attempt in fitting:
        assert attempt.taught
        if (
            not _is_sent(attempt.taught, turn)
            or not attempt.taught.required
            or may_repeat
            or _adds_nothing(attempt, turn)
        ):
            return "release", attempt
    if fitting:
        return "repeat", fitting[0]
    attempt = min(attempts, key=lambda one: len(one.findings))
    attempt.findings = [
        found for found in attempt.findings if stops(found, sources, is_substitute=is_substitute)
    ]
    attempt.may_be_accepted = all(found.grade != "wrong" for found in attempt.findings)
    return "hold", attempt


def _as_new(
    request: Request,
    due: list[RecordedRequest],
    turn: StepState,
    sources: Sources,
    values: Mapping[str, Value],
    is_repaired: bool,
) -> Decision | None:
    is_renewal = is_bare(request, sources) and any(
        was_turned_away(one.request) for one in turn.commit.released[-1:]
    )
    if not due or is_renewal:
        return None
    attempts = [
        Attempt(request, one, sources, compare(request, one, sources, values, is_new=True), is_new=True)
        for one in due
    ]
    attempt = min(attempts, key=lambda one: sum(found.grade == "wrong" for found in one.findings))
    taught = attempt.taught
    assert taught
    wrong = [found for found in attempt.findings if found.grade == "wrong"]
    is_other = is_another_task(request, taught, sources)
    if (
        is_bare(request, sources)
        and not is_repaired
        and not is_at(request, taught)
        and (wrong or is_other)
        and (taught.origins or taught.carries or request.looks_like_telemetry)
    ):
        return None  # analytics, or a token that the save needs
    is_moved = (
        any(stops(found, sources, is_substitute=False) for found in attempt.findings)
        and not turn.commit.accepted
    )
    if not (wrong or is_repaired or is_moved or request.opaque or is_other) or (
        turn.commit.accepted and not wrong
    ):
        return "release", attempt
    word = " ".join(request.fields.get(name, "") for name in taught.naming)
    attempt.findings = [
        Finding("wrong", "operation", taught.signature, f"{request.signature} {word}".strip()),
        *wrong,
    ]
    attempt.may_be_accepted = not wrong
    return "hold", attempt


def _by_get(
    request: Request, due: list[RecordedRequest], turn: StepState, sources: Sources, is_substitute: bool
) -> Decision | None:
    """A link in a button's place may write by GET, and so may a link that wrote in the demonstration."""
    is_first = bool(due) and not turn.commit.released and request.kind in ("document", "xhr", "fetch")
    was_get = any(one.method == "GET" for one in due) and request.kind == "document"
    if not is_first or not (is_substitute or was_get) or request.looks_like_telemetry:
        return None
    attempt = Attempt(
        request,
        due[0],
        sources,
        [Finding("wrong", "operation", due[0].signature, request.signature)],
        is_new=True,
    )
    attempt.may_be_accepted = True
    return ("release" if turn.commit.accepted else "hold"), attempt


def _may_pass_for_read(
    request: Request, known: RecordedRequest, due: list[RecordedRequest], is_substitute: bool
) -> bool:
    """At the commit's own address, a read that no field names cannot be told from another button's write."""
    is_unnamed = not known.naming and " " not in known.endpoint and request.may_write
    return (
        is_unnamed
        and any(is_at(request, one) for one in due)
        and (is_substitute or request.kind == "document")
    )


def _is_sent(taught: RecordedRequest, turn: StepState) -> bool:
    """One that was turned away, as for a stale token, may be sent again."""
    return any(one.taught == taught and not was_turned_away(one.request) for one in turn.commit.released)


def _adds_nothing(attempt: Attempt, turn: StepState) -> bool:
    """A field whose text cannot be seen in its requests sends one for each key."""
    assert attempt.taught
    return turn.step.kind == "fill" and not any(
        one.step == turn.act.step and one.slot == "text" for one in attempt.taught.origins
    )


def _stops(finding: Finding, sources: Sources, turn: StepState, is_substitute: bool) -> bool:
    if turn.commit.accepted:
        return finding.grade == "wrong"
    return stops(finding, sources, is_substitute=is_substitute)
