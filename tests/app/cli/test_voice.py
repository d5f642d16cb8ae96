"""Spoken requests. The recording was made by piper's public-domain voice en_US-ljspeech-medium."""

import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
from showonce.app import Showonce
from showonce.models.speech import audio
from showonce.models.speech.transcription import Heard, Speech, Transcript
from showonce.recipes.errors import InputError
from showonce.recipes.recipe import Recipe

SPOKEN = Path(__file__).with_name("change-the-price.ogg")
PARAMS = {"product": "Desk Lamp", "price": 31}


@pytest.fixture(autouse=True)
def library(home):
    fields = {
        "name": "change-price",
        "examples": ["Change the price of {product} to {price}"],
        "params": {"product": {"example": "Desk Lamp"}, "price": {"type": "number"}},
        "steps": [{"click": {"link": "{product}"}, "commit": True}],
    }
    home.library.save(Recipe.model_validate({"format": 1, "site": "http://example.com", **fields}))


@pytest.fixture
def uploads(monkeypatch):
    """To a transcription endpoint that always hears the same."""
    received = []

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"text": " Change the price of desk lamp to 31."}')

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("SHOWONCE_SPEECH_MODEL", "scripted")
        yield received
        server.shutdown()


@pytest.mark.slow
def test_whisper_hears_a_request(cli, monkeypatch):
    monkeypatch.setenv("SHOWONCE_MODEL_THREADS", "1")
    assert cli("model", "install", "--speech", "openai/whisper-tiny").code == 0
    outcome = cli("ask", "--audio", SPOKEN, "--plan", "--json")
    assert outcome.json["calls"][0]["params"] == PARAMS
    assert f"Heard: {outcome.json['heard']}" in outcome.err


@pytest.mark.parametrize(("typed", "status"), [(None, "needs_input"), ("n\n", "planned")])
def test_what_was_not_heard_clearly_does_not_run_on_yes_alone(cli, home, uploads, monkeypatch, typed, status):
    async def transcribe(*_):
        return Heard([Transcript(f"Change the price of Desk Lamp to {price}.", 0.4) for price in (13, 30)])

    monkeypatch.setattr(Speech, "transcribe", transcribe)
    outcome = cli("ask", "--audio", SPOKEN, "--yes", "--json", typed=typed)
    assert (outcome.code, outcome.json["status"], home.history.list()) == (3, status, [])
    assert "Desk Lamp to 30" in outcome.json["unsure"]


@pytest.mark.parametrize(("typed", "status"), [(None, "needs_input"), ("n\n", "planned")])
def test_a_write_that_the_endpoint_heard_is_shown_first_even_with_yes(cli, home, uploads, typed, status):
    outcome = cli("ask", "--audio", SPOKEN, "--yes", "--json", typed=typed)
    assert (outcome.code, outcome.json["status"], home.history.list()) == (3, status, [])
    assert "price=31" in outcome.err


async def test_a_spoken_write_does_not_run_from_python_unconfirmed(home):
    async with Showonce() as showonce:
        plan = await showonce.plan(Heard([Transcript("Change the price of Desk Lamp to 31.", 1)]))
        with pytest.raises(InputError, match="It was spoken"):
            await showonce.run_plan(plan)
    assert home.history.list() == []


def test_a_long_recording_is_cut_into_windows_that_lose_no_speech():
    spoken = audio.read_file(SPOKEN)
    windows = audio.windows(np.tile(np.pad(spoken, (0, audio.RATE // 2)), 12))
    assert max(map(len, windows)) <= 30 * audio.RATE < 12 * len(spoken) <= sum(map(len, windows))


@pytest.mark.parametrize(("suffix", "codec"), [("mp3", "mp3"), ("m4a", "aac"), ("webm", "libopus")])
def test_the_endpoint_gets_any_format_as_wav_with_the_librarys_words(cli, uploads, tmp_path, suffix, codec):
    file = tmp_path / f"request.{suffix}"
    with av.open(SPOKEN) as source, av.open(file, "w") as target:
        stream = target.add_stream(codec, rate=48_000)
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    assert cli("ask", "--audio", file, "--plan", "--json").json["calls"][0]["params"] == PARAMS
    [(path, body)] = uploads
    assert (path, b"RIFF" in body, b"Desk Lamp" in body) == ("/v1/audio/transcriptions", True, True)


@pytest.mark.parametrize(("loudness", "seconds"), [(0, 2), (0.3, 2), (0, 0)])
def test_silence_and_noise_reach_no_model_and_run_nothing(cli, uploads, tmp_path, loudness, seconds):
    noise = np.random.default_rng(0).normal(0, loudness, seconds * audio.RATE)
    (tmp_path / "noise.wav").write_bytes(audio.as_wav(noise))
    outcome = cli("ask", "--audio", tmp_path / "noise.wav", "--yes", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["heard"], uploads) == (3, "no_match", "", [])


def test_a_file_that_is_no_recording_or_too_long_is_refused(cli, tmp_path):
    (tmp_path / "notes.mp3").write_text("not sound")
    (tmp_path / "long.wav").write_bytes(audio.as_wav(np.zeros((audio.MAX_SECONDS + 1) * audio.RATE)))
    for name, cause in {
        "notes.mp3": "is not a wav",
        "long.wav": "limit",
        "absent.wav": "cannot be read",
    }.items():
        outcome = cli("ask", "--audio", tmp_path / name)
        assert (outcome.code, cause in outcome.err) == (2, True)


def test_the_microphone_is_recorded_until_enter(cli, uploads, monkeypatch):
    @contextmanager
    def stream(*_, callback, **__):
        callback(audio.read_file(SPOKEN)[:, None])
        yield

    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(InputStream=stream, __spec__=True))
    assert cli("ask", "--mic", "--plan", "--json", typed="\n").json["calls"][0]["params"] == PARAMS
