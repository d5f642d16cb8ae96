"""Where each row of a job stands, by what was recorded and, after a crash, by the ledger."""

from collections.abc import Mapping

from ..store.home import Home
from ..store.jobs import Attempt, RowOutcome
from ..store.running import Started, saved_nothing
from .job import Job, JobRow
from .results import RowResult

_NOT_RUN = RowOutcome()


class Progress:
    """Make it while the job is held, or else only to look. A dry run's is never stored."""

    def __init__(self, home: Home, job: Job, *, only_look: bool = False) -> None:
        self._home, self._job, self._dry_run = home, job, job.specs.dry_run or only_look
        self._round = home.jobs.round(job.key)
        self.attempts = home.jobs.attempts(job.key)
        self._ran: set[str] = set()
        self.recover(job.rows)
        self._ran.clear()

    @property
    def restarting(self) -> bool:
        """The job was told to start over, and has been cut short ever since."""
        return self._round.restarting

    def start_over(self, *, restarting: bool) -> None:
        if not self._dry_run:
            self._round = self._home.jobs.start_over(self._job.key, restarting)
        self.attempts = {}

    def outcome(self, row: JobRow) -> RowOutcome:
        return self.attempts[row.key].outcome if row.key in self.attempts else _NOT_RUN

    def result(self, row: JobRow) -> RowResult:
        return RowResult(
            **dict(self.outcome(row)),
            row=row.source.number,
            params=self._job.shown(row.values),
            earlier=self.outcome(row).status != "not_run" and row.key not in self._ran,
        )

    def left(self) -> list[JobRow]:
        return [row for row in self._job.rows if self.outcome(row).is_left]

    def next_attempt(self, row: JobRow) -> int:
        return self._next_attempt(row.key)

    def next_run_id(self, row: JobRow) -> str:
        return self._job.run_id(row, self.next_attempt(row), self._round.number)

    def record(self, row: JobRow, outcome: RowOutcome) -> None:
        self._ran.add(row.key)
        self.take_over({row.key: outcome})

    def take_over(self, outcomes: Mapping[str, RowOutcome]) -> None:
        """Give rows, by their keys, the outcomes of runs that this command did not make."""
        attempts = {key: Attempt(self._next_attempt(key), outcome) for key, outcome in outcomes.items()}
        self.attempts |= attempts  # first, so that the result file is right even if the disk is full
        if not self._dry_run:
            self._home.jobs.record(self._job.key, attempts)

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

    def _next_attempt(self, key: str) -> int:
        return self.attempts[key].number + 1 if key in self.attempts else 0
