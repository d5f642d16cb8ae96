"""The one way in which a recipe is run: directly, as a sheet's row, from the queue or in a workflow."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from playwright.async_api import Error as PlaywrightError

from ..browser.browsers import GetBrowser
from ..browser.network.failures import failure_in_words
from ..browser.world import Gone, PageCodeError
from ..recipes.errors import ShowonceError
from ..recipes.evidence import with_known_commits
from ..recipes.results import RunResult, StepReport, new_run_id
from ..store.history import History
from ..store.ledger import Ledger
from ..store.running import Started
from ..store.wordings.names import add_names
from .commit.gaining import keep_evidence
from .commit.questions import answer_dialog
from .context import RunContext
from .errors import DryRunEnd, LoginWanted, Stop
from .login_flow import asked_again, perform_signed_in
from .loop import perform
from .pictures import picture_stop, save_pictures
from .run import Run
from .showing.checking import check
from .showing.resuming import note_way_back
from .state.services import Services
from .state.spec import RunSpec
from .summary import summarise
from .waits import await_requests


@dataclass(frozen=True)
class Runner:
    browser: GetBrowser
    ledger: Ledger
    history: History | None  # None where the caller stores the result, in a transaction of its own
    services: Services  # the model, the home folder and the person

    async def open(self, site: str, account: str | None) -> RunContext:
        """For several runs in turn. Use it as `async with await runner.open(...)`."""
        return RunContext(await self.browser(), self.services.home, site, account)

    async def run(self, spec: RunSpec, context: RunContext | None = None) -> RunResult:
        """Once there is a browser it always gives a result, even when cancelled."""
        if context is None:
            async with await self.open(spec.site, spec.account) as own:
                return await self.run(spec, own)
        started = Started.of(spec.recipe, spec.site, spec.shown, spec.id or new_run_id())
        started.dry_run = spec.dry_run
        # On record before it starts, so that every claim belongs to a run that the history can show.
        with self.history.running.hold(started) if self.history else nullcontext():
            return await self._run(spec, context, started.id, started.at)

    async def _run(self, spec: RunSpec, context: RunContext, run_id: str, started_at: datetime) -> RunResult:
        services = replace(self.services, model=self.services.model.metered())
        # The run writes into its own copy what it finds out about an imported step.
        spec = replace(spec, recipe=with_known_commits(spec.recipe, spec.evidence))
        run = Run(run_id, spec, services, self.ledger)
        run.notes_names = context.is_new and self.history is not None  # not each row, nor a worker's copy
        ending = await _attempt(run, context)
        run.guard.end()  # so that nothing is saved that the summary does not know of
        summary = summarise(run, ending)
        unkept: list[str] = []
        if isinstance(ending, Stop):
            note_way_back(run)
        await _wind_up(run, context, ending, summary.status == "done", unkept)
        result = RunResult(
            **summary._asdict(),
            id=run.id,
            recipe=spec.recipe.name,
            params=spec.shown,
            defaults_used=spec.defaults_used,
            outputs=run.redact(run.outputs),
            repairs=run.repairs.made,
            model_calls=services.model.calls,
            dry_run=spec.dry_run,
            is_check=spec.is_check,
            site=spec.site,
            account=spec.account,
            started_at=started_at,
            seconds=round(time.time() - started_at.timestamp(), 3),
            steps=_reports(run),
        )
        if self.history:
            with _keeping(unkept):
                await asyncio.to_thread(self.history.add, result)
        if unkept:
            result.message += f" Its record could not be kept whole: {unkept[-1].rstrip('.')}."
        return result


async def _wind_up(
    run: Run, context: RunContext, ending: Exception | None, is_done: bool, unkept: list[str]
) -> None:
    if isinstance(ending, Stop):
        await picture_stop(run)
    run.dialogs.let_go()
    if is_done:
        context.went_well()
    if is_done and not run.spec.dry_run:
        with _keeping(unkept):
            run.repairs.keep()
            keep_evidence(run)
    else:  # nothing of a half-filled form, or of a dry run's guard, may reach the next run
        await context.clear(keep_cookies=is_done)
    with _keeping(unkept):
        save_pictures(run)
    if run.names and run.spec.site == run.spec.recipe.site:
        with suppress(ShowonceError, OSError):
            if (folder := run.services.home.library.folder(run.spec.recipe.name)).is_dir():
                add_names(folder, run.names)


@contextmanager
def _keeping(troubles: list[str]) -> Iterator[None]:
    """A full disk or a lost database must not hide what the run did."""
    try:
        yield
    except (ShowonceError, OSError) as error:
        troubles.append(str(error))


async def _attempt(run: Run, context: RunContext) -> Stop | DryRunEnd | None:
    """How the run ended early, if it did."""
    try:
        await _enter(run, context)
        if run.spec.is_check:
            await check(run, perform_signed_in)
        elif not await _by_shortcut(run, context):
            await perform_signed_in(run)
            context.shortcut.learn(run)
        await await_requests(run)
        run.dialogs.raise_if_interrupted()
    except (Stop, DryRunEnd) as ending:
        return ending
    except asyncio.CancelledError:
        return Stop("the run was interrupted", "interrupted")
    except ShowonceError as error:
        return Stop(str(error).rstrip("."), "setup")
    except (PlaywrightError, Gone, PageCodeError, TimeoutError) as error:
        reason = failure_in_words((str(error) or "the page stopped answering").splitlines()[0])
        return Stop(f"the browser failed ({reason})", "browser")
    return None


async def _enter(run: Run, context: RunContext) -> None:
    if run.spec.recipe.steps[0].kind != "open":
        await context.clear()
    run.enter(await context.window(run.spec.evidence.profile))
    run.open_apart = context.apart
    run.dialogs.ask = partial(answer_dialog, run)


async def _by_shortcut(run: Run, context: RunContext) -> bool:
    """False if there is none, or it led nowhere with nothing written, and the run must start over."""
    steps = context.shortcut.steps_for(run)
    if not run.position.start_at:
        return False
    try:
        await perform(run, steps, "steps")
    except (Stop, LoginWanted) as ending:
        if run.claimed or run.guard.writes:
            raise ending if isinstance(ending, Stop) else asked_again(run) from None
        run.turns.clear()
        run.position.start_over()
        await perform_signed_in(run)
        if not run.signed_in:
            context.shortcut.give_up()
    return True


def _reports(run: Run) -> list[StepReport]:
    for turn in run.turns:
        turn.report.saved = turn.commit.confirmed
        turn.report.words, turn.report.note = (
            run.redact(turn.report.words),
            run.redact.message(turn.report.note),
        )
    return [turn.report for turn in run.turns]
