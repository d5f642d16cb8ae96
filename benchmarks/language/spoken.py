"""Requests spoken by two piper voices: is the plan the same as for the typed request?

DATA is a folder for the recordings. Those it lacks are made, which needs the `benchmarks` extra.
What was heard is kept beside each as JSON: delete those files after a change of speech model or hint.
Use a folder of its own for --site-names.
"""

import hashlib
import json
import statistics
import time
import wave
from argparse import Namespace
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from showonce.app import Plan, Showonce
from showonce.app.cli.terminal.microphone import Listener
from showonce.models.speech.transcription import Heard, Transcript
from showonce.store.wordings.names import add_names
from showonce.synthesizer.profile import record_params
from showonce.synthesizer.speech.voting import SPOKEN_WRITE

from .libraries import library
from .sampling import sample
from .wordings import as_recipe, cases

_LISTS = {"item": "product"}
VOICES = ("john", "ljspeech")


async def run(options: Namespace) -> None:
    taught = cases("recipes", "tuning") | cases("recipes", "held_out")
    tally, plain, seconds = Counter(), Counter(), []
    async with library(as_recipe(*item) for item in taught.items()) as showonce:
        if options.site_names:
            await _note_site_names(showonce)
        listener = Listener(showonce.home)
        for text in sample(cases("spoken", options.part), options.sample):
            typed = await showonce.plan(text)
            for voice in VOICES:
                heard, took = await _heard(listener, recording(options.data, voice, text))
                plan = await showonce.plan(heard) if heard else Plan(status="no_match")
                verdict = _verdict(plan, typed)
                tally[verdict] += 1
                plain[_verdict(await showonce.plan(str(heard)) if heard else plan, typed)] += 1
                seconds.append(took)
                if options.verbose and verdict != "same":
                    print(f"{verdict:25}{text} -> {plan.heard} ({voice}) {plan.unsure}", flush=True)
    for label, counts in ((f"{tally.total()} recordings", tally), ("The likeliest transcript alone", plain)):
        print(f"{label}:", "; ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    print(f"Median {statistics.median(seconds):.1f} s to hear one.")


async def _note_site_names(showonce: Showonce) -> None:
    """As runs would have: each list has every record that a typed request of either part names."""
    by_list = defaultdict(dict)
    for text in (*cases("spoken", "tuning"), *cases("spoken", "held_out")):
        for call in (await showonce.plan(text)).calls:
            for param in record_params(showonce.recipe(call.recipe)) & call.params.keys():
                if isinstance(name := call.params[param], str):
                    by_list[_LISTS.get(param, param)][name.title() if name.islower() else name] = None
    for recipe in showonce.recipes():
        params = record_params(showonce.recipe(recipe))
        names = {param: sorted(by_list[_LISTS.get(param, param)]) for param in params}
        add_names(showonce.home.library.folder(recipe), names)


async def _heard(listener: Listener, file: Path) -> tuple[Heard, float]:
    kept = file.with_suffix(".json")
    if not kept.exists():
        started = time.perf_counter()
        transcripts = getattr(await listener.listen(file), "transcripts", [])
        kept.write_text(json.dumps([transcripts, time.perf_counter() - started]), encoding="utf-8")
    transcripts, seconds = json.loads(kept.read_bytes())
    return Heard([Transcript(*one) for one in transcripts]), seconds


def _verdict(plan: Plan, typed: Plan) -> str:
    if _gist(plan) != _gist(typed) and plan.status != "planned":
        return "not planned"
    verdict = "same" if _gist(plan) == _gist(typed) else "another plan"
    is_doubted = plan.unsure not in ("", SPOKEN_WRITE)
    return f"{verdict}, doubted" if is_doubted and plan.status == "planned" else verdict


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
