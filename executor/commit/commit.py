"""Around a commit: what must hold before its action, and what is concluded after it."""

import asyncio
from typing import NoReturn

from ...browser.network.request import CREDENTIAL
from ...browser.provenance.spelling import is_token
from ...browser.provenance.views import BUTTON, cells_of
from ...browser.redaction import MASK
from ...recipes.evidence import StepEvidence
from ...recipes.results import Difference
from ...recipes.steps import When
from ...recipes.values import fold
from .. import timing
from ..actions import ACTIONS
from ..downloads import collect_download
from ..errors import ACCEPT_IT, Doubt, DryRunEnd, Failed, PutOff, Refused, Stop
from ..guard.compare import AS_TAUGHT, NOTHING
from ..login.secrets import secret_fields
from ..run import Turn
from ..search.query import search
from ..setting import is_already_so, may_undo, note_setting
from ..state.step import Attempt
from ..verdict.answers import read_answer
from ..verdict.judge import TAKEN, Verdict, weigh
from ..verdict.signs import Observed, Signs
from ..waits import await_requests
from . import entries
from .confirmations import outcome_of_next
from .folders import in_folder_of
from .gaining import gain_evidence, relearn
from .namesakes import require_no_namesake
from .questions import answer_page, require_taught_question
from .read_back import read_back
from .rewiring import rewired_field
from .watching import note_page_before, watch

MAX_QUESTIONS = 3
MAX_DIFFERENCES = 12
SHOWN_LENGTH = 200


async def prepare(turn: Turn) -> None:
    """Before every action."""
    run = turn.run
    if turn.step.commit:
        if turn.step.kind == "click" and turn.element and not await turn.element.call("inPopup"):
            await turn.tab.call_everywhere(
                "blurField"
            )  # what that sets off must not move the button mid-click
        await await_requests(run)
        await entries.verify(turn)
    await note_setting(turn)
    if not turn.step.commit:
        return
    turn.evidence = turn.evidence and in_folder_of(turn.evidence, turn.tab.page.url)
    await _require_fields(turn)
    await require_no_namesake(turn)
    await require_taught_question(turn)
    if run.spec.dry_run and not _can_be_tried(turn):
        raise DryRunEnd
    if is_already_so(turn):
        return
    await _require_provable(turn)
    await _require_same_purpose(turn)
    await note_page_before(turn)
    if not (turn.evidence and turn.evidence.writes):  # else the guard claims it, as it lets the request go
        await run.claim(turn)


def _can_be_tried(turn: Turn) -> bool:
    """Only where it is known to save by a request, which the guard can hold."""
    is_held = bool(turn.evidence and turn.evidence.proves_commit) and turn.step.kind in ("click", "press")
    return turn.run.spec.is_check and is_held and not is_already_so(turn)


async def _require_fields(turn: Turn) -> None:
    shown, run = turn.evidence, turn.run
    if shown and shown.left_empty is not None and turn.element and turn.step.kind in ("click", "press"):
        # One that the recipe fills, but with nothing, is the app's to refuse.
        filled = [
            entry.element
            for entry in run.position.entries
            if entry.element and entry.element.world is turn.element.world
        ]
        empty = await turn.element.call("emptyRequired", [element.number for element in filled])
        if new := [name for name in empty if name not in shown.left_empty]:
            names = ", ".join(f'"{name}"' for name in new)
            raise Stop(f"the form now requires {names}, which the recipe does not fill")


async def _require_provable(turn: Turn) -> None:
    """A repaired control commits only where its request can prove it right, or a person accepts it."""
    name = turn.act.context.name
    if may_undo(turn):
        raise Stop(
            f'its control is now "{name}", as it was after the demonstration, so it may be done already',
            "not_found",
        )
    if not turn.is_substitute or turn.commit.accepted or (turn.evidence and turn.evidence.proves_commit):
        return
    reason = (
        f'its control seems to be "{name}" now, and no demonstrated request can show that this does the same'
    )
    if not await _accepts(turn, reason):
        turn.report.outcome = "not_finished"
        raise Stop(reason, "not_found", ACCEPT_IT)


async def _require_same_purpose(turn: Turn) -> None:
    if turn.commit.accepted or not (key := await rewired_field(turn)):
        return
    word = turn.act.context.form[key]
    reason = f'its form has changed, and would send "{word}" as {key}, so it may now do something else'
    if not await _accepts(turn, reason):
        raise Stop(reason, "held", ACCEPT_IT)


async def _accepts(turn: Turn, reason: str) -> bool:
    person = turn.run.services.person
    question = turn.run.redact(f"Step {turn.report.number}: {reason}. Go ahead?")
    turn.commit.accepted = person is not None and await person.confirm(question)
    return turn.commit.accepted


async def check(turn: Turn) -> None:
    run, commit = turn.run, turn.commit
    try:
        if run.spec.dry_run:
            await _try_out(turn)
        if turn.needless:
            turn.checked = True
            await run.settle(turn, "unsent")
            return
        verdict, seen = await _watch_and_answer(turn)
    except PutOff:
        turn.act.is_commit, turn.report.note = False, "it asked first"
        return
    except Stop:
        commit.is_open = False  # before anything is awaited, or a late request would leave unseen
        if not commit.released and not commit.trouble:
            turn.acted_at = 0
            await run.settle(turn, "unsent")
        raise
    finally:
        commit.is_open = False
    if len(commit.released) > len(seen.sent):  # it left just as the wait for it ended
        verdict, seen = await watch(turn)
    if message := await outcome_of_next(turn, seen):
        verdict, run.position.echo = Verdict("done", message), turn.after
    else:
        verdict = await _with_read_back(turn, verdict, seen)
    await run.settle(turn, "altered" if verdict.outcome == "partial" else verdict.outcome)
    match verdict.outcome:
        case "refused":
            quoted = verdict.reason.startswith('"')
            raise Refused(
                f"the app refused it: {verdict.reason}"
                if quoted
                else f"the app refused it ({verdict.reason})"
            )
        case "altered":
            commit.confirmed = True
            raise Failed(f"the app stored {verdict.reason}", "altered")
        case "partial":
            raise Failed(verdict.reason, "partial")
        case "unknown":
            await run.claim(turn)
            raise Doubt(verdict.reason)
        case "unsent":
            turn.acted_at = 0
            raise Stop(verdict.reason)
    commit.confirmed, turn.checked, commit.message = True, verdict.outcome == "done", verdict.reason
    turn.report.note = turn.report.note or run.redact.said(verdict.reason)
    if run.lessons.is_changed and turn.checked:
        relearn(turn, seen)
    await collect_download(turn)


async def _try_out(turn: Turn) -> NoReturn:
    """In a check, whose guard holds even the right request."""
    commit, shown = turn.commit, turn.evidence
    patience = 2 * max((one.delay for one in (shown.writes if shown else [])), default=0) + timing.GRACE
    for _ in range(MAX_QUESTIONS):
        await timing.until(lambda: commit.passed or _held_instead(turn), patience)
        turn.run.dialogs.raise_if_interrupted()
        if commit.passed:
            raise DryRunEnd("Its request was the demonstrated one, and was held back.")
        if held := _held_instead(turn):
            _report(turn, held)
            raise Stop(_explain(turn), "held")
        if await _asks_as_taught(turn) or not await answer_page(turn):
            break
    if turn.is_substitute:
        raise Stop(f'its control is gone, and "{turn.act.context.name}" does not do the same', "not_found")
    raise DryRunEnd("With these values the page sent nothing, so its request could not be compared.")


async def _asks_as_taught(turn: Turn) -> bool:
    """Whether the page shows what the next steps are for, where those save in this one's place."""
    after = turn.after
    if not (isinstance(after, When) and after.when.shows and any(one.commit for one in after.steps)):
        return False
    return (await search(turn, after.when.shows, None)).state == "found"


async def _watch_and_answer(turn: Turn) -> tuple[Verdict, Observed]:
    commit = turn.commit
    verdict, seen = await watch(turn)
    if not (commit.released or commit.held) and await _asks_as_taught(turn) and not commit.released:
        raise PutOff
    for _ in range(MAX_QUESTIONS):
        is_open = not commit.released or all(
            400 <= (one.request.status or 0) < 500 for one in commit.released
        )
        if held := _held_instead(turn):
            _report(turn, held)
            if commit.released or not held.may_be_accepted or not await _accepts(turn, _explain(turn)):
                break
            commit.held, turn.report.held = [], []
            turn.begin_action()
            await ACTIONS[turn.step.kind](turn)
        elif (
            verdict.outcome == "done"
            or not is_open
            or (commit.released and not turn.run.services.person)
            or not await _is_answered(turn)
        ):
            break
        verdict, seen = await watch(turn)
    if _held_instead(turn):
        if not any((one.request.status or 0) < 400 for one in commit.released):
            commit.released.clear()
            raise Stop(f"{_explain(turn)}, so it was held back", "held")
        await turn.run.settle(turn, "altered")
        raise Failed(f"{_explain(turn)}, so that was held back", "partial")
    return verdict, seen


async def _is_answered(turn: Turn) -> bool:
    """A late request may leave while the page's question is looked at, and is then what counts."""
    sent = len(turn.commit.released)
    try:
        return await answer_page(turn) or len(turn.commit.released) > sent
    except Stop:
        if len(turn.commit.released) == sent:
            raise
        return True


def _held_instead(turn: Turn) -> Attempt | None:
    """What was held back where a demonstrated request never went out."""
    sent = [one.taught for one in turn.commit.released if not 400 <= (one.request.status or 0) < 500]
    held = [
        one
        for one in turn.commit.held
        if one.taught not in sent and (one.taught is None or one.taught.required)
    ]
    # The last of a field's saves has its whole text, and the demonstrated operation says more than another.
    return min(reversed(held), key=lambda one: (one.is_new, one.request.looks_like_telemetry), default=None)


def _report(turn: Turn, held: Attempt) -> None:
    hidden = secret_fields(turn.run)

    def shown(field: str, text: str) -> str:
        is_secret = field != "operation" and (CREDENTIAL.search(field) or (is_token(text) and len(text) > 40))
        return MASK if is_secret or field in hidden else turn.run.redact.said(text)[:SHOWN_LENGTH]

    turn.report.held = [
        Difference(
            field="the address" if one.field.startswith("/") else one.field,
            expected=shown(one.field, one.expected),
            sent=shown(one.field, one.sent),
        )
        for one in held.findings[:MAX_DIFFERENCES]
    ]


def _explain(turn: Turn) -> str:
    first = turn.report.held[0]
    if first.field == "operation":
        return f"the page tried to send {first.sent} in place of the demonstrated {first.expected}"
    if first.sent == NOTHING:
        return f'the page tried to save without {first.field}, which should be "{first.expected}"'
    expected = {
        AS_TAUGHT: "which is not what was demonstrated",
        NOTHING: "which the demonstration did not send",
    }
    return f'the page tried to send "{first.sent}" as {first.field}, ' + expected.get(
        first.expected, f'in place of "{first.expected}"'
    )


async def _with_read_back(turn: Turn, verdict: Verdict, seen: Observed) -> Verdict:
    signs = Signs(seen, turn.evidence or StepEvidence(), turn.values)
    wants = _wants_read_back(turn, verdict, signs)
    if verdict.outcome in ("done", "unknown") and await _led_on_as_taught(turn, signs, timing.GRACE * wants):
        return Verdict("done")
    if not wants:
        return verdict
    is_routine = verdict.outcome == "done" and verdict.read_back != "suspicion"
    stored = await read_back(turn, seen, is_routine=is_routine, has_message=bool(signs.message))
    if verdict.outcome == "done" and weigh(verdict, stored.conclusion()).outcome == "unknown":
        await asyncio.sleep(timing.GRACE)  # some apps show a change only a moment after they have taken it
        stored = await read_back(turn, seen, is_routine=False, has_message=bool(signs.message))
    if (found := stored.conclusion()).finding == "holds":
        gain_evidence(turn, seen, stored)
        turn.report.note = turn.report.note or ("" if verdict.outcome == "done" else "it was read back")
    return weigh(verdict, found)


async def _led_on_as_taught(turn: Turn, signs: Signs, patience: float) -> bool:
    """It entered nothing, and all that came of it was the form or the question of a later commit, as now."""
    shown, after, steps = turn.evidence, turn.after, turn.run.spec.recipe.steps
    if not (shown and after and after.target) or signs.entries:
        return False
    at = next((at for at, step in enumerate(steps) if step is turn.step), len(steps))
    is_as_taught = all(read_answer(one).likeness in TAKEN and not one.is_new for one in signs.seen.sent)
    name, before = fold(turn.render(after.target.name)), cells_of(turn.act.context.lines)
    was_there = not before or name in before or BUTTON + name in before
    if (
        not (signs.seen.sent and is_as_taught)
        or was_there
        or signs.error
        or not any(one.commit for one in steps[at + 1 :])
    ):
        return False
    target, next_shown = after.target, turn.run.evidence_for(after)

    async def is_here() -> bool:
        return (await search(turn, target, next_shown.element if next_shown else None)).state == "found"

    return await timing.until_page(is_here, patience)


def _wants_read_back(turn: Turn, verdict: Verdict, signs: Signs) -> bool:
    """As a matter of routine only at a run's end, where it costs no second window, or to gain evidence."""
    if verdict.read_back in ("needed", "suspicion") or verdict.outcome != "done":
        return verdict.read_back != "no"
    sent = signs.seen.sent
    if any(one.taught is None or one.taught.fields is None for one in sent):
        return turn.report.key not in turn.run.gained
    if any(one.findings for one in sent):
        return not (signs.entries and signs.is_given_back)
    return verdict.read_back == "routine" and turn.step is turn.run.spec.recipe.steps[-1]
