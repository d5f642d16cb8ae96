"""How a command takes up a job: what it skips, what it runs again, and what it must ask first."""

import time
from datetime import datetime
from typing import Literal

from ..executor.state.person import Person
from ..recipes.errors import InputError
from ..store.home import Home
from ..store.jobs import Listing, RowOutcome
from .earlier import Earlier
from .job import Job
from .progress import Progress
from .repeats import decide
from .summary import rows_named

Repeat = Literal["again", "once"]  # what to do with rows that were saved before


def repeat_of(again: bool, once: bool) -> Repeat | None:
    if again and once:
        raise InputError("--again runs the rows that were saved before, and --once skips them. Give one.")
    return "again" if again else "once" if once else None


class Start:
    """Only `begin` changes the job. Raises InputError."""

    def __init__(self, home: Home, job: Job, progress: Progress, told: Repeat | None) -> None:
        self._home, self._job, self._progress, self._told = home, job, progress, told
        now = time.time()
        self._earlier = earlier = Earlier(home, job, now)
        own_ids = {attempt.outcome.id for attempt in progress.attempts.values()}
        self._listing = job.listing(now)
        self._last = home.jobs.listing(job.key) or self._unlisted(earlier.first_started(own_ids))
        self._decision = decision = decide(
            self._listing, earlier.values, self._last, progress.attempts, earlier.saves(own_ids)
        )
        # The same command finishes what is left, even when that command says to start over.
        self._resumes_restart = told == "again" and progress.restarting and decision.continues
        self._starts_over = told == "again" and not self._resumes_restart
        if not self._starts_over:
            self._refuse_other_parameters()
            self._refuse_other_reading()
        if told != "again" and not job.specs.dry_run:
            self._refuse_copy_under_way()
        # A row that only read is not asked about: reading it again repeats nothing.
        wrote = [key for key in decision.had if progress.attempts[decision.moved.get(key, key)].outcome.wrote]
        self._doubtful = {*wrote, *decision.elsewhere}

    @property
    def question(self) -> str | None:
        """What must be settled before anything runs, if anything must."""
        return self._doubt() if self._doubtful and not self._told and not self._job.specs.dry_run else None

    async def ask(self, person: Person | None) -> Repeat | None:
        """None if there is no question."""
        if not (question := self.question):
            return None
        if not person:
            done = sum(not self._progress.outcome(row).is_left for row in self._job.rows)
            also = ", also those that are done" if done and not self._decision.had else ""
            raise InputError(
                f"{question} Nothing ran. Add --once to skip what was saved and run the rest, "
                f"or --again to run every row{also}."
            )
        choice = 'Type "once" to skip what was saved and run the rest, or "again" to save it again:'
        answer = (await person.ask(f"{question} {choice}", False) or "").strip(' "').lower()
        if answer not in ("once", "again"):
            raise InputError('Nothing ran, since the answer was neither "once" nor "again".')
        return answer

    def begin(self, answer: Repeat | None) -> list[str]:
        """Gives what the person should be told."""
        decision, progress, repeat = self._decision, self._progress, self._told or answer
        notes = ["An earlier --again was cut short, so this finishes it."] * self._resumes_restart
        if self._doubtful and not repeat:
            notes.append(f"{self._doubt()} A real run asks whether to save that again.")
        if self._starts_over or (decision.had and repeat != "once"):
            progress.start_over(restarting=self._starts_over)
        else:
            known = decision.finished | (decision.elsewhere if repeat == "once" else {})
            outcomes = {key: progress.attempts[gone].outcome for key, gone in decision.moved.items()}
            outcomes |= dict.fromkeys(decision.moved.values(), RowOutcome())
            progress.take_over(outcomes | {key: save.outcome for key, save in known.items()})
            if known:
                notes.append(f"Skipped, as saved by other runs: {self._named(set(known)).lower()}.")
        listing = self._listing
        if self._starts_over or (self._doubtful and repeat == "again"):
            listing.repeats = True
        elif self._last and decision.continues:
            listing.begun_at, listing.repeats = self._last.begun_at, self._last.repeats
        if not self._job.specs.dry_run:
            specs = self._job.specs
            self._home.jobs.keep_listing(self._job.key, specs.recipe.name, specs.site, listing)
        return notes

    def _unlisted(self, begun_at: float) -> Listing | None:
        """Of a job from before listings were kept, only the rows that it tried are known."""
        rows = dict.fromkeys(self._progress.attempts, "")
        known = {"stamp": "", "rows": rows, "begun_at": begun_at, "repeats": True}
        return self._listing.model_copy(update=known) if rows else None

    def _named(self, keys: set[str]) -> str:
        return rows_named([row.source.number for row in self._job.rows if row.key in keys])

    def _doubt(self) -> str:
        name, elsewhere = self._job.file.name, self._decision.elsewhere
        sentences = []
        if own := self._doubtful - elsewhere.keys():
            sentences.append(
                f"{name} has changed since it was run, and may be a new file. "
                f"{self._named(own)} {_have(own)} the same values as what it saved then."
            )
        if elsewhere:
            newest = max(elsewhere.values(), key=lambda save: save.at)
            file, when = self._earlier.file_of(newest.outcome.id), datetime.fromtimestamp(newest.at)
            rows, source = set(elsewhere), f"from {file}" if file else f"by run {newest.outcome.id}"
            sentences.append(
                f"{self._named(rows)} of {name} {_have(rows)} the same values as what was saved before, "
                f"last on {when:%Y-%m-%d at %H:%M} {source}."
            )
        return " ".join(sentences)

    def _refuse_other_parameters(self) -> None:
        job, attempts = self._job, self._progress.attempts
        if any(one.outcome.wrote and not job.could_recognise(key) for key, one in attempts.items()):
            raise InputError(
                f"Rows of {job.file.name} were saved when it gave {job.specs.recipe.name} other parameters, "
                "or other types of them, so they cannot be told from the rest. Nothing ran. "
                "Take out the rows that are done, and add --again."
            )

    def _refuse_other_reading(self) -> None:
        """An unlisted job read number formats in another way, so a saved row may have other values now."""
        job, attempts = self._job, self._progress.attempts
        if job.sheet.delimiter or not self._last or self._last.stamp:
            return
        lost = {
            one.outcome.id
            for key, one in attempts.items()
            if one.outcome.wrote and key not in self._listing.rows
        }
        if job.written_at < self._earlier.first_started(lost):
            raise InputError(
                f"Rows of {job.file.name} were saved by an earlier release, which may have read some of its "
                "cells differently, so they cannot be told from the rest. Nothing ran. "
                "Take out the rows that are done, and add --again."
            )

    def _refuse_copy_under_way(self) -> None:
        if other := self._earlier.under_way([row.key for row in self._progress.left()]):
            raise InputError(
                f"{other} is being run, and is about to save rows that {self._job.file.name} has too. "
                "Nothing ran. Wait until it ends, or add --again to save them from both files."
            )


def _have(rows: set[str]) -> str:
    return "has" if len(rows) == 1 else "have"
