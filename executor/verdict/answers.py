"""Whether a commit's request was answered as the demonstrated one was."""

from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from ...browser.network.bodies import leaves
from ...browser.network.errors import error_in, words_in
from ...browser.network.request import Request, fits_endpoint
from ...browser.provenance.answers import given_texts, own_replies, shape_of
from ...browser.provenance.spelling import digest, letters, spells
from ...browser.vocabulary import has_sign
from ...recipes.evidence import RecordedRequest
from ...recipes.values import fold
from ..guard.purposes import with_own_slugs
from ..state.step import Attempt

SMALL_ANSWER = 4  # fields; one with more is a record, whose flags and words are its own
_NOT_TAKEN = (501, 503)  # any other 5xx can come after the write

Likeness = Literal[
    "alike",
    "differs",  # in what may be the record's own data
    "unlike",
    "altered",  # it gives a value back changed
    "doubted",  # its words or a flag speak of an error
    "refused",  # its status does
    "lost",
]
_BEST_FIRST = ("alike", "differs", "altered", "doubted", "unlike")


@dataclass(frozen=True)
class Reading:
    likeness: Likeness
    reason: str = ""


def read_answer(attempt: Attempt) -> Reading:
    request, taught = attempt.request, None if attempt.is_new else attempt.taught
    status = request.status or 0
    is_silent = request.method == "WS" and not request.replies and (taught is None or bool(taught.answer))
    if request.failure or request.finished is None or is_silent:
        return Reading("lost", f"no answer came ({request.failure or 'timed out'})")
    if status >= 400 and not (taught and taught.status == status):
        said = f'it answered {status}: "{request.error}"' if request.error else f"it answered {status}"
        return Reading("refused" if status < 500 or status in _NOT_TAKEN else "lost", said)
    if query := error_in_address(request):
        return Reading("doubted", f"it answered with {query}")
    readings = [
        _of_reply(reply, attempt, taught) for reply in own_replies(request, attempt.sources) or [None]
    ]
    best = min(readings, key=lambda one: _BEST_FIRST.index(one.likeness))
    if best.likeness != "doubted" and taught and not _went_on_alike(request, taught, attempt):
        return Reading("unlike")
    return best


def error_in_address(request: Request) -> str:
    """The query of a redirect such as `/?error=duplicate`."""
    query = parse_qsl(urlsplit(request.redirects[-1]).query) if request.redirects else []
    is_set = [(key, value) for key, value in query if value.lower() not in ("0", "false", "none")]
    bad = (
        pair
        for pair in is_set
        if has_sign("error_field", pair[0]) or has_sign("bad_answer", pair[1]) or pair[0] == "err"
    )
    return "=".join(next(bad, ()))


def _went_on_alike(request: Request, taught: RecordedRequest, attempt: Attempt) -> bool:
    if not taught.redirect:
        statuses = {request.status, taught.status}
        return not request.redirects and (
            len(statuses) == 1 or statuses == {200, 201} or taught.status is None
        )
    given = given_texts(attempt.sources)
    return bool(request.redirects) and fits_endpoint(
        request.redirects[-1], with_own_slugs(request.redirects[-1], taught.redirect, given)
    )


def _of_reply(reply: Any, attempt: Attempt, taught: RecordedRequest | None) -> Reading:
    given = given_texts(attempt.sources)
    now = shape_of(reply, given) if reply is not None else {}
    then = _taught_shape(taught, now) if taught else {}
    error = error_in(reply, refused=False) if reply is not None else ""
    changed = {
        key
        for key in then.keys() & now.keys()
        if then[key] not in ("yes", now[key])
        or (now[key] in ("minus", "4xx") and then[key] != now[key] and len(now) <= 2)
    }
    lost, gained = then.keys() - now.keys(), now.keys() - then.keys()
    if error and (not taught or changed or gained):
        return Reading("doubted", f'"{error}"')
    is_record = len(now) > SMALL_ANSWER and any(fold(text) in given for _, text in leaves(reply))
    flags = [
        key
        for key in (changed if taught else now)
        if now[key] == "false"
        and (not is_record or (taught and "." not in key and any("." in other for other in now)))
    ]
    if flags and (taught or len(now) <= 2):
        return Reading("doubted", '"{}"'.format(words_in(reply, [f"{flags[0]}: false"])))
    if not taught:
        return Reading("alike")
    if altered := _altered(reply, attempt, taught):
        return altered
    is_vouched = any(then[key] == now.get(key) == "true" for key in then)
    strong = [
        key
        for key in changed
        if not (
            is_record
            or is_vouched
            or (then[key] == "zero" and now[key] == "yes" and len(now) > 2 and not gained)
        )
    ]
    went_to_zero = [
        key
        for key in then.keys() & now.keys()
        if then[key] == "yes" and now[key] == "zero" and taught.fields is not None
    ]
    is_other_shape = (
        2 * len(lost) >= len(then) > 0
        or (not then and bool(now) and taught.fields is not None)
        or (bool(lost) and bool(gained) and not is_record)
    )
    if strong or is_other_shape or (went_to_zero and len(now) <= 2):
        return Reading("unlike", f'it answered "{words_in(reply, [])}"' if now else "")
    is_more = bool(gained) and not is_record and taught.fields is not None
    return Reading("differs" if changed or went_to_zero or is_more else "alike")


def _taught_shape(taught: RecordedRequest, now: dict[str, str]) -> dict[str, str]:
    """Format 1 kept a verdict's word as it was, named no places in lists, and on a socket wrote key=word."""
    if taught.fields is not None:
        return taught.answer
    names = {key.replace(".*", "").removeprefix("0."): key for key in now}
    shape = {}
    for key, word in taught.answer.items():
        name = key.partition("=")[0]
        kind = word if word in ("yes", "true", "false") else f"#{digest(letters(word))}"
        if taught.method != "WS" or name in names:
            shape[names.get(name, name)] = (
                kind if taught.method != "WS" or kind == now[names[name]] or word == "true" else "yes"
            )
    return shape


def _altered(reply: Any, attempt: Attempt, taught: RecordedRequest) -> Reading | None:
    fields = dict(leaves(reply)) if reply is not None else {}
    for path, origin in taught.echoes.items():
        for act in attempt.sources.turns_of(origin.step) if path in fields else ():
            texts = act.texts.get("text", [])
            if texts and not any(spells(fields[path], text, origin) for text in texts):
                is_old = fields[path] == act.context.held or spells(fields[path], act.context.held, origin)
                said = f'"{fields[path][:200]}" in place of "{texts[0][:200]}"'
                return (
                    Reading("unlike", f"its answer still has {said}") if is_old else Reading("altered", said)
                )
    return None
