"""A run's repairs: those kept from earlier runs, those the user rejected, and those made now."""

import hashlib
from copy import copy
from typing import Literal

from pydantic import BaseModel

from ...browser.redaction import Redactor
from ...recipes.evidence import Fingerprint
from ...recipes.results import Repair
from ...recipes.words import describe_target
from ...store.repairs import Repairs
from .spec import RunSpec
from .step import StepState


class RepairAction(BaseModel):
    """What was done in place of finding the target by its name. It is stored, so fields are only added."""

    summary: str
    clicks: list[Fingerprint] = []  # controls to click first
    element: Fingerprint | None = None  # the control that took the target's place
    go_to: str | None = None  # an address to open first
    skip: bool = False
    anywhere: bool = False  # it is in another frame
    question: str = ""  # that a person answered, without the run's values
    answer: str = ""  # the button that they chose


class RunRepairs:
    def __init__(self, store: Repairs, spec: RunSpec, redact: Redactor) -> None:
        self._store, self._spec, self._redact = store, spec, redact
        self._stored = store.for_recipe(spec.recipe.name, spec.site)
        self._made: dict[str, tuple[str, Repair, RepairAction]] = {}

    @property
    def made(self) -> list[Repair]:
        return [repair for _, repair, _ in self._made.values()]

    def kept(self, turn: StepState, aspect: str = "") -> RepairAction | None:
        wanted = turn.report.key + aspect
        found = [one.action for one in self._stored if one.step_key == wanted and not one.rejected]
        found += [action.model_dump() for key, _, action in self._made.values() if key == wanted]
        return RepairAction.model_validate(found[-1]) if found else None

    def is_trusted(self, turn: StepState) -> bool:
        """Whether a person chose the step's repair, or it has worked before and no request can prove it."""
        key, provable = turn.report.key, bool(turn.evidence and turn.evidence.proves_commit)
        stored = [one.repair for one in self._stored if one.step_key == key and not one.rejected]
        made = [repair for step, repair, _ in self._made.values() if step == key]
        if made:
            return made[-1].way == "person"
        return bool(stored) and (stored[-1].way == "person" or (turn.step.commit and not provable))

    def copy(self) -> "RunRepairs":
        """For a run beside this one, whose repairs are not kept."""
        other = copy(self)
        other._made = dict(self._made)
        return other

    def rejected(self, turn: StepState, aspect: str = "") -> list[str]:
        """Summaries of what must not be tried at this step."""
        return [
            one.action["summary"]
            for one in self._stored
            if one.rejected and one.step_key == turn.report.key + aspect
        ]

    def add(
        self,
        turn: StepState,
        way: Literal["similarity", "model", "detour", "person"],
        action: RepairAction,
        aspect: str = "",
    ) -> None:
        """`aspect` sets apart a repair that is not about finding the target, such as closing an overlay."""
        spec, key = self._spec, turn.report.key + aspect
        action = RepairAction.model_validate(self._redact(action.model_dump()))
        turn.report.outcome, turn.report.note = "repaired", action.summary
        identity = hashlib.sha256(
            f"{spec.recipe.name} {spec.site} {key} {action.summary}".encode()
        ).hexdigest()[:10]
        if way != "person" and any(one.repair.id == identity for one in self._stored):
            return
        before = describe_target(turn.step.target) if turn.step.target else turn.report.words
        repair = Repair(
            id=identity,
            step=turn.report.number,
            block=turn.report.block,
            way=way,
            before=before,
            after=action.summary,
        )
        self._made[identity] = (key, repair, action)

    def forget(self, turn: StepState) -> None:
        """Those made at a step that then stopped."""
        self._made = {
            id: one for id, one in self._made.items() if one[0].partition(" ")[0] != turn.report.key
        }

    def keep(self) -> None:
        spec = self._spec
        for key, repair, action in self._made.values():
            self._store.keep(
                spec.recipe.name, spec.site, key, repair, action.model_dump(exclude_defaults=True)
            )
