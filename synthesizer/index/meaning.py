"""What embeddings say about a request and the library. With none installed, nothing is like anything."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...models.embeddings.embedders import Embedder, Embedders
from ..profile import Profile
from ..text.lexicon import is_cjk

if TYPE_CHECKING:
    from ...models.embeddings.vectors import Vectors
    from ..fitted.tagging import Tagger

MULTILINGUAL_EXCESS = 0.08  # its cosines run this much higher than the English model's, on CLINC150
UNRELATED = 0.2  # the cosine of two short texts that have nothing to do with each other
TRANSLATION, TRANSLATION_LEAD = 0.8, 0.05
TAGGED_FROM = 6  # examples with their values, for a tagger to be worth asking
MOST_EXAMPLES = 16  # of one recipe, to learn from while a request waits


class Meaning:
    def __init__(
        self, profiles: Sequence[Profile], embedders: Embedders | None, letters_share: float
    ) -> None:
        self._profiles, self.letters_share = profiles, letters_share
        english, multilingual = (
            (one if one.installed else None for one in embedders.both) if embedders else (None, None)
        )
        self._english, self._multilingual = english or multilingual, multilingual
        self._groups: dict[bool, list[tuple[Embedder, list[int], Vectors]]] = {}
        self._closeness: dict[Profile, float] = {}
        self._taggers: dict[tuple[Profile, Embedder], Tagger] = {}

    @property
    def available(self) -> bool:
        return self._english is not None

    @property
    def for_replies(self) -> Embedder | None:
        """The multilingual one is the quicker, and was trained on paraphrases."""
        return self._multilingual or self._english

    def covers(self, request: str) -> bool:
        """Whether every recipe can be compared with the request."""
        return sum(len(indices) for _, indices, _ in self._grouped(is_cjk(request))) == len(self._profiles)

    def similarities(self, request: str) -> list[float]:
        """To the mean of each recipe's sentences."""
        similarities = [0.0] * len(self._profiles)
        for embedder, indices, centres in self._grouped(is_cjk(request)):
            excess = MULTILINGUAL_EXCESS if embedder is self._multilingual else 0
            for index, cosine in zip(
                indices, (centres @ embedder.embed([request])[0] - excess).tolist(), strict=True
            ):
                similarities[index] = cosine
        return similarities

    def similarity(self, text: str, profile: Profile) -> float:
        if not (embedder := self._for(text, *profile.taught)):
            return 0
        excess = MULTILINGUAL_EXCESS if embedder is self._multilingual else 0
        return (
            float(self._centres(embedder, [self._profiles.index(profile)])[0] @ embedder.embed([text])[0])
            - excess
        )

    def closeness(self, profile: Profile) -> float:
        """How like the rest each of its sentences is, on average. Values draw a recipe's requests apart."""
        if profile not in self._closeness and (embedder := self._for(*profile.taught)):
            from ...models.embeddings.vectors import unit

            vectors = embedder.embed(profile.sentences, keep=True)
            self._closeness[profile] = float((unit(vectors.sum(0) - vectors) * vectors).sum(1).mean())
        return self._closeness.get(profile, 1)

    def preferences(self, request: str, rivals: list[Profile]) -> list[float]:
        """From about 0 to 1 for each. Unlike a similarity, it goes by what sets their sentences apart."""
        own = [(profile.sentences[:2] + profile.sentences[2:][-MOST_EXAMPLES:]) for profile in rivals]
        sentences = [text for texts in own for text in texts]
        if not (embedder := self._for(request, *sentences)):
            return [0] * len(rivals)
        from ..fitted.ridge import Ridge, with_letters

        labels = [label for label, texts in enumerate(own) for _ in texts]
        examples = with_letters(sentences, embedder.embed(sentences, keep=True), self.letters_share)
        asked = with_letters([request], embedder.embed([request]), self.letters_share)
        return Ridge(examples, labels).scores(asked)[0]

    def tagger(self, request: str, profile: Profile) -> "Tagger | None":
        examples = [one for one in profile.filled if one.values][-MOST_EXAMPLES:]
        embedder = self._for(request, *(one.example for one in examples))
        if len(examples) < TAGGED_FROM or not embedder:
            return None
        if (profile, embedder) not in self._taggers:
            from ..fitted.tagging import Tagger

            self._taggers[profile, embedder] = Tagger(examples, embedder)
        return self._taggers[profile, embedder]

    def likeness(self, text: str, seen: list[str], passing: Sequence[str] = ()) -> float:
        """How much the text is the same kind of thing as one of those, from 0 to 1.

        The `passing` are not kept.
        """
        seen = seen[:MOST_EXAMPLES]
        if not (embedder := self._for(text, *seen, *passing)) or not (seen or passing):
            return 0
        own, others = embedder.embed([text])[0], [*embedder.embed(seen, keep=True), *embedder.embed(passing)]
        return max(0.0, max(float(one @ own) for one in others) - UNRELATED)

    def translation(self, text: str, among: list[str]) -> str | None:
        """The one of these that says the same as the text, in another language."""
        if not self._multilingual or not among:
            return None
        cosines = self._multilingual.embed(among, keep=True) @ self._multilingual.embed([text])[0]
        (best, word), *others = sorted(zip(cosines.tolist(), among, strict=True), reverse=True)
        clear = all(best - other >= TRANSLATION_LEAD for other, _ in others)
        return word if best >= TRANSLATION and clear else None

    def _for(self, *texts: str) -> Embedder | None:
        return self._multilingual if is_cjk("".join(texts)) else self._english

    def _grouped(self, foreign: bool) -> "list[tuple[Embedder, list[int], Vectors]]":
        """The recipes by the model that compares them with an English request, or with any other."""
        if foreign not in self._groups:
            members: dict[Embedder, list[int]] = {}
            for index, profile in enumerate(self._profiles):
                across = foreign or any(map(is_cjk, profile.taught))
                if embedder := self._multilingual if across else self._english:
                    members.setdefault(embedder, []).append(index)
            self._groups[foreign] = [
                (one, indices, self._centres(one, indices)) for one, indices in members.items()
            ]
        return self._groups[foreign]

    def _centres(self, embedder: Embedder, indices: list[int]) -> "Vectors":
        import numpy as np

        sentences = [self._profiles[index].sentences for index in indices]
        vectors = embedder.embed([text for own in sentences for text in own], keep=True)
        sums = np.add.reduceat(vectors, np.cumsum([0, *map(len, sentences[:-1])]))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)
