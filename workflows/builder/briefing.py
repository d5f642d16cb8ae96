"""What the model is told about one task, apart from the results of its calls."""

import re
from collections.abc import Collection, Sequence

from . import cues
from .examining import Examiner
from .operations import (
    AskUser,
    Calls,
    DefineAction,
    ImplementAction,
    ImplementWorkflow,
    TeachFirst,
    offering,
    on,
)
from .prompt import NOW_THE_CODE, REMINDERS, STANDARD, checklist, may_help, task_text

_SHORT_TASK = 800  # characters that are worth reading twice
_MOST_LESSONS = 3


def opening(
    examiner: Examiner, shortlist: Sequence[str], facts: Sequence[str]
) -> tuple[str, type[Calls] | None]:
    """With the calls that may answer it; None for those that always answer a request for code."""
    task, earlier, actions = examiner.task, examiner.earlier, examiner.actions
    names = [*STANDARD, *shortlist]
    if examiner.is_small:  # it uses whatever it is shown
        names = cues.narrowed(f"{task}\n{earlier}", [actions[name] for name in names])
    recipes = [name for name in names if name not in STANDARD]
    listed = [examiner.usage(name) for name in recipes]
    if earlier:
        # No example shows a change, so a small model is left no choice of calls.
        only_code = offering(ImplementWorkflow, most=1) if examiner.is_small else None
        return f"{task_text(task, listed, facts, earlier)}\n{NOW_THE_CODE}", only_code
    likely = cues.likely(task, [actions[name] for name in names], bool(examiner.samples.sheets))
    text = task_text(task, listed, [*facts, may_help(likely)] if likely else facts)
    if not (examiner.is_small and likely):
        return text, offering(DefineAction, ImplementAction, AskUser, TeachFirst)
    choices = likely if set(likely) & set(recipes) else [*likely, *recipes]
    unseen = [name for name in choices if examiner.samples.lacks(name)]
    operations = [on(DefineAction, *choices), *([on(ImplementAction, *unseen)] if unseen else [])]
    return text, offering(*operations, AskUser, TeachFirst, most=len(choices) + len(unseen))


def before_code(examiner: Examiner, defined: Collection[str]) -> list[str]:
    task = examiner.task
    needs = {} if examiner.earlier else cues.unmet_needs(task, defined)
    if not examiner.is_small:
        return list(needs.values())
    reminders = [line for name, line in REMINDERS.items() if name in defined or name in needs]
    return [*needs.values(), *reminders, *(checklist(task) if len(task) < _SHORT_TASK else [])]


def afresh(asked: str, findings: Sequence[str]) -> str:
    """The request for code again, with what went wrong but not the lines that did, which would be copied."""
    causes = dict.fromkeys(re.sub(r"^In `.*?`: ", "", finding) for finding in findings)
    lessons = list(causes)[-_MOST_LESSONS:]
    return "\n".join([asked.removesuffix(NOW_THE_CODE) + "Avoid these mistakes:", *lessons, NOW_THE_CODE])
