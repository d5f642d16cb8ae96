"""A sentence encoder: tokens in, and the mean of their vectors out. A runtime supplies the layers."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from .vectors import Vectors, unit

MAX_TOKENS = 128
WORD_DEPTH = 0.6  # of the layers; the last ones blur each word into the sentence's topic. Set on SNIPS
_TOKENS_AT_ONCE = 512  # more would not fit the processor's cache


def config_in(folder: Path) -> dict:
    return json.loads((folder / "config.json").read_bytes())


def word_layers(folder: Path) -> int:
    return round(config_in(folder)["num_hidden_layers"] * WORD_DEPTH)


class Encoder(ABC):
    def __init__(self, folder: Path) -> None:
        self._width = config_in(folder)["hidden_size"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    @abstractmethod
    def _last(self, batch: list[list[int]]) -> Vectors:
        """For each text and token, after the last layer."""

    @abstractmethod
    def _early(self, ids: list[int]) -> tuple[Vectors, Vectors]:
        """For each token, before the first layer and after `word_layers`."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)  # texts of one length need no padding
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        vectors = np.empty((len(texts), self._width), np.float32)
        for length, indices in by_length.items():
            for start, end in pairwise([*range(0, len(indices), _TOKENS_AT_ONCE // length), len(indices)]):
                vectors[indices[start:end]] = self._last([tokens[at] for at in indices[start:end]]).mean(
                    axis=1
                )
        return unit(vectors)

    def words(self, text: str, spans: Sequence[tuple[int, int]]) -> tuple[Vectors, Vectors]:
        """Unit vectors for these parts of the text: by themselves, and in their context."""
        encoding = self._tokenizer.encode(text)
        alone, in_context = self._early(encoding.ids)
        within = np.array([[a < end and start < b for a, b in encoding.offsets] for start, end in spans])
        return unit(within @ alone), unit(within @ in_context)
