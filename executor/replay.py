"""One run of a recipe, from its stage to its result."""

import asyncio
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from playwright.async_api import Error as PlaywrightError

from ..browser.world import Gone, PageCodeError
from ..recipes.errors import ShowonceError
from ..recipes.evidence import step_keys
from ..recipes.results import RunResult, StepReport
from .account import account_of, what_was_written
from .admission import asked_again, perform_signed_in
from .album import picture_stop, save_pictures
from .credentials import hide
from .dialogs import Dialogs
from .endings import DryRunEnd, SignInWanted, Stop
from .fence import Fence
from .loop import perform
from .repairs import Repairs
from .run import Order, Run, Services
from .stage import Stage
from .waits import await_requests


async def replay(stage: Stage, order: Order, services: Services) -> RunResult:
    """Always gives a result, even when cancelled."""
    started_at, run = datetime.now(UTC), _new_run(order, services)
    ending = await _attempt(run, stage)
    written = what_was_written(run)
    status, message, checked = account_of(run, ending, written)
    wrote = status == "in_doubt" or bool(written)
    if isinstance(ending, Stop):
        await picture_stop(run)
    run.dialogs.let_go()
    unkept: list[str] = []
    if status == "done":
        stage.went_well()
    if status == "done" and not order.dry_run:
        with _keeping(unkept):
            run.repairs.keep()
    else:  # nothing of a half-filled form, or of a dry run's fence, may reach the next run
        await stage.clear(keep_cookies=status == "done")
    with _keeping(unkept):
        save_pictures(run)
    result = RunResult(
        id=run.id,
        status=status,
        message=run.redact(message),
        recipe=order.recipe.name,
        params=order.shown,
        defaults_used=order.defaults_used,
        outputs=run.redact(run.outputs),
        repairs=run.repairs.made,
        model_calls=services.model.calls,
        checked=checked,
        wrote=wrote,
        dry_run=order.dry_run,
        site=order.site,
        started_at=started_at,
        seconds=round(time.time() - started_at.timestamp(), 3),
        steps=_reports(run),
    )
    with _keeping(unkept):
        await asyncio.to_thread(services.home.history.add, result)
    if unkept:
        result.message += f" Its record could not be kept whole: {unkept[-1].rstrip('.')}."
    return result


@contextmanager
def _keeping(troubles: list[str]) -> Iterator[None]:
    """A full disk or a lost database must not hide what the run did."""
    try:
        yield
    except (ShowonceError, OSError) as error:
        troubles.append(str(error))


def _new_run(order: Order, services: Services) -> Run:
    values = {**order.values, "login.account": order.account or ""}
    run = Run(order.id or secrets.token_hex(6), order, services, step_keys(order.recipe), values)
    run.ignored = set(order.evidence.background)
    for name in run.secret_names:
        hide(run, str(order.values[name]))
    run.dialogs, run.repairs, run.fence = Dialogs(run), Repairs(run), Fence(run)
    return run


async def _attempt(run: Run, stage: Stage) -> Exception | None:
    """How the run ended early, if it did."""
    try:
        await _enter(run, stage)
        if not await _by_shortcut(run, stage):
            await perform_signed_in(run)
            stage.shortcut.learn(run)
        await await_requests(run)
        run.dialogs.raise_if_interrupted()
    except (Stop, DryRunEnd) as ending:
        return ending
    except asyncio.CancelledError:
        return Stop("the run was interrupted")
    except ShowonceError as error:
        return Stop(str(error).rstrip("."))
    except (PlaywrightError, Gone, PageCodeError, TimeoutError) as error:
        return Stop(f"the browser failed ({(str(error) or 'the page stopped answering').splitlines()[0]})")
    return None


async def _enter(run: Run, stage: Stage) -> None:
    if run.order.recipe.steps[0].kind != "open":
        await stage.clear()
    window = run.window = await stage.window()
    window.traffic.start_over(run.calls)
    window.on_tab = run.dialogs.follow
    run.dialogs.follow(window.tabs[0])
    if run.order.dry_run:
        await run.fence.raise_for_good()


async def _by_shortcut(run: Run, stage: Stage) -> bool:
    """False if there is none, or it led nowhere with nothing written, and the run must start over."""
    steps = stage.shortcut.steps_for(run)
    if not run.start_at:
        return False
    try:
        await perform(run, steps, "steps")
    except (Stop, SignInWanted) as ending:
        if run.claimed or run.fence.writes():
            raise ending if isinstance(ending, Stop) else asked_again(run) from None
        run.turns.clear()
        run.start_over()
        await perform_signed_in(run)
        if not run.signed_in:
            stage.shortcut.give_up()
    return True


def _reports(run: Run) -> list[StepReport]:
    for turn in run.turns:
        turn.report.words, turn.report.note = run.redact(turn.report.words), run.redact(turn.report.note)
    return [turn.report for turn in run.turns]
