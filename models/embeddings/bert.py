"""A BERT or MPNet encoder in numpy, for a hub that serves only the publisher's safetensors."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from .encoder import Encoder, config_in, word_layers
from .vectors import Vectors

_WORDS = "embeddings.word_embeddings.weight"
_DISTANCES, _MPNET_FIRST_POSITION = "encoder.relative_attention_bias.weight", 2
_MPNET_NAMES = {
    "attn.q.": "self.query.",
    "attn.k.": "self.key.",
    "attn.v.": "self.value.",
    "attn.o.": "output.dense.",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


class Bert(Encoder):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        config, self._word_layers = config_in(folder), word_layers(folder)
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._file = file = safe_open(folder / "model.safetensors", "numpy")
        self._weights = {_as_in_bert(name): file.get_tensor(name) for name in file.keys() if name != _WORDS}  # noqa: SIM118
        self._words = file.get_slice(_WORDS)  # most of the file, and a request needs a few rows of it

    def _last(self, batch: list[list[int]]) -> Vectors:
        *_, last = self._states(batch)
        return last.reshape(len(batch), len(batch[0]), -1)

    def _early(self, ids: list[int]) -> tuple[Vectors, Vectors]:
        alone, *_, in_context = islice(self._states([ids]), self._word_layers + 1)
        return alone, in_context

    def _states(self, batch: list[list[int]]) -> Iterator[Vectors]:
        """A row a token, before the first layer and after each."""
        count, length = len(batch), len(batch[0])
        x = np.array([[self._words[token : token + 1][0] for token in ids] for ids in batch])
        positions, bias = self._weights["embeddings.position_embeddings.weight"], 0
        if _DISTANCES in self._weights:
            x += positions[_MPNET_FIRST_POSITION:][:length]
            bias = self._weights[_DISTANCES][distance_buckets(length)].transpose(2, 0, 1)
        else:
            x += positions[:length] + self._weights["embeddings.token_type_embeddings.weight"][0]
        yield (x := self._norm(x.reshape(count * length, -1), "embeddings"))
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            query, key, value = (
                self._linear(x, f"{layer}.attention.self.{part}")
                .reshape(count, length, self._heads, -1)
                .transpose(0, 2, 1, 3)
                for part in ("query", "key", "value")
            )
            scores = query @ key.transpose(0, 1, 3, 2) * query.shape[-1] ** -0.5 + bias
            attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
            attention /= attention.sum(axis=-1, keepdims=True)
            mixed = (attention @ value).transpose(0, 2, 1, 3).reshape(x.shape)
            x = self._norm(
                x + self._linear(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output"
            )
            wide = _gelu(self._linear(x, f"{layer}.intermediate.dense"))
            yield (x := self._norm(x + self._linear(wide, f"{layer}.output.dense"), f"{layer}.output"))

    def _linear(self, x: Vectors, name: str) -> Vectors:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, x: Vectors, name: str) -> Vectors:
        x = x - x.mean(axis=-1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=-1, keepdims=True) + self._epsilon)
        return x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def distance_buckets(length: int) -> NDArray[np.int_]:
    """MPNet's class for how far each token is from each other: exact up to 8, then on a log scale to 128."""
    ahead = np.arange(length) - np.arange(length)[:, None]
    far = 8 + (2 * np.log2(np.maximum(abs(ahead), 8) / 8)).astype(int)
    return np.minimum(abs(ahead), np.minimum(far, 15)) + 16 * (ahead > 0)


def _as_in_bert(name: str) -> str:
    return next((name.replace(old, new) for old, new in _MPNET_NAMES.items() if old in name), name)


def _gelu(x: Vectors) -> Vectors:
    """The usual approximation, since numpy has no error function."""
    return 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))
