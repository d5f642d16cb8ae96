"""Each gesture as what it put in or chose, so that the fields of a request can be traced to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...browser.network.request import Request
from ...browser.provenance.showing import Past
from ...browser.provenance.sources import Act, Context, Sources, is_option
from ...recipes.params import Param
from ...recipes.steps import Step, selects_row
from ...recipes.template import placeholders, render
from ...recipes.values import Value, fold
from ..gestures.merge import READS, Gesture


@dataclass
class Earlier:
    """The run that a demonstration goes on from."""

    past: Past
    params: dict[str, Param]  # the recipe's, each with the run's value for its example


@dataclass
class Taught:
    """The gestures of a task, each with the step that it became."""

    steps: dict[Gesture, Step]
    values: Mapping[str, Value]
    typed: Mapping[str, str]  # into secret fields, by element id
    login: Sequence[Gesture] = ()  # its last page may have loaded the records
    past: Past | None = None  # then the first gesture opened nothing

    def __post_init__(self) -> None:
        self.gestures = list(self.steps)
        self.requests = [request for one in (*self.login, *self.gestures) for request in one.requests]
        first = self.past.last_id + 1 if self.past else 1
        self.acts = {one: self._act(one, f"s{number}") for number, one in enumerate(self.gestures, first)}
        if self.past:
            self.requests[:0] = self.past.requests

    def ends_task(self, gesture: Gesture) -> bool:
        """A person who hands a run back may be in the middle of it."""
        is_whole = not self.past or fold(gesture.label) in self.past.commit_labels
        return is_whole and gesture is self.gestures[-1]

    def before(self, gesture: Gesture) -> Sequence[Gesture]:
        return self.gestures[: self.gestures.index(gesture)]

    def after(self, gesture: Gesture) -> Sequence[Gesture]:
        return self.gestures[self.gestures.index(gesture) + 1 :]

    def following(self, gesture: Gesture) -> Gesture | None:
        return next(iter(self.after(gesture)), None)

    def sources(self, gesture: Gesture, request: Request | None = None) -> Sources:
        acts = [self.acts[one] for one in (*self.before(gesture), gesture) if one.kind not in READS]
        if self.past:
            acts[:1] = self.past.acts
        return Sources(
            acts, self.requests, request.started if request else gesture.event.at, set(self.typed.values())
        )

    def _act(self, gesture: Gesture, id: str) -> Act:
        element, step = gesture.element, self.steps[gesture]
        context = (element.context if element else None) or Context()
        act = Act(id, gesture.kind, context, gesture.page, self._texts(gesture, context))
        act.ticked = gesture.event.ticked if gesture.kind == "check" else None
        act.adds = bool(getattr(step.action, "at", None))
        if (target := step.target) and (target.names_record or target.counted):
            template = target.row if target.row is not None else target.name
            is_known = set(placeholders(template)) <= set(self.values) and not target.counted
            act.record = (
                render(template, self.values) if is_known else next(iter(context.cells), gesture.label)
            )
            act.is_option, act.in_row = is_option(target, context), target.row is not None
            if selects_row(step):
                act.tick_row()
        elif step.kind == "open" and (
            names := [name for name in placeholders(step.action) if name in self.values]
        ):
            act.record = render(f"{{{names[-1]}}}", self.values)
        return act

    def _texts(self, gesture: Gesture, context: Context) -> dict[str, list[str]]:
        event = gesture.event
        match gesture.kind:
            case "fill" if getattr(self.steps[gesture].action, "at", None):
                return {"text": [event.added]}
            case "fill" | "slide":
                return {"text": [self.typed.get(event.element.id if event.element else "", event.value)]}
            case "select":
                return {"value": ["\n".join(context.chosen)], "text": ["\n".join(event.values)]}
            case "upload":
                return {"text": ["\n".join(event.values)]}
            case "drag":
                return {"text": [event.destination.name if event.destination else ""]}
            case "pick_day":
                return {"text": [event.day or ""]}
            case _:
                answers = [text for dialog in gesture.of("dialog") for text in dialog.values]
                return {"text": answers} if answers else {}
