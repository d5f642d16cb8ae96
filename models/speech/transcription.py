"""Speech to text, by a local Whisper or the endpoint's transcription API."""

import asyncio
import heapq
import math
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ...connections.network import Network
from ...recipes.errors import InputError
from ...store.home import Home
from ..chat.gateway import LOCAL, REMOTE_TIMEOUT, remote
from ..errors import ModelError
from ..extras import absent, require
from ..hub import NotServed, Progress, fetch, link_or_copy, replacing
from ..settings import read_settings

if TYPE_CHECKING:
    from .audio import Samples

DEFAULT_SOURCE = "openai/whisper-small"
READY_SOURCE = "Systran/faster-whisper-small"  # the same weights, converted
_READY_FILES = ("config.json", "tokenizer.json", "vocabulary.txt", "model.bin")
MIN_LOG_PROBABILITY = -1.0  # Whisper's own mark of a failed transcription
HEARINGS = 8  # the width of the beam, all of which is kept
_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "model.safetensors",
)


class Transcript(NamedTuple):
    text: str
    likelihood: float


class Heard(str):
    """The likeliest transcript, which keeps all that were in the running."""

    transcripts: list[Transcript]

    def __new__(cls, transcripts: list[Transcript]) -> Self:
        heard = super().__new__(cls, transcripts[0].text if transcripts else "")
        heard.transcripts = transcripts
        return heard


class Speech:
    def __init__(self, home: Home) -> None:
        self._home, self._settings = home, read_settings()
        self.name = self._settings.speech_model
        self._folder = home.models / "speech"

    @property
    def ready(self) -> bool:
        return self.name != LOCAL or self._folder.is_dir()

    def describe(self) -> str:
        if self.name != LOCAL:
            return f"{self.name} at OPENAI_BASE_URL"
        if absent("speech"):
            return 'none; it needs the "voice" extra'
        return f"local ({self._folder})" if self.ready else f"{DEFAULT_SOURCE}, downloaded at first use"

    def install(self, source: str | None, progress: Progress) -> Path:
        """`source` is a Whisper model's Hugging Face name, or a folder of its safetensors."""
        require("speech")
        from safetensors import SafetensorError

        from .whisper import convert

        with suppress(NotServed):  # some mirrors have only the original
            if source is None:
                return self._install_ready(progress)
        source = source or DEFAULT_SOURCE
        folder = Path(source).expanduser()
        if not folder.is_dir():
            folder = fetch(self._home, source, _FILES, progress)[0].parent
        with replacing(self._folder) as staged:
            try:
                convert(folder, staged)
            except (KeyError, ValueError, FileNotFoundError, SafetensorError) as error:
                raise InputError(f"{source} is not a whole Whisper model ({error}).") from None
        return self._folder

    def _install_ready(self, progress: Progress) -> Path:
        files = fetch(self._home, READY_SOURCE, _READY_FILES, progress)
        with replacing(self._folder) as staged:
            for file in files:
                link_or_copy(file, staged / file.name)
        return self._folder

    async def transcribe(self, samples: "Samples", hint: str) -> Heard:
        """What was said, or nothing for mumbling. Ask `has_speech` first.

        `hint` has words to expect. An endpoint gives one transcript, and so no sign of doubt.
        """
        from .audio import as_wav

        if self.name == LOCAL:
            return Heard(await asyncio.to_thread(self._by_whisper, samples, hint))
        from ..chat.endpoint import Endpoint

        timeout = self._settings.model_timeout or REMOTE_TIMEOUT
        endpoint = Endpoint(self.name, *remote(self.name), timeout, Network(self._home))
        try:
            text = await endpoint.transcribe(as_wav(samples), hint)
        finally:
            await endpoint.close()
        return Heard([Transcript(text, 1)])

    @cached_property
    def _whisper(self) -> Any:
        from faster_whisper import WhisperModel

        try:
            return WhisperModel(str(self._folder), "cpu", cpu_threads=self._settings.model_threads or 0)
        except RuntimeError as error:
            raise ModelError(
                f"The speech model did not load ({error}). Run `showonce model install --speech`."
            ) from None

    def _by_whisper(self, samples: "Samples", hint: str) -> list[Transcript]:
        from .audio import windows

        heard = [Transcript("", 1)]
        for window in windows(samples):  # one that fails leaves nothing: a part may mean something else
            sequels = self._in_window(window, hint)
            joined = (
                Transcript(f"{start.text} {sequel.text}".strip(), start.likelihood * sequel.likelihood)
                for start in heard
                for sequel in sequels
            )
            heard = heapq.nlargest(HEARINGS, joined, key=lambda one: one.likelihood)
        return heard

    def _in_window(self, samples: "Samples", hint: str) -> list[Transcript]:
        """faster-whisper's own `transcribe` keeps only the best of the beam."""
        from faster_whisper.audio import pad_or_trim
        from faster_whisper.tokenizer import Tokenizer

        whisper, model = self._whisper, self._whisper.model
        sound = whisper.encode(pad_or_trim(whisper.feature_extractor(samples)))
        language = model.detect_language(sound)[0][0][0].strip("<|>") if model.is_multilingual else "en"
        tokenizer = Tokenizer(whisper.hf_tokenizer, model.is_multilingual, "transcribe", language)
        prompt = whisper.get_prompt(tokenizer, tokenizer.encode(f" {hint}"), without_timestamps=True)
        [beam] = model.generate(
            sound, [prompt], beam_size=HEARINGS, num_hypotheses=HEARINGS, return_scores=True
        )
        # A score is the mean of the tokens' log probabilities.
        return [
            Transcript(text, math.exp(score * len(tokens)))
            for tokens, score in zip(beam.sequences_ids, beam.scores, strict=True)
            if beam.scores[0] >= MIN_LOG_PROBABILITY and (text := tokenizer.decode(tokens).strip())
        ]
