"""A run's repairs: those kept from earlier runs, those the user rejected, and those made now."""

import hashlib
from typing import Literal

from pydantic import BaseModel

from ..recipes.evidence import Fingerprint
from ..recipes.results import Repair
from ..recipes.words import describe_target
from .run import Run, Turn


class Remedy(BaseModel):
    """What was done in place of finding the target by its name. It is stored, so fields are only added."""

    summary: str
    clicks: list[Fingerprint] = []  # controls to click first
    element: Fingerprint | None = None  # the control that took the target's place
    go_to: str | None = None  # an address to open first
    skip: bool = False
    anywhere: bool = False  # it is in another frame


class Repairs:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._stored = run.services.home.repairs.for_recipe(run.order.recipe.name, run.order.site)
        self._made: dict[str, tuple[str, Repair, Remedy]] = {}

    @property
    def made(self) -> list[Repair]:
        return [repair for _, repair, _ in self._made.values()]

    def kept(self, turn: Turn) -> Remedy | None:
        found = [one.remedy for one in self._stored if one.step_key == turn.report.key and not one.rejected]
        found += [remedy.model_dump() for key, _, remedy in self._made.values() if key == turn.report.key]
        return Remedy.model_validate(found[-1]) if found else None

    def rejected(self, turn: Turn, aspect: str = "") -> list[str]:
        """Summaries of what must not be tried at this step."""
        return [
            one.remedy["summary"]
            for one in self._stored
            if one.rejected and one.step_key == turn.report.key + aspect
        ]

    def add(
        self,
        turn: Turn,
        way: Literal["similarity", "model", "detour", "person"],
        remedy: Remedy,
        aspect: str = "",
    ) -> None:
        """`aspect` sets apart a repair that is not about finding the target, such as closing an overlay."""
        order, key = self._run.order, turn.report.key + aspect
        remedy = Remedy.model_validate(self._run.redact(remedy.model_dump()))
        turn.report.outcome, turn.report.note = "repaired", remedy.summary
        identity = hashlib.sha256(
            f"{order.recipe.name} {order.site} {key} {remedy.summary}".encode()
        ).hexdigest()[:10]
        if any(one.repair.id == identity for one in self._stored):
            return
        before = describe_target(turn.step.target) if turn.step.target else turn.report.words
        repair = Repair(
            id=identity,
            step=turn.report.number,
            block=turn.report.block,
            way=way,
            before=before,
            after=remedy.summary,
        )
        self._made[identity] = (key, repair, remedy)

    def keep(self) -> None:
        order = self._run.order
        for key, repair, remedy in self._made.values():
            self._run.services.home.repairs.keep(
                order.recipe.name, order.site, key, repair, remedy.model_dump(exclude_defaults=True)
            )
