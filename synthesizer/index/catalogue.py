"""The library as the planner sees it: indexed, so that its size costs a request little."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...models.embeddings.embedders import Embedders
from ..fitted.settings import Tuning, read_tuning
from ..profile import Profile
from ..text.lexicon import is_cjk
from ..text.tokens import Token, tokens
from ..text.wording import verbs_of
from .examples import Shape
from .meaning import Meaning

if TYPE_CHECKING:
    from ..fitted.acts import Acts
    from ..fitted.finder import Finder

# Set on the tuning part of the CLINC150 benchmark.
WORDS_SHARE = 0.15  # of the similarity; the rest is the embedding's
RIVALS, USUAL_CLOSENESS = 8, 0.65
_BY_WORDS_ALONE = 4  # places on a shortlist that go to shared words, since values can mislead an embedding


@dataclass(frozen=True)
class Near:
    profile: Profile
    similarity: float  # without embeddings it stays below every threshold
    cosine: float = 0  # of the embeddings alone
    shared: float = 0  # how much of the request is its own words


class Catalogue:
    def __init__(
        self,
        profiles: Iterable[Profile],
        embedders: Embedders | None = None,
        fitted: Path | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        """`fitted` is a folder for the models that are fitted on the recipes."""
        self._fitted, self._finders = fitted, dict[str, "Finder"]()
        self.tuning = tuning or read_tuning(fitted)
        self.profiles = {profile.name: profile for profile in profiles}
        self._listed = list(self.profiles.values())
        self.meaning = Meaning(self._listed, embedders, self.tuning.letters_share)

    def finder(self, profile: Profile) -> "Finder":
        from ..fitted.finder import Finder

        if profile.name not in self._finders:
            self._finders[profile.name] = Finder(profile, self._fitted, self.meaning.likeness)
        return self._finders[profile.name]

    @cached_property
    def acts(self) -> "Acts":
        from ..fitted.acts import Acts

        return Acts(self.meaning.for_replies)

    @cached_property
    def verbs(self) -> frozenset[str]:
        return verbs_of(
            profile.recipe for profile in self._listed if profile.recipe.params or not profile.reads
        )

    @cached_property
    def secrets(self) -> frozenset[str]:
        params = (item for profile in self._listed for item in profile.recipe.params.items())
        return frozenset(name for name, param in params if param.type == "secret")

    def shapes_within(self, request: str) -> list[Shape]:
        lowered = request.lower()
        return [shape for shape in self._shapes if shape.mark in lowered]

    def knows_any(self, senses: Iterable[str]) -> bool:
        return any(sense in self._holders for sense in senses)

    def nearest(self, request: str, count: int) -> list[Near]:
        """The most similar first."""
        shared, cosines = self._shared_words(request), self.meaning.similarities(request)
        scores = [(1 - WORDS_SHARE) * cosine for cosine in cosines]
        for index, share in shared.items():
            scores[index] += WORDS_SHARE * share
        self._tell_apart(request, scores, cosines)
        by_words = heapq.nlargest(_BY_WORDS_ALONE * count // 8, shared, key=shared.__getitem__)
        best = heapq.nlargest(count, range(len(scores)), key=scores.__getitem__)
        chosen = sorted(
            [*dict.fromkeys([*best[:1], *by_words, *best])][:count], key=lambda index: -scores[index]
        )
        return [
            Near(self._listed[index], scores[index], cosines[index], shared.get(index, 0)) for index in chosen
        ]

    def belonging(self, near: Near) -> float:
        """Its cosine, as if the recipe's own examples were as close to each other as is usual."""
        return near.cosine * (USUAL_CLOSENESS / max(self.meaning.closeness(near.profile), 0.2)) ** 0.5

    def _tell_apart(self, request: str, scores: list[float], cosines: list[float]) -> None:
        """Ranks anew the nearest recipes with many examples. The best score stays, to say if any is meant."""
        nearest = heapq.nlargest(RIVALS, range(len(scores)), key=scores.__getitem__)
        rivals = [index for index in nearest if self._listed[index].is_broad and cosines[index]]
        if len(rivals) > 1:
            preferences = self.meaning.preferences(request, [self._listed[index] for index in rivals])
            anew = [
                cosines[i] + self.tuning.preference * one for i, one in zip(rivals, preferences, strict=True)
            ]
            excess = max(anew) - scores[rivals[0]]
            for index, score in zip(rivals, anew, strict=True):
                scores[index] = score - excess
            floor = min(anew) - excess
            for index in set(range(len(scores))) - set(nearest):
                scores[index] = min(scores[index], floor) if self._listed[index].is_broad else scores[index]

    @cached_property
    def _shapes(self) -> list[Shape]:
        return [Shape(profile.recipe, example) for profile in self._listed for example in profile.examples]

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for index, profile in enumerate(self._listed):
            for term in {*profile.senses, *(pair for word in profile.words for pair in _pairs(word))}:
                holders[term].append(index)
        return dict(holders)

    def _shared_words(self, request: str) -> dict[int, float]:
        """For each recipe, how much of the request is its own words. A rare word counts for more."""
        found = [token for token in tokens(request) if token.kind != "quoted"]
        terms = {term for token in found for term in [*token.senses, *_pairs(token)]}
        weights = {
            term: math.log(1 + len(self._listed) / len(self._holders.get(term, [0])))
            for term in sorted(terms)
        }
        shared: dict[int, float] = defaultdict(float)
        total = sum(weights.values())
        for term, weight in weights.items():
            for index in self._holders.get(term, ()):
                shared[index] += weight / total
        return shared


def _pairs(token: Token) -> list[str]:
    """Of characters, which stand in for the words of Chinese and Japanese that the lexicon lacks."""
    unknown = token.kind == "plain" and is_cjk(token.text)
    return [token.text[index : index + 2] for index in range(len(token.text) - 1)] if unknown else []
