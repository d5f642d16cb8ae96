"""Which requests of an imported step may save. Nobody has said whether the step does, so these decide."""

from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

from ...browser.network.request import Request, endpoint_of
from ...browser.provenance.sources import Sources
from ...recipes.evidence import RecordedRequest
from ..state.step import StepState
from .purposes import is_bare

PRESSING = ("click", "double_click", "press")


def may_save(
    request: Request, known: RecordedRequest | None, sources: Sources, written: Sequence[Request]
) -> bool:
    if known or not request.may_write:
        return known is not None and known.purpose == "write"
    is_routine = any(
        (one.method, one.url, one.fields) == (request.method, request.url, request.fields)
        and one not in written
        for one in sources.requests
    )
    is_ping = request.method == "WS" and len(request.fields) < 2 and not request.opaque
    return not ((is_routine or is_ping or request.looks_like_telemetry) and is_bare(request, sources))


def is_unseen_link(request: Request, turn: StepState, pages: Sequence[str]) -> bool:
    """A link that writes sends the browser on, so the recording has no page at the link's own address."""
    is_link = request.kind == "document" and not request.may_write and turn.step.kind in PRESSING
    return is_link and _shape(request.url) not in map(_shape, pages)


def _shape(address: str) -> tuple[str, set[str]]:
    names = parse_qs(urlsplit(address).query, keep_blank_values=True)
    return endpoint_of(address).rstrip("/"), set(names)
