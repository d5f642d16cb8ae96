"""Where each row of a job stands, by what was recorded and, after a crash, by the ledger."""

from ...recipes.errors import InputError
from ...recipes.evidence import step_keys
from ...recipes.recipe import Recipe
from ...recipes.steps import walk
from ...store.home import Home
from ...store.ledger import Claim
from .job import Job, JobRow
from .results import Outcome, RowResult

_NOT_RUN = Outcome()


class Standing:
    """Make it while the job is held. A dry run's is never stored."""

    def __init__(self, home: Home, job: Job, *, again: bool, dry_run: bool) -> None:
        self._home, self._job, self._dry_run = home, job, dry_run
        self._round = home.jobs.round(job.key)
        # The same command finishes what is left, even when that command says to start over.
        self.resumes_restart = again and self._round.restarting
        self._attempts: dict[str, tuple[int, Outcome]] = {}
        self._ran: set[str] = set()
        if again and not self.resumes_restart:
            self._round = self._round if dry_run else home.jobs.start_over(job.key)
        else:
            stored = home.jobs.attempts(job.key)
            self._attempts = {key: (number, Outcome(**outcome)) for key, (number, outcome) in stored.items()}
            self._refuse_other_parameters()
            self.recover(job.rows)
            self._ran.clear()

    def outcome(self, row: JobRow) -> Outcome:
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

    def record(self, row: JobRow, outcome: Outcome) -> None:
        attempt = self.next_attempt(row)
        if not self._dry_run:
            stored = outcome.model_dump(mode="json", exclude_defaults=True)
            self._home.jobs.record(self._job.key, row.key, attempt, stored)
        self._attempts[row.key] = attempt, outcome
        self._ran.add(row.key)

    def recover(self, rows: list[JobRow]) -> None:
        """Record the attempts that claimed a commit and were cut short before they could be recorded."""
        upcoming = {self.next_run_id(row): row for row in rows if self.outcome(row).is_left}
        for run_id in self._home.jobs.with_claims(list(upcoming)):
            try:
                outcome = Outcome.of(self._home.history.get(run_id))
            except InputError:
                outcome = None
            claims = self._home.ledger.claims(run_id)
            if outcome is None or not (outcome.wrote or _saved_nothing(claims)):
                orders = self._job.orders
                outcome = outcome_by_ledger(orders.recipe, run_id, claims)
                if not self._dry_run:  # so that `runs resolve` finds it
                    params = self._job.shown(upcoming[run_id].values)
                    self._home.history.add(
                        outcome.as_run(orders.recipe.name, orders.site, params, claims[0].claimed_at)
                    )
            self.record(upcoming[run_id], outcome)

    def end(self) -> None:
        if self._round.restarting and not self._dry_run:
            self._home.jobs.end_restart(self._job.key)

    def _refuse_other_parameters(self) -> None:
        job = self._job
        if any(
            outcome.wrote and not job.could_recognise(key) for key, (_, outcome) in self._attempts.items()
        ):
            raise InputError(
                f"Rows of {job.file.name} were saved when it gave {job.orders.recipe.name} other parameters, "
                "or other types of them, so they cannot be told from the rest. Nothing ran. "
                "Take out the rows that are done, and add --again."
            )


def outcome_by_ledger(recipe: Recipe, run_id: str, claims: list[Claim]) -> Outcome:
    """Of a run that left nothing but its claims."""
    keys = step_keys(recipe)
    numbers = {keys[id(step)]: number for number, step in enumerate(walk(recipe.steps), 1)}

    def steps(some: list[Claim]) -> str:
        named = (f"step {numbers[one.step_key]}" if one.step_key in numbers else "a step" for one in some)
        return ", ".join(dict.fromkeys(named))

    saved = [claim for claim in claims if claim.outcome in ("done", "unchecked")]
    unknown = [claim for claim in claims if claim.outcome in (None, "unknown")]
    already = f" Already saved: {steps(saved)}." if saved else ""
    if _saved_nothing(claims):
        return Outcome(
            id=run_id, status="stopped", message=f"{recipe.name} was cut short. Nothing was saved."
        )
    if unknown:
        message = (
            f"{recipe.name} was cut short while {steps(unknown)} was being sent. It may or may not have been "
            f"saved: look in the app before running it again.{already}"
        )
        return Outcome(id=run_id, status="in_doubt", message=message, wrote=True)
    if keys[id(recipe.steps[-1])] in (claim.step_key for claim in saved):
        checked = all(claim.outcome == "done" for claim in saved)
        return Outcome(id=run_id, status="done", message=f"Ran {recipe.name}.", checked=checked, wrote=True)
    message = f"{recipe.name} was cut short before its last step.{already}"
    return Outcome(id=run_id, status="failed", message=message, wrote=True)


def _saved_nothing(claims: list[Claim]) -> bool:
    return all(claim.outcome in ("refused", "unsent") for claim in claims)
