"""Noticing that the site wants a login, and that one has worked."""

from ...browser.network.request import endpoint_of
from ...recipes.steps import Step
from ...recipes.template import placeholders
from ...store.secrecy.variables import how_to_give
from ...store.secrets import HTTP_AUTH
from .. import timing
from ..errors import LoginNeeded, LoginRefused, LoginWanted, Stop
from ..run import Run, Turn
from ..search.query import error_on_page, search
from ..timing import until_page
from ..waits import await_settled
from .secrets import types_secret


async def raise_if_asked(turn: Turn, *, lost: bool) -> None:
    """Right after opening a page or, if `lost`, when a settled page lacks the step's target."""
    run, previous = turn.run, turn.previous
    just_opened = previous is not None and previous.step.kind == "open" and not run.signed_in
    if lost and turn.report.block == "login":
        _raise_if_challenged(turn)
    if turn.report.block == "login" or not (lost or just_opened):
        return
    login = run.spec.recipe.login
    fill = _first_fill(login)
    if (
        fill is not None
        and await _is_here(turn, login[fill])
        and await _is_login_page(turn, login, fill, is_first=lost and just_opened)
    ):
        raise LoginWanted(_first_on_form(login))
    lead_in = next((step for step in login if not step.optional), None)
    if lead_in and lead_in.kind == "click" and not run.signed_in and await _is_here(turn, lead_in):
        raise LoginWanted(0)
    if lost and not types_secret(run, turn.step) and await turn.tab.asks_for_login():
        if not login:
            raise _no_way_in(run, "the site wants you to sign in again")
        raise LoginWanted(_first_on_form(login))
    if lost:
        _raise_if_challenged(turn)
    if lost and previous and any(request.final_status == 401 for request in previous.requests):
        if not login:
            raise _no_way_in(run, "the site answered 401, so sign in again")
        shown = run.evidence_for(login[0])
        raise LoginWanted(0, shown.page if shown and shown.page else "/")


def _no_way_in(run: Run, reason: str) -> LoginNeeded:
    if locked := run.services.home.logins.why_locked(run.spec.site, run.spec.account):
        return LoginNeeded(f"{reason}. {locked.rstrip('.')}", f". Or run `showonce login {run.spec.site}`")
    return LoginNeeded(reason, f": run `showonce login {run.spec.site}`")


def _raise_if_challenged(turn: Turn) -> None:
    """If the page, or the site, asked for HTTP authentication and did not get it."""
    run, here = turn.run, turn.tab.page.url
    for origin, trouble in run.window.traffic.challenges.unmet.items():
        if origin == run.spec.site or here.startswith(f"{origin}/"):
            does = {"missing": "asks for a user and a password", "refused": "refused the user and password"}
            if trouble not in does:
                raise Stop(trouble.rstrip("."), "setup")
            how = how_to_give(origin, HTTP_AUTH)
            raise Stop(f"{origin} {does[trouble]} (HTTP authentication). As user:password, {how}", "login")


def _first_fill(login: list[Step]) -> int | None:
    return next((index for index, step in enumerate(login) if step.kind == "fill"), None)


def _first_on_form(login: list[Step]) -> int:
    fill = _first_fill(login) or 0
    return 0 if all(step.optional for step in login[:fill]) else fill


async def _is_here(turn: Turn, step: Step) -> bool:
    shown = turn.run.evidence_for(step)
    if not step.target or step.tab != 1 or any(map(placeholders, step.target.naming())):
        return False
    return (await search(turn, step.target, shown.element if shown else None)).state == "found"


async def _is_login_page(turn: Turn, login: list[Step], first_fill: int, *, is_first: bool) -> bool:
    """A form that creates a user has a Username too, but the site does not open with that."""
    shown = turn.run.evidence_for(login[first_fill])
    button = next((step for step in login[first_fill:] if step.kind == "click"), None)
    same_page = shown is not None and endpoint_of(shown.page or "") == endpoint_of(turn.tab.page.url)
    asks = await turn.tab.asks_for_login()
    return (
        (button is not None and await _is_here(turn, button) and (asks or same_page))
        or ((asks or (is_first and not button)) and same_page)
        or (asks and not shown and not button)
    )


async def require_signed_in(run: Run) -> None:
    last = run.turns[-1]
    last.tab = run.window.tabs[0]

    async def form_is_gone() -> bool:
        return len(run.window.tabs) == 1 and not await last.tab.asks_for_login()

    if await form_is_gone():
        return
    await await_settled(last)
    if was_turned_out(run):
        raise LoginWanted(_first_on_form(run.spec.recipe.login))
    said = await error_on_page(last)
    if not await until_page(form_is_gone, 0 if said else timing.BUSY / 2) and len(run.window.tabs) == 1:
        last.report.outcome = "not_finished"
        quoted = f' ("{said}")' if said else ""
        raise LoginRefused(
            f"the site refused the login{quoted}",
            f"; sign in again with `showonce login {run.spec.site}`, "
            f"or store a new password with `showonce secret set {run.spec.site} password`",
        )


def was_turned_out(run: Run) -> bool:
    """Whether the site took the login, and answered 401 later: trying again cannot lock the account."""
    last = next(turn for turn in reversed(run.turns) if turn.report.block == "login")
    sent = [request for request in last.requests if request.may_write and not request.looks_like_telemetry]
    taken = bool(sent) and (sent[0].status or 400) < 400 and not sent[0].error
    return taken and any(
        request.final_status == 401 for request in last.requests if request.started > sent[0].started
    )
