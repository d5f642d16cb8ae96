"""What code alone makes of a request."""

from dataclasses import dataclass

from ..plan import Plan
from ..profile import Profile

MOST_OPTIONS = 3
SEVERAL_FIT, UNLIKE = "More than one recipe fits.", "It is not worded like any example."


@dataclass(frozen=True)
class Outcome:
    plan: Plan  # `no_match` has the bare reason
    sure: bool = False  # so that a model has nothing to add
    alike: Profile | None = None  # a reading recipe that is plainly meant, even if its values are in doubt
    tagged: bool = False  # the values that it offers were found by learned examples
