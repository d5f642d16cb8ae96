"""Judging a commit by the signs that followed it, and then by what a fresh load shows."""

from dataclasses import dataclass, replace
from typing import Literal

from ...browser.vocabulary import sounds_like_success
from ...recipes.evidence import StepEvidence
from ...recipes.steps import Expect
from ...recipes.template import render
from ...recipes.values import fold
from .answers import Reading, read_answer
from .messages import Values, sounds_bad, without_values
from .signs import Observed, Signs

Outcome = Literal["done", "unchecked", "refused", "partial", "altered", "unknown", "unsent"]
_WORST_FIRST = ("refused", "lost", "doubted", "altered", "unlike", "differs", "alike")
TAKEN = ("alike", "differs")
_UNLIKE = "the app did not answer as it did in the demonstration"


@dataclass(frozen=True)
class Verdict:
    """What holds unless a read-back shows otherwise."""

    outcome: Outcome
    reason: str = ""
    final: bool = False  # waiting longer cannot change it
    # A routine one must prove the signs wrong, and after a suspicion it need only agree with that.
    read_back: Literal["no", "routine", "suspicion", "needed"] = "no"
    was_turned_down: bool = False  # it was answered, with something else to say


@dataclass(frozen=True)
class ReadBack:
    finding: Literal["holds", "altered", "unchanged", "unseen"]
    detail: str = ""
    is_sure: bool = False  # what was looked at is known to show stored data
    is_likely: bool = False  # it seems to, since it differs from record to record


def judge(seen: Observed, shown: StepEvidence | None, expect: Expect | None, values: Values) -> Verdict:
    signs = Signs(seen, shown or StepEvidence(), values)
    verdict = _by_signs(signs, shown, expect)
    if verdict.outcome == "done" or verdict.read_back != "needed" or not _lacks_blind_part(signs):
        return verdict
    if verdict.outcome == "refused" and _answers(signs)[-1].likeness in TAKEN:
        return Verdict("partial", f"the app took the first part, but to the rest it said {verdict.reason}")
    return replace(verdict, read_back="no")


def _lacks_blind_part(signs: Signs) -> bool:
    """Stored values do not show what became of a request that carries none, such as one that publishes."""
    parts = signs.shown.writes
    taken = [one.taught for one in signs.seen.sent if read_answer(one).likeness in TAKEN]
    is_as_taught = not any(one.is_new for one in signs.seen.sent)
    blind = [one for one in parts if one.fields is not None and not one.enters]
    return is_as_taught and len(parts) > 1 and any(one not in taken for one in blind)


def _by_signs(signs: Signs, shown: StepEvidence | None, expect: Expect | None) -> Verdict:
    """Bad signs are weighed first, so that no good one can outvote them."""
    seen = signs.seen
    condition = None if expect is None or _is_recorded(expect, signs) else expect
    if not seen.sent:
        return _with_nothing_sent(signs, shown, condition)
    answers = _answers(signs)
    if bad := _by_bad_answer(answers, signs) or _by_bad_message(answers, signs):
        return bad
    if condition:
        met = _meets(condition, signs) and not any(one.is_new for one in seen.sent)
        return _done(signs, "", final=True) if met else _doubt(signs, _missing(condition, signs))
    if any(one.is_new for one in seen.sent):
        return _doubt(
            signs,
            "it was sent another way than in the demonstration, and could not be read back",
            final=bool(signs.message),
        )
    if not any(one.taught for one in seen.sent) and not signs.shown.messages:
        return _with_nothing_taught(signs)
    return _by_demonstration(answers[0], signs, expect)


def weigh(verdict: Verdict, found: ReadBack) -> Verdict:
    if found.finding == "holds":
        return Verdict("done", verdict.reason if verdict.outcome == "done" else "")
    if found.finding == "altered" and verdict.outcome != "refused":
        return (
            Verdict("altered", found.detail)
            if found.is_sure
            else Verdict("unknown", f"the app shows {found.detail}")
        )
    if found.finding != "unchanged":
        return verdict
    if verdict.outcome == "done" and (found.is_sure or verdict.read_back == "suspicion"):
        return Verdict("unknown", f"the app seemed to take it, but when loaded again {found.detail}")
    if verdict.outcome == "unknown":
        is_refusal = verdict.was_turned_down and (found.is_sure or found.is_likely)
        return replace(
            verdict,
            outcome="refused" if is_refusal else "unknown",
            reason=f"{verdict.reason}; when loaded again {found.detail}",
        )
    return verdict


def _answers(signs: Signs) -> list[Reading]:
    """The worst first. A request that was sent again, as with a new token, counts by its last try."""
    last = {(one.request.signature, str(one.taught)): one for one in signs.seen.judged}
    return sorted(map(read_answer, last.values()), key=lambda one: _WORST_FIRST.index(one.likeness))


def _with_nothing_sent(signs: Signs, shown: StepEvidence | None, condition: Expect | None) -> Verdict:
    seen = signs.seen
    if seen.refused_fields or signs.error:
        return Verdict(
            "refused", f'"{next(iter(seen.refused_fields), signs.error)}"', final=bool(seen.refused_fields)
        )
    # A GET reads by protocol, but one that takes the form's values along or is sent on may not.
    by_get = any(
        one.kind != "script" and (one.redirects or one.carried({"": text}))
        for one in seen.reads
        for text in [*(act.texts["text"][0] for act in signs.entries), ""]
    )
    if signs.shown.writes:
        missing = "it sent no write, unlike in the demonstration"
        return _doubt(signs, missing) if by_get else Verdict("unsent", missing)
    if condition:
        return (
            Verdict("done", final=True)
            if _meets(condition, signs)
            else Verdict("unknown", _missing(condition, signs))
        )
    if (
        signs.message
        or signs.is_shown_back
        or (signs.shown.marks and not signs.mark_is_missing and not signs.message_is_missing)
    ):
        return Verdict("done", signs.message, final=bool(signs.message))
    if shown is None and by_get:
        return _doubt(signs, "the app gave no sign that is known to mean success")
    return Verdict("unknown", _missing(None, signs)) if signs.message_is_missing else Verdict("unchecked")


def _by_bad_answer(answers: list[Reading], signs: Signs) -> Verdict | None:
    worst, seen = answers[0], signs.seen
    is_partial = any(one.likeness in TAKEN for one in answers)
    said = f'"{signs.error}"' if signs.error else ""
    match worst.likeness:
        case "refused" if is_partial:
            return Verdict("partial", f"the app took the first part, but to the rest {worst.reason}")
        case "doubted" if is_partial:
            return Verdict(
                "partial", f"the app took the first part, but to the rest it said {said or worst.reason}"
            )
        case "refused":
            is_page = any(one.request.kind == "document" for one in seen.sent)
            words = signs.error or " ".join(
                [one.text for one in signs.fresh if is_page and not sounds_like_success(one.text)][:2]
            )
            status = worst.reason.partition(":")[0]
            return Verdict("refused", f'{status}: "{words}"' if words else worst.reason)
        case "lost" if is_partial:
            return Verdict("unknown", f"part of it was taken, but not the rest ({worst.reason})")
        case "lost":
            is_over = any(one.request.failure for one in seen.sent)
            return Verdict(
                "unknown", worst.reason + (f"; the page says {said}" if said else ""), is_over, "needed"
            )
        case "doubted":
            return Verdict("refused", said or worst.reason, read_back="needed")
        case "altered":
            return Verdict("altered", worst.reason)
    if seen.asks_to_sign_in and worst.likeness == "unlike" and (redirects := seen.sent[-1].request.redirects):
        return Verdict(
            "refused" if len(redirects) == 1 else "unknown", "it asked to sign in again", final=True
        )
    return None


def _by_bad_message(answers: list[Reading], signs: Signs) -> Verdict | None:
    if not signs.error:
        return None
    if signs.message:
        return (
            _doubt(signs, f'the page says "{signs.error}" as well as "{signs.message}"')
            if answers[0].likeness == "unlike" or sounds_bad(signs.error, signs.values)
            else None
        )
    taught = [one.taught for one in signs.seen.sent if one.taught]
    if (
        answers[0].likeness == "alike"
        and any(one.is_telling for one in taught)
        and not signs.message_is_missing
    ):
        return _doubt(signs, f'the page says "{signs.error}"')
    return Verdict("refused", f'"{signs.error}"', read_back="needed")


def _by_demonstration(answer: Reading, signs: Signs, expect: Expect | None) -> Verdict:
    taught = [one.taught for one in signs.seen.sent if one.taught and one.taught.required]
    unsent = [one for one in signs.shown.writes if one not in taught]
    if answer.likeness == "unlike":
        return _doubt(signs, answer.reason or _missing(expect, signs))
    if unsent and (not signs.message or any(one.enters for one in unsent)):
        return _doubt(signs, f"it did not send {unsent[0].signature}, as the demonstration did")
    if signs.altered:
        return Verdict("altered", signs.altered, read_back="needed")
    has_data = any((one.answer and not one.redirect) or one.status in (201, 204) for one in taught)
    is_telling = has_data or any(one.redirect for one in taught) or signs.went_on_as_taught
    if not signs.message and _looks_otherwise(answer, signs, has_data=has_data, is_telling=is_telling):
        return _doubt(signs, _missing(expect, signs))
    if (
        answer.likeness == "differs"
        or signs.untaught
        or unsent
        or signs.echo_is_missing
        or signs.mark_is_missing
    ):
        return Verdict("done", signs.message, read_back="suspicion")
    has_sign = bool(signs.message) or is_telling
    verdict = _done(signs, signs.message, final=has_sign and not signs.message_is_missing)
    return (
        verdict
        if has_sign or signs.is_shown_back or signs.shown.marks
        else replace(verdict, read_back="routine")
    )


def _looks_otherwise(answer: Reading, signs: Signs, *, has_data: bool, is_telling: bool) -> bool:
    """With no message, whether the answer and the page fall short of the demonstrated outcome."""
    shown, is_enough = signs.shown, has_data or (signs.is_shown_back and is_telling)
    if signs.message_is_missing and (shown.is_late or signs.untaught or not is_enough):
        return True
    if has_data:
        return signs.echo_is_missing and (answer.likeness == "differs" or bool(signs.untaught))
    stayed = bool(shown.sent_on_to) and not signs.went_on_as_taught
    return bool(signs.untaught) or signs.echo_is_missing or signs.mark_is_missing or stayed


def _with_nothing_taught(signs: Signs) -> Verdict:
    """The protocol must say that it was taken, and the page nothing that might say otherwise."""
    requests = [one.request for one in signs.seen.sent]
    is_taken = any(
        one.redirects
        or one.status in (201, 204)
        or any(
            text == "true" and "." not in name for reply in one.replies for name, text in reply.fields.items()
        )
        for one in requests
    )
    notices = [one.text for one in signs.untaught if one.notice]
    calm = [text for text in notices if sounds_like_success(without_values(text, signs.values))]
    if is_taken and (calm or not notices) and not any(one.status == 202 for one in requests):
        return Verdict(
            "done", next(iter(calm), ""), final=bool(calm), read_back="routine" if calm else "suspicion"
        )
    return _doubt(
        signs,
        "the app gave no sign that is known to mean success"
        + (f'; it says "{notices[0]}"' if notices else ""),
    )


def _done(signs: Signs, message: str, *, final: bool) -> Verdict:
    has_pick = signs.seen.sources.pick is not None
    is_edit = has_pick or any(act.context.held for act in signs.entries if act.kind == "fill")
    wants = is_edit and (bool(signs.ticks) or not signs.is_given_back)
    return Verdict("done", message, final, "routine" if wants else "no")


def _doubt(signs: Signs, reason: str, *, final: bool = False) -> Verdict:
    is_running = signs.seen.is_job(signs.shown)
    is_new = any(one.is_new or one.taught is None for one in signs.seen.sent)
    was_turned_down = bool(signs.untaught) and not (is_running or is_new or signs.message)
    return Verdict("unknown", reason, final, "needed", was_turned_down)


def _is_recorded(expect: Expect, signs: Signs) -> bool:
    """What the recorder wrote is one sign among several. What the user wrote is a condition."""
    return bool(expect.text and not expect.url and any(expect.text in one for one in signs.shown.messages))


def _meets(expect: Expect, signs: Signs) -> bool:
    redirected = any(one.request.redirects for one in signs.seen.sent)
    page = " ".join(one.text for one in (signs.seen.said if redirected else signs.fresh))
    text, url = (render(part or "", signs.values) for part in (expect.text, expect.url))
    return fold(text) in fold(page) and url in signs.seen.url


def _missing(expect: Expect | None, signs: Signs) -> str:
    wanted = render(expect.text or expect.url or "", signs.values) if expect and not signs.message else ""
    notice = next((one.text for one in signs.untaught), "")
    return (f'the app did not say "{wanted}"' if wanted else _UNLIKE) + (
        f'; it says "{notice}"' if notice else ""
    )
