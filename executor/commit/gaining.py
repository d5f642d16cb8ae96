"""A commit in the weaker mode, or sent a new way, gains full evidence from a run that was read back."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ...browser.provenance.operations import record
from ...browser.redaction import MASK
from ...recipes.errors import InputError
from ...recipes.evidence import StepEvidence
from ...recipes.template import literal
from ...recipes.values import show
from ..run import Run, Turn
from ..state.step import Attempt
from ..verdict.signs import Observed, Signs
from ..verdict.stored import Stored

MAX_MESSAGES = 3
MIN_VALUE = 3  # characters; a shorter value inside a message is a coincidence


def gain_evidence(turn: Turn, seen: Observed, stored: Stored) -> None:
    """It is kept only if the whole run ends done."""
    if all(
        one.taught
        and one.taught.fields is not None
        and not one.is_new
        and not (turn.commit.accepted and one.findings)
        for one in seen.sent
    ):
        return
    shown = with_own_writes(turn, seen.sent)
    signs = Signs(seen, shown, turn.values)
    if not signs.message and (turn.step.expect is None or shown.messages):
        notices = [one.text for one in signs.untaught if one.notice and one.tone != "error"]
        shown.messages += [template_of(text, turn) for text in notices[:MAX_MESSAGES]]
    shown.marks, shown.gone = shown.marks or stored.marks, shown.gone or stored.is_gone
    shown.reads_back = bool(stored.entries) and all(one.in_form for one in stored.entries if one.act.enters)
    turn.run.gained.setdefault(turn.report.key, shown)


def relearn(turn: Turn, seen: Observed) -> None:
    """For the commit after steps that a person has changed. Its request now proves those too."""
    turn.run.lessons.is_changed = False
    if seen.sent:
        turn.run.gained.setdefault(turn.report.key, with_own_writes(turn, seen.sent))


def with_own_writes(turn: Turn, sent: Sequence[Attempt]) -> StepEvidence:
    """The step's evidence, with what this run sent in place of what the demonstration did."""
    shown = (turn.evidence or StepEvidence()).model_copy(deep=True)
    taken = [one for one in sent if (one.request.status or 0) < 400]
    writes = [record(one.request, "write", one.sources, turn.run.requests) for one in taken]
    for write, attempt in zip(writes, taken, strict=True):
        write.delay = round(max(0, attempt.request.started - turn.acted_at), 2)
        write.required = (
            attempt.taught.required
            if attempt.taught
            else bool(write.origins) or not any(one.origins for one in writes)
        )
    shown.requests = [*writes, *(one for one in shown.requests if one.purpose != "write")]
    return shown


def keep_evidence(run: Run) -> None:
    """Another site may run another release, of which the recipe's own learns nothing."""
    for key, shown in run.gained.items() if run.spec.site == run.spec.recipe.site else ():
        with suppress(InputError):  # a worker may have the recipe only from the queue
            run.services.home.library.add_evidence(run.spec.recipe.name, key, shown)


def template_of(text: str, turn: Turn) -> str:
    template = literal(turn.run.redact.said(text)).replace(MASK, "{*}")
    values = {
        name: show(value)
        for name, value in turn.values.items()
        if name not in turn.run.spec.secret_names and "." not in name
    }
    for name, value in sorted(values.items(), key=lambda pair: -len(pair[1])):
        if len(value) >= MIN_VALUE:
            template = re.sub(rf"(?<![\w{{]){re.escape(literal(value))}(?![\w}}])", f"{{{name}}}", template)
    return template
