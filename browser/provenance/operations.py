"""Writing down a request as an operation, and knowing that operation again."""

import re
from collections.abc import Collection, Sequence

from ...recipes.evidence import Purpose, RecordedField, RecordedRequest
from ...recipes.values import fold
from ..network.bodies import key_of, rpc_calls
from ..network.request import CHANGING_METHODS, SAFE_METHODS, Request, endpoint_of, fits_endpoint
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
    for one in fields:  # a number that the reply repeats tells the page whose reply it is
        text = request.fields.get(one.name, "")
        is_repeated = any(reply.fields.get(one.name) == text for reply in request.replies)
        if request.method == "WS" and one.source in ("script", "loaded") and text.isdecimal() and is_repeated:
            one.source = "varies"
    segments = endpoint_of(request.url).split("/")
    for one in fields:
        if re.fullmatch(r"/\d+", one.name) and one.source in ("step", "varies"):
            segments[int(one.name[1:])] = "*"
    given = given_texts(sources)
    reply = _last_reply(request, sources) if purpose == "write" else None
    naming = _naming(request, fields, at_address, is_read=purpose != "write")
    return RecordedRequest(
        method=request.method,
        endpoint=f"{'/'.join(segments)} {request.operation}".strip(),
        purpose=purpose,
        naming=naming,
        fields=[one for one in fields if one.name not in naming or one.source == "control"],
        opaque=request.opaque,
        status=request.status,
        redirect=_without_values(endpoint_of(request.redirects[-1]), given) if request.redirects else None,
        answer=_answer_of(request, reply, given, others),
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
    is_named = recorded.naming.items() <= request.fields.items()
    return is_at(request, recorded) and request.operation == operation and is_named


def _last_reply(request: Request, sources: Sources) -> object:
    replies = own_replies(request, sources)
    is_own = len(replies) < max(3, len(request.replies))
    return (replies[-1] if is_own else replies[0]) if replies else None


def _answer_of(
    request: Request, reply: object, given: Collection[str], others: Sequence[Request]
) -> dict[str, str]:
    """A number that the page goes on to ask about, as a job's, is no verdict even if it was 0."""
    shape = shape_of(reply, given) if reply is not None else {}
    asked = {
        key_of(name)
        for one in others
        if one.started > request.started
        for name, text in one.fields.items()
        if text == "0" and name not in request.fields
    }
    return {name: "yes" if kind == "zero" and key_of(name) in asked else kind for name, kind in shape.items()}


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
    return found | {f"{call}id" for call in rpc_calls(request.fields) if request.operation}


def _naming(
    request: Request, fields: Sequence[RecordedField], at_address: Sequence[Request], *, is_read: bool
) -> dict[str, str]:
    """Where one address serves for several things, words near the top of the request say which."""
    if request.method in SAFE_METHODS and is_read:
        return {}
    is_message = request.method == "WS"
    own = {
        one.name
        for one in fields
        if one.source in ("control", "script")
        or (one.source in ("form", "derived", "loaded") and (is_message or not one.sure))
    }
    words = {
        name: text
        for name, text in request.fields.items()
        if name in own and name.count(".") < 2 and text not in ("true", "false", request.operation)
        if not (request.method in CHANGING_METHODS and text.startswith("/"))  # an address is its data
        if is_word(text) or (is_message and "." not in name and re.fullmatch(r"\d{1,3}", text))
    }
    alike = [one for one in at_address if one.operation == request.operation]
    naming = {
        name: text
        for name, text in words.items()
        if any(one.fields.get(name, text) != text for one in alike)
        or (
            has_sign("operation_field", " ".join(words_of(key_of(name)))) and not name.startswith("variables")
        )
    }
    first = [(name, text) for name, text in words.items() if is_word(text)][:1]
    return naming or dict(first if (is_read or is_message) and not request.operation else [])


def _without_values(endpoint: str, given: Collection[str]) -> str:
    slugs = {letters(text) for text in given} - {""}
    return "/".join("*" if letters(fold(segment)) in slugs else segment for segment in endpoint.split("/"))
