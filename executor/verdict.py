"""Judging a commit by the signs that followed it. Pure: `commit.py` gathers the facts."""

from dataclasses import dataclass
from typing import Literal

from ..browser.calls import Call
from ..browser.vocabulary import sounds_like_success
from ..recipes.evidence import Exchange, StepEvidence
from ..recipes.steps import Expect
from ..recipes.template import render
from ..recipes.values import fold
from .signs import GOOD_WORDS, Observed, Signs, Values, answers_like, error_in_address

_NOT_TAKEN = (501, 503)  # any other 5xx can come after the write


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["done", "unchecked", "refused", "unknown", "unsent"]
    reason: str = ""
    final: bool = False  # waiting longer cannot change it


def judge(seen: Observed, shown: StepEvidence | None, expect: Expect | None, values: Values) -> Verdict:
    """Bad signs are weighed first, so that no good one can outvote them."""
    signs = Signs(seen, shown or StepEvidence(), values)
    if bad := _by_requests(signs) or _by_complaint(signs) or _by_what_was_sent(signs):
        return bad
    if expect and not _is_recorded(expect, signs):
        return Verdict("done", final=True) if _meets(expect, signs) else _unconfirmed(expect, signs)
    if signs.praise and not (signs.praise in seen.said_before and signs.echo_is_missing):
        return Verdict("done", signs.praise, final=True)
    good = _by_answer_or_echo(signs) if shown else _by_any_answer(signs)
    if signs.plain_refusal and not (good and signs.answered and signs.echoes and all(signs.echoes)):
        said = f'"{signs.plain_refusal}"'
        return Verdict("unknown", f"the page says {said}") if good else Verdict("refused", said)
    if good:
        return good
    return _unconfirmed(expect, signs) if signs.shown.can_be_checked else Verdict("unchecked")


def _by_requests(signs: Signs) -> Verdict | None:
    seen = signs.seen
    if seen.refused_fields and not seen.writes:
        return Verdict("refused", f'"{seen.refused_fields[0]}"', final=True)
    # An autosave that raced the commit may be turned away while the commit goes through.
    if signs.answered and signs.praise and sum(map(_was_taken, seen.writes)) >= len(signs.taught):
        return None
    for index, call in enumerate(seen.writes):
        taken_later = [later for later in seen.writes[index + 1 :] if _was_taken(later)]
        renewed_token = call.status in (401, 403) and any(
            later.signature == call.signature for later in taken_later
        )
        if not renewed_token and (trouble := _trouble_with(call, signs)):
            return Verdict("unknown", trouble.reason) if taken_later else trouble
    return None


def _was_taken(call: Call) -> bool:
    return call.finished is not None and (call.status or 0) < 400 and not call.complaint and not call.failure


def _trouble_with(call: Call, signs: Signs) -> Verdict | None:
    status, on_page = call.status or 0, signs.complaint
    if call.failure or call.finished is None:
        return Verdict("unknown", f"no answer came ({call.failure or 'timed out'})", final=bool(call.failure))
    if status >= 400 and not any(one.status == status for one in signs.taught):
        error_page = [
            one.text for one in signs.fresh if call.kind == "document" and not sounds_like_success(one.text)
        ]
        words = on_page or call.complaint or " ".join(error_page[:2])
        outcome = "refused" if status < 500 or status in _NOT_TAKEN else "unknown"
        return Verdict(
            outcome, f'it answered {status}: "{words}"' if words else f"it answered {status}", bool(on_page)
        )
    # A demonstration that worked may have had "ok": false somewhere in its answer too.
    usual = any(
        {"false", "error"} & set(one.answer.values()) and answers_like(call, one, signs.values)
        for one in signs.taught
    )
    if call.complaint and not usual:
        return Verdict("refused", f'"{on_page or call.complaint}"', final=bool(on_page))
    if query := error_in_address(call):
        words = on_page or signs.plain_refusal
        return Verdict("refused", f'"{words}"' if words else f"it answered with {query}", final=bool(words))
    if signs.seen.asks_to_sign_in and call.redirects and not signs.answered:
        return Verdict(
            "refused" if len(call.redirects) == 1 else "unknown", "it asked to sign in again", final=True
        )
    return None


def _by_complaint(signs: Signs) -> Verdict | None:
    complaint, only_red = signs.complaint, not signs.sounds_bad(signs.complaint)
    if not complaint or (
        only_red and signs.answered and signs.praise
    ):  # advice, beside every sign of success
        return None
    if signs.praise:
        return Verdict("unknown", f'the page says "{complaint}" as well as "{signs.praise}"')
    if only_red and signs.answered and not signs.shown.messages:
        return Verdict("unknown", f'the page says "{complaint}"')
    return Verdict("refused", f'"{complaint}"')


def _by_what_was_sent(signs: Signs) -> Verdict | None:
    seen = signs.seen
    if signs.taught and not seen.writes and not (seen.sent_anything and signs.praise):
        if signs.plain_refusal:
            return Verdict("refused", f'"{signs.plain_refusal}"')
        return Verdict(
            "unknown" if seen.sent_anything else "unsent", "it sent no write, unlike in the demonstration"
        )
    if lost := signs.values_not_sent:
        return Verdict("unknown", f"what was sent did not hold {', '.join(lost)} as the demonstration's did")
    return None


def _by_answer_or_echo(signs: Signs) -> Verdict | None:
    """Not final where the demonstration also got a message, which may yet come."""
    by_data = any(one.is_telling and not one.redirect for one in signs.taught)
    no_message_due = not signs.shown.messages
    vouched = signs.answered or not by_data or signs.read_back
    if signs.echoes and all(signs.echoes) and signs.moved_on_as_taught and vouched:
        return Verdict("done", final=signs.answered and no_message_due)
    # {"message": "..."} is the shape of a refusal too.
    conclusive = any(map(_is_conclusive, signs.taught))
    if signs.answered and (conclusive or (no_message_due and not signs.echo_is_missing)):
        return Verdict("done", final=no_message_due)
    return None


def _is_conclusive(exchange: Exchange) -> bool:
    """Whether an answer of this kind says by itself that the write was made."""
    has_record = len(exchange.answer) > 2 or any(key.lower().endswith("id") for key in exchange.answer)
    return exchange.status in (201, 204) or has_record or bool(GOOD_WORDS & set(exchange.answer.values()))


def _by_any_answer(signs: Signs) -> Verdict | None:
    """For a step without evidence."""
    for call in signs.seen.writes:
        if call.redirects or call.status in (201, 204) or GOOD_WORDS & set(call.answer.values()):
            return Verdict("done")
    return None


def _is_recorded(expect: Expect, signs: Signs) -> bool:
    """What the recorder wrote is one sign among several. What the user wrote is a condition."""
    return bool(expect.text and not expect.url and any(expect.text in one for one in signs.shown.messages))


def _meets(expect: Expect, signs: Signs) -> bool:
    redirected = any(call.redirects for call in signs.seen.writes)
    page = " ".join(one.text for one in (signs.seen.said if redirected else signs.fresh))
    text, url = (render(part or "", signs.values) for part in (expect.text, expect.url))
    return fold(text) in fold(page) and url in signs.seen.url


def _unconfirmed(expect: Expect | None, signs: Signs) -> Verdict:
    if expect and signs.plain_refusal:
        return Verdict("refused", f'"{signs.plain_refusal}"')
    wanted = render(expect.text or expect.url or "", signs.values) if expect else ""
    missing = (
        f'the app did not say "{wanted}"'
        if wanted
        else "the app did not answer as it did in the demonstration"
    )
    notice = next((one.text for one in signs.fresh if one.notice), "")
    return Verdict("unknown", missing + (f'; it says "{notice}"' if notice else ""))
