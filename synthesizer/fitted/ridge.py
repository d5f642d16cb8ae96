"""Learning from a few examples at the moment of asking: kernel ridge regression, which needs no training."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...models.embeddings.vectors import Vectors, unit

SLACK = 0.1  # how far an example's own label may be missed. Set on the tuning parts of CLINC150 and SNIPS
LETTERS_SHARE = 0.3  # of a sentence's likeness to another; the rest is the embedding's
_BUCKETS = 4096


def with_letters(texts: Sequence[str], embedded: Vectors | None, share: float = LETTERS_SHARE) -> Vectors:
    """Unit vectors that also count shared words, pairs of words and runs of four letters."""
    letters = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(letters, texts, strict=True):
        words = re.findall(r"\w+|[^\w\s]", text.casefold())
        runs = (f"<{word}>"[at : at + 4] for word in words for at in range(len(word) - 1))
        pieces = (*words, *map(" ".join, pairwise(words)), *(f"#{run}" for run in runs))
        row[[zlib.crc32(piece.encode(errors="replace")) % _BUCKETS for piece in pieces]] = 1
    if embedded is None:
        return unit(letters)
    return np.hstack([(1 - share) ** 0.5 * embedded, share**0.5 * unit(letters)])


class Ridge:
    def __init__(self, examples: Vectors, labels: Sequence[int]) -> None:
        """`examples` are unit vectors, and labels are counted from 0."""
        self._examples = examples
        kernel = self._likeness(examples) + SLACK * np.eye(len(labels))
        self._weights = np.linalg.solve(kernel, np.eye(max(labels) + 1)[list(labels)])

    def scores(self, asked: Vectors) -> list[list[float]]:
        """For each vector, about 1 for its label and about 0 for the others."""
        return (self._likeness(asked) @ self._weights).tolist()

    def _likeness(self, vectors: Vectors) -> Vectors:
        return np.exp(vectors @ self._examples.T - 1)
