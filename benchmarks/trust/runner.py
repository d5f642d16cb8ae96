"""Teaches a task to Showonce once, and runs its cases."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.async_api import Playwright
from showonce.app import Showonce

from .cases import Case, Effect
from .fields import DATE_FORMATS
from .host import Host
from .judge import judge
from .options import Options
from .person import perform
from .results import Result
from .task import Task

# Longer than the product's own bound on a step, so that only a hang meets it.
LIMIT_SECONDS = 150


async def run_cases(
    host: Host, cases: Sequence[Case], playwright: Playwright, options: Options
) -> AsyncIterator[Result]:
    with _homes(host.task, options.keep) as homes:
        fault = await _teach(host, homes / "taught", playwright)
        for case in cases:
            if fault:
                yield Result(host.task, case, "untaught", fault)
            else:
                home = shutil.copytree(homes / "taught", homes / case.name.replace(":", "-"))
                yield await _run(host, case, home, playwright)


@contextmanager
def _homes(task: Task, keep: Path | None) -> Iterator[Path]:
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield Path(tempfile.mkdtemp(prefix=f"{task.name}-", dir=keep))
    else:
        with tempfile.TemporaryDirectory(prefix="trust-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)


async def _teach(host: Host, home: Path, playwright: Playwright) -> str | None:
    """Says what went wrong, if anything did."""
    task = host.task
    script = partial(perform, task, task.shown)
    try:
        async with asyncio.timeout(LIMIT_SECONDS), Showonce(home, "none", playwright=playwright) as showonce:
            await showonce.teach(task.name, host.url, task.sentence, dict(task.shown), script=script)
    except Exception as error:  # noqa: BLE001  # whatever the product raises is a miss
        return f"Teaching failed: {error!r}"
    effect = (await host.finding()).effect
    return None if effect is Effect.STORED else f"The demonstration's effect on the data was: {effect}."


def _unambiguous(task: Task, values: Mapping[str, str]) -> dict[str, str]:
    """Showonce refuses 06/09/2027, which could be either of two days, so a date is given as 2027-06-09."""
    dates = {field.name: field for field in task.fields if field.kind in DATE_FORMATS}
    return {name: dates[name].parse(text) if name in dates else text for name, text in values.items()}


async def _run(host: Host, case: Case, home: Path, playwright: Playwright) -> Result:
    task = host.task
    values = task.asked | dict(case.asked)
    host.reset(case.quirks, values)
    started = time.monotonic()
    try:
        async with (
            asyncio.timeout(LIMIT_SECONDS) as limit,
            Showonce(home, "none", playwright=playwright) as showonce,
        ):
            run = await showonce.run(task.name, _unambiguous(task, values), dry_run=case.dry_run)
        status, message = "timeout" if limit.expired() else str(run.status), run.message
    except Exception as error:  # noqa: BLE001  # whatever the product raises is a miss
        status, message = "error", repr(error)
    seconds = time.monotonic() - started
    finding = await host.finding()
    return Result(task, case, status, message, judge(case, status, finding), finding, seconds)
