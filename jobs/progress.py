"""Where each row of a job stands, by what was recorded and, after a crash, by the ledger."""

from ..recipes.errors import InputError
from ..store.home import Home
from ..store.jobs import RowOutcome
from ..store.running import Started, saved_nothing
from .job import Job, JobRow
from .results import RowResult

_NOT_RUN = RowOutcome()


class Progress:
    """Make it while the job is held. A dry run's is never stored."""

    def __init__(self, home: Home, job: Job, *, again: bool) -> None:
        self._home, self._job, self._dry_run = home, job, job.specs.dry_run
        self._round = home.jobs.round(job.key)
        # The same command finishes what is left, even when that command says to start over.
        self.resumes_restart = again and self._round.restarting
        self._attempts: dict[str, tuple[int, RowOutcome]] = {}
        self._ran: set[str] = set()
        if again and not self.resumes_restart:
            self._round = self._round if self._dry_run else home.jobs.start_over(job.key)
        else:
            self._attempts = home.jobs.attempts(job.key)
            self._refuse_other_parameters()
            self.recover(job.rows)
            self._ran.clear()

    def outcome(self, row: JobRow) -> RowOutcome:
        return self._attempts[row.key][1] if row.key in self._attempts else _NOT_RUN

    def result(self, row: JobRow) -> RowResult:
        return RowResult(
            **dict(self.outcome(row)),
            row=row.source.number,
            params=self._job.shown(row.values),
            earlier=row.key in self._attempts and row.key not in self._ran,
        )

    def left(self) -> list[JobRow]:
        return [row for row in self._job.rows if self.outcome(row).is_left]

    def next_attempt(self, row: JobRow) -> int:
        return self._attempts[row.key][0] + 1 if row.key in self._attempts else 0

    def next_run_id(self, row: JobRow) -> str:
        return self._job.run_id(row, self.next_attempt(row), self._round.number)

    def record(self, row: JobRow, outcome: RowOutcome) -> None:
        attempt = self.next_attempt(row)
        if not self._dry_run:
            self._home.jobs.record(self._job.key, row.key, attempt, outcome)
        self._attempts[row.key] = attempt, outcome
        self._ran.add(row.key)

    def recover(self, rows: list[JobRow]) -> None:
        """Record the attempts that claimed a commit and were cut short before they could be recorded."""
        upcoming = {self.next_run_id(row): row for row in rows if self.outcome(row).is_left}
        home, specs = self._home, self._job.specs
        for run_id in home.jobs.with_claims(list(upcoming)):
            result, claims = next(iter(home.history.find([run_id])), None), home.ledger.claims(run_id)
            if result is None or not (result.wrote or saved_nothing(claims)):
                params = self._job.shown(upcoming[run_id].values)
                result = Started.of(specs.recipe, specs.site, params, run_id).cut_short(claims)
                if not self._dry_run:  # so that `runs resolve` finds it
                    home.history.add(result)
            self.record(upcoming[run_id], RowOutcome.of(result))

    def end(self) -> None:
        if self._round.restarting and not self._dry_run:
            self._home.jobs.end_restart(self._job.key)

    def _refuse_other_parameters(self) -> None:
        job = self._job
        if any(
            outcome.wrote and not job.could_recognise(key) for key, (_, outcome) in self._attempts.items()
        ):
            raise InputError(
                f"Rows of {job.file.name} were saved when it gave {job.specs.recipe.name} other parameters, "
                "or other types of them, so they cannot be told from the rest. Nothing ran. "
                "Take out the rows that are done, and add --again."
            )
