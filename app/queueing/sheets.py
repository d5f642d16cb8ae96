"""A job on the workers. They record each row's outcome, so any later command goes on from there."""

from pathlib import Path

from ...recipes.results import RunResult
from ...scheduler.files import fetch_outputs
from ...scheduler.packing import Packer
from ...scheduler.parcel import SheetRow
from ...scheduler.queue import Queue
from ...store.home import Home
from ..jobs.job import Job, JobRow
from ..jobs.result_file import ResultFile, refuse_own_results
from ..jobs.results import JobResult, Outcome, RowResult
from ..jobs.standing import Standing
from ..jobs.streak import Streak
from ..jobs.summary import job_result, summary
from .guard import refuse_while_queued
from .runs import checked_tries


class QueuedJob:
    """Raises InputError before anything is queued."""

    def __init__(self, home: Home, job: Job, out: str | Path | None = None) -> None:
        self._home, self._job, self._queue = home, job, Queue(home)
        self._result_file, self._dry_run = ResultFile(job, out), job.orders.dry_run
        self._sheet = f"{job.key} rehearsal" if self._dry_run else job.key
        self._rehearsed: dict[str, JobRow] = {}
        self._again = False
        self.run_ids = [] if self._dry_run else self._queue.rows_of(self._sheet)
        self.was_queued = bool(self.run_ids)  # by an earlier command

    def submit(self, *, again: bool, tries: int) -> None:
        """Queue the rows that are left, unless the workers still have some."""
        home, job, tries = self._home, self._job, checked_tries(tries)
        if again:
            refuse_while_queued(home, job)
        else:
            refuse_own_results(home, job)
        if self.was_queued or not job.rows:
            return
        with home.jobs.held(job.key, job.file.name):
            standing, self._again = Standing(home, job, again=again, dry_run=self._dry_run), again
            packer = Packer(home, job.order(job.rows[0], None))
            parcels = []
            for row in standing.left():
                parcel = packer.pack(job.order(row, None if self._dry_run else standing.next_run_id(row)))
                parcel.row = SheetRow(sheet=self._sheet, last_message=standing.outcome(row).message)
                parcel.tries = tries
                if self._dry_run:
                    self._rehearsed[parcel.id] = row
                else:
                    parcel.row.key = row.key
                    parcel.row.attempt = standing.next_attempt(row)
                parcels.append(parcel)
            self._queue.submit(parcels)
            standing.end()
        self.run_ids = [parcel.id for parcel in parcels]

    def conclude(self, results: list[RunResult]) -> JobResult:
        """Write the result file, given the results of `run_ids`."""
        job, ran = self._job, set(self.run_ids)
        with self._home.jobs.held(job.key, job.file.name):
            standing = Standing(self._home, job, again=self._again and self._dry_run, dry_run=self._dry_run)
            # Workers record no rehearsal, nor a result that a killed command had already left under that id.
            unrecorded = self._rehearsed or {standing.next_run_id(row): row for row in standing.left()}
            for result in results:
                if result.id in unrecorded:
                    standing.record(unrecorded[result.id], Outcome.of(result))
        rows = [self._with_files(standing.result(row)) for row in job.rows]
        for row in rows:
            row.earlier = row.id is not None and row.id not in ran
        self._result_file.write(rows)
        return job_result(job, rows, summary(job.file.name, rows, "", self._dry_run), self._result_file.path)

    def _with_files(self, row: RowResult) -> RowResult:
        if row.id and row.outputs:
            row.outputs = fetch_outputs(self._home, row.id, row.outputs)
        return row


class Streaks:
    """Halts a queued sheet by the rule for a direct one, on the rows that one worker sees."""

    def __init__(self) -> None:
        self._by_sheet: dict[str, Streak] = {}

    def reason_to_halt(self, row: SheetRow, result: RunResult) -> str | None:
        streak = self._by_sheet.pop(row.sheet, None) or Streak()
        reason = streak.reason_to_halt(result, Outcome(message=row.last_message))
        if not reason and result.status != "done":
            self._by_sheet[row.sheet] = streak
        return reason
