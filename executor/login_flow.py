"""Performing a recipe's steps, with its login whenever the site may ask for it."""

from ..browser.network.request import endpoint_of
from ..browser.session import read_session
from .errors import LoginNeeded, LoginRefused, LoginWanted, StartOver, Stop
from .handover import can_start_over, hand_over
from .login.detect import require_signed_in, was_turned_out
from .login.secrets import PASSWORD, ask_new_password, keep_new_password
from .loop import perform
from .run import Run
from .state.viewer import Help


async def perform_signed_in(run: Run) -> None:
    """From the first step again, after a viewer has signed in or moved the page."""
    while True:
        try:
            return await _perform_with_login(run)
        except LoginNeeded as stop:
            if not await _is_helped(run, stop):
                raise
        except StartOver:
            pass
        await run.start_over("a person took over")


async def _is_helped(run: Run, stop: LoginNeeded) -> bool:
    if not (run.viewer and can_start_over(run)):
        return False
    is_outdated = isinstance(stop, LoginRefused) and PASSWORD in run.values
    ways: list[Help] = ["new_password", "take_over"] if is_outdated else ["take_over"]
    way = await run.viewer.offer(run.redact(stop.reason), ways)
    if way == "new_password":
        return await ask_new_password(run)
    if not (way and await hand_over(run, None)):
        return False
    if is_outdated and await ask_new_password(run, "So that later runs can sign in by themselves. "):
        keep_new_password(run)
    return True


async def _perform_with_login(run: Run) -> None:
    """Signs in when the first page asks, and once more if the session runs out."""
    recipe = run.spec.recipe
    steps, renewed = recipe.steps, False
    wanted: LoginWanted | None = None
    resumes = False
    while True:
        first_turn = len(run.turns)
        try:
            if wanted:
                await sign_in(run, wanted)
                steps = recipe.steps[1:] if resumes and _is_where_taught(run) else recipe.steps
                first_turn = len(run.turns)
                run.position.start_over()
            return await perform(run, steps, "steps")
        except LoginWanted as asked:
            turns = run.turns[first_turn:]
            acted = any(turn.acted_at and turn.step.kind != "open" for turn in turns)
            ran_out = acted or (wanted is not None and was_turned_out(run))
            if run.claimed or run.guard.writes or renewed or (wanted and not ran_out):
                raise asked_again(run) from None
            interrupted = run.turns[-1].report
            if interrupted.block == "steps":
                interrupted.outcome, interrupted.note = "skipped", "the site asked to sign in"
            wanted, renewed = asked, ran_out
            resumes = not ran_out and not asked.page and interrupted.number == 2


def asked_again(run: Run) -> Stop:
    return LoginNeeded(
        "the site asked to sign in again", f"; if it keeps asking, run `showonce login {run.spec.site}`"
    )


async def sign_in(run: Run, wanted: LoginWanted) -> None:
    if wanted.page:
        await run.window.context.clear_cookies()
        await run.window.tabs[0].page.goto(run.spec.address(wanted.page))
    await perform(run, run.spec.recipe.login[wanted.start :], "login")
    await require_signed_in(run)
    run.signed_in = True
    keep_new_password(run)
    run.services.home.logins.remember(run.spec.site, run.spec.account, await read_session(run.window))


def _is_where_taught(run: Run) -> bool:
    """Whether the login led on to the first step's page, so that it need not be opened again."""
    opened, shown = run.turns[0], run.evidence_for(run.spec.recipe.steps[1])
    here = endpoint_of(run.window.tabs[0].page.url)
    start_is_login_page = not any(
        request.redirects for request in run.requests[opened.first_request : opened.first_request + 1]
    )
    return start_is_login_page or (
        here == endpoint_of(shown.page or "") if shown else here == endpoint_of(str(opened.step.action))
    )
