"""A spoken request, from a file or the microphone."""

from pathlib import Path

from ...models.extras import require
from ...models.speech import Speech
from ...store.home import Home
from ...synthesizer.hints import hint
from ..asking import Catalogues
from .downloads import progress_bars
from .keyboard import prompt
from .terminal import note


class Listener:
    def __init__(self, home: Home) -> None:
        require("speech")
        self._home, self._speech = home, Speech(home)

    async def listen(self, file: Path | None) -> str:
        """What was said, or nothing if it was not speech."""
        from ...models import audio

        samples = audio.read_file(file) if file else audio.record(_until_enter)
        if not audio.has_speech(samples):
            return ""
        if not self._speech.ready:
            note("Installing the speech model. This happens once.")
            with progress_bars() as progress:
                self._speech.install(None, progress)
        catalogue = Catalogues(self._home, lambda _: None).current()
        return await self._speech.transcribe(samples, hint(catalogue, self._home.history.list(status="done")))


def _until_enter() -> None:
    if prompt("Listening. Press Enter when you have spoken.") is None:
        raise KeyboardInterrupt
