"""Requests spoken by two piper voices: is the plan the same as for the typed request?

DATA is a folder for the recordings. Those it lacks are made, which needs `pip install piper-tts`.
"""

import hashlib
import wave
from argparse import Namespace
from collections import Counter
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from showonce.app import Plan
from showonce.app.cli.listening import Listener

from .libraries import library
from .sampling import sample
from .wordings import as_recipe, cases

VOICES = ("john", "ljspeech")


async def run(options: Namespace) -> None:
    taught = cases("recipes", "tuning") | cases("recipes", "held_out")
    tally = Counter()
    async with library(as_recipe(*item) for item in taught.items()) as showonce:
        listener = Listener(showonce.home)
        for text in sample(cases("spoken", options.part), options.sample):
            typed = await showonce.plan(text)
            for voice in VOICES:
                heard = await listener.listen(recording(options.data, voice, text))
                plan = await showonce.plan(heard) if heard else Plan(status="no_match")
                same = _gist(plan) == _gist(typed)
                verdict = "same" if same else "another plan" if plan.status == "planned" else "not planned"
                tally[verdict] += 1
                tally["same but for case"] += (
                    same and plan.message != typed.message and plan.status == "planned"
                )
                if options.verbose and not same:
                    print(f"{verdict:13}{text} -> {heard} ({voice})", flush=True)
    cased = tally.pop("same but for case")
    shares = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
    print(f"{tally.total()} recordings: {shares}. Of the same, {cased} differ in a value's capitals.")


def recording(folder: Path, voice: str, text: str) -> Path:
    file = folder / f"{voice}-{hashlib.sha256(text.encode()).hexdigest()[:12]}.wav"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        speaker = _speaker(voice)
        with wave.open(str(file), "wb") as writer:
            speaker.synthesize_wav(text, writer)
    return file


@cache
def _speaker(voice: str):
    from piper import PiperVoice

    name = f"en/en_US/{voice}/medium/en_US-{voice}-medium.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", file) for file in (name, f"{name}.json"))
    )


def _gist(plan: Plan) -> tuple:
    """Capitals cannot be heard."""
    return plan.status, [str(call).casefold() for call in plan.calls]
