"""What else has lately saved a job's rows, or is about to: other files, single runs and schedules."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from ..recipes.results import RunResult
from ..scheduler.queue.queue import Queue
from ..store.home import Home
from ..store.jobs import RowOutcome
from .job import Job, content_of, is_run_of_a_row
from .repeats import Save

LATELY = 90 * 24 * 3600
_ALL = 2**31


class Earlier:
    """Other jobs are read beside the history, since a large one has more rows than the history keeps."""

    def __init__(self, home: Home, job: Job, now: float) -> None:
        self._home, self._job, self._since = home, job, now - LATELY
        name, site = job.specs.recipe.name, job.specs.site
        self.values = {row.key: job.comparable(job.defaults | job.shown(row.values)) for row in job.rows}
        self._others = {
            key: (listing, home.jobs.attempts(key))
            for key, listing in home.jobs.listings(name, site, self._since).items()
            if key != job.key
        }
        runs = home.history.list(name, limit=_ALL, since=datetime.fromtimestamp(self._since, UTC))
        self._runs = [run for run in runs if run.site == site and not run.dry_run and not run.workflow]

    def saves(self, own_ids: Collection[str | None]) -> list[Save]:
        account, wanted = self._job.specs.account, set(self.values.values())
        saves: dict[str | None, Save] = {}
        for run in self._runs:
            values = self._job.comparable(run.params)
            if run.wrote and values in wanted and run.account in (None, account):
                by_hand = run.account == account and _is_single(run)
                saves[run.id] = Save(values, run.started_at.timestamp(), RowOutcome.of(run), by_hand)
        by_content = {content_of(key): values for key, values in self.values.items()}
        for listing, attempts in self._others.values():
            for key, (_, outcome, at) in attempts.items():
                if listing.account != account:
                    saves.pop(outcome.id, None)
                elif outcome.wrote and at and at >= self._since and content_of(key) in by_content:
                    saves.setdefault(outcome.id, Save(by_content[content_of(key)], at, outcome, False))
        return [save for run_id, save in saves.items() if run_id not in own_ids]

    def first_started(self, run_ids: Collection[str | None]) -> float:
        """When the first of these runs started, or 0 if that is too long ago."""
        return min((run.started_at.timestamp() for run in self._runs if run.id in run_ids), default=0)

    def file_of(self, run_id: str | None) -> str | None:
        for listing, attempts in self._others.values():
            if any(attempt.outcome.id == run_id for attempt in attempts.values()):
                return listing.file
        return None

    def under_way(self, keys: Sequence[str]) -> str | None:
        """The name of a file that is being run, here or by workers, and has yet to save such a row."""
        contents = set(map(content_of, keys))
        for key, (listing, attempts) in self._others.items():
            left = (row for row in listing.rows if row not in attempts or attempts[row].outcome.is_left)
            if (
                listing.account == self._job.specs.account
                and not contents.isdisjoint(map(content_of, left))
                and (self._home.jobs.is_held(key) or Queue(self._home).rows_of(key))
            ):
                return listing.file
        return None


def _is_single(run: RunResult) -> bool:
    return not run.schedule and not is_run_of_a_row(run.id)
