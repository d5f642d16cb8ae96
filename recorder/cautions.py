"""What cannot be replayed, said at once while teaching, and what may not be, said in the review."""

from collections.abc import Iterator, Mapping, Sequence

from ..recipes.evidence import StepEvidence
from ..recipes.recipe import Recipe
from ..recipes.steps import Step
from ..recipes.target import Target
from ..recipes.template import placeholders
from ..recipes.words import describe_step
from .events import Brief, Event
from .gestures import Gesture


def caution_for(event: Event) -> str | None:
    if event.kind == "unreachable":
        return f"What you do inside <{event.value}> cannot be recorded: it is a closed shadow root."
    if event.canvas:
        return "A click on a drawing (canvas) is replayed at its middle, not where you clicked."
    if (
        event.kind == "click"
        and event.element
        and event.element.reacts
        and not event.element.nth
        and event.element.name
    ):
        return f'"{event.element.name}" could not be found again by its name, so a run may stop there.'
    return None


def cautions(events: Sequence[Event]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(caution_for, events))))


def doubts(
    brief: Brief, recipe: Recipe, task: Sequence[Gesture], shown: Mapping[Gesture, StepEvidence]
) -> Iterator[str]:
    for number, (gesture, step) in enumerate(zip(task, recipe.steps, strict=True), 1):
        for doubt in _doubts_about(step, gesture, shown[gesture]):
            yield f"Step {number} ({describe_step(step)}): {doubt}"
    for name in brief.params.keys() - recipe.params.keys():
        yield f"{name} was not seen in the demonstration, so it is not a parameter."


def _doubts_about(step: Step, gesture: Gesture, shown: StepEvidence) -> Iterator[str]:
    refused = any(call.may_write and (call.complaint or (call.status or 0) >= 400) for call in gesture.calls)
    if step.commit and refused:
        yield "the app seemed to refuse it while you taught. Teach it again with other values."
    elif step.commit and not shown.can_be_checked:
        yield "the app gave no sign that it worked, so runs will be done but not checked."
    if step.target and _is_fixed_record(step.target, step.commit):
        yield "it will always be this record. To vary it, name it in --say or with --param."
    if step.target and step.target.nth:
        yield "several controls look the same, so it is known by its position."
    had, typed = gesture.event.had, gesture.event.value
    if step.kind == "fill" and not step.action.at and "\n" in had and had[:20] == typed[:20]:
        yield "you edited the middle of a text, and a run replaces the whole of it."


def _is_fixed_record(target: Target, commit: bool) -> bool:
    in_table = target.scope is not None and target.scope.column is not None
    return (in_table or target.record or (commit and target.row is not None)) and not any(
        map(placeholders, target.naming())
    )
