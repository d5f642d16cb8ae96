"""What the command line chose, and the hook that applies it to each process."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    person: bool = False
    jobs: int = 1
    keep: Path | None = None


def prepare_process(options: Options) -> None:
    """Runs once in each process that takes tasks, before Showonce is imported there.

    An option that changes the product for a measurement is applied here. There is none yet.
    """
