"""The packages that models need beyond the core."""

import shlex
import sys
from importlib.util import find_spec
from typing import Literal

from .errors import ModelError

Need = Literal["llm", "embeddings", "speech", "microphone"]
_NEEDS: dict[Need, tuple[str, str, list[str]]] = {  # who needs it, the extra, its packages
    "llm": ("The local model", "local", ["gguf", "huggingface-hub", "xllamacpp"]),
    "embeddings": ("Matching by meaning", "local", ["huggingface-hub", "numpy", "safetensors", "tokenizers"]),
    "speech": ("A spoken request", "voice", ["faster-whisper", "jellyfish", "safetensors"]),
    "microphone": ("The microphone", "voice", ["faster-whisper", "sounddevice"]),
}


def require(need: Need) -> None:
    subject, extra, packages = _NEEDS[need]
    if absent := [package for package in packages if find_spec(package.replace("-", "_")) is None]:
        command = shlex.join([sys.executable, "-m", "pip", "install", *absent])
        raise ModelError(
            f'{subject} needs the "{extra}" extra. Run `{command}`, '
            f'or `pip install ".[{extra}]"` in a clone of Showonce.'
        )
