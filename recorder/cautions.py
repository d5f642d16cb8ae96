"""What cannot be replayed, said at once while teaching, and what may not be, said in the review."""

from collections.abc import Iterator, Mapping, Sequence

from ..recipes.evidence import Evidence, StepEvidence, step_keys
from ..recipes.recipe import Recipe
from ..recipes.steps import Step, walk
from ..recipes.target import Target
from ..recipes.template import pieces, placeholders
from ..recipes.values import fold
from ..recipes.words import describe_step
from .capture.events import Brief, Event
from .gestures.merge import Gesture
from .params.sentence import Sentence


def caution_for(event: Event) -> str | None:
    if event.kind == "unreachable":
        return f"What you do inside <{event.value}> cannot be recorded: it is a closed shadow root."
    if event.kind == "unreadable":
        return "That cannot be read: point at one value that is no secret, or at a table or a list."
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
    brief: Brief, recipe: Recipe, evidence: Evidence, gestures: Mapping[str, Gesture]
) -> Iterator[str]:
    """`gestures` has each step's, by its key."""
    keys = step_keys(recipe)
    for number, step in enumerate(walk(recipe.steps), 1):
        gesture, shown = gestures.get(keys[id(step)]), evidence.steps.get(keys[id(step)])
        for doubt in _doubts_about(step, gesture, shown) if gesture and shown else ():
            yield f"Step {number} ({describe_step(step)}): {doubt}"
    for name in (
        brief.params.keys() - recipe.params.keys() - {n for one in recipe.steps for n in one.outputs()}
    ):
        yield f"{name} was not seen in the demonstration, so it is not a parameter."
    for word in _unused_values(recipe):
        yield (
            f'"{word}" in your sentence is not a parameter, since no step typed, chose or clicked it. '
            "If it should vary, write it as the page does."
        )


def _unused_values(recipe: Recipe) -> list[str]:
    """What looks like a value in the rest of the sentence, and is no control's name."""
    rest = " | ".join(piece for piece in pieces(next(iter(recipe.examples), "")) if isinstance(piece, str))
    controls = fold(" ".join(step.target.name for step in walk(recipe.steps) if step.target))
    words = [word for word in Sentence(rest).likely_values if "|" not in word and fold(word) not in controls]
    return [word for word in dict.fromkeys(words) if not any(word in other != word for other in words)]


def _doubts_about(step: Step, gesture: Gesture, shown: StepEvidence) -> Iterator[str]:
    if step.commit and gesture.was_refused and not shown.messages:
        yield "the app seemed to refuse it while you taught. Teach it again with other values."
    elif step.commit and not shown.can_be_checked:
        yield "it sent nothing and the page gave no sign, so runs will be done but not checked."
    if step.target and _is_fixed_record(step.target) and not _is_known_by_label(gesture):
        yield "it will always be this record. To vary it, name it in --say or with --param."
    has_address = bool(shown.element and shown.element.get("href"))
    if step.target and step.target.nth and not (step.target.counted or has_address):
        yield "several controls look the same, so it is known by its position."


def _is_known_by_label(gesture: Gesture) -> bool:
    """As a menu's entry is, or a field whose row links to no record."""
    element = gesture.element
    if not element or not element.is_field:
        return element is not None and element.in_popup and element.role != "option"
    return not any(row.column and row.key.get("route") for row in element.row_texts)


def _is_fixed_record(target: Target) -> bool:
    in_table = target.scope is not None and target.scope.column is not None
    return (in_table or target.record or target.row is not None) and not any(
        map(placeholders, target.naming())
    )
