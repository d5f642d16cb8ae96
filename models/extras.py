"""The packages that models need beyond the core."""

from importlib.util import find_spec
from typing import Literal

from .errors import ModelError

Need = Literal["llm", "embeddings", "speech", "microphone"]
_NEEDS: dict[Need, tuple[str, str, list[str]]] = {  # who needs it, the extra, its packages
    "llm": ("The local model", "local", ["gguf", "huggingface-hub", "xllamacpp"]),
    "embeddings": (
        "Matching by meaning",
        "local",
        ["huggingface-hub", "onnx", "onnxruntime", "safetensors", "tokenizers"],
    ),
    "speech": ("A spoken request", "voice", ["faster-whisper", "jellyfish", "safetensors"]),
    "microphone": ("The microphone", "voice", ["faster-whisper", "sounddevice"]),
}


def absent(need: Need) -> list[str]:
    return [package for package in _NEEDS[need][2] if find_spec(package.replace("-", "_")) is None]


def require(need: Need) -> None:
    subject, extra, _ = _NEEDS[need]
    if packages := absent(need):
        raise ModelError(
            f'{subject} needs the "{extra}" extra ({", ".join(packages)}). In a clone of Showonce, '
            "install it again with pipx, uv tool or pip, like `pipx install --force '.[local,voice]'`."
        )
