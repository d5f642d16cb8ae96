"""Fitting every model ahead of need, and choosing the router's settings on requests that are held out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ..models.embeddings.embedders import Embedders
from ..models.hub import Progress
from .fitted.settings import Tuning, write_tuning
from .index.catalogue import Catalogue
from .profile import Profile, fill

CANDIDATES = [Tuning(preference=a, letters_share=b) for a, b in product((0.3, 1, 2), (0, 0.3, 0.6))]
FEWEST, MOST = 10, 300  # requests, to choose on and again to judge on
KEPT_FOR_FITTING = 2  # of each recipe's confirmed requests


@dataclass(frozen=True)
class Tuned:
    fitted: int  # recipes
    held_out: int = 0  # requests; none if there were too few
    right_before: int = 0
    right_after: int = 0

    @property
    def is_adopted(self) -> bool:
        return self.right_after > self.right_before


def tune(catalogue: Catalogue, embedders: Embedders, folder: Path, progress: Progress) -> Tuned:
    profiles = list(catalogue.profiles.values())
    for done, profile in enumerate(profiles, 1):
        catalogue.finder(profile).fit()
        progress("Fitting", done, len(profiles))
    catalogue.acts.fit()
    # The newer half of what was confirmed is left out. One part of it chooses, and the other judges.
    kept = {one: max(KEPT_FOR_FITTING, len(one.learned) // 2) for one in profiles}
    asked = [(fill(it.example, it.values), one.name) for one in profiles for it in one.learned[kept[one] :]]
    asked = asked[:: len(asked) // (2 * MOST) + 1]
    choosing, judging = asked[::2], asked[1::2]
    if len(judging) < FEWEST or not catalogue.meaning.available:
        return Tuned(len(profiles))
    earlier = [Profile(one.recipe, one.learned[: kept[one]]) for one in profiles]

    def right(tuning: Tuning, requests: Sequence[tuple[str, str]]) -> int:
        trial = Catalogue(earlier, embedders, tuning=tuning)
        return sum(trial.nearest(text, 1)[0].profile.name == name for text, name in requests)

    scores = {}
    for done, candidate in enumerate([catalogue.tuning, *CANDIDATES], 1):
        scores[candidate] = right(candidate, choosing)
        progress("Trying settings", done, len(CANDIDATES) + 1)
    best = max(scores, key=scores.__getitem__)
    tuned = Tuned(len(profiles), len(judging), right(catalogue.tuning, judging), right(best, judging))
    if tuned.is_adopted:
        write_tuning(folder, best)
    return tuned
