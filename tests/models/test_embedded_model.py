"""The installer and the embedded server, with the smallest real model."""

import hashlib
import http.client
import json
import os
import select
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from platformdirs import user_cache_path
from showonce.models import convert, embedded
from showonce.models.embedded import EmbeddedServer, model_file
from showonce.models.gateway import Gateway, ModelError
from showonce.models.install import install
from showonce.models.question import Question, Reply
from showonce.recipes.errors import InputError
from showonce.store.home import Home

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Capital(Reply):
    city: str


def quietly(*progress):
    pass


@pytest.fixture(scope="module")
def smallest():
    """Converted again whenever the converter changes."""
    version = hashlib.sha256(Path(convert.__file__).read_bytes()).hexdigest()[:12]
    cache = Home(user_cache_path("showonce-tests") / version)
    file = model_file(cache.models)
    return file if file.exists() else install(cache, SMALLEST, quietly)


@pytest.fixture
def home(tmp_path, smallest):
    home = Home(tmp_path / "home")
    install(home, str(smallest), quietly)
    return home


async def test_the_converted_model_answers_through_the_gateway(home):
    examples = [("Italy", '{"city": "Rome"}'), ("Spain", '{"city": "Madrid"}')]
    model = Gateway(home, "local")
    try:
        reply = await model.ask(Question("Name the capital.", "France", Capital, examples))
    finally:
        await model.close()
    assert reply.city == "Paris"


async def test_the_server_wants_its_key_and_lets_no_page_in(smallest):
    server = EmbeddedServer(smallest)
    address = urlsplit(await server.start())
    process = server.process

    def post(**headers):
        connection = http.client.HTTPConnection(address.netloc)
        body = json.dumps({"messages": [{"role": "user", "content": "Hi"}], "max_tokens": 1})
        connection.request("POST", "/v1/chat/completions", body, {"Origin": "https://example.com", **headers})
        with connection.getresponse() as response:
            assert response.getheader("Access-Control-Allow-Origin") not in ("*", "https://example.com")
            return response.status

    try:
        assert address.hostname == "127.0.0.1"
        assert server.key not in " ".join(process.args)
        assert (post(), post(Authorization=f"Bearer {server.key}")) == (401, 200)
    finally:
        server.stop()
    assert process.poll() is not None


@pytest.mark.skipif(sys.platform != "linux", reason="waits on a pidfd")
def test_the_server_dies_with_a_killed_parent(smallest):
    code = (
        "import asyncio, sys; from showonce.models.embedded import EmbeddedServer;"
        "s = EmbeddedServer(sys.argv[1]); asyncio.run(s.start()); print(s.process.pid, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, smallest], **pipes) as parent:
        child = os.pidfd_open(int(parent.stdout.readline()))
        parent.kill()
    ended, _, _ = select.select([child], [], [], 60)
    os.close(child)
    assert ended


async def test_a_model_that_does_not_load_is_named(tmp_path):
    home = Home(tmp_path)
    model_file(home.models).write_bytes(b"GGUF and nothing else")
    with pytest.raises(ModelError, match=r"local\.gguf did not load.*model install"):
        await Gateway(home, "local").ask(Question("", "", Capital))


def test_a_bad_source_leaves_the_installed_model(home, smallest, tmp_path):
    with smallest.open("rb") as whole:
        (tmp_path / "short.gguf").write_bytes(whole.read(5_000_000))
    (tmp_path / "notes.txt").write_text("hello")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/config.json").write_text('{"model_type": "qwen3"}')
    (tmp_path / "other/tokenizer.json").write_text("{}")
    causes = {
        "short.gguf": "cut short",
        "notes.txt": "not a GGUF",
        "other": "qwen3 model. Install a GGUF",
        "": "no config.json",
        "absent.gguf": "no file or folder",
    }
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            install(home, str(tmp_path / name), quietly)
    assert [(file.name, file.stat().st_size) for file in home.models.iterdir()] == [
        ("local.gguf", smallest.stat().st_size)
    ]


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(embedded, "find_spec", lambda module: None)
    with pytest.raises(ModelError, match="-m pip install gguf huggingface-hub xllamacpp"):
        install(Home(tmp_path), None, quietly)
