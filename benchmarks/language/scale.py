"""The time to plan a request without the LLM, warm, over 1,000 recipes and over 10, beside a cold run.

DATA is CLINC150's file. Each recipe beyond the ten of recipes.yaml has one of its requests as its example.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve
from showonce.app.demo.tour import demonstrate
from showonce.recipes.template import literal

from .libraries import READING, library, recipe
from .sampling import sample
from .wordings import as_recipe, cases

MANY, ROUNDS, COLD_ROUNDS = 1000, 3, 5


async def run(options: Namespace) -> None:
    taught = cases("recipes", "tuning") | cases("recipes", "held_out")
    few = [as_recipe(*item) for item in taught.items()]
    others = sample(json.loads(options.data.read_bytes())["val"], MANY - len(few))
    many = few + [
        recipe(f"{intent}-{n}", [literal(text)], {}, READING) for n, (text, intent) in enumerate(others)
    ]
    requests = [text for part in ("tuning", "held_out") for text, *_ in cases("requests", part)]
    async with library(few, model="none") as small, library(many, model="none") as large:
        seconds = {len(few): [], MANY: []}
        for turn in range(ROUNDS + 1):
            for text in requests:
                for size, showonce in ((len(few), small), (MANY, large)):
                    started = time.perf_counter()
                    await showonce.plan(f"{text}{'.' * turn}")  # a new text, so that no embedding is reused
                    seconds[size] += [time.perf_counter() - started] if turn else []
    low, high = (statistics.median(times) * 1000 for times in seconds.values())
    print(f"Median of {ROUNDS * len(requests)}: {low:.1f} ms over {len(few)} recipes,", end=" ")
    print(f"{high:.1f} ms over {MANY}: {high / low:.2f} times")
    cold = 1000 * await _cold_run()
    print(
        f"A cold run of the demo's recipe, median of {COLD_ROUNDS}: {cold:.0f} ms. "
        f"The plan takes {high / cold:.2f} of it"
    )


async def _cold_run() -> float:
    """The whole command, already signed in."""
    with tempfile.TemporaryDirectory() as home, serve(Shop(Path(home, "shop.db"))) as site:
        async with Showonce(home, "none") as showonce:
            await showonce.teach(
                "change-price", site, "Change the price of Blue Kettle to 19.50", script=demonstrate
            )
        seconds = []
        for price in range(COLD_ROUNDS):
            command = [
                sys.executable,
                "-m",
                "showonce.app",
                "run",
                "change-price",
                "product=Desk Lamp",
                f"price={price}",
            ]
            started = time.perf_counter()
            await asyncio.to_thread(
                subprocess.run,
                command,
                env=os.environ | {"SHOWONCE_HOME": home},
                check=True,
                capture_output=True,
            )
            seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)
