"""Going straight to the page that a recipe's first links lead to, once runs have shown it to be fixed.

Only plain links between whole pages qualify. An address with an id, a query or a redirect may pick a record
or switch something in the session, so it is always followed.
"""

from itertools import takewhile
from urllib.parse import urlsplit

from ..browser.network.request import endpoint_of
from ..recipes.steps import Click, Step
from ..recipes.template import placeholders
from .run import Run, Turn

PROOFS = 2  # runs, so that the address is known to outlast a commit


class Shortcut:
    def __init__(self) -> None:
        self._route: list[str] = []  # the addresses of the first step and of each link after it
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
        turns = [turn for turn in run.turns if turn.report.block == "steps"]
        if run.signed_in:
            return
        route = list(takewhile(bool, map(_plain_destination, turns, turns[1:])))
        self._proofs = self._proofs + 1 if route == self._route else 1
        self._route = route

    def give_up(self) -> None:
        self._misled = True


def _plain_destination(turn: Turn, following: Turn) -> str:
    """The fixed address that the step opened, if it did nothing else."""
    step, target, shown = turn.step, turn.step.target, turn.evidence
    is_link = isinstance(step, Click) and not (step.holding or step.selects) and step.click.role == "link"
    has_duty = step.commit or step.optional or step.expect or step.dialogs or step.download
    chooses = any(map(placeholders, step.templates())) or (target is not None and target.nth)
    if not (is_link or turn.report.number == 1) or has_duty or chooses or not shown or shown.cue:
        return ""
    requests = turn.run.requests[turn.first_request : following.began_at_request]
    pages = [request for request in requests if request.kind == "document"]
    if turn.report.outcome != "done" or len(pages) != 1 or any(request.may_write for request in requests):
        return ""
    page = pages[0]
    is_plain = page.status == 200 and not page.redirects and not urlsplit(page.url).query
    as_taught = not is_link or page.url == turn.run.spec.address(shown.led_to or "")
    return page.url if is_plain and as_taught and "*" not in endpoint_of(page.url) else ""
