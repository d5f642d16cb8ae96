"""Going straight to the page that a recipe's first links lead to, once runs have shown it to be fixed.

Only menus and plain links between whole pages are skipped. An address with an id or a redirect may pick a
record, and one with a query may switch something in the session, so it is always loaded.
"""

from itertools import takewhile
from urllib.parse import urlsplit

from ..browser.network.request import endpoint_of
from ..recipes.steps import Click, Step
from ..recipes.template import placeholders
from .run import Run, Turn

PROOFS = 2  # runs, so that the address is known to outlast a commit
MENU = "menu"  # in a route, a step that only brought up the next one's link


class Shortcut:
    def __init__(self) -> None:
        self._route: list[str] = []  # where the first step and each one after it led
        self._proofs = 0
        self._misled = False

    def steps_for(self, run: Run) -> list[Step]:
        steps = run.spec.recipe.steps
        if self._misled or self._proofs < PROOFS or len(self._route) < 2:
            return steps
        run.position.start_at = self._route[-1]
        return [steps[0], *steps[len(self._route) :]]

    def learn(self, run: Run) -> None:
        """From a run that went the long way and was done."""
        if run.signed_in:
            return
        route = _route_of([turn for turn in run.turns if turn.report.block == "steps"])
        self._proofs = self._proofs + 1 if route == self._route else 1
        self._route = route

    def give_up(self) -> None:
        self._misled = True


def _route_of(turns: list[Turn]) -> list[str]:
    route: list[str] = []
    for place in takewhile(bool, map(_destination, turns, turns[1:])):
        route.append(place)
        if urlsplit(place).query:
            break
    while route[-1:] == [MENU]:
        route.pop()
    return route


def _destination(turn: Turn, following: Turn) -> str:
    """The fixed address that the step opened, or MENU, if it did nothing else."""
    step, shown, is_first = turn.step, turn.evidence, turn.report.number == 1
    requests = turn.run.requests[turn.first_request : following.began_at_request]
    if not (shown and _only_goes(turn)) or any(request.may_write for request in requests):
        return ""
    pages = [request for request in requests if request.kind == "document"]
    if not pages:
        return MENU if shown.reveals and not (requests or shown.led_to or is_first) else ""
    page, is_link = pages[0], isinstance(step, Click) and step.click.role in ("link", "menuitem")
    if len(pages) > 1 or page.final_status != 200:
        return ""
    address = [page.url, *page.redirects][-1]  # a start page often sends those who are signed in onward
    as_taught = is_link and not page.redirects and address == turn.run.spec.address(shown.led_to or "")
    has_id = "*" in endpoint_of(address) or any(map(str.isdigit, urlsplit(address).query))
    return address if (is_first or as_taught) and not has_id else ""


def _only_goes(turn: Turn) -> bool:
    step = turn.step
    is_plain_click = isinstance(step, Click) and not (step.holding or step.selects)
    has_duty = step.commit or step.optional or step.expect or step.dialogs or step.download
    chooses = any(map(placeholders, step.templates())) or (step.target is not None and step.target.nth)
    return (
        (is_plain_click or step.kind == "hover" or turn.report.number == 1)
        and not (has_duty or chooses or (turn.evidence and turn.evidence.cue))
        and turn.report.outcome == "done"
    )
