"""How much a worker takes on, and how long it waits."""

from dataclasses import dataclass

TRIES, MOST_TRIES = 3, 20  # at a run that stops before a commit


@dataclass(frozen=True)
class Limits:
    concurrency: int = 2  # runs at once on each worker
    per_site: int = 4  # runs at once on one site, over all workers
    lease: int = 15  # seconds of silence after which its runs are taken over
    grace: int = 60  # seconds that its runs have to end once it is told to stop
