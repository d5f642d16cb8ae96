"""python -m benchmarks.agent: one task by recipe, and by the agent on the bare page.

See docs/model-figures.md.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve
from showonce.app.demo.tour import demonstrate
from showonce.models.chat.gateway import Gateway, describe
from showonce.models.chat.question import Question, one_of
from showonce.store.home import Home

SENTENCE = "Change the price of {} to {}"
# The product, then the price for the recipe and the price for the agent.
CASES = (
    ("Desk Lamp", "31.00", "32.50"),
    ("Watering Can", "16.75", "14.20"),
    ("Blue Kettle XL", "36.00", "39.90"),
)

Way = Callable[[str], Awaitable[tuple[str, int]]]  # from a request to its status and model calls


async def timed(name: str, way: Way, shop: Shop, product: str, price: str) -> float | None:
    """None unless it was done, and the shop stored exactly that change."""
    wanted = [
        replace(one, price=f"{Decimal(price):.2f}") if one.name == product else one for one in shop.products()
    ]
    began = time.perf_counter()
    status, calls = await way(SENTENCE.format(product, price))
    seconds, is_right = time.perf_counter() - began, status == "done" and shop.products() == wanted
    verdict = "right" if is_right else "WRONG"
    print(f"{name:6} {product:15} {status:8} {verdict}  {seconds:6.2f} s  {calls} model calls", flush=True)
    return seconds if is_right else None


async def measure(folder: Path, rounds: int, trace: bool) -> None:
    taught, bare, shop = folder / "taught", folder / "bare", Shop(folder / "shop.db")
    for home in (taught, bare):
        home.mkdir()
        (home / "models").symlink_to(Home().models, target_is_directory=True)
    model = Gateway(Home())
    await model.ask(Question("Say yes.", "Ready?", one_of("answer", ["yes"])))  # loading is not timed
    await model.close()
    with serve(shop) as url:
        async with Showonce(taught, "none") as teacher:
            values = {"product": "Blue Kettle", "price": "19.50"}
            await teacher.teach(
                "change-price", url, SENTENCE.format(*values.values()), values, script=demonstrate
            )
            await teacher.run("change-price", values | {"price": "20"})
        shutil.copytree(taught / "logins", bare / "logins")  # both are signed in
        async with (
            Showonce(taught) as with_recipe,
            Showonce(bare, progress=print if trace else None) as without,
        ):

            async def by_recipe(request: str) -> tuple[str, int]:
                plan = await with_recipe.plan(request)
                [result] = await with_recipe.run_plan(plan)
                return result.status, plan.model_calls + result.model_calls

            async def by_agent(request: str) -> tuple[str, int]:
                result = await without.agent(request, site=url, yes=True)
                return result.status, result.model_calls

            times: dict[str, list[float | None]] = {"recipe": [], "agent": []}
            for product, first, second in CASES[:rounds]:
                times["recipe"].append(await timed("recipe", by_recipe, shop, product, first))
                times["agent"].append(await timed("agent", by_agent, shop, product, second))
    right = {name: [one for one in taken if one] for name, taken in times.items()}
    medians = {name: statistics.median(taken) for name, taken in right.items() if taken}
    for name, taken in right.items():
        print(
            f"{name}: {len(taken)} of {len(times[name])} right"
            + (f", median {medians[name]:.2f} s" if taken else "")
        )
    if len(medians) == len(times):
        print(f"The recipe is {medians['agent'] / medians['recipe']:.0f} times as fast.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.agent", description=__doc__)
    parser.add_argument("--rounds", type=int, default=len(CASES), help="only the first cases")
    parser.add_argument("--trace", action="store_true", help="print the agent's steps")
    arguments = parser.parse_args()
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # leave the real one alone
    os.environ.pop("SHOWONCE_DATABASE_URL", None)
    print(f"Model: {describe(Home())}", flush=True)
    with tempfile.TemporaryDirectory(prefix="showonce-bench-") as folder:
        asyncio.run(measure(Path(folder), arguments.rounds, arguments.trace))


if __name__ == "__main__":
    main()
