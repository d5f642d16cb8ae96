"""The run loop: for each step, locate, act, check."""

import time
from collections.abc import Sequence
from typing import Literal

from ..browser.world import Gone
from ..recipes.steps import ForEach, Step, When
from . import flow
from .actions import ACTIONS
from .actions.model_steps import require_model
from .commit import commit, entries, undeclared
from .errors import Missed, Stop
from .handover import between_steps
from .login.secrets import fetch_secrets
from .pictures import picture_step
from .read.way import require_right_way
from .run import Run, Turn
from .search.other_records import note_other_records
from .search.windows import place_step
from .setting import is_already_so, require_page_complete
from .showing.resuming import passes_over
from .showing.show_me import show_me
from .waits import await_effects, await_tab

Block = Literal["login", "steps"]
ATTEMPTS = 5  # at a target that keeps being redrawn


async def perform(run: Run, steps: Sequence[Step], block: Block) -> None:
    if not run.turns:
        require_model(run)
    left = list(steps)
    while left:
        step = left.pop(0)
        if block == "steps" and passes_over(run, step):
            continue
        try:
            await _perform_step(run, step, next(iter(left), None), block)
        except Stop as stop:
            if (rest := await show_me(run, step, stop)) is None:
                raise
            left = rest


async def _perform_step(run: Run, step: Step, after: Step | None, block: Block) -> None:
    await between_steps(run, step)
    run.guard.raise_if_troubled()
    began, turn = time.time(), _begin(run, step, after, block)
    try:
        if step is run.position.echo:
            run.position.echo = None
            turn.report.outcome, turn.checked = "skipped", step.commit
            turn.report.note = "the app did not ask" if step.commit else "the click on its label did that"
            return
        await place_step(run, step)
        turn.tab = await await_tab(run, step.tab)
        if isinstance(step, ForEach | When):
            async for branch in flow.branches(turn):
                await perform(run, branch, block)
        else:
            await _take(turn)
    finally:
        turn.report.seconds = round(time.time() - began, 3)
    if turn.report.outcome == "not_finished":
        turn.report.outcome = "done"


async def _take(turn: Turn) -> None:
    for _ in range(ATTEMPTS):
        try:
            if turn.step.only_reads:
                require_page_complete(turn)
            if turn.step.target and not await entries.locate_retyping(turn):
                turn.report.outcome = "skipped"
                return
            await note_other_records(turn)
            await require_right_way(turn)
            await fetch_secrets(turn)
            await picture_step(turn)
            await undeclared.prepare(turn)
            await commit.prepare(turn)
            if is_already_so(turn):
                turn.report.outcome, turn.checked = "skipped", turn.step.commit
                turn.report.note = "it was already so"
                turn.run.remarks += [f"Step {turn.report.number} was already so."] * turn.step.commit
                return
            turn.begin_action()
            await ACTIONS[turn.step.kind](turn)
            break
        except Missed:
            turn.acted_at, turn.commit.is_open = 0, False
        except Gone:
            if turn.acted_at and (turn.step.commit or turn.commit.is_undeclared):
                break  # its own commit may be what took the page away
    else:
        raise Stop("the page kept changing under its target")
    await undeclared.await_decision(turn)
    if not (turn.acted_at or turn.step.commit or turn.step.expect):
        return  # it only looked
    await (commit.check(turn) if turn.step.commit else await_effects(turn))
    await entries.remember(turn)


def _begin(run: Run, step: Step, after: Step | None, block: Block) -> Turn:
    report = run.new_report(step, block)
    run.turns.append(run.new_turn(step, report, after))
    run.services.progress(
        run.redact(f"{'Login' if block == 'login' else 'Step'} {report.number}: {report.words}")
    )
    return run.turns[-1]
