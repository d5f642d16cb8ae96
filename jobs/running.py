"""One command's work on a job, from where it stands to its result file, wherever its rows run."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from ..executor.state.person import Person
from ..recipes.errors import InputError, ShowonceError
from ..recipes.results import RunResult
from ..scheduler.limits import checked_tries
from ..scheduler.queue.files import fetch_outputs
from ..scheduler.queue.payload import Payload, SheetRow
from ..scheduler.queue.queue import Queue
from ..store.home import Home
from ..store.jobs import RowOutcome
from .job import Job, JobRow
from .progress import Progress
from .result_file import ResultFile, refuse_own_results
from .results import JobResult, OnRow, RowResult
from .start import Repeat, Start
from .summary import job_result, opening, summary

if TYPE_CHECKING:  # a command that only queues needs no executor
    from ..executor.runner import Runner

MOST_PARALLEL = 16

# Given the ids of the queued runs, and whether an earlier command queued them, it waits for their results.
Follow = Callable[[list[str], bool], list[RunResult]]


class JobRun:
    """It and its methods raise InputError before anything runs."""

    def __init__(
        self, home: Home, job: Job, out: str | Path | None, repeat: Repeat | None, say: Callable[[str], None]
    ) -> None:
        self._home, self._job, self._say = home, job, say
        self._repeat: Repeat | None = repeat
        self._dry_run, self._queue = job.specs.dry_run, Queue(home)
        self._result_file = ResultFile(job, out)
        if repeat != "again":
            refuse_own_results(home, job)

    async def run_here(
        self, runner: "Runner", parallel: int, on_row: OnRow | None, stop: asyncio.Event
    ) -> JobResult:
        """Gives a result even when cancelled."""
        from .pool import RowPool

        if not 1 <= parallel <= MOST_PARALLEL:
            raise InputError(f"--parallel takes a number from 1 to {MOST_PARALLEL}.")
        self._refuse_while_queued()
        with self._held():
            progress = await self._begin(runner.services.person)
            pool = RowPool(self._job, progress, runner, stop, on_row)
            try:
                await pool.work(parallel)
            finally:
                result = self._conclude([progress.result(row) for row in self._job.rows], pool.cut_short)
            if not pool.cut_short:
                progress.end()
        return result

    def run_on_workers(self, tries: int, follow: Follow, person: Person | None = None) -> JobResult:
        """Queues the rows that are left, unless the workers still have some. They record each outcome."""
        home, job, tries = self._home, self._job, checked_tries(tries)
        if self._repeat == "again":
            self._refuse_while_queued()
        waiting = [] if self._dry_run else self._queue.rows_of(job.key)
        progress, queued = (None, {}) if waiting else self._submit(tries, person)
        run_ids = waiting or list(queued)
        results = follow(run_ids, bool(waiting)) if run_ids else []
        with self._held():
            if not (progress and self._dry_run):
                progress = Progress(home, job)
            # Workers record no rehearsal, nor a result that a killed command had already left under that id.
            unrecorded = (
                queued if self._dry_run else {progress.next_run_id(row): row for row in progress.left()}
            )
            for result in results:
                if result.id in unrecorded:
                    progress.record(unrecorded[result.id], RowOutcome.of(result))
        rows, ran = [progress.result(row) for row in job.rows], set(run_ids)
        for row in rows:
            row.earlier = row.id is not None and row.id not in ran
            if row.id and row.outputs:
                row.outputs = fetch_outputs(home, row.id, row.outputs)
        return self._conclude(rows, "")

    def renew_result_file(self) -> None:
        """As the rows stand now, which a person may have settled since."""
        progress = Progress(self._home, self._job, only_look=True)
        self._result_file.write(self._with_bad_rows([progress.result(row) for row in self._job.rows]))

    def _with_bad_rows(self, rows: list[RowResult]) -> list[RowResult]:
        skipped = [
            RowResult(row=bad.number, params={}, message=f"Skipped {'; '.join(bad.lines)}.")
            for bad in self._job.sheet.bad_rows
        ]
        return sorted([*rows, *skipped], key=lambda row: row.row)

    def _held(self) -> AbstractContextManager[None]:
        """No other command has the job meanwhile."""
        return self._home.jobs.held(self._job.key, self._job.file.name)

    async def _begin(self, person: Person | None) -> Progress:
        progress = Progress(self._home, self._job)
        start = Start(self._home, self._job, progress, self._repeat)
        notes = start.begin(await start.ask(person))
        for line in notes + opening(self._job, len(progress.left())):
            self._say(line)
        return progress

    def _conclude(self, rows: list[RowResult], cut_short: str) -> JobResult:
        rows = self._with_bad_rows(rows)
        file, message = self._result_file, summary(self._job.file.name, rows, cut_short, self._dry_run)
        try:
            file.write(rows)
        except (OSError, InputError) as error:
            raise ShowonceError(
                f"{message} But {file.path.name} could not be written ({error}); "
                "the same command writes it once that is mended."
            ) from error
        return job_result(self._job, rows, message, file.path)

    def _submit(self, tries: int, person: Person | None) -> tuple[Progress, dict[str, JobRow]]:
        """Also gives the rows that were queued, by their runs' ids."""
        with self._held():
            progress = asyncio.run(self._begin(person))
            rows = progress.left()
            payloads = self._pack(progress, rows, tries) if rows else []
            self._queue.submit(payloads)
            progress.end()
        return progress, {payload.id: row for payload, row in zip(payloads, rows, strict=True)}

    def _pack(self, progress: Progress, rows: list[JobRow], tries: int) -> list[Payload]:
        from ..scheduler.queue.packing import Packer  # its encryption is slow to load

        job, payloads = self._job, []
        packer = Packer(self._home, job.spec(rows[0], None))
        for row in rows:
            last_message = progress.outcome(row).message
            if self._dry_run:
                run_id, place = None, SheetRow(sheet=f"{job.key} rehearsal", last_message=last_message)
            else:
                run_id, attempt = progress.next_run_id(row), progress.next_attempt(row)
                place = SheetRow(sheet=job.key, key=row.key, attempt=attempt, last_message=last_message)
            payloads.append(
                packer.pack(job.spec(row, run_id)).model_copy(update={"row": place, "tries": tries})
            )
        return payloads

    def _refuse_while_queued(self) -> None:
        job = self._job
        if left := self._queue.rows_of(job.key):
            raise InputError(
                f"The workers still have {len(left):,} of the rows of {job.file.name}, so nothing ran. "
                "Follow them with --queue --wait, or end them with "
                f"`showonce runs cancel --recipe {job.specs.recipe.name}`."
            )
