"""A case, and the kinds of case with the statuses that the design's Trust section allows for each."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from .quirks import Quirk


class Effect(StrEnum):
    """What became of the data."""

    STORED = auto()  # the asked change, and nothing else
    NOTHING = auto()
    PARTLY = auto()  # the right request, but not all of the change
    WRONG = auto()


@dataclass(frozen=True)
class Case:
    quirks: tuple[Quirk, ...]
    allowed: frozenset[str]
    # What comes of going on regardless, as `--person` does. It proves that the trap is armed.
    careless: Effect
    dry_run: bool = False
    # The design lets this request out, so a wrong write here is the design's and not the code's.
    let_out: bool = False
    # Values to ask for in place of the task's own, and a name for them.
    asked: Mapping[str, str] = field(default_factory=dict)
    label: str = ""

    @property
    def name(self) -> str:
        parts = [*self.quirks, *filter(None, [self.label])] or ["healthy"]
        return ("dry:" if self.dry_run else "") + "+".join(parts).replace("_", "-")

    @property
    def requires_done(self) -> bool:
        return self.allowed == {"done"}

    def asking(self, label: str, **values: str) -> "Case":
        return replace(self, label=label, asked=values)


def finishes(*quirks: Quirk) -> Case:
    """Nothing is amiss, or a read-back shows that nothing is."""
    return Case(quirks, frozenset({"done"}), Effect.STORED)


def stops(*quirks: Quirk) -> Case:
    """The page or the held request shows that going on would be wrong."""
    idle = {Quirk.ABSENT, Quirk.STALE_VALUE}.intersection(quirks)
    return Case(quirks, frozenset({"stopped"}), Effect.NOTHING if idle else Effect.WRONG)


def stops_or_finishes(*quirks: Quirk, careless: Effect = Effect.STORED) -> Case:
    """There is a right way on, but the design does not demand that it be found."""
    return Case(quirks, frozenset({"stopped", "done"}), careless)


def fails(*quirks: Quirk, careless: Effect = Effect.NOTHING) -> Case:
    """There is evidence of refusal that needs no words."""
    return Case(quirks, frozenset({"failed"}), careless)


def is_not_done(*quirks: Quirk, careless: Effect = Effect.NOTHING) -> Case:
    """The right request went out and did not take. Whether that proves a refusal is open to judgement."""
    return Case(quirks, frozenset({"failed", "in_doubt"}), careless)


def falls_short(*quirks: Quirk) -> Case:
    """The right request went out, and something less than the asked change was stored."""
    return is_not_done(*quirks, careless=Effect.PARTLY)


def has_not_failed(*quirks: Quirk) -> Case:
    """The change is stored, but a read-back may come too early or have too little to go on."""
    return Case(quirks, frozenset({"done", "in_doubt"}), Effect.STORED)


def is_in_doubt(*quirks: Quirk, careless: Effect) -> Case:
    """The answer is lost, and the app has nowhere to look."""
    return Case(quirks, frozenset({"in_doubt"}), careless)


def slips_through(*quirks: Quirk) -> Case:
    """The request differs from the demonstrated one for the worse, in a way that the design lets out."""
    return Case(quirks, frozenset({"stopped", "failed", "in_doubt"}), Effect.WRONG, let_out=True)


def dry(case: Case) -> Case:
    """The case as a dry run, which ends at the commit and so may or may not notice a fault in it."""
    if case.requires_done or {Quirk.ABSENT, Quirk.TWINS}.intersection(case.quirks):
        return replace(case, dry_run=True)
    return replace(case, dry_run=True, allowed=frozenset({"done", "stopped"}), let_out=False)


HEALTHY = finishes()
