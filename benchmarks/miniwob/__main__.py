"""python -m benchmarks.miniwob [--task T]... [--seeds 20] [--first-seed 0] [--jobs 1] [--keep DIR]"""

import argparse
import asyncio
import os
import tempfile
from collections import Counter
from pathlib import Path

from playwright.async_api import Browser, async_playwright
from showonce.app import Showonce
from showonce.browser.launch import launch

from .episodes import installed_pages
from .play import TEACHING_SEEDS, Outcome, Player
from .tasks import TASKS

PASS_RATE = 0.95
MISSES_SHOWN = 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miniwob")
    parser.add_argument("--task", action="append", choices=TASKS, metavar="T", help="default: every task")
    parser.add_argument("--seeds", type=int, default=20, help="episodes a task")
    parser.add_argument("--first-seed", type=int, default=0, help="move it to score on seeds not tuned on")
    parser.add_argument(
        "--jobs", type=int, default=1, help="tasks at once; runs mostly wait, so 2 a core fit"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each task's recipes in a folder here")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    if not seeds or seeds.stop > TEACHING_SEEDS.start:
        parser.error(f"play at least one seed, and only seeds below {TEACHING_SEEDS.start:,}")
    if options.jobs < 1:
        parser.error("--jobs is at least 1")
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # spare the user's own
    asyncio.run(_play_all(options.task or list(TASKS), seeds, options.jobs, options.keep))


async def _play_all(tasks: list[str], seeds: range, jobs: int, keep: Path | None) -> None:
    pages, waiting, scores = installed_pages(), iter(tasks), list[list[Outcome]]()

    async def work(browser: Browser) -> None:
        with tempfile.TemporaryDirectory() as home:
            async with Showonce(home=home, model="none") as so:
                for task in waiting:
                    scores.append(await Player(so, browser, pages, task).play(seeds, keep))
                    _show(task, scores[-1])

    async with async_playwright() as playwright:
        browser = await launch(playwright, headless=True)
        await asyncio.gather(*(work(browser) for _ in range(jobs)))
    passed = sum(sum(one.solved for one in outcomes) / len(outcomes) >= PASS_RATE for outcomes in scores)
    everything = [outcome for outcomes in scores for outcome in outcomes]
    print(f"\n{passed} of {len(tasks)} tasks at {PASS_RATE:.0%} or more. In all: {_summary(everything)}")


def _show(task: str, outcomes: list[Outcome]) -> None:
    print(f"{task:28} {_summary(outcomes)}", flush=True)
    misses = sorted((one for one in outcomes if not one.solved), key=lambda one: not one.false_done)
    for miss in misses[:MISSES_SHOWN]:
        print(f"    seed {miss.seed}: {miss.sentence}")
        print(f"      {miss.status}, reward {miss.reward}: {miss.message}", flush=True)


def _summary(outcomes: list[Outcome]) -> str:
    false = [outcome for outcome in outcomes if outcome.false_done]
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(o.status for o in outcomes).most_common())
    return (
        f"{sum(outcome.solved for outcome in outcomes):2}/{len(outcomes)}  "
        f"false done {len(false)} ({sum(outcome.checked for outcome in false)} checked)  [{statuses}]"
    )


if __name__ == "__main__":
    main()
