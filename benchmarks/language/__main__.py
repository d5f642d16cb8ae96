"""python -m benchmarks.language NAME [DATA]. It uses SHOWONCE_MODEL and the models installed in the home."""

import argparse
import asyncio
import os
from contextlib import nullcontext
from pathlib import Path

from showonce.models.chat.gateway import describe
from showonce.models.embeddings.embedders import Embedders
from showonce.store.home import Home

from . import clinc, dialogues, inbox, scale, snips, spoken, wordings
from .replies import kept_replies

WITH_DATA = {"clinc": clinc.run, "snips": snips.run, "spoken": spoken.run, "scale": scale.run}
BENCHMARKS = WITH_DATA | {
    "dialogues": dialogues.run,
    "inbox": inbox.run,
    "requests": wordings.requests,
    "picks": wordings.picks,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.language")
    parser.add_argument("name", choices=BENCHMARKS)
    parser.add_argument("data", nargs="?", type=Path, help="as the benchmark's module says")
    parser.add_argument("--part", choices=["tuning", "held_out"], default="held_out")
    parser.add_argument("--sample", type=int, metavar="N", help="a seeded sample of this size")
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    parser.add_argument(
        "--site-names", action="store_true", help="spoken: runs have seen the lists of records"
    )
    parser.add_argument("--commits", action="store_true", help="clinc: as recipes that change something")
    parser.add_argument(
        "--replies", type=Path, metavar="DIR", help="keep the model's replies, and reuse them"
    )
    options = parser.parse_args()
    if options.name in WITH_DATA and not options.data:
        parser.error(f"{options.name} needs the path of its data")
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # spare the user's own
    print(
        f"Model: {describe(Home()).partition('. ')[0]}. Embeddings: {Embedders(Home()).describe()}",
        flush=True,
    )
    with kept_replies(options.replies) if options.replies else nullcontext():
        asyncio.run(BENCHMARKS[options.name](options))


if __name__ == "__main__":
    main()
