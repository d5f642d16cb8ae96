"""One direct run, killed at each point of its commit: `python -m benchmarks.chaos.kills`.

After each kill the history must have the run, its status must be true to what the bank took, and running it
again under the same id must not pay twice.
"""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.async_api import Page
from showonce.app import Showonce
from showonce.browser.network.holding import Holding
from showonce.executor.guard.guard import Guard
from showonce.store.history import History
from showonce.store.ledger import Ledger

from .bank import Bank

# The method at which the process dies, and whether before or after it.
POINTS: dict[str, tuple[type, str, bool]] = {
    "the request is held": (Guard, "_release", False),
    "before the claim": (Ledger, "claim", False),
    "after the claim": (Ledger, "claim", True),
    "the bank has it": (Holding, "_answered", False),
    "the answer is in": (Holding, "_end", True),
    "before the verdict is kept": (Ledger, "settle", False),
    "after the verdict is kept": (Ledger, "settle", True),
    "before the result is kept": (History, "add", False),
    "after the result is kept": (History, "add", True),
}
ROUNDS = 3
PAYMENTS_ALLOWED = {"stopped": {0}, "in_doubt": {0, 1}, "done": {1}}


def die_at(point: str) -> None:
    owner, name, is_after = POINTS[point]
    original: Callable[..., Any] = getattr(owner, name)

    def dying(*arguments: Any) -> None:
        if is_after:
            original(*arguments)
        os.killpg(0, signal.SIGKILL)

    setattr(owner, name, dying)


async def pay(home: Path, reference: str) -> str:
    async with Showonce(home, "none") as showonce:
        return (await showonce.run("pay", {"reference": reference}, id=reference)).status


async def teach(home: Path, site: str) -> None:
    async def show(page: Page) -> None:
        await page.get_by_label("Reference").fill("first")
        await page.get_by_role("button").click()
        await page.get_by_text("Paid").wait_for()

    async with Showonce(home, "none") as showonce:
        await showonce.teach("pay", site, "Pay first", {"reference": "first"}, script=show)


def measure(bank: Bank, home: Path, point: str, reference: str) -> bool:
    command = [sys.executable, "-m", __spec__.name if __spec__ else "", point, str(home), reference]
    died = subprocess.run(command, start_new_session=True, check=False).returncode == -signal.SIGKILL
    time.sleep(0.5)  # for a request that was on its way
    found = Showonce(home, "none").home.history.find([reference])
    status, paid = found[0].status if found else "missing", bank.payments.count(reference)
    again = asyncio.run(pay(home, reference))
    total = bank.payments.count(reference)
    is_right = died and paid in PAYMENTS_ALLOWED.get(status, ()) and total in PAYMENTS_ALLOWED.get(again, ())
    print(f"{'ok' if is_right else 'MISS':4} {point:28} {status:9} paid {paid}; again {again:9} paid {total}")
    return is_right


def main() -> None:
    if sys.argv[1:]:
        point, home, reference = sys.argv[1:]
        die_at(point)
        asyncio.run(pay(Path(home), reference))
        return
    with tempfile.TemporaryDirectory() as folder, Bank(answer_seconds=0.1) as bank:
        asyncio.run(teach(Path(folder), f"http://127.0.0.1:{bank.server_port}/"))
        points = [*POINTS] * ROUNDS
        right = [measure(bank, Path(folder), point, f"ref-{at}") for at, point in enumerate(points)]
    print(f"\n{sum(right)} of {len(right)} kills left a true record, and paid at most once.")


if __name__ == "__main__":
    main()
