"""A repaired control may have led to other data that looks the same, so an output needs it proven."""

import re
from collections.abc import Sequence

from ...browser.provenance.answers import given_texts
from ...browser.provenance.operations import is_operation
from ...browser.provenance.sources import address_parts
from ...browser.provenance.spelling import letters
from ...recipes.evidence import Fingerprint
from ..errors import ACCEPT_IT, Stop
from ..run import Turn

_SENT_AS = ("field", "href", "id")  # the traits by which a page's own code knows a control


async def require_right_way(turn: Turn) -> None:
    """Before every action. A commit's request proves all that came before it."""
    if turn.is_substitute and turn.element and turn.evidence and turn.evidence.element:
        turn.is_proven = is_same_control(turn.evidence.element, await turn.element.call("traitsOf"))
    if turn.report.block == "login" or turn.step.commit or not (turn.step.outputs() or turn.step.only_reads):
        return
    turns = turn.run.turns
    start = max((at + 1 for at, one in enumerate(turns) if one.step.commit), default=0)
    for at in range(start, len(turns)):
        one = turns[at]
        if one.is_substitute and not one.is_proven and one.report.block == "steps":
            one.is_proven = _did_as_taught(one, turns[at + 1 :]) or await _is_accepted(one, turn)


def is_same_control(then: Fingerprint, now: Fingerprint) -> bool:
    shared = [trait for trait in _SENT_AS if then.get(trait) and now.get(trait)]
    return bool(shared) and then[shared[0]] == now[shared[0]]


def is_same_address(now: str, then: str, given: set[str]) -> bool:
    """But for its site, and for ids and this run's values."""
    new, old = address_parts(now), address_parts(then)
    return len(new) == len(old) and all(
        a == b or letters(a) in given or (bool(re.search(r"\d", a)) and bool(re.search(r"\d", b)))
        for a, b in zip(new, old, strict=True)
    )


def _did_as_taught(turn: Turn, later: Sequence[Turn]) -> bool:
    """By the address that came of it, else by its requests, else by what it brought into view."""
    sources, shown = turn.run.guard.sources(), turn.evidence
    if not shown or not later:
        return False
    given = set(map(letters, given_texts(sources))) - {""}
    for one, after in zip([turn, *later], later, strict=False):
        if one.evidence and one.evidence.led_to:
            return is_same_address(after.acted_on or after.tab.page.url, one.evidence.led_to, given)
    if turn.act in sources.acts and sources.finds_record(turn.act):
        return True
    if reads := [one for one in shown.requests if one.purpose == "read" and not one.unprompted]:
        return all(any(is_operation(sent, one) for sent in turn.requests) for one in reads[:1])
    return shown.reveals and not later[0].is_substitute


async def _is_accepted(substitute: Turn, reading: Turn) -> bool:
    run, person = reading.run, reading.run.services.person
    action = run.repairs.kept(substitute)
    found = action.summary if action else "another"
    reason = (
        f"the control of step {substitute.report.number} seems to be {found} now, "
        "and nothing shows that this gives the same data"
    )
    if not (
        person and await person.confirm(run.redact(f"Step {reading.report.number}: {reason}. Go ahead?"))
    ):
        raise Stop(reason, "not_found", ACCEPT_IT)
    if action:
        run.repairs.add(substitute, "person", action)
    return True
