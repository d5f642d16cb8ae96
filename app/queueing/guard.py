"""A job is run in one place at a time. Direct jobs import this too, so it is light."""

from ...recipes.errors import InputError
from ...scheduler.queue import Queue
from ...store.home import Home
from ..jobs.job import Job


def refuse_while_queued(home: Home, job: Job) -> None:
    if left := Queue(home).rows_of(job.key):
        raise InputError(
            f"The workers still have {len(left):,} of the rows of {job.file.name}, so nothing ran. "
            "Follow them with --queue --wait, or end them with "
            f"`showonce runs cancel --recipe {job.orders.recipe.name}`."
        )
