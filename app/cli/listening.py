"""A spoken request, from a file or the microphone."""

from pathlib import Path

from ...models.extras import require
from ...models.speech import Speech
from ...synthesizer.hints import hint
from ..api import Showonce
from ..asking import Catalogues
from .downloads import progress_bars
from .keyboard import prompt
from .terminal import note


async def listen(showonce: Showonce, file: Path | None) -> str:
    """What was said, or nothing if it was not speech."""
    require("speech")
    from ...models import audio

    samples = audio.read_file(file) if file else audio.record(_until_enter)
    if not audio.has_speech(samples):
        return ""
    speech = Speech(showonce.home)
    if not speech.ready:
        note("Installing the speech model. This happens once.")
        with progress_bars() as progress:
            speech.install(None, progress)
    return await speech.transcribe(samples, hint(Catalogues(showonce.home, lambda _: None).current()))


def _until_enter() -> None:
    if prompt("Listening. Press Enter when you have spoken.") is None:
        raise KeyboardInterrupt
