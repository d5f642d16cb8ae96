"""python -m benchmarks.miniwob [--task T]... [--seeds 20] [--first-seed 0] [--keep DIR]"""

import argparse
import asyncio
import os
import tempfile
from collections import Counter
from pathlib import Path

from .episodes import Episodes, installed_pages
from .play import TEACHING_SEEDS, Outcome, play
from .tasks import TASKS

PASS_RATE = 0.95


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.miniwob")
    parser.add_argument("--task", action="append", choices=TASKS, metavar="T", help="default: every task")
    parser.add_argument("--seeds", type=int, default=20, help="episodes a task")
    parser.add_argument("--first-seed", type=int, default=0, help="move it to score on seeds not tuned on")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each task's home in a new folder here")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    if not seeds or seeds.stop > TEACHING_SEEDS.start:
        parser.error(f"play at least one seed, and only seeds below {TEACHING_SEEDS.start:,}")
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"  # spare the user's own
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(_play_all(options.task or list(TASKS), seeds, options.keep or Path(scratch)))


async def _play_all(tasks: list[str], seeds: range, homes: Path) -> None:
    homes.mkdir(parents=True, exist_ok=True)
    passed, everything = 0, []
    with Episodes(installed_pages()) as episodes:
        for task in tasks:
            outcomes = await play(episodes, task, seeds, Path(tempfile.mkdtemp(prefix=f"{task}.", dir=homes)))
            passed += sum(outcome.solved for outcome in outcomes) / len(outcomes) >= PASS_RATE
            everything += outcomes
            print(f"{task:28} {_summary(outcomes)}", flush=True)
            for miss in (outcome for outcome in outcomes if not outcome.solved):
                print(f"    seed {miss.seed}: {miss.sentence}")
                print(f"      {miss.status}, reward {miss.reward}: {miss.message}", flush=True)
    print(f"\n{passed} of {len(tasks)} tasks at {PASS_RATE:.0%} or more. In all: {_summary(everything)}")


def _summary(outcomes: list[Outcome]) -> str:
    false = [outcome for outcome in outcomes if outcome.false_done]
    statuses = ", ".join(f"{n} {status}" for status, n in Counter(o.status for o in outcomes).most_common())
    return (
        f"{sum(outcome.solved for outcome in outcomes):2}/{len(outcomes)}  "
        f"false done {len(false)} ({sum(outcome.checked for outcome in false)} checked)  [{statuses}]"
    )


if __name__ == "__main__":
    main()
