"""How much a worker takes on, and how long it waits."""

from dataclasses import dataclass

from ..recipes.errors import InputError

TRIES, MOST_TRIES = 3, 20  # at a run that stops before a commit
MOST_AT_ONCE = 10_000  # of a sheet's rows


@dataclass(frozen=True)
class Limits:
    concurrency: int = 2  # runs at once on each worker
    per_site: int = 4  # runs at once on one site, over all workers
    lease: int = 15  # seconds of silence after which its runs are taken over
    grace: int = 60  # seconds that its runs have to end once it is told to stop


def checked_tries(tries: int) -> int:
    if not 1 <= tries <= MOST_TRIES:
        raise InputError(f"--tries takes a number from 1 to {MOST_TRIES}.")
    return tries


def checked_parallel(rows: int) -> int:
    if not 1 <= rows <= MOST_AT_ONCE:
        raise InputError(f"With workers, --parallel takes a number from 1 to {MOST_AT_ONCE:,}.")
    return rows
