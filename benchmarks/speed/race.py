"""The same job by each tool in turn: whole processes that sign in first, judged by what the app stored."""

import asyncio
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from showonce.app import Showonce
from showonce.browser.launch import KEEP_FRAMES, find_browser

from .. import ladder
from ..apps import App
from ..apps.base import PASSWORD, Release
from ..content import diff, is_exactly
from ..suites import APPS
from ..tasks import TASKS
from ..tasks.task import Task, Values
from . import peers

TOOLS = ("showonce", "script", "puppeteer", "openadapt", "floor")
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Job:
    app: str
    task: str
    row: Callable[[int], Values]
    tools: Sequence[str] = ("showonce", "script", "floor")
    release: Release = "new"

    @property
    def of_task(self) -> Task:
        return next(task for task in TASKS + ladder.TASKS if (task.app, task.name) == (self.app, self.task))


JOBS = {
    "add-product": Job(
        "django",
        "add-product",
        lambda n: {"name": f"Jar {n}", "category": ("Garden", "Office")[n % 2], "price": f"{n + 1}.50"},
        TOOLS,
    ),
    "add-customer": Job(
        "backoffice",
        "add-customer",
        lambda n: {"name": f"Zone {n}", "email": f"z{n}@example.org", "plan": "Team", "country": "Iceland"},
    ),
    "report-defect": Job(
        "trac",
        "report-defect",
        lambda n: {
            "priority": ("minor", "blocker")[n % 2],
            "summary": f"Shelf {n} is missing",
            "component": "Catalogue",
            "description": f"Nothing from shelf {n} is found.",
        },
        release="old",
    ),
    "create-alias": Job(  # never profiled or tuned on
        "postfixadmin",
        "create-alias",
        lambda n: {
            "alias": f"lager-{n}",
            "domain": ("", "werk.", "laden.")[n % 3] + "example.com",
            "target": "vera.vogel@example.com",
        },
        release="old",
    ),
}


def measure(job: Job, wanted: Sequence[str], heats: list[tuple[int, int]]) -> None:
    """Each heat is a number of rows, and of rounds."""
    task = job.of_task
    with APPS[job.app](job.release) as app, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        asyncio.run(_teach(task, app, folder / "home"))
        for size, rounds in heats:
            tools = [tool for tool in job.tools if tool in wanted and (tool != "openadapt" or size == 1)]
            rows = [job.row(number) for number in range(size)]
            commands = {tool: _command(tool, task, app, folder, rows) for tool in tools}
            taken: dict[str, list[float]] = {tool: [] for tool in tools}
            for _ in range(rounds):
                for tool, command in commands.items():
                    expected = [] if tool == "floor" else [c for row in rows for c in task.expect(row)]
                    taken[tool].append(_time(tool, command, app, folder, expected) / size)
            print(f"{job.task} in {job.app}, {size} rows, seconds a row, median of {rounds}:")
            for tool, seconds in taken.items():
                median = statistics.median(seconds)
                ratio = f"{median / statistics.median(taken['script']):5.2f}" if "script" in taken else ""
                print(
                    f"  {tool:10} {median:7.3f} {ratio}  ({min(seconds):.3f} to {max(seconds):.3f})",
                    flush=True,
                )


async def _teach(task: Task, app: App, home: Path) -> None:
    async with Showonce(home, "none") as showonce:
        say = task.sentence.format_map(task.shown)
        await showonce.teach(
            task.name,
            app.url + task.start,
            say,
            task.shown,
            script=lambda page: task.demonstrate(page, task.shown),
        )


def _command(tool: str, task: Task, app: App, folder: Path, rows: list[Values]) -> list[str | Path]:
    with (sheet := folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    values = [f"{name}={value}" for name, value in rows[0].items()]
    match tool:
        case "showonce":
            given = values if len(rows) == 1 else ["--rows", sheet, "--again"]
            return [Path(sys.executable).with_name("showonce"), "run", task.name, *given]
        case "puppeteer":
            return [*peers.puppeteer(), app.url, sheet]
        case "openadapt":
            return peers.openadapt(app.url, folder, _environment(app, folder), values)
        case _:
            return [sys.executable, HERE / "script.py", task.app, tool, app.url, sheet]


def _environment(app: App, folder: Path) -> dict[str, str]:
    return {
        **os.environ,
        **peers.ENVIRONMENT,
        "SHOWONCE_HOME": str(folder / "home"),
        "SHOWONCE_MODEL": "none",
        "PYTHONDONTWRITEBYTECODE": "",
        "BROWSER_PATH": find_browser(headless=True) or "",
        "FLOOR_SWITCH": KEEP_FRAMES,
        "APP_USER": app.user,
        "APP_PASSWORD": PASSWORD,
    }


def _time(tool: str, command: list[str | Path], app: App, folder: Path, expected: list) -> float:
    """Not a number if the tool did not do the job."""
    app.reset()
    shutil.rmtree(folder / "home/logins", ignore_errors=True)
    before, began = app.snapshot(), time.perf_counter()
    done = subprocess.run(command, env=_environment(app, folder), cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    if done.returncode == 0 and is_exactly(diff(before, app.snapshot()), expected):
        return seconds
    print(f"  {tool} did not do the job, in {seconds:.1f} s:\n{(done.stdout + done.stderr)[-1200:]}")
    return float("nan")
