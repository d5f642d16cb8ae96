"""How the app showed that a commit had worked: the evidence that a run is checked against."""

import re
from collections.abc import Sequence

from ...browser.network.request import Request, endpoint_of, holds_value
from ...browser.provenance.views import BUTTON, cells_of, marks_of, new_cells, row_of
from ...browser.redaction import MASK
from ...browser.vocabulary import has_sign, names_a_write, sounds_like_refusal, sounds_like_success
from ...recipes.evidence import StepEvidence
from ...recipes.steps import Expect
from ...recipes.template import literal, pieces
from ...recipes.values import fold
from ..capture.events import Event, Message
from ..gestures.merge import ENTRIES, READS, Gesture
from ..params.parameters import Parameters
from .acts import Taught

MAX_MESSAGES = 3
MAX_USUAL = 20
MAX_MARKS = 30
SPARSE_PAGE = 12  # texts; a page that says so little may say "Saved" without any markup
LATE = 0.7  # seconds after the answer
DRAWING = 3.0  # seconds in which a page fetches the rest of its content
CLOCKS_DIFFER = 0.06  # the page's and ours


def add_confirmation(
    evidence: StepEvidence,
    gesture: Gesture,
    writes: Sequence[Request],
    taught: Taught,
    parameters: Parameters,
) -> None:
    earlier = taught.before(gesture)
    sent = min((request.started for request in writes), default=0)
    answered = max((_answered_at(request) for request in writes), default=0) - CLOCKS_DIFFER
    # What typing itself drew, before its autosave, says nothing of that save.
    effects = [
        one for one in gesture.effects if one.at >= sent - CLOCKS_DIFFER or gesture.kind not in ENTRIES
    ]
    before = _texts_of_page(earlier, gesture.led_to) | {
        one.event.value for one in taught.after(gesture) if one.kind in READS
    }
    fresh = [
        (
            effect,
            [
                one
                for one in effect.messages
                if one.tone == "success" or not (one.text in before or _was_passing(one, effect, effects))
            ],
        )
        for effect in effects
    ]
    is_sparse = len({one.text for _, texts in fresh for one in texts}) < SPARSE_PAGE
    said = [
        (effect.at, texts)
        for effect, drawn in fresh
        if effect.at >= answered - (0 if effect.kind == "change" else LATE)
        and (texts := _messages(effect, drawn, is_sparse, parameters))
    ]
    said = said[:1] if _is_last_word(said, gesture, writes) else said
    messages = list(dict.fromkeys(text for _, texts in said for text in texts))[-MAX_MESSAGES:]
    others = [
        one.text
        for _, texts in fresh
        for one in texts
        if one.text not in messages and (one.notice or sounds_like_refusal(one.text))
    ]
    others += [one.text for other in taught.gestures for one in other.messages if one.is_furniture]
    cells = [text for act in taught.sources(gesture).acts if act.picks for text in act.context.cells]

    evidence.messages = list(dict.fromkeys(_template(text, parameters, cells) for text in messages))
    took = said[-1][0] - answered if said and writes else 0
    is_drawing = any(one.redirects for one in writes) and took < DRAWING and not _may_be_job(gesture, writes)
    evidence.is_late = any(one.status == 202 for one in writes) or (
        not is_drawing and (took > LATE or len({texts[-1] for _, texts in said}) > 1)
    )
    evidence.lag = max(evidence.lag, round(took, 2))
    evidence.usual = [_template(text, parameters, cells) for text in dict.fromkeys(others)][:MAX_USUAL]
    data = [
        one.text
        for effect in effects
        for one in effect.messages
        if one.text not in messages and not (one.notice and len(one.text.split()) > 2)
    ]
    entered = {mention.name for mention in parameters.mentions if mention.fields}
    entered |= {name for name, param in parameters.params.items() if param.type == "file"}
    evidence.echoes = [
        name
        for name, value in parameters.demonstrated().items()
        if name in entered and any(holds_value(text, value) for text in data)
    ]
    evidence.sent_on_to = _sent_on_to(gesture)
    evidence.left_empty = gesture.element.empty_required if gesture.element else None
    _add_changes(evidence, gesture, taught)


def _was_passing(message: Message, drawn: Event, effects: Sequence[Event]) -> bool:
    """Gone too soon to be read, on a page that stayed: it only asked for patience."""
    if not message.notice or message.tone or sounds_like_success(message.text):
        return False
    soon = [one for one in effects if 0 < one.at - drawn.at < LATE]
    views = [fold(" ".join(one.lines)) for one in soon if one.lines and one.frame == drawn.frame]
    is_gone = (
        bool(views)
        and fold(message.text) not in views[-1]
        and fold(message.text) in fold(" ".join(drawn.lines or ()))
    )
    return is_gone and not any(one.kind == "loaded" for one in soon)


def _is_last_word(said: list[tuple[float, list[str]]], gesture: Gesture, writes: Sequence[Request]) -> bool:
    """Whether the first message stayed while the rest of its page was drawn, with no job to wait for."""
    if len(said) < 2 or said[-1][0] - said[0][0] > DRAWING:
        return False
    texts = said[0][1]
    is_outcome = any(one.redirects for one in writes) or any(
        one.tone == "success" and one.text in texts for one in gesture.messages
    )
    view = fold(" ".join(gesture.lines_after))
    return is_outcome and not _may_be_job(gesture, writes) and all(fold(text) in view for text in texts)


def _may_be_job(gesture: Gesture, writes: Sequence[Request]) -> bool:
    """By its protocol, or since the page kept asking."""
    sent = max((one.started for one in writes), default=0)
    asked = [
        one.signature
        for one in gesture.requests
        if one.started > sent and one.kind in ("xhr", "fetch", "document")
    ]
    return len(set(asked)) < len(asked) or any(one.status == 202 or one.method == "WS" for one in writes)


def _answered_at(request: Request) -> float:
    return (
        request.replies[0].at
        if request.replies
        else (request.started if request.kind == "document" else request.finished or 0)
    )


def _messages(effect: Event, drawn: list[Message], is_sparse: bool, parameters: Parameters) -> list[str]:
    """Any notice or lone sentence may be the message. Words only say which, where there are several."""
    if effect.kind == "dialog":
        return [effect.question] * (effect.value == "alert")
    calm = [
        one
        for one in drawn
        if not (one.is_alarming or one.is_furniture)
        and re.search(r"[^\W\d]|[✓✔]", re.sub(r"^(['\"`])[^'\"`]*\1$", "", one.text))  # not just quoted data
        and not parameters.mention_of(one.text)
        and parameters.without_days(one.text) != "{*}"
        and not has_sign("not_yet", one.text)
    ]
    values = parameters.demonstrated().values()

    def is_sentence(text: str) -> bool:
        names_value = len(text.split()) > 3 and any(holds_value(text, value) for value in values)
        is_typed = any(fold(str(value)).endswith(fold(text)) for value in values)
        return (
            not is_typed
            and (text.endswith((".", "!", "。", "！")) or sounds_like_success(text))
            and (is_sparse or names_value)
        )

    notices = [
        one
        for one in calm
        if one.notice
        and (is_sparse or " " in one.text or not one.text.isascii() or sounds_like_success(one.text))
    ]
    found = notices or [one for one in calm if is_sentence(one.text) and not sounds_like_refusal(one.text)]
    likely = [one for one in found if one.tells_of_success]
    # A box that tells of success may also quote the data, piece by piece.
    sentences = [one for one in likely if sounds_like_success(one.text) or len(one.text.split()) > 2]
    return [one.text for one in sentences or likely or found][:MAX_MESSAGES]


def _template(text: str, parameters: Parameters, cells: Sequence[str]) -> str:
    """With holes for the values, and for what else the record's row said of it."""
    template = parameters.without_days(parameters.embedded(text)).replace(MASK, "{*}")
    for cell in sorted(cells, key=len, reverse=True):
        if (
            len(cell) > 3
            and cell[0].isupper()
            and not template.startswith(literal(cell))
            and not names_a_write(cell)
        ):
            template = re.sub(rf"(?<![\w{{]){re.escape(literal(cell))}(?![\w}}])", "{*}", template)
    return template


def _add_changes(evidence: StepEvidence, gesture: Gesture, taught: Taught) -> None:
    """What the page showed in the end, against the same page before."""
    after = next(
        (
            effect.lines
            for effect in reversed(gesture.effects)
            if effect.lines and effect.frame == gesture.event.frame
        ),
        None,
    )
    if after is None:
        return
    acts, here = taught.sources(gesture).acts, endpoint_of(gesture.led_to or gesture.page)
    pick = next((act for act in reversed(acts) if act.picks), None)
    record = pick.record if pick else None
    same_page = [act for act in acts if endpoint_of(act.address) == here and act.context.lines]
    before = (pick if pick in same_page else same_page[-1] if same_page else acts[-1]) or acts[-1]
    own = {fold(text) for act in acts for texts in act.texts.values() for text in texts}
    own |= {fold(one.event.value) for one in taught.after(gesture) if one.kind in READS} | {
        fold(act.record) for act in acts if act.record
    }
    buttons = [text for text in new_cells(before.context.lines, after) if text.startswith(BUTTON)]
    changed = [
        text
        for text in new_cells(before.context.lines, after, record)
        if not any(one == text or (len(one) > 2 and one in text) for one in own)
    ]
    evidence.marks = list(dict.fromkeys(marks_of(changed)[:MAX_MARKS] + marks_of(buttons)[:MAX_MARKS]))
    records = taught.sources(gesture).records
    is_action = all(act.in_row and act.ticked for act in taught.sources(gesture).entries)
    if is_action and all(row_of(view, one) for one in records for view in (before.context.lines, after)):
        gained = [set(marks_of(new_cells(before.context.lines, after, one))) for one in records]
        evidence.row_marks = [
            mark for mark in evidence.marks if gained and all(mark in found for found in gained)
        ]
    was_listed = pick is not None and pick in same_page and fold(record or "") in cells_of(pick.context.lines)
    evidence.gone = was_listed and fold(record or "") not in cells_of(after)


def _sent_on_to(gesture: Gesture) -> str | None:
    """A page that leaves before its request is answered would have left whatever the answer."""
    answered = [one.finished for one in gesture.sent if one.kind != "document" and one.finished]
    left = [moved.at for moved in gesture.of("navigated")]
    destination = endpoint_of(gesture.led_to or gesture.page)
    waited = answered and left and min(answered) <= max(left)
    return destination if waited and destination != endpoint_of(gesture.page) else None


def _texts_of_page(earlier: Sequence[Gesture], landing: str | None) -> set[str]:
    """Those of the form, and of any earlier visit to the page that the commit led to."""
    loaded = max((index for index, one in enumerate(earlier) if one.of("loaded")), default=0)
    visits = [one for one in earlier if landing and endpoint_of(one.led_to or "") == endpoint_of(landing)]
    # An earlier commit's message says nothing against this one's being the same.
    return {
        message.text
        for one in (*earlier[loaded:], *visits)
        for message in one.messages
        if not (message.notice and one.sent)
    }


def expectation(evidence: StepEvidence) -> Expect | None:
    """The longest fixed stretch of the last message, for the recipe's reader."""
    for message in reversed(evidence.messages):
        fixed = [piece for piece in pieces(message) if isinstance(piece, str)]
        parts = [part.strip(" .,:;!'") for piece in fixed for part in re.split(r'\S*\d\S*|["“”«»{}]', piece)]
        if telling := list(filter(sounds_like_success, parts)) or [part for part in parts if len(part) > 3]:
            return Expect(text=max(telling, key=len))
    return None
