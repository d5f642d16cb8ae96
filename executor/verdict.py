"""Judging a commit by what followed it. Pure: `commit.py` gathers the facts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rapidfuzz import fuzz

from ..browser.calls import Call, endpoint_of, holds_value
from ..browser.vocabulary import sounds_like_refusal, sounds_like_success
from ..recipes.evidence import Exchange, StepEvidence
from ..recipes.steps import Expect
from ..recipes.template import placeholders, render
from ..recipes.values import Value, fold, show

SAME_WORDING = 80  # of 100
_NOT_TAKEN = (501, 503)  # the other 5xx can come after the write
_FINE = ("true", "ok", "success", "saved", "done", "created", "updated", "ack")


@dataclass(frozen=True)
class Said:
    text: str
    notice: bool = False
    tone: str = ""


@dataclass
class Observed:
    """All that followed a commit's action."""

    writes: list[Call] = field(default_factory=list)
    sent_anything: bool = False
    said: list[Said] = field(default_factory=list)  # newly on screen
    said_before: set[str] = field(default_factory=set)
    refused_fields: list[str] = field(default_factory=list)
    asks_to_sign_in: bool = False
    loaded: bool = False
    url: str = ""


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["done", "unchecked", "refused", "unknown", "unsent"]
    reason: str = ""
    final: bool = False  # waiting longer cannot change it


def says_the_same(text: str, template: str, values: Mapping[str, Value]) -> bool:
    """The demonstrated wording, give or take, about this run's values."""
    names = placeholders(template)
    if not all(name in values and holds_value(text, values[name]) for name in names):
        return False
    expected = render(template, values)
    plain = [re.sub(r"\d+", "0", fold(_without(one, values))) for one in (text, expected)]
    if sounds_like_refusal(plain[0]) and not sounds_like_refusal(plain[1]):
        return False
    unquoted = [re.sub(r"[\"“'‘«].*?[\"”'’»]", "", one) for one in plain]
    return max(fuzz.ratio(*plain), fuzz.ratio(*unquoted)) >= SAME_WORDING


def _without(text: str, values: Mapping[str, Value]) -> str:
    """A product may be called "Failed Soufflé"."""
    for value in sorted((show(value) for value in values.values()), key=len, reverse=True):
        if len(value) > 2:
            text = re.sub(re.escape(value), "", text, flags=re.IGNORECASE)
    return text


def judge(
    seen: Observed, shown: StepEvidence | None, expect: Expect | None, values: Mapping[str, Value]
) -> Verdict:
    taught = [one for one in shown.exchanges if one.purpose == "write"] if shown else []
    answered = _answered_as_taught(seen.writes, taught)
    praise = _praise(seen, shown, values, answered)
    complaint = _complaint(seen, shown, values, answered or bool(praise))
    # An autosave that raced the commit may be turned away while the commit goes through.
    went_through = (
        answered
        and praise
        and sum((call.status or 500) < 400 and not call.complaint for call in seen.writes) >= len(taught)
    )
    if not went_through and (trouble := _trouble_with_requests(seen, taught, complaint)):
        return trouble
    if answered and praise and not sounds_like_refusal(_without(complaint, values)):
        complaint = ""  # advice in the colour of an error, beside all the signs of success
    if complaint and (
        praise
        or (
            answered
            and not sounds_like_refusal(_without(complaint, values))
            and not (shown and shown.messages)
        )
    ):
        return Verdict(
            "unknown", f'the page says "{complaint}"' + (f' as well as "{praise}"' if praise else "")
        )
    if complaint:
        return Verdict("refused", f'"{complaint}"')
    if taught and not seen.writes and not (seen.sent_anything and praise):
        return Verdict(
            "unknown" if seen.sent_anything else "unsent", "it sent no write, unlike in the demonstration"
        )
    echoed = bool(shown and shown.echoes) and all(
        name in values and any(holds_value(one.text, values[name]) for one in seen.said)
        for name in shown.echoes
        if shown
    )
    if lost := _values_not_sent(seen.writes, taught, values):
        return Verdict("unknown", f"what was sent did not hold {', '.join(lost)} as the demonstration's did")
    if expect and not _is_recorded(expect, shown):
        return (
            Verdict("done", final=True)
            if _meets(expect, seen, values)
            else Verdict("unknown", _missing(expect, values, seen))
        )
    stale = bool(praise) and praise in seen.said_before
    if praise and not (stale and shown and shown.echoes and not echoed):
        return Verdict("done", praise, final=True)
    same_kind = (
        not any(one.redirect for one in taught)
        or any(call.redirects for call in seen.writes)
        or endpoint_of(seen.url) in {one.redirect for one in taught}
    )
    if echoed and same_kind and (answered or not any(one.answer for one in taught)):
        return Verdict("done", final=answered and not (shown and shown.messages))
    by_data = any(one.answer or one.status in (201, 204) for one in taught)
    if answered and shown and (by_data or not shown.messages):
        return Verdict("done", final=not shown.messages)
    if shown is None and any(
        call.redirects or call.status in (201, 204) or set(call.answer.values()) & set(_FINE)
        for call in seen.writes
    ):
        return Verdict("done")
    if hint := next(
        (
            one.text
            for one in seen.said
            if one.text not in seen.said_before
            and _sounds_bad(one.text, shown, values)
            and len(seen.said) < 40
        ),
        "",
    ):
        return Verdict("refused", f'"{hint}"')
    nothing_to_check = not shown or not (
        shown.messages or shown.echoes or any(one.redirect for one in taught) or by_data
    )
    return Verdict("unchecked") if nothing_to_check else Verdict("unknown", _missing(expect, values, seen))


def _trouble_with_requests(seen: Observed, taught: list[Exchange], complaint: str) -> Verdict | None:
    if seen.refused_fields and not seen.writes:
        return Verdict("refused", f'"{seen.refused_fields[0]}"', final=True)
    for index, call in enumerate(seen.writes):
        status = call.status or 0
        if any(
            later.signature == call.signature and later.status and later.status < 400
            for later in seen.writes[index + 1 :]
        ) and status in (401, 403):
            continue  # the app renewed its token and sent it again
        words = (
            complaint
            or call.complaint
            or next(
                (
                    one.text
                    for one in seen.said
                    if one.text not in seen.said_before
                    and not sounds_like_success(one.text)
                    and call.kind == "document"
                ),
                "",
            )
        )
        quoted = f': "{words}"' if words else ""
        if call.failure or call.finished is None:
            return Verdict(
                "unknown", f"no answer came ({call.failure or 'timed out'})", final=bool(call.failure)
            )
        if status >= 400 and not any(one.status == status for one in taught):
            outcome = (
                "refused"
                if (status < 500 or status in _NOT_TAKEN) and not _any_taken(seen.writes[index + 1 :])
                else "unknown"
            )
            return Verdict(outcome, f"it answered {status}{quoted}", final=bool(complaint))
        if call.complaint and not _answered_as_taught(
            [call], [one for one in taught if any(word in ("false", "error") for word in one.answer.values())]
        ):
            return Verdict("refused", f'"{complaint or call.complaint}"', final=bool(complaint))
        if seen.asks_to_sign_in and call.redirects and not _answered_as_taught([call], taught):
            at_once = len(call.redirects) == 1
            return Verdict("refused" if at_once else "unknown", "it asked to sign in again", final=True)
    return None


def _any_taken(writes: list[Call]) -> bool:
    return any((call.status or 0) < 400 and not call.complaint and not call.failure for call in writes)


def _answered_as_taught(writes: list[Call], taught: list[Exchange]) -> bool:
    """Whether a write got the demonstrated kind of answer. A bare 200 is no kind."""

    def matches(call: Call, exchange: Exchange) -> bool:
        if exchange.redirect:
            landed = endpoint_of(call.redirects[-1]) if call.redirects else None
            return landed is not None and fuzz.ratio(landed, exchange.redirect) >= (
                100 if landed == call.endpoint else SAME_WORDING
            )
        if exchange.method == "WS":
            # Other talk on the socket is mixed in, so one of the same good words is enough.
            good = {key for key, word in exchange.answer.items() if word in _FINE}
            return bool(good & call.answer.keys()) if good else exchange.answer.keys() <= call.answer.keys()
        if call.redirects or call.status != exchange.status:
            return False
        fine = all(call.answer.get(key) == word for key, word in exchange.answer.items() if word in _FINE)
        shared = len(call.answer.keys() & exchange.answer.keys())
        return fine and (shared * 2 > len(exchange.answer) if exchange.answer else call.status in (201, 204))

    telling = [one for one in taught if one.redirect or one.answer or one.status in (201, 204)]
    return bool(telling) and all(any(matches(call, exchange) for call in writes) for exchange in telling)


def _praise(seen: Observed, shown: StepEvidence | None, values: Mapping[str, Value], answered: bool) -> str:
    """A fresh message that says it worked. One that the page had before counts only beside the usual answer."""
    taught = shown.messages if shown else []
    fresh = [
        one for one in seen.said if one.tone != "error" and (answered or one.text not in seen.said_before)
    ]
    if same := next(
        (one.text for one in fresh for template in taught if says_the_same(one.text, template, values)), ""
    ):
        return same
    for one in fresh:
        words = _without(one.text, values)
        positive = (one.tone == "success" and len(words.split()) > 1 and not sounds_like_refusal(words)) or (
            one.notice and sounds_like_success(words)
        )
        # The demonstrated wording about another record is a banner left over.
        left_over = any(
            placeholders(template)
            and fuzz.partial_ratio(fold(max(re.split(r"\{.*?\}", template), key=len)), fold(one.text)) > 95
            and not any(holds_value(one.text, value) for value in values.values())
            and len(one.text) > len(re.sub(r"\{.*?\}", "", template))
            for template in taught
        )
        if positive and not left_over and one.text not in seen.said_before:
            return one.text
    return ""


def _complaint(
    seen: Observed, shown: StepEvidence | None, values: Mapping[str, Value], looks_fine: bool
) -> str:
    """The page's own words of refusal."""
    alarming = [
        one.text
        for one in seen.said
        if (
            one.tone == "error"
            or (one.notice and one.tone != "success" and sounds_like_refusal(_without(one.text, values)))
        )
        and len(one.text) > 1
        and not (looks_fine and one.text in seen.said_before)
        and not any(
            says_the_same(one.text, template, values)
            for template in (shown.usual + shown.messages if shown else [])
        )
    ]
    fresh = [text for text in alarming if text not in seen.said_before]
    return " ".join(list(dict.fromkeys(fresh or (alarming if seen.writes else [])))[:3])


def _sounds_bad(text: str, shown: StepEvidence | None, values: Mapping[str, Value]) -> bool:
    return sounds_like_refusal(_without(text, values)) and text not in (shown.usual if shown else [])


def _values_not_sent(writes: list[Call], taught: list[Exchange], values: Mapping[str, Value]) -> list[str]:
    """Parameters whose field went out with something else in it. A choice may travel as an id."""
    lost = []
    for exchange in taught:
        for name, field_name in exchange.carries.items():
            sent = [call.fields[field_name] for call in writes if field_name in call.fields]
            wanted = (
                _letters(show(values[name])) if name in values and not isinstance(values[name], list) else ""
            )
            held = any(call.carried({name: values[name]}) for call in writes) if wanted else True
            if sent and not held and not any(wanted in _letters(text) for text in sent):
                lost.append(name)
    return lost


def _letters(text: str) -> str:
    return re.sub(r"<[^>]*>|&\w+;|\\[nrt]|[\W_]", "", fold(text))


def _is_recorded(expect: Expect, shown: StepEvidence | None) -> bool:
    """What the recorder wrote is one sign among several. What the user wrote is a condition."""
    return bool(
        shown and expect.text and not expect.url and any(expect.text in message for message in shown.messages)
    )


def _meets(expect: Expect, seen: Observed, values: Mapping[str, Value]) -> bool:
    text = fold(render(expect.text or "", values))
    moved_on = any(call.redirects for call in seen.writes)
    fresh = " ".join(one.text for one in seen.said if moved_on or one.text not in seen.said_before)
    return text in fold(fresh) and render(expect.url or "", values) in seen.url


def _missing(expect: Expect | None, values: Mapping[str, Value], seen: Observed) -> str:
    wanted = (
        f'"{render(expect.text or expect.url or "", values)}"'
        if expect
        else "the answer that the demonstration got"
    )
    notices = [one.text for one in seen.said if one.notice and one.text not in seen.said_before]
    return f"the app did not give {wanted}" + (f'; it says "{notices[0]}"' if notices else "")
