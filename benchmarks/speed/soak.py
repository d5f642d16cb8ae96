"""A long job: the time and memory of its last rows against those around row 10."""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from os import environ
from pathlib import Path

import psutil
from playwright.async_api import Page
from showonce.app import Showonce

from .pages import serving

PAGES = {
    "/": '<form method="post"><label>City <input name="city"></label> <button>Save</button></form>',
    "/saved": '<p role="status">The city was saved.</p>',
}
SPAN = 20  # rows, from row 10 on and at the end


class Posts(list):
    """Notes when each row arrives and, at the two rows that count, what the job holds in memory."""

    def __init__(self, rows: int) -> None:
        self.job: psutil.Process | None = None
        self.times: list[float] = []
        self.megabytes = {10: 0.0, rows: 0.0}

    def append(self, body: str) -> None:
        super().append(body)
        self.times.append(time.perf_counter())
        if self.job and len(self) in self.megabytes:
            for process in [self.job, *self.job.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    self.megabytes[len(self)] += process.memory_full_info().pss / 2**20


async def _teach(home: str, url: str) -> None:
    async def show(page: Page) -> None:
        await page.get_by_label("City").press_sequentially("Lisbon")
        await page.get_by_role("button").click()
        await page.get_by_role("status").wait_for()

    async with Showonce(home, "none") as showonce:
        await showonce.teach("add-city", url, "Add Lisbon", {"city": "Lisbon"}, script=show)


def measure(rows: int) -> None:
    posts = Posts(rows)
    with tempfile.TemporaryDirectory() as home, serving(PAGES, posts) as url:
        asyncio.run(_teach(home, url))
        posts.clear()
        posts.times.clear()
        cities = [f"Town{number}" for number in range(rows)]
        (sheet := Path(home, "cities.csv")).write_text("\n".join(["city", *cities]))
        command = [Path(sys.executable).with_name("showonce"), "run", "add-city", "--rows", sheet]
        quiet = subprocess.DEVNULL
        posts.job = psutil.Popen(command, env={**environ, "SHOWONCE_HOME": home}, stdout=quiet, stderr=quiet)
        if posts.job.wait() or posts != [f"city={city}" for city in cities]:
            raise SystemExit(f"The job did not save each row once: {len(posts)} of {rows} arrived.")
    gaps = [later - earlier for earlier, later in zip(posts.times, posts.times[1:], strict=False)]
    early, late = statistics.median(gaps[9 : 9 + SPAN]), statistics.median(gaps[-SPAN:])
    first, last = posts.megabytes.values()
    print(f"Row {rows:,} against row 10 (median of {SPAN} rows; memory is the PSS of all its processes):")
    print(f"  seconds   {late:7.3f} against {early:7.3f}  {late / early:5.2f}")
    print(f"  megabytes {last:7.0f} against {first:7.0f}  {last / first:5.2f}", flush=True)
