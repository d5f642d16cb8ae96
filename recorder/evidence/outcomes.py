"""What each gesture led to, as the evidence that a run waits by."""

import re

from ...browser.network.request import Request
from ...browser.provenance.operations import record
from ...recipes.evidence import RecordedRequest, StepEvidence
from ...recipes.values import fold
from ..gestures.merge import ENTRIES, READS, Gesture
from ..params.parameters import Parameters
from .acts import Taught
from .required import required_writes
from .writes import RequestPurposes

MAX_REQUESTS = 30
MAX_LAG = 15
LATE = 0.7  # seconds after which a change is no longer the action's first answer
REACTION = 2.5  # seconds in which a person acts on what they waited for
MAX_REFRESH = 1.5  # seconds after typing within which a list's change is the typing's doing


def evidence_of(
    gesture: Gesture, after: Gesture | None, taught: Taught, purposes: RequestPurposes, parameters: Parameters
) -> StepEvidence:
    requests: dict[str, RecordedRequest] = {}
    for request in gesture.requests:
        if request.kind == "websocket" and not request.may_write:
            continue
        recorded = _recorded(request, gesture, after, taught, purposes, parameters)
        # Typing asks again at every key: its last request is the one that counts.
        key = f"{recorded.signature} {recorded.purpose}"
        earlier = requests.get(key)
        if (
            earlier
            and gesture.kind != "fill"
            and recorded.purpose == "write"
            and _are_both_meant(earlier, recorded)
        ):
            requests[f"{key} {len(requests)}"] = recorded
        elif (
            not earlier
            or gesture.kind == "fill"
            or (earlier.status or 0) >= 400
            or len(recorded.origins) > len(earlier.origins)
        ):
            requests[key] = recorded
    telling = sorted(requests.values(), key=lambda one: (one.purpose != "write", one.method == "GET"))[
        :MAX_REQUESTS
    ]
    is_read_next, listed = after is not None and after.kind in READS, gesture.event.listing
    label = (
        fold(after.label) if after and after.element and after.element.labelled and not is_read_next else ""
    )
    revealed = [
        effect.at
        for effect in gesture.effects
        if label
        and after
        and effect.frame == after.event.frame
        and any(label in fold(message.text) for message in effect.messages)
    ]
    refreshed = [
        one.at
        for one in gesture.of("change")
        if (gesture.kind in ENTRIES or is_read_next) and one.at - gesture.event.at < MAX_REFRESH
    ]
    changed_at = max([*revealed[:1], *refreshed, gesture.event.at])
    cue, cue_at = _cue(gesture, after, parameters)
    return StepEvidence(
        id=taught.acts[gesture].step if gesture in taught.acts else "",
        cue=cue,
        cue_after=round(cue_at - gesture.event.at, 2) if cue else 0,
        page=gesture.page or None,
        led_to=gesture.led_to,
        reveals=bool(revealed or gesture.led_to or (gesture.element and gesture.element.opens)),
        lag=round(min(changed_at - gesture.event.at, MAX_LAG), 2),
        requests=telling,
        usual=listed.notes if listed else [],
        optional_parts=listed.optional_parts if listed else [],
    )


def _are_both_meant(first: RecordedRequest, second: RecordedRequest) -> bool:
    """One request for each field or row, and no repeat after a refused token."""
    steps = [{origin.step for origin in one.origins} for one in (first, second)]
    return (first.status or 0) < 400 and not (steps[0] <= steps[1] or steps[1] <= steps[0])


def _cue(gesture: Gesture, after: Gesture | None, parameters: Parameters) -> tuple[str | None, float]:
    """What a page said last, such as "Ready", if it came late and the teacher then went on."""
    changes = [one for one in gesture.of("change") if one.messages and after and one.at < after.began]
    if not after or not changes or gesture.kind in (*ENTRIES, *READS):
        return None, 0
    last = changes[-1]
    late = LATE < last.at - gesture.event.at < MAX_LAG and after.began - last.at < REACTION
    texts = [
        message.text
        for message in last.messages
        if len(message.text) < 40 and not re.search(r"(^| )\d+$", message.text)
    ]
    is_cue = late and len(last.messages) <= 3 and texts and not parameters.is_named(texts[-1])
    return (texts[-1], last.at) if is_cue else (None, 0)


def _recorded(
    request: Request,
    gesture: Gesture,
    after: Gesture | None,
    taught: Taught,
    purposes: RequestPurposes,
    parameters: Parameters,
) -> RecordedRequest:
    purpose = purposes.purposes.get(request, "login" if request.may_write else "read")
    if purpose == "login" or (purpose == "read" and not request.may_write):
        # As the log has it, where a secret is no part of the path.
        logged = next((one.request for one in gesture.effects if one.whole_request is request), None)
        endpoint = logged.endpoint if logged and "*" in logged.url else request.endpoint
        recorded = RecordedRequest(
            method=request.method, endpoint=endpoint, purpose=purpose, status=request.status
        )
    else:
        recorded = record(request, purpose, taught.sources(gesture, request), taught.requests)
        recorded.unprompted = purposes.is_unprompted(request)
        recorded.required = purpose != "write" or request in required_writes(gesture, taught, purposes)
        if purpose in ("read", "background"):
            recorded.fields = []
        if not any(effect.whole_request for effect in gesture.effects):  # recovered from its log
            recorded.fields, recorded.carries = None, request.carried(parameters.entered_values())
    asked_at = max(
        [gesture.event.at, *(dialog.since for dialog in gesture.of("dialog") if dialog.value != "alert")]
    )
    answered = request.finished is not None and (after is None or request.finished <= after.began)
    recorded.delay = round(max(0, request.started - asked_at), 2)
    # The teacher may have been quicker than a list that refreshes, but a run must not be.
    recorded.awaited = purpose != "background" and (
        answered or bool(request.carried({"typed": gesture.event.value}))
    )
    return recorded
