"""Shares the tasks out among processes."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from playwright.async_api import async_playwright

from .cases import Case
from .host import hosting
from .options import Options, prepare_process
from .report import line
from .results import Result
from .task import Task
from .tasks import TASKS


def run_all(chosen: Mapping[str, Sequence[Case]], options: Options) -> list[Result]:
    """Run the chosen cases of each named task, and print a line as each one ends."""
    with ProcessPoolExecutor(options.jobs, get_context("spawn"), prepare_process, (options,)) as pool:
        futures = [pool.submit(_work, name, cases, options) for name, cases in chosen.items()]
        return [result for future in futures for result in future.result()]


def _work(name: str, cases: Sequence[Case], options: Options) -> list[Result]:
    results: list[Result] = []
    try:
        asyncio.run(_run_task(TASKS[name], cases, options, results))
    except Exception as error:  # noqa: BLE001  # one task's trouble must not cost the others' results
        for case in cases[len(results) :]:
            results.append(Result(TASKS[name], case, "error", repr(error)))
            print(line(results[-1]), flush=True)
    return results


async def _run_task(task: Task, cases: Sequence[Case], options: Options, results: list[Result]) -> None:
    # Imported here, so that Showonce is loaded after `prepare_process`, and not at all for the person.
    if options.person:
        from .rehearsal import run_cases
    else:
        from .runner import run_cases

    async with hosting(task) as host, async_playwright() as playwright:
        async for result in run_cases(host, cases, playwright, options):
            results.append(result)
            print(line(result), flush=True)
