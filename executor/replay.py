"""One run of a recipe, from a fresh browser context to its result."""

import asyncio
import secrets
import time
from contextlib import suppress
from datetime import UTC, datetime

from playwright.async_api import Browser
from playwright.async_api import Error as PlaywrightError

from ..browser.calls import endpoint_of
from ..browser.pictures import take_picture
from ..browser.redaction import MASK
from ..browser.session import new_context, read_session
from ..browser.window import Window
from ..browser.world import Gone, PageCodeError
from ..recipes.errors import ShowonceError
from ..recipes.evidence import step_keys
from ..recipes.results import RunResult, StepReport
from ..recipes.values import to_json
from .account import account_of
from .credentials import hide
from .dialogs import Dialogs
from .endings import DryRunEnd, SignInWanted, Stop
from .fence import Fence
from .loop import perform
from .repairs import Repairs
from .run import Order, Run, Services
from .sign_in import require_signed_in
from .waits import await_requests


async def replay(browser: Browser, order: Order, services: Services) -> RunResult:
    """Always gives a result, even when cancelled."""
    started_at, home = datetime.now(UTC), services.home
    run = Run(
        secrets.token_hex(6),
        order,
        services,
        step_keys(order.recipe),
        {**order.values, "login.account": order.account or ""},
    )
    run.ignored = set(order.evidence.background)
    for name in run.secret_names:
        hide(run, str(order.values[name]))
    session = home.logins.load(order.site, order.account)
    context = await new_context(browser, session)
    run.dialogs, run.repairs, run.fence = Dialogs(run), Repairs(run), Fence(run)
    run.window = Window(context, run.dialogs.follow)
    try:
        ending = await _attempt(run)
        status, message, checked = account_of(run, ending)
        await _last_picture(run, ending)
        if status == "done" and not order.dry_run:
            run.repairs.keep()
        if status == "done" and session and not run.signed_in:
            with suppress(PlaywrightError):  # sites renew their cookies
                home.logins.save(order.site, order.account, {**session, "cookies": await context.cookies()})
    finally:
        with suppress(PlaywrightError):
            await context.close()
    result = RunResult(
        id=run.id,
        status=status,
        message=run.redact(message),
        recipe=order.recipe.name,
        params={
            name: MASK if name in run.secret_names else to_json(value) for name, value in order.values.items()
        },
        defaults_used=order.defaults_used,
        outputs=run.redact(run.outputs),
        repairs=run.repairs.made,
        model_calls=services.model.calls,
        checked=checked,
        dry_run=order.dry_run,
        site=order.site,
        started_at=started_at,
        seconds=round(time.time() - started_at.timestamp(), 3),
        steps=await asyncio.to_thread(_reports, run),
    )
    await asyncio.to_thread(home.history.add, result)
    return result


async def _attempt(run: Run) -> Exception | None:
    """How the run ended early, if it did."""
    try:
        if run.order.dry_run:
            await run.fence.raise_for_good()
        await run.window.start(await run.window.context.new_page())
        await _perform_signed_in(run)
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


async def _perform_signed_in(run: Run) -> None:
    """Signs in when the first page asks, and once more if the session runs out midway."""
    recipe = run.order.recipe
    steps, renewed = recipe.steps, False
    while True:
        first_turn = len(run.turns)
        try:
            return await perform(run, steps, "steps")
        except SignInWanted as wanted:
            midway = any(turn.acted_at and turn.step.kind != "open" for turn in run.turns[first_turn:])
            if run.claimed or run.fence.writes() or renewed or (run.signed_in and not midway):
                again = f"if it keeps asking, run `showonce login {run.order.site}`"
                raise Stop(f"the site asked to sign in again; {again}") from None
            interrupted, renewed = run.turns[-1].report, midway
            interrupted.outcome, interrupted.note = "skipped", "the site asked to sign in"
            await _sign_in(run, wanted)
            resumes = not midway and not wanted.page and interrupted.number == 2 and _is_where_taught(run)
            steps = recipe.steps[1:] if resumes else recipe.steps
            run.picked_record, run.entries, run.iteration = False, [], ()


async def _sign_in(run: Run, wanted: SignInWanted) -> None:
    if wanted.page:
        await run.window.context.clear_cookies()
        await run.window.tabs[0].page.goto(run.address(wanted.page))
    await perform(run, run.order.recipe.login[wanted.start :], "login")
    await require_signed_in(run)
    run.signed_in = True
    run.services.home.logins.save(run.order.site, run.order.account, await read_session(run.window))


def _is_where_taught(run: Run) -> bool:
    """Whether the login led on to the first step's page, so that it need not be opened again."""
    opened, shown = run.turns[0], run.evidence_for(run.order.recipe.steps[1])
    here = endpoint_of(run.window.tabs[0].page.url)
    start_is_login_page = not any(
        call.redirects for call in run.calls[opened.first_call : opened.first_call + 1]
    )
    return start_is_login_page or (
        here == endpoint_of(shown.page or "") if shown else here == endpoint_of(str(opened.step.action))
    )


async def _last_picture(run: Run, ending: Exception | None) -> None:
    if isinstance(ending, Stop) and run.turns and run.window.tabs:
        with suppress(TimeoutError):
            async with asyncio.timeout(3):
                turn = run.turns[-1]
                tab = run.window.tabs[min(turn.step.tab, len(run.window.tabs)) - 1]
                turn.picture, turn.outline = await take_picture(tab, run.redact.secrets), None


def _reports(run: Run) -> list[StepReport]:
    for index, turn in enumerate(run.turns):
        turn.report.words, turn.report.note = run.redact(turn.report.words), run.redact(turn.report.note)
        if turn.picture:
            turn.report.picture = f"{index + 1}.jpg"
            (run.services.home.run_folder(run.id) / turn.report.picture).write_bytes(
                turn.picture.finished(turn.outline)
            )
    return [turn.report for turn in run.turns]
