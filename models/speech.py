"""Speech to text, by a local Whisper or the endpoint's transcription API."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..recipes.errors import InputError
from ..store.home import Home
from .errors import ModelError
from .extras import require
from .gateway import LOCAL, REMOTE_TIMEOUT, remote
from .hub import Progress, fetch, replacing
from .settings import read_settings

if TYPE_CHECKING:
    from .audio import Samples

DEFAULT_SOURCE = "openai/whisper-base"
MIN_LOG_PROBABILITY = -1.0  # Whisper's own mark of a failed transcription
_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "model.safetensors",
)


class Speech:
    def __init__(self, home: Home) -> None:
        self._settings = read_settings()
        self.name = self._settings.speech_model
        self._folder = home.models / "speech"

    @property
    def ready(self) -> bool:
        return self.name != LOCAL or self._folder.is_dir()

    def describe(self) -> str:
        if self.name != LOCAL:
            return f"{self.name} at OPENAI_BASE_URL"
        return f"local ({self._folder})" if self.ready else f"{DEFAULT_SOURCE}, downloaded at first use"

    def install(self, source: str | None, progress: Progress) -> Path:
        """`source` is a Whisper model's Hugging Face name, or a folder of its safetensors."""
        require("speech")
        from safetensors import SafetensorError

        from .whisper import convert

        source = source or DEFAULT_SOURCE
        folder = Path(source).expanduser()
        if not folder.is_dir():
            folder = fetch(source, _FILES, progress)[0].parent
        with replacing(self._folder) as staged:
            try:
                convert(folder, staged)
            except (KeyError, ValueError, FileNotFoundError, SafetensorError) as error:
                raise InputError(f"{source} is not a whole Whisper model ({error}).") from None
        return self._folder

    async def transcribe(self, samples: "Samples", hint: str) -> str:
        """What was said, or nothing for mumbling. `hint` has words to expect. Ask `has_speech` first."""
        from .audio import as_wav

        if self.name == LOCAL:
            return await asyncio.to_thread(self._by_whisper, samples, hint)
        from .endpoint import Endpoint

        timeout = self._settings.model_timeout or REMOTE_TIMEOUT
        endpoint = Endpoint(self.name, *remote(self.name), timeout, embedded=False)
        try:
            return await endpoint.transcribe(as_wav(samples), hint)
        finally:
            await endpoint.close()

    @cached_property
    def _whisper(self) -> Any:
        from faster_whisper import WhisperModel

        try:
            return WhisperModel(str(self._folder), "cpu", cpu_threads=self._settings.model_threads or 0)
        except RuntimeError as error:
            raise ModelError(
                f"The speech model did not load ({error}). Run `showonce model install --speech`."
            ) from None

    def _by_whisper(self, samples: "Samples", hint: str) -> str:
        # Named a language and told that it may change, it detects the language without a second pass.
        heard, _ = self._whisper.transcribe(
            samples,
            "en",
            multilingual=True,
            initial_prompt=hint or None,
            temperature=0,
            without_timestamps=True,
        )
        segments = list(heard)
        if any(segment.avg_logprob < MIN_LOG_PROBABILITY for segment in segments):
            return ""  # part of a request may mean something else than the whole
        return "".join(segment.text for segment in segments).strip()
