"""One command's work on a job, from where it stands to its result file."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from playwright.async_api import Browser

from ...executor.run import Services
from ...recipes.errors import InputError, ShowonceError
from .crew import Crew, OnRow
from .job import Job
from .result_file import ResultFile, refuse_own_results
from .results import JobResult
from .standing import Standing
from .summary import job_result, summary

MOST_PARALLEL = 16


async def run_job(
    job: Job,
    services: Services,
    browser: Callable[[], Awaitable[Browser]],
    *,
    out: str | Path | None,
    again: bool,
    parallel: int,
    on_row: OnRow | None,
    stop: asyncio.Event | None,
) -> JobResult:
    """Gives a result even when cancelled. Raises InputError before anything runs."""
    if not 1 <= parallel <= MOST_PARALLEL:
        raise InputError(f"--parallel takes a number from 1 to {MOST_PARALLEL}.")
    home, dry_run, result_file = services.home, job.orders.dry_run, ResultFile(job, out)
    if not again:
        refuse_own_results(home, job)
    with home.jobs.held(job.key, job.file.name):
        standing = Standing(home, job, again=again, dry_run=dry_run)
        for line in _opening(job, standing):
            services.progress(line)
        crew = Crew(job, standing, services, browser, stop or asyncio.Event(), on_row)
        try:
            await crew.work(parallel)
        finally:
            rows = [standing.result(row) for row in job.rows]
            halted = f"The job stopped because {crew.halted}." if crew.halted else ""
            message = summary(job.file.name, rows, "Interrupted." if crew.interrupted else halted, dry_run)
            try:
                result_file.write(rows)
            except (OSError, InputError) as error:
                raise ShowonceError(
                    f"{message} But {result_file.path.name} could not be written ({error}); "
                    "the same command writes it once that is mended."
                ) from error
        if not (crew.interrupted or crew.halted):
            standing.end()
    return job_result(job, rows, message, result_file.path)


def _opening(job: Job, standing: Standing) -> list[str]:
    sheet, left = job.sheet, len(standing.left())
    unused = [column for column in sheet.columns if column not in sheet.matched.values()]
    lines = list(sheet.notes)
    if standing.resumes_restart:
        lines.append("An earlier --again was cut short, so this finishes it.")
    if left:
        lines.append(f"{job.file.name}: {left:,} of {len(job.rows):,} rows to run on {job.orders.site}.")
        lines += [f"Default used for every row: {name}={value}" for name, value in job.defaults.items()]
        lines += [f"Columns that are only copied to the results: {', '.join(unused)}"] * bool(unused)
    return lines
