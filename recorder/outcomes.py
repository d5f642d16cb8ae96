"""What each gesture led to, as the evidence that a run is checked against."""

import re
from collections.abc import Sequence

from ..browser.calls import Call, endpoint_of, holds_value
from ..browser.vocabulary import sounds_like_refusal, sounds_like_success
from ..recipes.evidence import Exchange, Purpose, StepEvidence
from ..recipes.steps import Expect
from ..recipes.template import pieces
from ..recipes.values import fold
from .gestures import ENTRIES, Gesture
from .parameters import Parameters
from .writes import Purposes

MAX_EXCHANGES = 12
MAX_LAG = 15
LATE = 0.7
REACTION = 2.5  # seconds in which a person acts on what they waited for
MAX_REFRESH = 1.5  # seconds after typing within which a list's change is the typing's doing


def evidence_of(
    gesture: Gesture, after: Gesture | None, purposes: Purposes, parameters: Parameters
) -> StepEvidence:
    exchanges: dict[str, Exchange] = {}
    for call in gesture.calls:
        exchange = _exchange(call, gesture, after, purposes.get(id(call), "login"), parameters)
        # Typing asks again at every key: its last request is the one that counts.
        key = f"{call.signature} {exchange.purpose}"
        if (
            key not in exchanges
            or gesture.kind == "fill"
            or exchange.carries.keys() > exchanges[key].carries.keys()
        ):
            exchanges[key] = exchange
    telling = sorted(exchanges.values(), key=lambda one: one.purpose != "write")[:MAX_EXCHANGES]
    label = fold(after.label) if after and after.element and after.element.labelled else ""
    revealed = [
        effect.at
        for effect in gesture.effects
        if label
        and after
        and effect.frame == after.event.frame
        and any(label in fold(news.text) for news in effect.news)
    ]
    refreshed = [
        one.at
        for one in gesture.of("change")
        if gesture.kind in ENTRIES and one.at - gesture.event.at < MAX_REFRESH
    ]
    changed_at = max([*revealed[:1], *refreshed, gesture.event.at])
    cue, cue_at = _cue(gesture, after, parameters)
    return StepEvidence(
        cue=cue,
        cue_after=round(cue_at - gesture.event.at, 2) if cue else 0,
        page=gesture.page or None,
        led_to=gesture.led_to,
        reveals=bool(revealed or gesture.led_to or (gesture.element and gesture.element.opens)),
        lag=round(min(changed_at - gesture.event.at, MAX_LAG), 2),
        exchanges=telling,
    )


def _cue(gesture: Gesture, after: Gesture | None, parameters: Parameters) -> tuple[str | None, float]:
    """What a page said last, such as "Ready", if it came late and the teacher then went on."""
    if not after or gesture.kind in ENTRIES:
        return None, 0
    for change in reversed([one for one in gesture.of("change") if one.news and one.at < after.began]):
        late = LATE < change.at - gesture.event.at < MAX_LAG and after.began - change.at < REACTION
        texts = [
            news.text
            for news in change.news
            if not any(map(str.isdigit, news.text.split()[-1:])) and len(news.text) < 40
        ]
        if late and len(change.news) <= 3 and texts and not parameters.is_named(texts[-1]):
            return texts[-1], change.at
        break
    return None, 0


def _exchange(
    call: Call, gesture: Gesture, after: Gesture | None, purpose: Purpose, parameters: Parameters
) -> Exchange:
    asked_at = max(
        [gesture.event.at, *(dialog.since for dialog in gesture.of("dialog") if dialog.value != "alert")]
    )
    answered = call.finished is not None and (after is None or call.finished <= after.began)
    return Exchange(
        method=call.method,
        endpoint=call.endpoint,
        purpose="read" if purpose == "login" and not call.may_write else purpose,
        carries=call.carried(parameters.demonstrated()) if purpose != "login" else {},
        status=call.status,
        redirect=endpoint_of(call.redirects[-1]) if call.redirects else None,
        answer=call.answer if purpose == "write" else {},
        delay=round(max(0, call.started - asked_at), 2),
        # The teacher may have been quicker than a list that refreshes, but a run must not be.
        awaited=purpose != "background" and (answered or bool(call.carried({"typed": gesture.event.value}))),
    )


def add_commit_evidence(
    evidence: StepEvidence, gesture: Gesture, earlier: Sequence[Gesture], parameters: Parameters
) -> None:
    values = parameters.demonstrated()
    previous = {news.text for one in _on_same_page(earlier) for news in one.news}
    sent = min((call.started for call in gesture.calls if call.may_write), default=0)
    after_sending = [
        news
        for effect in gesture.effects
        if effect.at >= sent or gesture.kind not in ENTRIES
        for news in effect.news
    ]
    notices = [news for news in after_sending if news.text not in previous or news.tone == "success"]
    alarming = [
        news for news in notices if news.tone == "error" or (news.notice and sounds_like_refusal(news.text))
    ]
    good = [news for news in notices if news not in alarming and len(news.text) > 1]
    said = [
        news.text
        for news in good
        if (news.tone == "success" and len(news.text.split()) > 1)
        or (news.notice and sounds_like_success(news.text))
    ]
    said += [dialog.question for dialog in gesture.of("dialog") if dialog.value == "alert"]
    # A page that says little else may say it without any markup.
    said = said or [
        news.text
        for news in good
        if sounds_like_success(news.text)
        and (
            len(good) < 12
            or (
                len(news.text.split()) > 3 and any(holds_value(news.text, value) for value in values.values())
            )
        )
    ]
    evidence.messages = list(dict.fromkeys(parameters.embedded(text) for text in said))[:3]
    alarming += [news for news in good if sounds_like_refusal(news.text)]
    evidence.usual = [parameters.embedded(news.text) for news in alarming][:20]
    entered = {mention.name for mention in parameters.mentions if mention.fields}
    evidence.echoes = [
        name
        for name, value in values.items()
        if name in entered
        and any(holds_value(news.text, value) for news in after_sending if news.text not in said)
    ]
    evidence.shows = _records_shown(earlier, parameters)
    evidence.left_empty = gesture.element.empty_required if gesture.element else None


def _on_same_page(earlier: Sequence[Gesture]) -> Sequence[Gesture]:
    loads = [index for index, one in enumerate(earlier) if one.of("loaded")]
    return earlier[loads[-1] :] if loads else earlier


def _records_shown(earlier: Sequence[Gesture], parameters: Parameters) -> list[str]:
    """Records whose own page was opened on the way here, and named them."""
    moves = [index for index, one in enumerate(earlier) if one.led_to]
    texts = [news.text for one in earlier[moves[-1] :] for news in one.news] if moves else []
    records = [
        mention
        for mention in parameters.mentions
        if mention.names_record and mention.name and not mention.fields[1:]
    ]
    picked = (
        [
            one
            for one in records
            if any(
                holds_value(text, one.value)
                for gesture in earlier[: moves[-1] + 1]
                if gesture.element
                for text in [gesture.label, *(row.text for row in gesture.element.row_texts)]
            )
        ]
        if moves
        else []
    )
    return [str(one.name) for one in picked if any(holds_value(text, one.value) for text in texts)]


def expectation(evidence: StepEvidence) -> Expect | None:
    """The longest fixed stretch of the first message, for the recipe's reader."""
    for message in evidence.messages:
        fixed = [
            part.strip(" .,:;!'")
            for piece in pieces(message)
            if isinstance(piece, str)
            for part in re.split(r'\S*\d\S*|["“”«»]', piece)
        ]
        if telling := [
            part for part in fixed if sounds_like_success(part) and "{" not in part and "}" not in part
        ]:
            return Expect(text=max(telling, key=len))
    return None


def has_nothing_to_check(evidence: StepEvidence) -> bool:
    answers = [
        one
        for one in evidence.exchanges
        if one.purpose == "write" and (one.redirect or one.answer or one.status in (201, 204))
    ]
    return not (answers or evidence.messages or evidence.echoes)
