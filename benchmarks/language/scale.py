"""The time to plan a request without the LLM, warm, over 1,000 recipes and over 10.

DATA is CLINC150's file. Each recipe beyond the ten of recipes.yaml has one of its requests as its example.
"""

import json
import statistics
import time
from argparse import Namespace

from showonce.recipes.template import literal

from .libraries import READING, library, recipe
from .sampling import sample
from .wordings import as_recipe, cases

MANY, ROUNDS = 1000, 3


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
