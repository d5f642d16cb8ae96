"""Whether a commit's request was answered as the demonstrated one was."""

from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from ...browser.network.bodies import leaves
from ...browser.network.errors import error_in, words_in
from ...browser.network.failures import failure_in_words
from ...browser.network.request import Request, fits_endpoint
from ...browser.provenance.answers import given_texts, own_replies, shape_of
from ...browser.provenance.spelling import digest, letters, spells
from ...browser.vocabulary import has_sign
from ...recipes.evidence import RecordedRequest
from ...recipes.values import fold
from ..guard.purposes import with_own_slugs
from ..state.step import Attempt

SMALL_ANSWER = 4  # fields; one with more may be a record
BARE_ANSWER = 2  # fields; in one with no more, each is a verdict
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
        return Reading("lost", f"no answer came ({failure_in_words(request.failure or 'timed out')})")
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
    error = error_in(reply, refused=False) if reply is not None else ""
    if not taught:
        flags = [key for key, kind in now.items() if kind == "false" and len(now) <= BARE_ANSWER]
        return _doubted(reply, error, flags) if error or flags else Reading("alike")
    is_record = len(now) > SMALL_ANSWER and any(fold(text) in given for _, text in leaves(reply))
    then = _taught_shape(taught, now)
    now |= {key: then[key] for key in _own_data(reply, attempt, taught) if key in then and key in now}
    shapes = _Shapes(then, now, is_record, is_whole=taught.fields is not None)
    if (error and (shapes.changed or shapes.gained)) or shapes.lowered_flags:
        return _doubted(reply, error, shapes.lowered_flags)
    if altered := _altered(reply, attempt, taught):
        return altered
    if shapes.is_unlike:
        return Reading("unlike", f'it answered "{words_in(reply, [])}"' if now else "")
    return Reading("differs" if shapes.differs else "alike")


def _own_data(reply: Any, attempt: Attempt, taught: RecordedRequest) -> list[str]:
    """Fields that give back what the record's form held and the request sent, which is no verdict."""
    held = {one.name for one in taught.fields or [] if one.source in ("form", "loaded")}
    return [path for path, text in leaves(reply) if path in held and attempt.request.fields.get(path) == text]


def _doubted(reply: Any, error: str, flags: list[str]) -> Reading:
    return Reading("doubted", '"{}"'.format(error or words_in(reply, [f"{flags[0]}: false"])))


@dataclass
class _Shapes:
    """The demonstrated answer's shape beside this one's."""

    then: dict[str, str]
    now: dict[str, str]
    is_record: bool  # the answer is the record, whose flags and words are its own
    is_whole: bool  # format 1 kept only the top of an answer

    def __post_init__(self) -> None:
        then, now = self.then, self.now
        shared = [key for key in then if key in now and then[key] != now[key]]
        is_bare = len(now) <= BARE_ANSWER
        self.changed = [
            key for key in shared if then[key] != "yes" or (is_bare and now[key] in ("minus", "4xx"))
        ]
        self.zeroed = [key for key in shared if (then[key], now[key]) == ("yes", "zero") and self.is_whole]
        self.lost, self.gained = then.keys() - now.keys(), now.keys() - then.keys()

    @property
    def lowered_flags(self) -> list[str]:
        """Those of the answer itself, or of the envelope round a record."""
        has_envelope = any("." in key for key in self.now)
        own = [key for key in self.changed if not self.is_record or (has_envelope and "." not in key)]
        return [key for key in own if self.now[key] == "false"]

    @property
    def is_unlike(self) -> bool:
        then, now = self.then, self.now
        is_vouched = self.is_record or any(then[key] == now.get(key) == "true" for key in then)
        may_count = len(now) > BARE_ANSWER and not self.gained  # a job's number may have been 0
        words = [key for key in self.changed if not (may_count and (then[key], now[key]) == ("zero", "yes"))]
        is_other_shape = (
            2 * len(self.lost) >= len(then) > 0
            or (not then and bool(now) and self.is_whole)
            or (bool(self.lost and self.gained) and not self.is_record)
        )
        return (
            is_other_shape
            or (bool(words) and not is_vouched)
            or (bool(self.zeroed) and len(now) <= BARE_ANSWER)
        )

    @property
    def differs(self) -> bool:
        return bool(self.changed or self.zeroed or (self.gained and self.is_whole and not self.is_record))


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
