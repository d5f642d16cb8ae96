"""How the page stood when a step was taken: what named the record, what was asked, and a switch's state."""

from ...browser.provenance.sources import naming_slot
from ...browser.provenance.spelling import digest
from ...recipes.evidence import StepEvidence
from ..gestures.merge import Gesture
from ..params.parameters import Parameters
from .acts import Taught


def add_setting(evidence: StepEvidence, gesture: Gesture, taught: Taught, parameters: Parameters) -> None:
    act, sources = taught.acts[gesture], taught.sources(gesture)
    context = act.context
    pick = next((one for one in reversed(sources.acts) if one.picks), None)
    if pick and pick.record and not act.picks and (act.enters or act.is_commit):
        evidence.named_by = {pick.step: slot} if (slot := naming_slot(context, pick.record)) else {}
    if act.enters and context.held:
        evidence.held = digest(context.held)
    evidence.was_blank = (
        gesture.kind == "fill" and not (context.held or act.picks) and sources.has_mostly_blank_form
    )
    before = taught.before(gesture)[-1:]
    is_raised = any(
        len(one.text) > 5 and one.text in context.question
        for last in before
        for one in last.messages
        if not last.led_to
    )
    if act.is_commit and not context.name:
        evidence.drawn = digest(context.look)
    if act.is_commit and context.question and (is_raised or context.titles.get("dialog")):
        evidence.question = parameters.embedded(context.question)
    if gesture.kind != "click":
        return
    left = next((effect.left for effect in reversed(gesture.of("change")) if effect.left), None)
    is_unset = context.state in ("aria-pressed=false", "aria-checked=false")
    is_contrary = context.state == "aria-expanded=true" and evidence.reveals  # it says that it is open
    if context.state and not is_contrary and (left.state != context.state if left else is_unset):
        evidence.state = context.state
    elif (
        left
        and act.is_commit
        and not any(map(str.isdigit, left.name))
        and not sources.entries
        and (left.name, left.look) != (context.name, context.look)
    ):
        evidence.left_as = parameters.embedded(left.name), left.look if left.name == context.name else ""
