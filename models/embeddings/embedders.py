"""Sentence embeddings from two local models: one for English, one for comparing across languages."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...store.home import Home
from ..errors import ModelError
from ..extras import require
from ..hub import NotServed, Progress, fetch, link_or_copy, replacing

if TYPE_CHECKING:
    from .encoder import Encoder
    from .vectors import Vectors

SOURCES = {
    "english": "sentence-transformers/all-mpnet-base-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
HOW_TO_INSTALL = "Run `showonce model install --embeddings` to match requests by meaning."
_DESCRIPTIONS, _READY, _WEIGHTS = ("config.json", "tokenizer.json"), "onnx/model.onnx", "model.safetensors"
_IN_MEMORY = 20_000  # vectors of up to 3 kB


class Embedder:
    """Loads its model at the first text that it has not met."""

    def __init__(self, home: Home, kind: str) -> None:
        self.kind, self._home = kind, home
        self._folder = home.models / f"embeddings-{kind}"
        self._vectors: dict[str, Vectors] = {}

    @property
    def installed(self) -> bool:
        return self._folder.is_dir()

    def install(self, progress: Progress) -> Path:
        require("embeddings")
        from .onnx_encoder import with_word_outputs

        get = partial(fetch, self._home, SOURCES[self.kind], progress=progress)
        with replacing(self._folder) as staged:
            for file in get(_DESCRIPTIONS):
                link_or_copy(file, staged / file.name)
            try:
                with_word_outputs(get([_READY])[0], staged)
            except (NotServed, ValueError):
                link_or_copy(get([_WEIGHTS])[0], staged / _WEIGHTS)
        return self._folder

    def embed(self, texts: Sequence[str], keep: bool = False) -> "Vectors":
        """A unit vector a row. `keep` caches them on disk, which is for recipes and not for requests."""
        if not self._vectors:
            require("embeddings")
        import numpy as np

        if len(self._vectors) > _IN_MEMORY:
            self._vectors.clear()
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(self._kept(new) if keep else zip(new, self._model.encode(new), strict=True))
        return np.array([self._vectors[text] for text in texts])

    def words(self, text: str, spans: Sequence[tuple[int, int]]) -> "tuple[Vectors, Vectors]":
        """Unit vectors for these parts of the text: by themselves, and in their context."""
        return self._model.words(text, spans)

    def _kept(self, texts: list[str]) -> "dict[str, Vectors]":
        import numpy as np

        file, found = self._folder / "vectors.db", {}
        try:
            with closing(sqlite3.connect(file, timeout=30)) as database, database:
                database.execute("create table if not exists vectors (text text primary key, vector blob)")
                for text in texts:
                    for (vector,) in database.execute("select vector from vectors where text = ?", [text]):
                        found[text] = np.frombuffer(vector, np.float32)
                if new := [text for text in texts if text not in found]:
                    found.update(zip(new, self._model.encode(new), strict=True))
                    rows = [(text, found[text].tobytes()) for text in new]
                    database.executemany("insert or ignore into vectors values (?, ?)", rows)
        except sqlite3.DatabaseError as error:
            raise ModelError(f"The cache {file} cannot be used ({error}). It is safe to delete.") from None
        return found

    @cached_property
    def _model(self) -> "Encoder":
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf, NoSuchFile
        from safetensors import SafetensorError

        from .bert import Bert
        from .onnx_encoder import OnnxEncoder

        try:
            return (Bert if (self._folder / _WEIGHTS).exists() else OnnxEncoder)(self._folder)
        except (OSError, ValueError, SafetensorError, Fail, InvalidProtobuf, NoSuchFile) as error:
            raise ModelError(f"{self._folder} did not load ({error}). {HOW_TO_INSTALL}") from None


class Embedders:
    def __init__(self, home: Home) -> None:
        self.both = [Embedder(home, kind) for kind in SOURCES]

    def describe(self) -> str:
        names = [SOURCES[one.kind].partition("/")[2] for one in self.both if one.installed]
        return " and ".join(names) or f"none. {HOW_TO_INSTALL}"
