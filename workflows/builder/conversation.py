"""The conversation in which a large model builds a workflow, choosing its own calls."""

import re
from collections.abc import Sequence

from ...models.chat.gateway import Gateway
from ...models.chat.question import Question
from ...models.errors import ModelError
from ...models.quoting import tokens_in
from ...models.tools.context_window import room_of
from ...recipes.errors import InputError
from . import cues
from .examiner import Version
from .operations import (
    AskUser,
    Calls,
    DefineAction,
    ImplementAction,
    ImplementWorkflow,
    Submit,
    TeachFirst,
    offering,
    on,
)
from .prompt import EXAMPLES, INSTRUCTIONS, NOW_THE_CODE, as_reply, inert, task_text
from .workbench import OR_TEACH, STEPS, TOO_LONG, Workbench

_MOST_LESSONS = 3
_OR_ASK = "If only the user knows it, call ask_user."
_FIXED_TOKENS = tokens_in(INSTRUCTIONS + "".join(asked + replied for asked, replied in EXAMPLES))


async def converse(model: Gateway, bench: Workbench, shortlist: Sequence[str], facts: Sequence[str]) -> None:
    examiner, room = bench.examiner, room_of(model).prompt - _FIXED_TOKENS
    text = task_text(examiner.task, [examiner.usage(name) for name in shortlist], facts, examiner.earlier)
    offer = offering(DefineAction, ImplementAction, AskUser, TeachFirst)
    if examiner.earlier:
        text, offer = f"{text}\n{NOW_THE_CODE}", _offer(bench)
    if tokens_in(text) > room:
        raise InputError(TOO_LONG)
    turns: list[tuple[str, str]] = []
    start = None  # how many turns came before the first code, and what asked for it
    fresh_starts = set()
    for _ in range(STEPS):
        try:
            reply = await model.ask(Question(INSTRUCTIONS, inert(text), offer, EXAMPLES, turns=turns))
        except ModelError as error:
            if not bench.draft.trace:
                raise
            bench.draft.message = str(error)
            return
        count = len(bench.versions)
        if start is None and any(isinstance(call, ImplementWorkflow) for call in reply.calls):
            start = len(turns), text.removesuffix(NOW_THE_CODE)
        turns.append((inert(text), as_reply([call.model_dump() for call in reply.calls])))
        notes = [note for call in reply.calls if (note := await bench.apply(call))]
        if bench.is_over:
            return
        text, offer = "\n".join([*notes, _next(bench)]), _offer(bench, idle=count == len(bench.versions) > 0)
        is_full = tokens_in(text) + sum(tokens_in(said + replied) for said, replied in turns) > room
        if start and bench.versions and not bench.unsampled and (is_full or _is_stuck(bench, count)):
            # A model that copies its last answer does better without seeing it.
            turns, text = turns[: start[0]], f"{start[1]}{_lessons(bench.versions)}\n{NOW_THE_CODE}"
            if text in fresh_starts or not bench.versions[-1].findings:
                return
            fresh_starts.add(text)


def _offer(bench: Workbench, idle: bool = False) -> type[Calls]:
    if bench.unsampled:
        return offering(on(ImplementAction, *bench.unsampled))
    if idle and bench.versions[-1].findings:
        return offering(ImplementWorkflow, most=1)
    return offering(ImplementWorkflow, Submit, ImplementAction, AskUser, TeachFirst)


def _next(bench: Workbench) -> str:
    if bench.unsampled:
        return f"Now give sample outputs of {bench.unsampled[0]}, with implement_action."
    if not bench.versions:
        needs = {} if bench.examiner.earlier else cues.unmet_needs(bench.examiner.task, bench.defined)
        return "\n".join([*needs.values(), NOW_THE_CODE])
    last = bench.versions[-1]
    bench.told.update(last.doubts)
    if last.faults:
        ways_out = [_OR_ASK] * bool(last.made_up) + [OR_TEACH] * bool(last.no_actions)
        return " ".join(["Mend that.", *ways_out, NOW_THE_CODE])
    if last.doubts:
        return f"Mend that, unless it is right as it is. {NOW_THE_CODE}"
    return "Submit it, if that is what the task says."


def _is_stuck(bench: Workbench, count: int) -> bool:
    """Whether a version that is new since there were `count` has the findings of an earlier one."""
    findings = [version.findings for version in bench.versions]
    return len(findings) > count and bool(findings[-1]) and findings[-1] in findings[:-1]


def _lessons(versions: Sequence[Version]) -> str:
    """What went wrong, but not the lines that did, which would be copied."""
    findings = (finding for version in versions for finding in version.findings[:2])
    causes = dict.fromkeys(re.sub(r"^In `.*?`: ", "", finding) for finding in findings)
    return "\n".join(["Avoid these mistakes:", *list(causes)[-_MOST_LESSONS:]])
