"""Writing down a request as an operation, and knowing that operation again."""

import re
from collections.abc import Collection, Sequence

from ...recipes.evidence import Purpose, RecordedField, RecordedRequest
from ...recipes.values import fold
from ..network.request import SAFE_METHODS, Request, endpoint_of, fits_endpoint
from ..vocabulary import has_sign, words_of
from .answers import echoes_in, given_texts, own_replies, shape_of
from .fields import trace
from .sources import Sources
from .spelling import is_word, letters


def record(
    request: Request, purpose: Purpose, sources: Sources, others: Sequence[Request]
) -> RecordedRequest:
    """`others` are all the requests of the demonstration, or of the run that stands in for one."""
    at_address = [
        one
        for one in others
        if (one.method, endpoint_of(one.url)) == (request.method, endpoint_of(request.url))
    ]
    fields = trace(request, sources, _counters(request, at_address))
    segments = endpoint_of(request.url).split("/")
    for one in fields:
        if re.fullmatch(r"/\d+", one.name) and one.source in ("step", "varies"):
            segments[int(one.name[1:])] = "*"
    given = given_texts(sources)
    reply = _last_reply(request, sources) if purpose == "write" else None
    named_by = _naming_field(request, fields, at_address, is_read=purpose != "write")
    return RecordedRequest(
        method=request.method,
        endpoint=f"{'/'.join(segments)} {request.operation}".strip(),
        purpose=purpose,
        named_by=named_by,
        fields=[one for one in fields if not named_by or one.name != named_by[0] or one.source == "control"],
        opaque=request.opaque,
        status=request.status,
        redirect=_without_values(endpoint_of(request.redirects[-1]), given) if request.redirects else None,
        answer=shape_of(reply, given) if reply is not None else {},
        echoes=echoes_in(reply, sources) if reply is not None else {},
    )


def is_at(request: Request, recorded: RecordedRequest) -> bool:
    """Whether it goes to the same address in the same way, whatever it asks for there."""
    return request.method == recorded.method and fits_endpoint(
        request.url, recorded.endpoint.partition(" ")[0]
    )


def is_operation(request: Request, recorded: RecordedRequest) -> bool:
    operation = recorded.endpoint.partition(" ")[2]
    if recorded.fields is None:  # format 1 named only GraphQL's operations, and those by their title
        return (
            is_at(request, recorded)
            and request.operation.split()[: len(operation.split())] == operation.split()
        )
    name, word = recorded.named_by or ("", None)
    return is_at(request, recorded) and request.operation == operation and request.fields.get(name) == word


def _last_reply(request: Request, sources: Sources) -> object:
    replies = own_replies(request, sources)
    is_own = len(replies) < max(3, len(request.replies))
    return (replies[-1] if is_own else replies[0]) if replies else None


def _counters(request: Request, at_address: Sequence[Request]) -> set[str]:
    """Numbers that rise with every request, and JSON-RPC's own."""
    found = set()
    for name in request.fields if len(at_address) > 1 else ():
        seen = [one.fields.get(name, "") for one in at_address]
        numbers = [int(match[1]) for text in seen if (match := re.fullmatch(r"\D{0,4}(\d{1,15})", text))]
        operations = {(one.operation, *sorted(one.fields)) for one in at_address}
        if (
            len(numbers) == len(seen)
            and len(operations) > 1
            and numbers == list(range(numbers[0], numbers[0] + len(seen)))
            and len(seen) > 2
        ):
            found.add(name)
    calls = [
        name.removesuffix("method")
        for name in request.fields
        if request.operation and re.fullmatch(r"(\d+\.)?method", name)
    ]
    is_rpc = [
        call
        for call in calls
        if any(name.startswith((f"{call}params", f"{call}jsonrpc")) for name in request.fields)
    ]
    return found | {f"{call}id" for call in is_rpc}


def _naming_field(
    request: Request, fields: Sequence[RecordedField], at_address: Sequence[Request], *, is_read: bool
) -> tuple[str, str] | None:
    """Where one address serves for several things, a word near the top of the request says which."""
    if request.operation or (request.method in SAFE_METHODS and is_read):
        return None
    own = {
        one.name
        for one in fields
        if one.source in ("control", "script")
        or (one.source in ("form", "derived", "loaded") and not one.sure)
    }
    own |= {one.name for one in fields if one.source == "loaded" and request.method == "WS"}
    words = [
        (name, text)
        for name, text in request.fields.items()
        if name in own and name.count(".") < 2 and is_word(text) and text not in ("true", "false")
    ]
    kinds = {name: len({one.fields.get(name, text) for one in at_address}) for name, text in words}
    differing = sorted((pair for pair in words if kinds[pair[0]] > 1), key=lambda pair: -kinds[pair[0]])
    named = [(name, text) for name, text in words if has_sign("operation_field", " ".join(words_of(name)))]
    return next(iter(differing + named + (words if is_read or request.method == "WS" else [])), None)


def _without_values(endpoint: str, given: Collection[str]) -> str:
    slugs = {letters(text) for text in given} - {""}
    return "/".join("*" if letters(fold(segment)) in slugs else segment for segment in endpoint.split("/"))
