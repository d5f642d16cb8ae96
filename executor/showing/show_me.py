"""Where a run stops, a person shows the way on. That becomes part of the recipe, and the run goes on."""

import time
from dataclasses import replace

from ...browser.provenance.operations import is_at
from ...browser.provenance.showing import Past, Showing
from ...browser.provenance.sources import Act
from ...recipes.editing.edits import place_of, step_lists
from ...recipes.editing.repeats import names_in
from ...recipes.params import bind
from ...recipes.results import SHOWABLE
from ...recipes.revising.evidence import last_id
from ...recipes.revising.splicing import Cut, Spliced, saved_params, splice
from ...recipes.steps import ForEach, Step, walk
from ...recipes.values import fold
from ..downloads import collect_download
from ..errors import Doubt, DryRunEnd, Failed, Refused, StartOver, Stop
from ..handover import can_start_over, writes_among
from ..run import Run, Turn
from ..state.teacher import Teacher
from .cutting import brought_field, cut_for, is_here

MAX_SAID = 20  # texts of the page that a commit led to


async def show_me(run: Run, step: Step, stop: Stop) -> list[Step] | None:
    """The steps to go on with. None if the stop stands."""
    teacher, turn = run.services.teacher, run.turns[-1] if run.turns else None
    if not (teacher and turn and turn.step is step and hasattr(turn, "tab") and _can_be_shown(turn, stop)):
        return None
    reason = run.redact.message(f"Step {turn.report.number}: {stop.reason}")
    is_wanted, run.lessons.is_wanted = run.lessons.is_wanted, None
    if is_wanted is None:
        is_wanted = teacher.has_asked or (_is_worth_asking(turn, stop) and await teacher.offer(reason))
    if not is_wanted:
        return None
    _start_over_if_misled(run)
    pages = await turn.tab.call_everywhere("markSeen")
    said = [
        one["text"] for _, page in pages for one in page if one["text"] not in turn.commit.messages_before
    ]
    written = len(run.handover.writes)
    showing = await _lend(turn, teacher, reason)
    if not showing:
        return None
    was_unsaved = any(step.commit for step in walk(showing.part.steps)) or brought_field(turn, showing)
    if isinstance(stop, Doubt) and not was_unsaved:
        return None
    if showing.was_refused:
        raise Stop("the app seemed to refuse what you saved, so the recipe was not changed", "refused")
    cut = await cut_for(turn, showing, teacher, stop.reason, said[:MAX_SAID])
    if not showing.part.steps and cut.start == cut.end:
        is_late = stop.cause == "not_found" and await is_here(turn, step)
        return await _try_again(turn, stop) if is_late else None
    chosen = await _propose(run, teacher, cut, showing)
    del run.handover.writes[written:]  # they are steps now
    run.handover.was_used = bool(written)
    return await _go_on(turn, stop, cut, chosen, showing)


def _can_be_shown(turn: Turn, stop: Stop) -> bool:
    """Not after a commit whose answer was lost, which a person could only send a second time."""
    if isinstance(stop, Doubt):
        answers = [one.request.final_status or one.request.status or 400 for one in turn.commit.released]
        return bool(answers) and max(answers) < 400 and not turn.commit.trouble
    is_clean = isinstance(stop, Refused) or not (isinstance(stop, Failed) or turn.commit.released)
    return (
        stop.cause in SHOWABLE and is_clean and not isinstance(stop, StartOver) and bool(turn.run.window.tabs)
    )


def _is_worth_asking(turn: Turn, stop: Stop) -> bool:
    """A wrong name or value is no fault of the recipe's. A form with a field that it never had may be."""
    if isinstance(stop, Refused):
        sent = {
            one.name
            for write in (turn.evidence.writes if turn.evidence else [])
            for one in write.fields or []
        }
        return bool(sent) and any(not sent >= one.request.fields.keys() for one in turn.commit.released)
    return not turn.lacks_record and not (turn.step.sets_field and turn.element)


def _start_over_if_misled(run: Run) -> None:
    """A repair may have put a value into the wrong field. The person gets the form as it was before that."""
    acts = run.guard.sources().recent
    keys = {
        one.report.key for one in run.turns if one.is_substitute and one.step.sets_field and one.act in acts
    }
    if keys - run.lessons.unrepaired and run.turns[-1].step.commit and can_start_over(run):
        for turn in run.turns:
            run.repairs.forget(turn)
        run.lessons.unrepaired |= keys
        run.lessons.is_wanted = True
        raise StartOver("a repair may have misled it")


async def _lend(turn: Turn, teacher: Teacher, reason: str) -> Showing | None:
    run, handover = turn.run, turn.run.handover
    page = (run.window.tabs[-1] if turn.tab.page.is_closed() else turn.tab).page
    past, first = _past(turn), len(run.requests)
    handover.is_lent = handover.is_recorded = True
    run.dialogs.forgive()
    try:
        return await teacher.show(reason, run.spec.recipe, run.window, page, past)
    finally:
        handover.is_lent = handover.is_recorded = False
        handover.writes += writes_among(run, run.requests[first:], past.is_login)
        handover.was_used |= bool(handover.writes)


def _past(turn: Turn) -> Past:
    run, spec = turn.run, turn.run.spec
    was_taken = any((one.request.status or 400) < 400 for one in turn.commit.released)
    acts = run.guard.sources().acts
    taken = [one for one in run.turns if one.act in acts]
    loops = [one for one in spec.recipe.all_steps() if isinstance(one, ForEach)]
    over = {one.item for one in loops} - {
        one.item for one in loops if any(step is turn.step for step in walk(one.steps))
    }
    values = {name: value for name, value in run.values.items() if name.partition(".")[0] not in over}
    return Past(
        acts=[replace(act, is_commit=False) if act is turn.act and not was_taken else act for act in acts],
        requests=list(run.requests),
        values={name: value for name, value in values.items() if not spec.is_secret(name)},
        entered=names_in([one.step for one in taken if one.act.enters]),
        picked=names_in([one.step for one in taken if one.act.picks and not one.act.enters]),
        last_id=last_id(spec.evidence),
        commit_labels={fold(one.target.name) for one in spec.recipe.all_steps() if one.commit and one.target},
        secrets={name: str(value) for name, value in run.values.items() if spec.is_secret(name)},
        is_login=turn.report.block == "login",
    )


async def _propose(run: Run, teacher: Teacher, cut: Cut, showing: Showing) -> Spliced:
    recipe, evidence = run.spec.recipe, run.spec.evidence
    always, sometimes = (splice(recipe, evidence, cut, showing.part, sometimes=one) for one in (False, True))
    assert always
    picks = [one for one in walk(recipe.steps) if one.target and (one.target.is_record or one.target.row)]
    naming = {name for one in picks if one.action.role != "option" for name in names_in([one])}
    if lost := sorted(naming & recipe.params.keys() - always.recipe.params.keys()):
        raise Stop(f"you did not go by {{{lost[0]}}}, which names the record, so the recipe was not changed")
    writes = [write for one in showing.part.shown for write in one.writes]
    if writes and not any(write.opaque for write in writes):
        lost = saved_params(recipe, evidence) - saved_params(always.recipe, always.evidence)
        given = [name for name in lost & always.recipe.params.keys() if name not in run.spec.defaults_used]
        values = {name: run.values[name] for name in given if name in run.values}
        # A field that already held the run's value needed no gesture.
        sent = [one for one in run.requests if cut.left_alone and any(is_at(one, write) for write in writes)]
        if unsaved := sorted(values.keys() - {name for one in sent[-1:] for name in one.carried(values)}):
            raise Stop(f"what you saved does not hold this run's {unsaved[0]}, so the recipe was not changed")
    if not (chosen := await teacher.keep(always, sometimes)):
        raise Stop("the change that was shown was not kept", "interrupted")
    return chosen


async def _try_again(turn: Turn, stop: Stop) -> list[Step]:
    await _set_aside(turn, stop)
    siblings, at = place_of(turn.run.spec.recipe, turn.step)
    return siblings[at:]


async def _set_aside(turn: Turn, stop: Stop) -> None:
    """The turn came to nothing, so its step may be taken again."""
    turn.run.repairs.forget(turn)
    turn.report.outcome, turn.report.note, turn.report.held = "skipped", stop.reason, []
    turn.act.address, turn.acted_at = "", 0
    await turn.run.withdraw(turn)


async def _go_on(turn: Turn, stop: Stop, cut: Cut, chosen: Spliced, showing: Showing) -> list[Step]:
    run = turn.run
    if cut.stopped:
        turn.report.outcome, turn.checked = "done", True
        turn.commit.confirmed = turn.act.is_commit = bool(cut.stopped.writes)
        turn.acted_at = turn.acted_at or time.time()
        await run.settle(turn, "done")
    else:
        await _set_aside(turn, stop)
    siblings = _take_up(run, turn.step, cut, chosen)
    run.lessons.is_changed = True
    ids = {chosen.ids.get(one.id, one.id) for one in showing.part.shown}
    resume = _before_last_reads(run, siblings[: chosen.resume], ids)
    steps = {shown.id: step for step in walk(siblings[:resume]) if (shown := run.evidence_for(step))}
    unread: list[str] = []
    for act in showing.acts:
        act.step = chosen.ids.get(act.step, act.step)
        if act.step in steps:
            await _note_shown(turn, steps[act.step], act)
            unread += [name for name in steps[act.step].outputs() if name not in run.outputs]
    if unread:
        raise Stop(
            f"the recipe is changed, but this run has no {unread[0]}, which you read on an earlier page"
        )
    return siblings[resume:]


def _before_last_reads(run: Run, taken: list[Step], shown_ids: set[str]) -> int:
    """Pointing at a value gives the run no output, so it reads for itself what the person ended on."""
    place = len(taken)
    for step in reversed(taken):
        if not (
            step.only_reads and step.outputs() and (shown := run.evidence_for(step)) and shown.id in shown_ids
        ):
            break
        place -= 1
    return place


def _take_up(run: Run, stopped: Step, cut: Cut, chosen: Spliced) -> list[Step]:
    """Changes the run's own copy of the recipe in place, since its loops are under way."""
    recipe = run.spec.recipe
    siblings, _ = place_of(recipe, stopped)
    path = next(at for at, steps in enumerate(step_lists(recipe)) if steps is siblings)
    unused, mended = list(siblings), chosen.recipe.model_copy(deep=True)
    siblings[:] = [
        unused.pop(unused.index(one)) if one in unused else one for one in step_lists(mended)[path]
    ]
    new = {
        name: param
        for name, param in mended.params.items()
        if name not in recipe.params and not param.required
    }
    run.values |= bind(recipe.name, new, {}).values
    run.remarks.append(f"It was shown step {cut.number}, and the recipe is changed.")
    for name in (recipe.params.keys() - mended.params.keys()) & run.values.keys():
        run.remarks.append(f"{name} was not used.")
    secret = {name: recipe.params[name] for name in run.spec.secret_names}  # they stay masked
    recipe.params = secret | mended.params
    run.take_up(replace(run.spec, evidence=chosen.evidence))
    return siblings


async def _note_shown(stopped: Turn, step: Step, act: Act) -> None:
    """As a turn of the run, so that a later commit is compared with it."""
    run = stopped.run
    turn = run.new_turn(step, run.new_report(step, stopped.report.block))
    turn.tab, turn.act, turn.record = (
        run.window.tabs[min(step.tab, len(run.window.tabs)) - 1],
        act,
        act.record or "",
    )
    turn.acted_at, turn.acted_on, turn.first_request = time.time(), act.address, len(run.requests)
    turn.report.outcome, turn.report.note = "done", "a person showed it"
    run.turns.append(turn)
    run.position.picked_record |= act.picks
    if step.commit and run.spec.dry_run:
        raise DryRunEnd
    if step.commit:
        await run.claim(turn)
        await run.settle(turn, "done")
        turn.commit.confirmed, turn.checked = True, bool(turn.evidence and turn.evidence.can_be_checked)
        run.position.entries, run.lessons.is_changed = [], False
    if run.dialogs.downloads:
        await collect_download(turn)
