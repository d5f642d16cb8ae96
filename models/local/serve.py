"""The embedded server's process: `serve MODEL THREADS IDLE_SECONDS`. See server.py."""

import json
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import Timeout

from ...store.files import lock, write_atomic
from .server import Card, card_file

CONTEXT_TOKENS = 4096
PROMPT_CACHE_MIB = 1024
LOOK_EVERY = 0.25  # seconds


def main() -> None:
    model, threads, idle = Path(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])
    # llama.cpp prints to stdout too; the parent is to read nothing there but the card.
    parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    card, life = card_file(model), lock(card_file(model))
    while not life.is_locked:
        with suppress(Timeout):
            life.acquire(timeout=LOOK_EVERY)
        if not life.is_locked:  # another command is loading the model too
            with suppress(FileNotFoundError):
                print(card.read_text(), file=parent, flush=True)
                return
    card.unlink(missing_ok=True)
    key = secrets.token_urlsafe(32)
    server = _load(model, threads, key)
    written = json.dumps(Card(f"{server.listening_address}/v1", key, os.getpid())._asdict())
    write_atomic(card, written, private=True)
    try:
        print(written, file=parent, flush=True)
        while time.time() - card.stat().st_mtime < idle:
            time.sleep(LOOK_EVERY)
        card.unlink()
    finally:
        os._exit(0)  # without waiting for a reply that nobody will read


def _load(model: Path, threads: int, key: str) -> Any:
    import xllamacpp

    llama = vars(xllamacpp)  # the extension module has no type information
    params = llama["CommonParams"]()
    params.model.path = str(model)
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [key]
    params.cors_origins, params.cors_origins_explicit = "http://showonce.invalid", True
    params.cors_credentials = params.ui = params.endpoint_slots = params.warmup = False
    params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS, 1, PROMPT_CACHE_MIB
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.enable_reasoning = 0
    params.default_template_kwargs = {"enable_thinking": "false"}
    params.verbosity = 1  # errors only
    return llama["Server"](params)


if __name__ == "__main__":
    main()
