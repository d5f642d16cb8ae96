"""Finding values by a recipe's learned examples: each word is like those of a value, or like the rest."""

import heapq
import re
from collections.abc import Sequence
from itertools import dropwhile, groupby

import numpy as np

from ...models.embeddings.embedders import Embedder
from ...models.embeddings.vectors import Vectors
from ...recipes.template import Hole, pieces
from ...store.wordings.learned import Learned
from ..text.lexicon import CJK
from ..text.wording import Span
from .ridge import Ridge

# Set on the tuning part of the SNIPS benchmark.
ITSELF, LEFT, RIGHT, SHAPE = 0.3, 0.3, 0.2, 0.35  # the weight of each, against 1 for the word in its context
FOR_A_VALUE = 0.15  # most words are in no value, which the scores lean to
RARITY = 0.45  # how far a parameter with few words in the examples is made up for
NEW_VALUE, SECOND_VALUE = 0.25, 0.4  # the cost of beginning one, and of doing so again for one parameter
_BEAM = 8
_WORD = re.compile(rf"[{CJK}]|[^\W{CJK}]+(?:['’.@-][^\W{CJK}]+)*|\S")
_NO_VALUE = 0


class Tagger:
    def __init__(self, examples: Sequence[Learned], embedder: Embedder) -> None:
        self._embedder = embedder
        self._names = ["", *sorted({name for example in examples for name in example.values})]
        openings = {text.partition(" ")[0] for example in examples for text in example.values.values()}
        self._leading_up = {"the", "a", "an", "to"} - openings
        vectors, labels = [], []
        for text, values in map(_written_out, examples):
            words = list(_WORD.finditer(text))
            vectors.append(self._features(text, words))
            for word in words:
                inside = (name for (start, end), name in values if start <= word.start() < end)
                labels.append(self._names.index(next(inside, "")))
        self._ridge = Ridge(np.vstack(vectors), labels)
        counts = np.bincount(labels)[1:].clip(1)
        self._weights = np.array([1, *(counts.mean() / counts) ** RARITY])

    def values(self, request: str) -> tuple[dict[str, str], float]:
        """The words for each parameter, and the lead of this reading over the next best."""
        words = list(_WORD.finditer(request))
        ways: list[tuple[float, tuple[int, ...]]] = [(0, ())]
        for scores in self._ridge.scores(self._features(request, words)):
            longer = (
                (total + score - _cost(way, label), (*way, label))
                for total, way in ways
                for label, score in enumerate(np.multiply(scores, self._weights).tolist())
            )
            ways = heapq.nlargest(_BEAM, longer)
        (best, way), (second, _), *_ = ways
        values: dict[str, str] = {}
        for label, group in groupby(zip(way, words, strict=True), key=lambda pair: pair[0]):
            run = [*dropwhile(lambda word: word[0] in self._leading_up, (word for _, word in group))]
            if label != _NO_VALUE and run and (text := request[run[0].start() : run[-1].end()].strip(",.?!")):
                values.setdefault(self._names[label], text.strip())
        return values, best - second

    def _features(self, text: str, words: list[re.Match[str]]) -> Vectors:
        alone, in_context = self._embedder.words(text, [word.span() for word in words])
        shapes = np.eye(4, dtype=np.float32)[[_shape(word) for word in words]]
        beside = np.pad(np.hstack([alone, shapes / 2]), ((1, 1), (0, 0)))
        features = np.hstack(
            [in_context, ITSELF * alone, LEFT * beside[:-2], RIGHT * beside[2:], SHAPE * shapes]
        )
        return features / np.linalg.norm(features, axis=1, keepdims=True)


def _cost(way: tuple[int, ...], label: int) -> float:
    if label == _NO_VALUE:
        return FOR_A_VALUE
    return 0 if way[-1:] == (label,) else NEW_VALUE + SECOND_VALUE * (label in way)


def _shape(word: re.Match[str]) -> int:
    first = word[0][0]
    return [first.isdigit(), first.isupper() and word.start() > 0, first.isalnum(), True].index(True)


def _written_out(example: Learned) -> tuple[str, list[tuple[Span, str]]]:
    text, values = "", []
    for piece in pieces(example.example):
        part = example.values.get(piece.name, "") if isinstance(piece, Hole) else piece
        values += [((len(text), len(text + part)), piece.name)] if isinstance(piece, Hole) else []
        text += part
    return text, values
