"""The worker command, and what `run --queue` does."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option, Typer

from ....recipes.results import RunResult
from ....scheduler.limits import Limits
from ....store.home import Home
from ..options import QueueOptions
from ..terminal.display import log_progress, show_progress, status
from ..terminal.keyboard import on_interrupt, person
from ..terminal.output import note, print_json, say, text
from .settings.notices import test as test_notices

if TYPE_CHECKING:
    from ....jobs.results import JobResult
    from ....jobs.start import Repeat

commands = Typer()


@commands.command()
def worker(
    concurrency: Annotated[
        int, Option(min=1, max=64, metavar="N", help="Runs at once on each worker.")
    ] = Limits.concurrency,
    per_site: Annotated[
        int, Option(min=1, max=10_000, metavar="N", help="Runs at once on one site, over all workers.")
    ] = Limits.per_site,
    lease: Annotated[
        int, Option(min=1, max=3600, metavar="SECONDS", help="Silence after which others take over its runs.")
    ] = Limits.lease,
    grace: Annotated[
        int,
        Option(
            min=0, max=86_400, metavar="SECONDS", help="Time for its runs to end after SIGTERM or Ctrl-C."
        ),
    ] = Limits.grace,
    test_notify: Annotated[bool, Option("--test-notify", help="Send a test notice, and end.")] = False,
) -> None:
    """Run schedules and queued runs, until told to stop."""
    if test_notify:
        return test_notices()
    from ... import Showonce

    async def work() -> None:
        stop = asyncio.Event()
        with on_interrupt(stop.set):
            async with Showonce(progress=log_progress) as showonce:
                await showonce.work(
                    stop, concurrency=concurrency, per_site=per_site, lease=lease, grace=grace
                )

    return asyncio.run(work())


def run_on_workers(name: str, params: dict[str, str], how: QueueOptions, **where: Any) -> RunResult:
    """Without `wait`, the command ends here."""
    from ....executor.specs import RunSpecs
    from ...queueing.runs import queue_run

    home = Home()
    run_id = queue_run(home, RunSpecs(home, name, **where).of(params), how.tries)
    message = f"Queued {name} as run {run_id}. See it with `showonce runs show {run_id}`."
    return follow(home, [run_id], message, how.wait, how.as_json)[0]


def run_rows_on_workers(
    name: str,
    file: Path,
    params: dict[str, str],
    out: Path | None,
    repeat: "Repeat | None",
    how: QueueOptions,
    reading: dict[str, Any],
    **where: Any,
) -> "JobResult":
    """Without `wait`, the command ends here, unless no row is left."""
    from ....executor.specs import RunSpecs
    from ....jobs.job import Job
    from ....jobs.running import JobRun
    from ....scheduler.queue.queue import Queue
    from ....sheets import ReadOptions

    home = Home()
    job = Job(RunSpecs(home, name, **where), file, params, options=ReadOptions(**reading))

    def wait_for(run_ids: list[str], were_queued: bool) -> list[RunResult]:
        if how.parallel > 1:
            Queue(home).run_side_by_side(run_ids[-1], how.parallel)
        rows = f"{len(run_ids):,} of the {len(job.rows):,} rows of {job.file.name}"
        message = f"The workers still have {rows}." if were_queued else f"Queued {rows}."
        if not (how.wait or job.specs.dry_run):
            message += " With --wait, the same command writes the result file."
        return follow(home, run_ids, message, how.wait, how.as_json)

    return JobRun(home, job, out, repeat, show_progress).run_on_workers(how.tries, wait_for, person())


def follow(home: Home, run_ids: Sequence[str], message: str, wait: bool, as_json: bool) -> list[RunResult]:
    """Say what was queued, then wait for the results or end the command."""
    from ....scheduler.queue.queue import Queue

    if as_json and not wait:
        one = {"id": run_ids[0]} if len(run_ids) == 1 else {}
        print_json({"status": "queued", "message": message, **one, "ids": list(run_ids)})
    else:
        say(message, "dim" if wait else "", stderr=wait)
    warn_if_no_worker(home)
    if not wait:
        raise Exit

    async def collect() -> list[RunResult]:
        results = []
        async for result in Queue(home).results(run_ids):
            results.append(result)
            if len(run_ids) > 1:
                note(
                    text(f"{len(results)}/{len(run_ids)} {result.id} ")
                    + status(result)
                    + text(f": {result.message}")
                )
        return results

    try:
        return asyncio.run(collect())
    except KeyboardInterrupt:
        note("No longer waiting. The workers go on, unless you use `showonce runs cancel`.", "yellow")
        raise


def warn_if_no_worker(home: Home, other_way: str = "") -> None:
    from ....scheduler.queue.roster import Roster

    if not Roster(home.database).living():
        warning = "No worker is running, so nothing will run until you start one: showonce worker"
        other_way = other_way or "or keep one running for good: showonce background start"
        note(f"{warning}\n  {other_way}", "yellow")
