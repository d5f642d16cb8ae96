"""Opening an address, and the browser's own buttons."""

from urllib.parse import quote

from playwright.async_api import Error as PlaywrightError

from ...browser.network.route import WANTS_LOGIN, why_not_opened
from ...recipes.template import literal, replace_holes
from .. import timing
from ..errors import Stop
from ..run import Turn


async def open_page(turn: Turn) -> None:
    # A value is one segment or one query value: it cannot change the rest of the address.
    filled = turn.render(
        replace_holes(turn.step.action, lambda hole: literal(_segment(turn.render(str(hole)))))
    )
    is_first = turn is turn.run.turns[0]
    resume = turn.run.spec.resume if turn.run.position.is_behind else None
    start_at = (is_first and turn.run.position.start_at) or (resume and resume.address)
    address = start_at or turn.run.spec.address(filled)
    try:
        if is_first and "#" in address and turn.tab.page.url != "about:blank":
            await turn.tab.page.goto("about:blank")  # or the last run's page would only scroll
        page = await turn.tab.page.goto(address, timeout=timing.ANSWER * 1000, wait_until="domcontentloaded")
        if page and page.status == 407:
            raise Stop(WANTS_LOGIN, "setup")
    except PlaywrightError as error:
        reason = why_not_opened(turn.tab.page, error)
        if not turn.step.download and "interrupted by another navigation" not in reason:
            raise Stop(f"{address} did not open ({reason})") from None
    if is_first and turn.run.position.start_at and turn.tab.page.url != address:
        raise Stop(f"{address} now leads elsewhere")


def _segment(value: str) -> str:
    if value in ("", ".", ".."):
        raise Stop(f'"{value}" cannot be part of an address')
    return quote(value, safe="")


async def go(turn: Turn) -> None:
    page = turn.tab.page
    move = {"back": page.go_back, "forward": page.go_forward, "reload": page.reload}[turn.step.action]
    await move(timeout=timing.ANSWER * 1000, wait_until="commit")
